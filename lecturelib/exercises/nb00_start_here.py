from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .. import metrics
from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..objective import scores
from .data import SHAPES, number, numbers

lesson = Lesson("00_start_here")

lesson.choice(
    "part_to_change",
    right="c",
    a="The model says which predictions are possible. It says nothing of which errors are worse.",
    b="The optimizer searches for the least cost. Another one would seek the same minimum.",
    c="The loss is where we say how bad each error is, and it need not treat both signs alike.",
    d="The regularizer looks only at the parameters. It never sees a prediction or a target.",
)

predict = lesson.exercise(
    "predict",
    hints=[
        "For one example, the inner loop multiplies a row of `X` by `w` and adds up the products.",
        "One of `*` and `@` does that for every row at once, taking (N, D) and (D,) to (N,).",
    ],
)
predict.reference(lambda X, w, b: scores(X, w, b))
predict.alternative(lambda X, w, b: [sum(row * w) + b for row in X])


@predict.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(numbers(rng, N, D), numbers(rng, D), number(rng))
    yield Case(numbers(rng, 1, 3), numbers(rng, 3), number(rng), note="there is one example")
    yield Case(numbers(rng, 4, 1), numbers(rng, 1), number(rng), note="there is one feature")
    yield Case(rng.integers(9, size=(6, 2)), numbers(rng, 2), number(rng), note="X holds integers")


predict.mistake(
    "no_bias", "The bias is missing: every prediction needs `b` added to it.", lambda X, w, b: X @ w
)
predict.mistake(
    "star_for_at",
    "You have the products but not their sums: `*` only multiplies, and `@` also adds up.",
    lambda X, w, b: X * w + b,
)
predict.mistake(
    "wrong_order",
    "The order matters: the D columns of `X` must meet the D entries of `w`.",
    lambda X, w, b: w @ X + b,
)
predict.mistake(
    "bias_per_feature",
    "The bias is added once for each feature. Add it after the sum.",
    lambda X, w, b: (X * w + b).sum(axis=1),
)
predict.mistake(
    "one_total",
    "You added up over the examples too. Each row needs its own sum.",
    lambda X, w, b: np.sum(X * w) + b,
)
predict.mistake(
    "bias_subtracted",
    "The bias is subtracted, like a threshold. It is added: Xw + b.",
    lambda X, w, b: X @ w - b,
)
predict.mistake(
    "last_feature_only",
    "Only the last feature contributes. In a loop, accumulate with `+=`.",
    lambda X, w, b: X[:, -1] * w[-1] + b,
)
predict.mistake(
    "first_feature_only",
    "Only the first feature contributes. Sum over all D of them.",
    lambda X, w, b: X[:, 0] * w[0] + b,
)
predict.mistake(
    "total_not_reset",
    "Each prediction includes the earlier ones. Reset the sum for each example.",
    lambda X, w, b: np.cumsum(X @ w) + b,
)
predict.mistake(
    "mean_over_features",
    "The products are averaged over the features. Add them up.",
    lambda X, w, b: X @ w / len(w) + b,
)

lesson.number(
    "parameter_count",
    8,
    "One weight for each of the 7 features, and the bias. More examples add no parameters.",
    wrong={
        7: "That counts the weights. There is one more parameter.",
        200: "200 is the number of examples, and they all share the same parameters.",
        201: "The rows are examples. There is a weight for each column.",
        1400: "That is the number of entries in X, which are data, not parameters.",
        14: "There is a single bias, not one for each feature.",
    },
)

add_ones = lesson.exercise(
    "add_ones",
    hints=[
        "The new column needs one entry for each row of `X`. `len(X)` is the number of rows.",
        "`np.column_stack` takes a single list, and sets its items side by side in that order.",
    ],
)
add_ones.reference(lambda X: np.insert(X, 0, 1, axis=1))
add_ones.alternative(lambda X: np.hstack((np.ones((X.shape[0], 1)), X)))


@add_ones.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(3, 2), *SHAPES]:
        yield Case(numbers(rng, N, D))
    yield Case(numbers(rng, 1, 3), note="there is one example")


add_ones.mistake(
    "ones_last",
    "The ones are in the last column. They belong in the first.",
    lambda X: np.column_stack([X, np.ones(len(X))]),
)
add_ones.mistake(
    "row_of_ones",
    "You added a row, which is a new example. A feature is a column.",
    lambda X: np.vstack([np.ones(X.shape[1]), X]),
)
add_ones.mistake(
    "D_ones",
    "You made D ones. The column needs one for each of the N examples.",
    lambda X: np.column_stack([np.ones(X.shape[1]), X]),
)
add_ones.mistake(
    "zeros",
    "The new column holds zeros, so its weight would have no effect.",
    lambda X: np.column_stack([np.zeros(len(X)), X]),
)

