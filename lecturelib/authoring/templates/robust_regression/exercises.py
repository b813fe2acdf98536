"""Private: cases, known mistakes, correct options and points. Never hand this file out."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from lecturelib.arrays import Array
from lecturelib.checking import Case, Lesson
from lecturelib.exercises.data import number, numbers, regression

lesson = Lesson("ASSIGNMENT", version=2)
SHAPES = [(6, 2), (5, 1), (25, 4)]


def generate_weighted_data(rng: Generator, N: int, D: int) -> tuple[Array, Array, Array]:
    return *regression(rng, N, D), np.round(rng.uniform(0.2, 4, N), 2)


weighted_cost = lesson.exercise(
    "weighted_cost", hints=["Compute the N losses first.", "The importances need not add up to 1."]
)


@weighted_cost.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(*generate_weighted_data(rng, N, D), numbers(rng, D), number(rng))


weighted_cost.mistake(
    "divided_by_N",
    "Divide by the sum of the importances, not by N.",
    lambda X, t, a, w, b: np.mean(a * (X @ w + b - t) ** 2) / 2,
)
weighted_cost.mistake(
    "importance_squared",
    "Each importance goes outside the square.",
    lambda X, t, a, w, b: np.sum((a * (X @ w + b - t)) ** 2) / 2 / a.sum(),
)
weighted_cost.mistake(
    "no_half",
    "The loss has a factor of ½.",
    lambda X, t, a, w, b: a @ (X @ w + b - t) ** 2 / a.sum(),
)

weighted_fit = lesson.exercise(
    "weighted_fit",
    points=3,
    returns=("w", "b"),
    hints=[
        "In each normal equation, every example's term is now multiplied by its importance.",
        "Or scale each row and its target so that ordinary least squares gives the weighted cost.",
    ],
)


@weighted_fit.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(*generate_weighted_data(rng, N, D))
    X, t, a = generate_weighted_data(rng, 9, 2)
    yield Case(X, t, a * (np.arange(9) > 1), note="some importances are zero")


def fit_scaled_rows(X: Array, t: Array, scale: Array, bias_column: Array) -> tuple[Array, float]:
    solution = np.linalg.lstsq(np.column_stack([X * scale[:, None], bias_column]), t * scale)[0]
    return solution[:-1], solution[-1]


weighted_fit.mistake(
    "unweighted",
    "This is ordinary least squares: `a` has no effect.",
    lambda X, t, a: fit_scaled_rows(X, t, a**0, a**0),
)
weighted_fit.mistake(
    "no_root",
    "Scaling a row by its importance weights its loss by the square.",
    lambda X, t, a: fit_scaled_rows(X, t, a, a),
)
weighted_fit.mistake(
    "ones_not_scaled",
    "The column of ones must be scaled like the others.",
    lambda X, t, a: fit_scaled_rows(X, t, a**0.5, a**0),
)

lesson.choice(
    "importance_for_noise",
    right="c",
    a="That trusts the noisiest examples most.",
    b="That is how each residual is scaled, before it is squared.",
    c="The negative log-likelihood divides each squared residual by that example's variance.",
    d="That is right only when all the examples are equally noisy.",
)

huber_importances = lesson.exercise(
    "huber_importances", hints=["Only the size of a residual matters.", "No importance exceeds 1."]
)


@huber_importances.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (3, 12):
        yield Case(np.append(numbers(rng, N), [-7.5, 0.1]), abs(number(rng)))
    yield Case(
        np.array([0, -9, 4]), abs(number(rng)), note="the residuals are integers, one of them 0"
    )


huber_importances.mistake(
    "signed",
    "Large negative residuals are outliers too.",
    lambda r, delta: np.where(r > delta, delta / r, 1.0),
)
huber_importances.mistake(
    "no_cap", "Small residuals get the importance 1, not more.", lambda r, delta: delta / np.abs(r)
)
huber_importances.mistake(
    "no_delta",
    "Beyond the threshold the importance is δ/|r|, not 1/|r|.",
    lambda r, delta: np.where(np.abs(r) > delta, 1 / np.abs(r), 1.0),
)

robust_fit = lesson.exercise(
    "robust_fit",
    points=3,
    returns=("w", "b"),
    hints=["Ordinary least squares is the weighted fit with equal importances."],
)


@robust_fit.cases
def _(rng: Generator) -> Iterator[Case]:
    for (N, D), rounds in zip([(12, 2), (7, 1), (25, 4), (8, 3)], (3, 2, 5, 0)):
        X, t = regression(rng, N, D)
        t[0] += 30
        yield Case(X, t, abs(number(rng)), rounds)


def fit_reweighted(
    X: Array, t: Array, delta: float, rounds: int, combine: Callable[[Array, Array], Array]
) -> tuple[Array, float]:
    a = np.ones(len(t))
    for _ in range(rounds + 1):
        w, b = fit_scaled_rows(X, t, a**0.5, a**0.5)
        a = combine(a, np.minimum(1, delta / np.abs(X @ w + b - t)))
    return w, b


robust_fit.mistake(
    "one_round_short",
    "The first, ordinary fit does not count as a round.",
    lambda X, t, delta, rounds: fit_reweighted(
        X, t, delta, max(rounds - 1, 0), lambda old, new: new
    ),
)
robust_fit.mistake(
    "residuals_not_updated",
    "Each round needs the residuals of the latest fit.",
    lambda X, t, delta, rounds: fit_reweighted(X, t, delta, min(rounds, 1), lambda old, new: new),
)
robust_fit.mistake(
    "importances_accumulate",
    "New importances replace the old, not multiply them.",
    lambda X, t, delta, rounds: fit_reweighted(X, t, delta, rounds, np.multiply),
)

lesson.written("outlier_in_x", points=3)
