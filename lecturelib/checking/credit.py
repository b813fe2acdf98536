"""Partial credit: by part of the result, by group of cases, or for a known mistake."""

from collections.abc import Collection, Iterable, Iterator

from .answer_key import AnswerKey
from .comparing import as_parts
from .items import Exercise
from .outcomes import Outcome


def compute_partial_credit(
    exercise: Exercise,
    key: AnswerKey,
    outcomes: list[Outcome],
    failing_indices: Collection[int],
    mistake: object,
) -> float:
    """The maximum over the three credit schemes, which are never added to each other."""
    if not exercise.credit:
        return 0
    failed_groups = {key.cases[index].group for index in failing_indices}
    passed_groups = {case.group for case in key.cases} - failed_groups
    schemes = (_find_correct_parts(exercise, key, outcomes), passed_groups, [str(mistake)])
    return max(_sum_credit(exercise, names) for names in schemes)


def validate_credit(exercise: Exercise) -> Iterator[str]:
    credit, groups = exercise.credit, {case.group for case in exercise.key().cases} - {""}
    mistakes = {mistake.name for mistake in exercise.mistakes}
    for name in credit.keys() - {*exercise.returns, *groups, *mistakes}:
        yield f"the credit for {name!r} names no part in `returns`, group of cases or mistake."
    if exercise.verifier and credit.keys() & set(exercise.returns):
        yield "parts cannot be compared one by one where there is a `verify`."
    schemes = [exercise.returns, groups, *([name] for name in mistakes)]
    max_credit = max(_sum_credit(exercise, names) for names in schemes)
    if max_credit > exercise.points or min(credit.values(), default=0) < 0:
        yield f"its credit must add up to between 0 and its {exercise.points:g} points."


def _sum_credit(exercise: Exercise, names: Iterable[str]) -> float:
    return sum(exercise.credit.get(name, 0) for name in names)


def _find_correct_parts(
    exercise: Exercise, key: AnswerKey, outcomes: list[Outcome]
) -> Iterator[str]:
    """The names in `exercise.returns` whose value is correct in every case."""
    results = []
    for outcome in outcomes:
        parts = None if outcome.error or outcome.mutated_indices else as_parts(outcome.value)
        if not parts or len(parts) != len(exercise.returns):
            return
        results.append(parts)
    for index, name in enumerate(exercise.returns):
        if all(
            exercise.tolerance.is_equal(actual[index], expected[index])
            for actual, expected in zip(results, key.expected)
        ):
            yield name
