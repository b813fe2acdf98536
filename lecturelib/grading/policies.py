"""`lecturelib decide`: deadlines, extensions, identities, dropped questions and manual grades."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ..errors import LecturelibError
from .scoring.manual_grades import create_grade_value
from .scoring.snapshot import GradeSnapshot
from .storage.decisions import TOTAL, DecisionKey, Kind, Value, get_login_name
from .storage.digests import create_id
from .storage.results import Result
from .storage.submissions import Submission
from .submissions.attempts import SelectedAttempt, get_withdrawal_key
from .submissions.senders import create_plain_sender
from .submissions.uploads import ZIP_EPOCH
from .transaction import find_notebook, open_transaction

CLEAR_KEYWORD = "none"  # in place of a time or points, it clears the decision

type Update = tuple[DecisionKey, Value]


@dataclass
class PolicyOptions:
    """The options of `lecturelib decide`. Each pair starts with a student's name."""

    notebook: str | None = None
    time_zone: str | None = None
    deadline: str | None = None
    penalty: float | None = None  # percent of the maximum, for each day begun
    extend: Sequence[tuple[str, str]] = ()
    handed_in: Sequence[tuple[str, str]] = ()
    same_student: Sequence[tuple[str, str]] = ()
    different_student: Sequence[str] = ()
    drop: Sequence[str] = ()
    excuse: Sequence[tuple[str, str]] = ()
    withdraw: Sequence[str] = ()  # files
    restore: Sequence[str] = ()  # questions or files
    points: Sequence[tuple[str, str, str]] = ()  # a student, a question and its points
    total: Sequence[tuple[str, str]] = ()
    comment: str | None = None  # for `points` and `total`


def apply_policies(directory: Path, options: PolicyOptions) -> list[str]:
    if options.comment is not None and not (options.points or options.total):
        raise LecturelibError("--comment needs --points or --total.")
    with open_transaction(directory) as transaction:
        database = transaction.database
        if options.time_zone:
            database.set_setting("time_zone", _validate_time_zone(options.time_zone))
        snapshot = GradeSnapshot(database)
        notebook = _select_notebook(options, snapshot)
        # Identities and withdrawals change the rows that the later options refer to.
        for list_updates in (_list_identity_updates, _list_file_updates, _list_policy_updates):
            for key, value in list(list_updates(options, snapshot, notebook)):
                current_decisions = snapshot.decisions.get_current(key)
                if [decision.value for decision in current_decisions] != [value] and (
                    value or current_decisions
                ):
                    snapshot.add_decisions(
                        [snapshot.decisions.create(key, value, get_login_name())]
                    )
            snapshot = GradeSnapshot(database)
        for student, points in options.total:
            snapshot = (
                snapshot if points == CLEAR_KEYWORD else _ensure_row(student, snapshot, notebook)
            )
        totals = [(student, TOTAL, points) for student, points in options.total]
        for student, question, points in [*options.points, *totals]:
            _set_grade(student, question, points, options.comment, snapshot, notebook)
        transaction.messages += dict.fromkeys(_describe_policies(snapshot, notebook))
    return transaction.messages


def _select_notebook(options: PolicyOptions, snapshot: GradeSnapshot) -> str:
    if options.notebook or len(snapshot.notebooks) == 1:
        return find_notebook(options.notebook or "", snapshot.notebooks)
    needs_no_notebook = PolicyOptions(
        time_zone=options.time_zone,
        same_student=options.same_student,
        different_student=options.different_student,
    )
    if options != needs_no_notebook:
        names = ", ".join(snapshot.notebooks)
        raise LecturelibError(f"Say with --notebook which of these you mean: {names}.")
    return ""


