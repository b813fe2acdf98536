"""Correct and wrong answers to notebook 8, written from its student edition alone."""

import itertools

import numpy as np
from outside_answers import correct, wrong


def compute_cost(X, t, w, b):
    return np.mean((X @ w + b >= 0) != t)


@correct("zero_one_cost")
def _(X, t, w, b):
    return sum(int(np.dot(x, w) + b >= 0) != label for x, label in zip(X, t)) / len(t)


@correct("zero_one_cost")
def _(X, t, w, b):
    return np.abs(np.where(X @ w + b < 0, 0, 1) - t).mean()


@wrong("zero_one_cost", "compares the score with the target", "no_threshold")
def _(X, t, w, b):
    return np.mean(X @ w + b != t)


@wrong("zero_one_cost", "lets the two kinds of mistake cancel", "mistakes_cancel")
def _(X, t, w, b):
    return np.mean((X @ w + b >= 0).astype(int) - t)


@wrong("zero_one_cost", "compares signs with 0/1 targets", "mixed_codes")
def _(X, t, w, b):
    return np.mean(np.sign(X @ w + b) != t)


@correct("signed_error_rate")
def _(X, s, w, b):
    return compute_cost(X, (s + 1) / 2, w, b)


@correct("signed_error_rate")
def _(X, s, w, b):
    z = X @ w + b
    return np.mean((s * z < 0) | ((z == 0) & (s == -1)))


@wrong("signed_error_rate", "counts every tie as wrong", "ties_all_wrong")
def _(X, s, w, b):
    return np.mean(s * (X @ w + b) <= 0)


@wrong("signed_error_rate", "compares 0/1 predictions with signs", "mixed_codes")
def _(X, s, w, b):
    return compute_cost(X, s, w, b)


@wrong("signed_error_rate", "sends a tie to -1", "ties_negative")
def _(X, s, w, b):
    return np.mean(np.where(X @ w + b > 0, 1, -1) != s)


@correct("zero_one_slopes")
def _(X, t, w, b, h):
    dw = [
        (compute_cost(X, t, w + e, b) - compute_cost(X, t, w - e, b)) / (2 * h)
        for e in h * np.eye(len(w))
    ]
    return dw, (compute_cost(X, t, w, b + h) - compute_cost(X, t, w, b - h)) / (2 * h)


@correct("zero_one_slopes")
def _(X, t, w, b, h):
    z, steps = (X @ w + b)[:, None], h * np.c_[np.ones(len(X)), X]
    upper, lower = (((z + d >= 0) != t[:, None]).mean(axis=0) for d in (steps, -steps))
    slopes = (upper - lower) / 2 / h
    return slopes[1:], slopes[0]


@wrong("zero_one_slopes", "writes / 2 * h", "times_h")
def _(X, t, w, b, h):
    dw = [
        (compute_cost(X, t, w + e, b) - compute_cost(X, t, w - e, b)) / 2 * h
        for e in h * np.eye(len(w))
    ]
    return np.array(dw), (compute_cost(X, t, w, b + h) - compute_cost(X, t, w, b - h)) / 2 * h


@wrong("zero_one_slopes", "moves all the weights at once", "same_for_all")
def _(X, t, w, b, h):
    dw = [
        (compute_cost(X, t, w + h, b) - compute_cost(X, t, w - h, b)) / (2 * h)
        for _j in range(len(w))
    ]
    return np.array(dw), (compute_cost(X, t, w, b + h) - compute_cost(X, t, w, b - h)) / (2 * h)


@wrong("zero_one_slopes", "never puts a nudged weight back", "not_put_back")
def _(X, t, w, b, h):
    upper, lower, dw = w.astype(float), w.astype(float), np.zeros(len(w))
    for j in range(len(w)):
        upper[j] += h
        lower[j] -= h
        dw[j] = (compute_cost(X, t, upper, b) - compute_cost(X, t, lower, b)) / (2 * h)
    return dw, (compute_cost(X, t, w, b + h) - compute_cost(X, t, w, b - h)) / (2 * h)


@correct("plateau_edges")
def _(X, w, b):
    edges = [-np.dot(x, w) for x in X]
    return max(e for e in edges if e <= b), min(e for e in edges if e > b)


@correct("plateau_edges")
def _(X, w, b):
    z = np.sort(X @ w + b)
    i = np.searchsorted(z, 0)
    return b - z[[i, i - 1]]


@wrong("plateau_edges", "adds the scores to the bias", "scores_added")
def _(X, w, b):
    z = X @ w + b
    return b + z[z < 0].max(), b + z[z >= 0].min()


@wrong("plateau_edges", "takes the least negative score to be the minimum", "farthest_negative")
def _(X, w, b):
    z = X @ w + b
    return b - z[z >= 0].min(), b - z[z < 0].min()


@wrong("plateau_edges", "leaves the bias out of the scores", "no_bias")
def _(X, w, b):
    z = X @ w
    return b - z[z >= 0].min(), b - z[z < 0].max()


