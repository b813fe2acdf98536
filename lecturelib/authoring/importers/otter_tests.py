"""Convert the test cells of one otter-grader question."""

import ast
import re
from dataclasses import dataclass
from typing import Any

import yaml

from ...errors import LecturelibError
from ..source_cells import SourceCell

TEST_CONFIG = re.compile(
    r'(?:.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG.*\n((?s:.*?))^"{1,3};?\s*#\s*END\s*TEST\s*CONFIG.*',
    re.IGNORECASE | re.MULTILINE,
)
HIDDEN_COMMENT = re.compile(r"[ \t]*#.*\bhidden\b.*", re.IGNORECASE)


@dataclass
class OtterTest:
    code: str
    config: dict[str, Any]
    function_name: str = ""  # with ok_format: false


def parse_config(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise LecturelibError(
            f"the configuration is not YAML: {str(error).splitlines()[0]}."
        ) from None
    if not isinstance(config, dict):
        raise LecturelibError(f"the configuration is {config!r}; expected keys and values.")
    return config


def convert_test(cell: SourceCell, is_ok_format: bool) -> OtterTest:
    config: dict[str, Any] = {}
    if header := TEST_CONFIG.match(cell.text):
        config = parse_config(header[1])
    elif header := HIDDEN_COMMENT.match(cell.text):
        config = {"hidden": True}
    try:
        statements = ast.parse(cell.text[header.end() if header else 0 :]).body
    except SyntaxError as error:
        raise LecturelibError(f"the test is not valid Python: {error.msg}.") from None
    if is_ok_format:
        return OtterTest(_format_doctest(statements, cell), config)
    if not statements or not isinstance(statements[0], ast.FunctionDef):
        raise LecturelibError("with ok_format: false, a test cell must start with a function.")
    return OtterTest(_inline_test_function(statements[0]), config, statements[0].name)


def resolve_points(question_points: Any, tests: list[OtterTest]) -> list[float]:
    """Tests without points share what remains of the question's points, which default to 1."""
    points = [test.config.get("points") for test in tests]
    if isinstance(question_points, dict):
        question_points = question_points.get("each", 1) * len(tests)
    elif isinstance(question_points, list) and len(question_points) == len(tests):
        points, question_points = question_points, None
    for value in [question_points, *points]:
        if value is not None and not (isinstance(value, int | float) and value >= 0):
            raise LecturelibError(f"points is {value!r}; expected a number for each test.")
    assigned_total = sum(filter(None, points))
    if question_points is None:
        question_points = assigned_total or 1
    if assigned_total > question_points:
        raise LecturelibError(f"its tests have {assigned_total:g} points, of {question_points:g}.")
    points_per_test = (question_points - assigned_total) / max(points.count(None), 1)
    return [points_per_test if value is None else value for value in points]


def _format_doctest(statements: list[ast.stmt], cell: SourceCell) -> str:
    """The cell's saved output is the expected output of its last statement."""
    examples = [
        ">>> " + "\n... ".join(filter(None, ast.unparse(statement).split("\n")))
        for statement in statements or [ast.Pass()]
    ]
    output = "".join(
        "".join(entry.get("text", "")) + "".join(entry.get("data", {}).get("text/plain", ""))
        for entry in cell.outputs
    )
    output_lines = [line if line.strip() else "<BLANKLINE>" for line in output.splitlines()]
    return "\n".join(examples + output_lines)


def _inline_test_function(function: ast.FunctionDef) -> str:
    """otter passes the global variables that the parameters name, and `env` for all of them.

    The body alone means the same in a copy of the globals, and its assertions can be split.
    """
    parameters = [argument.arg for argument in function.args.args]
    has_scope_statement = any(
        isinstance(node, ast.Return | ast.Nonlocal) for node in ast.walk(function)
    )
    if "env" not in parameters and not has_scope_statement:
        return "\n".join(map(ast.unparse, function.body))
    arguments = (
        "globals()" if name == "env" else f"globals().get({name!r})" for name in parameters
    )
    return f"{ast.unparse(function)}\n{function.name}({', '.join(arguments)})"
