from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from .. import activations
from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..losses import SoftmaxCrossEntropy
from ..objective import Objective
from .data import labels, number, numbers

lesson = Lesson("12_softmax_regression")

ArrayPair = tuple[Array, Array]
LOSS = SoftmaxCrossEntropy()
SOFTMAX_FUNCTIONS = (*FITTING, SoftmaxCrossEntropy, activations.softmax, activations.log_softmax)
CASE_SHAPES = [(2, 3), (3, 2), (11, 5), (1, 4)]  # N and K
EXTREME_NOTE = "the logits are far from zero"

one_hot = lesson.exercise(
    "one_hot",
    points=1,
    forbids=(*FITTING, activations.one_hot, "lecturelib._utils.labels"),
    hints=[
        "Start from an array of zeros with one row for each example and K columns.",
        "Row i needs a single 1, in column `t[i]`. A loop will do; so will indexing with two "
        "arrays, one of row numbers and one of column numbers.",
    ],
)
one_hot.reference(lambda t, K: activations.one_hot(t, K))
one_hot.alternative(lambda t, K: [[int(label == k) for k in range(K)] for label in t])


@one_hot.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K in [(4, 3), (3, 2), (12, 5)]:
        yield Case(labels(rng, N, K), K)
    yield Case(rng.permutation([0, 2, 2]), 5, note="some classes do not occur")


one_hot.mistake(
    "transposed",
    "Your examples are columns. Give each a row: the shape is (N, K).",
    lambda t, K: np.eye(K)[t].T,
)
one_hot.mistake(
    "K_from_largest_label",
    "You stop at the largest label in `t`. There must be `K` columns.",
    lambda t, K: np.eye(t.max() + 1)[t],
)
one_hot.mistake(
    "only_classes_present",
    "You have columns only for the classes that occur. All `K` need one.",
    lambda t, K: t[:, None] == np.unique(t),
)
one_hot.mistake(
    "counted_from_one",
    "Each 1 is a column too early: classes are numbered from 0.",
    lambda t, K: np.eye(K)[t - 1],
)
one_hot.mistake(
    "whole_columns",
    "Every row has a 1 for every class in `t`. `T[:, t] = 1` does that, and so does a list built "
    "with `[row] * N`, which is one row N times. Set one entry in each row of an array.",
    lambda t, K: np.tile(np.isin(np.arange(K), t), (len(t), 1)),
)
one_hot.mistake(
    "nothing_set",
    "Every entry is still 0. Assign with `=`, not `==`, and index as `T[i, k]`.",
    lambda t, K: np.zeros((len(t), K)),
)
one_hot.mistake(
    "first_row_only",
    "Only the first row has its 1. Is the `return` inside the loop?",
    lambda t, K: np.eye(K)[t] * (np.arange(len(t)) == 0)[:, None],
)
one_hot.mistake(
    "signed_targets",
    "Your rows hold −1 and +1. They should hold 0 and 1.",
    lambda t, K: 2 * np.eye(K)[t] - 1,
)
one_hot.mistake(
    "first_class_dropped",
    "The first class has no column, as in dummy coding. Keep all `K` columns.",
    lambda t, K: np.eye(K)[t][:, 1:],
)
one_hot.mistake(
    "columns_by_rank",
    "The columns follow the classes that occur, in order. Class k belongs in column k.",
    lambda t, K: np.eye(K)[np.unique(t, return_inverse=True)[1]],
)
one_hot.mistake(
    "label_stored",
    "Each row holds the label itself where the 1 belongs.",
    lambda t, K: np.eye(K)[t] * t[:, None],
)

lesson.choice(
    "same_softmax",
    right="c",
    a="Doubling the logits doubles the differences between them, as a temperature of ½ does.",
    b="The differences are the same size, but which class has the largest logit now?",
    c="These are the same logits less 3. Only the differences between logits matter.",
    d="Dividing the logits by their sum shrinks the differences between them, so the result is "
    "flatter.",
)

