"""One instance of a generated problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..checking.verdict import Verdict
from .answers import ProblemAnswer


@dataclass(frozen=True)
class Plot:
    svg: str  # a complete <svg> element with a white background and no ids, styles or scripts
    alt_text: str


@dataclass(frozen=True)
class Problem:
    """`statement` and `solution` are Markdown with `$` maths, tables and fenced code."""

    statement: str
    solution: str
    answer: ProblemAnswer
    plot: Plot | None = None  # shown below the prompt
    work_line_count: int = 6  # the handwritten lines that the work needs on paper
    # The drawn values, from which a test recomputes the answer.
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    # `ProblemGenerator.generate` sets the remaining fields.
    name: str = ""
    lesson: str = ""
    topic: str = ""
    seed: int = 0

    @property
    def prompt(self) -> str:
        """The statement, followed by the options or by the answer's format and tolerance."""
        return f"{self.statement}\n\n{self.answer.instructions}".strip()

    def check_answer(self, typed_answer: str | Sequence[str]) -> Verdict:
        """Judge one typed text, or one text for each of `answer.labels`."""
        text = typed_answer if isinstance(typed_answer, str) else "\n".join(typed_answer)
        if not text.strip():
            return Verdict(self.name, "not attempted", 1, "Type an answer first.")
        if not isinstance(typed_answer, str) and len(typed_answer) == len(self.answer.labels):
            for label, field_text in zip(self.answer.labels, typed_answer):
                if not field_text.strip():
                    return Verdict(self.name, "error", 1, f"Type a value for `{label}` too.")
        return self.answer.check_text(self.name, text)
