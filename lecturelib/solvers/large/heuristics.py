"""Cost and accuracy estimates that choose between iterating and forming XᵀX."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array
from .. import constants
from ..columns import LinearOperator
from ..constants import MATRIX_PRODUCT_SPEEDUP, WEIGHT_TOLERANCE


def estimate_factoring_cost(N: int, parameters: int, row_count: int) -> float:
    """The time to form and factor a Hessian from `row_count` of N rows, in products with X."""
    return (row_count + 2 * parameters) * parameters / N / MATRIX_PRODUCT_SPEEDUP


def generate_error_limits(X: Array) -> Iterator[float]:
    """The largest relative error at each iteration for which iterating is the faster method."""
    count = 24 + int(estimate_factoring_cost(max(X.shape), min(X.shape), max(X.shape)))
    return (30 * (WEIGHT_TOLERANCE / 300) ** (i / count) for i in range(count))


def make_gram_operator(M: Array, may_form_gram: bool = True) -> LinearOperator:
    """v ↦ MᵀMv for a float32 M. With `may_form_gram`, MᵀM is formed if that should be faster."""
    rows, size = M.shape  # each product leaves about size/rows of the squared error
    if may_form_gram and (size / rows) ** (size / MATRIX_PRODUCT_SPEEDUP / 2) > WEIGHT_TOLERANCE**2:
        gram = M.T @ M
        return lambda v: gram.dot(v.astype(M.dtype)).astype(float)
    return lambda v: (M @ v.astype(M.dtype) @ M).astype(float)


def suits_iterative_solver(X: Array) -> bool:
    limit = max(constants.MIN_ITERATIVE_DIMENSION, constants.MIN_ITERATIVE_FLOPS / (X.size + 1))
    return min(X.shape) >= limit and is_well_conditioned(X)


def is_well_conditioned(X: Array) -> bool:
    """An estimate from the first and last 8 columns, which must also fit the range of float32."""
    sample = X[:200, range(max(-8, 8 - X.shape[1]), 8)] if X.shape[1] > 8 else X[:200]
    values = np.sqrt(np.abs(np.linalg.eigvalsh(sample.T @ sample)))
    fits_float32 = 1 / constants.FLOAT32_RANGE < values.max(initial=0) < constants.FLOAT32_RANGE
    return bool(fits_float32 and values[-1] < constants.MAX_SAMPLE_CONDITION * values[0])


def has_strong_penalty(X: Array, lam: float) -> bool:
    """Whether the L2 penalty is large enough for a small gradient to imply a small error in w."""
    return lam * X[:20].size > constants.MIN_RELATIVE_L2 * float(np.vdot(X[:20], X[:20]))