softmax = lesson.exercise(
    "softmax",
    forbids=SOFTMAX_FUNCTIONS,
    hints=[
        "After the shift, no logit of the row should be above 0, and one should be exactly 0.",
        "There are three steps, each within a row: subtract the largest logit, exponentiate, "
        "divide by the sum.",
        "Both the maximum and the sum need `axis=1` and `keepdims=True`, to get the shape (N, 1).",
    ],
)
softmax.reference(lambda Z: activations.softmax(Z))
softmax.alternative(lambda Z: [np.exp(z - np.logaddexp.reduce(z)) for z in Z])


def _generate_extreme_logits(rng: Generator) -> Array:
    """A row far above zero, one far below, and one whose entries are far apart."""
    offsets = [[1000, 1000, 1000, 1000], [-1000, -1000, -1000, -1000], [900, 0, -900, 0]]
    return np.round(numbers(rng, 3, 4), 0) + offsets


@softmax.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K in CASE_SHAPES:
        yield Case(numbers(rng, N, K))
    yield Case(rng.permutation(9).reshape(3, 3), note="N equals K, and the logits are integers")
    yield Case(_generate_extreme_logits(rng), note=EXTREME_NOTE)


@softmax.verify
def _(answer: Array, Z: Array) -> str | None:
    """Identify a wrong normalization axis from the output's sums, regardless of any logit shift."""
    Y = np.asarray(answer)
    if Y.shape != Z.shape:
        return ""
    if softmax.tolerance.is_equal(Y, activations.softmax(Z)):
        return None
    if np.allclose(Y.sum(axis=1), 1):
        return ""
    if not Y.any(axis=1).all():  # with an all-zero row, the sums do not identify the axis
        return ""
    if np.isclose(Y.sum(), 1):
        return "whole_array"
    return "wrong_axis" if np.allclose(Y.sum(axis=0), 1) else ""


def _normalize_rows(E: Array, axis: int | None = 1) -> Array:
    return E / E.sum(axis=axis, keepdims=True)


def _subtract_row_max(Z: Array) -> Array:
    return Z - Z.max(axis=1, keepdims=True)


softmax.mistake(
    "no_shift",
    "The exponentials overflow or vanish. First subtract each row's largest logit.",
    lambda Z: _normalize_rows(np.exp(Z)),
)
softmax.mistake(
    "one_shift_for_all",
    "It is right until the logits are extreme. Shift each row by its own maximum: with any other "
    "shift, a row's exponentials can overflow, or all round to 0.",
    lambda Z: _normalize_rows(np.exp(Z - Z.max())),
    only_when=EXTREME_NOTE,
)
softmax.mistake(
    "wrong_axis",
    "Your columns sum to 1. Each row is an example: work along `axis=1`.",
    lambda Z: activations.softmax(Z.T).T,
)
softmax.mistake(
    "whole_array",
    "Your whole array sums to 1. Each row must: sum along `axis=1`.",
    lambda Z: _normalize_rows(np.exp(Z - Z.max()), None),
)
softmax.mistake(
    "no_keepdims",
    "A vector of shape (N,) broadcasts along the columns of an (N, K) array, not its rows. Use "
    "`keepdims=True` in both the maximum and the sum.",
    lambda Z: (E := np.exp(Z - Z.max(axis=1))) / E.sum(axis=1),
)
softmax.mistake(
    "no_keepdims_or_shift",
    "Your row sums have shape (N,), which broadcasts along the columns: use `keepdims=True`. You "
    "will also need to subtract each row's maximum.",
    lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1),
)
softmax.mistake(
    "sum_without_keepdims",
    "Your row sums have shape (N,), which broadcasts along the columns. Use `keepdims=True`.",
    lambda Z: (E := np.exp(_subtract_row_max(Z))) / E.sum(axis=1),
)
softmax.mistake(
    "top_shifted_alone",
    "You shift the top of the fraction but not the sum. Shift both alike.",
    lambda Z: np.exp(_subtract_row_max(Z)) / np.exp(Z).sum(axis=1, keepdims=True),
)
softmax.mistake(
    "bottom_shifted_alone",
    "You shift the sum but not the top of the fraction. Shift both alike.",
    lambda Z: np.exp(Z) / np.exp(_subtract_row_max(Z)).sum(axis=1, keepdims=True),
)
softmax.mistake(
    "not_normalised",
    "Those are the powers. Now divide each row by its sum.",
    lambda Z: np.exp(_subtract_row_max(Z)),
)
softmax.mistake(
    "log_softmax",
    "Those are log-probabilities. Exponentiate them.",
    lambda Z: activations.log_softmax(Z),
)
softmax.mistake(
    "separate_sigmoids",
    "You apply σ to each logit separately. Softmax divides each exponential by the row's sum.",
    lambda Z: activations.sigmoid(Z),
)
softmax.mistake(
    "normalized_sigmoids",
    "You normalize the sigmoids of the logits. Softmax normalizes their exponentials.",
    lambda Z: _normalize_rows(activations.sigmoid(Z)),
)
softmax.mistake(
    "no_exponential",
    "You divide the logits by their sum. Exponentiate them first.",
    lambda Z: _normalize_rows(Z),
)
softmax.mistake(
    "shifted_by_columns",
    "Each column is shifted by its own maximum, which changes the probabilities. Shift each row.",
    lambda Z: activations.softmax(Z - Z.max(axis=0)),
)
softmax.mistake(
    "divided_by_maximum",
    "You divide the logits by their maximum, which changes the probabilities. Subtract it.",
    lambda Z: activations.softmax(Z / Z.max(axis=1, keepdims=True)),
)
softmax.mistake(
    "row_shifts_total_sum",
    "You divide by the sum of the whole array. Each row needs its own sum, along `axis=1`.",
    lambda Z: _normalize_rows(np.exp(_subtract_row_max(Z)), None),
)

