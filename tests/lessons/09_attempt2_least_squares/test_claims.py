"""The empirical claims of notebook 09."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises.nb09_attempt2_least_squares import added_cluster_experiment
from lecturelib.figures.nb09_attempt2_least_squares import count_errors, make_far_cluster_data

parametrize_seed = pytest.mark.parametrize("seed", range(6))


def fit_least_squares(X, t, **options):
    return ll.fit(X, t, loss=ll.LabelSquaredError(), **options)


def compute_middle_class_recall(X, t):
    return np.mean(fit_least_squares(X, t).predict(X[t == 1]) == 1)


@parametrize_seed
def test_far_correct_examples_lower_the_cost_but_add_errors(seed):
    X, t = make_far_cluster_data(seed=seed)
    original_model, refitted_model = fit_least_squares(X[:80], t[:80]), fit_least_squares(X, t)
    assert (
        count_errors(original_model, X[80:], t[80:])
        == count_errors(refitted_model, X[80:], t[80:])
        == 0
    )
    assert refitted_model.cost < original_model.mean_loss(X, t) / 3
    assert count_errors(refitted_model, X, t) >= count_errors(original_model, X, t) + 3


@parametrize_seed
def test_far_cluster_shifts_weight_from_first_feature_to_second(seed):
    w = np.array(
        [
            fit_least_squares(*make_far_cluster_data(distance, seed=seed)).w
            for distance in (0, 8, 16)
        ]
    )
    assert np.all(np.diff(w[:, 0]) < 0) and np.all(np.diff(w[:, 1]) > 0)
    assert w[1, 0] < w[0, 0] / 2


@parametrize_seed
def test_two_distant_examples_add_errors(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    refitted_model = fit_least_squares(*make_far_cluster_data(16, 2, seed))
    assert count_errors(refitted_model, X, t) > count_errors(fit_least_squares(X, t), X, t)


@parametrize_seed
def test_signed_targets_give_same_decision_boundary(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    assert np.allclose(ll.fit(X, 2 * t - 1).predict(X), 2 * fit_least_squares(X, t).scores(X) - 1)


@parametrize_seed
def test_middle_class_is_masked_only_when_classes_are_collinear(seed):
    assert compute_middle_class_recall(*ll.datasets.three_in_a_row(bend=4, seed=seed)) > 0.95
    assert compute_middle_class_recall(*ll.datasets.three_in_a_row(seed=seed)) < 0.4


@parametrize_seed
def test_more_data_does_not_remove_masking(seed):
    assert compute_middle_class_recall(*ll.datasets.three_in_a_row(5000, seed=seed)) < 0.06


@parametrize_seed
def test_manual_weights_or_squared_feature_remove_masking(seed):
    X, t = ll.datasets.three_in_a_row(seed=seed)
    manual_scores = np.outer(X[:, 0], [-1, 0, 1]) + [-2, 0, -2]
    quadratic_model = fit_least_squares(X, t, features=lambda X: np.column_stack([X, X[:, 0] ** 2]))
    assert ll.error_rate(manual_scores.argmax(axis=1), t) < 0.03
    assert ll.error_rate(quadratic_model.predict(X), t) < 0.05


@parametrize_seed
def test_penguin_scores_classify_accurately_but_are_not_probabilities(seed):
    table = ll.datasets.penguins()
    X = np.column_stack([table["flipper_length_mm"], table["bill_length_mm"]])
    train, (X_test, t_test) = ll.split(X, table["species"], (0.7, 0.3), seed=seed, stratify=True)
    model = fit_least_squares(*train)
    Z = model.scores(train[0])
    assert ll.error_rate(model.predict(X_test), t_test) < 0.12
    assert np.allclose(Z.sum(axis=1), 1)
    assert (Z < 0).any(axis=1).mean() > 0.5


@parametrize_seed
def test_one_far_example_accounts_for_most_of_the_loss(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    model = fit_least_squares(X, t)
    z = model.scores(X)
    losses, overshoots = (z - t) ** 2, np.where(t == 1, z > 1, z < 0)
    assert losses[overshoots].sum() < 0.25 * losses.sum()
    assert (model.scores([[30, 0]])[0] - 1) ** 2 > 3 * losses.sum()


@parametrize_seed
def test_zero_threshold_misclassifies_only_class_zero(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    is_misclassified = (fit_least_squares(X, t).scores(X) >= 0) != t
    assert is_misclassified[t == 0].sum() >= 20 and is_misclassified[t == 1].sum() <= 1


@parametrize_seed
def test_only_a_distant_cluster_raises_the_validation_error_rate(seed):
    train, validation = ll.datasets.two_classes(seed=seed), ll.datasets.two_classes(2000, seed=99)
    clusters = [ll.datasets.far_cluster(distance, seed=seed)[0] for distance in (0, 16)]
    near_change, far_change = added_cluster_experiment.solution(train, validation, clusters)
    assert abs(near_change) < 0.03 and far_change > 0.1
