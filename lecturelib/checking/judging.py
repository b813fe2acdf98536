"""From an answer's outcomes to a verdict, for the notebook, `check` and `grade` alike."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .answer_key import AnswerKey
from .cases import Case
from .credit import compute_partial_credit
from .diagnosis import NOT_IMPLEMENTED_ERROR, Failure, diagnose
from .diagnosis.known_mistakes import identify_mistake
from .evidence import format_failing_case, format_result
from .forbidding import is_library_name
from .items import Exercise
from .labels import describe_label_difference
from .outcomes import Outcome, run_cases
from .verdict import EARLIER_FUNCTION, Diagnosis, Status, Verdict, format_count, format_names

__all__ = [
    "NOT_IMPLEMENTED_ERROR",
    "attribute_to_helpers",
    "check_function",
    "is_accepted",
    "judge",
]

HELPER_ADVICE = "Start there, then check this one again: it may need no change."
# An answer with one of these diagnoses still returns correct values to its callers.
CORRECT_VALUE_DIAGNOSES = ("overflows", "ignores_rng", "calls_library")


def check_function(exercise: Exercise, function: Callable[..., Any]) -> Verdict:
    def check_without_helpers(item: Exercise, answer: Callable[..., Any]) -> Verdict:
        key = item.key()
        return judge(item, key, run_cases(answer, key.arguments, item.forbidden))

    verdict = check_without_helpers(exercise, function)
    helper_verdicts = (
        check_without_helpers(exercise.lesson_items[name], function.__globals__[name])
        for name in verdict.calls
    )
    return attribute_to_helpers(verdict, helper_verdicts)


def attribute_to_helpers(verdict: Verdict, other_verdicts: Iterable[Verdict]) -> Verdict:
    """If a failed answer calls another exercise that fails too, point to that exercise."""
    failed_names = [
        other_verdict.exercise
        for other_verdict in other_verdicts
        if other_verdict.exercise in verdict.calls
        and other_verdict.is_failure
        and (
            other_verdict.mistake not in CORRECT_VALUE_DIAGNOSES
            or other_verdict.mistake == verdict.mistake
        )
    ]
    if not failed_names:
        return verdict
    message = f"{describe_failing_helpers(failed_names)} {HELPER_ADVICE}"
    return replace(verdict, message=message, mistake=EARLIER_FUNCTION, is_inconclusive=False)


def describe_failing_helpers(names: Sequence[str]) -> str:
    clause = "do not pass their own checks" if names[1:] else "does not pass its own check"
    return f"Your function calls your {format_names(names)}, which {clause}."


def judge(
    exercise: Exercise, key: AnswerKey, outcomes: list[Outcome], needs_diagnosis: bool = True
) -> Verdict:
    """The diagnosis takes most of the time, and does not affect the points."""

    def make_verdict(status: Status, message: str, mistake: str | None = None) -> Verdict:
        is_failure = status not in ("passed", "recorded")
        calls = _list_called_exercises(exercise, outcomes[0]) if is_failure else ()
        return Verdict(exercise.name, status, exercise.points, message, mistake, calls=calls)

    if all(outcome.error == NOT_IMPLEMENTED_ERROR for outcome in outcomes):
        return make_verdict(
            "not attempted",
            "Replace `raise NotImplementedError` with your code, here and in any function that "
            "this one calls." + (f" Stuck? Run `hint({exercise.name})`." if exercise.hints else ""),
        )
    if forbidden_name := next(
        (outcome.forbidden_name for outcome in outcomes if outcome.forbidden_name), ""
    ):
        usage = f"uses `{forbidden_name}`"
        if is_library_name(forbidden_name):
            usage = f"calls the library's `{forbidden_name.rpartition('.')[2]}`"
        message = f"Your function {usage}, which does the exercise for you."
        return make_verdict("failed", f"{message} Write this one yourself.", "calls_library")

    outcomes = [key.normalize_outcome(index, outcome) for index, outcome in enumerate(outcomes)]
    if failure := _find_failure(exercise, key, outcomes):
        diagnosis = diagnose(failure) if needs_diagnosis else Diagnosis(None, "")
        is_error = bool(failure.outcome.error) and all(
            mistake.name != diagnosis.name for mistake in exercise.mistakes
        )
        if difference := _find_label_difference(exercise, key, outcomes):
            diagnosis += Diagnosis(None, difference)
        return replace(
            make_verdict("error" if is_error else "failed", diagnosis.sentence, diagnosis.name),
            evidence=format_failing_case(failure, includes_debugging=diagnosis.is_inconclusive),
            is_inconclusive=diagnosis.is_inconclusive,
            credit=_compute_credit(failure),
        )
    if violation := _find_violation(exercise, key, outcomes):
        return make_verdict("failed", violation.sentence, violation.name)
    if not exercise.is_judged:
        return make_verdict("recorded", "It runs. Many answers are right: it is marked later.")
    message = f"Right on all {format_count(len(outcomes), 'case')}. On the first, yours gave:"
    verdict = make_verdict("passed", message if len(outcomes) > 1 else "Yours gave:")
    return replace(verdict, evidence=format_result(exercise, key.cases[0], outcomes[0].value))


def is_accepted(exercise: Exercise, key: AnswerKey, outcomes: list[Outcome]) -> bool:
    """Whether `judge` would pass these outcomes, without the cost of a diagnosis."""
    return judge(exercise, key, outcomes, needs_diagnosis=False).status == "passed"


def _find_failure(exercise: Exercise, key: AnswerKey, outcomes: list[Outcome]) -> Failure | None:
    errors = [_check_case(exercise, *row) for row in zip(key.cases, key.expected, outcomes)]
    failing_indices = [index for index, error in enumerate(errors) if error is not None]
    if not failing_indices:
        return None

    def rank_case(index: int) -> tuple[bool, bool, int]:
        return index >= key.visible_count, bool(key.cases[index].note), key.cases[index].size

    values = [outcome.value for outcome in outcomes]
    smallest_index = min(failing_indices, key=rank_case)
    return Failure(exercise, key, outcomes, errors, smallest_index, range(len(errors)), values)


def _compute_credit(failure: Failure) -> float:
    if not failure.exercise.credit:
        return 0
    with np.errstate(all="ignore"):
        mistake = identify_mistake(failure)
    outcomes, name = list(failure.outcomes), mistake and mistake.name
    return compute_partial_credit(
        failure.exercise, failure.key, outcomes, failure.failing_indices, name
    )


def _list_called_exercises(exercise: Exercise, first_outcome: Outcome) -> tuple[str, ...]:
    names = (name for name in first_outcome.reading.helpers if name != exercise.name)
    return tuple(name for name in names if isinstance(exercise.lesson_items.get(name), Exercise))


def _check_case(exercise: Exercise, case: Case, expected: Any, outcome: Outcome) -> str | None:
    """None if the outcome is correct. Otherwise the verifier's message, or ""."""
    if outcome.error or outcome.mutated_indices:
        return ""
    if not exercise.is_judged:
        return None
    if exercise.verifier is None:
        return None if exercise.tolerance.is_equal(outcome.value, expected) else ""
    try:
        with np.errstate(all="ignore"):
            message: str | None = exercise.verifier(outcome.value, *case.inputs)
    except Exception:  # the output does not have the form that the verifier requires
        return ""
    return message