softmax_cross_entropy = lesson.exercise(
    "softmax_cross_entropy",
    forbids=(*FITTING, SoftmaxCrossEntropy, activations.log_softmax),
    rtol=1e-5,
    atol=1e-6,
    hints=[
        "For each row you need two numbers: its log-sum-exp, and the logit of its true class. "
        "Shifting the row by its maximum first changes both equally.",
        "Multiplying by the one-hot `T`, entry by entry, and summing along a row picks out that "
        "row's true class.",
    ],
)
softmax_cross_entropy.reference(lambda Z, T: LOSS.value(Z, T))
softmax_cross_entropy.alternative(lambda Z, T: np.logaddexp.reduce(Z, axis=1) - Z[T == 1])


def _generate_targets(rng: Generator, N: int, K: int) -> Array:
    return activations.one_hot(labels(rng, N, K), K)


@softmax_cross_entropy.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K in CASE_SHAPES:
        yield Case(numbers(rng, N, K, scale=1).clip(-2, 2), _generate_targets(rng, N, K))
    yield Case(_generate_extreme_logits(rng), np.eye(4)[[3, 0, 2]], note=EXTREME_NOTE)


def _compute_log_sum_exp(Z: Array) -> Array:
    return np.asarray(np.log(np.exp(Z).sum(axis=1)))


softmax_cross_entropy.mistake(
    "no_shift",
    "The exponentials overflow or vanish. First subtract each row's largest logit.",
    lambda Z, T: _compute_log_sum_exp(Z) - Z[T == 1],
)
softmax_cross_entropy.mistake(
    "log_of_softmax",
    "It is right until the logits are extreme, where a probability rounds to 0 and no epsilon can "
    "restore it. Work from the logits, with each row shifted by its own maximum.",
    lambda Z, T: -np.sum(T * np.log(activations.softmax(Z)), axis=1),
    only_when=EXTREME_NOTE,
)
softmax_cross_entropy.mistake(
    "shift_not_undone",
    "Each loss is short by its row's maximum. Add the shift back, or shift the true logit too.",
    lambda Z, T: _compute_log_sum_exp(_subtract_row_max(Z)) - Z[T == 1],
)
softmax_cross_entropy.mistake(
    "negative_loss",
    "That is log y. The loss is −log y, never below 0.",
    lambda Z, T: -LOSS.value(Z, T),
)
softmax_cross_entropy.mistake(
    "mean_taken",
    "That is the mean. Return one loss for each example.",
    lambda Z, T: LOSS.value(Z, T).mean(),
)
softmax_cross_entropy.mistake(
    "mean_over_classes",
    "It is K times too small. Sum over the classes; do not average them.",
    lambda Z, T: LOSS.value(Z, T) / Z.shape[1],
)
softmax_cross_entropy.mistake(
    "classes_not_summed",
    "You have one term for each class. Sum each row, to get shape (N,).",
    lambda Z, T: -T * activations.log_softmax(Z),
)
softmax_cross_entropy.mistake(
    "true_logits_of_all_rows",
    "Each loss subtracts the true logits of all the rows together. That sum needs `axis=1`.",
    lambda Z, T: LOSS.value(Z, T) + Z[T == 1] - np.sum(T * Z),
)
softmax_cross_entropy.mistake(
    "no_logarithm",
    "You add up the powers, but never take the logarithm of their sum.",
    lambda Z, T: np.exp(_subtract_row_max(Z)).sum(axis=1) - _subtract_row_max(Z)[T == 1],
)
softmax_cross_entropy.mistake(
    "no_true_logit",
    "That is the log-sum-exp alone. Subtract the logit of the true class.",
    lambda Z, T: LOSS.value(Z, T) + Z[T == 1],
)
softmax_cross_entropy.mistake(
    "shift_undone_twice",
    "Each loss is too large by its row's maximum. Add the shift back or shift the true logit, but "
    "not both.",
    lambda Z, T: LOSS.value(Z, T) + Z.max(axis=1),
)

