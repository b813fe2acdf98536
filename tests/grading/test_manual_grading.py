"""Rubrics, answer groups, undo and shares."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from homework import CODE_ITEM, ESSAY_ITEM, SIGNED_BODY, Homework, Marker
from submissions import run_command

from lecturelib.errors import LecturelibError


@pytest.fixture
def homework(homework):
    essays = {"ada": "Outliers.", "bob": "Noise.", "cyd": "", "dee": ""}
    code = {"ada": SIGNED_BODY, "bob": "(b - t + X @ w).max()", "cyd": "0.0"}
    homework.grade({f"{s}.ipynb": homework.solve(code.get(s), essays[s]) for s in essays})
    return homework


def create_shares(homework, *assistants):
    run_command("share", homework.marks, *assistants)
    return [homework.marks / "shares" / f"{name}.share" for name in assistants]


def test_changing_a_rubric_item_changes_every_grade_that_uses_it(homework):
    marker = Marker(homework.marks)
    first_item, second_item = (
        marker.add_rubric_item("Names $x^2$", 1),
        marker.add_rubric_item("Vague", -0.5),
    )
    marker.find_student("ada").send("toggle_rubric_item", first_item).send("set_comment", "Good.")
    marker.find_student("bob").send("toggle_rubric_item", first_item).send(
        "toggle_rubric_item", second_item
    )
    assert not (homework.marks / "grades.csv").exists()  # it would be out of date
    homework.regrade()
    assert list(homework.read_column("written_score").values()) == ["1", "0.5", "0", "0"]
    marker.send("set_rubric_item", first_item, "Names outliers", 3)
    homework.regrade()
    assert homework.read_column() == {"ada": "3", "bob": "3", "cyd": "", "dee": ""}
    ada_feedback, bob_feedback = map(homework.read_feedback, ("ada", "bob"))
    assert "Names outliers" in ada_feedback and "Vague" not in ada_feedback
    assert "Good." not in bob_feedback and "Total: 3 of 5" in bob_feedback


def test_feedback_lists_unearned_items_and_agrees_with_typed_points(homework):
    marker = Marker(homework.marks)
    first_item, _ = (
        marker.add_rubric_item("Names outliers", 1),
        marker.add_rubric_item("An example", 1),
    )
    marker.find_student("ada").send("toggle_rubric_item", first_item)
    marker.find_student("bob").send("toggle_rubric_item", first_item).send("set_points", 0.5)
    homework.regrade()
    assert re.search(r"Not earned \(1\):</strong> <p>An example", homework.read_feedback("ada"))
    assert "Names outliers" not in homework.read_feedback("bob")


def test_rubric_item_adds_to_automatic_credit(homework):
    homework.edit_source("points=2, hints", 'points=3, credit={"signed": 2}, hints')
    homework.regrade("--assignment", homework.directory)
    marker = Marker(homework.marks, question=CODE_ITEM)
    item_id = marker.add_rubric_item("Clear code", 0.5)
    assert "2.5 of 3" in marker.find_student("ada").send("toggle_rubric_item", item_id).html


def test_equivalent_answers_share_one_grade(homework):
    assert "from 2 students" in Marker(homework.marks).send("set_points", 0).html
    Marker(homework.marks, question=CODE_ITEM).send("set_points", 1.5)
    homework.regrade()
    assert homework.read_column("score") == {"ada": "2.5", "bob": "2.5", "cyd": "1", "dee": "1"}
    assert homework.read_column() == {"ada": "", "bob": "", "cyd": "1", "dee": "1"}
    homework.grade({(f"{name}.ipynb", 1): homework.solve() for name in ("ada", "bob")})
    assert f"<td>{CODE_ITEM}</td><td>2</td><td>1</td>" in (
        homework.marks / "report.html"
    ).read_text("utf-8")


def test_undo_reverts_only_the_markers_own_actions_in_order(homework):
    marker = Marker(homework.marks).find_student("ada").send("set_points", 1).send("set_points", 2)
    marker.find_student("bob").send("set_points", 0.5)
    Marker(homework.marks, "another").send("set_points", 0)
    assert [marker.send("undo_action").reply["fields"]["points"] for _ in range(3)] == ["", "1", ""]
    with pytest.raises(LecturelibError, match="nothing to undo"):
        marker.send("undo_action")
    homework.regrade()
    assert homework.read_column() == {"ada": "", "bob": "", "cyd": "1", "dee": "1"}


def test_undoing_a_confirmation_restores_the_held_grade(homework):
    marker = Marker(homework.marks)
    item_id = marker.add_rubric_item("Names outliers", 1.5)
    marker.find_student("ada").send("toggle_rubric_item", item_id).send("set_comment", "Good.")
    homework.grade({("ada.ipynb", 1): homework.solve(essay="Rewritten.")})
    held_view = marker.send("move_to", "next_question").send("move_to", "held").html
    assert all(
        text in held_view for text in ("1 held", "Rewritten.", "Outliers.", "given 1.5 of 2")
    )
    assert "Held" not in marker.send("confirm_grade").html and "1.5 of 2" in marker.html
    assert (
        marker.send("undo_action").html == held_view
        and marker.reply["fields"]["comment"] == "Good."
    )
    assert "Held:" in marker.send("set_comment", "Better.").html


def test_answer_replaced_while_shown_is_not_graded(homework):
    marker = Marker(homework.marks).find_student("ada")
    homework.grade({("ada.ipynb", 1): homework.solve(essay="Something else.")})
    with pytest.raises(LecturelibError, match="changed elsewhere"):
        marker.send("set_points", 2)


def test_shares_cover_the_class_and_merging_is_idempotent(homework):
    item_id = Marker(homework.marks).add_rubric_item("Right", 2)
    shares = create_shares(homework, "ana", "ben")
    assert not any(b"exercises.py" in share.read_bytes() for share in shares)
    for share in shares:
        marker = Marker(share, share.stem)
        while "Not marked yet" in marker.html:
            marker.send("toggle_rubric_item", item_id).send("move_to", "ungraded")
    for order in (shares[:1], shares[::-1], shares):
        run_command("merge", homework.marks, *order)
    assert set(homework.read_column().values()) == {"3"}
    assert "Saved by ana" in Marker(homework.marks).find_student("cyd").html
    assert "may hold marks" in run_command("share", homework.marks, "ana", status=2).stderr


def test_share_shows_the_earlier_answer_of_a_held_grade(homework):
    homework.decide("--points", "ada", ESSAY_ITEM, 1)
    homework.grade({("ada.ipynb", 1): homework.solve(SIGNED_BODY, essay="Rewritten.")})
    (share,) = create_shares(homework, "ana")
    marker = Marker(share, "ana").send("move_to", "held")
    assert "Outliers." in marker.html and "Rewritten." in marker.html
    marker.send("set_points", 2)
    run_command("merge", homework.marks, share)
    assert homework.read_column()["ada"] == "3"


@pytest.mark.parametrize("uses_sheet", [False, True])
def test_conflict_is_held_until_resolved(homework, uses_sheet):
    (share,) = create_shares(homework, "ana")
    Marker(share, "ana").find_student("ada").send("set_points", 1).find_student("bob").send(
        "set_points", 2
    )
    if uses_sheet:
        homework.edit_sheet("ada", points="2")
    else:
        marker = Marker(homework.marks).find_student("ada").send("set_points", 2)
        marker.find_student("bob").send("set_points", 2)
    assert "1 decided differently" in run_command("merge", homework.marks, share).output
    assert homework.read_column() == {"ada": "", "bob": "3", "cyd": "", "dee": ""}
    marker = Marker(homework.marks).find_student("ada")
    assert "ana: 1" in marker.html and ": 2" in marker.html
    marker.send("set_points", 1.5)
    run_command("merge", homework.marks, share)
    assert homework.read_column()["ada"] == "2.5"


def test_conflicting_rubric_item_holds_its_grades(homework):
    marker = Marker(homework.marks)
    item_id, (share,) = marker.add_rubric_item("Right", 2), create_shares(homework, "ana")
    assistant = Marker(share, "ana").send("set_rubric_item", item_id, "Right", 1)
    assistant.find_student("ada").send("toggle_rubric_item", item_id)
    marker.send("set_rubric_item", item_id, "Right", 1.5)
    run_command("merge", homework.marks, share)
    assert homework.read_column()["ada"] == ""
    assert "ana: Right, +1." in marker.send("move_to", "group").html
    marker.send("set_rubric_item", item_id, "Right", 1)
    assert homework.regrade().rows["ada"]["total"] == "2"


def test_removed_rubric_item_holds_only_the_grades_that_arrive_later(homework):
    marker = Marker(homework.marks)
    items = marker.add_rubric_item("Right", 1), marker.add_rubric_item("Clear", 0.5)
    (share,) = create_shares(homework, "ana")
    for grader, student in [(Marker(share, "ana"), "ada"), (marker, "bob")]:
        for item_id in items:
            grader.find_student(student).send("toggle_rubric_item", item_id)
    marker.send("set_rubric_item", items[1], "", 0)
    assert "flagged mark: ada" in run_command("merge", homework.marks, share).output
    assert homework.read_column() == {"ada": "", "bob": "2", "cyd": "", "dee": ""}


def test_merge_accepts_only_grades_from_a_share_of_this_directory(homework, tmp_path):
    (share,) = create_shares(homework, "ana")
    other_homework = Homework(tmp_path, "other")
    other_homework.grade({"ada.ipynb": other_homework.solve()})
    assert "other marks" in run_command("merge", other_homework.marks, share, status=2).stderr
    for path in (
        homework.marks / "grades.csv",
        homework.marks / "marks.sqlite",
        tmp_path / "absent",
    ):
        assert "not a share" in run_command("merge", homework.marks, path, status=2).stderr
    Marker(share, "ana").send("set_points", 1)
    with closing(sqlite3.connect(share)) as connection, connection:
        decision = json.loads(connection.execute("SELECT decision FROM decisions").fetchone()[0])
        decision |= {"kind": "drop", "value": {"dropped": True}}
        connection.execute("INSERT INTO decisions VALUES ('x', ?)", [json.dumps(decision)])
    assert "other than marks" in run_command("merge", homework.marks, share, status=2).stderr
