"""Only an LMS record or an instructor's entry causes a late penalty."""

import shutil

import pytest
from homework import (
    CHOICE_ITEM,
    ESSAY_ITEM,
    LATE_RULE,
    SIGNED_BODY,
    format_worksheet,
    get_moodle_path,
)
from submissions import write_files


def get_blackboard_path(name, time):
    return f"HW_{name}_attempt_2026-03-{time}-00_hw.ipynb"


def test_late_penalty_respects_extension_and_dropped_question(homework):
    times = {"ada": "02-12-00", "bob": "02-13-00", "cy": "03-13-00"}
    homework.grade(
        {get_blackboard_path(*item): homework.solve(choice="a") for item in times.items()}
    )
    homework.decide("--drop", ESSAY_ITEM)
    assert homework.read_column() == dict.fromkeys(times, "2")
    assert "cy, hw: 2 of 3 -> 1.4 of 3 (a deadline" in homework.decide(*LATE_RULE)
    assert homework.read_column() == {"ada": "2", "bob": "1.7", "cy": "1.4"}
    assert "2 days late" in homework.read_feedback("cy")
    assert "bob has until 2026-03-02 23:59" in homework.decide("--extend", "Bob", "2026-03-02")
    homework.decide("--drop", CHOICE_ITEM)
    homework.grade({get_blackboard_path("di", "25-12-00"): homework.solve()})
    assert homework.read_column() == {"ada": "2", "bob": "2", "cy": "1.6", "di": "0"}
    homework.decide("--deadline", "none", "--restore", ESSAY_ITEM)
    assert set(homework.read_column("pending").values()) == {"2"}
    assert not any(homework.read_column("late").values())


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--deadline", "2026-03-02"], "both --deadline and --penalty"),
        (["--deadline", "02/03/2026", "--penalty", 5], "not a time such as"),
        ([*LATE_RULE, "--extend", "eve", "2026-03-09"], "No student is called 'eve'"),
        (["--drop", "worst"], "no question 'worst'"),
        (["--time-zone", "Paris"], "such as Europe/Paris"),
        (["--total", "ada", "6"], "between 0 and 5"),
        (["--total", "ada", "nan"], "between 0 and 5"),
        (["--same-student", "eve", "evelyn"], "No student is called"),
    ],
)
def test_invalid_decision_changes_nothing(homework, options, cause):
    homework.grade({"ada.ipynb": homework.solve()})
    original_files = homework.read_files()
    assert cause in homework.decide(*options, status=2) and homework.read_files() == original_files


def test_copying_plain_files_causes_no_penalty_and_restores_no_old_attempt(homework, tmp_path):
    old_files = {"ada.ipynb": homework.solve(SIGNED_BODY), "bo.ipynb": homework.solve()}
    homework.grade({(name, -9): content for name, content in old_files.items()})
    homework.grade({("ada.ipynb", -5): homework.solve()})
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    homework.grade_path(write_files(tmp_path / "copy", old_files | {"cy.ipynb": homework.solve()}))
    assert homework.read_column() == {"ada": "3", "bo": "3", "cy": "3"}
    assert "may be late" in homework.read_column("note")["cy"]


def test_saving_a_notebook_again_keeps_its_submission_time(homework, tmp_path):
    directory = write_files(
        tmp_path / "in", {f"{n}.ipynb": homework.solve() for n in ("ada", "bo")}
    )
    homework.grade_path(directory)
    times = ["--handed-in", "ada", "2026-03-01", "--handed-in", "bo", "2026-03-02 12:01"]
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM, *times)
    for path in directory.iterdir():
        path.write_bytes(path.read_bytes() + b"\n")
    homework.grade_path(directory)
    assert homework.read_column() == {"ada": "3", "bo": "2.7"}
    homework.grade_path(write_files(directory, {"bo.ipynb": homework.solve(choice="a")}))
    assert homework.read_column() == {"ada": "3", "bo": ""}


def test_penalty_does_not_depend_on_the_machines_time_zone(homework, set_time_zone):
    files = {get_blackboard_path("ada", "02-12-30"): homework.solve(), "bo.ipynb": homework.solve()}
    set_time_zone("Europe/Paris")
    homework.grade(files)
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM, "--handed-in", "bo", "2026-03-02 11:30Z")
    for zone in ("America/Los_Angeles", "Asia/Tokyo"):
        set_time_zone(zone)
        homework.grade(files)
        assert homework.read_column() == {"ada": "2.7", "bo": "2.7"}
    assert "(Europe/London)" in homework.decide("--time-zone", "Europe/London")
    assert homework.read_column() == {"ada": "2.7", "bo": "3"}


