"""Newton's method for a large classifier, with each step found by conjugate gradients.

They need only products with the Hessian, for which float32 is enough: the gradient, which
determines the minimizer, stays in float64. An approximate Hessian is the preconditioner.
"""

from itertools import islice

import numpy as np

from ...arrays import Array
from ...objective import Objective
from .. import constants
from ..columns import Columns, LinearOperator, factor_weighted_gram, split_rows
from ..constants import COST_FLOOR, COST_TOLERANCE, MAX_FORCING_TERM, MAX_GRAM_CONDITION
from ..newton import Iterate, center_classes, is_separated, line_search, minimize, newton
from .conjugate_gradients import conjugate_gradients
from .heuristics import estimate_factoring_cost, has_strong_penalty, is_well_conditioned


@np.errstate(all="ignore")  # float32 overflow stops the progress, and exact steps take over
def minimize_large(objective: Objective) -> tuple[Iterate, Array, bool]:
    """`minimize` by truncated steps, followed by exact ones unless convergence is certain."""
    stride, t = _choose_stride(objective), objective.t
    start = _compute_warm_start(objective, stride)
    point, step, converged = minimize(TruncatedNewton(objective, stride), start)
    if lam := objective.regularizer.lam:
        has_certified_optimum = converged and has_strong_penalty(objective.X, lam)
    else:
        has_certified_optimum = (
            point.is_diverging(step) if converged else is_separated(point.y - 0.5, t)
        )
    if has_certified_optimum or step.size > constants.MAX_HESSIAN_PARAMETERS:
        return point, step, converged
    # Inexact steps can miss a very flat direction. With a penalty, ‖∇J‖²/λ bounds the error.
    point = line_search(point, step)
    tolerance = constants.LOOSE_COST_TOLERANCE * lam * point.cost
    if converged and np.vdot(point.gradient, point.gradient) < tolerance:
        return point, 0 * step, True
    return minimize(newton, point)


class TruncatedNewton:
    """Like `newton`, but it returns None once exact steps would have been faster."""

    def __init__(self, objective: Objective, stride: int = 1) -> None:
        X, (N, D), self.stride = objective.X, objective.X.shape, stride
        hessian_cost = estimate_factoring_cost(N, objective.t[0].size * (D + 1), N)
        self.budget = 50 + int(constants.TYPICAL_NEWTON_ITERATIONS * hessian_cost)
        self.refresh_count = 5 + estimate_factoring_cost(N, D + 1, N // stride)
        self.count = 0 if is_well_conditioned(X) else self.budget  # of the last step's iterations
        diagonal = np.append(np.full(D, np.vdot(X[:20], X[:20]) / X[:20].size), 1)
        self.precondition: LinearOperator = lambda v: v / diagonal
        is_copied = X.size <= constants.MAX_FLOAT32_COPY_SIZE  # column-major is faster for small D
        self.X = X.astype(np.float32, order="F" if D < 16 else "K") if is_copied else X

    def __call__(self, point: Iterate) -> Array | None:
        if self.count > self.refresh_count:
            self.precondition = _make_preconditioner(point, self.stride)
        g, scale = center_classes(point.gradient), point.cost + COST_FLOOR
        iterates = conjugate_gradients(make_hessian_operator(point, self.X), -g, self.precondition)
        initial_decrement = float(np.vdot(g, self.precondition(g))) / scale
        for count, (step, error) in enumerate(islice(iterates, self.budget), start=1):
            if not (decrement := -float(np.vdot(g, step)) / scale) > 0:
                break
            forcing_term = min(MAX_FORCING_TERM, max(decrement**0.75, COST_TOLERANCE / decrement))
            # `initial_decrement` may be badly scaled
            if error / scale <= forcing_term * min(initial_decrement, decrement):
                self.count, self.budget = count, self.budget - count
                return step
        return None


def make_hessian_operator(point: Iterate, X: Array) -> LinearOperator:
    """v ↦ Hv for the Hessian H at `point`, to float32 accuracy."""
    objective, N = point.objective, len(X)
    penalties = np.append(np.full(X.shape[1], N * objective.regularizer.lam), 0)
    batches = ((X[rows], point.y[rows].T) for rows in split_rows(N, point.theta.size // 4))
    blocks = [(A, (y * (1 - y) if y.ndim == 1 else y).astype(np.float32)) for A, y in batches]

    def multiply_by_hessian(v: Array) -> Array:
        total, v = penalties * v, v.astype(X.dtype)
        for A, weights in blocks:
            dy = v[..., :-1] @ A.T
            dy += v[..., -1:]
            dy *= weights
            for _ in range(2 if dy.ndim == 2 else 0):  # the second corrects rounding at y ≈ 1
                dy -= weights * dy.sum(axis=0)
            total[..., :-1] += dy @ A
            total[..., -1] += dy.sum(axis=-1) if objective.bias else 0
        return center_classes(total) / N

    return multiply_by_hessian


def _make_preconditioner(point: Iterate, stride: int) -> LinearOperator:
    """The inverse of the Hessian's diagonal blocks, one per class. At w = 0 they are shared."""
    objective, X, D = point.objective, point.objective.X[::stride], point.w.shape[-1]
    y = point.y[::stride].reshape(len(X), -1).T
    weights = y * (1 - y) / len(X)
    weights = weights if point.w.any() else weights.mean(axis=0, keepdims=True)
    A = np.column_stack([X, np.full(len(X), objective.bias)])
    penalties = np.append(np.full(D, objective.regularizer.lam), 0)
    inverses = np.array([factor_weighted_gram(A, row, penalties).inverse for row in weights])
    return lambda v: center_classes((v[..., None, :] @ inverses @ inverses.mT).reshape(v.shape))


def _compute_warm_start(objective: Objective, stride: int) -> Iterate:
    """The result of a few steps on every `stride`-th row, if it lowers the cost on all rows."""
    if stride >= constants.MIN_WARM_START_STRIDE:
        sample = objective.on(objective.X[::stride].copy(), objective.t[::stride].copy(order="F"))
        point, step, _ = minimize(TruncatedNewton(sample), zero := Iterate(sample), max_steps=2)
        if (start := Iterate(objective, point.theta + step)).cost < zero.cost:
            return start
    return Iterate(objective)


def _choose_stride(objective: Objective) -> int:
    """The stride of a representative sample of rows; 1 if a sample would miss a sparse column."""
    (N, D), lam = objective.X.shape, objective.regularizer.lam
    if (stride := N // (1000 + constants.SAMPLE_ROWS_PER_COLUMN * D)) < 2:
        return 1
    sample = Columns(objective.X[:: 3 * stride].copy(), objective.bias)
    is_complete = lam > 0 or sample.gram.diagonal().all()
    is_usable = is_complete and sample.compute_condition(sample.N * lam) < MAX_GRAM_CONDITION
    return stride if is_usable else 1
