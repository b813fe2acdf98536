"""Arrays, pandas objects and strings as answers and arguments; selections; in-place updates."""

import numpy as np
import pandas as pd
import pytest
from assignment_sources import create_submission, grade_submission, load_assignment

from lecturelib.checking import Case, Lesson
from lecturelib.checking.handout import pack_checks, unpack_checks
from lecturelib.errors import LecturelibError

TABLE = pd.DataFrame({"city": ["a", "b", None], "size": [1.0, np.nan, 3.0]}, index=[4, 5, 6])
CELLS = [
    "import pandas as pd",
    """
    def mean_sizes(table, column):
        ### BEGIN SOLUTION
        return table.groupby(column)["size"].mean()
        ### END SOLUTION
    """,
    """
    ### BEGIN SOLUTION
    table = pd.DataFrame({"day": pd.to_datetime(["2020-01-02", None]), "size": [1.5, 2]})
    ### END SOLUTION
    """,
    """
    ### PRIVATE
    lesson.value("table")

    @lesson.exercise("mean_sizes").cases
    def _(rng):
        for N in (4, 9, 6):
            cities = rng.permutation(np.resize(["b", "a", "c"], N))
            yield Case(pd.DataFrame({"city": cities, "size": rng.normal(size=N)}), "city")
    """,
    "check(mean_sizes)",
    "check(table=table)",
    "table = table.dropna()",
]


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return load_assignment(tmp_path_factory.mktemp("pandas"), *CELLS)


@pytest.mark.parametrize(
    "name, old, new, expected_text",
    [
        ("mean_sizes", ".mean()", ".agg('mean')", "Right on all 6"),
        ("mean_sizes", ".mean()", ".mean().to_numpy()", "should be a Series"),
        ("mean_sizes", "(column)", "(column, sort=False)", "in the wrong order"),
        ("mean_sizes", ".mean()", ".sum()", "`sum`"),
        ("table", "[1.5, 2]", "[3 / 2, 2.0]", "the expected value"),
        ("table", '"size": [1.5', '"area": [1.5', "columns `['day', 'area']`"),
        ("table", "01-02", "01-03", "differs"),
    ],
)
def test_pandas_objects_are_transferred_to_the_grader(
    assignment, backend, name, old, new, expected_text
):
    submission = create_submission(assignment, (old, new))
    assert expected_text in grade_submission(assignment, submission, backend)[name].message


def test_wrong_pandas_object_is_shown_with_its_labels(assignment):
    items = assignment.lesson.items
    assert items["table"].judge(TABLE[:2]).evidence.split("\n") == [
        "You gave: a DataFrame of shape (2, 2)",
        "             'city'  'size'",
        "          4       a       1",
        "          5       b     nan",
    ]
    lines = items["table"].judge(pd.DataFrame(np.ones((20, 20)))).evidence.split("\n")
    assert lines[0].endswith("(20, 20), in part") and len(lines) == 10
    evidence = items["mean_sizes"].judge(lambda *_: [pd.Series({"x": 7})]).evidence
    assert "Expected: a Series of shape (3,)\n          'a'  " in evidence
    assert "You gave: [a Series of shape (1,)\n          'x'  7]" in evidence


def test_handout_checks_labels_and_only_records_a_value(assignment):
    items = unpack_checks(pack_checks(assignment.lesson), None).items
    solution = assignment.lesson.items["mean_sizes"].solution
    assert items["mean_sizes"].judge(solution).status == "passed"
    assert items["mean_sizes"].judge(lambda *args: list(solution(*args))).mistake == "wrong_labels"
    assert (
        items["table"].judge(TABLE).message.startswith("Your answer, a DataFrame of shape (3, 2)")
    )


@pytest.mark.parametrize(
    "solution, correct_answer, wrong_answer",
    [
        (np.eye(2), [[1, 0], [0, 1 + 1e-8]], np.ones(2)),
        ("Lasso", " lasso ", "ridge"),
        (["a", "b"], np.array(["a", "b"]), ["b", "a"]),
        ({"a", "b"}, ["b", "a"], "ab"),
        (TABLE, TABLE.copy(), TABLE.reset_index(drop=True)),
        (TABLE["size"], TABLE["size"].rename("other"), TABLE["size"].fillna(0)),
    ],
)
def test_value_question_accepts_only_the_correct_answer(solution, correct_answer, wrong_answer):
    item = Lesson("hw").value("answer", ignore_case=True)
    item.set_solution(solution)
    statuses = [item.judge(answer).status for answer in (correct_answer, wrong_answer, ...)]
    assert statuses == ["passed", "failed", "not attempted"]
    assert "Expected" not in item.judge(wrong_answer).evidence


@pytest.mark.parametrize(
    "answer, status, points",
    [
        *(
            (answer, "passed", 2)
            for answer in (["c", "a"], {"A", "c"}, "ac", "(a) and (c)", "a, c")
        ),
        *[("a", "failed", 1), ("abc", "failed", 1), ("ab", "failed", 0), ([], "failed", 0)],
        *[("ax", "error", 0), ([1, 3], "error", 0), (..., "not attempted", 0)],
    ],
)
def test_selection_question_is_scored_by_selected_options(answer, status, points):
    lesson = Lesson("hw")
    item = lesson.selection("convex", "ac", points=2, partial=True, a="A!", b="B!", c="C!")
    assert (item.judge(answer).status, item.judge(answer).points) == (status, points)
    public_verdict = unpack_checks(pack_checks(lesson), None).items["convex"].judge(answer)
    assert public_verdict.status == ("recorded" if status in ("passed", "failed") else status)
    assert "!" not in str(item.to_handout())


def test_selection_needs_explanations():
    with pytest.raises(LecturelibError, match="no explanation"):
        Lesson("hw").selection("convex", "ad", a="", b="")


@pytest.mark.parametrize("reveal", [False, True])
def test_expected_answers_are_shown_only_if_allowed(reveal):
    lesson = Lesson("hw", reveal=reveal)
    lesson.value("value").set_solution("secret")
    verdicts = [
        lesson.number("number", 4, "secret").judge(5),
        lesson.choice("choice", "a", a="secret", b="").judge("b"),
        lesson.selection("selection", "ab", a="", b="secret").judge("a"),
        lesson.items["value"].judge("other"),
    ]
    assert ["secret" in repr(verdict.to_note()) for verdict in verdicts] == [reveal] * 4
    assert ("The expected value is 4." in verdicts[0].message) == reveal


@pytest.mark.parametrize("create_argument", [np.array, pd.Series])
@pytest.mark.parametrize(
    "lesson_options, exercise_setting, is_allowed",
    [
        ({}, None, False),  # as in release 0.2.0
        ({"version": 2}, None, True),
        ({"version": 2}, False, False),
        ({"version": 2, "allow_mutation": False}, None, False),
        ({}, True, True),
    ],
)
def test_in_place_update_passes_only_if_allowed(
    lesson_options, exercise_setting, is_allowed, create_argument
):
    def decrement(w):
        w -= 1
        return w

    exercise = Lesson("hw", **lesson_options).exercise("step", allow_mutation=exercise_setting)
    exercise.reference(lambda w: w - 1)
    exercise.cases(lambda rng: [Case(create_argument([7.0]))])
    verdict = exercise.judge(decrement)
    assert (verdict.status == "passed") == is_allowed
    if not is_allowed:
        assert "6" in verdict.evidence.partition("After the call, w = ")[2]
        assert "You gave" not in verdict.evidence
