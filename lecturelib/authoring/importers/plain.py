"""Convert a notebook that has solution markers, and doctests or `assert` cells."""

import ast
import doctest
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from ...checking.suites.steps import SuiteCase
from ...errors import LecturelibError
from ...execution.statements import DEFINITION_NODES, parse_cell
from ..markers import HIDDEN_TESTS, SOLUTION_PATTERN
from ..source_cells import SourceCell
from .conversion import Conversion
from .otter_markers import convert_solution_markers

MARKER_SPELLINGS = {
    "BEGIN SOLUTION": r"(?i:(BEGIN|START)( OF)?[ _](SOLUTION|(YOUR )?CODE( HERE)?)"
    r"|(YOUR CODE|SOLUTION)[ _](STARTS?|BEGINS?)( HERE)?)|SOLUTION",
    "END SOLUTION": r"(?i:END( OF)?[ _](SOLUTION|(YOUR )?CODE( HERE)?)"
    r"|(YOUR CODE|SOLUTION)[ _]ENDS?( HERE)?)",
    "STARTER": r"TEMPLATE|STARTER",
    "BEGIN HIDDEN TESTS": r"(?i:BEGIN[ _]HIDDEN[ _]TESTS?)",
    "END HIDDEN TESTS": r"(?i:END[ _]HIDDEN[ _]TESTS?)",
}
MARKER_LINE = r"(?m)^([ \t]*)(?:#|=|<!--)[#=* \t-]*(?:{})(?:[ \t]*[#=*>-][^\n]*)?[ \t]*$"
DEFAULT_POINTS = 1


def convert_plain(path: Path, cells: list[SourceCell]) -> Conversion:
    conversion, latest_name = Conversion(), "question"
    untested_cell: SourceCell | None = None  # the latest solution, until a test follows it
    has_solution = False
    for cell in cells:
        text = _normalize_markers(cell)
        is_solution = bool(SOLUTION_PATTERN.search(text))
        has_solution |= is_solution
        if is_solution and not cell.is_code:
            conversion.add_written(cell, text, "written", DEFAULT_POINTS)
        elif has_solution and cell.is_code and not is_solution and _is_test_cell(text):
            name = conversion.allocate_name(f"{latest_name}_tests")
            conversion.add_test(name, text, DEFAULT_POINTS, [])
            untested_cell = None
        else:
            conversion.add_cell(cell, text)
        if is_solution and cell.is_code:
            _report_untested(conversion, untested_cell)
            untested_cell = cell
            for latest_name, examples in _list_doctests(conversion, cell, text):
                if examples:
                    name = conversion.allocate_name(latest_name)
                    conversion.add_test(name, examples, DEFAULT_POINTS, [])
                    untested_cell = None
    if not has_solution:
        raise LecturelibError(
            f"{path} has no nbgrader metadata, otter questions or solution markers. Put each "
            "solution between the lines ### BEGIN SOLUTION and ### END SOLUTION."
        )
    _report_untested(conversion, untested_cell)
    conversion.notes.append(
        f"The notebook states no points, so each question has {DEFAULT_POINTS}. Students can read "
        "its tests; add hidden ones before you grade for credit."
    )
    return conversion


def _normalize_markers(cell: SourceCell) -> str:
    text = cell.text
    for marker, spellings in MARKER_SPELLINGS.items():
        text = re.sub(MARKER_LINE.format(spellings), rf"\1### {marker}", text)
    if not cell.is_code and not SOLUTION_PATTERN.search(text):
        return cell.text  # It may have the heading "SOLUTION".
    if cell.is_code and "### BEGIN SOLUTION" not in text:
        return convert_solution_markers(text)
    return text


def _is_test_cell(code: str) -> bool:
    has_assertion = any(
        isinstance(statement.node, ast.Assert)
        or re.match(r"[\w.]*\bassert_\w+\(", statement.source)
        for statement in parse_cell(code) or ()
    )
    return has_assertion or SuiteCase(code).is_doctest or bool(HIDDEN_TESTS.search(code))


def _list_doctests(
    conversion: Conversion, cell: SourceCell, code: str
) -> Iterator[tuple[str, str]]:
    """Yield each function or class, with the examples in its docstrings as the text of a test."""
    for statement in parse_cell(code) or ():
        if not isinstance(statement.node, DEFINITION_NODES):
            continue
        definitions = (
            node for node in ast.walk(statement.node) if isinstance(node, DEFINITION_NODES)
        )
        docstrings = "\n\n".join(ast.get_docstring(node) or "" for node in definitions)
        try:
            examples = doctest.DocTestParser().get_examples(docstrings, statement.node.name)
        except ValueError as error:
            conversion.add_note(cell, f"a doctest is not converted: {error}.")
            continue
        texts = (
            ">>>" + indent(example.source, "... ", lambda line: True)[3:] + example.want
            for example in examples
        )
        yield statement.node.name, "".join(texts).rstrip()


def _report_untested(conversion: Conversion, cell: SourceCell | None) -> None:
    if cell:
        conversion.add_note(
            cell, "this solution has no doctest or assert cell, so it has no points."
        )
