"""Ill-conditioned problems, compared with exact solutions in rational arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecturelib as ll

to_fractions = np.vectorize(Fraction, otypes=[object])


def make_powers(rng, N):
    return rng.uniform(1, 3, size=(N, 1)) ** np.arange(1, 9)


def make_collinear(rng, N):
    return rng.normal(size=(N, 1)) + rng.normal(size=(N, 5)) * np.geomspace(1e-2, 1e-9, 5)


def make_trends(rng, N):
    years = 1950.0 + np.arange(N) % 70
    return np.column_stack([years, years**2, 1e6 + 300 * years + rng.normal(size=N)])


def make_mixed_scales(rng, N):
    return rng.normal(size=(N, 6)).cumsum(axis=1) * np.geomspace(1e-7, 1e7, 6)


parametrize_design = pytest.mark.parametrize(
    "make_design", [make_powers, make_collinear, make_trends, make_mixed_scales]
)


def make_problem(make_design, N, seed=0):
    rng = np.random.default_rng(seed)
    X = make_design(rng, N)
    return X, (X / X.std(axis=0)).sum(axis=1) + rng.normal(size=N)


def solve_exactly(A, c):
    """A⁻¹c for a positive definite A, by Gauss-Jordan elimination."""
    rows = np.column_stack([A, c])
    for k in range(len(A)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    return rows[:, -1]


def solve_ridge_exactly(X, t, lam, bias):
    """The weights, followed by the bias if there is one."""
    A = to_fractions(np.column_stack([X, np.ones(len(X))]) if bias else X)
    penalties = np.diag([len(X) * Fraction(lam)] * X.shape[1] + [0] * bias)
    return solve_exactly(A.T @ A + penalties, to_fractions(t) @ A).astype(float)


@parametrize_design
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("lam", [0, 1e-12, 1e-3])
def test_small_problem_has_12_correct_digits_per_weight(make_design, lam, bias):
    X, t = make_problem(make_design, 40)
    model = ll.fit(X, t, regularizer=ll.L2(lam), bias=bias)
    assert_allclose([*model.w, *[model.b] * bias], solve_ridge_exactly(X, t, lam, bias), rtol=1e-12)


@parametrize_design
def test_large_problem_has_normwise_error_below_1e_10(make_design):
    X, t = make_problem(make_design, 45)
    scales = X.std(axis=0)
    expected = solve_ridge_exactly(X, t, 0, True)[:-1] * scales
    actual = (
        ll.fit(np.tile(X, (100, 1)), np.tile(t, 100)).w * scales
    )  # tiling preserves the minimizer
    assert_allclose(actual, expected, rtol=0, atol=1e-10 * np.abs(expected).max())


def test_naive_normal_equations_are_inaccurate_on_these_designs():
    for make_design in (make_powers, make_collinear, make_trends):
        X, t = make_problem(make_design, 40)
        A = np.column_stack([X, np.ones(40)])
        naive_w = np.linalg.lstsq(A.T @ A, t @ A)[0]
        assert np.abs(naive_w / solve_ridge_exactly(X, t, 0, True) - 1).max() > 1e-6


@pytest.mark.parametrize("noise_scale", [1, 1e-3, 1e-7])
def test_wide_fit_returns_minimum_norm_solution(noise_scale):
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=20) + noise_scale * rng.normal(size=(6, 20)), rng.normal(size=6)
    A = to_fractions(X)
    expected = (solve_exactly(A @ A.T, to_fractions(t)) @ A).astype(float)
    tolerance = 1e-14 / noise_scale * np.abs(expected).max()
    assert_allclose(ll.fit(X, t, bias=False).w, expected, rtol=0, atol=tolerance)


@parametrize_design
@pytest.mark.parametrize("lam", [1e-2, 1e-5])
def test_lasso_has_exact_support_and_signs(make_design, lam):
    X, t = make_problem(make_design, 40)
    w = ll.fit(X, t, regularizer=ll.L1(lam)).w
    A, penalty, active_indices = (
        to_fractions(X) - to_fractions(X).mean(axis=0),
        40 * Fraction(lam),
        w != 0,
    )
    H, c = A.T @ A, to_fractions(t) @ A
    expected = solve_exactly(
        H[active_indices][:, active_indices],
        c[active_indices] - penalty * to_fractions(np.sign(w[active_indices])),
    )
    assert (np.sign(expected.astype(float)) == np.sign(w[active_indices])).all()
    # so `expected` is the minimum
    assert (np.abs(H[:, active_indices] @ expected - c) <= penalty).all()
    assert_allclose(w[active_indices], expected.astype(float), rtol=1e-6)
