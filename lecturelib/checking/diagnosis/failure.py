"""The input of a diagnoser: a failed answer's outcomes beside the expected values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ...arrays import Array
from ..answer_key import AnswerKey, Mistake
from ..code_reading import CodeAnalysis
from ..comparing import Tolerance, as_floats, as_parts
from ..items import Exercise
from ..outcomes import Outcome
from ..verdict import Diagnosis

MIN_DISTINCT_VALUES = 6
MIN_MINORITY_LABELS = 15  # entries that differ from the most frequent value

ValueGetter = Callable[[int], Any]  # case index -> a value for that case


@dataclass(frozen=True)
class Failure:
    """An answer that fails at least one case.

    A diagnoser compares `values` with the expected values on `case_indices`. Both can be narrowed,
    to some of the cases or to the part at `position` of a returned tuple.
    """

    exercise: Exercise
    key: AnswerKey
    outcomes: Sequence[Outcome]
    case_errors: Sequence[str | None]  # None if the case passes, else the verifier's message or ""
    smallest_index: int  # the failing case that the verdict shows
    case_indices: Sequence[int]
    values: Sequence[Any]  # by case index
    position: int | None = None

    @property
    def failing_indices(self) -> list[int]:
        return [index for index in self.case_indices if self.case_errors[index] is not None]

    @property
    def outcome(self) -> Outcome:
        return self.outcomes[self.smallest_index]

    @property
    def reading(self) -> CodeAnalysis:
        return self.outcomes[0].reading

    @property
    def subject(self) -> str:
        """The name of the compared value, as the start of a sentence."""
        if self.position is None:
            return "Your result"
        names = self.exercise.returns
        is_named = self.position < len(names)
        return f"`{names[self.position]}`" if is_named else f"Value {self.position + 1}"

    @cached_property
    def tolerance(self) -> Tolerance:
        return self.exercise.tolerance.strict

    @cached_property
    def actual(self) -> list[Any]:
        return [self.values[index] for index in self.case_indices]

    @cached_property
    def expected(self) -> list[Any]:
        return [self.get_expected(index) for index in self.case_indices]

    @cached_property
    def is_correct(self) -> bool:
        return all(map(self.exercise.tolerance.is_equal, self.actual, self.expected))

    @cached_property
    def is_distinctive(self) -> bool:
        return are_distinctive(self.actual)

    @cached_property
    def has_fractions(self) -> bool:
        """Stronger than `is_distinctive`, for a search that tries hundreds of explanations."""
        numbers = [  # a value chosen from the arguments has few possibilities
            np.setdiff1d(flatten_numbers(self.values[i]), flatten_numbers(self.key.arguments[i]))
            for i in self.case_indices
        ]
        return _has_fractions(np.concatenate(numbers))

    def get_expected(self, index: int) -> Any:
        return self.select_part(self.key.expected[index])

    def get_arguments(self, index: int) -> dict[str, Any]:
        return dict(zip(self.exercise.parameters, self.key.arguments[index]))

    def get_mistake_value(self, mistake: Mistake, index: int) -> Any:
        return self.select_part(next(islice(self.key.iterate_outcomes(mistake), index, None)).value)

    def select_part(self, value: Any) -> Any:
        if self.position is None:
            return value
        parts = as_parts(value) or []
        return parts[self.position] if self.position < len(parts) else None

    def matches(self, get_value: ValueGetter) -> bool:
        """Whether `get_value` gives the answer's value on every case. Stops at a mismatch."""
        return all(
            self.tolerance.is_equal(self.values[index], get_value(index))
            for index in self.case_indices
        )

    def restrict_to_ordinary_cases(self) -> "Failure | None":
        """None unless that leaves several cases, with the smallest failing one among them."""
        indices = self.key.regular_indices
        is_usable = self.smallest_index in indices and len(indices) > 1
        return replace(self, case_indices=indices) if is_usable else None


Diagnoser = Callable[[Failure], Diagnosis | None]


def run_diagnosers(diagnosers: Iterable[Diagnoser], failure: Failure) -> Diagnosis | None:
    """The result of the first diagnoser that applies."""
    return next(filter(None, (diagnoser(failure) for diagnoser in diagnosers)), None)


def flatten_numbers(value: Any) -> Array:
    """Every number in a possibly nested value, as one vector."""
    if (array := as_floats(value)) is not None:
        return array.ravel()
    return np.concatenate([[], *map(flatten_numbers, as_parts(value) or [])])


def _has_fractions(numbers: Array) -> bool:
    return len(np.unique(numbers[np.abs(numbers - np.round(numbers, 1)) > 1e-9])) > 2


def are_distinctive(values: Sequence[Any]) -> bool:
    """Whether different code is unlikely to return these values by chance."""
    numbers = flatten_numbers(list(values))
    distinct, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    return bool(
        _has_fractions(distinct)
        or len(np.unique(np.round(distinct, 6))) >= MIN_DISTINCT_VALUES
        or counts.sum() - counts.max(initial=0) >= MIN_MINORITY_LABELS
    )
