"""Default solvers against other libraries and against the optimality conditions."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from problems import compute_optimality_gap, make_problem
from sklearn import linear_model as sk
from sklearn.svm import SVC, SVR

import lecturelib as ll

SQUARED_LOSS, ABSOLUTE_LOSS = ll.SquaredError(), ll.AbsoluteError()
LOGISTIC_LOSS, SOFTMAX_LOSS, LABEL_SQUARED_LOSS = (
    ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy(), ll.LabelSquaredError(),
)  # fmt: skip
N, LAM = 120, 0.03
STRICT_TOLERANCE = {"tol": 1e-12, "max_iter": 100_000}

# The table of conversions in docs/library.md.
PEERS = [
    (SQUARED_LOSS, None, sk.LinearRegression()),
    (SQUARED_LOSS, ll.L2(LAM), sk.Ridge(alpha=N * LAM)),
    (SQUARED_LOSS, ll.L1(LAM), sk.Lasso(alpha=LAM, **STRICT_TOLERANCE)),
    (ABSOLUTE_LOSS, None, sk.QuantileRegressor(alpha=0)),
    (ABSOLUTE_LOSS, ll.L1(LAM), sk.QuantileRegressor(alpha=LAM / 2)),
    (ABSOLUTE_LOSS, ll.L2(LAM), SVR(kernel="linear", epsilon=0, C=1 / (N * LAM), tol=1e-10)),
    *(
        row
        for loss in (LOGISTIC_LOSS, SOFTMAX_LOSS)
        for row in [
            (loss, None, sk.LogisticRegression(alpha=0, **STRICT_TOLERANCE)),
            (loss, ll.L2(LAM), sk.LogisticRegression(alpha=N * LAM, **STRICT_TOLERANCE)),
            (
                loss,
                ll.L1(LAM),
                sk.LogisticRegression(alpha=N * LAM, l1_ratio=1, solver="saga", **STRICT_TOLERANCE),
            ),
        ]
    ),
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("loss, regularizer, peer", PEERS, ids=str)
def test_fit_matches_scikit_learn(loss, regularizer, peer, seed):
    X, t = make_problem(loss, seed, N)
    model = ll.fit(X, t, loss=loss, regularizer=regularizer)
    peer.fit(X, t)
    assert_allclose(model.w.ravel(), peer.coef_.ravel(), atol=2e-5)
    assert_allclose(model.b, np.squeeze(peer.intercept_), atol=5e-5)
    if isinstance(regularizer, ll.L1):
        assert ((model.w == 0) == (np.abs(peer.coef_) < 1e-9)).all()


@pytest.mark.parametrize(
    "regularizer, peer",
    [
        (None, sk.LinearRegression()),
        (ll.L2(LAM), sk.Ridge(N * LAM)),
        (ll.L1(LAM), sk.Lasso(LAM, **STRICT_TOLERANCE)),
    ],
)
def test_one_hot_least_squares_is_regression_on_several_targets(regularizer, peer):
    X, t = make_problem(LABEL_SQUARED_LOSS, 0, N)
    peer.fit(X, np.eye(3)[t])
    for model in (
        ll.fit(X, t, loss=LABEL_SQUARED_LOSS, regularizer=regularizer),
        ll.fit(X, np.eye(3)[t], regularizer=regularizer),
    ):
        assert_allclose(model.w, peer.coef_, atol=1e-9)
        assert_allclose(model.b, peer.intercept_, atol=1e-9)


def test_bishop_lambda_equals_N_times_lam():
    X, t = make_problem(SQUARED_LOSS, 0, N)
    bishop_w = np.linalg.solve(N * LAM * np.eye(6) + X.T @ X, X.T @ t)
    assert_allclose(ll.fit(X, t, regularizer=ll.L2(LAM), bias=False).w, bishop_w)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(60, 4), (40, 150), (12_000, 8), (500, 70)])
@pytest.mark.parametrize("regularizer", [ll.L2(1e-2), ll.L2(1e-6), ll.L1(3e-2), ll.L1(1e-4)])
@pytest.mark.parametrize("loss", [SQUARED_LOSS, LABEL_SQUARED_LOSS, LOGISTIC_LOSS, SOFTMAX_LOSS])
def test_fit_satisfies_optimality_conditions(loss, regularizer, shape, bias):
    X, t = make_problem(loss, 1, *shape, K=4)
    model = ll.fit(X, t, loss=loss, regularizer=regularizer, bias=bias)
    assert compute_optimality_gap(model, X, t, bias) < 2e-7
    assert bias or not np.any(model.b)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(61, 4), (30, 80), (3000, 8)])
@pytest.mark.parametrize("regularizer", [None, ll.L2(0.05), ll.L1(0.05)])
def test_absolute_error_has_a_zero_subgradient(regularizer, shape, bias):
    from scipy.optimize import lsq_linear

    X, t = make_problem(ABSOLUTE_LOSS, 2, *shape)
    model = ll.fit(X, t, loss=ABSOLUTE_LOSS, regularizer=regularizer, bias=bias)
    r, lam = model.predict(X) - t, regularizer.lam if regularizer else 0
    A = np.column_stack([X, np.full(len(X), float(bias))]) / len(X)
    interpolated, w = np.abs(r) < 1e-7, np.append(model.w, 0)
    has_l1 = isinstance(regularizer, ll.L1)
    fixed_subgradient = np.sign(r[~interpolated]) @ A[~interpolated] + lam * (
        np.sign(w) if has_l1 else w
    )
    free_directions = np.vstack(
        [A[interpolated], lam * np.eye(len(w))[:-1][(model.w == 0) & has_l1]]
    )
    assert (
        np.abs(
            lsq_linear(free_directions.T, -fixed_subgradient, bounds=(-1, 1), method="bvls").fun
        ).max()
        < 1e-7
    )


class Poisson(ll.Loss):
    def value(self, z, t):
        return np.exp(z) - t * z

    def derivative(self, z, t):
        return np.exp(z) - t


class Hinge(ll.Loss):
    task = "binary"

    def value(self, z, t):
        return np.maximum(0, 1 - (2 * t - 1) * z)

    def derivative(self, z, t):
        return np.where((2 * t - 1) * z < 1, 1 - 2 * t, 0)


class CustomSquaredError(ll.SquaredError):
    pass


class Quartic(ll.Regularizer):
    def value(self, w):
        return np.sum(w**4) / 4

    def gradient(self, w):
        return w**3


def test_custom_poisson_loss_matches_statsmodels():
    table = ll.datasets.rand_health()
    peer = sm.GLM(table.t, sm.add_constant(table.X), family=sm.families.Poisson()).fit()
    model = ll.fit(table.X, table.t, loss=Poisson())
    assert_allclose([model.b, *model.w], peer.params, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_custom_hinge_loss_matches_svc(seed):
    X, t = make_problem(LOGISTIC_LOSS, seed, N)
    peer = SVC(kernel="linear", C=1 / (N * LAM), tol=1e-9).fit(X, t)
    expected = ll.Objective(X, t, Hinge(), ll.L2(LAM)).cost(peer.coef_[0], peer.intercept_[0])
    assert ll.fit(X, t, loss=Hinge(), regularizer=ll.L2(LAM)).cost == pytest.approx(
        expected, rel=1e-5
    )


class CustomAbsoluteError(ll.AbsoluteError):
    pass


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("regularizer", [None, ll.L2(0.1), ll.L1(0.1)], ids=repr)
def test_custom_nonsmooth_loss_matches_built_in(regularizer, seed):
    X, t = make_problem(ABSOLUTE_LOSS, seed, 81)
    custom, built_in = (
        ll.fit(X, t, loss=loss, regularizer=regularizer)
        for loss in (CustomAbsoluteError(), ABSOLUTE_LOSS)
    )
    assert_allclose(custom.w, built_in.w, atol=1e-5)
    assert ((custom.w == 0) == (built_in.w == 0)).all()


def test_custom_loss_with_l1_has_exact_zeros():
    X, t = make_problem(SQUARED_LOSS, 0)
    custom, built_in = (
        ll.fit(X, t, loss=loss, regularizer=ll.L1(0.2))
        for loss in (CustomSquaredError(), SQUARED_LOSS)
    )
    assert_allclose(custom.w, built_in.w, atol=1e-6)
    assert (custom.w == 0).sum() == (built_in.w == 0).sum() > 0


@pytest.mark.parametrize("loss", [SQUARED_LOSS, LOGISTIC_LOSS, SOFTMAX_LOSS])
def test_custom_regularizer_meets_optimality_conditions(loss):
    X, t = make_problem(loss, 0)
    assert compute_optimality_gap(ll.fit(X, t, loss=loss, regularizer=Quartic(0.1)), X, t) < 1e-6


@pytest.mark.parametrize("name", ["NOT", "AND", "OR", "NAND"])
def test_separating_weights_have_a_margin(name):
    X, t = ll.datasets.gate(name)
    w, b = ll.separating_weights(X, t)
    assert ((2 * t - 1) * (X @ w + b) >= 1 - 1e-9).all()


def test_separability_is_detected_for_xor_and_breast_cancer():
    X, t = ll.datasets.gate("XOR")
    cancer_table = ll.datasets.breast_cancer()
    assert ll.separating_weights(X, t) is None
    assert ll.separating_weights(ll.Polynomial(2)(X), t) is not None
    assert ll.separating_weights(cancer_table.X, cancer_table.t) is not None
    assert ll.separating_weights(cancer_table.X[:, :10], cancer_table.t) is None
