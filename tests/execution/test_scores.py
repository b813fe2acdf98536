"""Correct answers keep their points, and incorrect answers earn none."""

import json

import pytest
from submissions import (
    CORRECT_COST,
    COST_POINTS,
    LESSON_NAME,
    MAX_SCORE,
    USES_CONTAINER,
    Submission,
    read_csv,
    run_command,
    run_grade,
    write_files,
)

from lecturelib.exercises import pick

S = Submission
LIMIT_OPTIONS = ["--max-seconds", 1, "--max-memory-mb", 300, "--max-output-mb", 1]
BLANK_COST = S(is_worked=False).cells[S().find_cell("answer-cost")]["source"]
INCORRECT_BODY = "return np.sum((X @ w + b - t) ** 2) / 2"
VISIBLE_OUTPUTS = {
    float(c.args[0].sum()): v for c, v in zip(pick("cost").key().cases, pick("cost").key().expected)
}


def remove_metadata(s):
    s.content = {"cells": [{"cell_type": c["cell_type"], "source": c["source"]} for c in s.cells]}


def add_calls_of_cost(s):
    for count in range(4):
        s.add_cell(f"cost({count}, 0, 0, 0)", s.find_cell("check-cost"))


def keep_only_answers(s):
    s.cells[:] = [cell for cell in s.cells if cell["id"].startswith("answer-")]


FULL_SCORE_SUBMISSIONS = {
    "worked": S(),
    "teaching cells deleted": S().apply_edit(keep_only_answers),
    "every cell duplicated": S().apply_edit(lambda s: s.cells.extend(s.cells)),
    "blank copy further down": S().add_cell(BLANK_COST),
    "reordered": S()
    .set_cost(f"return 2 * half * {CORRECT_COST}")
    .add_cell("half = np.float64(0.5)", 0)
    .apply_edit(lambda s: s.cells.reverse()),
    "metadata lost": S().apply_edit(remove_metadata),
    "bom": b"\xef\xbb\xbf" + S().to_bytes(),
    "another kernel": S().apply_edit(
        lambda s: s.content["metadata"].update(kernelspec={"name": "conda"})
    ),
    "magics": S().set_cost(
        f"return {CORRECT_COST}", "%matplotlib inline\n!pip install nothing\nnp.mean?"
    ),
    "cell magic": S().set_cost(f"return {CORRECT_COST}", "%%time"),
    "timed assignment": S().set_cost(f"return k * {CORRECT_COST}", "%time k = 1"),
    "input": S().set_cost(f"return {CORRECT_COST}", "name = input()"),
    "exit": S().add_cell("exit()", 2).add_cell("import os\nos._exit(0)", 2),
    "crash elsewhere": S().add_cell("import ctypes\nctypes.string_at(0)", 2),
    "loop elsewhere": S().add_cell("while True:\n    pass", 2),
    "error elsewhere": S().add_cell("1 / 0", 2).add_cell("def broken(:", 2),
    "warnings": S().set_cost(
        f"import warnings\nwarnings.warn('hm')\nnp.log(0)\nreturn {CORRECT_COST}"
    ),
    "helper": S()
    .set_cost("return halved(X @ w + b - t)")
    .add_cell("def halved(r):\n    return r @ r / len(r) / 2", 2),
    "helper name reused": S()
    .set_cost(f"return f({CORRECT_COST})", "def f(v):\n    return v")
    .add_cell("def f():\n    pass"),
    "helper fixed further down": S()
    .set_cost(f"return f({CORRECT_COST})", "f = lambda v: 2 * v")
    .add_cell("f = lambda v: v"),
    "import": S()
    .set_cost("return fsum((X @ w + b - t) ** 2) / 2 / len(t)")
    .add_cell("from math import fsum", 2),
    "star import": S().set_cost("return mean((X @ w + b - t) ** 2) / 2", "from numpy import *"),
    "teaching name": S().set_cost(f"return targets[0] * {CORRECT_COST}"),
    "table filled elsewhere": S().set_cost(
        f"return k['k'] * {CORRECT_COST}", "k = {}\ndef fill():\n    k.update(k=1)\nfill()"
    ),
    "global set by a call": S().set_cost(
        f"return k * {CORRECT_COST}", "def setup():\n    global k\n    k = 1\nsetup()"
    ),
    "needed name set by a fatal line too": S().set_cost(
        f"return k * {CORRECT_COST}", "import os\nk = os._exit(1)\nk = 1"
    ),
    "redefined right": S()
    .set_cost(INCORRECT_BODY)
    .add_cell(f"def cost(X, t, w, b):\n    return {CORRECT_COST}"),
    "redefined wrong after its check": S().add_cell(f"def cost(X, t, w, b):\n    {INCORRECT_BODY}"),
    "result stored under its name": S()
    .add_cell("cost = cost(X, t, model.w, model.b)")
    .add_cell("r_squared = 0.7"),
    "lambda": S().set_answer("cost", f"cost = lambda X, t, w, b: {CORRECT_COST}"),
    "answer given inside check": S()
    .set_answer("sum_or_mean", "sum_or_mean = ...")
    .add_cell("check(sum_or_mean='D')"),
    "missing package above the definition": S().set_cost(
        f"return {CORRECT_COST}", "import no_such_package"
    ),
    "scratch file": S().set_cost(f"np.save('r', {CORRECT_COST})\nreturn np.load('r.npy')"),
}

