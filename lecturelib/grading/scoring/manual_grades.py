"""Manual grades: what a GRADE decision stores, and when it is held.

A decision refers to the answer (the key's basis) and to the result that it overrode (the value's
`max_points` and `automatic`). If either has changed since, the grade is held.

    points       typed points, or null
    comment      Markdown for the student
    rubric       the ids of the applied rubric items; they count only if `points` is null
    rubric_base  the points to which those items are added
    max_points   of the question, or of the notebook for a total
    automatic    the automatic points, or null; for a total, the sum of all other points
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...errors import LecturelibError
from ..storage.decisions import (
    TOTAL,
    Decision,
    DecisionIndex,
    DecisionKey,
    Kind,
    Value,
    get_sort_key,
)

MAX_COMMENT_LENGTH = 5000
MAX_POINTS = 100_000


class GradeContext(NamedTuple):
    """What a manual grade is given against."""

    key: DecisionKey
    max_points: float
    automatic_points: float | None


@dataclass(slots=True)
class ManualGrade:
    """The manual grade of one answer. It does not count while it has a `hold_reason`."""

    context: GradeContext
    points: float | None = None
    comment: str = ""
    rubric: list[str] = field(default_factory=list)
    hold_reason: str = ""
    decisions: Sequence[Decision] = ()  # those that it comes from, oldest first
    is_for_this_answer: bool = True

    @property
    def is_held(self) -> bool:
        """A comment alone, even an outdated one, does not hold any points."""
        return bool(self.hold_reason) and self.points is not None

    @property
    def value(self) -> Value:
        return self.decisions[-1].value or {} if self.decisions else {}

    def create_decision(self, value: Value, author: str, action_id: str = "") -> Decision:
        """A decision on the current answer. Decisions on earlier answers are left as they are."""
        replaced_ids = tuple(decision.id for decision in self.decisions if self.is_for_this_answer)
        return Decision(self.context.key, value, author, replaced_ids, action_id)

    def create_confirmed_value(self, context: GradeContext, comment: str) -> Value:
        """The same points, given against `context`, through the same rubric items if possible."""
        keeps_rubric = self.rubric and self.value["rubric_base"] == (context.automatic_points or 0)
        return create_grade_value(
            context, None if keeps_rubric else self.points, comment, self.rubric
        )

    def create_commented_decision(self, comment: str, author: str, action_id: str = "") -> Decision:
        """Change the comment alone, so that a held grade stays held."""
        commented_value = create_grade_value(self.context, None, comment)
        if self.points is None:
            return self.create_decision(commented_value, author, action_id)
        latest_decision = self.decisions[-1]
        value = (
            latest_decision.value | {"comment": comment.strip()}
            if latest_decision.value
            else commented_value
        )
        return Decision(latest_decision.key, value, author, (latest_decision.id,), action_id)


def create_grade_value(
    context: GradeContext, points: float | None, comment: str, rubric: Sequence[str] = ()
) -> Value:
    """Validate a manual grade. Typed points replace any rubric items."""
    validate_length("comment", comment)
    # An ungraded file has no known maximum if it could be any of several notebooks.
    max_points = context.max_points or (0 if context.key.notebook else MAX_POINTS)
    if points is not None and not 0 <= points <= max_points:
        raise LecturelibError(f"{points:g} points is not between 0 and {max_points:g}.")
    if points is None and not comment.strip() and not rubric:
        return {}
    return {
        "points": points,
        "comment": comment.strip(),
        "rubric": sorted(rubric) if points is None else [],
        "rubric_base": context.automatic_points or 0,
        "max_points": context.max_points,
        "automatic": context.automatic_points,
    }


def validate_length(name: str, text: str) -> None:
    if len(text) > MAX_COMMENT_LENGTH:
        raise LecturelibError(
            f"The {name} has {len(text):,} characters; the maximum is {MAX_COMMENT_LENGTH:,}."
        )


def get_rubric(decisions: DecisionIndex, notebook: str, question: str) -> dict[str, Value]:
    """The text and points of each item, by id. An item that is in conflict is included."""
    by_id = decisions.get_by_basis(DecisionKey(Kind.RUBRIC_ITEM, "", notebook, question))
    return {
        id: d.value for id, current_decisions in by_id.items() for d in current_decisions if d.value
    }


def has_conflict(decisions: Sequence[Decision]) -> bool:
    def get_choice(value: Value) -> list[object]:
        return [value.get(name) for name in ("text", "points", "comment", "rubric")]

    return any(get_choice(d.value or {}) != get_choice(decisions[0].value or {}) for d in decisions)


def resolve_grade(
    decisions: DecisionIndex, context: GradeContext, former_digests: Sequence[str]
) -> ManualGrade:
    """The decision on this answer. Failing that, the latest on an earlier answer, held."""
    key = context.key
    by_basis = {basis: group for basis, group in decisions.get_by_basis(key).items() if group}
    if not by_basis:
        return ManualGrade(context)
    answer_decisions = [
        d for basis in {key.basis, *former_digests} for d in by_basis.get(basis, [])
    ]
    current_decisions = sorted(answer_decisions, key=get_sort_key) or max(
        by_basis.values(), key=lambda group: get_sort_key(group[-1])
    )
    grade = ManualGrade(
        context, decisions=current_decisions, is_for_this_answer=bool(answer_decisions)
    )
    value, items = grade.value, get_rubric(decisions, key.notebook, key.question)
    grade.points, grade.comment = value.get("points"), value.get("comment", "")
    item_ids = value.get("rubric", [])
    grade.rubric = [id for id in items if id in item_ids]
    if item_ids:
        points = value["rubric_base"] + sum(items[id]["points"] for id in grade.rubric)
        grade.points = min(max(round(points, 6), 0), context.max_points)
    item_keys = (DecisionKey(Kind.RUBRIC_ITEM, "", key.notebook, key.question, i) for i in item_ids)
    if has_conflict(current_decisions):
        grade.points = grade.points or 0
        grade.hold_reason = f"it has several marks ({_describe_conflict(current_decisions, items)})"
    elif any(has_conflict(decisions.get_current(item_key)) for item_key in item_keys):
        grade.hold_reason = "one of its rubric items was changed by two people"
    elif len(grade.rubric) < len(item_ids):
        grade.hold_reason = "one of its rubric items has been removed"
    elif value and not answer_decisions:
        grade.hold_reason = "the answer changed after it was marked"
    elif grade.points is not None:
        grade.hold_reason = _describe_context_change(value, context)
    return grade


def _describe_context_change(value: Value, context: GradeContext) -> str:
    if value["max_points"] != context.max_points:
        return "the points available changed after it was marked"
    if value["automatic"] == context.automatic_points:
        return ""
    if context.key.question == TOTAL:
        return "the other marks changed after this total was set"
    return "the automatic result changed after it was marked"


def _describe_conflict(decisions: Sequence[Decision], items: Mapping[str, Value]) -> str:
    def describe_value(value: Value) -> str:
        parts = [items[id]["text"] for id in value.get("rubric", []) if id in items]
        parts += [f"{value['points']:g}"] if value.get("points") is not None else []
        parts += [repr(value["comment"])] if value.get("comment") else []
        return ", ".join(parts) or "no mark"

    return "; ".join(f"{d.author}: {describe_value(d.value or {})}" for d in decisions)
