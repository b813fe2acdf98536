"""marking.csv is merged three ways, and an override is held when its basis changes."""

import pytest
from homework import CHOICE_ITEM, CODE_ITEM, ESSAY_ITEM, SIGNED_BODY, format_worksheet
from submissions import read_csv, write_csv

from lecturelib.grading.scoring import evaluation


@pytest.fixture
def graded_homework(homework):
    homework.grade({"ada.ipynb": homework.solve(), "bo.ipynb": homework.solve(essay="Noise.")})
    return homework


@pytest.mark.parametrize("is_copied_before_import", [False, True])
def test_stale_sheet_does_not_revert_newer_grade(graded_homework, is_copied_before_import):
    graded_homework.edit_sheet("ada", points="0.5")
    if not is_copied_before_import:
        graded_homework.regrade()
    old_copy = graded_homework.sheet.read_bytes()
    graded_homework.regrade()
    graded_homework.edit_sheet("ada", points="2", comment="On appeal.")
    graded_homework.regrade()
    graded_homework.sheet.write_bytes(old_copy)
    graded_homework.edit_sheet("bo", points="1")
    graded_homework.regrade()
    assert graded_homework.read_column() == {"ada": "5", "bo": "4"}
    assert "On appeal." in graded_homework.read_feedback("ada")


def test_two_copies_are_merged_by_cell_and_a_conflict_is_held(graded_homework):
    export = graded_homework.sheet.read_bytes()
    for ada_edit, bo_edit in [
        ({"points": "1"}, {"points": "2"}),
        ({"points": "2"}, {"comment": "Good."}),
    ]:
        graded_homework.sheet.write_bytes(export)
        graded_homework.edit_sheet("ada", **ada_edit)
        graded_homework.edit_sheet("bo", **bo_edit)
        graded_homework.regrade()
    assert graded_homework.read_column() == {
        "ada": "",
        "bo": "5",
    } and "Good." in graded_homework.read_feedback("bo")
    assert "marking.csv: 1; marking.csv: 2" in read_csv(graded_homework.sheet)[0]["flag"]
    graded_homework.edit_sheet("ada", points="1.5", flag="")
    assert graded_homework.regrade().rows["ada"]["total"] == "4.5"


def test_old_blank_copy_withdraws_nothing(graded_homework):
    old_copy = graded_homework.sheet.read_bytes()
    graded_homework.edit_sheet("ada", points="2")
    assert "old copy" not in graded_homework.regrade().output
    graded_homework.sheet.write_bytes(old_copy)
    assert (
        "were kept: ada" in graded_homework.regrade().output
        and graded_homework.read_column()["ada"] == "5"
    )


def test_grade_can_be_set_emptied_and_set_again(graded_homework):
    for points, expected in [("1", "4"), ("", ""), ("1", "4"), ("2", "5"), ("1", "4")]:
        graded_homework.edit_sheet("ada", points=points)
        assert graded_homework.regrade().rows["ada"]["total"] == expected


def test_edit_of_an_old_copy_refers_to_the_answer_that_it_showed(graded_homework):
    old_copy = graded_homework.sheet.read_bytes()
    graded_homework.grade({("ada.ipynb", 1): graded_homework.solve(essay="Rewritten.")})
    graded_homework.sheet.write_bytes(old_copy)
    graded_homework.edit_sheet("ada", points="2")
    assert "flagged mark: ada" in graded_homework.regrade().output


def test_characters_lost_by_excel_are_not_stored(graded_homework):
    graded_homework.edit_sheet("ada", points="1", comment="need λ ≥ 0")
    graded_homework.regrade()
    graded_homework.edit_sheet("ada", points="2")
    graded_homework.sheet.write_bytes(
        graded_homework.sheet.read_text("utf-8-sig").encode("ascii", "replace")
    )
    assert graded_homework.regrade().rows["ada"]["total"] == "5"
    assert "need λ ≥ 0" in graded_homework.read_feedback("ada")
    graded_homework.edit_sheet("ada", comment="you need ? ? 0 here")
    assert "CSV UTF-8" in graded_homework.regrade(status=2).stderr


