"""Correct and wrong answers to notebook 7, written from its student edition alone."""

import itertools

import numpy as np
from outside_answers import correct, wrong
from scipy.optimize import linprog

import lecturelib as ll

NO_BOUNDS = (None, None)


def build_rows(X, t):
    return (2 * t - 1)[:, None] * np.column_stack([np.ones(len(X)), X])


@correct("classify")
def _(X, w, b):
    return X @ w + b >= 0


@correct("classify")
def _(X, w, b):
    return np.heaviside((X * w).sum(axis=1) + b, 1)


@wrong("classify", "returns the sign of the score", "signs")
def _(X, w, b):
    return np.sign(X @ w + b)


@wrong("classify", "treats the bias as the threshold", "bias_as_threshold")
def _(X, w, b):
    return (X @ w >= b).astype(int)


@wrong("classify", "adds the bias to every feature", "bias_in_sum")
def _(X, w, b):
    return np.where((X * w + b).sum(axis=1) >= 0, 1, 0)


@correct("voting_gate")
def _(D, k):
    return [1] * D, -k


@correct("voting_gate")
def _(D, k):
    return np.full(D, 1 / k), -1 + 0.5 / k


@wrong("voting_gate", "the bias has the wrong sign", "always_on")
def _(D, k):
    return np.ones(D), k - 0.5


@wrong("voting_gate", "needs one vote too many", "one_too_many")
def _(D, k):
    return np.ones(D), -k - 0.5


@wrong(
    "voting_gate",
    "copies the bias of AND",
    "Your gate fires from a count of 2, but k is 4. The bias must follow",
)
def _(D, k):
    return np.ones(D), -1.5


@correct("constraint_rows")
def _(X, t):
    return np.array([[1, *x] if label == 1 else [-1, *(-x)] for x, label in zip(X, t)])


@correct("constraint_rows")
def _(X, t):
    A = np.insert(X, 0, 1, axis=1)
    A[t == 0] *= -1
    return A


@wrong("constraint_rows", "leaves the dummy feature unsigned", "ones_unsigned")
def _(X, t):
    return np.column_stack([np.ones(len(X)), (2 * t - 1)[:, None] * X])


@wrong("constraint_rows", "puts the ones last", "ones_last")
def _(X, t):
    return (2 * t - 1)[:, None] * np.column_stack([X, np.ones(len(X))])


@wrong("constraint_rows", "multiplies by signs that are not a column", "signs_along_columns")
def _(X, t):
    return (2 * t - 1) * np.column_stack([np.ones(len(X)), X])


@correct("separate_by_program")
def _(X, t):
    A = build_rows(X, t)
    result = linprog([0] * A.shape[1], A_ub=-A, b_ub=[-1] * len(A), bounds=NO_BOUNDS)
    return (result.x[1:], result.x[0]) if result.success else None


@correct("separate_by_program")
def _(X, t):
    A = build_rows(X, t)
    result = linprog(np.ones(2 * A.shape[1]), np.hstack([-A, A]), -np.ones(len(A)))
    if result.status != 0:
        return None
    positive_part, negative_part = np.split(result.x, 2)
    return (positive_part - negative_part)[1:], (positive_part - negative_part)[0]


@wrong("separate_by_program", "negates only the left side", "classes_swapped")
def _(X, t):
    A = build_rows(X, t)
    result = linprog(np.zeros(A.shape[1]), -A, np.ones(len(A)), bounds=NO_BOUNDS)
    return (result.x[1:], result.x[0]) if result.success else None


@wrong("separate_by_program", "takes the bias from the wrong end", "bias_from_wrong_end")
def _(X, t):
    A = build_rows(X, t)
    result = linprog(np.zeros(A.shape[1]), -A, -np.ones(len(A)), bounds=NO_BOUNDS)
    return (result.x[:-1], result.x[-1]) if result.success else None


@wrong("separate_by_program", "returns None if least squares does not separate", "least_squares")
def _(X, t):
    A = build_rows(X, t)
    v = np.linalg.pinv(A).sum(axis=1)
    margin = min(A @ v)
    return (2 * v[1:] / margin, 2 * v[0] / margin) if margin > 1e-9 else None


@wrong("separate_by_program", "never looks at success", "never_none")
def _(X, t):
    A = build_rows(X, t)
    result = linprog(np.zeros(A.shape[1]), -A, -np.ones(len(A)), bounds=NO_BOUNDS)
    return result.x[1:], result.x[0]


