"""Decisions follow a student through renames, anonymous downloads, groups and email."""

import os

import pytest
from homework import (
    CODE_ITEM,
    ESSAY_ITEM,
    LATE_RULE,
    SIGNED_BODY,
    Homework,
    format_canvas_gradebook,
    format_worksheet,
    get_moodle_path,
    read_term,
)
from submissions import write_files


@pytest.mark.parametrize(
    "old_path, old_label, new_path, new_label",
    [
        ("zedada_1_5_hw.ipynb", "zedada (1)", "abelada_1_5_hw.ipynb", "abelada (1)"),
        ("anon_q7W2e_5_hw.ipynb", "anonymous (q7W2e)", "abelada_1_5_hw.ipynb", "abelada (1)"),
        (
            get_moodle_path("Participant", 1),
            "Participant (1)",
            get_moodle_path("Ada", 1),
            "Ada (1)",
        ),
    ],
)
def test_grades_persist_after_student_rename(homework, old_path, old_label, new_path, new_label):
    submission = homework.solve(SIGNED_BODY)
    homework.grade({old_path: submission})
    homework.edit_sheet(old_label, points="2")
    homework.edit_sheet(old_label, CODE_ITEM, points="1.5")
    homework.regrade()
    homework.grade({new_path: submission})
    assert homework.read_column() == {new_label: "4.5"}


def test_extension_persists_after_student_rename(homework):
    homework.grade({("zed_LATE_1_5_hw.ipynb", 900): homework.solve()})
    homework.decide(
        *LATE_RULE, "--handed-in", "zed", "2026-03-05 11:00", "--points", "zed", ESSAY_ITEM, 2
    )
    assert homework.read_column() == {"zed (1)": "3.5"}
    homework.decide("--extend", "zed", "2026-03-05")
    homework.grade({("abel_LATE_1_5_hw.ipynb", 901): homework.solve()})
    assert homework.read_column() == {"abel (1)": "5"}


def test_group_extension_applies_to_another_members_upload(homework):
    homework.grade({"red_1_5_hw.ipynb": homework.solve(SIGNED_BODY)})
    homework.decide(*LATE_RULE, "--extend", "red", "2026-03-05", "--drop", ESSAY_ITEM)
    homework.grade({("red_LATE_2_6_hw.ipynb", 900): homework.solve()})
    homework.decide("--handed-in", "red (2)", "2026-03-05 11:00")
    assert homework.read_column()["red (2)"] == ""
    assert "may be the same group" in homework.read_column("note")["red (2)"]
    export = homework.write_export(format_canvas_gradebook("Ada", "Bo", max_points=3))
    homework.regrade(*export, *homework.write_groups({1: "Red", 2: "Red"}))
    assert homework.read_column() == {"red (2)": "3"}
    homework.regrade(*export)  # the groups are stored
    assert homework.read_gradebook("HW (9)") == ["3", "3.00", "3.00"]


@pytest.mark.parametrize("lms", ["Canvas", "Moodle"])
def test_stored_roster_applies_to_later_downloads(homework, lms):
    groups = {"Ada": "Red", "Bo": "Red", "Cy": "Blue", "Di": "Blue"}
    if lms == "Canvas":
        paths = ["red_1_5_hw.ipynb", "red_2_6_hw.ipynb", "blue_3_7_hw.ipynb"]
        export = homework.write_export(format_canvas_gradebook(*groups))
        export += homework.write_groups(dict(enumerate(groups.values(), 1)))
    else:
        paths = [get_moodle_path("Red", 3), get_moodle_path("Red", 3), get_moodle_path("Blue", 1)]
        export = homework.write_export(format_worksheet(*groups.items()))
    homework.grade({paths[0]: homework.solve(SIGNED_BODY)}, *export)
    homework.decide("--drop", ESSAY_ITEM)
    homework.grade({(path, 9): homework.solve() for path in paths[1:]})
    assert {name: row[0] for name, row in read_term(homework).items()} == dict.fromkeys(groups, "3")


