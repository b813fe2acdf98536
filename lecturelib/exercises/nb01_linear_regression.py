from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Formula, Lesson
from ..losses import SquaredError
from ..model import fit
from ..objective import Objective
from .data import SHAPES, number, numbers, regression

lesson = Lesson("01_linear_regression")

Parameters = tuple[Array, float]


def _generate_model_cases(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(*regression(rng, N, D), numbers(rng, D), number(rng))
    yield Case(*regression(rng, 1, 3), numbers(rng, 3), number(rng), note="there is one example")
    yield Case(*regression(rng, 6, 1), numbers(rng, 1), number(rng), note="there is one feature")


cost = lesson.exercise(
    "cost",
    forbids=(*FITTING, SquaredError),
    hints=[
        "Start with the N predictions, as in notebook 0, and subtract the targets.",
        "Square each residual first, then average, and remember the ½.",
    ],
)
cost.reference(lambda X, t, w, b: Objective(X, t).cost(w, b))
cost.alternative(lambda X, t, w, b: np.linalg.norm(t - X.dot(w) - b) ** 2 / (2 * X.shape[0]))
cost.cases(_generate_model_cases)
cost.mistake(
    "sum_for_mean",
    "Your cost is N times too large: you summed over the examples; the cost is their mean.",
    lambda X, t, w, b: 0.5 * np.sum((X @ w + b - t) ** 2),
)
cost.mistake(
    "no_half",
    "Your cost is twice too large: the loss is ½(y − t)², with the ½.",
    lambda X, t, w, b: np.mean((X @ w + b - t) ** 2),
)
cost.mistake(
    "bare_sum",
    "That is the sum of the squared residuals. Divide it by 2N.",
    lambda X, t, w, b: np.sum((X @ w + b - t) ** 2),
)
cost.mistake(
    "no_bias",
    "Your predictions leave out the bias `b`.",
    lambda X, t, w, b: 0.5 * np.mean((X @ w - t) ** 2),
)
cost.mistake(
    "bias_sign",
    "The bias has the wrong sign: t − (Xw + b) needs its parentheses.",
    lambda X, t, w, b: 0.5 * np.mean((t - X @ w + b) ** 2),
)
cost.mistake(
    "D_for_N",
    "You divided by the number of features. N is the number of rows of `X`.",
    lambda X, t, w, b: np.sum((X @ w + b - t) ** 2) / (2 * len(w)),
)
cost.mistake(
    "times_N",
    "You multiplied by N: `1 / 2 * N` means N/2. Write `1 / (2 * N)`.",
    lambda X, t, w, b: np.sum((X @ w + b - t) ** 2) / 2 * len(t),
)
cost.mistake(
    "squared_last",
    "You squared after averaging, so residuals of opposite sign cancel.",
    lambda X, t, w, b: 0.5 * np.mean(X @ w + b - t) ** 2,
)
cost.mistake(
    "broadcast",
    "A column minus a vector gave you N × N residuals. Keep both as (N,).",
    lambda X, t, w, b: 0.5 * np.mean((X @ w + b - t[:, None]) ** 2),
)

cost.mistake(
    "square_of_sum",
    "You squared the sum of the residuals. Square each one, and then add up.",
    lambda X, t, w, b: np.sum(X @ w + b - t) ** 2 / (2 * len(t)),
)
cost.mistake(
    "norm_not_squared",
    "You used the length of y − t. The cost uses its square.",
    lambda X, t, w, b: np.linalg.norm(X @ w + b - t) / (2 * len(t)),
)
cost.mistake(
    "not_squared",
    "The residuals are not squared, so those of opposite sign cancel.",
    lambda X, t, w, b: np.mean(X @ w + b - t) / 2,
)
cost.mistake(
    "not_summed",
    "You have a term for each example. Add them up: ‖v‖² is the sum of the squares.",
    lambda X, t, w, b: (X @ w + b - t) ** 2 / (2 * len(t)),
)
cost.mistake(
    "not_averaged",
    "Those are the N losses. The cost is their mean.",
    lambda X, t, w, b: (X @ w + b - t) ** 2 / 2,
)
cost.mistake(
    "only_t_squared",
    "Only `t` is squared. Put parentheses around the whole residual.",
    lambda X, t, w, b: np.mean(X @ w + b - t**2) / 2,
)
cost.mistake(
    "root_mean_square",
    "That is the root of the MSE. The cost is half the MSE, with no root.",
    lambda X, t, w, b: np.sqrt(np.mean((X @ w + b - t) ** 2)),
)
cost.mistake(
    "mean_absolute_error",
    "That is the mean absolute error. The cost squares the residuals.",
    lambda X, t, w, b: np.mean(np.abs(X @ w + b - t)),
)
cost.mistake(
    "last_example_only",
    "Only the last example contributes. In a loop, accumulate with `+=`.",
    lambda X, t, w, b: (X[-1] @ w + b - t[-1]) ** 2 / (2 * len(t)),
)
cost.mistake(
    "bias_per_feature",
    "The bias is added once for each feature. Add it once, after the sum.",
    lambda X, t, w, b: np.mean((X @ w + len(w) * b - t) ** 2) / 2,
)
cost.mistake(
    "prediction_not_reset",
    "Each prediction includes the earlier ones. Reset it to `b` for each example.",
    lambda X, t, w, b: np.mean((np.cumsum(X @ w) + b - t) ** 2) / 2,
)
cost.mistake(
    "residual_variance",
    "That is half the variance of the residuals, which removes their mean. Use their mean square.",
    lambda X, t, w, b: np.var(X @ w + b - t) / 2,
)

lesson.choice(
    "sum_or_mean",
    right="d",
    a="The cost is N times as large. But does multiplying a function by N move its minimum?",
    b="Smaller parameters would make other predictions, and fit worse under either cost.",
    c="The factor multiplies the whole cost, so it treats the bias and the slope alike.",
    d="A positive factor changes the value of the minimum, not where it is. We use the mean "
    "so that costs on data sets of different sizes can be compared.",
)

lesson.choice(
    "cost_with_a_column",
    right="c",
    a="That needs each prediction to meet only its own target. What shape has `y - t`?",
    b="An axis of length 1 can be stretched, so NumPy sees nothing to complain of.",
    c="`y - t` broadcasts to (20, 20), so every prediction is compared with every target. The mean "
    "hides the shape, and leaves a plausible, wrong cost.",
    d="With no `axis`, `np.mean` gives one number, whatever the shape of its argument.",
)

cost_gradient = lesson.exercise(
    "cost_gradient",
    returns=("dw", "db"),
    forbids=(*FITTING, SquaredError),
    hints=[
        "Compute the residuals y − t once. Both derivatives use them, and `db` is their mean.",
        "`X.T` has shape (D, N) and the residuals have shape (N,). What does `@` make of those?",
    ],
)
cost_gradient.reference(lambda X, t, w, b: Objective(X, t).gradient(w, b))
cost_gradient.cases(_generate_model_cases)


@cost_gradient.alternative
def _(X: Array, t: Array, w: Array, b: float) -> Parameters:
    r = X @ w + b - t
    return np.mean(r[:, None] * X, axis=0), sum(r) / len(r)


def _make_from_residuals(formula: Callable[[Array, Array], Any]) -> Callable[..., Parameters]:
    return lambda X, t, w, b: formula(X, X @ w + b - t)


cost_gradient.mistake(
    "sum_for_mean",
    "Your gradient is N times too large: you summed over the examples; the cost is their mean.",
    _make_from_residuals(lambda X, r: (X.T @ r, r.sum())),
)
cost_gradient.mistake(
    "residual_sign",
    "The sign is reversed: the residual is y − t, not t − y.",
    _make_from_residuals(lambda X, r: (-X.T @ r / len(r), -r.mean())),
)
cost_gradient.mistake(
    "factor_two",
    "It is twice too large: the loss's ½ cancels the square's 2.",
    _make_from_residuals(lambda X, r: (2 * X.T @ r / len(r), 2 * r.mean())),
)
cost_gradient.mistake(
    "half_kept",
    "It is half what it should be: differentiating cancels the ½.",
    _make_from_residuals(lambda X, r: (X.T @ r / len(r) / 2, r.mean() / 2)),
)
cost_gradient.mistake(
    "no_transpose",
    "The residuals must meet the N rows of `X`: transpose it.",
    _make_from_residuals(lambda X, r: (X @ r / len(r), r.mean())),
)
cost_gradient.mistake(
    "D_for_N",
    "You divided by the number of features, not of examples.",
    _make_from_residuals(lambda X, r: (X.T @ r / X.shape[1], r.sum() / X.shape[1])),
)
cost_gradient.mistake(
    "db_not_summed",
    "`db` has a term for each example. Add them up.",
    _make_from_residuals(lambda X, r: (X.T @ r / len(r), r / len(r))),
)
cost_gradient.mistake(
    "weights_averaged",
    "You averaged over the weights. `@` has already summed over the examples: just divide by N.",
    _make_from_residuals(lambda X, r: (np.mean(X.T @ r), r.mean())),
)
cost_gradient.mistake(
    "weights_summed",
    "You added the D derivatives together. Keep one for each weight: sum over the examples only.",
    _make_from_residuals(lambda X, r: (np.sum(X.T @ r) / len(r), r.mean())),
)
cost_gradient.mistake(
    "no_bias",
    "Your predictions leave out the bias `b`.",
    lambda X, t, w, b: Objective(X, t).gradient(w, 0.0),
)
cost_gradient.mistake(
    "last_example_only",
    "Only the last example contributes. In a loop, accumulate with `+=`.",
    _make_from_residuals(lambda X, r: (X[-1] * r[-1] / len(r), r[-1] / len(r))),
)
cost_gradient.mistake(
    "product_of_means",
    "`dw` is the mean input times the mean residual. Multiply first, then average.",
    _make_from_residuals(lambda X, r: (X.mean(axis=0) * r.mean(), r.mean())),
)
cost_gradient.mistake(
    "sign_of_residual",
    "That is the gradient of the absolute error. Use the residuals, not their signs.",
    _make_from_residuals(lambda X, r: (X.T @ np.sign(r) / len(r), np.sign(r).mean())),
)
cost_gradient.mistake(
    "squared_residuals",
    "The residuals are squared. Differentiating ½r² leaves r.",
    _make_from_residuals(lambda X, r: (X.T @ r**2 / len(r), np.mean(r**2))),
)

least_squares = lesson.exercise(
    "least_squares",
    points=3,
    returns=("w", "b"),
    hints=[
        "Put a column of ones in front of `X`. The first entry of the solution is then the bias.",
        "You want that matrix times the parameters to be as near to `t` as it can be, which is the "
        "problem that `np.linalg.lstsq` solves. Split its solution into `w` and `b`.",
    ],
)
SINGULAR_NOTE = "the features repeat each other or outnumber the examples"


@least_squares.reference
def _fit_least_squares(X: Array, t: Array) -> Parameters:
    model = fit(X, t)
    return model.w, model.b


@least_squares.alternative
def _(X: Array, t: Array) -> Parameters:
    X_centered = X - X.mean(axis=0)
    w = np.linalg.pinv(X_centered.T @ X_centered, rcond=1e-12) @ X_centered.T @ t
    return w, t.mean() - X.mean(axis=0) @ w


@least_squares.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(9, 3), (5, 2), (30, 6), (4, 1)]:
        yield Case(*regression(rng, N, D))
    X, t = regression(rng, 6, 2)
    yield Case(np.round(X[:, [0, 1, 1]]), t, note=SINGULAR_NOTE)
    yield Case(np.column_stack([X, np.zeros(6)]), t, note=SINGULAR_NOTE)
    yield Case(*regression(rng, 3, 5), note=SINGULAR_NOTE)


