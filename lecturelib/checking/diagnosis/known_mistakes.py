"""Recognize an exercise's known mistakes, alone or in pairs, by their outputs.

Equal outputs do not prove equal code. A mistake's sentence is therefore always quoted, after a
statement of how well the outputs match, and never asserted of the student's code.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from ...arrays import Array
from ..answer_key import AnswerKey, Mistake
from ..comparing import as_floats, as_parts
from ..items import Exercise
from ..outcomes import Outcome
from ..verdict import Diagnosis
from .error_messages import describe_error
from .failure import Failure, are_distinctive, flatten_numbers
from .value_patterns import describe_constant

MIN_FAILING_CASES = 3  # for a match on values that are not distinctive, such as counts


def describe_match(subject: str, sentences: Sequence[str]) -> str:
    quotes = " and ".join(f"“{sentence}”" for sentence in sentences)
    source = "a known mistake" if len(sentences) == 1 else "two known mistakes combined"
    return f"{subject} matches the output of {source}: {quotes}"


def _find_matching_mistake(
    exercise: Exercise, key: AnswerKey, outcomes: Sequence[Outcome]
) -> Mistake | None:
    """The first mistake with the same value, exception and side effects on every case."""
    is_same_value = exercise.tolerance.strict.is_equal
    for mistake in exercise.mistakes:
        if all(
            (actual.error, actual.message, actual.mutated_indices)
            == (mistake_outcome.error, mistake_outcome.message, mistake_outcome.mutated_indices)
            and is_same_value(actual.value, mistake_outcome.value)
            for actual, mistake_outcome in zip(outcomes, key.iterate_outcomes(mistake))
        ):
            return mistake
    return None


def identify_mistake(failure: Failure) -> Mistake | None:
    """The mistake that partial credit is given for. It depends on the outputs alone."""
    return (
        _find_exact_mistake(failure)
        or _find_verifier_mistake(failure)
        or _find_edge_case_mistake(failure)
    )


def match_mistake(failure: Failure) -> Diagnosis | None:
    """A mistake with the same outcomes, where chance is unlikely to explain that."""
    mistake = _find_exact_mistake(failure)
    if mistake is None or failure.outcome.error or describe_constant(failure.actual):
        return None
    # A passing case is no evidence: every mistake that passes it gives the same value.
    wrong_values = [failure.values[index] for index in failure.failing_indices]
    if len(wrong_values) < MIN_FAILING_CASES and not are_distinctive(wrong_values):
        return None
    return Diagnosis(mistake.name, describe_match("On every case, your result", [mistake.sentence]))


def suggest_mistake(failure: Failure) -> Diagnosis | None:
    """A mistake with the same outcomes, which are of a kind that many mistakes share."""
    return _format_suggestion(failure, _find_exact_mistake(failure))


def suggest_verifier_mistake(failure: Failure) -> Diagnosis | None:
    return _format_suggestion(failure, _find_verifier_mistake(failure))


def suggest_edge_case_mistake(failure: Failure) -> Diagnosis | None:
    return _format_suggestion(failure, _find_edge_case_mistake(failure))


def match_mistake_values(failure: Failure) -> Diagnosis | None:
    """The only mistake that gives the same values, in the compared part and cases."""
    matches = {
        mistake.sentence: mistake
        for mistake in (failure.exercise.mistakes if failure.is_distinctive else [])
        if failure.matches(partial(failure.get_mistake_value, mistake))
    }
    if len(matches) != 1:
        return None
    sentence = describe_match(failure.subject, list(matches))
    if _changes_other_parts(failure, *matches.values()):
        sentence += " That mistake also changes other values; only this one is compared here."
    return Diagnosis("known_in_part", sentence)


def _changes_other_parts(failure: Failure, mistake: Mistake) -> bool:
    """Whether `mistake` is also wrong in a part of the tuple other than the compared one."""
    if failure.position is None:
        return False
    part_count = len(as_parts(failure.key.expected[failure.smallest_index]) or [])
    other_parts = [replace(failure, position=i) for i in range(part_count) if i != failure.position]
    return not all(
        failure.tolerance.is_equal(part.get_mistake_value(mistake, index), part.get_expected(index))
        for part in other_parts
        for index in failure.case_indices
    )


def match_mistake_pair(failure: Failure) -> Diagnosis | None:
    """The only two mistakes whose errors, added or multiplied, give the answer's error."""
    if not failure.has_fractions:
        return None
    mistakes = failure.exercise.mistakes
    actual = dict(zip(failure.case_indices, map(flatten_numbers, failure.actual)))
    expected = dict(zip(failure.case_indices, map(flatten_numbers, failure.expected)))
    if any(actual[index].shape != expected[index].shape for index in actual):
        return None

    @cache
    def get_numbers(mistake: Mistake, index: int) -> Array:
        numbers = flatten_numbers(failure.get_mistake_value(mistake, index))
        return numbers if numbers.shape == expected[index].shape else expected[index] * np.nan

    def is_combination(first_mistake: Mistake, second_mistake: Mistake, is_product: bool) -> bool:
        for index, correct_values in expected.items():
            left, right = get_numbers(first_mistake, index), get_numbers(second_mistake, index)
            combined_values = left + right - correct_values
            if is_product:
                combined_values = np.where(
                    correct_values == 0, combined_values, left * right / correct_values
                )
            if not np.isfinite(combined_values).all() or not failure.tolerance.is_close(
                actual[index], combined_values
            ):
                return False
        # Proportional errors are one fault, whose size can be split in many ways.
        errors = [
            np.concatenate([get_numbers(mistake, index) - expected[index] for index in expected])
            for mistake in (first_mistake, second_mistake)
        ]
        return bool(np.linalg.matrix_rank(errors, rtol=1e-9) == 2)

    candidates = [
        mistake
        for mistake in mistakes
        if not any(
            all(
                failure.tolerance.is_close(get_numbers(mistake, index), side[index])
                for index in side
            )
            for side in (expected, actual)
        )
    ]
    pairs = {
        (first_mistake.sentence, second_mistake.sentence)
        for first_mistake, second_mistake in combinations(candidates, 2)
        if is_combination(first_mistake, second_mistake, False)
        or is_combination(first_mistake, second_mistake, True)
    }
    if len(pairs) != 1:
        return None
    return Diagnosis("two_mistakes", describe_match(failure.subject, pairs.pop()))


