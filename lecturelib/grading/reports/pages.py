"""Write the grade tables, the class report and each student's feedback."""

import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..._utils.sheets import write_sheet
from ..lms import get_adapter
from ..scoring.manual_grades import get_rubric
from ..scoring.snapshot import GradeSnapshot, ItemScore, SubmissionGrade
from ..storage.decisions import Value
from ..storage.digests import hash_texts
from ..storage.directory import FEEDBACK_DIRECTORY
from ..storage.results import AnswerDetails
from .statistics import ClassStatistics
from .templating import write_page

GRADE_COLUMNS = ["student", "notebook", "status", "score", "max_score", "note", "written_score",
                 "written_max", "pending", "total", "late", "file", "feedback"]  # fmt: skip
EXERCISE_COLUMNS = ["student", "notebook", "exercise", "status", "points", "max_points", "mistake"]
MAX_FILENAME_PREFIX_LENGTH = 40


def write_reports(
    snapshot: GradeSnapshot, grades: Iterator[SubmissionGrade], directory: Path
) -> list[SubmissionGrade]:
    """Return `grades` without their items."""
    summaries: list[SubmissionGrade] = []
    statistics: dict[str, ClassStatistics] = {}
    metadata = {name: snapshot.database.get_item_metadata(name) for name in snapshot.notebooks}
    (directory / FEEDBACK_DIRECTORY).mkdir()

    def generate_exercise_rows() -> Iterator[list[object]]:
        for grade in grades:
            details = snapshot.get_details(grade)
            write_page(
                directory / get_feedback_path(grade),
                "feedback.html",
                grade=grade,
                details=details,
                metadata=metadata.get(grade.notebook, {}),
                rubrics={item.name: _select_rubric_items(item, snapshot) for item in grade.items},
            )
            if grade.notebook:
                statistics.setdefault(grade.notebook, ClassStatistics()).add_grade(grade, details)
            for item in grade.items:
                scores = item.status, item.points, item.max_points, item.answer.mistake
                yield [grade.student, grade.notebook, item.name, *scores]
            summaries.append(grade.drop_items())

    def list_answers(notebook: str, name: str) -> Iterator[tuple[str, ItemScore, AnswerDetails]]:
        for attempt in (attempt for attempt in snapshot.attempts if attempt.notebook == notebook):
            result = snapshot.get_result(attempt)
            for answer in (answer for answer in result.answers if answer.name == name):
                item = snapshot.compute_item_score(attempt, answer)
                yield attempt.label, item, snapshot.database.get_details(result)[name]

    write_sheet(directory / "exercises.csv", EXERCISE_COLUMNS, generate_exercise_rows())
    statistics = dict(sorted(statistics.items()))
    write_page(directory / "report.html", "report.html", statistics=statistics, grades=summaries)
    write_page(
        directory / "written.html", "written.html", metadata=metadata, list_answers=list_answers
    )
    write_sheet(directory / "grades.csv", GRADE_COLUMNS, map(_format_grade_row, summaries))
    return summaries


def write_feedback_zip(
    snapshot: GradeSnapshot, grades: list[SubmissionGrade], directory: Path
) -> None:
    """Write feedback.zip, with each page under the name that its LMS imports."""
    pages = {}
    for grade in grades:
        sender, notebook = grade.attempt.sender, snapshot.get_target_notebook(grade.attempt)
        roster = snapshot.identities.rosters.get(notebook)
        members = snapshot.identities.get_members(grade.attempt.student_id, notebook)
        filename = f"feedback-{grade.notebook or grade.status}.html"
        adapter = get_adapter(roster.lms if roster else sender.lms)
        if name := adapter.get_feedback_filename(sender, members, filename):
            pages[name] = directory / get_feedback_path(grade)
    if pages:
        path = directory / "feedback.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, page in pages.items():
                archive.write(page, name)


def get_feedback_path(grade: SubmissionGrade) -> str:
    """Valid on every file system. The digest separates names that differ in case or symbols."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in grade.student)
    prefix = "_".join(letters.split())[:MAX_FILENAME_PREFIX_LENGTH] or "student"
    digest = hash_texts(grade.student, length=6)
    return f"{FEEDBACK_DIRECTORY}/{prefix}-{digest}-{grade.notebook or grade.status}.html"


def _select_rubric_items(item: ItemScore, snapshot: GradeSnapshot) -> list[tuple[Value, bool]]:
    """The items that were applied, and the points that were not earned, each with which it is."""
    manual_grade, key = item.manual, item.manual.context.key
    if (
        manual_grade.hold_reason
        or item.status == "dropped"
        or not (manual_grade.rubric or manual_grade.points == 0)
    ):
        return []
    rubric = get_rubric(snapshot.decisions, key.notebook, key.question)
    has_lost_points = item.points != item.max_points
    return [
        (value, id in manual_grade.rubric)
        for id, value in rubric.items()
        if id in manual_grade.rubric or (has_lost_points and value["points"] > 0)
    ]


def _format_grade_row(grade: SubmissionGrade) -> list[object]:
    is_late = grade.lateness.days or grade.attempt.sender.is_flagged_late
    return [
        grade.student, grade.notebook, grade.status, grade.score, grade.max_score,
        "; ".join(grade.notes), grade.written_score, grade.written_max, grade.pending, grade.total,
        "yes" if is_late else "", grade.attempt.file.submission.path, get_feedback_path(grade),
    ]  # fmt: skip
