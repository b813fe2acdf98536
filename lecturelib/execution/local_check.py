"""`lecturelib check`: evaluate a student's own notebooks exactly as the grader does."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from ..checking import Lesson
from ..checking.verdict import Verdict
from ..errors import LecturelibError
from .backends import create_local_backend
from .evaluation import evaluate_notebook
from .follow_through import SolutionLoader
from .limits import MB, Limits
from .notebooks import Notebook
from .support_files import SupportFiles

LessonFinder = Callable[[Path, Notebook], list[Lesson]]  # the lessons that a notebook could be


def check_notebooks(
    paths: Sequence[Path], find_lessons: LessonFinder, limits: Limits, load_solution: SolutionLoader
) -> list[tuple[Path, Lesson, list[Verdict]]]:
    notebooks = [(path, *_read_notebook(path, find_lessons, limits)) for path in paths]
    seed, results = secrets.randbits(48), []
    with closing(create_local_backend(limits)) as backend:
        for path, notebook, lesson in notebooks:
            files = SupportFiles.collect(path.parent, lesson.options.files)
            loader = load_solution if lesson.options.gives_follow_through else None
            findings = evaluate_notebook(notebook, lesson, backend, seed, files, True, loader)
            results.append((path, lesson, [finding.verdict for finding in findings]))
    return results


def _read_notebook(
    path: Path, find_lessons: LessonFinder, limits: Limits
) -> tuple[Notebook, Lesson]:
    if not path.is_file():
        problem = "is a directory: name a notebook" if path.exists() else "does not exist"
        raise LecturelibError(f"{path} {problem}.")
    if path.stat().st_size > limits.file_mb * MB:
        raise LecturelibError(f"{path}: it is larger than the limit of {limits.file_mb} MB.")
    try:
        notebook = Notebook.parse(path.read_bytes())
        return notebook, notebook.identify(find_lessons(path, notebook))
    except (LecturelibError, LookupError) as reason:
        raise LecturelibError(f"{path}: {reason}.") from None
