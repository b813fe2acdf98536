"""Selects the method for an objective, prepares its inputs and checks its result."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._utils.fit_warnings import ConvergenceWarning, warn, warn_not_converged, warn_separable
from ..arrays import Array, Bias
from ..errors import LecturelibError
from ..losses import AbsoluteError, LogisticSquaredError, SoftmaxCrossEntropy, ZeroOne
from ..objective import Objective
from ..regularizers import L1, L2
from . import constants
from .bfgs import RescaledCost, bfgs
from .columns import Columns, LinearOperator, append_ones, map_targets, split_parameters
from .constants import MAX_GRAM_CONDITION, MAX_WEIGHTED_GRAM_CONDITION
from .interior_point import interior_point
from .large.conjugate_gradients import solve_ridge_iteratively
from .large.heuristics import has_strong_penalty, suits_iterative_solver
from .large.lasso import solve_lasso_path
from .large.least_squares import refine_if_needed, solve_by_qr, solve_dual
from .large.proximal_gradient import solve_lasso_iteratively
from .large.row_space import orthogonalize_columns
from .large.scipy_solvers import l_bfgs
from .large.truncated_newton import minimize_large
from .linear_programs import solve_least_absolute_deviations
from .newton import CROSS_ENTROPIES, Iterate, is_separated, line_search, minimize, newton
from .normal_equations import SQUARED_ERRORS, normal_equations
from .proximal_newton import proximal_newton

NO_EXACT_SOLVER_REASONS = {
    ZeroOne: "its cost is piecewise constant (a staircase), and minimizing it is NP-hard",
    LogisticSquaredError: "its cost is not convex, so the result depends on the initial weights",
}
type _Parameterization = tuple[Array, LinearOperator | None]


class Solution(NamedTuple):
    w: Array
    b: Bias
    cost: float | None = None  # None unless the method has already computed it


def solve(objective: Objective) -> Solution:
    """The (w, b) of minimum cost. To read a method, run `ll.solvers.newton??` and so on."""
    loss, regularizer = type(objective.loss), objective.regularizer
    penalty = type(regularizer) if regularizer.lam else L2
    if loss in NO_EXACT_SOLVER_REASONS:
        raise LecturelibError(
            f"{objective.loss!r} has no exact solver: {NO_EXACT_SOLVER_REASONS[loss]}. Pass an "
            "optimizer, such as optimizer=GradientDescent(), or use LogisticCrossEntropy()."
        )
    if penalty not in (L1, L2) and regularizer.has_corners:
        raise LecturelibError(
            f"regularizer={regularizer!r} is not differentiable, and no exact solver uses its "
            "shrink method. Pass an optimizer, such as optimizer=GradientDescent()."
        )

    methods: dict[type, Callable[[Objective, Columns], Solution]] = {}
    if loss in SQUARED_ERRORS:
        methods = {L2: _run_normal_equations, L1: _run_active_set}
    elif loss in CROSS_ENTROPIES:
        methods = {L2: _run_newton, L1: lambda task, _: Solution(*proximal_newton(task))}
    elif loss is AbsoluteError:
        methods = {L2: _run_interior_point, L1: _run_simplex}
    method = methods.get(penalty, _run_bfgs)  # BFGS is for a custom loss or regularizer

    columns = Columns(objective.X, objective.bias)
    w, b, cost = method(objective.on(columns.X, objective.t), columns)
    b = b - w @ columns.offset
    if isinstance(objective.loss, SoftmaxCrossEntropy):
        b = b - b.sum() / len(b)  # softmax depends only on the differences between the biases
    return Solution(w, b, cost)


def _run_normal_equations(objective: Objective, columns: Columns) -> Solution:
    if objective.t.ndim == 1 and suits_iterative_solver(columns.X):
        (t, t_mean), ridge = columns.center(objective.t), columns.N * objective.regularizer.lam
        if (w := solve_ridge_iteratively(columns, t, ridge)) is not None:
            return Solution(w, t_mean - w @ columns.mean)
    if columns.is_wide:
        return Solution(*solve_dual(objective, columns) or solve_by_qr(objective, columns))
    w, b, factor = normal_equations(columns, objective.t, objective.regularizer.lam)
    return Solution(*refine_if_needed(objective, columns, factor, w, b))


def _run_active_set(objective: Objective, columns: Columns) -> Solution:
    (t, t_mean), penalty = columns.center(objective.t), columns.N * objective.regularizer.lam
    is_iterative = t.ndim == 1 and not columns.is_wide and suits_iterative_solver(columns.X)
    if (w := solve_lasso_iteratively(columns, t, penalty) if is_iterative else None) is None:
        w = map_targets(lambda t: solve_lasso_path(columns, t, np.array([penalty]))[0], t)
    return Solution(w, t_mean - w @ columns.mean)


def _run_newton(objective: Objective, columns: Columns) -> Solution:
    (N, D), t, lam = objective.X.shape, objective.t, objective.regularizer.lam
    parameter_count = t[0].size * (min(N, D) + 1)
    is_large = (N + parameter_count) * parameter_count**2 > constants.MAX_EXACT_HESSIAN_FLOPS
    X, to_weights = _reparameterize(columns, lam, is_large)
    task = objective.on(X, t)
    point, step, converged = minimize_large(task) if is_large else minimize(newton, Iterate(task))

    is_diverging = not (is_large and has_strong_penalty(X, lam)) and point.is_diverging(step)
    if lam == 0 and is_separated(point.y - 0.5, t):
        warn_separable()
    elif lam == 0 and is_diverging:
        warn_separable("Some of the examples are")
    elif not converged:
        warn_not_converged("Newton's method")
    elif is_diverging:  # only a short last step is safe without a line search
        point = line_search(point, step)
    step = step * (converged and not is_diverging)
    w, b = point.w + step[..., :-1], point.b + step[..., -1]
    w = to_weights(w) if to_weights else w
    b = b if X is columns.X else b - w @ columns.mean
    cost = point.cost + np.vdot(point.gradient, step) / 2  # its absolute error is about EPS
    return Solution(w, b, cost if cost > 1e-3 else None)


def _reparameterize(columns: Columns, lam: float, is_large: bool) -> _Parameterization:
    """X, or an equivalent centered matrix; and the map back to w if that matrix is rotated."""
    if not columns.is_wide and lam == 0 and not is_large:  # detecting separation needs more digits
        singular_values = np.linalg.svdvals(append_ones(columns.standardize()[0], columns.bias))
        if singular_values.min(initial=np.inf) ** 2 * MAX_WEIGHTED_GRAM_CONDITION >= columns.N:
            return columns.X - columns.mean, None
    elif not columns.is_wide:
        sample = columns.X[:: 16 if is_large else 1]
        is_regularized = np.vdot(sample, sample) < MAX_GRAM_CONDITION * len(sample) * lam
        if is_regularized or columns.compute_condition(columns.N * lam) <= MAX_GRAM_CONDITION:
            return columns.X, None
    return orthogonalize_columns(columns, exact=lam == 0)


def _run_interior_point(objective: Objective, columns: Columns) -> Solution:
    ridge = columns.N * objective.regularizer.lam
    if columns.is_wide and not ridge and (interpolant := solve_dual(objective, columns)):
        return Solution(*interpolant)
    X, to_weights = columns.X - columns.mean, None
    if columns.is_wide or columns.compute_condition(0.0) > MAX_WEIGHTED_GRAM_CONDITION:
        X, to_weights = orthogonalize_columns(columns, exact=True)
    A, (t, t_mean) = append_ones(X, columns.bias), columns.center(objective.t)
    penalties = ridge * (np.arange(A.shape[1]) < X.shape[1])
    w, b = split_parameters(map_targets(lambda t: interior_point(A, t, penalties), t), columns.bias)
    w = to_weights(w) if to_weights else w
    return Solution(w, b + t_mean - w @ columns.mean)


def _run_simplex(objective: Objective, columns: Columns) -> Solution:
    (X, scale), (t, t_mean) = columns.standardize(), columns.center(objective.t)
    A, penalties = append_ones(X, columns.bias), np.zeros(columns.D + columns.bias)
    # The gradient of a standardized column is at most N, so every larger penalty gives w = 0.
    penalties[: columns.D] = columns.N * np.minimum(objective.regularizer.lam / scale, 2)
    theta = map_targets(lambda t: solve_least_absolute_deviations(A, t, penalties), t)
    w, b = split_parameters(theta, columns.bias)
    return Solution(w / scale, b + t_mean - w / scale @ columns.mean)


def _run_bfgs(objective: Objective, columns: Columns) -> Solution:
    cost = RescaledCost(objective, columns)
    best_theta, rng = 0 * cost.l1, np.random.default_rng(0)
    is_small = best_theta.size <= constants.MAX_NUMPY_PARAMETERS
    best_theta = cost.round_to_zero(bfgs(cost, best_theta)) if is_small else l_bfgs(cost)
    if cost.is_stationary(best_theta):
        return Solution(*cost.to_parameters(best_theta))
    # The gradient does not vanish at a nonsmooth minimum. Accept the point if a restart from a
    # perturbed copy ends at the same cost.
    for _ in range(8 if best_theta.size <= constants.MAX_BFGS_PARAMETERS else 0):
        start = best_theta + 1e-2 * np.abs(best_theta).max() * rng.normal(size=best_theta.shape)
        candidate = cost.round_to_zero(bfgs(cost, start))
        best_cost, candidate_cost = cost(best_theta)[0], cost(candidate)[0]
        best_theta = candidate if candidate_cost < best_cost else best_theta
        if abs(candidate_cost - best_cost) <= 1e-9 * abs(best_cost):
            return Solution(*cost.to_parameters(best_theta))
    warn(
        f"BFGS did not converge on loss={objective.loss!r}. The cost may have no minimum, or not "
        "be smooth enough: try a stronger regularizer, or optimizer=GradientDescent(...).",
        ConvergenceWarning,
    )
    return Solution(*cost.to_parameters(best_theta))