@least_squares.verify
def _(answer: Parameters, X: Array, t: Array) -> str | None:
    (w, b), (best_w, best_b) = answer, _fit_least_squares(X, t)
    if isinstance(w, tuple) and len(w) == 3 and np.ndim(b):
        return "four_results"
    if np.shape(w) != best_w.shape or np.ndim(b):
        return ""
    if not np.allclose(X @ w + b, X @ best_w + best_b, rtol=0, atol=1e-6):
        return "These parameters do not have the least cost: the gradient there is not zero."
    return None


def _make_with_bias_column(
    solve: Callable[[Array, Array], Any],
) -> Callable[[Array, Array], Parameters]:
    def compute_answer(X: Array, t: Array) -> Parameters:
        parameters = solve(np.column_stack([np.ones(len(X)), X]), t)
        return parameters[1:], parameters[0]

    return compute_answer


least_squares.mistake(
    "needs_an_inverse",
    "It works until XᵀX is singular, where `inv` and `solve` fail. `np.linalg.lstsq` handles that "
    "case.",
    _make_with_bias_column(lambda A, t: np.linalg.inv(A.T @ A) @ A.T @ t),
    only_when=SINGULAR_NOTE,
)
least_squares.mistake(
    "bias_from_wrong_end",
    "You took the bias from the wrong end: it goes with the column of ones.",
    _make_with_bias_column(lambda A, t: np.roll(np.linalg.lstsq(A, t)[0], 1)),
)
least_squares.mistake(
    "four_results",
    "`np.linalg.lstsq` returns four things. Take the first, with `[0]`, and split that into "
    "`w` and `b`.",
    _make_with_bias_column(np.linalg.lstsq),
)
least_squares.mistake(
    "no_bias",
    "Your line goes through the origin. Add a column of ones.",
    lambda X, t: (np.linalg.lstsq(X, t)[0], 0.0),
)


