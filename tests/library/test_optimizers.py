import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import make_problem

import lecturelib as ll

SQUARED_LOSS, LOGISTIC_LOSS = ll.SquaredError(), ll.LogisticCrossEntropy()
CONVEX_LOSSES = [
    SQUARED_LOSS,
    ll.AbsoluteError(),
    ll.LabelSquaredError(),
    LOGISTIC_LOSS,
    ll.SoftmaxCrossEntropy(),
]
X, T = make_problem(SQUARED_LOSS, 0, 60, 3)
LABELS = make_problem(LOGISTIC_LOSS, 0, 60, 3)[1]


@pytest.mark.parametrize(
    "optimizer, tolerance",
    [
        (ll.GradientDescent(ll.InverseTimeDecay(0.3, 150), 1500), 1e-3),
        (ll.SGD(ll.InverseTimeDecay(0.2, 100), 10, 200), 1e-2),
        (ll.SGD(ll.InverseTimeDecay(0.2, 100), 20, 400, replace=True), 2e-2),
    ],
    ids=["descent", "shuffled", "with replacement"],
)
@pytest.mark.parametrize("regularizer", [None, ll.L2(0.05), ll.L1(0.05)], ids=repr)
@pytest.mark.parametrize("loss", CONVEX_LOSSES, ids=repr)
def test_every_convex_combination_reaches_the_exact_cost(loss, regularizer, optimizer, tolerance):
    inputs, t = make_problem(loss, 0, 60, 3)
    options = {"loss": loss, "regularizer": regularizer, "features": ll.Standardize()}
    exact_cost = ll.fit(inputs, t, **options).cost
    assert (
        exact_cost - 1e-9
        <= ll.fit(inputs, t, optimizer=optimizer, **options).cost
        <= exact_cost * (1 + tolerance)
    )


def test_step_matches_update_formula():
    w, b = np.array([1.0, -2, 0.5]), 3.0
    model = ll.fit(
        X, T, regularizer=ll.L2(0.2), optimizer=ll.GradientDescent(0.1, 1, start=(w, b), warn=False)
    )
    r = X @ w + b - T
    assert_allclose(model.history.w, [w, (1 - 0.1 * 0.2) * w - 0.1 * X.T @ r / 60])
    assert_allclose(model.history.b, [b, b - 0.1 * r.mean()])
    assert model.history.cost[0] == pytest.approx(np.mean(r**2) / 2 + 0.1 * w @ w)


def test_proximal_descent_gives_exact_zeros_and_stops_at_its_tolerance():
    model = ll.fit(
        X, T, regularizer=ll.L1(0.5), optimizer=ll.GradientDescent(0.1, 9999, tolerance=1e-9)
    )
    assert_allclose(model.w, ll.fit(X, T, regularizer=ll.L1(0.5)).w, rtol=1e-6)
    assert (model.w == 0).any() and len(model.history) < 9999


def test_sgd_uses_seed_and_schedule_and_records_validation_cost():
    requested_steps = []

    def fit_with_seed(seed):
        rate = lambda k: requested_steps.append(k) or 0.05  # noqa: E731
        optimizer = ll.SGD(rate, 25, 2, seed=seed, start="random", warn=False)
        return ll.fit(X, T, optimizer=optimizer, validation=(X[:9], T[:9]))

    model = fit_with_seed(1)
    assert requested_steps[1:] == list(range(6)) and model.history.step.tolist() == [0, 3, 6]
    assert model.history.validation_cost[-1] == pytest.approx(model.mean_loss(X[:9], T[:9]))
    assert (fit_with_seed(1).w == model.w).all() and (fit_with_seed(2).w != model.w).all()


@pytest.mark.parametrize(
    "optimizer", [ll.GradientDescent(5.0), ll.GradientDescent(1e200), ll.SGD(5.0, 1)]
)
def test_divergence_warns_and_returns_finite_weights(optimizer):
    with pytest.warns(ll.DivergenceWarning, match="learning rate is too large"):
        assert np.isfinite(ll.fit(X, T, optimizer=optimizer).w).all()


