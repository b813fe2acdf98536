"""put_to_work: run an experiment with the student's answers, and compare it if they fail."""

import functools
import inspect
import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from ..authoring.course import find_student_copies
from ..checking import Exercise
from ..checking.attempts import STOPPED_MISTAKE
from ..checking.verdict import FOLLOW_THROUGH, STATUS_COLORS, Note, Shortfall, Verdict
from .checker import STALE_DEFINITION, NotebookChecker, UsageError
from .experiment_run import ExperimentOutput, run_trusted, run_untrusted
from .ipython import display
from .saved_file import load_saved_definitions


@dataclass
class ExperimentAnswer:
    exercise: Exercise
    function: Any  # None if there is no usable definition
    verdict: Verdict | None
    filename: str = ""  # of the saved notebook that it was loaded from
    is_available: bool = True  # False if its lesson has no file, as when the course omits it

    @property
    def is_blank(self) -> bool:
        return self.verdict is None or self.verdict.status == "not attempted"

    @property
    def is_wrong(self) -> bool:
        """A low test score is not a bug, and must stay hidden during model selection."""
        if self.verdict is None or self.verdict.mistake == Shortfall.mistake:
            return False
        return self.verdict.status in ("failed", "error") or self.verdict.mistake == FOLLOW_THROUGH

    def __str__(self) -> str:
        return f"`{self.exercise.name}`" + (f" (in {self.filename})" if self.filename else "")


def run_experiment(checker: NotebookChecker, experiment: Callable[..., Any]) -> None:
    names = inspect.signature(experiment).parameters
    answers = [_find_answer(checker, name, experiment.__globals__) for name in names]
    blank_answers = [answer for answer in answers if answer.is_blank]
    attempted_answers = [answer for answer in answers if not answer.is_blank]
    references = {answer.exercise.name: answer.exercise.solution for answer in answers}
    # A handout has no reference solution to substitute for a blank answer.
    if missing_answers := [answer for answer in blank_answers if answer.exercise.solution is None]:
        display(
            Note(
                "Not run yet", f"Write {_join_phrases(missing_answers)}, then run this cell again."
            )
        )
        return
    verdicts = [answer.verdict for answer in attempted_answers if answer.verdict]
    if stale_messages := [
        verdict.message for verdict in verdicts if verdict.mistake == STALE_DEFINITION
    ]:
        display(
            Note("Not run", " ".join(dict.fromkeys(stale_messages)), color=STATUS_COLORS["error"])
        )
        return
    fallback_message = _describe_fallback(blank_answers)
    if not attempted_answers:
        reference_output = run_trusted(experiment, references)
        display(Note("Run with the course's code", fallback_message))
        reference_output.display()
        return

    wrong_answers = [answer for answer in attempted_answers if answer.is_wrong]
    output = _run_with_answers(checker, experiment, references, attempted_answers)
    if not wrong_answers and not output.error_message:
        message = f"This is the work of your {_join_phrases(attempted_answers)}. {fallback_message}"
        display(Note("Run with your code", message.strip(), color=STATUS_COLORS["passed"]))
        output.display()
        return

    columns = {"With your code": output}
    if None not in references.values():
        columns["With the course's code"] = run_trusted(experiment, references)
    title, message = _describe_failure(attempted_answers, wrong_answers, list(columns.values()))
    display(Note(title, f"{message} {fallback_message}".strip(), color=STATUS_COLORS["failed"]))
    display(OutputComparison(columns))


def _describe_fallback(blank_answers: list[ExperimentAnswer]) -> str:
    sentences = []
    if unfinished_answers := [answer for answer in blank_answers if answer.is_available]:
        sentences.append(
            f"You have not finished {_join_phrases(unfinished_answers)}, so the course's code "
            "stands in. Run this cell again when you have."
        )
    if unavailable_answers := [answer for answer in blank_answers if not answer.is_available]:
        sentences.append(
            f"No notebook here defines {_join_phrases(unavailable_answers)}, so the course's "
            "code is used."
        )
    return " ".join(sentences)


