"""The settings that all items of one lesson share."""

from collections.abc import Sequence
from dataclasses import dataclass

LATEST_VERSION = 2


@dataclass
class LessonOptions:
    """`Lesson` documents the fields. Items read them lazily, so a loader may set `version`."""

    version: int | None = None
    allow_mutation: bool | None = None
    reveal: bool = False
    files: Sequence[str] = ()
    grading_files: Sequence[str] = ()
    seed_code: str = ""
    follow_through: bool | None = None

    @property
    def gives_follow_through(self) -> bool:
        return self.has_current_defaults if self.follow_through is None else self.follow_through

    @property
    def has_current_defaults(self) -> bool:
        """False for an assignment of release 0.2.0 or earlier, whose grades must not change."""
        return self.version == LATEST_VERSION
