"""Measure a trial's calls, and the memory of its variables."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import numpy as np

from ..exact_serialization import is_pandas_object

BUILTIN_TYPES = {int, float, str, list, tuple, dict, set}
MAX_NESTING_DEPTH = 3
PANDAS_ENTRY_BYTES = 8


@contextmanager
def install_profiler(profiler: Callable[..., None]) -> Iterator[None]:
    """Install `profiler` for the block. In a worker, only this function may set a profiler."""
    previous_profiler = sys.getprofile()
    sys.setprofile(profiler)
    try:
        yield
    finally:
        sys.setprofile(previous_profiler)


def measure_variables(frame: FrameType) -> int:
    """Estimate the bytes in the frame's variables. `tracemalloc` would double a trial's time."""
    return sum(map(_measure_value, frame.f_locals.values()))


def _measure_value(value: Any, depth: int = MAX_NESTING_DEPTH) -> int:
    """Of a sequence's items only the last is measured, because a loop appends it last."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if type(value) in (list, tuple) and value and depth:
        return sys.getsizeof(value) + _measure_value(value[-1], depth - 1)
    if type(value) in BUILTIN_TYPES:
        return sys.getsizeof(value)
    return int(value.size) * PANDAS_ENTRY_BYTES if is_pandas_object(value) else 0
