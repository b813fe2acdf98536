// Marks the elements that scroll horizontally, and scrolls to a search result's match.

const SCROLL_CONTAINERS =
  ".formula, .table-wrapper, pre, .html-output, .plot-output, .viewport, .prose, .plot";

function markScrollContainers(article) {
  // An inline formula cannot wrap, so one that is wider than its paragraph gets its own line.
  const wideFormulas = [...article.querySelectorAll("math:not(.formula *, table *)")].filter(
    (math) => math.getBoundingClientRect().width > (math.closest("p, li, div").clientWidth || Infinity),
  );
  for (const math of wideFormulas) {
    const wrapper = Object.assign(document.createElement("span"), { className: "formula" });
    math.replaceWith(wrapper);
    wrapper.append(math);
  }
  const containers = [...article.querySelectorAll(SCROLL_CONTAINERS)];
  // The cue changes scrollWidth, so measuring with it would toggle a borderline element forever.
  for (const element of containers) element.classList.remove("scrolls");
  const overflows = containers.map((element) => element.scrollWidth > element.clientWidth + 1);
  containers.forEach((element, index) => {
    element.classList.toggle("scrolls", overflows[index]);
    if (overflows[index])
      element.tabIndex = 0; // so that the arrow keys can scroll it
    else if (element.tabIndex === 0) element.removeAttribute("tabindex");
  });
}

/** Sphinx highlights the search terms. This selects the first block with the most distinct ones. */
function scrollToSearchMatch(article) {
  const termsByBlock = new Map();
  for (const mark of article.querySelectorAll(".highlighted")) {
    const block = mark.closest("p, li, td, pre, summary, h1, h2, h3, h4") ?? mark;
    termsByBlock.set(block, (termsByBlock.get(block) ?? new Set()).add(mark.textContent.toLowerCase()));
  }
  const [block] = [...termsByBlock].sort(([, a], [, b]) => b.size - a.size)[0] ?? [];
  if (!block || location.hash) return;
  for (let details = block; (details = details.parentElement.closest("details"));) details.open = true;
  block.tabIndex = -1;
  block.focus({ preventScroll: true });
  block.scrollIntoView({ block: "center", behavior: "instant" });
}

export function initializeScrolling(article) {
  let timer;
  function scheduleMarking() {
    clearTimeout(timer);
    timer = setTimeout(markScrollContainers, 100, article);
  }
  new ResizeObserver(scheduleMarking).observe(article);
  document.fonts.addEventListener("loadingdone", scheduleMarking);
  article.addEventListener("click", scheduleMarking); // new content can have the height of the old
  const highlightObserver = new MutationObserver(() => {
    if (!article.querySelector(".highlighted")) return;
    highlightObserver.disconnect();
    scrollToSearchMatch(article);
  });
  if (article.querySelector(".highlighted")) scrollToSearchMatch(article);
  else if (!document.getElementById("search-results"))
    highlightObserver.observe(article, { childList: true, subtree: true });
}