@pytest.mark.parametrize("second_name", ["bo (1)", "bo-1", "bo2", "Bo_hw_final", "bo_corrected"])
def test_similar_file_names_are_held_until_decided(homework, second_name):
    homework.grade({"bo.ipynb": homework.solve(SIGNED_BODY), "cy.ipynb": homework.solve()})
    homework.decide("--drop", ESSAY_ITEM)
    output = homework.grade({(f"{second_name}.ipynb", 5): homework.solve()}).output
    assert "may be one student" in output
    assert homework.read_column() == {"bo": "", second_name: "", "cy": "3"}
    homework.decide("--same-student", "bo", second_name)
    homework.regrade(*homework.write_export(format_worksheet("Bo", "Cy", max_points=3)))
    assert homework.read_gradebook() == ["3.00", "3.00"]


def test_similar_file_names_can_be_declared_different(homework):
    homework.grade({"bo.ipynb": homework.solve(SIGNED_BODY), "bo (1).ipynb": homework.solve()})
    homework.decide("--same-student", "bo", "bo (1)", "--drop", ESSAY_ITEM)
    homework.decide("--different-student", "bo (1)")
    assert homework.read_column() == {"bo": "1", "bo (1)": "3"}


def test_numbered_students_are_not_ambiguous(homework):
    names = ["student-1", "student-2", "s1", "s2", "s12"]
    homework.grade({f"{name}.ipynb": homework.solve() for name in names})
    homework.decide("--drop", ESSAY_ITEM)
    assert homework.read_column() == dict.fromkeys(names, "3")


def test_term_matches_plain_names_across_directories(homework, tmp_path):
    second_homework = Homework(tmp_path, "hw2")
    homework.grade({f"{name}.ipynb": homework.solve() for name in ("ada_hw1", "bo", "cy")})
    second_homework.grade(
        {f"{name}.ipynb": second_homework.solve() for name in ("ada_hw2", "bo_chen")}
    )
    for assignment in (homework, second_homework):
        assignment.decide("--drop", ESSAY_ITEM)
    rows = read_term(homework, second_homework)
    assert {name: row[2] for name, row in rows.items()} == {
        "ada_hw1": "6",
        "bo": "",
        "bo_chen": "",
        "cy": "3",
    }
    assert "'bo_chen' may be this student" in rows["bo"][4]
    second_homework.decide("--same-student", "bo_chen", "bo")
    assert [row[2] for row in read_term(homework, second_homework).values()] == ["6", "6", "3"]


def test_copy_in_a_canvas_directory_affects_no_grade(homework):
    files = {"ada_1_5_hw.ipynb": homework.solve(SIGNED_BODY), "bo_2_6_hw.ipynb": homework.solve()}
    homework.grade(files | {("ada_1_5_hw-Copy1.ipynb", 3): homework.solve()})
    assert homework.read_column("score") == {"ada (1)": "1", "bo (2)": "3"}


def test_withdrawing_an_emailed_file_restores_the_lms_submission(homework, tmp_path):
    homework.grade({"ada_1_5_hw.ipynb": homework.solve(SIGNED_BODY)})
    email = write_files(tmp_path / "mail", {"mine.ipynb": homework.solve()}) / "mine.ipynb"
    homework.grade_path(email, "--student", "ada")
    assert homework.read_column("score") == {"ada (1)": "3"}
    homework.decide("--withdraw", "mine.ipynb")
    assert homework.read_column("score") == {"ada (1)": "1"}


def test_emailed_file_is_replaced_by_resubmission_but_not_download(homework, tmp_path):
    path = get_moodle_path("Ada", 1)
    homework.grade({path: homework.solve(SIGNED_BODY)})
    email = write_files(tmp_path / "mail", {"mine.ipynb": homework.solve()}) / "mine.ipynb"
    homework.grade_path(email, "--student", "ada")
    homework.grade({(path, 400_000): homework.solve(SIGNED_BODY)})
    assert homework.read_column("score") == {"Ada (1)": "3"}
    homework.grade({(path, 400_001): homework.solve(choice="a")})
    homework.grade_path(email, "--student", "Ada (1)")
    assert homework.read_column("score") == {"Ada (1)": "2"}


