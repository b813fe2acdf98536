"""The empirical claims of notebook 08."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.figures.nb08_attempt1_zero_one_loss import compute_error_rates

parametrize_seed = pytest.mark.parametrize("seed", range(6))
INITIAL_PARAMETERS = np.array([1.0, -2.0]), 1.0


def run_random_search(D, seed):
    """The error rates of the best of 500 random candidates and of the midpoint boundary."""
    center = np.full(D, 1.36 / np.sqrt(D))
    X, t = ll.datasets.blobs([-center, center], 100, spread=0.9, seed=seed)
    candidates = np.random.default_rng([seed, D]).normal(size=(500, D + 1))
    return compute_error_rates(
        X, t, candidates[:, 1:], candidates[:, 0]
    ).min(), compute_error_rates(X, t, center, 0.0)


@parametrize_seed
@pytest.mark.parametrize("learning_rate", [0.001, 0.1, 1000])
def test_descent_on_zero_one_loss_leaves_weights_unchanged(seed, learning_rate):
    X, t = ll.datasets.two_classes(seed=seed)
    b, *w = np.random.default_rng(seed).normal(size=3)
    descent = ll.GradientDescent(learning_rate, 50, start=(w, b))
    with pytest.warns(ll.ConvergenceWarning, match="did not move"):
        history = ll.fit(X, t, loss=ll.ZeroOne(), optimizer=descent).history
    assert (history.w == w).all() and (history.b == b).all() and not np.ptp(history.cost)


@parametrize_seed
def test_finite_difference_is_nonzero_only_for_large_step(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    parameters = np.append(*INITIAL_PARAMETERS)

    def estimate_gradient(h):
        forward_costs, backward_costs = (
            compute_error_rates(X, t, V[:, :2], V[:, 2])
            for V in parameters + h * np.array([np.eye(3), -np.eye(3)])
        )
        return (forward_costs - backward_costs) / (2 * h)

    assert not estimate_gradient(1e-6).any()
    for _ in range(40):
        parameters -= 0.9 * estimate_gradient(0.8)
    assert (
        compute_error_rates(X, t, parameters[:2], parameters[2])
        < compute_error_rates(X, t, *INITIAL_PARAMETERS) / 2
    )


@pytest.mark.parametrize("D", [2, 10, 100])
def test_midpoint_boundary_error_is_independent_of_dimension(D):
    center = np.full(D, 1.36 / np.sqrt(D))
    X, t = ll.datasets.blobs([-center, center], 5000, spread=0.9)
    assert compute_error_rates(X, t, center, 0.0) == pytest.approx(0.065, abs=0.01)


@parametrize_seed
def test_random_search_finds_low_error_with_2_features_but_not_100(seed):
    (error_2d, midpoint_error_2d), (error_100d, midpoint_error_100d) = (
        run_random_search(2, seed),
        run_random_search(100, seed),
    )
    assert error_2d <= midpoint_error_2d + 0.005
    assert error_100d > midpoint_error_100d + 0.15


@parametrize_seed
def test_random_search_is_suboptimal_with_ten_features(seed):
    best_error, midpoint_error = run_random_search(10, seed)
    assert best_error > midpoint_error


@parametrize_seed
def test_descent_on_surrogate_approaches_best_error_rate(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    descent = ll.GradientDescent(0.1, 1000, start=INITIAL_PARAMETERS)
    model = ll.fit(X, t, loss=ll.LabelSquaredError(), optimizer=descent)
    candidates = np.random.default_rng(seed).normal(size=(20_000, 3))
    best_error = compute_error_rates(X, t, candidates[:, 1:], candidates[:, 0]).min()
    assert (
        ll.error_rate(model.predict(X), t)
        <= best_error + 0.05
        < compute_error_rates(X, t, *INITIAL_PARAMETERS) - 0.1
    )


def test_surrogate_usually_has_lower_test_error_than_best_threshold():
    X_new, t_new = ll.datasets.two_classes(20_000, seed=100)
    is_better = []
    for seed in range(20):
        X, t = ll.datasets.two_classes(seed=seed)
        threshold = min(X[:, 0], key=lambda threshold: np.sum((X[:, 0] >= threshold) != t))
        y = ll.fit(X, t, loss=ll.LabelSquaredError()).predict(X_new)
        is_better.append(ll.error_rate(y, t_new) < ll.error_rate(X_new[:, 0] >= threshold, t_new))
    assert sum(is_better) >= 17


def test_error_rate_can_increase_while_surrogate_loss_decreases():
    has_increase = []
    for seed in range(6):
        X, t = ll.datasets.two_classes(seed=seed)
        descent = ll.GradientDescent(0.1, 60, start=INITIAL_PARAMETERS, warn=False)
        history = ll.fit(X, t, loss=ll.LabelSquaredError(), optimizer=descent).history
        assert np.all(np.diff(history.cost) < 0)
        has_increase.append(
            np.diff(compute_error_rates(X, t, history.w, history.b - 0.5)).max() > 0
        )
    assert has_increase[0] and sum(has_increase) >= 4


@parametrize_seed
def test_penalty_only_shrinks_weights(seed):
    descent = ll.GradientDescent(0.1, 50, start=INITIAL_PARAMETERS, warn=False)
    X, t = ll.datasets.two_classes(seed=seed)
    model = ll.fit(X, t, loss=ll.ZeroOne(), regularizer=ll.L2(1), optimizer=descent)
    assert (
        model.w == pytest.approx(0.9**50 * INITIAL_PARAMETERS[0])
        and model.b == INITIAL_PARAMETERS[1]
    )
