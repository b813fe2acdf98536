// The user interface of a figure: its canvas, caption, controls and handles. Python computes frames.
//
// The entry point is mount(element, options), with these options:
//   scene                    {width, height, background, first, controls, grips}. `background` is
//                            an image file's bytes, and `first` is the initial frame.
//   draw(settings)           returns a promise of a frame, {drawing, caption, disabled, grips}.
//   timeoutMessage           optional: the status text for a frame request that has timed out.
//   snap(settings, changes)  optional: returns the nearest settings for which `draw` has a frame.
//                            If that changes another control, the status line reports it.
// A position is [x, y] in fractions of the figure, with the origin at its top left corner.

import { createPainter } from "./paint.js";
import { computeStackedLayout, findTile } from "./stacking.js";

const PLAY_INTERVAL_MS = 80;
const FRAME_TIMEOUT_MS = 3000;
const MIN_SCALE = 0.72; // a label of 10 pt, which is 13.9 px at full size, is then 10 px
const SLIDER_THUMB_WIDTH_PX = 16;
const ARROW_KEY_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const createButton = (text, onclick) => createElement("button", { type: "button", onclick }, text);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const isInBounds = (position, [low, high]) =>
  position.every((coordinate, axis) => low[axis] <= coordinate && coordinate <= high[axis]);
export const isEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const formatCoordinates = (point) => point.map((value) => Number(value.toPrecision(4))).join(", ");
const formatPercent = (fraction) => `${100 * fraction}%`;

function capturePointer(element, { pointerId }) {
  element.setPointerCapture(pointerId);
  element.focus({ preventScroll: true });
}

/** Calls `handler` while `element` has pointer capture. Raw updates do not wait for a repaint. */
function setDragHandler(element, handler) {
  element.onpointerrawupdate = element.onpointermove = (event) => {
    if (element.hasPointerCapture(event.pointerId)) handler(event);
  };
}

export function findIndexOfMin(items, getCost) {
  const costs = items.map(getCost);
  return costs.indexOf(Math.min(...costs));
}

/** Returns the index of the element of `values` that is closest to `target`. */
const nearest = (values, target) => findIndexOfMin(values, (value) => Math.abs(value - target));

/** Returns a clause that says what happened to a control whose value is now `value`. */
function describeSideEffect({ kind, label, values, valueLabels }, value) {
  if (kind === "points") return `an added point (${label}) was moved or removed`;
  if (kind === "point") return `${label} moved to (${formatCoordinates(value)})`;
  return `${label} changed to ${valueLabels?.[values.indexOf(value)] ?? value}`;
}

/** The current settings and the displayed frame. Each input reads them in its refresh(). */
class FigureState {
  constructor({ controls = [], first }, callbacks) {
    Object.assign(this, { controls, frame: first, inputs: [] }, callbacks);
    this.defaults = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
    this.settings = this.displayedSettings = this.defaults;
    this.lastRequestKey = JSON.stringify(this.settings);
    this.isRequestPending = false;
    this.changedNames = [];
    this.sideEffects = new Map(); // a clause by control name
  }

  /** Returns the settings that `updateSettings(changes)` would apply. */
  previewSettings(changes) {
    return this.snap({ ...this.settings, ...changes }, changes);
  }

  updateSettings(changes) {
    const previous = this.settings;
    this.settings = this.previewSettings(changes);
    this.recordSideEffects(previous, changes);
    this.setStatus(this.describeSideEffects());
    this.requestLatestFrame();
    this.refreshInputs();
  }

  /** A side effect stays on record until another control is used, so that it outlasts a drag. */
  recordSideEffects(previous, changes) {
    if (!isEqual(Object.keys(changes), this.changedNames)) this.sideEffects.clear();
    this.changedNames = Object.keys(changes);
    const hasPoint = (points, point) => points.some((other) => isEqual(other, point));
    for (const control of this.controls) {
      const { name, kind } = control;
      const value = this.settings[name];
      const isDisplaced = (point) => hasPoint(changes[name], point) && !hasPoint(value, point);
      const isAffected =
        name in changes ? kind === "points" && previous[name].some(isDisplaced) : !isEqual(value, previous[name]);
      if (isAffected) this.sideEffects.set(name, describeSideEffect(control, value));
    }
  }

  describeSideEffects() {
    const clauses = new Intl.ListFormat("en").format(this.sideEffects.values());
    return clauses && `This page has no picture for that combination, so ${clauses}.`;
  }

