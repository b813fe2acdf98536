// Checks an answer, or runs a cell, in the Python worker. Tasks run one at a time.

import { getSettings, isPythonLoaded, sendRequest } from "./python.js";

const CELL_TIMEOUT_FACTOR = 6; // an experiment can fit many models

let queue = Promise.resolve();

async function runTask(task, showStatus) {
  const settings = await getSettings();
  const timeoutSeconds = settings.timeoutSeconds * (task.name ? 1 : CELL_TIMEOUT_FACTOR);
  const timeoutMessage = `Your code was stopped: it ran for more than ${timeoutSeconds} s. Is there an infinite loop?`;
  const loadedModules = new Set();
  if (!isPythonLoaded()) showStatus("Loading Python into this page…");
  while (true) {
    await sendRequest({ step: "prepare", ...task });
    showStatus("Running…");
    const result = await sendRequest({ step: "run" }, timeoutSeconds, timeoutMessage);
    const { missingModule: module } = result;
    if (!settings.packageByModule[module] || loadedModules.has(module)) return { ...result, timeoutSeconds };
    showStatus(`Loading ${settings.packageByModule[module]} into this page…`);
    await sendRequest({ step: "loadPackage", module });
    loadedModules.add(module);
  }
}

/** Displays the progress and then the result in `outputElement`. Returns the result. */
export function queueTask(task, outputElement) {
  const showStatus = (text) => (outputElement.textContent = text);
  showStatus("Running…");
  const promise = queue.then(async () => {
    const result = await runTask(task, showStatus);
    outputElement.innerHTML = result.html; // Python has escaped the answer's text
    if (task.name) {
      result.html += await sendRequest({ step: "suggestRepair" }, result.timeoutSeconds).catch(() => "");
    }
    return result;
  });
  queue = promise.catch(() => undefined);
  return promise;
}
