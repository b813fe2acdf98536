"""Independent solutions of the problems on classification. `solve_NAME` solves NAME."""

import math
import statistics
from itertools import combinations, product

import numpy as np
from problem_bank.oracle_support import (
    PlotReader,
    estimate_gradient,
    find_bug_line,
    find_minimum,
    fit_line,
)
from problem_bank.regression_oracles import SAMPLE_W, SAMPLE_X, compute_cost
from scipy import special, stats
from scipy.optimize import brentq

import lecturelib as ll

SAMPLE_LABELS = np.array([0, 1, 1, 0, 1, 0, 0])
compute_zero_one_losses = ll.ZeroOne().value


def solve_classify_points(X, w, b):
    return compute_zero_one_losses(X @ w + b, 0)


def solve_boundary_slope_intercept(w1, w2, b, threshold):
    heights = [brentq(lambda v, u=u: w1 * u + w2 * v + b - threshold, -99, 99) for u in (0, 1)]
    return fit_line([0, 1], heights)


def solve_feasible_bias_interval(X, t, w):
    biases = np.arange(-40, 41)
    feasible = biases[~compute_zero_one_losses(X @ w + biases[:, None], t).any(axis=1)]
    return feasible[0], feasible[-1] + 1


def solve_identify_logic_gate(w, b):
    true_count = sum(w @ x + b >= 0 for x in product([0, 1], repeat=2))
    if b < 0:
        return {1: "$x_1$ AND $x_2$", 3: "$x_1$ OR $x_2$"}[true_count]
    return {3: "NOT ($x_1$ AND $x_2$)", 1: "NOT ($x_1$ OR $x_2$)"}[true_count]


def solve_read_feasible_region(problem, x, t):
    reader = PlotReader(problem)
    labels = [text.text for text in reader.root.findall(".//*[@font-weight='bold']")]
    (label,) = (
        label
        for label, w, b in zip(labels, *reader.read_points(2))
        if not compute_zero_one_losses(w * x + b, t).any()
    )
    return f"Point {label}"


def solve_read_decision_boundary(problem, b):
    slope, intercept = fit_line(*PlotReader(problem).read_line(decimals=3))
    crossings = np.diag(np.rint([-intercept / slope, intercept]))
    return np.linalg.solve(crossings, [-b, -b])


def solve_xor_feature_weight(w, b):
    def is_feasible(w3):
        return all(
            (w @ [u, v] + w3 * u * v + b) * (1 if u != v else -1) >= 1
            for u, v in product([0, 1], repeat=2)
        )

    return next(filter(is_feasible, range(0, -30, -1)))


def solve_zero_one_cost(x, t, w, b):
    return compute_zero_one_losses(w * x + b, t).mean()


def solve_best_threshold(x, t):
    return min((compute_zero_one_losses(x - c, t).sum(), c) for c in x)[::-1]


def solve_plateau_bounds(x, w, b):
    biases = np.arange(-40, 41)
    is_changed = compute_zero_one_losses(w * x + biases[:, None], w * x + b >= 0).any(axis=1)
    return biases[~is_changed][0], biases[~is_changed][-1] + 1


def solve_read_staircase_cost(problem, start, alpha):
    curve, b = PlotReader(problem).read_line(), start
    for _ in range(10):
        b -= alpha * (np.interp(b + 0.01, *curve) - np.interp(b - 0.01, *curve)) / 0.02
    return b, 5 * np.interp(b, *curve)


def solve_hinge_surrogate(z, t):
    hinge = [max(0, 1 - score if target else 1 + score) for score, target in zip(z, t)]
    return compute_zero_one_losses(z, t).mean(), np.mean(hinge)


def solve_grid_search_size(D, value_count, N):
    return np.broadcast(np.empty(N), *np.ix_(*[range(value_count)] * (D + 1), [0])).size


def solve_zero_one_cost_bug(problem):
    X = np.array([[-1, 0], [-0.75, 0], [-3, 0], [2, 1], [0, -4], [1, 1], [-5, 1]])
    z = X.sum(axis=1) + 1  # includes a score of 0 and one between 0 and ½
    expected = z >= 0, compute_zero_one_losses(z, SAMPLE_LABELS).mean()
    return find_bug_line(problem, (X, SAMPLE_LABELS, np.ones(2), 1), expected)


def solve_label_regression_boundary(x, t):
    return np.roots(fit_line(x, t - ll.LabelSquaredError.threshold))


def solve_loss_of_correct_predictions(z, t):
    return ll.LabelSquaredError().value(z, t) @ (1 - compute_zero_one_losses(z - 0.5, t))


def solve_one_hot_regression_loss(x, w, b, label):
    z = w * x + b
    return np.argsort(z)[-1] + 1, ll.LabelSquaredError().value(z, ll.one_hot([label - 1], 3)).sum()


