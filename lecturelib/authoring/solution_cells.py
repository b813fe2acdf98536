"""The cells of a worked edition that define one item's solution."""

from functools import lru_cache

from .. import exercises
from ..checking import Exercise
from ..checking.attempts import warning_filter_lock
from ..execution.cell_selection import select_cells
from .course_sources import read_course_source
from .source import Source


def select_solution_cells(source: Source, name: str, is_worked: bool = True) -> list[str]:
    """Return the code, up to the check of the item `name`, that its answer may depend on.

    If `name` is a function that only tests grade, the code ends at its definition.
    """
    cells = [cell for cell in source.cells if cell.kind == "code"]
    item = source.lesson.items.get(name)
    indexes = [
        index
        for index, cell in enumerate(cells)
        if (item in (cell.answers, cell.checks) if item else name in cell.solved_names)
    ]
    sources = source.get_code(is_worked)[: indexes[-1] + 1]
    with warning_filter_lock:
        return [sources[index] for index in select_cells(sources, range(len(sources)), [name])]


@lru_cache(maxsize=256)
def load_public_solution(exercise: Exercise) -> list[str]:
    """Return the cells for an exercise of the course, and none for a handout's own exercise."""
    if exercise.solution is None:
        return []
    with warning_filter_lock:
        source = read_course_source(exercises.find_lesson(exercise.name))
    return select_solution_cells(source, exercise.name)
