"""The lasso by proximal gradient descent, which needs only products with XᵀX."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array
from ...regularizers import soft_threshold
from ..columns import Columns, LinearOperator
from ..constants import FLOAT32_TOLERANCE, WEIGHT_TOLERANCE
from .heuristics import generate_error_limits, make_gram_operator


def proximal_gradient(
    multiply: LinearOperator, diagonal: Array, penalty: float, w: Array, gradient: Array
) -> Iterator[tuple[Array, Array, float]]:
    """Yield w, its gradient and the step's norm over its rate. `diagonal` is about diag(XᵀX)."""
    rate = 1.0
    while True:
        rates = rate / diagonal
        step = soft_threshold(w - rates * gradient, rates * penalty) - w
        if not (curvature := step.dot(change := multiply(step))) > 0:
            return
        w, gradient, square = w + step, gradient + change, (step * diagonal).dot(step)
        yield w, gradient, square**0.5 / rate
        rate = square / curvature  # Barzilai and Borwein's rule; a step may increase the cost


@np.errstate(all="ignore")  # float32 overflow stops the progress, so the result is None
def solve_lasso_iteratively(columns: Columns, t: Array, penalty: float) -> Array | None:
    """Iterate in float32 and refine in float64. Returns None if forming XᵀX would be faster."""
    X32 = np.subtract(columns.X, columns.mean, dtype=np.float32)
    w, gradient = np.zeros(columns.D), -columns.correlate(t)
    norm = float(np.linalg.norm(X32[:20])) * np.sqrt(columns.N / X32[:20].size)  # of a column
    diagonal, initial_norm = np.full(columns.D, norm**2), float(np.linalg.norm(gradient))
    tolerance, target_residual = (
        min(WEIGHT_TOLERANCE / 5 * initial_norm, 1e-6 * penalty),
        penalty / 2,
    )
    is_active, multiply = (
        np.ones(columns.D, dtype=bool),
        make_gram_operator(X32, may_form_gram=False),
    )
    limits, error, is_screened = generate_error_limits(X32), initial_norm, False
    while next(limits, 0):
        steps = proximal_gradient(
            multiply, diagonal[is_active], penalty, w[is_active], gradient[is_active]
        )
        for w[is_active], gradient[is_active], step_error in steps:
            if not step_error * norm < initial_norm * next(limits, 0):
                return None
            if step_error * norm <= target_residual:
                break
        if is_screened:
            gradient = columns.correlate(columns.X @ w - t)
            step = soft_threshold(w - gradient / norm**2, penalty / norm**2) - w
            if (error := norm**2 * float(np.linalg.norm(step))) <= tolerance:
                return np.asarray(w + step)
        # most zeros are final
        if not is_screened or (np.abs(gradient[~is_active]) > penalty).any():
            is_active, is_screened = (w != 0) | (np.abs(gradient) > 0.8 * penalty), True
            multiply = make_gram_operator(X32.compress(is_active, axis=1))
        target_residual = max(tolerance, FLOAT32_TOLERANCE * error)
    return None
