"""Paths, cross-validation, the bias-variance experiment and SGD."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model as sk

import lecturelib as ll

from .problems import make_design, make_targets, perturb_shape
from .timing import measure_min_time, print_comparison, print_header


def run(rng: np.random.Generator) -> None:
    print_header("experiment", "lecturelib", "scikit-learn", "time", "ratio")
    for shape in [(200, 10), (5000, 50), (20_000, 100), (300, 1500)]:
        for ill_conditioned in (False, True):
            _measure_paths(rng, *perturb_shape(rng, shape), ill_conditioned)
    _measure_bias_variance(rng)
    _measure_sgd(rng)


def _compare_calls(
    label: str, call: Callable[[], Any], peer: str, peer_call: Callable[[], Any]
) -> None:
    print_comparison(label, measure_min_time(call), peer, measure_min_time(peer_call))


def _measure_paths(rng: np.random.Generator, N: int, D: int, ill_conditioned: bool) -> None:
    """50 values of λ and 5 folds. The peers keep their default tolerances, which are looser."""
    X = make_design(rng, N, D, ill_conditioned)
    t, shape_label = make_targets(rng, X, 0), f"{N}x{D} {'ill' if ill_conditioned else 'well'}"
    ridge = np.geomspace(1e-4, 1e2, 50)
    lasso = np.abs((t - t.mean()) @ X).max() / N * np.geomspace(1, 1e-2 if N < D else 1e-3, 50)
    k_fold = measure_min_time(partial(ll.cross_validate, X, t, ridge))
    path = measure_min_time(partial(ll.regularization_path, X, t, ridge))
    leave_one_out, folds = (
        measure_min_time(partial(sk.RidgeCV(N * ridge, cv=cv).fit, X, t)) for cv in (None, 5)
    )
    print_comparison(
        f"ridge, k-fold, {shape_label}", k_fold, "RidgeCV, leave-one-out", leave_one_out
    )
    print_comparison(f"ridge, k-fold, {shape_label}", k_fold, "RidgeCV, 5 folds", folds)
    print_comparison(f"ridge path, {shape_label}", path, "RidgeCV", leave_one_out)
    _compare_calls(
        f"lasso path, {shape_label}",
        partial(ll.regularization_path, X, t, lasso, ll.L1),
        "lasso_path",
        lambda: sk.lasso_path(X - X.mean(axis=0), t - t.mean(), alphas=lasso),
    )
    _compare_calls(
        f"lasso, k-fold, {shape_label}",
        partial(ll.cross_validate, X, t, lasso, ll.L1),
        "LassoCV",
        partial(sk.LassoCV(alphas=lasso, cv=5).fit, X, t),
    )


def _measure_bias_variance(rng: np.random.Generator) -> None:
    x, lams = np.linspace(0, 1, 25), np.geomspace(1e-4, 1, 50)
    features = ll.Gaussian(np.linspace(0, 1, 24), 0.1)
    train, test = features(x), features(np.linspace(0, 1, 100))
    T = ll.datasets.sine(x) + rng.normal(scale=0.3, size=(100, 25))
    _compare_calls(
        "bias-variance, 100 data sets x 50 λ",
        partial(ll.bias_variance, ll.datasets.sine, x, lams, features=features),
        "a loop of Ridge",
        lambda: [sk.Ridge(25 * lam).fit(train, t).predict(test) for lam in lams for t in T],
    )


def _measure_sgd(rng: np.random.Generator, target_error: float = 0.30) -> None:
    """Each library gets its best constant rate, and the fewest epochs to `target_error`."""
    table, seed = ll.datasets.letters(), int(rng.integers(1000))
    (X, t), (X_test, t_test) = ll.split(table.X, table.t, (0.8, 0.2), seed=seed, groups=table.X)
    standardize = ll.Standardize().learn(X)
    X, X_test = standardize(X), standardize(X_test)

    def fit_lecturelib(rate: float, epochs: int) -> Any:
        optimizer = ll.SGD(rate, 100, epochs, seed=seed)
        return ll.fit(X, t, loss=ll.SoftmaxCrossEntropy(), optimizer=optimizer)

    def fit_peer(rate: float, epochs: int) -> Any:
        settings = {"learning_rate": "constant", "eta0": rate, "max_iter": epochs, "tol": None}
        return sk.SGDClassifier("log_loss", penalty=None, random_state=seed, **settings).fit(X, t)

    def time_to_target(train: Callable[[float, int], Any], rates: list[float]) -> float:
        for epochs in (1, 2, 3, 4, 6, 8, 12, 20):
            for rate in rates:
                if np.mean(train(rate, epochs).predict(X_test) != t_test) <= target_error:
                    return measure_min_time(partial(train, rate, epochs))
        return np.inf

    print_comparison(
        f"SGD on the letters, to {target_error:.0%} test error",
        time_to_target(fit_lecturelib, [0.3, 1, 3]),
        "SGDClassifier",
        time_to_target(fit_peer, [0.003, 0.01, 0.03, 0.1]),
    )
