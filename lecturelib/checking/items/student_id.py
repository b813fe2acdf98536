"""The id that a student enters to get their own data."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np

from ...errors import LecturelibError
from ..verdict import Verdict
from .base import AnswerLoader, Item, Json

MAX_ID_LENGTH = 100


@dataclass(eq=False)
class StudentId(Item):
    """The grader runs the solution with this variable set to the student's value."""

    kind = "student_id"

    pattern: str = ""  # a regular expression that the whole id must match, ignoring case

    @property
    def stub_lines(self) -> list[str]:
        return [f"{self.name} = ...  # Replace ... with your student id, in quotes."]

    def judge(self, answer: Any) -> Verdict:
        if answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". ")):
            message = "Replace ... with your student id, then run all cells: it selects your data."
            return self.create_verdict("not attempted", message)
        if not (student_id := normalize_student_id(answer)):
            return self.create_verdict("error", "Enter your student id as text, in quotes.")
        if self.pattern and not re.fullmatch(self.pattern, student_id, re.IGNORECASE):
            message = f"{student_id!r} does not have the form of a student id, `{self.pattern}`."
            return self.create_verdict("error", message)
        message = f"Your data is that of {student_id!r}. If you change the id, run all cells again."
        return self.create_verdict("passed", message)

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        if (verdict := self.judge(load_solution())).is_failure:
            yield f"its solution must be an example of an id. {verdict.message}"

    def to_handout(self) -> Json:
        return super().to_handout() | {"pattern": self.pattern}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"], pattern=data["pattern"])


def normalize_student_id(value: Any) -> str:
    """Ignore case, surrounding spaces, and int against str. Return "" if `value` is not an id."""
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        return ""
    text = str(value).strip().casefold()
    is_valid = len(text) <= MAX_ID_LENGTH and text.isprintable() and any(map(str.isalnum, text))
    return text if is_valid else ""


def create_rng(student_id: Any) -> np.random.Generator:
    """Return a random generator whose seed depends only on `student_id`."""
    if not (text := normalize_student_id(student_id)):
        id_text = "..." if student_id is ... else repr(student_id)[:MAX_ID_LENGTH]
        raise LecturelibError(f"student_id is {id_text}. Enter your id above, and run that cell.")
    return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))