  refreshInputs() {
    for (const input of this.inputs) input.refresh();
  }

  isDisabled(name) {
    return this.frame.disabled.includes(name);
  }

  /** At most one request is pending, and it has the latest settings, so no queue builds up. */
  async requestLatestFrame() {
    const { settings } = this;
    const requestKey = JSON.stringify(settings);
    if (this.isRequestPending || this.lastRequestKey === requestKey) return;
    Object.assign(this, { lastRequestKey: requestKey, isRequestPending: true });
    const timeoutId = setTimeout(() => {
      this.isRequestPending = false; // the request may be lost, so the next change sends another
      this.setStatus(this.timeoutMessage);
    }, FRAME_TIMEOUT_MS);
    try {
      const frame = await this.draw(settings);
      if (requestKey !== this.lastRequestKey) return;
      if (!this.isRequestPending) this.setStatus("");
      await this.displayFrame(frame);
      Object.assign(this, { frame, displayedSettings: settings });
    } catch (error) {
      if (requestKey !== this.lastRequestKey) return;
      this.setStatus(`This could not be drawn. ${error.message}`);
      this.lastRequestKey = JSON.stringify(this.displayedSettings);
      // Revert the controls, so that they match the displayed frame.
      if (settings === this.settings) this.settings = this.displayedSettings;
    } finally {
      clearTimeout(timeoutId);
    }
    this.isRequestPending = false;
    this.refreshInputs();
    this.requestLatestFrame();
  }
}

// ---- Controls

const createControlRow = (label, ...inputs) =>
  createElement("div", { className: "control" }, createElement("span", {}, label), ...inputs);

function createMenu({ name, label, values }, state) {
  const options = values.map((value) => new Option(value, value));
  const select = createElement("select", { ariaLabel: label }, ...options);
  select.oninput = () => state.updateSettings({ [name]: select.value });
  return {
    element: createControlRow(label, select),
    refresh() {
      select.value = state.settings[name];
      select.disabled = state.isDisabled(name);
    },
  };
}

/** Returns NaN for invalid text. A comma is a decimal mark, unless it could separate thousands. */
function parseNumber(text) {
  return text && !/^-?[1-9]\d*,\d{3}$/.test(text) ? Number(text.replace(",", ".")) : NaN;
}

function createSlider({ name, label, values, valueLabels, play, exact }, state) {
  const lastIndex = values.length - 1;
  const range = createElement("input", { type: "range", max: lastIndex, ariaLabel: label });
  const textInput = createElement("input", { type: "text", ariaLabel: `${label}, as a number` });
  const formatValue = (value) => valueLabels[values.indexOf(value)] ?? String(value);
  let playTimer, displayedValue;

  const selectIndex = (index) => state.updateSettings({ [name]: values[index] });
  range.oninput = () => selectIndex(range.valueAsNumber);
  // Native dragging waits for the next repaint, so it is used only for touch input.
  function followPointer({ clientX }) {
    const { left, width } = range.getBoundingClientRect();
    const fraction = (clientX - left - SLIDER_THUMB_WIDTH_PX / 2) / (width - SLIDER_THUMB_WIDTH_PX);
    selectIndex(Math.round(lastIndex * clamp(fraction, 0, 1)));
  }
  setDragHandler(range, (event) => event.pointerType !== "touch" && followPointer(event));
  range.onmousedown = (event) => event.preventDefault();
  range.onpointerdown = (event) => {
    stopPlayback();
    if (event.pointerType === "touch" || event.button !== 0 || range.disabled) return;
    capturePointer(range, event);
    followPointer(event);
  };
  textInput.onchange = () => {
    const text = textInput.value.trim().replace("−", "-");
    const number = parseNumber(text);
    displayedValue = undefined;
    if (!Number.isFinite(number)) {
      state.refreshInputs();
      state.setStatus(`Type a number from ${valueLabels[0]} to ${valueLabels[lastIndex]} for ${label}.`);
      return;
    }
    const value = exact ? clamp(number, values[0], values[lastIndex]) : values[nearest(values, number)];
    state.updateSettings({ [name]: value });
    const appliedText = formatValue(state.settings[name]);
    if (Number(appliedText) !== number) {
      const message = `The nearest that ${label} can be to ${text} is ${appliedText}.`;
      state.setStatus(`${message} ${state.describeSideEffects()}`.trim());
    }
  };

  const playButton = createButton("", () => (playTimer ? stopPlayback() : startPlayback()));
  function startPlayback() {
    if (range.valueAsNumber === lastIndex) selectIndex(0);
    playTimer = setInterval(() => {
      if (range.valueAsNumber === lastIndex || !range.isConnected || range.disabled) stopPlayback();
      else if (!state.isRequestPending) selectIndex(++range.valueAsNumber);
    }, PLAY_INTERVAL_MS);
    state.refreshInputs();
  }
  function stopPlayback() {
    playTimer = clearInterval(playTimer);
    state.refreshInputs();
  }
  textInput.onfocus = stopPlayback;

  return {
    element: createControlRow(label, range, textInput, ...(play ? [playButton] : [])),
    stopPlayback,
    refresh() {
      const value = state.settings[name];
      range.disabled = textInput.disabled = playButton.disabled = state.isDisabled(name);
      const action = playTimer ? "Pause" : "Play";
      if (playButton.textContent !== action) {
        Object.assign(playButton, { textContent: action, ariaLabel: `${action} ${label}` });
      }
      if (value === displayedValue) return; // preserves a partly typed number
      displayedValue = value;
      range.value = nearest(values, value);
      textInput.value = range.ariaValueText = formatValue(value);
    },
  };
}

