"""Open a grade database, migrating it if it is in an earlier format. No other module knows those.

Format 1 (0.1.0) kept results in records.jsonl and manual grades in marking.csv, but no notebooks.
Format 2 (0.2.0) was a database whose decisions referred to students by their display labels.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any
from zoneinfo import ZoneInfoNotFoundError

from .._utils.sheets import Sheet
from ..errors import LecturelibError
from ..exercises import list_lessons
from .lms.adapter import list_aliases
from .manual.sheet import MarkingSheet, find_current_grade
from .manual.sheet_rows import BaseRow, read_sheet
from .names import normalize_name, remove_extension
from .scoring.changes import describe_grade
from .scoring.manual_grades import MAX_POINTS, GradeContext
from .scoring.snapshot import GradeSnapshot
from .storage.database import DATABASE_FILENAME, FORMAT_VERSION, GradeDatabase
from .storage.decisions import TOTAL, UNDO_PREFIX, Decision, DecisionKey, Kind, Value
from .storage.digests import create_id, hash_bytes, hash_texts
from .storage.directory import FEEDBACK_DIRECTORY, SHEET_FILENAME
from .storage.results import BLANK_GROUP, AnswerDetails, Result, StoredAnswer
from .storage.rosters import Roster, RosterEntry
from .storage.submissions import ANONYMOUS, Sender, Submission
from .submissions.senders import create_student_id
from .submissions.uploads import ZIP_EPOCH

FORMAT_1_RECORDS, FORMAT_1_DIGESTS = OBSOLETE_FILES = ("records.jsonl", ".tables.json")
FORMAT_1_PREFIX = "format 1: "  # of the digest of a submission whose file was never stored
FORMAT_2_KINDS = {
    "mark": Kind.GRADE,
    "rubric": Kind.RUBRIC_ITEM,
    "drop": Kind.DROP,
    "deadline": Kind.DEADLINE,
    "extension": Kind.EXTENSION,
    "handed in": Kind.INSTRUCTOR_TIME,
    "modified": Kind.LMS_TIME,
    "withdrawn": Kind.WITHDRAWAL,
}


def is_marks_directory(directory: Path) -> bool:
    has_format_1 = all((directory / n).exists() for n in (FORMAT_1_RECORDS, FEEDBACK_DIRECTORY))
    has_sheet = all((directory / n).exists() for n in (FORMAT_1_RECORDS, SHEET_FILENAME))
    return (directory / DATABASE_FILENAME).exists() or has_format_1 or has_sheet


def needs_migration(directory: Path) -> bool:
    if not (directory / DATABASE_FILENAME).exists():
        return True
    connection = sqlite3.connect(directory / DATABASE_FILENAME)
    try:
        return _get_format(connection) != FORMAT_VERSION
    finally:
        connection.close()


def open_database(connection: sqlite3.Connection) -> GradeDatabase:
    """Create the tables of an empty database, or migrate those of an earlier format."""
    database = GradeDatabase(connection)
    try:
        if (version := _get_format(connection)) != FORMAT_VERSION:
            connection.execute("BEGIN IMMEDIATE")
            _migrate_format_2(database) if version else database.create_tables()
            database.set_setting("time_zone", _get_local_time_zone())
            database.commit()
    except BaseException:
        database.close()
        raise
    return database


def open_working_copy(path: Path, directory: Path, messages: list[str]) -> GradeDatabase:
    """Open the copy of `directory`'s database. Add any changed grades to `messages`."""
    connection = sqlite3.connect(path)
    try:
        version = _get_format(connection)
        database = open_database(connection)
        is_format_1 = not version and (directory / FORMAT_1_RECORDS).exists()
        if is_format_1:
            _import_format_1(directory, database)
        if is_format_1 or version == 2:
            _register_sheet_rows(directory, database)
            if is_format_1:  # its manual grades are only in the sheet
                MarkingSheet(directory).import_edits(GradeSnapshot(database), is_final=False)
            messages += _list_changed_grades(directory, GradeSnapshot(database))
    except BaseException:
        connection.close()
        raise
    return database