def solve_read_masked_class(problem):
    reader, x = PlotReader(problem), np.arange(10) + 0.5
    predicted_classes = (
        np.argmax([np.interp(x, *reader.read_line(k, 3)) for k in range(3)], axis=0) + 1
    )
    return *({1, 2, 3} - set(predicted_classes)), *(np.flatnonzero(np.diff(predicted_classes)) + 1)


def solve_recode_targets(w, b, negative, positive):
    x = np.array([-b, 1 - b]) / w  # The fit to the targets (0, 1) at these inputs is (w, b).
    return fit_line(x, [negative, positive])


def solve_distant_example_step(w, b, x, alpha):
    parameters = [w, b] - alpha * estimate_gradient(lambda p: compute_cost([x], [1], p), [w, b])
    return np.roots(parameters - [0, 0.5])


def solve_logistic_prediction(x, w, b):
    return special.expit(w @ x + b)


def solve_invert_logistic_function(y, w, b):
    return brentq(lambda x: special.expit(w * x + b) - y, -50, 50)


def compute_logistic_squared_error(z, t):
    return (special.expit(z) - t) ** 2 / 2


def solve_logistic_squared_error_gradient(y, t, x):
    b = special.logit(y)
    return estimate_gradient(lambda w: compute_logistic_squared_error(w[0] * x + b, t), 0)


def solve_read_logistic_curve(problem):
    reader = PlotReader(problem)
    x, y = reader.read_points(1)
    w, b = fit_line(x, special.logit(y))
    curve_x, curve_y = reader.read_line(decimals=3)
    assert np.allclose(special.expit(w * curve_x + b), curve_y, atol=0.005)
    return w, b


def solve_convexity_gap(y, t):
    return -np.diff(ll.SquaredError().value(y, t), 2) / 2


def solve_vanishing_gradient_ratio(y, t):
    z = special.logit(y)
    slopes = estimate_gradient(lambda z: compute_logistic_squared_error(z, t).sum(), z)
    return slopes[0] / slopes[1]


def solve_logistic_squared_error_bug(problem):
    gradient = estimate_gradient(
        lambda w: compute_logistic_squared_error(SAMPLE_X @ w + 0.7, SAMPLE_LABELS).mean(), SAMPLE_W
    )
    expected = special.expit(SAMPLE_X @ SAMPLE_W + 0.7), gradient
    return find_bug_line(problem, (SAMPLE_X, SAMPLE_LABELS, SAMPLE_W, 0.7), expected)


compute_cross_entropy = ll.LogisticCrossEntropy().value


def solve_mean_cross_entropy(y, t):
    return compute_cross_entropy(special.logit(y), t).mean()


def solve_logistic_regression_step(x, t, alpha):
    gradient = estimate_gradient(lambda p: compute_cross_entropy(p[0] * x + p[1], t).mean(), [0, 0])
    return -alpha * gradient


def solve_gaussian_posterior_weights(means, variance, prior):
    x = np.array([0, 1])
    joint = stats.norm.pdf(x[:, None], means, math.sqrt(variance)) * [1 - prior, prior]
    return fit_line(x, np.log(joint[:, 1] / joint[:, 0]))


def solve_intercept_only_model(N, positive_count):
    t = 1 * (np.arange(N) < positive_count)
    return find_minimum(lambda b: compute_cross_entropy(np.full(N, b), t).mean(), -5, 5)


def solve_extreme_score_loss(z, t):
    return -special.log_expit(np.where(t, z, -z)).mean()


def solve_bernoulli_likelihood(odds, x, t):
    return np.exp(-compute_cross_entropy(math.log(odds) * x, t).sum())


def solve_logistic_regression_bug(problem):
    def compute_losses(w):
        return compute_cross_entropy(SAMPLE_X @ w + 0.7, SAMPLE_LABELS)

    gradient = estimate_gradient(lambda w: compute_losses(w).mean(), SAMPLE_W)
    arguments = SAMPLE_X, SAMPLE_LABELS, SAMPLE_W, 0.7
    return find_bug_line(problem, arguments, (compute_losses(SAMPLE_W), gradient))


def solve_softmax_probabilities(z):
    return special.softmax(z)


def solve_softmax_loss_large_logits(z, label):
    return -special.log_softmax(z)[label - 1]


def solve_softmax_weight_gradient(y, x, label, k):
    def compute_loss(row):
        return -special.log_softmax(np.log(y) + np.eye(3)[k - 1] * (row @ x))[label - 1]

    return estimate_gradient(compute_loss, [0, 0])


def solve_two_class_softmax(W, biases):
    X = np.eye(3, 2)
    return fit_line(X, special.logit(special.softmax(X @ W.T + biases, axis=1)[:, 1]))


