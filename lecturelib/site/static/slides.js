// Fits each slide's text to the slide, then starts reveal.js and mounts the explorers.

import { initializeFigures } from "./figures.js";
import RevealNotes from "./reveal/notes.esm.js";
import Reveal from "./reveal/reveal.esm.js";

const FONT_SIZES_PX = [30, 28, 26, 24, 22, 20];

const hasOverflow = (body) =>
  body.scrollHeight > body.clientHeight + 1 ||
  [...body.querySelectorAll(".slide-text")].some((text) => text.scrollWidth > text.clientWidth + 1);

/** Call this before reveal.js starts, while every slide is laid out. Each pass causes one layout for the whole deck. */
function fitText() {
  let bodies = [...document.querySelectorAll(".slide-body")];
  for (const fontSize of FONT_SIZES_PX) {
    for (const body of bodies) body.style.fontSize = `${fontSize}px`;
    bodies = bodies.filter(hasOverflow);
  }
}

await document.fonts.load('1em "Course Math"').catch(console.error);
document.body.classList.add("measuring");
fitText();
document.body.classList.remove("measuring");
await Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  controlsTutorial: false,
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  pdfMaxPagesPerSlide: 1,
  plugins: [RevealNotes],
});
if (!Reveal.isPrintView()) initializeFigures();

for (const figure of document.querySelectorAll(".figure-container")) {
  figure.dataset.preventSwipe = "";
  // A figure consumes key events. Return the focus after a drag, so that a key changes the slide.
  figure.addEventListener("pointerup", ({ target }) => {
    if (!target.matches("select, [type=text]")) setTimeout(() => document.activeElement.blur());
  });
  // A presentation remote sends PageDown and PageUp, which would otherwise change a focused menu or slider.
  figure.addEventListener(
    "keydown",
    (event) => {
      if (!["PageDown", "PageUp", "Escape"].includes(event.key) || figure.querySelector(".full-screen")) return;
      event.preventDefault();
      event.stopPropagation();
      event.target.blur();
      if (event.key === "PageDown") Reveal.next();
      if (event.key === "PageUp") Reveal.prev();
    },
    { capture: true },
  );
}
