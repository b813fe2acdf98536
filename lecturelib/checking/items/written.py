"""A question that a person grades: prose, a derivation or a plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..verdict import Verdict
from .base import AnswerLoader, Item


@dataclass(eq=False)
class Written(Item):
    kind = "written"
    is_manual = True

    points: float = 2

    def judge(self, answer: Any) -> Verdict:
        return self.create_verdict("recorded", "Your instructor marks this answer.")

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        """A written question has no automatic check that could be defective."""
        return iter(())
