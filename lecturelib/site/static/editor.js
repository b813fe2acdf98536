// Code-editor indentation for a textarea.

const INDENT = "    ";

function insertText(textarea, text) {
  document.execCommand(text ? "insertText" : "delete", false, text); // unlike setRangeText, it can be undone
}

function indentSelection(textarea, isDedent) {
  const { value, selectionStart: start, selectionEnd: end } = textarea;
  if (start === end && !isDedent) return insertText(textarea, INDENT);
  const from = value.slice(0, start).lastIndexOf("\n") + 1;
  const to = `${value}\n`.indexOf("\n", Math.max(end - 1, start));
  const lines = value.slice(from, to);
  const indented = isDedent ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
  if (indented === lines) return;
  textarea.setSelectionRange(from, to);
  insertText(textarea, indented);
  if (start !== end) textarea.setSelectionRange(from, from + indented.length);
}

function insertNewline(textarea) {
  const line = textarea.value.slice(0, textarea.selectionStart).split("\n").at(-1);
  insertText(textarea, `\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
}

export function attachEditor(textarea) {
  let tabMovesFocus = false; // after Escape, Tab moves the focus
  textarea.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !tabMovesFocus) {
      event.preventDefault();
      indentSelection(textarea, event.shiftKey);
    } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      insertNewline(textarea);
    }
    if (event.key !== "Shift") tabMovesFocus = event.key === "Escape";
  });
}