@least_squares.mistake(
    "bias_afterwards",
    "You fitted `w` with no bias and chose `b` afterwards. They depend on each other: fit them "
    "together.",
)
def _(X: Array, t: Array) -> Parameters:
    w = np.linalg.lstsq(X, t)[0]
    return w, float(np.mean(t - X @ w))


least_squares.mistake(
    "per_column_slopes",
    "Each weight is fitted from its own column alone, as cov(x, t) / var(x). That ignores the "
    "correlations between features: solve for all the weights together.",
    lambda X, t: (
        w := (X - X.mean(axis=0)).T @ t / (len(t) * X.var(axis=0)),
        t.mean() - X.mean(axis=0) @ w,
    ),
)
least_squares.mistake(
    "bias_is_mean_target",
    "`b` is just the mean target. After centering, b is the mean target minus w·x̄.",
    lambda X, t: (_fit_least_squares(X, t)[0], t.mean()),
)
least_squares.mistake(
    "standardized_weights",
    "Those are the weights for standardized features. Convert them back, or use `X` as it is.",
    lambda X, t: (_fit_least_squares(X, t)[0] * X.std(axis=0), t.mean()),
)
least_squares.mistake(
    "elementwise_inverse",
    "XᵀX is inverted entry by entry. Use `np.linalg.lstsq`, or a matrix inverse.",
    _make_with_bias_column(lambda A, t: (1 / (A.T @ A)) @ A.T @ t),
)


