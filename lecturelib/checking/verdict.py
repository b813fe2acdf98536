"""What a check concludes, as data, as plain text and as HTML."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

Status = Literal["passed", "failed", "not attempted", "error", "recorded"]

STATUS_COLORS = {
    "passed": "#009e73",
    "failed": "#d55e00",
    "error": "#d55e00",
    "recorded": "#0072b2",
}
HEADLINES = {"failed": "not right yet", "error": "could not be checked"}
# Values of Verdict.mistake that the grader acts on.
NEEDS_REVIEW = "needs_a_person"  # the answer awaits a manual decision
EARLIER_FUNCTION = "earlier_function"  # it fails, and calls an exercise that fails
FOLLOW_THROUGH = "follow_through"  # it is correct once the exercises that it calls are correct
FOLLOW_THROUGH_PENDING = "follow_through_pending"  # only the grader has their solutions
# The diagnoses that describe how a result is wrong without naming a cause.
SYMPTOM_DIAGNOSES = (
    None,
    "wrong_part",
    "wrong_shape",
    "not_finite",
    "imprecise",
    "edge_case",
    "one_branch",
)


class Shortfall(str):
    """What a verifier says of an answer that works, but scores too low on held-out rows."""

    mistake = "falls_short"


@dataclass(frozen=True)
class Diagnosis:
    """A finding about a failed answer. If `vague`, it may not be the whole cause."""

    name: str | None
    sentence: str
    is_inconclusive: bool = False

    def __add__(self, other: "Diagnosis | None") -> "Diagnosis":
        if other is None:
            return self
        sentence = f"{self.sentence} {other.sentence}"
        return Diagnosis(
            self.name or other.name, sentence, self.is_inconclusive or other.is_inconclusive
        )


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Status
    max_points: float
    message: str
    mistake: str | None = None
    evidence: str = ""  # the numbers behind the message
    # the cause is not certain, so a repair search may improve the message
    is_inconclusive: bool = False
    calls: tuple[str, ...] = ()  # the other exercises that a failed answer calls
    credit: float = 0  # for an answer that is partly right
    latex_lines: tuple[str, ...] = ()  # a typed formula or derivation, to be shown typeset

    @property
    def points(self) -> float:
        return self.max_points if self.status == "passed" else self.credit

    @property
    def is_failure(self) -> bool:
        return self.status not in ("passed", "recorded")

    @property
    def is_pending(self) -> bool:
        """Whether only the grader can determine the points."""
        return self.status == "recorded" or self.mistake == FOLLOW_THROUGH_PENDING

    @property
    def headline(self) -> str:
        if self.mistake in (FOLLOW_THROUGH, FOLLOW_THROUGH_PENDING):
            headline = "passed" if self.status == "passed" else "to be tried in grading"
            return f"{headline} with correct helpers"
        return HEADLINES.get(self.status, self.status)

    def to_json(self) -> dict[str, Any]:
        names = ("exercise", "status", "points", "max_points", "message", "mistake")
        return {name: getattr(self, name) for name in names}

    def to_note(self) -> "Note":
        title = f"{self.exercise}: {self.headline}"
        if self.status == "passed":
            title += f" ({format_count(self.points, 'point')})"
        elif self.points:
            title += f" ({self.points:g} of {format_count(self.max_points, 'point')})"
        color = STATUS_COLORS.get(self.status, Note.color)
        return Note(title, self.message, self.evidence, color, self.latex_lines)


@dataclass(frozen=True, repr=False)
class Note:
    """A box in the notebook. It inherits the theme's text color, so it suits light and dark."""

    title: str
    message: str
    evidence: str = ""
    color: str = "#888888"
    latex_lines: tuple[str, ...] = ()  # typeset by the notebook's MathJax, below the box

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.title, self.message, self.evidence]))

    def _repr_html_(self) -> str:
        message = format_inline_code(self.message)
        evidence = f'<pre style="margin:6px 0 0;background:none">{escape(self.evidence)}</pre>'
        formulas = "".join(
            rf'<div style="padding:4px 16px;overflow-x:auto">\(\displaystyle {escape(line)}\)</div>'
            for line in self.latex_lines
        )
        return (
            f'<div class="tex2jax_ignore" style="border-left:4px solid {self.color};'
            f'background:{self.color}18;padding:8px 12px">'
            f"<strong>{escape(self.title)}</strong><div>{message}</div>"
            f"{evidence if self.evidence else ''}</div>{formulas}"
        )


def format_inline_code(text: str) -> str:
    """As the content of an HTML element: escaped, with `backticks` set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def format_count(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def format_names(names: Iterable[str]) -> str:
    *leading_names, last_name = (f"`{name}`" for name in names)
    return f"{', '.join(leading_names)} and {last_name}" if leading_names else last_name
