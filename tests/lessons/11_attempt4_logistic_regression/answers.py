"""Correct and wrong answers to notebook 11, written from its student edition alone.

The answers to `measure_penalty_benefit` were written with its known mistakes.
"""

import math

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("logistic_cross_entropy")
def _(z, t):
    losses = []
    for score, target in zip(z, t):
        u = -score if target == 1 else score
        losses.append(max(u, 0) + math.log(1 + math.exp(-abs(u))))
    return np.array(losses)


@correct("logistic_cross_entropy")
def _(z, t):
    return np.logaddexp(0, z) - t * z


@wrong("logistic_cross_entropy", "passes 1 to logaddexp, for the 1 in the formula", "one_for_zero")
def _(z, t):
    return t * np.logaddexp(1, -z) + (1 - t) * np.logaddexp(1, z)


@wrong("logistic_cross_entropy", "exponentiates before logaddexp", "exp_twice")
def _(z, t):
    return t * np.logaddexp(0, np.exp(-z)) + (1 - t) * np.logaddexp(0, np.exp(z))


@wrong("logistic_cross_entropy", "keeps the minus signs of the formula in y", "negative_loss")
def _(z, t):
    return -t * np.logaddexp(0, -z) - (1 - t) * np.logaddexp(0, z)


@correct("logistic_gradient")
def _(X, t, w, b):
    dw, db = np.zeros(len(w)), 0
    for x, target in zip(X, t):
        y = ll.sigmoid(np.dot(w, x) + b)
        dw += (y - target) * x / len(t)
        db += (y - target) / len(t)
    return dw, db


@correct("logistic_gradient")
def _(X, t, w, b):
    r = 1 / (1 + np.exp(-(X @ w + b))) - t
    return (X * r[:, None]).mean(axis=0), r.mean()


@wrong("logistic_gradient", "adds the bias after the sigmoid", "bias_outside_sigmoid")
def _(X, t, w, b):
    r = ll.sigmoid(X @ w) + b - t
    return X.T @ r / len(t), r.mean()


@wrong("logistic_gradient", "thresholds the prediction", "thresholded")
def _(X, t, w, b):
    r = (ll.sigmoid(X @ w + b) >= 0.5) * 1.0 - t
    return X.T @ r / len(t), r.mean()


@wrong("logistic_gradient", "loses the minus sign in the sigmoid", "sigmoid_mirrored")
def _(X, t, w, b):
    r = 1 / (1 + np.exp(X @ w + b)) - t
    return X.T @ r / len(t), r.mean()


@correct("posterior_weights")
def _(mean0, mean1, spread, prior1):
    w, b = [], math.log(prior1) - math.log(1 - prior1)
    for m0, m1 in zip(mean0, mean1):
        w.append((m1 - m0) / spread**2)
        b += (m0**2 - m1**2) / (2 * spread**2)
    return np.array(w), b


@correct("posterior_weights")
def _(mean0, mean1, spread, prior1):
    w = (mean1 - mean0) / spread**2
    return w, -w @ (mean0 + mean1) / 2 + np.log(prior1 / (1 - prior1))


@wrong("posterior_weights", "no brackets round 2 s^2", "times_variance")
def _(mean0, mean1, spread, prior1):
    b = (mean0 @ mean0 - mean1 @ mean1) / 2 * spread**2 + np.log(prior1 / (1 - prior1))
    return (mean1 - mean0) / spread**2, b


@wrong("posterior_weights", "does not square the norms", "lengths_not_squared")
def _(mean0, mean1, spread, prior1):
    b = (np.linalg.norm(mean0) - np.linalg.norm(mean1)) / (2 * spread**2)
    return (mean1 - mean0) / spread**2, b + np.log(prior1 / (1 - prior1))


@wrong(
    "posterior_weights", "copies the formula for one feature, so b is an array", "bias_is_a_vector"
)
def _(mean0, mean1, spread, prior1):
    b = (mean0**2 - mean1**2) / (2 * spread**2) + np.log(prior1 / (1 - prior1))
    return (mean1 - mean0) / spread**2, b


def compute_gradient(X, t, w, b):
    r = ll.sigmoid(X @ w + b) - t
    return X.T @ r / len(t), r.mean()


