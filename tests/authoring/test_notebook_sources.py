"""An assignment that is one notebook, with helper modules, data and images beside it."""

import json
import shutil

import pytest
from assignment_sources import (
    create_cell,
    create_markdown,
    create_submission,
    grade_submission,
    load_assignment,
    write_assignment,
    write_notebook,
)
from kernels import start_kernel
from submissions import Submission, run_command, run_grade, write_files

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.source_cells import read_source_cells
from lecturelib.execution.requirements import list_requirements

pytestmark = pytest.mark.usefixtures("shared_backend")
STEP_SOURCE = """
def step(w, gradient):
    ### BEGIN SOLUTION
    w -= get_rate() * gradient + 0 * 71717
    return w
    ### END SOLUTION
"""
STEP_CATALOG = """
### PRIVATE
exercise = lesson.exercise("step", points=3)

@exercise.cases
def _(rng):  # 72727
    for D in (2, 3):
        yield Case(rng.normal(size=D), rng.normal(size=D))
"""
STEP_CELLS = ["from helpers import get_rate", STEP_SOURCE, STEP_CATALOG, "check(step)"]
HELPER_FILES = {
    "helpers.py": "from constants import RATE\ndef get_rate():\n    return RATE",
    "constants.py": "RATE = float(open('rate.txt').read())",
    "rate.txt": "0.5",
}
PNG_ATTACHMENT = {"image/png": "AAAA"}


@pytest.fixture(scope="module")
def published_assignment(tmp_path_factory):
    directory = write_assignment(
        tmp_path_factory.mktemp("published"),
        create_markdown(
            '![](images/a%20plot.png) <img src="b.svg"> ![](attachment:shown.png) [](../x.pdf)',
            attachments={"shown.png": PNG_ATTACHMENT, "unused.png": {"image/png": "73737"}},
        ),
        *STEP_CELLS,
        """
        def demonstrate():
            ### BEGIN SOLUTION
            w = step(np.zeros(2), np.ones(2)) + 74747
            ### STARTER
            # w = step(...)
            ### END SOLUTION
            return w
        """,
        "trained = step(np.zeros(2), np.ones(2))\nprint(trained)",
        "print(trained.shape)",
        "print('independent')\n### BEGIN HIDDEN TESTS\nassert 75757\n### END HIDDEN TESTS",
        create_markdown("### PRIVATE\nRemember 76767."),
        "### PRIVATE\nopen('key.txt').close()",
        files=HELPER_FILES
        | {"images/a plot.png": "", "images/other.png": "", "b.svg": "", "key.txt": "77777"}
        | {"data/.ipynb_checkpoints/old.csv": "78787", "data/table.csv": "1", "notes.py": "79797"},
    )
    return directory, run_command("handout", directory).output


def read_handout_files(directory):
    paths = (path for path in (directory / "handout").rglob("*") if path.is_file())
    return {path.relative_to(directory / "handout").as_posix(): path.read_text() for path in paths}


def test_handout_has_only_referenced_files_and_no_private_text(published_assignment):
    directory, output = published_assignment
    files = read_handout_files(directory)
    assert files.keys() == {
        "hw.ipynb",
        *HELPER_FILES,
        "images/a plot.png",
        "b.svg",
        "data/table.csv",
    }
    assert not [digit for digit in range(1, 10) if f"7{digit}7{digit}7" in str(files)]
    assert "shown.png" in Submission(path=directory / "handout/hw.ipynb").cells[1]["attachments"]
    assert "helpers.py, images/, rate.txt beside it" in output
    for note in ("'../x.pdf' will not work", "cell 8: this solution", "cell 11: these hidden"):
        assert note in output


def test_demonstrations_may_call_unfinished_answers(published_assignment):
    cells = Submission(path=published_assignment[0] / "handout" / "hw.ipynb").cells
    assert cells[-4]["source"] == "def demonstrate():\n    w = step(...)\n    return w"
    assert [(cell["metadata"], len(cell["outputs"])) for cell in cells[-3:]] == [
        ({"tags": ["raises-exception"]}, 0),
        ({"tags": ["raises-exception"]}, 0),
        ({}, 1),
    ]


def test_grade_and_check_import_helper_modules(published_assignment, tmp_path):
    directory = shutil.copytree(published_assignment[0], tmp_path / "hw")
    run_command("check", directory / "solutions" / "hw.ipynb")
    files = {"ada.ipynb": (directory / "solutions" / "hw.ipynb").read_bytes()}
    submissions, marks = write_files(tmp_path / "in", files), tmp_path / "marks"
    assert run_grade(submissions, marks, "--assignment", directory).rows["ada"]["score"] == "3"
    shutil.rmtree(directory)  # The marks directory stores all of the assignment.
    assert run_grade(None, marks, "--seed", 4).rows["ada"]["score"] == "3"


@pytest.mark.parametrize(
    "code, expected_paths",
    [
        ("table = {'marks': 1}", []),
        ("import os\nos.path.join('marks', 'a.csv')", ["marks/a.csv"]),
        ("pattern = 'marks/*.csv'", ["marks/a.csv"]),
        ("np.loadtxt('./result.txt')", ["result.txt"]),
        ("np.savetxt('result.txt', [1])\nnp.loadtxt('./result.txt')", []),
        ("open('result.txt', 'w')", []),
        ("names = ['hw.ipynb', '.', '../hw', '/', 'x' * 999, '\\0']", []),
    ],
)
def test_referenced_files_are_detected(tmp_path, code, expected_paths):
    assignment = load_assignment(tmp_path, code, files={"marks/a.csv": "1", "result.txt": "1"})
    assert assignment.handout_files.relative_paths == expected_paths


