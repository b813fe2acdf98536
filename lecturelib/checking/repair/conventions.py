"""Edits that convert an argument, for code that was written for another convention."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

Conversions = Iterator[tuple[str, str]]  # an expression in $, and what the code assumes about $


def list_conversions(
    name: str, values: Sequence[Any], list_assumptions: Callable[[Sequence[Any]], Conversions]
) -> Iterator[tuple[str, str]]:
    """(statement, advice) for the parameter `name`, given its value in every case."""
    for source, assumption in list_assumptions(values):
        statement = f"{name} = {source.replace('$', name)}"
        advice = f"Your code assumes that `{name}` {assumption}. It works after `{statement}`"
        yield statement, advice


def list_label_assumptions(values: Sequence[Any]) -> Conversions:
    if not _are_numeric_arrays(values):
        return
    labels = set(np.unique(np.concatenate([value.ravel() for value in values])).tolist())
    dimension_counts = {value.ndim for value in values}
    if labels == {0, 1} and dimension_counts == {1}:
        yield "$.astype(bool)", "holds True and False, but it holds 0 and 1"
        yield "2 * $ - 1", "holds the labels −1 and +1, but here they are 0 and 1"
    if labels == {0, 1} and dimension_counts == {2}:
        yield "$.argmax(axis=1)", "holds class indices, as in PyTorch, but its rows are one-hot"
    if labels == {-1, 1}:
        yield "($ + 1) // 2", "holds the labels 0 and 1, but here they are −1 and +1"
    if all(value.dtype.kind == "i" for value in values) and min(labels) == 0:
        yield "$ + 1", "counts from 1, but it counts from 0"


def list_format_assumptions(values: Sequence[Any]) -> Conversions:
    if all(isinstance(value, list) for value in values):
        yield "np.array($)", "is an array, but it is a list"
    if not _are_numeric_arrays(values):
        return
    if any(value.dtype.kind != "f" for value in values):
        yield "$.astype(float)", "holds floats, but it can hold integers or Booleans"
    if all(value.ndim == 2 for value in values):
        yield "$.T", "has its rows and columns the other way around"
    if all(value.ndim == 1 for value in values):
        yield "$[:, None]", "is a column, but it has a single axis"
        yield "list($)", "is a list, but it is an array"


def _are_numeric_arrays(values: Sequence[Any]) -> bool:
    return all(
        isinstance(value, np.ndarray) and value.size and value.dtype.kind in "bif"
        for value in values
    )