def solve_untrained_softmax_model(D, K):
    objective = ll.Objective(np.ones((K, D)), np.eye(K), ll.SoftmaxCrossEntropy())
    W, b = objective.zeros()
    return W.size + b.size, objective.cost(W, b)


def solve_softmax_temperature(original, temperature):
    return special.softmax(np.log(original) / temperature)[0]


def solve_softmax_bug(problem):
    T = ll.one_hot([0, 2, 1, 1, 0, 2, 2], 3)
    expected = special.softmax(SAMPLE_X, axis=1), ll.SoftmaxCrossEntropy().value(SAMPLE_X, T).mean()
    return find_bug_line(problem, (SAMPLE_X, T), expected)


def solve_count_updates(N, batch_size, epochs):
    rng = np.random.default_rng(0)
    batches = [rows for _ in range(epochs) for rows in ll.minibatches(N, batch_size, rng)]
    return len(batches), len(batches[-1])


def solve_sequential_sgd_updates(x, t, w, alpha):
    parameters = np.array([w]), 0
    for index in range(2):
        objective = ll.Objective(x[[index], None], t[[index]], bias=False)
        parameters = ll.SGD(alpha).update(objective, *parameters, index)
    return parameters[0]


def solve_minibatch_gradient_variance(gradients, batch_size):
    means = np.mean(list(product(gradients, repeat=batch_size)), axis=1)
    return means.mean(), means.var()


def solve_variance_without_replacement(N, batch_size, variance):
    means = np.mean(list(combinations(range(N), batch_size)), axis=1)
    return means.var() * variance / np.arange(N).var()


def solve_batch_size_for_noise(batch_size, std, new_std):
    sizes = np.arange(1, 1000)
    stds = stats.binom.std(sizes, 0.5) / sizes
    return sizes[np.isclose(stds / stds[batch_size - 1], new_std / std)]


def solve_scheduled_learning_rate(initial, halving_step, update_count, epochs):
    batch_count = len(ll.minibatches(32 * update_count, 32, np.random.default_rng(0)))
    return ll.InverseTimeDecay(initial, halving_step)(batch_count * epochs)


def solve_read_early_stopping(problem, wait_count):
    lowest_loss, best_epoch = math.inf, 0
    for epoch, loss in zip(*PlotReader(problem).read_line()):
        if loss < lowest_loss:
            lowest_loss, best_epoch = loss, epoch
        elif epoch - best_epoch == wait_count:
            return epoch, best_epoch
    raise AssertionError("The run never stops.")


def solve_sgd_epoch_bug(problem):
    X, t = SAMPLE_X[:6], np.arange(6)
    batches = ll.minibatches(6, 2, np.random.default_rng(0))
    return find_bug_line(problem, (X, t, np.concatenate(batches), 2), (X[batches], t[batches]))


def solve_confusion_matrix_metrics(tp, fp, fn, tn):
    y, t = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [tp, fp, fn, tn], axis=1)
    scores = ll.precision(y, t), ll.recall(y, t)
    return *scores, statistics.harmonic_mean(scores)


def solve_sensitivity_and_specificity(y, t, threshold):
    false_positive_rates, recalls, thresholds = ll.roc_curve(y, t)
    (index,) = np.flatnonzero(thresholds == threshold)
    return recalls[index], 1 - false_positive_rates[index]


def solve_auc_from_pairs(positives, negatives):
    return ll.roc_area(np.r_[positives, negatives], [1, 1, 1, 0, 0, 0, 0])


def solve_threshold_from_costs(fp_cost, fn_cost):
    cost_matrix = np.array([[0, fp_cost], [fn_cost, 0]])
    return brentq(lambda y: np.diff([1 - y, y] @ cost_matrix)[0], 0, 1)


def solve_precision_under_imbalance(prevalence, sensitivity, specificity):
    class_rank, outcome_rank = np.divmod(np.arange(10_000), 100)
    t = class_rank < prevalence
    return t[np.where(t, outcome_rank < sensitivity, outcome_rank >= specificity)].mean()


def solve_read_roc_operating_point(problem, positive_count, negative_count, fn_cost):
    (fpr,), (tpr,) = PlotReader(problem).read_points(1)
    counts = np.array([[1 - fpr, fpr], [1 - tpr, tpr]]) * [[negative_count], [positive_count]]
    return np.sum(counts * [[0, 1], [fn_cost, 0]])


def solve_accuracy_standard_error(N, correct_count):
    return stats.sem(np.arange(N) < correct_count, ddof=0)


def solve_probability_from_odds_ratio(odds_ratio, change, probability):
    return special.expit(special.logit(probability) + change * math.log(odds_ratio))
