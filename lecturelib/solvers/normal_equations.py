"""Least squares and ridge: set the gradient to zero, and solve."""

import numpy as np

from ..arrays import Array, Bias
from ..losses import LabelSquaredError, SquaredError
from .cholesky import Cholesky
from .columns import Columns

SQUARED_ERRORS = (SquaredError, LabelSquaredError)


def normal_equations(columns: Columns, t: Array, lam: float) -> tuple[Array, Bias, Cholesky]:
    """Solve (XᵀX + NλI) w = Xᵀt on centered data. Then b = mean(t) − w·mean(X).

    The Cholesky factor is also returned, for estimating the condition number.
    """
    t, t_mean = columns.center(t)
    A = Cholesky(columns.gram + columns.N * lam * np.eye(columns.D))
    w = A.solve(columns.correlate(t))
    b = t_mean - w @ columns.mean
    return w, b, A
