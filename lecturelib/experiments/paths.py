"""The regularization path: the weights at many values of λ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._fit_checks.components import check_custom_derivatives, check_type
from .._utils.examples import validate_examples
from .._utils.feature_names import get_column_names
from .._utils.labels import encode_targets
from .._utils.validation import as_numbers
from ..arrays import Array
from ..errors import LecturelibError
from ..losses import Loss, SquaredError
from ..model import InputTransform
from ..objective import Objective
from ..regularizers import L2, Regularizer
from ..solvers import solve_paths


@dataclass(frozen=True, eq=False)
class Path:
    """Row i of w and b is the fit at lams[i]."""

    lams: Array
    w: Array
    b: Array
    inputs: InputTransform
    classes: Array | None

    def scores(self, X: Any) -> Array:
        """z for every λ: (len(lams), N), or (len(lams), N, K)."""
        return compute_path_scores(self.inputs(X), self.w, self.b)


def compute_path_scores(X: Array, w: Array, b: Array) -> Array:
    """The scores under each row of w and b, from one matrix product."""
    z = w.reshape(b.size, -1) @ X.T + b.reshape(-1, 1)
    scores: Array = np.moveaxis(z.reshape(*b.shape, len(X)), -1, 1)
    return scores


def regularization_path(
    X: Any,
    t: Any,
    lams: Any,
    regularizer: type[Regularizer] = L2,
    *,
    features: Any = None,
    loss: Loss | None = None,
    bias: bool = True,
) -> Path:
    """`fit` at each λ, with the computation shared. `regularizer` is the class: L2 or L1."""
    loss, lams = validate_path_arguments(loss, lams, regularizer)
    names, (X, t) = get_column_names(X), validate_examples(X, t)
    targets, classes = encode_targets(t, loss)
    inputs, design = InputTransform.learn(X, names, features)
    objective = Objective(design, targets, loss, regularizer(lams.max()), bias)
    check_custom_derivatives(objective)

    [(w, b)] = solve_paths(Objective(design, targets, loss, bias=bias), regularizer, lams)
    return Path(lams, w, b, inputs, classes)


def validate_path_arguments(loss: Loss | None, lams: Any, regularizer: Any) -> tuple[Loss, Array]:
    """The loss, with its default applied, and the values of λ as an array."""
    check_type("loss", loss, Loss, "SquaredError()")
    if not (isinstance(regularizer, type) and issubclass(regularizer, Regularizer)):
        raise LecturelibError(
            f"regularizer must be a class, without a λ, as in regularizer=L1, not {regularizer!r}."
        )
    lam_array = as_numbers(lams, "lams") if np.ndim(lams) == 1 else np.empty(0)
    if not lam_array.size:
        raise LecturelibError(f"lams must be a list of at least one λ, not {lams!r}.")
    regularizer(lam_array.min())  # raises an error for a negative λ
    return loss or SquaredError(), lam_array
