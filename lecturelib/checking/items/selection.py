"""A select-all-that-apply question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..comparing import as_parts
from ..serialization import to_plain
from ..verdict import Verdict
from .base import AnswerLoader, Item, Json


@dataclass(eq=False)
class Selection(Item):
    kind = "selection"

    explanations: dict[str, str] = field(default_factory=dict)  # by option letter
    right: frozenset[str] | None = None  # a handout has none
    is_partial: bool = False

    @property
    def stub_lines(self) -> list[str]:
        return [f"{self.name} = ...  # Replace ... with a list of letters, each in quotes."]

    def judge(self, answer: Any) -> Verdict:
        answer = to_plain(answer)
        if answer is None or (isinstance(answer, str) and answer.strip() in ("", "...")):
            message = "Replace ... with your answer, then run both cells."
            return self.create_verdict("not attempted", message)
        letters = parse_letters(answer)
        if letters is None or not letters <= self.explanations.keys():
            options = ", ".join(f'"{letter}"' for letter in self.explanations)
            message = f"Answer with a list of any of {options}, or with [] if none applies."
            return self.create_verdict("error", message)
        prefix = f"You chose {_format_letters(letters)}."
        if self.right is None:
            return self.create_verdict("recorded", f"{prefix} It is marked later.")
        if letters == self.right:
            return self.create_verdict(
                "passed", f"{prefix} {self._explain_options(letters)}".strip()
            )
        sentences = [prefix, self._explain_options(letters - self.right)]
        if omitted_letters := self.right - letters:
            sentences.append(
                f"You left out {self._explain_options(omitted_letters)}"
                if self.lesson_options.reveal
                else "You left out an option that applies."
            )
        net_count = len(letters & self.right) - len(letters - self.right)
        credit = (
            self.points * net_count / len(self.right) if self.is_partial and net_count > 0 else 0
        )
        mistake = f"chose_{''.join(sorted(letters)) or 'none'}"
        verdict = self.create_verdict("failed", " ".join(filter(None, sentences)), mistake)
        return replace(verdict, credit=credit)

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        if (verdict := self.judge(load_solution())).status != "passed":
            yield f"the solution does not pass. {verdict.message}"

    def to_handout(self) -> Json:
        return super().to_handout() | {"options": list(self.explanations)}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"], explanations=dict.fromkeys(data["options"], ""))

    def _explain_options(self, letters: frozenset[str]) -> str:
        return " ".join(f"({letter}) {self.explanations[letter]}" for letter in sorted(letters))


def parse_letters(answer: Any) -> frozenset[str] | None:
    """Accepts a collection of letters, or a string such as "ac", "a, c" or "(A) and (C)"."""
    parts = [answer] if isinstance(answer, str) else as_parts(answer)
    if parts is None or not all(isinstance(part, str) for part in parts):
        return None
    return frozenset(re.sub(r"\band\b|[\s,;()&.]", "", " ".join(parts).lower()))


def _format_letters(letters: frozenset[str]) -> str:
    return ", ".join(f"({letter})" for letter in sorted(letters)) or "no option"
