"""`fit` on shapes drawn from wide ranges, so that no solver can be tuned to them."""

import numpy as np

from .fits import FAMILIES, generate_cases, print_report

# The ranges of N and D. Each family gets one log-uniform draw from each pair.
SHAPE_RANGES = [
    ((50, 500), (2, 20)),
    ((500, 5000), (5, 100)),
    ((5000, 40_000), (5, 100)),
    ((600, 3000), (100, 400)),
    ((50, 400), (500, 4000)),
]
REPEAT_SECONDS = 0.08
MAX_ABSOLUTE_ERROR_SIZE = 200_000  # limits the time spent in QuantileRegressor


def run(rng: np.random.Generator) -> None:
    print_report(
        (
            case
            for family in FAMILIES
            for case in generate_cases(rng, family, _draw_shapes(rng))
            if family != "absolute error" or case.X.size <= MAX_ABSOLUTE_ERROR_SIZE
        ),
        REPEAT_SECONDS,
    )


def _draw_shapes(rng: np.random.Generator) -> list[tuple[int, int]]:
    bounds = np.log(SHAPE_RANGES)
    return [(round(N), round(D)) for N, D in np.exp(rng.uniform(bounds[..., 0], bounds[..., 1]))]