def _get_format(connection: sqlite3.Connection) -> int:
    """0 for an empty database. A share comes from someone else, so it may contain only tables."""
    with suppress(sqlite3.DatabaseError):
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        types = {row[0] for row in connection.execute("SELECT type FROM sqlite_master")}
        if not types or (version in (2, FORMAT_VERSION) and types <= {"table", "index"}):
            return int(version) if types else 0
    raise LecturelibError(
        f"{DATABASE_FILENAME} is damaged, is not a grade database, or needs a newer lecturelib."
    )


def _get_local_time_zone() -> str:
    import tzlocal

    with suppress(ZoneInfoNotFoundError):
        return tzlocal.reload_localzone().key or "UTC"
    return "UTC"


def _get_label_id(label: str) -> str:
    """Format 2's key for a student, which is now an alias. A share has the same ids."""
    return create_id("label", label)


def _add_submission(
    database: GradeDatabase, submission: Submission, plain_labels: set[str]
) -> None:
    """`plain_labels` are the labels that no LMS's student has."""
    sender, add_alias = submission.sender, database.add_student_alias
    database.add_submission(submission)
    add_alias(_get_label_id(f"{sender.lms} {sender.lms_id or sender.name.casefold()}"), sender.id)
    if sender.lms or sender.label in plain_labels:
        add_alias(_get_label_id(sender.label), sender.id)
    if not sender.lms:
        add_alias(_get_label_id(f"{sender.label} (file name)"), sender.id)
        stem = remove_extension(submission.filename)
        add_alias(_get_label_id(f"{sender.label}/{stem}"), submission.student_id)


def _convert_sender(author: dict[str, Any]) -> Sender:
    attempt = author["attempt"]
    if author["platform"] == "Blackboard" and attempt:
        attempt = f"{attempt[:10]} {attempt[11:].replace('-', ':')}"
    return Sender(author["name"], author["platform"], author["id"], author["late"], attempt)


def _convert_file_time(text: str) -> datetime:
    """Only a file on disk had a fraction of a second. Its time was on the local clock."""
    with suppress(ValueError):
        if "." in text:
            return datetime.strptime(text, "%Y%m%d%H%M%S.%f").astimezone()
        return datetime.strptime(text, "%Y%m%d%H%M%S")
    return ZIP_EPOCH


def _import_format_1(directory: Path, database: GradeDatabase) -> None:
    content = (directory / FORMAT_1_RECORDS).read_bytes()
    try:
        header, *lines = content.splitlines()
        if json.loads(header)["format"] != 1:
            raise ValueError
        database.set_setting("seed", json.loads(header)["seed"])
        for line in lines:
            _import_record(json.loads(line), FORMAT_1_PREFIX + hash_bytes(line), database)
    except (ValueError, KeyError, TypeError):
        raise LecturelibError(
            f"{directory / FORMAT_1_RECORDS} is damaged, so nothing was changed."
        ) from None
    database.set_setting(FORMAT_1_RECORDS, database.add_blob(content))
    if (directory / FORMAT_1_DIGESTS).exists():
        digests = json.loads((directory / FORMAT_1_DIGESTS).read_bytes())
        database.set_setting("tables", {name: digest[:32] for name, digest in digests.items()})


