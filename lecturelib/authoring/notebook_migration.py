"""Migrate a student's work from their copy of a notebook into a newer edition."""

import re
from collections import defaultdict
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .markers import ANSWER_LABEL, DEFINITION_PATTERN
from .student_cells import contains_student_work, is_student_added

DEFINITION_OR_IMPORT = re.compile(r"(?m)^(?<!@put_to_work\n)(?:import|from|def|class) ")


def migrate_notebook(student_copy: NotebookNode, edition: NotebookNode) -> NotebookNode:
    """Return a copy of `edition` with the work from `student_copy`.

    Each answer replaces the cell with the same id. Any other cell with student work is inserted
    beside the cells that were its neighbors.
    """
    migrated_notebook = deepcopy(edition)
    index_by_id = {cell.id: index for index, cell in enumerate(migrated_notebook.cells)}
    insertions: dict[int, list[NotebookNode]] = defaultdict(list)  # keyed by the following cell
    # Nothing is inserted above the first code cell, which has the imports.
    min_index = [cell.cell_type for cell in migrated_notebook.cells].index("code") + 1
    insertion_index = min_index
    pending_cells: list[NotebookNode] = []
    for cell in _restore_answer_ids(student_copy.cells, set(index_by_id)):
        index = index_by_id.pop(cell.id, None)
        has_work = contains_student_work(cell.id, cell.source)
        if index is None:
            pending_cells += [_convert_unmatched_cell(cell)] if has_work else []
            continue
        # Cells directly above an answer may define its helpers, so they move with the answer.
        insertions[index if cell.id.startswith("answer-") else insertion_index] += pending_cells
        pending_cells, insertion_index = [], max(index + 1, min_index)
        if has_work:
            migrated_notebook.cells[index].source = cell.source
            if cell.get("attachments") and migrated_notebook.cells[index].cell_type == "markdown":
                migrated_notebook.cells[index].attachments = cell.attachments
    insertions[insertion_index] += pending_cells
    for index in sorted(insertions, reverse=True):
        migrated_notebook.cells[index:index] = insertions[index]
    for index, cell in enumerate(migrated_notebook.cells):
        if is_student_added(cell.get("id", "")):
            cell.id = f"carried-{index}"
    return migrated_notebook


def _convert_unmatched_cell(cell: NotebookNode) -> NotebookNode:
    """Quote a modified code cell of the old lesson, which could overwrite the new one's variables.

    Any other cell only loses its id.
    """
    is_lesson_cell = not is_student_added(cell.id) and not cell.id.startswith("answer-")
    if cell.cell_type == "code" and is_lesson_cell and not _has_definition(cell):
        heading = "You had changed this cell of the earlier edition:"
        text = f"{heading}\n\n````python\n{cell.source}\n````"
        quotation: NotebookNode = new_markdown_cell(text)  # type: ignore[no-untyped-call]
        return quotation
    cell.id = ""
    return cell


def _restore_answer_ids(cells: list[NotebookNode], expected_ids: set[str]) -> list[NotebookNode]:
    """Return copies of `cells` in which each answer has its id from `expected_ids`.

    An answer loses its id if it is pasted into a new cell, or if the editor removes all ids.
    """
    cells = [deepcopy(cell) for cell in cells]
    for cell in cells:
        cell.id = str(cell.get("id", ""))
    has_ids = not all(is_student_added(cell.id) for cell in cells)
    missing_ids = expected_ids - {cell.id for cell in cells}
    for cell in filter(lambda cell: is_student_added(cell.id), cells):
        if cell.cell_type == "code":
            names = ["".join(groups) for groups in DEFINITION_PATTERN.findall(cell.source)]
        else:
            names = ANSWER_LABEL.findall(cell.source)
        cell.id = next((f"answer-{name}" for name in names if f"answer-{name}" in missing_ids), "")
    # Without ids, only answers, imports and definitions can be distinguished from lesson cells.
    return [cell for cell in cells if has_ids or cell.id or _has_definition(cell)]


def _has_definition(cell: NotebookNode) -> bool:
    """A `@put_to_work` function does not count: it binds no name, and depends on earlier cells."""
    return cell.cell_type == "code" and bool(DEFINITION_OR_IMPORT.search(cell.source))
