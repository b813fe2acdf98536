"""The grades: each attempt's automatic result with all decisions applied."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..storage.database import GradeDatabase
from ..storage.decisions import TOTAL, Decision, DecisionIndex, DecisionKey, Kind
from ..storage.results import AnswerDetails, Result, StoredAnswer
from ..submissions.attempts import SelectedAttempt, select_attempts
from ..submissions.files import load_files
from ..submissions.identity import IdentityResolver
from .entered_ids import EnteredIds
from .lateness import Lateness, LatePolicy
from .manual_grades import GradeContext, ManualGrade, resolve_grade


@dataclass(slots=True)
class ItemScore:
    """One exercise or question. `points` is None while it is pending or held."""

    answer: StoredAnswer
    manual: ManualGrade
    status: str
    points: float | None
    max_points: float

    @property
    def name(self) -> str:
        return self.answer.name


@dataclass
class SubmissionGrade:
    """One row of grades.csv. The scores are None for a file that could not be graded."""

    attempt: SelectedAttempt
    result: Result
    items: list[ItemScore]
    manual_total: ManualGrade
    max_total: float  # 0 for an ungraded file that could be any of several notebooks
    lateness: Lateness
    score: float | None = None
    max_score: float | None = None
    written_score: float | None = None
    written_max: float | None = None
    pending: float | None = None
    total: float | None = None  # None while anything is pending or held
    automatic_total: float | None = None  # the same without the written answers
    notes: list[str] = field(default_factory=list)
    hold_reasons: list[str] = field(default_factory=list)  # missing facts about the attempt
    held_questions: list[str] = field(default_factory=list)  # manual grades to confirm

    @property
    def student(self) -> str:
        return self.attempt.label

    @property
    def notebook(self) -> str:
        return self.attempt.notebook

    @property
    def status(self) -> str:
        return self.attempt.file.status

    @property
    def earned(self) -> float:
        return round((self.score or 0) + (self.written_score or 0), 6)

    @property
    def is_held(self) -> bool:
        return bool(self.hold_reasons or self.held_questions)

    def get_manual_grades(self) -> dict[str, ManualGrade]:
        return {item.name: item.manual for item in self.items} | {TOTAL: self.manual_total}

    def drop_items(self) -> "SubmissionGrade":
        """A copy that is small enough to keep a whole class in memory."""
        return replace(self, items=[], result=Result(self.status))


class GradeSnapshot:
    """The grades that follow from the facts in `database`. Each is computed when it is needed."""

    def __init__(self, database: GradeDatabase) -> None:
        self.database, history = database, database.list_decisions()
        identity_kinds = (Kind.SAME_STUDENT, Kind.DIFFERENT_STUDENT)
        identity_decisions = DecisionIndex(d for d in history if d.key.kind in identity_kinds)
        self.identities = IdentityResolver(database, load_files(database), identity_decisions)
        self.decisions = DecisionIndex(history, self.identities.resolve_id)
        self.attempts = select_attempts(self.identities, self.decisions)
        self.notebooks = self.identities.notebooks
        zone = database.get_time_zone()
        self.late_policy = LatePolicy(self.attempts, self.identities, self.decisions, zone)
        self._entered_ids: dict[str, EnteredIds] = {}  # by notebook; computed on demand

    def __iter__(self) -> Iterator[SubmissionGrade]:
        return map(self.compute_grade, self.attempts)

    def add_decisions(self, decisions: list[Decision]) -> None:
        """Decisions that affect identities or attempts take effect in the next snapshot."""
        self.database.add_decisions(decisions)
        self.decisions.add(decisions)

    def find_attempts(self, student_id: str) -> list[SelectedAttempt]:
        """The student's rows, and those of their groups."""
        scopes = {"", *self.notebooks}
        keys = {(scope, self.identities.resolve_id(student_id, scope)) for scope in scopes}
        return [attempt for key in sorted(keys) for attempt in self._attempts_by_id.get(key, [])]

    def get_label(self, student_id: str) -> str:
        """The student's name in grades.csv or, if they have no row, in a file name or a roster."""
        if attempts := self.find_attempts(student_id):
            return attempts[0].label
        return self.identities.get_any_name(student_id)

    def get_target_notebook(self, attempt: SelectedAttempt) -> str:
        """The attempt's notebook, or the one that an ungraded file was submitted for, if known."""
        only_notebook = self.identities.get_only_notebook()
        return attempt.notebook or only_notebook or attempt.file.submission.assignment

    def get_result(self, attempt: SelectedAttempt) -> Result:
        result = self.database.get_result(attempt.file.submission.digest)
        assert result
        return result

    def get_details(self, grade: SubmissionGrade) -> dict[str, AnswerDetails]:
        return self.database.get_details(grade.result)

    def compute_item_score(self, attempt: SelectedAttempt, answer: StoredAnswer) -> ItemScore:
        student_id, notebook, max_points = attempt.student_id, attempt.notebook, answer.max_points
        key = DecisionKey(Kind.GRADE, student_id, notebook, answer.name, answer.digest)
        manual_grade = self._resolve_grade(GradeContext(key, max_points, answer.points))
        drop_keys = (DecisionKey(Kind.DROP, id, notebook, answer.name) for id in ("", student_id))
        if any(map(self.decisions.get_value, drop_keys)):
            return ItemScore(answer, manual_grade, "dropped", 0, 0)
        if manual_grade.is_held:
            return ItemScore(answer, manual_grade, "held", None, max_points)
        if manual_grade.points is not None:
            status = "marked" if answer.is_written else "overridden"
            return ItemScore(answer, manual_grade, status, manual_grade.points, max_points)
        status = "pending" if answer.points is None else answer.status
        return ItemScore(answer, manual_grade, status, answer.points, max_points)

    def compute_grade(self, attempt: SelectedAttempt) -> SubmissionGrade:
        result, notebook = self.get_result(attempt), self.get_target_notebook(attempt)
        items = [self.compute_item_score(attempt, answer) for answer in result.answers]
        max_total = sum(item.max_points for item in items)
        max_total = max_total if attempt.notebook else self._get_max_total(notebook)
        basis = attempt.basis or result.answers_digest
        key = DecisionKey(Kind.GRADE, attempt.student_id, attempt.notebook, TOTAL, basis)
        earned_points = round(sum(item.points or 0 for item in items), 6)
        manual_total = self._resolve_grade(GradeContext(key, max_total, earned_points))
        lateness = self.late_policy.get_lateness(attempt, notebook)
        grade = SubmissionGrade(attempt, result, items, manual_total, max_total, lateness)
        if attempt.notebook:
            _sum_items(grade)
        _apply_holds_and_total(grade, self._find_id_problem(grade))
        grade.notes = list(_list_notes(grade))
        return grade

    def _find_id_problem(self, grade: SubmissionGrade) -> str:
        """Any manual grade for the id's question confirms it."""
        name, notebook = grade.result.id_question, grade.notebook
        if not any(
            i.name == name and i.status not in ("overridden", "dropped") for i in grade.items
        ):
            return ""
        if notebook not in self._entered_ids:
            attempts = (attempt for attempt in self.attempts if attempt.notebook == notebook)
            pairs = [(attempt, self.get_result(attempt).entered_id) for attempt in attempts]
            self._entered_ids[notebook] = EnteredIds(pairs, self.identities)
        problem = self._entered_ids[notebook].find_problem(grade.attempt, grade.result.entered_id)
        return problem and f"{problem} (to accept it: decide --points STUDENT {name} 0)"

    def _resolve_grade(self, context: GradeContext) -> ManualGrade:
        has_other_basis = self.decisions.get_by_basis(context.key).keys() - {context.key.basis}
        digests = self.database.get_former_digests(context.key.basis) if has_other_basis else []
        return resolve_grade(self.decisions, context, digests)

    def _get_max_total(self, notebook: str) -> float:
        """The notebook's maximum after dropped questions."""
        return sum(
            max_points
            for name, max_points in self._max_points.get(notebook, {}).items()
            if not self.decisions.get_value(DecisionKey(Kind.DROP, "", notebook, name))
        )

    @cached_property
    def _max_points(self) -> dict[str, dict[str, float]]:
        max_points: dict[str, dict[str, float]] = {}
        for attempt in self.attempts:
            for answer in self.get_result(attempt).answers:
                max_points.setdefault(attempt.notebook, {})[answer.name] = answer.max_points
        return max_points

    @cached_property
    def _attempts_by_id(self) -> dict[tuple[str, str], list[SelectedAttempt]]:
        attempts: dict[tuple[str, str], list[SelectedAttempt]] = {}
        for attempt in self.attempts:
            student_id = self.identities.resolve_id(attempt.student_id, attempt.notebook)
            attempts.setdefault((attempt.notebook, student_id), []).append(attempt)
        return attempts


