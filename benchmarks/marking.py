"""From a key on the marking page to the next answer, in Chromium, with 1,000 students."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import sync_playwright

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.scaffolding import create_assignment
from lecturelib.grading.batch import GradingOptions, grade_submissions

from .timing import format_duration, print_header, print_row

STUDENT_COUNT, ANSWER_COUNT = 1000, 60
TIME_KEY_PRESS = """async key => {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    while (isBusy) await new Promise(setTimeout);
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def run(rng: np.random.Generator) -> None:
    with tempfile.TemporaryDirectory() as name:
        marks = _create_graded_class(Path(name), rng)
        command = [sys.executable, "-m", "lecturelib", "mark", marks, "--no-browser"]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
            sync_playwright() as playwright,
        ):
            try:
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
                page.wait_for_selector(".total")
                times = [
                    [page.evaluate(TIME_KEY_PRESS, key) for key in "fz"]
                    for _ in range(ANSWER_COUNT)
                ]
                assert f"({ANSWER_COUNT} of {STUDENT_COUNT} marked)" in page.inner_text(
                    "#questions"
                )
            finally:
                server.kill()
    print_header("key", "median", "worst")
    for action, durations in zip(
        ["give a mark, and save it", "next unmarked"], np.transpose(times)
    ):
        print_row(action, format_duration(np.median(durations)), format_duration(durations.max()))


def _create_graded_class(directory: Path, rng: np.random.Generator) -> Path:
    create_assignment(directory / "hw", "starter")
    assignment = Assignment.load(directory / "hw")
    text = nbformat.writes(assignment.source.create_edition(is_worked=True))
    (directory / "in").mkdir()
    for i in range(STUDENT_COUNT):
        essay = rf"One residual of $\frac{{{i}}}{{N}} \sum_i x_i$ rules. " * rng.integers(1, 12)
        content = text.replace("A single wrongly", json.dumps(essay)[1:-1])
        (directory / "in" / f"student{i}.ipynb").write_text(content, encoding="utf-8")
    grade_submissions(directory / "in", directory / "marks", GradingOptions(assignment))
    return directory / "marks"
