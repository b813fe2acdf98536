from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..losses import LabelSquaredError
from ..model import Model, fit
from .data import labels, number, numbers

lesson = Lesson("09_attempt2_least_squares")


def _fit_classifier(X: Array, t: Array) -> Model:
    return fit(X, t, loss=LabelSquaredError())


def _solve_least_squares(A: Array, targets: Array) -> Array:
    return np.linalg.lstsq(A, targets)[0]


def _prepend_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


label_regression = lesson.exercise(
    "label_regression",
    hints=[
        "Fit as in notebook 1, with a column of ones and `np.linalg.lstsq`, on `X` and `t` alone.",
        "Score `X_new` with the same weights and bias. A comparison turns scores into labels.",
    ],
)
label_regression.reference(lambda X, t, X_new: _fit_classifier(X, t).predict(X_new))


@label_regression.alternative
def _(X: Array, t: Array, X_new: Array) -> Array:
    mean = X.mean(axis=0)
    return np.asarray((X_new - mean) @ np.linalg.pinv(X - mean) @ t + t.mean() > 0.5)


@label_regression.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, N_new in [(7, 2, 6), (5, 1, 4), (14, 3, 40), (25, 4, 60), (11, 2, 50)]:
        t = labels(rng, N)
        X = np.round(numbers(rng, N, D, scale=1) + np.outer(t, numbers(rng, D)) + 2, 2)
        X_new = np.round(numbers(rng, 3 * N_new, D) + X.mean(axis=0), 2)
        is_untied = np.abs(_fit_classifier(X, t).scores(X_new) - 0.5) > 1e-3
        yield Case(X, t, X_new[is_untied][:N_new])


def _make_from_scores(decide: Callable[[Array], Array]) -> Callable[[Array, Array, Array], Array]:
    return lambda X, t, X_new: decide(_fit_classifier(X, t).scores(X_new))


label_regression.mistake(
    "threshold_zero",
    "You threshold the scores at 0. The targets are 0 and 1, so the threshold is half way.",
    _make_from_scores(lambda z: z >= 0),
)
label_regression.mistake(
    "scores",
    "Those are the scores. Compare them with ½ to get labels.",
    _make_from_scores(lambda z: z),
)
label_regression.mistake(
    "rounded",
    "Rounding gives labels such as 2 or −1, because a score can lie far outside [0, 1].",
    _make_from_scores(np.round),
)
label_regression.mistake(
    "swapped",
    "The classes are swapped: a high score means class 1.",
    _make_from_scores(lambda z: z < 0.5),
)
label_regression.mistake(
    "no_bias",
    "Your fit has no bias. Add a column of ones before you solve.",
    lambda X, t, X_new: X_new @ _solve_least_squares(X, t) >= 0.5,
)
label_regression.mistake(
    "bias_unused",
    "You fitted a bias, but left it out of the new scores.",
    lambda X, t, X_new: X_new @ _fit_classifier(X, t).w >= 0.5,
)
label_regression.mistake(
    "training_rows",
    "You labeled the training examples. Label `X_new`.",
    lambda X, t, X_new: _fit_classifier(X, t).predict(X),
)
label_regression.mistake(
    "signed_targets_cut_at_half",
    "You fit to the targets −1 and +1, but threshold the scores at ½. Fit to 0 and 1.",
    _make_from_scores(lambda z: 2 * z - 1 >= 0.5),
)
label_regression.mistake(
    "bias_from_wrong_end",
    "The column of ones is at one end for the fit and at the other for the new examples. Use the "
    "same end for both.",
    lambda X, t, X_new: (
        np.column_stack([X_new, np.ones(len(X_new))]) @ _solve_least_squares(_prepend_ones(X), t)
        >= 0.5
    ),
)
label_regression.mistake(
    "own_mean",
    "The new examples are centered on their own mean. Use the training mean.",
    lambda X, t, X_new: _fit_classifier(X, t).predict(X_new - X_new.mean(axis=0) + X.mean(axis=0)),
)
label_regression.mistake(
    "cut_at_mean_target",
    "You threshold the scores at the mean target. The threshold is ½.",
    lambda X, t, X_new: _fit_classifier(X, t).scores(X_new) >= t.mean(),
)

