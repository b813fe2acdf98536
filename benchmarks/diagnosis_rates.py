"""python -m benchmarks.diagnosis_rates FILE: each answer's stated cause beside its message.

FILE defines WRONG_ANSWERS = [(exercise, cause, source)] and CORRECT_ANSWERS = [(exercise, style,
source)]. Each source runs as a cell after its notebook's imports and solutions. The output has the
message that the notebook shows, and the repair search's suggestion. Only a reader can say whether
a message gives the true cause.
"""

import ast
import io
import re
import runpy
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import click

from lecturelib.checking import Exercise
from lecturelib.checking.judging import check_function, judge
from lecturelib.checking.outcomes import run_cases
from lecturelib.checking.repair import confirm_repair, create_search_request, search_repair
from lecturelib.checking.verdict import SYMPTOM_DIAGNOSES, Verdict
from lecturelib.execution.backends.in_process import register_source
from lecturelib.exercises import find_lesson

SOURCE_DIRECTORY = Path(__file__).parent.parent / "notebooks" / "source"
FRESH_SEED = 1


@dataclass(frozen=True)
class Feedback:
    verdict: Verdict
    search_suggestion: Callable[[], str] = str  # runs the repair search, which is slow

    @cached_property
    def suggestion(self) -> str:
        return self.search_suggestion()

    @property
    def message(self) -> str:
        return f"{self.verdict.message} {self.suggestion}".strip()

    @property
    def is_general(self) -> bool:
        return (
            self.verdict.is_inconclusive
            and self.verdict.mistake in SYMPTOM_DIAGNOSES
            and not self.suggestion
        )


def get_feedback(name: str, source: str) -> Feedback:
    """Check `source` as the notebook does, and on fresh cases if it passes. It must terminate."""
    lesson = find_lesson(name)
    exercise = lesson.items[name]
    assert isinstance(exercise, Exercise)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):
        for cell in _read_definitions(lesson.name):
            _run_cell(cell, namespace)
        try:
            _run_cell(source, namespace)
        except Exception as error:
            message = f"The cell raised {type(error).__name__}: {error}"
            return Feedback(Verdict(name, "error", exercise.points, message, "did_not_run"))
        verdict = check_function(exercise, namespace[name])
        if verdict.status == "passed":
            key = exercise.key(FRESH_SEED)
            verdict = judge(exercise, key, run_cases(namespace[name], key.arguments))
    if not verdict.is_inconclusive:
        return Feedback(verdict)
    return Feedback(verdict, partial(_search_suggestion, exercise, namespace))


def _search_suggestion(exercise: Exercise, namespace: dict[str, Any]) -> str:
    key = exercise.key(FRESH_SEED)
    with redirect_stdout(io.StringIO()):
        request = create_search_request(exercise, key)
        reply = search_repair(namespace, exercise.name, key.arguments, request)
    repair = confirm_repair(exercise, key, reply)
    return repair.sentence if repair else ""


def _run_cell(source: str, namespace: dict[str, Any]) -> None:
    exec(compile(source, register_source(source), "exec"), namespace)


@cache
def _read_definitions(lesson_name: str) -> list[str]:
    """The imports and the functions, solutions included, of a lesson's source."""
    text = (SOURCE_DIRECTORY / f"{lesson_name}.py").read_text(encoding="utf-8")
    return [
        ast.unparse(node)
        for node in ast.parse(re.sub(r"(?m)^%.*", "", text)).body
        if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
        and not getattr(node, "decorator_list", None)
        and not re.match(r"from lecturelib\.(figures|notebook)|.*matplotlib", ast.unparse(node))
    ]


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True))
def main(file: str) -> None:
    counts: Counter[str] = Counter()
    definitions = runpy.run_path(file)
    answers = [
        *definitions["WRONG_ANSWERS"],
        *((name, None, source) for name, _, source in definitions["CORRECT_ANSWERS"]),
    ]
    for number, (name, cause, source, *_) in enumerate(answers, 1):
        feedback = get_feedback(name, source)
        is_passed = feedback.verdict.status == "passed"
        if cause is None:
            category = "correct, passed" if is_passed else "correct, REJECTED"
        elif is_passed:
            category = "wrong, PASSED"
        else:
            category = "wrong, general message" if feedback.is_general else "wrong, cause named"
        counts[category] += 1
        if category != "correct, passed":
            print(f"{number}. {name} ({category})\n   cause:   {cause}")
            print(f"   message: {feedback.verdict.message}")
            print(f"   repair:  {feedback.suggestion}\n" if feedback.suggestion else "", end="")
    for category, count in sorted(counts.items()):
        print(f"{count:4}  {category}")


if __name__ == "__main__":
    main()
