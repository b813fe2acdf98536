// Browsers do not wrap MathML, so a formula or a table that is wider than its line is shrunk.
for (const element of document.querySelectorAll("math, table")) {
  const container = element.parentElement.closest("p, li, div");
  const style = getComputedStyle(container);
  const availableWidth = container.clientWidth - parseFloat(style.paddingLeft);
  const boxes = [...element.children].map((child) => child.getBoundingClientRect());
  const width = Math.max(...boxes.map((box) => box.right)) - Math.min(...boxes.map((box) => box.left));
  if (width > availableWidth) element.style.zoom = (0.96 * availableWidth) / width;
}
