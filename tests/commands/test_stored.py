"""Files that each release wrote must keep opening. Add a folder to tests/stored; never edit one."""

import json
import shutil

import pytest
from reference import ROOT
from submissions import read_csv, run_command, run_grade


@pytest.fixture(params=sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda path: path.name)
def stored_directory(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_worked_notebook_still_passes(stored_directory):
    run_command("check", stored_directory / "student" / "01_linear_regression.ipynb")


def test_handout_still_diagnoses(stored_directory):
    result = run_command("check", stored_directory / "student" / "hw.ipynb", "--json", status=1)
    assert json.loads(result.stdout)[0]["mistake"] == "signed"


def test_assignment_still_builds(stored_directory):
    run_command("handout", stored_directory / "hw")
    assert (stored_directory / "hw" / "handout" / "hw.ipynb").exists()


def test_late_submission_is_added_to_stored_grades(stored_directory):
    marks = stored_directory / "marks"
    original_tables = {name: read_csv(marks / name) for name in ("grades.csv", "marking.csv")}
    late_path = shutil.copy(
        stored_directory / "student" / "hw.ipynb", stored_directory / "late.ipynb"
    )
    rows = run_grade(late_path, marks, "--assignment", stored_directory / "hw").rows
    assert [rows[name]["total"] for name in ("right", "scan")] == ["4.5", "4"]
    assert rows["late"]["status"] == "graded"
    assert all(
        old_row.items() <= rows[old_row["student"]].items()
        for old_row in original_tables["grades.csv"]
    )
    now = read_csv(marks / "marking.csv")
    for old_row in original_tables["marking.csv"]:
        retained_cells = {
            name: cell for name, cell in old_row.items() if cell and name not in ("id", "answer")
        }
        assert any(
            retained_cells.items() <= row.items() and old_row["answer"] in row["answer"]
            for row in now
        )
    assert not list(marks.glob("*.edited-*"))


def test_stored_share_still_merges(tmp_path):
    marks = shutil.copytree(ROOT / "tests" / "stored" / "0.2.0" / "marks", tmp_path / "marks")
    run_command("merge", marks, marks / "assistant.share")
    assert [row["total"] for row in read_csv(marks / "grades.csv")] == ["4.5", "4", "2"]
