"""The empirical claims of notebook 12."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.figures.nb12_softmax_regression import fit_three_classes

parametrize_seed = pytest.mark.parametrize("seed", range(5))
SOFTMAX_LOSS, LOGISTIC_LOSS = ll.SoftmaxCrossEntropy(), ll.LogisticCrossEntropy()


@parametrize_seed
def test_softmax_does_not_mask_the_middle_class(seed):
    X, t = ll.datasets.three_in_a_row(seed=seed)
    least_squares = ll.fit(X, t, loss=ll.LabelSquaredError())
    model = ll.fit(X, t, loss=SOFTMAX_LOSS, regularizer=ll.L2(0.01))
    assert np.sum(least_squares.predict(X[t == 1]) == 1) < 20
    assert np.sum(model.predict(X[t == 1]) == 1) >= 48


@parametrize_seed
def test_middle_class_region_is_determined_by_its_bias(seed):
    X, _ = ll.datasets.three_in_a_row(seed=seed)
    model = fit_three_classes(seed)
    assert np.mean((X @ model.history.w[1].T + model.history.b[1]).argmax(axis=1) == 1) < 0.05
    left_weight, middle_weight, right_weight = model.w[:, 0]
    assert abs(middle_weight) < 0.1 * min(-left_weight, right_weight)
    assert model.b[1] > max(model.b[0], model.b[2]) + 2


@parametrize_seed
def test_one_vs_rest_probabilities_do_not_sum_to_one(seed):
    X, t = ll.datasets.three_in_a_row(seed=seed)
    models = [ll.fit(X, t == k, loss=LOGISTIC_LOSS, regularizer=ll.L2(1e-3)) for k in range(3)]
    Y = np.column_stack([model.predict_proba([[-4, 0], [0, 0], [4, 0]]) for model in models])
    assert Y[:, 1] == pytest.approx(1 / 3, abs=0.05)
    assert Y.sum(axis=1) == pytest.approx([4 / 3, 1 / 3, 4 / 3], abs=0.06)


@parametrize_seed
@pytest.mark.parametrize("exact", [True, False])
def test_two_class_softmax_is_logistic_regression_at_half_lambda_and_twice_alpha(seed, exact):
    def fit_model(loss, lam, rate):
        descent = None if exact else ll.GradientDescent(rate, 5, warn=False)
        return ll.fit(X, t, loss=loss, regularizer=ll.L2(lam), optimizer=descent)

    X, t = ll.datasets.two_classes(seed=seed)
    softmax, logistic = fit_model(SOFTMAX_LOSS, 0.1, 0.2), fit_model(LOGISTIC_LOSS, 0.05, 0.4)
    assert softmax.w == pytest.approx(np.array([-logistic.w, logistic.w]) / 2, abs=1e-6)
    assert softmax.predict_proba(X)[:, 1] == pytest.approx(logistic.predict_proba(X), abs=1e-6)
    assert fit_model(LOGISTIC_LOSS, 0.1, 0.2).w != pytest.approx(logistic.w, rel=0.05)


@parametrize_seed
def test_two_measurements_predict_species(seed):
    table = ll.datasets.penguins()
    X = np.column_stack([table["bill_length_mm"], table["flipper_length_mm"]])
    train, (X, t) = ll.split(X, table["species"], (0.7, 0.3), seed=seed, stratify=True)
    model = ll.fit(*train, features=ll.Standardize(), loss=SOFTMAX_LOSS, regularizer=ll.L2(0.01))
    assert ll.accuracy(model.predict(X), t) > 0.9
    assert model.predict_proba([[44, 202]]).max() < 0.6


@parametrize_seed
def test_descent_learns_digits_unless_labels_are_permuted(seed):
    digits, rng = ll.datasets.digits(), np.random.default_rng(seed)
    train, (X, t), _ = ll.split(digits.X / 16, digits.t, seed=seed, stratify=True)
    model = ll.fit(*train, loss=SOFTMAX_LOSS, optimizer=ll.GradientDescent(1.0, 100, warn=False))
    assert model.history.cost[0] == pytest.approx(np.log(10))
    assert ll.accuracy(model.predict(X), t) > 0.9

    X_permuted, t_permuted = map(rng.permutation, train)
    permuted_model = ll.fit(
        X_permuted,
        t_permuted,
        loss=SOFTMAX_LOSS,
        optimizer=ll.GradientDescent(0.5, 400, warn=False),
    )
    assert np.all(np.diff(permuted_model.history.cost) < 0)
    assert ll.accuracy(permuted_model.predict(X_permuted), t_permuted) < 0.35
    assert ll.accuracy(permuted_model.predict(X), t) < 0.2


@parametrize_seed
def test_digit_classifier_has_stated_accuracy_confidence_and_weights(seed):
    digits = ll.datasets.digits()
    train, (X, t), _ = ll.split(digits.X / 16, digits.t, seed=seed, stratify=True)
    model = ll.fit(*train, loss=SOFTMAX_LOSS, regularizer=ll.L2(1e-4))
    is_correct, is_confident = model.predict(X) == t, model.predict_proba(X).max(axis=1) >= 0.9
    assert is_correct.mean() > 0.94
    assert is_confident[is_correct].mean() > 0.5 > is_confident[~is_correct].mean()
    assert is_correct[is_confident].mean() > 0.99 > is_correct[~is_confident].mean()

    zero_template = model.w[0].reshape(8, 8)
    assert zero_template[3:5, 3:5].min() == -np.abs(zero_template).max()
    assert np.abs(model.w.reshape(10, 8, 8)[:, :, [0, 7]]).mean() < 0.2 * np.abs(model.w).mean()


@parametrize_seed
def test_overlapping_classes_share_probability(seed):
    model = fit_three_classes(seed, class_1_center=(4.0, 0.0))
    assert model.predict_proba([[4, 0]])[0] == pytest.approx([0, 0.5, 0.5], abs=0.05)
