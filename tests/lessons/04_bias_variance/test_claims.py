"""The empirical claims of notebook 04."""

import numpy as np
import pytest
from explorer_settings import get_corner_settings

import lecturelib as ll
from lecturelib.figures.nb04_bias_variance import (
    LN_LAMS,
    X_GRID,
    data_and_noise,
    run_ridge_experiment,
    trade_off,
)

parametrize_seed = pytest.mark.parametrize("seed", range(1, 6))


def compute_expected_error(study):
    return study.bias_squared + study.variance + study.noise


def find_best_ln_lam(study):
    return LN_LAMS[compute_expected_error(study).argmin()]


@parametrize_seed
def test_variance_falls_and_squared_bias_grows_with_lambda(seed):
    study = run_ridge_experiment(seed=seed)
    assert (np.diff(study.variance) < 0).all()
    # Below ln λ = −5 the measured bias² is mostly the variance left in an average of 100 fits.
    assert (np.diff(study.bias_squared[LN_LAMS >= -5]) > 0).all()
    assert study.bias_squared[LN_LAMS < -5].max() < 0.002


@parametrize_seed
def test_bias_variance_and_noise_sum_to_test_error(seed):
    study = run_ridge_experiment(seed=seed)
    assert study.test_error == pytest.approx(compute_expected_error(study), rel=0.04)


@parametrize_seed
def test_expected_error_has_minimum_near_stated_lambda(seed):
    study = run_ridge_experiment(seed=seed)
    assert abs(find_best_ln_lam(study) + 3.5) <= 0.5
    assert min(compute_expected_error(study)[[0, -1]]) > 1.25 * compute_expected_error(study).min()


@parametrize_seed
def test_large_penalty_gives_variance_of_sample_mean(seed):
    x = np.linspace(0, 1, 25)
    study = ll.bias_variance(
        ll.datasets.sine, x, [1e6], features=ll.Gaussian(24), datasets=2000, seed=seed
    )
    assert study.variance[0] == pytest.approx(0.3**2 / 25, rel=0.1)


@parametrize_seed
def test_more_data_reduces_only_variance_and_lowers_best_lambda(seed):
    small_sample_result, medium_sample_result, large_sample_result = (
        run_ridge_experiment(N, seed=seed) for N in (25, 100, 400)
    )
    mask = LN_LAMS == -2
    assert large_sample_result.variance[mask] / medium_sample_result.variance[
        mask
    ] == pytest.approx(0.25, rel=0.25)
    assert large_sample_result.bias_squared[mask] == pytest.approx(
        medium_sample_result.bias_squared[mask], rel=0.1
    )
    assert find_best_ln_lam(large_sample_result) < find_best_ln_lam(small_sample_result)


@parametrize_seed
def test_more_noise_raises_best_lambda(seed):
    low_noise, high_noise = (run_ridge_experiment(noise=noise, seed=seed) for noise in (0.1, 0.5))
    assert find_best_ln_lam(low_noise) < find_best_ln_lam(high_noise)


@parametrize_seed
def test_variance_is_nonmonotonic_with_random_inputs(seed):
    rbfs, lams = ll.Gaussian(np.linspace(0, 1, 24), 1 / 23), np.exp([-2, -1, 0, 2])
    datasets = (ll.datasets.sinusoid(25, seed=1000 * seed + i, even=False) for i in range(200))
    Y = [ll.regularization_path(x, t, lams, features=rbfs).scores(X_GRID) for x, t in datasets]
    variance = np.var(Y, axis=0).mean(axis=1)
    assert variance[-1] > variance.min(), variance


@parametrize_seed
def test_each_degree_adds_variance_and_only_odd_degrees_reduce_bias(seed):
    x = np.linspace(0, 1, 25)
    studies = [
        ll.bias_variance(ll.datasets.sine, x, [0], features=ll.Polynomial(M), seed=seed)
        for M in range(13)
    ]
    bias_squared, variance = np.hstack([[study.bias_squared, study.variance] for study in studies])
    assert (np.diff(variance) > 0).all()
    assert (bias_squared[[1, 3, 5]] < bias_squared[[0, 2, 4]] / 2).all()
    assert bias_squared[[2, 4]] == pytest.approx(bias_squared[[1, 3]], rel=0.05)
    assert sorted(np.argsort(bias_squared + variance)[:2]) == [3, 5]


@parametrize_seed
def test_shrinking_sample_mean_reduces_error(seed):
    t = 1 + np.random.default_rng(seed).normal(scale=2, size=(5, 50_000))
    errors = [np.mean((c * t[:4].mean(axis=0) - t[4]) ** 2) for c in (1, 0.5, 0)]
    assert errors == pytest.approx([5, 4.5, 5], abs=0.15)


def test_bishop_lambda_is_n_times_lam():
    x, t = ll.datasets.sinusoid(25)
    model = ll.fit(x, t, features=ll.Gaussian(24), regularizer=ll.L2(0.03))
    summed_loss_gradient = model.features(x).T @ (model.predict(x) - t)
    assert summed_loss_gradient == pytest.approx(-25 * 0.03 * model.w)


@parametrize_seed
def test_interpolant_variance_at_training_inputs_equals_noise_variance(seed):
    x = np.linspace(0, 1, 10)
    study = ll.bias_variance(
        ll.datasets.sine, x, [0], features=ll.Polynomial(9), datasets=500, x_test=x, seed=seed
    )
    assert study.variance[0] == pytest.approx(0.3**2, rel=0.1)


@pytest.mark.parametrize("make_explorer", [trade_off, data_and_noise])
def test_error_curves_stay_within_axis_limits(make_explorer):
    explorer = make_explorer()
    axes = explorer.figure.axes[1]
    for corner in get_corner_settings(explorer):
        explorer.update(**corner)
        assert max(max(line.get_ydata()) for line in axes.lines) < axes.get_ylim()[1]