@pytest.mark.parametrize(
    "cells, cause",
    [
        ({"comment": "x" * 6000}, "6,000 characters; the maximum is 5,000"),
        ({"points": "3"}, "between 0 and 2"),
        ({"points": "two"}, "'two'"),
        ({"student": "nobody", "points": "1"}, "'nobody'"),
        ({"question": "cots", "points": "1"}, "'cots'"),
    ],
)
def test_invalid_cell_stops_the_run_at_its_line(graded_homework, cells, cause):
    rows = read_csv(graded_homework.sheet)
    write_csv(graded_homework.sheet, [rows[0], rows[1] | cells])
    original_files, error = graded_homework.read_files(), graded_homework.regrade(status=2).stderr
    assert cause in error and "line 3" in error and graded_homework.read_files() == original_files


def test_copied_row_is_a_grade_for_the_student_that_it_names(graded_homework):
    graded_homework.edit_sheet("ada", CHOICE_ITEM, points="0.5")
    graded_homework.regrade()
    rows = read_csv(graded_homework.sheet)
    write_csv(graded_homework.sheet, [*rows, rows[-1] | {"student": "bo"}])
    graded_homework.regrade()
    assert graded_homework.read_column("score") == {"ada": "2.5", "bo": "2.5"}


@pytest.mark.parametrize("other_essay", ["Fine.", 'It says "so" here.'])
def test_unclosed_quote_stops_the_run_at_its_line(homework, other_essay):
    homework.grade({"ada.ipynb": homework.solve(), "bo.ipynb": homework.solve(essay=other_essay)})
    edited_bytes = homework.sheet.read_bytes().replace(b",,2,,", b',1,2,"Good, well put,', 1)
    homework.sheet.write_bytes(edited_bytes)
    original_files = homework.read_files()
    assert "line 2" in homework.regrade(status=2).stderr and homework.read_files() == original_files


@pytest.mark.parametrize("column", ["comment", "flag"])
def test_deleted_column_is_rejected(graded_homework, column):
    rows = read_csv(graded_homework.sheet)
    write_csv(
        graded_homework.sheet, [{name: row[name] for name in row if name != column} for row in rows]
    )
    assert f"columns named '{column}'" in graded_homework.regrade(status=2).stderr


@pytest.mark.parametrize(
    "question, first_answers",
    [
        (ESSAY_ITEM, {"essay": ""}),
        (CODE_ITEM, {"code": SIGNED_BODY}),
        ("total", {"code": SIGNED_BODY}),
        ("total", None),
    ],
)
def test_grade_on_a_changed_answer_is_held_until_confirmed(homework, question, first_answers):
    first_files = (
        {"ada.ipynb": homework.solve(**first_answers)} if first_answers else {"ada.pdf": b"%PDF"}
    )
    homework.grade(first_files | {"bo.ipynb": homework.solve()})
    homework.edit_sheet("ada", question, points="1")
    homework.regrade()
    options = [*homework.write_export(format_worksheet("Ada"))]
    options += ["--automatic-only"] * (question != ESSAY_ITEM)
    output = homework.grade({("ada.ipynb", 5): homework.solve()}, *options).output
    assert "Held until you confirm the flagged mark: ada" in output
    assert homework.read_gradebook() == [""]
    homework.edit_sheet("ada", question, flag="")
    homework.regrade(*options)
    assert float(homework.read_gradebook()[0]) > 0


def test_override_is_held_when_the_unchanged_answer_passes(homework):
    homework.grade({"ada.ipynb": homework.solve(choice="a")})
    homework.decide("--points", "ada", CHOICE_ITEM, 0.5, "--points", "ada", ESSAY_ITEM, 2)
    assert homework.read_column() == {"ada": "4.5"}
    homework.edit_source('right="b"', 'right="a"')
    assert homework.regrade("--assignment", homework.directory).rows["ada"]["total"] == ""
    assert "the automatic result changed" in homework.sheet.read_text("utf-8")
    homework.decide("--points", "ada", CHOICE_ITEM, "none")
    assert homework.read_column() == {"ada": "5"}


def test_override_persists_when_extracted_code_changes(homework, monkeypatch):
    homework.grade({"ada.ipynb": homework.solve(SIGNED_BODY)})
    homework.decide("--points", "ada", CODE_ITEM, 1, "--points", "ada", ESSAY_ITEM, 2)
    monkeypatch.setattr(evaluation, "MAX_ANSWER_LENGTH", 30)
    assert homework.regrade("--seed", 7).rows["ada"]["total"] == "4"