lesson.choice(
    "repeated_feature",
    right="a",
    a="The new column allows no new predictions, so the best ones stay. This is perfect "
    "multicollinearity: infinitely many pairs of coefficients give those predictions.",
    b="Can a weight on inches make any prediction that a weight on millimetres could not?",
    c="The fit on millimetres alone is still available, and nothing beats it. What is lost is only "
    "that the minimum was unique.",
    d="The weights are fitted afresh, so they would not settle on predictions that are too large.",
)

lesson.choice(
    "tilted_residuals",
    right="a",
    a="With an intercept, the best line's residuals have mean zero and no tilt. These have both, "
    "because "
    "`lstsq` was given no column of ones.",
    b="That explains the slight arch, which your plot has too. Could the best line leave a tilt, "
    "or a mean that is not zero?",
    c="Repeated rows do no harm. A system is singular when a column repeats the others.",
    d="A sum and a mean have their minimum in the same place.",
)

ScalarFunction = Callable[[Array], float]

numerical_gradient = lesson.exercise(
    "numerical_gradient",
    hints=[
        "Loop over the entries of `v`. For each, call `f` twice, with only that entry moved.",
        "Each row `e` of `np.eye(len(v))` has a single 1, and `v + h * e` makes a new array.",
    ],
)


@numerical_gradient.reference
def _compute_central_differences(f: ScalarFunction, v: Array, h: float) -> Array:
    return np.array([f(v + step) - f(v - step) for step in h * np.eye(len(v))]) / (2 * h)


@numerical_gradient.alternative
def _(f: ScalarFunction, v: Array, h: float) -> list[float]:
    derivatives = []
    for j in range(len(v)):
        v_plus, v_minus = v.astype(float), v.astype(float)
        v_plus[j] += h
        v_minus[j] -= h
        derivatives.append((f(v_plus) - f(v_minus)) / 2 / h)
    return derivatives


@numerical_gradient.cases
def _(rng: Generator) -> Iterator[Case]:
    cubic_source, sinusoid_source = (
        "lambda v: np.sum(v**3) + v[0] * v[-1]",
        "lambda v: np.sin(v).sum() * v[0]",
    )
    for source, D, h in [
        (cubic_source, 3, 0.01),
        (sinusoid_source, 2, 0.1),
        (cubic_source, 5, 0.25),
        (sinusoid_source, 4, 1e-4),
    ]:
        yield Case(Formula(source), numbers(rng, D), h)
    yield Case(Formula(cubic_source), numbers(rng, 1), 0.05, note="v has one entry")


