"""The empirical claims of notebook 11."""

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises import pick
from lecturelib.figures.nb10_attempt3_logistic_squared_error import run_descent_fast
from lecturelib.figures.nb11_attempt4_logistic_regression import (
    CROSS_ENTROPY,
    EXTRA_CLUSTERS,
    GRADIENT_MAGNITUDES,
    INITIAL_WEIGHTS,
    make_cluster_data,
    make_separable_data,
    run_attempt,
)

parametrize_seed = pytest.mark.parametrize("seed", range(5))
NO_CLUSTER, FAR_CLUSTER, MISLABELED_CLUSTER = EXTRA_CLUSTERS
MISCLASSIFYING_INITIAL_PARAMETERS = "confidently wrong"


def count_errors(seed, attempt, extra_cluster=NO_CLUSTER, start="zero", steps=300):
    X, t = ll.datasets.two_classes(seed=seed)
    return np.sum(
        run_attempt(attempt, *make_cluster_data(extra_cluster, seed), start, steps).predict(X) != t
    )


@parametrize_seed
def test_distant_correct_points_add_errors_to_least_squares_but_not_logistic_regression(seed):
    assert count_errors(seed, 2, FAR_CLUSTER) >= count_errors(seed, 2) + 3
    original_model, refitted_model = (
        ll.fit(*make_cluster_data(extra_cluster, seed), loss=CROSS_ENTROPY)
        for extra_cluster in (NO_CLUSTER, FAR_CLUSTER)
    )
    assert [*refitted_model.w, refitted_model.b] == pytest.approx(
        [*original_model.w, original_model.b], abs=1e-6
    )


@parametrize_seed
@pytest.mark.parametrize("extra_cluster", [NO_CLUSTER, FAR_CLUSTER])
def test_attempt_4_recovers_where_attempts_1_and_3_stall(seed, extra_cluster):
    assert (
        min(
            count_errors(seed, attempt, extra_cluster, MISCLASSIFYING_INITIAL_PARAMETERS)
            for attempt in (1, 3)
        )
        > 60
    )
    assert count_errors(seed, 4, extra_cluster, MISCLASSIFYING_INITIAL_PARAMETERS) <= 10


@parametrize_seed
def test_boundary_reverses_in_about_20_epochs(seed):
    assert count_errors(seed, 4, start=MISCLASSIFYING_INITIAL_PARAMETERS, steps=5) > 40
    assert count_errors(seed, 4, start=MISCLASSIFYING_INITIAL_PARAMETERS, steps=25) <= 10


@parametrize_seed
def test_descent_from_wrong_start_approaches_global_minimum(seed):
    X, t = ll.datasets.two_classes(seed=seed)
    min_cost = ll.fit(X, t, loss=CROSS_ENTROPY).cost
    assert run_attempt(4, X, t, MISCLASSIFYING_INITIAL_PARAMETERS).cost == pytest.approx(
        min_cost, rel=0.01
    )


@parametrize_seed
def test_far_mislabeled_points_add_errors_to_attempt_4_but_not_attempt_3(seed):
    assert count_errors(seed, 4, MISLABELED_CLUSTER) >= 2 * count_errors(seed, 4)
    assert count_errors(seed, 3, MISLABELED_CLUSTER) <= count_errors(seed, 3) <= 10


@parametrize_seed
def test_fit_recovers_posterior_of_gaussian_classes(seed):
    model = ll.fit(*ll.datasets.two_classes(50_000, seed), loss=CROSS_ENTROPY)
    assert [*model.w, model.b] == pytest.approx([2.6 / 0.81, 0.8 / 0.81, 0], abs=0.1)
    imbalanced = ll.datasets.blobs([[-1.3, -0.4], [1.3, 0.4]], [45_000, 5_000], 0.9, seed)
    assert ll.fit(*imbalanced, loss=CROSS_ENTROPY).b == pytest.approx(np.log(1 / 9), abs=0.1)


@parametrize_seed
def test_weights_grow_without_bound_on_separable_data_unless_penalized(seed):
    x, t = make_separable_data(seed)
    descent = ll.GradientDescent(1.0, 3000, warn=False)
    unpenalized_model, penalized_model = (
        ll.fit(x, t, loss=CROSS_ENTROPY, regularizer=ll.L2(lam), optimizer=descent).history.w[:, 0]
        for lam in (0, 0.01)
    )
    assert (np.diff(unpenalized_model) > 0).all()
    assert (np.diff(unpenalized_model[[30, 300, 3000]]) > 1).all()
    assert penalized_model[3000] == pytest.approx(penalized_model[300], rel=0.01)
    with pytest.warns(ll.SeparationWarning):
        ll.fit(x, t, loss=CROSS_ENTROPY)


