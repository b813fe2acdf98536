"""Interactive latency: a check, an import and Run All."""

import subprocess
import sys
from datetime import datetime
from functools import partial

import nbformat
import numpy as np
from nbclient import NotebookClient

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.course import get_course_directory
from lecturelib.authoring.course_sources import read_course_source
from lecturelib.checking import Exercise, Lesson
from lecturelib.checking.judging import check_function
from lecturelib.exercises import list_lessons

from .timing import (
    format_duration,
    measure_min_time,
    print_comparison,
    print_header,
    print_row,
    time_call,
)


def run(rng: np.random.Generator) -> None:
    print_header(
        "notebook", "Run All", "with kernel start and exit", "slowest check, right or wrong"
    )
    for lesson in list_lessons():
        notebook = nbformat.read(get_course_directory() / "solutions" / f"{lesson.name}.ipynb", 4)
        client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
        total_seconds = time_call(client.execute)[0]
        timings = [cell.metadata.execution for cell in notebook.cells if cell.cell_type == "code"]
        start, end = timings[0]["iopub.status.busy"], timings[-1]["iopub.status.idle"]
        print_row(
            lesson.name,
            format_duration(
                (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
            ),
            format_duration(total_seconds),
            format_duration(_time_slowest_check(lesson)),
        )
    print()
    print_header("import", "time", "peer", "time", "ratio")
    own_seconds, peer_seconds = (
        measure_min_time(
            partial(subprocess.check_call, [sys.executable, "-c", f"import {module}"]), budget=3
        )
        for module in ("lecturelib", "sklearn.linear_model")
    )
    print_comparison("lecturelib", own_seconds, "sklearn.linear_model", peer_seconds)


def _time_slowest_check(lesson: Lesson) -> float:
    """Time first checks, with no cached key. A wrong answer also runs every known mistake."""
    assignment, times = (
        Assignment(get_course_directory() / "source", lesson, read_course_source(lesson)),
        [],
    )
    for item in lesson.automatic_items:
        if isinstance(item, Exercise):
            for answer in (assignment.load_answer(item.name), lambda *args: 0.123):
                item.keys.clear()
                times.append(time_call(partial(check_function, item, answer))[0])
    return max(times)