lesson.choice(
    "plus_minus_targets",
    right="b",
    a="Is ½ still half way between the two targets?",
    b="The new targets are 2t − 1, so the new scores are 2z − 1, and that is at least 0 exactly "
    "when z is at least ½. The coding of the classes changes the numbers, not the classifier.",
    c="The new targets are 2t − 1. Work out the new scores from the old, and where they are 0.",
    d="Regression accepts any numbers as targets, negative ones included.",
)

lesson.number(
    "as_bad_as_wrong",
    3,
    "Both scores are 2 away from the target, and the loss sees only that distance, not the side.",
    wrong={
        2: "That is the loss at z = −1, and its distance from the target. Which score matches it?",
        1: "That score hits the target exactly, and has no loss.",
        -1: "That is the wrong answer itself. Look on the other side of the target.",
        5: "Compare the distances from the target, not a distance with a squared distance.",
    },
)

added_cluster_experiment = lesson.exercise(
    "added_cluster_experiment",
    points=3,
    forbids=(),
    hints=[
        "A change needs a baseline. Which classifier is the baseline, and on which examples "
        "should every classifier be evaluated?",
        "For each cluster, start again from the original training set: `np.vstack` adds the rows, "
        "and `np.append` adds their labels. Refit, and subtract the baseline's validation error "
        "rate from the new one.",
    ],
)
Dataset = tuple[Array, Array]


def _append_cluster(dataset: Dataset, cluster: Array, label: int = 1) -> Dataset:
    return np.vstack([dataset[0], cluster]), np.append(dataset[1], np.full(len(cluster), label))


def _compute_error_rate(train: Dataset, evaluation: Dataset, threshold: float = 0.5) -> float:
    w = _solve_least_squares(_prepend_ones(train[0]), train[1])
    return float(np.mean((_prepend_ones(evaluation[0]) @ w >= threshold) != evaluation[1]))


def _compute_error_changes(
    train: Dataset,
    validation: Dataset,
    clusters: list[Array],
    label: int = 1,
    threshold: float = 0.5,
) -> Array:
    error_rates = [
        _compute_error_rate(_append_cluster(train, cluster, label), validation, threshold)
        for cluster in clusters
    ]
    return np.array(error_rates) - _compute_error_rate(train, validation, threshold)


added_cluster_experiment.reference(
    lambda train, validation, clusters: _compute_error_changes(train, validation, clusters)
)


@added_cluster_experiment.alternative
def _(train: Dataset, validation: Dataset, clusters: list[Array]) -> list[float]:
    """Compare the predictions example by example, with the library's classifier."""
    X_val, t_val = validation
    was_correct = _fit_classifier(*train).predict(X_val) == t_val
    changes: list[float] = []
    for cluster in clusters:
        is_correct = _fit_classifier(*_append_cluster(train, cluster)).predict(X_val) == t_val
        changes.append(
            (np.sum(was_correct & ~is_correct) - np.sum(is_correct & ~was_correct)) / len(t_val)
        )
    return changes


@added_cluster_experiment.alternative
def _(train: Dataset, validation: Dataset, clusters: list[Array]) -> Array:
    """Update the normal equations with each cluster, and subtract accuracies."""
    A, A_val = _prepend_ones(train[0]), _prepend_ones(validation[0])
    accuracies = []
    for B in [A[:0], *map(_prepend_ones, clusters)]:
        w = np.linalg.solve(A.T @ A + B.T @ B, A.T @ train[1] + B.sum(axis=0))
        accuracies.append(np.mean((A_val @ w > 0.5) == validation[1]))
    return np.asarray(accuracies[0] - np.array(accuracies[1:]))


