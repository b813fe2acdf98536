"""Build a course's files from its sources: two editions of each lesson, and the formula sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from .._utils.files import write_atomically
from ..checking import Lesson
from ..errors import LecturelibError
from ..exercises import list_lessons
from .assignments import Assignment
from .building import Edition, list_editions
from .course import FORMULA_SHEET_FILENAME
from .course_notebooks import collect_edited_copy_files
from .course_outline import Course, CourseLesson, load_directory_course
from .course_sources import read_linked_source
from .formula_sheet import render_formula_sheet
from .publishing import create_handout_source, is_handout_stale, write_handout
from .source import Source


@dataclass
class CourseBuild:
    editions: list[Edition] = field(default_factory=list)
    custom_lessons: list[tuple[Assignment, Path]] = field(default_factory=list)  # with its handout
    formula_sheet_path: Path = Path(FORMULA_SHEET_FILENAME)
    formula_sheet: str | None = None  # None unless every lesson of a directory is selected

    @classmethod
    def select(cls, course: Course, prefixes: Sequence[str] = ()) -> Self:
        """Select the lessons whose names start with one of `prefixes`, or all if it is empty.

        With a course file, only its edited and custom lessons are built.
        """
        course_build, sources = cls(), []
        for entry in select_lessons(course, prefixes):
            if entry.assignment:
                course_build.custom_lessons.append((entry.assignment, entry.edition_path))
            elif entry.is_edited_copy or course.file_path is None:
                sources.append(source := read_lesson_source(entry))
                files = collect_edited_copy_files(entry, source.create_edition(is_worked=False))
                course_build.editions += list_editions(source, entry.edition_path.parent, files)
        if course.file_path is None:
            verify_unique_item_names(list(list_lessons()))
        if course.file_path is None and len(sources) == len(course.lessons):
            path = course.lessons[0].edition_path.with_name(FORMULA_SHEET_FILENAME)
            texts = ([cell.student for cell in source.cells] for source in sources)
            course_build.formula_sheet_path = path
            course_build.formula_sheet = render_formula_sheet(texts, course)
        return course_build

    def find_stale_paths(self) -> list[Path]:
        stale_paths = [edition.path for edition in self.editions if edition.is_stale()]
        stale_paths += [path for lesson, path in self.custom_lessons if is_handout_stale(lesson)]
        path = self.formula_sheet_path
        if self.formula_sheet and not (
            path.exists() and path.read_text("utf-8") == self.formula_sheet
        ):
            stale_paths.append(path)
        return stale_paths

    def write_files(self) -> Iterator[Path]:
        """Yield each path after it is written. Nothing is written if an edition was edited."""
        for edition in self.editions:
            edition.verify_unmodified()
        if self.formula_sheet is not None:
            write_atomically(self.formula_sheet_path, self.formula_sheet)
            yield self.formula_sheet_path
        for edition in reversed(self.editions):  # The worked edition comes first, and may fail.
            edition.build()
            yield edition.path
        for assignment, _ in self.custom_lessons:
            yield write_handout(assignment).path


def build_stale_lessons(course: Course) -> Iterator[Path]:
    """Build the course file's edited and custom lessons that differ from their sources."""
    course_build = CourseBuild.select(course)
    stale_names = {path.name for path in course_build.find_stale_paths()}
    return CourseBuild(
        [edition for edition in course_build.editions if edition.path.name in stale_names],
        [pair for pair in course_build.custom_lessons if pair[1].name in stale_names],
    ).write_files()


def select_lessons(course: Course, prefixes: Sequence[str]) -> list[CourseLesson]:
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in course.names):
            raise LecturelibError(f"No lesson name starts with {prefix}.")
    return [entry for entry in course.lessons if entry.name.startswith(tuple(prefixes) or "")]


def read_lesson_source(entry: CourseLesson) -> Source:
    """Return the source whose student edition `entry.edition_path` must equal."""
    if entry.assignment:
        return create_handout_source(entry.assignment)
    if entry.source_path is None:
        raise LecturelibError(f"{entry.edition_path.parents[1]} has a handout, but no source.")
    lesson = next((lesson for lesson in list_lessons() if lesson.name == entry.name), None)
    if lesson is None:
        raise LecturelibError(f"{entry.source_path.name} has no module in lecturelib/exercises.")
    if entry.is_edited_copy:
        return Source.read(entry.source_path, lesson)
    return read_linked_source(lesson, load_directory_course(entry.edition_path.parent))


def verify_unique_item_names(lessons: Sequence[Lesson]) -> None:
    """The checker and the site's storage identify an item by its name alone."""
    name_counts = Counter(name for lesson in lessons for name in lesson.items)
    for name in (name for name, count in name_counts.items() if count > 1):
        first, second, *_ = (lesson.name for lesson in lessons if name in lesson.items)
        raise LecturelibError(f"{first} and {second} both have an item {name!r}. Rename one.")
