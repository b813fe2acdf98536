"""The lasso, with exact zeros: minimize ½wᵀHw − cᵀw + Σ_j λ_j |w_j|, where H = XᵀX and c = Xᵀt."""

import numpy as np

from ..arrays import Array
from .cholesky import solve_symmetric
from .constants import EPS, WEIGHT_TOLERANCE


class Quadratic:
    """The smooth part of the cost, ½wᵀHw − cᵀw."""

    def __init__(self, H: Array, c: Array) -> None:
        self.H, self.c, self.rank = H, c, len(c)
        self.norms = np.sqrt(np.abs(H.diagonal()))  # the norms of the columns of X

    def compute_gradient(self, w: Array) -> Array:
        return np.asarray(self.H @ w - self.c)

    def bound_rounding_error(self, w: Array) -> Array:
        """An upper bound on the rounding error in each entry of the gradient."""
        return np.asarray(4 * EPS * (self.norms * (np.abs(w) @ self.norms) + np.abs(self.c)))

    def restrict(self, indices: Array) -> "Quadratic":
        return Quadratic(self.H.take(indices, 0).take(indices, 1), self.c[indices])

    def solve(self, v: Array) -> Array:
        return solve_symmetric(self.H, v)

    def compute_curvature(self, steps: Array) -> Array:
        """sᵀHs for each row s."""
        return np.asarray(np.vecdot(steps @ self.H, steps))


def active_set(problem: Quadratic, lam: Array, w: Array) -> tuple[Array, bool]:
    """The minimizer, starting from w, and whether the method converged.

    With the signs of the non-zero (active) weights fixed, the problem is a linear system. So
    activate the weights whose gradient exceeds λ, solve, drop those that reach zero, and repeat.
    """
    w, stall_count = w.copy(), 0
    for iteration in range(100 + 10 * len(w)):
        gradient, signs = problem.compute_gradient(w), np.sign(w)
        is_active = (signs != 0) | (lam == 0)
        excess = np.abs(gradient + lam * signs) - lam * (~is_active + WEIGHT_TOLERANCE / 10)
        is_violated = (excess > problem.bound_rounding_error(w)) & (problem.norms > 0)
        active_count = int(np.count_nonzero(is_active))
        if stall_count == 3 or ((iteration or not active_count) and not is_violated.any()):
            return w, True
        entering_indices = (is_violated & ~is_active).nonzero()[0]
        limit = min(max(active_count, 30), max(problem.rank - active_count, 0) // 2 + 10)
        # most would be dropped again: take the largest violations
        if len(entering_indices) > limit:
            entering_indices = entering_indices[
                np.argsort(-excess[entering_indices] / problem.norms[entering_indices])[:limit]
            ]
        signs[entering_indices], is_active[entering_indices] = (
            -np.sign(gradient[entering_indices]),
            True,
        )
        active_indices = is_active.nonzero()[0]
        previous_w = w[active_indices]
        w[active_indices] = solve_with_signs(
            problem.restrict(active_indices), lam[active_indices], previous_w, signs[active_indices]
        )
        same_signs = (np.sign(w[active_indices]) == np.sign(previous_w)).all()
        stall_count = stall_count + 1 if same_signs else 0
    return w, False


def solve_with_signs(problem: Quadratic, lam: Array, w: Array, signs: Array) -> Array:
    """The minimizer over weights that retain their sign, or reach zero and stay there."""
    signs, free_indices = signs * (lam > 0), np.arange(len(w))
    while len(free_indices):
        gradient, step = problem.compute_gradient(w) + lam * signs, np.zeros(len(w))
        subproblem = problem if len(free_indices) == len(w) else problem.restrict(free_indices)
        step[free_indices] = -subproblem.solve(gradient[free_indices])
        crossing = (w + step) * signs < 0
        if not crossing.any():
            return w + step
        if w[crossing].all():
            # The first zero crossing always lowers the cost; a later one may drop more weights.
            breakpoints = np.divide(-w, step, out=np.full(len(w), np.inf), where=crossing)
            sizes = np.append(np.sort(breakpoints[crossing])[:: crossing.sum() // 8 + 1], 1.0)
            has_crossed, steps = breakpoints <= sizes[:, None], sizes[:, None] * step
            steps = np.where(has_crossed, -w, steps)
            w = w + steps[np.argmin(steps @ gradient + 0.5 * problem.compute_curvature(steps))]
        free_indices = free_indices[~(crossing & (w == 0))[free_indices]]
    return w
