"""Run one step of a test in the student's process. This side sees no expected value."""

import io
import json
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..exact_serialization import encode_exactly
from ..outcomes import Outcome, find_student_line
from .operands import OperandUsage, encode_operand

MAX_CAPTURED_LENGTH = 100_000  # characters of printed text
# A kernel shows the figure, so it does not emit this warning.
HEADLESS_PLOT_WARNING = ".*is non-interactive, and thus cannot be shown"

Mode = Literal["exec", "single", "eval"]  # as in `compile`
Scope = Literal["notebook", "new_copy", "copy"]  # "copy" is the namespace of the last "new_copy"


@dataclass(frozen=True)
class StepRequest:
    mode: Mode
    sources: Sequence[str]  # one statement, or in "eval" mode the operands of a comparison
    scope: Scope = "notebook"
    usages: Sequence[OperandUsage] = ()  # of the operands; if empty, none is converted


@dataclass(frozen=True)
class StepReply:
    encoded_values: str = "[]"  # JSON: the `encode_exactly` form of each operand
    is_complete: bool = True  # False if an operand has an opaque part
    stdout: str = ""
    stderr: str = ""  # includes warnings
    exception_text: str = ""  # the last line of the traceback, which a doctest may expect

    @classmethod
    def from_outcome(cls, outcome: Outcome) -> "StepReply | None":
        """None if the student's process has replaced the reply."""
        match outcome.value:
            case [str(), bool(), str(), str(), str()]:
                return cls(*outcome.value)
        return None


class _BoundedBuffer(io.StringIO):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        super().write(text[: max(MAX_CAPTURED_LENGTH - self.tell(), 0)])
        return len(text)


def run_step(namespace: dict[str, Any], request: StepRequest) -> Outcome:
    stdout, stderr, display_hook = _BoundedBuffer(), _BoundedBuffer(), sys.displayhook
    outcome, encoded_values, exception_text = Outcome(), [], ""
    with (
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        warnings.catch_warnings(record=True) as caught_warnings,
    ):
        warnings.filterwarnings("ignore", HEADLESS_PLOT_WARNING)
        sys.displayhook = sys.__displayhook__
        try:
            values = [
                eval(compile(source + "\n", "<test>", request.mode, dont_inherit=True), namespace)
                for source in request.sources
            ]
            if request.usages:
                operands = zip(request.sources, values, request.usages)
                encoded_values = [encode_operand(*operand, namespace) for operand in operands]
            elif request.mode == "eval":
                encoded_values = list(map(encode_exactly, values))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # exit() in an answer must not end the check
            outcome = Outcome.from_exception(error, find_student_line(error))
            exception_text = traceback.format_exception_only(error)[-1][:MAX_CAPTURED_LENGTH]
        finally:
            sys.displayhook = display_hook
    for warning in caught_warnings:
        stderr.write(f"{warning.category.__name__}: {warning.message}\n")
    reply = StepReply(
        json.dumps([data for data, _ in encoded_values]),
        all(is_complete for _, is_complete in encoded_values),
        stdout.getvalue(),
        stderr.getvalue(),
        exception_text,
    )
    return replace(outcome, value=list(vars(reply).values()))
