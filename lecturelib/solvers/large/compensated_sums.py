"""Xᵀ(t − Xw − b) to about 25 digits, by tracking the rounding error of each product and sum."""

from math import fsum

import numpy as np

from ...arrays import Array
from ..columns import split_rows


def compute_residual_sums(X: Array, t: Array, w: Array, b: float) -> Array:
    """Xᵀr, with Σr as a last entry, for the residual r = t − Xw − b."""
    terms = []
    for rows in split_rows(len(X), 8 * (len(w) + 2)):
        A = np.vstack([X[rows].T, np.ones(len(t[rows])), t[rows]])
        high, low = _multiply_exactly(A.T, np.append(-w, [-b, 1.0]))
        r = high + low
        terms += [*_multiply_exactly(A[:-1], r), A[:-1] @ (low - (r - high))]
    return np.array([fsum(column) for column in np.transpose(terms)])


def _multiply_exactly(A: Array, v: Array) -> tuple[Array, Array]:
    """Av as a leading part, which has no rounding error, and a much smaller remainder."""
    products, A_high, v_high = A * v, _round_to_26_bits(A), _round_to_26_bits(v)
    A_low, v_low = A - A_high, v - v_high
    errors = A_high * v_high - products + A_high * v_low + A_low * v_high + A_low * v_low  # Dekker
    # Adding and subtracting a large number rounds each product to a grid on which sums are exact.
    rounding_offset = 4 * np.abs(products).sum(axis=1, keepdims=True)
    leading_parts = (products + rounding_offset) - rounding_offset
    return leading_parts.sum(axis=1), (products - leading_parts + errors).sum(axis=1)


def _round_to_26_bits(x: Array) -> Array:
    scaled_x = x * (2**27 + 1)
    return np.asarray(scaled_x - (scaled_x - x))
