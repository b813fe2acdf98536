"""From scores to probabilities, and from labels to one-hot targets."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array
from .errors import LecturelibError


def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + e^(−z)), element by element."""
    with np.errstate(over="ignore"):  # e^(−z) = inf gives the correct limit, σ = 0
        y: Array = 1 / (1 + np.exp(-np.asarray(z, dtype=float)))
        return y


def logit(y: ArrayLike) -> Array:
    """σ⁻¹(y) = log(y / (1 − y))."""
    y = np.asarray(y, dtype=float)
    z: Array = np.log(y) - np.log1p(-y)
    return z


def softplus(z: Array) -> Array:
    """log(1 + e^z) without overflow: np.logaddexp(0, z), but faster."""
    y: Array = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return y


def softmax(Z: ArrayLike) -> Array:
    """y_k = e^(z_k) / Σ_j e^(z_j), for each row of Z (N, K)."""
    Z = np.asarray(Z, dtype=float)
    Y: Array = np.exp(Z - Z.max(axis=-1, keepdims=True))  # the shift cancels; it prevents overflow
    Y /= Y.sum(axis=-1, keepdims=True)
    return Y


def log_softmax(Z: ArrayLike) -> Array:
    """log y_k = z_k − log Σ_j e^(z_j), for each row of Z (N, K)."""
    Z = np.asarray(Z, dtype=float)
    log_Y: Array = Z - Z.max(axis=-1, keepdims=True)
    log_Y -= np.log(np.exp(log_Y).sum(axis=-1, keepdims=True))
    return log_Y


def one_hot(t: ArrayLike, K: int) -> Array:
    """Class indices 0..K−1, shape (N,), as rows of zeros with a single 1, shape (N, K)."""
    T: Array = (np.arange(K)[:, None] == np.asarray(t)).T.astype(float)
    if T.sum() != np.size(t):
        raise LecturelibError(f"t must have shape (N,) and hold class indices from 0 to {K - 1}.")
    return T
