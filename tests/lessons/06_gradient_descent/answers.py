"""Correct and wrong answers to notebook 6, written from its student edition alone."""

import math

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


def prepend_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def fit_by_descent(X, t, rate, steps):
    return ll.fit(X, t, optimizer=ll.GradientDescent(rate, steps, warn=False))


@correct("gradient_descent")
def _(X, t, learning_rate, steps):
    w, b = [0.0] * X.shape[1], 0.0
    for _ in range(steps):
        r = [np.dot(x, w) + b - target for x, target in zip(X, t, strict=True)]
        for j in range(len(w)):
            w[j] -= learning_rate * np.mean(r * X[:, j])
        b -= learning_rate * np.mean(r)
    return w, b


@correct("gradient_descent")
def _(X, t, learning_rate, steps):
    A, v = prepend_ones(X), np.zeros(X.shape[1] + 1)
    for _ in range(steps):
        v -= learning_rate * A.T @ (A @ v - t) / len(t)
    return v[1:], v[0]


@wrong("gradient_descent", "predicts once, before the loop", "stale_gradient")
def _(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    r = X @ w + b - t
    for _ in range(steps):
        w, b = w - learning_rate * r @ X / len(t), b - learning_rate * r.mean()
    return w, b


@wrong("gradient_descent", "leaves b out of the predictions", "bias_not_predicted")
def _(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        r = X @ w - t
        w, b = w - learning_rate * r @ X / len(t), b - learning_rate * r.mean()
    return w, b


@wrong("gradient_descent", "takes np.mean of the vector of slopes", "one_slope_for_all")
def _(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        r = X @ w + b - t
        w, b = w - learning_rate * np.mean(r @ X), b - learning_rate * r.mean()
    return w, b


@correct("descend_until_flat")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v = start.copy()
    for steps in range(max_steps):
        if sum(g * g for g in gradient(v)) ** 0.5 <= tolerance:
            return v, steps
        v -= learning_rate * gradient(v)
    return v, max_steps


@correct("descend_until_flat")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start, 0
    while steps < max_steps and (g := gradient(v)) @ g > tolerance**2:
        v, steps = v - learning_rate * g, steps + 1
    return v, steps


@wrong("descend_until_flat", "squares the sum, not the entries", "size_of_sum")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start, 0
    while steps < max_steps and np.sqrt(np.sum(gradient(v)) ** 2) > tolerance:
        v, steps = v - learning_rate * gradient(v), steps + 1
    return v, steps


@wrong("descend_until_flat", "never refreshes the gradient", "stale_gradient")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps, g = start, 0, gradient(start)
    while steps < max_steps and np.linalg.norm(g) > tolerance:
        v, steps = v - learning_rate * g, steps + 1
    return v, steps


@wrong(
    "descend_until_flat",
    "returns the loop counter, one short when the steps run out",
    "count_short",
)
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start, 0
    for steps in range(max_steps):
        if np.linalg.norm(gradient(v)) <= tolerance:
            return v, steps
        v = v - learning_rate * gradient(v)
    return v, steps


@correct("largest_stable_rate")
def _(X):
    A = prepend_ones(X)
    return 2 / max(np.linalg.eigvals(sum(np.outer(a, a) for a in A) / len(A)))


@correct("largest_stable_rate")
def _(X):
    return 2 * len(X) / np.linalg.norm(prepend_ones(X), 2) ** 2


@wrong("largest_stable_rate", "copies the Hessian for one feature", "one_feature_only")
def _(X):
    return 2 / np.linalg.eigvalsh([[1, X.mean()], [X.mean(), np.mean(X**2)]])[-1]


@wrong("largest_stable_rate", "takes the largest entry of the Hessian", "largest_entry")
def _(X):
    return 2 / np.max(prepend_ones(X).T @ prepend_ones(X) / len(X))


@wrong("largest_stable_rate", "divides by D, not N", "divided_by_D")
def _(X):
    return 2 / np.linalg.eigvalsh(prepend_ones(X).T @ prepend_ones(X) / X.shape[1])[-1]


@correct("best_learning_rate")
def _(X, t, X_val, t_val, rates, steps):
    best_rate, min_cost = None, np.inf
    for rate in rates:
        cost = fit_by_descent(X, t, rate, steps).mean_loss(X_val, t_val)
        if cost < min_cost:
            best_rate, min_cost = rate, cost
    return best_rate, min_cost


@correct("best_learning_rate")
def _(X, t, X_val, t_val, rates, steps):
    A, costs = prepend_ones(X), []
    for rate in rates:
        v = np.zeros(A.shape[1])
        for _ in range(steps):
            v = v - rate * A.T @ (A @ v - t) / len(t)
        costs.append(np.mean((prepend_ones(X_val) @ v - t_val) ** 2) / 2)
    return rates[np.nanargmin(costs)], np.nanmin(costs)


@wrong("best_learning_rate", "returns the position of the rate", "position")
def _(X, t, X_val, t_val, rates, steps):
    costs = [fit_by_descent(X, t, rate, steps).mean_loss(X_val, t_val) for rate in rates]
    return np.nanargmin(costs), np.nanmin(costs)


@wrong("best_learning_rate", "trains on the validation set", "trained_on_validation")
def _(X, t, X_val, t_val, rates, steps):
    costs = [fit_by_descent(X_val, t_val, rate, steps).mean_loss(X_val, t_val) for rate in rates]
    return rates[np.nanargmin(costs)], np.nanmin(costs)


@wrong("best_learning_rate", "returns the cost of the last run", "cost_of_last")
def _(X, t, X_val, t_val, rates, steps):
    costs = [fit_by_descent(X, t, rate, steps).mean_loss(X_val, t_val) for rate in rates]
    return rates[np.nanargmin(costs)], costs[-1]


@correct("weight_decay_step")
def _(X, t, w, b, learning_rate, lam):
    r = X @ w + b - t
    slopes = [np.mean(r * X[:, j]) + lam * w[j] for j in range(len(w))]
    return w - learning_rate * np.array(slopes), b - learning_rate * sum(r) / len(r)


@correct("weight_decay_step")
def _(X, t, w, b, learning_rate, lam):
    r = (X @ w + b - t) / len(t)
    return (1 - learning_rate * lam) * w - learning_rate * r @ X, b - learning_rate * r.sum()


@wrong("weight_decay_step", "decays twice", "twice")
def _(X, t, w, b, learning_rate, lam):
    r = X @ w + b - t
    g = r @ X / len(t) + lam * w
    return (1 - learning_rate * lam) * w - learning_rate * g, b - learning_rate * r.mean()


@wrong("weight_decay_step", "adds the penalty outside the brackets", "outside_brackets")
def _(X, t, w, b, learning_rate, lam):
    r = X @ w + b - t
    return w - learning_rate * r @ X / len(t) + lam * w, b - learning_rate * r.mean()


@wrong("weight_decay_step", "steps b from the new weights", "one_after_another")
def _(X, t, w, b, learning_rate, lam):
    w = (1 - learning_rate * lam) * w - learning_rate * (X @ w + b - t) @ X / len(t)
    return w, b - learning_rate * np.mean(X @ w + b - t)


@correct("gradient_descent")
def _(X, t, learning_rate, steps):
    A = np.c_[X, np.ones(len(t))]
    M = np.eye(A.shape[1] + 1)
    M[:-1] -= learning_rate / len(t) * A.T @ np.c_[A, -t]
    v = np.linalg.matrix_power(M, steps)[:-1, -1]
    return v[:-1], v[-1]


@wrong("gradient_descent", "leaves out the division by N", "sum_for_mean")
def _(X, t, learning_rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        r = X @ w + b - t
        w, b = w - learning_rate * X.T @ r, b - learning_rate * r.sum()
    return w, b


@correct("descend_until_flat")
def _(gradient, start, learning_rate, tolerance, max_steps):
    path = [np.array(start, dtype=float)]
    while len(path) <= max_steps and math.hypot(*(g := gradient(path[-1]))) > tolerance:
        path.append(path[-1] - learning_rate * g)
    return path[-1], len(path) - 1


@wrong("descend_until_flat", "still changes the start", "overwrites_start")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start, 0
    while steps < max_steps and np.linalg.norm(gradient(v)) > tolerance:
        v -= learning_rate * gradient(v)
        steps += 1
    return v, steps


@wrong("descend_until_flat", "forgets the square root", "squared_length")
def _(gradient, start, learning_rate, tolerance, max_steps):
    v, steps = start.copy(), 0
    while steps < max_steps and np.sum(gradient(v) ** 2) > tolerance:
        v -= learning_rate * gradient(v)
        steps += 1
    return v, steps


@correct("largest_stable_rate")
def _(X):
    return 2 * len(X) / np.linalg.norm(np.pad(X, ((0, 0), (0, 1)), constant_values=1), 2) ** 2


@wrong("largest_stable_rate", "leaves out the column of ones", "no_ones")
def _(X):
    return 2 / np.linalg.eigvalsh(X.T @ X / len(X)).max()


@wrong("largest_stable_rate", "leaves out the division by N", "no_mean")
def _(X):
    A = np.column_stack([np.ones(len(X)), X])
    return 2 / np.linalg.eigvalsh(A.T @ A).max()


@correct("best_learning_rate")
def _(X, t, X_val, t_val, rates, steps):
    cost_by_rate = {}
    for rate in reversed(rates):
        model = ll.fit(X, t, optimizer=ll.GradientDescent(rate, steps, warn=False))
        cost_by_rate[rate] = float(model.mean_loss(X_val, t_val))
    return sorted((p for p in cost_by_rate.items() if math.isfinite(p[1])), key=lambda p: p[1])[0]


@wrong("best_learning_rate", "lets argmin choose a NaN", "nan_wins")
def _(X, t, X_val, t_val, rates, steps):
    costs = []
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            r = X @ w + b - t
            w, b = w - rate * X.T @ r / len(t), b - rate * r.mean()
        costs.append(np.mean((X_val @ w + b - t_val) ** 2) / 2)
    return rates[np.argmin(costs)], costs[np.argmin(costs)]


@wrong("best_learning_rate", "judges on the training set", "training_cost")
def _(X, t, X_val, t_val, rates, steps):
    costs = [
        ll.fit(X, t, optimizer=ll.GradientDescent(r, steps, warn=False)).mean_loss(X, t)
        for r in rates
    ]
    return rates[np.nanargmin(costs)], np.nanmin(costs)


@correct("weight_decay_step")
def _(X, t, w, b, learning_rate, lam):
    updates = [learning_rate * (target - x @ w - b) / len(t) for x, target in zip(X, t)]
    return sum((p * x for p, x in zip(updates, X)), w - learning_rate * lam * w), b + sum(updates)


@wrong("weight_decay_step", "decays the bias too", "bias_decays")
def _(X, t, w, b, learning_rate, lam):
    r, decay_factor = X @ w + b - t, 1 - learning_rate * lam
    return decay_factor * w - learning_rate * X.T @ r / len(
        t
    ), decay_factor * b - learning_rate * r.mean()


@wrong("weight_decay_step", "divides the penalty by N as well", "lam_over_N")
def _(X, t, w, b, learning_rate, lam):
    r = X @ w + b - t
    return w - learning_rate / len(t) * (X.T @ r + lam * w), b - learning_rate * r.mean()


@correct("early_stopping_experiment")
def _(train, validation, test, learning_rate, step_counts):
    models = {
        steps: ll.fit(
            *train,
            features=ll.Standardize(),
            optimizer=ll.GradientDescent(learning_rate, steps, warn=False),
        )
        for steps in step_counts
    }
    steps = min(models, key=lambda count: models[count].mean_loss(*validation))
    return steps, 2 * models[steps].mean_loss(*test)


def compute_mse_curve(train, evaluation, scaling_inputs, rate, step_counts, ddof=0):
    mean, std = scaling_inputs.mean(axis=0), scaling_inputs.std(axis=0, ddof=ddof)
    models = [fit_by_descent((train[0] - mean) / std, train[1], rate, k) for k in step_counts]
    return [2 * model.mean_loss((evaluation[0] - mean) / std, evaluation[1]) for model in models]


@correct("early_stopping_experiment")
def _(train, validation, test, learning_rate, step_counts):
    mses = compute_mse_curve(train, validation, train[0], learning_rate, step_counts, 1)
    steps = step_counts[mses.index(min(mses))]
    return [steps, compute_mse_curve(train, test, train[0], learning_rate, [steps], 1)[0]]


@wrong("early_stopping_experiment", "tunes on the test set", "chosen_on_test")
def _(train, validation, test, learning_rate, step_counts):
    mses = compute_mse_curve(train, test, train[0], learning_rate, step_counts)
    return step_counts[np.argmin(mses)], min(mses)


@wrong("early_stopping_experiment", "never uses the test set", "validation_mse")
def _(train, validation, test, learning_rate, step_counts):
    mses = compute_mse_curve(train, validation, train[0], learning_rate, step_counts)
    return step_counts[np.argmin(mses)], min(mses)


@wrong("early_stopping_experiment", "standardizes all rows together", "scaled_before_split")
def _(train, validation, test, learning_rate, step_counts):
    X_all = np.vstack([train[0], validation[0], test[0]])
    steps = step_counts[
        np.argmin(compute_mse_curve(train, validation, X_all, learning_rate, step_counts))
    ]
    return steps, compute_mse_curve(train, test, X_all, learning_rate, [steps])[0]
