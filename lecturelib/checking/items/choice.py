"""A multiple-choice question with one correct option."""

from dataclasses import dataclass, field
from typing import Any

from ..verdict import Verdict
from .question import Question, parse_letter


@dataclass(eq=False)
class Choice(Question):
    right: str = ""
    explanations: dict[str, str] = field(default_factory=dict)  # by option letter

    def __post_init__(self) -> None:
        self.options = list(self.explanations)

    @property
    def explained_wrong_answers(self) -> dict[str, str]:
        return {letter: text for letter, text in self.explanations.items() if letter != self.right}

    def judge_valid_answer(self, answer: Any) -> Verdict:
        letter = parse_letter(answer)
        message = f"You chose ({letter}). {self.explanations[letter]}"
        if letter == self.right:
            return self.create_verdict("passed", message)
        if self.lesson_options.reveal:
            message += f" The answer is ({self.right}). {self.explanations[self.right]}"
        return self.create_verdict("failed", message, f"chose_{letter}")
