"""Two linear programs: absolute error with L1, and whether two classes are separable."""

from typing import Any

import numpy as np

from .._utils.examples import validate_examples
from .._utils.labels import as_labels, encode_targets
from ..arrays import Array
from ..losses import ZeroOne
from .columns import Columns, append_ones, split_parameters
from .constants import MAX_NUMPY_PARAMETERS
from .large.scipy_solvers import solve_linear_program
from .simplex import simplex


def solve_least_absolute_deviations(
    A: Array, t: Array, penalties: Array, reward: Array | float = 0.0
) -> Array:
    """By `simplex`, or by SciPy if there are many parameters."""
    is_small = min(A.shape) <= MAX_NUMPY_PARAMETERS and A.shape[1] <= 3 * MAX_NUMPY_PARAMETERS
    theta, has_converged = simplex(A, t, penalties, reward) if is_small else (t, False)
    return theta if has_converged else solve_linear_program(A, t, penalties, reward)


def separating_weights(X: Any, t: Any, bias: bool = True) -> tuple[Array, float] | None:
    """(w, b) with z ≥ 1 on every positive example and z ≤ −1 on every negative one.

    The margin of 1 replaces strict inequalities. None means that no such weights exist:
    the classes are not linearly separable.
    """
    X, t = validate_examples(X, t)
    labels = as_labels(t)
    classes = np.array([0, 1]) if np.isin(labels, (0, 1)).all() else None  # allows a single class
    t, _ = encode_targets(labels, ZeroOne(), classes)
    columns = Columns(X, bias)
    A, scale = columns.standardize()
    rows = (2 * t - 1)[:, None] * append_ones(A, bias)
    # An example with the margin m has the hinge loss max(1 − m, 0), which is ½ (|1 − m| + 1 − m).
    penalties, reward = np.zeros(rows.shape[1]), rows.sum(axis=0)
    theta = solve_least_absolute_deviations(rows, np.ones(len(t)), penalties, reward)
    if (min_margin := (rows @ theta).min()) < 0.5:
        return None
    w, b = split_parameters(theta / min(min_margin, 1.0), bias)
    return w / scale, float(b - w / scale @ (columns.mean + columns.offset))
