"""Metrics of predictions y against targets t."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._utils.labels import as_labels, find_classes, get_class_indices, has_fractions, is_continuous
from ._utils.validation import MAX_ABSOLUTE_VALUE, as_targets, check_row_order
from .arrays import Array
from .errors import LecturelibError


def rms_error(y: Any, t: Any) -> float:
    """√(mean (y − t)²), in the units of t."""
    return float(np.sqrt(np.mean(_compute_residuals(y, t) ** 2)))


def mean_absolute_error(y: Any, t: Any) -> float:
    return float(np.mean(np.abs(_compute_residuals(y, t))))


def error_rate(y: Any, t: Any) -> float:
    """The fraction of labels that are wrong."""
    y, t = _validate_labels(y, t)
    return float(np.mean(y != t))


def accuracy(y: Any, t: Any) -> float:
    return 1 - error_rate(y, t)


def confusion_matrix(y: Any, t: Any) -> Array:
    """Entry [i, j] counts the examples of true class i predicted as j, classes in sorted order."""
    y, t = _validate_labels(y, t)
    classes = find_classes(np.concatenate([t, y]))
    K = len(classes)
    cells = K * get_class_indices(t, classes) + get_class_indices(y, classes)
    return np.bincount(cells, minlength=K * K).reshape(K, K)


def precision(y: Any, t: Any, positive: Any = None) -> float:
    """Of the examples predicted to be positive, the fraction that are.

    `positive` is the positive label: by default 1, or the later of two labels in sorted order.
    """
    predicted_positive, is_positive = _get_positive_masks(positive, *_validate_labels(y, t))
    if not predicted_positive.any():
        raise LecturelibError("No example is predicted to be positive, so there is no precision.")
    return float(is_positive[predicted_positive].mean())


def recall(y: Any, t: Any, positive: Any = None) -> float:
    """Of the positive examples, the fraction predicted positive. See `precision`."""
    predicted_positive, is_positive = _get_positive_masks(positive, *_validate_labels(y, t))
    if not is_positive.any():
        raise LecturelibError("t holds no positive example, so there is no recall.")
    return float(predicted_positive[is_positive].mean())


def roc_curve(y: Any, t: Any, positive: Any = None) -> tuple[Array, Array, Array]:
    """(false positive rates, recalls, thresholds), predicting positive where y ≥ threshold.

    The thresholds are ∞ and then each distinct y, in decreasing order.
    y holds scores or probabilities (N,), higher for the class `positive`, as in `precision`.
    """
    check_row_order(y, t, "y")
    y, t = _validate_shapes(as_targets(y, "y"), as_labels(t))
    (is_positive,) = _get_positive_masks(positive, t)
    if is_positive.all() or not is_positive.any():
        raise LecturelibError("t holds only one class. A ROC curve needs examples of both.")
    values, value_indices = np.unique(y, return_inverse=True)
    false_positives, true_positives = (
        np.append(0, np.bincount(value_indices[rows], minlength=len(values))[::-1].cumsum())
        for rows in (~is_positive, is_positive)
    )
    return (
        false_positives / false_positives[-1],
        true_positives / true_positives[-1],
        np.append(np.inf, values[::-1]),
    )


def roc_area(y: Any, t: Any, positive: Any = None) -> float:
    """AUC, the area under `roc_curve`: the probability that a positive outranks a negative."""
    false_positive_rates, recalls, _ = roc_curve(y, t, positive)
    return float(np.diff(false_positive_rates) @ (recalls[1:] + recalls[:-1]) / 2)


GREATER_IS_BETTER: dict[Callable[..., float], bool] = {
    rms_error: False,
    mean_absolute_error: False,
    error_rate: False,
    accuracy: True,
    precision: True,
    recall: True,
    roc_area: True,
}


def _get_positive_masks(positive: Any, *labels: Array) -> list[Array]:
    """For each array of labels, a mask of its positive examples."""
    classes = find_classes(np.concatenate(labels)).tolist()
    if positive is None:
        if set(classes) <= {0, 1}:
            positive = 1
        elif len(classes) == 2:
            positive = classes[1]
        else:
            raise LecturelibError(f"Choose the positive label from {classes[:10]}, with positive=.")
    elif positive not in classes:
        raise LecturelibError(f"positive={positive!r} is not among the labels {classes[:10]}.")
    return [array == positive for array in labels]


def _compute_residuals(y: Any, t: Any) -> Array:
    """y − t. A prediction that has overflowed, as e^z can, has an infinite residual."""
    check_row_order(y, t, "y")
    if isinstance(y, np.ndarray) and y.dtype == float and (np.abs(y) > MAX_ABSOLUTE_VALUE).any():
        return np.array(np.inf)
    y, t = _validate_shapes(as_targets(y, "y"), as_targets(t))
    return np.asarray(y - t)


def _validate_labels(y: Any, t: Any) -> tuple[Array, Array]:
    """Reject values that could never equal the labels, since all would count as wrong."""
    check_row_order(y, t, "y")
    y, t = _validate_shapes(as_labels(y, "y"), as_labels(t))
    for name, values, other_values in (("y", y, t), ("t", t, y)):
        if has_fractions(values) and (
            not has_fractions(other_values) or is_continuous(np.unique(values), len(values))
        ):
            raise LecturelibError(
                f"{name} holds values such as {values[values % 1 != 0][0]:.3g}, which are not "
                "class labels. Use model.predict(X), not probabilities or scores. For regression, "
                "use rms_error."
            )
        if values.dtype.kind in "biuf" and all(isinstance(label, str) for label in other_values):
            raise LecturelibError(
                f"{name} holds numbers such as {values[0]}, but the other labels are strings such "
                f"as {str(other_values[0])!r}. Use model.predict(X), and the labels given to fit."
            )
    return y, t


def _validate_shapes(y: Array, t: Array) -> tuple[Array, Array]:
    if y.shape != t.shape or not y.size:
        raise LecturelibError(
            f"y has shape {y.shape} and t {t.shape}. Give one prediction per target."
        )
    return y, t
