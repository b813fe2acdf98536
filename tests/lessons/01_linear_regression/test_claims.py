"""The empirical claims of notebook 01."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.figures.nb01_linear_regression import make_collinear_data, projection

parametrize_seed = pytest.mark.parametrize("seed", range(5))


@parametrize_seed
def test_collinearity_increases_weight_variance_but_not_prediction_error(seed):
    weight_stds, mean_errors = [], []
    for column_difference in (1, 0.02):
        X, T = make_collinear_data(column_difference, seed)
        model = ll.fit(X, T)
        weight_stds.append(model.w[:, 0].std())
        mean_errors.append(np.abs(model.predict(X) - X.sum(axis=1, keepdims=True)).mean())
    assert weight_stds[1] > 10 * weight_stds[0]
    assert mean_errors[1] == pytest.approx(mean_errors[0], rel=0.05)


def test_bill_depth_slope_is_negative_overall_and_positive_within_species():
    table = ll.datasets.penguins()
    depth, species = table["bill_depth_mm"], table["species"]
    assert ll.fit(depth, table.t).w[0] < 0
    assert all(
        ll.fit(depth[species == name], table.t[species == name]).w[0] > 0 for name in set(species)
    )


def sample_penguins(seed):
    table = ll.datasets.penguins()
    return ll.split(table.X, table.t, (0.7, 0.3), seed=seed)[0]


@parametrize_seed
def test_thirty_descent_steps_approach_minimum_cost(seed):
    x, t = ll.datasets.line(seed=seed)
    objective, w, b = ll.Objective(x[:, None], t), np.array([-1.0]), 3.0
    for _ in range(30):
        dw, db = objective.gradient(w, b)
        w, b = w - 0.2 * dw, b - 0.2 * db
    assert objective.cost(w, b) < ll.fit(x, t).cost + 0.05


@parametrize_seed
def test_residuals_are_concave_with_bias_and_correlated_without(seed):
    X, t = sample_penguins(seed)
    flipper = X[:, 2]
    with_bias, without_bias = (
        ll.fit(flipper, t, bias=bias).predict(flipper) - t for bias in (True, False)
    )
    assert np.polyfit(flipper, with_bias, 1) == pytest.approx([0, 0], abs=1e-6)
    assert np.polyfit(flipper, with_bias, 2)[0] < 0
    assert np.corrcoef(flipper, without_bias)[0, 1] < -0.5 and without_bias.mean() > 10


@parametrize_seed
def test_flipper_length_alone_nearly_matches_three_features(seed):
    X, t = sample_penguins(seed)
    assert ll.fit(X[:, 2], t).cost < 1.05 * ll.fit(X, t).cost


def test_doubling_column_halves_weight_and_keeps_projection():
    explorer = projection()
    assert "is 1.8, so y = (2.7, 0.9)" in explorer.update((2, 3), (1.5, 0.5))
    assert "is 0.9, so y = (2.7, 0.9)" in explorer.update((2, 3), (3, 1))
