"""Random regression and classification problems."""

import numpy as np

from lecturelib.arrays import Array


def perturb_shape(rng: np.random.Generator, shape: tuple[int, int]) -> tuple[int, int]:
    N, D = (round(size * rng.uniform(0.85, 1.15)) for size in shape)
    return N, D


def make_design(rng: np.random.Generator, N: int, D: int, ill_conditioned: bool) -> Array:
    """Independent unit-variance columns; or AR(1) columns (ρ = 0.95) with scales 0.1 to 10."""
    X = rng.normal(size=(N, D))
    if ill_conditioned:
        for j in range(1, D):
            X[:, j] = 0.95 * X[:, j - 1] + np.sqrt(1 - 0.95**2) * X[:, j]
        X = (X + rng.normal(size=D)) * rng.permutation(np.geomspace(0.1, 10, D))
    return X


def make_targets(rng: np.random.Generator, X: Array, K: int) -> Array:
    """Regression targets if K is 0, else labels of K classes. They depend on up to 20 columns."""
    N, D = X.shape
    W = rng.normal(size=(D, max(K, 1))) / X.std(axis=0)[:, None]
    W[rng.permutation(D)[min(20, D // 2 + 1) :]] = 0
    Z = X @ W
    Z = 1.5 * (Z - Z.mean(axis=0)) / Z.std(axis=0)
    t = (Z + rng.gumbel(size=Z.shape)).argmax(axis=1) if K else Z[:, 0] + rng.normal(size=N) + 3
    return np.asarray(t)
