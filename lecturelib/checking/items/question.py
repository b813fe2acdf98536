"""The base class of concept questions, which are answered by assigning to a variable."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from ..._utils.formatting import format_value
from ..._utils.number_parsing import AmbiguousNumberError
from ..._utils.typed_numbers import parse_typed_number
from ...errors import LecturelibError
from ..comparing import as_floats, describe_value
from ..serialization import to_plain
from ..verdict import Verdict
from .base import AnswerLoader, Item, Json


@dataclass(eq=False)
class Question(Item):
    """A handout uses this class itself, which validates an answer's format and records it."""

    kind = "question"

    options: list[str] = field(default_factory=list, kw_only=True)  # letters; empty for a number

    @property
    def answer_format(self) -> str:
        return "a letter, in quotes" if self.options else "a number"

    @property
    def stub_lines(self) -> list[str]:
        return [f"{self.name} = ...  # Replace ... with {self.answer_format}."]

    @property
    def solution_comment(self) -> str:
        """nbgrader removes the solution, so the variable's name is repeated above it."""
        return f"# Answer with {self.name} = {self.answer_format}."

    @property
    def explained_wrong_answers(self) -> Mapping[Any, str]:
        return {}

    def judge(self, answer: Any) -> Verdict:
        answer = to_plain(answer)
        if answer is None or (isinstance(answer, str) and answer.strip() in ("", "...")):
            message = "Replace ... with your answer, then run both cells."
            return self.create_verdict("not attempted", message)
        if message := self.find_format_error(answer):
            return self.create_verdict("error", message)
        return self.judge_valid_answer(answer)

    def find_format_error(self, answer: Any) -> str:
        if self.options and parse_letter(answer) not in self.options:
            options = ", ".join(f'"{letter}"' for letter in self.options)
            return f"Answer with one letter, in quotes: {options}."
        if not self.options and parse_number(answer) is None:
            return _explain_invalid_number(answer)
        return ""

    def judge_valid_answer(self, answer: Any) -> Verdict:
        message = f"Your answer, {format_value(answer)}, is marked later."
        return self.create_verdict("recorded", message)

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        for answer, explanation in self.explained_wrong_answers.items():
            verdict = self.judge(answer)
            if verdict.status != "failed" or explanation not in verdict.message:
                yield f"the wrong answer {answer!r} does not get its explanation. {verdict.message}"

    def to_handout(self) -> Json:
        return super().to_handout() | {"hints": list(self.hints), "options": self.options}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"], data["hints"], options=data["options"])


def parse_letter(answer: Any) -> str:
    return answer.strip(" ().").lower() if isinstance(answer, str) else ""


def parse_number(answer: Any) -> float | None:
    """Accepts a number, a one-element array, or a string such as "0,5", "1/2" or "50%"."""
    if isinstance(answer, str):
        with suppress(ValueError):
            return float(answer)  # includes "inf", which `parse_typed_number` rejects
        with suppress(LecturelibError):
            return parse_typed_number(answer)
        return None
    array = as_floats(answer)
    return float(array.item()) if array is not None and array.size == 1 else None


def _explain_invalid_number(answer: Any) -> str:
    if isinstance(answer, str):
        with suppress(LecturelibError):
            try:
                parse_typed_number(answer)
            except AmbiguousNumberError as error:
                return str(error)
    return f"Answer with a single number, not {describe_value(answer)}."
