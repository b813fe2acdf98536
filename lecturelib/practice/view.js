// The practice panel of a notebook and of the web page. controller.py handles its requests.

const BUSY_DELAY_MS = 1000;

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const createButton = (text, onclick) => createElement("button", { type: "button", onclick }, text);

function createFields({ options, labels, isMultiline }) {
  if (options.length) {
    const radios = options.map(([letter, html]) =>
      createElement(
        "label",
        { className: "option" },
        createElement("input", { type: "radio", name: "option", value: letter }),
        `(${letter})`,
        createElement("div", { className: "prose", innerHTML: html }),
      ),
    );
    return [createElement("fieldset", { ariaLabel: "Your answer" }, ...radios)];
  }
  return labels.map((label) => {
    const properties = { spellcheck: false, autocapitalize: "off", autocomplete: "off" };
    const field = isMultiline
      ? createElement("textarea", { ...properties, rows: 6 })
      : createElement("input", { ...properties, type: "text" });
    const suffix = isMultiline ? " (Shift+Enter checks)" : "";
    return createElement("label", { className: "field" }, `${label || "Your answer"}${suffix}`, field);
  });
}

function createPlot({ svg, altText }) {
  return createElement("div", { className: "plot", role: "img", ariaLabel: altText, innerHTML: svg });
}

function createMasteryRow({ topic, mastery }) {
  const percent = `${Math.round(100 * mastery)}%`;
  const bar = createElement("span", { className: "bar" });
  bar.style.setProperty("--mastery", percent);
  const value = createElement("span", {}, mastery === null ? "not tried" : percent);
  return createElement("li", {}, createElement("span", {}, topic), bar, value);
}

/** Options:
 *    sendRequest(request)  returns a promise of the controller's reply.
 *    busyMessage           the status text for a request that takes long.
 *    onUpdate(root)        optional: called after each reply is displayed.
 *    onSelect(lessons)     optional: called when the student selects other lessons.
 */
