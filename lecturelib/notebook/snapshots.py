"""Detect in-place changes to a variable by comparing hashes of its elements."""

import zlib
from collections import deque
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np

MAX_ELEMENT_COUNT = 1000  # per snapshot; further elements of a container are ignored
MAX_ARRAY_SIZE = 100_000  # further elements of an array are ignored

type Snapshot = dict[tuple[Any, ...], int]  # the hash of each element, by its path of keys


def create_snapshot(root: Any) -> Snapshot:
    """Traverse `root` breadth first. Most library objects are compared only by identity."""
    snapshot: Snapshot = {}
    stack: list[tuple[tuple[Any, ...], Any]] = [((), root)]
    for path, value in stack:
        snapshot[path] = _hash_value(value)
        elements = islice(get_elements(value), MAX_ELEMENT_COUNT - len(stack))
        stack += [((*path, key), element) for key, element in elements]
    return snapshot


def find_changed_paths(old_snapshot: Snapshot, new_snapshot: Snapshot) -> set[tuple[Any, ...]]:
    return {path for path, _ in old_snapshot.items() ^ new_snapshot.items()}


def get_elements(value: Any) -> Any:
    """The (key, element) pairs of a container, or the attributes of a notebook's own object."""
    value_type = type(value)
    if issubclass(value_type, dict):
        return dict.items(value)
    if value_type in (list, tuple, deque):
        return enumerate(value)
    if value_type is set:
        return ((element, None) for element in value)
    owner = value if issubclass(value_type, type) else value_type
    if value_type is SimpleNamespace or owner.__module__ == "__main__":
        return vars(value).items() if owner.__dictoffset__ or owner is value else ()
    return ()


def _hash_value(value: Any) -> int:
    if type(value) is np.ndarray:
        return hash((value.shape, zlib.crc32(value.flat[:MAX_ARRAY_SIZE].tobytes())))
    if type(value) in (int, float, str):
        return hash((value, value == -1))  # hash(-1) equals hash(-2)
    return id(value)