def _import_record(record: dict[str, Any], digest: str, database: GradeDatabase) -> None:
    sender = _convert_sender(record["author"])
    sender = sender if sender.lms else Sender(record["student"])
    texts, answers, details = record["answers"], [], {}
    for verdict in record["verdicts"]:
        name, status, max_points = verdict["exercise"], verdict["status"], verdict["max_points"]
        answer_digest, points = hash_texts(texts[name]), max_points * (status == "passed")
        group = {"passed": "", "not attempted": BLANK_GROUP}.get(status, answer_digest)
        mistake = verdict["mistake"] or ""
        answers.append(
            StoredAnswer(name, status, points, max_points, answer_digest, mistake, group)
        )
        details[name] = AnswerDetails(texts[name], verdict["message"], verdict["evidence"])
    for name, max_points in record["written_points"].items():
        group = "" if texts[name] else BLANK_GROUP
        answers.append(
            StoredAnswer(name, "written", None, max_points, hash_texts(texts[name]), "", group)
        )
        details[name] = AnswerDetails(texts[name])
    if any(lesson.name == record["notebook"] for lesson in list_lessons()):
        database.set_setting("course", True)
    file_time = _convert_file_time(record["modified"])
    submission = Submission(sender.id, sender, record["file"], file_time, digest)
    _add_submission(database, submission, {sender.label})
    database.add_student_alias(_get_label_id(record["student"]), sender.id)
    note = "" if answers else record["notes"][0].partition(": ")[2]
    result = Result(
        record["status"], record["notebook"], note, answers, database.add_details(details)
    )
    database.set_result(digest, result)


def _migrate_format_2(database: GradeDatabase) -> None:
    execute = database.connection.execute
    rows = {
        table: execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()
        for table in ("submissions", "decisions", "results", "settings")
    }
    for statement in (
        "DROP TABLE submissions",
        "DROP TABLE stamps",
        "DELETE FROM decisions",
        "DELETE FROM results",
        "ALTER TABLE pieces RENAME TO chunks",
        "ALTER TABLE files RENAME TO blobs",
        "ALTER TABLE blobs RENAME COLUMN pieces TO chunks",
    ):
        execute(statement)
    database.create_tables()
    database.set_setting("time_zone", _get_local_time_zone())
    settings = {name: json.loads(value) for name, value in rows["settings"]}
    notebooks = [name.removeprefix("paper ") for name in settings if name.startswith("paper ")]
    for notebook in notebooks:
        database.set_setting(f"items {notebook}", settings[f"paper {notebook}"]["items"])
    execute(
        "DELETE FROM settings WHERE name = 'people' OR name GLOB 'paper *' OR name GLOB 'roster *'"
    )
    for digest, text in rows["results"]:
        legacy_value = json.loads(text)
        result = legacy_value | {"details": legacy_value["work"], "catalog": legacy_value["among"]}
        database.set_result(digest, Result.from_json(result))
    decisions = [json.loads(text) for _, text in rows["decisions"]]
    submissions = _migrate_submissions(database, rows["submissions"], decisions, notebooks)
    for notebook in notebooks:
        if entries := settings.get(f"roster {notebook}"):
            database.add_roster(notebook, _convert_roster(entries, settings["people"], submissions))
    _migrate_decisions(database, decisions)


def _migrate_submissions(
    database: GradeDatabase,
    rows: list[tuple[str, ...]],
    decisions: list[dict[str, Any]],
    notebooks: list[str],
) -> list[Submission]:
    """--student withdrew a student's other files. That becomes `Submission.replaces`."""
    submissions = []
    for author, path, modification_time, digest, read_error, assignment in rows:
        sender, is_manual = _convert_sender(data := json.loads(author)), data["apart"]
        student_id = create_student_id(
            sender, path, [*notebooks, *(n.name for n in list_lessons())]
        )
        if sender.lms == "share" or digest.startswith(FORMAT_1_PREFIX):
            student_id = _get_label_id(sender.label)
            database.add_student_alias(student_id, sender.id)
        file_time = _convert_file_time(modification_time)
        submissions.append(
            Submission(
                student_id, sender, path, file_time, digest, read_error, assignment, is_manual
            )
        )
    replaced_ids = {id for decision in decisions for id in decision["replaces"]}
    for index, manual in enumerate(submissions):
        sender = manual.sender
        earlier_digests = (
            {s.digest for s in submissions[:index] if s.sender.id == sender.id}
            if manual.is_manual
            else ()
        )
        withdrawals = [
            decision
            for decision in (decisions if earlier_digests else [])
            if decision["about"][:2]
            == ["withdrawn", f"{sender.lms} {sender.lms_id or sender.name.casefold()}"]
            and decision["about"][4] in earlier_digests
            and decision["value"]
            and decision["id"] not in replaced_ids
        ]
        submissions[index] = replace(manual, replaces=tuple(d["about"][4] for d in withdrawals))
        for decision in withdrawals:
            decisions.remove(decision)
    plain_labels = {s.sender.label for s in submissions}
    plain_labels -= {s.sender.label for s in submissions if s.sender.lms}
    for submission in submissions:
        _add_submission(database, submission, plain_labels)
    return submissions