BROADCAST_MESSAGE = (
    "Your result is (N, N): an (N, 1) column and an (N,) array were broadcast together. Give all "
    "the terms the shape (N,) before you combine them: `[:, 0]` flattens a column."
)
softmax_cross_entropy.mistake(
    "shift_is_a_column",
    BROADCAST_MESSAGE,
    lambda Z, T: (
        Z.max(axis=1, keepdims=True) + _compute_log_sum_exp(_subtract_row_max(Z)) - Z[T == 1]
    ),
)
softmax_cross_entropy.mistake(
    "log_sum_exp_is_a_column",
    BROADCAST_MESSAGE,
    lambda Z, T: np.logaddexp.reduce(Z, axis=1, keepdims=True) - Z[T == 1],
)
softmax_cross_entropy.mistake(
    "binary_cross_entropies",
    "You add a binary cross-entropy for each class, with a term for 1 − T. The softmax loss is "
    "−log of the true class's probability alone.",
    lambda Z, T: -np.log(np.where(T == 1, Y := activations.softmax(Z), 1 - Y)).sum(axis=1),
)
softmax_cross_entropy.mistake(
    "separate_sigmoids",
    "That is the sum of K separate logistic losses. Use the softmax of each row.",
    lambda Z, T: np.sum(np.logaddexp(0, Z) - T * Z, axis=1),
)
softmax_cross_entropy.mistake(
    "softmax_twice",
    "Softmax is applied twice. The log-sum-exp takes the logits, not probabilities.",
    lambda Z, T: LOSS.value(activations.softmax(Z), T),
)
softmax_cross_entropy.mistake(
    "logits_as_log_probabilities",
    "The logits are used as log-probabilities, as PyTorch's `NLLLoss` does. Add each row's "
    "log-sum-exp.",
    lambda Z, T: -Z[T == 1],
)
softmax_cross_entropy.mistake(
    "logits_as_probabilities",
    "The logits are used as probabilities. Apply softmax before the logarithm.",
    lambda Z, T: -np.sum(T * np.log(Z), axis=1),
)
softmax_cross_entropy.mistake(
    "softmax_over_examples",
    "Your probabilities sum to 1 over the examples. Normalize each row, along `axis=1`.",
    lambda Z, T: -activations.log_softmax(Z.T).T[T == 1],
)
softmax_cross_entropy.mistake(
    "predicted_class",
    "You use the probability of the predicted class. Use that of the true class.",
    lambda Z, T: _compute_log_sum_exp(_subtract_row_max(Z)),
)
softmax_cross_entropy.mistake(
    "label_smoothing",
    "The targets are smoothed by 0.1. Use the one-hot `T` as it is.",
    lambda Z, T: -np.sum((0.9 * T + 0.1 / Z.shape[1]) * activations.log_softmax(Z), axis=1),
)

