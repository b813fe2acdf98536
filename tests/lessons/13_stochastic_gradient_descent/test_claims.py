"""The empirical claims of notebook 13."""

import itertools
from functools import cache

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises import pick
from lecturelib.figures import nb13_stochastic_gradient_descent as figures

parametrize_seed = pytest.mark.parametrize("seed", range(1, 4))
parametrize_replace = pytest.mark.parametrize("replace", [True, False])


def compute_expected_variance(example_gradients, m, replace):
    N = len(example_gradients)
    return example_gradients.var(axis=0) / m * (1 if replace else (N - m) / (N - 1))


@parametrize_seed
@parametrize_replace
def test_batch_gradient_has_derived_mean_and_variance(seed, replace):
    X, t = ll.datasets.two_classes(6, seed)
    w, m = np.random.default_rng(seed).normal(size=2), 3
    objective = ll.Objective(X, t, ll.LogisticCrossEntropy())

    def compute_gradients(batches):
        return np.array(
            [objective.on(X[[*batch]], t[[*batch]]).gradient(w, 0.5)[0] for batch in batches]
        )

    rows = range(len(t))
    all_batches = itertools.product(rows, repeat=m) if replace else itertools.combinations(rows, m)
    G, single_gradients = compute_gradients(all_batches), compute_gradients([i] for i in rows)
    assert G.mean(axis=0) == pytest.approx(objective.gradient(w, 0.5)[0])
    assert G.var(axis=0) == pytest.approx(compute_expected_variance(single_gradients, m, replace))


@parametrize_seed
@parametrize_replace
def test_measured_variances_match_formula(seed, replace):
    X, t = ll.datasets.two_classes(seed=seed)
    example_gradients = ll.sigmoid(X @ [0.3, -0.6] + 0.8) - t
    for m in (1, 16, 72):
        means, variance = (
            figures.sample_batch_means(example_gradients, m, replace, seed),
            compute_expected_variance(example_gradients, m, replace),
        )
        assert abs(means.mean() - example_gradients.mean()) < 4 * np.sqrt(variance / len(means))
        assert means.var() == pytest.approx(variance, rel=0.1)


@parametrize_seed
def test_noise_floor_matches_formula(seed):
    t = np.random.default_rng(seed).normal(size=1000)
    for rate, m in [(0.4, 4), (0.2, 8)]:
        sgd = ll.SGD(rate, m, 2 * m, seed=seed, replace=True, record_steps=True, warn=False)
        costs = ll.fit(np.ones(1000), t, bias=False, optimizer=sgd).history.cost
        floor = rate * t.var() / (2 * m * (2 - rate))
        assert costs[50:].mean() - t.var() / 2 == pytest.approx(floor, rel=0.25)


@parametrize_seed
def test_smaller_rate_or_larger_batch_lowers_noise_floor(seed):
    x, t = figures.make_noisy_line(seed)
    baseline_costs, low_rate_costs, large_batch_costs = (
        figures.run_line_sgd(x, t, rate, m, seed).cost[-50:].mean() - ll.fit(x, t).cost
        for rate, m in [(0.2, 2), (0.05, 2), (0.2, 20)]
    )
    assert baseline_costs > 2 * max(low_rate_costs, large_batch_costs)


@parametrize_seed
def test_decay_reduces_cost_unless_too_early(seed):
    early_decay_cost, intermediate_decay_cost, constant_rate_costs = (
        figures.compute_mean_excess_cost(figures.make_step_decay(k), seed)[-1]
        for k in (10, 80, 200)
    )
    assert min(early_decay_cost, constant_rate_costs) > 3 * intermediate_decay_cost
    fast_decay, slow_decay = (
        figures.compute_mean_excess_cost(ll.InverseTimeDecay(0.1, k), seed)[-1] for k in (5, 50)
    )
    assert fast_decay > 3 * slow_decay


@cache
def load_letters():
    table = ll.datasets.letters()
    (X, t), _, _ = ll.split(table.X, table.t, groups=table.X)
    return ll.Standardize().learn(X)(X), t


@cache
def compute_letter_costs(optimizer):
    return ll.fit(*load_letters(), loss=ll.SoftmaxCrossEntropy(), optimizer=optimizer).history.cost


@parametrize_seed
def test_smaller_batches_reach_lower_cost_in_three_epochs(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    runs = [ll.SGD(0.3, m, 3, seed=seed, warn=False) for m in (80, 15, 2)]
    costs = [ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=run).cost for run in runs]
    assert costs == sorted(costs, reverse=True)