@correct("train_logistic")
def _(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(steps):
        dw, db = compute_gradient(X, t, w, b)
        w *= 1 - learning_rate * lam
        w -= learning_rate * dw
        b -= learning_rate * db
    return w, b


@correct("train_logistic")
def _(X, t, lam, learning_rate, steps):
    A = np.c_[np.ones(len(t)), X]
    p = np.zeros(A.shape[1])
    for _ in range(steps):
        p = p - learning_rate * (A.T @ (ll.sigmoid(A @ p) - t) / len(t) + lam * np.r_[0, p[1:]])
    return p[1:], p[0]


@wrong(
    "train_logistic",
    "the penalty is outside the learning rate's bracket",
    "penalty_outside_brackets",
)
def _(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(steps):
        dw, db = compute_gradient(X, t, w, b)
        w, b = w - learning_rate * dw + lam * w, b - learning_rate * db
    return w, b


@wrong("train_logistic", "adds the penalty's value to the gradient", "penalty_value")
def _(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(steps):
        dw, db = compute_gradient(X, t, w, b)
        w, b = w - learning_rate * (dw + lam / 2 * w @ w), b - learning_rate * db
    return w, b


@wrong("train_logistic", "returns inside the loop", "one_step")
def _(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0
    for _ in range(steps):
        dw, db = compute_gradient(X, t, w, b)
        w, b = w - learning_rate * (dw + lam * w), b - learning_rate * db
        return w, b
    return w, b


@correct("alarms_and_misses")
def _(y, t, threshold):
    false_positives = false_negatives = 0
    for p, target in zip(y, t):
        if p >= threshold and target == 0:
            false_positives += 1
        elif p < threshold and target == 1:
            false_negatives += 1
    return false_positives, false_negatives


@correct("alarms_and_misses")
def _(y, t, threshold):
    return (1 - t) @ (y >= threshold), t[y < threshold].sum()


@wrong(
    "alarms_and_misses",
    "counts a tie as a false negative too",
    "the `<=` in `y <= threshold` is the wrong operator.",
)
def _(y, t, threshold):
    return np.sum((y >= threshold) & (t == 0)), np.sum((y <= threshold) & (t == 1))


@wrong("alarms_and_misses", "takes len of the masks", "lengths")
def _(y, t, threshold):
    return len((y >= threshold) & (t == 0)), len((y < threshold) & (t == 1))


@wrong("alarms_and_misses", "counts the correct predictions", "right_answers")
def _(y, t, threshold):
    return np.sum((y >= threshold) & (t == 1)), np.sum((y < threshold) & (t == 0))


def count_errors(y, t, threshold):
    return np.sum((y >= threshold) & (t == 0)), np.sum((y < threshold) & (t == 1))


@correct("cheapest_threshold")
def _(y, t, thresholds, alarm_price):
    return min(thresholds, key=lambda c: np.dot(count_errors(y, t, c), (alarm_price, 1)))


@correct("cheapest_threshold")
def _(y, t, thresholds, alarm_price):
    is_positive = y >= thresholds[:, None]
    return thresholds[np.argmin(alarm_price * (is_positive @ (1 - t)) + ~is_positive @ t)]


@wrong("cheapest_threshold", "never updates the minimum cost", "always_last")
def _(y, t, thresholds, alarm_price):
    best_threshold, min_cost = None, np.inf
    for c in thresholds:
        false_positives, false_negatives = count_errors(y, t, c)
        if alarm_price * false_positives + false_negatives < min_cost:
            best_threshold = c
    return best_threshold


@wrong("cheapest_threshold", "returns the total cost", "bill_returned")
def _(y, t, thresholds, alarm_price):
    return min(np.dot(count_errors(y, t, c), (alarm_price, 1)) for c in thresholds)


@wrong("cheapest_threshold", "hard-codes alarm_price as 9", "fixed_price")
def _(y, t, thresholds, alarm_price):
    return min(thresholds, key=lambda c: np.dot(count_errors(y, t, c), (9, 1)))


@correct("logistic_cross_entropy")
def _(z, t):
    return np.maximum(z, 0) - z * t + np.log1p(np.exp(-np.abs(z)))


@wrong("logistic_cross_entropy", "copies the formula with np.exp", "exp_overflows")
def _(z, t):
    return t * np.log(1 + np.exp(-z)) + (1 - t) * np.log(1 + np.exp(z))


@correct("logistic_gradient")
def _(X, t, w, b):
    s = 2 * t - 1
    dz = -s * ll.sigmoid(-s * (X @ w + b))
    return [np.mean(dz * column) for column in X.T], dz.mean()


@wrong("logistic_gradient", "forgets the sigmoid", "no_sigmoid")
def _(X, t, w, b):
    r = X @ w + b - t
    return X.T @ r / len(t), r.mean()


@wrong("logistic_gradient", "takes the mean of the matrix product", "is a single number")
def _(X, t, w, b):
    r = ll.sigmoid(X @ w + b) - t
    return np.mean(X.T @ r), r.mean()


@wrong(
    "logistic_gradient",
    "divides dw by N but not db",
    "It is N times too large: you summed over the examples;",
)
def _(X, t, w, b):
    r = ll.sigmoid(X @ w + b) - t
    return X.T @ r / len(t), r.sum()


@correct("posterior_weights")
def _(mean0, mean1, spread, prior1):
    w = np.subtract(mean1, mean0) / spread / spread
    return w, math.log(prior1) - math.log1p(-prior1) - w @ (mean0 + mean1) / 2


@wrong("posterior_weights", "squares the difference of the means", "squared_distance")
def _(mean0, mean1, spread, prior1):
    return (mean1 - mean0) / spread**2, np.sum((mean0 - mean1) ** 2) / (2 * spread**2) + np.log(
        prior1 / (1 - prior1)
    )


@correct("train_logistic")
def _(X, t, lam, learning_rate, steps):
    A = np.c_[np.ones(len(t)), X]
    p, decay = np.zeros(A.shape[1]), np.r_[1, np.full(X.shape[1], 1 - learning_rate * lam)]
    for _ in range(steps):
        p = decay * p + learning_rate * (t - ll.sigmoid(A @ p)) @ A / len(t)
    return p[1:], p[0]


@wrong("train_logistic", "penalises the bias too", "bias_penalised")
def _(X, t, lam, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        r = ll.sigmoid(X @ w + b) - t
        w, b = (
            w - learning_rate * (X.T @ r / len(t) + lam * w),
            b - learning_rate * (r.mean() + lam * b),
        )
    return w, b


@correct("alarms_and_misses")
def _(y, t, threshold):
    errors = [int(p >= threshold) - int(label) for p, label in zip(y, t)]
    return errors.count(1), errors.count(-1)


@wrong("alarms_and_misses", "predicts positive only above the threshold", "strict_threshold")
def _(y, t, threshold):
    return np.sum((y > threshold) & (t == 0)), np.sum((y <= threshold) & (t == 1))


@wrong("alarms_and_misses", "leaves out the brackets round t == 0", "no_brackets")
def _(y, t, threshold):
    is_positive = y >= threshold
    return np.sum(is_positive & t == 0), np.sum(~is_positive & t == 1)


@wrong("alarms_and_misses", "swaps the two kinds", "counts_swapped")
def _(y, t, threshold):
    return np.sum((y < threshold) & (t == 1)), np.sum((y >= threshold) & (t == 0))


@correct("cheapest_threshold")
def _(y, t, thresholds, alarm_price):
    return sorted(
        (
            sum(
                alarm_price * (p >= candidate) if label == 0 else int(p < candidate)
                for p, label in zip(y, t)
            ),
            candidate,
        )
        for candidate in thresholds
    )[0][1]


@wrong("cheapest_threshold", "returns the position", "position_returned")
def _(y, t, thresholds, alarm_price):
    return np.argmin(
        [alarm_price * np.sum((y >= c) & (t == 0)) + np.sum((y < c) & (t == 1)) for c in thresholds]
    )


@wrong("cheapest_threshold", "lets a later tie win", "last_of_a_tie")
def _(y, t, thresholds, alarm_price):
    min_cost = np.inf
    for candidate in thresholds:
        total_cost = alarm_price * np.sum((y >= candidate) & (t == 0)) + np.sum(
            (y < candidate) & (t == 1)
        )
        if total_cost <= min_cost:
            min_cost, best_threshold = total_cost, candidate
    return best_threshold


@correct("measure_penalty_benefit")
def _(train, validation, test, lams, steps):
    scale, descent = ll.Standardize().learn(train[0]), ll.GradientDescent(1.0, steps, warn=False)
    options = {"loss": ll.LogisticCrossEntropy(), "optimizer": descent}
    models = {
        lam: ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam), **options)
        for lam in [0, *lams]
    }
    best_threshold = min(
        lams, key=lambda lam: models[lam].mean_loss(scale(validation[0]), validation[1])
    )
    return best_threshold, *(
        models[lam].mean_loss(scale(test[0]), test[1]) for lam in (best_threshold, 0)
    )


@correct("measure_penalty_benefit")
def _(train, validation, test, lams, steps):
    def fit_model(X, t, lam):
        descent = ll.GradientDescent(1.0, steps, warn=False)
        options = {"features": ll.Standardize(), "loss": ll.LogisticCrossEntropy()}
        return ll.fit(X, t, regularizer=ll.L2(lam), optimizer=descent, **options)

    best_threshold = lams[
        np.argmin([fit_model(*train, lam).mean_loss(*validation) for lam in lams])
    ]
    X, t = (np.concatenate(parts) for parts in zip(train, validation))
    return [
        best_threshold,
        fit_model(X, t, best_threshold).mean_loss(*test),
        fit_model(X, t, 0).mean_loss(*test),
    ]


@wrong("measure_penalty_benefit", "selects on the test set", "selected_on_test")
def _(train, validation, test, lams, steps):
    scale, descent = ll.Standardize().learn(train[0]), ll.GradientDescent(1.0, steps, warn=False)
    options = {"loss": ll.LogisticCrossEntropy(), "optimizer": descent}
    models = {
        lam: ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam), **options)
        for lam in [0, *lams]
    }
    best_threshold = min(lams, key=lambda lam: models[lam].mean_loss(scale(test[0]), test[1]))
    return best_threshold, *(
        models[lam].mean_loss(scale(test[0]), test[1]) for lam in (best_threshold, 0)
    )


@wrong("measure_penalty_benefit", "reports validation losses", "validation_loss_reported")
def _(train, validation, test, lams, steps):
    scale, descent = ll.Standardize().learn(train[0]), ll.GradientDescent(1.0, steps, warn=False)
    options = {"loss": ll.LogisticCrossEntropy(), "optimizer": descent}
    models = {
        lam: ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam), **options)
        for lam in [0, *lams]
    }
    best_threshold = min(
        lams, key=lambda lam: models[lam].mean_loss(scale(validation[0]), validation[1])
    )
    return best_threshold, *(
        models[lam].mean_loss(scale(validation[0]), validation[1]) for lam in (best_threshold, 0)
    )


