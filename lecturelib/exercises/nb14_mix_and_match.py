from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import Case, Lesson
from ..features import Standardize
from ..losses import Loss
from ..metrics import rms_error
from ..model import fit
from ..regularizers import L2, Regularizer
from .data import labels, numbers, regression

lesson = Lesson("14_mix_and_match")

ArrayPair = tuple[Array, Array]
Parameters = tuple[Array, float]

# These classes implement the reference solutions, and the notebook's figures import them. A
# dataclass defines its own __init__, so the checker can detect an answer that instantiates it.


@dataclass
class Huber(Loss):
    """Squared error for residuals up to delta, and linear for larger residuals."""

    delta: float

    def value(self, z: Array, t: Array) -> Array:
        derivative = self.derivative(z, t)
        return np.asarray(derivative * (z - t - derivative / 2))

    def derivative(self, z: Array, t: Array) -> Array:
        return np.asarray(np.clip(z - t, -self.delta, self.delta))


@dataclass
class Hinge(Loss):
    """max(0, 1 − m), where the margin m is (2t − 1) z."""

    task = "binary"

    def value(self, z: Array, t: Array) -> Array:
        return np.asarray(np.maximum(0, 1 - (2 * t - 1) * z))

    def derivative(self, z: Array, t: Array) -> Array:
        return (1.0 - 2 * t) * (self.value(z, t) > 0)


@dataclass
class Poisson(Loss):
    """The negative log-probability of the count t, when the mean count is exp(z)."""

    def value(self, z: Array, t: Array) -> Array:
        from scipy.special import gammaln  # deferred: every notebook imports this module

        return np.asarray(np.exp(z) - t * z + gammaln(t + 1))

    def derivative(self, z: Array, t: Array) -> Array:
        return np.exp(z) - t

    def prediction(self, z: Array) -> Array:
        return np.exp(z)


class Roughness(Regularizer):
    """Half the sum of the squared differences between adjacent weights."""

    def value(self, w: Array) -> float:
        return 0.5 * float(np.sum(np.diff(w) ** 2))

    def gradient(self, w: Array) -> Array:
        return -np.diff(np.diff(w), prepend=0, append=0)


def _evaluate_loss(loss: Loss, z: Array, t: Array) -> ArrayPair:
    return loss.value(z, t), loss.derivative(z, t)


huber_loss = lesson.exercise(
    "huber_loss",
    returns=("values", "slopes"),
    hints=[
        "Compute the residuals once. `np.where(condition, a, b)` chooses between the two pieces "
        "for each example.",
        "Differentiate each piece by itself. The outer piece is a straight line on each side: how "
        "steep is it, and which way does it slope when the residual is negative?",
    ],
)


@huber_loss.reference
def _evaluate_huber(z: Array, t: Array, delta: float) -> ArrayPair:
    return _evaluate_loss(Huber(delta), z, t)


@huber_loss.alternative
def _(z: Array, t: Array, delta: float) -> tuple[list[float], list[float]]:
    values = [r * r / 2 if abs(r) < delta else delta * abs(r) - delta**2 / 2 for r in z - t]
    return values, [max(-delta, min(delta, r)) for r in z - t]


@huber_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, delta in [(4, 1.5), (5, 0.4), (12, 2.5)]:
        t = numbers(rng, N)
        multipliers = np.resize([0.5, -2.5, 2.0, -0.6], N) * rng.uniform(0.7, 1.3, N)
        yield Case(np.round(t + delta * multipliers, 2), t, delta)
    yield Case(np.array([3.0, -1.0, 1.0]), np.ones(3), 2.0, note="residuals are 0 or exactly ±δ")
    yield Case(
        1000 * numbers(rng, 1), numbers(rng, 1), 0.5, note="there is one example, an outlier"
    )


def _make_huber(
    value: Any = None, derivative: Any = None, quadratic_test: Any = None
) -> Callable[..., ArrayPair]:
    """Huber loss in which each f(r, δ) overrides the linear piece or the choice of piece."""

    def compute_answer(z: Array, t: Array, delta: float) -> ArrayPair:
        r = z - t
        is_quadratic = quadratic_test(r, delta) if quadratic_test else np.abs(r) <= delta
        values = value(r, delta) if value else delta * (np.abs(r) - delta / 2)
        derivatives = derivative(r, delta) if derivative else delta * np.sign(r)
        return np.where(is_quadratic, r**2 / 2, values), np.where(is_quadratic, r, derivatives)

    return compute_answer


