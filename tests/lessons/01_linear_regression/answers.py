"""Correct and wrong answers to notebook 1, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong


@correct("cost")
def _(X, t, w, b):
    total = 0
    for i in range(len(t)):
        total += 0.5 * (np.dot(w, X[i]) + b - t[i]) ** 2
    return total / len(t)


@correct("cost")
def _(X, t, w, b):
    return np.linalg.norm(X @ w + b - t) ** 2 / (2 * len(X))


@wrong("cost", "writes 1/2*N", "times_N")
def _(X, t, w, b):
    return 1 / 2 * len(t) * np.sum((X @ w + b - t) ** 2)


@wrong("cost", "squares the sum", "square_of_sum")
def _(X, t, w, b):
    return np.sum(X @ w + b - t) ** 2 / (2 * len(t))


@wrong("cost", "subtracts the prediction without brackets", "bias_sign")
def _(X, t, w, b):
    return np.mean((t - X @ w + b) ** 2) / 2


@correct("cost_gradient")
def _(X, t, w, b):
    dw, db = np.zeros(len(w)), 0
    for x, target in zip(X, t):
        dw += (x @ w + b - target) * x / len(t)
        db += (x @ w + b - target) / len(t)
    return dw, db


@correct("cost_gradient")
def _(X, t, w, b):
    r = X @ w + b - t
    return (X * r[:, None]).mean(axis=0), r.mean()


@wrong("cost_gradient", "takes the mean of the finished product", "weights_averaged")
def _(X, t, w, b):
    r = X @ w + b - t
    return np.mean(X.T @ r), np.mean(r)


@wrong("cost_gradient", "does not sum for the bias", "db_not_summed")
def _(X, t, w, b):
    r = X @ w + b - t
    return X.T @ r / len(t), r / len(t)


@wrong("cost_gradient", "keeps the half", "half_kept")
def _(X, t, w, b):
    r = X @ w + b - t
    return X.T @ r / (2 * len(t)), r.sum() / (2 * len(t))


@correct("numerical_gradient")
def _(f, v, h):
    return np.array([(f(v + e) - f(v - e)) / (2 * h) for e in h * np.eye(len(v))])


@correct("numerical_gradient")
def _(f, v, h):
    g = []
    for j in range(len(v)):
        v_plus, v_minus = v.copy(), v.copy()
        v_plus[j] += h
        v_minus[j] -= h
        g.append((f(v_plus) - f(v_minus)) / 2 / h)
    return np.array(g)


@wrong("numerical_gradient", "never resets the unit vector", "steps_pile_up")
def _(f, v, h):
    g, e = np.zeros(len(v)), np.zeros(len(v))
    for j in range(len(v)):
        e[j] = 1
        g[j] = (f(v + h * e) - f(v - h * e)) / (2 * h)
    return g


@wrong("numerical_gradient", "uses one copy for both steps", "all_zero")
def _(f, v, h):
    g = np.zeros(len(v))
    for j in range(len(v)):
        v_plus = v_minus = v.copy()
        v_plus[j] += h
        v_minus[j] -= h
        g[j] = (f(v_plus) - f(v_minus)) / (2 * h)
    return g


@wrong("numerical_gradient", "divides only the second term", "no_brackets")
def _(f, v, h):
    return np.array([f(v + e) - f(v - e) / (2 * h) for e in h * np.eye(len(v))])


def _prepend_ones(X):
    return np.column_stack([np.ones(len(X)), X])


@correct("least_squares")
def _(X, t):
    A = _prepend_ones(X)
    v = np.linalg.lstsq(A.T @ A, A.T @ t)[0]
    return v[1:], v[0]


@correct("least_squares")
def _(X, t):
    w = np.linalg.pinv(X - X.mean(axis=0)) @ (t - t.mean())
    return w, np.mean(t - X @ w)


@wrong("least_squares", "forgets that lstsq returns four things", "four_results")
def _(X, t):
    v = np.linalg.lstsq(_prepend_ones(X), t)
    return v[1:], v[0]


@wrong("least_squares", "fits the weights first and the bias afterwards", "bias_afterwards")
def _(X, t):
    w = np.linalg.lstsq(X, t)[0]
    return w, np.mean(t - X @ w)


@wrong("least_squares", "reads the bias from the wrong end", "bias_from_wrong_end")
def _(X, t):
    v = np.linalg.lstsq(_prepend_ones(X), t)[0]
    return v[:-1], v[-1]


@correct("r_squared")
def _(y, t):
    return 1 - np.mean((y - t) ** 2) / np.var(t)


@correct("r_squared")
def _(y, t):
    baseline = sum((sum(t) / len(t) - a) ** 2 for a in t)
    return (baseline - sum((a - b) ** 2 for a, b in zip(y, t))) / baseline


@wrong("r_squared", "divides a sum by a mean", "sum_over_mean")
def _(y, t):
    return 1 - np.sum((y - t) ** 2) / np.var(t)


@wrong("r_squared", "compares the baseline with the predictions", "baseline_against_y")
def _(y, t):
    return 1 - np.sum((y - t) ** 2) / np.sum((t.mean() - y) ** 2)


@wrong("r_squared", "puts the 1 in the numerator", "one_in_numerator")
def _(y, t):
    return (1 - np.sum((y - t) ** 2)) / np.sum((t.mean() - t) ** 2)


@correct("cost")
def _(X, t, w, b):
    r = np.c_[X, np.ones(len(t)), t] @ np.r_[w, b, -1]
    return (r.var() + r.mean() ** 2) / 2


@wrong("cost", "reads the norm as an absolute value and does not sum", "not_summed")
def _(X, t, w, b):
    return np.abs(X @ w + b - t) ** 2 / (2 * len(t))


@correct("cost_gradient")
def _(X, t, w, b):
    g = np.mean([(x @ w + b - target) * np.append(x, 1) for x, target in zip(X, t)], axis=0)
    return [g[:-1], g[-1]]


@wrong(
    "cost_gradient",
    "divides only db by N",
    "Your gradient is N times too large: you summed over the",
)
def _(X, t, w, b):
    r = X @ w + b - t
    return X.T @ r, np.mean(r)


@correct("numerical_gradient")
def _(f, v, h):
    return (
        np.array(
            [
                f(v_plus) - f(v_minus)
                for v_plus, v_minus in zip(v + h * np.eye(v.size), v - h * np.eye(v.size))
            ]
        )
        * 0.5
        / h
    )


@wrong("numerical_gradient", "steps every entry at once", "all_at_once")
def _(f, v, h):
    return (f(v + h) - f(v - h)) / (2 * h)


@wrong("numerical_gradient", "multiplies by h for want of brackets", "times_h")
def _(f, v, h):
    return np.array([(f(v + h * e) - f(v - h * e)) / 2 * h for e in np.eye(len(v))])


@correct("least_squares")
def _(X, t):
    w = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (t - t.mean())
    return w, np.mean(t - X @ w)


@wrong("least_squares", "solves the normal equations with solve", "needs_an_inverse")
def _(X, t):
    A = np.column_stack([np.ones(len(X)), X])
    v = np.linalg.solve(A.T @ A, A.T @ t)
    return v[1:], v[0]


@correct("r_squared")
def _(y, t):
    return (t.var() - np.mean((y - t) ** 2)) / t.var()


@wrong("r_squared", "leaves out the one minus", "fraction_left")
def _(y, t):
    return np.sum((y - t) ** 2) / np.sum((t.mean() - t) ** 2)


@wrong("r_squared", "uses the mean prediction as the baseline", "mean_of_y")
def _(y, t):
    return 1 - np.sum((y - t) ** 2) / np.sum((y.mean() - t) ** 2)


@wrong("r_squared", "squares the sums", "square_of_sum")
def _(y, t):
    return 1 - np.sum(y - t) ** 2 / np.sum(t.mean() - t) ** 2