@added_cluster_experiment.cases
def _(rng: Generator) -> Iterator[Case]:
    def generate_dataset(N: int, D: int) -> Dataset:
        t = rng.permutation(np.arange(N) % 2)
        return np.round(numbers(rng, N, D, scale=1) + 1.5 * t[:, None], 3), t

    for N, N_val, D, distances in [
        (10, 23, 1, [20, 3]),
        (16, 41, 2, [12, 30, 2]),
        (24, 59, 3, [25, 2, 8, 15]),
    ]:
        train, validation = generate_dataset(N, D), generate_dataset(N_val, D)
        clusters = [
            np.round(numbers(rng, size, D, scale=0.5) + distance, 3)
            for size, distance in enumerate(distances, 3)
        ]
        yield Case(train, validation, clusters)


added_cluster_experiment.mistake(
    "training_error",
    "The errors are measured on the original training set. To estimate the error rate on new "
    "data, use the validation set.",
    lambda train, validation, clusters: _compute_error_changes(train, train, clusters),
)
added_cluster_experiment.mistake(
    "augmented_training_error",
    "Each classifier is evaluated on its own training set, cluster included. Evaluate them all on "
    "the same validation set.",
    lambda train, validation, clusters: [
        _compute_error_rate(augmented_dataset := _append_cluster(train, cluster), augmented_dataset)
        - _compute_error_rate(train, train)
        for cluster in clusters
    ],
)
added_cluster_experiment.mistake(
    "cluster_in_validation",
    "The cluster is added to the validation set too, so the classifiers are evaluated on different "
    "examples. Add it to the training set only.",
    lambda train, validation, clusters: [
        _compute_error_rate(_append_cluster(train, cluster), _append_cluster(validation, cluster))
        - _compute_error_rate(train, validation)
        for cluster in clusters
    ],
)
added_cluster_experiment.mistake(
    "trained_on_validation",
    "The classifiers are trained on the validation examples too, so those are no longer new data. "
    "Keep them out of every fit.",
    lambda train, validation, clusters: _compute_error_changes(
        (np.vstack([train[0], validation[0]]), np.append(train[1], validation[1])),
        validation,
        clusters,
    ),
)
added_cluster_experiment.mistake(
    "clusters_accumulate",
    "Each training set still contains the earlier clusters. Start from the original training set "
    "every time.",
    lambda train, validation, clusters: _compute_error_changes(
        train, validation, [np.vstack(clusters[: index + 1]) for index in range(len(clusters))]
    ),
)
added_cluster_experiment.mistake(
    "no_baseline",
    "Those are the error rates. Subtract that of the classifier trained with no cluster.",
    lambda train, validation, clusters: (
        _compute_error_changes(train, validation, clusters) + _compute_error_rate(train, validation)
    ),
)
added_cluster_experiment.mistake(
    "baseline_on_training",
    "The baseline is a training error, and the others are validation errors. Evaluate them all on "
    "the validation set.",
    lambda train, validation, clusters: (
        _compute_error_changes(train, validation, clusters)
        + _compute_error_rate(train, validation)
        - _compute_error_rate(train, train)
    ),
)
added_cluster_experiment.mistake(
    "cluster_in_class_zero",
    "The cluster's examples are labeled 0. They are in class 1.",
    lambda train, validation, clusters: _compute_error_changes(
        train, validation, clusters, label=0
    ),
)
added_cluster_experiment.mistake(
    "threshold_zero",
    "You threshold the scores at 0. With targets of 0 and 1, the threshold is ½.",
    lambda train, validation, clusters: _compute_error_changes(
        train, validation, clusters, threshold=0
    ),
)
added_cluster_experiment.mistake(
    "error_counts",
    "Those are changes in the number of errors. Divide by the size of the validation set.",
    lambda train, validation, clusters: (
        len(validation[1]) * _compute_error_changes(train, validation, clusters)
    ),
)

lesson.choice(
    "far_cluster_culprit",
    right="d",
    a="The solver is exact. Compare the two costs above: did it overlook a fit of lower cost?",
    b="The old boundary is a straight line, and it gets every far example right.",
    c="These errors are on the training set itself. Overfitting would make that error smaller.",
    d="The model contains a better classifier and the solver finds the least cost. It is the cost "
    "that prefers the worse classifier.",
)

