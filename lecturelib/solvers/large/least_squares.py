"""Least squares and ridge where the normal equations lose digits, or X is wide.

XᵀX squares the condition number. Iterative refinement recovers the lost digits, and QR is used if
too few remain for that.
"""

import numpy as np

from ...arrays import Array, Bias
from ...objective import Objective, scores
from .. import constants
from ..cholesky import QR, Cholesky
from ..columns import Columns, LinearOperator
from ..constants import EPS, MAX_REFINED_TARGET_COUNT, SMALL_PROBLEM_SIZE, WEIGHT_TOLERANCE
from .compensated_sums import compute_residual_sums
from .row_space import RowSpace, factor_row_gram


def refine_if_needed(
    objective: Objective, columns: Columns, factor: Cholesky, w: Array, b: Bias
) -> tuple[Array, Bias]:
    """The solution of the normal equations, refined if its estimated error is too large."""
    scales = columns.compute_scales(columns.N * objective.regularizer.lam)
    if not (condition := factor.estimate_condition(scales)) < constants.MAX_REFINEMENT_CONDITION:
        return solve_by_qr(objective, columns)
    is_inexact = (error := EPS * condition) > WEIGHT_TOLERANCE
    if b.size <= MAX_REFINED_TARGET_COUNT and columns.X.size <= SMALL_PROBLEM_SIZE:
        # The parameter that contributes least to z has the largest relative error.
        terms = np.abs(w) * columns.norms / np.sqrt(columns.N)
        min_magnitude = np.abs(b).min() if columns.bias else np.inf
        min_magnitude = terms.min(initial=min_magnitude, where=columns.norms > 0)
        is_inexact = (
            error * terms.max(initial=0) > constants.SMALL_PROBLEM_TOLERANCE * min_magnitude
        )
    return _refine_weights(objective, columns, factor.solve, w, b, error) if is_inexact else (w, b)


def solve_dual(objective: Objective, columns: Columns) -> tuple[Array, Bias] | None:
    """For a wide X, w = Xᵀa where (XXᵀ + NλI) a = t. None if that is ill-conditioned."""
    (t, t_mean), ridge = columns.center(objective.t), columns.N * objective.regularizer.lam
    if (factor := factor_row_gram(columns, ridge)) is None:
        return None
    a = factor.solve(t.T).T
    w = columns.correlate(a)
    residual, _ = columns.center(t - scores(columns.X, w, 0.0) - ridge * a)
    w = w + columns.correlate(factor.solve(residual.T).T)
    return w, t_mean - w @ columns.mean


def solve_by_qr(objective: Objective, columns: Columns) -> tuple[Array, Bias]:
    """The minimum-norm minimizer, without forming XᵀX."""
    space, root = RowSpace(columns), np.sqrt(columns.N * objective.regularizer.lam)
    factor = QR(np.vstack([space.R, root * space.norm]))

    def solve(g: Array) -> Array:
        return np.asarray(factor.solve(g[..., space.basis]) @ space.min_norm_map.T)

    w, b = objective.zeros()[0], columns.center(objective.t)[1]
    return _refine_weights(objective, columns, solve, w, b, rate=1.0)


def _refine_weights(
    objective: Objective, columns: Columns, solve: LinearOperator, w: Array, b: Bias, rate: float
) -> tuple[Array, Bias]:
    """Iterative refinement. Each iteration multiplies the error by about `rate`."""
    X, t, N, previous_error = columns.X, objective.t, columns.N, np.inf
    is_sensitive = X.size <= SMALL_PROBLEM_SIZE or rate > EPS * constants.MAX_GRAM_CONDITION
    is_compensated = rate == 1 or (is_sensitive and b.size <= MAX_REFINED_TARGET_COUNT)
    for iteration in range(1, 13):
        if is_compensated:
            rows = zip(np.atleast_2d(t.T), np.atleast_2d(w), np.atleast_1d(b))
            sums = np.reshape([compute_residual_sums(X, *row) for row in rows], (*t.shape[1:], -1))
            g, total = sums[..., :-1], sums[..., -1]
        else:
            r = t - scores(X, w, b)
            g, total = r.T @ X, r.sum(axis=0)
        g = g - np.multiply.outer(total, columns.mean) - N * objective.regularizer.lam * w
        step = solve(g)
        if (decrement := abs(np.vdot(g, step))) >= previous_error:
            break
        w, b = w + step, b + total / N * columns.bias - step @ columns.mean
        tolerance = 1e-20 if is_compensated else WEIGHT_TOLERANCE
        if rate ** (iteration + 1) < tolerance or (np.abs(step) <= 4 * EPS * np.abs(w)).all():
            break
        previous_error = decrement
    return w, b
