"""Correct and wrong answers to notebook 15, written after reading the exercises' known mistakes."""

import numpy as np
from outside_answers import correct, wrong


@correct("precision_and_recall")
def _(flagged, t):
    pairs = list(zip(flagged, t))
    true_positives, false_positives, false_negatives = (
        pairs.count(cell) for cell in [(1, 1), (1, 0), (0, 1)]
    )
    return true_positives / (true_positives + false_positives), true_positives / (
        true_positives + false_negatives
    )


@correct("precision_and_recall")
def _(flagged, t):
    return flagged @ t / np.array([flagged.sum(), t.sum()])


@wrong("precision_and_recall", "omits true positives from the denominators", "hits_left_out")
def _(flagged, t):
    return flagged @ t / (flagged @ (1 - t)), flagged @ t / (~flagged @ t)


@wrong("precision_and_recall", "divides by the length of the mask", "over_N")
def _(flagged, t):
    return flagged @ t / len(flagged), flagged @ t / len(t == 1)


@wrong("precision_and_recall", "scores class 0", "class_0")
def _(flagged, t):
    return np.mean(t[~flagged] == 0), np.mean(~flagged[t == 0])


@correct("roc_points")
def _(z, t):
    false_positives, recalls = [0], [0]
    for threshold in sorted(set(z), reverse=True):
        false_positives.append(sum((z >= threshold) & (t == 0)) / sum(t == 0))
        recalls.append(sum((z >= threshold) & (t == 1)) / sum(t == 1))
    return false_positives, recalls


@correct("roc_points")
def _(z, t):
    thresholds = [*np.unique(z)[::-1], -np.inf]
    return tuple(np.array([np.mean(z[t == k] > value) for value in thresholds]) for k in (0, 1))


@wrong("roc_points", "steps through tied examples one at a time", "ties_apart")
def _(z, t):
    ranked_targets = t[np.argsort(-z)]
    return tuple(np.append(0, np.cumsum(ranked_targets == k)) / np.sum(t == k) for k in (0, 1))


@wrong("roc_points", "uses a grid of probabilities", "grid")
def _(z, t):
    return tuple([np.mean(z[t == k] >= value) for value in np.linspace(1, 0, 11)] for k in (0, 1))


@wrong("roc_points", "returns counts", "counts")
def _(z, t):
    return tuple([0] + [np.sum(z[t == k] >= value) for value in np.unique(z)[::-1]] for k in (0, 1))


@correct("area_by_pairs")
def _(z, t):
    return np.mean([1 if p > q else 0.5 if p == q else 0 for p in z[t == 1] for q in z[t == 0]])


@correct("area_by_pairs")
def _(z, t):
    return np.mean([np.mean(p > z[t == 0]) + np.mean(p >= z[t == 0]) for p in z[t == 1]]) / 2


@wrong("area_by_pairs", "pairs the classes off with zip", "paired_off")
def _(z, t):
    return np.mean([(p > q) + (p == q) / 2 for p, q in zip(z[t == 1], z[t == 0])])


@wrong("area_by_pairs", "forgets ties", "ties_lose")
def _(z, t):
    return np.mean([p > q for p in z[t == 1] for q in z[t == 0]])


@wrong("area_by_pairs", "divides by N", "over_N")
def _(z, t):
    return sum((p > q) + (p == q) / 2 for p in z[t == 1] for q in z[t == 0]) / len(t)


@correct("threshold_from_prices")
def _(prices):
    (tn_cost, fp_cost), (fn_cost, tp_cost) = prices
    return (tn_cost - fp_cost) / (tn_cost - fp_cost + tp_cost - fn_cost)


@correct("threshold_from_prices")
def _(prices):
    difference0, difference1 = prices[:, 1] - prices[:, 0]
    return np.interp(0, [difference1, difference0], [1, 0])


@wrong("threshold_from_prices", "takes the ratio of the two mistakes", "ratio_of_mistakes")
def _(prices):
    return prices[0, 1] / prices[1, 0]


@wrong("threshold_from_prices", "adds the cost of a true positive", "hit_added")
def _(prices):
    (tn_cost, fp_cost), (fn_cost, tp_cost) = prices
    return (fp_cost - tn_cost) / (fp_cost - tn_cost + fn_cost + tp_cost)


@wrong("threshold_from_prices", "assumes that a true negative costs 0", "pass_free")
def _(prices):
    return prices[0, 1] / (prices[0, 1] + prices[1, 0] - prices[1, 1])


@correct("bootstrap_interval")
def _(metric, y, t, samples):
    return np.percentile(list(map(metric, y[samples], t[samples])), [2.5, 97.5])


@correct("bootstrap_interval")
def _(metric, y, t, samples):
    values = sorted(metric(y[samples[r]], t[samples[r]]) for r in range(len(samples)))
    return np.quantile(values, 0.025), np.quantile(values, 0.975)


