"""Logistic and softmax regression, plain or with L2, by Newton's method."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..losses import LogisticCrossEntropy, SoftmaxCrossEntropy
from ..objective import Objective, scores
from . import constants
from .cholesky import solve_symmetric
from .columns import split_rows
from .constants import COST_FLOOR, COST_TOLERANCE, EPS, LOOSE_COST_TOLERANCE, MAX_NEWTON_ITERATIONS

CROSS_ENTROPIES = (LogisticCrossEntropy, SoftmaxCrossEntropy)


class Iterate:
    """Parameters θ = [w, b], a row for each class, with the probabilities y, cost and gradient."""

    def __init__(self, objective: Objective, theta: Array | None = None) -> None:
        X, t, regularizer = objective.X, objective.t, objective.regularizer
        if theta is None:  # start from w = 0, and the bias that predicts the class frequencies
            theta, p = np.zeros((*t.shape[1:], X.shape[1] + 1)), t.sum(axis=0) / len(t)
            theta[..., -1] = objective.bias * np.log(p / p.max() if p.ndim else p / (1 - p))
        self.objective, self.theta, self.w, self.b = objective, theta, theta[..., :-1], theta.T[-1]
        self.y, total, self.gradient = np.empty_like(t), 0.0, np.zeros(theta.shape)
        for rows in split_rows(len(X), 16 * t[0].size + X.shape[1] // 4):
            z = scores(X[rows], self.w, self.b)
            self.y[rows] = y = objective.loss.probability(z)
            # −log y_t = (z_max − z_t) − log y_max reuses y. A product of 32 y_max cannot underflow.
            if z.ndim == 1:
                margin, y_max = z @ ((z > 0) - t[rows]), np.maximum(y, 1 - y)
            else:
                margin, y_max = (z.max(axis=1) - (z * t[rows]).sum(axis=1)).sum(), y.max(axis=1)
            total += margin - np.log(np.multiply.reduceat(y_max, np.arange(0, len(z), 32))).sum()
            residuals = (y - t[rows]).T / len(t)
            self.gradient[..., :-1] += residuals @ X[rows]
            self.gradient[..., -1] += residuals.sum(axis=-1) * objective.bias
        self.cost = float(total) / len(t) + objective.penalty(self.w)
        self.gradient[..., :-1] += regularizer.lam * regularizer.gradient(self.w)

    def is_diverging(self, step: Array) -> bool:
        """Whether a final `step` changes the scores, as it does if the cost has no minimum."""
        X, z = self.objective.X, scores(self.objective.X, self.w, self.b)
        if max(z.max(), -z.min()) < constants.SATURATED_SCORE:
            return False
        for rows in split_rows(*X.shape):
            changes = np.abs(scores(X[rows], step[..., :-1], step[..., -1]))
            if (changes > constants.SCORE_TOLERANCE * (1 + np.abs(z[rows]) / 100)).any():
                return True
        return False


def newton(point: Iterate) -> Array:
    """The step −H⁻¹∇J. `minimize` repeats θ ← θ + step, with a line search, until convergence."""
    step = -solve_symmetric(compute_hessian(point), point.gradient.ravel())
    return step if point.theta.ndim == 1 else center_classes(step.reshape(point.theta.shape))


def minimize(
    method: Callable[[Iterate], Array | None],
    point: Iterate,
    max_steps: int = MAX_NEWTON_ITERATIONS,
) -> tuple[Iterate, Array, bool]:
    """The last point, the step from it, and whether `method` converged."""
    is_penalized, previous_decrement, previous_cost = (
        point.objective.regularizer.lam > 0,
        0.0,
        np.inf,
    )
    while (step := method(point)) is not None:
        max_steps -= 1
        if not max_steps or (not is_penalized and is_separated(point.y - 0.5, point.objective.t)):
            return point, step, False
        decrement = -float(np.vdot(point.gradient, step))  # twice the predicted decrease in cost
        # With a penalty a minimum exists, and the decrements converge superlinearly near it.
        ratio = (
            decrement / previous_decrement if is_penalized and decrement < previous_decrement else 1
        )
        scale = point.cost + COST_FLOOR
        if (
            ratio * decrement <= COST_TOLERANCE * scale
            or 0 < previous_decrement <= decrement < 4 * EPS
        ):
            return point, step, True
        is_close = decrement <= LOOSE_COST_TOLERANCE * scale
        is_stalled = (
            is_close
            and not is_penalized
            and 0 < constants.STALL_RATIO * previous_decrement < decrement
        )
        if is_stalled or (point.cost >= previous_cost and previous_decrement <= decrement):
            return point, step, is_close  # rounding errors prevent further progress
        if is_penalized and not point.w.any():
            # The first step is a least-squares fit whose R² is the decrement per class. Dividing
            # by 1 − R² gives linear discriminant analysis, which is nearer the minimum.
            step = step / max(1 - decrement / max(point.b.size - 1, 1), 0.3)
        previous_decrement, previous_cost, point = decrement, point.cost, line_search(point, step)
    return point, 0 * point.theta, False


def compute_hessian(point: Iterate, active_columns: Array | slice = slice(None)) -> Array:
    """(1/N) Σ_i y_i (1 − y_i) x_i x_iᵀ + λI, where x holds the `active_columns` and a 1 for b.

    Under softmax it has a block for each pair of classes: −(1/N) Σ_i y_ij y_ik x_i x_iᵀ.
    """
    objective, N = point.objective, len(point.y)
    K, P = objective.t[0].size, point.w[..., active_columns].shape[-1] + 1
    H = np.zeros((K * P, K * P))
    for rows in split_rows(N, K * P, 2 * K * P):
        y = point.y[rows].T
        weights = np.sqrt(y * (1 - y))[None] if K == 1 else y
        M = np.empty((K, P, weights.shape[1]))
        np.multiply(weights[:, None], objective.X[rows, active_columns].T, out=M[:, :-1])
        M[:, -1] = weights * objective.bias
        M = M.reshape(K * P, -1)
        H += M @ M.T
    H /= N if K == 1 else -N
    blocks = H.reshape(K, P, K, P)
    if K > 1:
        diagonal = np.einsum("jajb->jab", blocks)
        diagonal[:] = 0
        diagonal[:] = -blocks.sum(axis=2)  # because 1 − y_j is the sum of the other y_k
    if not objective.regularizer.has_corners:
        np.einsum("jaja->ja", blocks)[:, :-1] += objective.regularizer.lam
    return H


def line_search(point: Iterate, step: Array, decrement: float | None = None) -> Iterate:
    """Halve the step until the Armijo condition holds, up to rounding errors."""
    decrement = decrement or -float(np.vdot(point.gradient, step))
    rounding_error = EPS * (1 + 50 * point.cost)
    for halving_count in range(60):
        length = 0.5**halving_count
        trial = Iterate(point.objective, point.theta + length * step)
        if trial.cost <= point.cost + rounding_error - 1e-4 * length * decrement:
            return trial
        del trial  # so that at most two arrays y are allocated
    return point


def center_classes(v: Array) -> Array:
    """Subtract the mean over classes from a step or gradient: softmax is invariant to it."""
    return v - v.sum(axis=0) / len(v) if v.ndim == 2 else v


def is_separated(z: Array, t: Array) -> bool:
    """Whether the scores z classify every example correctly, with no ties."""
    if z.ndim == 1:
        return bool(((2 * t - 1) * z > 0).all())
    return bool(np.count_nonzero(z >= np.vecdot(z, t)[:, None]) == len(z))  # only the true classes