def _list_identity_updates(
    options: PolicyOptions, snapshot: GradeSnapshot, notebook: str
) -> Iterator[Update]:
    identities = snapshot.identities
    for name in options.different_student:
        student_id = identities.find_student(name, notebook)
        yield DecisionKey(Kind.DIFFERENT_STUDENT, student_id), {"different": True}
        for key in snapshot.decisions.list_keys(Kind.SAME_STUDENT):
            if student_id in (key.student_id, key.basis):
                yield key, {}
    for names in options.same_student:
        # One name may be new: the student's name in another marks directory.
        known_name, other_name = (
            names if identities.find_students(names[0], notebook) else names[::-1]
        )
        is_new = not identities.find_students(other_name, notebook)
        other_id = (
            create_plain_sender(other_name).id
            if is_new
            else identities.find_student(other_name, notebook)
        )
        student_id = identities.find_student(known_name, notebook)
        yield DecisionKey(Kind.SAME_STUDENT, student_id, basis=other_id), {"name": other_name}


def _list_file_updates(
    options: PolicyOptions, snapshot: GradeSnapshot, notebook: str
) -> Iterator[Update]:
    for path in options.withdraw:
        yield from (
            (key, {"withdrawn": True}) for key in _find_withdrawal_keys(path, snapshot, True)
        )
    questions = snapshot.database.get_item_metadata(notebook)
    for name in options.restore:
        if name in questions:
            keys = snapshot.decisions.list_keys(Kind.DROP)
            yield from ((key, {}) for key in keys if key[2:4] == (notebook, name))
        else:
            yield from ((key, {}) for key in _find_withdrawal_keys(name, snapshot, False))


def _list_policy_updates(
    options: PolicyOptions, snapshot: GradeSnapshot, notebook: str
) -> Iterator[Update]:
    key = DecisionKey(Kind.DEADLINE, notebook=notebook)
    rule = snapshot.decisions.get_value(key) | _parse_time("due", options.deadline)
    rule |= {} if options.penalty is None else {"penalty": options.penalty}
    if options.deadline == CLEAR_KEYWORD:
        rule = {}
    if (rule or options.extend) and len(rule) < 2:
        raise LecturelibError("A late rule needs both --deadline and --penalty.")
    yield key, rule
    for name, time in options.extend:
        student_id = snapshot.identities.find_student(name, notebook)
        yield DecisionKey(Kind.EXTENSION, student_id, notebook), _parse_time("due", time)
    for name, time in options.handed_in:
        attempt = _find_attempt(name, snapshot, notebook, prefers_ungraded=False)
        key = DecisionKey(Kind.INSTRUCTOR_TIME, attempt.student_id, notebook)
        for file in attempt.history:
            if file.content_key == attempt.file.content_key:
                yield key._replace(basis=file.submission.digest), _parse_time("time", time)
    questions = snapshot.database.get_item_metadata(notebook)
    for name, question in [*(("", question) for question in options.drop), *options.excuse]:
        _validate_question(question, list(questions))
        student_id = name and snapshot.identities.find_student(name, notebook)
        yield DecisionKey(Kind.DROP, student_id, notebook, question), {"dropped": True}


def _ensure_row(name: str, snapshot: GradeSnapshot, notebook: str) -> GradeSnapshot:
    """Add an empty submission for a student who has no file, as after an oral examination."""
    student_id, database = snapshot.identities.find_student(name, notebook), snapshot.database
    if any(
        snapshot.get_target_notebook(a) in (notebook, "")
        for a in snapshot.find_attempts(student_id)
    ):
        return snapshot
    sender, digest = (
        create_plain_sender(snapshot.get_label(student_id)),
        create_id(student_id, notebook),
    )
    reason = "no file was submitted"
    database.add_submission(
        Submission(
            student_id, sender, sender.name, ZIP_EPOCH, digest, reason, notebook, is_manual=True
        )
    )
    database.set_result(digest, Result("unreadable", note=reason))
    return GradeSnapshot(database)


