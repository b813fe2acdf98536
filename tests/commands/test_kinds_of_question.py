"""Ordinary homework: a class, a data file, a random result, a plot, and half-right work."""

import json
import re
import shutil

import pytest
from kernels import start_kernel
from submissions import Submission, read_csv, run_command, run_grade, write_files

SCALER_SOURCE = """class Scaler:
    def __init__(self, X):
        self.m, self.s = np.mean(X, 0), np.std(X, 0)
    def apply(self, Z):
        return (Z - self.m) / self.s
    def undo(self, Z):
        return """
BEST_LINE_SOURCE = "def best_line(x, t):\n    w, b = np.polyfit(x, t, 1)\n    return "
BOOTSTRAP_SOURCE = (
    "def bootstrap_error(t, rng):\n    means = [np.mean(rng.choice(t, %s)) for _ in range(2000)]\n"
)
LIBRARY_WRAPPER = """from sklearn.preprocessing import StandardScaler as S
class Scaler(S):
    def __init__(self, X):
        S.__init__(self), self.fit(X)
    apply, undo = S.transform, S.inverse_transform"""
ANSWERS = {  # the question, the answer and its points
    "class": ("Scaler", SCALER_SOURCE + "self.m + self.s * Z", "3"),
    "one method wrong": ("Scaler", SCALER_SOURCE + "(Z + self.m) * self.s", "2"),
    "only init": ("Scaler", "class Scaler:\n    def __init__(self, X):\n        pass", "0"),
    "borrowed": ("Scaler", LIBRARY_WRAPPER, "0"),
    "one part right": ("best_line", BEST_LINE_SOURCE + "w, -b", "2"),
    "other part right": ("best_line", BEST_LINE_SOURCE + "2 * w, b", "0"),
    "named mistake": ("best_line", "def best_line(x, t):\n    return np.polyfit(t, x, 1)", "1"),
    "by numpy": (
        "points_per_hour",
        "d = np.loadtxt('data/study.csv', delimiter=',', skiprows=1)\n"
        "points_per_hour = np.cov(d.T)[0, 1] / d[:, 0].var(ddof=1)",
        "2",
    ),
    "wrong number": ("points_per_hour", "points_per_hour = study.score.mean()", "0"),
    "own path": (
        "points_per_hour",
        "d = pd.read_csv('C:/study.csv')\npoints_per_hour = d.hours.cov(d.score) / d.hours.var()",
        "",
    ),
    "other draws": (
        "bootstrap_error",
        BOOTSTRAP_SOURCE % "len(t)" + "    return np.std(means)",
        "2",
    ),
    "too few drawn": ("bootstrap_error", BOOTSTRAP_SOURCE % "2" + "    return np.std(means)", "0"),
}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    directory = tmp_path_factory.mktemp("term") / "hw"
    run_command("new", directory, "--kinds")
    run_command("handout", directory)
    return directory


@pytest.fixture(scope="module")
def marks(homework):
    files = {
        f"{student}.ipynb": Submission(path=homework / "handout" / "hw.ipynb").set_answer(
            name, code
        )
        for student, (name, code, _) in ANSWERS.items()
    }
    files["worked.ipynb"] = Submission(path=homework / "solutions" / "hw.ipynb")
    directory = write_files(homework.parent / "in", files)
    run_grade(directory, homework.parent / "marks", "--assignment", homework)
    return homework.parent / "marks"


@pytest.mark.parametrize("student", ANSWERS)
def test_each_answer_type_scores_expected_points(marks, student):
    points = {(r["student"], r["exercise"]): r["points"] for r in read_csv(marks / "exercises.csv")}
    assert points[student, ANSWERS[student][0]] == ANSWERS[student][2]


def test_plot_answer_is_shown_as_an_image(marks):
    rows = {
        r["student"]: r for r in read_csv(marks / "marking.csv") if r["question"] == "study_plot"
    }
    assert rows["class"]["answer"] == "" and "plt.scatter" in rows["worked"]["answer"]
    assert (marks / "written.html").read_text(encoding="utf-8").count("data:image/png") == 1


def test_handout_alone_gives_same_credit_in_kernel(homework, tmp_path):
    first_submission = Submission(path=homework / "handout" / "hw.ipynb").cells[1]["source"]
    with start_kernel(tmp_path) as kernel:
        kernel.run(first_submission)
        output = kernel.run(ANSWERS["one method wrong"][1] + "\ncheck(Scaler)")
        assert "not right yet (2 of 3 points)" in output and "Scaler(X).undo(Z)" in output
        assert "Scaler: passed" in kernel.run(ANSWERS["class"][1] + "\ncheck(Scaler)")
        assert "Copy it from the handout again" in kernel.run(first_submission[:-300] + '")')


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        ("exercises.py", r', calls=".*"', "", r"hw.py, line \d+, Scaler: .*`calls`"),
        ("exercises.py", '"undo": 1', '"redo": 1', "'redo' names no part"),
        ("exercises.py", '"w": 2', '"w": 4', "between 0 and its 3 points"),
        ("hw.py", "data/study.csv", "absent.csv", r"line \d+, points_per_hour: .*absent.csv"),
        ("hw.py", r"# Your answer \(`study_plot`\):", "", r"hw.py, line \d+: .*# Your answer"),
        ("hw.py", r"w \* x.mean\(\)", "w *", "hw.py, line 55: invalid syntax"),
    ],
)
def test_source_error_is_reported_with_its_location(homework, tmp_path, file, old, new, cause):
    directory = shutil.copytree(homework, tmp_path / "hw")
    text, count = re.subn(old, new, (directory / file).read_text(encoding="utf-8"))
    (directory / file).write_text(text, encoding="utf-8")
    assert count and re.search(cause, run_command("handout", directory, status=2).stderr)


def test_assignment_can_be_lesson_with_sections_deleted(tmp_path):
    run_command("new", directory := tmp_path / "lab", "--lesson", "1")
    text = (directory / "lab.py").read_text(encoding="utf-8")
    kept_source = text[: text.index("check(cost)\n")] + 'check(cost)\n\n# %%\nprogress("lab")\n'
    (directory / "lab.py").write_text(kept_source, encoding="utf-8")
    run_command("handout", directory)
    rows = json.loads(run_command("check", directory / "solutions" / "lab.ipynb", "--json").stdout)
    names = [row["exercise"] for row in rows]
    assert "cost" in names and "least_squares" not in names
