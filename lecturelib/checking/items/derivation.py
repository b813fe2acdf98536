"""A question whose answer is a list of formulas that leads from `start` to a required form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...errors import LecturelibError
from ..comparing import describe_value
from ..formulas import (
    FormulaError,
    FormulaEvaluator,
    Node,
    normalize_formula,
    parse_expression,
    split_label,
    split_sides,
    typeset_formula,
)
from ..verdict import Diagnosis, Verdict, format_count
from .base import Json
from .symbolic import SymbolicQuestion

MAX_LINE_COUNT = 30

type Line = tuple[Node, ...]  # the sides that equals signs join


@dataclass(eq=False, kw_only=True)
class Derivation(SymbolicQuestion):
    """Either a chain of expressions that equal `start`, or equations that solve it.

    In a chain, a line with several sides is a side calculation, whose sides must equal each other.
    With `solve_for`, `start` and every line are equations, which must hold at the solution.
    """

    kind = "derivation"

    start: str
    solve_for: str | None = None
    min_step_count: int = 2  # distinct lines other than `start`, including the result
    solution: Node | None = None  # private: the value of `solve_for`

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.solve_for is not None and self.solve_for not in self.symbols:
            raise LecturelibError(f"solve_for is {self.solve_for!r}, which is not in symbols.")
        self.start_line = tuple(map(self.scope.check_names, self.parse_line(self.start)))
        if self.solve_for is None and len(self.start_line) > 1:
            raise LecturelibError(f"start is the equation {self.start!r}, so solve_for is needed.")

    @property
    def answer_format(self) -> str:
        return "a list of formulas, each in quotes"

    @property
    def needs_solution(self) -> bool:
        return self.solve_for is not None and self.solution is None

    def set_solution(self, solution: Any) -> None:
        """Take the value of `solve_for` from the last line of a worked derivation."""
        lines = split_lines(solution)
        self.solution = self._get_result(self.parse_line(lines[-1])) if lines else None
        if self.solution is None:
            raise LecturelibError(f"its last line must be `{self.solve_for} = ...`")

    def list_references(self) -> list[Node]:
        return [*self.start_line, *([self.solution] if self.solution else [])]

    def parse_line(self, text: str) -> Line:
        label, sides = split_label(text)
        if self.solve_for is not None or label in self.definitions:
            sides = split_sides(text)
        if self.solve_for is not None and len(sides) < 2:
            raise FormulaError("Each line must be an equation, with `=` between its sides.")
        return tuple(map(parse_expression, sides))

    def judge_typed_answer(self, answer: Any, seed: int | None) -> Verdict:
        try:
            texts = split_lines(answer)
        except FormulaError as error:
            return self.create_verdict("error", str(error), "invalid_formula")
        if not texts:
            return self.judge(None)
        evaluator = self._create_line_evaluator(seed)
        lines: list[Line] = []
        latex_lines = []
        for number, text in enumerate(texts, 1):
            try:
                lines.append(self.parse_line(text))
                latex_lines.append(rf"({number})\quad {typeset_formula(self.scope, lines[-1])}")
                diagnosis = self._find_line_error(evaluator, lines[-1], number == len(texts))
            except FormulaError as error:
                verdict = self.create_verdict("error", f"Line {number}: {error}", "invalid_formula")
                break
            if diagnosis:
                message = f"Line {number} does not follow. {diagnosis.sentence}".strip()
                verdict = self.create_verdict("failed", message, diagnosis.name or "wrong_line")
                break
        else:
            verdict = self._judge_conclusion(lines)
        return replace(verdict, latex_lines=tuple(latex_lines))

    def _create_line_evaluator(self, seed: int | None) -> FormulaEvaluator:
        """With `solve_for`, that symbol has the value of the solution."""
        evaluator = self.create_evaluator(seed)
        if self.solve_for is None or self.solution is None:
            return evaluator
        pairs = zip(evaluator.cases, evaluator.evaluate(self.solution))
        return FormulaEvaluator(
            self.scope, [case | {self.solve_for: value} for case, value in pairs]
        )

    def _find_line_error(
        self, evaluator: FormulaEvaluator, line: Line, is_last: bool
    ) -> Diagnosis | None:
        for side in line:
            evaluator.evaluate(side)
        if self.needs_solution:
            return None
        if self.solution is not None:
            if all(evaluator.are_equivalent(side, line[0]) for side in line):
                return None
            if result := self._get_result(line):
                return self.diagnose_result(evaluator, result, self.solution)
            return Diagnosis(None, f"It is false for the `{self.solve_for}` that solves the start.")
        (start,) = self.start_line
        must_equal_start = is_last or len(line) == 1 or evaluator.are_equivalent(line[0], start)
        for side in line:
            if not must_equal_start and not evaluator.are_equivalent(side, line[0]):
                return Diagnosis(None, "Its sides are not equal.")
            if must_equal_start and not evaluator.are_equivalent(side, start):
                finding = Diagnosis(None, f"It does not equal `{self.start}`.")
                return finding + self.diagnose_result(evaluator, side, start)
        return None

    def _get_result(self, line: Line) -> Node | None:
        """The result that `line` states. With `solve_for`, None unless it isolates that symbol."""
        if self.solve_for is None:
            return line[-1]
        unknown_node = Node("name", value=self.solve_for)
        result = (
            line[-1] if line[0] == unknown_node else line[0] if line[-1] == unknown_node else None
        )
        return None if result is None or self._depends_on_unknown(result) else result

    def _depends_on_unknown(self, formula: Node) -> bool:
        dependents = {self.solve_for}
        for name, definition in self.scope.definitions.items():
            if definition.names & dependents:
                dependents.add(name)
        return bool(formula.names & dependents)

    def _count_steps(self, lines: Sequence[Line]) -> int:
        """Count the distinct equations, or in a chain the distinct sides, other than the start."""
        steps: set[frozenset[Node]] = set()
        for number, line in enumerate(lines, 1):
            sides = frozenset(map(normalize_formula, line))
            is_tautology = len(sides) == 1 or not any(side.names for side in line)
            if len(line) > 1 and is_tautology and number < len(lines):
                continue  # such as `w = w` or `1 + 1 = 2`
            steps |= {sides} if self.solve_for else {frozenset([side]) for side in sides}
        return len(steps - {frozenset(map(normalize_formula, self.start_line))})

    def _judge_conclusion(self, lines: Sequence[Line]) -> Verdict:
        """Judge the form of a derivation in which no line is wrong."""
        if not (step_count := self._count_steps(lines)):
            return self.create_verdict("failed", "This only restates the question.", "restatement")
        result = self._get_result(lines[-1])
        form_error = self.find_form_error(result) if result else ""
        if result is None:
            form_error = f"must be `{self.solve_for} = ...`, with the unknown only on the left."
        if form_error:
            return self.create_verdict("failed", f"The last line {form_error}", "wrong_form")
        if step_count < self.min_step_count:
            message = (
                f"Show how you reach the result: give at least {self.min_step_count} different "
                f"lines after `{self.start}`. Reordering a line does not make it different."
            )
            return self.create_verdict("failed", message, "missing_steps")
        if self.needs_solution:
            return self.create_verdict("recorded", "Every line is valid. It is marked later.")
        count = format_count(len(lines), "line")
        return self.create_verdict("passed", f"Every step follows, in {count}.")

    def find_defects(self) -> Iterator[str]:
        if self.solve_for is None:
            yield from self.find_reference_errors(self.start_line[0])
            if not self.find_form_error(self.start_line[0]):
                yield "start already has the required form. Set allowed_names or allowed_functions."
        elif self.solution is not None:
            yield from self.find_reference_errors(self.solution)
            if self._find_line_error(self._create_line_evaluator(None), self.start_line, False):
                yield f"the last line of the solution does not solve {self.start!r}."

    def to_handout(self) -> Json:
        data = super().to_handout()
        data["fields"] |= {
            "start": self.start,
            "solve_for": self.solve_for,
            "min_step_count": self.min_step_count,
        }
        return data


def split_lines(answer: Any) -> list[str]:
    """The lines of a string or of a list of strings, without blank lines and comment lines."""
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(part, str) for part in parts):
        raise FormulaError(
            f"Answer with a list of formulas, each in quotes, not {describe_value(answer)}."
        )
    lines = [line for part in parts for line in part.splitlines() if line.partition("#")[0].strip()]
    if len(lines) > MAX_LINE_COUNT:
        raise FormulaError(
            f"The derivation has {len(lines):,} lines; the maximum is {MAX_LINE_COUNT}."
        )
    return lines
