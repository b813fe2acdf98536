"""The empirical claims of notebook 10."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises.nb10_attempt3_logistic_squared_error import learning_rate_experiment
from lecturelib.figures import nb10_attempt3_logistic_squared_error as figures

parametrize_seed = pytest.mark.parametrize("seed", range(5))
LOSS = ll.LogisticSquaredError()


def count_errors(model, X, t):
    return np.sum(model.predict(X) != t)


def run_descent(X, t, c=0, learning_rate=1.0, steps=300):
    descent = ll.GradientDescent(learning_rate, steps, start=([-c, -c], 0.0), warn=False)
    return ll.fit(X, t, loss=LOSS, optimizer=descent)


@parametrize_seed
def test_distant_cluster_does_not_shift_decision_boundary(seed):
    X, t = map(
        np.concatenate, zip(ll.datasets.two_classes(seed=seed), ll.datasets.far_cluster(seed=seed))
    )
    without_cluster, with_cluster = run_descent(X[:80], t[:80]), run_descent(X, t)
    assert np.array_equal(without_cluster.predict(X), with_cluster.predict(X))
    assert (
        count_errors(with_cluster, X, t)
        <= count_errors(ll.fit(X, t, loss=ll.LabelSquaredError()), X, t) - 3
    )


@parametrize_seed
def test_descent_stalls_from_saturated_misclassifying_weights(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    stalled_run = run_descent(X, t, c=8)
    assert stalled_run.cost > 0.9 * stalled_run.history.cost[0]
    assert count_errors(stalled_run, X, t) > 0.75 * len(t)
    assert count_errors(run_descent(X, t), X, t) < 0.15 * len(t)


@parametrize_seed
def test_doubling_initial_weights_more_than_triples_steps_to_converge(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    runs = [run_descent(X, t, c, steps=steps) for c, steps in [(2, 100), (4, 300), (8, 1500)]]
    step_counts = np.array([np.flatnonzero(run.history.cost < 0.1)[0] for run in runs])
    assert np.all(step_counts[1:] > 3 * step_counts[:-1])


@parametrize_seed
def test_few_examples_have_large_gradients_at_confident_start(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    at_small_weights, at_large_weights = (
        np.abs(LOSS.derivative(X @ [-c, -c], t)) > figures.HIGHLIGHT_THRESHOLD for c in (1, 8)
    )
    assert at_small_weights.mean() > 0.5 and at_large_weights.mean() < 0.2


@parametrize_seed
def test_larger_rate_converges_only_from_less_saturated_start(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    assert run_descent(X, t, c=8, learning_rate=10).cost < 0.1
    assert run_descent(X, t, c=30, learning_rate=10).cost > 0.35


@parametrize_seed
def test_cost_is_not_convex(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    cost, fitted_model, saturated_w = (
        ll.Objective(X, t, LOSS).cost,
        run_descent(X, t),
        np.array([-8.0, -8.0]),
    )
    assert (
        cost((saturated_w + fitted_model.w) / 2, fitted_model.b / 2)
        > (cost(saturated_w, 0.0) + fitted_model.cost) / 2 + 0.1
    )
    assert (
        cost(fitted_model.w / 2, fitted_model.b / 2)
        < (cost(np.zeros(2), 0.0) + fitted_model.cost) / 2
    )


@parametrize_seed
def test_explorer_descent_matches_library(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    path = figures.run_descent_fast(X, t, figures.compute_gradient_magnitude, (-2, -2), 60)
    history = run_descent(X, t, 2, steps=60).history
    assert path == pytest.approx(np.column_stack([history.w, history.b]))


@parametrize_seed
def test_large_units_saturate_every_example_in_one_step(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    assert run_descent(170 + 10 * X, t, steps=20).history.cost[1:] == pytest.approx(0.25)


@parametrize_seed
def test_cost_of_large_weights_is_half_the_error_rate(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    cost = ll.Objective(X, t, LOSS).cost
    assert cost(np.full(2, 1e6), 0.0) == pytest.approx(np.mean((X.sum(axis=1) >= 0) != t) / 2)
    assert cost(np.full(2, 8.0), 0.0) < 0.1


@parametrize_seed
def test_no_learning_rate_converges_from_every_initialization(seed):
    X, t = ll.datasets.two_classes()
    draws = np.random.default_rng(seed).normal(scale=10, size=(20, 3))
    starts = [(draw[:2], draw[2]) for draw in draws]
    _, fractions = learning_rate_experiment.solution(X, t, starts, [1, 100, 100_000], 100, 0.05)
    assert max(fractions[0], fractions[2]) < fractions[1] < 1


def test_first_frame_of_loss_explorer_omits_the_saturated_range():
    explorer = figures.loss_and_slope()
    explorer.update(**explorer.defaults)
    loss_line = explorer.figure.axes[0].lines[0]
    assert np.abs(loss_line.get_xdata()).max() < 1
