"""The design matrix X with its cached statistics, computed without copying it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..arrays import Array, Bias
from .cholesky import Cholesky
from .constants import BLOCK_SIZE, DAMPING, EPS, MIN_RELATIVE_RANGE

type LinearOperator = Callable[[Array], Array]  # multiplies a vector by a matrix


class Columns:
    """X, with `offset` subtracted from columns whose range is tiny relative to their values.

    Subtracting a nearby number is exact, and the bias compensates for it. With `bias=False`
    no column is shifted or centered.
    """

    def __init__(self, X: Array, bias: bool) -> None:
        self.N, self.D = X.shape
        self.bias, self.is_wide, self.offset = bias, self.D >= self.N, np.zeros(self.D)
        min_range, sample = MIN_RELATIVE_RANGE * bias * np.abs(X[0]), X[:: self.N // 16 + 1]
        for j in (np.abs(sample - X[0]).max(axis=0) < min_range).nonzero()[0]:
            self.offset[j] = X[0, j] if np.abs(X[:, j] - X[0, j]).max() < min_range[j] else 0.0
        self.X = X - self.offset if self.offset.any() else X
        self.mean = np.ones(self.N) @ self.X / self.N if bias else np.zeros(self.D)

    @cached_property
    def gram(self) -> Array:
        """XᵀX for the centered columns."""
        return np.asarray(self.X.T @ self.X - self.N * self.mean[:, None] * self.mean)

    @property
    def norms(self) -> Array:
        """The norms of the uncentered columns, which scale the rounding errors in `gram`."""
        return np.asarray(np.sqrt(np.abs(self.gram.diagonal() + self.N * self.mean**2)))

    @cached_property
    def row_gram(self) -> Array:
        """XXᵀ for the centered columns."""
        return self.center(self.center(self.X @ self.X.T)[0].T)[0]

    def center(self, t: Array) -> tuple[Array, Bias]:
        """The targets minus their mean, and that mean."""
        mean = t.sum(axis=0) * (self.bias / self.N)
        return t - mean, mean

    def correlate(self, r: Array) -> Array:
        """Xᵀr for the centered columns: (D,), or (K, D) when r is (N, K)."""
        return np.asarray(self.center(r)[0].T @ self.X)

    def standardize(self) -> tuple[Array, Array]:
        """A centered copy of X with unit variance, and the standard deviation of each column."""
        A = self.X - self.mean
        scale = np.sqrt(np.mean(A**2, axis=0))
        scale[scale == 0] = 1.0
        return A / scale, scale

    def compute_scales(self, ridge: float) -> Array:
        """The scale of each column, relative to which XᵀX + ridge·I has rounding errors."""
        squares = np.abs(self.gram.diagonal() + self.N * self.mean**2)
        squares += EPS * self.N * self.offset**2 * (squares > 0)  # rounding in the stored values
        return np.asarray(np.sqrt(squares + ridge))

    def compute_condition(self, ridge: float) -> float:
        """The condition number of XᵀX + ridge·I, with its rows and columns scaled."""
        is_used = (scales := self.compute_scales(ridge)) > 0
        A = (
            (self.gram + ridge * np.eye(self.D))[is_used][:, is_used]
            / scales[is_used]
            / scales[is_used, None]
        )
        return 1 / max(float(np.linalg.eigvalsh(A).min(initial=1)), EPS)


def split_rows(N: int, width: int, min_rows: int = 128) -> list[slice]:
    """Slices that cover N rows of `width` entries, in blocks of at least `min_rows` rows."""
    rows = max(BLOCK_SIZE // max(width, 1), min_rows)
    return list(map(slice, range(0, N, rows), range(rows, N + rows, rows)))


def factor_weighted_gram(A: Array, weights: Array, penalties: Array) -> Cholesky:
    """The Cholesky factor of Aᵀ diag(weights) A + diag(penalties)."""
    H, roots = np.diag(penalties), np.sqrt(weights)
    for rows in split_rows(len(A), len(H), 2 * len(H)):
        block = A[rows] * roots[rows, None]
        H += block.T @ block
    return Cholesky(H, DAMPING)


def append_ones(X: Array, bias: bool) -> Array:
    """X with a last column of ones, if there is a bias."""
    return np.column_stack([X, np.ones(len(X))]) if bias else X


def split_parameters(theta: Array, bias: bool) -> tuple[Array, Bias]:
    """Split θ into w and b, in the column order of `append_ones`."""
    return (theta[..., :-1], theta[..., -1]) if bias else (theta, np.zeros(theta.shape[:-1]))


def map_targets(solve: Callable[[Array], Array], t: Array) -> Array:
    """Solve for one target (N,), or for each column of (N, K)."""
    return solve(t) if t.ndim == 1 else np.array([solve(column) for column in t.T])