huber_loss.mistake(
    "pieces_do_not_meet",
    "Beyond δ your values are ½δ² too large, so the two pieces do not meet.",
    _make_huber(value=lambda r, delta: delta * np.abs(r)),
)
huber_loss.mistake(
    "outer_brackets",
    "Beyond δ you subtract ½δ. For the two pieces to meet, it must be ½δ².",
    _make_huber(value=lambda r, delta: delta * np.abs(r) - delta / 2),
)
huber_loss.mistake(
    "outer_factor",
    "Beyond δ your values lack a factor δ: the line must be as steep as ½r² is at r = δ.",
    _make_huber(value=lambda r, delta: np.abs(r) - delta / 2),
)
huber_loss.mistake(
    "no_absolute_value",
    "Below −δ your loss is negative, and slopes the wrong way. The outer piece uses |r|, not r.",
    _make_huber(
        value=lambda r, delta: delta * (r - delta / 2), derivative=lambda r, delta: delta + 0 * r
    ),
)
huber_loss.mistake(
    "outer_slope_one",
    "Beyond δ your slopes are ±1. The factor δ in the loss stays in its slope.",
    _make_huber(derivative=lambda r, delta: np.sign(r)),
)
huber_loss.mistake(
    "outer_slope_unsigned",
    "Your slope is positive for residuals below −δ, where the loss falls.",
    _make_huber(derivative=lambda r, delta: delta),
)
huber_loss.mistake(
    "one_sided",
    "Large negative residuals get the squared piece. Compare |r| with δ, not r.",
    _make_huber(quadratic_test=lambda r, delta: r <= delta),
)
huber_loss.mistake(
    "residual_sign",
    "The slopes are reversed: the residual is z − t, not t − z.",
    lambda z, t, delta: _evaluate_huber(t, z, delta),
)
huber_loss.mistake(
    "fixed_delta",
    "Your loss always has δ = 1. Use the `delta` that is passed in.",
    lambda z, t, delta: _evaluate_huber(z, t, 1.0),
)
huber_loss.mistake(
    "mean_too_early",
    "Return one value per example. `fit` takes the mean.",
    lambda z, t, delta: (Huber(delta).value(z, t).mean(), Huber(delta).derivative(z, t)),
)
huber_loss.mistake(
    "smooth_l1",
    "That is PyTorch's `SmoothL1Loss`, which is the Huber loss divided by δ.",
    lambda z, t, delta: tuple(array / delta for array in _evaluate_huber(z, t, delta)),
)
huber_loss.mistake(
    "pseudo_huber",
    "That is the pseudo-Huber loss, a smooth approximation. Use the two pieces.",
    lambda z, t, delta: (
        delta**2 * ((root := np.sqrt(1 + ((z - t) / delta) ** 2)) - 1),
        (z - t) / root,
    ),
)
huber_loss.mistake(
    "square_against_delta",
    "You compare r² with δ. Compare |r| with δ.",
    _make_huber(quadratic_test=lambda r, delta: r**2 <= delta),
)
huber_loss.mistake(
    "pieces_swapped",
    "The two pieces are swapped. The squared piece is for |r| ≤ δ.",
    _make_huber(quadratic_test=lambda r, delta: np.abs(r) > delta),
)
huber_loss.mistake(
    "capped",
    "Beyond δ your loss is constant. It should continue as a straight line.",
    _make_huber(value=lambda r, delta: delta**2 / 2, derivative=lambda r, delta: 0.0 * r),
)

lesson.choice(
    "huber_in_grams",
    right="b",
    a="The residuals are now 1,000 times as large, and δ is not. Which piece do they fall in?",
    b="δ has the units of the target. Nearly every residual now exceeds half a gram, and so lies "
    "on the straight piece. To keep the old fit, set δ = 500.",
    c="The squared piece is for residuals smaller than δ. How many are under half a gram?",
    d="The loss is still convex and never negative, and there is still a best line.",
)

lesson.choice(
    "crawling_huber",
    right="c",
    a="Huber's slope never falls as z rises, so the cost is convex. And is the cost still moving?",
    b="An oscillating run has a cost that rises or stalls. This one falls by equal amounts.",
    c="Each slope is at most δ = 2 in size, so the bias gains at most 0.5 × 2 = 1 gram a step, and "
    "it has about 4,200 to go. Choose δ in the targets' units, or rescale the targets.",
    d="Huber never ignores an example: beyond δ its slope is constant, not zero. Look at how the "
    "cost changes from one number to the next.",
)