softmax_gradient = lesson.exercise(
    "softmax_gradient",
    points=3,
    returns=("dW", "db"),
    forbids=(*FITTING, SoftmaxCrossEntropy),
    hints=[
        "The slope of log(u) is 1/u times the slope of u. Here u is the sum of the powers, and "
        "only one of them changes with the logit that you differentiate by.",
        "Compute the logits (N, K), then the probabilities `Y`, then the differences from `T`.",
        "Those differences are (N, K) and `X` is (N, D). Which product of the two sums over N and "
        "leaves (K, D)? For `db`, average over the examples only.",
    ],
)
softmax_gradient.reference(lambda X, T, W, b: Objective(X, T, LOSS).gradient(W, b))


@softmax_gradient.alternative
def _(X: Array, T: Array, W: Array, b: Array) -> ArrayPair:
    dZ = [activations.softmax(W @ x + b) - t for x, t in zip(X, T)]
    return np.mean([np.outer(*pair) for pair in zip(dZ, X)], axis=0), np.mean(dZ, axis=0)


@softmax_gradient.cases
def _(rng: Generator) -> Iterator[Case]:
    def make_case(N: int, D: int, K: int, input_scale: int = 1, note: str = "") -> Case:
        X, W = input_scale * numbers(rng, N, D, scale=1), numbers(rng, K, D, scale=1)
        return Case(X, _generate_targets(rng, N, K), W, numbers(rng, K, scale=1), note=note)

    for shape in [(4, 2, 3), (5, 3, 2), (13, 4, 6), (6, 1, 3)]:
        yield make_case(*shape)
    yield make_case(1, 2, 3, note="there is one example")
    yield make_case(5, 2, 3, input_scale=2000, note=EXTREME_NOTE)


def _make_from_residuals(formula: Callable[[Array, Array], ArrayPair]) -> Callable[..., ArrayPair]:
    """`formula` receives X and the residuals Y − T."""
    return lambda X, T, W, b: formula(X, LOSS.derivative(X @ W.T + b, T))


softmax_gradient.mistake(
    "transposed",
    "`dW` is (D, K). It must have the shape of `W`, with a row for each class.",
    _make_from_residuals(lambda X, R: (X.T @ R / len(X), R.mean(axis=0))),
)
softmax_gradient.mistake(
    "sum_for_mean",
    "It is N times too large: you summed over the examples; the cost is their mean.",
    _make_from_residuals(lambda X, R: (R.T @ X, R.sum(axis=0))),
)
softmax_gradient.mistake(
    "residual_sign",
    "The sign is reversed: the slope is y − t, not t − y.",
    _make_from_residuals(lambda X, R: (-R.T @ X / len(X), -R.mean(axis=0))),
)
softmax_gradient.mistake(
    "bias_over_everything",
    "You added up the bias's slopes over the classes too, which always gives 0. Each class has its "
    "own bias: average along `axis=0`.",
    _make_from_residuals(lambda X, R: (R.T @ X / len(X), R.mean())),
)
softmax_gradient.mistake(
    "bias_over_classes",
    "`db` adds up along each row, which always gives 0. Average over the examples: `axis=0`.",
    _make_from_residuals(lambda X, R: (R.T @ X / len(X), R.mean(axis=1))),
)
softmax_gradient.mistake(
    "no_softmax",
    "That is the gradient of least squares. Here Y is the softmax of the logits.",
    lambda X, T, W, b: Objective(X, T).gradient(W, b),
)
softmax_gradient.mistake(
    "no_bias",
    "Your logits leave out the biases `b`.",
    lambda X, T, W, b: Objective(X, T, LOSS).gradient(W, 0 * b),
)
softmax_gradient.mistake(
    "divided_by_K",
    "You divide by K, the number of classes. The mean is over the N examples.",
    _make_from_residuals(lambda X, R: (R.T @ X / R.shape[1], R.sum(axis=0) / R.shape[1])),
)
softmax_gradient.mistake(
    "divided_by_D",
    "You divide by D, the number of features. The mean is over the N examples.",
    _make_from_residuals(lambda X, R: (R.T @ X / X.shape[1], R.sum(axis=0) / X.shape[1])),
)


