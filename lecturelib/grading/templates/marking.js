// Sends the marker's actions and shows the replies. The server computes every grade.
const getElement = (id) => document.getElementById(id);
const [question, answerId] = decodeURIComponent(location.hash.slice(1)).split(" ");
let state = {
  view: { question, answers: answerId ? [answerId] : [] },
  fields: { points: "", comment: "" },
  fragments: {},
};
let showsNames = false;

// Input is handled strictly in order. Keys that are typed while a request is in flight wait in
// this queue, so a slow reply changes when they act, but not what they do.
const queue = [];
let isBusy = false;

async function enqueue(task, key = "") {
  queue.push({ task, key });
  if (isBusy) return;
  isBusy = true;
  try {
    while (queue.length) await queue.shift().task();
  } catch (error) {
    const keys = queue.splice(0).map(({ key }) => (key.length > 1 ? ` ${key} ` : key)).join("").trim();
    getElement("error").textContent = error.message + (keys && ` These keys were not applied: ${keys}`);
  }
  isBusy = false;
}

async function sendAction(action, parameters = [], view = state.view) {
  const body = JSON.stringify({ action, parameters, view, showsNames });
  const response = await fetch(location.search, { method: "POST", body }).catch(() => null);
  if (!response?.ok) throw new Error("That was not saved. Is `lecturelib mark` still running?");
  const reply = await response.json();
  if (reply.fragments) showReply(reply);
  if (reply.error) throw new Error(reply.error);
  getElement("error").textContent = "";
}

function showReply(reply) {
  const { id, value } = document.activeElement;
  for (const [name, html] of Object.entries(reply.fragments)) {
    if (html !== state.fragments[name]) getElement(name).innerHTML = html;
  }
  const field = getElement(id);
  if (field?.matches("input, textarea") && field !== document.activeElement) {
    Object.assign(field, { value }).focus();
  }
  for (const [name, text] of Object.entries(reply.fields)) {
    if (!isUnsaved(name)) getElement(name).value = text;
  }
  if (String(reply.view.answers) !== String(state.view.answers)) scrollTo(0, 0);
  state = reply;
  getElement("names").setAttribute("aria-pressed", showsNames);
  history.replaceState(null, "", `#${state.view.question} ${state.view.answers[0]}`);
}

const isUnsaved = (name) => getElement(name).value !== state.fields[name];

function parsePoints(text) {
  const points = Number(text.replace(",", ".").replace("−", "-"));
  if (!text.trim() || !Number.isFinite(points)) throw new Error(`"${text}" is not a number of points.`);
  return points;
}

// A field that is rejected keeps its text and the focus, until Enter saves it or Escape cancels.
async function saveFields() {
  for (const name of Object.keys(state.fields).filter(isUnsaved)) {
    const field = getElement(name);
    const [text, savedText] = [field.value, state.fields[name]];
    try {
      if (name === "comment") await sendAction("set_comment", [text]);
      else await sendAction("set_points", [text.trim() ? parsePoints(text) : null]);
    } catch (error) {
      field.focus();
      if (state.fields[name] !== savedText) error.message += ` Saving would replace "${state.fields[name]}".`;
      throw error;
    }
    if (field.value === text) field.value = state.fields[name];
  }
}

async function saveRubricItem(row, isRemoval = false) {
  const fields = [...row.querySelectorAll("textarea, input")];
  const [text, points] = fields.map((field) => field.value);
  const id = row.dataset.item ?? "";
  await sendAction("set_rubric_item", [id, isRemoval ? "" : text, isRemoval ? 0 : parsePoints(points)]);
  if (!id) for (const field of fields) field.value = "";
}

const moveTo = (target, view) => sendAction("move_to", [target], { ...state.view, ...view });

