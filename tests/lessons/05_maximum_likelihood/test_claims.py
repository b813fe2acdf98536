"""The empirical claims of notebook 05."""

import numpy as np
import pytest
from scipy import optimize, stats

import lecturelib as ll
from lecturelib.exercises.nb05_maximum_likelihood import select_noise_model
from lecturelib.figures.nb05_maximum_likelihood import (
    fit_with_outlier,
    gaussian_density,
    laplace_density,
)

parametrize_seed = pytest.mark.parametrize("seed", range(1, 6))


def test_densities_match_scipy():
    r = np.linspace(-4, 4, 9)
    assert gaussian_density(r, 1.3) == pytest.approx(stats.norm.pdf(r, scale=1.3))
    assert laplace_density(r, 1.3) == pytest.approx(stats.laplace.pdf(r, scale=1.3))


@parametrize_seed
def test_likelihood_underflows_but_log_likelihood_does_not(seed):
    x, t = ll.datasets.line(1000, noise=1.0, seed=seed)
    true_densities, wrong_densities = (
        gaussian_density(1.5 * x + 1 - t, 1),
        gaussian_density(0.5 * x - t, 1),
    )
    assert true_densities.prod() == wrong_densities.prod() == 0
    assert np.log(true_densities).sum() > np.log(wrong_densities).sum() + 1000


@parametrize_seed
@pytest.mark.parametrize(
    "noise, loss, scale",
    [
        (gaussian_density, ll.SquaredError(), ll.rms_error),
        (laplace_density, ll.AbsoluteError(), ll.mean_absolute_error),
    ],
)
def test_matching_loss_maximizes_likelihood(seed, noise, loss, scale):
    x, t = ll.datasets.line(21, seed=seed)
    model = ll.fit(x, t, loss=loss)

    def compute_nll(parameters):
        return -np.log(noise(parameters[0] * x + parameters[1] - t, np.exp(parameters[2]))).sum()

    parameters = [1.5, 1, -1]
    for _ in range(3):  # Nelder-Mead can stall where |y − t| is nonsmooth, so restart it
        parameters = optimize.minimize(compute_nll, parameters, method="Nelder-Mead").x
    expected = compute_nll(parameters)
    actual = compute_nll([model.w[0], model.b, np.log(scale(model.predict(x), t))])
    assert expected - 0.1 < actual < expected + 1e-6


@parametrize_seed
@pytest.mark.parametrize("N", [4, 10, 100])
def test_maximum_likelihood_variance_is_biased_low(seed, N):
    x = np.linspace(0, 1, N)
    T = 2 * x[:, None] + np.random.default_rng(seed).normal(size=(N, 5000))
    w, b = np.polyfit(x, T, 1)
    assert np.mean((w * x[:, None] + b - T) ** 2) == pytest.approx((N - 2) / N, abs=0.025)


@parametrize_seed
def test_laplace_fit_is_robust_to_outlier_in_t(seed):
    (_, near_outlier_fit), (gaussian, far_outlier_fit) = (
        fit_with_outlier(1.5, t, seed) for t in (7, 12)
    )
    endpoints = np.array([0.0, 2.0])
    assert far_outlier_fit.predict(endpoints) == pytest.approx(
        near_outlier_fit.predict(endpoints), abs=1e-6
    )
    assert np.abs(far_outlier_fit.predict(endpoints) - (endpoints + 1)).max() < 0.4
    assert np.abs(gaussian.predict(endpoints) - (endpoints + 1)).max() > 1


@parametrize_seed
def test_laplace_fit_interpolates_high_leverage_outlier(seed):
    gaussian, laplace = fit_with_outlier(10, -4, seed)
    assert laplace.predict([10])[0] == pytest.approx(-4, abs=1e-6)
    assert laplace.w[0] < 0 and gaussian.w[0] < 0