@correct("xor_features")
def _(X):
    return np.array([[a, b, max(a, b)] for a, b in X])


@correct("xor_features")
def _(X):
    return np.c_[X, (X[:, 0] - X[:, 1]) ** 2]


@wrong("xor_features", "adds a linear feature", "still_linear")
def _(X):
    return np.c_[X, X[:, 0] - X[:, 1]]


@wrong("xor_features", "takes rows for columns", "rows_for_columns")
def _(X):
    return np.column_stack([X[0], X[1], X[0] * X[1]])


@correct("separable_pairs")
def _(X, t):
    separable = []
    for j in range(X.shape[1]):
        for k in range(j + 1, X.shape[1]):
            if ll.separating_weights(np.c_[X[:, j], X[:, k]], t):
                separable.append([j, k])
    return separable


@correct("separable_pairs")
def _(X, t):
    pairs = itertools.combinations(np.arange(X.shape[1]), 2)
    return [p for p in pairs if ll.separating_weights(X[:, p], t) is not None]


@wrong("separable_pairs", "pairs a column with itself", "same_column_twice")
def _(X, t):
    pairs = itertools.combinations_with_replacement(range(X.shape[1]), 2)
    return [p for p in pairs if ll.separating_weights(X[:, p], t) is not None]


@wrong("separable_pairs", "slices from j to k", "slice_through")
def _(X, t):
    pairs = itertools.combinations(range(X.shape[1]), 2)
    return [(j, k) for j, k in pairs if ll.separating_weights(X[:, j : k + 1], t) is not None]


@wrong("separable_pairs", "returns at the first pair", "first_only")
def _(X, t):
    for pair in itertools.combinations(range(X.shape[1]), 2):
        if ll.separating_weights(X[:, pair], t) is not None:
            return [pair]
    return []


@correct("classify")
def _(X, w, b):
    return np.heaviside(np.einsum("nd,d->n", X, w) + b, 1)


@wrong("classify", "uses a strict inequality", "strict")
def _(X, w, b):
    return (X @ w + b > 0).astype(int)


@wrong("classify", "asks if of a whole array", "`&`, `|`, `np.maximum` and `np.minimum`.")
def _(X, w, b):
    if X @ w + b >= 0:
        return 1
    return 0


@wrong("classify", "returns the scores", "raw_scores")
def _(X, w, b):
    return X @ w + b


@correct("voting_gate")
def _(D, k):
    return np.full(D, 2), 1 - 2 * k


@wrong(
    "voting_gate",
    "keeps the bias of AND",
    "Your gate fires from a count of 2, but k is 4. The bias must follow",
)
def _(D, k):
    return np.ones(D), -1.5


@correct("constraint_rows")
def _(X, t):
    return np.array([[1, *x] if label else [-1, *-x] for x, label in zip(X, t)])


@wrong("constraint_rows", "multiplies by the targets", "targets_as_signs")
def _(X, t):
    return t[:, None] * np.column_stack([np.ones(len(t)), X])


@correct("separate_by_program")
def _(X, t):
    A = np.where(t, 1, -1)[:, None] * np.c_[X, np.ones(len(t))]
    result = linprog(np.ones(2 * A.shape[1]), A_ub=np.c_[-A, A], b_ub=np.full(len(t), -2))
    if result.status:
        return None
    v = np.subtract(*np.split(result.x, 2))
    return v[:-1], v[-1]


@wrong("separate_by_program", "keeps the default bounds", "default_bounds")
def _(X, t):
    A = (2 * t - 1)[:, None] * np.column_stack([np.ones(len(t)), X])
    result = linprog(np.zeros(A.shape[1]), A_ub=-A, b_ub=-np.ones(len(t)))
    return (result.x[1:], result.x[0]) if result.success else None


@correct("xor_features")
def _(X):
    return np.insert(X.astype(float), 2, np.hypot(*X.T), axis=1)


@wrong("xor_features", "returns only the new feature", "new_feature_only")
def _(X):
    return X[:, 0] * X[:, 1]


@correct("separable_pairs")
def _(X, t):
    pairs = zip(*np.triu_indices(X.shape[1], 1))
    return list(
        itertools.filterfalse(lambda p: ll.separating_weights(X.take(p, 1), t) is None, pairs)
    )


@wrong("separable_pairs", "tests all the columns every time", "all_columns")
def _(X, t):
    pairs = itertools.combinations(range(X.shape[1]), 2)
    return [pair for pair in pairs if ll.separating_weights(X, t) is not None]
