from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..losses import ZeroOne
from ..objective import Objective
from .data import SHAPES, labels, numbers
from .nb07_linear_classifiers import TIE_NOTE, generate_tied_scores, generate_untied_scores

lesson = Lesson("08_attempt1_zero_one_loss")

ERROR_RATE_FUNCTIONS = (*FITTING, ZeroOne, "lecturelib.metrics")


def _generate_classifier_data(rng: Generator, N: int, D: int) -> tuple[Array, Array, Array, float]:
    """X, t, w and b, where the classifier is correct on most examples but not on all."""
    X, w, b = generate_untied_scores(rng, N, D)
    is_flipped = rng.permutation(N) < rng.integers(1, max(2, N // 3))
    return X, ((X @ w + b >= 0) ^ is_flipped).astype(int), w, b


def _generate_classifier_cases(rng: Generator) -> Iterator[Case]:
    for N, D in [*SHAPES, (40, 1)]:
        yield Case(*_generate_classifier_data(rng, N, D))
    X, w, b = generate_tied_scores(rng)
    yield Case(X, np.array([1, 1, 1, 0, 0]), w, b, note=TIE_NOTE)
    yield Case(X, np.array([0, 0, 1, 0, 1]), w, b, note=TIE_NOTE)


zero_one_cost = lesson.exercise(
    "zero_one_cost",
    forbids=ERROR_RATE_FUNCTIONS,
    hints=[
        "First make the N predictions, as in `classify` in notebook 7.",
        "`!=` compares two arrays entry by entry. In a mean, True counts as 1 and False as 0.",
    ],
)
zero_one_cost.cases(_generate_classifier_cases)


@zero_one_cost.reference
def _compute_cost(X: Array, t: Array, w: Array, b: float) -> float:
    return Objective(X, t, ZeroOne()).cost(w, b)


zero_one_cost.alternative(lambda X, t, w, b: sum(abs(np.where(X @ w < -b, 0, 1) - t)) / len(X))
zero_one_cost.mistake(
    "accuracy",
    "That is the fraction that is right. The cost is the fraction that is wrong.",
    lambda X, t, w, b: 1 - _compute_cost(X, t, w, b),
)
zero_one_cost.mistake(
    "count",
    "That is the number of errors. The cost is their fraction of N.",
    lambda X, t, w, b: len(t) * _compute_cost(X, t, w, b),
)
zero_one_cost.mistake(
    "strict",
    "A score of exactly 0 predicts class 1: use ≥, not >.",
    lambda X, t, w, b: np.mean((X @ w + b > 0) != t),
)
zero_one_cost.mistake(
    "at_half",
    "You compare the score with ½. The threshold is 0.",
    lambda X, t, w, b: _compute_cost(X, t, w, b - 0.5),
)
zero_one_cost.mistake(
    "no_bias", "Your scores leave out the bias `b`.", lambda X, t, w, b: _compute_cost(X, t, w, 0)
)
zero_one_cost.mistake(
    "no_threshold",
    "Nearly all your examples count as wrong. Compare t with y, not with z.",
    lambda X, t, w, b: np.mean(X @ w + b != t),
)
zero_one_cost.mistake(
    "mistakes_cancel",
    "y − t is +1 for one kind of error and −1 for the other, so they cancel.",
    lambda X, t, w, b: np.mean((X @ w + b >= 0) - t),
)
zero_one_cost.mistake(
    "mixed_codes",
    "Your predictions are signs, and −1 never equals a target of 0. Predict 0 or 1.",
    lambda X, t, w, b: np.mean(np.sign(X @ w + b) != t),
)
zero_one_cost.mistake(
    "mixed_codes_no_tie",
    "You predict −1 or +1, but the targets are 0 or 1. Predict 0 or 1.",
    lambda X, t, w, b: np.mean(np.where(X @ w + b >= 0, 1, -1) != t),
)
zero_one_cost.mistake(
    "bias_as_threshold",
    "The bias has the wrong sign: the score is Xw + b.",
    lambda X, t, w, b: _compute_cost(X, t, w, -b),
)
zero_one_cost.mistake(
    "margin_with_binary_labels",
    "You test the margin t·z ≤ 0, which needs labels −1 and +1. With 0/1 targets every example of "
    "class 0 counts as wrong.",
    lambda X, t, w, b: np.mean(t * (X @ w + b) <= 0),
)
zero_one_cost.mistake(
    "strict_margin_with_binary_labels",
    "You test the margin t·z < 0, which needs labels −1 and +1. With 0/1 targets no example of "
    "class 0 counts as wrong.",
    lambda X, t, w, b: np.mean(t * (X @ w + b) < 0),
)
zero_one_cost.mistake(
    "false_positives_only",
    "Only the false positives are counted. Count the false negatives too.",
    lambda X, t, w, b: np.mean((X @ w + b >= 0) & (t == 0)),
)
zero_one_cost.mistake(
    "ties_all_wrong",
    "A score of exactly 0 counts as wrong for both classes. It predicts class 1.",
    lambda X, t, w, b: np.mean((2 * t - 1) * (X @ w + b) <= 0),
)
zero_one_cost.mistake(
    "ties_all_right",
    "A score of exactly 0 counts as right for both classes. It predicts class 1.",
    lambda X, t, w, b: np.mean((2 * t - 1) * (X @ w + b) < 0),
)
zero_one_cost.mistake(
    "perceptron_criterion",
    "That is the perceptron loss, which weights each error by its score. Count each error as 1.",
    lambda X, t, w, b: np.mean(np.maximum(0, (1 - 2 * t) * (X @ w + b))),
)


lesson.number(
    "smallest_stair",
    0.004,
    "One example changes from right to wrong or back, and the mean of 250 losses moves by 1/250.",
    wrong={
        1: "That is the change in one example's loss. The cost is the mean over the examples.",
        0: "It can stay the same, but the question is how little it can move when it does change.",
        0.4: "That is the percentage. Give the cost as a fraction.",
        0.25: "The number of features does not matter. What is the mean taken over?",
    },
)


zero_one_slopes = lesson.exercise(
    "zero_one_slopes",
    returns=("dw", "db"),
    hints=[
        "For each weight, call your `zero_one_cost` twice, with only that weight moved by +h and "
        "by −h. Then do the same for the bias.",
        "The rows of `np.eye(len(w))` are the vectors e_j, and `w + h * e` makes a new array.",
    ],
)

Gradient = tuple[Array, float]


def _make_finite_differences(
    formula: Callable[[Callable[[float], float], float], float],
) -> Callable[[Array, Array, Array, float, float], Gradient]:
    """`formula(J, h)` estimates a partial derivative. J(d) is the cost with one parameter + d."""

    def estimate_gradient(X: Array, t: Array, w: Array, b: float, h: float) -> Gradient:
        def differentiate_along(e: Array) -> float:
            return formula(lambda d: _compute_cost(X, t, w + d * e[1:], b + d * e[0]), h)

        db, *dw = map(differentiate_along, np.eye(len(w) + 1))
        return np.array(dw), db

    return estimate_gradient


_estimate_gradient = zero_one_slopes.reference(
    _make_finite_differences(lambda J, h: (J(h) - J(-h)) / (2 * h))
)


@zero_one_slopes.alternative
def _(X: Array, t: Array, w: Array, b: float, h: float) -> Gradient:
    z, score_steps = (X @ w + b)[:, None], h * np.column_stack([X, np.ones(len(X))])
    cost_plus, cost_minus = (
        ((z + d >= 0) != t[:, None]).mean(axis=0) for d in (score_steps, -score_steps)
    )
    return (cost_plus - cost_minus)[:-1] / 2 / h, (cost_plus - cost_minus)[-1] / 2 / h


@zero_one_slopes.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, h in [(20, 2, 0.8), (9, 1, 2.0), (25, 3, 0.3), (40, 2, 1.5)]:
        yield Case(*_generate_classifier_data(rng, N, D), h)
    yield Case(*_generate_classifier_data(rng, 12, 3), 1e-6, note="h is tiny")


zero_one_slopes.mistake(
    "always_zero",
    "Your derivatives are always 0. That is the true gradient, but a step of the `h` that is "
    "passed in "
    "may cross an edge: measure with that step.",
    _make_finite_differences(lambda J, h: 0.0),
)
zero_one_slopes.mistake(
    "one_sided",
    "You stepped to one side only. Use both +h and −h.",
    _make_finite_differences(lambda J, h: (J(h) - J(0)) / h),
)
zero_one_slopes.mistake(
    "divided_by_h",
    "The two points are 2h apart, so divide by 2h, not h.",
    _make_finite_differences(lambda J, h: (J(h) - J(-h)) / h),
)
zero_one_slopes.mistake(
    "times_h",
    "`/ 2 * h` multiplies by h. Write `/ (2 * h)`.",
    _make_finite_differences(lambda J, h: (J(h) - J(-h)) / 2 * h),
)
zero_one_slopes.mistake(
    "reversed",
    "The sign is reversed: subtract the cost at −h from that at +h.",
    _make_finite_differences(lambda J, h: (J(-h) - J(h)) / (2 * h)),
)
zero_one_slopes.mistake(
    "all_at_once",
    "`w + h` moves every weight. Move one weight at a time.",
    lambda X, t, w, b, h: (
        (_compute_cost(X, t, w + h, b) - _compute_cost(X, t, w - h, b)) / (2 * h),
        _estimate_gradient(X, t, w, b, h)[1],
    ),
)


def _make_with_directions(directions: Callable[[int], Array]) -> Callable[..., Gradient]:
    """Row j of `directions(D)` is the perturbation of w that estimates partial derivative j."""

    def estimate_gradient(X: Array, t: Array, w: Array, b: float, h: float) -> Gradient:
        cost_differences = [
            _compute_cost(X, t, w + d, b) - _compute_cost(X, t, w - d, b)
            for d in h * directions(len(w))
        ]
        return np.array(cost_differences) / (2 * h), _estimate_gradient(X, t, w, b, h)[1]

    return estimate_gradient


zero_one_slopes.mistake(
    "same_for_all",
    "Every weight gets the same derivative, because you move them all. Move only w[j].",
    _make_with_directions(lambda D: np.ones((D, D))),
)
zero_one_slopes.mistake(
    "not_put_back",
    "The earlier weights are still moved. Start from a fresh copy of `w` each time.",
    _make_with_directions(lambda D: np.tri(D)),
)
zero_one_slopes.mistake(
    "lower_point_unmoved",
    "Your lower point is the start itself. From +h, it is 2h down to −h.",
    _make_finite_differences(lambda J, h: (J(h) - J(0)) / (2 * h)),
)
zero_one_slopes.mistake(
    "backward_difference",
    "You stepped to one side only, backward. Use both +h and −h.",
    _make_finite_differences(lambda J, h: (J(0) - J(-h)) / h),
)
zero_one_slopes.mistake(
    "half_steps",
    "You step by h/2 to each side. Step by h, and divide by 2h.",
    _make_finite_differences(lambda J, h: (J(h / 2) - J(-h / 2)) / h),
)
zero_one_slopes.mistake(
    "smooth_surrogate",
    "That is the gradient of the logistic loss. Take finite differences of the 0-1 cost itself.",
    lambda X, t, w, b, h: (X.T @ (dz := 1 / (1 + np.exp(-(X @ w + b))) - t) / len(t), dz.mean()),
)


lesson.choice(
    "zero_gradient_means",
    right="d",
    a="The start in this section had a zero gradient too, and you beat it by hand.",
    b="A zero gradient is what the mathematics predicts here, so correct code gives it.",
    c="The gradient is computed before the learning rate is used, and does not depend on it.",
    d="Good weights and bad weights both lie on plateaus, so the gradient cannot tell them apart.",
)


lesson.choice(
    "penalty_on_a_plateau",
    right="d",
    a="The loss adds nothing to the gradient. But what is the gradient of the penalty?",
    b="The penalty is convex, but where is its minimum? Does that depend on the examples?",
    c="That would only rescale the scores. But which parameter is never penalized?",
    d="The whole gradient is the penalty's, λw, and no example appears in it. The cost now has a "
    "gradient, but the gradient says nothing about the errors.",
)


lesson.choice(
    "every_line_scores_half",
    right="c",
    a="On one plateau the predictions are the same. Could they be, for w = (1, 0) and (−1, 0)?",
    b="The first explorer started with a bias of 0. How low did its curve go?",
    c="Their targets have shape (80, 1) and their scores (80,), so broadcasting makes an 80 × 80 "
    "table. Each prediction disagrees with exactly half of the targets, whatever the line.",
    d="That would shift each boundary a little. Would it make four costs exactly equal?",
)


best_threshold = lesson.exercise(
    "best_threshold",
    points=3,
    hints=[
        "List the candidates, count the errors of each, and return the one with the fewest.",
        "With r equal to a value of `x`, that example is the lowest one predicted as 1. One rule "
        "is missing from those candidates: the one that predicts 0 for every example.",
    ],
)
ONE_CLASS_NOTE = "the best rule predicts one class for every example"


def _count_errors(x: Array, t: Array, thresholds: Any) -> Array:
    return ((x >= np.reshape(thresholds, (-1, 1))) != t).sum(axis=1)


def _select_threshold(candidates: Array, x: Array, t: Array) -> float:
    return float(candidates[_count_errors(x, t, candidates).argmin()])


def _list_candidates(x: Array) -> Array:
    return np.append(np.unique(x), np.inf)


def _compute_midpoints(x: Array) -> Array:
    return np.asarray((np.unique(x)[1:] + np.unique(x)[:-1]) / 2)


def _compute_youden(x: Array, t: Array, thresholds: Any) -> Array:
    """The true positive rate minus the false positive rate, at each threshold."""
    is_positive = x >= np.reshape(thresholds, (-1, 1))
    return np.subtract(is_positive[:, t == 1].mean(axis=1), is_positive[:, t == 0].mean(axis=1))


@best_threshold.reference
def _find_best_threshold(x: Array, t: Array) -> float:
    return _select_threshold(_list_candidates(x), x, t)


best_threshold.alternative(
    lambda x, t: _select_threshold(np.r_[x.max() + 1, _compute_midpoints(x), -np.inf], x, t)
)
best_threshold.summary(lambda r, x, t: {"examples": len(x), "errors": _count_errors(x, t, r)[0]})


@best_threshold.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (12, 7, 30):
        x, t = np.round(np.cumsum(rng.uniform(0.1, 1, N)) - 20, 2), np.arange(N) >= N // 2
        t[[0, -1] if N > 7 else [0]] ^= True
        order = rng.permutation(N)
        yield Case(x[order], t[order].astype(int))
    x = np.round(np.sort(numbers(rng, 7)) + np.arange(7), 2)
    nearly_tied_values = np.array([-90, 0.3, 0.3001, 0.3002, 0.3003, 50]) + x[0]
    yield Case(
        nearly_tied_values, np.array([0, 0, 0, 1, 1, 1]), note="the values are very unevenly spaced"
    )
    yield Case(x[[0, 1, 1, 1, 1, 2]], np.array([0, 0, 1, 1, 1, 1]), note="values repeat")
    yield Case(x[[0, 1, 1, 1, 1, 2]], np.array([0, 0, 0, 0, 1, 1]), note="values repeat")
    yield Case(x, np.array([0, 1, 0, 0, 1, 0, 0]), note=ONE_CLASS_NOTE)
    yield Case(x, np.array([1, 1, 0, 1, 1, 0, 1]), note=ONE_CLASS_NOTE)
    # With unbalanced classes, the fewest errors differ from the best balanced accuracy.
    yield Case(np.append(x, x[-1] + [1, 2, 3]), np.array([0, 0, 0, 0, 0, 1, 0, 0, 0, 1]))


@best_threshold.verify
def _(r: float, x: Array, t: Array) -> str | None:
    if np.ndim(r) or np.isnan(r):
        return ""
    error_count, min_error_count = _count_errors(x, t, [r, _find_best_threshold(x, t)])
    if error_count == min_error_count:
        return None
    if r in x and np.sum((x > r) != t) == min_error_count > 0 and x.min() < r < x.max():
        return "strict"
    if _compute_youden(x, t, r) > _compute_youden(x, t, _list_candidates(x)).max() - 1e-12:
        return "youden"
    message = (
        f"Your threshold gets {error_count} of the examples wrong, and the best gets "
        f"{min_error_count} wrong."
    )
    if (
        np.any(np.diff(x) < 0)
        and np.ptp(_count_errors(np.sort(x), t, [r, _find_best_threshold(np.sort(x), t)])) == 0
    ):
        return f"{message} If you sort `x`, put `t` in the same order."
    return message


best_threshold.mistake(
    "ends_missed",
    "The best rule may predict one class for every example. Include a threshold above every value, "
    "and one at or below the smallest.",
    lambda x, t: _select_threshold(x, x, t),
    only_when=ONE_CLASS_NOTE,
)
best_threshold.mistake(
    "youden",
    "That threshold maximizes Youden's J, or the balanced accuracy, which weights the two classes "
    "equally. Minimize the number of errors, which weights the examples equally.",
    lambda x, t: _list_candidates(x)[_compute_youden(x, t, _list_candidates(x)).argmax()],
)
best_threshold.mistake(
    "strict",
    "Your threshold would be the best for the rule x > r. The rule here is x ≥ r.",
    lambda x, t: np.sort(x)[_count_errors(x, t, np.sort(x) + 1e-9).argmin()],
)
best_threshold.mistake(
    "worst",
    "That threshold makes the most errors. You want the fewest.",
    lambda x, t: _find_best_threshold(x, 1 - t),
)
best_threshold.mistake(
    "count",
    "That is the number of errors. Return the threshold itself.",
    lambda x, t: _count_errors(x, t, _list_candidates(x)).min(),
)
best_threshold.mistake(
    "position",
    "That is an index in the list of candidates. Return the candidate that is there.",
    lambda x, t: _count_errors(x, t, np.append(x, np.inf)).argmin(),
)
best_threshold.mistake(
    "between_means",
    "Halfway between the class means is a fair guess, but need not make the fewest errors.",
    lambda x, t: (x[t == 0].mean() + x[t == 1].mean()) / 2,
)


lesson.choice(
    "what_np_hard_rules_out",
    right="a",
    a="It is a statement about the worst case as problems grow. Small or separable problems are "
    "still easy, and a good line may be easy to find when the best is not.",
    b="The cost takes at most N + 1 different values, so one of them is the least.",
    c="Notebook 7's linear program finds a perfect line quickly whenever there is one.",
    d="Evaluating one given line takes a single pass through the data.",
)


lesson.choice(
    "surrogate_needs",
    right="b",
    a="Then it would be the 0-1 loss, flat parts and all.",
    b="A loss that falls as a wrong score moves towards the boundary gives descent a direction "
    "before the prediction changes.",
    c="Any function of the thresholded prediction stays constant until that prediction flips.",
    d="Multiplying a flat function by a large number leaves it flat.",
)


lesson.written("why_not_count_mistakes")


signed_error_rate = lesson.exercise(
    "signed_error_rate",
    forbids=(*FITTING, ZeroOne),
    hints=[
        "When w and b are zero, what is each score? What does the classifier predict for it, and "
        "what does the buggy test say?",
        "At z = 0 sign × score is 0 for both classes, though only one of them is wrong. Make "
        "the predictions first, as −1 or +1.",
    ],
)
signed_error_rate.reference(lambda X, s, w, b: _compute_cost(X, (s + 1) / 2, w, b))
signed_error_rate.alternative(lambda X, s, w, b: 1 - np.mean((X @ w + b < 0) == (s < 0)))


@signed_error_rate.cases
def _(rng: Generator) -> Iterator[Case]:
    for case in _generate_classifier_cases(rng):
        X, t, w, b = case.args
        yield Case(X, 2 * np.asarray(t) - 1, w, b, note=case.note)
    yield Case(numbers(rng, 3, 2), np.array([1, -1, 1]), np.zeros(2), 0.0, note=TIE_NOTE)


signed_error_rate.mistake(
    "ties_all_right",
    "A score of 0 still counts as right for both classes. It predicts +1.",
    lambda X, s, w, b: np.mean(s * (X @ w + b) < 0),
)
signed_error_rate.mistake(
    "ties_all_wrong",
    "Now a score of 0 counts as wrong for both classes. It predicts +1, which is right when s = 1.",
    lambda X, s, w, b: np.mean(s * (X @ w + b) <= 0),
)
signed_error_rate.mistake(
    "ties_negative",
    "You predict −1 for a score of 0. It should be +1.",
    lambda X, s, w, b: np.mean((X @ w + b > 0) != (s > 0)),
)
signed_error_rate.mistake(
    "mixed_codes",
    "Every negative example counts as wrong: a prediction of 0 or 1 never equals a target of −1.",
    lambda X, s, w, b: np.mean((X @ w + b >= 0) != s),
)
signed_error_rate.mistake(
    "count",
    "That is the number of errors. Return their fraction of N.",
    lambda X, s, w, b: np.sum(np.where(X @ w + b >= 0, 1, -1) != s),
)
signed_error_rate.mistake(
    "accuracy",
    "That is the accuracy. Return the fraction that is misclassified.",
    lambda X, s, w, b: np.mean(np.where(X @ w + b >= 0, 1, -1) == s),
)
signed_error_rate.mistake(
    "absolute_difference",
    "Each error counts twice, because labels −1 and +1 differ by 2. Count the examples where they "
    "differ.",
    lambda X, s, w, b: np.mean(np.abs(np.where(X @ w + b >= 0, 1, -1) - s)),
)
signed_error_rate.mistake(
    "threshold_at_half",
    "You compare the score with ½. The threshold is 0.",
    lambda X, s, w, b: np.mean(np.where(X @ w + b >= 0.5, 1, -1) != s),
)


plateau_edges = lesson.exercise(
    "plateau_edges",
    returns=("low", "high"),
    hints=[
        "Changing the bias by d adds d to every score. As the bias falls, which example changes "
        "class first? And as it rises?",
        "`z[z >= 0]` keeps the scores of the examples predicted as 1. In each group you need the "
        "score that is nearest to 0.",
    ],
)


def _make_from_split_scores(
    formula: Callable[[Array, Array, float], tuple[float, float]],
) -> Callable[[Array, Array, float], tuple[float, float]]:
    """`formula` receives the scores that are ≥ 0, the scores that are < 0, and b."""

    def compute_edges(X: Array, w: Array, b: float) -> tuple[float, float]:
        z = X @ w + b
        return formula(z[z >= 0], z[z < 0], b)

    return compute_edges


plateau_edges.reference(
    _make_from_split_scores(lambda ones, zeros, b: (b - ones.min(), b - zeros.max()))
)
plateau_edges.alternative(
    lambda X, w, b: (max(c for c in -X @ w if c <= b), min(c for c in -X @ w if c > b))
)


@plateau_edges.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(*generate_untied_scores(rng, N, D))
    yield Case(*generate_tied_scores(rng), note=TIE_NOTE)


plateau_edges.mistake(
    "changes",
    "Those are the changes in the bias. Add `b` to get the edges.",
    _make_from_split_scores(lambda ones, zeros, b: (-ones.min(), -zeros.max())),
)
plateau_edges.mistake(
    "distances",
    "Those are the distances to the edges. Return the two biases.",
    _make_from_split_scores(lambda ones, zeros, b: (ones.min(), -zeros.max())),
)
plateau_edges.mistake(
    "scores_added",
    "To bring a score z to 0, the bias must change by −z, not by +z.",
    _make_from_split_scores(lambda ones, zeros, b: (b + zeros.max(), b + ones.min())),
)
plateau_edges.mistake(
    "farthest",
    "You used the scores farthest from 0. The nearest ones change class first.",
    _make_from_split_scores(lambda ones, zeros, b: (b - ones.max(), b - zeros.min())),
)
plateau_edges.mistake(
    "farthest_negative",
    "Among negative scores, the one nearest to 0 is the largest.",
    _make_from_split_scores(lambda ones, zeros, b: (b - ones.min(), b - zeros.min())),
)
plateau_edges.mistake(
    "no_bias",
    "Your scores leave out the bias: z is `X @ w + b`.",
    lambda X, w, b: _make_from_split_scores(
        lambda ones, zeros, _: (b - ones.min(), b - zeros.max())
    )(X, w, 0),
)
plateau_edges.mistake(
    "split_without_bias",
    "You sort the examples by the sign of Xw, not Xw + b.",
    lambda X, w, b: _make_from_split_scores(lambda ones, zeros, _: (-ones.min(), -zeros.max()))(
        X, w, 0
    ),
)
plateau_edges.mistake(
    "scores",
    "Those are the scores nearest to 0. Which biases bring them to 0?",
    _make_from_split_scores(lambda ones, zeros, b: (zeros.max(), ones.min())),
)
plateau_edges.mistake(
    "tie_missed",
    "A score of exactly 0 is predicted as 1, so it changes class as soon as the bias falls.",
    _make_from_split_scores(lambda ones, zeros, b: (b - ones[ones > 0].min(), b - zeros.max())),
    only_when=TIE_NOTE,
)
plateau_edges.mistake(
    "symmetric",
    "Your range is symmetric about `b`. Each edge is set by the nearest score on its own side.",
    _make_from_split_scores(
        lambda ones, zeros, b: (b - (distance := min(ones.min(), -zeros.max())), b + distance)
    ),
)


random_search_curve = lesson.exercise(
    "random_search_curve",
    hints=[
        "Loop over the rows of `guesses`. Split each into a bias and weights, and evaluate it with "
        "your `zero_one_cost`.",
        "Keep the least cost so far in a variable, and append that variable on every pass, "
        "whether or not it has just improved.",
    ],
)


def _compute_costs(X: Array, t: Array, guesses: Array) -> Array:
    return np.array([_compute_cost(X, t, parameters[1:], parameters[0]) for parameters in guesses])


@random_search_curve.reference
def _compute_running_minimum(X: Array, t: Array, guesses: Array) -> Array:
    return np.minimum.accumulate(_compute_costs(X, t, guesses))


random_search_curve.alternative(
    lambda X, t, guesses: [min(_compute_costs(X, t, guesses[: g + 1])) for g in range(len(guesses))]
)


@random_search_curve.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, G in [(20, 2, 6), (9, 1, 4), (25, 4, 12)]:
        X, t, w, b = _generate_classifier_data(rng, N, D)
        guesses = np.round(numbers(rng, G, D + 1), 1)
        guesses[:, 0] += 0.005
        guesses[0], guesses[G // 2] = -np.append(b, w), np.append(b, w)
        yield Case(X, t, guesses)
    yield Case(X, t, guesses[[0, G // 2, 0, 0]])  # the minimum is not last
    yield Case(X, t, guesses[[G // 2, 0]])
    yield Case(X, labels(rng, N), guesses[:1], note="there is one guess")
    X, w, b = generate_tied_scores(rng)
    yield Case(X, np.array([1, 1, 1, 0, 0]), np.array([[b, *w]]), note=TIE_NOTE)


random_search_curve.mistake(
    "no_memory",
    "Those are the costs of the guesses themselves. Keep the least one so far.",
    _compute_costs,
)
random_search_curve.mistake(
    "keeps_worst",
    "You keep the highest cost so far. Keep the lowest.",
    lambda X, t, guesses: np.maximum.accumulate(_compute_costs(X, t, guesses)),
)
random_search_curve.mistake(
    "last_only",
    "That is only the end of the curve. Return the least cost after every guess.",
    lambda X, t, guesses: _compute_costs(X, t, guesses).min(),
)
random_search_curve.mistake(
    "bias_last",
    "The bias is the first entry of a guess, not the last.",
    lambda X, t, guesses: _compute_running_minimum(X, t, np.roll(guesses, 1, axis=1)),
)
random_search_curve.mistake(
    "improvements_only",
    "You record a cost only when it improves. Record one after every guess.",
    lambda X, t, guesses: np.unique(_compute_running_minimum(X, t, guesses))[::-1],
)
random_search_curve.mistake(
    "starts_at_zero",
    "Your curve is always 0. If the best so far starts at 0, nothing can beat it.",
    lambda X, t, guesses: np.zeros(len(guesses)),
)


@random_search_curve.mistake(
    "short_memory",
    "You compare each guess only with the one before. Compare it with the best yet.",
)
def _(X: Array, t: Array, guesses: Array) -> Array:
    costs = _compute_costs(X, t, guesses)
    previous_costs = np.append(1, costs[:-1])
    return np.minimum(costs, previous_costs)


random_search_curve.mistake(
    "record_not_updated",
    "You compare each guess with the first. Update the minimum when it falls.",
    lambda X, t, guesses: np.minimum(c := _compute_costs(X, t, guesses), c[0]),
)
random_search_curve.mistake(
    "one_behind",
    "Your curve is one guess behind. Update the minimum first, and then store it.",
    lambda X, t, guesses: np.append(1, _compute_running_minimum(X, t, guesses)[:-1]),
)
random_search_curve.mistake(
    "running_mean",
    "That is the mean cost so far. Keep the least.",
    lambda X, t, guesses: np.cumsum(_compute_costs(X, t, guesses)) / np.arange(1, len(guesses) + 1),
)
random_search_curve.mistake(
    "sorted_costs",
    "Those are the costs in decreasing order. Keep the order of the guesses, and the least cost "
    "so far.",
    lambda X, t, guesses: np.sort(_compute_costs(X, t, guesses))[::-1],
)
random_search_curve.mistake(
    "overall_minimum",
    "Every entry is the least cost of all. Entry g covers only the rows 0 to g.",
    lambda X, t, guesses: np.full(len(guesses), _compute_costs(X, t, guesses).min()),
)
random_search_curve.mistake(
    "no_bias",
    "Your scores leave out the bias, which is the first entry of a guess.",
    lambda X, t, guesses: _compute_running_minimum(
        X, t, guesses * (np.arange(guesses.shape[1]) > 0)
    ),
)
random_search_curve.mistake(
    "best_accuracy",
    "That is the best accuracy so far. Return the least cost, which is 1 minus it.",
    lambda X, t, guesses: 1 - _compute_running_minimum(X, t, guesses),
)


lesson.added_later("penalty_on_a_plateau", "every_line_scores_half")