@parametrize_seed
def test_noise_floor_is_independent_of_start(seed):
    x, t = figures.make_noisy_line(seed)
    exact_model = ll.fit(x, t)
    from_minimum, from_default = (
        figures.run_line_sgd(x, t, 0.1, 2, seed, start).cost[-50:].mean() - exact_model.cost
        for start in [(exact_model.w, exact_model.b), figures.INITIAL_PARAMETERS]
    )
    assert from_minimum == pytest.approx(from_default, rel=0.05)


@parametrize_seed
def test_shuffled_epochs_learn_digits_and_sorted_epochs_favor_last_class(seed):
    table, loss = ll.datasets.digits(), ll.SoftmaxCrossEntropy()
    (X, t), (X_val, t_val), _ = ll.split(table.X / 16, table.t, stratify=True)
    sgd = ll.SGD(ll.InverseTimeDecay(1, 200), 20, 8, seed=seed, warn=False)
    run = ll.fit(X, t, loss=loss, optimizer=sgd).history
    accuracies = [np.mean((X_val @ W.T + b).argmax(axis=1) == t_val) for W, b in zip(run.w, run.b)]
    assert max(accuracies[:4]) >= 0.925 and accuracies[-1] > 0.94

    rows = np.random.default_rng(seed).permutation(len(t))
    sorted_batches = np.array_split(rows[np.argsort(t[rows])], 54)
    ((W, b),) = pick("general_sgd").solution(
        lambda X, T, W, b: ll.Objective(X, T, loss).gradient(W, b),
        *(X, ll.one_hot(t, 10), (run.w[0], run.b[0]), [sorted_batches], lambda k: 1),
    )
    assert np.mean((X_val @ W.T + b).argmax(axis=1) == 9) > 0.5


@parametrize_seed
def test_cosine_schedule_ends_below_noise_floor(seed):
    x, t = figures.make_noisy_line(seed)
    constant, cosine = (
        ll.fit(x, t, optimizer=ll.SGD(rate, 2, 4, seed=seed, record_steps=True, warn=False))
        for rate in (0.2, lambda k: pick("cosine_rate").solution(k, 0.2, 0.005, 300))
    )
    high, low = (run.history.cost[-50:].mean() - ll.fit(x, t).cost for run in (constant, cosine))
    assert high > 10 * low


@parametrize_seed
def test_early_rate_drop_is_better_initially_and_worse_finally(seed):
    epoch_1_drop_costs, epoch_3_drop_costs, epoch_8_drop_costs, constant_rate_costs = (
        compute_letter_costs(
            ll.SGD(
                lambda k, epoch=epoch: 3 if k < 120 * epoch else 0.3, 100, 10, seed=seed, warn=False
            )
        )
        for epoch in (1, 3, 8, 10)
    )
    assert epoch_3_drop_costs[4] < epoch_8_drop_costs[4]
    assert epoch_8_drop_costs[-1] < epoch_3_drop_costs[-1] < epoch_1_drop_costs[-1]
    assert constant_rate_costs[-1] < epoch_1_drop_costs[-1]


@parametrize_seed
def test_gradient_noise_escapes_local_minimum_in_either_direction(seed):
    sine_model, local_minimum = figures.SineModel(seed), 4.25

    def run_sgd(batch_size):
        w, rng = np.full(100, local_minimum), np.random.default_rng(seed)
        for rows in rng.integers(len(sine_model.t), size=(500, len(w), batch_size)):
            w = w - 0.03 * sine_model.slope(w, rows)
        return w

    single_example_costs, large_batch_costs = run_sgd(1), run_sgd(10)
    assert 10 <= figures.is_near_global_minimum(single_example_costs).sum() < 90
    assert (single_example_costs > 4.8).any()
    assert np.abs(large_batch_costs - local_minimum).max() < 0.5


@parametrize_seed
def test_minibatches_outperform_batch_descent_and_best_rate_grows_with_batch_size(seed):
    spam = ll.datasets.spam()
    rows = np.random.default_rng(seed).permutation(len(spam.t))[:1000]
    X, t, rates = np.log1p(spam.X[rows]), spam.t[rows], [0.3, 1.0, 3.0]
    options = {"features": ll.Standardize(), "loss": ll.LogisticCrossEntropy()}
    small_batch_costs, large_batch_costs, full_batch_costs = (
        [
            ll.fit(X, t, optimizer=ll.SGD(rate, size, 1, warn=False), **options).cost
            for rate in rates
        ]
        for size in (20, 200, 1000)
    )
    assert max(min(small_batch_costs), min(large_batch_costs)) < 0.8 * min(full_batch_costs)
    assert np.argmin(small_batch_costs) < np.argmin(large_batch_costs)
