"""A question whose answer is one number."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from ..._utils.formatting import format_value
from ...errors import LecturelibError
from ..verdict import Verdict
from .question import Question, parse_number


@dataclass(eq=False)
class Number(Question):
    right: float = 0.0
    explanation: str = ""
    wrong: dict[float, str] = field(default_factory=dict)  # explanations, by wrong value
    rtol: float | None = None  # by default 0 if `right` is an integer, otherwise 1%

    @property
    def explained_wrong_answers(self) -> dict[float, str]:
        return self.wrong

    @property
    def needs_solution(self) -> bool:
        return math.isnan(self.right)

    def set_solution(self, solution: Any) -> None:
        if not isinstance(solution, Real):
            raise LecturelibError("it is not a number")
        self.right = float(solution)

    def judge_valid_answer(self, answer: Any) -> Verdict:
        number = parse_number(answer)
        assert number is not None
        prefix = f"You answered {format_value(number)}."
        if self._is_close(number, self.right):
            return self.create_verdict("passed", f"{prefix} {self.explanation}")
        expected = f"The expected value is {format_value(self.right)}. {self.explanation}".strip()
        suffix = f" {expected}" if self.lesson_options.reveal else ""
        for value, explanation in self.wrong.items():
            if self._is_close(number, value):
                mistake = f"answered_{value:g}"
                return self.create_verdict("failed", f"{prefix} {explanation}{suffix}", mistake)
        message = prefix + (suffix or " That is not it. Work it through step by step.")
        return self.create_verdict("failed", message)

    def _is_close(self, actual: float, expected: float) -> bool:
        rtol = 0.01 * bool(self.right % 1) if self.rtol is None else self.rtol
        return math.isclose(actual, expected, rel_tol=max(rtol, 1e-9), abs_tol=1e-12)
