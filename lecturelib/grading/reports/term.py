"""Several marks directories as one row for each student."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import LecturelibError
from ..lms import get_adapter
from ..names import normalize_name, split_student_name
from ..scoring.snapshot import GradeSnapshot, SubmissionGrade
from ..storage.results import ItemMetadata
from ..storage.submissions import ANONYMOUS
from ..submissions.identity import NUMBERED_COPY, DisjointSets
from ..transaction import read_snapshot
from .gradebook import NO_SUBMISSION, combine_grades, may_hide_members, select_grades
from .weighting import WeightedScore, compute_fraction, drop_lowest

NO_ROSTER = "No file has their name. Grade with --gradebook, to rule out a group's"
INCOMPLETE_ROSTER = "A submission matches nobody in the roster, and may be theirs"
NOT_IN_ROSTER = "They are not in its roster. Grade with a new --gradebook"
SAME_NAME = "Several students have this name. Grade with --gradebook, to tell them apart"

type TopicPoints = list[tuple[str, float, float]]  # each graded item's topic, points and maximum


@dataclass(frozen=True)
class TermOptions:
    """An assignment is named by its column's title, or by its directory."""

    weights: Sequence[tuple[str, float]] = ()  # if empty, each weight is the maximum of points
    drop_count: int = 0
    kept_names: Sequence[str] = ()  # the assignments that are never dropped


@dataclass(eq=False)
class Column:
    title: str
    notebook: str
    max_total: float
    has_roster: bool
    may_hide_members: bool
    directory: Path
    weight: float
    is_droppable: bool = True
    participants: list["Participant"] = field(default_factory=list)
    topic_points: dict[int, TopicPoints] = field(default_factory=dict)  # by id() of a grade


@dataclass(eq=False)
class Participant:
    """One student in one column."""

    column: Column
    name: str
    label: str  # unique in the column
    stable_id: str
    aliases: set[str]  # normalized
    grades: list[SubmissionGrade] = field(default_factory=list)
    exemption: str = ""
    is_in_roster: bool = False
    words: frozenset[str] = frozenset()  # of a plain name that may be another spelling of someone's
    has_shared_name: bool = False


@dataclass
class TermRow:
    name: str
    cells: list[float | str | None] = field(default_factory=list)  # points, an exemption or None
    notes: list[str] = field(default_factory=list)
    max_total: float = 0  # before any assignment is dropped
    scores: list[WeightedScore] = field(default_factory=list)  # of the cells that have points
    kept_scores: list[WeightedScore] = field(default_factory=list)
    missing_titles: list[str] = field(default_factory=list)
    topic_percents: dict[str, float] = field(default_factory=dict)

    @property
    def dropped_titles(self) -> list[str]:
        return [score.title for score in self.scores if score not in self.kept_scores]

    @property
    def known_percent(self) -> float | None:
        """The result without the grades that are held or pending."""
        fraction = compute_fraction(self.kept_scores)
        return None if fraction is None else round(100 * fraction, 6)

    def format_cells(self, has_percent: bool) -> list[object]:
        """What is dropped depends on every grade, so an incomplete row drops nothing."""
        percent, total, max_total, notes = None, None, self.max_total, self.notes
        if None not in self.cells:
            percent, total = self.known_percent, round(sum(s.points for s in self.kept_scores), 6)
            max_total = sum(score.weight for score in self.kept_scores)
            notes = [*notes, *(f"{title}: dropped" for title in self.dropped_titles)]
        summary = [percent] * has_percent + [total, round(max_total, 6)]
        return [self.name, *self.cells, *summary, "; ".join(notes)]


@dataclass
class Term:
    columns: list[Column]
    rows: list[TermRow]
    options: TermOptions

    def format_table(self) -> tuple[list[str], list[list[object]]]:
        has_percent = bool(self.options.weights or self.options.drop_count)
        titles = [f"{column.title} (of {column.max_total:g})" for column in self.columns]
        header = ["student", *titles, *["percent"] * has_percent, "total", "out_of", "note"]
        return header, [row.format_cells(has_percent) for row in self.rows]


def read_term(directories: Sequence[Path], options: TermOptions, messages: list[str]) -> Term:
    if len({directory.resolve() for directory in directories}) < len(directories):
        raise LecturelibError("A marks directory is named twice.")
    columns = [column for path in directories for column in _read_columns(path, messages)]
    _apply_options(columns, options)
    students = _match_students([p for column in columns for p in column.participants])
    names = [min(student, key=lambda p: not p.is_in_roster) for student in students]
    name_counts = Counter(participant.name for participant in names)
    by_word = defaultdict(list)
    for student in students:
        for word in {word for participant in student for word in participant.words}:
            by_word[word].append(student)
    rows = []
    for student, named_participant in zip(students, names):
        similar_students = _find_similar_students(student, by_word)
        name = (
            named_participant.name
            if name_counts[named_participant.name] == 1
            else named_participant.label
        )
        rows.append(_create_row(name, student, columns, similar_students, options.drop_count))
    return Term(columns, sorted(rows, key=lambda row: row.name.casefold()), options)


