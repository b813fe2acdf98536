"""Draw values that suit pencil and paper. Every bound is inclusive."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array

type Shape = int | tuple[int, ...] | None


def draw_integers(rng: Generator, low: int, high: int, shape: Shape = None) -> Any:
    return rng.integers(low, high, size=shape, endpoint=True)


def draw_nonzero(rng: Generator, max_magnitude: int, shape: Shape = None) -> Any:
    return draw_integers(rng, 1, max_magnitude, shape) * (2 * draw_integers(rng, 0, 1, shape) - 1)


def draw_distinct(rng: Generator, low: int, high: int, count: int) -> Array:
    """Return `count` different integers in increasing order."""
    return np.sort(rng.permutation(np.arange(low, high + 1))[:count])


def draw_choice[T](rng: Generator, values: Sequence[T]) -> T:
    return values[int(rng.integers(len(values)))]
