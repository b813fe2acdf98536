"""Warn if the final iterate of a descent is not a minimum."""

import warnings

import numpy as np

from .. import solvers
from .._utils.fit_warnings import (
    ConvergenceWarning,
    DivergenceWarning,
    FitWarning,
    warn,
    warn_separable,
)
from ..arrays import Array, Bias
from ..history import History
from ..losses import LogisticSquaredError, ZeroOne
from ..objective import Objective, scores
from ..solvers.newton import CROSS_ENTROPIES, is_separated

SAMPLE_ROW_COUNT = 2000  # enough to estimate the covariance of the columns
MAX_WHITENED_COLUMN_COUNT = 500
MAX_EXACT_SOLVE_SIZE = 500_000  # rows × weights; a larger solve could cost more than the descent


def warn_overflow(history: History) -> None:
    """Report that the returned weights are not the last iterate, which was not finite."""
    warn(
        "Descent diverged: the cost overflowed, so the model keeps the weights from after "
        f"{history.step[-1]} updates. The learning rate is too large: lower it, or standardize "
        "the features.",
        DivergenceWarning,
    )


def check_convergence(objective: Objective, history: History, stochastic: bool) -> None:
    w, b = history.w[-1], history.b[-1]
    initial_cost, final_cost = history.cost[0], history.cost[-1]
    relative_tolerance = 0.05 if stochastic else 0.01  # SGD fluctuates around the minimum
    tolerance = relative_tolerance * abs(final_cost) + 1e-6 * abs(initial_cost) + 1e-24
    is_unpenalized = objective.regularizer.lam == 0
    z = scores(objective.X, w, b)
    if isinstance(objective.loss, ZeroOne):
        warn(
            "The 0-1 loss is flat on both sides of its jump, so its gradient is zero and "
            + (
                "descent did not move"
                if is_unpenalized
                else "descent follows the regularizer alone"
            )
            + ". Use a smooth surrogate loss.",
            ConvergenceWarning,
        )
    elif history.diverged or final_cost > initial_cost + tolerance:
        warn(
            "Descent diverged: the cost rose instead of falling. The learning rate is too large: "
            "try one 10 times smaller, or standardize the features.",
            DivergenceWarning,
        )
    elif (
        is_unpenalized
        and isinstance(objective.loss, (*CROSS_ENTROPIES, LogisticSquaredError))
        and is_separated(z, objective.t)
    ):
        warn_separable()
    elif _can_reduce_cost(final_cost, tolerance, objective, w, b, z):
        is_oscillating = (np.diff(history.cost[len(history) // 2 :]) > 0).any()
        warn(
            "Descent stopped before it converged: the cost can still fall. "
            + (
                "It goes up and down, so lower or decay the learning rate."
                if is_oscillating
                else "Run for longer, raise the learning rate, or standardize the features."
            ),
            ConvergenceWarning,
        )


def _can_reduce_cost(
    cost: float, margin: float, objective: Objective, w: Array, b: Bias, z: Array
) -> bool:
    """Whether weights can be found whose cost is below `cost - margin`."""
    target_cost = cost - margin
    scaled_costs = (objective.cost_at(scale * z, scale * w) for scale in (0.98, 0.9, 0.7, 0.4))
    return (
        _has_descent_step(cost, margin, objective, w, b, z)
        or any(scaled_cost < target_cost for scaled_cost in scaled_costs)  # after an overshoot
        or (
            len(z) * w.size <= MAX_EXACT_SOLVE_SIZE
            and _compute_minimum_cost(objective) < target_cost
        )
    )


def _compute_minimum_cost(objective: Objective) -> float:
    """The cost of the exact solution, or infinity if there is no exact solver."""
    try:
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            solution = solvers.solve(objective)
    except ValueError:
        return np.inf
    return objective.cost(solution.w, solution.b)


def _has_descent_step(
    cost: float, margin: float, objective: Objective, w: Array, b: Bias, z: Array
) -> bool:
    """Whether a line search along the preconditioned gradient lowers the cost by `margin`."""
    X, regularizer = objective.X, objective.regularizer
    dw, db = objective.gradient_at(z, w)
    if regularizer.has_corners:  # use the gradient mapping of a small proximal step
        step_size = 1e-6 * (np.abs(w).max(initial=0) or 1.0) / (np.abs(dw).max(initial=0) or 1.0)
        dw = (w - regularizer.shrink(w - step_size * dw, step_size * regularizer.lam)) / step_size
    mean = X.mean(axis=0) * objective.bias
    sample = X[:: max(1, len(X) // SAMPLE_ROW_COUNT)] - mean
    variance = np.mean(sample**2, axis=0)
    damping = 1e-10 * variance + regularizer.lam * (not regularizer.has_corners) + (variance == 0)
    centered_gradient = dw - np.multiply.outer(db, mean)
    if X.shape[1] <= MAX_WHITENED_COLUMN_COUNT and not regularizer.has_corners:
        step_w = np.linalg.solve(
            sample.T @ sample / len(sample) + np.diag(damping), centered_gradient.T
        ).T
    else:
        step_w = centered_gradient / (variance + damping)
    step_b = db - step_w @ mean
    step_z = scores(X, step_w, step_b)
    decrement = np.vdot(dw, step_w) + np.vdot(db, step_b)
    if not decrement > 0:
        return False
    # By convexity no shorter step can lower the cost enough, except on a nonconvex plateau.
    target_cost, step_length = cost - margin, min(margin / decrement, 1 / np.abs(step_z).max())
    previous_cost = cost
    for _ in range(60):
        step_length *= 2
        cost = objective.cost_at(z - step_length * step_z, w - step_length * step_w)
        if cost < target_cost or not cost <= previous_cost:
            return bool(cost < target_cost)
        previous_cost = cost
    return False
