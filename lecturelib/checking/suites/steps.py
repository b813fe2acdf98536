"""Turn the source of one test into steps, each with what its outcome is compared with."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from .running import Mode, StepRequest
from .splitting import Comparison, Splitter, TrustedNames, iterate_conjuncts

if TYPE_CHECKING:  # It imports pdb and unittest, which every kernel and worker would then load.
    from doctest import Example

DOCTEST_PROMPT = re.compile(r"^[ \t]*>>>", re.MULTILINE)
TRUTH_OUTPUTS = {"True", "False", "np.True_", "np.False_"}
CHECKING_NAME = re.compile(r"_?(assert|test|check).*|fail|raises")
PREDICATE_NAME = re.compile(r"isinstance|issubclass|hasattr|callable|all|any|.*close.*|.*equal.*")


@dataclass(frozen=True)
class SuiteCase:
    """One test cell. It earns its points only if every step passes."""

    source: str  # Python statements, or a doctest
    points: float = 1
    hidden_lines: frozenset[int] = frozenset()  # line numbers, from 1
    is_isolated: bool = False  # it runs in a copy of the notebook's variables, as a doctest does
    is_partial: bool = False  # its last expression is the number of points
    forbids_stderr: bool = False
    message: str = ""  # shown if it fails

    @property
    def visible_source(self) -> str:
        lines = enumerate(self.source.split("\n"), 1)
        return "\n".join(line for number, line in lines if number not in self.hidden_lines).strip()

    @property
    def is_doctest(self) -> bool:
        code = re.sub(r"(?m)^[ \t]*#.*", "", self.source).lstrip()
        return bool(DOCTEST_PROMPT.match(code))


@dataclass(frozen=True)
class Step:
    source: str  # one statement
    is_hidden: bool
    example: "Example | None" = None  # has the expected output of a doctest's statement
    comparison: Comparison | None = (
        None  # None if the whole statement runs in the student's process
    )
    is_assertion: bool = False  # the comparison must be true, as opposed to not raising
    is_score: bool = False  # its output is the number of points
    deferred_from: int | None = None  # of a deferred assignment: the number of steps above it

    @property
    def request(self) -> StepRequest:
        if self.comparison:
            return StepRequest("eval", self.comparison.operands, usages=self.comparison.usages)
        mode: Mode = "single" if self.example or self.is_score else "exec"
        return StepRequest(mode, [self.source])

    @property
    def is_decided_in_process(self) -> bool:
        """Whether the student's process, and not the grader, decides if an assertion holds."""
        if self.comparison and not self.comparison.is_trivial:
            return False
        is_truth_output = self.example is not None and self.example.want.strip() in TRUTH_OUTPUTS
        is_condition = is_truth_output or self.comparison is not None
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.Assert | ast.Raise) and not self.comparison:
                return True
            if isinstance(node, ast.Compare | ast.BoolOp) and is_condition:
                return True
            if isinstance(node, ast.Call):
                name = ast.unparse(node.func).rpartition(".")[2]
                if CHECKING_NAME.fullmatch(name) or (
                    is_condition and PREDICATE_NAME.fullmatch(name)
                ):
                    return True
        return self.is_score


@dataclass
class StepContext:
    """What the splitting of a test depends on, besides the test itself."""

    trusted_names: TrustedNames = field(default_factory=dict)
    notebook_names: Collection[str] = ()  # the variables that the other cells mention
    unsplit_sources: set[str] = field(default_factory=set)  # where the solution needs its process


def create_steps(case: SuiteCase, context: StepContext, defers_constants: bool) -> list[Step]:
    """With `defers_constants`, `expected = [1, 2]` reaches the student's process last.

    That applies only to a variable that comparisons read and nothing else mentions.
    """
    statements = list(_parse_statements(case))
    constants = _find_constants(statements, context) if defers_constants else {}
    while True:
        splitter = Splitter(context.trusted_names, constants)
        steps, deferred_steps = list[Step](), list[Step]()
        for node, step in statements:
            if _get_assigned_name(node) in constants:
                deferred_steps.append(replace(step, deferred_from=len(steps)))
            else:
                steps += _split_step(node, step, splitter, context)
        sent_text = " ".join(source for step in steps for source in step.request.sources)
        compared_names = {
            name for step in steps if step.comparison for name in step.comparison.constants
        }
        if (
            deferrable_names := compared_names - set(re.findall(r"\w+", sent_text))
        ) == constants.keys():
            return steps + deferred_steps
        constants = {name: source for name, source in constants.items() if name in deferrable_names}