def _apply_options(columns: list[Column], options: TermOptions) -> None:
    counted_columns: set[Column] = set()
    for name, weight in options.weights:
        if not 0 <= weight < math.inf:
            raise LecturelibError(f"--weight of {name!r} is {weight:g}; expected 0 or more.")
        for column in _find_columns("--weight", name, columns):
            if column in counted_columns:
                raise LecturelibError(f"--weight is given twice for {column.title!r}.")
            column.weight = weight
            counted_columns.add(column)
    if counted_columns and (
        titles := [column.title for column in columns if column not in counted_columns]
    ):
        raise LecturelibError(f"--weight is missing for {', '.join(map(repr, titles))}.")
    for name in options.kept_names:
        for column in _find_columns("--keep", name, columns):
            column.is_droppable = False
    weighted_columns = [column for column in columns if column.weight]
    droppable_count = sum(column.is_droppable for column in weighted_columns)
    if options.drop_count > (limit := max(min(droppable_count, len(weighted_columns) - 1), 0)):
        raise LecturelibError(
            f"--drop-lowest is {options.drop_count}, but at most {limit} can be dropped."
        )


def _find_columns(option: str, name: str, columns: list[Column]) -> list[Column]:
    path = Path(name).resolve()
    if matches := [c for c in columns if name == c.title or path == c.directory.resolve()]:
        return matches
    titles = ", ".join(repr(column.title) for column in columns)
    raise LecturelibError(f"{option} names {name!r}, which is not one of {titles}.")


def _read_columns(directory: Path, messages: list[str]) -> Iterator[Column]:
    with read_snapshot(directory, messages) as snapshot:
        all_grades, topic_points = [], {}
        metadata = {name: snapshot.database.get_item_metadata(name) for name in snapshot.notebooks}
        for grade in snapshot:
            all_grades.append(summary := grade.drop_items())
            topic_points[id(summary)] = _list_topic_points(grade, metadata.get(grade.notebook, {}))
        notebooks = sorted({grade.notebook for grade in all_grades} - {""})
        for notebook in notebooks:
            grades = select_grades(snapshot, all_grades, notebook)
            max_total = max(grade.max_total for grade in grades if grade.notebook)
            column = Column(
                f"{directory}" + f" {notebook}" * (len(notebooks) > 1),
                notebook,
                max_total,
                notebook in snapshot.identities.rosters,
                any(may_hide_members(grade, snapshot, notebook) for grade in grades),
                directory,
                weight=max_total,
                topic_points={id(grade): topic_points[id(grade)] for grade in grades},
            )
            column.participants = _list_participants(column, grades, snapshot)
            yield column


def _list_topic_points(grade: SubmissionGrade, metadata: dict[str, ItemMetadata]) -> TopicPoints:
    """A held attempt may be the wrong file, so its items do not count."""
    topics = {name: item.topic for name, item in metadata.items()}
    return [
        (topics.get(item.name) or grade.notebook, item.points, item.max_points)
        for item in ([] if grade.hold_reasons else grade.items)
        if item.points is not None and item.max_points
    ]


def _list_participants(
    column: Column, grades: list[SubmissionGrade], snapshot: GradeSnapshot
) -> list[Participant]:
    identities, notebook = snapshot.identities, column.notebook
    roster = identities.rosters.get(notebook)
    participants = {
        entry.student_id: Participant(
            column,
            entry.name,
            f"{entry.name} ({entry.stable_id or entry.lms_id})",
            entry.stable_id,
            {*entry.aliases, *map(normalize_name, identities.get_names(entry.student_id))},
            exemption=entry.exemption,
            is_in_roster=True,
        )
        for entry in (roster.entries if roster else ())
    }
    for grade in grades:
        student_id = identities.resolve_id(grade.attempt.student_id, notebook)
        members = identities.get_members(grade.attempt.student_id, notebook)
        if not members and student_id not in participants:
            participants[student_id] = _create_participant(column, grade, snapshot)
        for member_id in [entry.student_id for entry in members] or [student_id]:
            participants[member_id].grades.append(grade)
    return list(participants.values())


def _create_participant(
    column: Column, grade: SubmissionGrade, snapshot: GradeSnapshot
) -> Participant:
    """For a submission that matches no roster entry."""
    identities, sender = snapshot.identities, grade.attempt.sender
    plain_words = [
        split_student_name(NUMBERED_COPY.sub("", name), snapshot.notebooks)
        or [normalize_name(name)]
        for name in identities.get_names(grade.attempt.student_id)
    ]
    participant = Participant(column, grade.student, grade.student, "", set())
    if identities.is_confirmed_different(grade.attempt.student_id):
        participant.aliases = set(
            map(normalize_name, identities.get_names(grade.attempt.student_id))
        )
    else:
        participant.aliases = {"".join(words) for words in plain_words}
        participant.words = frozenset(word for words in plain_words for word in words)
    if sender.lms and sender.name != ANONYMOUS:
        participant.name = sender.name
        participant.aliases.add(normalize_name(sender.name))
        if sender.lms_id and get_adapter(sender.lms).has_stable_ids:
            participant.stable_id = f"{sender.lms} {sender.lms_id}"
    return participant