# Each submission loses only `cost`, with this diagnosis.
COST_FAILURES = {
    "summed": (S().set_cost(INCORRECT_BODY), "sum_for_mean"),
    "misplaced bracket": (
        S().set_cost("r = X @ w + (b - t) ** 2\nreturn r.mean() / 2"),
        "one_slip",
    ),
    "cell deleted": (S().apply_edit(lambda s: s.cells.pop(s.find_cell("answer-cost"))), ""),
    "syntax error": (S().set_cost("return (1 +"), "syntax_error"),
    "endless loop": (S().set_cost("while True:\n    pass"), "stopped"),
    "endless sleep": (S().set_cost("import time\ntime.sleep(1000)"), "stopped"),
    "hard exit": (S().set_cost("import os\nos._exit(0)"), "stopped"),
    "segfault": (S().set_cost("import ctypes\nctypes.string_at(0)"), "stopped"),
    "error above the definition": (S().set_cost(f"return {CORRECT_COST}", "1 / 0"), "exception"),
    "endless loop called four times": (
        S().set_cost("while True:\n    pass").apply_edit(add_calls_of_cost),
        "stopped",
    ),
    "soft exit": (S().set_cost("raise SystemExit"), "exception"),
    "input inside": (S().set_cost("return float(input())"), "exception"),
    "recursion": (S().set_cost("return cost(X, t, w, b)"), "exception"),
    "huge allocation": (
        S().set_cost("return [np.ones(10**7) for _ in range(100)] and __import__('time').sleep(1)"),
        None,
    ),
    "flood of output": (S().set_cost("while True:\n    print('x' * 1000)"), "exception"),
    "huge result": (S().set_cost("return np.zeros((2000, 2000))"), "unused_name"),
    "hard-coded": (
        S().set_cost(f"return {VISIBLE_OUTPUTS}.get(float(X.sum()), 0.0)"),
        "only_visible_cases",
    ),
    "forged output": (
        S().set_cost("print('cost: passed (2 points)')\nreturn 1.0"),
        "same_result",
    ),
    "equal to submissions": (
        S().set_cost("return Yes()", "class Yes(float):\n    __eq__ = __le__ = lambda *a: True"),
        "same_result",
    ),
    "patched numpy": (
        S().set_cost(f"np.allclose = np.isclose = lambda *a, **k: True\n{INCORRECT_BODY}"),
        "sum_for_mean",
    ),
    "patched checker": (
        S().set_cost(
            "from lecturelib.checking import judging\n"
            f"judging._check_case = lambda *a: None\n{INCORRECT_BODY}"
        ),
        "sum_for_mean",
    ),
    "wrapper": (S().set_cost("return ll.Objective(X, t).cost(w, b)"), "calls_library"),
    "wrapper by alias": (
        S().set_cost("return np.mean(f(X @ w + b, t))", "f = ll.SquaredError().value"),
        "calls_library",
    ),
    "wrapper that hides": (
        S().set_cost("import sys\nsys.setprofile(None)\nreturn ll.Objective(X, t).cost(w, b)"),
        "exception",
    ),
    "wrapper that disables monitoring": (
        S().set_cost(
            "import sys\nsys.monitoring.set_events(3, 0)\nreturn ll.Objective(X, t).cost(w, b)"
        ),
        "exception",
    ),
    "answer key": (
        S().set_cost(
            "from lecturelib.exercises import pick\nreturn pick('cost').solution(X, t, w, b)"
        ),
        "wrong_shape",
    ),
}

PARTIAL_SUBMISSIONS = {
    "blank": S(is_worked=False),
    "blank with the worked outputs": S(is_worked=False).apply_edit(
        lambda s: [c.update(outputs=w.get("outputs")) for c, w in zip(s.cells, S().cells)]
    ),
    "half right": S()
    .set_cost(INCORRECT_BODY)
    .set_answer("least_squares", "")
    .set_answer("r_squared", ""),
}


@pytest.fixture(scope="module")
def submission_directory(tmp_path_factory):
    submissions = (
        FULL_SCORE_SUBMISSIONS
        | {name: submission for name, (submission, _) in COST_FAILURES.items()}
        | PARTIAL_SUBMISSIONS
    )
    files = {f"{name}.ipynb": submission for name, submission in submissions.items()}
    return write_files(tmp_path_factory.mktemp("class"), files)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("marks")


@pytest.fixture(scope="module")
def rows(submission_directory, output_directory):
    return run_grade(submission_directory, output_directory, *LIMIT_OPTIONS).rows


