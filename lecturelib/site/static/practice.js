// The practice page: it stores the history, and converts each reply's formulas to MathML.

import { mountPractice } from "./practice_view.js";
import { getLessons } from "./progress.js";
import { sendRequest } from "./python.js";
import { loadText, saveText } from "./storage.js";

const HISTORY_KEY = "practice:history";
const MAX_HISTORY_LENGTH = 500_000; // characters; older results are dropped
// MathML Core ignores mathvariant. Each entry has the code point of "A" and the letters encoded elsewhere.
const ALPHABET_BY_VARIANT = {
  bold: [0x1d400, ""],
  "bold-italic": [0x1d468, ""],
  script: [0x1d49c, "ℬℰℱℋℐℒℳℛℯℊℴ"],
  "double-struck": [0x1d538, "ℂℍℕℙℚℝℤ"],
};

function convertLetter(letter, [firstCodePoint, exceptions]) {
  const index = letter.charCodeAt(0) - (letter < "a" ? 65 : 71);
  const exception = [...exceptions].find((character) => character.normalize("NFKC") === letter);
  return exception ?? String.fromCodePoint(firstCodePoint + index);
}

function renderFormulas(root) {
  for (const element of root.querySelectorAll(".math:not(:has(*))")) {
    const displayMode = !element.classList.contains("inline") || element.matches("div");
    katex.render(element.textContent, element, { displayMode, output: "mathml", throwOnError: false });
    element.classList.toggle("formula", displayMode);
    for (const operator of element.querySelectorAll("mo + mo")) {
      const isUnaryMinus =
        operator.textContent === "−" && !/[)\]|∣‖]/.test(operator.previousSibling.textContent);
      if (isUnaryMinus) operator.setAttribute("form", "prefix");
    }
    for (const token of element.querySelectorAll("[mathvariant]")) {
      const alphabet = ALPHABET_BY_VARIANT[token.getAttribute("mathvariant")];
      if (alphabet)
        token.textContent = token.textContent.replace(/[a-z]/gi, (letter) => convertLetter(letter, alphabet));
    }
  }
}

export function initializePractice(element) {
  const getSelection = () => new URLSearchParams(location.search).get("lesson")?.match(/[^,\s]+/g) ?? [];
  let isSaved = true;

  async function sendPracticeRequest(request) {
    const startedLessons = (await getLessons())
      .filter(({ items }) => items.some(({ name }) => loadText(name).trim()))
      .map(({ name }) => name.slice(0, 2));
    const message = { request, lessons: getSelection(), startedLessons, history: loadText(HISTORY_KEY) };
    const reply = await sendRequest({ step: "practice", message });
    if (reply.newHistoryLines) {
      // The log is read again, because another tab may have appended to it.
      isSaved = saveText(
        HISTORY_KEY,
        (loadText(HISTORY_KEY) + reply.newHistoryLines).slice(-MAX_HISTORY_LENGTH),
      );
    }
    if (!isSaved)
      reply.warning = "This browser cannot store your results, so they last only until you leave.";
    return reply;
  }

  mountPractice(element, {
    sendRequest: sendPracticeRequest,
    busyMessage: "Loading Python into this page…",
    onUpdate: renderFormulas,
    onSelect: (lessons) =>
      history.replaceState(null, "", lessons.length ? `?lesson=${lessons}` : location.pathname),
  });
}