def _convert_roster(
    rows: list[list[Any]],
    members_by_label: dict[str, list[list[str]]],
    submissions: list[Submission],
) -> Roster:
    """Format 2 kept each entry's name and stable id, and the entries behind each label."""
    lms = "Canvas" if all(stable_id.startswith("Canvas ") for stable_id, *_ in rows) else "Moodle"
    senders = {submission.sender.label: submission.sender for submission in submissions}
    labels = {
        (id, name): label for label, members in members_by_label.items() for id, name in members
    }
    has_groups = any(len(members) > 1 for members in members_by_label.values())
    entries = []
    for index, (stable_id, name, is_excused) in enumerate(rows):
        sender = senders.get(label := labels.get((stable_id, name), ""), Sender(""))
        logins = [stable_id] * (lms == "Moodle") + [label] * (not sender.lms)
        aliases, group = list_aliases(name, logins), sender.name * has_groups
        is_own_name = normalize_name(sender.name) in (*aliases, "participant", ANONYMOUS)
        group = group or sender.name * (lms == "Moodle" and not is_own_name)
        if lms == "Canvas":
            lms_id = stable_id.removeprefix("Canvas ")
        else:
            lms_id = sender.lms_id if sender.lms == lms and not group else ""
        student_id = (
            Sender(name, lms, lms_id).id if lms_id else create_id("entry", str(index), name)
        )
        exemption = "excused" if is_excused else ""
        entries.append(RosterEntry(student_id, name, lms_id, stable_id, aliases, group, exemption))
    return Roster(lms, tuple(entries))


def _migrate_decisions(database: GradeDatabase, rows: list[dict[str, Any]]) -> None:
    snapshot, by_id = GradeSnapshot(database), {row["id"]: row for row in rows}
    answers: dict[tuple[str, ...], StoredAnswer] = {}
    for file in snapshot.identities.files:
        result = database.get_result(file.submission.digest)
        for answer in result.answers if result else []:
            answers[file.notebook, answer.name, answer.digest] = answer
    # Removing a rubric item used to remove it from the grades that the database had by then.
    removed_at = {
        row["about"][4]: index if not row["value"] else -1
        for index, row in enumerate(rows)
        if row["about"][0] == "rubric"
    }
    decisions = []
    for index, row in enumerate(rows):
        kind, label, notebook, question, basis = row["about"]
        key = DecisionKey(
            FORMAT_2_KINDS[kind], label and _get_label_id(label), notebook, question, basis
        )
        value = row["value"]
        if kind == "mark" and value:
            rubric = [id for id in value["rubric"] if removed_at.get(id, -1) < index]
            graded_answer = answers.get((notebook, question, basis))
            value = _convert_grade(value | {"rubric": rubric}, row["who"], graded_answer, question)
        elif row["step"].startswith(UNDO_PREFIX) and not value:
            undone_decisions = [by_id[id] for id in row["replaces"] if id in by_id]
            value = value if any(decision["replaces"] for decision in undone_decisions) else None
        created_at = datetime.fromisoformat(row["when"])
        replaces = tuple(row["replaces"])
        decisions.append(
            Decision(key, value, row["who"], replaces, row["step"], row["id"], created_at)
        )
    database.add_decisions(decisions)


