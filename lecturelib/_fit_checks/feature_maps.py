"""A check that a user-defined feature map transforms each row independently of the other rows."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError
from ..features import Chain, FeatureMap, Fourier, Gaussian, Polynomial, Standardize

# A matrix product rounds differently for each batch size, and the map may compute in float32.
RANGE_TOLERANCE, MAGNITUDE_TOLERANCE = 1e-4, 1e-12


def check_row_independence(
    features: FeatureMap, transform: Callable[[Array], Array], X: Array, design: Array
) -> None:
    """Transform up to three rows of X separately, and compare them with `design = transform(X)`."""
    if _is_builtin(features):
        return
    row_sums = X @ np.ones(X.shape[1])  # batch statistics affect the extreme rows most
    for row in sorted({int(row_sums.argmin()), int(row_sums.argmax()), len(X) - 1}):
        try:
            with np.errstate(all="ignore"):
                actual = transform(X[[row, row]])[0]  # two rows, since the map may call squeeze()
        except Exception as error:
            raise _build_error(features, f"fails on row {row} alone") from error
        if not _matches_row(actual, design, row):
            raise _build_error(features, f"gives different values for row {row} alone")


def _is_builtin(features: FeatureMap) -> bool:
    if type(features) is Chain:
        return all(map(_is_builtin, features.maps))
    return type(features) in (Fourier, Gaussian, Polynomial, Standardize)


def _matches_row(actual: Array, design: Array, row: int) -> bool:
    if actual.shape != design[row].shape:
        return False
    differences = np.abs(actual - design[row])
    if not differences.any():
        return True
    tolerances = RANGE_TOLERANCE * np.ptp(design, axis=0)
    return bool((differences <= tolerances + MAGNITUDE_TOLERANCE * np.abs(design[row])).all())


def _build_error(features: FeatureMap, symptom: str) -> LecturelibError:
    return LecturelibError(
        f"features={features!r} {symptom}, without the rest of X, so a prediction would depend on "
        "the other rows passed to predict. Compute statistics such as X.mean(axis=0), and any "
        "random numbers, once outside the function. To scale the columns, use Standardize(), or "
        "pass scaler.fit(X_train).transform instead of scaler.fit_transform."
    )
