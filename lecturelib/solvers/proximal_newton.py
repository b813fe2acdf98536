"""Logistic and softmax regression with L1."""

import numpy as np

from .._utils.fit_warnings import warn_not_converged
from ..arrays import Array, Bias
from ..objective import Objective
from .active_set import Quadratic, active_set
from .constants import COST_FLOOR, COST_TOLERANCE, LOOSE_COST_TOLERANCE, MAX_PROXIMAL_ITERATIONS
from .newton import Iterate, center_classes, compute_hessian, line_search


def proximal_newton(objective: Objective) -> tuple[Array, Bias]:
    """Newton's method, where each step minimizes the quadratic model plus λ‖w‖₁: a small lasso."""
    point = Iterate(objective)
    penalties = np.zeros(point.theta.shape)
    penalties[..., :-1] = objective.regularizer.lam
    for _ in range(MAX_PROXIMAL_ITERATIONS):
        gradient = center_classes(point.gradient)
        working_set = _select_working_set(point.w, gradient[..., :-1], objective.regularizer.lam)
        H, entries = compute_hessian(point, working_set), (..., np.append(working_set, -1))
        H.flat[:: len(H) + 1] *= 1 + 1e-10  # the softmax Hessian is singular
        theta, g, lam = (v[entries].ravel() for v in (point.theta, gradient, penalties))
        minimizer, _ = active_set(Quadratic(H, H @ theta - g), lam, theta)
        decrement = g @ (theta - minimizer) + lam @ (np.abs(theta) - np.abs(minimizer))
        step = np.zeros_like(point.theta)
        step[entries] = (minimizer - theta).reshape(step[entries].shape)
        if decrement <= COST_TOLERANCE * (point.cost + COST_FLOOR):
            return point.w + step[..., :-1], point.b + step[..., -1]
        point = line_search(point, step, decrement)
    if not decrement <= LOOSE_COST_TOLERANCE * (point.cost + COST_FLOOR):
        warn_not_converged("Newton's method")
    return point.w, point.b


def _select_working_set(w: Array, gradient: Array, lam: float) -> Array:
    """The columns with non-zero weights, and the others whose gradient most exceeds λ."""
    is_active = np.abs(np.atleast_2d(w)).max(axis=0) > 0
    excess = np.where(is_active, 0, np.atleast_2d(np.abs(gradient)).max(axis=0) - lam)
    candidates = np.argsort(-excess)[: max(50, is_active.sum() // 2)]
    is_active[candidates[excess[candidates] > 0]] = True
    return np.flatnonzero(is_active)
