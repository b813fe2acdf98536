"""The bias-variance experiment: many data sets that differ only in their noise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._utils.examples import validate_examples
from .._utils.validation import as_numbers, as_targets, check_count, check_number
from ..arrays import Array
from ..errors import LecturelibError
from .paths import regularization_path


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """Each term has one entry per λ, in squared error (y − t)² with no ½."""

    lams: Array
    x_test: Array
    predictions: Array  # (len(lams), data sets, len(x_test))
    bias_squared: Array
    variance: Array
    noise: float
    test_error: Array  # measured on new noisy targets; close to the sum of the three


def bias_variance(
    truth: Callable[[Array], Array],
    x: Any,
    lams: Any,
    *,
    features: Any = None,
    noise: float = 0.3,
    datasets: int = 100,
    x_test: Any = None,
    seed: int = 0,
) -> BiasVariance:
    """Fit ridge at each λ to t = truth(x) + Gaussian noise of standard deviation `noise`."""
    check_number("noise", noise, minimum=0)
    check_count("datasets", datasets, minimum=2)
    x, rng = as_numbers(x, "x"), np.random.default_rng(seed)
    if x_test is None:
        x_test = np.linspace(x.min(), x.max(), 100) if x.ndim == 1 else x
    x_test = as_numbers(x_test, "x_test")
    T = _evaluate_truth(truth, x)[:, None] + rng.normal(scale=noise, size=(len(x), datasets))
    path = regularization_path(x, T, lams, features=features)
    y, h = path.scores(x_test).swapaxes(1, 2), _evaluate_truth(truth, x_test)
    mean_predictions = y.mean(axis=1)
    t_test = h + rng.normal(scale=noise, size=y.shape[1:])
    return BiasVariance(
        lams=path.lams,
        x_test=x_test,
        predictions=y,
        bias_squared=np.mean((mean_predictions - h) ** 2, axis=1),
        variance=np.array([np.mean((fits - mean) ** 2) for fits, mean in zip(y, mean_predictions)]),
        noise=noise**2,
        test_error=np.array([np.mean((fits - t_test) ** 2) for fits in y]),
    )


def _evaluate_truth(true_function: Callable[[Array], Array], x: Array) -> Array:
    targets = as_targets(validate_examples(x, true_function(x))[1], "truth(x)")
    if targets.ndim != 1:
        raise LecturelibError(f"truth(x) has shape {targets.shape}. Return one value per example.")
    return targets
