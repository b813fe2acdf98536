"""Synthetic data. The same seed always gives the same examples."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError

GATES = {
    "NOT": [1, 0],
    "AND": [0, 0, 0, 1],
    "OR": [0, 1, 1, 1],
    "NAND": [1, 1, 1, 0],
    "XOR": [0, 1, 1, 0],
}


def line(
    N: int = 20, w: float = 1.5, b: float = 1.0, noise: float = 0.5, seed: int = 0
) -> tuple[Array, Array]:
    """x (N,) uniform on [−1, 3], sorted, and t = wx + b + Gaussian noise."""
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(-1, 3, N))
    return x, w * x + b + rng.normal(scale=noise, size=N)


def sine(x: Array) -> Array:
    """The noise-free function of `sinusoid`."""
    y: Array = np.sin(2 * np.pi * x)
    return y


def sinusoid(
    N: int = 10, noise: float = 0.3, seed: int = 0, even: bool = True
) -> tuple[Array, Array]:
    """x (N,) on [0, 1], evenly spaced or random, and t = sin(2πx) + Gaussian noise."""
    rng = np.random.default_rng(seed)
    x = np.linspace(0, 1, N) if even else np.sort(rng.uniform(size=N))
    return x, sine(x) + rng.normal(scale=noise, size=N)


def gate(name: str) -> tuple[Array, Array]:
    """The truth table (X, t) of NOT, AND, OR, NAND or XOR."""
    if name.upper() not in GATES:
        raise LecturelibError(f"There is no gate {name!r}. Choose from {', '.join(GATES)}.")
    t = np.array(GATES[name.upper()])
    return np.array([[0], [1]] if len(t) == 2 else [[0, 0], [0, 1], [1, 0], [1, 1]], float), t


def blobs(centres: Any, sizes: Any = 40, spread: float = 1.0, seed: int = 0) -> tuple[Array, Array]:
    """A spherical Gaussian cluster at each of K centres, with labels 0..K−1 in order."""
    centres = np.asarray(centres, dtype=float)
    t = np.repeat(np.arange(len(centres)), sizes)
    return np.random.default_rng(seed).normal(centres[t], spread), t


def two_classes(N: int = 80, seed: int = 0) -> tuple[Array, Array]:
    """The running example of the four attempts: two slightly overlapping clusters in 2-D."""
    return blobs([[-1.3, -0.4], [1.3, 0.4]], [N // 2, N - N // 2], spread=0.9, seed=seed)


def far_cluster(distance: float = 8.0, N: int = 20, seed: int = 0) -> tuple[Array, Array]:
    """More examples of class 1 to add to `two_classes`, far to the right on their own side."""
    X, _ = blobs([[1.3 + distance, 0.4]], N, spread=0.5, seed=seed + 1000)
    return X, np.ones(N, dtype=int)


def three_in_a_row(N: int = 50, bend: float = 0.0, seed: int = 0) -> tuple[Array, Array]:
    """Three classes of N examples each along a line. `bend` lifts the middle one off it."""
    return blobs([[-4.0, 0.0], [0.0, bend], [4.0, 0.0]], N, spread=0.7, seed=seed)
