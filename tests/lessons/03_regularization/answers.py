"""Correct and wrong answers to notebook 3, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("ridge_cost")
def _(X, t, w, b, lam):
    return (np.mean((X @ w + b - t) ** 2) + lam * w @ w) / 2


@correct("ridge_cost")
def _(X, t, w, b, lam):
    loss = sum((x @ w + b - a) ** 2 for x, a in zip(X, t)) / (2 * len(t))
    return loss + lam / 2 * np.linalg.norm(w) ** 2


@wrong("ridge_cost", "averages the squared weights", "mean_of_squares")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + lam * np.mean(w**2) / 2


@wrong("ridge_cost", "squares the sum of the weights", "square_of_sum")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + lam * np.sum(w) ** 2 / 2


@wrong("ridge_cost", "leaves out lam", "lambda_unused")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + np.sum(w**2) / 2


def _solve_ridge(X, t, lam):
    return np.linalg.solve(X.T @ X + len(t) * lam * np.eye(X.shape[1]), X.T @ t)


@correct("ridge")
def _(X, t, lam):
    A = np.column_stack([np.ones(len(t)), X])
    v = np.linalg.inv(A.T @ A / len(t) + np.diag([0] + [lam] * X.shape[1])) @ A.T @ t / len(t)
    return v[1:], v[0]


@correct("ridge")
def _(X, t, lam):
    N, D = X.shape
    A = np.vstack([X - X.mean(axis=0), np.sqrt(N * lam) * np.eye(D)])
    w = np.linalg.lstsq(A, np.append(t - t.mean(), np.zeros(D)))[0]
    return w, np.mean(t - X @ w)


@wrong("ridge", "centres on the mean of the whole matrix", "one_mean")
def _(X, t, lam):
    w = _solve_ridge(X - X.mean(), t - t.mean(), lam)
    return w, t.mean() - w @ X.mean(axis=0)


@wrong("ridge", "takes the means after centring", "bias_is_zero")
def _(X, t, lam):
    X, t = X - X.mean(axis=0), t - t.mean()
    w = _solve_ridge(X, t, lam)
    return w, t.mean() - w @ X.mean(axis=0)


@wrong("ridge", "leaves out the identity matrix", "no_identity")
def _(X, t, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + len(t) * lam, C.T @ (t - t.mean()))
    return w, t.mean() - w @ X.mean(axis=0)


@correct("standardise_both")
def _(X_train, X_new):
    return [(A - X_train.mean(0)) / X_train.std(0) for A in (X_train, X_new)]


@correct("standardise_both")
def _(X_train, X_new):
    Z_train, Z_new = X_train.copy(), X_new.copy()
    for j, column in enumerate(X_train.T):
        Z_train[:, j] = (column - np.mean(column)) / np.std(column)
        Z_new[:, j] = (X_new[:, j] - np.mean(column)) / np.std(column)
    return Z_train, Z_new


@wrong("standardise_both", "leaves out the brackets", "no_brackets")
def _(X_train, X_new):
    m, s = X_train.mean(0), X_train.std(0)
    return X_train - m / s, X_new - m / s


@wrong("standardise_both", "learns from the array that it has just standardised", "new_unchanged")
def _(X_train, X_new):
    X_train = (X_train - X_train.mean(0)) / X_train.std(0)
    return X_train, (X_new - X_train.mean(0)) / X_train.std(0)


@wrong("standardise_both", "has one standard deviation for all columns", "one_spread")
def _(X_train, X_new):
    m, s = X_train.mean(0), X_train.std()
    return (X_train - m) / s, (X_new - m) / s


@correct("soft_threshold")
def _(v, threshold):
    return v - np.clip(v, -threshold, threshold)


@correct("soft_threshold")
def _(v, threshold):
    def threshold_entry(a):
        return a - threshold if a > threshold else a + threshold if a < -threshold else 0

    return threshold_entry(v) if np.ndim(v) == 0 else np.array([threshold_entry(a) for a in v])


@wrong("soft_threshold", "uses if on an array", "one_at_a_time")
def _(v, threshold):
    if abs(v) < threshold:
        return 0
    return v - np.sign(v) * threshold


@wrong("soft_threshold", "uses np.max for np.maximum", "largest_entry")
def _(v, threshold):
    return np.sign(v) * np.max(np.abs(v) - threshold, 0)


@wrong("soft_threshold", "loses a minus sign in the second test", "small_ones_raised")
def _(v, threshold):
    return np.where(v > threshold, v - threshold, np.where(v < threshold, v + threshold, 0))


def _run_coordinate_descent(X, t, sweeps, update):
    C, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for _sweep_number in range(sweeps):
        for j, x in enumerate(C.T):
            w[j] = update(x, t - t.mean() - C @ w + w[j] * x)
    return w, t.mean() - w @ X.mean(axis=0)


@correct("lasso_by_coordinates")
def _(X, t, lam, sweeps):
    return _run_coordinate_descent(
        X, t, sweeps, lambda x, r: ll.soft_threshold(x @ r, len(t) * lam) / (x @ x)
    )


@correct("lasso_by_coordinates")
def _(X, t, lam, sweeps):
    C = X - X.mean(axis=0)
    G, c, w = C.T @ C / len(t), C.T @ t / len(t), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        rho = c[j] - sum(G[j, k] * w[k] for k in range(len(w)) if k != j)
        w[j] = np.sign(rho) * max(abs(rho) - lam, 0) / G[j, j]
    return w, np.mean(t - X @ w)


@wrong("lasso_by_coordinates", "sums for a but averages for rho", "a_is_a_sum")
def _(X, t, lam, sweeps):
    return _run_coordinate_descent(
        X, t, sweeps, lambda x, r: ll.soft_threshold(np.mean(x * r), lam) / (x @ x)
    )


@wrong("lasso_by_coordinates", "swaps the arguments of the soft threshold", "threshold_swapped")
def _(X, t, lam, sweeps):
    def update_weight(x, r):
        return max(lam - np.mean(x * r), 0) / np.mean(x * x)

    return _run_coordinate_descent(X, t, sweeps, update_weight)


@wrong("lasso_by_coordinates", "does one sweep too few", "sweep_short")
def _(X, t, lam, sweeps):
    def update_weight(x, r):
        return ll.soft_threshold(np.mean(x * r), lam) / np.mean(x * x)

    return _run_coordinate_descent(X, t, sweeps - 1, update_weight)


def _fit_ridge(X, t, lam):
    return ll.fit(X, t, features=ll.Standardize(), regularizer=ll.L2(lam))


@correct("choose_lambda")
def _(X, t, lams, folds):
    fold_losses = [
        [_fit_ridge(X[a], t[a], lam).mean_loss(X[b], t[b]) for lam in lams] for a, b in folds
    ]
    losses = np.mean(fold_losses, axis=0)
    return lams[losses.argmin()], losses


@correct("choose_lambda")
def _(X, t, lams, folds):
    losses = [0.0] * len(lams)
    for a, b in folds:
        Z = (X - X[a].mean(0)) / X[a].std(0)
        for i, lam in enumerate(lams):
            y = Z[b] @ _solve_ridge(Z[a], t[a], lam) + t[a].mean()
            losses[i] += np.mean((y - t[b]) ** 2) / 2 / len(folds)
    return min(zip(losses, lams))[1], losses


@wrong("choose_lambda", "never empties the list of scores", "scores_pile_up")
def _(X, t, lams, folds):
    scores, losses = [], []
    for lam in lams:
        for a, b in folds:
            scores.append(_fit_ridge(X[a], t[a], lam).mean_loss(X[b], t[b]))
        losses.append(np.mean(scores))
    return lams[np.argmin(losses)], losses


@wrong("choose_lambda", "swaps the training and held-out rows", "roles_swapped")
def _(X, t, lams, folds):
    fold_losses = [
        [_fit_ridge(X[a], t[a], lam).mean_loss(X[b], t[b]) for lam in lams] for b, a in folds
    ]
    losses = np.mean(fold_losses, axis=0)
    return lams[losses.argmin()], losses


@wrong("choose_lambda", "returns the minimum loss instead of its lambda", "least_loss")
def _(X, t, lams, folds):
    fold_losses = [
        [_fit_ridge(X[a], t[a], lam).mean_loss(X[b], t[b]) for lam in lams] for a, b in folds
    ]
    losses = np.mean(fold_losses, axis=0)
    return min(losses), losses


@correct("ridge_cost")
def _(X, t, w, b, lam):
    r = np.r_[(X @ w + b - t) / np.sqrt(len(t)), np.sqrt(lam) * w]
    return r @ r / 2


@wrong("ridge_cost", "leaves the half off the penalty", "no_half")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + lam * np.sum(w**2)


@wrong("ridge_cost", "does not square the norm", "norm_not_squared")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + lam / 2 * np.linalg.norm(w)


@wrong("ridge_cost", "does not sum the squared weights", "not_summed")
def _(X, t, w, b, lam):
    return np.mean((X @ w + b - t) ** 2) / 2 + lam / 2 * w**2


@correct("ridge")
def _(X, t, lam):
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = Vt.T @ (s / (s**2 + len(t) * lam) * (U.T @ t))
    return w, np.mean(t - X @ w)


@wrong("ridge", "leaves out N", "lambda_without_N")
def _(X, t, lam):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + lam * np.eye(X.shape[1]), C.T @ (t - t.mean()))
    return w, t.mean() - w @ X.mean(axis=0)


@correct("standardise_both")
def _(X_train, X_new):
    N = len(X_train)
    X_all = np.vstack([X_train, X_new]) - X_train.sum(axis=0) / N
    return np.split(X_all * np.sqrt(N) / np.linalg.norm(X_all[:N], axis=0), [N])


@wrong("standardise_both", "gives the new examples their own statistics", "own_statistics")
def _(X_train, X_new):
    return tuple((A - A.mean(axis=0)) / A.std(axis=0) for A in (X_train, X_new))


@correct("soft_threshold")
def _(v, threshold):
    return np.median([v - threshold, 0 * v, v + threshold], axis=0)


@wrong("soft_threshold", "loses the sign", "sign_lost")
def _(v, threshold):
    return np.maximum(np.abs(v) - threshold, 0)


@wrong("soft_threshold", "loops over what may be a single number", "arrays_only")
def _(v, threshold):
    return np.array([np.sign(a) * max(abs(a) - threshold, 0) for a in v])


@correct("lasso_by_coordinates")
def _(X, t, lam, sweeps):
    C = X - X.mean(axis=0)
    G, c, w = C.T @ C, C.T @ t, np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        w[j] = 0
        w[j] = ll.soft_threshold(c[j] - G[j] @ w, len(t) * lam) / G[j, j]
    return w, np.mean(t - X @ w)


@wrong("lasso_by_coordinates", "leaves the weight's own term in the remainder", "own_part_removed")
def _(X, t, lam, sweeps):
    C, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        r = t - t.mean() - C @ w
        w[j] = ll.soft_threshold(np.mean(C[:, j] * r), lam) / np.mean(C[:, j] ** 2)
    return w, t.mean() - w @ X.mean(axis=0)


@wrong("lasso_by_coordinates", "sums for rho but averages for a", "rho_is_a_sum")
def _(X, t, lam, sweeps):
    C, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        r = t - t.mean() - C @ w + w[j] * C[:, j]
        w[j] = ll.soft_threshold(C[:, j] @ r, lam) / np.mean(C[:, j] ** 2)
    return w, t.mean() - w @ X.mean(axis=0)


@wrong(
    "lasso_by_coordinates",
    "takes the column from the uncentred matrix",
    "in one place, `X` stands where `C` belongs.",
)
def _(X, t, lam, sweeps):
    C, w = X - X.mean(axis=0), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        r = t - t.mean() - C @ w + w[j] * C[:, j]
        w[j] = ll.soft_threshold(np.mean(X[:, j] * r), lam) / np.mean(X[:, j] ** 2)
    return w, t.mean() - w @ X.mean(axis=0)


@correct("choose_lambda")
def _(X, t, lams, folds):
    losses = np.zeros(len(lams))
    for train, held_out in folds:
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
        losses += [
            ll.fit(Z[train], t[train], regularizer=ll.L2(lam)).mean_loss(Z[held_out], t[held_out])
            / len(folds)
            for lam in lams
        ]
    return min(zip(losses, lams))[1], losses


@wrong("choose_lambda", "does not standardise", "not_scaled")
def _(X, t, lams, folds):
    losses = [
        np.mean(
            [ll.fit(X[a], t[a], regularizer=ll.L2(lam)).mean_loss(X[b], t[b]) for a, b in folds]
        )
        for lam in lams
    ]
    return lams[np.argmin(losses)], losses


@wrong("choose_lambda", "scores on all the rows", "scored_on_all_rows")
def _(X, t, lams, folds):
    losses = [
        np.mean(
            [
                ll.fit(X[a], t[a], features=ll.Standardize(), regularizer=ll.L2(lam)).mean_loss(
                    X, t
                )
                for a, b in folds
            ]
        )
        for lam in lams
    ]
    return lams[np.argmin(losses)], losses


def evaluate_candidate(candidate, X, t, X_new, t_new):
    regularizer = {"ridge": ll.L2, "lasso": ll.L1}[candidate[0]](candidate[1])
    model = ll.fit(X, t, features=ll.Standardize(), regularizer=regularizer)
    return ll.rms_error(model.predict(X_new), t_new)


def choose_candidate(lams, splits):
    candidates = [(penalty, lam) for lam in lams for penalty in ("lasso", "ridge")]
    return min(candidates, key=lambda pair: sum(evaluate_candidate(pair, *data) for data in splits))


@correct("select_penalty")
def _(X_train, t_train, X_test, t_test, lams):
    folds = ll.k_fold(len(t_train), k=3, seed=7)
    splits = [(X_train[i], t_train[i], X_train[j], t_train[j]) for i, j in folds]
    best_lam = choose_candidate(lams, splits)
    return *best_lam, evaluate_candidate(best_lam, X_train, t_train, X_test, t_test)


@correct("select_penalty")
def _(X_train, t_train, X_test, t_test, lams):
    training, validation = ll.split(X_train, t_train, (0.7, 0.3))
    best_lam = choose_candidate(lams, [(*training, *validation)])
    return *best_lam, evaluate_candidate(best_lam, X_train, t_train, X_test, t_test)


@wrong("select_penalty", "tunes on the test set", "chosen_on_test")
def _(X_train, t_train, X_test, t_test, lams):
    best_lam = choose_candidate(lams, [(X_train, t_train, X_test, t_test)])
    return *best_lam, evaluate_candidate(best_lam, X_train, t_train, X_test, t_test)


@wrong("select_penalty", "cross-validates on the training and test sets", "test_set_in_folds")
def _(X_train, t_train, X_test, t_test, lams):
    X, t = np.vstack([X_train, X_test]), np.append(t_train, t_test)
    best_lam = choose_candidate(lams, [(X[i], t[i], X[j], t[j]) for i, j in ll.k_fold(len(t), k=5)])
    return *best_lam, evaluate_candidate(best_lam, X_train, t_train, X_test, t_test)


@wrong("select_penalty", "tunes on the training error", "chosen_on_training_error")
def _(X_train, t_train, X_test, t_test, lams):
    best_lam = choose_candidate(lams, [(X_train, t_train, X_train, t_train)])
    return *best_lam, evaluate_candidate(best_lam, X_train, t_train, X_test, t_test)


@wrong("select_penalty", "reports the validation error", "is not the test RMSE")
def _(X_train, t_train, X_test, t_test, lams):
    training, validation = ll.split(X_train, t_train, (0.7, 0.3))
    best_lam = choose_candidate(lams, [(*training, *validation)])
    return *best_lam, evaluate_candidate(best_lam, *training, *validation)