lesson.choice(
    "huber_and_a_wild_input",
    right="a",
    a="The gradient for w is the slope times x. Huber caps the slope, but nothing caps x, so that "
    "one example outweighs all the others. No loss here protects against an outlier in x.",
    b="Its slope dL/dz is capped. What is that multiplied by, in the gradient for w?",
    c="A shift that helped at x = 5,000 would ruin the other 39. Which parameter acts most there?",
    d="At x = 5,000 the old line is already far beyond that target. Would a steeper one be nearer?",
)

lesson.choice(
    "after_the_test",
    right="a",
    a="Once test errors steer a choice, the test set is a second validation set. The best of many "
    "noisy estimates is partly luck, and only data that played no part can say how much.",
    b="No weights were fitted to them, but a recipe was picked with them. Is picking not learning?",
    c="You kept the lowest of twenty noisy estimates. Which way does that push the one that you "
    "kept?",
    d="More recipes give luck more chances. Would the lowest of a thousand estimates be fairer?",
)

lesson.written("project_report")

honest_test_score = lesson.exercise(
    "honest_test_score",
    points=3,
    returns=("lam", "error"),
    forbids=(),
    hints=[
        "Find every line that mentions `test`. Only the final RMSE may depend on it. Then ask the "
        "same of `validation`, which may affect only the choice of λ.",
        "A mean and a standard deviation are learned from data, just as weights are. With "
        "`features=ll.Standardize()`, a model learns them from the rows that it is fitted to.",
    ],
)


def _make_model_selection(
    scaling_split: str = "train",
    selection_split: str = "validation",
    report_split: str = "test",
    unscaled_split: str = "",
    last_model: bool = False,
) -> Callable[..., tuple[float, float]]:
    """Select λ and report its error. The defaults are correct; other arguments model mistakes."""

    def compute_answer(
        train: ArrayPair, validation: ArrayPair, test: ArrayPair, lams: list[float]
    ) -> tuple[float, float]:
        splits = {"train": train, "validation": validation, "test": test}

        def standardize_split(name: str) -> ArrayPair:
            X, t = splits[name]
            if name in unscaled_split:
                return X, t
            sources = [
                splits[split_name][0] for split_name in scaling_split.replace("own", name).split()
            ]
            return Standardize().learn(np.vstack(sources))(X), t

        training_set, selection_set, evaluation_set = map(
            standardize_split, ("train", selection_split, report_split)
        )
        models = [fit(*training_set, regularizer=L2(lam)) for lam in lams]
        best_index = np.argmin(
            [rms_error(model.predict(selection_set[0]), selection_set[1]) for model in models]
        )
        model = models[-1 if last_model else best_index]
        return lams[best_index], rms_error(model.predict(evaluation_set[0]), evaluation_set[1])

    return compute_answer


honest_test_score.reference(_make_model_selection())


@honest_test_score.alternative
def _(
    train: ArrayPair, validation: ArrayPair, test: ArrayPair, lams: list[float]
) -> tuple[float, float]:
    models = {lam: fit(*train, features=Standardize(), regularizer=L2(lam)) for lam in lams}
    lam = min(lams, key=lambda lam: models[lam].mean_loss(*validation))
    return lam, np.sqrt(2 * models[lam].mean_loss(*test))


@honest_test_score.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, lams in [(8, 3, [0.01, 0.3, 3]), (5, 2, [2, 0.05, 0.5]), (9, 6, [0.01, 0.1, 1, 10])]:
        shrunk_rows = slice(N + 5, None) if D == 2 else slice(N, N + 5)
        X, t = regression(rng, N + 9, D)
        X = np.round(X * np.arange(1, D + 1), 2)
        # Shrinking these targets toward the training mean makes their split favor a larger λ.
        t[shrunk_rows] = np.round((t[shrunk_rows] + 2 * t[:N].mean()) / 3, 2)
        yield Case(*zip(np.split(X, [N, N + 5]), np.split(t, [N, N + 5])), lams)


