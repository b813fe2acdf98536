"""A question whose answer is a variable: an array, a Series, a DataFrame, a string or a list."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from ..comparing import Tolerance, describe_value, unbox_scalars
from ..labels import describe_axes, describe_label_difference, format_with_labels
from ..outcomes import Outcome, run_case
from ..serialization import encode
from ..verdict import Verdict
from .base import AnswerLoader, Item, Json

MAX_SHOWN_LENGTH = 1500  # characters of one value


@dataclass(eq=False)
class Value(Item):
    kind = "value"

    tolerance: Tolerance = Tolerance()
    ignore_case: bool = False
    expected: Outcome | None = None  # from the solution; a handout has none

    @property
    def stub_lines(self) -> list[str]:
        return [f"{self.name} = ...  # Replace ... with your answer."]

    @property
    def needs_solution(self) -> bool:
        return self.expected is None

    @property
    def may_change_after_check(self) -> bool:
        """A word or a number can be guessed, so a second value must not be a second attempt."""
        return not (self.expected and isinstance(self.expected.value, str | int | float))

    def set_solution(self, solution: Any) -> None:
        self.expected = run_case(lambda: solution, ())

    def set_expected_outcome(self, outcome: Outcome) -> None:
        self.expected = outcome

    def judge(self, answer: Any) -> Verdict:
        return self.judge_outcomes([run_case(lambda: answer, ())], None)

    def judge_outcomes(self, outcomes: list[Outcome], seed: int | None) -> Verdict:
        (outcome,) = outcomes
        if outcome.error:
            return self.create_error_verdict(outcome)
        if outcome.value is None:
            message = "Replace ... with your answer, then run both cells."
            return self.create_verdict("not attempted", message)
        if self.expected is None:
            message = f"Your answer, {_describe_outcome(outcome)}, is marked later."
            return self.create_verdict("recorded", message)
        if not (difference := self._describe_difference(outcome, self.expected)):
            return self.create_verdict("passed", "It has the expected value.")
        shown_outcomes = {"You gave": outcome}
        shown_outcomes |= {"Expected": self.expected} if self.lesson_options.reveal else {}
        evidence = "\n".join(
            f"{label}: {format_with_labels(shown.value, shown.labels)[:MAX_SHOWN_LENGTH]}".replace(
                "\n", "\n" + " " * 10
            )
            for label, shown in shown_outcomes.items()
        )
        return replace(self.create_verdict("failed", difference), evidence=evidence)

    def explain_untestable(self, describe_error: Callable[[Exception], str]) -> str:
        value = self.expected and self.expected.value
        if value is None or '{"other": ' in json.dumps(encode(value)):
            return f"its solution is {describe_value(value)}, which cannot be compared."
        return ""

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        """Grading the worked edition shows whether the value is reproducible."""
        return iter(())

    def to_handout(self) -> Json:
        return super().to_handout() | {"hints": list(self.hints)}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"], data["hints"])

    def _describe_difference(self, actual: Outcome, expected: Outcome) -> str:
        reveal = self.lesson_options.reveal
        if difference := describe_label_difference(actual.labels, expected.labels, reveal):
            return difference
        value = unbox_scalars(actual.value, expected.value)
        if self.tolerance.is_equal(
            self._normalize_text(value), self._normalize_text(expected.value)
        ):
            return ""
        if describe_value(value) == describe_value(expected.value):
            return "Your answer differs from the expected value."
        expected_form = _describe_outcome(expected) if reveal else "another type or shape"
        return f"Your answer is {_describe_outcome(actual)}; expected {expected_form}."

    def _normalize_text(self, value: Any) -> Any:
        if isinstance(value, str):
            return value.strip().casefold() if self.ignore_case else value.strip()
        if isinstance(value, list | tuple):
            return type(value)(map(self._normalize_text, value))
        return value


def _describe_outcome(outcome: Outcome) -> str:
    if axes := outcome.labels.get(""):
        return describe_axes(axes)
    return describe_value(outcome.value)
