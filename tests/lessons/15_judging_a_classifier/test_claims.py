"""The empirical claims of notebook 15."""

from types import SimpleNamespace

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.exercises import pick

FIT_OPTIONS = {
    "features": ll.Standardize(),
    "loss": ll.LogisticCrossEntropy(),
    "regularizer": ll.L2(1e-4),
}
COST_MATRIX = np.array([[0, 1], [10, 1]])


@pytest.fixture(scope="module", params=range(4))
def results(request):
    table = ll.datasets.letters()
    is_r = (table.t == "R").astype(int)
    (X, t), (X_val, t_val), _ = ll.split(
        table.X, is_r, seed=request.param, stratify=True, groups=table.X
    )
    rows = np.append(np.flatnonzero(t == 1), np.flatnonzero(t == 0)[:500])
    return SimpleNamespace(
        t=t_val,
        y=ll.fit(X, t, **FIT_OPTIONS).predict_proba(X_val),
        y_eight_features=ll.fit(X[:, :8], t, **FIT_OPTIONS).predict_proba(X_val[:, :8]),
        y_undersampled=ll.fit(X[rows], t[rows], **FIT_OPTIONS).predict_proba(X_val),
        sampling_rate=500 / np.sum(t == 0),
    )


def compute_total_cost(y, t, threshold=0.1):
    return COST_MATRIX[t, (y >= threshold).astype(int)].sum()


def test_accuracy_is_near_baseline_despite_high_auc(results):
    baseline = np.mean(results.t == 0)
    assert ll.accuracy(results.y >= 0.5, results.t) == pytest.approx(baseline, abs=0.01)
    assert ll.accuracy(results.y >= 0.1, results.t) < baseline
    assert ll.recall(results.y >= 0.1, results.t) > 0.7
    assert ll.precision(results.y >= 0.01, results.t) < ll.precision(results.y >= 0.1, results.t)
    assert (
        ll.roc_area(results.y, results.t) > 0.9 > ll.roc_area(results.y_eight_features, results.t)
    )


def test_threshold_from_cost_matrix_is_near_optimal(results):
    min_cost = min(
        compute_total_cost(results.y, results.t, percent / 100) for percent in range(1, 61)
    )
    assert compute_total_cost(results.y, results.t) < min(
        1.1 * min_cost, 0.7 * compute_total_cost(results.y, results.t, 0.5)
    )


def test_undersampling_miscalibrates_probabilities_until_bias_is_corrected(results):
    assert ll.roc_area(results.y_undersampled, results.t) > ll.roc_area(results.y, results.t) - 0.01
    assert results.y_undersampled.mean() > 3 * results.t.mean()
    y_corrected = ll.sigmoid(ll.logit(results.y_undersampled) + np.log(results.sampling_rate))
    assert compute_total_cost(results.y_undersampled, results.t) > 1.4 * max(
        compute_total_cost(results.y, results.t), compute_total_cost(y_corrected, results.t)
    )
    table, edges = pick("calibration_table").solution, [0, 0.03, 0.1, 0.2, 0.4, 1.01]
    original_error, undersampled_error, corrected_error = (
        np.subtract(*table(y, results.t, edges))
        for y in (results.y, results.y_undersampled, y_corrected)
    )
    assert np.abs(original_error[:3]).max() < 0.1 and np.abs(corrected_error[:3]).max() < 0.1
    assert undersampled_error[-2] > 0.2 and undersampled_error[-1] > corrected_error[-1] > 0.1


def test_recall_interval_matches_binomial_standard_error(results):
    samples = np.random.default_rng(0).integers(len(results.t), size=(300, len(results.t)))
    predicted_positive, compute_interval = results.y >= 0.1, pick("bootstrap_interval").solution
    recall_width, accuracy_width = (
        np.ptp(compute_interval(metric, predicted_positive, results.t, samples))
        for metric in (ll.recall, ll.accuracy)
    )
    recall = ll.recall(predicted_positive, results.t)
    assert recall_width == pytest.approx(
        2 * 1.96 * np.sqrt(recall * (1 - recall) / results.t.sum()), rel=0.2
    )
    assert recall_width > 4 * accuracy_width


def test_confusion_matrix_has_distinct_cells_and_top_scores_are_precise(results):
    assert len(np.unique(ll.confusion_matrix((results.y >= 0.5).astype(int), results.t))) == 4
    ranked_targets = results.t[np.argsort(-results.y)]
    assert ranked_targets[:20].mean() > ranked_targets[:150].mean() > ranked_targets[:600].mean()


def test_threshold_from_cost_matrix_is_significantly_better_than_one_half(results):
    labels_a, labels_b = ((results.y >= threshold).astype(int) for threshold in (0.1, 0.5))
    compare = pick("compare_classifiers").solution
    assert compare(labels_a, labels_b, results.t, COST_MATRIX, None)[2] == "A"
