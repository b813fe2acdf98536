"""Losses: the penalty for the score z when the target is t.

Each is a function of the raw score, one value per example. `Objective` does the rest: the mean,
the chain rule and the regularizer.
"""

from typing import Literal

import numpy as np

from .activations import log_softmax, sigmoid, softmax, softplus
from .arrays import Array
from .errors import LecturelibError


class Loss:
    """Subclass this and write `value` and `derivative` to make a loss of your own.

    `task` says what the targets are:
        "regression"      z and t are numbers
        "binary"          z is (N,); t is 0 or 1
        "multiclass"      z is (N, K); t is one-hot
        "classification"  binary for two classes, multiclass for more
    """

    task: Literal["regression", "binary", "multiclass", "classification"] = "regression"
    threshold = 0.0  # a binary classifier predicts 1 where z ≥ threshold

    def value(self, z: Array, t: Array) -> Array:
        """L(z, t) for each example."""
        raise LecturelibError(f"{type(self).__name__} needs a method value(self, z, t).")

    def derivative(self, z: Array, t: Array) -> Array:
        """∂L/∂z, in the shape of z."""
        raise LecturelibError(f"{type(self).__name__} needs a method derivative(self, z, t).")

    def prediction(self, z: Array) -> Array:
        """y, for a regression loss."""
        return z

    def probability(self, z: Array) -> Array:
        """p(t = 1), or one column for each class."""
        raise LecturelibError(
            f"The scores of {self!r} are not probabilities. "
            "Fit with LogisticCrossEntropy() or SoftmaxCrossEntropy(), or use model.scores(X)."
        )

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({parameters})"


class SquaredError(Loss):
    """L = ½ (y − t)², with y = z."""

    def value(self, z: Array, t: Array) -> Array:
        L: Array = 0.5 * (z - t) ** 2
        return L

    def derivative(self, z: Array, t: Array) -> Array:
        return z - t


class AbsoluteError(Loss):
    """L = |y − t|, with y = z."""

    def value(self, z: Array, t: Array) -> Array:
        L: Array = np.abs(z - t)
        return L

    def derivative(self, z: Array, t: Array) -> Array:
        dL_dz: Array = np.sign(z - t)
        return dL_dz


class ZeroOne(Loss):
    """Attempt 1. L = 1 if y ≠ t, else 0, with y = 1 where z ≥ 0."""

    task = "binary"

    def value(self, z: Array, t: Array) -> Array:
        return np.not_equal(z >= 0, t).astype(float)

    def derivative(self, z: Array, t: Array) -> Array:
        return np.zeros_like(z, dtype=float)  # constant on both sides of the discontinuity


class LabelSquaredError(SquaredError):
    """Attempt 2. L = ½ (z − t)² on 0/1 targets, or on one-hot targets for K classes."""

    task = "classification"
    threshold = 0.5


class LogisticSquaredError(Loss):
    """Attempt 3. L = ½ (y − t)², with y = σ(z)."""

    task = "binary"

    def value(self, z: Array, t: Array) -> Array:
        L: Array = 0.5 * (sigmoid(z) - t) ** 2
        return L

    def derivative(self, z: Array, t: Array) -> Array:
        y = sigmoid(z)
        dL_dz: Array = (y - t) * y * (1 - y)
        return dL_dz

    def probability(self, z: Array) -> Array:
        return sigmoid(z)


class LogisticCrossEntropy(Loss):
    """Attempt 4. L = −t log y − (1 − t) log(1 − y), with y = σ(z).

    In terms of the score, L = t log(1 + e^(−z)) + (1 − t) log(1 + e^z).
    """

    task = "binary"

    def value(self, z: Array, t: Array) -> Array:
        return softplus((1 - 2 * t) * z)  # t is 0 or 1, so one of the two terms is zero

    def derivative(self, z: Array, t: Array) -> Array:
        return sigmoid(z) - t

    def probability(self, z: Array) -> Array:
        return sigmoid(z)


class SoftmaxCrossEntropy(Loss):
    """L = −Σ_k t_k log y_k, with y = softmax(z) and t one-hot."""

    task = "multiclass"

    def value(self, z: Array, t: Array) -> Array:
        L: Array = -(t * log_softmax(z)).sum(axis=-1)
        return L

    def derivative(self, z: Array, t: Array) -> Array:
        return softmax(z) - t

    def probability(self, z: Array) -> Array:
        return softmax(z)
