// Stores the reader's answers, checks them, and exports them as a notebook.

import { queueTask } from "./checking.js";
import { attachEditor } from "./editor.js";
import { fetchJson, memoizeAsync } from "./fetching.js";
import {
  computeScore,
  deleteVerdict,
  describeScore,
  getLessons,
  loadVerdict,
  saveVerdict,
} from "./progress.js";
import { addStorageListener, loadText, saveText } from "./storage.js";

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const STORAGE_WARNING = "This browser cannot store your answers. Download them before you leave.";

const queryAll = (selector, root = document) => [...root.querySelectorAll(selector)];

/** One answer's input. `text` is the typed or selected value, and `source` is its notebook cell. */
class Answer {
  constructor(element) {
    Object.assign(this, element.dataset, { element, fields: queryAll("input, textarea", element) });
    this.cell ??= `answer-${this.name}`;
    this.starterText = this.kind === "code" ? this.fields[0].defaultValue : "";
  }

  get text() {
    const field = this.kind === "choice" ? this.fields.find((radio) => radio.checked) : this.fields[0];
    return field?.value ?? "";
  }

  /** Undefined for an empty answer, so that the notebook keeps its starter cell. */
  get source() {
    const { name, label, text } = this;
    const line = text.trim();
    if (!line) return undefined;
    return {
      code: text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'"), // mobile keyboards insert curly quotes
      choice: `${name} = "${text}"`,
      number: `${name} = ${PLAIN_NUMBER.test(line) ? line : JSON.stringify(line)}`, // Python parses the string
      written: `${label}\n\n${text}`,
    }[this.kind];
  }

  fitHeight() {
    const [field] = this.fields; // never shrinks, to avoid layout shifts
    if (field.scrollHeight > field.clientHeight && field.rows)
      field.style.height = `${field.scrollHeight + 20}px`;
  }

  loadText() {
    const text = loadText(this.name).trim() ? loadText(this.name) : this.starterText;
    if (this.kind === "choice") for (const radio of this.fields) radio.checked = radio.value === text;
    else if (this.text !== text) this.fields[0].value = text;
    this.fitHeight();
  }

  saveText() {
    if (saveText(this.name, this.text)) delete this.element.dataset.warning;
    else this.element.dataset.warning = STORAGE_WARNING;
  }
}

/** The buttons and the output below an answer (`name`) or a runnable cell (`cell`). */
class Panel {
  constructor(element) {
    Object.assign(this, element.dataset, { element });
    this.runButton = element.querySelector(".run");
    this.output = element.querySelector(".verdict");
    this.hintButton = element.querySelector(".next-hint");
  }

  get isRunning() {
    return this.runButton.ariaDisabled === "true";
  }

  displayVerdict(verdict) {
    if (this.isRunning) return;
    // Assigning equal HTML again would make a screen reader repeat it.
    if (verdict?.html !== this.displayedHtml) this.output.innerHTML = verdict?.html ?? "";
    this.displayedHtml = verdict?.html;
    this.output.classList.toggle("outdated", verdict?.isCurrent === false);
  }

  displayHints() {
    const [list, templates] = [this.element.querySelector(".hints"), queryAll("template", this.element)];
    const hintCount = Number(loadText(`hints:${this.name}`)) || 0;
    while (list.children.length > hintCount) list.lastElementChild.remove(); // the storage was cleared
    list.append(
      ...templates.slice(list.children.length, hintCount).map(({ content }) => content.cloneNode(true)),
    );
    if (this.hintButton) this.hintButton.ariaDisabled = hintCount >= templates.length;
  }

  revealNextHint() {
    saveText(`hints:${this.name}`, String(this.element.querySelector(".hints").children.length + 1));
    this.displayHints();
  }
}

