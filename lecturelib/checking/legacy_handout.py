"""Handout format 1: the NAME.checks.json file that release 0.1.0 wrote beside the notebook."""

import json
from dataclasses import dataclass
from typing import Any

from .items.base import Json
from .items.question import Question, parse_letter, parse_number

SUFFIX = ".checks.json"


@dataclass(eq=False)
class UntypedQuestion(Question):
    """Format 1 does not store whether a question expects a letter or a number."""

    kind = "untyped_question"

    def find_format_error(self, answer: Any) -> str:
        is_valid = len(parse_letter(answer)) == 1 or parse_number(answer) is not None
        return "" if is_valid else "Answer with one letter, in quotes, or a single number."


def migrate_format_1(content: bytes) -> Json:
    """Parse a checks file and add what format 2 introduced: options, credit and case groups."""
    data: Json = json.loads(content)
    if data["format"] != 1:
        return data
    for item in data["items"]:
        if item["kind"] == "question":
            item.update(kind=UntypedQuestion.kind, options=[])
        elif item["kind"] == "exercise":
            item.update(credit={}, cases=[[args, note, ""] for args, note in item["cases"]])
    return data | {"format": 2}