@wrong("bootstrap_interval", "takes two standard deviations", "two_deviations")
def _(metric, y, t, samples):
    values = list(map(metric, y[samples], t[samples]))
    return np.mean(values) - 2 * np.std(values), np.mean(values) + 2 * np.std(values)


@wrong("bootstrap_interval", "drops repeated rows", "repeats_dropped")
def _(metric, y, t, samples):
    return np.percentile(
        [metric(y[rows], t[rows]) for rows in map(np.unique, samples)], [2.5, 97.5]
    )


@wrong("bootstrap_interval", "takes the lowest 95%", "lowest_95")
def _(metric, y, t, samples):
    return np.percentile(list(map(metric, y[samples], t[samples])), [0, 95])


@correct("calibration_table")
def _(y, t, edges):
    counts = np.histogram(y, edges)[0]
    return tuple(np.histogram(y, edges, weights=value)[0] / counts for value in (y, t))


@correct("calibration_table")
def _(y, t, edges):
    bins = np.searchsorted(edges, y, side="right") - 1
    return [[value[bins == i].mean() for i in range(len(edges) - 1)] for value in (y, t)]


@wrong("calibration_table", "divides by N", "over_N")
def _(y, t, edges):
    return tuple(np.histogram(y, edges, weights=value)[0] / len(y) for value in (y, t))


@wrong("calibration_table", "gives the accuracy in each bin", "accuracy")
def _(y, t, edges):
    counts = np.histogram(y, edges)[0]
    is_correct = 1.0 * ((y >= 0.5) == t)
    return tuple(np.histogram(y, edges, weights=value)[0] / counts for value in (y, is_correct))


@wrong("calibration_table", "puts an edge in both bins", "both_edges_included")
def _(y, t, edges):
    bins = [(low <= y) & (y <= high) for low, high in zip(edges, edges[1:])]
    return [y[rows].mean() for rows in bins], [t[rows].mean() for rows in bins]


@correct("compare_classifiers")
def _(labels_a, labels_b, t, cost_matrix, rng):
    a, b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
    low, high = np.percentile([rng.choice(a - b, len(t)).mean() for _ in range(1000)], [2.5, 97.5])
    return low, high, "A" if high < 0 else "B" if low > 0 else "undecided"


@correct("compare_classifiers")
def _(labels_a, labels_b, t, cost_matrix, rng):
    differences = [cost_matrix[k, a] - cost_matrix[k, b] for k, a, b in zip(t, labels_a, labels_b)]
    mean, margin = np.mean(differences), 1.96 * np.std(differences, ddof=1) / len(t) ** 0.5
    better_classifier = "undecided" if abs(mean) < margin else "A" if mean < 0 else "B"
    return [mean - margin, mean + margin, better_classifier]


@wrong("compare_classifiers", "resamples each classifier separately", "unpaired")
def _(labels_a, labels_b, t, cost_matrix, rng):
    a, b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
    low, high = np.percentile(
        [rng.choice(a, len(t)).mean() - rng.choice(b, len(t)).mean() for _ in range(200)],
        [2.5, 97.5],
    )
    return low, high, "A" if high < 0 else "B" if low > 0 else "undecided"


@wrong("compare_classifiers", "draws five samples", "too_narrow")
def _(labels_a, labels_b, t, cost_matrix, rng):
    a, b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
    low, high = np.percentile([rng.choice(a - b, len(t)).mean() for _ in range(5)], [2.5, 97.5])
    return low, high, "A" if high < 0 else "B" if low > 0 else "undecided"


@wrong("compare_classifiers", "draws without replacement", "zero_width")
def _(labels_a, labels_b, t, cost_matrix, rng):
    a, b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
    low, high = np.percentile([rng.permutation(a - b).mean() for _ in range(50)], [2.5, 97.5])
    return low, high, "A" if high < 0 else "B" if low > 0 else "undecided"


@wrong("compare_classifiers", "ignores the interval", "wrong_conclusion")
def _(labels_a, labels_b, t, cost_matrix, rng):
    a, b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
    low, high = np.percentile([rng.choice(a - b, len(t)).mean() for _ in range(1000)], [2.5, 97.5])
    return low, high, "A" if a.mean() < b.mean() else "B"


def bootstrap_mean_difference(differences, rng):
    means = rng.choice(differences, (1000, len(differences))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return low, high, "A" if high < 0 else "B" if low > 0 else "undecided"


@wrong("compare_classifiers", "indexes by the prediction first", "cost_matrix_transposed")
def _(labels_a, labels_b, t, cost_matrix, rng):
    return bootstrap_mean_difference(cost_matrix[labels_a, t] - cost_matrix[labels_b, t], rng)


@wrong("compare_classifiers", "does not divide by the root of N", "standard_deviation")
def _(labels_a, labels_b, t, cost_matrix, rng):
    differences = cost_matrix[t, labels_a] - cost_matrix[t, labels_b]
    mean, half_width = differences.mean(), 1.96 * differences.std()
    return mean - half_width, mean + half_width, "undecided"
