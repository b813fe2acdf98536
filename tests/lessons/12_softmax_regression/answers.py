"""Correct and wrong answers to notebook 12, written from its student edition alone."""

import numpy as np
from outside_answers import correct, wrong

import lecturelib as ll


@correct("one_hot")
def _(t, K):
    return np.array([[1 if k == label else 0 for k in range(K)] for label in t])


@correct("one_hot")
def _(t, K):
    return t[:, None] == np.arange(K)


@wrong("one_hot", "sets whole columns", "whole_columns")
def _(t, K):
    T = np.zeros((len(t), K))
    T[:, t] = 1
    return T


@wrong("one_hot", "compares instead of assigning", "nothing_set")
def _(t, K):
    T = np.zeros((len(t), K))
    for i in range(len(t)):
        T[i, t[i]] == 1  # noqa: B015
    return T


@correct("softmax")
def _(Z):
    rows = []
    for z in Z:
        exponentials = np.exp(z - max(z))
        rows.append(exponentials / sum(exponentials))
    return np.array(rows)


@correct("softmax")
def _(Z):
    return np.exp(Z.T - np.logaddexp.reduce(Z, axis=1)).T


@wrong("softmax", "shifts by the mean, as in the example", "one_shift_for_all")
def _(Z):
    E = np.exp(Z - Z.mean(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


@wrong("softmax", "shifts the top only", "top_shifted_alone")
def _(Z):
    return np.exp(Z - Z.max(axis=1, keepdims=True)) / np.exp(Z).sum(axis=1, keepdims=True)


@wrong("softmax", "forgets keepdims", "no_keepdims")
def _(Z):
    E = np.exp(Z - Z.max(axis=1))
    return E / E.sum(axis=1)


@correct("softmax_cross_entropy")
def _(Z, T):
    return np.array([max(z) + np.log(sum(np.exp(z - max(z)))) - z @ t for z, t in zip(Z, T)])


@correct("softmax_cross_entropy")
def _(Z, T):
    return np.logaddexp.reduce(Z, axis=1) - Z[T == 1]


@wrong("softmax_cross_entropy", "sums the true logits of all the rows", "true_logits_of_all_rows")
def _(Z, T):
    c = Z.max(axis=1)
    return c + np.log(np.exp(Z - c[:, None]).sum(axis=1)) - np.sum(T * Z)


@wrong("softmax_cross_entropy", "forgets the logarithm", "no_logarithm")
def _(Z, T):
    c = Z.max(axis=1)
    return c + np.exp(Z - c[:, None]).sum(axis=1) - np.sum(T * Z, axis=1)


@wrong("softmax_cross_entropy", "keeps a column in one term", "shift_is_a_column")
def _(Z, T):
    c = Z.max(axis=1, keepdims=True)
    return c + np.log(np.exp(Z - c).sum(axis=1)) - np.sum(T * Z, axis=1)


@correct("softmax_gradient")
def _(X, T, W, b):
    dW, db = np.zeros(W.shape), np.zeros(b.shape)
    for x, t in zip(X, T):
        r = ll.softmax(W @ x + b) - t
        dW += np.outer(r, x)
        db += r
    return dW / len(X), db / len(X)


@correct("softmax_gradient")
def _(X, T, W, b):
    R = ll.softmax(X @ W.T + b) - T
    return np.einsum("nk,nd->kd", R, X) / len(X), np.average(R, axis=0)


@wrong("softmax_gradient", "takes the mean of db with no axis", "bias_over_everything")
def _(X, T, W, b):
    R = ll.softmax(X @ W.T + b) - T
    return R.T @ X / len(X), np.mean(R)


@wrong("softmax_gradient", "divides by the number of classes", "divided_by_K")
def _(X, T, W, b):
    R = ll.softmax(X @ W.T + b) - T
    return R.T @ X / len(W), R.sum(axis=0) / len(W)


@wrong("softmax_gradient", "takes the softmax over the examples", "softmax_over_examples")
def _(X, T, W, b):
    R = ll.softmax(W @ X.T + b[:, None]) - T.T
    return R @ X / len(X), R.mean(axis=1)


@correct("logistic_as_softmax")
def _(w, b):
    return np.array([[-weight / 2 for weight in w], [weight / 2 for weight in w]]), [-b / 2, b / 2]


@correct("logistic_as_softmax")
def _(w, b):
    factors = np.array([-0.5, 0.5])
    return np.outer(factors, w), factors * b


@wrong("logistic_as_softmax", "halves the weights but not the bias", "bias_not_halved")
def _(w, b):
    return np.array([-w / 2, w / 2]), np.array([-b, b])


@wrong("logistic_as_softmax", "gives both rows the same sign", "equal_rows")
def _(w, b):
    return np.array([w / 2, w / 2]), np.array([b / 2, b / 2])


@wrong("logistic_as_softmax", "stacks columns", "transposed")
def _(w, b):
    return np.column_stack([-w / 2, w / 2]), np.array([-b / 2, b / 2])


@correct("accuracy_when_sure")
def _(Y, t, level):
    is_correct = [list(y).index(max(y)) == label for y, label in zip(Y, t) if max(y) >= level]
    return len(is_correct) / len(t), sum(is_correct) / len(is_correct)


@correct("accuracy_when_sure")
def _(Y, t, level):
    is_confident = (level <= Y).any(axis=1)
    return is_confident.mean(), np.average(Y.argmax(axis=1) == t, weights=is_confident)


@wrong(
    "accuracy_when_sure", "counts the right answers among all the examples", "right_answers_of_all"
)
def _(Y, t, level):
    is_confident = Y.max(axis=1) >= level
    return is_confident.mean(), np.sum(Y.argmax(axis=1) == t) / is_confident.sum()


@wrong("accuracy_when_sure", "compares the largest probability with the class", "never_right")
def _(Y, t, level):
    is_confident = Y.max(axis=1) >= level
    return is_confident.mean(), np.mean(Y.max(axis=1)[is_confident] == t[is_confident])


@wrong("accuracy_when_sure", "compares the argmax with the level", "class_against_level")
def _(Y, t, level):
    is_confident = Y.argmax(axis=1) >= level
    return is_confident.mean(), np.mean(Y.argmax(axis=1)[is_confident] == t[is_confident])


@correct("one_hot")
def _(t, K):
    return np.equal.outer(t, range(K))


@wrong("one_hot", "counts the classes from 1", "counted_from_one")
def _(t, K):
    return np.eye(K)[t - 1]


@wrong("one_hot", "gives np.zeros two arguments", "with its own parentheses: `np.zeros((N, D))`.")
def _(t, K):
    T = np.zeros(len(t), K)
    T[np.arange(len(t)), t] = 1
    return T


@correct("softmax")
def _(Z):
    return np.exp(Z.T - np.logaddexp.reduce(Z.T)).T


@wrong("softmax", "divides by the total of the whole array", "row_shifts_total_sum")
def _(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum()


@correct("softmax_cross_entropy")
def _(Z, T):
    return np.logaddexp.reduce(Z - Z[T == 1][:, None], axis=1)


@wrong("softmax_cross_entropy", "takes the logarithm of the softmax", "log_of_softmax")
def _(Z, T):
    return -np.sum(T * np.log(ll.softmax(Z)), axis=1)


@wrong("softmax_cross_entropy", "does not add the shift back", "shift_not_undone")
def _(Z, T):
    return np.log(np.exp(Z - Z.max(axis=1, keepdims=True)).sum(axis=1)) - (T * Z).sum(axis=1)


@correct("softmax_gradient")
def _(X, T, W, b):
    R = [ll.softmax(W @ x + b) - target for x, target in zip(X, T)]
    return sum(np.outer(r, x) for r, x in zip(R, X)) / len(X), sum(R) / len(X)


@wrong("softmax_gradient", "keeps the order of the product from two classes", "transposed")
def _(X, T, W, b):
    R = ll.softmax(X @ W.T + b) - T
    return X.T @ R / len(X), R.mean(axis=0)


@wrong(
    "softmax_gradient",
    "divides dW by N but not db",
    "It is N times too large: you summed over the examples;",
)
def _(X, T, W, b):
    R = ll.softmax(X @ W.T + b) - T
    return R.T @ X / len(X), R.sum(axis=0)


@correct("logistic_as_softmax")
def _(w, b):
    factors = np.linspace(-0.5, 0.5, 2)
    return np.outer(factors, w), factors * b


@wrong("logistic_as_softmax", "does not halve", "not_halved")
def _(w, b):
    return np.array([-w, w]), np.array([-b, b])


@wrong("logistic_as_softmax", "puts class 1 first", "classes_swapped")
def _(w, b):
    return np.array([w / 2, -w / 2]), np.array([b / 2, -b / 2])


@correct("accuracy_when_sure")
def _(Y, t, level):
    is_correct = [list(row).index(max(row)) == k for row, k in zip(Y, t) if max(row) >= level]
    return len(is_correct) / len(t), is_correct.count(True) / len(is_correct)


@wrong("accuracy_when_sure", "divides the correct predictions by all N", "divided_by_N")
def _(Y, t, level):
    is_confident = Y.max(axis=1) >= level
    return is_confident.mean(), np.mean(is_confident & (Y.argmax(axis=1) == t))


@wrong("accuracy_when_sure", "returns a count of the answered", "count_for_fraction")
def _(Y, t, level):
    is_confident = Y.max(axis=1) >= level
    return is_confident.sum(), np.mean(Y.argmax(axis=1)[is_confident] == t[is_confident])


@wrong("accuracy_when_sure", "scores the unanswered examples too", "accuracy_of_all")
def _(Y, t, level):
    return np.mean(Y.max(axis=1) >= level), np.mean(Y.argmax(axis=1) == t)