def _find_label_difference(exercise: Exercise, key: AnswerKey, outcomes: list[Outcome]) -> str:
    pairs = zip(outcomes, key.labels if exercise.verifier is None else [])
    differences = (
        describe_label_difference(outcome.labels, labels)
        for outcome, labels in pairs
        if not outcome.error
    )
    return next(filter(None, differences), "")


def _find_violation(
    exercise: Exercise, key: AnswerKey, outcomes: list[Outcome]
) -> Diagnosis | None:
    """A requirement that an answer breaks although all its values are correct."""
    if difference := _find_label_difference(exercise, key, outcomes):
        return Diagnosis("wrong_labels", f"The values are right. {difference}")
    if key.uses_generator and not any(outcome.used_generator for outcome in outcomes):
        return Diagnosis(
            "ignores_rng",
            "Your function does not draw from the generator that it is given, so its caller cannot "
            "repeat a run. Use `rng`, not `np.random` or a generator of your own.",
        )
    if exercise.no_overflow and any(outcome.overflowed for outcome in outcomes):
        return Diagnosis(
            "overflows",
            "The values are right, but an intermediate result overflows to infinity, and NumPy "
            "would warn. Arrange that `np.exp` never sees a large positive number: `np.where` "
            "computes both of its branches for every entry.",
        )
    return None
