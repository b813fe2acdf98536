"""The files on a student's computer that practice uses: the history and the saved notebooks."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from ..authoring.course_manifest import read_manifest
from ..authoring.student_cells import contains_student_work
from ..errors import LecturelibError
from ..execution.notebooks import Notebook
from .history import FileHistory
from .session import PracticeSession

HISTORY_PATH_VARIABLE = "LECTURELIB_PRACTICE_HISTORY"
COURSE_DIRECTORIES = (Path(), Path("my-course"))  # The second is the default of `lecturelib start`.
NOTEBOOK_PATTERN = "[0-9][0-9]_*.ipynb"


def create_local_session(lessons: Sequence[str | int], seed: int | None = None) -> PracticeSession:
    manifest = next(filter(None, map(read_manifest, COURSE_DIRECTORIES)), None)
    course_lessons = manifest.lesson_numbers if manifest else None
    history = FileHistory(get_history_path())
    return PracticeSession(history, lessons, find_started_lessons, seed, course_lessons)


def get_history_path() -> Path:
    default_path = Path(click.get_app_dir("lecturelib"), "practice.jsonl")
    return Path(os.environ.get(HISTORY_PATH_VARIABLE) or default_path)


def find_started_lessons() -> set[str]:
    """Return the numbers of the lessons whose notebook in the working directory has an answer."""
    lessons = set()
    for path in (
        path for directory in COURSE_DIRECTORIES for path in directory.glob(NOTEBOOK_PATTERN)
    ):
        with suppress(OSError, LecturelibError):
            cells = Notebook.parse(path.read_bytes()).cells
            answer_cells = (cell for cell in cells if cell.id.startswith("answer-"))
            if any(contains_student_work(cell.id, cell.text) for cell in answer_cells):
                lessons.add(path.name[:2])
    return lessons
