import numpy as np
import pytest

import lecturelib as ll

X, T = ll.datasets.two_classes()
MODEL = ll.fit(X, T, loss=ll.LogisticCrossEntropy())
STRING_LABELS = np.array(["no", "yes"])[T.astype(int)]


@pytest.mark.parametrize("metric", [ll.accuracy, ll.error_rate, ll.confusion_matrix])
@pytest.mark.parametrize(
    "y, t, message",
    [
        (MODEL.predict_proba(X), T, "y holds values .* not probabilities"),
        (MODEL.scores(X), STRING_LABELS, "y holds values .* not probabilities or scores"),
        (T, MODEL.predict_proba(X), "t holds values"),
        (X[:, 0], X[:, 1], "use rms_error"),
        (MODEL.predict(X), STRING_LABELS, "y holds numbers .* strings"),
        (STRING_LABELS.astype(object), T == 1, "t holds numbers .* strings"),
        (ll.softmax(X), T, "y has shape"),
    ],
)
def test_non_label_values_are_rejected(metric, y, t, message):
    with pytest.raises(ValueError, match=message):
        metric(y, t)


def test_labels_of_any_type_are_scored():
    assert ll.accuracy([0.5, 2.5, 2.5, 0.5], [0.5, 2.5, 0.5, 0.5]) == 0.75
    assert ll.accuracy([True, False], [1.0, 1.0]) == ll.accuracy([1, "a"], ["a", "a"]) == 0.5


@pytest.mark.parametrize("metric", [ll.rms_error, ll.mean_absolute_error])
def test_non_finite_prediction_is_attributed_to_y(metric):
    assert metric(np.array([1, np.inf]), [1, 2]) == np.inf
    with pytest.raises(ValueError, match="y holds NaN"):
        metric(np.array([1, np.nan]), [1, 2])
