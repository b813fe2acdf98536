from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ..activations import log_softmax, logit, sigmoid, softmax, softplus
from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..losses import LogisticCrossEntropy, LogisticSquaredError, SoftmaxCrossEntropy
from ..model import fit
from ..objective import Objective
from ..optimizers import GradientDescent
from ..regularizers import L2
from .data import SHAPES, labels, number, numbers

lesson = Lesson("11_attempt4_logistic_regression")

Parameters = tuple[Array, float]
LOSS = LogisticCrossEntropy()
CROSS_ENTROPY = (*FITTING, LogisticCrossEntropy, SoftmaxCrossEntropy)
EXTREME_NOTE = "the scores are far from zero"

logistic_cross_entropy = lesson.exercise(
    "logistic_cross_entropy",
    forbids=(*CROSS_ENTROPY, softplus, log_softmax),
    rtol=1e-5,
    atol=1e-6,
    hints=[
        "Put the factors t and 1 − t in front of your two terms. You never need to compute y.",
        "Since 1 = e⁰, each of its two logarithms is the log of a sum of two exponentials. "
        "`np.logaddexp` works on whole arrays.",
    ],
)
logistic_cross_entropy.reference(lambda z, t: LOSS.value(z, t))
logistic_cross_entropy.alternative(lambda z, t: np.logaddexp(0, z) - t * z)
logistic_cross_entropy.alternative(lambda z, t: np.logaddexp(0, np.where(t == 1, -z, z)))


@logistic_cross_entropy.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 2, 15):
        yield Case(numbers(rng, N).clip(-4.5, 4.5), labels(rng, N))
    yield Case(np.array([number(rng)]), np.array([1]), note="there is one example")
    for magnitude in (rng.integers(45, 60), rng.integers(800, 1000)):
        yield Case(
            magnitude * np.array([-1.0, 1, -1, 1]), np.array([1, 1, 0, 0]), note=EXTREME_NOTE
        )


def _compute_loss_from_probability(y: Array, t: Array, epsilon: float = 0.0) -> Array:
    return np.asarray(-t * np.log(y + epsilon) - (1 - t) * np.log(1 - y + epsilon))


logistic_cross_entropy.mistake(
    "log_of_sigmoid",
    "Far from zero σ(z) rounds to exactly 0 or 1, and you then take log 0. Work from z, not y.",
    lambda z, t: _compute_loss_from_probability(sigmoid(z), t),
)
logistic_cross_entropy.mistake(
    "exp_overflows",
    "The formula is right, but e^z overflows for large z. Use `np.logaddexp`.",
    lambda z, t: t * np.log(1 + np.exp(-z)) + (1 - t) * np.log(1 + np.exp(z)),
)
logistic_cross_entropy.mistake(
    "not_exact_far_out",
    "It is right near zero but not far from it, where a wrong score should cost about |z|. An "
    "epsilon or a clip caps the loss, and `np.exp` can overflow. `np.logaddexp` does neither.",
    lambda z, t: _compute_loss_from_probability(sigmoid(z), t, 1e-12),
    only_when=EXTREME_NOTE,
)
logistic_cross_entropy.mistake(
    "targets_swapped",
    "Your loss rewards the wrong class. For t = 1 it must fall as z rises.",
    lambda z, t: LOSS.value(-z, t),
)
logistic_cross_entropy.mistake(
    "negative_loss",
    "Your losses are negative. The minus sign was used up by −log(1/u) = log u.",
    lambda z, t: -LOSS.value(z, t),
)
logistic_cross_entropy.mistake(
    "mean_taken",
    "That is the mean. Return one loss for each example.",
    lambda z, t: LOSS.value(z, t).mean(),
)
logistic_cross_entropy.mistake(
    "one_for_zero",
    "You computed log(e + e^z). `np.logaddexp` takes exponents, and 1 is e⁰.",
    lambda z, t: np.logaddexp(1, (1 - 2 * t) * z),
)
logistic_cross_entropy.mistake(
    "exp_twice",
    "You hand `np.logaddexp` a power of e. It exponentiates for you: pass the exponent.",
    lambda z, t: t * np.logaddexp(0, np.exp(-z)) + (1 - t) * np.logaddexp(0, np.exp(z)),
)
logistic_cross_entropy.mistake(
    "ones_and_powers",
    "You hand `np.logaddexp` the two terms of the sum. It takes their exponents, and 1 is e⁰.",
    lambda z, t: t * np.logaddexp(1, np.exp(-z)) + (1 - t) * np.logaddexp(1, np.exp(z)),
)
logistic_cross_entropy.mistake(
    "log_twice",
    "That is the log of the loss. `np.logaddexp` has already taken the logarithm.",
    lambda z, t: np.log(LOSS.value(z, t)),
)
logistic_cross_entropy.mistake(
    "class_one_only",
    "Examples with t = 0 get no loss. They need the second term, with 1 − t.",
    lambda z, t: t * LOSS.value(z, t),
)
logistic_cross_entropy.mistake(
    "signed_label_formula",
    "That is log(1 + exp(−t·z)), the formula for the labels −1 and +1. Here `t` is 0 or 1, so "
    "class 0 always gets log 2: convert it with `2 * t - 1`.",
    lambda z, t: np.logaddexp(0, -t * z),
)
logistic_cross_entropy.mistake(
    "scores_as_probabilities",
    "The scores are used as probabilities. `z` holds logits: the probability is σ(z).",
    lambda z, t: _compute_loss_from_probability(z, t),
)
logistic_cross_entropy.mistake(
    "stable_form_without_maximum",
    "The term max(z, 0) is missing from the stable form, max(z, 0) − t·z + log(1 + exp(−|z|)).",
    lambda z, t: np.logaddexp(0, -np.abs(z)) - t * z,
)
logistic_cross_entropy.mistake(
    "stable_form_without_logarithm",
    "The term log(1 + exp(−|z|)) is missing from the stable form, max(z, 0) − t·z + log(1 + "
    "exp(−|z|)).",
    lambda z, t: np.maximum(z, 0) - t * z,
)
logistic_cross_entropy.mistake(
    "stable_form_without_absolute",
    "The stable form needs −|z| in its exponent: max(z, 0) − t·z + log(1 + exp(−|z|)).",
    lambda z, t: np.maximum(z, 0) - t * z + np.logaddexp(0, -z),
)

