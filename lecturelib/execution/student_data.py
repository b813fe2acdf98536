"""Compute one student's expected values, by running the worked edition with their id.

The id comes from a student's process, so the worked edition runs in a session of its own.
"""

from contextlib import closing
from dataclasses import replace

from ..checking import Lesson
from ..checking.attempts import warning_filter_lock
from ..checking.items import Item
from ..errors import LecturelibError
from .notebook_run import NotebookRun
from .notebooks import Notebook
from .statements import parse_cell


def apply_student_id(run: NotebookRun, lesson: Lesson, worked_edition: Notebook) -> dict[str, str]:
    """Judge the answers of a finished `run` again, against the values for its student's id.

    Return the reason for each item that has no expected value.
    """
    items = [item for item in lesson.automatic_items if item.is_derived and not item.is_function]
    if not (id_item := lesson.id_item) or not items:
        return {}
    id_attempt = run.select_graded_attempt(id_item.name, public=False)
    if not (id_attempt and id_attempt.passed):
        reason = f"Its expected value depends on `{id_item.name}`, which is missing or invalid."
        return {item.name: reason for item in items}
    cells = set_student_id(worked_edition, id_item.name, id_attempt.outcomes[0].value).cells
    code_cells, reasons = [cell for cell in cells if cell.is_code], {}
    solution_run = NotebookRun(code_cells, items, run.open_session, run.seed, run.seed_code)
    with closing(solution_run):
        solution_run.run()
    for item in items:
        if student_item := _create_student_item(item, solution_run):
            run.replace_item(student_item)
        else:
            reasons[item.name] = f"The solution gives no value for this `{id_item.name}`."
    return reasons


def set_student_id(notebook: Notebook, name: str, student_id: str | int) -> Notebook:
    """Return a worked edition whose answer cell for `name` assigns `student_id` to it."""
    cells = list(notebook.cells)
    index = [cell.id for cell in cells].index(f"answer-{name}")
    with warning_filter_lock:
        statements = parse_cell(cells[index].text) or ()
    override = f"\n{name} = {student_id!r}"
    lines = [
        statement.source + override * (name in statement.bound_names) for statement in statements
    ]
    cells[index] = replace(cells[index], text="\n".join(lines))
    return replace(notebook, cells=cells)


def _create_student_item(item: Item, solution_run: NotebookRun) -> Item | None:
    attempt = solution_run.select_graded_attempt(item.name, public=False)
    if not attempt or not attempt.outcomes or attempt.is_blank or attempt.outcomes[0].error:
        return None
    student_item = replace(item)
    with warning_filter_lock:
        try:
            student_item.set_expected_outcome(attempt.outcomes[0])
        except LecturelibError:
            return None
        # A value such as NaN would fail every answer.
        verdict = student_item.judge_outcomes(list(attempt.outcomes), None)
    return None if verdict.is_failure else student_item
