"""Validate a coded exercise itself. The course's tests and `handout` both use this."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from .answer_key import AnswerKey
from .credit import validate_credit
from .items import Exercise
from .judging import judge
from .outcomes import Outcome, run_cases
from .serialization import decode, encode
from .verdict import Verdict

Function = Callable[..., Any]

SEEDS = range(1, 13)
QUICK_SEEDS = SEEDS[:3]
CONSTANT_ANSWERS = [None, "text", [], {"a": 1}, (1, 2), [[1], [2, 3]], float("nan"), 0, object()]


def validate_exercise(exercise: Exercise, solution: Function, stub: Function) -> Iterator[str]:
    """Correct answers pass on new cases; the stub, known mistakes and hard-coded answers fail."""
    if verdict := _find_failing_verdict(exercise, solution, exercise.forbidden):
        yield f"the solution does not pass. {verdict.message}"
        return
    yield from _validate_correct_answers(exercise)
    yield from validate_credit(exercise)
    if len({case.calls and tuple(case.calls.parameters) for case in exercise.key().cases}) > 1:
        yield "the `calls` of all its cases must name the same arguments."
    stub_outcomes = run_cases(stub, exercise.key().arguments)
    if judge(exercise, exercise.key(), stub_outcomes).status != "not attempted":
        yield "the blank does not count as not attempted. Put the whole body between the markers."
    yield from _validate_mistakes(exercise)
    yield from _validate_case_variety(exercise)
    for value in CONSTANT_ANSWERS:
        outcomes = run_cases(lambda *_, value=value: value, exercise.key().arguments)
        if (verdict := judge(exercise, exercise.key(), outcomes, needs_diagnosis=False)).points:
            result = "passes" if verdict.status == "passed" else "gets credit"
            yield f"a function that always returns {value!r} {result}."


def _validate_correct_answers(exercise: Exercise) -> Iterator[str]:
    assert exercise.solution is not None
    for function in [*exercise.alternatives, *([exercise.solution] if exercise.verifier else [])]:
        label = "the reference" if function is exercise.solution else "an alternative"
        if failure := _find_failing_verdict(exercise, function):
            yield f"{label} does not pass. {failure.message}"
    key = exercise.key()
    deserialized_arguments = decode(json.loads(_dump_json(key.arguments)), trusted=True)
    verdict = judge(exercise, key, run_cases(exercise.solution, deserialized_arguments))
    if verdict.status != "passed":
        yield f"the cases change when they are serialized for the grader. {verdict.message}"


def _validate_mistakes(exercise: Exercise) -> Iterator[str]:
    for mistake in exercise.mistakes:
        for key in map(exercise.key, (None, *QUICK_SEEDS)):
            verdict = judge(exercise, key, list(key.iterate_outcomes(mistake)))
            if verdict.status == "passed":
                yield f"the mistake {mistake.name!r} passes. Add a case that exposes it."
            elif verdict.mistake != mistake.name:
                yield f"the mistake {mistake.name!r} is diagnosed as {verdict.mistake!r}."


def _validate_case_variety(exercise: Exercise) -> Iterator[str]:
    """An answer that looks up the outputs stored in the handout must earn no points."""
    public_key = exercise.key()
    stored_outputs = dict(zip(map(_dump_json, public_key.arguments), public_key.expected))
    if set(map(_dump_json, exercise.key(SEEDS[0]).arguments)) <= stored_outputs.keys():
        yield "the cases do not use rng, so grading would use only the cases in the handout."
        return
    group_outputs = {
        case.group: output
        for case, output in zip(public_key.cases[::-1], public_key.expected[::-1])
    }

    def judge_lookup(key: AnswerKey) -> Verdict:
        """For new arguments, the lookup returns the first stored output of the case's group."""
        outputs = [
            stored_outputs.get(_dump_json(case.args), group_outputs.get(case.group))
            for case in key.cases
        ]
        outcomes = [Outcome(output, used_generator=key.uses_generator) for output in outputs]
        for outcome, labels in zip(outcomes, key.labels):
            outcome.labels.update(labels)
        return judge(exercise, key, outcomes, needs_diagnosis=False)

    for seed in QUICK_SEEDS:
        verdict = judge_lookup(exercise.key(seed))
        if verdict.status != "passed" and not verdict.points:
            return
    yield (
        f"an answer that returns the outputs stored in the handout gets {verdict.points:g} of "
        f"{exercise.points:g} points. Use rng to vary the output of every group of cases and every "
        "part that earns credit."
    )


def _find_failing_verdict(
    exercise: Exercise, function: Function, forbidden: tuple[str, ...] = ()
) -> Verdict | None:
    """Return the first verdict that is not a pass. All seeds share the notebook's cases."""
    visible_outcomes = run_cases(function, exercise.key().arguments, forbidden)
    for key in map(exercise.key, SEEDS):
        new_outcomes = run_cases(function, key.arguments[key.visible_count :], forbidden)
        if (verdict := judge(exercise, key, visible_outcomes + new_outcomes)).status != "passed":
            return verdict
    return None


def _dump_json(value: Any) -> str:
    return json.dumps(encode(value))
