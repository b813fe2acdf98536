"""Precision, recall and the ROC curve, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics

import lecturelib as ll


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("names", [[0, 1], [False, True], [-1, 1], ["ham", "spam"]])
def test_metrics_match_scikit_learn(seed, names):
    rng, names = np.random.default_rng(seed), np.array(names)
    class_indices = (rng.random(200) < 0.2).astype(int)
    scores = np.round(rng.normal(class_indices), seed)  # few decimals give many ties
    t, y = names[class_indices], names[(scores > 0.5).astype(int)]
    for positive, label in [(None, names[1]), (names[0], names[0])]:
        precision = metrics.precision_score(t, y, pos_label=label)
        assert ll.precision(y, t, positive) == pytest.approx(precision)
        assert ll.recall(y, t, positive) == pytest.approx(
            metrics.recall_score(t, y, pos_label=label)
        )
        curve = metrics.roc_curve(t == label, scores, drop_intermediate=False)
        assert np.array(ll.roc_curve(scores, t, positive)) == pytest.approx(np.array(curve))
        auc = metrics.roc_auc_score(t == label, scores)
        assert ll.roc_area(scores, t, positive) == pytest.approx(auc)


def test_positive_selects_one_of_many_classes():
    y, t = list("abca"), list("abbb")
    assert (ll.precision(y, t, "a"), ll.recall(y, t, "b")) == (1 / 2, 1 / 3)


@pytest.mark.parametrize(
    "metric, arguments, message",
    [
        (ll.precision, ([0, 0], [0, 1]), "No example is predicted"),
        (ll.recall, ([0, 0], [0, 0]), "no positive example"),
        (ll.recall, ([0.2, 0.7], [0, 1]), "not class labels"),
        (ll.recall, ([0, 1, 2], [0, 1, 2]), "with positive="),
        (ll.recall, (["a", "b"], ["a", "b"], "c"), "not among the labels"),
        (ll.roc_area, ([0.2, 0.7], [1, 1]), "only one class"),
        (ll.roc_area, ([[0.2, 0.8], [0.7, 0.3]], [1, 0]), "one prediction per target"),
        (ll.roc_area, ([0.2, np.nan], [1, 0]), "NaN"),
    ],
)
def test_undefined_metric_raises_specific_error(metric, arguments, message):
    with pytest.raises(ValueError, match=message):
        metric(*arguments)