def list_pending_assignments(steps: Sequence[Step], failed_index: int) -> list[Step]:
    """The deferred assignments above `steps[failed_index]`, which a later test may read."""
    return [
        step
        for step in steps[failed_index + 1 :]
        if step.deferred_from is not None and step.deferred_from <= failed_index
    ]


def create_calibration_steps(step: Step) -> tuple[Step, Step]:
    """Return `step` with its operands saved in variables, and its unsplit form that reads them.

    Running both evaluates each operand once, which matters for one such as `stack.pop()`.
    No operand is converted, because that would exhaust a generator.
    """
    assert step.comparison is not None
    operands = step.comparison.operands
    variables = [f"_test_operand_{index}" for index in range(len(operands))]
    assignments = [f"({name} := ({source}))" for name, source in zip(variables, operands)]
    parameters = ", ".join(f"_{index}={name}" for index, name in enumerate(variables))
    source = (
        "assert " * step.is_assertion + f"(lambda {parameters}: {step.comparison.expression})()"
    )
    return (
        replace(step, comparison=replace(step.comparison, operands=assignments, usages=())),
        replace(step, comparison=None, source=source),
    )


def list_statement_sources(case: SuiteCase) -> list[str]:
    """Raises SyntaxError, or for a malformed doctest ValueError."""
    return [step.source for _, step in _parse_statements(case)]


def _parse_statements(case: SuiteCase) -> Iterator[tuple[ast.stmt, Step]]:
    def is_hidden(first_line: int, line_count: int) -> bool:
        return not case.hidden_lines.isdisjoint(range(first_line, first_line + line_count))

    if not case.is_doctest:
        nodes = ast.parse(case.source).body
        for node in nodes:
            is_hidden_node = is_hidden(node.lineno, (node.end_lineno or 0) - node.lineno + 1)
            is_score = case.is_partial and node is nodes[-1] and isinstance(node, ast.Expr)
            yield node, Step(ast.unparse(node), is_hidden_node, is_score=is_score)
        return
    import doctest

    for example in doctest.DocTestParser().get_examples(case.source, "the test"):
        padded_source = "\n" * example.lineno + example.source  # for an error's line number
        if (nodes := ast.parse(padded_source).body) and not example.options.get(doctest.SKIP):
            is_hidden_node = is_hidden(
                example.lineno + 1, (example.source + example.want).count("\n")
            )
            yield (
                ast.Pass() if nodes[1:] else nodes[0],
                Step(example.source, is_hidden_node, example),
            )


def _split_step(
    node: ast.stmt, step: Step, splitter: Splitter, context: StepContext
) -> Iterator[Step]:
    expected_output = step.example.want.strip() if step.example else ""
    candidates = [step]
    match node:
        case ast.Assert(test, message) if not expected_output:
            candidates = [
                replace(
                    step,
                    source=ast.unparse(ast.Assert(conjunct, message)),
                    comparison=splitter.split(conjunct),
                    is_assertion=True,
                )
                for conjunct in iterate_conjuncts(test)
            ]
        case ast.Expr(value) if not step.is_score:
            is_assertion_call = splitter.is_assertion_call(value) and not expected_output
            if is_assertion_call or expected_output in TRUTH_OUTPUTS:
                candidates = [replace(step, comparison=splitter.split(value))]
    for candidate in candidates:
        is_unsplit = candidate.source in context.unsplit_sources
        yield replace(candidate, comparison=None) if is_unsplit else candidate


def _find_constants(
    statements: list[tuple[ast.stmt, Step]], context: StepContext
) -> dict[str, str]:
    """The variables that are assigned once, to a constant, before any statement reads them."""
    splitter, mention_counts = Splitter(context.trusted_names, {}), Counter[str]()
    constants: dict[str, str] = {}
    for node, _ in statements:
        name = _get_assigned_name(node)
        constants.pop(name, None)
        is_new = name and not mention_counts[name] and name not in context.notebook_names
        if is_new and isinstance(node, ast.Assign) and splitter.is_constant(node.value):
            constants[name] = ast.unparse(node.value)
        mention_counts.update(child.id for child in ast.walk(node) if isinstance(child, ast.Name))
    return constants


def _get_assigned_name(node: ast.stmt) -> str:
    match node:
        case ast.Assign([ast.Name(name)]):
            return name
    return ""
