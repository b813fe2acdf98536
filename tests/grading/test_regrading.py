"""Late batches, regrades, changed assignments and interrupted commands."""

import errno
import os
from pathlib import Path

import pytest
from homework import (
    CODE_ITEM,
    CORRECT_BODY,
    ESSAY_ITEM,
    SIGNED_BODY,
    Homework,
    format_worksheet,
    get_moodle_path,
    read_term,
)
from submissions import LESSON_NAME, Submission, read_csv, run_command, run_grade, write_files

from lecturelib.grading.reports import pages
from lecturelib.grading.scoring import evaluation
from lecturelib.grading.storage.directory import lock_directory


def test_old_download_does_not_replace_a_resubmission(homework):
    first_download = {(path := get_moodle_path("Ada", 1)): homework.solve(SIGNED_BODY)}
    homework.grade(first_download)
    output = homework.grade({(path, 30): homework.solve()}).output
    assert "Ada (1), hw: 1 of 5 so far -> 3 of 5 so far (another attempt counts" in output
    assert "->" not in homework.grade(first_download).output
    assert homework.read_column("score") == {"Ada (1)": "3"}


def test_changed_assignment_regrades_all_submissions(homework):
    homework.grade({"ada.ipynb": homework.solve()})
    homework.grade({"bob.ipynb": homework.solve(essay="Late.")})
    homework.edit_source("points=2, hints", "points=7, hints")
    export = homework.write_export(format_worksheet("Ada", "Bob", max_points=16))
    output = homework.grade({"ada.ipynb": homework.solve()}, *export, "--automatic-only").output
    assert "bob, hw: 3 of 5 so far -> 8 of 10 so far (the assignment changed)" in output
    assert homework.read_gradebook() == ["16.00", "16.00"]


def test_unchanged_files_are_not_evaluated_again(homework, monkeypatch):
    homework.grade(
        files := {"ada.ipynb": homework.solve(), "bob.ipynb": homework.solve(SIGNED_BODY)}
    )
    monkeypatch.setattr(evaluation, "evaluate_notebook", None)
    homework.edit_sheet("ada", points="2")
    assert "(marked by hand)" in homework.grade(files).output
    assert homework.read_column() == {"ada": "5", "bob": ""}


def test_same_filename_in_different_directories_is_graded_separately(homework, tmp_path):
    for student in ("zoe", "yan"):
        files = {"hw.ipynb": homework.solve(essay=student)}
        homework.grade_path(write_files(tmp_path / "late" / student, files) / "hw.ipynb")
        homework.edit_sheet("zoe", points="2")
    assert homework.read_column() == {"yan": "", "zoe": "5"}

    for week, name in [("week1", "00_start_here"), ("week2", LESSON_NAME)]:
        directory = write_files(tmp_path / week, {"ada.ipynb": Submission(name=name)})
        run_grade(directory / "ada.ipynb", tmp_path / "course")
    assert len(read_csv(tmp_path / "course" / "grades.csv")) == 2


def test_second_assignment_in_directory_is_excluded_from_total(homework, tmp_path):
    homework.grade({"ada.ipynb": homework.solve(SIGNED_BODY)})
    second_homework = Homework(tmp_path, "hw2")
    options = [*homework.write_export(format_worksheet("Ada", max_points=3)), "--automatic-only"]
    second_homework.grade({"ada.ipynb": second_homework.solve()}, *options, marks=homework.marks)
    assert homework.read_gradebook() == ["3.00"]
    assert "--notebook" in homework.regrade(*options, status=2).stderr
    homework.regrade(*options, "--notebook", "hw", "--notebook", "hw2")
    assert homework.read_gradebook() == ["2.00"]


def test_regrade_uses_stored_assignment(homework):
    homework.grade({"ada.ipynb": homework.solve()})
    original_files = homework.read_files()
    run_grade(homework.root / "download.zip", homework.marks)
    assert homework.read_files() | {"marks.sqlite": b""} == original_files | {"marks.sqlite": b""}


def test_concurrent_command_is_rejected(homework):
    homework.grade({"ada.ipynb": homework.solve()})
    with lock_directory(homework.marks):
        assert "Another command" in homework.grade({"bob.ipynb": homework.solve()}, status=2).stderr
    assert list(homework.read_column()) == ["ada"]