def _convert_grade(
    legacy_value: Value, author: str, answer: StoredAnswer | None, question: str
) -> Value:
    """Format 2 did not store the result that a grade overrode, so the stored result is assumed."""
    automatic_points = legacy_value.get("earned") if question == TOTAL else answer and answer.points
    # The marking page never showed a passed answer, so this one passed after it was overridden.
    if answer and answer.status == "passed" and author != SHEET_FILENAME:
        automatic_points = automatic_points if legacy_value["points"] == answer.points else None
    return {
        "points": legacy_value["points"],
        "comment": legacy_value["comment"],
        "rubric": legacy_value["rubric"] if legacy_value["points"] is None else [],
        "rubric_base": 0,
        "max_points": legacy_value.get("out_of", 0),
        "automatic": automatic_points,
    }


def _register_sheet_rows(directory: Path, database: GradeDatabase) -> None:
    """Store the exported form of each row of an earlier format's sheet, so that it can be merged.

    An id was three digests: of (label, notebook), of (label, notebook, question) and of the answer.
    """
    snapshot = GradeSnapshot(database)
    labels = defaultdict(list)
    for file in snapshot.identities.files:
        for label in (file.sender.label, snapshot.identities.get_label(file)):
            labels[f"s{hash_texts(label, file.notebook)}"].append(label)
    for row in read_sheet(directory / SHEET_FILENAME)[1]:
        student, notebook, question = (row.cells[n] for n in ("student", "notebook", "question"))
        prefix, row_digest, basis = [*row.cells["id"].split("-"), "", ""][:3]
        candidates = [student, *labels[prefix]]
        if not (
            label := next(
                (c for c in candidates if hash_texts(c, notebook, question) == row_digest), ""
            )
        ):
            continue
        key = DecisionKey(Kind.GRADE, _get_label_id(label), notebook, question, basis)
        if not snapshot.find_attempts(key.student_id):  # keep the name of a row with no submission
            name_key = DecisionKey(Kind.SAME_STUDENT, key.student_id, basis=key.student_id)
            database.add_decisions(
                [Decision(name_key, {"name": label}, SHEET_FILENAME, id=create_id(*name_key))]
            )
        current_grade = find_current_grade(GradeContext(key, MAX_POINTS, None), snapshot)
        context = current_grade.context
        if (
            question != TOTAL or (directory / DATABASE_FILENAME).exists()
        ):  # format 1's digest differed
            context = context._replace(key=context.key._replace(basis=basis))
        base = replace(BaseRow.from_grade(current_grade, label), context=context)
        if base.state != row.cells["saved"] and base.decision_ids:
            base = replace(base, is_flagged=not base.is_flagged)
        if base.state != row.cells["saved"]:
            base = BaseRow(context, label)
        if base.state == row.cells["saved"]:
            database.add_sheet_row(row.cells["id"] + base.state, base.to_json())


def _list_changed_grades(directory: Path, snapshot: GradeSnapshot) -> Iterator[str]:
    yield f"{directory} was written by an earlier lecturelib, and is read with all its marks."
    try:
        sheet = Sheet.read(directory / "grades.csv", ["student", "notebook", "total", "file"])
    except LecturelibError:
        yield "It has no readable grades.csv to compare with, so check its late and held totals."
        return
    columns = [sheet.find_column(name) for name in ("student", "notebook", "total", "file")]
    grades = {
        (g.attempt.file.submission.path, g.notebook, g.student): g.drop_items() for g in snapshot
    }
    by_file = {(PurePosixPath(path), notebook): g for (path, notebook, _), g in grades.items()}
    for student, notebook, total, path in (
        [row[j] for j in columns] for row in sheet.rows.values()
    ):
        grade = grades.get((path, notebook, student)) or by_file.get(
            (PurePosixPath(path), notebook)
        )
        subject = f"{', '.join(filter(None, [student, notebook]))}: {total or 'no total'} ->"
        if grade is None:
            yield f"{subject} no row ({path} no longer counts)"
        elif total != ("" if grade.total is None else f"{grade.total:.10g}"):
            causes = (
                "; ".join(grade.notes) or "no recorded time makes it late, or marks were merged"
            )
            yield f"{subject} {describe_grade(grade)} under the current rules ({causes})"
