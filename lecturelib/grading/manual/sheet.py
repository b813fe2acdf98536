"""marking.csv: an editable view of the manual grades.

The `id` and `saved` cells of a row identify the row as it was exported, which the database keeps.
Any copy of the sheet, however old, is therefore merged against the export that it came from.
"""

from collections.abc import Iterator
from pathlib import Path

from ..._utils.sheets import normalize_header, write_sheet
from ...errors import LecturelibError
from ..names import remove_extension
from ..scoring.manual_grades import MAX_POINTS, GradeContext, ManualGrade, resolve_grade
from ..scoring.snapshot import GradeSnapshot
from ..storage.database import GradeDatabase
from ..storage.decisions import TOTAL, DecisionKey, Kind
from ..storage.directory import SHEET_FILENAME
from ..submissions.attempts import SelectedAttempt
from .sheet_merge import SHEET_AUTHOR, UNKNOWN_BASIS, get_edit_id, merge_row
from .sheet_rows import COLUMNS, CONFIRM_SUFFIX, ROW_ID, BaseRow, SheetRow, read_sheet

ORPHANED_FLAG = "no graded submission has this question now, so the row is not counted"

type RowKey = tuple[str, str, str]  # the resolved student id, the notebook and the question


class MarkingSheet:
    def __init__(self, directory: Path) -> None:
        self.path = directory / SHEET_FILENAME
        self._modified_ns = self._get_modified_ns()
        self.columns, self.rows = read_sheet(self.path)
        self._bases: dict[int, BaseRow] = {}  # by line

    def has_edits(self, database: GradeDatabase) -> bool:
        return any(
            row.state != row.cells["saved"] or (row.state and not _load_base(row, database))
            for row in self.rows
        )

    def has_changed_on_disk(self) -> bool:
        return self._get_modified_ns() != self._modified_ns

    def import_edits(self, snapshot: GradeSnapshot, is_final: bool) -> None:
        """Turn edited cells into decisions. This is idempotent.

        It is called before a command adds anything, so that an added row refers to the answer that
        its author saw. A row that is invalid then is left for the final call, where it is an error.
        """
        edits: list[tuple[SheetRow, BaseRow]] = []
        for row in self.rows:
            try:
                self._bases[row.line] = base = _find_base(row, snapshot)
            except LecturelibError as error:
                if is_final and (row.state or row.cells["saved"]):
                    raise self._create_error(row, error) from None
                continue
            if row.state != base.state and get_edit_id(row, base) not in snapshot.decisions.ids:
                edits.append((row, base))
        self._reject_duplicates(edits, snapshot)
        # A total refers to the other points, including those that this sheet changes.
        points_by_line = {
            row.line: find_current_grade(base.context, snapshot).context.automatic_points
            for row, base in edits
            if base.context.key.question == TOTAL
        }
        for row, base in sorted(edits, key=lambda edit: edit[0].line in points_by_line):
            current_grade = find_current_grade(base.context, snapshot)
            if (
                row.line in points_by_line
                and points_by_line[row.line] == base.context.automatic_points
            ):
                points = current_grade.context.automatic_points
                base = BaseRow.from_json(base.to_json() | {"automatic": points})
            try:
                merge_row(row, base, current_grade, snapshot)
            except LecturelibError as error:
                if is_final:
                    raise self._create_error(row, error) from None

    def list_students_with_newer_grades(self, snapshot: GradeSnapshot) -> list[str]:
        """Whose typed grades are missing here, because this is an older copy of the sheet."""
        return [
            base.student
            for row in self.rows
            if (base := self._bases.get(row.line)) and row.state == base.state
            for decision in snapshot.decisions.get_current(base.context.key)
            if decision.author == SHEET_AUTHOR and decision.id not in base.decision_ids
        ]

    def write(self, snapshot: GradeSnapshot, directory: Path) -> None:
        """Rows keep their order and their extra cells. New rows come last, by question."""
        previous_rows = {
            _get_row_key(self._bases[row.line].context.key, snapshot): row
            for row in self.rows[::-1]
            if row.line in self._bases
        }

        def get_position(key: DecisionKey) -> tuple[float, bool, str, str]:
            row = previous_rows.get(_get_row_key(key, snapshot))
            return row.line if row else float("inf"), key.question == TOTAL, *key[2:4]

        def generate_rows() -> Iterator[list[object]]:
            rows = _list_rows(snapshot, set(previous_rows))
            for base, flag, text in sorted(rows, key=lambda row: get_position(row[0].context.key)):
                key, max_points = base.context.key, base.context.max_points
                row = previous_rows.get(_get_row_key(key, snapshot))
                cells: dict[str, object] = dict(row.cells) if row else {}
                if (
                    row
                    and not flag
                    and not row.cells["flag"].endswith((CONFIRM_SUFFIX, ORPHANED_FLAG))
                ):
                    flag = row.cells["flag"]  # the instructor's own note
                snapshot.database.add_sheet_row((row_id := base.id) + base.state, base.to_json())
                shown_max = max_points if 0 < max_points < MAX_POINTS else None
                values = [base.student, key.notebook, key.question, base.points, shown_max]
                cells |= dict(zip(COLUMNS, [*values, base.comment, flag, text, row_id, base.state]))
                yield [cells.get(name) for name in self.columns]

        write_sheet(directory / SHEET_FILENAME, self.columns, generate_rows())

    def _reject_duplicates(
        self, edits: list[tuple[SheetRow, BaseRow]], snapshot: GradeSnapshot
    ) -> None:
        edited_keys = {_get_row_key(base.context.key, snapshot) for _, base in edits}
        first_rows: dict[RowKey, SheetRow] = {}
        for row in self.rows if edits else []:
            if row.state and (base := self._bases.get(row.line)):
                key = _get_row_key(base.context.key, snapshot)
                if key in edited_keys and first_rows.setdefault(key, row) is not row:
                    raise self._create_error(row, f"this mark for {base.student} is given twice")

    def _get_modified_ns(self) -> int:
        return self.path.stat().st_mtime_ns if self.path.exists() else 0

    def _create_error(self, row: SheetRow, cause: object) -> LecturelibError:
        text = str(cause).removesuffix(".")
        return LecturelibError(
            f"{self.path}, line {row.line}: {text}{'.' * (text[-1] != '?')} Nothing was changed."
        )