def test_moodle_time_comes_from_the_worksheet(homework):
    paths = {name: get_moodle_path(name, id) for id, name in enumerate(["Ada", "Bo", "Cy"], 1)}
    hours = {"Ada": 200, "Bo": -3, "Cy": 100}
    homework.grade({(paths[name], hours[name]): homework.solve() for name in paths})
    assert "Held, because it may be late" in homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    worksheet = format_worksheet(*paths, max_points=10, hours={"Ada": -1, "Bo": 47})
    homework.regrade(*homework.write_export(worksheet))
    assert homework.read_gradebook() == ["10.00", "8.00", ""]
    homework.decide("--handed-in", "Cy", "2026-03-02 12:01")
    assert homework.read_column() == {"Ada (1)": "3", "Bo (2)": "2.4", "Cy (3)": "2.7"}


def test_worksheet_time_applies_only_to_its_attempt(homework):
    def fill_worksheet(hours):
        worksheet = format_worksheet("Bo", max_points=3, hours={"Bo": hours})
        homework.regrade(*homework.write_export(worksheet))
        return homework.read_gradebook()

    homework.grade({(get_moodle_path("Bo", 1), -1): homework.solve(SIGNED_BODY)})
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    assert fill_worksheet(-1) == ["1.00"]
    homework.grade({(get_moodle_path("Bo", 1), 47): homework.solve()})
    assert fill_worksheet(-1) == [""]  # exported before the resubmission
    assert fill_worksheet(47) == fill_worksheet(-1) == ["2.40"]
    assert fill_worksheet(150) == [""]  # there may be an attempt that was not downloaded


def test_worksheet_older_than_the_only_download_is_not_trusted(homework):
    hours = {"Ada": -9, "Bo": -30, "Cy": -2}
    file_hours = {"Ada": -4, "Bo": -25, "Cy": 30}  # the server's clock is 5 hours ahead
    files = {
        (get_moodle_path(n, i), file_hours[n]): homework.solve() for i, n in enumerate(hours, 1)
    }
    homework.grade(files, *homework.write_export(format_worksheet(*hours, hours=hours)))
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    assert list(homework.read_column().values()) == ["3", "3", ""]


def test_canvas_late_flag_holds_total_regardless_of_zip_time(homework):
    files = {
        ("ada_LATE_1_5_hw.ipynb", -3): homework.solve(),
        ("bo_2_6_hw.ipynb", 99): homework.solve(),
    }
    homework.grade(files)
    assert "flags it as late" in homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    assert homework.read_column() == {"ada (1)": "", "bo (2)": "3"}
    homework.decide("--extend", "ada", "2026-03-04")
    assert homework.read_column()["ada (1)"] == "3"  # it was downloaded before the extension ended


def test_brightspace_month_is_parsed_or_held(homework):
    dates = {"Ada": "3 déc. 2026", "Bo": "28 févr. 2026", "Cy": "3 grudzień 2026"}
    paths = (f"{i}-9 - {name} - {dates[name]} 1015 - hw.ipynb" for i, name in enumerate(dates, 1))
    homework.grade({path: homework.solve() for path in paths})
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM)
    assert list(homework.read_column().values()) == ["0", "3", ""]


def test_late_pdf_is_flagged_and_accepts_a_time(homework, tmp_path):
    homework.grade({("ada.pdf", 30): b"%PDF", "bo.ipynb": homework.solve()})
    homework.decide(*LATE_RULE)
    assert "may be late" in homework.read_column("note")["ada"]
    homework.decide("--handed-in", "ada", "2026-03-03 18:00", "--total", "ada", "3,5")
    assert homework.read_column("late")["ada"] == "yes" and homework.read_column()["ada"] == "3.5"
    shutil.rmtree(homework.directory)  # decide needs only the marks directory
    homework.decide("--total", "ada", "none")
    assert homework.read_column()["ada"] == ""


def test_extension_never_shortens_the_deadline(homework):
    homework.grade({get_blackboard_path("ada", "02-09-00"): homework.solve()})
    homework.decide(*LATE_RULE, "--drop", ESSAY_ITEM, "--extend", "ada", "2026-02-27")
    assert homework.read_column() == {"ada": "3"}
