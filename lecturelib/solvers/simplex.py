"""Absolute error with L1, by the simplex method.

The penalty λ|θ_j| is one more absolute error: that of an example with x = e_j and t = 0, with the
weight λ. Some optimal θ interpolates as many examples as it has entries.
"""

import numpy as np

from ..arrays import Array
from .constants import EPS, WEIGHT_TOLERANCE


def simplex(
    A: Array, t: Array, penalties: Array, reward: Array | float = 0.0
) -> tuple[Array, bool]:
    """The θ that minimizes Σ|t − Aθ| + Σ_j penalties_j |θ_j| − reward·θ, and whether it converged.

    The basis is the set of interpolated examples. Each pivot removes one, follows that edge while
    the cost decreases, and adds the example at which it stops.
    """
    (N, P), noise = A.shape, WEIGHT_TOLERANCE / 100 * np.abs(t).mean()
    A, t, weights = np.vstack([A, np.eye(P)]), np.append(t, np.zeros(P)), np.r_[[1] * N, penalties]
    # A random perturbation of t avoids degenerate vertices, and so cycling.
    noisy_t = t + noise * np.r_[np.random.default_rng(0).normal(size=N), np.zeros(P)]
    basis, signs = np.arange(N, N + P), np.sign(noisy_t)  # the signs of the residuals
    for _ in range(100 + 100 * P):
        edges = np.linalg.inv(A[basis])  # in the basis, column k changes only residual k
        descent = (weights * signs) @ A + reward
        error = 100 * EPS * ((weights * abs(signs)) @ abs(A) + np.abs(reward)) @ abs(edges)
        cost_decreases = np.abs(descent @ edges) - weights[basis] * (1 + WEIGHT_TOLERANCE) - error
        if not (cost_decreases > 0).any():
            theta = np.linalg.solve(A[basis], t[basis])
            theta[basis[basis >= N] - N] = 0
            return np.where(np.abs(theta) < noise / 100, 0.0, theta), True
        k = np.argmax(cost_decreases / np.linalg.norm(edges, axis=0))
        direction = np.sign(descent @ edges[:, k])
        rates = signs * (A @ edges[:, k]) * direction  # how fast each residual shrinks
        order = np.flatnonzero(rates > WEIGHT_TOLERANCE / 100 * np.abs(edges[:, k]).max())
        distances = (signs * (noisy_t - A @ (edges @ noisy_t[basis])))[order] / rates[order]
        order = order[np.argsort(distances)]
        crossed_count = np.searchsorted(np.cumsum(2 * (weights * rates)[order]), cost_decreases[k])
        if crossed_count == len(order):
            break
        signs[order[:crossed_count]] *= -1
        signs[basis[k]], basis[k], signs[order[crossed_count]] = -direction, order[crossed_count], 0
    return np.zeros(P), False
