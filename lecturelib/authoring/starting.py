"""`lecturelib start` and the steps that it shares with `lecturelib site`."""

from collections.abc import Callable
from pathlib import Path

from .course import find_student_copies
from .course_file import load_course
from .course_manifest import MANIFEST_FILENAME, read_manifest
from .course_notebooks import CourseNotebooks
from .student_copies import copy_course


def prepare_course(course_path: Path | None, report: Callable[[str], None]) -> CourseNotebooks:
    """Build the course file's stale lessons, and `report` them and any unmet prerequisites."""
    course = load_course(course_path)
    if any(lesson.assignment or lesson.is_edited_copy for lesson in course.lessons):
        from .course_building import build_stale_lessons  # It imports every lesson's exercises.

        for path in build_stale_lessons(course):
            report(f"Wrote {path}")
    notebooks = CourseNotebooks.read(course)
    for warning in notebooks.warnings:
        report(f"Warning: {warning}")
    return notebooks


def update_student_directory(
    directory: Path, course_path: Path | None, report: Callable[[str], None]
) -> str:
    """Copy the course to `directory`, and return the file name of the notebook to open."""
    manifest = read_manifest(directory)
    if manifest and manifest.has_course_file and course_path is None:
        report(
            f'{directory} has the course "{manifest.title}", and was left as it is. To update it, '
            f"add --course. To get the standard course, delete {MANIFEST_FILENAME}."
        )
        first_name = manifest.lesson_names[0]
    else:
        notebooks = prepare_course(course_path, report)
        report("\n".join(copy_course(directory, notebooks)))
        first_name = notebooks.course.names[0]
    original = directory / f"{first_name}.ipynb"
    return next(iter(find_student_copies(original)), original).name
