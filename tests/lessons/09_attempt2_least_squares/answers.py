"""Correct and wrong answers to notebook 9, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


def prepend_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def solve_least_squares(A, t):
    return np.linalg.solve(A.T @ A, A.T @ t)


@correct("label_regression")
def _(X, t, X_new):
    return prepend_ones(X_new) @ np.linalg.pinv(prepend_ones(X)) @ t >= 0.5


@correct("label_regression")
def _(X, t, X_new):
    w = solve_least_squares(X - X.mean(axis=0), 2 * t - 1)
    return [int((x - X.mean(axis=0)) @ w + np.mean(2 * t - 1) >= 0) for x in X_new]


@wrong("label_regression", "rounds the score", "rounded")
def _(X, t, X_new):
    return np.round(prepend_ones(X_new) @ solve_least_squares(prepend_ones(X), t))


@wrong("label_regression", "drops the bias when predicting", "bias_unused")
def _(X, t, X_new):
    return X_new @ solve_least_squares(prepend_ones(X), t)[1:] >= 0.5


@wrong("label_regression", "labels the training examples", "training_rows")
def _(X, t, X_new):
    return prepend_ones(X) @ solve_least_squares(prepend_ones(X), t) >= 0.5


@correct("overshoot_share")
def _(z, t):
    overshoot_loss = sum((a - b) ** 2 for a, b in zip(z, t) if (a > 1 if b else a < 0))
    return overshoot_loss / sum((z - t) ** 2)


@correct("overshoot_share")
def _(z, t):
    return np.average((2 * t - 1) * (z - t) > 0, weights=(z - t) ** 2)


@wrong("overshoot_share", "ignores the targets when selecting", "either_class")
def _(z, t):
    return ((z - t) ** 2)[(z > 1) | (z < 0)].sum() / ((z - t) ** 2).sum()


@wrong("overshoot_share", "halves only the top", "half_once")
def _(z, t):
    return 0.5 * ((z - t) ** 2)[np.where(t == 1, z > 1, z < 0)].sum() / ((z - t) ** 2).sum()


@wrong("overshoot_share", "divides a mean by a mean", "means")
def _(z, t):
    return ((z - t) ** 2)[np.where(t == 1, z > 1, z < 0)].mean() / ((z - t) ** 2).mean()


@correct("spoiler_example")
def _(X, t):
    return X.mean(axis=0) + 1000 * (X[t == 1].mean(axis=0) - X[t == 0].mean(axis=0))


@correct("spoiler_example")
def _(X, t):
    w = ll.fit(X, t).w
    for power in range(30):
        x = X[t == 1][0] + 2**power * w
        refit = ll.fit(np.vstack([X, x]), np.append(t, 1), loss=ll.LabelSquaredError())
        if np.any(refit.predict(X) != t):
            break
    return x


@wrong("spoiler_example", "always goes to the right", "wrong_side")
def _(X, t):
    return np.full(X.shape[1], 1000.0)


@wrong("spoiler_example", "does not go far enough", "harmless")
def _(X, t):
    return X[np.argmax(ll.fit(X, t).predict(X))]


@wrong("spoiler_example", "goes away from the origin, not from the boundary", "slanting")
def _(X, t):
    return 100 * X[t == 1].mean(axis=0)


@correct("one_hot_least_squares")
def _(X, T):
    solutions = [solve_least_squares(prepend_ones(X), column) for column in T.T]
    return np.array([f[1:] for f in solutions]), np.array([f[0] for f in solutions])


@correct("one_hot_least_squares")
def _(X, T):
    W = np.linalg.lstsq(X - X.mean(axis=0), T - T.mean(axis=0), rcond=None)[0].T
    return W, T.mean(axis=0) - W @ X.mean(axis=0)


@wrong("one_hot_least_squares", "leaves W transposed", "not_transposed")
def _(X, T):
    V = solve_least_squares(prepend_ones(X), T)
    return V[1:], V[0]


@wrong("one_hot_least_squares", "takes the bias from the wrong end", "bias_from_wrong_end")
def _(X, T):
    V = solve_least_squares(prepend_ones(X), T)
    return V[:-1].T, V[-1]


@wrong(
    "one_hot_least_squares",
    "fits no bias, and returns the mean targets",
    "`b` is just the mean of each target column. After",
)
def _(X, T):
    return solve_least_squares(X, T).T, T.mean(axis=0)


@correct("winning_class")
def _(X, W, b):
    return [list(W @ x + b).index(max(W @ x + b)) for x in X]


@correct("winning_class")
def _(X, W, b):
    return (W @ X.T + b[:, None]).argmax(axis=0)


@wrong("winning_class", "returns the largest score", "the_score")
def _(X, W, b):
    return np.max(X @ W.T + b, axis=1)


@wrong("winning_class", "gives argmax no axis", "no_axis")
def _(X, W, b):
    return np.argmax(X @ W.T + b)


@wrong("winning_class", "does not transpose W", "no_transpose")
def _(X, W, b):
    return np.argmax(X @ W + b, axis=1)


@correct("fraction_not_probabilities")
def _(Z):
    return sum(min(row) < 0 or max(row) > 1 for row in Z) / len(Z)


@correct("fraction_not_probabilities")
def _(Z):
    return 1 - np.all(Z >= 0, axis=1).mean()


@wrong("fraction_not_probabilities", "counts scores, and divides by the rows", "entries_per_row")
def _(Z):
    return np.sum((Z < 0) | (Z > 1)) / len(Z)


@wrong("fraction_not_probabilities", "joins the tests with and", "nothing_chosen")
def _(Z):
    return np.any((Z < 0) & (Z > 1), axis=1).mean()


@wrong("fraction_not_probabilities", "looks down the columns", "columns")
def _(Z):
    return np.any((Z < 0) | (Z > 1), axis=0).mean()


@correct("label_regression")
def _(X, t, X_new):
    center = X.mean(axis=0)
    return (X_new - center) @ np.linalg.pinv(X - center) @ (2 * t - 1) >= 1 - 2 * t.mean()


@wrong("label_regression", "keeps the threshold at 0", "threshold_zero")
def _(X, t, X_new):
    v = np.linalg.lstsq(np.c_[np.ones(len(X)), X], t, rcond=None)[0]
    return X_new @ v[1:] + v[0] >= 0


@wrong("label_regression", "fits no bias", "no_bias")
def _(X, t, X_new):
    return X_new @ np.linalg.lstsq(X, t, rcond=None)[0] >= 0.5


@correct("overshoot_share")
def _(z, t):
    return (np.linalg.norm(np.maximum((2 * t - 1) * (z - t), 0)) / np.linalg.norm(z - t)) ** 2


@wrong("overshoot_share", "counts the examples", "counted")
def _(z, t):
    return np.mean(((z > 1) & (t == 1)) | ((z < 0) & (t == 0)))


@wrong("overshoot_share", "halves only the total", "half_in_total")
def _(z, t):
    is_overshoot = ((z > 1) & (t == 1)) | ((z < 0) & (t == 0))
    return np.sum((z - t)[is_overshoot] ** 2) / np.sum(0.5 * (z - t) ** 2)


@correct("spoiler_example")
def _(X, t):
    center = X[t == 1].mean(axis=0)
    for k in range(30):
        x = center + 2**k * (center - X[t == 0].mean(axis=0))
        if np.any((ll.fit(np.vstack([X, x]), np.append(t, 1)).predict(X) >= 0.5) != t):
            return x


@correct("one_hot_least_squares")
def _(X, T):
    center = X.mean(axis=0)
    W = T.T @ np.linalg.pinv(X - center).T
    return W, T.mean(axis=0) - W @ center


@wrong("one_hot_least_squares", "has the library fit each class in turn", "calls_library")
def _(X, T):
    solutions = [ll.fit(X, column) for column in T.T.astype(float)]
    return np.stack([f.w for f in solutions]), np.array([f.b for f in solutions])


@wrong("one_hot_least_squares", "slices columns before transposing", "bias_is_a_column")
def _(X, T):
    A = np.c_[np.ones(len(X)), X]
    V = np.linalg.solve(A.T @ A, A.T @ T)
    return V[:, 1:], V[:, 0]


@correct("winning_class")
def _(X, W, b):
    return [max(range(len(b)), key=lambda k: W[k] @ x + b[k]) for x in X]


@wrong("winning_class", "takes argmax down the columns", "wrong_axis")
def _(X, W, b):
    return np.argmax(X @ W.T + b, axis=0)


@correct("fraction_not_probabilities")
def _(Z):
    return sum(not np.array_equal(row, row.clip(0, 1)) for row in Z) / len(Z)


@wrong("fraction_not_probabilities", "counts scores, not rows", "entries")
def _(Z):
    return np.mean((Z < 0) | (Z > 1))


def measure_error_rate(X, t, evaluation):
    return ll.error_rate(
        ll.fit(X, t, loss=ll.LabelSquaredError()).predict(evaluation[0]), evaluation[1]
    )


def add_cluster(X, t, cluster):
    return np.concatenate([X, cluster]), np.array([*t, *[1] * len(cluster)])


@correct("added_cluster_experiment")
def _(train, validation, clusters):
    baseline = measure_error_rate(*train, validation)
    return [
        measure_error_rate(*add_cluster(*train, cluster), validation) - baseline
        for cluster in clusters
    ]


@correct("added_cluster_experiment")
def _(train, validation, clusters):
    error_rates = []
    for X, t in [train] + [add_cluster(*train, cluster) for cluster in clusters]:
        z = ll.fit(X, 2.0 * t - 1).predict(validation[0])
        error_rates.append(np.mean((z >= 0) != validation[1]))
    return np.array(error_rates[1:]) - error_rates[0]


@wrong("added_cluster_experiment", "rebinds the training set in the loop", "clusters_accumulate")
def _(train, validation, clusters):
    baseline, changes = measure_error_rate(*train, validation), []
    for cluster in clusters:
        train = add_cluster(*train, cluster)
        changes.append(measure_error_rate(*train, validation) - baseline)
    return changes


@wrong("added_cluster_experiment", "evaluates on the training set", "training_error")
def _(train, validation, clusters):
    baseline = measure_error_rate(*train, train)
    return [
        measure_error_rate(*add_cluster(*train, cluster), train) - baseline for cluster in clusters
    ]


@wrong("added_cluster_experiment", "has no baseline", "no_baseline")
def _(train, validation, clusters):
    return [measure_error_rate(*add_cluster(*train, cluster), validation) for cluster in clusters]


@wrong("added_cluster_experiment", "evaluates on the cluster too", "cluster_in_validation")
def _(train, validation, clusters):
    return [
        measure_error_rate(*add_cluster(*train, cluster), add_cluster(*validation, cluster))
        - measure_error_rate(*train, validation)
        for cluster in clusters
    ]


@wrong("added_cluster_experiment", "fits to the validation set too", "trained_on_validation")
def _(train, validation, clusters):
    X, t = (np.concatenate(parts) for parts in zip(train, validation))
    return [
        measure_error_rate(*add_cluster(X, t, cluster), validation)
        - measure_error_rate(X, t, validation)
        for cluster in clusters
    ]
