"""Private: cases, known mistakes and points. Never hand this file out."""

from collections.abc import Iterator

import numpy as np

from lecturelib.checking import Case, Lesson

lesson = Lesson("ASSIGNMENT", version=2)

scaler = lesson.exercise("Scaler", points=3, forbids=["sklearn"], credit={"apply": 2, "undo": 1})


@scaler.cases
def _(rng: np.random.Generator) -> Iterator[Case]:
    for N, D in [(4, 2), (9, 3)]:
        X, Z = rng.normal(5, 2, (N, D)), rng.normal(size=(N + 1, D))
        yield Case(X, Z, group="apply", calls="lambda Scaler, X, Z: Scaler(X).apply(Z)")
        yield Case(X, Z, group="undo", calls="lambda Scaler, X, Z: Scaler(X).undo(Z)")


best_line = lesson.exercise(
    "best_line", points=3, returns=["w", "b"], credit={"w": 2, "swapped": 1}
)
best_line.mistake(
    "swapped",
    "You fitted x as a function of t. The line should predict t from x.",
    lambda x, t: tuple(np.polyfit(t, x, 1)),
)


@best_line.cases
def _(rng: np.random.Generator) -> Iterator[Case]:
    for N in (3, 5, 30):
        yield Case(rng.normal(2, 1, N), rng.normal(1, 1, N))


lesson.number("points_per_hour", points=2)  # the solution computes the expected value

# The results of two correct implementations differ by about 2%, well within rtol.
bootstrap_error = lesson.exercise("bootstrap_error", points=2, rtol=0.12)


@bootstrap_error.cases
def _(rng: np.random.Generator) -> Iterator[Case]:
    for N in (8, 20):
        yield Case(rng.normal(0, rng.uniform(1, 9), N), np.random.default_rng(rng.integers(1000)))


lesson.written("study_plot", points=2)
lesson.written("best_constant", points=3)
