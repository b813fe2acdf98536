"""Preconditioned conjugate gradients, and ridge regression by them for a well-conditioned X."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array
from ..columns import Columns, LinearOperator
from ..constants import FLOAT32_TOLERANCE, WEIGHT_TOLERANCE
from .heuristics import generate_error_limits, has_strong_penalty, make_gram_operator


def conjugate_gradients(
    multiply: LinearOperator, target: Array, precondition: LinearOperator = np.asarray
) -> Iterator[tuple[Array, float]]:
    """Yield each iterate x for Ax = target and its squared residual. `precondition` ≈ A⁻¹."""
    x, residual, direction = 0 * target, target, precondition(target)
    error = np.vdot(residual, direction)
    while (curvature := np.vdot(direction, image := multiply(direction))) > 0:
        x, residual = x + error / curvature * direction, residual - error / curvature * image
        z = precondition(residual)
        error, previous_error = np.vdot(residual, z), error
        yield x, float(error)
        direction = z + error / previous_error * direction


@np.errstate(all="ignore")  # float32 overflow stops the progress, so the result is None
def solve_ridge_iteratively(columns: Columns, t: Array, ridge: float) -> Array | None:
    """Iterate in float32 and refine in float64. Returns None if forming XᵀX would be faster.

    It solves (XᵀX + ridge·I) w = Xᵀt or, if X is wide, (XXᵀ + ridge·I) a = t with w = Xᵀa.
    """
    X, X32 = columns.X, np.subtract(columns.X, columns.mean, dtype=np.float32)
    M, target = (X32.T, t) if columns.is_wide else (X32, columns.correlate(t))
    multiply, limits = make_gram_operator(M), generate_error_limits(X)

    def solve_float32(v: Array, tolerance: float, limits: Iterator[float]) -> Array | None:
        for x, square in conjugate_gradients(lambda v: multiply(v) + ridge * v, v):
            if not tolerance <= square**0.5 < next(limits, 0):
                return x if square**0.5 < tolerance else None
        return None

    if not columns.is_wide and not has_strong_penalty(X, ridge / columns.N):
        # A random right-hand side converges only if no eigenvalue is near zero.
        probe = np.random.default_rng(0).normal(size=columns.D) / columns.D**0.5
        if solve_float32(probe, FLOAT32_TOLERANCE, generate_error_limits(X)) is None:
            return None
    x, scale = 0 * target, np.linalg.norm(target) or 1.0
    residual = target = target / scale
    while not (error := float(np.linalg.norm(residual))) < WEIGHT_TOLERANCE / 4:
        tolerance = max(WEIGHT_TOLERANCE / 5, FLOAT32_TOLERANCE * error)
        if not next(limits, 0) or (step := solve_float32(residual, tolerance, limits)) is None:
            return None
        x = x + step
        image = X @ columns.correlate(x) if columns.is_wide else columns.correlate(X @ x)
        residual = target - ridge * x - (columns.center(image)[0] if columns.is_wide else image)
    return np.asarray(scale * (columns.correlate(x) if columns.is_wide else x))
