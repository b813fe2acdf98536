import ast
import base64
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
import zlib

import pytest
from course_files import LESSONS
from reference import ROOT
from submissions import Submission, needs_sandbox, run_command, run_grade, write_files

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.verifying import find_problems
from lecturelib.checking.serialization import encode
from lecturelib.execution.notebooks import Notebook

SOLVED_SOURCE = "def huber_importances(r, delta):\n    return np.minimum(1, delta / np.abs(r))"


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    directory = tmp_path_factory.mktemp("term") / "robust"
    run_command("new", directory, "--example")
    run_command("handout", directory)
    return directory


def open_handout(directory, is_worked=False):
    return Submission(
        path=directory / ("solutions" if is_worked else "handout") / f"{directory.name}.ipynb"
    )


def test_handout_contains_no_private_content(homework):
    (file,) = (homework / "handout").iterdir()
    checks = zlib.decompress(base64.b64decode(Notebook.parse(file.read_bytes()).checks))
    visible_text = " ".join(
        json.dumps(json.loads(entry), ensure_ascii=False) for entry in (file.read_bytes(), checks)
    )
    assignment = Assignment.load(homework)
    secrets = []
    for item in assignment.lesson.items.values():
        secrets += [
            json.dumps(line.strip(), ensure_ascii=False)[1:-1]
            for line in assignment.source.get_solution(item).splitlines()
        ]
        secrets += getattr(item, "explanations", {}).values()
        if hasattr(item, "key"):
            key = item.key(5)
            secrets += [json.dumps(encode(args)) for args in key.arguments[key.visible_count :]]
    tree = ast.parse((homework / "exercises.py").read_text(encoding="utf-8"))
    secrets += [ast.unparse(node.body) for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    assert len(secrets) > 40
    assert [secret for secret in secrets if secret in visible_text] == []
    assert not re.search(r"lambda|lstsq|\"right\"", visible_text)


def test_handout_gives_diagnoses_without_assignment_source(homework, tmp_path):
    directory = shutil.copytree(homework / "handout", tmp_path / "submission")
    submission = open_handout(homework).set_answer("huber_importances", SOLVED_SOURCE)
    submission.set_answer(
        "weighted_cost",
        "def weighted_cost(X, t, a, w, b):\n    return np.mean(a * (X @ w + b - t) ** 2 / 2)",
    )
    verdicts = []
    for letter in "ac":
        write_files(
            directory,
            {
                "robust.ipynb": submission.set_answer(
                    "importance_for_noise", f"importance_for_noise = '{letter}'"
                )
            },
        )
        rows = json.loads(
            run_command("check", directory / "robust.ipynb", "--json", status=1).stdout
        )
        verdicts.append([(entry["status"], entry["mistake"], entry["points"]) for entry in rows])
    assert verdicts[0] == verdicts[1] == [
        ("failed", "divided_by_N", 0), ("not attempted", None, 0), ("recorded", None, 0),
        ("passed", None, 2), ("not attempted", None, 0),
    ]  # fmt: skip


def test_grade_accepts_private_assignment(homework, tmp_path):
    files = {
        "all.ipynb": open_handout(homework, True),
        "none.ipynb": open_handout(homework),
        "other.ipynb": Submission(),
    }
    directory = write_files(tmp_path / "in", files)
    rows = run_grade(directory, tmp_path / "out", "--assignment", homework).rows
    assert [rows[name]["score"] for name in ("all", "none", "other")] == ["11", "0", ""]
    assert "--assignment" in run_grade(directory, tmp_path / "out2").rows["all"]["note"]


def test_example_solution_has_the_claimed_robustness(homework):
    from lecturelib.datasets import line

    robust_fit = Assignment.load(homework).load_answer("robust_fit")
    (x, t), (far_x, far_t) = line(), line()
    far_x[-1], far_t[-1] = 300, 10 * t[-1]
    assert robust_fit(x[:, None], far_t, 1.0, 20)[0] == pytest.approx(1.5, abs=0.15)
    assert abs(robust_fit(far_x[:, None], t, 1.0, 20)[0]) < 0.15


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        ("exercises.py", "np.max(X @ w + b - t)", "np.abs(X @ w + b - t).max()", "'signed' passes"),
        ("exercises.py", 'right="b"', 'right="a"', "one_more_example"),
        (
            "exercises.py",
            "    for N, D in",
            "    rng = np.random.default_rng(0)\n    for N, D in",
            "rng",
        ),
        ("exercises.py", "points=2, hints", "pionts=2, hints", "line"),
        ("hw.py", "return np.max(", "return nq.max(", "NameError"),
        ("hw.py", "check(worst_residual)", "", "only checks it"),
    ],
)
def test_invalid_assignment_is_rejected(tmp_path, file, old, new, cause):
    run_command("new", directory := tmp_path / "hw")
    text = (directory / file).read_text(encoding="utf-8")
    assert old in text
    (directory / file).write_text(text.replace(old, new), encoding="utf-8")
    assert cause in run_command("handout", directory, status=2).stderr
    assert not (directory / "handout").exists()