def _make_with_activation(activation: Callable[[Array], Array]) -> Callable[..., ArrayPair]:
    def compute_answer(X: Array, T: Array, W: Array, b: Array) -> ArrayPair:
        R = activation(X @ W.T + b) - T
        return R.T @ X / len(X), R.mean(axis=0)

    return compute_answer


softmax_gradient.mistake(
    "softmax_over_examples",
    "Your probabilities sum to 1 over the examples, not the classes. Softmax works on rows, so "
    "hand it logits of shape (N, K).",
    _make_with_activation(lambda Z: activations.softmax(Z.T).T),
)
softmax_gradient.mistake(
    "separate_sigmoids",
    "You apply σ to each logit by itself. Here Y is the softmax of each row.",
    _make_with_activation(activations.sigmoid),
)
softmax_gradient.mistake(
    "sigmoid_derivative",
    "There is an extra factor Y(1 − Y). With the cross-entropy, the derivative with respect to "
    "the logits is just Y − T.",
    lambda X, T, W, b: _make_with_activation(
        lambda Z: T + ((Y := activations.softmax(Z)) - T) * Y * (1 - Y)
    )(X, T, W, b),
)
softmax_gradient.mistake(
    "hard_predictions",
    "You use one-hot predictions, as the perceptron does. The gradient needs the probabilities.",
    _make_with_activation(lambda Z: np.eye(Z.shape[1])[Z.argmax(axis=1)]),
)
softmax_gradient.mistake(
    "true_class_only",
    "Only the true class gets a gradient. Every class has one: Y − T in full.",
    lambda X, T, W, b: _make_from_residuals(
        lambda X, R: ((R * T).T @ X / len(X), (R * T).mean(axis=0))
    )(X, T, W, b),
)
softmax_gradient.mistake(
    "softmax_over_everything",
    "Your probabilities sum to 1 over the whole array. Normalize each row.",
    _make_with_activation(lambda Z: _normalize_rows(np.exp(Z - Z.max()), None)),
)
softmax_gradient.mistake(
    "log_probabilities",
    "You subtract `T` from the log-probabilities. Subtract it from the probabilities.",
    _make_with_activation(activations.log_softmax),
)


lesson.choice(
    "separable_without_penalty",
    right="d",
    a="A correct example still has y below 1 for its class, so its gradient is not 0.",
    b="A convex cost has no local minimum that is not global, but it need not have a minimum at "
    "all. What does doubling W and b do to the loss of a correct example?",
    c="With a small enough step the cost falls every time, so descent never comes back to a point.",
    d="Scaling up W and b keeps the boundaries and makes every right answer more confident, so "
    "the cost has no minimum. As with two classes, a penalty gives it one.",
)

lesson.written("softmax_or_separate_sigmoids")

lesson.choice(
    "blank_image",
    right="b",
    a="Softmax has no output for that. Its K probabilities always sum to 1.",
    b="With x = 0 the logits are just the biases. Softmax must share all the probability among the "
    "ten digits, so it can favour one even for an input that is no digit at all.",
    c="That needs ten equal logits. What is left of Wx + b when x is zero?",
    d="Class numbers are only names. The model does not know that the digit 0 means nothing.",
)

logistic_as_softmax = lesson.exercise(
    "logistic_as_softmax",
    returns=("W", "biases"),
    hints=[
        "Two conditions fix the rows: row 1 minus row 0 is `w`, and row 1 plus row 0 is zero.",
        "Solve those two equations, and likewise for the biases. `np.array([first, second])` "
        "stacks two vectors as rows.",
    ],
)


def _make_with_class_factors(factor0: float, factor1: float) -> Callable[[Array, float], ArrayPair]:
    return lambda w, b: (np.outer([factor0, factor1], w), b * np.array([factor0, factor1]))


logistic_as_softmax.reference(_make_with_class_factors(-0.5, 0.5))


@logistic_as_softmax.alternative
def _(w: Array, b: float) -> tuple[Array, list[float]]:
    W = np.vstack([np.zeros(len(w)), w])
    return W - W.mean(axis=0), [-b / 2, b / 2]


@logistic_as_softmax.cases
def _(rng: Generator) -> Iterator[Case]:
    for D in (3, 1, 5):
        yield Case(numbers(rng, D), number(rng))