one_hot_least_squares = lesson.exercise(
    "one_hot_least_squares",
    points=3,
    returns=("W", "b"),
    hints=[
        "`np.linalg.lstsq` accepts a matrix of targets, and solves for each column of it.",
        "With a column of ones in front of `X`, the solution has shape (D + 1, K). Which part of "
        "it holds the K biases, and which way round is the rest?",
    ],
)
Parameters = tuple[Array, Array]


@one_hot_least_squares.reference
def _fit_one_hot(X: Array, T: Array) -> Parameters:
    model = fit(X, T)
    return model.w, np.asarray(model.b)


@one_hot_least_squares.alternative
def _(X: Array, T: Array) -> Parameters:
    A = _prepend_ones(X)
    rows = np.array([np.linalg.solve(A.T @ A, A.T @ column) for column in T.T])
    return rows[:, 1:], rows[:, 0]


@one_hot_least_squares.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, K in [(8, 2, 3), (7, 1, 3), (20, 5, 4), (12, 3, 2), (25, 2, 5)]:
        yield Case(np.round(numbers(rng, N, D) + 1, 2), np.eye(K)[labels(rng, N, K)])


def _make_from_solution(
    split: Callable[[Array], Parameters],
) -> Callable[[Array, Array], Parameters]:
    return lambda X, T: split(_solve_least_squares(_prepend_ones(X), T))


one_hot_least_squares.mistake(
    "not_transposed",
    "Your `W` has a column for each class. It should have a row for each: (K, D).",
    _make_from_solution(lambda V: (V[1:], V[0])),
)
one_hot_least_squares.mistake(
    "reshaped",
    "`W` has the right numbers at the wrong indices. Transpose it; do not reshape it.",
    _make_from_solution(lambda V: (V[1:].reshape(V.shape[1], -1), V[0])),
)
one_hot_least_squares.mistake(
    "bias_is_a_column",
    "You split off a column. The solution is (D + 1, K): the biases are a row.",
    _make_from_solution(lambda V: (V[:, 1:], V[:, 0])),
)
one_hot_least_squares.mistake(
    "bias_from_wrong_end",
    "The biases are from the wrong end: they go with the column of ones.",
    _make_from_solution(lambda V: (V[:-1].T, V[-1])),
)
one_hot_least_squares.mistake(
    "no_bias",
    "You fitted with no biases. Add a column of ones.",
    lambda X, T: (_solve_least_squares(X, T).T, np.zeros(T.shape[1])),
)
one_hot_least_squares.mistake(
    "bias_is_class_share",
    "`b` is just the mean of each target column. After centering, subtract W·x̄ from it.",
    lambda X, T: (_fit_one_hot(X, T)[0], T.mean(axis=0)),
)
one_hot_least_squares.mistake(
    "signed_targets",
    "You fit to the targets −1 and +1, as `RidgeClassifier` does. Use `T` as it is.",
    lambda X, T: _fit_one_hot(X, 2 * T - 1),
)
one_hot_least_squares.mistake(
    "bias_afterwards",
    "You fit `W` with no bias and choose `b` afterwards. They depend on each other: fit them "
    "together.",
    lambda X, T: (W := _solve_least_squares(X, T).T, (T - X @ W.T).mean(axis=0)),
)

winning_class = lesson.exercise(
    "winning_class",
    forbids=(*FITTING, "lecturelib._utils.labels"),
    hints=[
        "First make the (N, K) array of scores. `X` is (N, D) and `W` is (K, D).",
        "`np.argmax` gives the index of the largest entry, and the first such index in a tie. "
        "Its `axis` is the one that disappears.",
    ],
)
winning_class.reference(lambda X, W, b: np.argmax(X @ W.T + b, axis=1))
winning_class.alternative(
    lambda X, W, b: [max(range(len(b)), key=lambda k: W[k] @ x + b[k]) for x in X]
)
TIE_NOTE = "two classes tie"