def _sum_items(grade: SubmissionGrade) -> None:
    automatic_items = [item for item in grade.items if not item.answer.is_written]
    written_items = [item for item in grade.items if item.answer.is_written]
    grade.score = sum(item.points or 0 for item in automatic_items)
    grade.max_score = sum(item.max_points for item in automatic_items)
    grade.written_score = sum(item.points or 0 for item in written_items)
    grade.written_max = sum(item.max_points for item in written_items)
    grade.pending = sum(item.max_points for item in grade.items if item.points is None)
    penalty = grade.lateness.penalty
    if all(item.points is not None for item in automatic_items):
        grade.automatic_total = max(0, round(grade.score - penalty * grade.max_score, 6))
    if not grade.pending:
        grade.total = max(0, round(grade.earned - penalty * grade.max_total, 6))


def _apply_holds_and_total(grade: SubmissionGrade, id_problem: str) -> None:
    """A manual total is final, so it needs no submission time and no student id."""
    manual_total = grade.manual_total
    grade.held_questions = [item.name for item in grade.items if item.status == "held"]
    grade.hold_reasons = list(grade.attempt.hold_reasons)
    if manual_total.is_held:
        grade.held_questions.append(TOTAL)
        grade.total, grade.automatic_total, grade.pending = None, None, grade.max_total
    elif manual_total.points is not None:
        grade.total = grade.automatic_total = manual_total.points
        grade.pending, grade.held_questions = 0, []
    elif grade.notebook:
        grade.hold_reasons += filter(None, [grade.lateness.hold_reason, id_problem])
    if grade.hold_reasons:
        grade.total = grade.automatic_total = None


def _list_notes(grade: SubmissionGrade) -> Iterator[str]:
    lateness, has_manual_total = grade.lateness, grade.manual_total.points is not None
    if grade.attempt.sender.is_flagged_late:
        yield "late"
    yield from grade.attempt.notes
    if lateness.days:
        deduction = f": {lateness.penalty * grade.max_total:g} points off"
        is_deducted = grade.notebook and not has_manual_total
        yield f"{lateness.days} day{'s' * (lateness.days > 1)} late{deduction * bool(is_deducted)}"
    if lateness.note:
        yield lateness.note
    if has_manual_total and not grade.manual_total.is_held:
        yield "the total was set by the instructor"
    for item in grade.items:
        if item.status == "overridden":
            yield f"{item.name} was marked by the instructor"
        if item.answer.mistake == "stopped":
            yield f"{item.name} was stopped"
        if item.status == "pending" and not item.answer.is_written:
            yield f"{item.name} needs a person to mark it"
    yield from (f"held: {reason}" for reason in grade.hold_reasons)
    for name, manual_grade in grade.get_manual_grades().items():
        if manual_grade.hold_reason:
            yield f"{name} is flagged in marking.csv"