logistic_as_softmax.mistake(
    "first_row_zero",
    "These give the right probabilities, but the rows must also sum to zero.",
    _make_with_class_factors(0, 1),
)
logistic_as_softmax.mistake(
    "not_halved",
    "Your rows differ by 2w, so every score is doubled. They must differ by w.",
    _make_with_class_factors(-1, 1),
)
logistic_as_softmax.mistake(
    "classes_swapped",
    "The classes are swapped: w is row 1 minus row 0.",
    _make_with_class_factors(0.5, -0.5),
)
logistic_as_softmax.mistake(
    "transposed",
    "Your classes are columns. `W` has a row for each.",
    lambda w, b: (np.column_stack([-w, w]) / 2, np.array([-b, b]) / 2),
)
logistic_as_softmax.mistake(
    "bias_not_halved",
    "The weights are right, but your biases differ by 2b. Share out b as you did w.",
    lambda w, b: (np.array([-w, w]) / 2, np.array([-b, b])),
)
logistic_as_softmax.mistake(
    "equal_rows",
    "Your two rows are equal, so both classes get ½. Row 1 minus row 0 must be w.",
    _make_with_class_factors(0.5, 0.5),
)
logistic_as_softmax.mistake(
    "swapped_and_not_halved",
    "Your row 1 minus row 0 is −2w. It must be w.",
    _make_with_class_factors(1, -1),
)
logistic_as_softmax.mistake(
    "second_row_zero",
    "Row 1 is zero. The two rows must sum to zero, with row 1 minus row 0 equal to w.",
    _make_with_class_factors(-1, 0),
)

lesson.number(
    "matching_softmax_lambda",
    0.12,
    "Softmax at λ matches logistic regression at λ/2, so it needs twice the λ: its two half-sized "
    "rows have only half the squared length of w.",
    wrong={
        0.03: "That is the conversion in the other direction. Which of the two models has the "
        "smaller sum of squared weights, and so needs the larger λ?",
        0.06: "The losses agree, but the penalties do not: compare ‖w‖² with ‖w/2‖² + ‖−w/2‖².",
        0.24: "Halving a row quarters its squared length, but there are two rows.",
    },
)

accuracy_when_sure = lesson.exercise(
    "accuracy_when_sure",
    returns=("answered", "accuracy"),
    hints=[
        "Each row of `Y` gives you two things: its largest probability, and the column where that "
        "is. Both go along `axis=1`.",
        "Make an array of True and False for the rows that are confident enough. Its mean is one "
        "result, and it can index the rows that count towards the other.",
    ],
)


def _compute_coverage_and_accuracy(Y: Array, t: Array, is_confident: Array) -> tuple[float, float]:
    return float(is_confident.mean()), float(
        np.sum(is_confident & (Y.argmax(axis=1) == t)) / is_confident.sum()
    )


@accuracy_when_sure.reference
def _score_confident_rows(Y: Array, t: Array, level: float) -> tuple[float, float]:
    return _compute_coverage_and_accuracy(Y, t, Y.max(axis=1) >= level)


@accuracy_when_sure.alternative
def _(Y: Array, t: Array, level: float) -> tuple[float, float]:
    is_correct = [y[label] == max(y) for y, label in zip(Y, t) if max(y) >= level]
    return len(is_correct) / len(t), sum(is_correct) / len(is_correct)


@accuracy_when_sure.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K, level in [(30, 4, 0.7), (5, 3, 0.6), (50, 6, 0.4), (12, 2, 0.0)]:
        Y = activations.softmax(rng.normal(scale=2, size=(N, K)))
        Y[0] = activations.softmax(3 * rng.permutation(K))  # at least one row reaches `level`
        yield Case(Y, np.array([rng.choice(K, p=y) for y in Y]), level)
    Y = np.array([[0.75, 0.25], [0.1, 0.9], [0.6, 0.4]])
    yield Case(Y, np.array([0, 0, 0]), 0.75, note="a probability equals the level")


