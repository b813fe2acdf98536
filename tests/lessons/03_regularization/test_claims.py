"""The empirical claims of notebook 03."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises.data import regression
from lecturelib.exercises.nb03_regularization import lasso_by_coordinates
from lecturelib.figures.nb02_basis_expansion import compute_rms_errors
from lecturelib.figures.nb03_regularization import CURVATURE, solve_constrained

parametrize_seed = pytest.mark.parametrize("seed", range(10, 15))


def split_penguins(seed):
    table = ll.datasets.penguins()
    indicators = [table["sex"] == "male", table["species"] == "Gentoo", table["island"] == "Dream"]
    return ll.split(np.column_stack([table.X, *indicators]), table.t, (0.1, 0.9), seed=seed)


@parametrize_seed
def test_training_error_rises_with_lambda_and_validation_error_has_interior_minimum(seed):
    train, validation = ll.datasets.sinusoid(10, seed=seed), ll.datasets.sinusoid(500, even=False)
    lams = 10.0 ** np.arange(-16, 3)
    models = [ll.fit(*train, features=ll.Polynomial(9), regularizer=ll.L2(lam)) for lam in lams]
    assert np.all(np.diff(compute_rms_errors(models, train)) > 0)
    errors = compute_rms_errors(models, validation)
    assert errors[lams.searchsorted(9e-6)] < min(errors[0], errors[-1])


@parametrize_seed
def test_lambda_limits_give_minimum_norm_solution_and_mean(seed):
    X, t = regression(np.random.default_rng(seed), 4, 7)
    minimum_norm_w = np.linalg.lstsq(X - X.mean(axis=0), t - t.mean())[0]
    assert ll.fit(X, t, regularizer=ll.L2(1e-9)).w == pytest.approx(minimum_norm_w, abs=1e-6)
    assert ll.fit(X, t, regularizer=ll.L2(1e12)).predict(X) == pytest.approx(t.mean(), abs=1e-6)


@parametrize_seed
def test_only_penalized_bias_depends_on_target_offset(seed):
    x, t = ll.datasets.sinusoid(10, seed=seed)
    powers = ll.Polynomial(9)(x)

    def compute_shift_effect(X, bias):
        unshifted_model, shifted_model = (
            ll.fit(X, t + shift, regularizer=ll.L2(0.01), bias=bias).predict(X) - shift
            for shift in (0, 273.15)
        )
        return np.abs(unshifted_model - shifted_model).max()

    assert compute_shift_effect(powers, True) < 1e-9
    assert compute_shift_effect(np.column_stack([np.ones(10), powers]), False) > 5


@parametrize_seed
def test_ridge_depends_on_units_unless_standardized(seed):
    (X, t), _ = split_penguins(seed)

    def predict_in_both_units(features):
        return [
            ll.fit(x, t, features=features, regularizer=ll.L2(1)).predict(x)
            for x in (X[:, 2], X[:, 2] / 1000)
        ]

    in_mm, in_meters = predict_in_both_units(None)
    assert in_mm.std() > 100 * in_meters.std()
    assert np.allclose(*predict_in_both_units(ll.Standardize()))


@parametrize_seed
def test_lasso_gives_exact_zeros_and_ridge_does_not(seed):
    train, _ = split_penguins(seed)
    ridge, lasso = (
        ll.regularization_path(*train, [1, 200, 1000], regularizer, features=ll.Standardize()).w
        for regularizer in (ll.L2, ll.L1)
    )
    assert ridge.all()
    assert 0 < np.count_nonzero(lasso[1]) < 6 and not lasso[2].any()


@parametrize_seed
@pytest.mark.parametrize(
    "loss_factor, penalty_factor, lam_factor, diagonal_factor",
    [
        (1 / 24, 1 / 2, 1, 12),
        (1 / 2, 1 / 2, 1 / 12, 1),
        (1, 1, 1 / 12, 1),
        (1, 1 / 2, 1 / 24, 1 / 2),
    ],
)
def test_ridge_penalty_conversions_give_equal_weights(
    seed, loss_factor, penalty_factor, lam_factor, diagonal_factor
):
    (X, t), textbook_lam = regression(np.random.default_rng(seed), 12, 3), 5.0
    w = ll.fit(X, t, regularizer=ll.L2(lam_factor * textbook_lam), bias=False).w
    assert loss_factor * X.T @ (t - X @ w) == pytest.approx(penalty_factor * textbook_lam * w)
    assert w == pytest.approx(
        np.linalg.solve(X.T @ X + diagonal_factor * textbook_lam * np.eye(3), X.T @ t)
    )


@parametrize_seed
def test_lecture_lasso_penalty_conversion_gives_equal_weights(seed):
    (X, t), textbook_lam = regression(np.random.default_rng(seed), 12, 5), 30.0
    w = ll.fit(X, t, regularizer=ll.L1(textbook_lam / (2 * 12)), bias=False).w
    negative_gradient = 2 * X.T @ (t - X @ w)
    assert negative_gradient[w != 0] == pytest.approx(textbook_lam * np.sign(w[w != 0]))
    assert np.all(np.abs(negative_gradient[w == 0]) <= textbook_lam)


def count_zero_weights(max_norm):
    """For each norm, how many directions of the unconstrained optimum give a zero weight."""
    X = np.sqrt(2) * np.linalg.cholesky(CURVATURE).T
    zeros = {1: 0, 2: 0}
    for angle in np.radians(range(5, 180, 10)):
        unpenalized_w = 2 * np.array([np.cos(angle), np.sin(angle)])
        for p, regularizer in [(1, ll.L1), (2, ll.L2)]:
            w, lam = solve_constrained(p, max_norm, unpenalized_w)
            penalized_w = ll.fit(X, X @ unpenalized_w, regularizer=regularizer(lam), bias=False).w
            assert w == pytest.approx(penalized_w, abs=0.01)
            zeros[p] += not w.all()
    return zeros


def test_constraints_match_penalties_and_smaller_l1_ball_gives_more_zeros():
    small_ball_zeros, medium_ball_zeros, large_ball_zeros = map(count_zero_weights, [0.4, 1.2, 1.9])
    assert small_ball_zeros[1] > medium_ball_zeros[1] > large_ball_zeros[1]
    assert small_ball_zeros[2] == medium_ball_zeros[2] == large_ball_zeros[2] == 0


@parametrize_seed
def test_coordinate_descent_reaches_the_lasso_solution(seed):
    X, t = regression(np.random.default_rng(seed), 20, 5)
    w, b = lasso_by_coordinates.solution(X, t, 1.0, 60)
    model = ll.fit(X, t, regularizer=ll.L1(1.0))
    assert [*w, b] == pytest.approx([*model.w, model.b], abs=1e-6)


@parametrize_seed
def test_cross_validated_penalty_reduces_quadratic_test_error(seed):
    train, test = split_penguins(seed)
    quadratic, lams = [ll.Standardize(), ll.Polynomial(2), ll.Standardize()], np.logspace(-3, 3, 13)
    penalties = [
        regularizer(ll.cross_validate(*train, lams, regularizer, features=quadratic).best)
        for regularizer in (ll.L2, ll.L1)
    ]
    models = [
        ll.fit(*train, features=quadratic, regularizer=penalty) for penalty in [None, *penalties]
    ]
    unpenalized_error, *penalized_errors, linear_error = compute_rms_errors(
        [*models, ll.fit(*train)], test
    )
    assert max(penalized_errors) < min(unpenalized_error, 1.35 * linear_error)


@parametrize_seed
def test_ridge_gives_duplicate_columns_equal_weights(seed):
    X, t = regression(np.random.default_rng(seed), 12, 2)
    w = ll.fit(X[:, [0, 1, 1]], t, regularizer=ll.L2(0.1)).w
    assert w[1] == pytest.approx(w[2]) and w[1] != 0


@pytest.mark.parametrize("index", range(10))
def test_penalized_fit_changes_less_than_perturbed_target(index):
    x, perturbation = np.linspace(0, 1, 10), np.eye(10)[index]  # the fit is linear in the targets
    model = ll.fit(x, perturbation, features=ll.Polynomial(9), regularizer=ll.L2(1e-5))
    assert np.abs(model.predict(np.linspace(0, 1, 100))).max() < 1


@parametrize_seed
def test_training_error_favors_smallest_penalty(seed):
    train, test = split_penguins(seed)
    quadratic = [ll.Standardize(), ll.Polynomial(2), ll.Standardize()]
    models = [
        ll.fit(*train, features=quadratic, regularizer=ll.L2(lam)) for lam in (1e-4, 1e-2, 1, 100)
    ]
    errors = compute_rms_errors(models, train)
    assert np.all(np.diff(errors) > 0) and errors[0] < 0.7 * compute_rms_errors(models, test).min()


@parametrize_seed
def test_soft_threshold_improves_noisy_estimates_of_sparse_weights(seed):
    true_w = np.append([3, -2.5, 2, -3], np.zeros(56))
    noisy_w = true_w + np.random.default_rng(seed).normal(scale=0.4, size=60)
    thresholded_w = ll.soft_threshold(noisy_w, 0.8)
    assert ll.rms_error(thresholded_w, true_w) < ll.rms_error(noisy_w, true_w)
    assert np.sum(thresholded_w == 0) >= 48