def _find_exact_mistake(failure: Failure) -> Mistake | None:
    # A stub returns a constant, as many mistakes do.
    is_stub = failure.reading.unused_arguments or failure.reading.placeholder_lines
    if is_stub and describe_constant(failure.actual):
        return None
    return _find_matching_mistake(failure.exercise, failure.key, failure.outcomes)


def _find_verifier_mistake(failure: Failure) -> Mistake | None:
    name = failure.case_errors[failure.smallest_index]
    return next((mistake for mistake in failure.exercise.mistakes if mistake.name == name), None)


def _find_edge_case_mistake(failure: Failure) -> Mistake | None:
    notes = {failure.key.cases[index].note for index in failure.failing_indices}
    mistakes = failure.exercise.mistakes
    return next((item for item in mistakes if item.only_when and notes == {item.only_when}), None)


def _format_suggestion(failure: Failure, mistake: Mistake | None) -> Diagnosis | None:
    if mistake is None:
        return None
    sentence = (
        f"One known mistake that fails in the same way, which may not be yours: "
        f"“{mistake.sentence}”"
    )
    if failure.outcome.error:
        sentence = f"{describe_error(failure.outcome)} {sentence}"
    elif (value := as_floats(failure.outcome.value)) is not None and np.isnan(value).any():
        sentence = f"Your result contains NaN. {sentence}"
    return Diagnosis(mistake.name, sentence, is_inconclusive=True)