// ---- Handles

/** A drag calls `moveTo(position)`, and an arrow key calls `moveBy(direction, stepCount)`. */
function createRing(surface, bounds, { moveTo, moveBy }) {
  const element = createElement("button", { type: "button", className: "ring" });
  element.ariaRoleDescription = "movable point";
  element.title = "Drag, or use the arrow keys";
  let position, dragOffset, dragOrigin;

  const getClampedPosition = () =>
    position.map((value, axis) => clamp(value, bounds[0][axis], bounds[1][axis]));

  element.onpointerdown = (event) => event.button === 0 && startDrag(event);
  setDragHandler(element, (event) => {
    moveTo(surface.getPosition(event, dragOrigin).map((coordinate, axis) => coordinate + dragOffset[axis]));
  });
  element.onkeydown = (event) => {
    if (!ARROW_KEY_DIRECTIONS[event.key]) return;
    event.preventDefault();
    moveBy(ARROW_KEY_DIRECTIONS[event.key], event.shiftKey ? 10 : 1);
  };
  function startDrag(event) {
    dragOrigin = getClampedPosition();
    dragOffset = surface
      .getPosition(event, dragOrigin)
      .map((coordinate, axis) => position[axis] - coordinate);
    capturePointer(element, event);
  }
  function updateElement(newPosition, label, hidden) {
    position = newPosition;
    const [left, top] = surface.toDisplayPosition(getClampedPosition()).map(formatPercent);
    Object.assign(element.style, { left, top });
    Object.assign(element, { ariaLabel: label, hidden });
  }
  surface.element.append(element);
  return { element, startDrag, updateElement, moveTo };
}

/** A handle that drives sliders. A frame has one track per slider: its position at each value. */
function createGrip({ label, bounds, sliderNames }, gripIndex, state, surface) {
  const sliders = sliderNames.map((name) => state.controls.find((control) => control.name === name));
  const getValueIndex = ({ name, values }) => nearest(values, state.settings[name]);
  const isHidden = () => sliderNames.every((name) => state.isDisabled(name));
  function updateSliders(selectIndex) {
    const { tracks } = state.frame.grips[gripIndex];
    const changes = sliders.map((slider, i) => [
      slider.name,
      slider.values[selectIndex(tracks[i], getValueIndex(slider))],
    ]);
    state.updateSettings(Object.fromEntries(changes.filter(([name]) => !state.isDisabled(name))));
  }
  const ring = createRing(surface, bounds, {
    moveTo: (target) =>
      updateSliders((track) => findIndexOfMin(track, (position) => surface.getDistance(position, target))),
    moveBy: ([dx, dy], stepCount) =>
      updateSliders((track, index) => {
        const [previous, next] = [track[index - 1] ?? track[index], track[index + 1] ?? track[index]];
        const projection = dx * (next[0] - previous[0]) + dy * (next[1] - previous[1]);
        const sign = Math.sign(projection) || (sliders.length === 1 ? dx - dy : 0);
        return clamp(index + stepCount * sign, 0, track.length - 1);
      }),
  });
  return {
    bounds,
    isHidden,
    handleClick: (position) => (ring.moveTo(position), ring),
    refresh() {
      // The settings may be newer than the displayed frame, so add each slider's displacement.
      const { position, tracks } = state.frame.grips[gripIndex];
      const targets = sliders.map((slider, i) => tracks[i][getValueIndex(slider)]);
      const predictedPosition = position.map((origin, axis) =>
        targets.reduce((sum, target) => sum + target[axis] - origin, origin),
      );
      const values = sliders.map((slider) => `${slider.label} ${state.settings[slider.name]}`);
      ring.updateElement(predictedPosition, `${label}: ${values.join(", ")}`, isHidden());
    },
  };
}

