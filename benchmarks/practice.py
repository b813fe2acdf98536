"""The latency from "Next problem" to the repaint, in JupyterLab in headless Chromium."""

import tempfile
from pathlib import Path
from statistics import median

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser import launch_jupyterlab

from .timing import print_header, print_row

PROBLEM_COUNT = 60
PRACTICE_SOURCE = "from lecturelib.notebook import practice\npractice(*range(1, 14))"
# A timer that is set in the next animation frame runs after the repaint.
MEASURE_NEXT_PROBLEM = """button => new Promise(resolve => {
    const fields = button.closest(".lecturelib-practice").querySelector(".fields");
    const start = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(fields, {childList: true});
    button.click();
})"""


def run(rng: np.random.Generator) -> None:
    with tempfile.TemporaryDirectory() as directory, launch_jupyterlab(Path(directory)) as lab:
        nbformat.write(
            new_notebook(
                cells=[new_code_cell(PRACTICE_SOURCE)],
                metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            ),
            lab.directory / "revision.ipynb",
        )
        lab.open("revision")
        lab.click_menu_item("Run", "Run All Cells")
        button = lab.page.get_by_role("button", name="Next problem")
        latencies = []
        for _ in range(PROBLEM_COUNT):
            lab.page.wait_for_timeout(150)
            latencies.append(button.evaluate(MEASURE_NEXT_PROBLEM))
    print_header("next problem", "median", "worst")
    print_row("JupyterLab", f"{median(latencies):.0f} ms", f"{max(latencies):.0f} ms")
