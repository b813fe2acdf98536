"""Read the `### TEST` cells of a source."""

import ast
import math
import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import dedent

from ..checking.items.suite import Suite
from ..checking.suites.splitting import TRUSTED_BUILTINS, TRUSTED_PACKAGES
from ..checking.suites.steps import StepContext, SuiteCase, list_statement_sources
from ..checking.verdict import format_count
from ..errors import LecturelibError
from ..execution.statements import TRANSPARENT_MAGIC, parse_cell, parse_python
from .markers import HIDDEN_TESTS

TEST_HEADER = re.compile(r"\s*### TEST(?:[ \t]+(.*))?(?:\n|\Z)")
MARKER_LINE = re.compile(r"^[ \t]*### (?:BEGIN|END) HIDDEN TESTS[ \t]*$", re.MULTILINE)
HEADER_FLAGS = ("hidden", "isolated", "partial", "no_stderr", "all_or_nothing")
HEADER_USAGE = (
    f'### TEST name, followed by any of points=2, message="text", {", ".join(HEADER_FLAGS)}'
)


@dataclass(frozen=True)
class SuiteCell:
    name: str
    case: SuiteCase
    is_all_or_nothing: bool


def parse_suite_cell(text: str) -> SuiteCell:
    """`text` starts with TEST_HEADER. Raises SyntaxError with a line number within the cell."""
    header = TEST_HEADER.match(text)
    assert header is not None
    name, options = _parse_header(header[1] or "")
    body = "\n" * header[0].count("\n") + text[header.end() :]
    hidden_lines = {
        number + 1
        for block in HIDDEN_TESTS.finditer(body)
        for number in range(
            body.count("\n", 0, block.start()), body.count("\n", 0, block.end() - 1) + 1
        )
    }
    if "hidden" in options:
        hidden_lines = set(range(1, body.count("\n") + 2))
    case = SuiteCase(
        MARKER_LINE.sub("", body),
        _parse_points(options.get("points", "1")),
        frozenset(hidden_lines),
        "isolated" in options,
        "partial" in options,
        "no_stderr" in options,
        options.get("message", ""),
    )
    if len(MARKER_LINE.findall(body)) != 2 * len(HIDDEN_TESTS.findall(body)):
        raise LecturelibError("### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS must be paired.")
    if not case.is_doctest:
        case = replace(case, source=_translate_magics(case.source))
    try:
        if not list_statement_sources(case):
            raise LecturelibError(f"The test {name!r} has no statement.")
        list_statement_sources(SuiteCase(case.visible_source))
    except ValueError as error:  # includes doctest's errors about indentation
        raise LecturelibError(str(error)) from None
    return SuiteCell(name, case, "all_or_nothing" in options)


def add_suite_cell(suite: Suite, cell: SuiteCell) -> None:
    suite.cases.append(cell.case)
    suite.points = round(sum(case.points for case in suite.cases), 10)
    suite.is_all_or_nothing |= cell.is_all_or_nothing


def create_context(code: Iterable[str], test_code: Iterable[str]) -> StepContext:
    """A name is trusted if nothing binds it except imports of the same trusted object."""
    statements = [statement for text in code for statement in parse_cell(text) or ()]
    test_statements = [statement for text in test_code for statement in parse_cell(text) or ()]
    targets: dict[str, set[str]] = {}
    for statement in statements + test_statements:
        imports = dict(_iterate_imports(statement.node))
        for name in statement.bound_names:
            targets.setdefault(name, set()).add(imports.get(name, ""))
    trusted_names = {name: f"builtins.{name}" for name in TRUSTED_BUILTINS - targets.keys()} | {
        name: target
        for name, (target, *other_targets) in targets.items()
        if not other_targets and target.partition(".")[0] in TRUSTED_PACKAGES
    }
    names = {name for entry in statements for name in entry.used_names | entry.bound_names}
    return StepContext(trusted_names, names)


def assign_restored_names(suites: Sequence[Suite]) -> None:
    """A hidden test's variable is restored, unless a later suite reads it without assigning it."""
    later_inputs = set[str]()
    for suite in reversed(suites):
        names = _list_bound_names(suite.test_code) - _list_bound_names(suite.visible_code)
        suite.restored_names = sorted(names - later_inputs)
        bound_names = set[str]()
        for statement in parse_cell(suite.test_code) or ():
            if isinstance(statement.node, ast.For | ast.With):  # The body reads the target.
                bound_names |= statement.bound_names
            later_inputs |= statement.used_names - bound_names
            bound_names |= statement.bound_names


def format_suite(suite: Suite, is_worked: bool) -> str:
    """The Markdown above the suite's check, which lists its tests."""
    sources = (case.source if is_worked else case.visible_source for case in suite.cases)
    code = "\n\n".join(filter(None, (dedent(source).strip() for source in sources)))
    has_hidden = any(case.hidden_lines for case in suite.cases)
    text = f"**Tests: `{suite.name}`** ({format_count(round(suite.points, 4), 'point')})"
    text += f". Grading {'also ' * bool(code)}runs hidden tests." if has_hidden else ""
    fence = max(["``", *re.findall(r"`+", code)], key=len) + "`"
    return f"{text}\n\n{fence}python\n{code}\n{fence}" if code else text


def _list_bound_names(code: str) -> set[str]:
    return {name for statement in parse_cell(code) or () for name in statement.bound_names}


def _parse_header(text: str) -> tuple[str, dict[str, str]]:
    try:
        name, *words = shlex.split(text)
    except ValueError:
        raise LecturelibError(f"A test cell starts with {HEADER_USAGE}.") from None
    for word in words:
        if word not in HEADER_FLAGS and not word.startswith(("points=", "message=")):
            raise LecturelibError(
                f"{word!r} is not an option. A test cell starts with {HEADER_USAGE}."
            )
    return name, {word.partition("=")[0]: word.partition("=")[2] for word in words}


def _parse_points(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+(e-?\d+)?", text) or not math.isfinite(points := float(text)):
        raise LecturelibError(f"points is {text!r}; expected a number that is at least 0.")
    return int(points) if points.is_integer() else points


def _translate_magics(source: str) -> str:
    """`source` starts with a blank line. A comment there keeps IPython from removing the line."""
    with suppress(SyntaxError):
        ast.parse(source)
        return source
    return parse_python(
        "#" + TRANSPARENT_MAGIC.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    )[0][1:].rstrip()


def _iterate_imports(node: ast.stmt) -> Iterable[tuple[str, str]]:
    """Yield each name that `node` imports, with its dotted path."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (package, package)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"