def _describe_failure(
    attempted_answers: list[ExperimentAnswer],
    wrong_answers: list[ExperimentAnswer],
    outputs: list[ExperimentOutput],
) -> tuple[str, str]:
    """The title and the message of the note above the outputs."""
    if not wrong_answers:
        return "Your code did not finish", (
            f"The check finds no fault in your {_join_phrases(attempted_answers)}, "
            "but this run did not finish."
        )
    checks = _join_phrases(
        f"`check({answer.exercise.name})`" + (" in that notebook" if answer.filename else "")
        for answer in wrong_answers
    )
    is_same = len(outputs) == 2 and outputs[0].text == outputs[1].text
    effect_text = (
        "It makes no difference to these numbers" if is_same else "See what that does here"
    )
    location = f"your {_join_phrases(wrong_answers)}"
    if all(answer.verdict and answer.verdict.mistake == FOLLOW_THROUGH for answer in wrong_answers):
        location = f"a function that is called by {location}"
    return "Run with your code, which is not right yet", (
        f"There is a fault in {location}. {effect_text}. To find it, run {checks}."
    )


def _find_answer(
    checker: NotebookChecker, name: str, namespace: dict[str, Any]
) -> ExperimentAnswer:
    lesson, exercise = checker.find_item(name)
    if not isinstance(exercise, Exercise):
        raise UsageError(f"`{name}` is a question. Only a coded exercise can be put to work.")
    if checker.tracker.find_stale_definition(name):
        return ExperimentAnswer(exercise, None, checker.judge(exercise, namespace.get(name)))
    filename = ""
    if not callable(namespace.get(name)):
        original_path = Path(f"{lesson.name}.ipynb")
        if not (path := next(iter(find_student_copies(original_path)), None)):
            return ExperimentAnswer(exercise, None, None, is_available=False)
        filename, namespace = path.name, load_saved_definitions(path)
    if not callable(function := namespace.get(name)):
        return ExperimentAnswer(exercise, None, None, filename)
    with redirect_stdout(io.StringIO()):
        return ExperimentAnswer(exercise, function, checker.judge(exercise, function), filename)


def _run_with_answers(
    checker: NotebookChecker,
    experiment: Any,
    references: dict[str, Any],
    answers: list[ExperimentAnswer],
) -> ExperimentOutput:
    for answer in answers:
        if answer.verdict and answer.verdict.mistake == STOPPED_MISTAKE:
            return ExperimentOutput(error_message=answer.verdict.message)
    functions = {answer.exercise.name: _wrap_answer(answer) for answer in answers}
    return run_untrusted(experiment, references | functions, checker.limits)


def _wrap_answer(answer: ExperimentAnswer) -> Any:
    """Suppress the answer's debugging prints, and convert its result to the reference's types."""
    if isinstance(answer.function, type):
        return answer.function
    example = answer.exercise.key().expected[0]

    @functools.wraps(answer.function)
    def call_answer(*args: Any, **kwargs: Any) -> Any:
        with redirect_stdout(None):
            return _convert_like(example, answer.function(*args, **kwargs))

    return call_answer


def _convert_like(example: Any, value: Any) -> Any:
    """The check accepts a list for an array, and a one-element array for a number."""
    if isinstance(example, np.ndarray) and isinstance(value, list | tuple):
        return np.asarray(value)
    if isinstance(example, tuple) and isinstance(value, list | tuple):
        return tuple(map(_convert_like, example, value)) if len(value) == len(example) else value
    if isinstance(example, int | float) and isinstance(value, np.ndarray) and value.size == 1:
        return value.item()
    return value


def _join_phrases(phrases: Iterable[Any]) -> str:
    *leading_phrases, last_phrase = map(str, phrases)
    return f"{', '.join(leading_phrases)} and {last_phrase}" if leading_phrases else last_phrase


@dataclass(repr=False)
class OutputComparison:
    columns: dict[str, ExperimentOutput]

    def __repr__(self) -> str:
        return "\n\n".join(f"{title}:\n{output.text}" for title, output in self.columns.items())

    def _repr_html_(self) -> str:
        columns = "".join(
            f'<div style="flex:1 1 300px;min-width:0"><strong>{escape(title)}</strong>'
            f"{output.html}</div>"
            for title, output in self.columns.items()
        )
        style = "display:flex;flex-wrap:wrap;gap:20px;margin-top:8px"
        return f'<div class="tex2jax_ignore" style="{style}">{columns}</div>'
