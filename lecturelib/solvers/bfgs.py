"""A custom loss or regularizer: BFGS, which needs only costs and gradients."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, Bias
from ..objective import Objective, scores
from ..regularizers import L1, soft_threshold
from .columns import Columns, split_parameters
from .constants import GRADIENT_TOLERANCE


def bfgs(evaluate: Callable[[Array], tuple[float, Array]], x: Array) -> Array:
    """Newton's method, with the inverse Hessian estimated from changes in the gradient."""
    inverse, (cost, gradient) = np.eye(len(x)), evaluate(x)
    for _ in range(200 + 50 * len(x)):
        direction = -inverse @ gradient
        slope, low, high, length = gradient @ direction, 0.0, np.inf, 1.0
        for _ in range(50):  # the weak Wolfe line search, which suits nonsmooth costs
            new_cost, new_gradient = evaluate(x + length * direction)
            if not new_cost < cost + 1e-4 * length * slope:
                high = length
            elif new_gradient @ direction < 0.9 * slope:
                low = length
            else:
                break
            length = min(2 * length, (low + high) / 2)
        else:
            return np.asarray(x + low * direction)
        step, change = length * direction, new_gradient - gradient
        if not (product := step @ change) > 0:
            break
        image = inverse @ change
        half_update = np.outer((1 + change @ image / product) / 2 * step - image, step / product)
        inverse += half_update + half_update.T
        x, cost, gradient = x + step, new_cost, new_gradient
    return x


class RescaledCost:
    """The objective as a function of one flat vector x, in whitened coordinates."""

    def __init__(self, objective: Objective, columns: Columns) -> None:
        self.objective, self.columns, lam = objective, columns, objective.regularizer.lam
        has_l1 = isinstance(objective.regularizer, L1) and lam > 0
        covariance = columns.gram / columns.N + lam * (not has_l1) * np.eye(columns.D)
        deviation = np.sqrt(np.abs(covariance.diagonal()))
        scale = np.divide(1, deviation, out=np.zeros(columns.D), where=deviation > 0)
        self.to_weights = np.diag(scale)
        if not has_l1:  # a rotation would not preserve zero weights
            values, vectors = np.linalg.eigh(covariance * scale * scale[:, None])
            is_retained = values > 1e-14 * values.max(initial=0)
            self.to_weights = (vectors[:, is_retained] / np.sqrt(values[is_retained])).T * scale
        self.shape = (*objective.t.shape[1:], len(self.to_weights) + objective.bias)
        l1 = np.zeros(self.shape)
        l1[..., : len(self.to_weights)] = lam * scale if has_l1 else 0
        self.l1 = l1.ravel()  # the L1 penalty is l1·|x|
        self.initial_gradient_norm = np.linalg.norm(self(0 * self.l1)[1])

    def to_parameters(self, x: Array) -> tuple[Array, Bias]:
        u, centered_b = split_parameters(x.reshape(self.shape), self.columns.bias)
        w = u @ self.to_weights
        return w, centered_b - w @ self.columns.mean

    def evaluate_smooth_part(self, x: Array) -> tuple[float, Array]:
        """The cost, and the gradient of all but the L1 penalty."""
        w, b = self.to_parameters(x)
        z = scores(self.columns.X, w, b)
        cost, (dw, db) = self.objective.cost_at(z, w), self.objective.gradient_at(z, w)
        du = (dw - db[..., None] * self.columns.mean) @ self.to_weights.T
        gradient = np.concatenate([du, db[..., None]], axis=-1)[..., : self.shape[-1]]
        return cost if np.isfinite(cost) else 1e30, gradient.ravel()

    def __call__(self, x: Array) -> tuple[float, Array]:
        cost, g = self.evaluate_smooth_part(x)
        return cost, np.where(x == 0, soft_threshold(g, self.l1), g + self.l1 * np.sign(x))

    def is_stationary(self, x: Array) -> bool:
        return bool(np.linalg.norm(self(x)[1]) <= GRADIENT_TOLERANCE * self.initial_gradient_norm)

    def round_to_zero(self, x: Array) -> Array:
        return np.where((self.l1 > 0) & (np.abs(x) < 1e-7 * np.abs(x).max(initial=0)), 0.0, x)
