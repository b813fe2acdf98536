"""The fast paths fall back to an exact method on failure, so `fit` alone would not test them.

Each must be correct when it returns a result, and must return one on well-conditioned data.
"""

import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import compute_optimality_gap, make_problem

import lecturelib as ll
from lecturelib.solvers import dispatch
from lecturelib.solvers.columns import Columns
from lecturelib.solvers.large import lasso
from lecturelib.solvers.large.conjugate_gradients import solve_ridge_iteratively
from lecturelib.solvers.large.proximal_gradient import solve_lasso_iteratively
from lecturelib.solvers.paths import solve_shared_path

SQUARED_LOSS = ll.SquaredError()
LAMS = np.random.default_rng(0).permutation(np.geomspace(2, 2e-3, 12))
parametrize_bias = pytest.mark.parametrize("bias", [True, False])

DEGENERATE_TRANSFORMS = {
    "repeated row": lambda X: np.vstack([X[:-1], X[:1]]),
    "nearly repeated row": lambda X: np.vstack([X[:-1], X[:1] + 1e-5 * X[-1]]),
    "dependent columns": lambda X: np.column_stack([X, -2 * X[:, 0], np.ones(len(X))]),
    "dominant direction": lambda X: X + 1e3 * X[:, :1],
    "scales": lambda X: X * np.geomspace(1e-4, 1e4, X.shape[1]),
    "huge": lambda X: X * 1e60,
    "tiny": lambda X: X * 1e-60,
    "constant": np.ones_like,
}


def make_independent_problem(N, D):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, D))
    return X, X[:, :5].sum(axis=1) + rng.normal(size=N) + 2


def solve_ridge_by_svd(X, t, lam, bias):
    U, s, Vt = np.linalg.svd(X - bias * X.mean(axis=0), full_matrices=False)
    filter_factors = np.divide(s, s**2 + len(X) * lam, out=0 * s, where=s > 1e-12 * s[0])
    return ((t - bias * t.mean()) @ U * filter_factors) @ Vt


@parametrize_bias
@pytest.mark.parametrize(
    "shape, lam",
    [
        ((200, 2500), 0),
        ((200, 2500), 0.1),
        ((3000, 200), 0),
        ((3000, 200), 0.01),
        ((9000, 600), 0.01),
    ],
)
def test_iterative_ridge_matches_svd(shape, lam, bias):
    X, t = make_independent_problem(*shape)
    w = solve_ridge_iteratively(Columns(X, bias), t - bias * t.mean(), len(X) * lam)
    assert_allclose(w, solve_ridge_by_svd(X, t, lam, bias), rtol=0, atol=1e-10 * np.abs(w).max())


@pytest.mark.parametrize("noise_scale", [1e-4, 1e-11])
def test_iterative_least_squares_rejects_nearly_dependent_columns(noise_scale):
    X, _ = make_independent_problem(3000, 200)
    X[:, 100] = X[:, 50] + noise_scale * X[:, 100]
    t = X[:, :5].sum(axis=1)  # no noise, so the residual alone does not reveal the dependence
    assert solve_ridge_iteratively(Columns(X, bias=False), t, 0.0) is None


@pytest.mark.parametrize("shape", [(300, 80), (80, 600)])
def test_lasso_estimate_approximates_optimal_signs(shape, monkeypatch):
    X, t = make_independent_problem(*shape)
    expected = ll.fit(X, t, regularizer=ll.L1(0.1)).w
    monkeypatch.setattr(lasso, "active_set", lambda problem, lam, w: (w, True))
    estimate = ll.fit(X, t, regularizer=ll.L1(0.1)).w
    assert np.sum(np.sign(estimate) != np.sign(expected)) <= 0.1 * np.count_nonzero(expected)


@parametrize_bias
def test_iterative_lasso_matches_active_set(bias):
    X, t = make_independent_problem(2000, 200)
    w = solve_lasso_iteratively(Columns(X, bias), t - bias * t.mean(), 2000 * 0.02)
    [expected] = ll.regularization_path(X, t, [0.02], ll.L1, bias=bias).w
    assert_allclose(w, expected, rtol=0, atol=1e-10)
    assert ((w == 0) == (expected == 0)).all()


