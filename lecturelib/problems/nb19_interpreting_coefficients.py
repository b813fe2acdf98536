"""Problems on lesson 19: odds ratios, units and standard errors."""

import math

from numpy.random import Generator

from .answers import THREE_DIGITS, NumberAnswer, WrongAnswer
from .markup import (
    format_linear,
    format_math,
)
from .problem import Problem
from .registry import register_generator
from .sampling import draw_choice, draw_integers, draw_nonzero


@register_generator("probability_from_odds_ratio", lesson="19", topic="Interpreting coefficients")
def generate_probability_from_odds_ratio(rng: Generator) -> Problem:
    odds_ratio, change, probability = (
        draw_integers(rng, 2, 4),
        draw_choice(rng, [-2, -1, 2, 3]),
        draw_choice(rng, [0.1, 0.2, 0.25, 0.4, 0.5, 0.75, 0.8]),
    )
    odds, factor = probability / (1 - probability), float(odds_ratio) ** change
    new_probability = odds * factor / (1 + odds * factor)
    return Problem(
        r"In a logistic regression, a feature has the coefficient $\ln "
        f"{format_math(odds_ratio)}$. An example has the predicted probability "
        f"${format_math(probability)}$. What does the probability become if that feature changes "
        f"by ${format_math(change)}$ and the others stay fixed?",
        rf"Each unit multiplies the odds by $e^{{\ln {format_math(odds_ratio)}}} = "
        f"{format_math(odds_ratio)}$. The odds ${format_math(probability)} / "
        f"{format_math(1 - probability)}$ are multiplied by "
        f"${format_math(odds_ratio)}^{{{format_math(change)}}}$ and become "
        f"${format_math(odds * factor)}$. The probability is odds / (1 + odds), which is "
        f"${format_math(new_probability)}$.",
        NumberAnswer(
            new_probability,
            [
                WrongAnswer(
                    "probability_for_odds",
                    probability * factor,
                    "The probability is multiplied by the odds ratio, instead of the odds.",
                ),
                WrongAnswer(
                    "odds_for_probability",
                    odds * factor,
                    "The new odds are not converted to a probability.",
                ),
                WrongAnswer(
                    "one_unit",
                    odds * odds_ratio / (1 + odds * odds_ratio),
                    "The feature is increased by one unit.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"odds_ratio": odds_ratio, "change": change, "probability": probability},
    )


@register_generator("standardized_coefficients", lesson="19", topic="Interpreting coefficients")
def generate_standardized_coefficients(rng: Generator) -> Problem:
    w, b, mean, std = (
        draw_nonzero(rng, 8) / 2,
        draw_integers(rng, 1, 20),
        draw_integers(rng, 3, 12),
        draw_choice(rng, [0.5, 2, 4, 5]),
    )
    return Problem(
        f"Least squares gives $y = {format_linear([w, b], 'x')}$. The feature $x$ has mean "
        f"${format_math(mean)}$ and standard deviation ${format_math(std)}$. You standardize "
        "$x$, leave the target unchanged, and fit again. Find the new coefficient $w$ and "
        "intercept $b$.",
        f"The standardized feature $u$ satisfies $x = {format_linear([std, mean], 'u')}$, and "
        "the predictions do not change. Substituting gives $y = "
        f"{format_linear([w * std, b + w * mean], 'u')}$, so $w = {format_math(w * std)}$ and $b "
        f"= {format_math(b + w * mean)}$.",
        NumberAnswer(
            {"w": w * std, "b": b + w * mean},
            [
                WrongAnswer(
                    "scale_inverted",
                    (w / std, b + w * mean),
                    "The coefficient is divided by the standard deviation instead of multiplied.",
                ),
                WrongAnswer(
                    "shift_omitted",
                    (w * std, b),
                    "The intercept is unchanged, but it is now the prediction at the mean.",
                ),
                WrongAnswer(
                    "shift_sign",
                    (w * std, b - w * mean),
                    "w times the mean is subtracted instead of added.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"w": w, "b": b, "mean": mean, "std": std},
    )


@register_generator("slope_standard_error", lesson="19", topic="Uncertainty")
def generate_slope_standard_error(rng: Generator) -> Problem:
    N, noise_std, spread = (
        draw_choice(rng, [6, 8, 10, 12, 14]),
        draw_integers(rng, 2, 6),
        draw_choice(rng, [4, 5, 8, 10, 20]),
    )
    residual_sum, input_sum = noise_std**2 * (N - 2), spread**2
    error = noise_std / spread
    return Problem(
        f"A least-squares line $y = wx + b$ is fitted to $N = {format_math(N)}$ examples. The "
        rf"sum of squared residuals is ${format_math(residual_sum)}$, and $\sum (x - \bar x)^2 = "
        f"{format_math(input_sum)}$. Using the unbiased estimate of the noise variance, find the "
        "standard error of $w$.",
        "Two parameters were fitted, so the noise variance is estimated as "
        f"${format_math(residual_sum)} / (N - 2) = {format_math(noise_std**2)}$. The slope's "
        rf"entry of $\sigma^2 (X^\top X)^{{-1}}$ is ${format_math(noise_std**2)} / "
        f"{format_math(input_sum)}$, and its square root is ${format_math(error)}$.",
        NumberAnswer(
            error,
            [
                WrongAnswer(
                    "biased_variance",
                    error * math.sqrt((N - 2) / N),
                    "The squared residuals are divided by N instead of N − 2.",
                ),
                WrongAnswer(
                    "intercept_not_counted",
                    error * math.sqrt((N - 2) / (N - 1)),
                    "The squared residuals are divided by N − 1, but two parameters were fitted.",
                ),
                WrongAnswer("variance_for_std", error**2, "The square root is not taken."),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"N": N, "residual_sum": residual_sum, "input_sum": input_sum},
    )
