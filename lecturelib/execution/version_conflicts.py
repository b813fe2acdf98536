"""Detect an answer that worked with the student's library versions and fails with the grader's.

A saved check ran the same visible cases as the grader, so a saved pass and a failure here mean
that the environment differs, or that the saved output is stale or forged. These cannot be told
apart, so a conflict leads to manual review and never to points.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..checking.attempts import STOPPED_MISTAKE
from ..checking.outcomes import Outcome
from .notebooks import Notebook, NotebookCell

# Exceptions that come from the language or the grader's limits, whichever libraries are installed.
VERSION_INDEPENDENT_ERRORS = {
    *("NameError", "UnboundLocalError", "RecursionError", "ZeroDivisionError", "SyntaxError"),
    *("NotImplementedError", "SystemExit", "EOFError", "MemoryError", "OutputLimitError"),
    *("TracingForbiddenError", STOPPED_MISTAKE),
}
# A removed feature of these packages raises an exception. Others, such as pandas with its chained
# assignment, may return different values instead.
STABLE_PACKAGES = {"numpy", "lecturelib", *sys.stdlib_module_names}


def find_version_conflict(
    notebook: Notebook, name: str, failures: Sequence[Outcome], modules: Iterable[str]
) -> str:
    """Return the reason for manual review of the answer `name`, or "" if there is none.

    `failures` are the outcomes of a failing answer on the visible cases, and the errors of the
    cells that it depends on. `modules` are the modules that it imports.
    """
    statuses = set(_get_saved_statuses(notebook, name))
    introduction = "It passed its check in the saved notebook, but here it"
    if statuses and (error := next(filter(_may_depend_on_version, failures), None)):
        location = f" at `{error.line}`" if error.line else ""
        return (
            f"{introduction} raises {error.error} ({error.message}){location}. "
            "The library versions may differ."
        )
    packages = {module.partition(".")[0] for module in modules} - STABLE_PACKAGES
    if "passed" in statuses and packages and any(not outcome.error for outcome in failures):
        return f"{introduction} returns other values. The version of `{min(packages)}` may differ."
    return ""


def get_saved_errors(cell: NotebookCell) -> list[str]:
    """Return the types of the exceptions that the cell raised in the student's own kernel."""
    return [str(output["ename"]) for output in _get_saved_outputs(cell) if "ename" in output]


def _get_saved_outputs(cell: NotebookCell) -> list[dict[str, Any]]:
    """Return the well-formed entries of `cell.outputs`, which has not been validated."""
    outputs = cell.outputs if isinstance(cell.outputs, list) else []
    return [output for output in outputs if isinstance(output, dict)]


def _get_saved_statuses(notebook: Notebook, name: str) -> Iterator[str]:
    for cell in notebook.cells:
        for output in _get_saved_outputs(cell):
            match output:
                case {"data": {"text/plain": str(text) | [str(text), *_]}}:
                    yield from re.findall(rf"\A{name}: (passed|recorded)\b", text)


def _may_depend_on_version(outcome: Outcome) -> bool:
    is_explicit_raise = re.match(r"(raise|assert)\b", outcome.line)
    return outcome.error not in ("", *VERSION_INDEPENDENT_ERRORS) and not is_explicit_raise
