"""Recognize an answer that interprets an argument by another convention.

The reference, and then each known mistake, is run on altered arguments: ±1 labels for 0/1 labels,
λ/N for λ, a variance for a standard deviation. A handout has no functions to run, so it is skipped.
"""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..answer_key import AnswerKey
from ..cases import call_answer
from ..outcomes import copy_arguments
from ..serialization import to_plain
from ..verdict import Diagnosis
from .failure import Failure
from .known_mistakes import describe_match

# Work is counted in executed lines, not seconds, so that the message is deterministic.
MAX_SEARCH_LINES = 300_000
MAX_CALL_LINES = 100_000  # an altered argument can make a loop endless
CALL_OVERHEAD_LINES = 100
MAX_CASE_SIZE = 5000
NO_VALUE = object()

Function = Callable[..., Any]
Arguments = dict[str, Any]
Conversion = tuple[str, Callable[[Any], Any]]

SCALAR_CONVERSIONS: list[Conversion] = [
    ("is doubled. Is there a factor of 2 too many, or a ½ missing?", lambda value: 2 * value),
    ("is halved. Is there a ½ too many, or a factor of 2 missing?", lambda value: value / 2),
    ("is 0. Is its term missing?", lambda value: 0.0),
    ("is 1. Is its factor missing?", lambda value: 1.0),
    ("has the opposite sign.", lambda value: -value),
    ("is squared.", lambda value: value**2),
    ("is replaced by its square root. Is a square missing?", lambda value: abs(value) ** 0.5),
    ("is replaced by its reciprocal.", lambda value: 1 / value),
    ("is replaced by 1 minus itself.", lambda value: 1 - value),
]
INTEGER_CONVERSIONS: list[Conversion] = [
    ("is larger by 1. Is a range or a count off by one?", lambda value: value + 1),
    ("is smaller by 1. Is a range or a count off by one?", lambda value: value - 1),
]
LABEL_CONVERSIONS: list[Conversion] = [
    ("is recoded as −1 and +1. Here the labels stay 0 and 1.", lambda t: 2 * t - 1),
    ("has its classes 0 and 1 swapped.", lambda t: 1 - t),
]
VECTOR_CONVERSIONS: list[Conversion] = [
    ("is centered on its mean.", lambda values: values - values.mean(axis=0)),
    ("is standardized.", lambda values: (values - values.mean(axis=0)) / values.std(axis=0)),
    (
        "is rescaled to run from 0 to 1.",
        lambda values: (values - values.min(axis=0)) / np.ptp(values, axis=0),
    ),
    ("has the opposite sign.", lambda values: -values),
    ("is replaced by its absolute value.", np.abs),
    ("is first passed through the sigmoid.", lambda values: 1 / (1 + np.exp(-values))),
    ("is squared.", np.square),
    ("is replaced by its square root.", np.sqrt),
    ("is sorted, and the other arguments are not.", lambda values: np.sort(values, axis=0)),
    ("is in reverse order.", lambda values: values[::-1]),
    ("is transposed.", np.transpose),
    ("has its first entry set to 0.", lambda values: np.concatenate([0 * values[:1], values[1:]])),
]


@dataclass(frozen=True)
class Variant:
    """`alter` returns the arguments to replace. `description` completes "the output when …"."""

    description: str
    alter: Callable[[Arguments], Arguments]


class LineLimitExceeded(BaseException):
    """Not an Exception, so that the function being run does not catch it."""


_results: WeakKeyDictionary[AnswerKey, dict[tuple[Function, str, int], tuple[Any, int]]]
_results = WeakKeyDictionary()


def match_argument_variant(failure: Failure) -> Diagnosis | None:
    """The reference gives the answer's values for altered arguments."""
    if not _is_searchable(failure) or (solution := failure.exercise.solution) is None:
        return None
    search = _VariantSearch(failure)
    for variant in [*_list_scalar_variants(failure), *_list_array_variants(failure)]:
        if search.matches(solution, variant):
            sentence = f"{failure.subject} is what a correct function returns when "
            return Diagnosis(
                "argument_variant", sentence + variant.description, is_inconclusive=True
            )
    return None


def match_mistake_with_variant(failure: Failure) -> Diagnosis | None:
    """A known mistake gives the answer's values under a variant that is a known mistake too.

    An arbitrary variant could cancel the mistake, which the answer then does not contain.
    """
    if not _is_searchable(failure):
        return None
    search = _VariantSearch(failure)
    for variant in _list_scalar_variants(failure):
        for mistake in failure.exercise.mistakes:
            if mistake.function is None or not search.matches(mistake.function, variant):
                continue
            if equivalent := search.find_equivalent_mistake(variant):
                sentence = describe_match(failure.subject, [mistake.sentence, equivalent])
                return Diagnosis("two_mistakes", sentence, is_inconclusive=True)
    return None


def _is_searchable(failure: Failure) -> bool:
    cases = [failure.key.cases[index] for index in failure.case_indices]
    return failure.has_fractions and len(cases) > 1 and cases[0].size <= MAX_CASE_SIZE


