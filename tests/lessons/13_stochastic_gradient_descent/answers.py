"""Correct and wrong answers to notebook 13, written from its student edition alone.

The answers to `general_sgd` and `compare_batch_sizes` were written with their known mistakes.
"""

import math
import statistics

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


def compute_costs(X, t, rate, size, epochs):
    sgd = ll.SGD(rate, size, epochs, warn=False)
    return ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=sgd).history.cost


@correct("example_gradients")
def _(X, t, w, b):
    return [(1 / (1 + np.exp(-(x @ w + b))) - t[i]) * x for i, x in enumerate(X)]


@correct("example_gradients")
def _(X, t, w, b):
    return np.diag(ll.sigmoid(X @ w + b) - t) @ X


@wrong("example_gradients", "adds the bias outside the sigmoid", "bias_outside")
def _(X, t, w, b):
    return (ll.sigmoid(X @ w) + b - t)[:, None] * X


@wrong("example_gradients", "multiplies without making a column", "no_column")
def _(X, t, w, b):
    return (ll.sigmoid(X @ w + b) - t) * X


@wrong("example_gradients", "multiplies by w, not x", "times_w")
def _(X, t, w, b):
    return np.outer(ll.sigmoid(X @ w + b) - t, w)


@correct("minibatch_variance")
def _(G, batch_size, replace):
    N = len(G)
    factor = 1 if replace else (N - batch_size) / (N - 1)
    return [np.mean((g - g.mean()) ** 2) / batch_size * factor for g in G.T]


@correct("minibatch_variance")
def _(G, batch_size, replace):
    if replace:
        return G.var(0) / batch_size
    return G.var(0, ddof=1) * (1 / batch_size - 1 / len(G))


@wrong("minibatch_variance", "squares the variance", "variance_squared")
def _(G, batch_size, replace):
    factor = 1 if replace else (len(G) - batch_size) / (len(G) - 1)
    return G.var(0) ** 2 / batch_size * factor


@wrong("minibatch_variance", "leaves the brackets off N - 1", "no_brackets")
def _(G, batch_size, replace):
    factor = 1 if replace else (len(G) - batch_size) / len(G) - 1
    return G.var(0) / batch_size * factor


@wrong("minibatch_variance", "takes the variance of the first rows only", "first_rows")
def _(G, batch_size, replace):
    factor = 1 if replace else (len(G) - batch_size) / (len(G) - 1)
    return G[:batch_size].var(0) / batch_size * factor


@correct("minibatches")
def _(N, batch_size, rng):
    rows = list(range(N))
    rng.shuffle(rows)
    return [np.array(rows[i : i + batch_size]) for i in range(0, N, batch_size)]


@correct("minibatches")
def _(N, batch_size, rng):
    return np.split(np.argsort(rng.random(N)), range(batch_size, N, batch_size))


@wrong("minibatches", "cuts into nearly equal parts", "wrong_sizes")
def _(N, batch_size, rng):
    return np.array_split(rng.permutation(N), math.ceil(N / batch_size))


@wrong("minibatches", "shuffles again for each batch", "rows_repeat")
def _(N, batch_size, rng):
    return [rng.permutation(N)[i : i + batch_size] for i in range(0, N, batch_size)]


@wrong("minibatches", "moves along by one row at a time", "batches_overlap")
def _(N, batch_size, rng):
    rows = rng.permutation(N)
    return [rows[i : i + batch_size] for i in range(math.ceil(N / batch_size))]


@correct("logistic_sgd")
def _(X, t, epochs, schedule):
    w, b, k = np.zeros(X.shape[1]), 0, 0
    for epoch in epochs:
        for rows in epoch:
            r = {i: ll.sigmoid(X[i] @ w + b) - t[i] for i in rows}
            w -= schedule(k) * sum(r[i] * X[i] for i in rows) / len(rows)
            b -= schedule(k) * sum(r.values()) / len(rows)
            k += 1
    return w, b


@correct("logistic_sgd")
def _(X, t, epochs, schedule):
    A, v = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        v -= schedule(k) * (ll.sigmoid(A[rows] @ v) - t[rows]) @ A[rows] / len(rows)
    return v[:-1], v[-1]