def _set_grade(
    student: str,
    question: str,
    text: str,
    comment: str | None,
    snapshot: GradeSnapshot,
    notebook: str,
) -> None:
    attempt = _find_attempt(student, snapshot, notebook, prefers_ungraded=question == TOTAL)
    grades = snapshot.compute_grade(attempt).get_manual_grades()
    _validate_question(question, list(grades))
    grade = grades[question]
    try:
        points = None if text.lower() == CLEAR_KEYWORD else float(text.replace(",", "."))
    except ValueError:
        raise LecturelibError(
            f"{text!r} is not a number of points, or {CLEAR_KEYWORD!r}."
        ) from None
    if comment is None:
        comment = grade.comment if grade.is_for_this_answer and points is not None else ""
    value = create_grade_value(grade.context, points, comment)
    snapshot.add_decisions([grade.create_decision(value, get_login_name())])


def _find_attempt(
    name: str, snapshot: GradeSnapshot, notebook: str, prefers_ungraded: bool
) -> SelectedAttempt:
    """A student may have both a graded row and a row for a file that could not be graded."""
    attempts = [
        attempt
        for attempt in snapshot.find_attempts(snapshot.identities.find_student(name, notebook))
        if snapshot.get_target_notebook(attempt) in (notebook, "")
    ]
    if not attempts:
        raise LecturelibError(f"{name!r} has no submission of {notebook}. Grade their work first.")
    return max(attempts, key=lambda attempt: bool(attempt.notebook) != prefers_ungraded)


def _find_withdrawal_keys(
    path: str, snapshot: GradeSnapshot, only_newest: bool
) -> set[DecisionKey]:
    """`path` is a file's path, or the end of it."""
    identities = snapshot.identities
    files = [file for file in identities.files if f"/{file.submission.path}".endswith(f"/{path}")]
    if len({identities.resolve_id(file.student_id, file.notebook) for file in files}) != 1:
        raise LecturelibError(
            f"{path!r} names no one student's file. Give it as grades.csv has it."
        )
    # An LMS may give every attempt the same path. Then only the attempt that counts is withdrawn.
    counted_keys = {
        attempt.file.content_key for attempt in snapshot.attempts if attempt.file in files
    }
    if only_newest and counted_keys:
        files = [file for file in files if file.content_key in counted_keys]
    return set(map(get_withdrawal_key, files))


def _validate_question(question: str, questions: list[str]) -> None:
    if question not in questions:
        raise LecturelibError(f"There is no question {question!r}, only {', '.join(questions)}.")


def _validate_time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise LecturelibError(f"--time-zone {name!r} is not a name such as Europe/Paris.") from None


def _parse_time(name: str, text: str | None) -> Value:
    """A date alone means its last minute. With no UTC offset, the stored time zone applies."""
    if text is None or text == CLEAR_KEYWORD:
        return {}
    try:
        time = datetime.fromisoformat(text.strip() + " 23:59" * (":" not in text))
    except ValueError:
        raise LecturelibError(f'{text!r} is not a time such as "2027-03-01 17:00".') from None
    return {name: time.isoformat(" ", "minutes")}


def _describe_policies(snapshot: GradeSnapshot, notebook: str) -> Iterator[str]:
    zone, decisions = snapshot.database.get_time_zone(), snapshot.decisions
    templates = {
        Kind.DEADLINE: "Due {due} ({zone}); each day begun after that costs {penalty:g}% of "
        "the maximum.",
        Kind.EXTENSION: "{student} has until {due}.",
        Kind.INSTRUCTOR_TIME: "{student} handed in at {time}.",
        Kind.DROP: "{question} is dropped for {student}.",
        Kind.SAME_STUDENT: "{name!r} is a name of {student}.",
    }
    for kind, template in templates.items():
        for key in decisions.list_keys(kind):
            if key.notebook in (notebook, "") and (value := decisions.get_value(key)):
                student = snapshot.get_label(key.student_id) if key.student_id else "everyone"
                yield template.format(
                    zone=zone.key, student=student, question=key.question, **value
                )
