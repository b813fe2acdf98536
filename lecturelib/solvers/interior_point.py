"""Absolute error, plain or with L2, by a primal-dual interior-point method.

With r = t − Aθ split as r⁺ − r⁻, both ≥ 0, minimizing Σ(r⁺ + r⁻) is a linear program
(with L2, a quadratic one). Its dual has one variable a_i in [−1, 1] for each example. Each step
is a weighted least-squares problem, and about 15 are needed for any N.
"""

import numpy as np

from .._utils.fit_warnings import warn_not_converged
from ..arrays import Array
from .columns import factor_weighted_gram
from .constants import COST_TOLERANCE, EPS, MAX_INTERIOR_POINT_ITERATIONS

SIGNS = np.array([[1.0], [-1.0]])


def interior_point(A: Array, t: Array, penalties: Array) -> Array:
    """The θ that minimizes Σ|t − Aθ| + ½ Σ_j penalties_j θ_j²."""
    N, t_norm = len(t), np.abs(t).sum()
    if t_norm == 0 or not A.size:
        return np.zeros(A.shape[1])
    theta = factor_weighted_gram(A, np.full(N, N / t_norm), penalties).solve(t @ A * N / t_norm)
    r = t - A @ theta
    # `parts` holds r⁺ and r⁻, and `slack` holds 1 − a and 1 + a. All stay positive, while
    # their products, whose sum is the duality gap, converge to zero.
    parts = np.maximum(SIGNS * r, 0) + 0.3 * np.abs(r).mean() + 1e-9 * t_norm / N
    slack = np.ones((2, N))
    for _ in range(MAX_INTERIOR_POINT_ITERATIONS):
        duality_gap = np.vdot(parts, slack)
        if duality_gap <= 10 * COST_TOLERANCE * parts.sum() + 4 * EPS * t_norm:
            break
        ratio = parts / slack
        weights = 1 / (ratio[0] + ratio[1])
        H, a = factor_weighted_gram(A, weights, penalties), (slack[1] - slack[0]) / 2
        r, correction = t - A @ theta, np.zeros((2, N))
        for is_predictor in (True, False):  # Mehrotra's predictor and corrector steps
            target = r - correction[0] + correction[1]
            d_theta = H.solve((a + weights * target) @ A - penalties * theta)
            d_slack = -SIGNS * (weights * (target - A @ d_theta))
            d_parts = correction - parts - ratio * d_slack
            length = 0.9995 / max(0.9995, -(d_slack / slack).min(), -(d_parts / parts).min())
            new_parts, new_slack = parts + length * d_parts, slack + length * d_slack
            if is_predictor:
                centering = (
                    (np.vdot(new_parts, new_slack) / duality_gap) ** 3 * duality_gap / (2 * N)
                )
                correction = (centering - d_parts * d_slack) / slack
        theta, parts, slack = theta + length * d_theta, new_parts, new_slack
    else:
        warn_not_converged("The interior-point method")
    return theta if penalties.any() else _round_to_vertex(A, t, theta)


def _round_to_vertex(A: Array, t: Array, theta: Array) -> Array:
    """The nearby vertex, which interpolates as many examples as θ has entries, if it is optimal."""
    r = np.abs(t - A @ theta)
    basis = np.argpartition(r, min(len(theta), len(t)) - 1)[: len(theta)]
    try:
        vertex = np.linalg.solve(A[basis], t[basis])
    except np.linalg.LinAlgError:
        return theta
    is_close = np.abs(A @ (vertex - theta)).max() <= 1e-6 * np.abs(t).mean()
    return vertex if is_close and np.abs(t - A @ vertex).sum() <= r.sum() else theta