export function mountPractice(element, { sendRequest, busyMessage, onUpdate, onSelect }) {
  const lessonMenu = createElement("select");
  const summary = createElement("span");
  const title = createElement("h2", { tabIndex: -1 });
  const prompt = createElement("div", { className: "prose prompt" });
  const fields = createElement("div", { className: "fields" });
  const verdict = createElement("div", { className: "practice-verdict", role: "status" });
  const solution = createElement("div", { className: "prose solution", tabIndex: -1 });
  const statusLine = createElement("p", { className: "status-line", role: "status" });
  const masteryList = createElement("ul");
  const nextButton = createButton("Next problem", () => queueRequest({ action: "next" }));
  const buttons = createElement(
    "div",
    { className: "buttons" },
    createButton("Check", checkAnswer),
    createButton("Show solution", () => queueRequest({ action: "reveal" })),
    nextButton,
  );
  // The form gives the radio buttons of each panel their own group.
  const form = createElement("form", { onsubmit: (event) => event.preventDefault() }, fields, buttons);
  const panel = createElement(
    "div",
    { hidden: true },
    createElement(
      "div",
      { className: "header" },
      createElement("label", {}, "Practice ", lessonMenu),
      summary,
    ),
    ...[title, prompt, form, verdict, solution],
    createElement("details", { open: true }, createElement("summary", {}, "Mastery by topic"), masteryList),
  );
  const root = createElement("div", { className: "lecturelib-practice tex2jax_ignore" }, panel, statusLine);
  let problemId;
  let queue = Promise.resolve();

  function checkAnswer() {
    const inputs = fields.querySelectorAll("textarea, [type=text], :checked");
    queueRequest({ action: "check", texts: [...inputs].map(({ value }) => value) });
  }

  function queueRequest(fieldValues) {
    const request = { problemId, ...fieldValues };
    queue = queue.then(async () => {
      const timer = setTimeout(() => (statusLine.textContent = busyMessage), problemId ? BUSY_DELAY_MS : 0);
      try {
        displayReply(await sendRequest(request), request);
      } catch (error) {
        statusLine.textContent = error.message;
      } finally {
        clearTimeout(timer);
      }
    });
  }

  function updateLessonMenu({ availableLessons, selectedLessons }) {
    const selectedValue = selectedLessons.join();
    const labelByValue = new Map([
      ["", "the lessons I have started"],
      [availableLessons.join(), "all lessons"],
      ...availableLessons.map((lesson) => [lesson, `lesson ${lesson}`]),
    ]);
    if (!labelByValue.has(selectedValue))
      labelByValue.set(selectedValue, `lessons ${selectedLessons.join(", ")}`);
    if (lessonMenu.length !== labelByValue.size) {
      lessonMenu.replaceChildren(...[...labelByValue].map(([value, label]) => new Option(label, value)));
    }
    lessonMenu.value = selectedValue;
  }

  function displayReply(reply, request) {
    const { problem } = reply;
    const hadFocus = root.matches(":focus-within") && request.action !== "select";
    updateLessonMenu(reply);
    panel.hidden = false;
    if (problem.id !== problemId) {
      problemId = problem.id;
      title.textContent = problem.title;
      prompt.innerHTML = problem.prompt;
      if (problem.plot) prompt.append(createPlot(problem.plot));
      fields.replaceChildren(...createFields(problem));
      verdict.innerHTML = solution.innerHTML = "";
      if (hadFocus) {
        const field = fields.querySelector("input, textarea");
        field.ariaDescribedByElements = [title, prompt];
        field.focus({ preventScroll: true });
        title.scrollIntoView({ block: "nearest" });
      }
    }
    if (reply.verdict) verdict.innerHTML = reply.verdict; // Python has escaped the answer's text
    if (reply.solution) solution.innerHTML = reply.solution;
    if (hadFocus && reply.isCorrect) nextButton.focus();
    summary.textContent = reply.summary;
    statusLine.textContent = reply.warning;
    masteryList.replaceChildren(...reply.mastery.map(createMasteryRow));
    onUpdate?.(root);
  }

  lessonMenu.onchange = () => {
    const selectedLessons = lessonMenu.value.split(",").filter(Boolean);
    queueRequest({ action: "select", lessons: selectedLessons });
    onSelect?.(selectedLessons);
  };
  fields.oninput = () => verdict.replaceChildren();
  fields.onkeydown = (event) => {
    const isNewline = event.target.matches("textarea") && !event.shiftKey;
    if (event.key !== "Enter" || isNewline || event.isComposing) return;
    event.preventDefault();
    const emptyField = [...fields.querySelectorAll("[type=text]")].find(({ value }) => !value.trim());
    if (emptyField && emptyField !== event.target) emptyField.focus();
    else checkAnswer();
  };
  // Unmodified keys go only to the focused input. A notebook still receives its other shortcuts.
  root.onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey)) event.stopPropagation();
  };
  root.dataset.lmSuppressShortcuts = "true";
  element.append(root);
  queueRequest({ action: "show" });
}

/** The anywidget entry point. notebook/practice_widget.py explains the use of the layout. */
function render({ model, el }) {
  const channel = model.get("layout");
  let pendingRequest;
  const sendRequest = (request) =>
    new Promise((resolve, reject) => {
      pendingRequest = { id: Math.random(), resolve, reject };
      try {
        channel.send({ id: pendingRequest.id, request });
      } catch {
        reject(new Error("Python has stopped: run this cell again."));
      }
    });
  function handleReply({ id, reply, error }) {
    if (id !== pendingRequest?.id) return; // every view of the model receives each reply
    if (error) pendingRequest.reject(new Error(error));
    else pendingRequest.resolve(reply);
  }
  channel.on("msg:custom", handleReply);
  const busyMessage = "Waiting for Python. If it was restarted, run this cell again.";
  mountPractice(el, { sendRequest, busyMessage });
  return () => channel.off("msg:custom", handleReply);
}

export default { render };