const SHORTCUTS = {
  ArrowLeft: () => moveTo("previous"),
  ArrowRight: () => moveTo("next"),
  z: () => moveTo("ungraded"),
  h: () => moveTo("held"),
  q: () => moveTo("next_question"),
  u: () => sendAction("undo_action"),
  n: () => ((showsNames = !showsNames), moveTo("same")),
  s: () => getElement("source").setAttribute("aria-pressed", document.body.classList.toggle("shows-source")),
  0: () => sendAction("set_points", [0]),
  f: () => sendAction("set_points", [state.maxPoints]),
  k: () => sendAction("confirm_grade"),
  c: () => {
    const field = getElement("comment");
    field.focus();
    field.selectionStart = field.value.length;
  },
  p: () => (getElement("points").focus(), getElement("points").select()),
  "/": () => (getElement("search").focus(), getElement("search").select()),
};
for (let number = 1; number <= 9; number++) {
  SHORTCUTS[number] = () => {
    const id = state.rubricIds[number - 1];
    if (!id) throw new Error(`The rubric has no item ${number}.`);
    return sendAction("toggle_rubric_item", [id]);
  };
}

async function submitField(field) {
  if (field.id === "new-text") return getElement("new-points").focus();
  if (field.id === "search") {
    showsNames = true;
    await sendAction("find_student", [field.value]);
  } else if (field.closest(".row")) await saveRubricItem(field.closest(".row"));
  else await saveFields();
  document.activeElement.blur();
}

function cancelField(field) {
  field.value = state.fields[field.id] ?? field.defaultValue;
  field.blur();
  getElement("error").textContent = "";
}

// Returns the function that handles the key, or nothing if the browser's default applies.
function findKeyHandler({ key, shiftKey }) {
  const field = document.activeElement;
  if (getElement("zoom").open || field.matches("select")) return;
  if (!field.matches("input, textarea")) return SHORTCUTS[key] ?? SHORTCUTS[key.toLowerCase()];
  if (key === "Escape") return () => cancelField(field);
  if (key === "Enter" && !shiftKey) return () => submitField(field);
}

function replayKey(event) {
  const handler = findKeyHandler(event);
  if (handler) return handler();
  const field = document.activeElement;
  if (!field.matches("input, textarea")) return;
  const { selectionStart: start, selectionEnd: end } = field;
  const text = { Enter: "\n", Backspace: "" }[event.key] ?? event.key;
  if (text.length > 1) return;
  field.setRangeText(text, !text && start === end ? Math.max(start - 1, 0) : start, end, "end");
}

addEventListener("keydown", (event) => {
  const isAltGraph = event.getModifierState("AltGraph");
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !isAltGraph) || event.isComposing) return;
  const isQueued = isBusy && /^(.|Enter|Escape|Backspace|ArrowLeft|ArrowRight)$/.test(event.key);
  if (!isQueued && !findKeyHandler(event)) return;
  event.preventDefault();
  enqueue(() => replayKey(event), event.key);
});

addEventListener("click", ({ target }) => {
  const [dialog, button] = [getElement("zoom"), target.closest("button")];
  if (dialog.open) return dialog.close();
  if (target.matches("#answer img")) {
    dialog.querySelector("img").src = target.src;
    return dialog.showModal();
  }
  if (!button) return;
  const [data, row] = [button.dataset, button.closest(".row")];
  enqueue(async () => {
    await saveFields();
    if (data.key) await SHORTCUTS[data.key]();
    else if (data.answer) await moveTo("same", { answers: [data.answer] });
    else if ("apply" in data) await sendAction("toggle_rubric_item", [row.dataset.item]);
    else await saveRubricItem(row, "remove" in data);
  });
});

addEventListener("change", ({ target }) => {
  const row = target.closest("[data-item]");
  if (target.id === "question") {
    target.blur();
    enqueue(() => saveFields().then(() => moveTo("group", { question: target.value, answers: [] })));
  } else if (row && target.value !== target.defaultValue) {
    enqueue(() => row.isConnected && saveRubricItem(row));
  }
});

addEventListener("focusout", ({ target: { id } }) => {
  if (id in state.fields && isUnsaved(id)) enqueue(saveFields);
});

addEventListener("beforeunload", (event) => {
  if (isBusy || Object.keys(state.fields).some(isUnsaved)) event.preventDefault();
});

enqueue(() => moveTo("group"));