@pytest.mark.parametrize("name", DEGENERATE_TRANSFORMS)
@pytest.mark.parametrize("regularizer", [ll.L2(1e-3), ll.L1(0.02)], ids=repr)
def test_iterative_and_direct_fits_match_on_degenerate_data(regularizer, name, monkeypatch):
    X, t = make_independent_problem(1000, 200)
    X = DEGENERATE_TRANSFORMS[name](X)
    actual = ll.fit(X, t, regularizer=regularizer)
    monkeypatch.setattr(dispatch, "suits_iterative_solver", lambda *_: False)
    assert_allclose(actual.scores(X), ll.fit(X, t, regularizer=regularizer).scores(X), atol=1e-8)


@pytest.mark.parametrize("name", DEGENERATE_TRANSFORMS)
@pytest.mark.parametrize("lam", [0, 1e-3])
def test_wide_ridge_matches_svd_on_degenerate_data(lam, name):
    X, t = make_independent_problem(110, 2500)
    X = DEGENERATE_TRANSFORMS[name](X)
    expected = solve_ridge_by_svd(X, t, lam, True)
    tolerances = {"rtol": 0, "atol": 1e-7 * np.abs(expected).max()}
    assert_allclose(ll.fit(X, t, regularizer=ll.L2(lam)).w, expected, **tolerances)
    assert_allclose(ll.regularization_path(X, t, [lam, 1]).w[0], expected, **tolerances)


@parametrize_bias
@pytest.mark.parametrize("shape", [(150, 400), (400, 50)])
def test_shared_ridge_path_matches_svd(shape, bias):
    X, t = make_problem(SQUARED_LOSS, 0, *shape)
    W, _, is_solved = solve_shared_path(
        ll.Objective(X, t, bias=bias), Columns(X, bias), ll.L2, LAMS
    )
    assert is_solved.all()
    assert_allclose(W, [solve_ridge_by_svd(X, t, lam, bias) for lam in LAMS], rtol=0, atol=1e-11)


@pytest.mark.parametrize("shape", [(200, 30), (40, 35), (40, 150)])
def test_lasso_path_splits_weight_between_duplicate_columns(shape):
    X, t = make_problem(SQUARED_LOSS, 0, *shape)
    path = ll.regularization_path(np.column_stack([X, X[:, 0]]), t, LAMS, ll.L1)
    for lam, w in zip(LAMS, path.w):
        model = ll.fit(X, t, regularizer=ll.L1(lam))
        merged_w = np.append(w[0] + w[-1], w[1:-1])
        assert compute_optimality_gap(model, X, t) < 1e-11
        assert_allclose(merged_w, model.w, atol=1e-9)
        assert ((merged_w == 0) == (model.w == 0)).all()


@parametrize_bias
@pytest.mark.parametrize("k", [3, 13])
@pytest.mark.parametrize(
    "regularizer_type, shape", [(ll.L1, (61, 6)), (ll.L2, (61, 6)), (ll.L2, (61, 200))]
)
def test_shared_folds_match_separate_fits(regularizer_type, shape, k, bias):
    X, t = make_problem(SQUARED_LOSS, 0, *shape)
    folds = ll.k_fold(len(X), k)
    shared_paths = ll.solvers.solve_paths(
        ll.Objective(X, t, bias=bias), regularizer_type, LAMS, [rows for _, rows in folds]
    )
    for (train, rows), (w, b) in zip(folds, shared_paths, strict=True):
        fits = [
            ll.fit(X[train], t[train], regularizer=regularizer_type(lam), bias=bias) for lam in LAMS
        ]
        z = w @ X[rows].T + b[:, None]
        assert_allclose(z, [fit.scores(X[rows]) for fit in fits], rtol=0, atol=1e-8)


@pytest.mark.parametrize(
    "name", [name for name in DEGENERATE_TRANSFORMS if name != "constant"]
)  # one distinct row
@pytest.mark.parametrize(
    "regularizer_type, shape", [(ll.L1, (40, 6)), (ll.L2, (40, 6)), (ll.L2, (40, 90))]
)
def test_cross_validation_matches_separate_fits_on_degenerate_data(regularizer_type, shape, name):
    X, t = make_independent_problem(*shape)
    X, lams = DEGENERATE_TRANSFORMS[name](X), [0, 1e-9, 1e-3, 0.1, *LAMS]
    separate_result = ll.cross_validate(X, t, lams, regularizer_type, features=lambda X: X)
    assert_allclose(
        ll.cross_validate(X, t, lams, regularizer_type).fold_losses,
        separate_result.fold_losses,
        1e-6,
    )