ALL_SPLITS = "train validation test"
honest_test_score.mistake(
    "both_leaks",
    "That is what the leaky version gives. Look at each line that uses `test`.",
    _make_model_selection(scaling_split=ALL_SPLITS, selection_split="test"),
)
honest_test_score.mistake(
    "scaled_before_split",
    "One leak is left: the means and standard deviations are learned from all three parts.",
    _make_model_selection(scaling_split=ALL_SPLITS),
)
honest_test_score.mistake(
    "chosen_on_test",
    "One leak is left: λ is chosen on the test data.",
    _make_model_selection(selection_split="test"),
)
honest_test_score.mistake(
    "scaled_with_validation",
    "The scaling is learned from the validation inputs too. Leave them out.",
    _make_model_selection(scaling_split="train validation"),
)
honest_test_score.mistake(
    "validation_reported",
    "That is the validation error, which is optimistic for the λ that it chose. Evaluate on the "
    "test data.",
    _make_model_selection(report_split="validation"),
)
honest_test_score.mistake(
    "chosen_on_training",
    "You chose the smallest λ, as training error always does. Use validation.",
    _make_model_selection(selection_split="train"),
)
honest_test_score.mistake(
    "scaled_separately",
    "Each part is scaled by its own mean and standard deviation. Use the training set's for all.",
    _make_model_selection(scaling_split="own"),
)
honest_test_score.mistake(
    "test_not_scaled",
    "The test inputs are not standardized. Scale them as you did the others.",
    _make_model_selection(unscaled_split="test"),
)
honest_test_score.mistake(
    "nothing_scaled",
    "That is ridge on the raw features. It should still standardize them.",
    _make_model_selection(unscaled_split=ALL_SPLITS),
)
honest_test_score.mistake(
    "last_model_tested",
    "That is the test error of the last λ in the list. Test the chosen one.",
    _make_model_selection(last_model=True),
)


@honest_test_score.mistake(
    "position_returned", "That is the index of the best λ in the list. Return the value itself."
)
def _(
    train: ArrayPair, validation: ArrayPair, test: ArrayPair, lams: list[float]
) -> tuple[int, float]:
    lam, error = _make_model_selection()(train, validation, test, lams)
    return lams.index(lam), error


honest_test_score.mistake(
    "refitted",
    "You refit on the training and validation sets after choosing. Fit on the training set alone.",
    lambda train, validation, test, lams: _make_model_selection()(
        (np.vstack([train[0], validation[0]]), np.append(train[1], validation[1])),
        validation,
        test,
        [_make_model_selection()(train, validation, test, lams)[0]],
    ),
)
honest_test_score.mistake(
    "sklearn_alpha",
    "Your penalty is N times too weak. scikit-learn's `alpha` goes with a summed loss: use N "
    "times λ.",
    lambda train, validation, test, lams: (
        (
            result := _make_model_selection()(
                train, validation, test, [lam / len(train[1]) for lam in lams]
            )
        )[0]
        * len(train[1]),
        result[1],
    ),
)


roughness_penalty = lesson.exercise(
    "roughness_penalty",
    returns=("value", "gradient"),
    hints=[
        "`np.diff(w)` gives the D − 1 steps. Write out R for three weights, and differentiate it "
        "with respect to each: the middle one appears in two terms.",
        "Start from a gradient of D zeros. Each step adds to the entry of the weight that it ends "
        "at, and takes away from the entry of the weight that it starts at.",
    ],
)


@roughness_penalty.reference
def _evaluate_roughness(w: Array) -> tuple[float, Array]:
    return Roughness(1).value(w), Roughness(1).gradient(w)


@roughness_penalty.alternative
def _(w: Array) -> tuple[float, Array]:
    A = np.eye(len(w))[1:] - np.eye(len(w))[:-1]
    return float(w @ A.T @ A @ w) / 2, A.T @ A @ w


@roughness_penalty.cases
def _(rng: Generator) -> Iterator[Case]:
    for D in (4, 3, 9):
        yield Case(numbers(rng, D))
    yield Case(numbers(rng, 2), note="there are two weights")


def _make_with_gradient(
    gradient: Callable[[Array], Array],
) -> Callable[[Array], tuple[float, Array]]:
    return lambda w: (_evaluate_roughness(w)[0], gradient(w))


