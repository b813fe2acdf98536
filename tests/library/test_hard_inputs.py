"""Degenerate and ill-conditioned inputs of the kinds that have caused bugs in other libraries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import compute_optimality_gap, make_problem
from scipy.optimize import linprog

import lecturelib as ll

LOSSES = [
    ll.SquaredError(), ll.AbsoluteError(), ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy(),
]  # fmt: skip
parametrize_loss = pytest.mark.parametrize("loss", LOSSES, ids=repr)
parametrize_row_count = pytest.mark.parametrize("N", [121, 9001])


@parametrize_loss
@parametrize_row_count
@pytest.mark.parametrize("regularizer", [None, ll.L2(0.01), ll.L1(0.01)], ids=repr)
def test_fit_is_invariant_to_feature_offset_of_4e9(loss, regularizer, N):
    X, t = make_problem(loss, 0, N)
    X[:, 0] = (X[:, 0] + 4e9) - 4e9
    offset_X = X + [4e9, 0, 0, 0, 0, 0]
    baseline, shifted_model = (
        ll.fit(A, t, loss=loss, regularizer=regularizer) for A in (X, offset_X)
    )
    assert_allclose(shifted_model.w, baseline.w, atol=1e-6)
    shift = shifted_model.scores(offset_X) - baseline.scores(X)
    if shift.ndim == 2:  # softmax is defined by the differences between scores
        shift -= shift[:, :1]
    assert np.abs(shift).max() < 1e-5


@parametrize_loss
@parametrize_row_count
def test_fit_is_invariant_to_scales_spanning_1e12(loss, N):
    X, t = make_problem(loss, 1, N)
    scales = np.array([1e-6, 1e6, 1, 1e-6, 1e6, 1e3])
    assert_allclose(
        ll.fit(X * scales, t, loss=loss).w * scales, ll.fit(X, t, loss=loss).w, atol=1e-6
    )


@parametrize_loss
@parametrize_row_count
@pytest.mark.parametrize("shift", [0, 1000.1, 4e9])
@pytest.mark.parametrize("scales", [np.ones(6), np.array([1, 1e6, 1e-6, 1, 1e-6, 1e6])])
def test_constant_and_duplicate_columns_get_minimum_norm_weights(loss, N, shift, scales):
    X, t = make_problem(loss, 2, N)
    baseline = ll.fit(X, t, loss=loss).w.T
    X = X * scales
    X_extended = np.column_stack([X, 2 * X[:, 0] + shift, np.full(N, 0.1), np.zeros(N)])
    w = ll.fit(X_extended, t, loss=loss).w.T
    assert_allclose([w[0], w[6]], [baseline[0] / 5, baseline[0] * 2 / 5], atol=2e-5)
    assert_allclose((w[1:6].T * scales[1:]).T, baseline[1:], atol=2e-5)
    assert np.abs(w[7:]).max() < 1e-12


@parametrize_loss
def test_l1_fit_with_duplicate_columns_is_optimal(loss):
    X, t = make_problem(loss, 3)
    X_extended = np.column_stack([X, X[:, 0], X[:, 1] + 7.3, np.ones(len(X))])
    baseline, model = (ll.fit(A, t, loss=loss, regularizer=ll.L1(0.01)) for A in (X, X_extended))
    assert model.cost == pytest.approx(baseline.cost, rel=1e-9)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("lam", [0, 1e-14])
@pytest.mark.parametrize("rank", [5, 20])
def test_more_columns_than_rows_gives_the_pseudoinverse(bias, lam, rank):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, rank)) @ rng.normal(size=(rank, 50)) * np.geomspace(0.1, 10, 50)
    t = rng.normal(size=20)
    expected = np.linalg.pinv(X - bias * X.mean(0), rcond=1e-10) @ (t - bias * t.mean())
    assert_allclose(ll.fit(X, t, regularizer=ll.L2(lam), bias=bias).w, expected, atol=1e-10)


def test_fit_is_accurate_on_500000_float32_rows():
    rng = np.random.default_rng(0)
    X = rng.normal(100, 1, size=(500_000, 4)).astype(np.float32)
    t = (X @ [1, -2, 3, 0.5] + rng.normal(size=len(X))).astype(np.float32)
    X_centered = X.astype(float) - X.mean(0, dtype=float)
    assert_allclose(ll.fit(X, t).w, np.linalg.lstsq(X_centered, t.astype(float))[0], rtol=1e-9)
    model = ll.fit(X, t > 250, loss=ll.LogisticCrossEntropy())
    assert compute_optimality_gap(model, X.astype(float), t > 250) < 1e-8


@pytest.mark.parametrize("loss", LOSSES[:2], ids=repr)
@pytest.mark.parametrize("regularizer", [None, ll.L2(1), ll.L1(1)], ids=repr)
def test_single_example_is_fitted_exactly(loss, regularizer):
    model = ll.fit([[3.0, 4.0]], [5.0], loss=loss, regularizer=regularizer)
    assert model.w.tolist() == [0, 0] and model.b == pytest.approx(5)


def test_single_example_without_bias_gives_minimum_norm_weights():
    assert_allclose(ll.fit([[3.0, 4.0]], [5.0], bias=False).w, [0.6, 0.8])


@parametrize_loss
@pytest.mark.parametrize("regularizer_type", [ll.L2, ll.L1])
def test_extreme_lambdas_give_limiting_solutions(loss, regularizer_type):
    X, t = make_problem(loss, 4, 121)
    small_lam_model, large_lam_model = (
        ll.fit(X, t, loss=loss, regularizer=regularizer_type(lam)) for lam in (1e-14, 1e14)
    )
    assert small_lam_model.cost == pytest.approx(ll.fit(X, t, loss=loss).cost, rel=1e-9)
    assert np.abs(large_lam_model.w).max() < 1e-12
    assert_allclose(
        large_lam_model.b, ll.fit(X, t, loss=loss, features=ll.Polynomial(0)).b, atol=1e-8
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lam", [1e-8, 1e-14])
@pytest.mark.parametrize("loss", LOSSES[:2], ids=repr)
def test_wide_lasso_with_a_tiny_lambda_is_basis_pursuit(loss, lam, seed):
    X, t = make_problem(ll.SquaredError(), seed, 30, 200)
    A = X - X.mean(0)
    min_l1_solution = linprog(np.ones(400), A_eq=np.hstack([A, -A])[1:], b_eq=(t - t.mean())[1:]).x
    model = ll.fit(X, t, loss=loss, regularizer=ll.L1(lam))
    assert_allclose(model.w, min_l1_solution[:200] - min_l1_solution[200:], atol=1e-5)
    assert np.count_nonzero(model.w) < 30


@pytest.mark.parametrize("degree", [9, 12])
@pytest.mark.parametrize("lam", [1e-6, 1e-10, 1e-14])
def test_lasso_cost_on_polynomials_is_at_most_that_of_ridge_weights(degree, lam):
    x, t = ll.datasets.sinusoid(30)
    X = ll.Polynomial(degree)(x)
    objective = ll.Objective(X, t, regularizer=ll.L1(lam))
    ridge_models = [ll.fit(X, t, regularizer=ll.L2(l2)) for l2 in (0, 1e-18, 1e-14, 1e-10, 1e-6)]
    min_cost = min(objective.cost(model.w, model.b) for model in ridge_models)
    assert ll.fit(X, t, regularizer=ll.L1(lam)).cost <= min_cost * (1 + 1e-8)


def test_logistic_regression_on_polynomials_does_not_depend_on_the_basis():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=2000)
    t = rng.uniform(size=2000) < ll.sigmoid(2 * np.sin(12 * x))
    orthogonal = np.polynomial.legendre.legvander(2 * x - 1, 12)[:, 1:]
    costs = [ll.fit(X, t, loss=LOSSES[2]).cost for X in (ll.Polynomial(12)(x), orthogonal)]
    assert costs[0] == pytest.approx(costs[1], rel=1e-8)


@pytest.mark.parametrize("loss", LOSSES[2:], ids=repr)
@pytest.mark.parametrize("regularizer", [None, ll.L2(1e-6), ll.L1(1e-6)], ids=repr)
def test_fit_converges_on_highly_imbalanced_classes(loss, regularizer):
    X, _ = make_problem(loss, 5, 100_000, 3)
    t = np.arange(len(X)) % 12_347 == 1
    X[t] += 1
    assert compute_optimality_gap(ll.fit(X, t, loss=loss, regularizer=regularizer), X, t) < 1e-9


def test_fit_converges_with_sparse_feature_and_many_rows():
    X, t = make_problem(LOSSES[2], 6, 60_000, 4)
    sparse_indicator = np.isin(
        np.arange(len(X)), np.r_[np.flatnonzero(t)[5:8], np.flatnonzero(t == 0)[9]]
    )
    X = np.column_stack([X, sparse_indicator])
    for regularizer in (None, ll.L2(1e-9)):
        assert (
            compute_optimality_gap(ll.fit(X, t, loss=LOSSES[2], regularizer=regularizer), X, t)
            < 1e-6
        )


@pytest.mark.parametrize("loss", LOSSES[2:], ids=repr)
def test_separable_data_with_a_tiny_penalty_has_an_optimum(loss):
    table = ll.datasets.breast_cancer()
    model = ll.fit(table.X, table.t, loss=loss, regularizer=ll.L2(1e-14))
    assert compute_optimality_gap(model, table.X, table.t) < 1e-9


def test_correctly_classified_outlier_gives_no_separation_warning():
    X, t = make_problem(LOSSES[2], 7)
    model = ll.fit(X, t, loss=LOSSES[2])
    with_outlier = ll.fit(np.vstack([X, 1e6 * model.w]), np.append(t, 1), loss=LOSSES[2])
    assert_allclose(with_outlier.w, model.w, atol=1e-6)


@pytest.mark.parametrize("noise", [1.0, 1e-7])
@pytest.mark.parametrize("regularizer", [ll.L2(0), ll.L2(0.1), ll.L1(0.1)], ids=repr)
@pytest.mark.parametrize("loss", [LOSSES[0], LOSSES[2]], ids=repr)
def test_reported_cost_matches_objective(loss, regularizer, noise):
    X, t = make_problem(loss, 8, 9000)
    t = t if loss.task == "binary" else X[:, 0] + noise * t
    model = ll.fit(X, t, loss=loss, regularizer=regularizer)
    cost = ll.Objective(X, t, loss, regularizer).cost(model.w, model.b)
    assert model.cost == pytest.approx(cost, rel=1e-11, abs=0)


@pytest.mark.parametrize("shape", [(30, 80), (80, 6)])
@pytest.mark.parametrize("lam", [1e-2, 1e-5])
def test_lasso_converges_with_one_column_scaled_by_1e9(shape, lam):
    X, t = make_problem(LOSSES[0], 9, *shape)
    X[:, 0] *= 1e9
    assert compute_optimality_gap(ll.fit(X, t, regularizer=ll.L1(lam)), X, t) < 1e-9


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("lam", [1e-10, 1e-14])
def test_fit_converges_on_nearly_separable_classes_with_small_lambda(seed, lam):
    X, t = make_problem(LOSSES[3], seed, 200, 25, K=12)
    X = np.exp(X)
    model = ll.fit(X, t, loss=LOSSES[3], regularizer=ll.L2(lam))
    assert compute_optimality_gap(model, X, t) < 1e-6
    assert model.cost == pytest.approx(model.mean_loss(X, t) + lam / 2 * np.sum(model.w**2))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("regularizer", [ll.L2(1e-6), ll.L1(1e-8)], ids=repr)
@pytest.mark.parametrize("loss", LOSSES[2:], ids=repr)
def test_cost_near_rounding_error_still_converges(loss, regularizer, seed):
    rng = np.random.default_rng(seed)
    X, t = rng.normal(size=(4, 25)) * 10.0 ** rng.integers(-4, 5, 25), [0, 1, 0, 1]
    assert compute_optimality_gap(ll.fit(X, t, loss=loss, regularizer=regularizer), X, t) < 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_one_separable_class_warns_with_offset_columns(seed):
    X, t = make_problem(LOSSES[3], seed, 30, 2, K=4)
    t[X[:, 0].argmax()] = 9
    with pytest.warns(ll.SeparationWarning):
        ll.fit(X + 1e3, t, loss=LOSSES[3])


@parametrize_loss
@pytest.mark.parametrize("regularizer_type", [ll.L2, ll.L1])
def test_huge_lambda_without_bias_gives_zero_weights(loss, regularizer_type):
    X, t = make_problem(loss, 4)
    assert (
        np.abs(ll.fit(X, t, loss=loss, regularizer=regularizer_type(1e14), bias=False).w).max()
        < 1e-12
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_wide_separable_data_with_tiny_lambda_has_zero_loss(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(100, 300)) * 10.0 ** rng.integers(-4, 5, 300)
    t = rng.integers(2, size=100)
    assert ll.fit(X, t, loss=LOSSES[2], regularizer=ll.L2(1e-14)).mean_loss(X, t) < 1e-12
