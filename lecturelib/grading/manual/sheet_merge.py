"""Merge one edited row of marking.csv with the current grade, against the row as exported."""

from dataclasses import replace

from ...errors import LecturelibError
from ..scoring.manual_grades import ManualGrade, create_grade_value
from ..scoring.snapshot import GradeSnapshot
from ..storage.decisions import Decision
from ..storage.digests import create_id
from ..storage.directory import SHEET_FILENAME
from .sheet_rows import BaseRow, SheetRow, has_lost_characters, is_same_text

SHEET_AUTHOR = SHEET_FILENAME
UNKNOWN_BASIS = "unknown"  # matches no answer, so the grade is held


def get_edit_id(row: SheetRow, base: BaseRow) -> str:
    """The id of the decision that an edit makes, so that each edit is imported only once."""
    key = base.context.key
    return create_id(row.cells["id"], *key[1:4], row.cells["saved"], row.state)


def merge_row(
    row: SheetRow, base: BaseRow, current_grade: ManualGrade, snapshot: GradeSnapshot
) -> None:
    """Only edited cells are imported. One that was also changed elsewhere makes a conflict."""
    comment = row.cells["comment"]
    is_comment_edited = not is_same_text(comment, base.comment)
    is_confirmed = base.is_flagged and not row.is_flagged
    is_points_edited = not _is_same_number(row.points, base.points)
    if not (is_comment_edited or is_confirmed or is_points_edited):
        return
    if is_comment_edited and has_lost_characters(comment, base.comment):
        raise LecturelibError(
            f'the comment has lost characters: {comment[:80]!r}. Save the file as "CSV UTF-8"'
        )
    context, basis = base.context, current_grade.context.key.basis
    if row.points and row.points > context.max_points:  # the maximum may have been raised since
        context = context._replace(max_points=current_grade.context.max_points)
    is_same_answer = context.key.basis in (basis, *snapshot.database.get_former_digests(basis))
    is_stale = base.decision_ids != tuple(decision.id for decision in current_grade.decisions)
    has_conflict = is_stale and (
        (is_comment_edited and current_grade.comment not in (base.comment, comment))
        or (is_points_edited or is_confirmed)
        and current_grade.is_for_this_answer
        and not (
            any(
                _is_same_number(current_grade.points, points)
                for points in (base.points, row.points)
            )
            and is_same_answer
        )
    )
    if not is_comment_edited:
        comment = base.comment if has_conflict else current_grade.comment
    if is_points_edited or has_conflict or not _is_same_number(row.points, current_grade.points):
        value = create_grade_value(context, row.points, comment)
    else:
        value = current_grade.create_confirmed_value(context, comment)

    if has_conflict:
        key = current_grade.decisions[-1].key if current_grade.decisions else context.key
        decision = Decision(key, value, SHEET_AUTHOR, base.decision_ids)
    elif not (is_points_edited or is_confirmed):
        decision = current_grade.create_commented_decision(comment, SHEET_AUTHOR)
    # The row was edited but not confirmed, so the grade stays held.
    elif value and row.is_flagged and current_grade.value:
        latest_decision, changes = current_grade.decisions[-1], ("points", "comment", "rubric")
        value = current_grade.value | {name: value[name] for name in changes}
        decision = Decision(latest_decision.key, value, SHEET_AUTHOR, (latest_decision.id,))
    elif value and row.is_flagged:
        decision = Decision(context.key._replace(basis=UNKNOWN_BASIS), value, SHEET_AUTHOR)
    elif is_same_answer or not value:
        decision = current_grade.create_decision(value, SHEET_AUTHOR)
    else:
        replaced_ids = tuple(d.id for d in snapshot.decisions.get_current(context.key))
        decision = Decision(context.key, value, SHEET_AUTHOR, replaced_ids)
    snapshot.add_decisions([replace(decision, id=get_edit_id(row, base))])


def _is_same_number(first: float | None, second: float | None) -> bool:
    return first is second if first is None or second is None else abs(first - second) < 1e-6