roughness_penalty.mistake(
    "no_half",
    "That is twice too large: R has a ½, which cancels a 2.",
    lambda w: (2 * _evaluate_roughness(w)[0], 2 * _evaluate_roughness(w)[1]),
)
roughness_penalty.mistake(
    "steps_as_gradient",
    "Those are the D − 1 steps. The gradient has one entry for each weight.",
    _make_with_gradient(np.diff),
)
roughness_penalty.mistake(
    "one_neighbour",
    "Each entry counts only the step from the weight before. A weight is in the next step too.",
    _make_with_gradient(lambda w: np.diff(w, prepend=w[0])),
)
roughness_penalty.mistake(
    "next_step_only",
    "Each entry counts only the step to the next weight. A weight is in the step before it too.",
    _make_with_gradient(lambda w: -np.diff(w, append=w[-1])),
)
roughness_penalty.mistake(
    "gradient_sign",
    "The gradient is reversed: raising a weight above its neighbors raises R.",
    _make_with_gradient(lambda w: -_evaluate_roughness(w)[1]),
)
roughness_penalty.mistake(
    "ends_left_out",
    "The two end entries are 0. Each end weight has one neighbor, so one term.",
    _make_with_gradient(lambda w: np.pad(_evaluate_roughness(w)[1][1:-1], 1)),
)
roughness_penalty.mistake(
    "wraps_round",
    "You treat the last weight as a neighbor of the first. There are D − 1 steps.",
    lambda w: (_evaluate_roughness(np.append(w, w[0]))[0], 2 * w - np.roll(w, 1) - np.roll(w, -1)),
)
roughness_penalty.mistake(
    "overwritten",
    "Each inner entry counts only the step to the next weight. It needs both of its terms: in a "
    "loop, add to the entry with `+=`, since `=` overwrites it.",
    _make_with_gradient(lambda w: np.append(-np.diff(w), w[-1] - w[-2])),
)
roughness_penalty.mistake(
    "first_step_missed",
    "You omit the first step. The formula counts from 1, but Python from 0.",
    lambda w: (
        _evaluate_roughness(w[1:])[0],
        np.append(0, _evaluate_roughness(w[1:])[1]) if len(w) > 2 else 0 * w,
    ),
)
roughness_penalty.mistake(
    "last_step_missed",
    "You omit the last step. There are D − 1 of them, up to the last weight.",
    lambda w: (
        _evaluate_roughness(w[:-1])[0],
        np.append(_evaluate_roughness(w[:-1])[1], 0) if len(w) > 2 else 0 * w,
    ),
)
roughness_penalty.mistake(
    "square_of_sum",
    "You add up the steps and then square. Square each step first.",
    lambda w: ((w[-1] - w[0]) ** 2 / 2, _evaluate_roughness(w)[1]),
)
roughness_penalty.mistake(
    "total_variation",
    "That is the total variation, the sum of the absolute steps. Roughness squares them.",
    lambda w: (np.abs(np.diff(w)).sum(), -np.diff(np.sign(np.diff(w)), prepend=0, append=0)),
)
roughness_penalty.mistake(
    "second_differences",
    "You penalize second differences. Use the steps from each weight to the next.",
    lambda w: (
        (second_differences := np.diff(w, 2)) @ second_differences / 2,
        np.diff(np.eye(len(w)), 2) @ second_differences,
    ),
)
roughness_penalty.mistake(
    "zero_padding",
    "The end weights are compared with neighbors of 0. Each end has one neighbor.",
    _make_with_gradient(lambda w: -np.diff(w, 2, prepend=0, append=0)),
)

robust_smooth_fit = lesson.exercise(
    "robust_smooth_fit",
    points=3,
    returns=("w", "b"),
    forbids=(),
    rtol=1e-3,
    atol=1e-3,
    hints=[
        "Define two classes, one from `ll.Loss` and one from `ll.Regularizer`. Each method is one "
        "line: call your earlier function, and pick `[0]` or `[1]` of what it returns.",
        "A class inside a function can use that function's `delta`. Keep λ out of the methods: "
        "give it to your regularizer in the brackets, as you would to `ll.L2`.",
    ],
)


def _fit_parameters(
    X: Array, t: Array, loss: Loss | None, regularizer: Regularizer | None
) -> Parameters:
    model = fit(X, t, loss=loss, regularizer=regularizer)
    return model.w, model.b


@robust_smooth_fit.reference
def _fit_robust_smooth(X: Array, t: Array, delta: float, lam: float) -> Parameters:
    return _fit_parameters(X, t, Huber(delta), Roughness(lam))


