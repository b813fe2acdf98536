"""Read a notebook that a student received from the tool that an assignment was imported from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...execution.notebooks import Notebook, NotebookCell
from ..markers import DEFINITION_PATTERN
from ..source import Cell as EditionCell
from ..source import Source
from .conversion import get_origin_id
from .otter_markers import GRADER_SETUP

OTTER_CHECK = re.compile(r"""^grader\.check\(\s*["']([^"'\n]+)["']\s*\)""", re.MULTILINE)
OTTER_TEXT = re.compile(
    r"<!-- (?:BEGIN|END) QUESTION -->|_Type your answer here, replacing this text\._"
    r"|^_Points:_ [\d.]+$",
    re.MULTILINE,
)
NBGRADER_STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)")
MIN_EVIDENCE_KIND_COUNT = 2  # Ids such as q1 alone, or names alone, occur in many assignments.


def convert_submission(notebook: Notebook, sources: Iterable[Source]) -> Notebook:
    """Return `notebook` as if it were a handout of the source that it matches, if there is one."""
    if notebook.declared_lesson:
        return notebook
    matches = [
        (sum(counts), source)
        for source in sources
        if source.lesson.options.has_current_defaults  # Grades of earlier releases do not change.
        and sum(map(bool, counts := _count_evidence(notebook, source))) >= MIN_EVIDENCE_KIND_COUNT
    ]
    if not matches:
        return notebook
    _, source = max(matches, key=lambda match: match[0])
    cells = list(_convert_otter_cells(_convert_nbgrader_cells(notebook.cells, source), source))
    return replace(notebook, cells=cells, declared_lesson=source.lesson.name)


def _count_evidence(notebook: Notebook, source: Source) -> list[int]:
    """The numbers of ids, of unchanged cells and of answer names that both have."""
    code = "\n".join(notebook.code)
    ids = {*map(_get_grade_id, notebook.cells), *OTTER_CHECK.findall(code)}
    texts = {_normalize_text(cell.text) for cell in notebook.cells if not cell.is_code} - {""}
    names = {function or variable for function, variable in DEFINITION_PATTERN.findall(code)}
    return [
        len(ids & _index_by_origin(source).keys()),
        len(texts & {_normalize_text(cell.student) for cell in source.cells}),
        len(names & {name for cell in source.cells for name in cell.solved_names}),
    ]


def _convert_nbgrader_cells(cells: list[NotebookCell], source: Source) -> list[NotebookCell]:
    """Like nbgrader, restore the cells' types and the read-only cells. The last copy counts."""
    origins, converted_cells = _index_by_origin(source), list(cells)
    for grade_id, index in {_get_grade_id(cell): i for i, cell in enumerate(cells)}.items():
        if origin := origins.get(grade_id):
            cell = replace(cells[index], is_code=origin.kind == "code")
            is_blank_answer = origin.answers and NBGRADER_STUB.search(cell.text)
            if is_blank_answer and not NBGRADER_STUB.sub("", cell.text).strip():
                cell = replace(cell, text="")
            if origin.answers:
                cell = replace(cell, id=f"answer-{origin.answers.name}")
            elif not origin.solution:
                cell = replace(cell, text=origin.student)
            converted_cells[index] = cell
    return converted_cells


def _convert_otter_cells(cells: list[NotebookCell], source: Source) -> Iterator[NotebookCell]:
    """otter's answer cells have no ids, so the question's text above one identifies it."""
    origins = _index_by_origin(source)
    texts = [_normalize_text(cell.student) for cell in source.cells]
    position = 0  # the index of the source's cell that follows the last one recognized

    def format_check(origin_id: Any) -> str:
        origin = origins.get(str(origin_id))
        return origin.student if origin and origin.checks else "pass"

    for cell in cells:
        tags, config = _get_metadata(cell, "tags", list), _get_metadata(cell, "otter", dict)
        if "otter_ignore" in tags or config.get("ignore"):
            continue
        if cell.is_code:
            text = OTTER_CHECK.sub(lambda call: format_check(call[1]), cell.text)
            cell = replace(cell, text=GRADER_SETUP.sub("", text))
        else:
            cell = replace(cell, text=OTTER_TEXT.sub("", cell.text).strip())
        if "otter_answer_cell" in tags:
            for index, origin in enumerate(source.cells[position:], position):
                if origin.answers or origin.solution or origin.checks:
                    cell = (
                        replace(cell, id=f"answer-{origin.answers.name}")
                        if origin.answers
                        else cell
                    )
                    position = index + 1
                    break
        elif (text := _normalize_text(cell.text)) and text in texts[position:]:
            position = texts.index(text, position) + 1
        yield cell
        if isinstance(names := config.get("tests"), list):  # a question with no check cell
            yield NotebookCell(True, "\n".join(map(format_check, names)), "", {})


def _index_by_origin(source: Source) -> dict[str, EditionCell]:
    return {origin_id: cell for cell in source.cells if (origin_id := get_origin_id(cell.original))}


def _get_grade_id(cell: NotebookCell) -> str:
    return str(_get_metadata(cell, "nbgrader", dict).get("grade_id", ""))


def _get_metadata(cell: NotebookCell, key: str, expected_type: type) -> Any:
    """A submission's metadata are not validated."""
    value = cell.metadata.get(key) if isinstance(cell.metadata, dict) else None
    return value if isinstance(value, expected_type) else expected_type()


def _normalize_text(text: str) -> str:
    return " ".join(OTTER_TEXT.sub("", text).split())
