"""The answer types of generated problems. A further type subclasses `ProblemAnswer`."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any, Self

import numpy as np

from .._utils.formatting import format_number
from .._utils.typed_numbers import parse_typed_number
from ..checking.diagnosis.known_mistakes import describe_match
from ..checking.items import Choice
from ..checking.items.question import parse_letter
from ..checking.verdict import Verdict
from ..errors import LecturelibError

MAX_ANSWER_LENGTH = 1000
# Tried in order. A bare comma is last, because it may be a decimal mark.
VALUE_SEPARATORS = (r"\s*[;\n]\s*", r",\s+", r"\s+", ",")


@dataclass(frozen=True)
class WrongAnswer:
    """A known mistake and the answer that it gives."""

    name: str  # becomes `Verdict.mistake`
    value: Any  # a number, a sequence with one number for each label, or the text of an option
    sentence: str  # plain text, in which `backticks` mark code


class ProblemAnswer(ABC):
    """The correct answer to a problem, and the rule that judges a typed one."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The correct answer as plain text, which `check_text` passes."""

    @property
    @abstractmethod
    def instructions(self) -> str:
        """Markdown that ends the prompt: the options, or the format and the tolerance."""

    @abstractmethod
    def check_text(self, problem_name: str, text: str) -> Verdict:
        """Judge `text`, which is not blank. Text that cannot be parsed has the status "error"."""

    @property
    def labels(self) -> tuple[str, ...]:
        """One plain-text label for each input field. A single field may have the label ""."""
        return ("",)

    @property
    def is_ambiguous(self) -> bool:
        """Whether a known mistake gives the correct answer, so the problem must be redrawn."""
        return False

    def shuffle_options(self, rng: np.random.Generator) -> Self:
        return self


@dataclass(frozen=True)
class AnswerTolerance:
    relative: float
    absolute: float
    description: str  # a sentence of the prompt

    def get_margin(self, expected: float) -> float:
        """The largest accepted absolute error, including floating-point noise."""
        return max(self.relative * abs(expected), self.absolute) + 1e-9

    def format_number(self, value: float) -> str:
        """Use 4 significant digits, or more if rounding would use up half of the margin."""
        texts = (format_number(value, digits) for digits in (4, 6, 10))
        margin = self.get_margin(value) / 2
        return next((text for text in texts if abs(float(text) - value) <= margin), repr(value))


TWO_DECIMALS = AnswerTolerance(
    0.01, 0.005, "Round to two or more decimal places; an error of up to 1% is also accepted."
)
THREE_DIGITS = AnswerTolerance(
    0.01, 0, "Round to three or more significant digits; an error of up to 1% is accepted."
)
EXACT = AnswerTolerance(0, 0, "Do not round.")