def test_total_is_held_when_other_points_change(homework):
    homework.grade({"ada.ipynb": homework.solve(choice="a")})
    homework.edit_sheet("ada", "total", points="1")
    homework.edit_sheet("ada", points="0.5")
    assert homework.regrade().rows["ada"]["total"] == "1"
    homework.edit_sheet("ada", CHOICE_ITEM, points="1")
    assert homework.regrade().rows["ada"]["total"] == ""
    homework.decide("--total", "ada", 4, "--comment", "See me.")
    assert homework.read_column() == {"ada": "4"} and "See me." in homework.read_feedback("ada")


def test_total_can_be_set_for_a_students_unreadable_file(homework):
    files = {"ada/hw.ipynb": homework.solve(), ("ada/last.ipynb", 1): b'{"cells', "bo.pdf": b""}
    homework.grade(files)
    homework.edit_sheet("ada", "total", points="4.5")
    homework.regrade(*homework.write_export(format_worksheet("Ada")))
    assert homework.read_gradebook() == ["4.50"]


def test_pdf_total_uses_assignment_max_points(homework):
    homework.grade({"ada.pdf": b"%PDF", "bo.ipynb": homework.solve()})
    homework.edit_sheet("ada", "total", points="40")
    assert "between 0 and 5" in homework.regrade(status=2).stderr
    homework.edit_sheet("ada", "total", points="4")
    homework.regrade(*homework.write_export(format_worksheet("Ada")), "--automatic-only")
    assert "Total: 4 of 5" in homework.read_feedback("ada") and homework.read_gradebook() == [
        "4.00"
    ]
    assert "flagged mark: ada" in homework.decide("--drop", ESSAY_ITEM)


def test_grade_of_a_withdrawn_file_stays_in_the_sheet(graded_homework):
    graded_homework.decide("--points", "ada", ESSAY_ITEM, 2)
    graded_homework.decide("--withdraw", "ada.ipynb")
    assert "not counted" in read_csv(graded_homework.sheet)[0]["flag"]
    graded_homework.decide("--restore", "ada.ipynb")
    assert graded_homework.read_column()["ada"] == "5"


def test_duplicate_grade_is_rejected(graded_homework):
    rows = read_csv(graded_homework.sheet)
    write_csv(graded_homework.sheet, [row | {"student": "bo", "points": "1"} for row in rows])
    assert "given twice" in graded_homework.regrade(status=2).stderr


def test_sheet_saved_by_a_spreadsheet_is_merged_and_keeps_extra_columns(homework):
    homework.grade({"007.ipynb": homework.solve()})
    assert "Outliers." in (homework.marks / "written.html").read_text("utf-8")
    cells = {"student": "7", "points": "1,5", "comment": "Très bien; merci", "my note": "keep"}
    write_csv(homework.sheet, [read_csv(homework.sheet)[0] | cells], delimiter=";")
    for _ in range(2):
        homework.grade({"zoë.ipynb": homework.solve()})
        assert homework.read_column() == {"007": "4.5", "zoë": ""}
    assert "Très bien; merci" in homework.read_feedback("007")
    assert read_csv(homework.sheet)[0]["my note"] == "keep"


def test_grade_persists_when_submission_becomes_unreadable(graded_homework):
    graded_homework.edit_sheet("ada", points="2")
    graded_homework.grade({("ada.ipynb", 1): b"{"})
    statuses = [row["status"] for row in read_csv(graded_homework.marks / "grades.csv")]
    assert statuses == ["unreadable", "graded", "graded"]
    assert (
        graded_homework.grade({("ada.ipynb", 2): graded_homework.solve()}).rows["ada"]["total"]
        == "5"
    )


def test_edited_grades_table_is_kept_as_a_backup(graded_homework):
    rows = read_csv(graded_homework.marks / "grades.csv")
    write_csv(graded_homework.marks / "grades.csv", [row | {"note": "typed here"} for row in rows])
    assert "grades.edited-1.csv" in graded_homework.regrade().output
    assert read_csv(graded_homework.marks / "grades.edited-1.csv")[0]["note"] == "typed here"