def test_student_option_replaces_a_newer_plain_file(homework, tmp_path):
    homework.grade({"ada.ipynb": homework.solve(SIGNED_BODY)})
    for code, choice, expected in [(None, "a", "0"), (SIGNED_BODY, "a", "0"), (None, "b", "1")]:
        files = {"old.ipynb": homework.solve(code, choice=choice)}
        os.utime(path := write_files(tmp_path / "mail", files) / "old.ipynb", (1e9, 1e9))
        homework.grade_path(path, "--student", "Ada")
        assert homework.read_column("score") == {"ada": expected}


def test_attempts_from_two_sources_are_held_until_one_is_withdrawn(homework):
    homework.grade({"ada.ipynb": homework.solve()})
    homework.grade({"ada_1_5_hw.ipynb": homework.solve(SIGNED_BODY)})
    assert "not known which" in homework.decide(
        "--same-student", "ada", "ada (1)", "--drop", ESSAY_ITEM
    )
    assert homework.read_column() == {"ada (1)": ""}
    homework.decide("--withdraw", "ada_1_5_hw.ipynb")
    assert list(homework.read_column().values()) == ["3"]


def test_sheet_accepts_the_names_that_decide_accepts(homework):
    homework.grade({"carsonben_1_5_hw.ipynb": homework.solve(SIGNED_BODY)})
    sheet = homework.sheet.read_bytes()
    homework.edit_sheet("carsonbenn", CODE_ITEM, points="1")
    assert "Did you mean 'carsonben (1)'?" in homework.regrade(status=2).stderr
    homework.sheet.write_bytes(sheet)
    homework.edit_sheet("Carson, Ben", CODE_ITEM, points="1")
    assert homework.regrade().rows["carsonben (1)"]["score"] == "2"


def test_grade_persists_when_directory_is_reclassified_as_section(homework):
    other_files = {"pm/cy/hw.ipynb": homework.solve()}
    homework.grade({"am/ada.ipynb": homework.solve()} | other_files)
    homework.decide("--points", "am", ESSAY_ITEM, 2)
    homework.grade({"am/bo.ipynb": homework.solve()} | other_files)
    assert homework.read_column() == {"am/ada": "5", "am/bo": "", "pm": ""}


def test_file_in_unknown_directory_holds_grades_with_same_name(homework):
    homework.grade(
        {"ada.ipynb": homework.solve(SIGNED_BODY), "second try/ada.ipynb": homework.solve()}
    )
    assert "'ada' and 'second try' may be one student" in homework.decide("--drop", ESSAY_ITEM)


def test_plain_name_with_two_numbers_is_not_a_canvas_name(homework):
    assert list(homework.grade({"hw1_1001_2027_gus.ipynb": homework.solve()}).rows) == [
        "hw1_1001_2027_gus"
    ]


def test_worksheet_of_another_assignment_gives_no_zero(homework):
    files = {get_moodle_path("Ada", 71): homework.solve()}
    homework.grade(files, *homework.write_export(format_worksheet("Ada")))
    assert {row[0] for row in read_term(homework).values()} == {""}


def test_new_lms_attempt_with_earlier_content_replaces_an_emailed_file(homework, tmp_path):
    homework.grade({"ada_1_5_hw.ipynb": homework.solve(SIGNED_BODY)})
    email = write_files(tmp_path / "mail", {"mine.ipynb": homework.solve()}) / "mine.ipynb"
    homework.grade_path(email, "--student", "ada")
    assert (
        homework.grade({"ada_1_9_hw.ipynb": homework.solve(SIGNED_BODY)}).rows["ada (1)"]["score"]
        == "1"
    )


def test_file_in_the_downloads_directory_needs_a_student(homework, tmp_path):
    path = write_files(tmp_path / "Downloads", {"hw.ipynb": homework.solve()}) / "hw.ipynb"
    assert "--student" in homework.grade_path(path, status=2).stderr


def test_total_can_be_set_for_student_without_file(homework):
    export = homework.write_export(format_canvas_gradebook("Ada", "Chen, Bo"))
    homework.grade({"ada_1_5_hw.ipynb": homework.solve()}, *export)
    homework.decide("--total", "Bo Chen", 4)
    homework.regrade(*export)
    assert homework.read_gradebook("HW (9)") == ["5", "", "4.00"]
    assert "flagged mark" in homework.grade({"chenbo_2_6_hw.ipynb": homework.solve()}).output