@wrong("measure_penalty_benefit", "scales with all the rows", "scaled_before_split")
def _(train, validation, test, lams, steps):
    scale, descent = (
        ll.Standardize().learn(np.vstack([train[0], validation[0], test[0]])),
        ll.GradientDescent(1.0, steps, warn=False),
    )
    options = {"loss": ll.LogisticCrossEntropy(), "optimizer": descent}
    models = {
        lam: ll.fit(scale(train[0]), train[1], regularizer=ll.L2(lam), **options)
        for lam in [0, *lams]
    }
    best_threshold = min(
        lams, key=lambda lam: models[lam].mean_loss(scale(validation[0]), validation[1])
    )
    return best_threshold, *(
        models[lam].mean_loss(scale(test[0]), test[1]) for lam in (best_threshold, 0)
    )


def fit_penalized(X, t, lam, steps, features=None):
    descent = ll.GradientDescent(1.0, steps, warn=False)
    options = {"features": features, "loss": ll.LogisticCrossEntropy()}
    return ll.fit(X, t, regularizer=ll.L2(lam), optimizer=descent, **options)


@correct("measure_penalty_benefit")
def _(train, validation, test, lams, steps):
    """Select λ by cross-validation on the training and validation sets together."""
    X, t = (np.concatenate(parts) for parts in zip(train, validation))
    masks = [np.arange(len(t)) % 3 == fold for fold in range(3)]

    def evaluate(lam, rows, held_out):
        return fit_penalized(X[rows], t[rows], lam, steps, ll.Standardize()).mean_loss(*held_out)

    best_threshold = min(lams, key=lambda lam: sum(evaluate(lam, ~m, (X[m], t[m])) for m in masks))
    return (
        best_threshold,
        evaluate(best_threshold, slice(None), test),
        evaluate(0, slice(None), test),
    )


@correct("measure_penalty_benefit")
def _(train, validation, test, lams, steps):
    """Refit on both sets, and keep the scaling of the training set."""
    scale = ll.Standardize().learn(train[0])
    train, validation, test = ((scale(X), t) for X, t in (train, validation, test))
    best_threshold = min(
        lams, key=lambda lam: fit_penalized(*train, lam, steps).mean_loss(*validation)
    )
    X, t = (np.concatenate(parts) for parts in zip(train, validation))
    return best_threshold, *(
        fit_penalized(X, t, lam, steps).mean_loss(*test) for lam in (best_threshold, 0)
    )