@winning_class.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, K in [(5, 2, 3), (4, 1, 3), (30, 3, 5), (40, 2, 4), (1, 4, 3)]:
        X, W, b = numbers(rng, 3 * N + 5, D, scale=1), numbers(rng, K, D), numbers(rng, K)
        second_score, top_score = np.sort(X @ W.T + b)[:, -2:].T
        yield Case(X[top_score - second_score > 1e-6][:N], W, b)
    W = np.array([[-1.0], [2.0], [2.0]])
    yield Case(np.array([[1.0], [-3.0]]), W, np.full(3, round(number(rng))), note=TIE_NOTE)
    b = np.array([-30.0, -10, -20]) + number(rng)
    yield Case(
        numbers(rng, 4, 2, scale=1), numbers(rng, 3, 2, scale=1), b, note="every score is negative"
    )


winning_class.mistake(
    "wrong_axis",
    "That is each class's best example. You want each example's best class.",
    lambda X, W, b: np.argmax(X @ W.T + b, axis=0),
)
winning_class.mistake(
    "no_axis",
    "With no `axis`, `argmax` searches the whole array at once.",
    lambda X, W, b: np.argmax(X @ W.T + b),
)
winning_class.mistake(
    "the_score",
    "That is the largest score. Return the class that has it.",
    lambda X, W, b: np.max(X @ W.T + b, axis=1),
)
winning_class.mistake(
    "no_bias", "Your scores leave out the biases `b`.", lambda X, W, b: np.argmax(X @ W.T, axis=1)
)
winning_class.mistake(
    "no_transpose",
    "`W` is (K, D), so it needs transposing to follow `X`.",
    lambda X, W, b: np.argmax(X @ W + b, axis=1),
)
winning_class.mistake(
    "last_in_a_tie",
    "In a tie, choose the lowest class number.",
    lambda X, W, b: len(b) - 1 - np.argmax((X @ W.T + b)[:, ::-1], axis=1),
    only_when=TIE_NOTE,
)
winning_class.mistake(
    "lowest_score",
    "That is the class with the smallest score. Take the largest.",
    lambda X, W, b: np.argmin(X @ W.T + b, axis=1),
)
winning_class.mistake(
    "largest_magnitude",
    "That is the class whose score has the largest absolute value. Keep the signs.",
    lambda X, W, b: np.argmax(np.abs(X @ W.T + b), axis=1),
)
winning_class.mistake(
    "first_positive",
    "You take the first class whose score passes a threshold. Compare the scores with each other.",
    lambda X, W, b: np.argmax(X @ W.T + b > 0, axis=1),
)
winning_class.mistake(
    "best_starts_at_zero",
    "Where every score is negative you return class 0. A running maximum must start at −∞, not at "
    "0.",
    lambda X, W, b: np.argmax(np.maximum(X @ W.T + b, 0), axis=1),
)

lesson.choice(
    "more_data_for_masking",
    right="a",
    a="The sampling noise fades, so the middle score settles at ⅓ and the other two cross it at "
    "one point. The narrow region that the middle class won by chance disappears.",
    b="More data bring the fit nearer to the least cost on the whole population. Is the best "
    "straight line through 0, 1, 0 any less flat there?",
    c="At the far ends, a flat score competes with one that has been rising all the way.",
    d="The cost is a mean, so having more examples of the same kind does not scale it up.",
)

lesson.written("two_failures_one_cause")

overshoot_share = lesson.exercise(
    "overshoot_share",
    hints=[
        "Compute every example's loss, and a True/False array that marks the overshoots.",
        "There are two ways to overshoot, one for each class. On arrays, `&` is 'and' and `|` is "
        "'or'; put parentheses around each comparison.",
    ],
)


def _is_overshoot(z: Array, t: Array) -> Array:
    return np.where(t == 1, z > 1, z < 0)


def _make_loss_fraction(select: Callable[[Array, Array], Array]) -> Callable[[Array, Array], float]:
    return lambda z, t: float(np.sum((z - t) ** 2 * select(z, t)) / np.sum((z - t) ** 2))


