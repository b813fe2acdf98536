"""The empirical claims of notebook 02."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises.nb02_basis_expansion import find_crossover_size
from lecturelib.experiments.learning_curve import compute_learning_curve
from lecturelib.figures.nb02_basis_expansion import (
    DEGREES,
    TRAINING_SIZES,
    X_GRID,
    basis_functions,
    compute_rms_errors,
)

parametrize_seed = pytest.mark.parametrize("seed", range(10, 15))


def fit_polynomials(N, noise, seed):
    """The fit at each degree, with the training and test errors."""
    train = ll.datasets.sinusoid(N, noise, seed)
    test = ll.datasets.sinusoid(1000, noise, seed + 1000, even=False)
    models = [ll.fit(*train, features=ll.Polynomial(M)) for M in DEGREES]
    return models, compute_rms_errors(models, train), compute_rms_errors(models, test)


@parametrize_seed
def test_degree_nine_overfits_ten_points_and_low_degrees_underfit(seed):
    models, training, test = fit_polynomials(10, 0.3, seed)
    assert np.all(np.diff(training) < 1e-9) and training[9] < 1e-6
    assert test[3] < min(test[0], test[1], test[9])
    assert np.abs(models[9].w).max() > 100 * np.abs(models[3].w).max()


@parametrize_seed
def test_more_data_reduces_overfitting_but_not_underfitting(seed):
    _, training, test = fit_polynomials(200, 0.3, seed)
    assert [training[9], test[9]] == pytest.approx([0.3, 0.3], abs=0.04)
    assert test[1] > 0.5


@pytest.mark.parametrize("seed", range(1, 4))
def test_training_and_test_errors_converge_to_noise_level(seed):
    training, test = compute_learning_curve(
        lambda N, repeat: ll.datasets.sinusoid(N, seed=10 * seed + repeat),
        TRAINING_SIZES,
        ll.datasets.sinusoid(1000, seed=1000 + seed, even=False),
        repeats=10,
        features=ll.Polynomial(9),
    )
    assert training[0] < training[3] < training[-1] < 0.32
    assert test[0] > test[3] > test[-1] > 0.28


def test_degree_nine_has_small_test_error_without_noise():
    assert fit_polynomials(10, 0.0, 0)[2][9] < 1e-3


@parametrize_seed
def test_degree_nine_has_higher_variance_than_degree_three(seed):
    x = np.linspace(0, 1, 100)
    samples = [ll.datasets.sinusoid(10, seed=10 * seed + i) for i in range(10)]
    cubic_variance, degree_nine_variance = (
        np.var(
            [ll.fit(*sample, features=ll.Polynomial(M)).predict(x) for sample in samples], axis=0
        )
        for M in (3, 9)
    )
    assert degree_nine_variance.mean() > 2 * cubic_variance.mean()


@parametrize_seed
def test_basis_determines_extrapolation(seed):
    x, t = ll.datasets.sinusoid(40, 0.15, seed)
    polynomial, fourier, rbf = (
        ll.fit(x, t + x, features=feature_map)
        for feature_map in (ll.Polynomial(6), ll.Fourier(3), ll.Gaussian(6))
    )
    assert abs(polynomial.predict([3])[0]) > 100
    assert fourier.predict([3.2]) == pytest.approx(fourier.predict([0.2]))
    assert rbf.predict([3])[0] == pytest.approx(rbf.b)


@parametrize_seed
def test_degree_selected_on_validation_data_outperforms_baseline(seed):
    examples = ll.datasets.sinusoid(60, seed=seed, even=False)
    train, validation, test = ll.split(*examples, [1 / 3] * 3, seed=seed)
    search = ll.grid_search(
        lambda M: ll.fit(*train, features=ll.Polynomial(M)), DEGREES, validation
    )
    selected_error, baseline = compute_rms_errors(
        [search.model, ll.fit(*train, features=ll.Polynomial(0))], test
    )
    assert selected_error < baseline


def fit_co2_model(x, t, M):
    def compute_features(X):
        return np.column_stack([ll.Polynomial(M)((X - 1970) / 10), ll.Fourier(2)(X)])

    return ll.fit(x, t, features=compute_features)


@pytest.mark.parametrize("cutoff_year", [1978, 1980, 1982, 1985])
def test_co2_forecast_error_exceeds_training_error_and_grows_with_degree(cutoff_year):
    table = ll.datasets.co2()
    year, ppm = table["year"], table.t
    training_set, test_set = (
        (year[rows], ppm[rows]) for rows in (year < cutoff_year, year >= cutoff_year + 10)
    )
    models = [fit_co2_model(*training_set, M) for M in (2, 3, 6)]
    assert compute_rms_errors(models, training_set).max() < 0.6
    errors = compute_rms_errors(models, test_set)
    assert errors.min() > 1 and errors[2] > 5 * errors[0]


@parametrize_seed
def test_shuffled_split_hides_extrapolation_error(seed):
    table = ll.datasets.co2()
    is_training = table["year"] < 1990
    train, held_out = ll.split(
        table["year"][is_training], table.t[is_training], (0.7, 0.3), seed=seed
    )
    assert compute_rms_errors([fit_co2_model(*train, M) for M in (3, 5)], held_out).max() < 0.6


def predict_on_grid(x, t, degree):
    return ll.fit(x, t, features=ll.Polynomial(degree)).predict(X_GRID)


@pytest.mark.parametrize("index", [3, 4, 5, 6])
def test_perturbing_middle_target_changes_degree_nine_most_near_boundary(index):
    x, perturbation = np.linspace(0, 1, 10), np.eye(10)[index]  # the fit is linear in the targets
    change = np.abs(predict_on_grid(x, perturbation, 9))
    assert abs(X_GRID[change.argmax()] - 0.5) > 0.4
    assert np.abs(predict_on_grid(x, perturbation, 3)).max() < change.max() / 5


@parametrize_seed
def test_examples_near_boundaries_reduce_degree_nine_oscillation(seed):
    def compute_amplitude(x):
        noise = np.random.default_rng(seed).normal(scale=0.3, size=(len(x), 20))
        return np.abs(predict_on_grid(x, noise, 9)).max(axis=0).mean()

    x = np.linspace(0, 1, 10)
    assert compute_amplitude(np.append(x, [0.05, 0.95])) < 0.65 * compute_amplitude(x)


@parametrize_seed
def test_narrow_rbfs_have_high_error_and_wide_rbfs_have_similar_errors(seed):
    train, validation = (ll.datasets.sinusoid(N, seed=seed + N, even=False) for N in (40, 200))
    models = [ll.fit(*train, features=ll.Gaussian(6, width)) for width in (0.02, 0.15, 0.25, 0.5)]
    narrow_error, *wide_errors = compute_rms_errors(models, validation)
    assert narrow_error > 1.4 * max(wide_errors) and max(wide_errors) < 1.25 * min(wide_errors)


@parametrize_seed
def test_unshuffled_split_of_sorted_examples_inflates_validation_error(seed):
    x, t = ll.datasets.sinusoid(60, seed=seed, even=False)
    models = [ll.fit(x[:40], t[:40], features=ll.Polynomial(M)) for M in range(1, 6)]
    training, validation = (
        compute_rms_errors(models, (x[rows], t[rows])) for rows in np.split(np.arange(60), [40])
    )
    assert training[2:].max() < 0.4 and np.median(validation) > 2 * np.median(training)


@pytest.mark.parametrize("cutoff_year", [1970, 1980, 1990])
def test_seasonal_component_needs_two_harmonics(cutoff_year):
    table = ll.datasets.co2()
    year, ppm = table["year"][table["year"] < cutoff_year], table.t[table["year"] < cutoff_year]
    season = ppm - ll.fit(year - 1970, ppm, features=ll.Polynomial(3)).predict(year - 1970)
    cost_1, cost_2, cost_3 = (ll.fit(year, season, features=ll.Fourier(k)).cost for k in (1, 2, 3))
    assert cost_2 < 0.7 * cost_1 and cost_3 > 0.9 * cost_2


def test_gaussian_fits_stay_within_axis_limits():
    explorer = basis_functions()
    (total,) = (line for line in explorer.moving if line.get_label() == "their sum, plus b")
    lower, upper = total.axes.get_ylim()
    for count in explorer.controls["count"].values:
        explorer.update("Gaussian", count)
        assert lower < total.get_ydata().min() and total.get_ydata().max() < upper


@parametrize_seed
def test_degree_nine_outperforms_degree_three_only_on_large_training_sets(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=(20, 640))
    t = ll.datasets.sine(x) + rng.normal(scale=0.3, size=x.shape)
    held_out = ll.datasets.sinusoid(1000, seed=seed)
    size, curves = find_crossover_size.solution(list(zip(x, t)), held_out, (3, 9), [40, 640])
    assert size == 640 and (curves[:, 1] < curves[:, 0]).all()