logistic_gradient = lesson.exercise(
    "logistic_gradient",
    returns=("dw", "db"),
    forbids=CROSS_ENTROPY,
    hints=[
        "Go forwards first: the scores z, then the probabilities y, then the differences y − t.",
        "From there it is the gradient of notebook 1: each weight pairs y − t with its own column "
        "of `X`, and everything is a mean over the N examples.",
    ],
)


@logistic_gradient.reference
def _compute_gradient(X: Array, t: Array, w: Array, b: float) -> tuple[Array, Array | float]:
    return Objective(X, t, LOSS).gradient(w, b)


@logistic_gradient.alternative
def _(X: Array, t: Array, w: Array, b: float) -> Parameters:
    dz = 0.5 * (1 + np.tanh((X @ w + b) / 2)) - t
    return np.mean(dz[:, None] * X, axis=0), sum(dz) / len(t)


@logistic_gradient.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [*SHAPES, (6, 1)]:
        X = numbers(rng, N, D, scale=1)
        yield Case(X, labels(rng, N), numbers(rng, D, scale=0.7), number(rng))
    X = np.array([[30.0, 20], [-40, -10], [10, 50]])
    yield Case(
        X, np.array([0, 1, 1]), rng.integers(20, 30, 2) * 1.0, number(rng), note=EXTREME_NOTE
    )


def _make_from_derivative(derivative: Callable[[Array, Array], Array]) -> Callable[..., Parameters]:
    """The gradient of a cost whose loss has this ∂L/∂z."""

    def compute_answer(X: Array, t: Array, w: Array, b: float) -> Parameters:
        dz = derivative(X @ w + b, t)
        return X.T @ dz / len(t), dz.mean()

    return compute_answer


def _compute_unsimplified_derivative(z: Array, t: Array) -> Array:
    y = sigmoid(z)
    return np.asarray((-t / y + (1 - t) / (1 - y)) * y * (1 - y))


logistic_gradient.mistake(
    "no_sigmoid",
    "That is the gradient of linear regression. Here y is σ(z), not z.",
    _make_from_derivative(lambda z, t: z - t),
)
logistic_gradient.mistake(
    "sigma_prime_kept",
    "That is the gradient of attempt 3. The factor y(1 − y) has cancelled.",
    _make_from_derivative(LogisticSquaredError().derivative),
)
logistic_gradient.mistake(
    "residual_sign",
    "The sign is reversed: the derivative is y − t, not t − y.",
    _make_from_derivative(lambda z, t: t - sigmoid(z)),
)
logistic_gradient.mistake(
    "sum_for_mean",
    "It is N times too large: you summed over the examples; the cost is their mean.",
    _make_from_derivative(lambda z, t: len(t) * LOSS.derivative(z, t)),
)
logistic_gradient.mistake(
    "thresholded",
    "You rounded y to a label. The gradient needs the probability σ(z) itself.",
    _make_from_derivative(lambda z, t: 1.0 * (z >= 0) - t),
)
logistic_gradient.mistake(
    "no_bias",
    "Your scores leave out the bias `b`.",
    lambda X, t, w, b: _compute_gradient(X, t, w, 0.0),
)
logistic_gradient.mistake(
    "breaks_far_out",
    "It is right until the scores are extreme. Use the simplified derivative y − t, with no "
    "division by y or 1 − y, and a σ that cannot overflow, such as `ll.sigmoid`.",
    _make_from_derivative(_compute_unsimplified_derivative),
    only_when=EXTREME_NOTE,
)
logistic_gradient.mistake(
    "bias_outside_sigmoid",
    "You add `b` after σ. It is part of the score, so it goes inside.",
    lambda X, t, w, b: _make_from_derivative(lambda z, t: sigmoid(z) + b - t)(X, t, w, 0.0),
)
logistic_gradient.mistake(
    "sigmoid_mirrored",
    "Your y is σ(−z), the probability of class 0. σ(z) has e^(−z) in it.",
    _make_from_derivative(lambda z, t: sigmoid(-z) - t),
)
logistic_gradient.mistake(
    "target_inside_sigmoid",
    "You take σ(z − t). Apply σ to the score first, then subtract the target.",
    _make_from_derivative(lambda z, t: sigmoid(z - t)),
)
logistic_gradient.mistake(
    "signed_label_formula",
    "That is the gradient for the labels −1 and +1, −t·σ(−t·z), so class 0 contributes nothing. "
    "Here `t` is 0 or 1: use y − t.",
    _make_from_derivative(lambda z, t: -t * sigmoid(-t * z)),
)
logistic_gradient.mistake(
    "softmax_over_examples",
    "Your y is a softmax over the examples. Apply σ to each score separately.",
    _make_from_derivative(lambda z, t: softmax(z) - t),
)

