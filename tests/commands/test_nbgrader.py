"""The worked notebooks are valid nbgrader sources, from `generate_assignment` to `autograde`."""

import shutil
import subprocess
import sys

from course_files import NOTEBOOKS_DIRECTORY
from submissions import LESSON_NAME, MAX_SCORE, Submission, read_csv, write_files

# jsonschema's optional IRI grammars take 2 s to import, and no notebook schema uses them.
NBGRADER_PROGRAM = """import runpy, sys
sys.modules["rfc3987_syntax"] = None
runpy.run_module("nbgrader", run_name="__main__")"""
NBGRADER_COMMAND = [sys.executable, "-c", NBGRADER_PROGRAM]


def test_nbgrader_generates_and_autogrades_assignment(tmp_path):
    def run_nbgrader(*arguments):
        result = subprocess.run([*NBGRADER_COMMAND, *arguments], cwd=tmp_path, capture_output=True)
        assert result.returncode == 0, result.stderr.decode()

    shutil.copytree(NOTEBOOKS_DIRECTORY / "solutions", tmp_path / "source" / "all")
    run_nbgrader("generate_assignment", "all", "--no-db")
    write_files(tmp_path / "source" / "hw", {f"{LESSON_NAME}.ipynb": Submission()})
    run_nbgrader("generate_assignment", "hw")

    def make_submission(is_solved):
        notebook, worked_notebook = (
            Submission(path=tmp_path / "release" / "hw" / f"{LESSON_NAME}.ipynb"),
            Submission(),
        )
        assert "np.mean(residual" not in notebook.to_bytes().decode()
        assert "sum_or_mean =" in notebook.cells[notebook.find_cell("answer-sum_or_mean")]["source"]
        assert "Gentoos are much" not in notebook.to_bytes().decode()
        for cell, solution in zip(notebook.cells, worked_notebook.cells if is_solved else []):
            cell["source"] = solution["source"]
        return notebook

    students = {
        "blank": make_submission(False),
        "correct": make_submission(True),
        "incorrect": make_submission(True).set_cost("return 1"),
    }
    write_files(
        tmp_path / "submitted",
        {f"{student}/hw/{LESSON_NAME}.ipynb": notebook for student, notebook in students.items()},
    )
    run_nbgrader("autograde", "hw")
    run_nbgrader("export")
    rows = [row for row in read_csv(tmp_path / "grades.csv") if row["assignment"] == "hw"]
    assert {row["student_id"]: float(row["score"]) for row in rows} == {
        "blank": 0, "correct": MAX_SCORE, "incorrect": MAX_SCORE - 2,
    }  # fmt: skip
