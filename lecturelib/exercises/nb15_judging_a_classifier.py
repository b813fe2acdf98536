from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import metrics
from ..arrays import Array
from ..checking import FITTING, Case, Formula, Lesson
from .data import labels

lesson = Lesson("15_judging_a_classifier")

ROC_METRICS = (*FITTING, metrics.roc_curve, metrics.roc_area)
TIE_NOTE = "some scores are equal"

precision_and_recall = lesson.exercise(
    "precision_and_recall",
    returns=("precision", "recall"),
    forbids=(*FITTING, metrics.precision, metrics.recall),
    hints=[
        "Both fractions have the true positives on top. One divides by a column of the confusion "
        "matrix, and the other by a row.",
        "`flagged & (t == 1)` is True for the true positives, and `np.sum` counts the Trues.",
    ],
)


@precision_and_recall.reference
def _compute_precision_and_recall(flagged: Array, t: Array) -> tuple[float, float]:
    return metrics.precision(flagged, t), metrics.recall(flagged, t)


precision_and_recall.alternative(lambda flagged, t: [t[flagged].mean(), flagged[t == 1].mean()])


@precision_and_recall.cases
def _(rng: Generator) -> Iterator[Case]:
    def make_case(counts: list[int], note: str = "") -> Case:
        """`counts` are the four cells of the confusion matrix, row by row."""
        cells = rng.permutation(np.repeat(np.arange(4), counts))
        return Case(cells % 2 == 1, cells // 2, note=note)

    yield make_case([4, 1, 3, 2])
    for _ in range(3):
        yield make_case(rng.choice(np.arange(1, 14), 4, replace=False).tolist())
    yield make_case([0, 4, 0, 3], "everything is predicted positive")
    yield make_case([3, 2, 1, 0], "there are no true positives")


precision_and_recall.mistake(
    "swapped",
    "They are swapped. Precision is a share of the predicted positives.",
    lambda flagged, t: _compute_precision_and_recall(flagged, t)[::-1],
)
precision_and_recall.mistake(
    "over_N",
    "You divide by N. Each metric divides by the size of its own group.",
    lambda flagged, t: (np.mean(flagged * t), np.mean(flagged * t)),
)
precision_and_recall.mistake(
    "accuracy_for_precision",
    "Your precision is the accuracy. Look only at the predicted positives.",
    lambda flagged, t: (np.mean(flagged == t), _compute_precision_and_recall(flagged, t)[1]),
)
precision_and_recall.mistake(
    "all_right_answers",
    "You count every right decision as a true positive. A true positive is predicted positive and "
    "has t = 1.",
    lambda flagged, t: (np.sum(flagged == t) / flagged.sum(), np.sum(flagged == t) / t.sum()),
)
precision_and_recall.mistake(
    "hits_left_out",
    "You divide the true positives by the errors alone. The true positives belong in each "
    "denominator too.",
    lambda flagged, t: flagged @ t / np.array([flagged @ (1 - t), ~flagged @ t]),
)
precision_and_recall.mistake(
    "class_0",
    "Those are the metrics of class 0. A true positive is predicted positive and has t = 1.",
    lambda flagged, t: np.sum(~flagged & (t == 0)) / np.array([np.sum(~flagged), np.sum(t == 0)]),
)
precision_and_recall.mistake(
    "percent",
    "Those are percentages. Return fractions, from 0 to 1.",
    lambda flagged, t: tuple(100 * value for value in _compute_precision_and_recall(flagged, t)),
)
precision_and_recall.mistake(
    "specificity_for_precision",
    "Your first result is the specificity, TN / (TN + FP). Precision is TP / (TP + FP).",
    lambda flagged, t: (np.mean(~flagged[t == 0]), _compute_precision_and_recall(flagged, t)[1]),
)
precision_and_recall.mistake(
    "specificity_for_recall",
    "Your second result is the specificity, TN / (TN + FP). Recall is TP / (TP + FN).",
    lambda flagged, t: (_compute_precision_and_recall(flagged, t)[0], np.mean(~flagged[t == 0])),
)
precision_and_recall.mistake(
    "true_negatives_in_recall",
    "Your recall is TP / (TP + TN). It should be TP / (TP + FN).",
    lambda flagged, t: (
        _compute_precision_and_recall(flagged, t)[0],
        np.sum(flagged & (t == 1)) / np.sum(flagged == t),
    ),
)
precision_and_recall.mistake(
    "macro_average",
    "Those are averages over both classes. Return the metrics of class 1 alone.",
    lambda flagged, t: tuple(
        (
            np.array(_compute_precision_and_recall(flagged, t))
            + _compute_precision_and_recall(~flagged, 1 - t)
        )
        / 2
    ),
)
precision_and_recall.mistake(
    "class_0_swapped",
    "Those are the metrics of class 0, in the other order. In the confusion matrix the true "
    "positives are at [1, 1], and a row is a true class.",
    lambda flagged, t: _compute_precision_and_recall(~flagged, 1 - t)[::-1],
)

lesson.number(
    "precision_of_a_screening",
    90 / 585,
    "Of 10,000 people, 90 are true positives and 495 are false positives. A small share of a "
    "large class outnumbers most of a small one, so five positive results in six are wrong.",
    wrong={
        0.9: "That is the recall. Of the people who test positive, how many are ill?",
        0.95: "That is the specificity. Count the true positives and the false positives.",
        90 / 495: "That is TP / FP. Divide by all who test positive.",
        495 / 585: "That is the share of the positive results that are wrong.",
        0.009: "That is the true positives as a share of everyone. Divide by those who test "
        "positive.",
    },
    rtol=0.005,
)


def _generate_score_cases(rng: Generator) -> Iterator[Case]:
    for N, positive_count in [(5, 2), (11, 3), (16, 10)]:
        t = rng.permutation(np.arange(N) < positive_count).astype(int)
        yield Case(rng.choice(np.arange(-300, 300), N, replace=False) / 100 + 0.005 * t + t, t)
    z, t = np.array([1.0, -1, 1, 2, -1, 0, 1]), np.array([1, 0, 0, 1, 1, 0, 0])
    yield Case(z + rng.integers(5), t, note=TIE_NOTE)
    yield Case(np.zeros(3), np.array([0, 1, 0]), note=TIE_NOTE)


area_by_pairs = lesson.exercise(
    "area_by_pairs",
    forbids=ROC_METRICS,
    hints=[
        "Each pair, of one example from each class, is one cell of the grid. How much of its cell "
        "is under the curve if class 1 is ahead? If it is behind? If they tie?",
        "Use two loops, or subtract a row of one class's scores from a column of the other's. "
        "Divide by the number of pairs.",
    ],
)
area_by_pairs.reference(lambda z, t: metrics.roc_area(z, t))
area_by_pairs.cases(_generate_score_cases)


def _compute_score_differences(z: Array, t: Array) -> Array:
    return np.subtract.outer(z[t == 1], z[t == 0])


area_by_pairs.alternative(lambda z, t: (1 + np.sign(_compute_score_differences(z, t)).mean()) / 2)
area_by_pairs.mistake(
    "ties_lose",
    "A tie earns nothing. It should earn half.",
    lambda z, t: np.mean(_compute_score_differences(z, t) > 0),
)
area_by_pairs.mistake(
    "ties_win",
    "A tie earns a whole cell. Give it half.",
    lambda z, t: np.mean(_compute_score_differences(z, t) >= 0),
)
area_by_pairs.mistake(
    "area_above",
    "That is 1 − AUC. Count the pairs in which class 1 has the higher score.",
    lambda z, t: metrics.roc_area(-z, t),
)
area_by_pairs.mistake(
    "not_divided",
    "That is the number of cells. Divide by the number of pairs.",
    lambda z, t: metrics.roc_area(z, t) * _compute_score_differences(z, t).size,
)
area_by_pairs.mistake(
    "over_N",
    "You divide by the number of examples. Divide by the number of pairs.",
    lambda z, t: metrics.roc_area(z, t) * _compute_score_differences(z, t).size / len(t),
)
area_by_pairs.mistake(
    "paired_off",
    "You compare each example with only one of the other class. Compare it with all of them.",
    lambda z, t: (1 + np.sign(np.diag(_compute_score_differences(z, t))).mean()) / 2,
)
area_by_pairs.mistake(
    "over_N_squared",
    "You divide by N². A pair has one example from each class, so there are fewer.",
    lambda z, t: metrics.roc_area(z, t) * _compute_score_differences(z, t).size / len(t) ** 2,
)
area_by_pairs.mistake(
    "ties_excluded",
    "Tied pairs are left out. Each counts as half a correctly ordered pair.",
    lambda z, t: (
        np.sum(_compute_score_differences(z, t) > 0) / np.sum(_compute_score_differences(z, t) != 0)
    ),
)
area_by_pairs.mistake(
    "ties_by_position",
    "Tied scores get different ranks, by their index. Give them their average rank, so that a tie "
    "counts half.",
    lambda z, t: metrics.roc_area(np.argsort(np.argsort(z, kind="stable")), t),
)
area_by_pairs.mistake(
    "gini",
    "That is the Gini coefficient, 2·AUC − 1. Return the AUC.",
    lambda z, t: 2 * metrics.roc_area(z, t) - 1,
)
area_by_pairs.mistake(
    "over_all_pairs",
    "You divide by the number of all pairs of examples. Count only the pairs with one from each "
    "class.",
    lambda z, t: (
        metrics.roc_area(z, t) * _compute_score_differences(z, t).size / (len(t) * (len(t) - 1) / 2)
    ),
)
area_by_pairs.mistake(
    "reflected",
    "An AUC below ½ is reflected to above it. Return it as it is.",
    lambda z, t: max(area := metrics.roc_area(z, t), 1 - area),
)
area_by_pairs.mistake(
    "thresholded",
    "That is the balanced accuracy at the threshold 0. The AUC compares the scores themselves.",
    lambda z, t: metrics.roc_area(z >= 0, t),
)

lesson.choice(
    "halved_probabilities",
    right="c",
    a="The AUC is a share of pairs, not a sum of probabilities. Does any pair change its order?",
    b="The curve is the same, but are you still at the same point on it?",
    c="Halving keeps the order, so it keeps the curve. But y/2 ≥ 0.1 means y ≥ 0.2, a stricter "
    "threshold. The AUC cannot tell you whether the probabilities are right.",
    d="Smaller probabilities reach the threshold less often. And does any pair change its order?",
)

threshold_from_prices = lesson.exercise(
    "threshold_from_prices",
    hints=[
        "Set the two expected costs equal. Gather the terms with y on one side, and those with 1 "
        "− y on the other.",
        "Only two differences matter: how much more the wrong decision costs than the right one, "
        "for each class. If they are equal, your formula must give ½.",
    ],
)


def _compute_excess_costs(cost_matrix: Array) -> tuple[float, float]:
    """The cost of a wrong prediction minus that of a correct one, for class 0 and for class 1."""
    return cost_matrix[0, 1] - cost_matrix[0, 0], cost_matrix[1, 0] - cost_matrix[1, 1]


@threshold_from_prices.reference
def _compute_optimal_threshold(prices: Array) -> float:
    return _compute_excess_costs(prices)[0] / sum(_compute_excess_costs(prices))


threshold_from_prices.alternative(lambda c: 1 / (1 + (c[1, 0] - c[1, 1]) / (c[0, 1] - c[0, 0])))


@threshold_from_prices.cases
def _(rng: Generator) -> Iterator[Case]:
    yield Case(np.array([[0, 3], [int(rng.integers(8, 20)), 1]]))
    for _ in range(3):
        correct_costs, excess_costs = (
            rng.integers(1, 5, 2),
            rng.choice(np.arange(1, 30), 2, replace=False),
        )
        yield Case(correct_costs[:, None] + np.fliplr(np.diag(excess_costs)))
    yield Case(np.array([[0, 9], [1, 0]]), note="right decisions are free")
    yield Case(np.array([[0, 0.5], [2, -4]]), note="a true positive has a negative cost")


threshold_from_prices.mistake(
    "right_decisions_free",
    "You use only the costs of the two errors. Right decisions have costs too.",
    lambda prices: prices[0, 1] / (prices[0, 1] + prices[1, 0]),
)
threshold_from_prices.mistake(
    "complement",
    "That is 1 minus the threshold. Costlier false negatives should bring it down.",
    lambda prices: 1 - _compute_optimal_threshold(prices),
)
threshold_from_prices.mistake(
    "odds",
    "That is the odds, y/(1 − y), at the threshold. Solve for y.",
    lambda prices: np.divide(*_compute_excess_costs(prices)),
)
threshold_from_prices.mistake(
    "ratio_of_mistakes",
    "That is one error's cost over the other's. Equate the two average costs, and solve for y.",
    lambda prices: prices[0, 1] / prices[1, 0],
)
threshold_from_prices.mistake(
    "hit_added",
    "Check the sign of a true positive's cost. What counts is how much more a false negative "
    "costs than a true positive.",
    lambda prices: _compute_optimal_threshold(prices * [[1, 1], [1, -1]]),
)
threshold_from_prices.mistake(
    "pass_free",
    "You leave out `prices[0, 0]`. A true negative can have a cost too.",
    lambda prices: _compute_optimal_threshold(prices * [[0, 1], [1, 1]]),
)
threshold_from_prices.mistake(
    "transposed",
    "You transpose the cost matrix. The row is the true class, and the column is the decision.",
    lambda prices: _compute_optimal_threshold(prices.T),
)
threshold_from_prices.mistake(
    "costs_added",
    "You add the costs of the right decisions. Subtract each from the cost of the wrong decision "
    "for the same class.",
    lambda prices: prices[0].sum() / prices.sum(),
)

Metric = Callable[[Array, Array], float]
INTERVAL_PERCENTILES = (2.5, 97.5)

bootstrap_interval = lesson.exercise(
    "bootstrap_interval",
    returns=("low", "high"),
    hints=[
        "Each row of `samples` picks one sample. Use the same row indices for `y` and for `t`, "
        "and collect the metric's values in a list.",
        "The middle 95% leaves out 5% in all, shared equally between the two ends.",
    ],
)


def _evaluate_samples(metric: Metric, y: Array, t: Array, samples: Iterable[Array]) -> Array:
    return np.array([metric(y[rows], t[rows]) for rows in samples])


def _make_percentile_interval(
    *percentiles: float,
) -> Callable[[Metric, Array, Array, Array], tuple[float, ...]]:
    return lambda metric, y, t, samples: tuple(
        np.percentile(_evaluate_samples(metric, y, t, samples), percentiles)
    )


def _make_normal_interval(ddof: int) -> Callable[[Metric, Array, Array, Array], tuple[float, ...]]:
    return lambda metric, y, t, samples: tuple(
        (values := _evaluate_samples(metric, y, t, samples)).mean()
        + np.array([-1.96, 1.96]) * values.std(ddof=ddof)
    )


_compute_interval = bootstrap_interval.reference(_make_percentile_interval(*INTERVAL_PERCENTILES))
bootstrap_interval.alternative(lambda *args: np.quantile(_evaluate_samples(*args), [0.025, 0.975]))


@bootstrap_interval.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, R, source in [
        (8, 30, "np.mean((y - t) ** 2)"),
        (5, 12, "np.mean(y * (1 + t))"),
        (14, 50, "np.mean(np.abs(y - t))"),
    ]:
        y, samples = np.round(rng.uniform(size=N), 2), rng.integers(N, size=(R, N))
        yield Case(Formula(f"lambda y, t: {source}"), y, labels(rng, N), samples)


bootstrap_interval.mistake(
    "middle_90",
    "That is the middle 90%. Leave out 2.5% at each end.",
    _make_percentile_interval(5, 95),
)
bootstrap_interval.mistake(
    "fractions",
    "`np.percentile` takes percentages, from 0 to 100. You gave it fractions.",
    _make_percentile_interval(0.025, 0.975),
)
bootstrap_interval.mistake(
    "whole_range",
    "That is the whole range. Leave out 2.5% at each end.",
    _make_percentile_interval(0, 100),
)
bootstrap_interval.mistake(
    "lowest_95",
    "That is the lowest 95%. Leave out 2.5% at each end.",
    _make_percentile_interval(0, 95),
)
bootstrap_interval.mistake(
    "targets_not_drawn",
    "You draw from `y` but leave `t` as it is, so the pairs are broken. Use the same rows of both.",
    lambda metric, y, t, samples: _compute_interval(
        lambda y_sample, _: metric(y_sample, t), y, t, samples
    ),
)
bootstrap_interval.mistake(
    "repeats_dropped",
    "You drop a sample's repeated rows. A row that is drawn twice counts twice.",
    lambda metric, y, t, samples: np.percentile(
        _evaluate_samples(metric, y, t, map(np.unique, samples)), INTERVAL_PERCENTILES
    ),
)
bootstrap_interval.mistake(
    "two_deviations",
    "That is the mean ± 2 standard deviations, which assumes a bell shape. Use `np.percentile`.",
    lambda *args: (
        _evaluate_samples(*args).mean() + np.array([-2, 2]) * _evaluate_samples(*args).std()
    ),
)
bootstrap_interval.mistake(
    "nothing_drawn",
    "Both ends are the metric of the whole set. Use `y[rows]` and `t[rows]`, for each sample.",
    lambda metric, y, t, samples: (metric(y, t), metric(y, t)),
)
bootstrap_interval.mistake(
    "basic_interval",
    "That is the basic (reverse percentile) interval, reflected about the estimate. Return the "
    "percentiles themselves.",
    lambda metric, y, t, samples: tuple(
        2 * metric(y, t) - np.array(_compute_interval(metric, y, t, samples))[::-1]
    ),
)
bootstrap_interval.mistake(
    "normal_interval",
    "That is the mean ± 1.96 standard deviations, which assumes a normal distribution. Use "
    "`np.percentile`.",
    _make_normal_interval(ddof=0),
)
bootstrap_interval.mistake(
    "normal_interval_sample_deviation",
    "That is the mean ± 1.96 sample standard deviations, which assumes a normal distribution. Use "
    "`np.percentile`.",
    _make_normal_interval(ddof=1),
)
bootstrap_interval.mistake(
    "normal_interval_about_estimate",
    "That is the estimate ± 1.96 standard deviations, which assumes a normal distribution. Use "
    "`np.percentile`.",
    lambda metric, y, t, samples: tuple(
        metric(y, t) + np.array([-1.96, 1.96]) * _evaluate_samples(metric, y, t, samples).std()
    ),
)
bootstrap_interval.mistake(
    "normal_interval_standard_error",
    "That is the estimate ± 1.96 standard errors, which assumes a normal distribution. Use "
    "`np.percentile`.",
    lambda metric, y, t, samples: tuple(
        metric(y, t)
        + np.array([-1.96, 1.96]) * _evaluate_samples(metric, y, t, samples).std(ddof=1)
    ),
)
bootstrap_interval.mistake(
    "order_statistics",
    "You index the sorted values. `np.percentile` interpolates between them: use it.",
    lambda metric, y, t, samples: tuple(
        np.sort(_evaluate_samples(metric, y, t, samples))[
            [int(0.025 * len(samples)), int(0.975 * len(samples))]
        ]
    ),
)

lesson.choice(
    "narrower_interval",
    right="d",
    a="That finds the ends of the same interval more exactly. It brings no new letters.",
    b="That helps, but the standard error of a mean falls only with the square root of the count.",
    c="That narrows the false positive rate's interval. Which examples does the recall look at?",
    d="The recall is a mean over the Rs alone, and the standard error of a mean falls with the "
    "square root of the count.",
)

compare_classifiers = lesson.exercise(
    "compare_classifiers",
    points=3,
    returns=("low", "high", "better"),
    hints=[
        "`cost_matrix[t, labels_a]` is classifier A's cost on each example. Both classifiers saw "
        "the same examples, so what is the one quantity whose mean you need an interval for?",
        "Take the difference of the two costs on each example. Bootstrap the mean of those "
        "differences, or use its standard error. Then ask on which side of 0 the interval lies.",
    ],
)

Comparison = tuple[float, float, str]
NORMAL_QUANTILE_95 = 1.96
# At 1,000 bootstrap samples, each tolerance is over 4 times the Monte Carlo standard deviation.
WIDTH_RTOL = 0.13
CENTER_TOLERANCE = 0.12  # as a fraction of the expected width


def _draw_conclusion(low: float, high: float) -> Comparison:
    return float(low), float(high), "A" if high < 0 else "B" if low > 0 else "undecided"


def _make_normal_comparison(
    compute_half_width: Callable[[Array, Array], float],
) -> Callable[..., Comparison]:
    """`compute_half_width` receives the cost of each classifier on each example."""

    def compare_costs(
        labels_a: Array, labels_b: Array, t: Array, cost_matrix: Array, rng: Generator | None
    ) -> Comparison:
        costs_a, costs_b = cost_matrix[t, labels_a], cost_matrix[t, labels_b]
        center, half_width = np.mean(costs_a - costs_b), compute_half_width(costs_a, costs_b)
        return _draw_conclusion(center - half_width, center + half_width)

    return compare_costs


def _compute_paired_half_width(costs_a: Array, costs_b: Array) -> float:
    return float(NORMAL_QUANTILE_95 * np.std(costs_a - costs_b) / np.sqrt(len(costs_a)))


def _make_bootstrap_comparison(sample_count: int) -> Callable[..., Comparison]:
    def compare_costs(
        labels_a: Array, labels_b: Array, t: Array, cost_matrix: Array, rng: Generator
    ) -> Comparison:
        differences = cost_matrix[t, labels_a] - cost_matrix[t, labels_b]
        means = rng.choice(differences, size=(sample_count, len(t))).mean(axis=1)
        return _draw_conclusion(*np.percentile(means, INTERVAL_PERCENTILES))

    return compare_costs


# The reference does not draw from `rng`, so an answer is not required to.
_compare_paired = compare_classifiers.reference(_make_normal_comparison(_compute_paired_half_width))
compare_classifiers.alternative(_make_bootstrap_comparison(1000))
compare_classifiers.alternative(
    _make_normal_comparison(lambda a, b: 2 * np.std(a - b, ddof=1) / np.sqrt(len(a)))
)


def _compute_interval_error(actual: Sequence[Any], expected: Comparison) -> float:
    """Return the larger of the width and center errors, each as a multiple of its tolerance."""
    expected_width = expected[1] - expected[0]
    width_error = abs(actual[1] - actual[0] - expected_width) / WIDTH_RTOL
    center_error = abs(actual[0] + actual[1] - expected[0] - expected[1]) / 2 / CENTER_TOLERANCE
    return float(max(width_error, center_error) / expected_width)


# Each mistake maps the cost matrix and N to the matrix that gives the same incorrect interval.
COST_MATRIX_MISTAKES: dict[str, tuple[str, Callable[[Array, int], Array]]] = {
    "difference_reversed": (
        "That is the interval for B's cost minus A's. Return A's minus B's.",
        lambda cost_matrix, N: -cost_matrix,
    ),
    "cost_matrix_transposed": (
        "The indices of the cost matrix are swapped. The row is the true class, and the column is "
        "the predicted class.",
        lambda cost_matrix, N: cost_matrix.T,
    ),
    "total_cost": (
        "That is the interval for the total cost. Return the one for the mean cost per example.",
        lambda cost_matrix, N: N * cost_matrix,
    ),
    "error_rate": (
        "That is the interval for the error rate. Look up each example's cost in `cost_matrix`.",
        lambda cost_matrix, N: 1 - np.eye(2),
    ),
    "diagonal_ignored": (
        "Only the errors are counted. A correct prediction can have a cost too, on the diagonal of "
        "`cost_matrix`.",
        lambda cost_matrix, N: cost_matrix * (1 - np.eye(2)),
    ),
}


def _make_transformed_comparison(
    transform: Callable[[Array, int], Array],
) -> Callable[..., Comparison]:
    return lambda labels_a, labels_b, t, cost_matrix, rng: _compare_paired(
        labels_a, labels_b, t, transform(cost_matrix, len(t)), rng
    )


@compare_classifiers.verify
def _(output: Any, *args: Any) -> str | None:
    low, high, better_classifier = output
    expected_low, expected_high, expected_better = expected = _compare_paired(*args)
    expected_width = expected_high - expected_low
    width_ratio = (high - low) / expected_width
    if not width_ratio >= 0:
        return ""
    if _compute_interval_error(output, expected) <= 1:
        return None if better_classifier == expected_better else "wrong_conclusion"
    for name, (_sentence, transform) in COST_MATRIX_MISTAKES.items():
        if _compute_interval_error(output, _make_transformed_comparison(transform)(*args)) <= 1:
            return name
    if abs(low + high - expected_low - expected_high) / 2 > 0.5 * max(expected_width, high - low):
        return ""
    if width_ratio < 1e-6:
        return "zero_width"
    if width_ratio > 8:
        return "standard_deviation"
    if width_ratio > 1.5:
        return "unpaired"
    if width_ratio < 1 - WIDTH_RTOL:
        return "too_narrow"
    return "The interval is near the expected one, but not near enough. Too few samples?"


@compare_classifiers.cases
def _(rng: Generator) -> Iterator[Case]:
    """The classifiers share most of their errors, so an unpaired interval is much too wide.

    Their error counts differ between the classes, so a transposed cost matrix moves the interval.
    """
    shared_count = 70
    # For each class, the numbers of errors that only A makes and that only B makes.
    for exclusive_counts, true_positive_cost in [
        ([(6, 6), (2, 26)], 0),
        ([(5, 9), (27, 2)], 4),
        ([(10, 10), (14, 11)], 0),
    ]:
        class_size = int(rng.integers(140, 170))
        # Within each class: 0 is an error of A only, 1 of B only, 2 of both, and 3 of neither.
        groups = np.concatenate(
            [
                np.repeat(range(4), [*pair, shared_count, class_size - shared_count - sum(pair)])
                for pair in exclusive_counts
            ]
        )
        order = rng.permutation(2 * class_size)
        t, groups = np.repeat([0, 1], class_size)[order], groups[order]
        labels_a, labels_b = (t ^ np.isin(groups, [index, 2]) for index in (0, 1))
        cost_matrix = np.array([[0, rng.integers(2, 4)], [rng.integers(8, 11), true_positive_cost]])
        generator = np.random.default_rng(rng.integers(2**31))
        yield Case(labels_a, labels_b, t, cost_matrix, generator)


for _name, (_sentence, _transform) in COST_MATRIX_MISTAKES.items():
    compare_classifiers.mistake(_name, _sentence, _make_transformed_comparison(_transform))
compare_classifiers.mistake(
    "standard_deviation",
    "The interval is as wide as the spread of single examples. The standard error of their mean is "
    "smaller, by a factor of √N.",
    _make_normal_comparison(lambda a, b: NORMAL_QUANTILE_95 * np.std(a - b)),
)
compare_classifiers.mistake(
    "unpaired",
    "The interval is much too wide, as it is when the two classifiers are resampled separately. "
    "They saw the same examples: use the same rows for both.",
    _make_normal_comparison(
        lambda a, b: NORMAL_QUANTILE_95 * np.sqrt((a.var() + b.var()) / len(a))
    ),
)
compare_classifiers.mistake(
    "too_narrow",
    "The interval is too narrow. Does it come from too few bootstrap samples, or cover less than "
    "95%? Its half-width should be about 1.96 standard errors.",
    _make_normal_comparison(lambda a, b: _compute_paired_half_width(a, b) / NORMAL_QUANTILE_95),
)
compare_classifiers.mistake(
    "zero_width",
    "The interval has no width. Draw new rows for each sample, with replacement: a permutation "
    "always has the same mean.",
    _make_normal_comparison(lambda a, b: 0.0),
)
compare_classifiers.mistake(
    "wrong_conclusion",
    'The interval is right, but `better` does not follow from it. It is "A" if the whole interval '
    'is below 0, "B" if it is above 0, and "undecided" if it contains 0.',
    lambda *args: (*(result := _compare_paired(*args))[:2], "B" if result[1] > 0 else "A"),
)

lesson.written("reply_to_a_colleague")

lesson.choice(
    "bill_to_report",
    right="a",
    a="A threshold is a hyperparameter, like the degree of a polynomial. Its cost on the data "
    "that selected it is optimistic, so the estimate must come from other data.",
    b="No weight was, but the threshold was. The least of 60 noisy costs is partly luck.",
    c="Then the test data have chosen the threshold, and their estimate is optimistic too.",
    d="The weights were fitted to those examples, so they do not stand for new ones.",
)


lesson.choice(
    "finder_with_a_high_bill",
    right="b",
    a="Then its AUC would be lower than ours. Compare the two, and then the mean of y.",
    b="They dropped most of the other letters, so about half of their examples are Rs. The order "
    "is still good, but the mean of y is far above the true share, and too much is predicted "
    "positive.",
    c="Swapped classes would give an AUC far below ½.",
    d="Its mean y is higher than ours, so it predicts positive more often, and the penalty is the "
    "same as ours.",
)

calibration_table = lesson.exercise(
    "calibration_table",
    returns=("predicted", "observed"),
    hints=[
        "Loop over the bins. For each, make an array of True and False that marks its examples, "
        "with `&` between two comparisons in brackets.",
        "The mean of targets that are 0 or 1 is the share that are 1.",
    ],
)


def _sum_by_bin(y: Array, values: Array, edges: Array) -> Array:
    return np.bincount(np.digitize(y, edges[1:-1]), values)


@calibration_table.reference
def _compute_calibration_table(y: Array, t: Array, edges: Array) -> tuple[Array, Array]:
    counts = _sum_by_bin(y, np.ones(len(y)), edges)
    return _sum_by_bin(y, y, edges) / counts, _sum_by_bin(y, t, edges) / counts


def _compute_bin_means(y: Array, t: Array, bins: list[Array]) -> tuple[list[float], list[float]]:
    return [y[rows].mean() for rows in bins], [t[rows].mean() for rows in bins]


calibration_table.alternative(
    lambda y, t, edges: _compute_bin_means(
        y, t, [(a <= y) & (y < b) for a, b in zip(edges, edges[1:])]
    )
)


@calibration_table.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, edges in [(9, [0, 0.4, 1]), (20, [0, 0.1, 0.5, 1]), (30, [0, 0.2, 0.3, 0.7, 1])]:
        y = np.append(np.add(edges[:-1], 0.035), rng.integers(100, size=N) / 100 + 0.005)
        yield Case(rng.permutation(y.round(3)), labels(rng, len(y)), np.array(edges))
    y, t = np.array([0.1, 0.5, 0.3, 0.8, 0.5]), np.array([0, 1, 1, 0, 1])
    yield Case(y, t, np.array([0, 0.5, 1]), note="some probabilities lie on an edge")


calibration_table.mistake(
    "swapped",
    "The two arrays are swapped. The mean predictions come first.",
    lambda y, t, edges: _compute_calibration_table(y, t, edges)[::-1],
)
calibration_table.mistake(
    "midpoints",
    "You give the middle of each bin. Give the mean of the predictions that fall in it.",
    lambda y, t, edges: ((edges[1:] + edges[:-1]) / 2, _compute_calibration_table(y, t, edges)[1]),
)
calibration_table.mistake(
    "counts",
    "You count the examples of class 1. Divide by the number of examples in the bin.",
    lambda y, t, edges: (_compute_calibration_table(y, t, edges)[0], _sum_by_bin(y, t, edges)),
)
calibration_table.mistake(
    "over_N",
    "You divide by N. Divide by the number of examples in the bin.",
    lambda y, t, edges: (_sum_by_bin(y, y, edges) / len(y), _sum_by_bin(y, t, edges) / len(y)),
)
calibration_table.mistake(
    "accuracy",
    "You give the accuracy in each bin. Give the share of its examples that have t = 1.",
    lambda y, t, edges: _compute_calibration_table(y, (y >= 0.5) == t, edges),
)
calibration_table.mistake(
    "no_lower_edge",
    "Each of your bins includes all the earlier ones. Test both of its edges.",
    lambda y, t, edges: _compute_bin_means(y, t, [y < edge for edge in edges[1:]]),
)
calibration_table.mistake(
    "edge_goes_down",
    "A probability on an edge belongs to the bin above it.",
    lambda y, t, edges: _compute_calibration_table(y, t, edges + 1e-9),
)
calibration_table.mistake(
    "medians",
    "You give the median prediction in each bin. Give the mean.",
    lambda y, t, edges: (
        np.array([np.median(y[np.digitize(y, edges) == i]) for i in range(1, len(edges))]),
        _compute_calibration_table(y, t, edges)[1],
    ),
)
calibration_table.mistake(
    "both_edges_included",
    "A probability on an edge is counted in both bins. The upper edge is excluded.",
    lambda y, t, edges: _compute_bin_means(
        y, t, [(low <= y) & (y <= high) for low, high in zip(edges, edges[1:])]
    ),
)
calibration_table.mistake(
    "equal_widths",
    "Your bins have equal widths. Use `edges`, which need not be evenly spaced.",
    lambda y, t, edges: _compute_calibration_table(y, t, np.linspace(0, 1, len(edges))),
)
calibration_table.mistake(
    "share_of_class",
    "You give each bin's share of all the examples of class 1. Divide by the number of examples "
    "in the bin.",
    lambda y, t, edges: (
        _compute_calibration_table(y, t, edges)[0],
        _sum_by_bin(y, t, edges) / t.sum(),
    ),
)

roc_points = lesson.exercise(
    "roc_points",
    points=3,
    returns=("fpr", "tpr"),
    forbids=ROC_METRICS,
    hints=[
        "Start two lists with a 0 each. Loop over the distinct scores from the highest down: "
        "`[::-1]` reverses an array.",
        "`z[t == 0]` holds the scores of class 0. What share of them reaches the threshold?",
    ],
)
roc_points.reference(lambda z, t: metrics.roc_curve(z, t)[:2])
roc_points.cases(_generate_score_cases)


def _compute_rates(z: Array, t: Array, thresholds: Array) -> tuple[Array, Array]:
    is_predicted_positive = z[:, None] >= thresholds
    return is_predicted_positive[t == 0].mean(axis=0), is_predicted_positive[t == 1].mean(axis=0)


@roc_points.alternative
def _compute_roc_points(z: Array, t: Array) -> tuple[Array, Array]:
    return _compute_rates(z, t, np.append(np.inf, np.unique(z)[::-1]))


roc_points.mistake(
    "swapped",
    "The two arrays are swapped. The false positive rates, of class 0, come first.",
    lambda z, t: _compute_roc_points(z, t)[::-1],
)
roc_points.mistake(
    "no_origin",
    "The first point is missing: (0, 0), for a threshold above every score.",
    lambda z, t: tuple(rates[1:] for rates in _compute_roc_points(z, t)),
)
roc_points.mistake(
    "backwards",
    "Your curve runs from (1, 1) to (0, 0). Start with the highest threshold.",
    lambda z, t: tuple(rates[::-1] for rates in _compute_roc_points(z, t)),
)
roc_points.mistake(
    "rising_thresholds",
    "After (0, 0) your thresholds rise. Go through them from the highest down.",
    lambda z, t: _compute_rates(z, t, np.append(np.inf, np.unique(z))),
)
roc_points.mistake(
    "strict",
    "Your curve never reaches (1, 1). A score equal to the threshold is predicted positive: use ≥.",
    lambda z, t: tuple(np.append(0, rates[:-1]) for rates in _compute_roc_points(z, t)),
)
roc_points.mistake(
    "over_N",
    "You divide by N. Each rate is a share of its own class.",
    lambda z, t: tuple(
        rates * np.mean(t == k) for k, rates in enumerate(_compute_roc_points(z, t))
    ),
)
roc_points.mistake(
    "grid",
    "You try evenly spaced thresholds. Use the distinct scores, which need not lie from 0 to 1.",
    lambda z, t: _compute_rates(z, t, np.linspace(1, 0, 11)),
)
roc_points.mistake(
    "ties_apart",
    "Equal scores are predicted positive together, and give one point. Use the distinct scores.",
    lambda z, t: _compute_rates(z, t, np.append(np.inf, np.sort(z)[::-1])),
    only_when=TIE_NOTE,
)


def _drop_intermediate_points(z: Array, t: Array) -> tuple[Array, ...]:
    points = np.array(metrics.roc_curve(z, t)[:2])
    is_corner = ~np.isclose(np.diff(points[:, 1:], 2), 0).all(axis=0)
    return tuple(points[:, np.r_[True, True, is_corner, True][: points.shape[1]]])


roc_points.mistake(
    "counts",
    "Those are counts of false and true positives. Divide each by the size of its class.",
    lambda z, t: tuple(
        rates * np.sum(t == label) for label, rates in enumerate(metrics.roc_curve(z, t)[:2])
    ),
)
roc_points.mistake(
    "specificity",
    "Your first array is the specificity. The false positive rate is 1 minus it.",
    lambda z, t: (1 - (curve := metrics.roc_curve(z, t))[0], curve[1]),
)
roc_points.mistake(
    "lowest_scores_first",
    "You predict class 1 for the lowest scores first. It is predicted where z ≥ threshold.",
    lambda z, t: metrics.roc_curve(-z, t)[:2],
)
roc_points.mistake(
    "false_discovery_rate",
    "Your first array divides the false positives by the predicted positives. Divide by the size "
    "of class 0.",
    lambda z, t: (
        np.array([0, *(np.mean(t[z >= r] == 0) for r in np.unique(z)[::-1])]),
        metrics.roc_curve(z, t)[1],
    ),
)
roc_points.mistake(
    "collinear_points_dropped",
    "Points between the corners are dropped, as scikit-learn's `drop_intermediate` does. Keep one "
    "for each distinct score.",
    lambda z, t: _drop_intermediate_points(z, t),
)

lesson.added_later("compare_classifiers")
