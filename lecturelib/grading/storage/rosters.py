"""The class list from an LMS export, with its serializers."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class RosterEntry:
    student_id: str
    name: str
    lms_id: str
    stable_id: str  # the same in every assignment's export; may be empty
    aliases: tuple[str, ...] = ()  # logins, email addresses and other spellings of the name
    group: str = ""
    exemption: str = ""  # "excused" or "not assigned"

    def to_json(self) -> dict[str, Any]:
        return {
            "student_id": self.student_id,
            "name": self.name,
            "lms_id": self.lms_id,
            "stable_id": self.stable_id,
            "aliases": list(self.aliases),
            "group": self.group,
            "exemption": self.exemption,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["student_id"],
            data["name"],
            data["lms_id"],
            data["stable_id"],
            tuple(data["aliases"]),
            data["group"],
            data["exemption"],
        )


@dataclass(frozen=True)
class Roster:
    lms: str
    entries: tuple[RosterEntry, ...]

    @property
    def has_groups(self) -> bool:
        return any(entry.group for entry in self.entries)

    def to_json(self) -> dict[str, Any]:
        return {"lms": self.lms, "entries": [entry.to_json() for entry in self.entries]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["lms"], tuple(map(RosterEntry.from_json, data["entries"])))
