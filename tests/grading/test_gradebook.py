"""Filling in an LMS's export, the feedback zip, and the term's table."""

import re
import zipfile

import pytest
from homework import (
    ESSAY_ITEM,
    SIGNED_BODY,
    Homework,
    format_canvas_gradebook,
    format_worksheet,
    get_moodle_path,
    read_term,
)
from submissions import read_csv, run_command

from lecturelib.authoring.assignments import Assignment
from lecturelib.execution.requirements import list_requirements

CANVAS_CSV = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,6.00,(read only)
"Li, Wei",11,a1,wli,A,4.50,,90.00
"Li, Wei",12,a2,wli2,A,3.00,,60.00
"Müller, Zoë",13,a3,zoe,A,,,
"Roy, Anne",14,a4,aroy,A,,,
"""
MOODLE_CSV = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Wei Li,wli@example.org,Submitted,,6.00,-
Participant 12,Wei Li,wli2@example.org,Submitted,,6.00,-
Participant 13,Zoë Müller,zoe@example.org,Submitted,,6.00,-
Participant 14,Anne Roy,aroy@example.org,No submission,,6.00,-
"""
EXPORTS = {
    "Canvas": (CANVAS_CSV, "Homework 1 (8)", ["liwei_11_5_hw.ipynb", "liwei_12_6_hw.ipynb"]),
    "Moodle": (MOODLE_CSV, "Grade", [get_moodle_path("Wei Li", id) for id in (11, 12)]),
}


def convert_to_semicolons(text):
    return re.sub(r"\.(\d0)", r",\1", re.sub(",(?! )", ";", text))


VARIANTS = [
    convert_to_semicolons,
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "Autumn term\n\n" + text.replace("\n", "\n\n"),
    lambda text: text.replace("Student,ID", "STUDENT,id").replace("Identifier", "IDENTIFIER"),
]


def fill_gradebook(homework, text, *options, status=0):
    options = *homework.write_export(text), "--column", "homework 1", *options
    output = homework.regrade(*options, status=status).output
    if status:
        return output
    return read_csv(homework.marks / "gradebook.csv", delimiter=";" if ";" in text else ","), output


@pytest.mark.parametrize("lms", EXPORTS)
def test_grades_are_matched_by_id_and_scaled(homework, lms):
    text, column, paths = EXPORTS[lms]
    submissions = homework.solve(SIGNED_BODY), homework.solve(), homework.blank
    homework.grade(dict(zip([*paths, "zoe_muller.ipynb"], submissions)))
    expected, output = fill_gradebook(homework, text, "--automatic-only")
    assert [row[column] for row in expected[-4:]] == ["2.00", "6.00", "0.00", ""]
    assert [row["id"] for row in read_csv(homework.marks / "missing.csv")] == ["14"]
    assert "Handed in nothing" in output and "Roy" in output and "scaled" in output
    for convert in VARIANTS:
        rows, _ = fill_gradebook(homework, convert(text), "--automatic-only")
        mark = "," if convert is convert_to_semicolons else "."
        assert rows == [{k: re.sub(r"\.(00)$", rf"{mark}\1", r[k]) for k in r} for r in expected]


def test_canvas_gets_only_identity_columns_and_the_assignment(homework):
    homework.grade({"liwei_11_5_hw.ipynb": homework.solve()})
    rows, _ = fill_gradebook(homework, CANVAS_CSV, "--automatic-only")
    assert list(rows[0]) == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Homework 1 (8)",
    ]
    text = "LastName,FirstName,ID,Section,Homework 1 (8),Notes (9)\nPoints Possible,,,,6,\n"
    text += "Li,Wei,11,- A,,x\nStudent,Test,99,=1,,y\n"
    rows, output = fill_gradebook(homework, text, "--automatic-only")
    assert [list(row.values())[3:] for row in rows[1:]] == [["- A", "6.00"], ["=1", ""]]
    assert "Test" not in output


def test_uncertain_grades_are_left_empty_and_listed(homework):
    homework.grade(
        {"Wei Li.ipynb": homework.solve(), "zoe.ipynb": homework.solve(), "aroy.pdf": b""}
    )
    rows, output = fill_gradebook(homework, MOODLE_CSV)
    assert [row["Grade"] for row in rows] == [""] * 4
    assert all(text in output for text in ("not uniquely: Wei Li", "are marked", "unreadable"))
    assert fill_gradebook(homework, MOODLE_CSV, "--automatic-only")[0][2]["Grade"] == "6.00"
    assert read_term(homework)["Wei Li (wli@example.org)"][0] == ""  # it may be theirs