def _list_scalar_variants(failure: Failure) -> Iterator[Variant]:
    """Variants of the numbers and the labels, in which conventions differ most often."""
    columns = _collect_arguments(failure)
    data_name = next((name for name, column in columns.items() if _are_arrays(column)), None)
    for name, column in reversed(columns.items()):  # hyperparameters tend to come last
        if all(type(value) is int for value in column):
            yield from _convert_argument(name, INTEGER_CONVERSIONS)
        elif all(type(value) is not bool and isinstance(value, int | float) for value in column):
            if data_name:
                yield from _scale_by_row_count(name, data_name)
            yield from _convert_argument(name, SCALAR_CONVERSIONS)
        elif _are_arrays(column) and all(np.isin(value, (0, 1)).all() for value in column):
            yield from _convert_argument(name, LABEL_CONVERSIONS)
        elif _are_arrays(column) and all(value.ndim == 1 and value.min() > 0 for value in column):
            yield from _convert_argument(name, SCALAR_CONVERSIONS[:2])


def _list_array_variants(failure: Failure) -> Iterator[Variant]:
    columns = _collect_arguments(failure)
    for first_column, second_column in permutations(columns, 2):
        pairs = zip(columns[first_column], columns[second_column])
        if all(_have_same_form(*pair) for pair in pairs):
            if first_column < second_column:
                swap = partial(
                    _copy_arguments, {first_column: second_column, second_column: first_column}
                )
                yield Variant(f"`{first_column}` and `{second_column}` are swapped.", swap)
            substitute = partial(_copy_arguments, {first_column: second_column})
            yield Variant(f"`{second_column}` is used in place of `{first_column}`.", substitute)
    for name, column in columns.items():
        if _are_arrays(column) and all(value.dtype.kind == "f" for value in column):
            yield from _convert_argument(name, VECTOR_CONVERSIONS)


def _collect_arguments(failure: Failure) -> dict[str, Sequence[Any]]:
    """Each parameter's value in every case."""
    return dict(zip(failure.exercise.parameters, zip(*failure.key.arguments)))


def _are_arrays(column: Sequence[Any]) -> bool:
    return all(
        isinstance(value, np.ndarray) and value.ndim and value.size and value.dtype.kind in "if"
        for value in column
    )


def _have_same_form(first: Any, second: Any) -> bool:
    if _are_arrays([first, second]):
        return bool(first.shape == second.shape)
    return isinstance(first, float) and isinstance(second, float)


def _copy_arguments(sources: dict[str, str], arguments: Arguments) -> Arguments:
    return {name: arguments[source] for name, source in sources.items()}


def _convert_argument(name: str, conversions: Sequence[Conversion]) -> Iterator[Variant]:
    def alter_arguments(convert: Callable[[Any], Any], arguments: Arguments) -> Arguments:
        return {name: convert(arguments[name])}

    for description, convert in conversions:
        yield Variant(f"`{name}` {description}", partial(alter_arguments, convert))


def _scale_by_row_count(name: str, data_name: str) -> Iterator[Variant]:
    def alter_arguments(power: int, arguments: Arguments) -> Arguments:
        return {name: arguments[name] * len(arguments[data_name]) ** power}

    for verb, power in [("divided", -1), ("multiplied", 1)]:
        description = f"`{name}` is {verb} by `len({data_name})`. Are a sum and a mean mixed up?"
        yield Variant(description, partial(alter_arguments, power))


class _VariantSearch:
    """Runs functions on altered arguments until MAX_SEARCH_LINES lines have been executed."""

    def __init__(self, failure: Failure) -> None:
        self.failure, self.line_count = failure, 0
        self.results = _results.setdefault(failure.key, {})

    def matches(self, function: Function, variant: Variant) -> bool:
        failure, index = self.failure, self.failure.smallest_index
        if self.line_count > MAX_SEARCH_LINES:
            return False
        get_value = partial(self._get_value, function, variant)
        is_candidate = failure.tolerance.is_equal(failure.values[index], get_value(index))
        return is_candidate and failure.matches(get_value)

    def find_equivalent_mistake(self, variant: Variant) -> str | None:
        """The sentence of the mistake that equals the reference under this variant."""
        failure, solution = self.failure, self.failure.exercise.solution
        assert solution is not None
        for mistake in failure.exercise.mistakes:
            if all(
                failure.tolerance.is_equal(
                    self._get_value(solution, variant, index),
                    failure.get_mistake_value(mistake, index),
                )
                for index in failure.case_indices
            ):
                return mistake.sentence
        return None

    def _get_value(self, function: Function, variant: Variant, index: int) -> Any:
        cache_key = (function, variant.description, index)
        if cache_key not in self.results:
            self.results[cache_key] = self._run_variant(function, variant, index)
        value, line_count = self.results[cache_key]
        self.line_count += line_count  # charged even if cached, or the message would vary
        return value if value is NO_VALUE else self.failure.select_part(value)

    def _run_variant(self, function: Function, variant: Variant, index: int) -> tuple[Any, int]:
        line_count = CALL_OVERHEAD_LINES

        def count_line(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal line_count
            line_count += 1
            if line_count > MAX_CALL_LINES:
                raise LineLimitExceeded
            return count_line

        arguments, previous_tracer = self.failure.get_arguments(index), sys.gettrace()
        try:
            changes = variant.alter(arguments)
            # LAPACK may not return if it is given NaN or infinity.
            if not all(np.isfinite(value).all() for value in changes.values()):
                return NO_VALUE, line_count
            altered_arguments = [*(arguments | changes).values()]
            altered_arguments = copy_arguments(
                [*altered_arguments, *self.failure.key.arguments[index][len(altered_arguments) :]]
            )
            with warnings.catch_warnings(action="ignore"):
                sys.settrace(count_line)
                try:
                    value = call_answer(function, altered_arguments)
                finally:
                    sys.settrace(previous_tracer)
            return to_plain(value), line_count
        except (Exception, LineLimitExceeded):  # the altered arguments may be invalid
            return NO_VALUE, line_count