train_logistic = lesson.exercise(
    "train_logistic",
    points=3,
    returns=("w", "b"),
    hints=[
        "Start with one zero weight for each column of `X`. In each step, get both derivatives "
        "from your `logistic_gradient` before you change either parameter.",
        "The penalty (λ/2)‖w‖² adds λw to the gradient of the weights, and nothing to the bias's.",
    ],
)


@train_logistic.reference
def _train_logistic(X: Array, t: Array, lam: float, learning_rate: float, steps: int) -> Parameters:
    optimizer = GradientDescent(learning_rate, steps, warn=False)
    model = fit(X, t, loss=LOSS, regularizer=L2(lam), optimizer=optimizer)
    return model.w, float(model.b)


@train_logistic.cases
def _(rng: Generator) -> Iterator[Case]:
    runs = [(7, 2, 0.1, 0.5, 12), (5, 3, 0.3, 0.2, 2), (13, 4, 0.0, 0.3, 25), (3, 1, 0.2, 0.4, 1)]
    for N, D, lam, learning_rate, steps in runs:
        yield Case(numbers(rng, N, D, scale=1), labels(rng, N), lam, learning_rate, steps)


def _descend_with_penalty(
    X: Array,
    t: Array,
    lam: float,
    learning_rate: float,
    steps: int,
    bias_lam: float = 0.0,
    sequential: bool = False,
    penalty: Callable[[Array], Array] = lambda w: w,
) -> Parameters:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        dw, db = _compute_gradient(X, t, w, b)
        w = w - learning_rate * (dw + lam * penalty(w))
        db = _compute_gradient(X, t, w, b)[1] if sequential else db
        b = (1 - learning_rate * bias_lam) * b - learning_rate * float(db)
    return w, b


train_logistic.alternative(_descend_with_penalty)
train_logistic.mistake(
    "no_penalty",
    "`lam` has no effect. Add the penalty's gradient, λw.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, 0.0, rate, steps),
)
train_logistic.mistake(
    "bias_penalised",
    "You shrink the bias too. Only `w` is penalized.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, steps, bias_lam=lam),
)
train_logistic.mistake(
    "penalty_doubled",
    "The gradient of (λ/2)‖w‖² is λw, and you used 2λw.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, 2 * lam, rate, steps),
)
train_logistic.mistake(
    "penalty_over_N",
    "You divided the penalty by N. Only the losses are averaged.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam / len(t), rate, steps),
)
train_logistic.mistake(
    "penalty_sign",
    "Your penalty pushes the weights outwards. Subtract α(dw + λw), with parentheses.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, -lam, rate, steps),
)
train_logistic.mistake(
    "penalty_without_rate",
    "The learning rate must multiply the penalty's gradient as well.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam / rate, rate, steps),
)
train_logistic.mistake(
    "updated_in_turn",
    "You took the bias's derivative after moving `w`. Take both, then move both.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, steps, sequential=True),
)
train_logistic.mistake(
    "penalty_outside_brackets",
    "Each step adds λw to the weights. It belongs inside the parentheses: subtract α(dw + λw).",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, -lam / rate, rate, steps),
)
train_logistic.mistake(
    "penalty_halved",
    "The gradient of (λ/2)‖w‖² is λw: the ½ cancels the 2 from the square.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam / 2, rate, steps),
)
train_logistic.mistake(
    "penalty_value",
    "You add the penalty itself, (λ/2)‖w‖², to `dw`. Add its gradient, λw.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(
        X, t, lam, rate, steps, penalty=lambda w: w @ w / 2
    ),
)
train_logistic.mistake(
    "one_step",
    "That is the result of one update. Is the `return` inside the loop, or the update outside it?",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, 1),
)
train_logistic.mistake(
    "step_short",
    "You make one update too few. There should be `steps`.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, steps - 1),
)
train_logistic.mistake(
    "step_over",
    "You make one update too many. There should be `steps`.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, steps + 1),
)
train_logistic.mistake(
    "uphill",
    "You step along the gradient, which is uphill. Subtract it.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, -rate, steps),
)