@robust_smooth_fit.alternative
def _(X: Array, t: Array, delta: float, lam: float) -> Parameters:
    A, differences = (
        np.column_stack([np.ones(len(X)), X]),
        np.diff(np.eye(X.shape[1] + 1)[1:], axis=0),
    )
    sample_weights = np.ones(len(t))
    for _ in range(100):  # iteratively reweighted least squares
        v = np.linalg.solve(
            A.T * sample_weights @ A + len(t) * lam * differences.T @ differences,
            A.T * sample_weights @ t,
        )
        sample_weights = delta / np.maximum(np.abs(A @ v - t), delta)
    return v[1:], v[0]


@robust_smooth_fit.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, delta, lam in [(14, 3, 2.5, 0.3), (11, 2, 2.0, 0.1), (30, 5, 1.5, 0.05)]:
        X, t = regression(rng, N, D)
        t[0] += 25
        yield Case(X, t, delta, lam)


robust_smooth_fit.mistake(
    "lam_twice",
    "Your penalty is λ²R. `fit` multiplies by λ, so leave it out of `value` and `gradient`.",
    lambda X, t, delta, lam: _fit_robust_smooth(X, t, delta, lam**2),
)
robust_smooth_fit.mistake(
    "loss_not_passed",
    "That is the fit under squared error. Hand your loss to `fit` with `loss=`.",
    lambda X, t, delta, lam: _fit_parameters(X, t, None, Roughness(lam)),
)
robust_smooth_fit.mistake(
    "no_penalty",
    "That is the fit with no penalty. Hand `fit` your regularizer too.",
    lambda X, t, delta, lam: _fit_parameters(X, t, Huber(delta), None),
)
robust_smooth_fit.mistake(
    "ridge_penalty",
    "That penalizes the size of the weights, as L2 does, and not their roughness.",
    lambda X, t, delta, lam: _fit_parameters(X, t, Huber(delta), L2(lam)),
)
robust_smooth_fit.mistake(
    "fixed_delta",
    "Your loss has δ = 1. Use the `delta` that is passed in.",
    lambda X, t, delta, lam: _fit_robust_smooth(X, t, 1.0, lam),
)
robust_smooth_fit.mistake(
    "standardised",
    "Those are the weights for standardized features. Use `X` as it is.",
    lambda X, t, delta, lam: _fit_robust_smooth(Standardize().learn(X)(X), t, delta, lam),
)
robust_smooth_fit.mistake(
    "fixed_lam",
    "Your penalty has λ = 1. Give your regularizer the `lam` that is passed in.",
    lambda X, t, delta, lam: _fit_robust_smooth(X, t, delta, 1.0),
)
robust_smooth_fit.mistake(
    "no_bias",
    "Your fit has no bias. Leave `bias` at its default.",
    lambda X, t, delta, lam: (
        fit(X, t, loss=Huber(delta), regularizer=Roughness(lam), bias=False).w,
        0.0,
    ),
)

hinge_loss = lesson.exercise(
    "hinge_loss",
    returns=("values", "slopes"),
    hints=[
        "Turn the 0/1 targets into signs first, and then compute the margins, sign × z. "
        "`np.maximum` compares entry by entry; `np.max` does not.",
        "Where the margin is below 1 the loss is 1 − sign × z. Differentiate that with respect "
        "to z, not the margin. Elsewhere the loss is flat.",
    ],
)


@hinge_loss.reference
def _evaluate_hinge(z: Array, t: Array) -> ArrayPair:
    return _evaluate_loss(Hinge(), z, t)


@hinge_loss.alternative
def _(z: Array, t: Array) -> ArrayPair:
    values = np.where(t == 1, 1 - z, 1 + z).clip(min=0)
    return values, 1.0 * ((t == 0) & (z > -1)) - 1.0 * ((t == 1) & (z < 1))


@hinge_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    scores = np.array([2.0, 0.5, -1.8, -2.0, -0.5, 1.8]) * rng.uniform(0.7, 1.3, 6)
    yield Case(np.round(scores, 2), np.repeat([1, 0], 3))
    for N in (4, 15):
        yield Case(numbers(rng, N) + 0.005, labels(rng, N))
    yield Case(np.array([1.0, -1.0, 0.0]), np.array([1, 0, 1]), note="margins are exactly 1 or 0")
    yield Case(500 * numbers(rng, 2), labels(rng, 2), note="the scores are extreme")


