"""Ridge and the lasso at many values of λ, and on many folds, sharing factorizations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..objective import Objective
from ..regularizers import L1, L2, Regularizer
from .columns import Columns, map_targets
from .constants import MAX_GRAM_CONDITION
from .dispatch import solve
from .large.lasso import solve_lasso_path
from .normal_equations import SQUARED_ERRORS


def solve_paths(
    objective: Objective,
    regularizer: type[Regularizer],
    lams: Array,
    held_out: Sequence[Array | None] = (None,),
) -> Iterator[tuple[Array, Array]]:
    """`solve` at every λ, once without each set of held-out rows. Yields w and b, a row per λ."""
    X, is_shared = objective.X, regularizer is L2 and len(held_out) > 1
    products = X @ X.T if is_shared and X.shape[1] >= len(X) else None
    for rows in held_out:
        training_rows = slice(None) if rows is None else np.delete(np.arange(len(X)), rows)
        columns = Columns(X[training_rows], objective.bias)
        if products is not None and not columns.offset.any():  # slice XXᵀ instead of recomputing it
            columns.row_gram = columns.center(
                columns.center(products[training_rows][:, training_rows])[0].T
            )[0]
        fold = objective.on(columns.X, objective.t[training_rows])
        w, b, is_solved = solve_shared_path(fold, columns, regularizer, lams)
        for i in np.flatnonzero(~is_solved):
            w[i], b[i], _ = solve(replace(fold, regularizer=regularizer(lams[i])))
        yield w, b - w @ columns.offset


def solve_shared_path(
    objective: Objective, columns: Columns, regularizer: type[Regularizer], lams: Array
) -> tuple[Array, Array, Array]:
    """w and b with a row for each λ, and a mask of the solved rows; the others need `solve`."""
    (t, t_mean), penalties = columns.center(objective.t), columns.N * lams
    w, is_solved = np.zeros((len(lams), *t.shape[1:], columns.D)), np.zeros(len(lams), dtype=bool)
    if type(objective.loss) in SQUARED_ERRORS and w.size:
        if regularizer is L2:
            w, is_solved = _solve_ridge_path(columns, t, penalties)
        elif regularizer is L1:
            is_solved = lams > 0
            paths = map_targets(lambda t: solve_lasso_path(columns, t, penalties[is_solved]), t)
            w[is_solved] = np.moveaxis(paths, -2, 0)
    return w, t_mean - w @ columns.mean, is_solved


def _solve_ridge_path(columns: Columns, t: Array, ridges: Array) -> tuple[Array, Array]:
    """With XᵀX = VΛVᵀ, w = V (Λ + NλI)⁻¹ VᵀXᵀt. If X is wide, use XXᵀ and apply Xᵀ last."""
    values, V = np.linalg.eigh(columns.row_gram if columns.is_wide else columns.gram)
    max_eigenvalue = values[-1] + columns.N * columns.mean @ columns.mean  # before centering
    is_accurate = (values[0] + ridges) * MAX_GRAM_CONDITION > max_eigenvalue
    inverses = 1 / (values + np.where(is_accurate, ridges, np.inf)[:, None])
    projection = np.atleast_2d((t.T if columns.is_wide else columns.correlate(t)) @ V)
    w = (projection * inverses[:, None]).reshape(-1, len(V)) @ V.T
    w = columns.correlate(w.T) if columns.is_wide else w
    return w.reshape(len(ridges), *t.shape[1:], columns.D), is_accurate