accuracy_when_sure.mistake(
    "accuracy_of_all",
    "Your accuracy covers every example. Keep only the answered ones.",
    lambda Y, t, level: (_score_confident_rows(Y, t, level)[0], _score_confident_rows(Y, t, 0)[1]),
)
accuracy_when_sure.mistake(
    "divided_by_N",
    "You divided the right answers by N. Divide by the number answered.",
    lambda Y, t, level: tuple(np.cumprod(_score_confident_rows(Y, t, level))),
)
accuracy_when_sure.mistake(
    "count_for_fraction",
    "That is the number of examples answered. Return it as a fraction of N.",
    lambda Y, t, level: tuple(np.multiply(_score_confident_rows(Y, t, level), [len(t), 1])),
)
accuracy_when_sure.mistake(
    "peeks_at_the_target",
    "You chose the examples by the probability of the true class, which a model in use cannot "
    "know. Go by the largest probability in the row.",
    lambda Y, t, level: _compute_coverage_and_accuracy(Y, t, Y[np.arange(len(t)), t] >= level),
)
accuracy_when_sure.mistake(
    "strict_level",
    "A probability equal to `level` is enough: use ≥, not >.",
    lambda Y, t, level: _compute_coverage_and_accuracy(Y, t, Y.max(axis=1) > level),
)
accuracy_when_sure.mistake(
    "results_swapped",
    "Return the fraction answered first.",
    lambda Y, t, level: _score_confident_rows(Y, t, level)[::-1],
)
accuracy_when_sure.mistake(
    "right_answers_of_all",
    "You count the right answers among all the examples, but divide by the number answered. Count "
    "only those that were answered.",
    lambda Y, t, level: (
        (is_confident := Y.max(1) >= level).mean(),
        np.sum(Y.argmax(1) == t) / is_confident.sum(),
    ),
)
accuracy_when_sure.mistake(
    "never_right",
    "No answer ever counts as right. Compare `t` with the class, from `argmax`, and not with its "
    "probability, from `max`.",
    lambda Y, t, level: (_score_confident_rows(Y, t, level)[0], 0.0),
)
accuracy_when_sure.mistake(
    "class_against_level",
    "You compare the class number, from `argmax`, with `level`. Use its probability, from `max`.",
    lambda Y, t, level: _compute_coverage_and_accuracy(Y, t, Y.argmax(axis=1) >= level),
)
accuracy_when_sure.mistake(
    "margin_for_confidence",
    "You compare the difference between the two largest probabilities with `level`. Use the "
    "largest itself.",
    lambda Y, t, level: _compute_coverage_and_accuracy(
        Y, t, np.ptp(np.sort(Y)[:, -2:], axis=1) >= level
    ),
)
accuracy_when_sure.mistake(
    "mean_confidence",
    "The second result is the mean confidence. Return the fraction of the answers that are right.",
    lambda Y, t, level: (
        (is_confident := Y.max(axis=1) >= level).mean(),
        Y.max(axis=1)[is_confident].mean(),
    ),
)
accuracy_when_sure.mistake(
    "entries_for_rows",
    "You count the probabilities that reach `level`. Count the rows whose largest one does.",
    lambda Y, t, level: (np.mean(level <= Y), _score_confident_rows(Y, t, level)[1]),
)

lesson.choice(
    "which_logits_move",
    right="a",
    a="The slopes y − t are (0.7, −0.8, 0.1), and descent goes against them. The true class is "
    "raised, and each rival is lowered in proportion to the probability that it took.",
    b="The loss mentions only the true class's probability, but that depends on every logit, "
    "through the sum in the denominator.",
    c="The two rivals have the same target, but not the same y. Work out y − t for each.",
    d="That is the direction of the gradient itself. Descent goes the opposite way.",
)

lesson.choice(
    "reader_that_guesses",
    right="d",
    a="Overshooting makes the cost rise or jump about. This one falls at every report.",
    b="An overfitted classifier would do very well on its training images. This one does badly on "
    "them too, and your own classifier had no penalty either.",
    c="Your classifier was good after 100 steps. This one has had 400, and is no better than a "
    "guess on new images: more steps would only memorise more.",
    d="Each call of `rng.permutation` draws a new order, so the labels are random. Descent works, "
    "but all that it can do is memorise a few images. Draw one order, and index both with it.",
)

lesson.added_later("reader_that_guesses", "separable_without_penalty")