overshoot_share.reference(_make_loss_fraction(_is_overshoot))
overshoot_share.alternative(
    lambda z, t: np.mean(np.maximum((2 * t - 1) * (z - t), 0) ** 2) / np.mean((z - t) ** 2)
)


@overshoot_share.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (6, 4, 30, 45):
        t = labels(rng, N)
        yield Case(np.round(t + numbers(rng, N, scale=1.2), 2), t)
    yield Case(np.round(rng.uniform(0.1, 0.9, 5), 2), labels(rng, 5), note="nothing overshoots")


overshoot_share.mistake(
    "class_one_only",
    "You omit class 0, whose examples overshoot when their score is below 0.",
    _make_loss_fraction(lambda z, t: (t == 1) & (z > 1)),
)
overshoot_share.mistake(
    "either_class",
    "You took every score outside [0, 1]. A score of 3 with t = 0 is just wrong.",
    _make_loss_fraction(lambda z, t: (z > 1) | (z < 0)),
)
overshoot_share.mistake(
    "all_correct",
    "You took every correct example. A score of 0.8 with t = 1 does not overshoot.",
    _make_loss_fraction(lambda z, t: (z >= 0.5) == t),
)
overshoot_share.mistake(
    "counted",
    "That is their share of the examples, not of the loss.",
    lambda z, t: np.mean(_is_overshoot(z, t)),
)
overshoot_share.mistake(
    "half_once",
    "It is half the share: the ½ belongs in both sums or neither.",
    lambda z, t: _make_loss_fraction(_is_overshoot)(z, t) / 2,
)
overshoot_share.mistake(
    "half_in_total",
    "It is twice the share: the ½ belongs in both sums or neither.",
    lambda z, t: _make_loss_fraction(_is_overshoot)(z, t) * 2,
)
overshoot_share.mistake(
    "not_squared",
    "You added up distances. The loss is the squared distance.",
    lambda z, t: np.abs(z - t) @ _is_overshoot(z, t) / np.abs(z - t).sum(),
)
overshoot_share.mistake(
    "means",
    "You divide one mean by another, but they count different examples. Use two sums.",
    lambda z, t: np.mean((z - t)[_is_overshoot(z, t)] ** 2) / np.mean((z - t) ** 2),
)
overshoot_share.mistake(
    "not_divided",
    "That is their summed loss. Divide it by the total loss.",
    lambda z, t: np.sum((z - t)[_is_overshoot(z, t)] ** 2) / 2,
)
overshoot_share.mistake(
    "class_zero_only",
    "You omit class 1, whose examples overshoot when their score is above 1.",
    _make_loss_fraction(lambda z, t: (t == 0) & (z < 0)),
)
overshoot_share.mistake(
    "nothing_chosen",
    "Your share is always 0. Are the two ways to overshoot joined by `|`?",
    lambda z, t: 0.0,
)
overshoot_share.mistake(
    "signed_margin",
    "You test the margin for labels −1 and +1, so class 0 overshoots only below −1. Its target is "
    "0.",
    _make_loss_fraction(lambda z, t: (2 * t - 1) * z > 1),
)
overshoot_share.mistake(
    "above_target",
    "You take every score above its target. Class 0 overshoots when its score is below 0.",
    _make_loss_fraction(lambda z, t: z > t),
)
overshoot_share.mistake(
    "misclassified",
    "That is the share of the misclassified examples. An example overshoots on the correct side "
    "of its target.",
    _make_loss_fraction(lambda z, t: (z >= 0.5) != t),
)

spoiler_example = lesson.exercise(
    "spoiler_example",
    points=3,
    forbids=(),
    hints=[
        "Fit the classifier. In which direction does its score grow fastest?",
        "Start in the middle of the data and walk along `w`. One example has to do the work of a "
        "whole cluster, so go far: aim for a score in the hundreds. Mind that `w` is short.",
    ],
)


def _extrapolate_class_means(X: Array, t: Array, factor: float) -> Array:
    """The mean of class 1, plus `factor` times the difference between the class means."""
    mean1, mean0 = X[t == 1].mean(axis=0), X[t == 0].mean(axis=0)
    return np.asarray(mean1 + factor * (mean1 - mean0))