def test_unusable_export_names_the_cause(homework):
    homework.grade({"teama_11_5_hw.ipynb": homework.solve()})
    for text, cause in [
        (CANVAS_CSV.replace("Homework 1", "Lab"), "--column"),
        (CANVAS_CSV.replace(",12,", ",1.2E+11,"), "line 5"),
        (CANVAS_CSV.replace(",12,", ",11,"), "twice"),
        (CANVAS_CSV.replace("5.00,6.00", "5.00,"), "Points Possible"),
        (MOODLE_CSV.replace("Maximum Grade", "Scale"), "scale of words"),
        ("Name,Mark\nAda,3\n", "no header row"),
        (CANVAS_CSV, "--groups"),
    ]:
        assert cause in fill_gradebook(homework, text, status=2)


def test_moodle_group_id_is_not_read_as_a_participant_id(homework):
    worksheet = format_worksheet(("Ada", "Red"), ("Bob", "Blue"), ("Cy", "Blue"))
    files = {get_moodle_path("Blue", 1): homework.solve()}
    homework.grade(files, *homework.write_export(worksheet), "--automatic-only")
    assert homework.read_gradebook() == ["", "5.00", "5.00"]
    homework.regrade()  # the stored roster is enough for the feedback zip
    with zipfile.ZipFile(homework.marks / "feedback.zip") as archive:
        assert archive.namelist() == ["Participant_1_assignsubmission_file_/feedback-hw.html"]


def test_canvas_feedback_is_named_by_student_and_attachment(homework):
    homework.grade({"liwei_LATE_11_998_hw.ipynb": homework.solve()})
    with zipfile.ZipFile(homework.marks / "feedback.zip") as archive:
        assert archive.namelist() == ["student_11_998_feedback-hw.html"]


def test_term_requires_roster_to_report_absent_or_exempt_students(homework, tmp_path):
    homework.grade({"ada_1_5_hw.ipynb": homework.solve(), "bob_2_6_hw.ipynb": homework.solve()})
    second_homework = Homework(tmp_path, "hw2")
    second_homework.grade({"ada_1_7_hw2.ipynb": second_homework.solve()})
    for assignment in (homework, second_homework):
        assignment.decide("--drop", ESSAY_ITEM)
    assert read_term(homework, second_homework)["bob"][:3] == ["3", "", ""]
    gradebook = "Student,ID,H (9)\nPoints Possible,,3\nAda,1,\nBob,2,EX\nCy,3,\nDi,4,N/A"
    second_homework.regrade(*second_homework.write_export(gradebook))
    homework.regrade(*homework.write_export(format_canvas_gradebook("Ada", "Bob", "Cy")))
    assert {name: row[:4] for name, row in read_term(homework, second_homework).items()} == {
        "Ada": ["3", "3", "6", "6"],
        "Bob": ["3", "excused", "3", "3"],
        "Cy": ["0", "0", "0", "6"],
        "Di": ["", "not assigned", "", "3"],  # joined after the first export
    }
    error = run_command("term", homework.marks, "--out", homework.sheet, status=2).stderr
    assert "not overwritten" in error


def test_term_matches_moodle_students_across_assignments(homework, tmp_path):
    files = {
        get_moodle_path("Ada", 1): homework.solve(),
        get_moodle_path("Bob", 2): homework.solve(SIGNED_BODY),
    }
    homework.grade(files, *homework.write_export(format_worksheet("Ada", "Bob", "Cy")))
    homework.edit_sheet("Ada (1)", points="2")  # not imported yet
    second_homework = Homework(tmp_path, "hw2")
    export = second_homework.write_export(
        format_worksheet(("Cy", "Red"), ("Ada", "Red"), ("Bob", "Blue"))
    )
    second_homework.grade({get_moodle_path("Red", 3): second_homework.solve()}, *export)
    second_homework.decide("--drop", ESSAY_ITEM)
    rows = read_term(homework, second_homework)
    assert {name: row[:4] for name, row in rows.items()} == {
        "Ada": ["5", "3", "8", "8"],
        "Bob": ["", "0", "", "8"],
        "Cy": ["0", "3", "3", "8"],
    }
    assert "are marked" in rows["Bob"][4] and "Handed in nothing" in rows["Cy"][4]


def test_term_distinguishes_students_with_same_name(homework):
    homework.grade({get_moodle_path("Wei Li", id): homework.solve() for id in (1, 2)})
    assert list(read_term(homework)) == ["Wei Li (1)", "Wei Li (2)"]


def test_gradescope_bundle_requires_what_the_assignment_imports(homework):
    def list_names():
        return {
            line.partition("==")[0]
            for line in list_requirements(
                Assignment.load(homework.directory).list_imported_modules()
            )
        }

    original_names = list_names()
    homework.edit_source(
        "from collections.abc", "def load_peer():\n    import statsmodels.api\nfrom collections.abc"
    )
    assert (
        list_names() - original_names == {"statsmodels"}
        and {"numpy", "ipython", "tzlocal"} <= original_names
    )
