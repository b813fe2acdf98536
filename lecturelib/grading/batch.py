"""`lecturelib grade`: add a download to the database, and bring the grades up to date."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..authoring.assignments import Assignment
from ..errors import LecturelibError
from ..execution.backends import create_grading_backend
from ..execution.limits import Limits
from .migrations import is_marks_directory
from .reports.gradebook import GradebookOptions
from .scoring.evaluation import Evaluator
from .scoring.snapshot import GradeSnapshot
from .scoring.targets import list_assignment_modules, load_targets
from .storage.database import GradeDatabase
from .storage.digests import hash_bytes, hash_texts
from .storage.submissions import Sender, Submission
from .submissions.files import is_same_file
from .submissions.senders import create_plain_sender, create_student_id, find_senders
from .submissions.uploads import NoSubmissionsError, Upload, expand_zip, list_uploads
from .transaction import open_transaction

LIMIT_NAMES = ("seconds", "memory_mb", "output_mb", "file_mb")  # as stored


@dataclass
class GradingOptions:
    """The seed, the limits and `follow_through` are stored, and apply until given again."""

    assignment: Assignment | None = None
    gradebook: GradebookOptions | None = None
    limits: dict[str, Any] = field(default_factory=dict)  # keyed by LIMIT_NAMES
    sandbox: bool = True
    seed: int | None = None
    student: str | None = None  # the student whom all the files belong to
    follow_through: bool | None = None  # None: as stored, or as the assignment says


def grade_submissions(download: Path | None, directory: Path, options: GradingOptions) -> list[str]:
    """Return the messages for the instructor. With no `download`, only regrade."""
    if download and directory.resolve() == download.resolve():
        raise LecturelibError("The marks need a folder of their own, apart from the submissions.")
    assignment = options.assignment
    with open_transaction(directory, create=bool(download)) as transaction, ExitStack() as cleanup:
        database, transaction.gradebook_options = transaction.database, options.gradebook
        if assignment and options.gradebook and not options.gradebook.notebooks:
            options.gradebook.notebooks = [assignment.lesson.name]
        seed, limits = _update_settings(database, options)
        scratch_directory = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        targets = load_targets(database, assignment, scratch_directory)
        added_submissions = []
        if download:
            uploads = list_uploads(download, is_marks_directory, bool(options.student), cleanup)
            added_submissions = list(
                _add_uploads(uploads, download, database, list(targets), limits, options)
            )
        private_paths = [p for p in (download, directory, assignment and assignment.directory) if p]
        settings = f"{limits.seconds:g} {limits.memory_mb} {limits.output_mb}"
        settings += f" {database.get_setting('follow_through')}"
        evaluator = Evaluator(targets, seed, settings)
        evaluator.update_results(
            database,
            lambda: create_grading_backend(
                limits, options.sandbox, private_paths, partial(list_assignment_modules, targets)
            ),
        )
        _update_item_metadata(database, evaluator)
        _reject_other_assignment(added_submissions, database)
    return transaction.messages


def _update_settings(database: GradeDatabase, options: GradingOptions) -> tuple[int, Limits]:
    seed = database.get_setting("seed", secrets.randbits(48))
    seed = seed if options.seed is None else options.seed
    limits = Limits(**database.get_setting("limits", {}) | options.limits)
    if not database.list_submissions():
        database.set_setting("has_current_defaults", True)
    if options.follow_through is not None:
        database.set_setting("follow_through", options.follow_through)
    database.set_setting("seed", seed)
    database.set_setting("limits", {name: getattr(limits, name) for name in LIMIT_NAMES})
    return seed, limits


def _add_uploads(
    uploads: list[Upload],
    download: Path,
    database: GradeDatabase,
    notebooks: list[str],
    limits: Limits,
    options: GradingOptions,
) -> Iterator[Submission]:
    stored_submissions, zone = database.list_submissions(), database.get_time_zone()
    # A result whose file was never stored keeps the student that it was given to.
    placeholders = {
        s.path: s
        for s in stored_submissions
        if not s.read_error and not database.has_blob(s.digest)
    }
    earlier_submissions: list[Submission] = []
    if options.student:
        student_id, sender, earlier_submissions = _find_student(options.student, database)
        pairs = [(upload, sender) for upload in uploads]
    else:
        pairs = find_senders(uploads, download, notebooks, [s.path for s in stored_submissions])
    assignment_name = options.assignment.lesson.name if options.assignment else ""
    origin = hash_texts(str(download.resolve()))
    for outer_upload, sender in pairs:
        for upload in expand_zip(outer_upload, limits.file_mb):
            path, (digest, read_error) = str(upload.path), _store_file(upload, database, limits)
            if not options.student:
                student_id = create_student_id(sender, path, notebooks)
            submission = Submission(
                student_id,
                sender,
                path,
                upload.file_time,
                digest,
                read_error,
                assignment_name,
                origin=origin,
            )
            if options.student:
                replaced_digests = tuple(
                    dict.fromkeys(s.digest for s in earlier_submissions if s.digest != digest)
                )
                submission = replace(submission, is_manual=True, replaces=replaced_digests)
            elif path in placeholders and is_same_file(placeholders[path], submission, zone):
                database.add_student_alias(placeholders[path].student_id, student_id)
            # Repeating a --student command must not replace an attempt that arrived since.
            if not any(s.is_manual and s.digest == digest for s in earlier_submissions):
                database.add_submission(submission)
            yield submission


def _find_student(name: str, database: GradeDatabase) -> tuple[str, Sender, list[Submission]]:
    """The id, the sender and the stored submissions of the student named by --student."""
    identities = GradeSnapshot(database).identities
    if not identities.find_students(name):
        return (sender := create_plain_sender(name)).id, sender, []
    student_id = identities.find_student(name)
    files = [
        file
        for file in identities.files
        if identities.resolve_id(file.student_id, file.notebook)
        == identities.resolve_id(student_id, file.notebook)
    ]
    senders = [file.sender for file in files if file.sender.lms]
    if senders:
        sender = replace(max(senders, key=lambda sender: sender.attempt), is_flagged_late=False)
    else:
        sender = create_plain_sender(identities.get_label(files[-1]) if files else name)
    return student_id, sender, [file.submission for file in files]


def _store_file(upload: Upload, database: GradeDatabase, limits: Limits) -> tuple[str, str]:
    """The digest of the content, and the reason if it cannot be read."""
    if digest := database.find_digest(upload.signature):
        return digest, ""
    try:
        digest = database.add_blob(upload.read(limits.file_mb))
    except LecturelibError as error:
        return hash_bytes(f"{upload.path} {upload.file_time} {error}".encode()), str(error)
    database.add_signature(upload.signature, digest)
    return digest, ""


def _update_item_metadata(database: GradeDatabase, evaluator: Evaluator) -> None:
    notebooks, first_failure = set(), ""
    for submission in database.list_submissions():
        if result := database.get_result(submission.digest):
            notebooks.add(result.notebook)
            first_failure = first_failure or f"{submission.path}: {result.note}"
    if not notebooks - {""}:
        raise NoSubmissionsError(f"Nothing could be graded. {first_failure}.")
    for name in notebooks & evaluator.targets.keys():
        if database.get_setting(f"items version {name}") != evaluator.get_version(name):
            database.set_item_metadata(name, evaluator.targets[name].get_item_metadata())
            database.set_setting(f"items version {name}", evaluator.get_version(name))


def _reject_other_assignment(added_submissions: list[Submission], database: GradeDatabase) -> None:
    results = [result for s in added_submissions if (result := database.get_result(s.digest))]
    unrecognized_results = [result for result in results if result.status == "unrecognised"]
    if len(unrecognized_results) > 1 and all(result.status != "graded" for result in results):
        raise NoSubmissionsError(
            "None of these files is work for these marks, so nothing was changed. Of one, "
            f"{unrecognized_results[0].note}."
        )
