"""Stored submissions, each with a summary of its result."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from ..storage.database import GradeDatabase
from ..storage.results import BLANK_GROUP
from ..storage.submissions import Sender, Submission


@dataclass(slots=True, eq=False)
class SubmittedFile:
    submission: Submission
    status: str
    notebook: str  # empty if it could not be graded
    score: float
    note: str
    content_key: str  # equal for copies, and for files that were only saved again
    time: datetime  # time-zone-aware; it orders attempts and never causes a penalty
    original_digest: str  # its digest when it entered the database
    has_content: bool
    is_blank: bool

    @property
    def sender(self) -> Sender:
        return self.submission.sender

    @property
    def student_id(self) -> str:
        return self.submission.student_id


def load_files(database: GradeDatabase) -> list[SubmittedFile]:
    """Every submission that has a result, in the order in which they were added."""
    zone, files = database.get_time_zone(), []
    for submission in database.list_submissions():
        if result := database.get_result(digest := submission.digest):
            time = convert_time(submission.file_time, zone)
            content_key = result.content_key if result.answers else digest
            has_content = bool(submission.read_error) or database.has_blob(digest)
            summary = result.status, result.notebook, result.score, result.note, content_key
            is_blank = all(answer.group == BLANK_GROUP for answer in result.answers)
            files.append(SubmittedFile(submission, *summary, time, digest, has_content, is_blank))
    files = _replace_placeholders(files, zone)
    _restore_times_of_copies(files)
    return files


def convert_time(time: datetime, zone: ZoneInfo) -> datetime:
    """`time` in `zone`. A wall-clock time is read as being in that zone."""
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)


def is_same_file(
    first_submission: Submission, second_submission: Submission, zone: ZoneInfo
) -> bool:
    """By path and modification time, for a submission whose content was never stored."""
    difference = convert_time(first_submission.file_time, zone) - convert_time(
        second_submission.file_time, zone
    )
    return first_submission.path == second_submission.path and abs(difference) < timedelta(
        seconds=1
    )


def _replace_placeholders(files: list[SubmittedFile], zone: ZoneInfo) -> list[SubmittedFile]:
    """A result whose file was never stored gives way to that file when it is graded again."""
    placeholders = {file.submission.path: file for file in files if not file.has_content}
    replaced_digests = set()
    for file in files:
        placeholder = placeholders.get(file.submission.path) if file.has_content else None
        if placeholder and is_same_file(file.submission, placeholder.submission, zone):
            file.original_digest = placeholder.original_digest
            replaced_digests.add(placeholder)
    return [file for file in files if file not in replaced_digests]


def _restore_times_of_copies(files: list[SubmittedFile]) -> None:
    """Copying or saving a file changes its time on disk, so use the content's earliest time.

    A file that overwrote different content at the same path is a resubmission, and keeps its time.
    """
    first_times: dict[tuple[str, str], datetime] = {}
    content_by_path: dict[tuple[str, str], str] = {}
    for file in sorted(files, key=lambda file: file.time):
        content, path = (
            (file.student_id, file.content_key),
            (file.submission.origin, file.submission.path),
        )
        if content_by_path.get(path, file.content_key) != file.content_key:
            first_times[content] = file.time
        content_by_path[path] = file.content_key
        first_time = first_times.setdefault(content, file.time)
        if not file.submission.is_from_archive:
            file.time = first_time
