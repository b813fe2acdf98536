"""Call an answer on test cases and record the outcomes, without judging them."""

import copy
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import numpy as np

from .._utils.formatting import format_value
from .call_detection import detect_calls, get_module_name, monitor_calls
from .cases import call_answer
from .code_reading import CodeAnalysis, find_forbidden_reference, read
from .exact_serialization import is_pandas_object
from .forbidding import is_library_name
from .labels import Labels, collect_labels
from .serialization import decode, encode, to_plain

MAX_MESSAGE_LENGTH = 400


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: str = ""  # the name of the exception's type, if the call raised
    message: str = ""
    line: str = ""  # the student's source line that raised
    mutated_indices: tuple[int, ...] = ()  # the indices of the arguments that the call mutated
    forbidden_name: str = ""  # the dotted name of a forbidden function that the call used
    overflowed: bool = False
    used_generator: bool = False  # whether the call advanced a random generator among its arguments
    # static analysis of the function; set on the first outcome only
    reading: CodeAnalysis = CodeAnalysis()
    mutated_texts: tuple[str, ...] = ()  # the mutated arguments after the call, formatted
    labels: Labels = field(default_factory=dict)  # of the Series and DataFrames in the result

    @classmethod
    def from_exception(cls, error: BaseException, line: str = "") -> "Outcome":
        return cls(error=type(error).__name__, message=str(error)[:MAX_MESSAGE_LENGTH], line=line)

    def to_json(self) -> list[Any]:
        """Handouts store the first eight entries, so their order is fixed."""
        optional_fields = [self.mutated_texts, self.labels]
        return [
            encode(self.value),
            self.error,
            self.message,
            self.line,
            self.mutated_indices,
            self.forbidden_name,
            self.overflowed,
            self.used_generator,
            *(
                []
                if self.reading == CodeAnalysis() and not any(optional_fields)
                else [astuple(self.reading)]
            ),
            *(optional_fields if any(optional_fields) else []),
        ]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Outcome":
        """`data` may come from a student's process, so every entry is coerced and truncated."""
        (
            value,
            error,
            message,
            line,
            mutated_indices,
            forbidden,
            has_overflowed,
            used_rng,
            *optional,
        ) = data
        mutated_texts, labels = optional[1:] or ([], {})
        return cls(
            value=decode(value),
            error=str(error)[:MAX_MESSAGE_LENGTH],
            message=str(message)[:MAX_MESSAGE_LENGTH],
            line=str(line)[:MAX_MESSAGE_LENGTH],
            mutated_indices=tuple(map(int, mutated_indices)),
            forbidden_name=str(forbidden)[:MAX_MESSAGE_LENGTH],
            overflowed=bool(has_overflowed),
            used_generator=bool(used_rng),
            reading=CodeAnalysis.from_json(optional[0]) if optional else CodeAnalysis(),
            mutated_texts=tuple(str(text)[:MAX_MESSAGE_LENGTH] for text in mutated_texts),
            labels={key: [list(map(str, axis)) for axis in axes] for key, axes in labels.items()},
        )


def run_cases(
    function: Callable[..., Any], cases: Sequence[Sequence[Any]], forbidden: Sequence[str] = ()
) -> list[Outcome]:
    with warnings.catch_warnings(), np.errstate(all="ignore"), monitor_calls(forbidden):
        warnings.simplefilter("ignore")
        outcomes = [run_case(function, args, tuple(forbidden)) for args in cases]
    third_party_names = [name for name in forbidden if not is_library_name(name)]
    referenced_name = (
        find_forbidden_reference(function, third_party_names) if third_party_names else ""
    )
    if outcomes:
        forbidden_name = outcomes[0].forbidden_name or referenced_name
        outcomes[0] = replace(outcomes[0], forbidden_name=forbidden_name, reading=read(function))
    return outcomes


def run_case(
    function: Callable[..., Any], args: Sequence[Any], forbidden: tuple[str, ...] = ()
) -> Outcome:
    passed_args = copy_arguments(args)
    overflows: list[str] = []
    with (
        np.errstate(over="call", call=lambda kind, _: overflows.append(kind)),
        detect_calls(forbidden) as forbidden_calls,
    ):
        try:
            result = call_answer(function, passed_args)
            outcome = Outcome(to_plain(result), labels=collect_labels(result))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # exit() in an answer must not end the check
            outcome = Outcome.from_exception(error, find_student_line(error))
    pairs = list(zip(args, passed_args))
    mutated_indices = tuple(index for index, pair in enumerate(pairs) if _is_mutated(*pair))
    return replace(
        outcome,
        mutated_indices=mutated_indices,
        mutated_texts=tuple(_summarize_argument(passed_args[index]) for index in mutated_indices),
        forbidden_name=forbidden_calls[0] if forbidden_calls else "",
        overflowed=bool(overflows),
        used_generator=any(
            _get_generator_state(original_value) != _get_generator_state(final_value)
            for original_value, final_value in pairs
            if is_generator(original_value)
        ),
    )


def find_student_line(error: BaseException) -> str:
    """The innermost source line of the traceback that is in a notebook cell."""
    for frame, line_number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if get_module_name(frame) == "__main__":
            code = frame.f_code
            summary = traceback.FrameSummary(code.co_filename, line_number, code.co_name)
            return (summary.line or "")[:MAX_MESSAGE_LENGTH]
    return ""


def copy_arguments(args: Sequence[Any]) -> list[Any]:
    return [arg.copy() if type(arg) is np.ndarray else copy.deepcopy(arg) for arg in args]


def is_generator(argument: Any) -> bool:
    return isinstance(argument, np.random.Generator)


def _get_generator_state(rng: Any) -> tuple[Any, int]:
    return rng.bit_generator.state, rng.bit_generator.seed_seq.n_children_spawned


def _summarize_argument(argument: Any) -> str:
    """The text that a verdict shows. It is short, because every outcome is sent and stored."""
    value = argument if is_pandas_object(argument) else to_plain(argument)
    return format_value(value, most=24)[:MAX_MESSAGE_LENGTH]


def _is_mutated(original_value: Any, final_value: Any) -> bool:
    """Whether the answer modified `final_value`, its deep copy of `original_value`."""
    if original_value is final_value:  # A deep copy shares its numbers and strings.
        return False
    if type(original_value) is not type(final_value):
        return True
    if isinstance(original_value, np.ndarray):
        return bool(
            original_value.shape != final_value.shape
            or original_value.tobytes() != final_value.tobytes()
        )
    if is_pandas_object(original_value):
        return not original_value.equals(final_value)
    if isinstance(original_value, dict):
        if original_value.keys() != final_value.keys():
            return True
        return any(_is_mutated(value, final_value[key]) for key, value in original_value.items())
    if isinstance(original_value, list | tuple):
        return len(original_value) != len(final_value) or any(
            map(_is_mutated, original_value, final_value)
        )
    is_scalar = isinstance(original_value, int | float | str | np.generic)
    return is_scalar and repr(original_value) != repr(final_value)
