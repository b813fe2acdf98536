// Renders a figure on a canvas: the background image, then the shapes that shapes.py recorded.

function buildPath({ codes = "", vertices }) {
  const path = new Path2D();
  for (let i = 0; i < codes.length; i++) {
    const [code, start] = [codes[i], 2 * i];
    if (code === "L") path.lineTo(vertices[start], vertices[start + 1]);
    else if (code === "M") path.moveTo(vertices[start], vertices[start + 1]);
    else if (code === "Z") path.closePath();
    else if (code === "Q") path.quadraticCurveTo(...vertices.slice(start, 2 * ++i + 2));
    else path.bezierCurveTo(...vertices.slice(start, 2 * (i += 2) + 2));
  }
  return path;
}

function createHatchPattern(shape, scale) {
  const tilePixels = Math.ceil(shape.tileSize * scale);
  const context = new OffscreenCanvas(tilePixels, tilePixels).getContext("2d");
  context.scale(tilePixels / shape.tileSize, tilePixels / shape.tileSize);
  paintShape(context, shape);
  const pattern = context.createPattern(context.canvas, "repeat");
  pattern.setTransform(new DOMMatrix().translate(0, shape.top).scale(shape.tileSize / tilePixels));
  return pattern;
}

function paintShape(context, shape) {
  const { fill, hatch, stroke, offsets = [0, 0], dashes: [lineDashOffset, ...dashes] = [0] } = shape;
  const path = buildPath(shape);
  context.save();
  if (shape.clipBox) {
    context.beginPath();
    context.rect(...shape.clipBox);
    context.clip();
  }
  if (shape.clipPath) context.clip(buildPath(shape.clipPath));
  if (shape.image) context.drawImage(shape.image, ...shape.box);
  if (stroke) {
    const { width: lineWidth, cap: lineCap = "butt", join: lineJoin = "round" } = shape;
    Object.assign(context, { strokeStyle: stroke, lineWidth, lineCap, lineJoin, lineDashOffset });
    context.setLineDash(dashes);
  }
  const fills = [fill, hatch && createHatchPattern(hatch, context.getTransform().a)].filter(Boolean);
  for (let i = 0; i < offsets.length; i += 2) {
    context.translate(offsets[i] - (offsets[i - 2] ?? 0), offsets[i + 1] - (offsets[i - 1] ?? 0));
    for (context.fillStyle of fills) context.fill(path);
    if (stroke) context.stroke(path);
  }
  context.restore();
}

async function decodeImage(shape) {
  const bytes = Uint8Array.from(atob(shape.png), (character) => character.charCodeAt(0));
  shape.image = await createImageBitmap(new Blob([bytes]));
}

function paintDrawing(context, bitmap, drawing) {
  const { width, height } = bitmap;
  resizeCanvas(context.canvas, width, height);
  context.resetTransform();
  context.drawImage(bitmap, 0, 0);
  if (!drawing) return;
  context.setTransform(width / drawing.size[0], 0, 0, -height / drawing.size[1], 0, height);
  for (const shape of drawing.shapes) paintShape(context, shape);
}

/** Copies each tile of `layout` from `image`, which has `scale` pixels per unit of the layout. */
function paintTiles(context, image, layout, scale) {
  const toPixels = (lengths) => lengths.map((length) => Math.round(length * scale));
  resizeCanvas(context.canvas, ...toPixels([layout.width, layout.height]));
  context.resetTransform();
  context.fillStyle = "white";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  for (const { source, target } of layout.tiles) {
    context.drawImage(image, ...toPixels([...source, ...target, ...source.slice(2)]));
  }
}

function resizeCanvas(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** `scene.background` is an image file's bytes. A layout is a result of computeStackedLayout. */
export function createPainter(canvas, scene) {
  const backgroundBlob = new Blob([scene.background]);
  const context = canvas.getContext("2d", { alpha: false });
  let latestRequest, cachedBackground, deviceWidth, layout, unstackedContext;

  function decodeImages(drawing, bitmapPromise) {
    const images = drawing?.shapes.filter((shape) => shape.png) ?? [];
    return Promise.all([bitmapPromise, ...images.map(decodeImage)]);
  }

  /** Without a drawing, it paints only the background. */
  async function paint(drawing) {
    const request = (latestRequest = { drawing });
    // The background is resized once, so that a frame only copies it.
    const resizeWidth =
      drawing && deviceWidth && Math.round(deviceWidth * (layout ? scene.width / layout.width : 1));
    if (!cachedBackground || cachedBackground.resizeWidth !== resizeWidth) {
      const bitmap = createImageBitmap(backgroundBlob, { resizeWidth, resizeQuality: "high" });
      cachedBackground = { resizeWidth, bitmap };
    }
    const [bitmap] = await decodeImages(drawing, cachedBackground.bitmap);
    if (request !== latestRequest) return;
    if (!layout) return paintDrawing(context, bitmap, drawing);
    unstackedContext ??= new OffscreenCanvas(1, 1).getContext("2d", { alpha: false });
    paintDrawing(unstackedContext, bitmap, drawing);
    paintTiles(context, unstackedContext.canvas, layout, bitmap.width / scene.width);
  }

  /** Returns the first frame on a new canvas, with no layout applied. */
  async function renderFirstFrame() {
    const [bitmap] = await decodeImages(scene.first.drawing, createImageBitmap(backgroundBlob));
    const frameContext = new OffscreenCanvas(1, 1).getContext("2d");
    paintDrawing(frameContext, bitmap, scene.first.drawing);
    return frameContext.canvas;
  }

  function setLayout(newLayout) {
    layout = newLayout;
    if (latestRequest) paint(latestRequest.drawing);
  }

  // Zooming the page changes the size in device pixels, but not the size in CSS pixels.
  const supportsDevicePixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return; // the canvas is hidden
    deviceWidth = Math.round(contentRect.width * devicePixelRatio);
    if (latestRequest?.drawing) paint(latestRequest.drawing);
  }).observe(canvas, { box: supportsDevicePixels ? "device-pixel-content-box" : "content-box" });
  return { paint, renderFirstFrame, setLayout };
}
