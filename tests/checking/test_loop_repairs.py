"""The repair search's memory limit, and the feedback on loop faults and partial matches."""

import numpy as np
import pytest

from benchmarks.diagnosis_rates import get_feedback

OVERWRITTEN_INPUT = """
def bootstrap_interval(metric, y, t, samples):
    values = []
    for rows in samples:
        y, t = y[rows], t[rows]
        values.append(metric(y, t))
    return np.percentile(values, 2.5), np.percentile(values, 97.5)
"""
BREAK_FOR_CONTINUE = """
def soft_threshold(v, threshold):
    entries = np.ravel(v)
    shrunk = np.zeros(len(entries))
    for j, entry in enumerate(entries):
        if abs(entry) <= threshold:
            break
        shrunk[j] = entry - np.sign(entry) * threshold
    return shrunk.reshape(np.shape(v))
"""
MISSING_RESET = """
def squared_bias(Y, h):
    total = mean = 0.0
    for p in range(len(h)):
        for row in Y:
            mean += row[p]
        mean /= len(Y)
        total += (mean - h[p]) ** 2
    return total / len(h)
"""
FULL_SLICE = """
def predict(X, w, b):
    y = np.zeros(len(X))
    for i in range(len(X)):
        y[:] = X[i] @ w + b
    return y
"""
SEQUENTIAL_UPDATE = """
def weight_decay_step(X, t, w, b, learning_rate, lam):
    w, db = np.array(w, float), np.mean(X @ w + b - t)
    for j in range(len(w)):
        w[j] -= learning_rate * (np.mean((X @ w + b - t) * X[:, j]) + lam * w[j])
    return w, b - learning_rate * db
"""
EXTRA_ASSIGNMENT = """
def predict(X, w, b):
    y = X @ w + b
    y[0] = 0
    return y
"""


@pytest.mark.parametrize(
    "name, source, expected_text",
    [
        ("bootstrap_interval", OVERWRITTEN_INPUT, "each iteration overwrites `y` and `t`"),
        ("soft_threshold", BREAK_FOR_CONTINUE, "skip one iteration with `continue`"),
        ("squared_bias", MISSING_RESET, "`mean = 0.0` runs only before the loop"),
        ("predict", FULL_SLICE, "`y[:]` selects every entry"),
        ("weight_decay_step", SEQUENTIAL_UPDATE, "entries of `w` that this loop has already"),
        ("predict", EXTRA_ASSIGNMENT, "`y[0] = 0`: this line should not be there"),
        ("sigmoid", "def sigmoid(z): return np.tanh(z / 2)", "2 times the expected one, minus 1"),
    ],
)
def test_feedback_names_the_fault(name, source, expected_text):
    assert expected_text in get_feedback(name, source).message


def test_zeros_after_a_break_are_not_reported_as_clipping():
    assert "negative" not in get_feedback("soft_threshold", BREAK_FOR_CONTINUE).message


def test_partial_match_reports_differences_in_other_parts():
    source = """
def alarms_and_misses(y, t, threshold):
    return np.sum((y >= threshold) & (t == 0)), np.sum(y < threshold)
"""
    assert "also changes other values" in get_feedback("alarms_and_misses", source).message


def test_trial_with_geometric_memory_growth_is_aborted(monkeypatch):
    # No edit repairs this. Appending an array to itself 22 times would allocate at least 32 MB.
    source = """
def predict(X, w, b):
    z = X @ w
    for _ in range(22):
        z = np.append(z, b)
    return np.cos(z).cumprod() ** 7
"""
    sizes = [0]

    def record_size(array, values, append=np.append):
        sizes.append((result := append(array, values)).nbytes)
        return result

    monkeypatch.setattr(np, "append", record_size)
    assert not get_feedback("predict", source).suggestion
    assert 2**16 < max(sizes) < 2**23
