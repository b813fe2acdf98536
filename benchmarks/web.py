"""The web edition: build time, page size, explorer latency, and verdicts against the kernel's.

It requires Pyodide in .venv/pyodide, or in the directory that PYODIDE names: see docs/web.md.
"""

import ast
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from lecturelib.authoring.course_sources import read_course_source
from lecturelib.checking import Exercise, Lesson
from lecturelib.exercises import list_lessons
from lecturelib.figures import find_explorers
from lecturelib.site.in_page import Check
from tests.browser import launch_chromium
from tests.web_site import (
    LAPTOP_OPTIONS,
    PYODIDE_DIRECTORY,
    URL_PREFIX,
    serve_directory,
    wait_for_explorer,
)

from .explorers import INSTALL_LATENCY_PROBE, measure_latencies
from .timing import format_duration, print_header, print_row, time_call

ANSWERS_DIRECTORY = Path(__file__).parent.parent / "tests" / "lessons"
GET_PAGE_VERDICTS = """async ({lesson, answers}) => {
    const sources = await (await fetch("checker.json")).json();
    const worker = (window.worker ??= new Worker("_static/worker.js", {type: "module"}));
    const sendRequest = request => new Promise(resolve => {
        worker.onmessage = ({data}) => resolve(data.result ?? data);
        worker.postMessage(request);
    });
    const verdicts = [];
    for (const [name, cells] of answers) {
        await sendRequest({step: "prepare", lesson, name, cells, sources});
        verdicts.push(await sendRequest({step: "run"}));
    }
    return verdicts;
}"""


def run(rng: np.random.Generator) -> None:
    with tempfile.TemporaryDirectory() as root, serve_directory(root) as base_url:
        directory = Path(root, URL_PREFIX)
        command = [
            sys.executable,
            "-m",
            "lecturelib",
            "site",
            directory,
            "--pyodide",
            PYODIDE_DIRECTORY,
        ]
        seconds, _ = time_call(
            lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        )
        print_header("build", "size", "of which Pyodide")
        print_row(
            format_duration(seconds),
            _format_directory_size(directory),
            _format_directory_size(directory / "pyodide"),
        )
        with launch_chromium() as browser:
            page = browser.new_page(**LAPTOP_OPTIONS)
            measure_pages(page, base_url, rng)
            compare_verdicts(page, base_url)


def measure_pages(page: Any, base_url: str, rng: np.random.Generator) -> None:
    print()
    print_header("page", "loaded on opening", "median move, fetching included", "worst move")
    sizes: list[int] = []
    page.on(
        "response", lambda response: sizes.append(int(response.headers.get("content-length", 0)))
    )
    page.route("**/*.html", lambda route: route.continue_())  # routing disables the HTTP cache
    for lesson in list_lessons():
        sizes.clear()
        page.goto(f"{base_url}{lesson.name}.html", wait_until="networkidle")
        loaded_bytes, latencies = sum(sizes), []
        for factory in find_explorers(lesson.name):
            figure = wait_for_explorer(page, factory.__name__).locator(".lecturelib-figure")
            figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
            figure.evaluate(INSTALL_LATENCY_PROBE)
            latencies += measure_latencies(figure, rng)
        summaries = (
            f"{statistic(latencies):.0f} ms" if latencies else "" for statistic in (median, max)
        )
        print_row(lesson.name, f"{loaded_bytes / 1e6:.2f} MB", *summaries)


def compare_verdicts(page: Any, base_url: str) -> None:
    """Count the exercises whose answers all get equal verdicts in the kernel and in the page."""
    print()
    print_header("exercise", "answer", "in the kernel", "in the page")
    page.goto(base_url)
    counts: Counter[str] = Counter()
    for lesson in list_lessons():
        answers = list(_generate_answers(lesson))
        page_verdicts = page.evaluate(
            GET_PAGE_VERDICTS, {"lesson": lesson.name, "answers": answers}
        )
        mismatch_by_exercise: dict[str, str] = {}
        for index, ((name, cells), page_verdict) in enumerate(zip(answers, page_verdicts)):
            kernel_verdict = Check(lesson.name, name, cells).run()
            outcomes = [
                (verdict.get("status", verdict), verdict.get("mistake"))
                for verdict in (kernel_verdict, page_verdict)
            ]
            if outcomes[0] != outcomes[1]:
                mismatch = (
                    "sent to the notebook" if outcomes[1][0] == "elsewhere" else "another diagnosis"
                )
                kernel_passed, page_passed = (status == "passed" for status, _ in outcomes)
                if kernel_passed != page_passed and "diagnosis" in mismatch:
                    mismatch = "the opposite verdict"
                if mismatch_by_exercise.get(name) != mismatch:
                    print_row(name, index, *outcomes)
                mismatch_by_exercise[name] = max(mismatch_by_exercise.get(name, ""), mismatch)
        counts.update(
            mismatch_by_exercise.get(name, "the same") for name in {name for name, _ in answers}
        )
        counts["answers tried"] += len(answers)
    print("\nExercises, and answers:", dict(counts))


def _generate_answers(lesson: Lesson) -> Iterator[tuple[str, list[str]]]:
    """Yield the cells up to each exercise's solution, and again with each test answer instead."""
    source, path = read_course_source(lesson), ANSWERS_DIRECTORY / lesson.name / "answers.py"
    statements = ast.parse(path.read_text("utf-8")).body if path.exists() else []
    helpers = [
        statement for statement in statements if not getattr(statement, "decorator_list", None)
    ]
    helper_code = "\n".join(
        text for text in map(ast.unparse, helpers) if "outside_answers" not in text
    )
    for item in lesson.automatic_items:
        if isinstance(item, Exercise):
            code = source.get_code()
            cells = code[: code.index(source.get_answer_cell(item).worked) + 1]
            yield item.name, cells
            for statement in statements:
                if statement not in helpers and repr(item.name) in ast.unparse(
                    statement.decorator_list[0]
                ):
                    text = (
                        ast.unparse(statement)
                        .partition("\n")[2]
                        .replace(" _(", f" {item.name}(", 1)
                    )
                    yield item.name, [*cells[:-1], helper_code, text]


def _format_directory_size(directory: Path) -> str:
    return f"{sum(path.stat().st_size for path in directory.rglob('*')) / 1e6:.0f} MB"
