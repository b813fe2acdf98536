"""Feature maps ψ: they turn the inputs X (N, D) into the columns that the linear model sees.

None of them makes a column of ones, because the bias b has that role.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from ._utils.feature_names import ColumnNames, align_columns, get_column_names
from ._utils.rounding import ROUNDING_TOLERANCE, find_constant_columns
from ._utils.validation import as_design, check_count, check_number
from .arrays import Array
from .errors import LecturelibError

MAX_POLYNOMIAL_COLUMN_COUNT = 100_000


class FeatureMap:
    """Subclass this and write `transform`, or pass `fit` a function of X."""

    def learn(self, X: Array) -> "FeatureMap":
        """The map fitted to the training inputs. It never modifies `self`."""
        return self

    def transform(self, X: Array) -> Array:
        raise LecturelibError(f"{type(self).__name__} needs a method transform(self, X).")

    def __call__(self, X: Any) -> Array:
        return self.transform(as_design(X))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


@dataclass(frozen=True)
class Polynomial(FeatureMap):
    """ψ(x) = [x, x², ..., x^M]. With several inputs, every product of degree 1 to M."""

    degree: int

    def __post_init__(self) -> None:
        check_count("degree", self.degree)

    def transform(self, X: Array) -> Array:
        N, D = X.shape
        column_count = comb(D + self.degree, D) - 1
        if column_count > MAX_POLYNOMIAL_COLUMN_COUNT:
            raise LecturelibError(
                f"Degree {self.degree} on {D} inputs makes {column_count:,} columns; the limit "
                f"is {MAX_POLYNOMIAL_COLUMN_COUNT:,}. Lower the degree or use fewer inputs."
            )
        columns = np.ones((column_count, N))
        products = (
            factors
            for degree in range(1, self.degree + 1)
            for factors in combinations_with_replacement(range(D), degree)
        )
        with np.errstate(over="ignore", invalid="ignore"):  # `fit` names the row that overflowed
            for column, factors in zip(columns, products):
                for j, power in Counter(factors).items():
                    column *= X[:, j] ** power
        return columns.T


@dataclass(frozen=True)
class Fourier(FeatureMap):
    """ψ(x) = [sin(2πx/P), cos(2πx/P), sin(4πx/P), cos(4πx/P), ...] for each input."""

    harmonics: int
    period: float = 1.0

    def __post_init__(self) -> None:
        check_count("harmonics", self.harmonics)
        check_number("period", self.period, greater_than=0)

    def transform(self, X: Array) -> Array:
        angles = 2 * np.pi / self.period * X[:, :, None] * np.arange(1, self.harmonics + 1)
        sinusoids = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
        # sin(π) evaluates to 1e-16, and a column of such rounding errors would get a huge weight.
        sinusoids[np.abs(sinusoids) < ROUNDING_TOLERANCE * np.abs(angles)[..., None]] = 0
        return sinusoids.reshape(len(X), -1)


class Gaussian(FeatureMap):
    """ψ_j(x) = exp(−‖x − μ_j‖² / (2δ²)): a radial basis function at each centre μ_j.

    `centres` is an array (M,) or (M, D). For one input it may be a count: that many are then
    spread evenly over the training inputs, and the width δ defaults to their spacing.
    """

    def __init__(self, centres: Any, width: float | None = None) -> None:
        if np.ndim(centres) == 0:
            check_count("The number of centres", centres, minimum=1)
        if np.ndim(centres) > 0 or width is not None:
            check_number("width", width, greater_than=0)
        self.centres = as_design(centres, "centres").copy() if np.ndim(centres) else centres
        self.width = width

    def learn(self, X: Array) -> "Gaussian":
        if np.ndim(self.centres):
            return self
        X = as_design(X)
        if X.shape[1] > 1:
            raise LecturelibError(
                "With several inputs, give Gaussian its centres as an (M, D) array."
            )
        is_constant, _ = find_constant_columns(X)
        spacing = 0.0 if is_constant[0] else float(np.ptp(X)) / max(self.centres - 1, 1)
        return Gaussian(
            np.linspace(X.min(), X.max(), self.centres), float(self.width or spacing or 1)
        )

    def transform(self, X: Array) -> Array:
        if np.ndim(self.centres) == 0 or self.width is None:
            raise LecturelibError("Gaussian has no centres yet. Call .learn(X_train) first.")
        if self.centres.shape[1] != X.shape[1]:
            raise LecturelibError(
                f"The centres have {self.centres.shape[1]} columns but X has {X.shape[1]}."
            )
        squared_distances = sum((x[:, None] - mu) ** 2 for x, mu in zip(X.T, self.centres.T))
        return np.asarray(np.exp(-squared_distances / (2 * self.width**2)))

    def __repr__(self) -> str:
        count = len(self.centres) if np.ndim(self.centres) else self.centres
        return f"Gaussian({count} centres" + (f", width={self.width:.3g})" if self.width else ")")


@dataclass(frozen=True, eq=False)
class Standardize(FeatureMap):
    """ψ(x) = (x − mean) / std, with the mean and standard deviation of the training inputs.

    A column that is constant, up to rounding error, gets std = 1 and becomes zero.
    """

    mean: Array | None = field(default=None, repr=False)
    std: Array | None = field(default=None, repr=False)
    names: ColumnNames | None = field(default=None, repr=False)
    rounding_error: Array | None = field(default=None, repr=False)  # in each constant column

    def learn(self, X: Array) -> "Standardize":
        names, X = get_column_names(X), as_design(X)
        is_constant, rounding_error = find_constant_columns(X)
        mean = np.where(is_constant, X[0], X.mean(axis=0))
        std = np.where(is_constant, 1.0, X.std(axis=0))
        return Standardize(mean, std, names, rounding_error)

    def __call__(self, X: Any) -> Array:
        design = as_design(align_columns(X, self.names))
        if isinstance(self.mean, np.ndarray) and design.shape[1] != self.mean.size:
            raise LecturelibError(
                f"Standardize was fitted on {self.mean.size} columns but X has "
                f"{design.shape[1]}. For a single example, pass [x]."
            )
        return self.transform(design)

    def transform(self, X: Array) -> Array:
        if self.mean is None or self.std is None:
            raise LecturelibError(
                "Standardize has no mean and std yet. Call .learn(X_train) first."
            )
        Z: Array = (X - self.mean) / self.std
        if self.rounding_error is not None and self.rounding_error.any():
            Z[np.abs(Z) <= self.rounding_error] = 0
        return Z


class Chain(FeatureMap):
    """Several maps, applied from left to right."""

    def __init__(self, *maps: Any, names: ColumnNames | None = None) -> None:
        self.names = names
        self.maps = [as_feature_map(feature_map) for feature_map in maps]

    def learn(self, X: Array) -> "Chain":
        names, X = get_column_names(X), as_design(X)
        learned_maps = []
        for feature_map in self.maps:
            learned_maps.append(feature_map.learn(X))
            X = learned_maps[-1](X)
        return Chain(*learned_maps, names=names)

    def __call__(self, X: Any) -> Array:
        return super().__call__(align_columns(X, self.names))

    def transform(self, X: Array) -> Array:
        for feature_map in self.maps:
            X = feature_map(X)
        return X

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self.maps))})"


@dataclass(frozen=True, repr=False)
class _FunctionMap(FeatureMap):
    function: Callable[[Array], Any]

    def transform(self, X: Array) -> Array:
        return np.asarray(self.function(X.copy()))  # the function may modify its argument

    def __repr__(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)


def as_feature_map(features: Any) -> FeatureMap:
    """Accept a FeatureMap, a function of X, or a list of those to chain."""
    if isinstance(features, FeatureMap):
        return features
    if isinstance(features, Sequence) and not isinstance(features, str):
        return Chain(*features)
    if callable(features) and not isinstance(features, type):
        return _FunctionMap(features)
    raise LecturelibError(
        f"features must be a feature map such as Polynomial(3), or a function, not {features!r}."
    )