@correct("best_threshold")
def _(x, t):
    return min([*x, np.inf], key=lambda r: np.sum((x >= r) != t))


@correct("best_threshold")
def _(x, t):
    u = np.unique(x)
    r = np.r_[u[0] - 1, (u[1:] + u[:-1]) / 2, u[-1] + 1]
    return r[((x >= r[:, None]) != t).sum(axis=1).argmin()]


@wrong("best_threshold", "tries only the midpoints", "ends_missed")
def _(x, t):
    u = np.sort(x)
    return min((u[1:] + u[:-1]) / 2, key=lambda r: np.sum((x >= r) != t))


@wrong("best_threshold", "returns the index of the threshold", "position")
def _(x, t):
    return np.argmin([np.sum((x >= r) != t) for r in [*x, x.max() + 1]])


@wrong("best_threshold", "sorts x but not t", "`x = np.sort(x)`: this line should not be there.")
def _(x, t):
    x = np.sort(x)
    return min([*x, x[-1] + 1], key=lambda r: np.sum((x >= r) != t))


@correct("random_search_curve")
def _(X, t, guesses):
    min_cost, curve = 1, []
    for b, *w in guesses:
        min_cost = min(min_cost, compute_cost(X, t, np.array(w), b))
        curve.append(min_cost)
    return curve


@correct("random_search_curve")
def _(X, t, guesses):
    Z = guesses @ np.c_[np.ones(len(X)), X].T
    return np.minimum.accumulate(((Z >= 0) != t).mean(axis=1))


@wrong("random_search_curve", "takes the bias from the wrong end", "bias_last")
def _(X, t, guesses):
    return np.minimum.accumulate([compute_cost(X, t, g[:-1], g[-1]) for g in guesses])


@wrong("random_search_curve", "compares only with the guess before", "short_memory")
def _(X, t, guesses):
    costs = [compute_cost(X, t, g[1:], g[0]) for g in guesses]
    return np.array([min(costs[max(g - 1, 0) : g + 1]) for g in range(len(costs))])


@wrong("random_search_curve", "starts the record at zero", "starts_at_zero")
def _(X, t, guesses):
    return np.minimum.accumulate([0] + [compute_cost(X, t, g[1:], g[0]) for g in guesses])[1:]


@correct("zero_one_cost")
def _(X, t, w, b):
    return np.count_nonzero(np.logical_xor(X @ w + b >= 0, t)) / t.size


@wrong("zero_one_cost", "returns the accuracy", "accuracy")
def _(X, t, w, b):
    return np.mean((X @ w + b >= 0) == t)


@wrong("zero_one_cost", "counts the mistakes", "count")
def _(X, t, w, b):
    return np.sum((X @ w + b >= 0) != t)


@correct("signed_error_rate")
def _(X, s, w, b):
    return 1 - sum((x @ w + b < 0) == (sign < 0) for x, sign in zip(X, s)) / len(s)


@correct("zero_one_slopes")
def _(X, t, w, b, h):
    v = np.append(w, b)
    E = h * np.eye(len(v))
    upper, lower = [(t != (X @ V[:, :-1].T + V[:, -1] >= 0).T).mean(axis=1) for V in (v + E, v - E)]
    *dw, db = (upper - lower) / (2 * h)
    return np.array(dw), db


@correct("plateau_edges")
def _(X, w, b):
    edges = np.sort(-(X @ w))
    i = np.searchsorted(edges, b, side="right")
    return tuple(edges[i - 1 : i + 1])


@wrong("plateau_edges", "returns the changes in the bias", "changes")
def _(X, w, b):
    z = X @ w + b
    return -z[z >= 0].min(), -z[z < 0].max()


@wrong(
    "plateau_edges",
    "adds the negative score for the upper edge",
    "the `+` in `b + z[z < 0].max()` is the wrong operator.",
)
def _(X, w, b):
    z = X @ w + b
    return b - z[z >= 0].min(), b + z[z < 0].max()


@correct("best_threshold")
def _(x, t):
    return min(
        {*x, np.nextafter(x.max(), np.inf)}, key=lambda r: t[x < r].sum() + (1 - t[x >= r]).sum()
    )


@wrong("best_threshold", "returns the number of mistakes", "count")
def _(x, t):
    return min(np.sum((x >= r) != t) for r in np.append(x, x.max() + 1))


@wrong(
    "best_threshold",
    "sorts the inputs but not the targets",
    "`x = np.sort(x)`: this line should not be there.",
)
def _(x, t):
    x = np.sort(x)
    return min(np.append(x, x[-1] + 1), key=lambda r: np.sum((x >= r) != t))


@correct("random_search_curve")
def _(X, t, guesses):
    costs = (np.mean((X @ w + b >= 0) != t) for b, *w in guesses)
    return list(itertools.accumulate(costs, min))


@wrong("random_search_curve", "returns each guess's own cost", "no_memory")
def _(X, t, guesses):
    return np.array([np.mean((X @ g[1:] + g[0] >= 0) != t) for g in guesses])
