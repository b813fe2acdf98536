"""`fit` with hundreds of columns and few rows per column, where a direct solver gains least."""

import numpy as np

from .fits import generate_cases, print_report

SHAPES = [(8000, 400), (1500, 700)]


def run(rng: np.random.Generator) -> None:
    families = ("ridge", "lasso", "logistic", "softmax")
    print_report(case for family in families for case in generate_cases(rng, family, SHAPES))