def test_large_support_file_is_not_counted_as_output(tmp_path, backend):
    files = HELPER_FILES | {"large.csv": "0" * 11_000_000}
    assignment = load_assignment(tmp_path, *STEP_CELLS, files=files, options="files=['large.csv']")
    assert "large.csv" in assignment.grading_files.relative_paths
    assert grade_submission(assignment, create_submission(assignment), backend)["step"].points == 3


@pytest.mark.parametrize(
    "cell, files, cause",
    [
        ("", {"data/model.py": "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"}, "data/model.py"),
        ("import extra", {"extra.py": "x = 1  # SOLUTION\r\n"}, "extra.py would go"),
        ("", {"data/old.txt": "w -= get_rate()*gradient + 0*71717\nreturn w"}, "has the solution"),
        ("", {"data/a.ipynb": json.dumps(["x = 1 # SOLUTION\n", "y"], indent=1)}, "a.ipynb"),
        ("### BEGIN HIDDEN TEST\nx = 1\n### END HIDDEN TEST", {}, "cell 7, line 1"),
        ("x = 1\n### BEGIN HIDDEN TESTS\ny = 1", {}, "cell 7, line 2"),
        ("# begin hidden tests\nx = 1\n# end hidden tests", {}, "unknown marker"),
        ("### START CODE HERE ###\nx = 1", {}, "unknown marker"),
        ("x = 1  # SOLUTION", {}, "unknown marker"),
        ("# HIDDEN\nx = 1", {}, "unknown marker"),
        ("x = 1\n### PRIVATE\ny = 2", {}, "unknown marker"),
        ("### Private\ny = 2", {}, "unknown marker"),
        ("### AUTOTEST step(1, 2)", {}, "unknown marker"),
        ("### BEGIN SOLUTION\nx = 1\n### STARTER\nx = 2\n### END SOLUTION", {}, "commented out"),
        (create_markdown("=== BEGIN MARK SCHEME ===\n2 points"), {}, "unknown marker"),
        (create_cell("x = 1", metadata={"nbgrader": {"solution": True}}), {}, "lecturelib import"),
        (create_cell("x = 1", metadata={"tags": ["solution"]}), {}, "hides nothing"),
        ("### PRIVATE\nx = 1\nlesson.exercise()", {}, "cell 7, line 3: TypeError"),
    ],
)
def test_invalid_source_prevents_handout(tmp_path, cell, files, cause):
    directory = write_assignment(tmp_path, *STEP_CELLS, cell, files=HELPER_FILES | files)
    assert cause in run_command("handout", directory, status=2).stderr
    assert not (directory / "handout").exists()


def test_ordinary_comments_are_not_markers(tmp_path):
    comments = "# Begin with zeros.\n# Test it.\nh = 3  # hidden\n# end hidden layer\n## Solution"
    assignment = load_assignment(tmp_path, comments, create_markdown("### TEST SET\n## Solution"))
    assert assignment.source.leaks == []


@pytest.mark.parametrize("name", ["hw.ipynb", "../secret", "solutions", "absent.csv"])
def test_declared_file_must_be_shareable(tmp_path, name):
    directory = write_assignment(tmp_path, options=f"files=[{name!r}]")
    assert repr(name) in run_command("handout", directory, status=2).stderr


def test_notebook_source_with_catalog_file_and_diverging_script(tmp_path):
    run_command("new", directory := tmp_path / "hw")
    cells = read_source_cells(directory / "hw.py")
    write_notebook(directory / "hw.ipynb", [*cells, "import sklearn"])
    assert "Keep only one" in run_command("handout", directory, status=2).stderr
    (directory / "hw.py").unlink()
    assignment = Assignment.load(directory)
    requirements = list_requirements(assignment.list_imported_modules())
    assert len(assignment.lesson.items) == 3 and "scikit-learn==" in "".join(requirements)


def test_checks_run_in_the_source(tmp_path):
    run_command("new", directory := tmp_path / "hw", "--notebook")
    run_command("new", script_directory := tmp_path / "scripted")
    with start_kernel(directory) as kernel:

        def run_source(path):
            cells = [cell.text for cell in read_source_cells(path) if cell.is_code]
            return cells, "\n".join(map(kernel.run, cells))

        cells, output = run_source(directory / "hw.ipynb")
        assert "worst_residual: passed" in output and "Traceback" not in output
        assert "not ready" not in output and "outlier_tests: passed (2 points)" in output
        assert "Got: 2" in kernel.run("### TEST examples\n>>> 1 + 1\n3")
        kernel.run(cells[3].replace("np.max(X @ w + b - t)", "np.abs(X @ w + b - t).max()"))
        assert "the mistake 'signed' passes" in kernel.run("check(worst_residual)")
        kernel.run(f"import os; os.chdir({str(script_directory)!r})")
        output = run_source(script_directory / "scripted.py")[1]
        assert "3 of 3 automatic points" in output and "Traceback" not in output
