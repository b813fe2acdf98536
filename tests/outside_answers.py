"""Answers written from the student editions alone, without reading the exercises' mistakes.

They are model-written, and each wrong one's cause and label are model-labelled. A lesson's answers
are in lessons/NN_topic/answers.py, marked `@correct(exercise)` or `@wrong(exercise, cause, label)`.
The label is the name of a known mistake, or text that the message must contain. It is None where
the checker knows no cause.
"""

import ast
import runpy
from pathlib import Path
from typing import NamedTuple

TESTS_DIRECTORY = Path(__file__).parent


class Answer(NamedTuple):
    exercise: str
    cause: str | None  # None for a correct answer
    source: str
    label: str | None = None


def correct(exercise):
    return wrong(exercise, None, None)


def wrong(exercise, cause, label):
    return lambda function: function


def load_blind_answers(filename):
    definitions = runpy.run_path(str(TESTS_DIRECTORY / "course" / filename))
    correct_answers = [
        Answer(name, None, source) for name, _, source in definitions["CORRECT_ANSWERS"]
    ]
    return [*(Answer(*row) for row in definitions["WRONG_ANSWERS"]), *correct_answers]


def load_lesson_answers(lesson_name):
    """Each source begins with the imports and helpers that precede the answer in its file."""
    path = TESTS_DIRECTORY / "lessons" / lesson_name / "answers.py"
    answers, preamble = [], []
    for node in ast.parse(path.read_text(encoding="utf-8") if path.exists() else "").body:
        decorators = getattr(node, "decorator_list", [])
        if decorators and ast.unparse(decorators[0]).startswith(("correct(", "wrong(")):
            name, cause, label, *_ = [*map(ast.literal_eval, decorators[0].args), None, None]
            node.decorator_list = []
            preamble += [ast.unparse(node)] if node.name != "_" else []  # later answers call it
            node.name = name
            answers.append(Answer(name, cause, "\n".join([*preamble, ast.unparse(node)]), label))
        elif "outside_answers" not in ast.unparse(node):
            preamble.append(ast.unparse(node))
    return answers
