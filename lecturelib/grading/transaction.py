"""A command's transaction: import marking.csv, change the database, and rewrite all files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LecturelibError
from .manual.sheet import MarkingSheet
from .migrations import OBSOLETE_FILES, is_marks_directory, open_working_copy
from .reports.gradebook import GradebookOptions, store_roster, write_gradebook
from .reports.pages import write_feedback_zip, write_reports
from .scoring.changes import GradeSummary, list_changes, summarize_grade
from .scoring.snapshot import GradeSnapshot, SubmissionGrade
from .storage.database import GradeDatabase
from .storage.directory import copy_database, replace_files


@dataclass
class Transaction:
    database: GradeDatabase
    gradebook_options: GradebookOptions | None = None
    messages: list[str] = field(default_factory=list)  # for the instructor


@contextmanager
def open_transaction(directory: Path, create: bool = False) -> Iterator[Transaction]:
    """Nothing in `directory` changes unless the block, and all that follows from it, succeeds."""
    if not create:
        _require_marks_directory(directory)
    messages: list[str] = []
    with (
        copy_database(directory) as path,
        closing(open_working_copy(path, directory, messages)) as database,
    ):
        snapshot, sheet = GradeSnapshot(database), MarkingSheet(directory)
        old_summaries = list(map(summarize_grade, snapshot))
        sheet.import_edits(snapshot, is_final=False)
        yield (transaction := Transaction(database, messages=messages))

        with replace_files(directory, database, path, OBSOLETE_FILES, messages) as staging:
            if sheet.has_changed_on_disk():  # during a long run
                sheet = MarkingSheet(directory)
            snapshot = GradeSnapshot(database)
            if options := transaction.gradebook_options:
                options.notebooks = _select_notebooks(options.notebooks, snapshot.notebooks)
                store_roster(database, options.gradebook, options.notebooks)
                snapshot = GradeSnapshot(database)
            decision_count = len(snapshot.decisions.ids)
            sheet.import_edits(snapshot, is_final=True)
            if len(snapshot.decisions.ids) > decision_count:  # a total can add or remove a row
                snapshot = GradeSnapshot(database)
            if students := sheet.list_students_with_newer_grades(snapshot):
                messages.append(
                    "marking.csv was an old copy. Marks that it lacks were kept: "
                    f"{'; '.join(students)}. To change one, open the file again first."
                )
            sheet.write(snapshot, staging)
            new_summaries: list[GradeSummary] = []
            grades = write_reports(snapshot, _summarize_grades(snapshot, new_summaries), staging)
            write_feedback_zip(snapshot, grades, staging)
            messages += [
                *list_changes(old_summaries, new_summaries, snapshot),
                *_list_totals(grades, directory),
            ]
            if options:
                messages += write_gradebook(snapshot, grades, options, staging)
            elif (directory / "gradebook.csv").exists():
                messages.append("The old gradebook.csv was removed: --gradebook writes it.")


def refresh_directory(directory: Path) -> list[str]:
    """Import marking.csv and rewrite the generated files."""
    with open_transaction(directory) as transaction:
        pass
    return transaction.messages


@contextmanager
def read_snapshot(directory: Path, messages: list[str]) -> Iterator[GradeSnapshot]:
    """The grades, including edits to marking.csv. Nothing is saved."""
    _require_marks_directory(directory)
    with (
        copy_database(directory) as path,
        closing(open_working_copy(path, directory, messages)) as database,
    ):
        MarkingSheet(directory).import_edits(GradeSnapshot(database), is_final=True)
        yield GradeSnapshot(database)


def find_notebook(name: str, notebooks: Sequence[str]) -> str:
    """The notebook that has this name, or the only one whose name starts with it."""
    matches = [name] if name in notebooks else [n for n in notebooks if n.startswith(name)]
    if len(matches) != 1:
        raise LecturelibError(
            f"{name!r} does not name one notebook of these marks: {', '.join(notebooks)}."
        )
    return matches[0]


def _require_marks_directory(directory: Path) -> None:
    if not is_marks_directory(directory):
        raise LecturelibError(f"{directory} is not a marks folder: `lecturelib grade` makes one.")


def _select_notebooks(names: Sequence[str], notebooks: list[str]) -> list[str]:
    if not names and len(notebooks) > 1:
        raise LecturelibError(
            f"These marks are for several notebooks ({', '.join(notebooks)}). Say with --notebook "
            "which go into the gradebook; repeat it to add several up."
        )
    return list(dict.fromkeys(find_notebook(name, notebooks) for name in names)) or notebooks


def _summarize_grades(
    snapshot: GradeSnapshot, summaries: list[GradeSummary]
) -> Iterator[SubmissionGrade]:
    """Yield each grade, and append its summary to `summaries`."""
    for grade in snapshot:
        summaries.append(summarize_grade(grade))
        yield grade


def _list_totals(grades: list[SubmissionGrade], directory: Path) -> Iterator[str]:
    notebook_grades = [grade for grade in grades if grade.notebook]
    paths = f"{directory / 'grades.csv'} and report.html"
    yield f"Graded {len(notebook_grades)} of {len(grades)} submissions: see {paths}."
    if len(notebook_grades) < len(grades):
        yield f"{len(grades) - len(notebook_grades)} could not be graded; the note column says why."
    if count := sum(bool(grade.pending) and not grade.held_questions for grade in notebook_grades):
        yield f"{count} have answers to mark: run `lecturelib mark {directory}` or use marking.csv."
    students = defaultdict(list)
    for grade in grades:
        if grade.held_questions:
            students["Held until you confirm the flagged mark"].append(grade.student)
        for reason in grade.hold_reasons:
            students[f"Held, because {reason}"].append(grade.student)
        if grade.lateness.note and not grade.lateness.days:
            heading = "No penalty, as only a file time is after the deadline (see --handed-in)"
            students[heading].append(grade.student)
    yield from (f"{title}: {'; '.join(dict.fromkeys(names))}" for title, names in students.items())