def _make_with_derivative(
    derivative: Callable[[Array, Array], Array],
) -> Callable[[Array, Array], ArrayPair]:
    """The correct loss values, with derivative(signs, margins) as the derivatives."""
    return lambda z, t: (Hinge().value(z, t), derivative(2 * t - 1, (2 * t - 1) * z))


hinge_loss.mistake(
    "targets_as_signs",
    "Class 0 always gets a loss of 1. Turn the 0/1 targets into ±1 first.",
    lambda z, t: (np.maximum(0, 1 - t * z), -t * (t * z < 1)),
)
hinge_loss.mistake(
    "slope_along_margin",
    "Those are slopes along the margin. The chain rule multiplies by the target's sign.",
    _make_with_derivative(lambda s, margin: -1.0 * (margin < 1)),
)
hinge_loss.mistake(
    "slope_sign",
    "The slopes are reversed: for class 1, raising z lowers the loss.",
    _make_with_derivative(lambda s, margin: s * (margin < 1)),
)
hinge_loss.mistake(
    "never_flat",
    "Where the margin is 1 or more, the slope should be 0.",
    _make_with_derivative(lambda s, margin: -s),
)
hinge_loss.mistake(
    "corner",
    "All is right but the corner: at a margin of 1, return a slope of 0.",
    _make_with_derivative(lambda s, margin: -s * (margin <= 1)),
)
hinge_loss.mistake(
    "only_errors_pull",
    "Right answers with a margin below 1 still have a loss, and so a slope.",
    _make_with_derivative(lambda s, margin: -s * (margin < 0)),
)
hinge_loss.mistake(
    "negative_loss",
    "Your loss goes below 0 for margins above 1. Stop it at 0.",
    lambda z, t: (1 - (2 * t - 1) * z, Hinge().derivative(z, t)),
)
hinge_loss.mistake(
    "sign_of_score",
    "Your loss ignores `t`. The sign comes from the target, not from the score.",
    lambda z, t: (np.maximum(0, 1 - abs(z)), -np.sign(z) * (abs(z) < 1)),
)
hinge_loss.mistake(
    "classes_swapped",
    "Your loss rewards the wrong class. The sign is +1 for t = 1.",
    lambda z, t: _evaluate_hinge(z, 1 - t),
)
hinge_loss.mistake(
    "array_for_integer",
    "An array is used where one integer is needed. `np.max(0, a)` does that, as it reads `a` as an "
    "axis: use `np.maximum`. So does indexing a list with `t`.",
    lambda z, t: np.max(0, 1 - (2 * t - 1) * z),
)
hinge_loss.mistake(
    "perceptron_loss",
    "That is the perceptron loss, max(0, −margin). The hinge loss is max(0, 1 − margin).",
    lambda z, t: (np.maximum(0, (1 - 2 * t) * z), (1 - 2 * t) * ((2 * t - 1) * z < 0)),
)
hinge_loss.mistake(
    "squared_hinge",
    "That is the squared hinge loss, the default of `LinearSVC`. Do not square it.",
    lambda z, t: ((values := Hinge().value(z, t)) ** 2, 2 * values * (1 - 2 * t)),
)
hinge_loss.mistake(
    "logistic_loss",
    "That is the logistic loss. The hinge loss is max(0, 1 − margin).",
    lambda z, t: (np.logaddexp(0, z) - t * z, 1 / (1 + np.exp(-z)) - t),
)

lesson.choice(
    "hinge_far_example",
    right="d",
    a="That is what attempt 2 did, because it penalized scores for being too right. Does the "
    "hinge?",
    b="To push the boundary, an example needs a slope. Read it off the explorer at a margin of 5.",
    c="λ is as it was, so the weights could shrink only if the mean loss had changed near the "
    "best fit. Has it?",
    d="The example is on the flat part before and after, so the cost near the best fit is the "
    "same. Only examples with a margin of at most 1, the support vectors, hold the boundary.",
)

poisson_regression = lesson.exercise(
    "poisson_regression",
    points=3,
    forbids=(),
    rtol=1e-3,
    atol=1e-4,
    hints=[
        "Copy the outline of `Pinball`, indented inside your function. It needs no `__init__`, but "
        "each method needs `self` first. "
        "Leave log t! out of `value`, and differentiate the other two terms with respect to z.",
        "`model.predict` returns the score z unless your class has a method "
        "`prediction(self, z)`. Hand `ll.fit` an instance of the class, with its brackets.",
    ],
)


