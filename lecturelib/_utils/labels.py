"""Conversion between class labels of any type and the lecture's 0/1 or one-hot targets."""

from typing import Any, Protocol

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError
from .validation import as_array, as_targets


class HasTask(Protocol):
    """The one attribute of a loss that determines how its targets are encoded."""

    @property
    def task(self) -> str: ...


def encode_targets(
    t: Any, loss: HasTask, classes: Array | None = None
) -> tuple[Array, Array | None]:
    """The targets that `loss` expects, and the sorted classes (None for regression)."""
    if loss.task == "regression":
        return as_targets(t), None
    labels = as_labels(t)
    if classes is None:
        classes = find_classes(labels)
        _check_classes(classes, len(labels), loss)
    indices = get_class_indices(labels, classes)
    if loss.task == "multiclass" or len(classes) > 2:
        return np.equal.outer(np.arange(len(classes)), indices).T.astype(float), classes
    return indices.astype(float), classes


def decode_scores(z: Array, threshold: float, classes: Array) -> Array:
    """The class with the largest score; for one score, the second class where z ≥ threshold."""
    indices: Array = z.argmax(axis=1) if z.ndim == 2 else (z >= threshold).astype(int)
    return classes[indices]


def as_labels(t: Any, name: str = "t") -> Array:
    """Labels of shape (N,), with none missing. One-hot rows become class indices."""
    labels = as_array(t, name)
    if labels.dtype.kind == "U" and isinstance(t, list | tuple):
        originals = np.array(t, dtype=object)  # NumPy would convert the 1 in [1, "a"] to "1"
        if not all(isinstance(label, str) for label in originals.flat):
            labels = originals
    if labels.shape[1:] == (1,):
        labels = labels[:, 0]
    if labels.ndim == 2 and np.isin(labels, (0, 1)).all() and (labels.sum(axis=1) == 1).all():
        labels = labels.argmax(axis=1)
    if labels.ndim != 1:
        raise LecturelibError(
            f"{name} has shape {labels.shape}. Give one class label per example: (N,)."
        )
    if labels.dtype.kind == "f":
        as_targets(labels, name)
    elif labels.dtype.kind in "OmM":
        for row, label in enumerate(labels):  # NaN and NaT differ from themselves; pd.NA gives NA
            if label is None or not isinstance(label == label, bool | np.bool_) or label != label:
                raise LecturelibError(
                    f"The label at row {row} of {name} is missing. Drop that row."
                )
    return labels


def find_classes(labels: Array) -> Array:
    """The distinct labels, sorted."""
    if labels.dtype.kind != "O":
        return np.unique(labels)
    distinct = list(dict.fromkeys(labels))
    try:
        distinct.sort()
    except TypeError:  # labels that cannot be compared, such as 1 and "a"
        distinct.sort(key=str)
    return np.fromiter(distinct, dtype=object)


def get_class_indices(labels: Array, classes: Array) -> Array:
    """The index in `classes` of each label."""
    if labels.dtype.kind == classes.dtype.kind != "O":
        indices = classes[:-1].searchsorted(labels)
    else:
        index_by_label = {label: index for index, label in enumerate(classes.tolist())}
        indices = np.array([index_by_label.get(label, 0) for label in labels.tolist()], dtype=int)
    if not (is_known := labels == classes[indices]).all():
        unknown_label = labels[~is_known].tolist()[0]
        raise LecturelibError(
            f"The label {unknown_label!r} is not among the classes {classes.tolist()}."
        )
    return indices


def has_fractions(labels: Array) -> bool:
    return labels.dtype.kind == "f" and bool((labels % 1).any())


def is_continuous(distinct_values: Array, N: int) -> bool:
    """Whether the distinct values of N examples are measurements rather than class labels."""
    return len(distinct_values) > max(2, N / 2) and has_fractions(distinct_values)


def _check_classes(classes: Array, N: int, loss: HasTask) -> None:
    K = len(classes)
    if K == 1:
        raise LecturelibError(
            f"t holds only one class, {classes.tolist()[0]!r}. "
            "A classifier needs examples of at least two."
        )
    if is_continuous(classes, N):
        raise LecturelibError(
            f"t holds {K} different continuous values, not class labels. "
            "Use a regression loss, such as SquaredError()."
        )
    if K > 2 and loss.task == "binary":
        raise LecturelibError(
            f"t holds {K} classes, but {loss!r} is for two. Use loss=SoftmaxCrossEntropy()."
        )
