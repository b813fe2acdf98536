"""A question whose answer is one formula, such as "X.T @ (X @ w - t) / N"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...errors import LecturelibError
from ..comparing import describe_value
from ..formulas import FormulaError, Node, parse_formula, typeset_formula
from ..verdict import Verdict
from .symbolic import SymbolicQuestion


@dataclass(eq=False, kw_only=True)
class FormulaQuestion(SymbolicQuestion):
    kind = "formula"

    expected: str | None = None  # private; a handout validates the answer and records it

    @property
    def answer_format(self) -> str:
        return "a formula, in quotes"

    @property
    def needs_solution(self) -> bool:
        return self.expected is None

    def set_solution(self, solution: Any) -> None:
        if not isinstance(solution, str):
            raise LecturelibError("it is not a formula in quotes")
        self.expected = solution

    def list_references(self) -> list[Node]:
        return [] if self.expected is None else [parse_formula(self.expected)]

    def judge_typed_answer(self, answer: Any, seed: int | None) -> Verdict:
        if not isinstance(answer, str):
            message = f"Answer with {self.answer_format}, not {describe_value(answer)}."
            return self.create_verdict("error", message)
        latex: tuple[str, ...] = ()
        try:
            formula = parse_formula(answer)
            latex = (typeset_formula(self.scope, [formula]),)
            verdict = self._judge_formula(formula, seed)
        except FormulaError as error:
            verdict = self.create_verdict("error", str(error), "invalid_formula")
        return replace(verdict, latex_lines=latex)

    def _judge_formula(self, formula: Node, seed: int | None) -> Verdict:
        evaluator = self.create_evaluator(seed)
        evaluator.evaluate(formula)
        if form_error := self.find_form_error(formula):
            return self.create_verdict("failed", f"Your formula {form_error}", "wrong_form")
        if self.expected is None:
            return self.create_verdict("recorded", "Your formula is valid. It is marked later.")
        expected = parse_formula(self.expected)
        if evaluator.are_equivalent(formula, expected):
            message = f"Your formula is correct on all {len(evaluator.cases)} random inputs."
            return self.create_verdict("passed", message)
        diagnosis = self.diagnose_result(evaluator, formula, expected)
        message = f"Your formula differs from the expected one. {diagnosis.sentence}"
        return self.create_verdict("failed", message.strip(), diagnosis.name)

    def find_defects(self) -> Iterator[str]:
        if self.expected is not None:
            yield from self.find_reference_errors(parse_formula(self.expected))