@poisson_regression.reference
def _predict_counts(X: Array, t: Array, lam: float, X_new: Array) -> Array:
    return fit(X, t, loss=Poisson(), regularizer=L2(lam)).predict(X_new)


@poisson_regression.alternative
def _(X: Array, t: Array, lam: float, X_new: Array) -> Array:
    A, v = np.column_stack([np.ones(len(X)), X]), np.r_[np.log(t.mean()), np.zeros(X.shape[1])]
    penalty = len(t) * lam * np.diag(np.arange(len(v)) > 0)
    for _ in range(30):
        y = np.exp(A @ v)
        v -= np.linalg.solve(A.T * y @ A + penalty, A.T @ (y - t) + penalty @ v)
    return np.asarray(np.exp(v[0] + X_new @ v[1:]))


@poisson_regression.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, N_new, lam in [(12, 2, 3, 0.5), (6, 1, 2, 0.1), (25, 3, 4, 0.0)]:
        X = numbers(rng, N, D, scale=0.8)
        t = rng.poisson(np.exp(1.2 + X @ rng.uniform(0.2, 0.5, D)))
        t[:2] = 0, t[1] + 1
        yield Case(X, t, lam, numbers(rng, N_new, D, scale=0.8))


poisson_regression.mistake(
    "scores_for_counts",
    "Those are the scores z, the logarithms of the mean counts. Give your class a `prediction`.",
    lambda X, t, lam, X_new: np.log(_predict_counts(X, t, lam, X_new)),
)
poisson_regression.mistake(
    "exp_twice",
    "You took the exponential twice. `predict` already applies your `prediction`.",
    lambda X, t, lam, X_new: np.exp(_predict_counts(X, t, lam, X_new)),
)
poisson_regression.mistake(
    "loss_not_passed",
    "That is the fit under squared error. Hand your loss to `fit` with `loss=`.",
    lambda X, t, lam, X_new: fit(X, t, regularizer=L2(lam)).predict(X_new),
)
poisson_regression.mistake(
    "no_penalty",
    "That is the fit with no penalty. Hand `fit` the regularizer too.",
    lambda X, t, lam, X_new: _predict_counts(X, t, 0.0, X_new),
)
poisson_regression.mistake(
    "training_rows",
    "Those are the predictions for the training inputs. Predict for `X_new`.",
    lambda X, t, lam, X_new: _predict_counts(X, t, lam, X),
)
poisson_regression.mistake(
    "rounded",
    "Do not round: a count is a whole number, but its mean need not be.",
    lambda X, t, lam, X_new: np.round(_predict_counts(X, t, lam, X_new)),
)
poisson_regression.mistake(
    "log_targets",
    "That is least squares on log(1 + t). Fit the counts themselves under the Poisson loss.",
    lambda X, t, lam, X_new: np.expm1(fit(X, np.log1p(t), regularizer=L2(lam)).predict(X_new)),
)
poisson_regression.mistake(
    "standardized",
    "You standardize the features, which changes the penalty. Use `X` as it is.",
    lambda X, t, lam, X_new: fit(
        X, t, features=Standardize(), loss=Poisson(), regularizer=L2(lam)
    ).predict(X_new),
)
poisson_regression.mistake(
    "no_bias",
    "Your fit has no bias. Leave `bias` at its default.",
    lambda X, t, lam, X_new: fit(X, t, loss=Poisson(), regularizer=L2(lam), bias=False).predict(
        X_new
    ),
)

lesson.number(
    "lam_as_c",
    0.2,
    "C = 1/(Nλ) = 1/(500 × 0.01). With more examples, the same λ needs a smaller C.",
    wrong={
        100: "That is 1/λ. Their losses are summed and ours are averaged, so N comes into it.",
        5: "That is Nλ, which is `Ridge`'s alpha. C multiplies the losses, not the penalty.",
        0.01: "That is λ itself. C works the other way round: a larger C is a weaker penalty.",
        50_000: "That is N/λ. Divide their cost by CN, and see what multiplies the penalty.",
    },
)

lesson.added_later("crawling_huber", "huber_and_a_wild_input")
