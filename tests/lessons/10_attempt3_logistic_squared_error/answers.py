"""Correct and wrong answers to notebook 10, written from its student edition alone."""

import math

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


def compute_costs(X, t, start, learning_rate, steps):
    optimizer = ll.GradientDescent(
        learning_rate=learning_rate, steps=steps, start=start, warn=False
    )
    return ll.fit(X, t, loss=ll.LogisticSquaredError(), optimizer=optimizer).history.cost


@correct("sigmoid")
def _(z):
    flat_values = [
        1 / (1 + math.exp(-v)) if v >= 0 else math.exp(v) / (1 + math.exp(v)) for v in z.flat
    ]
    return np.reshape(flat_values, z.shape)


@correct("sigmoid")
def _(z):
    return 0.5 * (1 + np.tanh(z / 2))


@correct("sigmoid")
def _(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


@wrong("sigmoid", "np.where computes both forms", "overflows")
def _(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@wrong("sigmoid", "fills an array of integers", "integer_result")
def _(z):
    y, e = np.zeros_like(z), np.exp(-np.abs(z))
    y[...] = np.where(z >= 0, 1, e) / (1 + e)
    return y


@wrong("sigmoid", "takes the size of z and never mirrors back", "one_form")
def _(z):
    return 1 / (1 + np.exp(-np.abs(z)))


@correct("logit")
def _(y):
    return [math.log(p) - math.log(1 - p) for p in y]


@correct("logit")
def _(y):
    return -np.log(1 / y - 1)


@wrong("logit", "leaves out brackets", "log_of_top")
def _(y):
    return np.log(y) / (1 - y)


@wrong("logit", "divides the logarithms", "ratio_of_logs")
def _(y):
    return np.log(y) / np.log(1 - y)


@wrong("logit", "pads the odds with a small number", "epsilon")
def _(y):
    return np.log((y + 1e-8) / (1 - y + 1e-8))


@correct("squashed_cost")
def _(X, t, w, b):
    return sum((ll.sigmoid(x @ w + b) - label) ** 2 for x, label in zip(X, t)) / (2 * len(t))


@correct("squashed_cost")
def _(X, t, w, b):
    return np.linalg.norm(1 / (1 + np.exp(-(X @ w + b))) - t) ** 2 / 2 / len(t)


@wrong("squashed_cost", "adds the bias after squashing", "bias_outside")
def _(X, t, w, b):
    return np.mean((ll.sigmoid(X @ w) + b - t) ** 2) / 2


@wrong("squashed_cost", "squares the mean", "mean_squared")
def _(X, t, w, b):
    return np.mean(ll.sigmoid(X @ w + b) - t) ** 2 / 2


@wrong("squashed_cost", "negates only part of the score", "bias_sign")
def _(X, t, w, b):
    return np.mean((1 / (1 + np.exp(-X @ w + b)) - t) ** 2) / 2


@correct("squashed_gradient")
def _(X, t, w, b):
    dw, db = np.zeros(len(w)), 0
    for x, label in zip(X, t):
        y = ll.sigmoid(x @ w + b)
        dw, db = dw + (y - label) * y * (1 - y) * x, db + (y - label) * y * (1 - y)
    return dw / len(t), db / len(t)


@correct("squashed_gradient")
def _(X, t, w, b):
    z = X @ w + b
    dz = (ll.sigmoid(z) - t) * ll.sigmoid(z) * ll.sigmoid(-z)
    return (dz[:, None] * X).mean(axis=0), dz.mean()


@wrong(
    "squashed_gradient",
    "leaves the slope of the sigmoid out of db",
    "The chain rule's middle factor, dy/dz = y(1 − y), is missing.",
)
def _(X, t, w, b):
    y = ll.sigmoid(X @ w + b)
    return X.T @ ((y - t) * y * (1 - y)) / len(t), np.mean(y - t)


@wrong("squashed_gradient", "writes the slope as z(1 - z)", "slope_from_z")
def _(X, t, w, b):
    z = X @ w + b
    dz = (ll.sigmoid(z) - t) * z * (1 - z)
    return X.T @ dz / len(t), dz.mean()


@wrong("squashed_gradient", "takes the residual of the score", "residual_from_z")
def _(X, t, w, b):
    z = X @ w + b
    dz = (z - t) * ll.sigmoid(z) * (1 - ll.sigmoid(z))
    return X.T @ dz / len(t), dz.mean()


@correct("steps_to_escape")
def _(X, t, start, learning_rate, steps, goal):
    indices_below_target = np.flatnonzero(compute_costs(X, t, start, learning_rate, steps) < goal)
    return indices_below_target[0] if len(indices_below_target) else -1


@correct("steps_to_escape")
def _(X, t, start, learning_rate, steps, goal):
    w, b = start
    for k in range(steps + 1):
        y = ll.sigmoid(X @ w + b)
        if np.mean((y - t) ** 2) / 2 < goal:
            return k
        dz = learning_rate * (y - t) * y * (1 - y)
        w, b = w - X.T @ dz / len(t), b - dz.mean()
    return -1


@wrong("steps_to_escape", "argmax gives 0 when the goal is never met", "never_reached")
def _(X, t, start, learning_rate, steps, goal):
    return np.argmax(compute_costs(X, t, start, learning_rate, steps) < goal)


@wrong("steps_to_escape", "gives up inside the loop", "gives_up")
def _(X, t, start, learning_rate, steps, goal):
    for k, J in enumerate(compute_costs(X, t, start, learning_rate, steps)):
        return k if goal > J else -1


@wrong("steps_to_escape", "never updates the bias", "bias_fixed")
def _(X, t, start, learning_rate, steps, goal):
    w, b = start
    for k in range(steps + 1):
        y = ll.sigmoid(X @ w + b)
        if np.mean((y - t) ** 2) / 2 < goal:
            return k
        w = w - learning_rate * X.T @ ((y - t) * y * (1 - y)) / len(t)
    return -1


@correct("height_above_chord")
def _(f, u, v, n):
    fractions = [i / (n - 1) for i in range(n)]
    return max(f((1 - s) * u + s * v) - (1 - s) * f(u) - s * f(v) for s in fractions)


@correct("height_above_chord")
def _(f, u, v, n):
    return np.max(np.apply_along_axis(f, 1, np.linspace(u, v, n)) - np.linspace(f(u), f(v), n))


@wrong("height_above_chord", "stops short of s = 1", "spacing")
def _(f, u, v, n):
    return max(f((1 - s) * u + s * v) - (1 - s) * f(u) - s * f(v) for s in np.arange(n) / n)


@wrong("height_above_chord", "leaves out the brackets round the chord", "no_brackets")
def _(f, u, v, n):
    return max(f((1 - s) * u + s * v) - (1 - s) * f(u) + s * f(v) for s in np.linspace(0, 1, n))


@wrong("height_above_chord", "runs along the chord backwards", "chord_reversed")
def _(f, u, v, n):
    return max(f((1 - s) * u + s * v) - s * f(u) - (1 - s) * f(v) for s in np.linspace(0, 1, n))


@correct("sigmoid")
def _(z):
    return 0.5 * (1 + np.tanh(np.asarray(z) / 2))


@wrong("sigmoid", "evaluates both forms inside np.where", "overflows")
def _(z):
    return np.where(z >= 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))


@wrong("sigmoid", "tests the whole array with if", "`&`, `|`, `np.maximum` and `np.minimum`.")
def _(z):
    if z >= 0:
        return 1 / (1 + np.exp(-z))
    return np.exp(z) / (1 + np.exp(z))


@correct("logit")
def _(y):
    return [math.log(p) - math.log1p(-p) for p in y]


@wrong("logit", "leaves out the brackets round 1 - y", "no_brackets")
def _(y):
    return np.log(y / 1 - y)


@correct("squashed_cost")
def _(X, t, w, b):
    r = np.where(t == 1, ll.sigmoid(-(X @ w + b)), ll.sigmoid(X @ w + b))
    return np.linalg.norm(r) ** 2 / len(t) / 2


@wrong("squashed_cost", "forgets the half", "no_half")
def _(X, t, w, b):
    return np.mean((ll.sigmoid(X @ w + b) - t) ** 2)


@correct("squashed_gradient")
def _(X, t, w, b):
    A = np.c_[X, np.ones(len(t))]
    y = ll.sigmoid(A @ np.r_[w, b])
    g = np.einsum("i,i,ij->j", y - t, y - y**2, A) / len(t)
    return g[:-1], g[-1]


@wrong(
    "squashed_gradient",
    "leaves the slope of sigma out of db only",
    "The chain rule's middle factor, dy/dz = y(1 − y), is missing.",
)
def _(X, t, w, b):
    y = ll.sigmoid(X @ w + b)
    return X.T @ ((y - t) * y * (1 - y)) / len(t), np.mean(y - t)


@wrong(
    "squashed_gradient",
    "averages dw but sums db",
    "It is N times too large: take the mean, not the sum.",
)
def _(X, t, w, b):
    y = ll.sigmoid(X @ w + b)
    d = (y - t) * y * (1 - y)
    return X.T @ d / len(t), np.sum(d)


@wrong(
    "squashed_gradient", "multiplies by the slope after the matrix product", "slope_after_product"
)
def _(X, t, w, b):
    y = ll.sigmoid(X @ w + b)
    return X.T @ (y - t) * y * (1 - y) / len(t), np.mean((y - t) * y * (1 - y))


@correct("steps_to_escape")
def _(X, t, start, learning_rate, steps, goal):
    A, p, costs = np.c_[X, np.ones(len(t))], np.r_[start[0], start[1]], []
    while len(costs) <= steps:
        y = ll.sigmoid(A @ p)
        costs.append(np.mean((y - t) ** 2) / 2)
        p = p - learning_rate * ((y - t) * y * (1 - y)) @ A / len(t)
    return next((k for k, cost in enumerate(costs) if cost < goal), -1)


@wrong("steps_to_escape", "never looks at the cost after the last update", "last_cost_unseen")
def _(X, t, start, learning_rate, steps, goal):
    w, b = np.array(start[0], dtype=float), start[1]
    for k in range(steps):
        y = ll.sigmoid(X @ w + b)
        if np.mean((y - t) ** 2) / 2 < goal:
            return k
        d = (y - t) * y * (1 - y)
        w, b = w - learning_rate * X.T @ d / len(t), b - learning_rate * d.mean()
    return -1


@wrong("steps_to_escape", "does not hand the start to the optimizer", "from_zero")
def _(X, t, start, learning_rate, steps, goal):
    optimizer = ll.GradientDescent(learning_rate=learning_rate, steps=steps, warn=False)
    costs = ll.fit(X, t, loss=ll.LogisticSquaredError(), optimizer=optimizer).history.cost
    return next((k for k, cost in enumerate(costs) if cost < goal), -1)


@correct("height_above_chord")
def _(f, u, v, n):
    heights = np.apply_along_axis(f, 1, np.linspace(u, v, n))
    return (heights - np.linspace(heights[0], heights[-1], n)).max()


@wrong("height_above_chord", "takes the absolute difference", "absolute")
def _(f, u, v, n):
    return max(
        abs(f((1 - s) * u + s * v) - ((1 - s) * f(u) + s * f(v))) for s in np.linspace(0, 1, n)
    )


def reaches_target_cost(X, t, start, rate, steps, target_cost):
    optimizer = ll.GradientDescent(rate, steps, start=start, warn=False)
    return ll.fit(X, t, loss=ll.LogisticSquaredError(), optimizer=optimizer).cost < target_cost


@correct("learning_rate_experiment")
def _(X, t, starts, rates, steps, goal):
    results = [
        [reaches_target_cost(X, t, start, rate, steps, goal) for rate in rates] for start in starts
    ]
    fractions = np.mean(results, axis=0)
    return rates[fractions.argmax()], fractions


@correct("learning_rate_experiment")
def _(X, t, starts, rates, steps, goal):
    fractions = dict.fromkeys(rates, 0.0)
    for rate in rates:
        for w, b in starts:
            for _ in range(steps + 1):
                y = ll.sigmoid(X @ w + b)
                if np.mean((y - t) ** 2) / 2 < goal:
                    fractions[rate] += 1 / len(starts)
                    break
                dz = (y - t) * y * (1 - y)
                w, b = w - rate * dz @ X / len(t), b - rate * dz.mean()
    return max(fractions, key=fractions.get), list(fractions.values())


@wrong("learning_rate_experiment", "runs each rate once", "one_start_only")
def _(X, t, starts, rates, steps, goal):
    fractions = [float(reaches_target_cost(X, t, starts[0], rate, steps, goal)) for rate in rates]
    return rates[np.argmax(fractions)], fractions


@wrong("learning_rate_experiment", "never resets the counter", "unequal_budgets")
def _(X, t, starts, rates, steps, goal):
    success_count, fractions = 0, []
    for rate in rates:
        success_count += sum(
            reaches_target_cost(X, t, start, rate, steps, goal) for start in starts
        )
        fractions.append(success_count / len(starts))
    return rates[np.argmax(fractions)], fractions


@wrong("learning_rate_experiment", "does not divide", "success_counts")
def _(X, t, starts, rates, steps, goal):
    counts = [
        sum(reaches_target_cost(X, t, start, rate, steps, goal) for start in starts)
        for rate in rates
    ]
    return rates[np.argmax(counts)], counts


@wrong("learning_rate_experiment", "returns the result of argmax", "index_returned")
def _(X, t, starts, rates, steps, goal):
    results = [
        [reaches_target_cost(X, t, start, rate, steps, goal) for rate in rates] for start in starts
    ]
    fractions = np.mean(results, axis=0)
    return fractions.argmax(), fractions
