"""Private: cases, known mistakes, correct options and points. Never hand this file out.

The solutions are in ASSIGNMENT.py, between the SOLUTION markers.
"""

from collections.abc import Iterator

import numpy as np

from lecturelib.checking import Case, Lesson

lesson = Lesson("ASSIGNMENT", version=2)

worst_residual = lesson.exercise(
    "worst_residual", points=2, hints=["Compute all N residuals first."]
)


@worst_residual.cases
def _(rng: np.random.Generator) -> Iterator[Case]:
    for N, D in [(5, 3), (3, 2), (20, 4)]:
        X, w = rng.normal(size=(N, D)), rng.normal(size=D)
        yield Case(X, rng.normal(size=N), w, rng.normal())
    yield Case(X, X @ w + 9, w, 1.0, note="every prediction is too low")


worst_residual.mistake(
    "signed",
    "A large negative residual is a large error too.",
    lambda X, t, w, b: np.max(X @ w + b - t),
)

lesson.choice(
    "one_more_example",
    right="b",
    a="The old examples and their residuals are all still there.",
    b="A maximum over more numbers cannot be smaller.",
)

lesson.written("worst_as_cost", points=2)