def test_new_rejects_the_checkout_and_nonempty_directories(homework):
    assert "outside" in run_command("new", ROOT / "hw", status=2).stderr
    assert "not empty" in run_command("new", homework, status=2).stderr


def test_assignment_is_created_from_selected_exercises(tmp_path):
    selections = ["least_squares", "sum_or_mean", "reading_a_weight"]
    run_command("new", directory := tmp_path / "quiz", *(f"--pick={name}" for name in selections))
    run_command("handout", directory)
    run_command("check", directory / "solutions" / "quiz.ipynb")
    submission = shutil.copy(directory / "solutions" / "quiz.ipynb", tmp_path / "ada.ipynb")
    rows = run_grade(submission, tmp_path / "out", "--assignment", directory).rows
    assert (rows["ada"]["score"], rows["ada"]["pending"]) == ("4", "2")


def test_every_course_item_can_be_selected(tmp_path, monkeypatch):
    # test_catalogue.py validates the same exercises on every seed, with their mistakes.
    monkeypatch.setattr("lecturelib.checking.verifying.SEEDS", [1])
    monkeypatch.setattr("lecturelib.checking.verifying._validate_mistakes", lambda exercise: [])
    monkeypatch.setattr("lecturelib.authoring.verifying.SEEDS", [1])
    selections = [f"--pick={name}" for lesson in LESSONS for name in lesson.items]
    run_command("new", tmp_path / "everything", *selections)
    assert list(find_problems(Assignment.load(tmp_path / "everything"))) == []


@pytest.fixture(scope="module")
def gradescope_bundle(homework):
    run_command("gradescope", homework)
    return homework / "gradescope.zip"


@needs_sandbox
@pytest.mark.parametrize("content, score", [("worked", 11), ("partly", 2), (b"%PDF", 0), (None, 0)])
def test_gradescope_script_writes_valid_results(
    homework, gradescope_bundle, tmp_path, content, score
):
    with zipfile.ZipFile(gradescope_bundle) as bundle:
        assert {"setup.sh", "run_autograder"} <= set(bundle.namelist())
        bundle.extractall(tmp_path / "source")
    notebooks = {
        "worked": open_handout(homework, True),
        "partly": open_handout(homework).set_answer("huber_importances", SOLVED_SOURCE),
    }
    files = {"submission.ipynb": notebooks.get(content, content)}
    write_files(tmp_path / "submission", files if content else {".ipynb_checkpoints/a.ipynb": b""})
    settings = {"AUTOGRADER_ROOT": str(tmp_path), "AUTOGRADER_PYTHON": sys.executable}
    subprocess.run(
        ["bash", tmp_path / "source" / "run_autograder"], env=os.environ | settings, check=True
    )
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert results["score"] == score == sum(test["score"] for test in results.get("tests", []))
    assert ("PDF" in results["output"]) == (content == b"%PDF")
    for test in results.get("tests", []):
        assert test.keys() == {"name", "score", "max_score", "output", "visibility"}