export function initializeAnswers(lessonName) {
  const answers = queryAll(".answer").map((element) => new Answer(element));
  const checkPanels = queryAll(".check").map((element) => new Panel(element));
  const cellPanels = queryAll(".cell-run").map((element) => new Panel(element));
  const getStarterNotebook = memoizeAsync(() => fetchJson(`${lessonName}/blank.ipynb`));
  const getLesson = async () => (await getLessons()).find(({ name }) => name === lessonName);
  const getTexts = () => new Map(answers.map(({ name }) => [name, loadText(name)]));

  function buildNotebook(starterNotebook) {
    const notebook = structuredClone(starterNotebook);
    for (const cell of notebook.cells) {
      cell.source =
        answers.find((answer) => answer.cell === cell.id)?.source ?? [cell.source].flat().join("");
    }
    return notebook;
  }

  async function displayProgress() {
    const lesson = await getLesson().catch(() => undefined);
    if (!lesson) return;
    for (const panel of checkPanels) panel.displayVerdict(loadVerdict(lesson, panel.name));
    const text = `${describeScore(computeScore(lesson))}.`;
    for (const element of queryAll(".lesson-score"))
      if (element.textContent !== text) element.textContent = text;
  }

  async function runPanel(panel) {
    if (panel.isRunning) return;
    const { name, output, cell: cellId = `answer-${name}` } = panel;
    panel.runButton.ariaDisabled = true;
    output.classList.remove("outdated");
    panel.displayedHtml = undefined;
    try {
      const [lesson, starterNotebook] = await Promise.all([getLesson(), getStarterNotebook()]);
      const textByName = getTexts();
      const codeCells = buildNotebook(starterNotebook).cells.filter((cell) => cell.cell_type === "code");
      const index = codeCells.findIndex(({ id }) => id === cellId);
      const cells = codeCells.map(({ source }) => source);
      const { supportArchive } = lesson;
      const result = await queueTask({ lesson: lessonName, name, cells, index, supportArchive }, output);
      if (name) saveVerdict(lesson, name, result, textByName);
      else output.classList.toggle("outdated", String([...textByName]) !== String([...getTexts()]));
      if (result.status === "finished") panel.element.nextElementSibling?.closest(".saved-output")?.remove();
    } catch (error) {
      output.textContent = error.message;
      if (name) deleteVerdict(name);
    }
    panel.runButton.ariaDisabled = false;
    await displayProgress();
  }

  async function checkAllAnswers(button) {
    if (button.ariaDisabled === "true") return;
    const { textContent } = button;
    Object.assign(button, { ariaDisabled: true, textContent: "Checking…" });
    for (const panel of checkPanels) await runPanel(panel);
    Object.assign(button, { ariaDisabled: false, textContent });
  }

  async function downloadNotebook() {
    const json = JSON.stringify(buildNotebook(await getStarterNotebook()), null, 1);
    const href = URL.createObjectURL(new Blob([json], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: `${lessonName}.ipynb` }).click();
  }

  function handleChange(answer) {
    displayProgress();
    if (answer.kind !== "code") return;
    for (const { element, output } of cellPanels) {
      const isBelow = answer.element.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
      if (isBelow && output.hasChildNodes()) output.classList.add("outdated");
    }
  }

  function loadStoredState() {
    for (const answer of answers) {
      const previousText = answer.text;
      answer.loadText();
      if (answer.text !== previousText) handleChange(answer);
    }
    for (const panel of checkPanels) panel.displayHints();
    displayProgress();
  }

  for (const answer of answers) {
    const panel = [...checkPanels, ...cellPanels].find(
      ({ name, cell }) => name === answer.name || cell === answer.cell,
    );
    addEventListener("resize", () => answer.fitHeight());
    answer.element.oninput = () => (answer.saveText(), answer.fitHeight(), handleChange(answer));
    answer.element.onchange = () => answer.text.trim() || answer.loadText();
    if (answer.kind === "code") attachEditor(answer.fields[0]);
    answer.element.onkeydown = (event) => {
      if (event.key !== "Enter" || !panel || (answer.kind === "code" && !event.shiftKey)) return;
      event.preventDefault();
      runPanel(panel);
    };
  }
  for (const panel of [...checkPanels, ...cellPanels]) {
    panel.runButton.onclick = () => runPanel(panel);
    panel.hintButton?.addEventListener("click", () => panel.revealNextHint());
  }
  for (const button of queryAll(".progress .run")) button.onclick = () => checkAllAnswers(button);
  for (const button of queryAll("button.download")) {
    button.onclick = () => downloadNotebook().catch((error) => alert(error.message));
  }
  loadStoredState();
  addStorageListener(loadStoredState);
  getStarterNotebook(); // prefetch, so that answers can be downloaded offline
}