add_ones.mistake(
    "block_of_ones",
    "You added D columns of ones. One is enough: a vector with N entries.",
    lambda X: np.column_stack([np.ones(X.shape), X]),
)
add_ones.mistake(
    "single_one",
    "What you set beside `X` has just one row. Make a vector of N ones.",
    lambda X: np.column_stack([1, X]),
)


@add_ones.mistake("no_list", "`np.column_stack` takes one list: put its items in square brackets.")
def _(X: Array) -> Array:
    return np.asarray(np.column_stack(np.ones(len(X)), X))  # type: ignore[call-overload]


add_ones.mistake(
    "first_column_overwritten",
    "The ones replace the first feature. Add a column, and keep all D features.",
    lambda X: np.column_stack([np.ones(len(X)), X[:, 1:]]),
)
add_ones.mistake(
    "flattened",
    "The array is flattened: `np.insert` and `np.append` do that without an `axis`.",
    lambda X: np.insert(X, 0, 1),
)


lesson.choice(
    "broadcast_shape",
    right="b",
    a="That is what was meant. But `w` has two axes, so `X @ w` has two as well.",
    b="`X @ w` is a (50, 1) column, and a column minus a vector broadcasts to every pair.",
    c="That is the shape of `X @ w`. Subtracting `t` then stretches its axis of length 1.",
    d="An error would be more helpful. An axis of length 1 can be stretched, so NumPy goes ahead.",
)

average_miss = lesson.exercise(
    "average_miss",
    forbids=(*FITTING, metrics),
    hints=[
        "What is the shape of `y - t` when one is (N,) and the other is (N, 1)?",
        "Give both arguments one axis before you subtract. Either of them might be the column.",
    ],
)
average_miss.reference(lambda y, t: metrics.mean_absolute_error(y, t))


@average_miss.alternative
def _(y: Array, t: Array) -> float:
    return float(np.abs(y.reshape(-1, 1) - t.reshape(-1, 1)).sum() / len(y))


@average_miss.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 9):
        for y_shape, t_shape in [((N,), (N, 1)), ((N, 1), (N,)), ((N,), (N,)), ((N, 1), (N, 1))]:
            yield Case(numbers(rng, *y_shape), numbers(rng, *t_shape))


average_miss.mistake(
    "still_broadcasts",
    "The bug is still there: a column minus a vector compares every pair. Flatten before you "
    "subtract, and use the result: `a.ravel()` on a line of its own leaves `a` as it was.",
    lambda y, t: np.mean(np.abs(y - t)),
)
average_miss.mistake(
    "only_t_flattened",
    "You flattened `t`, but `y` can be a column too.",
    lambda y, t: np.mean(np.abs(y - t.ravel())),
)
average_miss.mistake(
    "only_y_flattened",
    "You flattened `y`, but `t` can be a column too.",
    lambda y, t: np.mean(np.abs(y.ravel() - t)),
)
average_miss.mistake(
    "no_absolute_value",
    "Errors of opposite sign cancel. Take absolute values before the mean.",
    lambda y, t: np.mean(y.ravel() - t.ravel()),
)

average_miss.mistake(
    "absolute_value_last",
    "You took the absolute value after averaging, when errors of opposite sign had already "
    "cancelled.",
    lambda y, t: abs(np.mean(y.ravel() - t.ravel())),
)
average_miss.mistake(
    "method_not_called",
    "A method needs its parentheses to run: write `a.ravel()`, not `a.ravel`.",
    lambda y, t: np.mean(np.abs(y.ravel - t.ravel)),
)
average_miss.mistake(
    "root_mean_square",
    "That is the root mean squared error. The mean absolute error has no square and no root.",
    lambda y, t: np.sqrt(np.mean((y.ravel() - t.ravel()) ** 2)),
)
average_miss.mistake(
    "mean_square",
    "That is the mean squared error. Average the absolute differences.",
    lambda y, t: np.mean((y.ravel() - t.ravel()) ** 2),
)
average_miss.mistake(
    "median_for_mean",
    "That is the median absolute error. Take the mean.",
    lambda y, t: np.median(np.abs(y.ravel() - t.ravel())),
)

lesson.written("own_prediction_task")
