"""The index and column labels of the Series and DataFrames in a result.

Plain data has only their values, so the labels are recorded and compared separately.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._utils.formatting import format_value
from .exact_serialization import is_pandas_object

MAX_SHOWN_LABEL_COUNT = 8
MAX_SHOWN_ENTRY_COUNT = 24
MAX_CONTAINER_LENGTH = 50  # a longer list, tuple or dict is not searched
MAX_SEARCH_DEPTH = 2

# By the position in the result, such as "[0]": the index, then a DataFrame's columns.
Labels = dict[str, list[list[str]]]


def collect_labels(value: Any) -> Labels:
    return dict(_iterate_labels(value, "", MAX_SEARCH_DEPTH))


def describe_label_difference(actual: Labels, expected: Labels, reveal: bool = True) -> str:
    """A sentence on the first difference, or "". With `reveal`, it has the expected labels."""
    for position, expected_axes in expected.items():
        subject = f"`result{position}`" if position else "Your result"
        if len(actual_axes := actual.get(position, [])) != len(expected_axes):
            return f"{subject} should be a {'DataFrame' if expected_axes[1:] else 'Series'}."
        axes = list(zip(("index", "columns"), actual_axes, expected_axes))
        for axis_name, actual_labels, expected_labels in reversed(axes):
            if actual_labels != expected_labels:
                is_permuted = sorted(actual_labels) == sorted(expected_labels)
                problem = "are in the wrong order" if is_permuted else "are not the expected labels"
                return (
                    f"{subject} has the {axis_name} {_format_labels(actual_labels)}, which "
                    f"{problem}{f': expected {_format_labels(expected_labels)}' * reveal}."
                )
    return ""


def format_with_labels(value: Any, labels: Labels) -> str:
    """Format plain data, with a table for each part that was a Series or a DataFrame."""
    return format_value(
        _replace_by_tables(value, labels, "", MAX_SEARCH_DEPTH), most=MAX_SHOWN_ENTRY_COUNT
    )


def _replace_by_tables(value: Any, labels: Labels, position: str, remaining_depth: int) -> Any:
    if axes := labels.get(position):
        return _format_table(value, axes)
    if not (labels and remaining_depth and isinstance(value, list | tuple | dict)):
        return value
    items = {
        key: _replace_by_tables(item, labels, f"{position}[{key!r}]", remaining_depth - 1)
        for key, item in (value.items() if isinstance(value, dict) else enumerate(value))
    }
    return items if isinstance(value, dict) else type(value)(items.values())


def _format_table(value: Any, axes: list[list[str]]) -> str:
    """`axes` may come from a student's process, so they need not fit `value`."""
    try:
        entries = np.asarray(value, object).reshape(len(axes[0]), len(axes[1]) if axes[1:] else 1)
    except ValueError:
        return format_value(value, most=MAX_SHOWN_ENTRY_COUNT)
    limit = MAX_SHOWN_LABEL_COUNT
    rows = [["", *columns[:limit]] for columns in axes[1:2]]
    rows += [
        [label, *map(format_value, row[:limit])] for label, row in zip(axes[0], entries[:limit])
    ]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    heading = describe_axes(axes) + ", in part" * (max(entries.shape) > limit)
    return "\n".join([heading, *lines])


def describe_axes(axes: list[list[str]]) -> str:
    return f"a {'DataFrame' if axes[1:] else 'Series'} of shape {tuple(map(len, axes))}"


def _iterate_labels(
    value: Any, position: str, remaining_depth: int
) -> Iterator[tuple[str, list[list[str]]]]:
    if is_pandas_object(value):
        yield position, [list(map(_format_label, axis.tolist())) for axis in value.axes]
    elif remaining_depth and isinstance(value, list | tuple | dict):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        for key, item in pairs if len(value) <= MAX_CONTAINER_LENGTH else ():
            yield from _iterate_labels(item, f"{position}[{key!r}]", remaining_depth - 1)


def _format_label(label: Any) -> str:
    """The labels 1 and 1.0 are equal, and differ from "1"."""
    return repr(label) if isinstance(label, str) else format_value(label, digits=10)


def _format_labels(labels: list[str]) -> str:
    shown_labels = labels[:MAX_SHOWN_LABEL_COUNT] + ["..."] * (len(labels) > MAX_SHOWN_LABEL_COUNT)
    return f"`[{', '.join(shown_labels)}]`"