/** Maps a data value to a figure coordinate. An initial value can lie between two grid values. */
function interpolatePosition({ values, positions }, value) {
  const i = values.findLastIndex((gridValue) => gridValue <= value);
  if (i < 0 || i === values.length - 1) return positions[Math.max(i, 0)];
  const fraction = (value - values[i]) / (values[i + 1] - values[i]);
  return positions[i] + fraction * (positions[i + 1] - positions[i]);
}

/** The handle of a Point, or of a Points with between `minCount` and `maxCount` points. */
function createPointHandle({ kind, name, label, bounds, grids, minCount = 1, maxCount = 1 }, state, surface) {
  const isSingle = kind === "point";
  const isResizable = minCount < maxCount;
  const getPoints = () => (isSingle ? [state.settings[name]] : state.settings[name]);
  const toChanges = (points) => ({ [name]: isSingle ? points[0] : points });
  const setPoints = (points) => state.updateSettings(toChanges(points));
  const snapToGrid = (position) =>
    grids.map(({ values, positions }, axis) => values[nearest(positions, position[axis])]);
  const isHidden = () => state.isDisabled(name);
  const rings = [];

  function addRing(pointIndex) {
    const ring = createRing(surface, bounds, {
      moveTo: (position) => setPoints(getPoints().with(pointIndex, snapToGrid(position))),
      moveBy(direction, minStepCount) {
        const point = getPoints()[pointIndex];
        const maxStepCount = minStepCount + Math.max(...grids.map((grid) => grid.values.length));
        // A short step can snap back to `point`, so use the shortest one that does not.
        for (let stepCount = minStepCount; stepCount < maxStepCount; stepCount++) {
          const movedPoint = grids.map(({ values, positions }, axis) => {
            const offset = stepCount * direction[axis] * Math.sign(positions.at(-1) - positions[0]);
            const valueIndex = clamp(nearest(values, point[axis]) + offset, 0, values.length - 1);
            return offset ? values[valueIndex] : point[axis];
          });
          const changes = toChanges(getPoints().with(pointIndex, movedPoint));
          if (!isEqual(state.previewSettings(changes), state.settings)) return state.updateSettings(changes);
        }
      },
    });
    ring.element.classList.toggle("small", !isSingle);
    if (isResizable) {
      ring.element.onfocus = () => (surface.removeSelectedPoint = () => removePoint(pointIndex));
      ring.element.ondblclick = () => ring !== surface.lastPlacedRing && removePoint(pointIndex);
      ring.element.addEventListener("keydown", ({ key }) => {
        if (key === "Delete" || key === "Backspace") removePoint(pointIndex);
      });
    }
    rings.push(ring);
  }
  function removePoint(pointIndex = getPoints().length - 1) {
    if (getPoints().length <= minCount) {
      state.setStatus(`There can be no fewer than ${minCount} (${label}).`);
      return;
    }
    surface.removeSelectedPoint = undefined;
    surface.element.focus({ preventScroll: true });
    setPoints(getPoints().filter((_, index) => index !== pointIndex));
    rings[Math.min(pointIndex, rings.length - 1)]?.element.focus({ preventScroll: true });
  }
  /** Returns the new point's ring, or undefined if there are already `maxCount` points. */
  function addPoint(position) {
    if (getPoints().length >= maxCount) {
      state.setStatus(`There can be no more than ${maxCount} (${label}).`);
      return undefined;
    }
    setPoints([...getPoints(), snapToGrid(position)]);
    return rings.at(-1);
  }
  const moveSinglePoint = (position) => (rings[0].moveTo(position), rings[0]);
  return {
    label,
    bounds,
    isHidden,
    isResizable,
    removePoint,
    handleClick: isResizable ? addPoint : isSingle ? moveSinglePoint : undefined,
    refresh() {
      const points = getPoints();
      while (rings.length < points.length) addRing(rings.length);
      while (rings.length > points.length) rings.pop().element.remove();
      points.forEach((point, index) => {
        const position = grids.map((grid, axis) => interpolatePosition(grid, point[axis]));
        const pointLabel = isSingle ? label : `${label} ${index + 1}`;
        rings[index].updateElement(position, `${pointLabel}: ${formatCoordinates(point)}`, isHidden());
      });
    },
  };
}