@pytest.mark.parametrize("optimizer_class", [ll.GradientDescent, ll.SGD])
@pytest.mark.parametrize("loss", [SQUARED_LOSS, LOGISTIC_LOSS, ll.LogisticSquaredError()], ids=repr)
def test_overflow_is_reported_when_warn_is_false(loss, optimizer_class):
    with pytest.warns(ll.DivergenceWarning, match="overflowed.*after 0 updates"):
        model = ll.fit(X, LABELS, loss=loss, optimizer=optimizer_class(1e308, warn=False))
    assert model.history.diverged


def test_finite_divergence_is_silent_when_warn_is_false():
    model = ll.fit(X, T, optimizer=ll.GradientDescent(5.0, warn=False))
    assert model.history.diverged and model.cost > 1e12


@pytest.mark.parametrize("regularizer", [None, ll.L1(1e-12)], ids=repr)
@pytest.mark.parametrize(
    "scale, optimizer",
    [(1, ll.GradientDescent(1e-4, 10)), (1e-6, ll.GradientDescent()), (1, ll.SGD(1e-4))],
)
def test_unconverged_descent_warns(scale, optimizer, regularizer):
    with pytest.warns(ll.ConvergenceWarning, match="can still fall"):
        ll.fit(scale * X, T, optimizer=optimizer, regularizer=regularizer)


@pytest.mark.parametrize("optimizer", [ll.GradientDescent(), ll.SGD()], ids=["descent", "SGD"])
@pytest.mark.parametrize("use_exact_solver", [True, False])
def test_ill_conditioned_descent_warns(optimizer, use_exact_solver, monkeypatch):
    if not use_exact_solver:  # as on a table too large to solve exactly
        monkeypatch.setattr("lecturelib._fit_checks.convergence.MAX_EXACT_SOLVE_SIZE", 0)
    options = {"loss": LOGISTIC_LOSS, "regularizer": ll.L2(0.01)}
    for seed in (1, 75, 101):
        rng = np.random.default_rng(seed)
        inputs, t = rng.normal(size=(25, 40)) * np.logspace(-1, 2, 40), rng.random(25) < 0.5
        with pytest.warns(ll.ConvergenceWarning):
            cost = ll.fit(inputs, t, optimizer=optimizer, **options).cost
        assert cost > 2 * ll.fit(inputs, t, **options).cost


def test_descent_on_zero_one_loss_keeps_weights_and_warns():
    with pytest.warns(ll.ConvergenceWarning, match="gradient is zero"):
        model = ll.fit(X, LABELS, loss=ll.ZeroOne(), optimizer=ll.GradientDescent(start="random"))
    assert (model.history.w == model.history.w[0]).all()


@pytest.mark.parametrize("regularizer", [None, ll.L2(1e-3), ll.L1(1e-3)], ids=repr)
def test_logistic_squared_error_converges_from_zero_and_warns_when_saturated(regularizer):
    inputs, t = ll.datasets.two_classes()
    loss = ll.LogisticSquaredError()
    model = ll.fit(
        inputs, t, loss=loss, regularizer=regularizer, optimizer=ll.GradientDescent(3.0, 3000)
    )
    assert ll.accuracy(model.predict(inputs), t) > 0.85
    with pytest.warns(ll.ConvergenceWarning):
        ll.fit(
            inputs,
            t,
            loss=loss,
            regularizer=regularizer,
            optimizer=ll.GradientDescent(1.0, 300, start=([-8, -8], 0)),
        )


def test_only_a_long_run_shows_a_progress_bar(capsys, monkeypatch):
    ll.fit(X, T, optimizer=ll.SGD(warn=False))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("lecturelib.optimizers.MIN_PROGRESS_BAR_OPERATIONS", 1000)
    ll.fit(X, T, optimizer=ll.SGD(warn=False))
    assert "epoch" in capsys.readouterr().err


def test_history_of_a_large_softmax_has_the_cost_of_all_rows():
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(5003, 3)), rng.integers(9, size=5003)
    loss, regularizer = ll.SoftmaxCrossEntropy(), ll.L2(0.1)
    optimizer = ll.SGD(0.5, 1000, 1, warn=False)
    model = ll.fit(X, t, loss=loss, regularizer=regularizer, optimizer=optimizer, validation=(X, t))
    objective = ll.Objective(X, ll.one_hot(t, 9), loss, regularizer)
    assert_allclose(model.cost, objective.cost(model.w, model.b), rtol=1e-13)
    assert_allclose(model.history.validation_cost[-1], model.mean_loss(X, t), rtol=1e-13)
