"""Real downloads: every file gets a row, and nothing stops the batch."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from homework import create_zip
from submissions import LESSON_NAME, MAX_SCORE, Submission, read_csv, run_grade, write_files

from lecturelib.grading import batch
from lecturelib.grading.scoring import evaluation
from lecturelib.grading.submissions import uploads

SOLVED_NOTEBOOK, BLANK_NOTEBOOK = Submission().to_bytes(), Submission(is_worked=False).to_bytes()


@pytest.fixture(autouse=True)
def use_shared_backend(monkeypatch, shared_backend):
    monkeypatch.setattr(batch, "create_grading_backend", lambda *settings: shared_backend)


def grade_zip(tmp_path, files, *options):
    (tmp_path / "download.zip").write_bytes(create_zip(files))
    return run_grade(tmp_path / "download.zip", tmp_path / "out", *options).rows


def get_scores(rows):
    return {student: row["score"] and float(row["score"]) for student, row in rows.items()}


def convert_to_nbformat_3(data):
    cells = [cell | {"input": cell.pop("source")} for cell in json.loads(data)["cells"]]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()


DOWNLOADS = {
    "plain": (
        {
            "ada.ipynb": SOLVED_NOTEBOOK,
            "bob/hw.ipynb": BLANK_NOTEBOOK,
            "bob/data.csv": b"1",
            "cy.zip": create_zip({"a/b.ipynb": SOLVED_NOTEBOOK}),
        },
        {"ada": MAX_SCORE, "bob": 0, "cy": MAX_SCORE},
    ),
    "plain names with numbers": (
        {"lab_1_2026_ada.ipynb": SOLVED_NOTEBOOK, "lab_1_2026_bob.ipynb": BLANK_NOTEBOOK},
        {"lab_1_2026_ada": MAX_SCORE, "lab_1_2026_bob": 0},
    ),
    "a zipped folder": (
        {
            "hw/ada.ipynb": SOLVED_NOTEBOOK,
            "hw/bob.ipynb": BLANK_NOTEBOOK,
            "__MACOSX/hw/._ada.ipynb": b"x",
            "hw/.DS_Store": b"",
            "hw/.ipynb_checkpoints/ada-checkpoint.ipynb": BLANK_NOTEBOOK,
        },
        {"ada": MAX_SCORE, "bob": 0},
    ),
    "one student's folder": (
        {
            f"ada/{LESSON_NAME}.ipynb": SOLVED_NOTEBOOK,
            f"ada/{LESSON_NAME}-Copy1.ipynb": BLANK_NOTEBOOK,
        },
        {"ada": MAX_SCORE},
    ),
    "folders of sections": (
        {
            "am/ada.ipynb": SOLVED_NOTEBOOK,
            "am/bob.ipynb": BLANK_NOTEBOOK,
            "pm/cy.ipynb": SOLVED_NOTEBOOK,
            "pm/di.ipynb": SOLVED_NOTEBOOK,
        },
        {"am/ada": MAX_SCORE, "am/bob": 0, "pm/cy": MAX_SCORE, "pm/di": MAX_SCORE},
    ),
    "Canvas": (
        {
            f"liwei_11_998_{LESSON_NAME}.ipynb": SOLVED_NOTEBOOK,
            f"liwei_11_1002_{LESSON_NAME}-1.ipynb": BLANK_NOTEBOOK,
            f"liwei_LATE_12_1003_{LESSON_NAME}.ipynb": SOLVED_NOTEBOOK,
            "müllerzoë_13_text.html": b"<p>",
        },
        {"liwei (11)": 0, "liwei (12)": MAX_SCORE, "müllerzoë (13)": ""},
    ),
    "Canvas, in any script": (
        {
            "शर्माप्रिया_11_5_hw.ipynb": SOLVED_NOTEBOOK,
            "i̇pekşen_12_6_hw.ipynb": SOLVED_NOTEBOOK,
            "20231_13_7_hw.ipynb": BLANK_NOTEBOOK,
        },
        {"शर्माप्रिया (11)": MAX_SCORE, "i̇pekşen (12)": MAX_SCORE, "20231 (13)": 0},
    ),
    "Canvas, anonymous": (
        {"anon_q7W2e_9002_hw.ipynb": SOLVED_NOTEBOOK, "anon_Zk3p1_9003_hw.ipynb": BLANK_NOTEBOOK},
        {"anonymous (q7W2e)": MAX_SCORE, "anonymous (Zk3p1)": 0},
    ),
    "a zipped folder with other files": (
        {
            "submissions/hw1_ada.ipynb": SOLVED_NOTEBOOK,
            "submissions/hw1_bob.ipynb": BLANK_NOTEBOOK,
            "submissions/hw1_carl.pdf": b"%PDF",
            "submissions/hw1_di.ipynb": b"{",
            "submissions/hw1_ed.ipynb": b"",
        },
        {"hw1_ada": MAX_SCORE, "hw1_bob": 0, "hw1_carl": "", "hw1_di": "", "hw1_ed": ""},
    ),
    "one late student": ({"late/zoe.ipynb": SOLVED_NOTEBOOK}, {"zoe": MAX_SCORE}),
    "other endings and formats": (
        {
            "ada.ipynb.txt": SOLVED_NOTEBOOK,
            "bob.tar.gz": b"\x1f\x8b",
            "cy.ipynb": convert_to_nbformat_3(SOLVED_NOTEBOOK),
        },
        {"ada": MAX_SCORE, "bob": "", "cy": MAX_SCORE},
    ),
    "Moodle": (
        {
            "Wei Li_11_assignsubmission_file_/hw.ipynb": SOLVED_NOTEBOOK,
            "Wei Li_12_assignsubmission_file/hw.ipynb": BLANK_NOTEBOOK,
            "Zoë O'Neil_13_assignsubmission_file_my_1_2_hw.ipynb": SOLVED_NOTEBOOK,
        },
        {"Wei Li (11)": MAX_SCORE, "Wei Li (12)": 0, "Zoë O'Neil (13)": MAX_SCORE},
    ),
    "Blackboard": (
        {
            "HW_1_wei_li_attempt_2026-09-01-23-00-00_hw.ipynb": SOLVED_NOTEBOOK,
            "HW_1_wei_li_attempt_2026-09-01-23-00-00.txt": b"x",
            "HW_1_wei_li_attempt_2026-09-02-01-00-00_hw.ipynb": BLANK_NOTEBOOK,
            "HW_1_an_li_attempt_2026-09-01-10-00-00_hw.ipynb": SOLVED_NOTEBOOK,
            "HW_1_cy_attempt_2026-09-01-10-00-00.txt": b"No files were attached",
        },
        {"wei_li": 0, "an_li": MAX_SCORE, "cy": ""},
    ),
    "Brightspace": (
        {
            "11-90 - Wei Li - Aug 28, 2019 1201 PM - hw.ipynb": SOLVED_NOTEBOOK,
            "11-90 - Wei Li - Aug 28, 2019 919 PM - hw.ipynb": BLANK_NOTEBOOK,
            "12-90 - Wei Li - Sep 2, 2019 1205 AM/hw.ipynb": BLANK_NOTEBOOK,
            "12-90 - Wei Li - Aug 30, 2019 919 AM/hw.ipynb": SOLVED_NOTEBOOK,
            "13-90 - Anne-Marie Roy - Aug 28, 2019 919 PM - a - b.ipynb": SOLVED_NOTEBOOK,
            "index.html": b"<html>",
        },
        {"Wei Li (11)": 0, "Wei Li (12)": 0, "Anne-Marie Roy (13)": MAX_SCORE},
    ),
}


@pytest.mark.parametrize("kind", DOWNLOADS)
def test_students_are_identified_and_newest_attempt_is_graded(tmp_path, kind):
    files, expected = DOWNLOADS[kind]
    rows = grade_zip(tmp_path, files)
    assert get_scores(rows) == expected
    assert [name for name, row in rows.items() if row["late"]] == ["liwei (12)"] * (
        kind == "Canvas"
    )


def test_ungradable_file_has_a_reason_and_no_score(tmp_path):
    invalid_files = {
        "cut short": SOLVED_NOTEBOOK[:5000],
        "PDF": b"%PDF-1.7",
        "web page": b"<!DOCTYPE html>",
        "empty": b"",
        "git conflict": b'{"cells": [\n<<<<<<< HEAD\n',
        "archive": b"Rar!",
        "not in the .ipynb format": b"[1, 2]",
        "none of the exercises": b'{"cells": []}',
        "larger than the limit": b" " * 3_000_000,
        "more code than": Submission().add_cell("x = 1\n" * 100_000).to_bytes(),
        "damaged": b'{"cells": ' + b"[" * 100_000,
    }
    files = {f"{name}.ipynb": content for name, content in invalid_files.items()}
    rows = grade_zip(tmp_path, files | {"ada.ipynb": SOLVED_NOTEBOOK}, "--max-file-mb", 2)
    assert rows["ada"]["score"] == str(MAX_SCORE)
    for reason in invalid_files:
        assert rows[reason]["score"] == "" and rows[reason]["status"] != "graded"
        assert reason in rows[reason]["note"].partition(": ")[2]


def test_macos_zip_keeps_utf8_names(tmp_path):
    name = "Danie\u0308l Mu\u0308ller".encode()  # as UTF-8, with no flag to say so
    (tmp_path / "mac.zip").write_bytes(
        create_zip({"?" * len(name) + ".ipynb": SOLVED_NOTEBOOK}).replace(b"?" * len(name), name)
    )
    assert list(run_grade(tmp_path / "mac.zip", tmp_path / "out").rows) == ["Daniël Müller"]
    assert (tmp_path / "out" / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # for Excel


def test_unreadable_newest_attempt_has_a_row(tmp_path):
    grade_zip(
        tmp_path, {"li_1_5_hw.ipynb": SOLVED_NOTEBOOK, "li_1_6_hw.ipynb": SOLVED_NOTEBOOK[:99]}
    )
    rows = read_csv(tmp_path / "out" / "grades.csv")
    assert [row["status"] for row in rows] == ["unreadable", "graded"]
    assert "li_1_6_hw.ipynb could not be graded" in rows[1]["note"]


def test_zip_entries_are_never_extracted(tmp_path):
    (nested_directory := tmp_path / "a" / "b").mkdir(parents=True)
    rows = grade_zip(
        nested_directory, {"../../up.ipynb": SOLVED_NOTEBOOK, "..\\back.ipynb": SOLVED_NOTEBOOK}
    )
    assert get_scores(rows) == {"up": MAX_SCORE, "back": MAX_SCORE}
    assert not list(tmp_path.rglob("*.ipynb"))


@pytest.mark.skipif(os.name == "nt", reason="making links needs privileges on Windows")
def test_symlink_is_not_followed(tmp_path):
    directory = write_files(tmp_path / "in", {"ada.ipynb": SOLVED_NOTEBOOK})
    (directory / "bob.ipynb").symlink_to("ada.ipynb")
    assert get_scores(run_grade(directory, tmp_path / "out").rows) == {"ada": MAX_SCORE, "bob": ""}


def test_files_without_a_change_time_are_always_read(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "HAS_CHANGE_TIME", False)
    files = {"ada.ipynb": SOLVED_NOTEBOOK, "bob.ipynb": BLANK_NOTEBOOK}
    files |= {
        "cy.zip": create_zip({"a.ipynb": SOLVED_NOTEBOOK}),
        "di.zip": create_zip({"a.ipynb": BLANK_NOTEBOOK}),
    }
    rows = run_grade(write_files(tmp_path / "in", files), tmp_path / "out").rows
    assert get_scores(rows) == {"ada": MAX_SCORE, "bob": 0, "cy": MAX_SCORE, "di": 0}
    with closing(sqlite3.connect(tmp_path / "out" / "marks.sqlite")) as connection:
        assert not connection.execute("SELECT * FROM file_signatures").fetchall()


def test_names_and_answers_are_escaped(tmp_path):
    script = "<script>alert(1)</script>"
    submission = (
        Submission()
        .set_cost(f"raise ValueError('{script}')")
        .set_answer("reading_a_weight", f"=1+1 {script}")
    )
    rows = grade_zip(tmp_path, {"=cmd<img onerror=x>.ipynb": submission.to_bytes()})
    assert list(rows) == ["'=cmd<img onerror=x>"]
    assert read_csv(tmp_path / "out" / "marking.csv")[0]["answer"].startswith("'=1+1")
    pages = [page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.html")]
    assert len(pages) == 3 and not any("<script" in page or "<img" in page for page in pages)


def test_regrade_is_idempotent_and_late_batch_is_added(tmp_path):
    directory = write_files(
        tmp_path / "in",
        {"ada.ipynb": SOLVED_NOTEBOOK, "bob.ipynb": Submission().set_cost("return t[0]")},
    )
    output_directory = directory / "marks"
    snapshots = []
    for _ in range(2):
        run_grade(directory, output_directory)
        snapshots.append({path: path.read_bytes() for path in output_directory.rglob("*.*")})
    assert snapshots[0] == snapshots[1]
    rows = run_grade(
        write_files(tmp_path / "late", {"cy.ipynb": BLANK_NOTEBOOK}), output_directory
    ).rows
    assert get_scores(rows) == {"ada": MAX_SCORE, "bob": MAX_SCORE - 2, "cy": 0}


def test_grader_exception_affects_one_row(tmp_path, monkeypatch):
    def evaluate_or_fail(notebook, *arguments, original_function=evaluation.evaluate_notebook):
        return (
            1 / 0 if notebook.code[-1] == "trigger_bug" else original_function(notebook, *arguments)
        )

    monkeypatch.setattr(evaluation, "evaluate_notebook", evaluate_or_fail)
    rows = grade_zip(
        tmp_path,
        {
            "ada.ipynb": SOLVED_NOTEBOOK,
            "bob.ipynb": Submission().add_cell("trigger_bug").to_bytes(),
        },
    )
    assert (
        get_scores(rows) == {"ada": MAX_SCORE, "bob": ""}
        and "ZeroDivisionError" in rows["bob"]["note"]
    )
