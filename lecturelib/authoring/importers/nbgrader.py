"""Convert an nbgrader source notebook.

A test cell becomes one question with the cell's points. As in nbgrader, it earns nothing if it
raises or writes to stderr, and a number that it displays last is its partial credit.
"""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import LecturelibError
from ...execution.statements import parse_python
from ...execution.support_files import SupportFiles
from ..markers import SOLUTION_PATTERN
from ..source_cells import SourceCell
from .conversion import Conversion, format_solution, split_cell_magic
from .private_files import find_private_files

# nbgrader recognizes a delimiter anywhere in a line.
DELIMITER_PATTERN = re.compile(
    r"^([ \t]*).*((?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)).*$", re.MULTILINE
)
MARK_SCHEME = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)^[^\n]*END MARK SCHEME[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
RELEVANT_SETTING = re.compile(
    r"^c\.((?:Clear\w+|IncludeHeaderFooter|Execute\w*|IgnorePattern|\w*Late\w+)\.\w+)", re.MULTILINE
)


def is_nbgrader_source(cells: list[SourceCell]) -> bool:
    keys = ("grade", "solution", "task")
    return any(_get_metadata(cell).get(key) for cell in cells for key in keys)


def convert_nbgrader(path: Path, cells: list[SourceCell]) -> Conversion:
    is_released = any("checksum" in _get_metadata(cell) for cell in cells)
    if is_released and any(CODE_STUB.split("\n")[0] in cell.text for cell in cells):
        raise LecturelibError(
            f"{path} is a released notebook, without solutions. Import the one in source/."
        )
    conversion = Conversion()
    for cell in cells:
        _convert_cell(conversion, cell)
    if path.resolve().parent.parent.name.startswith("source"):
        _add_course_files(conversion, path.resolve())
    return conversion


def _convert_cell(conversion: Conversion, cell: SourceCell) -> None:
    metadata = _get_metadata(cell)
    grade_id, points = str(metadata.get("grade_id", "")), metadata.get("points", 0)
    if not isinstance(points, int | float) or points < 0:
        raise LecturelibError(f"{cell.locate()}: points is {points!r}; expected a number.")
    mark_scheme = "".join(MARK_SCHEME.findall(cell.text)).splitlines()
    text = DELIMITER_PATTERN.sub(r"\1### \2", MARK_SCHEME.sub("", cell.text))
    if metadata.get("solution"):
        if not SOLUTION_PATTERN.search(text):
            magic, body = split_cell_magic(text)
            text = magic + format_solution([body])
        if metadata.get("grade") or not cell.is_code:
            conversion.add_written(cell, text, grade_id, points, grade_id)
        else:
            conversion.add_cell(cell, text, grade_id)
    elif metadata.get("grade") and cell.is_code:
        _add_test(conversion, cell, text, points, grade_id)
    elif metadata.get("task") or metadata.get("grade"):
        conversion.add_cell(cell, text.rstrip())
        answer_cell = replace(cell, cell_type="markdown")
        conversion.add_written(answer_cell, format_solution(mark_scheme), grade_id, points)
        conversion.add_note(cell, "this task is marked by hand, from a new answer cell below it.")
        return
    else:
        conversion.add_cell(cell, text, grade_id if metadata.get("locked") else "")
    if mark_scheme:
        conversion.add_private_text(cell, "\n".join(mark_scheme))


def _add_test(
    conversion: Conversion, cell: SourceCell, code: str, points: float, grade_id: str
) -> None:
    if re.search(r"(?m)^[ \t]*#+ (HASHED )?AUTOTEST", code):
        conversion.add_note(
            cell,
            "AUTOTEST lines are not converted. Run `nbgrader generate_assignment "
            "--source_with_tests`, and import the notebook in source_with_tests/.",
        )
    options = ["no_stderr"]
    with suppress(SyntaxError):  # Loading the assignment reports it.
        match parse_python(code)[1].body[-1:]:
            case []:
                code += "\npass"
            case [ast.Expr(value)] if _may_display_points(value, code):
                options.append("partial")
    conversion.add_test(conversion.allocate_name(grade_id), code, points, options, grade_id)


def _may_display_points(value: ast.expr, code: str) -> bool:
    name = ast.unparse(value.func).rpartition(".")[2] if isinstance(value, ast.Call) else ""
    is_silent = name in ("print", "display") or name.startswith("assert")
    is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
    has_semicolon = re.sub(r"(?m)^\s*#.*", "", code).rstrip().endswith(";")
    return not (is_silent or is_text or has_semicolon)


def _add_course_files(conversion: Conversion, path: Path) -> None:
    """nbgrader releases every file of source/ASSIGNMENT, even one that holds answers."""
    siblings = sorted(set(path.parent.iterdir()) - {path})
    names = [entry.name for entry in siblings if not entry.name.startswith((".", "__pycache__"))]
    _divide_files(conversion, path, [name for name in names if not name.endswith(".ipynb")])
    if notebooks := [name for name in names if name.endswith(".ipynb")]:
        conversion.notes.append(f"Import each other notebook separately: {', '.join(notebooks)}.")
    if (config_path := path.parents[2] / "nbgrader_config.py").is_file():
        for setting in RELEVANT_SETTING.findall(config_path.read_text("utf-8", "replace")):
            conversion.notes.append(f"{config_path.name}: {setting} is not converted.")


def _divide_files(conversion: Conversion, path: Path, names: list[str]) -> None:
    """`grading_files` overrides `files`, which may therefore list a partly private directory."""
    paths = SupportFiles.collect(path.parent, names).relative_paths
    reasons = find_private_files(path, conversion.cells, list(paths))
    public_names = {entry.partition("/")[0] for entry in paths if entry not in reasons}
    conversion.lesson_options["files"] = sorted(public_names)
    conversion.lesson_options["grading_files"] = list(reasons)
    for reason in sorted(set(reasons.values())):
        private_paths = [entry for entry in reasons if reasons[entry] == reason]
        conversion.notes.append(
            f"Not handed out, because {reason}: {', '.join(private_paths)}. If students need "
            "such a file, move it from `grading_files` to `files`."
        )


def _get_metadata(cell: SourceCell) -> dict[str, Any]:
    metadata = cell.metadata.get("nbgrader")
    return metadata if isinstance(metadata, dict) else {}
