"""Solving with a symmetric positive definite matrix."""

from contextlib import suppress

import numpy as np

from ..arrays import Array
from .constants import DAMPING


class Cholesky:
    """A = RᵀR with R upper triangular, so A⁻¹ = R⁻¹R⁻ᵀ.

    The diagonal of A is increased by the fraction `damping`, and by more if A is still singular.
    """

    def __init__(self, A: Array, damping: float = 0.0) -> None:
        A, diagonal = A.copy(), np.abs(A.diagonal())
        diagonal[diagonal == 0] = 1.0  # a column of zeros then gets the weight zero
        for self.damping in (damping, 1e-12, 1e-9, 1e-5, 1.0):
            A.flat[:: len(A) + 1] = diagonal * (1 + self.damping)
            try:
                self.R = np.linalg.cholesky(A).T
                break
            except np.linalg.LinAlgError:
                self.R = np.diag(np.sqrt(diagonal))
        self.inverse = invert_triangular(self.R)

    def solve(self, v: Array) -> Array:
        """A⁻¹v, for a vector or for each row of a matrix."""
        return np.asarray(v @ self.inverse @ self.inverse.T)

    def estimate_condition(self, scales: Array) -> float:
        """‖A⁻¹‖ with rows and columns multiplied by `scales`, estimated from its largest column."""
        if self.damping or not len(scales):
            return np.inf if self.damping else 1.0
        root = self.inverse * scales[:, None]
        return float(np.abs(root @ root[np.vecdot(root, root).argmax()]).sum())


class QR(Cholesky):
    """The factor of MᵀM, from M = QR. It keeps the digits that forming MᵀM would lose."""

    def __init__(self, M: Array) -> None:
        self.R = np.asarray(np.linalg.qr(M, mode="r"))
        self.inverse = invert_triangular(self.R)


def solve_symmetric(A: Array, v: Array) -> Array:
    """A⁻¹v by elimination, which is faster for one v. A may be numerically singular."""
    scale = np.sqrt(np.abs(A.diagonal()))
    scale[scale == 0] = 1.0
    scaled_matrix = A / scale / scale[:, None]
    scaled_matrix.flat[:: len(A) + 1] = 1 + DAMPING
    with suppress(np.linalg.LinAlgError):
        if (x := np.linalg.solve(scaled_matrix, v / scale) / scale) @ v > 0:
            return x
    return Cholesky(A, DAMPING).solve(v)


def invert_triangular(R: Array) -> Array:
    """R⁻¹ for upper triangular R. NumPy ignores the zeros, so a large R is split into blocks."""
    if (half_size := len(R) // 2) < 16:
        return np.linalg.inv(R)
    inverse = np.zeros(R.shape)
    inverse[:half_size, :half_size] = top_left = invert_triangular(R[:half_size, :half_size])
    inverse[half_size:, half_size:] = bottom_right = invert_triangular(R[half_size:, half_size:])
    inverse[:half_size, half_size:] = -top_left @ R[:half_size, half_size:] @ bottom_right
    return inverse
