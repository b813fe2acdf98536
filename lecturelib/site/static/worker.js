// Runs Python off the main thread. The steps call in_page.py and practice_in_page.py.

import { resolveUrl, fetchFile } from "./fetching.js";

let python, currentTask, practice, hasSupportFiles;

const fetchBytes = async (path) => (await fetchFile(path)).arrayBuffer();

async function loadPython({ pyodide, wheel }) {
  const { loadPyodide } = await import(resolveUrl(`${pyodide}pyodide.mjs`));
  const options = { packages: ["numpy"], env: { MPLBACKEND: "Agg" } };
  const [runtime, archive] = await Promise.all([loadPyodide(options), fetchBytes(wheel)]);
  runtime.unpackArchive(archive, "wheel");
  return runtime;
}

const steps = {
  /** Without `name`, the task is a run of the cell and not the check of an answer. */
  async prepare({ lesson, name, cells, index = -1, supportArchive }) {
    if (supportArchive && !hasSupportFiles) {
      python.unpackArchive(await fetchBytes(supportArchive), "zip"); // into the working directory
      python.pyimport("importlib").invalidate_caches();
      hasSupportFiles = true;
    }
    const { Check, CellRun } = python.pyimport("lecturelib.site.in_page");
    currentTask?.destroy();
    currentTask = name ? Check(lesson, name, cells, index) : CellRun(lesson, cells, index);
  },
  run: () => currentTask.run().toJs({ dict_converter: Object.fromEntries }),
  suggestRepair: () => currentTask.suggest_repair(),
  async loadPackage({ module, sources }) {
    await python.loadPackage(sources.packageByModule[module]);
    python.pyimport(module); // throws if the download failed, which loadPackage only logs
  },
  async practice({ message, sources }) {
    if (!practice) {
      python.unpackArchive(await fetchBytes(sources.markdownArchive), "zip");
      const { PagePractice } = python.pyimport("lecturelib.site.practice_in_page");
      practice = PagePractice(python.toPy(sources.practiceLessons));
    }
    return JSON.parse(practice.handle_message(JSON.stringify(message)));
  },
};

onmessage = async ({ data }) => {
  try {
    python ??= await loadPython(data.sources);
    postMessage({ result: await steps[data.step](data) });
  } catch (error) {
    const lines = String(error.message).trim().split("\n");
    postMessage({ error: lines.findLast((line) => /^\w+Error: /.test(line)) ?? lines.at(-1) });
  }
};