def _descend_in_batches(
    X: Array,
    t: Array,
    lam: float,
    rate: float,
    steps: int,
    batches: Array | None = None,
    activation: Callable[[Array], Array] = sigmoid,
) -> Parameters:
    """Each step makes one update for each row of `batches`; by default, one for all examples."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        for rows in [np.arange(len(t))] if batches is None else batches:
            dz = activation(X[rows] @ w + b) - t[rows]
            w, b = w - rate * (X[rows].T @ dz / len(rows) + lam * w), b - rate * dz.mean()
    return w, b


train_logistic.mistake(
    "per_example_updates",
    "The parameters are updated after each example, which is stochastic gradient descent. Make "
    "one update in each step, from the mean gradient over all the examples.",
    lambda X, t, lam, rate, steps: _descend_in_batches(
        X, t, lam, rate, steps, np.arange(len(t))[:, None]
    ),
)
train_logistic.mistake(
    "thresholded",
    "The gradient uses 0/1 predictions, as the perceptron does. It needs the probabilities σ(z).",
    lambda X, t, lam, rate, steps: _descend_in_batches(
        X, t, lam, rate, steps, activation=lambda z: z >= 0
    ),
)
train_logistic.mistake(
    "thresholded_strictly",
    "The gradient uses rounded 0/1 predictions. It needs the probabilities σ(z).",
    lambda X, t, lam, rate, steps: _descend_in_batches(
        X, t, lam, rate, steps, activation=lambda z: z > 0
    ),
)
train_logistic.mistake(
    "no_sigmoid",
    "That is linear regression. The prediction is σ(z), not z.",
    lambda X, t, lam, rate, steps: _descend_in_batches(
        X, t, lam, rate, steps, activation=lambda z: z
    ),
)
train_logistic.mistake(
    "summed_gradient",
    "The loss's gradient is summed over the examples. Take its mean.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam / len(t), rate * len(t), steps),
)
train_logistic.mistake(
    "absolute_penalty",
    "That is an L1 penalty, with λ·sign(w). The gradient of (λ/2)‖w‖² is λw.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(X, t, lam, rate, steps, penalty=np.sign),
)
train_logistic.mistake(
    "first_weight_skipped",
    "The first weight is not penalized, as if it were the bias. Here the bias is `b`.",
    lambda X, t, lam, rate, steps: _descend_with_penalty(
        X, t, lam, rate, steps, penalty=lambda w: np.append(0, w[1:])
    ),
)

measure_penalty_benefit = lesson.exercise(
    "measure_penalty_benefit",
    points=3,
    returns=("lam", "penalized_loss", "unpenalized_loss"),
    forbids=(),
    hints=[
        "Give each set one job. Which set determines the scaling and the weights, which selects λ, "
        "and which is left to estimate the loss on new data?",
        "Learn the scaling from the training inputs, and train one model for each λ and one for "
        "λ = 0. Select by the mean of `logistic_cross_entropy` on the validation set. Report both "
        "losses on the test set, without the penalty term.",
    ],
)

Split = tuple[Array, Array]
PenaltyResult = tuple[float, float, float]
TRAIN, VALIDATION, TEST = range(3)
PENALTY_RESULT_RTOL = 2e-3


def _compute_log_loss(z: Array, t: Array) -> float:
    return float(LOSS.value(z, t).mean())


def _make_penalty_experiment(
    *,
    scaling_sets: Sequence[int] | None = (TRAIN,),
    selection_set: int = VALIDATION,
    report_set: int = TEST,
    selection_metric: Callable[[Array, Array], float] = _compute_log_loss,
    includes_penalty: bool = False,
    ddof: int = 0,
    refit_scaling_sets: Sequence[int] = (),
) -> Callable[..., PenaltyResult]:
    """Return an implementation of the experiment. Only the last two parameters leave it valid.

    An empty `scaling_sets` standardizes each set by its own statistics, and None disables scaling.
    With `refit_scaling_sets`, the reported models are trained on the training and validation sets
    together, standardized by the statistics of the sets that it lists.
    """

    def run_experiment(
        train: Split, validation: Split, test: Split, lams: list[float], steps: int
    ) -> PenaltyResult:
        sets, fitting_set, source_sets = [train, validation, test], train, scaling_sets

        def standardize_inputs(X: Array) -> Array:
            if source_sets is None:
                return X
            rows = np.vstack([sets[index][0] for index in source_sets]) if source_sets else X
            return np.asarray((X - rows.mean(axis=0)) / rows.std(axis=0, ddof=ddof))

        def evaluate_penalty(
            lam: float, set_index: int, metric: Callable[[Array, Array], float]
        ) -> float:
            (X_train, t_train), (X, t) = fitting_set, sets[set_index]
            w, b = _descend_in_batches(standardize_inputs(X_train), t_train, lam, 1.0, steps)
            penalty = float(lam / 2 * w @ w) if includes_penalty else 0.0
            return metric(standardize_inputs(X) @ w + b, t) + penalty

        best_lam = min(lams, key=lambda lam: evaluate_penalty(lam, selection_set, selection_metric))
        if refit_scaling_sets:
            fitting_set = np.vstack([train[0], validation[0]]), np.append(train[1], validation[1])
            source_sets = refit_scaling_sets
        penalized_loss, unpenalized_loss = (
            evaluate_penalty(lam, report_set, _compute_log_loss) for lam in (best_lam, 0.0)
        )
        return best_lam, penalized_loss, unpenalized_loss

    return run_experiment


VALID_PENALTY_EXPERIMENTS = [
    _make_penalty_experiment(ddof=ddof, refit_scaling_sets=set_indices)
    for set_indices in [(), (TRAIN, VALIDATION), (TRAIN,)]
    for ddof in (0, 1)
]
measure_penalty_benefit.reference(VALID_PENALTY_EXPERIMENTS[0])
measure_penalty_benefit.alternative(_make_penalty_experiment(ddof=1))
measure_penalty_benefit.alternative(
    _make_penalty_experiment(refit_scaling_sets=(TRAIN, VALIDATION))
)


@measure_penalty_benefit.verify
def _(output: Any, *args: Any) -> str | None:
    actual = np.array([np.asarray(part).item() for part in output], dtype=float)
    is_valid = actual.shape == (3,) and any(
        np.allclose(actual, run_experiment(*args), rtol=PENALTY_RESULT_RTOL, atol=0)
        for run_experiment in VALID_PENALTY_EXPERIMENTS
    )
    return None if is_valid else ""


@measure_penalty_benefit.cases
def _(rng: Generator) -> Iterator[Case]:
    """Label noise favors a large λ, so noise in only one held-out set makes the two disagree.

    A noisy validation set contains the training inputs, perturbed and with the opposite labels.
    Cross-validation on both sets then selects the same λ as the validation set does.
    """

    def make_split(N: int, D: int, flipped_count: int = 0, scale: float = 1) -> Split:
        t = rng.permutation(np.arange(N) % 2)
        X = scale * (rng.normal(scale=0.4, size=(N, D)) + 2 * t[:, None] - 1)
        t[:flipped_count] = 1 - t[:flipped_count]
        return X, t

    for D, is_validation_noisy, steps in [(2, True, 8), (3, False, 10), (4, True, 6)]:
        train, validation = make_split(8, D), make_split(12, D)
        if is_validation_noisy:
            X = np.vstack([train[0], train[0][:1]])
            validation = X + rng.normal(scale=0.05, size=X.shape), 1 - train[1][np.r_[:8, 0]]
        test = make_split(10, D, 0 if is_validation_noisy else 4, scale=1.5)
        sets = [
            (np.round((X + 3) * 4.0 ** np.arange(D), 2), t) for X, t in (train, validation, test)
        ]
        yield Case(*sets, [0.1, 0.02, 0.5], steps)


measure_penalty_benefit.mistake(
    "selected_on_test",
    "λ is selected on the test set, so its test loss is optimistic. Select on the validation set.",
    _make_penalty_experiment(selection_set=TEST),
)
measure_penalty_benefit.mistake(
    "selected_on_training",
    "That is the smallest λ, which the training loss always favors. Select on the validation set.",
    _make_penalty_experiment(selection_set=TRAIN),
)
measure_penalty_benefit.mistake(
    "selected_by_accuracy",
    "λ is selected by accuracy, which ignores the probabilities. Select by the log loss.",
    _make_penalty_experiment(selection_metric=lambda z, t: float(np.mean((z >= 0) != t))),
)
measure_penalty_benefit.mistake(
    "validation_loss_reported",
    "Those are validation losses, which favor the λ that they selected. Report the test losses.",
    _make_penalty_experiment(report_set=VALIDATION),
)
measure_penalty_benefit.mistake(
    "training_loss_reported",
    "Those are training losses, which say little about new data. Report the test losses.",
    _make_penalty_experiment(report_set=TRAIN),
)
measure_penalty_benefit.mistake(
    "scaled_before_split",
    "The scaling is learned from all three sets, which is data leakage. Use the training set.",
    _make_penalty_experiment(scaling_sets=(TRAIN, VALIDATION, TEST)),
)
measure_penalty_benefit.mistake(
    "scaled_separately",
    "Each set is standardized by its own statistics. Apply the training set's to all three.",
    _make_penalty_experiment(scaling_sets=()),
)
measure_penalty_benefit.mistake(
    "not_standardized",
    "The features are not standardized. Learn the scaling from the training set, and apply it to "
    "all three sets.",
    _make_penalty_experiment(scaling_sets=None),
)
measure_penalty_benefit.mistake(
    "penalty_in_loss",
    "The held-out loss includes the penalty term. The penalty is for training only: evaluate the "
    "mean log loss alone.",
    _make_penalty_experiment(includes_penalty=True),
)

lesson.written("why_attempt_four_works")

posterior_weights = lesson.exercise(
    "posterior_weights",
    returns=("w", "b"),
    hints=[
        "Expand ‖x − μ‖² = ‖x‖² − 2 μ·x + ‖μ‖² for both classes. What multiplies x is `w`; all the "
        "rest is `b`.",
        "Compared with one feature, each μ² becomes a squared length, which is a single number. "
        "The prior of class 0 is what `prior1` leaves over.",
    ],
)


@posterior_weights.reference
def _compute_posterior_weights(
    mean0: Array, mean1: Array, spread: float, prior1: float
) -> Parameters:
    w = (mean1 - mean0) / spread**2
    return w, float(logit(prior1) - w @ (mean0 + mean1) / 2)


@posterior_weights.alternative
def _(mean0: Array, mean1: Array, spread: float, prior1: float) -> tuple[list[float], float]:
    def compute_log_odds(x: Array) -> float:
        squares = np.sum((x - mean0) ** 2) - np.sum((x - mean1) ** 2)
        return float(squares / (2 * spread**2) + np.log(prior1) - np.log(1 - prior1))

    b = compute_log_odds(np.zeros(len(mean0)))
    return [compute_log_odds(e) - b for e in np.eye(len(mean0))], b


@posterior_weights.cases
def _(rng: Generator) -> Iterator[Case]:
    for D, spread, prior1 in [(2, 1.5, 0.2), (3, 0.6, 0.7), (5, 2.5, 0.5), (1, 0.8, 0.35)]:
        yield Case(numbers(rng, D), numbers(rng, D), spread, prior1)


def _make_with_prior_term(term: Callable[[float], float]) -> Callable[..., Parameters]:
    def compute_answer(mean0: Array, mean1: Array, spread: float, prior1: float) -> Parameters:
        w, b = _compute_posterior_weights(mean0, mean1, spread, 0.5)
        return w, b + term(prior1)

    return compute_answer


posterior_weights.mistake(
    "no_prior",
    "The bias leaves out the log of the ratio of the priors.",
    _make_with_prior_term(lambda prior1: 0.0),
)
posterior_weights.mistake(
    "one_prior",
    "You added log p(t = 1) alone. The odds divide by p(t = 0), which is 1 − `prior1`.",
    _make_with_prior_term(np.log),
)
posterior_weights.mistake(
    "priors_upside_down",
    "The ratio of the priors is inverted: class 1 goes on top.",
    _make_with_prior_term(lambda prior1: -float(logit(prior1))),
)
posterior_weights.mistake(
    "spread_not_squared",
    "You divided by `spread`. It is a standard deviation: square it first.",
    lambda mean0, mean1, spread, prior1: _compute_posterior_weights(
        mean0, mean1, spread**0.5, prior1
    ),
)
posterior_weights.mistake(
    "means_swapped",
    "The two means are swapped. `w` points from class 0 towards class 1.",
    lambda mean0, mean1, spread, prior1: _compute_posterior_weights(mean1, mean0, spread, prior1),
)


def _make_with_means_term(
    term: Callable[[Array, Array, float], float],
) -> Callable[..., Parameters]:
    """The posterior, with term(mean0, mean1, spread) as the part of b that the means give."""
    return lambda mean0, mean1, spread, prior1: (
        (mean1 - mean0) / spread**2,
        term(mean0, mean1, spread) + float(logit(prior1)),
    )


posterior_weights.mistake(
    "times_variance",
    "In `b` you multiply by v. To divide by 2v, write `/ (2 * spread**2)`.",
    _make_with_means_term(lambda m0, m1, s: (m0 @ m0 - m1 @ m1) / 2 * s**2),
)
posterior_weights.mistake(
    "no_two",
    "In `b` you divide the squared lengths by v. The 2 of 2v cancels only in `w`.",
    _make_with_means_term(lambda m0, m1, s: (m0 @ m0 - m1 @ m1) / s**2),
)
posterior_weights.mistake(
    "lengths_not_squared",
    "In `b` you use the lengths of the means. It needs their squares.",
    _make_with_means_term(
        lambda m0, m1, s: float(np.linalg.norm(m0) - np.linalg.norm(m1)) / (2 * s**2)
    ),
)
posterior_weights.mistake(
    "squared_distance",
    "In `b` you square the difference of the means. Square first, then subtract.",
    _make_with_means_term(lambda m0, m1, s: (m0 - m1) @ (m0 - m1) / (2 * s**2)),
)
posterior_weights.mistake(
    "squared_sums",
    "In `b` you add up each mean's entries and then square. Square them first.",
    _make_with_means_term(lambda m0, m1, s: (m0.sum() ** 2 - m1.sum() ** 2) / (2 * s**2)),
)
posterior_weights.mistake(
    "lengths_swapped",
    "In `b` the squared lengths are swapped: class 0's comes first.",
    _make_with_means_term(lambda m0, m1, s: (m1 @ m1 - m0 @ m0) / (2 * s**2)),
)


@posterior_weights.mistake(
    "bias_is_a_vector", "You squared the means entry by entry. Add the squares up: `b` is a number."
)
def _(mean0: Array, mean1: Array, spread: float, prior1: float) -> tuple[Array, Array]:
    w = (mean1 - mean0) / spread**2
    return w, logit(prior1) - w * (mean0 + mean1) / 2


posterior_weights.mistake(
    "no_means_term",
    "`b` has no term from the means. It must put the boundary halfway between them when the "
    "priors are equal.",
    _make_with_means_term(lambda mean0, mean1, spread: 0.0),
)
posterior_weights.mistake(
    "prior_not_logged",
    "You add the ratio of the priors. Add its logarithm.",
    _make_with_prior_term(lambda prior: prior / (1 - prior)),
)

alarms_and_misses = lesson.exercise(
    "alarms_and_misses",
    points=1,
    returns=("false_positives", "false_negatives"),
    forbids=(*FITTING, "lecturelib.metrics"),
    hints=[
        "Compare `y` with the threshold to get an array of True and False: the predicted "
        "positives.",
        "`&` combines two such arrays entry by entry, with brackets round each comparison, and "
        "summing the result counts its Trues.",
    ],
)


def _count_errors(is_predicted_positive: Array, t: Array) -> tuple[int, int]:
    return int(np.sum(is_predicted_positive & (t == 0))), int(
        np.sum(~is_predicted_positive & (t == 1))
    )


def _generate_probabilities(rng: Generator, N: int) -> tuple[Array, Array]:
    """Probabilities with two decimals, and targets drawn with those probabilities."""
    y = rng.integers(1, 100, N) / 100
    return y, (rng.uniform(size=N) < y).astype(int)


alarms_and_misses.reference(lambda y, t, threshold: _count_errors(y >= threshold, t))
alarms_and_misses.alternative(
    lambda y, t, threshold: [sum(y[t == 0] >= threshold), sum(y[t == 1] < threshold)]
)


@alarms_and_misses.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, threshold in [(40, 0.4), (8, 0.7), (60, 0.15), (25, 0.9)]:
        yield Case(*_generate_probabilities(rng, N), threshold)
    y, t = np.array([0.6, 0.6, 0.8, 0.55]), np.array([0, 1, 0, 1])
    yield Case(y, t, 0.6, note="some probabilities equal the threshold")
    yield Case(y, np.ones(4, dtype=int), 0.1, note="every example is in class 1")


alarms_and_misses.mistake(
    "counts_swapped",
    "The counts are swapped. A false positive is predicted positive but has t = 0.",
    lambda y, t, threshold: _count_errors(y >= threshold, t)[::-1],
)
alarms_and_misses.mistake(
    "strict_threshold",
    "A probability equal to the threshold is predicted positive: use ≥, not >.",
    lambda y, t, threshold: _count_errors(y > threshold, t),
)
alarms_and_misses.mistake(
    "always_half",
    "You cut at ½. Use the `threshold` that is passed in.",
    lambda y, t, threshold: _count_errors(y >= 0.5, t),
)
alarms_and_misses.mistake(
    "fractions",
    "Those are fractions of N. Return the counts themselves.",
    lambda y, t, threshold: tuple(count / len(t) for count in _count_errors(y >= threshold, t)),
)
alarms_and_misses.mistake(
    "squashed_twice",
    "`y` already holds probabilities. Do not pass it through σ again.",
    lambda y, t, threshold: _count_errors(sigmoid(y) >= threshold, t),
)
alarms_and_misses.mistake(
    "lengths",
    "Both counts are N. `len` counts the Falses too; a sum counts only the Trues.",
    lambda y, t, threshold: (len(t), len(t)),
)
alarms_and_misses.mistake(
    "right_answers",
    "You count the right decisions. A false positive has t = 0, and a false negative has t = 1.",
    lambda y, t, threshold: _count_errors(y >= threshold, 1 - t),
)
alarms_and_misses.mistake(
    "no_brackets",
    "Your false positives count every example that is not both predicted positive and in class 1. "
    "That is how Python reads `is_positive & t == 0`: put parentheses around each comparison.",
    lambda y, t, threshold: (
        np.sum((y >= threshold) & t == 0),
        _count_errors(y >= threshold, t)[1],
    ),
)
alarms_and_misses.mistake(
    "targets_ignored",
    "A count includes the correct predictions too. Use `t` to keep only the wrong ones.",
    lambda y, t, threshold: (np.sum(y >= threshold), np.sum(y < threshold)),
)
alarms_and_misses.mistake(
    "rates",
    "Those are the false positive rate and the false negative rate. Return the counts themselves.",
    lambda y, t, threshold: (np.mean(y[t == 0] >= threshold), np.mean(y[t == 1] < threshold)),
)
alarms_and_misses.mistake(
    "true_positives",
    "The second count is the true positives. A false negative has t = 1 and is below the "
    "threshold.",
    lambda y, t, threshold: (_count_errors(y >= threshold, t)[0], np.sum(y[t == 1] >= threshold)),
)
alarms_and_misses.mistake(
    "below_threshold",
    "You predict class 1 below the threshold. It is predicted where y ≥ threshold.",
    lambda y, t, threshold: _count_errors(y <= threshold, t),
)

lesson.number(
    "threshold_for_screening",
    0.2,
    "A positive prediction has an expected cost of 1 − y and a negative one of 4y, and these are "
    "equal at y = 1/5. When false negatives cost more, the threshold goes down.",
    wrong={
        0.8: "That would suit false positives that cost four times as much as false negatives. "
        "Here it is the other way round.",
        0.25: "That is the ratio of the costs, so it is the odds y/(1 − y). Now solve for y.",
        0.5: "That is right only when the two kinds of error have equal costs.",
        0.125: "Dividing ½ by 4 does not balance the costs. Write down the expected cost of each "
        "action, and set the two equal.",
    },
)

cheapest_threshold = lesson.exercise(
    "cheapest_threshold",
    hints=[
        "For each candidate, count the false positives and false negatives with your "
        "`alarms_and_misses`, and compute the total cost.",
        "`np.argmin` gives the index of the first minimum. Return the threshold there.",
    ],
)


def _compute_misclassification_costs(
    y: Array, t: Array, thresholds: Array, false_positive_cost: float
) -> Array:
    return np.asarray(
        np.array([_count_errors(y >= threshold, t) for threshold in thresholds])
        @ [false_positive_cost, 1]
    )


@cheapest_threshold.reference
def _select_min_cost_threshold(y: Array, t: Array, thresholds: Array, alarm_price: float) -> float:
    return float(
        thresholds[_compute_misclassification_costs(y, t, thresholds, alarm_price).argmin()]
    )


cheapest_threshold.alternative(
    lambda y, t, thresholds, alarm_price: min(
        thresholds, key=lambda threshold: np.where(y >= threshold, alarm_price * (1 - t), t).sum()
    )
)


@cheapest_threshold.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, threshold_count, alarm_price in [
        (60, 9, 4),
        (10, 3, 2),
        (80, 12, 0.25),
        (50, 7, 9),
        (70, 8, 1),
    ]:
        thresholds = np.sort(rng.choice(np.arange(5, 96), threshold_count, replace=False)) / 100
        yield Case(*_generate_probabilities(rng, N), thresholds, alarm_price)
    y, t = np.array([0.1, 0.3, 0.7, 0.9]), np.array([0, 0, 1, 1])
    yield Case(y, t, np.array([0.2, 0.4, 0.6, 0.8]), 3, note="two thresholds tie")
    yield Case(y, t, np.array([0.3, 0.7, 0.9]), 3, note="some probabilities equal a threshold")
    y, t = np.repeat([0.2, 0.5, 0.8], [1, 5, 1]), np.array([0, 0, 1, 1, 1, 1, 1])
    for alarm_price in (2, 6):  # only the lower cost makes the five y = 0.5 examples positive
        yield Case(y, t, np.array([0.1, 0.4, 0.6, 0.9]), alarm_price)


cheapest_threshold.mistake(
    "prices_ignored",
    "You minimized the number of errors. A false positive counts `alarm_price`.",
    lambda y, t, thresholds, alarm_price: _select_min_cost_threshold(y, t, thresholds, 1),
)
cheapest_threshold.mistake(
    "prices_swapped",
    "You charged `alarm_price` for the false negatives. It is the cost of a false positive.",
    lambda y, t, thresholds, alarm_price: _select_min_cost_threshold(
        y, t, thresholds, 1 / alarm_price
    ),
)
cheapest_threshold.mistake(
    "position_returned",
    "That is the index of the best threshold. Return the threshold itself.",
    lambda *args: _compute_misclassification_costs(*args).argmin(),
)
cheapest_threshold.mistake(
    "bill_returned",
    "That is the smallest cost. Return the threshold that achieves it.",
    lambda *args: _compute_misclassification_costs(*args).min(),
)
cheapest_threshold.mistake(
    "last_of_a_tie",
    "Where thresholds tie you return the highest. Return the lowest.",
    lambda y, t, thresholds, alarm_price: _select_min_cost_threshold(
        y, t, thresholds[::-1], alarm_price
    ),
)
cheapest_threshold.mistake(
    "strict_threshold",
    "A probability equal to the threshold is predicted positive: use ≥, not >.",
    lambda y, t, thresholds, alarm_price: _select_min_cost_threshold(
        y - 1e-9, t, thresholds, alarm_price
    ),
)
cheapest_threshold.mistake(
    "fixed_price",
    "You always charge 9 for a false positive. Use the `alarm_price` that is passed in.",
    lambda y, t, thresholds, alarm_price: _select_min_cost_threshold(y, t, thresholds, 9),
)
cheapest_threshold.mistake(
    "always_last",
    "You always return the last threshold. When one has a lower cost, remember both it and its "
    "cost.",
    lambda y, t, thresholds, alarm_price: thresholds[-1],
)
cheapest_threshold.mistake(
    "always_first",
    "You always return the first threshold. Does the loop return early, or the least cost start "
    "at 0, or every cost use the same threshold?",
    lambda y, t, thresholds, alarm_price: thresholds[0],
)
cheapest_threshold.mistake(
    "closed_form",
    "That is the theoretical threshold for calibrated probabilities. Return the candidate with "
    "the least cost on these examples.",
    lambda y, t, thresholds, alarm_price: alarm_price / (alarm_price + 1),
)
cheapest_threshold.mistake(
    "nearest_to_closed_form",
    "That is the candidate nearest to the theoretical threshold. Compute each candidate's cost on "
    "these examples.",
    lambda y, t, thresholds, alarm_price: thresholds[
        np.abs(thresholds - alarm_price / (alarm_price + 1)).argmin()
    ],
)
cheapest_threshold.mistake(
    "rates_for_counts",
    "You weight the error rates of the two classes. The cost uses the counts.",
    lambda y, t, thresholds, alarm_price: min(
        thresholds, key=lambda r: alarm_price * np.mean(y[t == 0] >= r) + np.mean(y[t == 1] < r)
    ),
)
cheapest_threshold.mistake(
    "largest_cost",
    "That threshold has the largest cost. Return the one with the least.",
    lambda y, t, thresholds, alarm_price: thresholds[
        _compute_misclassification_costs(y, t, thresholds, alarm_price).argmax()
    ],
)

lesson.number(
    "cross_entropy_at_zero",
    float(np.log(2)),
    "Every score is 0, so every y is ½ and every loss is log 2, whatever the target. A cost above "
    "this means that the model does worse than one that always says fifty-fifty.",
    wrong={
        0.5: "That is the prediction y. Now put it into the loss.",
        0.0: "The scores are 0, but the predictions are σ(0), and those are not certain.",
        0.125: "That is the squared error of attempt 3. Use the cross-entropy.",
        1.0: "That would be so with logarithms to base 2. Ours are natural logarithms.",
        0.301: "That is a logarithm to base 10. Ours are natural logarithms: `np.log`.",
        -0.693: "The logarithm of a probability is negative, and the loss has a minus sign.",
        55.45: "That is the sum of the 80 losses. The cost is their mean.",
    },
)

lesson.choice(
    "cross_entropy_pull",
    right="b",
    a="This example is as right as can be. How far is its y from its t?",
    b="Its y is almost 1 and its t is 0, so |y − t| is almost 1, the most that it can be. Attempt "
    "3 all but ignored this example.",
    c="This one would win in attempt 3, where σ′ is a factor. Here |y − t| is ½: can it be more?",
    d="It is on the wrong side, but only just. Work out |y − t| for each of the four.",
)

lesson.choice(
    "cost_below_zero",
    right="c",
    a="Then the cost would creep down towards 0. Could it ever pass 0?",
    b="An overshoot makes the cost rise. Can any weights make −log of a probability negative?",
    c="A cross-entropy is never negative, so a cost below 0 is a bug. The copy's targets are ±1, "
    "and with t = −1 the factors t and 1 − t are −1 and 2. Recode them as 0 and 1.",
    d="The log of a rounded probability gives an infinite cost, or NaN. These costs are finite.",
)

lesson.choice(
    "all_penalty_no_weights",
    right="a",
    a="The weights shrink to 0, but the bias is not penalized. Its derivative is the mean of "
    "y − t, so it settles where y equals the share of class 1, as ridge settles on the mean "
    "target.",
    b="That would need b = 0 as well as w = 0. Is the bias penalized?",
    c="The label is always 0, but y is a probability. What would y = 0 cost on the other 30%?",
    d="Predictions of 0 and 1 need huge weights. Which way does the penalty push them?",
)

lesson.choice(
    "separable_for_longer",
    right="d",
    a="As the weight grows, the others' y − t shrinks towards 0. What does this one's do?",
    b="With a weight of zero every example gets the same y. Most of them would gain from w > 0.",
    c="The cost is convex, and small steps only ever lower it. It cannot go round in circles.",
    d="The data are no longer separable. As the weight grows the others' gradients vanish, while "
    "this one's |y − t| approaches 1. Where the gradients cancel, the cost has a minimum.",
)

lesson.added_later("cost_below_zero", "all_penalty_no_weights")
lesson.added_later("measure_penalty_benefit")
