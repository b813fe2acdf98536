"""Follow-through credit in `grade`, `lecturelib check` and a notebook's `check`."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from assignment_sources import create_submission, load_assignment
from submissions import MAX_SCORE, Submission, run_command, run_grade, write_files

from lecturelib import exercises
from lecturelib.checking import follow_through, handout
from lecturelib.checking.helper_calls import HelperCallError, answer_request, install_proxies
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.evaluation import NEEDS_REVIEW, evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.grading.scoring.targets import GradingTarget
from lecturelib.notebook.checker import NotebookChecker

SIGMOID_BODY = "return 1 / (1 + np.exp(-z))"
SIGN_ERROR = SIGMOID_BODY, "return 1 / (1 + np.exp(z))"
SOLUTIONS = {  # name: (parameters, points, body)
    "sigmoid": ("z", 1, SIGMOID_BODY),
    "initialize": ("z", 2, "return np.zeros(len(z))"),
    "predict": ("X, t, w", 2, "return sigmoid(X @ w)"),
    "classify": ("X, t, w", 2, "return predict(X, t, w) > 0.5"),
    "accuracy": ("X, t, w", 2, "return np.mean(classify(X, t, w) == t)"),
    "log_loss": ("X, t, w", 2, "return -np.mean(np.log(sigmoid((2 * t - 1) * (X @ w))))"),
    "slope": ("X, t, w", 2, "return X.T @ (predict(X, t, w) - t) / len(t)"),
    "step": ("X, t, w", 2, "return w - 0.1 * slope(X, t, w)"),
    "train": ("X, t, w", 2, "for _ in range(9):\n        w = step(X, t, w)\n    return w"),
}
CASES = {"z": "rng.normal(size=4)", "X, t, w": "X, rng.integers(2, size=9), rng.normal(size=2)"}


def create_lab(root, solutions=SOLUTIONS, options=""):
    cells = []
    for name, (parameters, points, body) in solutions.items():
        cells += [
            f"def {name}({parameters}):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION",
            f'### PRIVATE\nlesson.exercise("{name}", points={points}).cases(lambda rng: '
            f"[Case({CASES[parameters]}) for X in rng.normal(size=(3, 9, 2))])",
            f"check({name})",
        ]
    return load_assignment(root, *cells, options=options)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return create_lab(tmp_path_factory.mktemp("lab"))


def evaluate_submission(assignment, backend, *replacements):
    notebook = Notebook.parse(create_submission(assignment, *replacements).to_bytes())
    load_solution = GradingTarget(assignment.lesson, "", assignment).load_solution
    findings = evaluate_notebook(
        notebook, assignment.lesson, backend, 1, None, False, load_solution
    )
    return {finding.verdict.exercise: finding.verdict for finding in findings}


def list_failures(verdicts):
    return [name for name, verdict in verdicts.items() if verdict.is_failure]


def test_sign_error_deducts_one_point_unless_follow_through_is_disabled(lab, homework):
    download = write_files(homework.root / "in", {"ada.ipynb": create_submission(lab, SIGN_ERROR)})
    row = run_grade(download, homework.marks, "--assignment", lab.directory).rows["ada"]
    assert (row["score"], row["max_score"]) == ("16", "17")
    assert "With a correct <code>sigmoid</code> it earns" in homework.read_feedback("ada")
    assert homework.regrade("--no-follow-through").rows["ada"]["score"] == "2"
    assert homework.regrade().rows["ada"]["score"] == "2"


@pytest.mark.parametrize("body", ["raise NotImplementedError", "return 1 / (", "return z.maen()"])
def test_helper_may_be_blank_undefined_or_raising(lab, shared_backend, body):
    assert list_failures(evaluate_submission(lab, shared_backend, (SIGMOID_BODY, body))) == [
        "sigmoid"
    ]


def test_second_mistake_is_reported_and_deducts_only_its_points(lab, shared_backend):
    verdicts = evaluate_submission(lab, shared_backend, SIGN_ERROR, ("w - 0.1", "w + 0.1"))
    assert list_failures(verdicts) == ["sigmoid", "step"]
    assert "With a correct `sigmoid` it still fails" in verdicts["step"].message
    assert "With a correct `step` it earns" in verdicts["train"].message


def test_function_whose_name_is_reused_after_its_check_is_retried(lab, shared_backend):
    rebinding_edit = "check(log_loss)", "check(log_loss)\nlog_loss = 0.3"
    assert list_failures(evaluate_submission(lab, shared_backend, SIGN_ERROR, rebinding_edit)) == [
        "sigmoid"
    ]


def test_later_exercise_does_not_expose_solution(lab, shared_backend):
    delegation = SIGMOID_BODY, "return predict(z[:, None], None, np.ones(1))"
    blank_edit = "return sigmoid(X @ w)", "raise NotImplementedError"
    failures = list_failures(evaluate_submission(lab, shared_backend, delegation, blank_edit))
    assert {"sigmoid", "predict"} <= set(failures)


def test_equivalent_or_dependent_helper_does_not_expose_solution(tmp_path, shared_backend):
    solutions = {
        "doubled": ("z", 1, "return 2 * tanh_form(z)"),
        "sigmoid": SOLUTIONS["sigmoid"],
        "tanh_form": ("z", 1, "return 0.5 + 0.5 * np.tanh(z / 2)"),
    }
    # The check of `doubled` needs `tanh_form`, so only the catalog lists it first.
    assignment = create_lab(tmp_path, dict(reversed(solutions.items())))
    items = assignment.lesson.items
    for name in solutions:
        items[name] = items.pop(name)
    blank_edit = "return 2 * tanh_form(z)", "return z"
    for body in ["return sigmoid(z)", "return doubled(z) / 2"]:
        delegation = solutions["tanh_form"][2], body
        verdicts = evaluate_submission(
            assignment, shared_backend, SIGN_ERROR, blank_edit, delegation
        )
        assert list_failures(verdicts) == list(solutions)


def test_calls_are_limited_and_later_answers_are_unaffected(lab, shared_backend, monkeypatch):
    monkeypatch.setattr(follow_through, "MAX_CALL_COUNT", 100)
    loop = "return -np.mean", "[sigmoid(1.0) for _ in range(99)]\n    return -np.mean"
    verdicts = evaluate_submission(lab, shared_backend, SIGN_ERROR, loop)
    assert list_failures(verdicts) == ["sigmoid", "log_loss"]
    assert verdicts["log_loss"].mistake == NEEDS_REVIEW


@pytest.mark.parametrize(("replacements", "session_count"), [([], 1), ([SIGN_ERROR], 2)])
def test_student_session_never_receives_the_solution(
    lab, shared_backend, monkeypatch, replacements, session_count
):
    sessions, open_session = [], shared_backend.open_session

    def open_recording_session(*args):
        session = open_session(*args)
        sessions.append(requests := [])
        wait_for_reply = session._wait_for_reply
        session._wait_for_reply = lambda request, monitor: (
            requests.append(repr(request)) or wait_for_reply(request, monitor)
        )
        return session

    monkeypatch.setattr(shared_backend, "open_session", open_recording_session)
    evaluate_submission(lab, shared_backend, *replacements)
    assert len(sessions) == session_count
    assert (SIGMOID_BODY in "".join(sessions[0])) == (not replacements)
    assert ("ReplaceHelpers" in "".join(sessions[0])) == bool(replacements)


def test_proxy_forwards_keywords_updates_generators_and_exception_types():
    def update(parameters, rng, scale=1):
        parameters["w"] -= scale * rng.random(2)
        return 1 / scale

    namespace, expected_rng = {}, np.random.default_rng(3)
    with install_proxies(namespace, ["update"], lambda _, text: answer_request(update, text)):
        w, rng = np.zeros(2), np.random.default_rng(3)
        assert namespace["update"]({"w": w}, rng, scale=2) == 0.5
        np.testing.assert_array_equal(w, -2 * expected_rng.random(2))
        assert rng.random() == expected_rng.random()
        with pytest.raises(ZeroDivisionError, match="a correct `update` rejects"):
            namespace["update"]({"w": w}, rng, 0)
        for unsupported_value in [len, np.zeros(300_000)]:
            with pytest.raises(HelperCallError):
                namespace["update"](unsupported_value, rng)
    assert not namespace


def evaluate_in_kernel(lesson, submission, name):
    session = InProcessSession(Limits())
    for cell in submission.cells:
        if cell.get("id", "").startswith("answer-") and cell["cell_type"] == "code":
            session.run_cell(cell["source"])
    return lesson.items[name].evaluate_with_helpers(session)


def test_handout_reports_pending_follow_through(lab, tmp_path):
    checks = handout.pack_checks(lab.lesson)
    submission = create_submission(lab, SIGN_ERROR)
    verdict = evaluate_in_kernel(handout.unpack_checks(checks, exercises.pick), submission, "train")
    assert verdict.is_pending and "Grading also tries it with a correct" in verdict.message
    submission = create_submission(lab, SIGN_ERROR, ('("hw")', f'("hw", "{checks}")'))
    path = write_files(tmp_path, {"hw.ipynb": submission}) / "hw.ipynb"
    output = run_command("check", path, status=1).output
    assert "2 of 17 automatic points; 14 to be marked later" in output


def test_assert_cells_get_credit_but_never_for_the_function_that_they_test(
    tmp_path, shared_backend
):
    def define_function(name, body):
        return f"def {name}(z):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"

    assignment = load_assignment(
        tmp_path,
        define_function("sigmoid", SIGMOID_BODY),
        "### TEST first points=1\nassert sigmoid(2) > 0.5",
        define_function("classify", "return sigmoid(z) > 0.5"),
        "### TEST caller points=1\nassert classify(2)",
        "### TEST both points=1\nassert classify(2)\nassert sigmoid(3) > 0.5",
        define_function("tanh_form", "return 0.5 + 0.5 * np.tanh(z / 2)"),
        "### TEST equivalent points=1\nassert tanh_form(2) > 0.5",
    )
    delegation = "0.5 + 0.5 * np.tanh(z / 2)", "sigmoid(z)"
    verdicts = evaluate_submission(assignment, shared_backend, SIGN_ERROR, delegation)
    assert list_failures(verdicts) == ["first", "both", "equivalent"]

    checker = NotebookChecker(lambda: iter(()), {"np": np}, lambda note: None, None)
    checker.handout = handout.unpack_checks(handout.pack_checks(assignment.lesson), exercises.pick)
    exec(define_function("sigmoid", SIGN_ERROR[1]), checker.namespace)
    exec(define_function("classify", "return sigmoid(z) > 0.5"), checker.namespace)
    checker.check("first", "caller")
    assert [result.verdict.is_pending for result in checker.last_results.values()] == [False, True]


def test_earlier_assignment_has_no_follow_through(tmp_path):
    lesson = create_lab(tmp_path, {"sigmoid": SOLUTIONS["sigmoid"]}, "version=1").lesson
    unpacked_lesson = handout.unpack_checks(handout.pack_checks(lesson), exercises.pick)
    assert (
        not lesson.options.gives_follow_through and not unpacked_lesson.options.gives_follow_through
    )


def test_lesson_scores_match_across_commands_and_stored_grades_are_unchanged(homework):
    submission = Submission().set_cost("return np.mean((X @ w + b - t) ** 2)")
    explained_expression = "1 - 2 * cost(y[:, None], t, np.ones(1), 0.0) / np.var(t)"
    submission.set_answer("r_squared", f"def r_squared(y, t):\n    return {explained_expression}")
    lesson = exercises.find_lesson("cost")
    assert evaluate_in_kernel(lesson, submission, "r_squared").mistake == "follow_through"
    expected = MAX_SCORE - lesson.items["cost"].points
    download = write_files(homework.root / "in", {"ada.ipynb": submission})
    rows = json.loads(run_command("check", download / "ada.ipynb", "--json", status=1).output)
    assert sum(row["points"] for row in rows) == expected
    assert float(run_grade(download, homework.marks).rows["ada"]["score"]) == expected

    with closing(sqlite3.connect(homework.marks / "marks.sqlite")) as database, database:
        database.execute("DELETE FROM settings WHERE name = 'has_current_defaults'")
    assert float(homework.regrade("--seed", 1).rows["ada"]["score"]) < expected
    assert float(homework.regrade("--follow-through").rows["ada"]["score"]) == expected