@parametrize_seed
def test_one_inseparable_example_gives_finite_optimum(seed):
    x, t = make_separable_data(seed)
    descent = ll.GradientDescent(1.0, 3000, warn=False)
    x, t = np.append(x, 2), np.append(t, 0)
    model = ll.fit(x, t, loss=CROSS_ENTROPY, optimizer=descent)
    assert model.w[0] > 0.5
    assert model.w == pytest.approx(ll.fit(x, t, loss=CROSS_ENTROPY).w)


@parametrize_seed
def test_spam_filter_is_calibrated_and_has_lower_cost_at_higher_threshold(seed):
    spam = ll.datasets.spam()
    train, (X, t), _ = ll.split(spam.X, spam.t, seed=seed, stratify=True, groups=spam.X)
    features = [np.log1p, ll.Standardize()]
    model = ll.fit(*train, features=features, loss=CROSS_ENTROPY, regularizer=ll.L2(1e-3))
    assert ll.accuracy(model.predict(X), t) > 0.92

    y = model.predict_proba(X)
    confusion_at_half, confusion_at_high = (
        ll.confusion_matrix((y >= threshold).astype(int), t) for threshold in (0.5, 0.9)
    )
    assert confusion_at_high.trace() < confusion_at_half.trace()
    assert (
        9 * confusion_at_high[0, 1] + confusion_at_high[1, 0]
        < 9 * confusion_at_half[0, 1] + confusion_at_half[1, 0]
    )

    bins = np.digitize(y, [0.2, 0.4, 0.6, 0.8])
    counts = np.bincount(bins)
    predicted_rates, observed_rates = np.bincount(bins, y) / counts, np.bincount(bins, t) / counts
    assert counts[[0, -1]].sum() > 0.8 * len(t)
    assert (
        np.abs(predicted_rates - observed_rates)
        < 3 * np.sqrt(predicted_rates * (1 - predicted_rates) / counts)
    ).all()


@parametrize_seed
def test_least_squares_recovers_when_cluster_is_near_its_class(seed):
    X, t = ll.datasets.two_classes(2000, seed=100)
    near_cluster_run, far_cluster_run = (
        run_attempt(2, *make_cluster_data(FAR_CLUSTER, seed, (x, 0.4))) for x in (1.3, 9.3)
    )
    assert (
        ll.error_rate(near_cluster_run.predict(X), t)
        < 0.1
        < ll.error_rate(far_cluster_run.predict(X), t)
    )


@parametrize_seed
def test_best_threshold_has_higher_mean_test_error(seed):
    X_new, t_new = ll.datasets.two_classes(5000, seed=100)
    differences = []
    for repeat in range(10):
        X, t = ll.datasets.two_classes(seed=10 * seed + repeat)
        threshold = min(X[:, 0], key=lambda threshold: np.sum((X[:, 0] >= threshold) != t))
        logistic = ll.error_rate(run_attempt(4, X, t).predict(X_new), t_new)
        differences.append(np.mean((X_new[:, 0] >= threshold) != t_new) - logistic)
    assert np.mean(differences) > 0 and np.median(differences) > 0


def test_selected_penalty_lowers_mean_test_loss_on_biopsies():
    table, run_experiment = ll.datasets.breast_cancer(), pick("measure_penalty_benefit").solution
    loss_ratios = []
    for seed in range(5):
        sets = ll.split(table.X, table.t, (0.2, 0.4, 0.4), seed=seed, stratify=True)
        _, penalized_loss, unpenalized_loss = run_experiment(*sets, [0.001, 0.01, 0.1], 2000)
        loss_ratios.append(penalized_loss / unpenalized_loss)
    assert max(loss_ratios) < 0.9 and np.median(loss_ratios) < 0.8


def test_very_large_penalty_predicts_the_class_frequency():
    table = ll.datasets.breast_cancer()
    X, t, options = table.X, table.t, {"features": ll.Standardize(), "loss": CROSS_ENTROPY}
    bias_only = ll.fit(X, t, **options, regularizer=ll.L2(1e6))
    assert bias_only.predict_proba(X) == pytest.approx(t.mean(), abs=1e-3)


@pytest.mark.parametrize("attempt", GRADIENT_MAGNITUDES)
@pytest.mark.parametrize("extra_cluster", EXTRA_CLUSTERS)
@pytest.mark.parametrize("start", INITIAL_WEIGHTS)
def test_explorer_descent_matches_library(attempt, extra_cluster, start):
    X, t = make_cluster_data(extra_cluster)
    model = run_attempt(attempt, X, t, start, steps=60)
    final_parameters = run_descent_fast(
        X, t, GRADIENT_MAGNITUDES[attempt], INITIAL_WEIGHTS[start], 60
    )[-1]
    assert final_parameters == pytest.approx(np.append(model.w, model.b))