def test_no_stale_gradebook_or_page_remains(homework):
    files = {"ada.ipynb": homework.solve(), "bob.ipynb": b"{"}
    homework.grade(files, *homework.write_export(format_worksheet("Ada")))
    (homework.marks / "feedback" / "my notes.txt").write_text("mine")
    homework.grade({("bob.ipynb", 1): homework.solve()})
    assert not (homework.marks / "gradebook.csv").exists()
    paths = {f"feedback/{path.name}" for path in homework.marks.glob("feedback/*")}
    assert paths == {*homework.read_column("feedback").values(), "feedback/my notes.txt"}


def test_full_disk_or_locked_file_changes_nothing(homework, monkeypatch):
    def raise_disk_full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    def rename_unless_sheet(path, target, rename=Path.rename):
        if path.name == "marking.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return rename(path, target)

    homework.grade({"ada.ipynb": homework.solve()})
    original_files = homework.read_files()
    for replacement, cause in [
        ((pages, "write_sheet", raise_disk_full), "No space"),
        ((Path, "rename", rename_unless_sheet), "open in another program"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(*replacement)
            assert cause in homework.grade({"bob.ipynb": homework.solve()}, status=2).stderr
        assert homework.read_files() == original_files


@pytest.mark.parametrize("content", [b"not a database" * 99, b"SQLite format 3\0" + b"\1" * 999])
def test_corrupt_database_is_reported(homework, content):
    write_files(homework.marks, {"marks.sqlite": content})
    assert "marks.sqlite" in homework.regrade(status=2).stderr
    assert homework.read_files() == {"marks.sqlite": content}


def test_correcting_a_typo_in_the_handout_changes_no_answer(homework):
    homework.edit_source(
        "# %%\nprogress", "# %% [markdown]\n# That is teh end of it.\n\n# %%\nprogress"
    )
    homework.build_handout()
    homework.grade({"ada.ipynb": homework.solve()})
    homework.edit_sheet("ada", points="2")
    homework.edit_source("teh end", "the end")
    assert homework.regrade("--assignment", homework.directory).rows["ada"]["total"] == "5"
    assert read_csv(homework.sheet)[0]["answer"] == "Outliers."


def test_misplaced_answers_are_shown_to_the_marker(homework):
    comment, trailing_notebook, raw_notebook = (homework.solve(essay="") for _ in range(3))
    comment.add_cell("# One outlier rules.", comment.find_cell(f"answer-{ESSAY_ITEM}") + 1)
    trailing_notebook.add_cell("One outlier rules.", kind="markdown")
    raw_notebook.cells[raw_notebook.find_cell(f"answer-{CODE_ITEM}")]["cell_type"] = "raw"
    homework.grade(
        {"comment.ipynb": comment, "at end.ipynb": trailing_notebook, "raw.ipynb": raw_notebook}
    )
    shown_answers = {
        (row["student"], row["question"]): row["answer"] for row in read_csv(homework.sheet)
    }
    assert (
        "outlier rules" in shown_answers["comment", ESSAY_ITEM]
        and "outlier rules" in shown_answers["at end", ESSAY_ITEM]
    )
    assert (
        "np.abs" in shown_answers["raw", CODE_ITEM]
        and homework.read_column("pending")["raw"] == "4"
    )


def test_missing_package_is_not_a_zero(homework, monkeypatch):
    submission = homework.solve("fancy.worst(X, t, w, b)").add_cell(
        "import only_on_my_laptop as fancy", 2
    )
    assert homework.grade({"ada.ipynb": submission}).rows["ada"]["pending"] == "4"
    assert "only_on_my_laptop" in homework.read_feedback("ada")
    monkeypatch.setattr(evaluation, "evaluate_notebook", None)
    assert homework.regrade().rows["ada"]["status"] == "graded"  # it is not evaluated again
    monkeypatch.setattr(evaluation, "get_environment_version", lambda: "a package was installed")
    assert "NoneType" in homework.regrade(status=2).stderr


def test_items_of_an_unknown_edition_are_held_and_can_be_excused(tmp_path):
    worked_submission, names = Submission(), ("least_squares", "cost")
    cells = [
        worked_submission.cells[worked_submission.find_cell(f"answer-{name}")] for name in names
    ]
    stripped_submission = Submission(content={"cells": [{**cell, "id": ""} for cell in cells]})
    directory, marks = (
        write_files(tmp_path / "in", {"ada.ipynb": stripped_submission}),
        tmp_path / "marks",
    )
    assert run_grade(directory, marks).rows["ada"]["max_score"] == "16"
    held_rows = [
        row for row in read_csv(marks / "exercises.csv") if row["mistake"] == "needs_a_person"
    ]
    assert held_rows and all(row["points"] == "" for row in held_rows)
    run_command(
        "decide", marks, *(x for row in held_rows for x in ("--excuse", "ada", row["exercise"]))
    )
    expected = 16 - sum(float(row["max_points"]) for row in held_rows)
    assert float(read_csv(marks / "grades.csv")[0]["max_score"]) == expected


def test_report_groups_wrong_answers_by_output(homework):
    equivalent = ["np.abs(X @ w + b - t).mean()", "sum(abs(t - b - X @ w)) / len(t)"] * 2
    distinct = [f"np.abs(X @ w + b - t).max() + {offset}" for offset in range(1, 6)]
    homework.grade({f"s{i}.ipynb": homework.solve(c) for i, c in enumerate(distinct + equivalent)})
    report = (homework.marks / "report.html").read_text(encoding="utf-8")
    rows = report.split("Exercises")[0].split("<tr>")
    assert [row[4] for row in rows[2:]] == ["4", *"11111"] and equivalent[0] in rows[2]


def test_file_can_be_withdrawn_and_restored(homework):
    homework.grade({"li_1_5_hw.ipynb": homework.solve(), "li_1_6_hw (1).ipynb": homework.blank})
    assert "(it scored 3)" in homework.read_column("note")["li (1)"]
    for option, score in [("--withdraw", "3"), ("--restore", "0")]:
        homework.decide(option, "li_1_6_hw (1).ipynb")
        assert homework.read_column("score") == {"li (1)": score}


def test_download_of_another_assignment_is_rejected(homework):
    homework.grade({"ada.ipynb": homework.solve()})
    files = {("ada.ipynb", 9): Submission(), ("bob.ipynb", 9): Submission(is_worked=False)}
    assert "None of these files" in homework.grade(files, status=2).stderr


def test_overwriting_a_file_with_earlier_content_is_a_resubmission(homework, tmp_path):
    for index, (code, expected) in enumerate(
        [(CORRECT_BODY, "3"), (SIGNED_BODY, "1"), (CORRECT_BODY, "3")]
    ):
        directory = write_files(tmp_path / "in", {"ada.ipynb": homework.solve(code)})
        os.utime(directory / "ada.ipynb", (1e9 + 60 * index,) * 2)
        assert homework.grade_path(directory).rows["ada"]["score"] == expected


@pytest.mark.parametrize("is_blank", [False, True])
def test_extra_file_in_one_upload_holds_the_grade(homework, is_blank):
    extra_notebook = homework.blank if is_blank else homework.solve(SIGNED_BODY)
    homework.grade({"li_1_5_mine.ipynb": homework.solve(), "li_1_6_hw.ipynb": extra_notebook})
    assert "not known which" in homework.decide("--drop", ESSAY_ITEM)
    homework.decide("--withdraw", "li_1_6_hw.ipynb")
    assert homework.read_column() == {"li (1)": "3"}


def test_pdf_of_a_second_assignment_is_not_a_missing_submission(homework, tmp_path):
    homework.grade({"ada.ipynb": homework.solve()})
    second_homework = Homework(tmp_path, "hw2")
    second_homework.grade(
        {("ada.pdf", 9): b"%PDF", "bo.ipynb": second_homework.solve()}, marks=homework.marks
    )
    homework.decide("--notebook", "hw", "--drop", ESSAY_ITEM)
    assert read_term(homework)["ada"][:2] == ["3", ""]
    homework.decide("--notebook", "hw2", "--total", "ada", 4)
    assert read_term(homework)["ada"][:3] == ["3", "4", "7"]


@pytest.mark.parametrize("hours, expected", [(0, "3"), (30, "")])
def test_later_attempt_with_only_a_pdf_holds_the_grade(homework, hours, expected):
    homework.grade({"li_1_5_hw.ipynb": homework.solve(), ("li_1_6_hw.pdf", hours): b"%PDF"})
    homework.decide("--drop", ESSAY_ITEM)
    assert read_term(homework)["li"][0] == expected


def test_notebook_of_another_assignment_does_not_replace_an_attempt(homework, tmp_path):
    homework.grade({"ada.ipynb": homework.solve()})
    homework.grade({("ada.ipynb", 99): Homework(tmp_path, "hw3").solve(SIGNED_BODY)})
    assert "not known which" in homework.decide("--drop", ESSAY_ITEM)
