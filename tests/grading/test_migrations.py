"""A marks directory of format 2, with a roster, an extension, a rubric and an emailed file."""

import shutil

import pytest
from homework import CODE_ITEM, Marker, read_term
from reference import ROOT
from submissions import read_csv, run_command

STORED_DIRECTORY = ROOT / "tests" / "stored" / "0.2.0"


@pytest.fixture
def homework(homework):
    shutil.copytree(STORED_DIRECTORY / "canvas-marks", homework.marks)
    return homework


def test_grades_and_comments_are_kept_and_changes_are_listed(homework):
    output = homework.regrade().output
    assert homework.read_column() == {
        "chenbo (2)": "5",
        "diazcy (3)": "2.5",
        "eve": "5",
        "fay (5)": "3",
        "zedada (1)": "3.5",
    }
    changes = [line for line in output.splitlines() if "current rules" in line]
    assert len(changes) == 1 and changes[0].startswith("eve, hw: 4 -> 5 of 5")  # a file's time
    comments = {row["comment"] for row in read_csv(homework.sheet)}
    assert comments == {"", "need λ ≥ 0", "Sign.", "Typed, not imported."}
    assert "earlier lecturelib" not in homework.regrade().output


def test_term_reads_the_stored_roster_and_changes_nothing(homework):
    original_files = homework.read_files()
    assert [row[0] for row in read_term(homework).values()] == [
        "5",
        "2.5",
        "5",
        "3",
        "excused",
        "0",
        "3.5",
    ]
    assert homework.read_files() == original_files


def test_migrated_decisions_follow_the_new_rules(homework):
    old_sheet = homework.sheet.read_bytes()
    homework.decide("--withdraw", "mine.ipynb", "--points", "zedada", CODE_ITEM, 2)
    assert homework.read_column("file")["chenbo (2)"] == "chenbo_2_6_hw.ipynb"
    homework.sheet.write_bytes(old_sheet)
    homework.edit_sheet("eve", points="1")
    assert [homework.regrade().rows[name]["total"] for name in ("zedada (1)", "eve")] == [
        "4.5",
        "4",
    ]


def test_stored_share_can_be_graded_and_merged(tmp_path):
    marks = shutil.copytree(STORED_DIRECTORY / "marks", tmp_path / "marks")
    marker = Marker(marks / "assistant.share", "assistant")
    assert marker.reply["fields"]["points"] == "1"
    marker.send("set_points", 0.5)
    run_command("merge", marks, marks / "assistant.share")
    assert [row["total"] for row in read_csv(marks / "grades.csv")] == ["4.5", "4", "1.5"]
