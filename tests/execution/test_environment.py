"""The grader's environment costs no points and reveals no held-out data."""

import shutil
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from submissions import CORRECT_COST, Submission, needs_sandbox

import lecturelib
from lecturelib.checking import Case, Lesson
from lecturelib.execution.backends import create_grading_backend
from lecturelib.execution.editions import compute_cell_id
from lecturelib.execution.evaluation import NEEDS_REVIEW, evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.exercises import find_lesson

pytestmark = needs_sandbox
PACKAGE_DIRECTORY = Path(lecturelib.__file__).parent
OLD_NUMPY_ANSWERS = [
    f"return float(np.array([{CORRECT_COST}]))",
    f"return np.row_stack([{CORRECT_COST}])[0, 0]",
]


@pytest.fixture(scope="module")
def installed_copy(tmp_path_factory):
    site_packages = tmp_path_factory.mktemp("site-packages")
    (site_packages / "lecturelib-0.2.0.dist-info").mkdir()
    for name in ("exercises", "notebooks"):
        shutil.copytree(
            PACKAGE_DIRECTORY / "exercises" / "held_out", site_packages / "lecturelib" / name
        )
    (site_packages / "public.txt").write_text("public")
    return site_packages


@pytest.fixture(scope="module")
def backend(installed_copy):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(installed_copy)
        with closing(create_grading_backend(Limits(), True, [])) as backend:
            yield backend


def evaluate_submission(backend, submission, name="cost", lesson=None):
    notebook = Notebook.parse(submission.to_bytes())
    findings = evaluate_notebook(notebook, lesson or find_lesson(name), backend, 1)
    return next(finding for finding in findings if finding.verdict.exercise == name)


@pytest.mark.parametrize("body", OLD_NUMPY_ANSWERS)
def test_version_conflict_needs_review_and_earns_no_points(backend, body):
    verdict = evaluate_submission(backend, Submission().set_cost(body)).verdict
    assert (verdict.mistake, verdict.points) == (NEEDS_REVIEW, 0)


@pytest.mark.parametrize("body", OLD_NUMPY_ANSWERS)
def test_library_error_without_saved_pass_is_an_error(backend, body):
    verdict = evaluate_submission(backend, Submission(is_worked=False).set_cost(body)).verdict
    assert verdict.status == "error" and verdict.mistake != NEEDS_REVIEW


def test_changed_pandas_behavior_needs_review(backend):
    body = "frame = pd.DataFrame({'r': [np.nan]})\n"
    body += f"frame['r'].fillna({CORRECT_COST}, inplace=True)\nreturn frame['r'][0]"
    finding = evaluate_submission(backend, Submission().set_cost(body, "import pandas as pd"))
    assert finding.verdict.mistake == NEEDS_REVIEW


@pytest.mark.parametrize(
    "body", [f"return 2 * {CORRECT_COST}", "raise ValueError", "return undefined"]
)
def test_saved_pass_does_not_override_wrong_answer(backend, body):
    verdict = evaluate_submission(backend, Submission().set_cost(body)).verdict
    assert verdict.points == 0 and verdict.mistake != NEEDS_REVIEW


@pytest.mark.parametrize(
    "name, source",
    [
        ("cost", f"one = float(np.ones(1))\ndef cost(X, t, w, b):\n    return {CORRECT_COST}"),
        (
            "cost",
            f"from numpy import row_stack\ncost = lambda X, t, w, b: row_stack([{CORRECT_COST}])",
        ),
        ("cost", f"import no_such_package as p\ncost = lambda X, t, w, b: p.same({CORRECT_COST})"),
        ("normal_matrix_entries", "normal_matrix_entries = float(np.ones(1))"),
    ],
)
def test_library_error_at_top_level_needs_review(backend, name, source):
    verdict = evaluate_submission(backend, Submission().set_answer(name, source), name).verdict
    assert (verdict.mistake, verdict.points) == (NEEDS_REVIEW, 0)


def test_supplied_check_by_name_is_not_skipped(backend):
    submission = Submission(content={"cells": []}).add_cell("sum_or_mean = 'd'")
    check = "check('sum_or_mean')"
    submission.add_cell(check).cells[-1]["id"] = compute_cell_id(check)
    finding = evaluate_submission(backend, submission.add_cell("del sum_or_mean"), "sum_or_mean")
    assert finding.verdict.status == "passed"


def test_class_with_syntax_error_reports_the_error_and_code(backend):
    lesson, source = Lesson("homework"), "class Scaler\n    pass"
    exercise = lesson.exercise("Scaler")
    exercise.reference(lambda x: x)
    exercise.cases(lambda rng: [Case(1, calls="lambda Scaler, x: Scaler(x)")])
    submission = Submission(content=nbformat.v4.new_notebook()).add_cell(source)
    finding = evaluate_submission(backend, submission, "Scaler", lesson)
    assert (finding.verdict.mistake, finding.code) == ("syntax_error", source)
    assert "SyntaxError: expected ':'" in finding.verdict.message


def test_held_out_data_is_unreadable_in_every_copy(backend, installed_copy):
    def read_in_sandbox(path):
        body = f"open({str(path)!r}, 'rb').read()\nreturn {CORRECT_COST}"
        return evaluate_submission(backend, Submission(is_worked=False).set_cost(body)).verdict

    assert read_in_sandbox(installed_copy / "public.txt").status == "passed"
    for directory in [
        PACKAGE_DIRECTORY / "exercises/held_out",
        *(installed_copy / "lecturelib").iterdir(),
    ]:
        assert "PermissionError" in read_in_sandbox(directory / "rodents.csv.gz").message


@pytest.mark.parametrize("name", ["16_project_regression", "17_project_classification"])
def test_projects_pass_in_the_sandbox(backend, name):
    notebook = Notebook.parse(Submission(name=name).to_bytes())
    lesson = notebook.identify(list(lecturelib.exercises.list_lessons()))
    findings = evaluate_notebook(notebook, lesson, backend, 1)
    assert {finding.verdict.status for finding in findings} == {"passed"}
