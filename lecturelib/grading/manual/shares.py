"""A share is a small grade database: some answers, their questions, and the decisions on them.

It contains no assignment and no notebook. Merging reads only decisions from it, as JSON.
"""

import math
import re
import secrets
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ...errors import LecturelibError
from ..migrations import open_database
from ..scoring.manual_grades import MAX_COMMENT_LENGTH, has_conflict
from ..scoring.snapshot import GradeSnapshot
from ..storage.database import GradeDatabase
from ..storage.decisions import TOTAL, Decision, Kind
from ..storage.digests import create_id
from ..storage.submissions import Sender, Submission
from ..submissions.attempts import SelectedAttempt
from ..submissions.uploads import ZIP_EPOCH
from ..transaction import open_transaction
from .groups import AnswerGroups, StudentAnswer
from .view import find_previously_graded_file

SHARE_SUFFIX = ".share"
MALFORMED_SHARE_ERRORS = (ValueError, TypeError, LookupError, AttributeError, sqlite3.Error)


def create_shares(
    directory: Path, assistants: Sequence[str], questions: Sequence[str]
) -> list[str]:
    """Divide the ungraded groups of `questions`, or by default all pending groups."""
    paths = [directory / "shares" / f"{name}{SHARE_SUFFIX}" for name in assistants]
    is_unique = len({name.casefold() for name in assistants}) == len(paths)
    if not is_unique or not all(re.fullmatch(r"\w[\w .-]*", name) for name in assistants):
        raise LecturelibError("Give each assistant a different name, of letters and digits.")
    if existing_path := next(filter(Path.exists, paths), None):
        raise LecturelibError(
            f"{existing_path} exists, and may hold marks. Merge it, and then delete it."
        )
    contents = {}
    with open_transaction(directory) as transaction:
        database = transaction.database
        database.set_setting("id", database.get_setting("id", secrets.token_hex(8)))
        snapshot = GradeSnapshot(database)
        groups = _list_ungraded_groups(AnswerGroups(snapshot), questions)
        for index, (name, path) in enumerate(zip(assistants, paths)):
            # Consecutive groups, so that each assistant grades few questions.
            start, end = (len(groups) * n // len(paths) for n in (index, index + 1))
            if answers := [answer for group in groups[start:end] for answer in group]:
                contents[path] = _serialize_share(answers, snapshot, name)
                transaction.messages.append(f"Send {path} to {name}: {end - start} to mark.")
    paths[0].parent.mkdir(exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
    return transaction.messages


def merge_shares(directory: Path, paths: Sequence[Path]) -> list[str]:
    with open_transaction(directory) as transaction:
        database = transaction.database
        for path in paths:
            with closing(read_share(path)) as share:
                if share.get_setting("id") != database.get_setting("id"):
                    raise LecturelibError(f"{path} is a share of other marks than {directory}.")
                count = database.add_decisions(_read_decisions(share, path))
            transaction.messages.append(f"{path.name}: {count} new decisions.")
        index = GradeSnapshot(database).decisions
        keys = [*index.list_keys(Kind.GRADE), *index.list_keys(Kind.RUBRIC_ITEM)]
        conflicts = Counter(key.question for key in keys if has_conflict(index.get_current(key)))
        for question, count in conflicts.items():
            transaction.messages.append(
                f"{question}: {count} decided differently by two people. The marks are held "
                f"until you choose, in `lecturelib mark {directory}`."
            )
    return transaction.messages


def read_share(path: Path) -> GradeDatabase:
    """A copy in memory, so that reading an earlier format does not change the file."""
    connection = sqlite3.connect(":memory:")
    try:
        connection.deserialize(path.read_bytes())
        share = open_database(connection)
        if share.get_setting("assistant"):
            return share
    except (*MALFORMED_SHARE_ERRORS, OSError, MemoryError):
        pass
    connection.close()
    raise LecturelibError(f"{path} is not a share from `lecturelib share`, or is damaged.")


def _list_ungraded_groups(groups: AnswerGroups, names: Sequence[str]) -> list[list[StudentAnswer]]:
    known_names = [question.name for question in groups.questions.values()]
    if unknown_names := [name for name in names if name not in known_names]:
        raise LecturelibError(
            f"Nothing is to be marked in {unknown_names[0]!r}. There is: {', '.join(known_names)}."
        )
    ungraded_groups = [
        group
        for question in groups.questions.values()
        for group in groups.get_groups(question)
        if not group[0].is_graded
        and (question.name in names if names else group[0].item.points is None)
    ]
    if not ungraded_groups:
        raise LecturelibError("Everything is marked. To share wrong code, name it with --question.")
    return ungraded_groups


def _serialize_share(
    answers: list[StudentAnswer], snapshot: GradeSnapshot, assistant: str
) -> bytes:
    database, resolve_id = snapshot.database, snapshot.identities.resolve_id
    by_attempt: dict[SelectedAttempt, list[StudentAnswer]] = defaultdict(list)
    for answer in answers:
        by_attempt[answer.attempt].append(answer)
    questions = {(answer.attempt.notebook, answer.item.name) for answer in answers}
    student_ids = {
        (resolve_id(a.id, a.attempt.notebook), a.attempt.notebook, a.item.name): a.id
        for a in answers
    }
    with closing(open_database(sqlite3.connect(":memory:"))) as share:
        share.set_setting("id", database.get_setting("id"))
        share.set_setting("assistant", assistant)
        for attempt, student_answers in by_attempt.items():
            _copy_answers(attempt, student_answers, snapshot, share)
        for notebook in {notebook for notebook, _ in questions}:
            items = database.get_item_metadata(notebook)
            share.set_item_metadata(
                notebook, {n: items[n] for n in items if (notebook, n) in questions}
            )
        for decision in database.list_decisions():
            key = decision.key
            student_id = student_ids.get((resolve_id(*key[1:3]), key.notebook, key.question))
            if key.kind == Kind.GRADE and student_id:
                share.add_decisions([replace(decision, key=key._replace(student_id=student_id))])
            elif key.kind == Kind.RUBRIC_ITEM and (key.notebook, key.question) in questions:
                share.add_decisions([decision])
        share.commit()
        return share.connection.serialize()


def _copy_answers(
    attempt: SelectedAttempt,
    answers: list[StudentAnswer],
    snapshot: GradeSnapshot,
    share: GradeDatabase,
) -> None:
    """Copy the answers, and as earlier attempts those that held grades were given to."""
    database, names = snapshot.database, {answer.item.name for answer in answers}
    previous_files = filter(
        None, (find_previously_graded_file(answer, snapshot) for answer in answers)
    )
    for index, file in enumerate([*previous_files, attempt.file]):
        result = database.get_result(file.submission.digest)
        assert result
        details = {name: d for name, d in database.get_details(result).items() if name in names}
        selected_answers = [answer for answer in result.answers if answer.name in names]
        digest = create_id(attempt.student_id, file.submission.digest)
        share.set_result(
            digest,
            replace(result, answers=selected_answers, details_digest=share.add_details(details)),
        )
        sender = Sender(attempt.label, "share", attempt.label, attempt=f"{index:06}")
        share.add_submission(Submission(attempt.student_id, sender, digest, ZIP_EPOCH, digest))
        for answer in selected_answers:
            for former_digest in database.get_former_digests(answer.digest):
                share.add_answer_alias(answer.digest, former_digest)


def _read_decisions(share: GradeDatabase, path: Path) -> list[Decision]:
    try:
        decisions = share.list_decisions()
        if all(map(_is_valid_decision, decisions)):
            return decisions
    except MALFORMED_SHARE_ERRORS:
        pass
    raise LecturelibError(f"{path} holds something other than marks, so nothing was merged.")


def _is_valid_decision(decision: Decision) -> bool:
    """Whether it is a well-formed grade or rubric item, which is all that a share may contain."""
    texts = [*decision.key, *decision.replaces, decision.author, decision.action_id, decision.id]
    if not all(isinstance(text, str) for text in texts) or decision.key.question == TOTAL:
        return False
    match decision.key.kind, decision.value:
        case Kind.GRADE | Kind.RUBRIC_ITEM, value if value is None or value == {}:
            return True
        case Kind.RUBRIC_ITEM, {"text": str(), "points": int(points) | float(points)}:
            return math.isfinite(points)
        case Kind.GRADE, {
            "points": points,
            "comment": str(comment),
            "rubric": list(rubric),
            "rubric_base": rubric_base,
            "max_points": max_points,
            "automatic": _,
        }:
            is_in_range = all(0 <= number <= max_points for number in (points or 0, rubric_base))
            has_valid_ids = all(isinstance(id, str) for id in rubric)
            return is_in_range and has_valid_ids and len(comment) <= MAX_COMMENT_LENGTH
    return False
