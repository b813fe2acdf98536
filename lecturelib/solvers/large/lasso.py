"""The lasso along a path of λ, and where XᵀX is too large to form or too inaccurate."""

from itertools import islice

import numpy as np

from ..._utils.fit_warnings import warn_not_converged
from ...arrays import Array
from .. import constants
from ..active_set import Quadratic, active_set, solve_with_signs
from ..cholesky import QR, Cholesky
from ..columns import Columns
from ..constants import DAMPING, EPS, MAX_GRAM_CONDITION, WEIGHT_TOLERANCE
from .heuristics import is_well_conditioned, make_gram_operator
from .proximal_gradient import proximal_gradient
from .row_space import compute_r_factor


def solve_lasso_path(columns: Columns, t: Array, penalties: Array) -> Array:
    """Weights for one centered target, a row for each Nλ, warm-started from the next larger one."""
    if columns.is_wide:
        problem: Quadratic = WideLeastSquares(columns, t)
    else:
        problem = Quadratic(columns.gram, columns.correlate(t))
        problem.norms = columns.norms
    is_estimable = columns.is_wide or (columns.D > 40 and is_well_conditioned(columns.X))
    R = None  # the QR factor, computed only if XᵀX is too inaccurate
    W, w, previous_penalty = np.zeros((len(penalties), columns.D)), np.zeros(columns.D), np.inf
    derivative = np.zeros(columns.D)  # ∂w/∂(Nλ), which is constant until the active set changes
    for i in np.argsort(-penalties):
        lam, previous_w = np.full(columns.D, penalties[i]), w
        if penalties[i] > previous_penalty / 2:
            w = w + derivative * (penalties[i] - previous_penalty)
            w[w * previous_w <= 0] = 0
        elif previous_penalty == np.inf and is_estimable:
            w, previous_penalty = _estimate_solution(problem, penalties[i])
        if isinstance(problem, WideLeastSquares):
            w, is_accurate = _solve_by_continuation(problem, w, previous_penalty, penalties[i])
        else:
            w, converged = active_set(problem, lam, w)
            is_accurate = converged and _is_gram_accurate(problem, w, penalties[i])
        if not is_accurate:
            R = compute_r_factor(columns, t) if R is None else R
            w, converged = active_set(LeastSquares(R[:, :-1], R[:, -1]), lam, w)
            if not converged:
                warn_not_converged("The lasso solver")
        derivative = (
            (w - previous_w) / (penalties[i] - previous_penalty or np.inf) * previous_w.any()
        )
        W[i], previous_penalty = w, penalties[i]
    return W