def _match_students(participants: list[Participant]) -> list[list[Participant]]:
    """Match by stable id, and then by any alias that cannot belong to two students."""
    sets = DisjointSets[Participant]()
    first_by_id: dict[str, Participant] = {}
    by_alias = defaultdict(list)
    members = {participant: [participant] for participant in participants}

    def join_students(first_participant: Participant, second_participant: Participant) -> None:
        if (first_participant := sets.find(first_participant)) is not (
            second_participant := sets.find(second_participant)
        ):
            sets.join(first_participant, second_participant)
            members[first_participant] += members.pop(second_participant)

    for participant in participants:
        if participant.stable_id:
            join_students(first_by_id.setdefault(participant.stable_id, participant), participant)
        for alias in participant.aliases:
            by_alias[alias].append(participant)
    for _, same_name_participants in sorted(by_alias.items()):
        merged_participants = [
            member
            for root in set(map(sets.find, same_name_participants))
            for member in members[root]
        ]
        has_one_id = len({member.stable_id for member in merged_participants} - {""}) <= 1
        is_one_student = has_one_id and len(
            {member.column for member in merged_participants}
        ) == len(merged_participants)
        for participant in same_name_participants:
            if is_one_student:
                join_students(same_name_participants[0], participant)
            elif not all(
                same_name_participant.stable_id for same_name_participant in same_name_participants
            ):
                participant.has_shared_name = True
    return list(members.values())


def _find_similar_students(
    student: list[Participant], by_word: dict[str, list[list[Participant]]]
) -> dict[Column, str]:
    """For each column, a plain name such as `ada_lovelace` that may be this student, `ada`."""
    columns = {participant.column for participant in student}
    return {
        other_participant.column: other_participant.label
        for participant in student
        for word in participant.words
        for candidate in by_word[word]
        if columns.isdisjoint(other_participant.column for other_participant in candidate)
        for other_participant in candidate
        if other_participant.words
        and (
            other_participant.words <= participant.words
            or participant.words <= other_participant.words
        )
    }


def _create_row(
    name: str,
    student: list[Participant],
    columns: list[Column],
    similar_students: dict[Column, str],
    drop_count: int,
) -> TermRow:
    by_column = {participant.column: participant for participant in student}
    row = TermRow(name)
    for column in columns:
        participant = by_column.get(column)
        if participant and participant.exemption:
            row.cells.append(participant.exemption)
            continue
        row.max_total += column.weight
        grades = participant.grades if participant else []
        combined_grade = combine_grades(
            grades, {column.notebook: column.max_total}, automatic_only=False
        )
        if isinstance(combined_grade, str):
            reason = combined_grade
            if not grades:
                reason = _explain_absence(student, column, similar_students.get(column, ""))
            row.notes.append(f"{column.title}: {reason}")
            if reason != NO_SUBMISSION:
                row.cells.append(None)
                continue
            row.missing_titles.append(column.title)
            fraction = 0.0
        else:  # An earlier edition may have had fewer points.
            fraction = combined_grade.points / (combined_grade.max_points or 1)
        row.cells.append(round(fraction * column.max_total, 6))
        row.scores.append(WeightedScore(column.title, fraction, column.weight, column.is_droppable))
    row.kept_scores = drop_lowest(row.scores, drop_count)
    row.topic_percents = _compute_topic_percents(student)
    return row


def _compute_topic_percents(student: list[Participant]) -> dict[str, float]:
    points, max_points = defaultdict[str, float](float), defaultdict[str, float](float)
    for participant in (participant for participant in student if not participant.exemption):
        for grade in participant.grades:
            for topic, earned_points, maximum in participant.column.topic_points.get(id(grade), ()):
                points[topic] += earned_points
                max_points[topic] += maximum
    return {topic: round(100 * points[topic] / max_points[topic], 6) for topic in points}


def _explain_absence(student: list[Participant], column: Column, similar_name: str) -> str:
    """NO_SUBMISSION if it is certain that the student submitted nothing."""
    is_listed = any(participant.column is column for participant in student)
    if column.may_hide_members:
        return INCOMPLETE_ROSTER if column.has_roster else NO_ROSTER
    if not is_listed and any(participant.has_shared_name for participant in student):
        return SAME_NAME
    if not is_listed and column.has_roster:
        return NOT_IN_ROSTER
    if similar_name:
        return (
            f"{similar_name!r} may be this student. Use `lecturelib decide` with --same-student or "
            "--different-student"
        )
    return NO_SUBMISSION
