// Sends requests to the Python worker. A worker that times out is terminated and replaced.

import { fetchJson, memoizeAsync } from "./fetching.js";

const LOAD_TIMEOUT_SECONDS = 300; // enough for a slow connection

export const getSettings = memoizeAsync(() => fetchJson("checker.json"));
export const isPythonLoaded = () => Boolean(worker);
let worker;

/** The caller must wait for each reply before it sends another request. */
export async function sendRequest(
  request,
  timeoutSeconds = LOAD_TIMEOUT_SECONDS,
  timeoutMessage = "Python did not load. Try again.",
) {
  const sources = await getSettings();
  let timer;
  return new Promise((resolve, reject) => {
    const abortRequest = (message) => {
      worker.terminate();
      worker = undefined;
      reject(new Error(message));
    };
    const reportFailure = (reason) =>
      abortRequest(`Python could not run. Check your connection, and try again. (${reason})`);
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => ("error" in data ? reportFailure(data.error) : resolve(data.result));
    worker.onerror = ({ message }) => reportFailure(message ?? "it did not load");
    worker.postMessage({ ...request, sources });
    timer = setTimeout(abortRequest, 1000 * timeoutSeconds, timeoutMessage);
  }).finally(() => clearTimeout(timer));
}
