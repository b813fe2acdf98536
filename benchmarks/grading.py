"""Time `lecturelib grade` and `nbgrader autograde` as commands, on varied submissions.

`python -m benchmarks.grading COUNT...` runs it with other class sizes.
"""

import copy
import csv
import json
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil

from lecturelib.authoring.course import get_course_directory

from .timing import format_duration, print_comparison, print_header, print_row

WRONG_ANSWER_FRACTION = 1 / 3
STAR_IMPORT_FRACTION = 1 / 10
DEFAULT_CLASS_SIZES = (300,)
PROJECT_COUNT = 16
NBGRADER_HOMEWORK_COUNT = 8
MUTATIONS = [
    ("np.mean", "np.sum"),
    (" - ", " + "),
    (".T", ""),
    ("return", "return 2 *"),
    ("@", "*"),
]
EMPTY_CELL: dict[str, Any] = {
    "cell_type": "code",
    "metadata": {},
    "execution_count": None,
    "outputs": [],
}

Notebooks = dict[str, Any]  # worked editions as JSON, by name


def run(rng: np.random.Generator, counts: tuple[int, ...] = DEFAULT_CLASS_SIZES) -> None:
    """The comparison with nbgrader uses `counts[0]`, which also caps every other sample size."""
    project_count = min(PROJECT_COUNT, counts[0])
    lessons = _read_notebooks(get_course_directory() / "solutions")
    projects = {name: lessons.pop(name) for name in list(lessons) if "project" in name}
    lessons = dict(list(lessons.items())[: counts[0]])
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory, seconds = Path(temporary_directory), {}
        print_header("submissions", "time", "each", "peak memory", "rerun after one manual grade")
        for count in counts:
            _write_archive(directory, generate_submissions(rng, lessons, count))
            command = "lecturelib", "grade", "class.zip", "--out", f"marks{count}"
            seconds[count], peak_bytes = _time_command(directory, *command)
            _enter_manual_grade(directory / f"marks{count}" / "marking.csv")
            rerun_time = format_duration(_time_command(directory, *command)[0])
            times = format_duration(seconds[count]), format_duration(seconds[count] / count)
            print_row(count, *times, f"{peak_bytes / 2**20:.0f} MB", rerun_time)

        _write_archive(directory, generate_submissions(rng, projects, project_count))
        total = _time_command(directory, "lecturelib", "grade", "class.zip", "--out", "projects")[0]
        print_row(
            f"{project_count} projects",
            format_duration(total),
            format_duration(total / project_count),
            "",
            "",
        )

        _time_command(directory, "lecturelib", "new", "homework", "--example")
        _time_command(directory, "lecturelib", "handout", "homework")
        homework = _read_notebooks(directory / "homework" / "solutions")
        _write_archive(directory, generate_submissions(rng, homework, counts[0]))
        options = "--assignment", "homework", "--out", "homework_marks"
        homework_seconds = _time_command(directory, "lecturelib", "grade", "class.zip", *options)[0]

        print()
        print_header(
            "per submission, with sandbox and feedback", "lecturelib", "peer", "time", "ratio"
        )
        for label, total, notebooks, peer_count in [
            ("lessons", seconds[counts[0]], lessons, len(lessons)),
            ("homework", homework_seconds, homework, min(NBGRADER_HOMEWORK_COUNT, counts[0])),
        ]:
            peer_seconds = _time_nbgrader(
                rng, directory / f"nbgrader_{label}", notebooks, peer_count
            )
            print_comparison(label, total / counts[0], "nbgrader autograde", peer_seconds)


def generate_submissions(
    rng: np.random.Generator, notebooks: Notebooks, count: int
) -> Iterator[tuple[str, str]]:
    """Yield each notebook's name and JSON. Each answer is unique, and none loops forever."""
    for student in range(count):
        name = list(notebooks)[student % len(notebooks)]
        notebook = copy.deepcopy(notebooks[name])
        code_cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        answers = [cell for cell in code_cells if cell["id"].startswith("answer-")]
        wrong_indexes = rng.permutation(len(answers))[: round(WRONG_ANSWER_FRACTION * len(answers))]
        for index, cell in enumerate(answers):
            head, marker, body = "".join(cell["source"]).partition("### BEGIN SOLUTION")
            if index in wrong_indexes:
                body = _mutate_answer(body, rng)
                check_id = cell["id"].replace("answer-", "check-")
                for check in (
                    other_cell for other_cell in code_cells if other_cell["id"] == check_id
                ):
                    check["outputs"] = []  # A saved pass would hold the answer for review.
            cell["source"] = f"{head}# student {student}{body}" if marker else head
        if rng.random() < STAR_IMPORT_FRACTION:
            notebook["cells"].append(EMPTY_CELL | {"id": "own", "source": "from math import *"})
        yield name, json.dumps(notebook)


def _read_notebooks(directory: Path) -> Notebooks:
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(directory.glob("*.ipynb"))}


def _enter_manual_grade(path: Path) -> None:
    """Enter zero points in the first row of the marking sheet at `path`."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    rows[0][header.index("points")] = "0"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _mutate_answer(body: str, rng: np.random.Generator) -> str:
    if "return" not in body:
        return re.sub(r" = .*", ' = "z"', body)
    mutations = [pair for pair in MUTATIONS if pair[0] in body and "while" not in body]
    old, new = mutations[rng.integers(len(mutations))] if mutations else ("return", "")
    return body.replace(old, new, 1)


def _time_nbgrader(
    rng: np.random.Generator, directory: Path, notebooks: Notebooks, count: int
) -> float:
    """Return the seconds per notebook for `count` notebooks, a multiple of len(notebooks)."""
    (source_directory := directory / "source" / "course").mkdir(parents=True)
    for name, notebook in notebooks.items():
        (source_directory / f"{name}.ipynb").write_text(json.dumps(notebook))
    _time_command(directory, "nbgrader", "generate_assignment", "course")
    for index, (name, text) in enumerate(generate_submissions(rng, notebooks, count)):
        student_directory = directory / "submitted" / f"student{index // len(notebooks)}" / "course"
        student_directory.mkdir(parents=True, exist_ok=True)
        (student_directory / f"{name}.ipynb").write_text(text)
    return _time_command(directory, "nbgrader", "autograde", "course")[0] / count


def _write_archive(directory: Path, submissions: Iterator[tuple[str, str]]) -> None:
    path = directory / "class.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, (_, text) in enumerate(submissions):
            archive.writestr(f"student{student}.ipynb", text)


def _time_command(directory: Path, *arguments: str) -> tuple[float, int]:
    """Return the command's elapsed seconds, and the peak memory of its main process in bytes."""
    start_time, peak_bytes = time.perf_counter(), 0
    streams: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", *arguments], cwd=directory, **streams)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak_bytes = max(peak_bytes, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"{' '.join(arguments)} exited with status {process.returncode}")
    return time.perf_counter() - start_time, peak_bytes


@click.command()
@click.argument("counts", nargs=-1, required=True, type=click.IntRange(min=1))
def main(counts: tuple[int, ...]) -> None:
    run(np.random.default_rng(), counts)


if __name__ == "__main__":
    main()