spoiler_example.reference(lambda X, t: _extrapolate_class_means(X, t, 500))
spoiler_example.alternative(lambda X, t: list(1e5 * _fit_classifier(X, t).w))


@spoiler_example.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, signs in [(24, [1, -1]), (20, [-1]), (40, [-1, -1]), (30, [1]), (60, [-1, 1, 1])]:
        t, D = rng.permutation(np.arange(N) % 2), len(signs)
        mean_difference = signs * rng.uniform(3.5, 4.5, D) / np.sqrt(D)
        points = rng.uniform(-1, 1, (N // 2, D))
        # The classes are translated copies of whitened points, so w is parallel to the translation.
        points = np.linalg.qr(points - points.mean(axis=0))[0] * np.sqrt(N / 12)
        X = np.empty((N, D))
        X[t == 0], X[t == 1] = points, points + mean_difference
        yield Case(np.round(X + numbers(rng, D), 2), t)


def _count_errors_with_example(x: Array, X: Array, t: Array) -> int:
    return int(np.sum(_fit_classifier(np.vstack([X, x]), np.append(t, 1)).predict(X) != t))


@spoiler_example.verify
def _(answer: Array, X: Array, t: Array) -> str | None:
    if isinstance(answer, tuple) and len(answer) == 2 and np.ndim(answer[0]) == 1:
        return "with_a_label"
    x = np.asarray(answer, dtype=float)
    if x.ndim == 2 and len(x) > 1:
        return "several_examples"
    if x.shape != X.shape[1:] or not np.isfinite(x).all():
        return ""
    if _fit_classifier(X, t).predict([x])[0] != 1:
        return "wrong_side"
    if _count_errors_with_example(x, X, t):
        return None
    # "slanting" needs a distant x whose direction causes no errors even at 100 times the distance.
    step = x - X.mean(axis=0)
    is_distant = np.linalg.norm(step) > 10 * np.ptp(X, axis=0).max()
    return (
        "slanting"
        if is_distant and not _count_errors_with_example(x + 100 * step, X, t)
        else "harmless"
    )


spoiler_example.summary(
    lambda x, X, t: (
        f"an example that takes the errors from 0 to {_count_errors_with_example(x, X, t)}"
    )
)
spoiler_example.mistake(
    "wrong_side",
    "The original fit puts your example in class 0, so it is not a correct example of class 1. "
    "Which way class 1 lies differs from one data set to the next.",
    lambda X, t: _extrapolate_class_means(X, t, -500),
)
spoiler_example.mistake(
    "harmless",
    "Your example is on the right side, but the new fit still makes no errors. Go much further, "
    "straight away from the boundary.",
    lambda X, t: _extrapolate_class_means(X, t, 0.5),
)
spoiler_example.mistake(
    "slanting",
    "Your example is on the right side and far away, but the new fit just turns, and makes no "
    "errors. Change the direction, not the distance: go at right angles to the boundary.",
    lambda X, t: _extrapolate_class_means(X, t, 500) * np.eye(X.shape[1])[0],
)
spoiler_example.mistake(
    "several_examples",
    "That is a table of examples. Return one, shape (D,).",
    lambda X, t: np.vstack([X, _extrapolate_class_means(X, t, 500)]),
)
spoiler_example.mistake(
    "with_a_label",
    "Return the features alone. The label is taken to be 1.",
    lambda X, t: (_extrapolate_class_means(X, t, 500), 1),
)

fraction_not_probabilities = lesson.exercise(
    "fraction_not_probabilities",
    hints=[
        "Make a True/False array that marks every score below 0 or above 1.",
        "Reduce it to one True or False for each row, with `any`. The mean of those is a fraction.",
    ],
)


def _is_outside_unit_interval(Z: Array) -> Array:
    return (Z < 0) | (Z > 1)


fraction_not_probabilities.reference(lambda Z: _is_outside_unit_interval(Z).any(axis=1).mean())
fraction_not_probabilities.alternative(lambda Z: sum(min(row) < 0 for row in Z) / len(Z))
BOUNDARY_SCORES_NOTE = "some scores are exactly 0 or 1"


@fraction_not_probabilities.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K in [(7, 3), (5, 2), (31, 4), (43, 3)]:
        percentages = rng.integers(-25, 140 // (K - 1), (N, K - 1))
        yield Case(np.column_stack([percentages, 100 - percentages.sum(axis=1)]) / 100)
    yield Case(
        np.array([[0, 1, 0], [0.5, 0, 0.5], [-0.25, 0.5, 0.75], [1, 0, 0]]),
        note=BOUNDARY_SCORES_NOTE,
    )


fraction_not_probabilities.mistake(
    "entries",
    "That is the fraction of the scores. Count each row once, however many are outside.",
    lambda Z: _is_outside_unit_interval(Z).mean(),
)
fraction_not_probabilities.mistake(
    "columns",
    "You looked down the columns. An example is a row.",
    lambda Z: _is_outside_unit_interval(Z).any(axis=0).mean(),
)
fraction_not_probabilities.mistake(
    "all_for_any",
    "One score outside [0, 1] is enough to count a row.",
    lambda Z: _is_outside_unit_interval(Z).all(axis=1).mean(),
)
fraction_not_probabilities.mistake(
    "above_only",
    "You omit the rows with only a negative score.",
    lambda Z: (Z > 1).any(axis=1).mean(),
)
fraction_not_probabilities.mistake(
    "count",
    "That is the number of rows. Divide it by N.",
    lambda Z: _is_outside_unit_interval(Z).any(axis=1).sum(),
)
fraction_not_probabilities.mistake(
    "edges",
    "Exactly 0 and exactly 1 are valid probabilities.",
    lambda Z: ((Z <= 0) | (Z >= 1)).any(axis=1).mean(),
    only_when=BOUNDARY_SCORES_NOTE,
)
fraction_not_probabilities.mistake(
    "entries_per_row",
    "You count the scores that are outside, so a row can count more than once.",
    lambda Z: _is_outside_unit_interval(Z).sum() / len(Z),
)
fraction_not_probabilities.mistake(
    "nothing_chosen",
    "Your fraction is always 0. Do you join the two tests with `|`, for 'or'?",
    lambda Z: ((Z < 0) & (Z > 1)).any(axis=1).mean(),
)
fraction_not_probabilities.mistake(
    "valid_rows",
    "Those are the rows that could be probabilities.",
    lambda Z: 1 - _is_outside_unit_interval(Z).any(axis=1).mean(),
)
fraction_not_probabilities.mistake(
    "columns_for_rows",
    "You divide by the number of classes. Divide by the number of rows.",
    lambda Z: _is_outside_unit_interval(Z).any(axis=1).sum() / Z.shape[1],
)

lesson.choice(
    "errors_all_in_one_class",
    right="b",
    a="The mean scores lie on either side of ½, and equally far from it. Does the fit look bad?",
    b="`np.heaviside` steps at 0, which was attempt 1's threshold. But 0 is the very target of "
    "class 0, so many of its scores land above it. Errors that all fall on one class suggest a "
    "misplaced threshold.",
    c="Then class 0 would have the higher mean score, and both classes would be mostly wrong.",
    d="The inputs are centered near 0, so with no bias the scores would be too. Are they?",
)

lesson.choice(
    "noise_model_of_labels",
    right="d",
    a="That Bernoulli model does suit labels. But is its negative log-likelihood a square?",
    b="A noise model describes the targets. It takes the inputs as given.",
    c="Rare large residuals mean heavy tails. Which loss did those lead to?",
    d="Squared error comes from a Gaussian centered on the score. A target that is only ever 0 or "
    "1 is "
    "nothing like that, so we should not be surprised that the loss misbehaves.",
)

lesson.added_later("errors_all_in_one_class", "noise_model_of_labels")
lesson.added_later("added_cluster_experiment")