@np.errstate(all="ignore")  # after an overflow, the estimate is w = 0
def _estimate_solution(problem: Quadratic, penalty: float) -> tuple[Array, float]:
    """A start for `active_set` with nearly the right signs, and the Nλ to which it belongs."""
    w, norms = np.zeros(len(problem.norms)), problem.norms
    gradient = initial_gradient = problem.compute_gradient(w)
    level = np.abs(initial_gradient).max(initial=0)
    penalty, repeats = max(penalty, constants.MIN_PROXIMAL_PENALTY * level), 3 * (penalty < level)
    while repeats:
        if isinstance(problem, WideLeastSquares):  # decrease λ in stages, each on a working set
            level = max(0.4 * level, penalty)
            priority = np.where(w != 0, np.inf, (np.abs(gradient) - level) / norms)
            active_indices = np.argsort(-priority)[: np.count_nonzero(w) + problem.rank // 2]
            multiply = make_gram_operator(
                problem.X[:, active_indices].astype(np.float32), may_form_gram=False
            )
            diagonal, max_steps = norms[active_indices] ** 2, 50 if level == penalty else 10
        else:
            level, repeats, active_indices, multiply = penalty, 1, np.arange(len(w)), problem.H.dot
            diagonal, max_steps = problem.H.diagonal() + EPS * norms**2 + (norms == 0), 60
        steps = proximal_gradient(
            multiply, diagonal, level, w[active_indices], gradient[active_indices]
        )
        for iterate, _, _ in islice(steps, 2, max_steps, 3):
            is_stable, w[active_indices] = (
                (np.sign(iterate) == np.sign(w[active_indices])).all(),
                iterate,
            )
            if is_stable:
                break
        gradient = problem.compute_gradient(w)
        if level == penalty:
            repeats = (repeats - 1) * (np.abs(gradient[w == 0]) > penalty).any()
    cost = w @ (gradient + initial_gradient) / 2 + penalty * np.abs(w).sum()
    return (w, penalty) if cost < 0 else (np.zeros(len(w)), np.inf)


class LeastSquares(Quadratic):
    """The smooth part of the cost as ½‖Xw − t‖². It never forms XᵀX."""

    def __init__(self, X: Array, t: Array) -> None:
        self.X, self.t, self.rank = X, t, min(X.shape)
        self.norms = np.sqrt(np.einsum("ij,ij->j", X, X))

    def compute_gradient(self, w: Array) -> Array:
        return np.asarray((self.X @ w - self.t) @ self.X)

    def bound_rounding_error(self, w: Array) -> Array:
        return np.asarray(4 * EPS * self.norms * np.linalg.norm(self.t))

    def restrict(self, indices: Array) -> Quadratic:
        return LeastSquares(self.X[:, indices], self.t)

    def solve(self, v: Array) -> Array:
        return QR(np.vstack([self.X, np.diag(DAMPING * self.norms)])).solve(v)

    def compute_curvature(self, steps: Array) -> Array:
        return np.asarray(np.sum((steps @ self.X.T) ** 2, axis=-1))


class WideLeastSquares(LeastSquares):
    """For a wide X: XᵀX is formed only for the active columns."""

    def __init__(self, columns: Columns, t: Array) -> None:
        super().__init__(np.subtract(columns.X, columns.mean, order="F"), t)
        self.rank = columns.N - columns.bias

    def bound_rounding_error(self, w: Array) -> Array:
        return np.asarray(4 * EPS * self.norms * (np.linalg.norm(self.t) + abs(w) @ self.norms))

    def restrict(self, indices: Array) -> Quadratic:
        X = self.X[:, indices]
        return Quadratic(X.T @ X, self.t @ X)


def _is_gram_accurate(problem: Quadratic, w: Array, penalty: float) -> bool:
    """Whether the rounding errors in XᵀX are too small, relative to `penalty`, to affect w."""
    error = problem.bound_rounding_error(w).max(initial=0)
    if error < WEIGHT_TOLERANCE * penalty:
        return True
    active_indices = np.flatnonzero(w)
    condition = Cholesky(problem.restrict(active_indices).H).estimate_condition(
        problem.norms[active_indices]
    )
    has_all_active = error < 1e-4 * penalty or w.all()
    return bool(has_all_active and condition < MAX_GRAM_CONDITION)


def _solve_by_continuation(
    problem: WideLeastSquares, w: Array, previous_penalty: float, penalty: float
) -> tuple[Array, bool]:
    """Solve at Nλ = `penalty` from the solution w at `previous_penalty`; also return is_accurate.

    Decreasing λ in stages keeps the active set smaller than the number of rows.
    """
    level = previous_penalty if w.any() else np.abs(problem.compute_gradient(w)).max()
    min_norm = problem.norms.min(initial=np.inf, where=problem.norms > 0)
    min_level = min(constants.MIN_RELATIVE_L1 * min_norm * float(np.linalg.norm(problem.t)), level)
    while (level := 0.4 * level) > max(penalty, min_level):
        w, _ = active_set(problem, np.full(len(w), level), w)
    if penalty < min_level:
        w, converged = active_set(problem, np.full(len(w), min_level), w)
        active_indices = w.nonzero()[0]
        # these interpolate t, so no other enters
        if converged and len(active_indices) == problem.rank:
            square, lam = (
                LeastSquares(problem.X[:, active_indices], problem.t),
                np.full(len(active_indices), penalty),
            )
            w[active_indices] = solve_with_signs(
                square, lam, w[active_indices], np.sign(w[active_indices])
            )
            return w, True
    w, converged = active_set(problem, np.full(len(w), penalty), w)
    return w, converged and _is_gram_accurate(problem, w, penalty)
