"""Losses, regularizers and feature maps, each against an independent formula."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from problems import make_problem
from scipy import special
from sklearn.preprocessing import PolynomialFeatures

import lecturelib as ll
from lecturelib._utils.labels import encode_targets

LOSSES = [
    ll.SquaredError(), ll.AbsoluteError(), ll.ZeroOne(), ll.LabelSquaredError(),
    ll.LogisticSquaredError(), ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy(),
]  # fmt: skip
parametrize_loss = pytest.mark.parametrize("loss", LOSSES, ids=repr)


@parametrize_loss
@pytest.mark.parametrize("seed", range(3))
def test_gradients_match_finite_differences(loss, seed):
    X, t = make_problem(loss, seed, 20, 4)
    objective = ll.Objective(X, encode_targets(t, loss)[0], loss, ll.L2(0.3))
    rng, h = np.random.default_rng(seed), 1e-7
    w, b, dw, db = (rng.normal(size=zero.shape) for zero in 2 * objective.zeros())
    numerical = (
        objective.cost(w + h * dw, b + h * db) - objective.cost(w - h * dw, b - h * db)
    ) / (2 * h)
    gradient_w, gradient_b = objective.gradient(w, b)
    assert numerical == pytest.approx(np.vdot(gradient_w, dw) + np.vdot(gradient_b, db), rel=1e-5)


@parametrize_loss
def test_losses_are_finite_at_scores_of_1000(loss):
    z, t = np.array([-1000.0, 1000, -1000, 1000]), np.array([0.0, 0, 1, 1])
    if loss.task == "multiclass":
        z, t = np.column_stack([-z, z]), ll.one_hot(t, 2)
    assert np.isfinite(loss.value(z, t)).all() and np.isfinite(loss.derivative(z, t)).all()


def test_activations_and_cross_entropies_match_scipy():
    z = np.array([-1000, -40, -1, 0, 1e-9, 2, 40, 1000.0])
    Z = np.column_stack([z, z[::-1], 0 * z])
    assert_allclose(ll.sigmoid(z), special.expit(z), rtol=1e-14)
    assert_allclose(ll.logit(ll.sigmoid(z[2:6])), z[2:6], atol=1e-14)
    assert_allclose(ll.softmax(Z), special.softmax(Z, axis=1))
    assert_allclose(LOSSES[5].value(z, np.ones(8)), -special.log_expit(z), rtol=1e-14)
    assert_allclose(LOSSES[6].value(Z, ll.one_hot([0] * 8, 3)), -special.log_softmax(Z, 1)[:, 0])


def test_feature_maps_match_formulas():
    X = np.random.default_rng(0).normal(size=(7, 3))
    assert_allclose(ll.Polynomial(3)(X), PolynomialFeatures(3, include_bias=False).fit_transform(X))
    assert_allclose(ll.Fourier(2, period=4)([1]), [[1, 0, 0, -1]], atol=1e-15)
    assert_allclose(ll.Gaussian([0, 3], width=2)([1]), np.exp([[-1 / 8, -4 / 8]]))
    assert ll.Gaussian(5).learn(np.array([2.0, 6])).centres.ravel().tolist() == [2, 3, 4, 5, 6]
    with pytest.raises(ValueError, match="limit"):
        ll.Polynomial(9)(np.ones((2, 50)))


def test_chain_learns_from_training_data_only():
    x, t = ll.datasets.sinusoid(20)
    standardize = ll.Standardize()
    model = ll.fit(x, t, features=[ll.Polynomial(2), standardize, np.tanh])
    P = np.column_stack([x, x**2])
    expected = np.tanh(([5, 25] - P.mean(0)) / P.std(0)) @ model.w + model.b
    assert model.predict([5, 7])[0] == pytest.approx(expected)
    assert standardize.mean is None


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
@pytest.mark.parametrize("regularizer", [None, ll.L2(1e-3)], ids=repr)
def test_standardize_ignores_column_that_is_constant_up_to_rounding(scale, regularizer):
    x, t = ll.datasets.line(40)
    column = scale * np.where(np.arange(40) % 3, 0.1 + 0.2, 0.3)
    assert np.ptp(column) > 0
    options = {"features": ll.Standardize(), "regularizer": regularizer}
    model = ll.fit(np.column_stack([x, column]), t, **options)
    assert_allclose(model.predict([[1, 0.31 * scale]]), ll.fit(x, t, **options).predict([1]))


@pytest.mark.parametrize("offset, step", [(0, 1e-30), (1.7e9, 1e-3), (1, 1e-13)])
def test_standardize_scales_small_variation_above_rounding_error(offset, step):
    x = offset + step * np.arange(10)
    assert ll.Standardize().learn(x)(x).std() == pytest.approx(1)


def test_gaussian_width_ignores_rounding_error():
    assert ll.Gaussian(3).learn(np.array([0.3, 0.1 + 0.2])).width == 1


@pytest.mark.parametrize("features", [ll.Fourier(6, 12), [ll.Fourier(6, 12), ll.Standardize()]])
def test_fourier_column_that_is_zero_up_to_rounding_gets_no_weight(features):
    months = np.arange(60)  # the sixth sine is sin(π · month)
    t = np.sin(np.pi * months / 6) + np.random.default_rng(0).normal(scale=0.1, size=60)
    assert ll.fit(months, t, features=features).predict([2.5])[0] == pytest.approx(0.97, abs=0.2)


@pytest.mark.parametrize("features", [ll.Standardize(), ll.Chain(np.exp, ll.Standardize())])
def test_learned_feature_map_checks_columns(features):
    frame = pd.DataFrame({"a": [1.0, 2, 4], "b": [0.0, 5, 3]})
    learned_map = features.learn(frame)
    assert_allclose(learned_map(frame[["b", "a"]]), learned_map(frame))
    with pytest.raises(ValueError, match="fitted on 2 columns but X has 1"):
        learned_map([1.0, 2])


def test_metrics_match_known_values():
    y, t = ["a", "b", "b", "c"], ["a", "a", "b", "b"]
    assert ll.accuracy(y, t) == ll.error_rate(y, t) == 0.5
    assert ll.confusion_matrix(y, t).tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert ll.rms_error([3, 0], [[0], [4]]) == pytest.approx(np.sqrt(12.5))
    assert ll.mean_absolute_error([3, 0], [0, 4]) == 3.5