numerical_gradient.mistake(
    "one_sided",
    "You stepped to one side only. Use both v + h and v − h.",
    lambda f, v, h: [(f(v + h * e) - f(v)) / h for e in np.eye(len(v))],
)
numerical_gradient.mistake(
    "divided_by_h",
    "The two points are 2h apart, so divide by 2h, not h.",
    lambda f, v, h: 2 * _compute_central_differences(f, v, h),
)
numerical_gradient.mistake(
    "times_h",
    "`/ 2 * h` multiplies by h. Write `/ (2 * h)`.",
    lambda f, v, h: h**2 * _compute_central_differences(f, v, h),
)
numerical_gradient.mistake(
    "all_at_once",
    "`v + h` moves every entry. Move one entry at a time.",
    lambda f, v, h: (f(v + h) - f(v - h)) / (2 * h),
)
numerical_gradient.mistake(
    "fixed_step",
    "Use the step `h` that is passed in, not one of your own.",
    lambda f, v, h: _compute_central_differences(f, v, 1e-5),
)

numerical_gradient.mistake(
    "no_brackets",
    "Only the second value of `f` is divided by 2h. Put parentheses around the difference.",
    lambda f, v, h: [f(v + e) - f(v - e) / (2 * h) for e in h * np.eye(len(v))],
)
numerical_gradient.mistake(
    "steps_pile_up",
    "Moving entry j also moves the entries before it. Start afresh for each j, from `v` and a"
    " vector of zeros.",
    lambda f, v, h: [(f(v + e) - f(v - e)) / (2 * h) for e in h * np.tri(len(v))],
)
numerical_gradient.mistake(
    "unit_step",
    "You stepped by 1 but divided by 2h. Move the entry by h.",
    lambda f, v, h: _compute_central_differences(f, v, 1.0) / h,
)
numerical_gradient.mistake(
    "backward",
    "You stepped to one side only. Use both v + h and v − h.",
    lambda f, v, h: [(f(v) - f(v - e)) / h for e in h * np.eye(len(v))],
)
numerical_gradient.mistake(
    "step_undone",
    "Your two points are v + h and v. On one array, `+= h` and then `-= h` only gets you back"
    " to the start.",
    lambda f, v, h: [(f(v + e) - f(v)) / (2 * h) for e in h * np.eye(len(v))],
)
numerical_gradient.mistake(
    "all_zero",
    "Every slope is 0. Is `f` given the same point twice? After `a = b`, both names mean one "
    "array, so each point needs its own copy.",
    lambda f, v, h: np.zeros(len(v)),
)
numerical_gradient.mistake(
    "relative_step",
    "The step is scaled by each entry of `v`. Use `h` itself.",
    lambda f, v, h: np.array([f(v + step) - f(v - step) for step in np.diag(h * v)]) / (2 * h),
)
numerical_gradient.mistake(
    "second_difference",
    "That is the second derivative. The gradient is (f(v + h) − f(v − h)) / 2h.",
    lambda f, v, h: (
        np.array([f(v + step) - 2 * f(v) + f(v - step) for step in h * np.eye(len(v))]) / h**2
    ),
)
numerical_gradient.mistake(
    "not_restored",
    "Each entry stays lowered by h after it is used. Restore it before you move on to the next.",
    lambda f, v, h: np.array(
        [
            _compute_central_differences(f, v - h * (np.arange(len(v)) < j), h)[j]
            for j in range(len(v))
        ]
    ),
)

lesson.written("reading_a_weight")

r_squared = lesson.exercise(
    "r_squared",
    hints=[
        "Compute two sums of squares: one for the predictions `y`, and one for the baseline.",
        "The baseline predicts `t.mean()` for every example. Its errors go in the denominator.",
    ],
)
r_squared.reference(lambda y, t: 1 - np.mean((y - t) ** 2) / np.var(t))
r_squared.alternative(lambda y, t: 1 - (y - t) @ (y - t) / (t @ t - t.sum() ** 2 / len(t)))


@r_squared.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (8, 3, 25):
        t = np.round(numbers(rng, N) + 3 * np.arange(N), 2)
        yield Case(np.round(t + numbers(rng, N, scale=1), 2), t)
    yield Case(-t, t, note="the predictions are worse than the baseline")


