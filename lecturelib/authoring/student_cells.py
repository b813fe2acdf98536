"""Distinguish a student's work from the supplied cells, in a copy of any edition.

An answer or check cell has its item's name in its id, and every other supplied cell has a hash of
its text. The ids are therefore enough to detect modified and added cells.
"""

import re

from ..execution.editions import compute_cell_id
from ..execution.notebooks import Notebook
from .markers import ANSWER_LABEL, ANY_BLANK_ANSWER, BLANK_CODE, CHECK_CALL

SUPPLIED_CELL_ID = re.compile(r"(?:answer|check)-\w+|[0-9a-f]{10}(?:-\d+)?")
BLANK_FUNCTION = re.compile(
    r'def \w+\([^)]*\):\s*"""(?:(?!""").)*"""\s*# Your code here\.\s*raise NotImplementedError',
    re.DOTALL,
)
BLANK_QUESTION = re.compile(r"\w+ = \.\.\.  # Replace \.\.\. with [a-z ,]+\.")


def is_student_added(cell_id: str) -> bool:
    return not SUPPLIED_CELL_ID.fullmatch(cell_id)


def contains_student_work(cell_id: str, text: str) -> bool:
    """Return whether the student has written in the cell, given its id and current `text`."""
    if not text.strip():
        return False
    if cell_id.startswith("answer-"):
        answer_text = ANY_BLANK_ANSWER.sub("", ANSWER_LABEL.sub("", text)).strip()
        return bool(answer_text) and not (
            BLANK_FUNCTION.fullmatch(answer_text) or BLANK_QUESTION.fullmatch(answer_text)
        )
    if cell_id.startswith("check-"):
        return not CHECK_CALL.fullmatch(text.strip())
    return not cell_id.startswith(compute_cell_id(text))


def is_answer_blank(notebook: Notebook, question: str) -> bool:
    """Return whether the answer cell of `question` and the adjacent text cells have no work."""
    for index, cell in enumerate(notebook.cells):
        if cell.id == f"answer-{question}":
            if cell.is_code:
                return cell.text.rstrip().endswith(BLANK_CODE)
            adjacent_cells = [
                neighbor
                for neighbor in notebook.cells[max(index - 1, 0) : index + 2]
                if not neighbor.is_code
            ]
            return not any(
                contains_student_work(neighbor.id, neighbor.text) for neighbor in adjacent_cells
            )
    return False
