// Stores verdicts with the inputs that they were computed from, and totals the current ones.

import { fetchJson, memoizeAsync } from "./fetching.js";
import { addStorageListener, loadJson, loadText, saveJson } from "./storage.js";

/** Each lesson is {name, version, supportArchive, codeNames, items}, and each item is {name, points, isManual}. */
export const getLessons = memoizeAsync(() => fetchJson("lessons.json"));

const createScore = () => ({ points: 0, maxPoints: 0, uncheckedCount: 0, notebookOnlyCount: 0, recordedCount: 0 });
const getVerdictKey = (name) => `verdict:${name}`;

/** Only an unindented line can start a statement that defines or changes a global name. */
function mentionsAtTopLevel(code, globalNames) {
  const statements =
    code.match(/^(?:(?:def|class) +\w+|(?!def |class |print\(|#)\S.*(?:\n[ \t].*)*)/gm) ?? [];
  return statements.some((statement) => {
    const boundName = statement.match(/^(?:def|class) +(\w+)|^(\w+) *=/)?.findLast(Boolean);
    return [`${boundName}=`, ...statement.split(/\W+/)].some((word) => globalNames.includes(word));
  });
}

/** Returns a string that changes whenever the verdict on `name` could change. */
function serializeInputs(lesson, name, globalNames, getText) {
  const helpers = lesson.codeNames.filter((other) => mentionsAtTopLevel(getText(other), globalNames));
  return JSON.stringify([lesson.version, ...[name, ...helpers].map(getText)]);
}

/** `textByName` has the answers as they were when the check started. */
export function saveVerdict(lesson, name, { status, points, html, globalNames }, textByName) {
  const inputs = serializeInputs(lesson, name, globalNames, (other) => textByName.get(other) ?? "");
  saveJson(getVerdictKey(name), { status, points, html, globalNames, inputs });
}

export const deleteVerdict = (name) => saveJson(getVerdictKey(name), null);

/** Returns undefined if the answer has no stored verdict. */
export function loadVerdict(lesson, name) {
  const verdict = loadJson(getVerdictKey(name));
  if (!Array.isArray(verdict?.globalNames)) return undefined;
  return {
    ...verdict,
    isCurrent: verdict.inputs === serializeInputs(lesson, name, verdict.globalNames, loadText),
  };
}

export function computeScore(lesson) {
  const score = createScore();
  for (const { name, points } of lesson.items.filter(({ isManual }) => !isManual)) {
    const verdict = loadVerdict(lesson, name);
    score.maxPoints += points;
    if (verdict?.isCurrent) {
      score.points += verdict.points;
      score.notebookOnlyCount += verdict.status === "elsewhere";
      score.recordedCount += verdict.status === "recorded";
    } else if (loadText(name).trim()) score.uncheckedCount++;
  }
  return score;
}

export function describeScore({ points, maxPoints, uncheckedCount, notebookOnlyCount, recordedCount }) {
  const describeCount = (count, text) => (count ? `; ${count} answer${count > 1 ? "s" : ""} ${text}` : "");
  return (
    `${Number(points.toFixed(2))} of ${maxPoints} automatic points` +
    describeCount(uncheckedCount, "to check") +
    describeCount(notebookOnlyCount, "to check in the notebook") +
    describeCount(recordedCount, "to be marked later")
  );
}

/** Fills the home page's list of lessons. */
export async function initializeCourseProgress(list) {
  const lessons = await getLessons();
  function displayScores() {
    const total = createScore();
    for (const lesson of lessons) {
      const score = computeScore(lesson);
      const row = list.querySelector(`[data-lesson="${CSS.escape(lesson.name)}"]`);
      Object.assign(row.querySelector("progress"), { max: score.maxPoints || 1, value: score.points });
      row.querySelector(".score").textContent = describeScore(score);
      for (const key in total) total[key] += score[key];
    }
    document.getElementById("course-score").textContent = `You have ${describeScore(total)}.`;
  }
  displayScores();
  addStorageListener(displayScores);
}