@pytest.mark.parametrize("seed", range(6))
def test_engels_noise_grows_with_income(seed):
    engel = ll.datasets.engel()
    (income, food), (x, t), _ = ll.split(engel["income"], engel.t, seed=seed)
    ols_model, ratio_model = ll.fit(income, food), ll.fit(1 / income, food / income)
    residuals, is_low_income = ols_model.predict(income) - food, income < np.median(income)
    assert residuals[~is_low_income].std() > 1.5 * residuals[is_low_income].std()
    baseline, constant_noise_nll, proportional_noise_nll = (
        -stats.norm.logpdf(t, y, sigma).mean()
        for y, sigma in [
            (food.mean(), food.std()),
            (ols_model.predict(x), np.sqrt(2 * ols_model.cost)),
            (x * ratio_model.predict(1 / x), x * np.sqrt(2 * ratio_model.cost)),
        ]
    )
    assert proportional_noise_nll < min(constant_noise_nll, baseline)
    assert (constant_noise_nll > baseline) == (seed == 0)  # the lesson's split, with its outlier


@parametrize_seed
def test_two_sigma_interval_covers_95_percent_of_new_targets(seed):
    model = ll.fit(*ll.datasets.line(1000, noise=2.0, seed=seed))
    x, t = ll.datasets.line(1000, noise=2.0, seed=seed + 100)
    is_inside = np.abs(model.predict(x) - t) < 2 * np.sqrt(2 * model.cost)
    assert is_inside.mean() == pytest.approx(0.95, abs=0.025)


@parametrize_seed
def test_residual_variance_includes_squared_bias(seed):
    x, t = ll.datasets.sinusoid(20_000, noise=0.3, seed=seed)
    model = ll.fit(x, t)
    squared_bias = np.mean((model.predict(x) - ll.datasets.sine(x)) ** 2)
    assert 2 * model.cost == pytest.approx(0.3**2 + squared_bias, rel=0.03)


@parametrize_seed
def test_weighting_keeps_mean_slope_and_reduces_variance(seed):
    x, sigmas = np.linspace(0, 2, 20), np.tile([0.2, 2.0], 10)
    datasets = 1.5 * x + 1 + np.random.default_rng(seed).normal(scale=sigmas, size=(200, 20))
    unweighted_slopes, weighted_slopes = (
        np.polyfit(x, datasets.T, 1, w=w)[0] for w in (None, 1 / sigmas)
    )
    assert [unweighted_slopes.mean(), weighted_slopes.mean()] == pytest.approx([1.5, 1.5], abs=0.12)
    assert weighted_slopes.std() < unweighted_slopes.std() / 3


@parametrize_seed
@pytest.mark.parametrize("N, lam", [(10, 1.6), (50, 0.32), (200, 0.08)])
def test_ridge_solution_is_posterior_mode(seed, N, lam):
    x, t = ll.datasets.line(N, noise=2.0, seed=seed)
    slopes = np.linspace(-1.5, 3.5, 501)
    residuals = np.outer(slopes, x - x.mean()) - (t - t.mean())
    posterior = stats.norm.logpdf(residuals, scale=2).sum(1) + stats.norm.logpdf(slopes, scale=0.5)
    ridge = ll.fit(x, t, regularizer=ll.L2(lam))
    assert slopes[posterior.argmax()] == pytest.approx(ridge.w[0], abs=0.006)


@parametrize_seed
def test_gaussian_model_is_selected_on_gaussian_noise(seed):
    x, t = ll.datasets.line(1000, noise=2.0, seed=seed)
    training, validation = ll.split(x[:, None], t, (0.5, 0.5), seed=seed)
    assert select_noise_model.solution(*training, *validation)[0] == "gaussian"


def test_laplace_model_is_selected_on_most_splits_of_engel_data():
    engel = ll.datasets.engel()
    splits = (ll.split(engel["income"][:, None], engel.t, seed=seed) for seed in range(10))
    selected_models = [select_noise_model.solution(*train, *val)[0] for train, val, _ in splits]
    assert selected_models[0] == "laplace" and selected_models.count("laplace") >= 7


def test_laplace_selection_on_engel_data_depends_on_highest_income_validation_row():
    engel = ll.datasets.engel()
    train, (X_val, t_val), _ = ll.split(engel["income"][:, None], engel.t)
    is_retained = X_val[:, 0] < X_val.max()
    selected_model, *_ = select_noise_model.solution(*train, X_val[is_retained], t_val[is_retained])
    assert selected_model == "gaussian"
