"""The empirical claims of notebook 06."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises.nb06_gradient_descent import early_stopping_experiment
from lecturelib.figures.nb06_gradient_descent import (
    SineModel,
    curvatures,
    descent_path,
    round_the_bowl,
    run_line_descent,
)

parametrize_seed = pytest.mark.parametrize("seed", range(1, 5))


def run_descent(X, t, rate, steps, regularizer=None, **options):
    optimizer = ll.GradientDescent(rate, steps, warn=False, **options)
    return ll.fit(X, t, regularizer=regularizer, optimizer=optimizer)


def split_penguins(seed):
    penguins = ll.datasets.penguins()
    return ll.split(penguins.X, penguins.t / 1000, seed=seed)


@parametrize_seed
def test_descent_converges_below_the_limit_and_diverges_above(seed):
    rng = np.random.default_rng(seed)
    X, t = rng.normal(0.5, size=(30, 3)), rng.normal(1, size=30)
    limit = 2 / curvatures(X)[-1]
    stable_run, unstable_run = (run_descent(X, t, factor * limit, 600) for factor in (0.98, 1.02))
    assert stable_run.cost == pytest.approx(ll.fit(X, t).cost)
    assert np.diff(stable_run.history.cost).max() < 1e-12
    assert unstable_run.history.diverged


@parametrize_seed
def test_zero_and_random_starts_reach_closed_form_solution(seed):
    x, t = ll.datasets.line(seed=seed)
    for start in ("zero", "random"):
        model = run_descent(x, t, 0.1, 1000, start=start, seed=seed, tolerance=1e-6)
        assert model.w == pytest.approx(ll.fit(x, t).w, abs=1e-5)


@parametrize_seed
def test_medium_rate_converges_faster_than_small_and_near_limit_rates(seed):
    x, t = ll.datasets.line(seed=seed)
    limit = 2 / curvatures(x)[-1]
    small_rate_costs, medium_rate_costs, large_rate_costs = (
        run_line_descent(x, t, fraction * limit).cost[-1] for fraction in (0.016, 0.5, 0.99)
    )
    assert 3 * medium_rate_costs < min(small_rate_costs, large_rate_costs)


@parametrize_seed
def test_one_step_fits_one_standardized_feature(seed):
    x, t = ll.datasets.line(seed=seed)
    assert run_line_descent((x - x.mean()) / x.std(), t, 1, 1).cost[-1] == pytest.approx(
        ll.fit(x, t).cost
    )


@parametrize_seed
def test_standardization_accelerates_descent_on_penguin_data(seed):
    (X, t), _, _ = split_penguins(seed)
    Z, min_cost = ll.Standardize().learn(X)(X), ll.fit(X, t).cost
    raw_curvatures, scaled_curvatures = curvatures(X), curvatures(Z)
    assert (
        raw_curvatures[-1] / raw_curvatures[0] > 1e7
        and 2 < scaled_curvatures[-1] / scaled_curvatures[0] < 20
    )
    assert run_descent(X, t, 1 / raw_curvatures[-1], 1000).cost > 1.5 * min_cost
    assert run_descent(Z, t, 1 / scaled_curvatures[-1], 50).cost < 1.001 * min_cost


@parametrize_seed
def test_grid_search_model_halves_baseline_error(seed):
    (X, t), validation, (X_test, t_test) = split_penguins(seed)
    scale = ll.Standardize().learn(X)
    search = ll.grid_search(
        lambda rate: run_descent(scale(X), t, rate, 100),
        [0.01, 0.1, 0.3, 3],
        (scale(validation[0]), validation[1]),
    )
    error = ll.rms_error(search.model.predict(scale(X_test)), t_test)
    assert 0.35 < error / ll.rms_error(np.full(len(t_test), t.mean()), t_test) < 0.65


@parametrize_seed
def test_weight_decay_converges_to_ridge_solution(seed):
    x, t = ll.datasets.line(seed=seed)
    ridge = ll.fit(x, t, regularizer=ll.L2(0.5))
    assert run_descent(x, t, 0.2, 300, ll.L2(0.5)).w == pytest.approx(ridge.w)


@parametrize_seed
def test_start_determines_local_minimum_of_nonconvex_cost(seed):
    sine_model = SineModel(seed)
    final_weights = sine_model.descend(np.array([1.5, 2.6, 3.5, 4.0, 5.0]), 0.05, 300)[-1]
    assert final_weights == pytest.approx([1.75, 3, 3, 4.25, 5.3], abs=0.12)
    assert np.abs(sine_model.slope(final_weights)).max() < 1e-6
    assert (
        sine_model.cost(final_weights[[0, 3, 4]]).min()
        > 10 * sine_model.cost(final_weights[[1, 2]]).max()
    )


@parametrize_seed
def test_each_eigendirection_contracts_by_its_own_factor(seed):
    x, t = ll.datasets.line(seed=seed)
    history, exact_model = run_line_descent(x, t, 0.4, 8), ll.fit(x, t)
    eigenvalues, eigenvectors = np.linalg.eigh([[np.mean(x**2), x.mean()], [x.mean(), 1]])
    coordinates = (
        np.column_stack([history.w - exact_model.w, history.b - exact_model.b]) @ eigenvectors
    )
    assert coordinates[1:] == pytest.approx(coordinates[:-1] * (1 - 0.4 * eigenvalues), abs=1e-9)


def test_gradient_points_at_minimum_from_four_orthogonal_directions():
    explorer = round_the_bowl()
    aligned_angles = [
        angle for angle in explorer.controls["angle"].values if "straight" in explorer.update(angle)
    ]
    assert np.diff(aligned_angles) == pytest.approx([90, 90, 90])


def test_explorer_uses_given_rate_and_start():
    x, t = ll.datasets.line()
    caption = descent_path().compute_frame({"rate": 0.615, "start": [4, -1]})["caption"]
    cost = run_descent(x, t, 0.615, 40, start=(4, -1)).cost
    assert f"α = 0.615, the cost at step 40 is {cost:.3f}" in caption


@parametrize_seed
def test_start_selects_among_equal_fits_with_duplicate_column(seed):
    x, t = ll.datasets.line(seed=seed)
    for start in ([0, 0], [2, -1]):
        model = run_descent(np.column_stack([x, x]), t, 0.1, 500, start=(start, 0))
        assert model.cost == pytest.approx(ll.fit(x, t).cost)
        assert np.diff(model.w) == pytest.approx(np.diff(start), abs=1e-9)


@parametrize_seed
def test_early_stopping_outperforms_closed_form_with_noise_features(seed):
    penguins = ll.datasets.penguins()
    noise = np.random.default_rng(seed).normal(size=(len(penguins.t), 25))
    X = np.column_stack([penguins.X, noise])
    train, validation, test = ll.split(X, penguins.t / 1000, (0.1, 0.45, 0.45), seed=seed)
    steps, mse = early_stopping_experiment.solution(
        train, validation, test, 0.1, [3, 10, 30, 100, 300, 1000]
    )
    assert steps < 1000
    assert mse < 0.8 * 2 * ll.fit(*train).mean_loss(*test)
