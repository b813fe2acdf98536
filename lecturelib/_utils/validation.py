"""Input validation: convert arguments to float arrays, or raise an error that names the cause."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError

MAX_ABSOLUTE_VALUE = 1e150  # its square is still a finite float64


def check_number(
    name: str, value: Any, *, minimum: float | None = None, greater_than: float | None = None
) -> None:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise LecturelibError(f"{name} must be a finite number, not {value!r}.")
    if minimum is not None and value < minimum:
        raise LecturelibError(f"{name} must be {minimum} or more, not {value}.")
    if greater_than is not None and value <= greater_than:
        raise LecturelibError(f"{name} must be greater than {greater_than}, not {value}.")


def check_count(name: str, value: Any, minimum: int = 0) -> None:
    if not isinstance(value, Integral) or int(value) < minimum:
        raise LecturelibError(f"{name} must be an integer, {minimum} or more, not {value!r}.")


def as_array(values: Any, name: str) -> Array:
    """A dense array of any dtype, of shape (N,) or (N, D), with no masked entry."""
    if hasattr(values, "toarray"):
        raise LecturelibError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = np.asarray(values)
    except ValueError:
        raise LecturelibError(f"The rows of {name} differ in length.") from None
    if array.ndim not in (1, 2):
        raise LecturelibError(
            f"{name} has shape {array.shape}. It needs one row per example: shape (N,) or (N, D)."
        )
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        position = _format_index(np.argwhere(values.mask)[0])
        raise LecturelibError(f"{name} is masked at {position}. Drop that row or impute the value.")
    return array


def as_numbers(values: Any, name: str) -> Array:
    """A finite float64 array. It may share memory with `values`, so it must not be modified."""
    array = as_array(values, name)
    if array.dtype.kind in "cmM":
        raise LecturelibError(f"{name} holds {array.dtype} values. Convert them to real numbers.")
    try:
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        index = next(index for index, value in np.ndenumerate(array) if not _is_number(value))
        raise LecturelibError(
            f"{name} holds {str(array[index])!r} at {_format_index(index)}, which is not a number. "
            "Impute missing values and one-hot encode categorical features; class labels in t "
            "need a classification loss."
        ) from None
    _check_finite(array, name)
    return array


def as_design(X: Any, name: str = "X") -> Array:
    """The design matrix (N, D). A 1-D input is one feature."""
    design = as_numbers(X, name)
    if len(design) == 0:
        raise LecturelibError(f"{name} has no rows. At least one example is needed.")
    return design[:, None] if design.ndim == 1 else design


def as_targets(t: Any, name: str = "t") -> Array:
    """Regression targets (N,), or (N, K) for K outputs. A single column is flattened."""
    targets = as_numbers(t, name)
    return targets[:, 0] if targets.shape[1:] == (1,) else targets


def check_row_order(X: Any, t: Any, x_name: str = "X", t_name: str = "t") -> None:
    """Rows are paired by position, so reject pandas objects whose indexes pair them otherwise."""
    if not (hasattr(X, "iloc") and hasattr(t, "iloc")) or len(X) != len(t):
        return
    if X.index.equals(t.index):
        return
    for index, other_index in ((X.index, t.index), (t.index, X.index)):
        # Row numbers cannot contradict dates or names, but they can contradict other row numbers.
        if list(index) == list(range(len(X))) and not any(
            isinstance(label, Real) for label in other_index
        ):
            return
    for row, (x_label, t_label) in enumerate(zip(X.index, t.index)):
        if x_label != t_label:
            suggestion = (
                f"Pass {t_name}.loc[{x_name}.index] to pair them by index"
                if set(X.index) <= set(t.index)
                else "Select the same rows from both"
            )
            raise LecturelibError(
                f"{x_name} and {t_name} have different indexes: row {row} is {x_label} in {x_name} "
                f"and {t_label} in {t_name}. {suggestion}, or pass {t_name}.to_numpy() to pair "
                f"them by position."
            )


def _check_finite(array: Array, name: str) -> None:
    flat_array = array.ravel(order="K")
    if np.vdot(flat_array, flat_array) < MAX_ABSOLUTE_VALUE**2:  # one pass, with no temporary array
        return
    index = np.unravel_index(np.argmax(np.abs(array)), array.shape)  # argmax returns a NaN first
    value, position = array[index], _format_index(index)
    if np.isfinite(value):
        raise LecturelibError(f"{name} holds {value:g} at {position}. Rescale it: it is too large.")
    raise LecturelibError(
        f"{name} holds {'NaN' if np.isnan(value) else 'infinity'} at {position} (counting from 0). "
        "Drop that row or impute the value."
    )


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _format_index(index: Any) -> str:
    return ", ".join(f"{axis} {i}" for axis, i in zip(("row", "column"), index))
