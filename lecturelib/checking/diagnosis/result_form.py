"""Diagnose the form of a result: whether there is one, the number and order of parts, the shape."""

import re
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from ..comparing import as_floats, as_parts, describe_value
from ..verdict import Diagnosis
from .failure import Failure
from .value_patterns import pair_arrays, report_relation

MAX_PERMUTED_PARTS = 4


def report_missing_result(failure: Failure) -> Diagnosis | None:
    index = failure.smallest_index
    if failure.values[index] is not None or failure.get_expected(index) is None:
        return None
    if failure.position is not None:
        sentence = f"{failure.subject} is None or `...`. Is it still to be filled in?"
        return Diagnosis("wrong_shape", sentence)
    if any(value is not None for value in failure.actual):
        sentence = "On some inputs your function returns None. Is a `return` missing?"
        return Diagnosis("returns_none", sentence, is_inconclusive=True)
    sentence = "Your function returns None. Does it print its result, or end without a `return`?"
    return Diagnosis("returns_none", sentence)


def count_expected_parts(failure: Failure) -> int:
    """The length of the tuple that every case expects, or 0. None stands for "no solution"."""
    values = [value for value in failure.expected if value is not None]
    lengths = {len(value) if isinstance(value, tuple) else 0 for value in values}
    is_expected = failure.get_expected(failure.smallest_index) is not None
    return lengths.pop() if len(lengths) == 1 and is_expected and failure.position is None else 0


def split_parts(failure: Failure) -> tuple[Diagnosis | None, list[Failure]]:
    """What is wrong with the number or order of a tuple's parts, and the identifiable parts."""
    count, names = count_expected_parts(failure), failure.exercise.returns
    actual = failure.values[failure.smallest_index]
    signature = f"({', '.join(names)})" if names else f"{count} values"
    columns = _split_columns(failure, count)
    if len(columns) > count or (count > MAX_PERMUTED_PARTS and len(columns) != count):
        sentence = f"Return {signature}. Yours returns {describe_value(actual)}."
        return Diagnosis("wrong_count", sentence), []
    parts, is_unambiguous = _assign_columns(failure, columns, count)
    if len(columns) < count:
        subjects = " and ".join(part.subject for part in parts)
        returned = f"only {subjects}" if is_unambiguous else describe_value(actual)
        sentence = f"Return {signature}. Yours returns {returned}."
        return Diagnosis("wrong_count", sentence), parts if is_unambiguous else []
    if [part.position for part in parts] != list(range(count)):
        sentence = f"The values come in the wrong order: return {signature}."
        return Diagnosis("wrong_order", sentence), parts
    return None, parts


def _split_columns(failure: Failure, count: int) -> list[list[Any]]:
    """Each returned part in every case. An array with `count` entries may be a single part."""
    rows = [as_parts(value) or [] for value in failure.values]
    lengths = {len(row) for row, value in zip(rows, failure.values) if value is not None}
    if not isinstance(failure.values[failure.smallest_index], tuple) and (
        lengths != {count}
        or any(replace(failure, position=position).is_correct for position in range(count))
    ):
        return [list(failure.values)]
    length = len(rows[failure.smallest_index])
    return [[row[j] if len(row) == length else None for row in rows] for j in range(length)]


def _assign_columns(
    failure: Failure, columns: list[list[Any]], count: int
) -> tuple[list[Failure], bool]:
    """The best assignment of returned parts to expected parts, and whether it is the only one."""
    orders = list(permutations(range(count), len(columns))) if count <= MAX_PERMUTED_PARTS else []
    assignments = [
        [replace(failure, position=j, values=column) for j, column in zip(order, columns)]
        for order in orders or [tuple(range(count))]
    ]
    scores = [sum(map(_score_part, parts)) for parts in assignments]
    best_assignment = assignments[scores.index(max(scores))]
    # Where the given order has the right shapes, only the values can show that it is wrong.
    min_score = 2 if all(map(_score_part, assignments[0])) else 1
    if len(columns) == count and min(map(_score_part, best_assignment)) < min_score:
        return assignments[0], False
    return best_assignment, scores.count(max(scores)) == 1 and max(scores) > 0


def _score_part(part: Failure) -> int:
    """3 for the expected values, 2 for a simple relation to them, 1 for their shape, else 0."""
    if part.is_correct:
        return 3
    if list(map(describe_value, part.actual)) != list(map(describe_value, part.expected)):
        return 0
    return 2 if report_relation(part) else 1


def report_shape(failure: Failure) -> Diagnosis | None:
    index = failure.smallest_index
    actual, expected = failure.values[index], failure.get_expected(index)
    actual_array, expected_array = as_floats(actual), as_floats(expected)
    sentence = (
        f"{failure.subject} is {describe_value(actual)}; it should be {describe_value(expected)}."
    )
    if isinstance(actual, tuple) and len(actual) == 1:
        return Diagnosis(
            "wrong_shape", f"{sentence} Is there a comma too many?", is_inconclusive=True
        )
    if actual_array is not None and expected_array is not None:
        if actual_array.shape == expected_array.shape:
            return None
        hint = _suggest_shape_cause(actual_array.shape, expected_array.shape)
        return Diagnosis("wrong_shape", sentence + hint, is_inconclusive=True)
    is_text_array = isinstance(expected, np.ndarray) and expected.dtype.kind == "U"
    if describe_value(actual) == describe_value(expected) or (
        is_text_array and isinstance(actual, list) and (len(actual),) == expected.shape
    ):
        return None
    if isinstance(actual, tuple):
        sentence = f"Return just {describe_value(expected)}, not {describe_value(actual)}."
        return Diagnosis("wrong_count", sentence, is_inconclusive=True)
    if isinstance(actual, str) and expected_array is not None:
        return Diagnosis("wrong_shape", f"{sentence} Return numbers; format only to print.")
    if re.search("function|method", describe_value(actual)):
        return Diagnosis("wrong_shape", f"{sentence} Calling a method needs parentheses: `()`.")
    return Diagnosis("wrong_shape", sentence, is_inconclusive=True)


def restore_shape(failure: Failure) -> Failure | None:
    """The failure with its shape corrected, if it is only transposed or has an extra axis."""
    pairs = pair_arrays(failure)
    if pairs and all(actual.T.shape == expected.shape for actual, expected in pairs):
        arrays = [actual.T for actual, _ in pairs]
    elif pairs and all(left.squeeze().shape == right.squeeze().shape for left, right in pairs):
        arrays = [actual.reshape(expected.shape) for actual, expected in pairs]
    else:
        return None
    restored_values = dict(enumerate(failure.values)) | dict(zip(failure.case_indices, arrays))
    return replace(failure, values=list(restored_values.values()))


def _suggest_shape_cause(actual: tuple[int, ...], expected: tuple[int, ...]) -> str:
    if len(actual) == 2 and actual == expected[::-1]:
        return " Are rows and columns swapped?"
    if len(actual) > len(expected) and np.prod(actual) == np.prod(expected) > 1 and 1 in actual:
        return " Drop the extra axis of length 1."
    if len(expected) == 1 and actual == expected * 2 and expected[0] > 1:
        return " Is an (N, 1) array combined with an (N,) one? That broadcasts to (N, N)."
    if len(actual) > len(expected):
        return " Is a sum, a mean or a matrix product missing?"
    if len(actual) < len(expected):
        return " An axis is missing. Does a sum, a mean or a matrix product remove it?"
    return ""
