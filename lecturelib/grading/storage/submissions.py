"""A submitted file and its sender, with their serializers."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, Self

from .digests import create_id

ANONYMOUS = "anonymous"


@dataclass(frozen=True, slots=True)
class Sender:
    """What a file's name says about who submitted it."""

    name: str
    lms: str = ""  # empty for a plain file name
    lms_id: str = ""
    is_flagged_late: bool = False
    attempt: str = ""  # the LMS's attempt key, which sorts in chronological order

    @property
    def id(self) -> str:
        return create_id(self.lms, self.lms_id or self.name.casefold())

    @property
    def label(self) -> str:
        """The display name. `lms_id` distinguishes two students who have the same name."""
        return self.name if self.lms_id in ("", self.name) else f"{self.name} ({self.lms_id})"


@dataclass(frozen=True, slots=True)
class Submission:
    """One file as it was found in one download.

    `file_time` orders attempts and never causes a penalty. It is time-zone-aware for a file on
    disk. A zip entry has only a wall-clock time, which is read in the database's time zone.
    """

    student_id: str  # the internal id that decisions about this file refer to
    sender: Sender
    path: str
    file_time: datetime
    digest: str  # of the content
    read_error: str = ""
    assignment: str = ""  # the value of --assignment when it was graded
    is_manual: bool = False  # the instructor named its student with --student
    replaces: tuple[str, ...] = ()  # if manual: the digests of the student's earlier files
    origin: str = ""  # a digest of the download's absolute path

    @property
    def filename(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def is_from_archive(self) -> bool:
        return self.file_time.tzinfo is None

    def to_json(self) -> dict[str, Any]:
        return {
            "student_id": self.student_id,
            "name": self.sender.name,
            "lms": self.sender.lms,
            "lms_id": self.sender.lms_id,
            "late": self.sender.is_flagged_late,
            "attempt": self.sender.attempt,
            "path": self.path,
            "file_time": self.file_time.isoformat(),
            "digest": self.digest,
            "read_error": self.read_error,
            "assignment": self.assignment,
            "manual": self.is_manual,
            "replaces": list(self.replaces),
            "origin": self.origin,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["student_id"],
            Sender(data["name"], data["lms"], data["lms_id"], data["late"], data["attempt"]),
            data["path"],
            datetime.fromisoformat(data["file_time"]),
            data["digest"],
            data["read_error"],
            data["assignment"],
            data["manual"],
            tuple(data["replaces"]),
            data["origin"],
        )
