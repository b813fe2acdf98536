// Rearranges a wide figure for a narrow screen, by cutting its image along blank rows and columns.
// The panels are stacked, and the legend's entries wrap. All lengths are in CSS pixels.

const INK_THRESHOLD = 248; // a pixel is ink if one of its channels is darker
const MIN_PANEL_SIZE = 60;
const MIN_WORD_GAP = 3; // narrower gaps are inside a label
const MIN_LEGEND_GAP = 13; // a gap above a line of text that no axis label has
const MIN_ENTRY_GAP = 22; // between two entries of a legend
const MAX_LABEL_GAP = 25; // between a panel's axis label and its tick labels
const MIN_SIDE_LEGEND_WIDTH = 70; // the labels of a right-hand axis are narrower
const PADDING = 4;

/** Returns the intervals [start, end) where `counts` is positive. Gaps below `minGap` are bridged. */
function findIntervals(counts, minGap = 1) {
  const intervals = [];
  counts.forEach((count, index) => {
    if (!count) return;
    if (intervals.length && index - intervals.at(-1)[1] < minGap) intervals.at(-1)[1] = index + 1;
    else intervals.push([index, index + 1]);
  });
  return intervals;
}

const getLength = ([start, end]) => end - start;

/** Returns a function that measures the ink inside a rectangle.
 *
 * Its result has each row's count of ink pixels, and each column's longest run of them.
 */
function createInkCounter(image, width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  return ([left, right], [top, bottom]) => {
    const [columns, runs, rows] = [width, width, height].map((length) => new Uint16Array(length));
    for (let y = top; y < bottom; y++) {
      for (let x = left, i = 4 * (y * width + left); x < right; x++, i += 4) {
        const isInk = Math.min(data[i], data[i + 1], data[i + 2]) < INK_THRESHOLD;
        runs[x] = isInk ? runs[x] + 1 : 0;
        columns[x] = Math.max(columns[x], runs[x]);
        rows[y] += isInk;
      }
    }
    return { columns, rows };
  };
}

/** Below the axes, the tick labels and the axis labels take one line each, and the rest is legend. */
function findLegendTop(rows) {
  const bands = findIntervals(rows);
  const axesIndex = bands.findLastIndex((band) => getLength(band) >= MIN_PANEL_SIZE);
  if (axesIndex < 0) return undefined;
  const legend = bands.find(
    ([start], index) =>
      index > axesIndex && (index > axesIndex + 2 || start - bands[index - 1][1] >= MIN_LEGEND_GAP),
  );
  return legend ? legend[0] - 1 : rows.length;
}

/** A small marker can be as far from its label as from the previous entry, so it joins the next block. */
function findLegendEntries(columns) {
  const entries = [];
  for (const block of findIntervals(columns, MIN_ENTRY_GAP)) {
    if (entries.length && getLength(entries.at(-1)) < MIN_ENTRY_GAP) entries.at(-1)[1] = block[1];
    else entries.push(block);
  }
  return entries;
}

const isAxesBlock = (columns, block) =>
  Math.min(getLength(block), Math.max(...columns.slice(...block))) >= MIN_PANEL_SIZE;

/** Returns the x interval of a legend to the right of the only panel, if there is one. */
function findSideLegend(columns) {
  const blocks = findIntervals(columns, MIN_WORD_GAP);
  const axesBlocks = blocks.filter((block) => isAxesBlock(columns, block));
  const firstBlock = blocks[blocks.indexOf(axesBlocks[0]) + 1];
  if (axesBlocks.length !== 1 || !firstBlock) return undefined;
  const interval = [firstBlock[0] - 1, blocks.at(-1)[1]];
  const hasColorbar = Math.max(...columns.slice(...interval)) >= MIN_PANEL_SIZE;
  return !hasColorbar && getLength(interval) >= MIN_SIDE_LEGEND_WIDTH ? interval : undefined;
}

