"""Comparison, mutation detection, validation and the stored handout format."""

import base64
import json
import zlib

import numpy as np
import pytest
from reference import ROOT

import lecturelib as ll
from lecturelib.checking import Case, Exercise, Lesson, handout
from lecturelib.checking.forbidding import get_dotted_name
from lecturelib.checking.judging import judge
from lecturelib.checking.outcomes import Outcome, run_cases
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook


def create_lesson(solution, generate_cases, **options):
    lesson = Lesson("hw")
    exercise = lesson.exercise("answer", **options)
    exercise.reference(solution)
    exercise.cases(generate_cases)
    return lesson


def get_statuses(lesson, function):
    """The statuses in this process, from a handout, and after transfer from a worker."""
    exercise = lesson.items["answer"]
    restored_lesson = handout.unpack_checks(handout.pack_checks(lesson), None).items["answer"]
    reply = json.dumps(
        [outcome.to_json() for outcome in run_cases(function, exercise.key().arguments)]
    )
    deserialized_verdict = judge(
        exercise, exercise.key(), list(map(Outcome.from_json, json.loads(reply)))
    )
    return {
        exercise.judge(function).status,
        restored_lesson.judge(function).status,
        deserialized_verdict.status,
    }


def create_stub():
    def answer(*args):
        raise NotImplementedError

    return answer


@pytest.mark.parametrize(
    "convert",
    [
        set,
        frozenset,
        lambda values: {(value, str(value)) for value in values},
        lambda values: [set(values), set(values)],
        lambda values: ({"labels": set(values)}, 1),
        lambda values: {frozenset(values), None, "a"},
    ],
)
def test_sets_are_compared_without_order(convert):
    colliding_values = [0, 8, 16]  # their iteration order in a set is their insertion order
    assert list(set(colliding_values)) != list({16, *(8, 0)})
    lesson = create_lesson(lambda values: convert(values), lambda rng: [Case(colliding_values)])
    assert get_statuses(lesson, lambda values: convert(values[::-1])) == {"passed"}
    assert get_statuses(lesson, lambda values: convert([0, 8, 17])) == {"failed"}


def test_set_does_not_match_an_arbitrary_expected_order():
    lesson = create_lesson(lambda x: np.argsort(x), lambda rng: [Case(np.array([3.0, 1, 2]))])
    assert get_statuses(lesson, lambda x: set(range(len(x)))) == {"failed"}


@pytest.mark.parametrize("allow_mutation", [False, True])
@pytest.mark.parametrize(
    "mutate",
    [
        lambda state: state.pop("b"),
        lambda state: state.update(extra=1),
        lambda state: state.update(b=np.int64(2)),
        lambda state: state.update(w=None),
        lambda state: state.update(cache=0.0),
        lambda state: state["w"].fill(0),
        lambda state: state["nested"]["names"].append("x"),
    ],
)
def test_mutation_of_a_dict_argument_is_detected(mutate, allow_mutation):
    state = {"w": np.ones(2), "b": 1, "cache": None, "nested": {"names": []}}
    lesson = create_lesson(lambda _: 1, lambda rng: [Case(state, allow_mutation=allow_mutation)])
    assert get_statuses(lesson, lambda state: len(dict(state)) - 3) == {"passed"}
    expected = "passed" if allow_mutation else "failed"
    assert get_statuses(lesson, lambda state: (mutate(state), 1)[1]) == {expected}


@pytest.mark.parametrize(
    "create_edge_input, is_rejected",
    [
        (lambda rng: np.array([-7.0, 2]), True),
        (lambda rng: np.array([-7.0, rng.uniform()]), True),  # the input varies, the output not
        (lambda rng: rng.normal(size=1), False),
    ],
)
def test_credit_group_must_have_varying_outputs(create_edge_input, is_rejected):
    def generate_cases(rng):
        return [Case(rng.normal(size=5)), Case(create_edge_input(rng), group="edge")]

    def solution(x):
        return np.abs(x).max()

    exercise = create_lesson(solution, generate_cases, credit={"edge": 1}).items["answer"]
    messages = list(exercise.validate(lambda: solution, create_stub))
    assert ["gets 1 of 2 points" in message for message in messages] == [True] * is_rejected


def test_credited_part_must_have_varying_outputs():
    def solution(x):
        return x.mean(), len(x)

    options = {"returns": ["mean", "count"], "credit": {"count": 1}}
    lesson = create_lesson(solution, lambda rng: [Case(rng.normal(size=5))], **options)
    (message,) = lesson.items["answer"].validate(lambda: solution, create_stub)
    assert "gets 1 of 2 points" in message


@pytest.mark.parametrize(
    "old_name",
    [
        "lecturelib.support",
        "lecturelib.support.printing",
        "lecturelib.support.printing.format_value",
        "lecturelib.support.printing.renamed_since",
        "lecturelib.support.renamed_since",
        "lecturelib.printing",
    ],
)
def test_forbidden_legacy_dotted_path_is_enforced(old_name):
    namespace = {"__name__": "__main__"}
    exec(
        "from lecturelib._utils.formatting import format_value\n"
        "def answer(x): return format_value(x)",
        namespace,
    )
    lesson = create_lesson(lambda x: str(x), lambda rng: [Case(1)], forbids=[old_name])
    stored_json = lesson.items["answer"].to_handout() | {"forbids": [old_name]}
    for exercise in (lesson.items["answer"], Exercise.from_handout(stored_json)):
        assert exercise.judge(namespace["answer"]).mistake == "calls_library"


def test_forbidden_public_function_resolves_to_its_module():
    assert get_dotted_name("lecturelib.experiments.old_module.split") == get_dotted_name(ll.split)
    assert get_dotted_name("lecturelib.fit") == get_dotted_name(ll.fit)
    assert get_dotted_name("lecturelib.metrics.typo") == "lecturelib.metrics.typo"


def test_0_2_0_handout_serializes_to_the_same_json():
    checks = Notebook.parse((ROOT / "tests/stored/0.2.0/student/hw.ipynb").read_bytes()).checks
    stored_json, rewritten_json = (
        json.loads(zlib.decompress(base64.b64decode(text)))
        for text in (checks, handout.pack_checks(handout.unpack_checks(checks, None)))
    )
    assert {item["kind"] for item in stored_json["items"]} == {"exercise", "question", "written"}
    assert rewritten_json == stored_json


@pytest.mark.parametrize(
    "source, expected_status",
    [
        ("", "not attempted"),
        ("answer = lambda x: 2 * x; letter = 'b'; number = 0.5", "passed"),
        ("answer = lambda x: 3 * x; letter = 'a'; number = 0.7", "failed"),
        ("answer = lambda x: x[0]; letter = 1; number = 'b'", "error"),
    ],
)
def test_every_item_type_evaluates_a_session(source, expected_status):
    lesson = create_lesson(lambda x: 2 * x, lambda rng: [Case(rng.normal())])
    lesson.choice("letter", "b", a="No.", b="Yes.")
    lesson.number("number", 0.5)
    session = InProcessSession(Limits())
    session.run_cell(source)
    assert {item.evaluate(session, 1).verdict.status for item in lesson.automatic_items} == {
        expected_status
    }
