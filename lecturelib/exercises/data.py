"""Random inputs that the cases of several notebooks share."""

import numpy as np

from ..arrays import Array

# N and D always differ, so that a wrong axis or a wrong divisor cannot pass.
SHAPES = [(5, 3), (3, 2), (17, 4), (4, 7)]


def numbers(rng: np.random.Generator, *shape: int, scale: float = 2.0) -> Array:
    """Non-zero numbers with two decimals, which a student can follow by hand."""
    values = np.round(rng.normal(scale=scale, size=shape), 2)
    return np.where(values == 0, 0.37, values)


def number(rng: np.random.Generator) -> float:
    """A number of either sign that is well away from 0 and 1."""
    return round(float(rng.uniform(1.2, 3) * rng.choice([-1, 1])), 2)


def regression(rng: np.random.Generator, N: int, D: int) -> tuple[Array, Array]:
    """X (N, D) with columns that are not centered, and noisy linear targets t (N,)."""
    X = np.round(numbers(rng, N, D) + 1, 2)
    return X, np.round(X @ numbers(rng, D, scale=1) + number(rng) + numbers(rng, N, scale=1), 2)


def labels(rng: np.random.Generator, N: int, K: int = 2) -> Array:
    """Class indices (N,), with every class present if N ≥ K."""
    return rng.permutation(np.concatenate([np.arange(K), rng.integers(K, size=N)])[:N])
