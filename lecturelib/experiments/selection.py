"""Choosing hyperparameters on validation data."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .._fit_checks.components import check_custom_derivatives
from .._utils.examples import unpack_validation_set, validate_examples
from .._utils.fit_warnings import ConvergenceWarning
from .._utils.labels import as_labels, encode_targets, find_classes
from .._utils.validation import as_targets
from ..arrays import Array
from ..errors import LecturelibError
from ..losses import Loss
from ..metrics import GREATER_IS_BETTER, roc_area
from ..model import Model
from ..objective import Objective
from ..regularizers import L2, Regularizer
from ..solvers import solve_paths
from .paths import compute_path_scores, regularization_path, validate_path_arguments
from .splits import check_group_order, get_training_rows, make_folds

type Metric = Callable[[Any, Any], float]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    lams: Array
    fold_losses: Array  # (k, len(lams)): the mean loss on each validation fold

    @property
    def losses(self) -> Array:
        return np.asarray(self.fold_losses.mean(axis=0))

    @property
    def best(self) -> float:
        return float(self.lams[_find_minimum(self.losses)])


@dataclass(frozen=True, eq=False)
class Search:
    values: list[Any]
    losses: Array  # for each value, the metric on the validation set; by default the mean loss
    best: Any
    model: Model


def cross_validate(
    X: Any,
    t: Any,
    lams: Any,
    regularizer: type[Regularizer] = L2,
    *,
    k: int = 5,
    seed: int = 0,
    groups: Any = None,
    features: Any = None,
    loss: Loss | None = None,
    bias: bool = True,
) -> CrossValidation:
    """Choose λ by k-fold cross-validation, on the folds of `k_fold(N, k, seed=, groups=)`.

    The feature map is learned from the training rows of each fold.
    """
    loss, lams = validate_path_arguments(loss, lams, regularizer)
    check_group_order(X, t, groups)
    X, t = validate_examples(X, t)
    targets, classes = encode_targets(t, loss)
    check_custom_derivatives(Objective(X, targets, loss, regularizer(lams.max())))
    t = targets if classes is None else as_labels(t)
    folds, fold_losses = make_folds(len(X), k, seed, groups), []
    shared_paths = solve_paths(Objective(X, targets, loss, bias=bias), regularizer, lams, folds)
    for index, validation_rows in enumerate(folds):
        if classes is not None:
            _check_training_classes(np.delete(t, validation_rows), classes)
        if features is None:  # every fold has the same columns, so they share computation
            z = compute_path_scores(X[validation_rows], *next(shared_paths))
        else:
            rows = get_training_rows(folds, index)
            options: dict[str, Any] = {"features": features, "loss": loss, "bias": bias}
            path = regularization_path(X[rows], t[rows], lams, regularizer, **options)
            z = path.scores(X[validation_rows])
        expected = np.broadcast_to(targets[validation_rows], z.shape)
        losses = loss.value(z.reshape(-1, *z.shape[2:]), expected.reshape(-1, *z.shape[2:]))
        fold_losses.append(losses.reshape(len(lams), -1).sum(axis=1) / len(validation_rows))
    return CrossValidation(lams, np.array(fold_losses))


def grid_search(
    train: Callable[[Any], Model],
    values: Iterable[Any],
    validation: tuple[Any, Any],
    metric: Metric | None = None,
    *,
    greater_is_better: bool | None = None,
) -> Search:
    """Call train(value) for each value, and keep the model that is best on validation=(X, t).

    metric             a function of (y, t), which have equal shapes. Default: the model's mean loss
    greater_is_better  whether to maximize the metric. It is known for the library's metrics. Your
                       own needs it, unless perfect predictions confirm that lower is better

    Only the chosen model's convergence warnings are shown, since a grid includes poor values.
    """
    (X, t), values = unpack_validation_set(validation), list(values)
    validate_examples(X, t)
    if not values:
        raise LecturelibError("values is empty, so there are no values to try.")
    models, warnings_by_model = [], []
    for value in values:
        with warnings.catch_warnings(record=True) as caught_warnings:
            warnings.simplefilter("always", ConvergenceWarning)
            models.append(train(value))
        warnings_by_model.append(caught_warnings)
    if metric is None and len(loss_names := {repr(model.loss) for model in models}) > 1:
        raise LecturelibError(
            f"The mean losses of {' and '.join(sorted(loss_names)[:2])} are not comparable. "
            "Pass a metric, such as metric=rms_error or metric=accuracy."
        )
    results = np.array([_evaluate_model(model, X, t, metric) for model in models])
    if greater_is_better is None:
        greater_is_better = metric is not None and _is_greater_better(
            metric, np.asarray(_match_target_shape(models[0], t)), results
        )
    best_index = _find_minimum(-results if greater_is_better else results)
    for index, caught_warnings in enumerate(warnings_by_model):
        for warning in caught_warnings:
            if index == best_index or not issubclass(warning.category, ConvergenceWarning):
                warnings.warn(warning.message, stacklevel=2)
    return Search(values, results, values[best_index], models[best_index])


def _evaluate_model(model: Model, X: Any, t: Any, metric: Metric | None) -> float:
    if metric is None:
        return model.mean_loss(X, t)
    if _unwrap_partial(metric) is roc_area:  # it ranks scores, and is the same for either class
        z = model.scores(X)
        return roc_area(z[:, 1] - z[:, 0] if z.shape[1:] == (2,) else z, t)
    return float(metric(model.predict(X), _match_target_shape(model, t)))


def _match_target_shape(model: Model, t: Any) -> Any:
    """t in the shape of the model's predictions, so that y − t in a metric cannot broadcast."""
    expected_shape = (len(t), *np.shape(model.b)) if model.classes is None else (len(t),)
    if np.shape(t) == expected_shape:
        return t
    targets = as_targets(t) if model.classes is None else as_labels(t)
    if targets.shape != expected_shape:
        raise LecturelibError(
            f"t has shape {np.shape(t)}, but the predictions have shape {expected_shape}."
        )
    return targets


def _is_greater_better(metric: Metric, t: Array, results: Array) -> bool:
    """Look up a library metric. Accept any other only if y = t shows that it is an error."""
    for known_metric, greater_is_better in GREATER_IS_BETTER.items():
        if _unwrap_partial(metric) is known_metric:
            return greater_is_better
    try:
        with np.errstate(all="ignore"):
            perfect_result = float(metric(t, t))
    except (ArithmeticError, ValueError):
        perfect_result = np.nan
    if np.isnan(perfect_result) or (results < perfect_result).any():
        raise LecturelibError(
            f"metric={getattr(metric, '__name__', metric)} is not lowest for perfect predictions. "
            "Pass greater_is_better=True to maximize it, or greater_is_better=False to minimize it."
        )
    return False


def _unwrap_partial(metric: Metric) -> Metric:
    return metric.func if isinstance(metric, partial) else metric


def _find_minimum(results: Array) -> int:
    """The index of the least result, ignoring NaN."""
    if not (results < np.inf).any():
        raise LecturelibError("Every candidate has a validation result of NaN or infinity.")
    return int(np.nanargmin(results))


def _check_training_classes(training_labels: Array, classes: Array) -> None:
    training_classes = find_classes(training_labels).tolist()
    if missing_classes := [label for label in classes.tolist() if label not in training_classes]:
        raise LecturelibError(
            f"One fold holds every example of the class {missing_classes[0]!r}, so none is left "
            f"for training. It has too few examples or groups: drop it, or collect more."
        )