/** Returns the x intervals of each panel. A panel with no y axis repeats that of the first. */
function findPanels(columns, height, width) {
  const blocks = findIntervals(columns, MIN_WORD_GAP);
  const axesIndexes = [...blocks.keys()].filter((index) => isAxesBlock(columns, blocks[index]));
  const isColorbar = (block) => columns.slice(...block).filter((count) => count > height / 2).length > 4;
  const getGap = (index) => blocks[index][0] - blocks[index - 1][1];
  const [cuts, sharesAxis] = [[0], [false]];
  for (let i = 1; i < axesIndexes.length; i++) {
    let first = axesIndexes[i]; // the first block after the previous panel and its colorbar
    while (first - 1 > axesIndexes[i - 1] && !isColorbar(blocks[first - 1])) first--;
    const candidates = [...blocks.keys()].slice(first, axesIndexes[i] + 1);
    const widest = candidates.reduce((best, other) => (getGap(other) > getGap(best) ? other : best));
    const hasRightLabels = first - 1 > axesIndexes[i - 1] || getGap(widest) > MAX_LABEL_GAP;
    const index = hasRightLabels ? widest : first;
    cuts.push(Math.round(blocks[index][0] - Math.min(getGap(index) / 2, PADDING)));
    sharesAxis.push(index === axesIndexes[i] && axesIndexes[0] > 1);
  }
  const [left, right] = [Math.max(blocks[0][0] - PADDING, 0), Math.min(blocks.at(-1)[1] + PADDING, width)];
  return cuts.map((cut, i) => [
    ...(sharesAxis[i] ? [[left, blocks[axesIndexes[0]][0] - 1]] : []),
    [Math.max(cut, left), cuts[i + 1] ?? right],
  ]);
}

/** Returns {width, height, tiles}, or undefined if the figure cannot be made narrower.
 *
 * A tile has a `source` rectangle [x, y, width, height] in `image` and a `target` position [x, y].
 */
export function computeStackedLayout(image, width, height, availableWidth) {
  const countInk = createInkCounter(image, width, height);
  const legendTop = findLegendTop(countInk([0, width], [0, height]).rows);
  if (!legendTop) return undefined;
  const { columns } = countInk([0, width], [0, legendTop]);
  const sideLegend = findSideLegend(columns);
  const panels = findPanels(columns.slice(0, sideLegend?.[0]), legendTop, width);
  const legendRows = [legendTop, height];
  const entries = findLegendEntries(countInk([0, width], legendRows).columns).map(([start, end]) => {
    const xs = [Math.max(start - 1, 0), Math.min(end + 1, width)];
    const lines = findIntervals(countInk(xs, legendRows).rows);
    return [xs[0], legendTop, getLength(xs), Math.min(lines.at(-1)[1] + 2, height) - legendTop];
  });
  if (sideLegend) {
    const lines = findIntervals(countInk(sideLegend, [0, legendTop]).rows);
    entries.push([sideLegend[0], lines[0][0], getLength(sideLegend), lines.at(-1)[1] - lines[0][0]]);
  }

  const getPanelWidth = (intervals) => intervals.reduce((sum, interval) => sum + getLength(interval), 0);
  const minWidth = Math.max(...panels.map(getPanelWidth), ...entries.map((entry) => entry[2]));
  if (minWidth > 0.95 * width) return undefined;
  const layoutWidth = Math.max(minWidth, Math.floor(availableWidth));
  const tiles = [];
  let [x, y, rowHeight] = [0, 0, 0];
  function appendRow(sources, gap) {
    const rowWidth = sources.reduce((sum, source) => sum + source[2], 0);
    if (x && x + rowWidth > layoutWidth) [x, y, rowHeight] = [0, y + rowHeight, 0];
    for (const source of sources) {
      tiles.push({ source, target: [x, y] });
      x += source[2];
      rowHeight = Math.max(rowHeight, source[3] + PADDING);
    }
    x += gap;
  }
  for (const intervals of panels) {
    appendRow(
      intervals.map((interval) => [interval[0], 0, getLength(interval), legendTop]),
      PADDING,
    );
  }
  x = Infinity; // the legend starts a new row
  for (const entry of entries) appendRow([entry], MIN_ENTRY_GAP);
  return { width: layoutWidth, height: y + rowHeight, tiles };
}

/** Returns the tile that contains the point [x, y] of the "source" or the "target", or the nearest. */
export function findTile({ tiles }, side, [x, y]) {
  function getDistance({ source: [, , width, height], [side]: [left, top] }) {
    return Math.hypot(Math.max(left - x, 0, x - left - width), Math.max(top - y, 0, y - top - height));
  }
  return tiles.reduce((best, tile) => (getDistance(tile) < getDistance(best) ? tile : best));
}