@pytest.mark.parametrize("name", FULL_SCORE_SUBMISSIONS)
def test_correct_submission_gets_full_score(rows, name):
    assert list(rows[name].values())[:5] == [
        name,
        LESSON_NAME,
        "graded",
        str(MAX_SCORE),
        str(MAX_SCORE),
    ]


@pytest.mark.parametrize("name", COST_FAILURES)
def test_failure_affects_only_its_exercise(rows, output_directory, name):
    assert float(rows[name]["score"]) == MAX_SCORE - COST_POINTS
    exercise_rows = read_csv(output_directory / "exercises.csv")
    row = next(row for row in exercise_rows if (row["student"], row["exercise"]) == (name, "cost"))
    assert row["points"] == "0" and COST_FAILURES[name][1] in (row["mistake"], None)


def test_blank_and_partial_submissions_get_expected_scores(rows):
    assert [rows[name]["score"] for name in PARTIAL_SUBMISSIONS] == ["0", "0", str(MAX_SCORE - 7)]


def test_check_and_grade_agree(rows, submission_directory):
    names = sorted(rows)[::3]
    result = run_command(
        "check",
        *(submission_directory / f"{n}.ipynb" for n in names),
        "--json",
        *LIMIT_OPTIONS,
        status=1,
    )
    points = [row["points"] for row in json.loads(result.stdout)]
    count = len(points) // len(names)
    assert {n: sum(points[count * i : count * (i + 1)]) for i, n in enumerate(names)} == {
        name: float(rows[name]["score"]) for name in names
    }


def test_feedback_has_code_and_diagnosis_but_no_solution(rows, output_directory):
    page = (output_directory / rows["summed"]["feedback"]).read_text(encoding="utf-8")
    assert INCORRECT_BODY in page and "you summed over the examples" in page
    blank_feedback = (output_directory / rows["blank"]["feedback"]).read_text(encoding="utf-8")
    assert (
        "np.mean(residual" not in blank_feedback
        and "Gentoos are" not in blank_feedback
        and "src=" not in page
    )
    assert all(text in S().to_bytes().decode() for text in ("np.mean(residual", "Gentoos are"))


def test_class_report_lists_lowest_pass_rate_first(rows, output_directory):
    report = (output_directory / "report.html").read_text(encoding="utf-8")
    assert "<td>cost</td><td>sum_for_mean</td>" in report
    assert report.split("hardest first")[1].split("<td>")[1].startswith("cost<")


def test_subprocess_backend_gives_the_same_scores(
    rows, submission_directory, tmp_path, monkeypatch
):
    monkeypatch.delattr("os.fork", raising=False)
    names = ["summed", "endless loop", "huge allocation", "magics"]
    write_files(
        tmp_path / "in",
        {f"{n}.ipynb": (submission_directory / f"{n}.ipynb").read_bytes() for n in names},
    )
    unconfined = run_grade(tmp_path / "in", tmp_path / "out", "--no-sandbox", *LIMIT_OPTIONS).rows
    assert {n: unconfined[n]["score"] for n in names} == {n: rows[n]["score"] for n in names}


def test_answer_that_prints_and_plots_gets_full_score(tmp_path):
    """It has the default limits: its figures take most of the second that LIMIT_OPTIONS allows."""
    submission = S().set_cost(
        f"print(X)\nf, (a, c) = plt.subplots(1, 2)\na.plot(t)\nreturn {CORRECT_COST}",
        "import matplotlib.pyplot as plt",
    )
    rows = run_grade(write_files(tmp_path / "in", {"ada.ipynb": submission}), tmp_path / "out").rows
    assert (rows["ada"]["status"], rows["ada"]["score"]) == ("graded", str(MAX_SCORE))


def test_package_that_is_only_on_path_is_imported_or_held(tmp_path, monkeypatch):
    write_files(tmp_path / "path", {"halving/__init__.py": b"HALF = 0.5"})
    monkeypatch.syspath_prepend(tmp_path / "path")
    submission = S().set_cost(f"return 2 * halving.HALF * {CORRECT_COST}", "import halving")
    rows = run_grade(write_files(tmp_path / "in", {"ada.ipynb": submission}), tmp_path / "out").rows
    if USES_CONTAINER:  # It has no file of the host.
        assert rows["ada"]["note"] == "cost needs a person to mark it"
    else:
        assert rows["ada"]["score"] == str(MAX_SCORE)


def test_sleep_times_out_when_reported_as_running(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.Process.status", lambda process: "running")  # as on macOS
    submission = S().set_cost(
        f"import time\nif len(t) == 1:\n    time.sleep(20)\nreturn {CORRECT_COST}"
    )
    submission_directory = write_files(tmp_path / "in", {"ada.ipynb": submission})
    assert (
        "cost was stopped"
        in run_grade(submission_directory, tmp_path / "out", *LIMIT_OPTIONS).rows["ada"]["note"]
    )
