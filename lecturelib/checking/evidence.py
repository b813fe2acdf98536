"""The numbers under a verdict: a result, or a failing input with a cell that reproduces it."""

from typing import Any

import numpy as np

from .._utils.formatting import format_number, format_value
from .cases import Case, Formula
from .comparing import as_floats, as_parts
from .diagnosis import Failure
from .items import Exercise
from .labels import Labels, format_with_labels
from .outcomes import is_generator

MAX_SHOWN_CASE_SIZE = 20_000  # entries
MAX_PASTED_CASE_SIZE = 400
MAX_VALUE_LENGTH = 1500  # characters
PASTED_DIGITS = 12  # the last digits of a computed input differ between processors


def format_result(exercise: Exercise, case: Case, value: Any) -> str:
    """What a passing verdict shows of the first case."""
    if exercise.summarizer is not None:
        with np.errstate(all="ignore"):
            return format_value(exercise.summarizer(value, *case.inputs), most=12)
    if exercise.returns and isinstance(value, tuple | list):
        parts = zip(exercise.returns, value)
        return "\n".join(_format_labeled(f"{name} =", part) for name, part in parts)
    return format_value(value, most=12)


def format_failing_case(failure: Failure, includes_debugging: bool) -> str:
    """The smallest failing case. Only a case that the notebook has too is offered as a cell."""
    exercise, index, outcome = failure.exercise, failure.smallest_index, failure.outcome
    case, expected = failure.key.cases[index], failure.key.expected[index]
    if case.size > MAX_SHOWN_CASE_SIZE:
        return ""
    lines = [f"A small input that shows it{f' ({case.note})' if case.note else ''}:"]
    for name, argument in zip(exercise.parameters, case.args):
        argument_text = "a random generator" if is_generator(argument) else argument
        lines.append(_format_labeled(f"  {name} =", argument_text))
    if case.calls:
        lines.append(f"  {case.calls.source.partition(':')[2].strip()}")
    has_expected = exercise.verifier is None and exercise.is_judged
    mutated_texts = dict(zip(outcome.mutated_indices, outcome.mutated_texts))
    for position, name in enumerate(exercise.parameters):
        if position in mutated_texts:
            lines.append(_format_labeled(f"After the call, {name} =", mutated_texts[position]))
    if mutated_texts and not outcome.error and exercise.tolerance.is_equal(outcome.value, expected):
        return "\n".join([*lines, "The returned value is right."])
    if has_expected:
        expected_labels = failure.key.labels[index] if failure.key.labels else {}
        lines.append(_format_labeled("Expected:", expected, expected_labels))
    if not outcome.error:
        lines.append(_format_labeled("You gave:", outcome.value, outcome.labels))
    if includes_debugging and has_expected and not outcome.error:
        lines.append(_describe_first_difference(exercise, outcome.value, expected))
    if (
        includes_debugging
        and index < failure.key.visible_count
        and (cell := format_cell(exercise, case))
    ):
        lines.append(f"\nTo reproduce it, paste this into a new cell:\n{cell}")
    return "\n".join(filter(None, lines))


def format_cell(exercise: Exercise, case: Case) -> str:
    """One call of the answer on the case. It assigns nothing, so it overwrites no variable."""
    if case.size > MAX_PASTED_CASE_SIZE:
        return ""
    try:
        sources = list(map(_format_source, case.inputs))
        call_prefix = f"({_format_source(case.calls)})(\n    " if case.calls else ""
    except TypeError:
        return ""
    call_prefix += exercise.name + ("," if case.calls else "(")
    lines = [f"    {source},  # {name}" for name, source in zip(exercise.parameters, sources)]
    return "\n".join([call_prefix, *lines, ")"])


def _format_source(value: Any) -> str:
    """A Python expression for the value. Raises TypeError if there is none."""
    if isinstance(value, np.ndarray):
        return f"np.array({_format_source(value.tolist())})"
    if isinstance(value, np.generic):
        return _format_source(value.item())
    if isinstance(value, float):
        rounded_text = repr(float(f"{value:.{PASTED_DIGITS}g}") + 0.0)
        return rounded_text.replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, list):
        return f"[{', '.join(map(_format_source, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_source, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_format_source(value[key])}" for key in value) + "}"
    if isinstance(value, Formula):
        if not value.constants:
            return value.source
        defaults = (f"{name}={_format_source(item)}" for name, item in value.constants.items())
        return f"(lambda {', '.join(defaults)}: {value.source})()"
    if is_generator(value):
        seed = np.asarray(value.bit_generator.seed_seq.entropy).tolist()
        if np.random.default_rng(seed).bit_generator.state == value.bit_generator.state:
            return f"np.random.default_rng({seed})"
    if value is None or isinstance(value, int | str):
        return repr(value)
    raise TypeError(f"a value of type {type(value).__name__} has no literal")


def _describe_first_difference(exercise: Exercise, actual: Any, expected: Any) -> str:
    pairs = [("result", actual, expected)]
    if isinstance(expected, tuple) and len(parts := as_parts(actual) or []) == len(expected):
        names = exercise.returns or [f"result[{position}]" for position in range(len(parts))]
        pairs = list(zip(names, parts, expected))
    for name, *values in pairs:
        left, right = map(as_floats, values)
        if left is None or right is None or left.shape != right.shape:
            return ""
        tolerance = exercise.tolerance
        is_close = np.isclose(left, right, tolerance.rtol, tolerance.atol, equal_nan=True)
        if is_close.all():
            continue
        index = tuple(np.argwhere(~is_close)[0].tolist())
        digits = 4 if format_number(left[index]) != format_number(right[index]) else 8
        if not index and digits == 4 and len(pairs) == 1:
            return ""  # the two lines above show it
        location = f"{name}{list(index)}" if index else name
        numbers = [format_number(array[index], digits) for array in (left, right)]
        return f"First difference: {location} is {numbers[0]}; expected {numbers[1]}"
    return ""


def _format_labeled(label: str, value: Any, pandas_labels: Labels | None = None) -> str:
    text = format_with_labels(value, pandas_labels or {})[:MAX_VALUE_LENGTH]
    return f"{label} " + text.replace("\n", "\n" + " " * (len(label) + 1))
