"""A rank-revealing factorization of X, and the minimum-norm weights for given scores."""

import numpy as np

from ...arrays import Array
from ..cholesky import Cholesky, invert_triangular
from ..columns import Columns, LinearOperator, split_rows
from ..constants import EPS, MAX_GRAM_CONDITION, MAX_NUMPY_PARAMETERS


def orthogonalize_columns(columns: Columns, exact: bool) -> tuple[Array, LinearOperator]:
    """Independent columns with the same scores and ‖w‖ as centered X, and the map back to w.

    If X is wide and `exact` is false, they come from XXᵀ = RᵀR: faster, but not orthogonal.
    """
    if columns.is_wide and not exact and (factor := factor_row_gram(columns, 0.0)):
        return columns.center(factor.R.T)[0], lambda u: columns.correlate(factor.inverse @ u.T)
    space = RowSpace(columns)
    V = space.span @ np.linalg.svd(np.linalg.solve(space.norm.T, space.R.T).T)[2].T
    return (columns.X - columns.mean) @ V, lambda u: u @ V.T


def factor_row_gram(columns: Columns, ridge: float) -> Cholesky | None:
    """Cholesky of XXᵀ + ridge·I for the centered columns. None if it is ill-conditioned."""
    N, shift = columns.N, columns.mean @ columns.mean + EPS * columns.offset @ columns.offset
    scale = abs(columns.row_gram.trace()) / N + shift + ridge  # the mean diagonal before centering
    # After centering, the vector of ones has the eigenvalue 0. A constant increases only that one.
    factor = Cholesky(columns.row_gram + columns.bias * scale / N + ridge * np.eye(N))
    condition = factor.estimate_condition(np.full(N, np.sqrt(scale))) if scale else np.inf
    return factor if condition < MAX_GRAM_CONDITION else None


def compute_r_factor(columns: Columns, t: Array | None = None) -> Array:
    """R of the QR factorization of the centered columns, with t as a last column if given."""
    R = np.zeros((0, columns.D + (t is not None)))
    for rows in split_rows(columns.N, columns.D, 2 * columns.D + 1):
        block = columns.X[rows] - columns.mean
        block = block if t is None else np.column_stack([block, t[rows]])
        R = np.asarray(np.linalg.qr(np.vstack([R, block]), mode="r"))
    return R


class RowSpace:
    """Centered X = Q·R·[I C], up to rounding, with the columns in the order basis, dependent.

    Weights u on the basis columns alone give the same scores as w = `min_norm_map @ u`, which
    has the minimum norm in the original units, and ‖w‖ = ‖norm @ u‖.
    """

    def __init__(self, columns: Columns) -> None:
        N, D = columns.N, columns.D
        R = compute_r_factor(columns)
        # Rounding in a column is relative to its stored values, not to their variance.
        scale = np.sqrt(np.sum(R**2, axis=0) + N * (columns.mean + columns.offset) ** 2)
        scale[scale == 0] = 1.0
        noise = EPS * (4 + np.sqrt(min(N, D))) * np.log10(10 + N)
        _, R, order = _factor_pivoted_qr(R / scale)
        rank = min(int(np.sum(np.abs(R.diagonal()) > noise)), N - columns.bias)
        self.basis, dependent = order[:rank], order[rank:]
        self.R = R[:rank, :rank] * scale[self.basis]
        self.min_norm_map = np.zeros((D, rank))
        self.min_norm_map[self.basis, np.arange(rank)] = 1.0
        self.span, self.norm = self.min_norm_map, np.eye(rank)
        if 0 < rank < D:
            C = _solve_dependence(R[:rank, :rank], R[:rank, rank:], noise)
            self.min_norm_map[dependent] = (C * scale[dependent] / scale[self.basis, None]).T
            self.span, self.norm = _orthonormalize(self.min_norm_map)
            self.min_norm_map = self.span @ self.norm


def _solve_dependence(basis: Array, dependent: Array, noise: float) -> Array:
    """C with basis·C = dependent. Entries that are only rounding error become zero.

    Otherwise a column in tiny units, whose weight is huge, would appear in a linear
    dependence between other columns.
    """
    C = np.linalg.solve(basis, dependent)
    error_bound = noise * np.linalg.norm(invert_triangular(basis), axis=1)
    C_thresholded = np.where(np.abs(C) > error_bound[:, None], C, 0.0)
    is_equivalent = np.linalg.norm(basis @ C_thresholded - dependent, axis=0) <= 10 * noise
    return np.where(is_equivalent, C_thresholded, C)


def _orthonormalize(M: Array) -> tuple[Array, Array]:
    """Q spanning the columns of M, and P such that w = QPu has the minimum norm with Mᵀw = u."""
    rows = np.argsort(-np.abs(M).max(axis=1))  # large rows first keeps small rows accurate
    Q, R, order = _factor_pivoted_qr(M[rows])
    return Q[np.argsort(rows)], invert_triangular(R).T[:, np.argsort(order)]


def _factor_pivoted_qr(M: Array) -> tuple[Array, Array, Array]:
    """QR with column pivoting: Q, R and `order` such that M[:, order] = QR."""
    if min(M.shape) > MAX_NUMPY_PARAMETERS:
        from scipy.linalg import qr

        return tuple(qr(M, mode="economic", pivoting=True))
    residual, order = M.copy(), np.arange(M.shape[1])
    for k in range(min(M.shape)):  # Gram-Schmidt, only to find the order
        j = k + int(np.einsum("ij,ij->j", residual[:, k:], residual[:, k:]).argmax())
        residual[:, [k, j]], order[[k, j]] = residual[:, [j, k]], order[[j, k]]
        unit = residual[:, k] / (np.linalg.norm(residual[:, k]) or 1.0)
        residual[:, k:] -= np.outer(unit, unit @ residual[:, k:])
    return *np.linalg.qr(M[:, order]), order
