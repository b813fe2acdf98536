"""What submissions are graded against: the course's lessons, assignments, or both."""

import re
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from ... import exercises
from ...authoring.assignments import Assignment
from ...authoring.course import PACKAGE_DIRECTORY, get_course_directory
from ...authoring.course_sources import read_course_source
from ...authoring.solution_cells import select_solution_cells
from ...authoring.source import Cell, Source
from ...authoring.verifying import verify_testable
from ...checking import Exercise, Lesson
from ...checking.attempts import warning_filter_lock
from ..storage.database import GradeDatabase
from ..storage.digests import hash_bytes, hash_texts
from ..storage.results import ItemMetadata
from .task_images import embed_source_images

TOPIC_HEADING = re.compile(r"(?m)^##? +(?:\d+\.[\d.]* +)?(.+?)(?: \(optional\))? *$")
CODE_BLOCK = re.compile(r"(?ms)^```.*?^```")


@dataclass
class GradingTarget:
    """One notebook that can be submitted."""

    lesson: Lesson
    version: str  # of the assignment's files; empty for a lesson of the course
    assignment: Assignment | None = None
    gives_follow_through: bool = False

    @property
    def source(self) -> Source:
        return self.assignment.source if self.assignment else read_course_source(self.lesson)

    def load_solution(self, exercise: Exercise) -> list[str]:
        with warning_filter_lock:
            return select_solution_cells(self.source, exercise.name)

    def get_item_metadata(self) -> dict[str, ItemMetadata]:
        source, metadata = self.source, {}
        displayed_source = embed_source_images(self.assignment) if self.assignment else source
        for name, item in self.lesson.items.items():
            cell, is_written = source.get_answer_cell(item), item in self.lesson.written_items
            metadata[name] = ItemMetadata(
                displayed_source.get_task(item),
                displayed_source.get_solution(item),
                cell.student,
                cell.kind == "code",
                is_written,
                _find_topic(source, cell),
            )
        return metadata


def load_targets(
    database: GradeDatabase, assignment: Assignment | None, scratch_directory: Path
) -> dict[str, GradingTarget]:
    """Add `assignment` to the database, and extract the others into `scratch_directory`."""
    if assignment:
        database.add_assignment(assignment.lesson.name, assignment.read_files())
    if not database.get_assignments():
        database.set_setting("course", True)
    lessons = exercises.list_lessons() if database.get_setting("course") else []
    targets = [GradingTarget(lesson, "") for lesson in lessons]
    for name, digests in database.get_assignments().items():
        if assignment and assignment.lesson.name == name:
            loaded_assignment = assignment
        else:
            loaded_assignment = _extract_assignment(database, digests, scratch_directory / name)
        verify_testable(loaded_assignment)
        targets.append(
            GradingTarget(loaded_assignment.lesson, hash_texts(repr(digests)), loaded_assignment)
        )
    for target in targets:
        # A directory of release 0.2.0 or earlier keeps its grades for the course's lessons.
        has_default = bool(target.assignment or database.get_setting("has_current_defaults"))
        default = has_default and target.lesson.options.gives_follow_through
        target.gives_follow_through = database.get_setting("follow_through", default)
    return {target.lesson.name: target for target in targets}


def list_assignment_modules(targets: dict[str, GradingTarget]) -> set[str]:
    assignments = (target.assignment for target in targets.values() if target.assignment)
    return set().union(*(assignment.list_imported_modules() for assignment in assignments))


@cache
def get_library_version() -> str:
    """Changes with any of the package's code or lessons, and with NumPy and SciPy."""
    paths = sorted([*PACKAGE_DIRECTORY.rglob("*.py"), *get_course_directory().glob("source/*.py")])
    code = b"".join(path.read_bytes() for path in paths)
    return hash_texts(hash_bytes(code), version("numpy"), version("scipy"))


@cache
def get_environment_version() -> str:
    """Changes when a package is installed, upgraded or removed."""
    names = (path.name for directory in sys.path for path in Path(directory).glob("*.*-info"))
    return hash_texts(*sorted(names))


def _find_topic(source: Source, answer_cell: Cell) -> str:
    """The last heading of level 1 or 2 above the cell, without a number or "(optional)"."""
    preceding_cells = takewhile(lambda cell: cell is not answer_cell, source.cells)
    text = "\n".join(cell.student for cell in preceding_cells if cell.kind != "code")
    return "".join(TOPIC_HEADING.findall(CODE_BLOCK.sub("", text))[-1:])


def _extract_assignment(
    database: GradeDatabase, digests: dict[str, str], directory: Path
) -> Assignment:
    for name, digest in digests.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(database.get_blob(digest))
    return Assignment.load(directory)
