"""The sources of the course's lessons, linked to their neighbors."""

from functools import cache

from ..checking import Lesson
from ..errors import LecturelibError
from .course import get_course_directory
from .course_outline import Course, load_directory_course
from .cross_references import adapt_references, format_navigation
from .source import Cell, Source


@cache
def read_course_source(lesson: Lesson) -> Source:
    """Read the source of `lesson` from the installed package."""
    return read_linked_source(lesson, load_directory_course(get_course_directory()))


def read_linked_source(lesson: Lesson, course: Course) -> Source:
    """Read the source of `lesson`, adapt its references to `course`, and append the navigation."""
    entry = next((entry for entry in course.lessons if entry.name == lesson.name), None)
    if entry is None or entry.source_path is None:
        raise LecturelibError(f"The course has no source named {lesson.name}.py.")
    source = Source.read(entry.source_path, lesson)
    for cell in source.cells:
        if cell.kind != "code" and not cell.solution:
            cell.worked = adapt_references(cell.worked, course, entry)
            cell.student = adapt_references(cell.student, course, entry)
    navigation = format_navigation(course, entry)
    source.cells.append(Cell("markdown", navigation, navigation))
    return source