/** The canvas, inside the element that the rings are positioned against. */
function createSurface(size) {
  const { width, height } = size;
  const canvas = createElement("canvas", { width, height, role: "img" });
  return {
    element: createElement("div", { className: "surface", tabIndex: -1 }, canvas),
    canvas,
    getDistance: (a, b) => Math.hypot(width * (a[0] - b[0]), height * (a[1] - b[1])),
    layout: undefined, // set while the panels are stacked
    /** A drag passes its `origin`, so that it stays in the coordinates of the panel where it began. */
    getPosition({ clientX, clientY }, origin) {
      const rect = canvas.getBoundingClientRect();
      const fractions = [(clientX - rect.left) / rect.width, (clientY - rect.top) / rect.height];
      if (!this.layout) return fractions;
      const point = toPixels(fractions, this.layout);
      const { source, target } = origin
        ? findTile(this.layout, "source", toPixels(origin, size))
        : findTile(this.layout, "target", point);
      return translateToFractions(point, target, source, size);
    },
    toDisplayPosition(position) {
      if (!this.layout) return position;
      const point = toPixels(position, size);
      const { source, target } = findTile(this.layout, "source", point);
      return translateToFractions(point, source, target, this.layout);
    },
  };
}

const toPixels = ([x, y], { width, height }) => [x * width, y * height];
const translateToFractions = ([x, y], from, to, { width, height }) => [
  (x - from[0] + to[0]) / width,
  (y - from[1] + to[1]) / height,
];

/** Stacks the panels when the figure would shrink below MIN_SCALE. What is still too wide scrolls. */
function observeWidth(viewport, scene, painter, onLayout) {
  let firstFrame, layoutWidth;
  new ResizeObserver(async ([{ contentRect }]) => {
    const isNarrow = contentRect.width < MIN_SCALE * scene.width && !viewport.closest(".full-screen");
    const width = isNarrow ? contentRect.width : undefined;
    if (!contentRect.width || width === layoutWidth) return;
    layoutWidth = width;
    // Awaiting a frame keeps the change of size out of this observer's callback.
    const [image] = await Promise.all([
      isNarrow && (firstFrame ??= painter.renderFirstFrame()),
      new Promise(requestAnimationFrame),
    ]);
    if (width === layoutWidth)
      onLayout(isNarrow ? computeStackedLayout(image, scene.width, scene.height, width) : undefined);
  }).observe(viewport);
}

/** Makes a click on a panel add a point, or move the panel's only handle. Returns toolbar items. */
function enablePointEditing(handles, surface) {
  const pointSets = handles.filter((handle) => handle.isResizable);
  const setSelector = createElement("select", { ariaLabel: "Kind of point to add" });
  setSelector.append(...pointSets.map(({ label }) => new Option(label)));
  const getSelectedSet = () => pointSets[setSelector.selectedIndex];

  function dispatchClick(event) {
    const position = surface.getPosition(event);
    const candidates = handles.filter((handle) => isInBounds(position, handle.bounds) && !handle.isHidden());
    const handle =
      [getSelectedSet(), ...pointSets].find((pointSet) => candidates.includes(pointSet)) ??
      (candidates.length === 1 ? candidates[0] : undefined);
    return (surface.lastPlacedRing = handle?.handleClick?.(position));
  }
  // Touch input acts on pointerup, because a swipe must scroll the page.
  surface.canvas.onpointerdown = (event) => {
    if (event.pointerType !== "touch" && event.button === 0) dispatchClick(event)?.startDrag(event);
  };
  surface.canvas.onpointerup = (event) => event.pointerType === "touch" && dispatchClick(event);
  surface.canvas.onmousedown = (event) => event.preventDefault(); // the ring keeps the focus
  surface.element.onmousedown = ({ detail, target }) => {
    if (detail === 1 && target !== surface.canvas) surface.lastPlacedRing = undefined;
  };

  if (!pointSets.length) return [];
  function addPointAtCenter() {
    const pointSet = getSelectedSet();
    const [low, high] = pointSet.bounds;
    const center = low.map((coordinate, axis) => (coordinate + high[axis]) / 2);
    if (!pointSet.isHidden()) pointSet.handleClick(center)?.element.focus();
  }
  return [
    ...(pointSets.length > 1 ? [setSelector] : []),
    createButton("Add a point", addPointAtCenter),
    createButton("Remove a point", () => (surface.removeSelectedPoint ?? getSelectedSet().removePoint)()),
  ];
}

