"""The automatic result of one file, before any decision, with its serializers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from .digests import create_id, hash_texts

BLANK_GROUP = "blank"


class StoredAnswer(NamedTuple):
    """The result for one item. `points` is None if it must be graded manually."""

    name: str
    status: str  # a verdict's status, or "written"
    points: float | None
    max_points: float
    digest: str  # of the student's answer
    mistake: str = ""
    group: str = ""  # equal for wrong answers with equal outputs, and for blank answers

    @property
    def is_written(self) -> bool:
        return self.status == "written"

    def to_json(self) -> list[Any]:
        return [
            self.name, self.status, self.points, self.max_points, self.digest, self.mistake,
            self.group,
        ]  # fmt: skip

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        name, status, points, max_points, digest, mistake, group = data
        return cls(name, status, points, max_points, digest, mistake, group)


class AnswerDetails(NamedTuple):
    """The large parts of an answer, which only the pages need."""

    text: str
    message: str = ""
    evidence: str = ""
    images: Mapping[str, Sequence[str]] | None = None

    def to_json(self) -> list[Any]:
        return [self.text, self.message, self.evidence, self.images]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        text, message, evidence, images = data
        return cls(text, message, evidence, images)


@dataclass
class Result:
    status: str  # "graded", "unreadable", "unrecognised" or "error"; only "graded" has answers
    notebook: str = ""
    note: str = ""
    answers: list[StoredAnswer] = field(default_factory=list)
    details_digest: str = ""  # of the blob that contains each answer's AnswerDetails
    catalog_version: str = ""  # of the notebooks among which this one was identified
    grader_version: str = ""  # empty if the file must be evaluated again
    id_question: str = ""  # the name of the item that asks for a student id, if there is one
    entered_id: str = ""  # empty if that answer is missing or invalid

    @property
    def score(self) -> float:
        return sum(answer.points or 0 for answer in self.answers)

    @property
    def answers_digest(self) -> str:
        return hash_texts(*sorted(answer.digest for answer in self.answers))

    @property
    def content_key(self) -> str:
        """Equal for two files that have the same answers and get the same points."""
        return create_id(self.notebook, *(f"{a.digest} {a.points}" for a in self.answers))

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "notebook": self.notebook,
            "note": self.note,
            "answers": [answer.to_json() for answer in self.answers],
            "details": self.details_digest,
            "catalog": self.catalog_version,
            "version": self.grader_version,
        } | ({"entered_id": [self.id_question, self.entered_id]} if self.id_question else {})

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        answers = [StoredAnswer.from_json(answer) for answer in data["answers"]]
        return cls(
            data["status"], data["notebook"], data["note"], answers, data["details"],
            data["catalog"], data["version"], *data.get("entered_id", ()),
        )  # fmt: skip


@dataclass(frozen=True)
class ItemMetadata:
    """What the pages show of an item. It is stored, so that they need no assignment code."""

    task: str
    solution: str
    starter: str  # the answer cell as it was handed out
    is_code: bool
    is_written: bool
    topic: str = ""  # the heading of its section

    def to_json(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "solution": self.solution,
            "handed_out": self.starter,
            "is_code": self.is_code,
            "written": self.is_written,
            "topic": self.topic,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["task"],
            data["solution"],
            data["handed_out"],
            data["is_code"],
            data["written"],
            data.get("topic", ""),
        )