def test_wide_folds_are_accurate_with_dominant_direction():
    X, t = make_problem(SQUARED_LOSS, 0, 120, 150)
    arguments = {"X": X + 30, "t": t, "lams": [1e-5, 1e-3, 0.1], "bias": False}
    separate_result = ll.cross_validate(**arguments, features=lambda X: X)
    assert_allclose(
        ll.cross_validate(**arguments).fold_losses, separate_result.fold_losses, rtol=1e-8
    )


def test_nearly_constant_column_does_not_copy_design_matrix():
    X, t = make_independent_problem(100_000, 20)
    X[:, 3] = np.where(np.arange(len(X)) == 777, 300, -0.003)
    tracemalloc.start()
    ll.fit(X, t)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


@parametrize_bias
@pytest.mark.parametrize("loss", [ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy()], ids=repr)
@pytest.mark.parametrize("shape", [(1200, 200), (200, 400), (9000, 30)])
def test_large_classifier_converges_without_exact_hessian(loss, shape, bias, monkeypatch):
    X, _ = make_independent_problem(*shape)
    noise = np.random.default_rng(1).gumbel(size=(len(X), 3))
    t = (X[:, :3] + noise)[:, : 2 if loss.task == "binary" else 3].argmax(axis=1)
    monkeypatch.delattr(sys.modules["lecturelib.solvers.newton"], "solve_symmetric")
    model = ll.fit(X, t, loss=loss, regularizer=ll.L2(0.01), bias=bias)
    assert compute_optimality_gap(model, X, t, bias) < 2e-7


@pytest.mark.parametrize("loss", [ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy()], ids=repr)
@pytest.mark.parametrize("shape", [(2000, 200), (12_000, 30)])
@pytest.mark.parametrize("count", [3, 200])
def test_large_classifier_warns_on_quasi_separation(loss, shape, count):
    X, score = make_independent_problem(*shape)
    t = score + 3 * np.random.default_rng(1).normal(size=len(X)) > 2
    X[:, 20] = np.isin(np.arange(len(X)), np.flatnonzero(t)[:count])
    with pytest.warns(ll.SeparationWarning):
        ll.fit(X, t, loss=loss)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("separable", ["a few examples", "two classes from the third"])
def test_large_softmax_warns_on_separation_with_offset_columns(separable, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 30))
    z = X[:, :3] + rng.gumbel(size=(3000, 3))
    if separable == "a few examples":
        X[:, 4] = np.isin(np.arange(len(X)), np.flatnonzero(z.argmax(axis=1) == 0)[:3])
    else:
        z[:, 2] += 1e4 * np.sign(X[:, 3])
    with pytest.warns(ll.SeparationWarning):
        ll.fit(X + 300, z.argmax(axis=1), loss=ll.SoftmaxCrossEntropy())


@pytest.mark.parametrize("seed", range(3))
def test_fit_with_sparse_column_is_scale_invariant(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30_000, 12))
    t = (X[:, :6] + rng.gumbel(size=(len(X), 6))).argmax(axis=1)
    X[:, 6] = np.isin(np.arange(len(X)), np.flatnonzero(t == 0)[1:4])
    unscaled_model, scaled_model = (
        ll.fit(X * scale, t, loss=ll.SoftmaxCrossEntropy(), regularizer=ll.L2(1e-17 * scale**2))
        for scale in (1, 1e6)
    )
    assert scaled_model.cost == pytest.approx(unscaled_model.cost, rel=1e-9)


def test_separability_is_detected_with_many_columns():
    X, t = make_independent_problem(400, 110)
    w, b = ll.separating_weights(X, X[:, 0] > X[:, 1])
    assert (np.sign(X[:, 0] - X[:, 1]) * (X @ w + b)).min() > 1 - 1e-9
    assert ll.separating_weights(X, np.arange(400) % 2) is None
