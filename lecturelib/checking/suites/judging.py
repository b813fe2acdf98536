"""Decide, outside the student's process, whether the outcome of a step passes."""

import doctest
import json
import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..diagnosis import explain_error
from ..exact_serialization import decode_exactly, is_pandas_object
from ..outcomes import Outcome
from .running import StepReply
from .steps import Step, SuiteCase

MAX_SHOWN_LENGTH = 1000  # characters of one value or output

_short_repr = reprlib.Repr(maxlist=20, maxtuple=20, maxset=20, maxdict=12, maxother=200)
_short_repr.maxstring = 200


@dataclass(frozen=True)
class StepFailure:
    step: Step
    outcome: Outcome
    message: str
    details: str = ""

    @property
    def evidence(self) -> str:
        return f"{self.step.source.strip()}\n{self.details}".strip()


def judge_step(case: SuiteCase, step: Step, outcome: Outcome) -> StepFailure | None:
    def create_failure(message: str, **details: str) -> StepFailure:
        lines = (_format_labeled(label, text) for label, text in details.items() if text)
        return StepFailure(step, outcome, message, "\n".join(lines))

    if (reply := StepReply.from_outcome(outcome)) is None:
        return create_failure("Your code interfered with the test.")
    output, operands = reply.stdout, ""
    if outcome.error:
        if step.example and step.example.exc_msg and _is_expected_exception(step.example, reply):
            return None
        if outcome.error == "AssertionError":
            return create_failure("A test fails.", Message=outcome.message, Printed=output)
        return create_failure(explain_error(outcome), Printed=output)
    if step.comparison:
        try:
            values = list(map(decode_exactly, json.loads(reply.encoded_values)))
            operands = _format_operands(step, values)
            result = step.comparison.evaluate(values)
            if step.is_assertion and not result:
                return create_failure("A test fails.", Where=operands, Printed=output)
            output += "" if step.is_assertion or result is None else f"{result!r}\n"
        except AssertionError:
            return create_failure("A test fails.", Where=operands, Printed=output)
        except Exception as error:
            reason = f"{type(error).__name__}: {str(error)[:200]}"
            return create_failure(f"The values cannot be compared ({reason}).", Where=operands)
    if step.example and not _is_expected_output(step.example, step.example.want, output):
        expected, actual = step.example.want or "nothing", output or "nothing"
        return create_failure(
            "A test's output differs.", Expected=expected, Got=actual, Where=operands
        )
    if case.forbids_stderr and reply.stderr:
        return create_failure("A test allows no warning or other error output.", Got=reply.stderr)
    return None


def read_score(case: SuiteCase, outcome: Outcome) -> float:
    """The points that a `partial` test displays last. Any other output gives all the points."""
    reply = StepReply.from_outcome(outcome) or StepReply()
    try:
        score = float(reply.stdout.splitlines()[-1])
    except (ValueError, IndexError):
        return case.points
    return min(score, case.points) if score >= 0 else case.points


def _is_expected_exception(example: doctest.Example, reply: StepReply) -> bool:
    texts = [example.exc_msg or "", reply.exception_text]
    if example.options.get(doctest.IGNORE_EXCEPTION_DETAIL):
        texts = [text.partition(":")[0].strip().rpartition(".")[2] for text in texts]
    return _is_expected_output(example, *texts)


def _is_expected_output(example: doctest.Example, expected: str, actual: str) -> bool:
    flags = sum(flag for flag, is_enabled in example.options.items() if is_enabled)
    actual += "\n" * (not actual.endswith("\n") and bool(actual) and expected.endswith("\n"))
    return doctest.OutputChecker().check_output(expected, actual, flags)


def _format_operands(step: Step, values: list[Any]) -> str:
    assert step.comparison is not None
    pairs = [*zip(step.comparison.operands, map(_format_value, values))]
    return "\n".join(
        _format_labeled(f"{source} =", text, separator="")
        for source, text in [*pairs, *step.comparison.constants.items()]
    )


def _format_value(value: Any) -> str:
    if type(value) is np.ndarray:
        return f"array({np.array2string(value, separator=', ', threshold=24, prefix='array(')})"
    return str(value) if is_pandas_object(value) else _short_repr.repr(value)


def _format_labeled(label: str, text: str, separator: str = ":") -> str:
    prefix = f"{label}{separator} "
    return prefix + text.rstrip("\n")[:MAX_SHOWN_LENGTH].replace("\n", "\n" + " " * len(prefix))
