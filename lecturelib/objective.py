"""The cost J(w, b) = (1/N) Σ_i L(z_i, t_i) + λ R(w), with z = Xw + b, and its gradient."""

from dataclasses import dataclass, field

import numpy as np

from ._utils.examples import validate_examples
from ._utils.validation import as_targets
from .arrays import Array, Bias
from .losses import Loss, SquaredError
from .regularizers import L2, Regularizer


def scores(X: Array, w: Array, b: Bias) -> Array:
    """z = Xw + b, shape (N,). With a weight matrix (K, D), one column of scores per class."""
    z: Array = (w @ X.T).T + b  # column-major, for fast reductions over the classes
    return z


@dataclass
class Objective:
    """X is (N, D). t is (N,), or (N, K) for one-hot or multiple targets."""

    X: Array
    t: Array
    loss: Loss = field(default_factory=SquaredError)
    regularizer: Regularizer = field(default_factory=lambda: L2(0))
    bias: bool = True

    def __post_init__(self) -> None:
        X, t = self.X, self.t  # for speed, well-shaped arrays skip validation
        are_arrays = isinstance(X, np.ndarray) and isinstance(t, np.ndarray)
        if not (are_arrays and X.ndim == 2 and len(X) == len(t) and t.shape[1:] != (1,)):
            self.X, t = validate_examples(X, t)
            self.t = as_targets(t)

    def cost(self, w: Array, b: Bias) -> float:
        return self.cost_at(scores(self.X, w, b), w)

    def gradient(self, w: Array, b: Bias) -> tuple[Array, Bias]:
        """(∂J/∂w, ∂J/∂b)."""
        return self.gradient_at(scores(self.X, w, b), w)

    def cost_at(self, z: Array, w: Array) -> float:
        """The cost, when the scores z are already known."""
        return float(self.loss.value(z, self.t).sum()) / len(z) + self.penalty(w)

    def penalty(self, w: Array) -> float:
        return self.regularizer.lam * self.regularizer.value(w)

    def gradient_at(self, z: Array, w: Array) -> tuple[Array, Bias]:
        """The chain rule: ∂L/∂w = ∂L/∂z · x and ∂L/∂b = ∂L/∂z, averaged over the examples."""
        N = len(z)
        dz = self.loss.derivative(z, self.t)
        dw = (self.X.T @ dz).T / N + self.regularizer.lam * self.regularizer.gradient(w)
        db = dz.sum(axis=0) / N
        return dw, db if self.bias else 0 * db

    def on(self, X: Array, t: Array) -> "Objective":
        """The same loss and regularizer on other examples, such as a mini-batch."""
        return Objective(X, t, self.loss, self.regularizer, self.bias)

    def zeros(self) -> tuple[Array, Bias]:
        """w = 0 and b = 0, in the right shapes."""
        output_shape = self.t.shape[1:]
        return np.zeros((*output_shape, self.X.shape[1])), np.zeros(output_shape)
