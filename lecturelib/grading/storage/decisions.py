"""Manual decisions. A decision is immutable: a later one lists the ids of those it replaces.

Two databases are therefore merged by taking the union of their decisions. Decisions that have the
same key and different values, and of which neither replaces the other, are a conflict.
"""

import getpass
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self

from ...errors import LecturelibError

TOTAL = "total"  # as the question of a GRADE, it sets the final grade
UNDO_PREFIX = "undo "

type Value = dict[str, Any]


class Kind(StrEnum):
    """Each comment lists the fields of the key that are used, then the keys of the value."""

    GRADE = "grade"  # all; basis: the answer's digest -> see scoring.manual_grades
    RUBRIC_ITEM = "rubric_item"  # notebook, question; basis: the item's id -> text, points
    DROP = "drop"  # notebook, question, and student_id unless for everyone -> dropped
    DEADLINE = "deadline"  # notebook -> due, penalty
    EXTENSION = "extension"  # student_id, notebook -> due
    INSTRUCTOR_TIME = "instructor_time"  # student_id, notebook; basis: the file's digest -> time
    LMS_TIME = "lms_time"  # student_id, notebook; basis: the time as the LMS gave it -> time
    WITHDRAWAL = "withdrawal"  # student_id; basis: the file's digest -> withdrawn
    SAME_STUDENT = "same_student"  # student_id; basis: the other id -> name, if that id is new
    DIFFERENT_STUDENT = "different_student"  # student_id -> different


class DecisionKey(NamedTuple):
    kind: Kind
    student_id: str = ""
    notebook: str = ""
    question: str = ""
    basis: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """An empty `value` clears the key. None retracts `replaces`, as if they had not been made."""

    key: DecisionKey
    value: Value | None
    author: str
    replaces: tuple[str, ...] = ()
    action_id: str = ""  # equal for decisions that are made, and undone, together
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.key.kind.value,
            "student_id": self.key.student_id,
            "notebook": self.key.notebook,
            "question": self.key.question,
            "basis": self.key.basis,
            "value": self.value,
            "author": self.author,
            "replaces": list(self.replaces),
            "action": self.action_id,
            "id": self.id,
            "time": self.created_at.isoformat(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        key = DecisionKey(
            Kind(data["kind"]),
            data["student_id"],
            data["notebook"],
            data["question"],
            data["basis"],
        )
        return cls(
            key, data["value"], data["author"], tuple(data["replaces"]), data["action"], data["id"],
            datetime.fromisoformat(data["time"]).astimezone(UTC),
        )  # fmt: skip


class DecisionIndex:
    """The current decisions, by key.

    `resolve_id(student_id, notebook)` maps all the ids of one student or group to one of them.
    """

    def __init__(
        self,
        decisions: Iterable[Decision],
        resolve_id: Callable[[str, str], str] = lambda student_id, _: student_id,
    ) -> None:
        self._resolve_id = resolve_id
        self._current: dict[DecisionKey, dict[str, list[Decision]]] = defaultdict(dict)
        self._replaced: set[tuple[Kind, str, str]] = set()
        self.ids: set[str] = set()
        self.add(list(decisions))

    def add(self, decisions: list[Decision]) -> None:
        for decision in decisions:
            kind, question = decision.key.kind, decision.key.question
            self._replaced.update((kind, question, id) for id in decision.replaces)
        for decision in decisions:
            self.ids.add(decision.id)
            key = decision.key
            by_basis = self._current[self._get_index_key(key)]
            by_basis.setdefault(key.basis, []).append(decision)
            for basis, candidates in by_basis.items():
                by_basis[basis] = sorted(filter(self._is_current, candidates), key=get_sort_key)

    def get_current(self, key: DecisionKey) -> list[Decision]:
        """Oldest first."""
        return self.get_by_basis(key).get(key.basis, [])

    def get_by_basis(self, key: DecisionKey) -> dict[str, list[Decision]]:
        """The current decisions for each basis of `key`, in the order of first appearance."""
        return self._current.get(self._get_index_key(key), {})

    def get_value(self, key: DecisionKey) -> Value:
        current_decisions = self.get_current(key)
        return current_decisions[-1].value or {} if current_decisions else {}

    def list_keys(self, kind: Kind) -> list[DecisionKey]:
        """The keys of this kind that have a current decision."""
        return [
            decisions[-1].key
            for index_key, by_basis in self._current.items()
            if index_key.kind == kind
            for decisions in by_basis.values()
            if decisions
        ]

    def create(self, key: DecisionKey, value: Value, author: str, action_id: str = "") -> Decision:
        """A decision that replaces all the current decisions on `key`."""
        replaced_ids = tuple(decision.id for decision in self.get_current(key))
        return Decision(key, value, author, replaced_ids, action_id)

    def _is_current(self, decision: Decision) -> bool:
        is_replaced = (decision.key.kind, decision.key.question, decision.id) in self._replaced
        return decision.value is not None and not is_replaced

    def _get_index_key(self, key: DecisionKey) -> DecisionKey:
        student_id = key.student_id and self._resolve_id(key.student_id, key.notebook)
        return DecisionKey(key.kind, student_id, key.notebook, key.question)


def get_sort_key(decision: Decision) -> tuple[datetime, str]:
    return decision.created_at, decision.id


def create_undo(history: list[Decision], index: DecisionIndex, author: str) -> list[Decision]:
    """The decisions that restore the state before the last action of `author`."""
    undone_action_ids = {d.action_id for d in history if d.action_id.startswith(UNDO_PREFIX)}
    action_ids = [
        decision.action_id
        for decision in history
        if decision.author == author and decision.action_id
        if not undone_action_ids & {decision.action_id, UNDO_PREFIX + decision.action_id}
    ]
    if not action_ids:
        raise LecturelibError("You have nothing to undo.")
    by_id, undo_id = {decision.id: decision for decision in history}, UNDO_PREFIX + action_ids[-1]
    undo = []
    for decision in (d for d in history if d.action_id == action_ids[-1]):
        current_decisions = index.get_current(decision.key)
        matching_ids = tuple(d.id for d in current_decisions if d.value == decision.value)
        if current_decisions and not matching_ids:
            raise LecturelibError(
                f"{current_decisions[-1].author} has changed that decision since, so it was not "
                f"undone."
            )
        previous_values = [
            (by_id[id].value, by_id[id].author) for id in decision.replaces if id in by_id
        ]
        undo += [
            Decision(decision.key, value, previous_author, matching_ids, undo_id)
            for value, previous_author in previous_values or [(None, author)]
        ]
    return undo


def get_login_name() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "the instructor"