def find_current_grade(context: GradeContext, snapshot: GradeSnapshot) -> ManualGrade:
    """The grade of the same student and question now, whatever the answer."""
    key = context.key
    for attempt in snapshot.find_attempts(key.student_id):
        if attempt.notebook == key.notebook:
            grades = snapshot.compute_grade(attempt).get_manual_grades()
            if key.question in grades:
                return grades[key.question]
    return resolve_grade(snapshot.decisions, context, [])


def _get_row_key(key: DecisionKey, snapshot: GradeSnapshot) -> RowKey:
    return snapshot.identities.resolve_id(key.student_id, key.notebook), key.notebook, key.question


def _load_base(row: SheetRow, database: GradeDatabase) -> BaseRow | None:
    data = database.get_sheet_row(row.cells["id"] + row.cells["saved"])
    return base if data and row.matches(base := BaseRow.from_json(data)) else None


def _find_base(row: SheetRow, snapshot: GradeSnapshot) -> BaseRow:
    """The exported row. An added row is merged against a blank one."""
    if base := _load_base(row, snapshot.database):
        return base
    student, notebook, question = (row.cells[name] for name in COLUMNS[:3])
    identities = snapshot.identities
    scope = next((n for n in snapshot.notebooks if n.casefold() == notebook.casefold()), "")
    matches = [
        (attempt, grade)
        for attempt in snapshot.find_attempts(identities.find_student(student, scope))
        if normalize_header(notebook) in _list_notebook_names(attempt)
        for name, grade in snapshot.compute_grade(attempt).get_manual_grades().items()
        if normalize_header(name) == normalize_header(question)
    ]
    if len(matches) > 1:
        names = " or ".join(repr(a.notebook or a.file.submission.path) for a, _ in matches)
        raise LecturelibError(f"{student} has several rows, so put {names} under notebook")
    if not matches:
        raise LecturelibError(
            "no submission has this student, notebook and question: "
            f"{student!r}, {notebook!r}, {question!r}"
        )
    attempt, grade = matches[0]
    context, row_id = grade.context, row.cells["id"]
    if ROW_ID.fullmatch(row_id) and not snapshot.database.get_sheet_row(
        row_id + row.cells["saved"]
    ):
        # It is from an export that this database does not have, and may show another answer.
        context = context._replace(key=context.key._replace(basis=UNKNOWN_BASIS))
        if row.state == row.cells["saved"]:
            return BaseRow(context, attempt.label, row.points, row.cells["comment"], row.is_flagged)
    if not grade.value:  # there is no grade to conflict with
        return BaseRow(context, attempt.label, decision_ids=tuple(d.id for d in grade.decisions))
    return BaseRow(context, attempt.label)


def _list_notebook_names(attempt: SelectedAttempt) -> set[str]:
    """The accepted values of `notebook`. An ungraded file is identified by its own name."""
    submission = attempt.file.submission
    file_names = [submission.path, submission.filename, remove_extension(submission.filename)]
    names = [attempt.notebook] if attempt.notebook else [attempt.file.status, *file_names]
    return {"", *map(normalize_header, names)}


def _list_rows(
    snapshot: GradeSnapshot, previous_keys: set[RowKey]
) -> Iterator[tuple[BaseRow, str, str]]:
    """Each answer that has or needs a manual grade, with its flag and its text."""
    listed_keys = set()
    for grade in snapshot:
        texts = {name: details.text for name, details in snapshot.get_details(grade).items()}
        texts[TOTAL] = "" if grade.notebook else grade.attempt.notes[0]
        for name, manual_grade in grade.get_manual_grades().items():
            listed_keys.add(key := _get_row_key(manual_grade.context.key, snapshot))
            is_needed = manual_grade.context.automatic_points is None or not grade.notebook
            if is_needed or manual_grade.value or manual_grade.hold_reason or key in previous_keys:
                flag = manual_grade.hold_reason and manual_grade.hold_reason + CONFIRM_SUFFIX
                yield BaseRow.from_grade(manual_grade, grade.student), flag, texts[name]
    for decision_key in snapshot.decisions.list_keys(Kind.GRADE)[::-1]:
        if (key := _get_row_key(decision_key, snapshot)) not in listed_keys:
            listed_keys.add(key)
            value = snapshot.decisions.get_value(decision_key)
            context = GradeContext(decision_key, value.get("max_points", 0), value.get("automatic"))
            manual_grade = resolve_grade(snapshot.decisions, context, [])
            manual_grade.hold_reason = ""
            if value:
                label = snapshot.get_label(decision_key.student_id)
                yield BaseRow.from_grade(manual_grade, label), ORPHANED_FLAG, ""