r_squared.mistake(
    "fraction_left",
    "That is the fraction of the error left. Subtract it from 1.",
    lambda y, t: np.mean((y - t) ** 2) / np.var(t),
)
r_squared.mistake(
    "baseline_zero",
    "Your baseline predicts 0. It should predict the mean of `t`.",
    lambda y, t: 1 - np.sum((y - t) ** 2) / np.sum(t**2),
)
r_squared.mistake(
    "mean_of_y",
    "The baseline is the mean of the targets, not of the predictions.",
    lambda y, t: 1 - np.sum((y - t) ** 2) / np.sum((t - y.mean()) ** 2),
)
r_squared.mistake(
    "spread_of_y",
    "The denominator is the spread of `t`; you used that of `y`.",
    lambda y, t: 1 - np.mean((y - t) ** 2) / np.var(y),
)
r_squared.mistake(
    "baseline_against_y",
    "Your denominator compares the baseline with `y`. Its errors are measured against `t`.",
    lambda y, t: 1 - np.sum((y - t) ** 2) / np.sum((t.mean() - y) ** 2),
)
r_squared.mistake(
    "one_in_numerator",
    "The 1 is inside your fraction. Divide first, and then subtract from 1.",
    lambda y, t: (1 - np.sum((y - t) ** 2)) / np.sum((t.mean() - t) ** 2),
)
r_squared.mistake(
    "not_squared",
    "You compared the roots of the two sums. Compare the sums of squares themselves.",
    lambda y, t: 1 - np.linalg.norm(y - t) / np.linalg.norm(t.mean() - t),
)
r_squared.mistake(
    "upside_down",
    "The fraction is inverted: the baseline's errors go underneath.",
    lambda y, t: 1 - np.var(t) / np.mean((y - t) ** 2),
)
r_squared.mistake(
    "square_of_sum",
    "Your denominator is 0, or nearly. The baseline's errors cancel if you add them up first: "
    "square each one, and then add up.",
    lambda y, t: 1 - np.sum(y - t) ** 2 / np.sum(t.mean() - t) ** 2,
)
r_squared.mistake(
    "mean_over_sum",
    "You divided a mean by a sum. Use sums in both, or means.",
    lambda y, t: 1 - np.mean((y - t) ** 2) / np.sum((t.mean() - t) ** 2),
)
r_squared.mistake(
    "sum_over_mean",
    "You divided a sum by a mean. Use sums in both, or means.",
    lambda y, t: 1 - np.sum((y - t) ** 2) / np.var(t),
)
r_squared.mistake(
    "squared_correlation",
    "That is the squared correlation of `y` and `t`, which equals R² only for a least-squares fit "
    "on its training data. Use 1 − (squared errors) / (the baseline's squared errors).",
    lambda y, t: np.corrcoef(y, t)[0, 1] ** 2,
)
r_squared.mistake(
    "explained_over_total",
    "That is the explained sum of squares over the total, which equals R² only for a "
    "least-squares fit on its training data. Use 1 − (squared errors) / (the baseline's).",
    lambda y, t: np.mean((y - t.mean()) ** 2) / np.var(t),
)
r_squared.mistake(
    "explained_variance",
    "That is the explained variance, which ignores a constant offset in the residuals. Use "
    "their mean square, not their variance.",
    lambda y, t: 1 - np.var(y - t) / np.var(t),
)
r_squared.mistake(
    "variance_ratio",
    "That is the variance of `y` over that of `t`. R² compares the squared errors with the "
    "baseline's.",
    lambda y, t: np.var(y) / np.var(t),
)
r_squared.mistake(
    "sample_variance",
    "The denominator divides by N − 1 (`ddof=1`) and the numerator by N. Use the same in both.",
    lambda y, t: 1 - np.mean((y - t) ** 2) / np.var(t, ddof=1),
)
r_squared.mistake(
    "absolute_errors",
    "You compare absolute errors. R² compares squared errors.",
    lambda y, t: 1 - np.abs(y - t).sum() / np.abs(t - t.mean()).sum(),
)

lesson.number(
    "normal_matrix_entries",
    25,
    "It is (5, 1000) times (1000, 5). The parameters and the right-hand side each have shape "
    "(5,): 5 equations in 5 unknowns, however many examples there are.",
    wrong={
        16: "That would be so with no bias. The column of ones makes one more column.",
        5: "That is the number of its rows. It is a square matrix: count all the entries.",
        1_000_000: "That is the product the other way round. The transpose comes first.",
        5000: "That is the size of the design matrix itself. The product sums over the examples.",
    },
)

lesson.added_later("cost_with_a_column", "tilted_residuals")
