// Mounts the notebook's figure view on each figure. Explorer frames are rendered at build time.

import { fetchFile, fetchJson, memoizeAsync } from "./fetching.js";
import { createFrameIndex } from "./frame_index.js";
import { mount } from "./view.js";

const fetchBytes = async (url) => (await fetchFile(url)).arrayBuffer();

async function loadExplorer(directory) {
  const [scene, background] = await Promise.all([
    fetchJson(`${directory}scene.json`),
    fetchBytes(`${directory}background.png`),
  ]);
  const { defaults, snap, getFrameIndex } = createFrameIndex(scene);
  const loadBundle = memoizeAsync(async (bundleIndex) => {
    const { body } = await fetchFile(`${directory}${bundleIndex}.frames`);
    return new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();
  });
  async function draw(settings) {
    const frameIndex = getFrameIndex(settings);
    return (await loadBundle(Math.floor(frameIndex / scene.framesPerBundle)))[
      frameIndex % scene.framesPerBundle
    ];
  }
  return { scene: { ...scene, background, first: await draw(defaults) }, draw, snap };
}

async function loadStaticFigure(staticFigure) {
  const image = staticFigure.querySelector("img");
  const [width, height] = ["width", "height"].map((side) => Number(image.getAttribute(side)));
  const background = await fetchBytes(image.src);
  return { scene: { width, height, background, first: { caption: image.alt } } };
}

export function initializeFigures() {
  const pendingContainers = new Set(document.querySelectorAll(".figure-container"));
  const observer = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach(mountFigure),
    { rootMargin: "600px" },
  );
  async function mountFigure({ target }) {
    if (!pendingContainers.delete(target)) return;
    observer.unobserve(target);
    const staticFigure = target.querySelector(".static-figure");
    const { frames } = target.dataset;
    const view = document.createElement("div");
    try {
      await mount(view, await (frames ? loadExplorer(frames) : loadStaticFigure(staticFigure)));
      view.classList.toggle("no-caption", !staticFigure.querySelector("p"));
      staticFigure.replaceWith(view);
    } catch (error) {
      if (frames) staticFigure.append(`The controls could not be loaded. ${error.message}`);
    }
  }
  for (const container of pendingContainers) observer.observe(container);
  // An unmounted figure has no focusable element, so Tab would skip one outside `rootMargin`.
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Tab") return;
    for (const target of pendingContainers) if (target.offsetParent) mountFigure({ target });
  });
}