// ---- The figure

/** Without the Fullscreen API, as on an iPhone, the figure fills the window as a popover. */
function createFullScreenButton(root) {
  const isFullScreen = () => root.matches(":fullscreen") || root.popover;
  const button = createButton("Full screen", () => {
    if (root.popover) root.hidePopover();
    else if (isFullScreen()) document.exitFullscreen();
    else if (document.fullscreenEnabled) root.requestFullscreen();
    else Object.assign(root, { popover: "auto" }).showPopover();
  });
  root.onfullscreenchange = root.ontoggle = ({ newState }) => {
    if (newState === "closed") root.popover = null;
    button.textContent = isFullScreen() ? "Leave full screen" : "Full screen";
    root.classList.toggle("full-screen", Boolean(isFullScreen()));
  };
  return button;
}

export function mount(element, options) {
  const { scene, draw, timeoutMessage = "Waiting for the picture.", snap = (settings) => settings } = options;
  const surface = createSurface(scene);
  const caption = createElement("p", { className: "caption" });
  const statusLine = createElement("span", { className: "status-line", role: "status" });
  const root = createElement("div", { className: "lecturelib-figure" });
  function setSize({ width, height }) {
    root.style.setProperty("--width", `${width}px`);
    root.style.setProperty("--aspect-ratio", width / height);
  }
  setSize(scene);
  root.style.setProperty("--min-scale", MIN_SCALE);

  const painter = createPainter(surface.canvas, scene);
  const viewport = createElement("div", { className: "viewport" }, surface.element);
  observeWidth(viewport, scene, painter, (layout) => {
    surface.layout = layout;
    setSize(layout ?? scene);
    painter.setLayout(layout);
    state.refreshInputs();
  });
  async function displayFrame(frame) {
    await painter.paint(frame.drawing);
    surface.canvas.ariaLabel = caption.textContent = frame.caption;
  }
  const setStatus = (text) => (statusLine.textContent = text);
  const state = new FigureState(scene, { draw, snap, timeoutMessage, displayFrame, setStatus });
  const createInputs = (factories) =>
    state.controls.flatMap((control) => factories[control.kind]?.(control, state, surface) ?? []);
  const controls = createInputs({ slider: createSlider, menu: createMenu });
  const handles = [
    ...createInputs({ point: createPointHandle, points: createPointHandle }),
    ...(scene.grips ?? []).map((grip, index) => createGrip(grip, index, state, surface)),
  ];
  state.inputs = [...controls, ...handles];

  const toolbarItems = enablePointEditing(handles, surface);
  if (handles.length) {
    const editingHint = toolbarItems.length ? " Click to add a point; double-click one to remove it." : "";
    statusLine.dataset.hint = `Drag a blue ring.${editingHint}`;
  }
  if (state.inputs.length) {
    caption.ariaLive = "polite";
    const resetSettings = () => {
      for (const control of controls) control.stopPlayback?.();
      surface.removeSelectedPoint = undefined;
      state.updateSettings(state.defaults);
    };
    toolbarItems.push(createButton("Reset", resetSettings));
  }
  // Unmodified keys go only to the focused input. The notebook still receives its other shortcuts.
  root.onkeydown = (event) => {
    const runsCell = event.key === "Enter" && event.shiftKey;
    if (!(event.ctrlKey || event.metaKey || event.altKey || runsCell)) event.stopPropagation();
  };
  root.classList.toggle("interactive", state.inputs.length > 0);
  root.append(
    createElement("div", { className: "controls" }, ...controls.map((control) => control.element)),
    viewport,
    createElement("div", { className: "toolbar" }, statusLine, ...toolbarItems, createFullScreenButton(root)),
    caption,
  );
  state.refreshInputs();
  element.append(root);
  return displayFrame(scene.first);
}