@dataclass(frozen=True)
class NumberAnswer(ProblemAnswer):
    """One number, or several numbers by plain-text label: `{"w": 2, "b": -1}`."""

    value: float | Mapping[str, float]
    mistakes: Sequence[WrongAnswer] = ()
    tolerance: AnswerTolerance = TWO_DECIMALS

    def __post_init__(self) -> None:
        values = self.values
        if not values or len(values) != len(self.labels) or not all(map(math.isfinite, values)):
            raise LecturelibError(
                f"value must be a finite number or a dict of them, but it is {self.value}."
            )
        # A mistake that divides by zero in this instance gives no answer that can be typed.
        mistakes = map(self._normalize_mistake, self.mistakes)
        finite_mistakes = tuple(m for m in mistakes if all(map(math.isfinite, _to_floats(m.value))))
        object.__setattr__(self, "mistakes", finite_mistakes)

    def _normalize_mistake(self, mistake: WrongAnswer) -> WrongAnswer:
        """Convert the mistake's value to a float, or to a tuple in the order of `labels`."""
        value = mistake.value
        if isinstance(value, Mapping):
            value = [value[label] for label in self.labels if label in value]
        values = _to_floats(value)
        if len(values) != len(self.labels):
            raise LecturelibError(
                f"The mistake {mistake.name!r} has {len(values)} values; "
                f"the answer has {len(self.labels)}."
            )
        return WrongAnswer(mistake.name, values if len(values) > 1 else values[0], mistake.sentence)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.value) if isinstance(self.value, Mapping) else ("",)

    @property
    def values(self) -> tuple[float, ...]:
        """The correct numbers, in the order of `labels`."""
        return _to_floats(self.value)

    @property
    def text(self) -> str:
        return self.format_values(self.values)

    @property
    def instructions(self) -> str:
        labels = ", ".join(f"`{label}`" for label in self.labels)
        request = f"Give {labels}, in that order." if len(self.labels) > 1 else "Give one number."
        return f"{request} {self.tolerance.description}"

    @property
    def is_ambiguous(self) -> bool:
        """The accepted interval of a mistake must not overlap that of the answer."""
        return any(
            all(
                abs(wrong_value - correct_value)
                <= sum(map(self.tolerance.get_margin, (wrong_value, correct_value)))
                for wrong_value, correct_value in zip(_to_floats(mistake.value), self.values)
            )
            for mistake in self.mistakes
        )

    def format_values(self, value: Any) -> str:
        """The text of the answer's value, or of a mistake's."""
        numbers = map(self.tolerance.format_number, _to_floats(value))
        return "; ".join(
            f"{label} = {number}" if label else number
            for label, number in zip(self.labels, numbers)
        )

    def check_text(self, problem_name: str, text: str) -> Verdict:
        try:
            actual = [parse_typed_number(part) for part in self._split_text(text)]
        except LecturelibError as error:
            return Verdict(problem_name, "error", 1, str(error))
        prefix = f"You answered {self.format_values(actual)}."
        matches = self._compare_values(actual, self.values)
        if all(matches):
            return Verdict(problem_name, "passed", 1, f"{prefix} That is correct.")
        for mistake in self.mistakes:
            if all(self._compare_values(actual, _to_floats(mistake.value))):
                message = f"{prefix} {describe_match('That', [mistake.sentence])}"
                return Verdict(problem_name, "failed", 1, message, mistake.name)
        wrong_labels = ", ".join(label for label, match in zip(self.labels, matches) if not match)
        finding = f"Only part is correct: check {wrong_labels}." if any(matches) else ""
        finding = self._diagnose_format(actual) or finding
        finding = finding or "That is not it. Work it through step by step."
        return Verdict(problem_name, "failed", 1, f"{prefix} {finding}")

    def _diagnose_format(self, actual: Sequence[float]) -> str:
        """A sentence if `actual` is the answer in percent or rounded too coarsely, else ""."""
        is_fraction = all(0 <= value <= 1 for value in self.values)
        if is_fraction and all(self._compare_values([a / 100 for a in actual], self.values)):
            return "That is 100 times the answer. If it is a percentage, add `%`."
        matches = self._compare_values(actual, self.values)
        if all(
            match or (a != 0 and any(a == round(e, digits) for digits in (1, 2, 3)))
            for match, a, e in zip(matches, actual, self.values)
        ):
            return f"That is close, but not precise enough. {self.tolerance.description}"
        return ""

    def _compare_values(self, actual: Sequence[float], expected: Sequence[float]) -> list[bool]:
        return [abs(a - e) <= self.tolerance.get_margin(e) for a, e in zip(actual, expected)]

    def _split_text(self, text: str) -> list[str]:
        """Return one text for each label, from `1; 2`, `(1, 2)`, `1 2` or `b = 2, w = 1`."""
        if len(text) > MAX_ANSWER_LENGTH:
            raise LecturelibError(
                f"The answer has {len(text):,} characters; the maximum is {MAX_ANSWER_LENGTH:,}."
            )
        text = text.strip()
        if len(self.labels) == 1:
            return [re.sub(r"^[^\W\d]\w*\s*=", "", text)]
        labels = [label.lower() for label in self.labels]
        label_pattern = "|".join(map(re.escape, labels))
        start, *segments = re.split(rf"(?<!\w)({label_pattern})\s*[=:]", text.lower())
        if not start and sorted(segments[::2]) == sorted(labels):
            by_label = dict(zip(segments[::2], segments[1::2]))
            return [by_label[label].strip(",; \n") for label in labels]
        if brackets := re.fullmatch(r"\(([^()]*)\)|\[(.*)\]", text):
            text = brackets[1] or brackets[2] or ""
        for separator in VALUE_SEPARATORS:
            if len(parts := re.split(separator, text.strip())) == len(labels):
                return parts
        raise LecturelibError(
            f"Give {len(labels)} numbers, separated by semicolons: {'; '.join(self.labels)}."
        )


@dataclass(frozen=True)
class ChoiceAnswer(ProblemAnswer):
    """One correct option in Markdown. Each mistake's `value` is a wrong option."""

    value: str
    mistakes: Sequence[WrongAnswer]
    # In display order. By default the options are shuffled when the problem is generated.
    options: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.mistakes) < len(ascii_lowercase):
            raise LecturelibError(f"mistakes has {len(self.mistakes)} options; expected 1 to 25.")
        if self.options and sorted(self.options) != sorted(self._list_options()):
            raise LecturelibError(f"options must order {self._list_options()}: {self.options}.")

    def _list_options(self) -> list[str]:
        return [self.value, *(mistake.value for mistake in self.mistakes)]

    @property
    def options_by_letter(self) -> dict[str, str]:
        return dict(zip(ascii_lowercase, self.options or self._list_options()))

    @property
    def text(self) -> str:
        return next(key for key, option in self.options_by_letter.items() if option == self.value)

    @property
    def instructions(self) -> str:
        lines = [f"({letter}) {option}" for letter, option in self.options_by_letter.items()]
        return "\n\n".join([*lines, "Give one letter."])

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self._list_options())) <= len(self.mistakes)

    def shuffle_options(self, rng: np.random.Generator) -> Self:
        options = self._list_options()
        shuffled_options = [options[index] for index in rng.permutation(len(options))]
        return replace(self, options=tuple(self.options or shuffled_options))

    def check_text(self, problem_name: str, text: str) -> Verdict:
        options, letter = self.options_by_letter, parse_letter(text.strip().strip("\"'"))
        if letter not in options:  # The option's text, such as "line 3", is accepted too.
            letter = next((key for key in options if options[key].lower() == letter), letter)
        if letter not in options:
            return Verdict(problem_name, "error", 1, f"Give one letter: {', '.join(options)}.")
        mistake = next((m for m in self.mistakes if m.value == options[letter]), None)
        explanations = {letter: mistake.sentence if mistake else "That is correct."}
        item = Choice(problem_name, right=self.text, explanations=explanations)
        return replace(item.judge(letter), mistake=mistake.name if mistake else None)


def _to_floats(value: Any) -> tuple[float, ...]:
    if isinstance(value, float):
        return (float(value),)
    values = list(value.values()) if isinstance(value, Mapping) else value
    return tuple(np.asarray(values, dtype=float).ravel().tolist())
