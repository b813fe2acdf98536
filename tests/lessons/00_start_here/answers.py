"""Correct and wrong answers to notebook 0, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong


@correct("predict")
def _(X, w, b):
    return np.dot(X, w) + b


@correct("predict")
def _(X, w, b):
    return b + (w * X).sum(axis=1)


@wrong("predict", "sums over the whole array", "one_total")
def _(X, w, b):
    return np.sum(X * w) + b


@wrong("predict", "adds the bias inside the sum", "bias_per_feature")
def _(X, w, b):
    return np.sum(X * w + b, axis=1)


@wrong("predict", "copies the formula for one example", "wrong_order")
def _(X, w, b):
    return w.T @ X + b


@correct("add_ones")
def _(X):
    return np.insert(X, 0, 1, axis=1)


@correct("add_ones")
def _(X):
    return np.array([[1, *row] for row in X])


@wrong("add_ones", "makes one 1 per feature", "D_ones")
def _(X):
    return np.column_stack([np.ones(X.shape[1]), X])


@wrong("add_ones", "leaves out the list brackets", "no_list")
def _(X):
    return np.column_stack(np.ones(len(X)), X)


@wrong("add_ones", "stacks a whole block of ones", "block_of_ones")
def _(X):
    return np.column_stack([np.ones(X.shape), X])


@correct("average_miss")
def _(y, t):
    return sum(abs(a - b) for a, b in zip(y.flatten(), t.flatten())) / len(y)


@correct("average_miss")
def _(y, t):
    return np.abs(y - t.reshape(y.shape)).mean()


@wrong("average_miss", "throws away the result of ravel", "still_broadcasts")
def _(y, t):
    y.ravel()
    t.ravel()
    return np.mean(np.abs(y - t))


@wrong("average_miss", "does not call ravel", "method_not_called")
def _(y, t):
    return np.mean(np.abs(y.ravel - t.ravel))


@correct("predict")
def _(X, w, b):
    return np.array([sum(row * w, b) for row in X])


@wrong("predict", "multiplies entry by entry", "star_for_at")
def _(X, w, b):
    return X * w + b


@correct("add_ones")
def _(X):
    return np.pad(X, ((0, 0), (1, 0)), constant_values=1)


@wrong("add_ones", "puts the ones last", "ones_last")
def _(X):
    return np.column_stack([X, np.ones(len(X))])


@correct("average_miss")
def _(y, t):
    return sum(abs(p - q) for p, q in zip(y.flat, t.flat)) / y.size


@wrong("average_miss", "flattens only the targets", "only_t_flattened")
def _(y, t):
    return np.mean(np.abs(y - t.ravel()))
