"""Follow-through credit: evaluate a failed function again, with correct helpers.

A helper is an earlier exercise. Callers retry exercises in the lesson's order, so a session has
received no output of an exercise's own solution when that exercise is evaluated.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import cast

from .attempts import Attempt, warning_filter_lock
from .code_reading import is_student_function, list_reachable_functions
from .helper_calls import UNSUPPORTED_CALL, HelperCallError, HelperHandler, answer_request
from .items import Exercise, Item
from .items.base import AnswerSession
from .items.suite import Suite
from .judging import HELPER_ADVICE, attribute_to_helpers, describe_failing_helpers, is_accepted
from .outcomes import run_cases
from .verdict import (
    EARLIER_FUNCTION,
    FOLLOW_THROUGH,
    FOLLOW_THROUGH_PENDING,
    Verdict,
    format_names,
)

MAX_CALL_COUNT = 20_000  # of all helpers, during one evaluation of one answer


def evaluate_with_helpers(item: Item, session: AnswerSession) -> Verdict:
    """Evaluate on the visible cases in a student's process, with the course's public solutions."""
    verdict = item.evaluate(session, None).verdict
    verdicts = {
        name: verdict if name == item.name else other_item.evaluate(session, None).verdict
        for name, other_item in item.lesson_items.items()
        if name == item.name or name in verdict.calls
    } | {item.name: verdict}

    def call_solution(name: str, request: str) -> str:
        solution = cast(Exercise, item.lesson_items[name]).solution
        assert solution is not None
        return answer_request(solution, request)

    for name, original in verdicts.items():
        caller = item.lesson_items.get(name, item)
        helpers = select_helpers(caller, original.calls, verdicts)
        if not (helpers and item.lesson_options.gives_follow_through):
            verdicts[name] = attribute_to_helpers(original, verdicts.values())
        elif not all(helper.solution for helper in helpers):
            verdicts[name] = defer_to_grader(original, helpers)
        elif retry := retry_answer(caller, original, helpers, session, None, call_solution):
            verdicts[name] = retry.verdict
        else:
            verdicts[name] = attribute_to_helpers(original, verdicts.values())
    return verdicts[item.name]


def select_helpers(
    item: Item, used_names: Collection[str], verdicts: Mapping[str, Verdict]
) -> list[Exercise]:
    """The earlier exercises among `used_names` that fail, and may be replaced for `item`."""
    if isinstance(item, Suite):  # Its helpers are those that its solution calls.
        return [
            Exercise(name)
            for name, owner in item.helper_items.items()
            if name in used_names and owner in verdicts and verdicts[owner].is_failure
        ]
    if not isinstance(item, Exercise) or item.name not in item.lesson_items:
        return []
    earlier_names = list(item.lesson_items)[: list(item.lesson_items).index(item.name)]
    return [
        helper
        for name in earlier_names
        if name in used_names and name in verdicts and verdicts[name].is_failure
        if isinstance(helper := item.lesson_items[name], Exercise)
        and not _reveals_solution(helper, item)
    ]


def retry_answer(
    item: Item,
    original: Verdict,
    helpers: Sequence[Exercise],
    session: AnswerSession,
    seed: int | None,
    call_solution: HelperHandler,
    uses_checked_answer: bool = False,
) -> Attempt | None:
    """Evaluate `item` with `helpers` replaced. None if that shows nothing about the answer."""
    calls = _CallRecorder([helper.name for helper in helpers], call_solution)
    with session.replace_helpers(item.name, calls.allowed_names, calls, uses_checked_answer):
        attempt = item.evaluate(session, seed)
    if not calls.called_names or calls.has_failed or attempt.is_blank:
        return None
    names = [name for name in calls.allowed_names if name in calls.called_names]
    cause, replacement = describe_failing_helpers(names), f"With a correct {format_names(names)}"
    if attempt.verdict.is_failure:
        message = f"{cause} Start there. {replacement} it still fails. {attempt.verdict.message}"
        mistake = EARLIER_FUNCTION
    else:
        result = "it runs, and is marked later" if not attempt.passed else "it earns its points"
        message = (
            f"{cause} {replacement} {result}, and needs no change. Its results here stay wrong "
            f"until you correct {format_names(names)}."
        )
        mistake = FOLLOW_THROUGH
    evidence = attempt.verdict.evidence if attempt.verdict.is_failure else ""
    verdict = replace(
        attempt.verdict, message=message, mistake=mistake, evidence=evidence, is_inconclusive=False
    )
    return replace(attempt, verdict=replace(verdict, credit=max(verdict.credit, original.credit)))


def defer_to_grader(verdict: Verdict, helpers: Sequence[Exercise]) -> Verdict:
    """The verdict in a handout, which lacks the solutions of `helpers`."""
    names = [helper.name for helper in helpers]
    message = f"{describe_failing_helpers(names)} {HELPER_ADVICE} {_describe_retry(helpers)}"
    return replace(verdict, message=message, mistake=FOLLOW_THROUGH_PENDING, is_inconclusive=False)


def defer_suite(suite: Suite, verdict: Verdict, other_verdicts: Mapping[str, Verdict]) -> Verdict:
    """The verdict in a kernel, where tests run only at their check, and gave `other_verdicts`."""
    helpers = select_helpers(suite, suite.helper_items, other_verdicts)
    if not (helpers and verdict.status in ("failed", "error")):
        return verdict
    advice = f"This may be because of your {format_names(helper.name for helper in helpers)}."
    message = f"{verdict.message} {advice} {HELPER_ADVICE} {_describe_retry(helpers)}"
    return replace(verdict, message=message, mistake=FOLLOW_THROUGH_PENDING)


def _describe_retry(helpers: Sequence[Exercise]) -> str:
    names = format_names(helper.name for helper in helpers)
    return f"Grading also tries it with a correct {names}, so it may earn its points."


@dataclass
class _CallRecorder:
    """The `HelperHandler` of one evaluation. Student code chooses both of its arguments."""

    allowed_names: list[str]
    call_solution: HelperHandler
    called_names: set[str] = field(default_factory=set)
    call_count: int = 0
    has_failed: bool = False

    def __call__(self, name: str, request: str) -> str:
        self.call_count += 1
        if name not in self.allowed_names or self.call_count > MAX_CALL_COUNT:
            self.has_failed = True
            raise HelperCallError(f"it made an invalid call, or more than {MAX_CALL_COUNT} calls.")
        self.called_names.add(name)
        reply = self.call_solution(name, request)
        self.has_failed |= reply == UNSUPPORTED_CALL
        return reply


@lru_cache(maxsize=1024)
def _reveals_solution(helper: Exercise, exercise: Exercise) -> bool:
    """Whether the solution of `helper` calls `exercise`, or is itself a correct answer to it."""
    if helper.solution is None:
        return False
    if is_student_function(solution := helper.solution) and any(
        exercise.name in function.__code__.co_names
        for function in list_reachable_functions(solution)  # type: ignore[arg-type]
    ):
        return True
    if len(helper.parameters) < len(exercise.parameters):
        return False
    with warning_filter_lock:
        key = exercise.key()
        return is_accepted(exercise, key, run_cases(solution, key.arguments))