@wrong("logistic_sgd", "updates only after the last batch of an epoch", "last_batch_only")
def _(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for k, epoch in enumerate(epochs):
        for rows in epoch:
            r = ll.sigmoid(X[rows] @ w + b) - t[rows]
        w, b = w - schedule(k) * r @ X[rows] / len(r), b - schedule(k) * r.mean()
    return w, b


@wrong("logistic_sgd", "never advances k", "k_stays")
def _(X, t, epochs, schedule):
    w, b, k = np.zeros(X.shape[1]), 0.0, 0
    for rows in (rows for epoch in epochs for rows in epoch):
        r = ll.sigmoid(X[rows] @ w + b) - t[rows]
        w, b = w - schedule(k) * r @ X[rows] / len(r), b - schedule(k) * r.mean()
    return w, b


@wrong(
    "logistic_sgd",
    "sums the slopes of the weights, but averages those of the bias",
    "weights_summed",
)
def _(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        r = ll.sigmoid(X[rows] @ w + b) - t[rows]
        w, b = w - schedule(k) * r @ X[rows], b - schedule(k) * r.mean()
    return w, b


@correct("cosine_rate")
def _(k, first, last, updates):
    if k >= updates:
        return last
    return last + (first - last) * (1 + math.cos(math.pi * k / updates)) / 2


@correct("cosine_rate")
def _(k, first, last, updates):
    return last + (first - last) * np.cos(np.pi / 2 * np.clip(k / updates, 0, 1)) ** 2


@wrong("cosine_rate", "divides by K outside the cosine", "divided_outside")
def _(k, first, last, updates):
    return last if k > updates else last + (first - last) * (1 + np.cos(np.pi * k) / updates) / 2


@wrong("cosine_rate", "loses the brackets round 1 + cos", "cosine_outside")
def _(k, first, last, updates):
    return last if k > updates else last + 0.5 * (first - last) * 1 + np.cos(np.pi * k / updates)


@wrong("cosine_rate", "clamps with max, not min", "max_for_min")
def _(k, first, last, updates):
    return last + (first - last) * (1 + np.cos(np.pi * max(k, updates) / updates)) / 2


@correct("epochs_to_reach")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    for epoch, cost in enumerate(compute_costs(X, t, learning_rate, batch_size, max_epochs)):
        if cost <= goal:
            return epoch
    return None


@correct("epochs_to_reach")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    for epochs in range(max_epochs + 1):
        sgd = ll.SGD(learning_rate, batch_size, epochs, warn=False)
        if ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=sgd).cost <= goal:
            return epochs
    return None


@wrong("epochs_to_reach", "gives up inside the loop", "gives_up_at_once")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    for epoch, cost in enumerate(compute_costs(X, t, learning_rate, batch_size, max_epochs)):
        return epoch if cost <= goal else None


@wrong("epochs_to_reach", "never looks at the last epoch", "stops_early")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    history = compute_costs(X, t, learning_rate, batch_size, max_epochs)
    return next((e for e in range(max_epochs) if history[e] <= goal), None)


@wrong("epochs_to_reach", "forgets to pass the loss", "squared_error")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    history = ll.fit(
        X, t, optimizer=ll.SGD(learning_rate, batch_size, max_epochs, warn=False)
    ).history
    return next((e for e, cost in enumerate(history.cost) if cost <= goal), None)


@correct("example_gradients")
def _(X, t, w, b):
    return np.diag(ll.sigmoid(X.dot(w) + b) - t) @ X


@wrong("example_gradients", "still divides by N", "divided_by_N")
def _(X, t, w, b):
    return (ll.sigmoid(X @ w + b) - t)[:, None] * X / len(t)


@wrong("example_gradients", "makes a column of y but not of t", "column_and_flat")
def _(X, t, w, b):
    return (ll.sigmoid(X @ w + b)[:, None] - t) * X


@correct("minibatch_variance")
def _(G, batch_size, replace):
    N = len(G)
    s2 = np.array([statistics.pvariance(column.tolist()) for column in G.T])
    covariance = 0 if replace else -s2 / (N - 1)
    return (s2 + (batch_size - 1) * covariance) / batch_size


@wrong("minibatch_variance", "forgets the axis", "whole_array")
def _(G, batch_size, replace):
    return np.var(G) / batch_size * (1 if replace else (len(G) - batch_size) / (len(G) - 1))


@wrong("minibatch_variance", "corrects the wrong case", "cases_swapped")
def _(G, batch_size, replace):
    return np.var(G, axis=0) / batch_size * ((len(G) - batch_size) / (len(G) - 1) if replace else 1)


@correct("minibatches")
def _(N, batch_size, rng):
    return np.split(np.argsort(rng.random(N)), range(batch_size, N, batch_size))


@wrong("minibatches", "drops the last short batch", "last_batch_dropped")
def _(N, batch_size, rng):
    order = rng.permutation(N)
    return [order[i * batch_size : (i + 1) * batch_size] for i in range(N // batch_size)]


@wrong("minibatches", "gives array_split the size as the number of pieces", "size_as_count")
def _(N, batch_size, rng):
    return np.array_split(rng.permutation(N), batch_size)


@wrong("minibatches", "keeps what shuffle returns", "shuffle_gives_none")
def _(N, batch_size, rng):
    order = rng.shuffle(np.arange(N))
    return [order[i : i + batch_size] for i in range(0, N, batch_size)]


@correct("logistic_sgd")
def _(X, t, epochs, schedule):
    A = np.c_[X, np.ones(len(t))]
    p = np.zeros(A.shape[1])
    for k, rows in enumerate(sum(epochs, [])):
        p -= schedule(k) * np.mean([(ll.sigmoid(A[i] @ p) - t[i]) * A[i] for i in rows], axis=0)
    return p[:-1], p[-1]


@wrong("logistic_sgd", "restarts the count in each epoch", "schedule_restarts")
def _(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for epoch in epochs:
        for k, rows in enumerate(epoch):
            r = ll.sigmoid(X[rows] @ w + b) - t[rows]
            w, b = w - schedule(k) * X[rows].T @ r / len(rows), b - schedule(k) * r.mean()
    return w, b


@wrong(
    "logistic_sgd", "divides dw by N", "in one place, all of `t` stands where `t[rows]` belongs."
)
def _(X, t, epochs, schedule):
    w, b = np.zeros(X.shape[1]), 0.0
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        r = ll.sigmoid(X[rows] @ w + b) - t[rows]
        w, b = w - schedule(k) * X[rows].T @ r / len(t), b - schedule(k) * r.mean()
    return w, b


@correct("cosine_rate")
def _(k, first, last, updates):
    return last + (first - last) * math.cos(math.pi / 2 * min(1, k / updates)) ** 2


@wrong("cosine_rate", "does not level off", "climbs_again")
def _(k, first, last, updates):
    return last + 0.5 * (first - last) * (1 + np.cos(np.pi * k / updates))


@correct("epochs_to_reach")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    if math.log(2) <= goal:
        return 0
    for n in range(1, max_epochs + 1):
        sgd = ll.SGD(learning_rate, batch_size, n, warn=False)
        if ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=sgd).cost <= goal:
            return n
    return None


@wrong("epochs_to_reach", "adds one to the position", "one_too_many")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    sgd = ll.SGD(learning_rate, batch_size, max_epochs, warn=False)
    costs = ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=sgd).history.cost
    return next((k + 1 for k, cost in enumerate(costs) if cost <= goal), None)


@wrong("epochs_to_reach", "trusts argmax when the goal is never met", "zero_for_never")
def _(X, t, goal, learning_rate, batch_size, max_epochs):
    sgd = ll.SGD(learning_rate, batch_size, max_epochs, warn=False)
    return np.argmax(
        ll.fit(X, t, loss=ll.LogisticCrossEntropy(), optimizer=sgd).history.cost <= goal
    )


def run_sgd(gradient, X, T, start, epochs, schedule, sign=-1, k=0, copy=np.copy):
    W, b = map(np.copy, start)
    for batches in epochs:
        for rows in batches:
            dW, db = gradient(X[rows], T[rows], W, b)
            W += sign * schedule(k) * dW
            b += sign * schedule(k) * db
            k += 1
        yield copy(W), copy(b)


@correct("general_sgd")
def _(*args):
    return list(run_sgd(*args))


@correct("general_sgd")
def _(*args):
    return [[W.tolist(), b.tolist()] for W, b in run_sgd(*args)]


@wrong("general_sgd", "stores the arrays that it goes on changing", "one_array")
def _(*args):
    return list(run_sgd(*args, copy=np.asarray))


@wrong("general_sgd", "adds the gradient", "uphill")
def _(*args):
    return list(run_sgd(*args, sign=1))


@wrong("general_sgd", "counts updates from 1", "k_from_one")
def _(*args):
    return list(run_sgd(*args, k=1))


@correct("compare_batch_sizes")
def _(run_sgd, batch_sizes, learning_rates, budget):
    costs = [
        min(
            np.mean([run_sgd(m, rate, budget // m, seed) for seed in range(1, 16)])
            for rate in learning_rates
        )
        for m in batch_sizes
    ]
    return batch_sizes[np.argmin(costs)], costs


@correct("compare_batch_sizes")
def _(run_sgd, batch_sizes, learning_rates, budget):
    rng, costs = np.random.default_rng(0), {}
    for m in batch_sizes:

        def estimate_cost(rate, m=m):
            return np.mean(
                [run_sgd(m, rate, budget // m, seed) for seed in rng.integers(10**6, size=15)]
            )

        costs[m] = estimate_cost(min(learning_rates, key=estimate_cost))
    return min(costs, key=costs.get), np.array(list(costs.values()))


@wrong(
    "compare_batch_sizes",
    "gives every batch size the same number of updates",
    "equal_update_counts",
)
def _(run_sgd, batch_sizes, learning_rates, budget):
    costs = [
        min(
            np.mean([run_sgd(m, rate, budget, seed) for seed in range(1, 16)])
            for rate in learning_rates
        )
        for m in batch_sizes
    ]
    return batch_sizes[np.argmin(costs)], costs


@wrong("compare_batch_sizes", "tries one learning rate", "shared_learning_rate")
def _(run_sgd, batch_sizes, learning_rates, budget):
    costs = [
        min(
            np.mean([run_sgd(m, rate, budget // m, seed) for seed in range(1, 16)])
            for rate in learning_rates[:1]
        )
        for m in batch_sizes
    ]
    return batch_sizes[np.argmin(costs)], costs


@wrong("compare_batch_sizes", "makes one run of each setting", "too_few_runs")
def _(run_sgd, batch_sizes, learning_rates, budget):
    costs = [
        min(
            np.mean([run_sgd(m, rate, budget // m, seed) for seed in [42]])
            for rate in learning_rates
        )
        for m in batch_sizes
    ]
    return batch_sizes[np.argmin(costs)], costs
