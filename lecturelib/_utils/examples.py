"""The one validation routine of every public function that takes inputs X and targets t."""

from typing import Any

from ..arrays import Array
from ..errors import LecturelibError
from .labels import as_labels
from .validation import as_array, as_design, as_targets, check_row_order


def validate_examples(X: Any, t: Any) -> tuple[Array, Array]:
    """The design matrix (N, D), and the targets: (N,) of any type, or (N, K) numbers.

    Rejects missing or non-finite values, unequal lengths and misaligned pandas indexes.
    """
    check_row_order(X, t)
    design, targets = as_design(X), as_array(t, "t")
    if len(design) != len(targets):
        raise LecturelibError(
            f"X has {len(design)} rows but t has {len(targets)}. "
            "Each example needs one row and one target."
        )
    if targets.dtype.kind == "f" or targets.shape[1:] not in ((), (1,)):
        as_targets(targets)
        return design, targets[:, 0] if targets.shape[1:] == (1,) else targets
    return design, as_labels(t)


def unpack_validation_set(validation: Any) -> tuple[Any, Any]:
    """The X and t of a `validation=` argument."""
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise LecturelibError(
            f"validation must be a pair (X, t); this {type(validation).__name__} is not one."
        )
    return validation[0], validation[1]
