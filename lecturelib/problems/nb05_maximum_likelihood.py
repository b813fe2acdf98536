"""Problems on lesson 05: likelihoods, noise models and priors."""

import math

import numpy as np
from numpy.random import Generator

from .answers import THREE_DIGITS, NumberAnswer, WrongAnswer
from .markup import (
    LOGARITHM_HINT,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("gaussian_negative_log_likelihood", lesson="05", topic="Likelihood")
def generate_gaussian_negative_log_likelihood(rng: Generator) -> Problem:
    t, residuals, sigma = (
        draw_integers(rng, 4, 12, 3),
        draw_nonzero(rng, 4, 3),
        draw_choice(rng, [0.5, 2, 4, 5]),
    )
    y, constant = t + residuals, math.log(2 * math.pi) / 2
    quadratic = residuals @ residuals / (2 * sigma**2)
    total = quadratic + 3 * (math.log(sigma) + constant)
    return Problem(
        "Each target is its prediction plus independent Gaussian noise with mean 0 and standard "
        rf"deviation $\sigma = {format_math(sigma)}$. Find the negative log-likelihood of the "
        "three targets together (a sum, with natural logarithms and all constants).\n\n"
        f"{format_table({'$y$': y, '$t$': t})}\n\n"
        rf"{LOGARITHM_HINT} Also, $\frac12 \ln 2\pi \approx 0.9189$.",
        r"Each example contributes $(y - t)^2 / (2 \sigma^2) + \ln \sigma + \frac12 \ln 2\pi$. "
        "The total is\n\n"
        rf"$$\frac{{{format_sum(residuals**2)}}}{{{format_math(2 * sigma**2)}}} + 3 "
        f"({format_sum([math.log(sigma), constant])}) = {format_math(total)}.$$",
        NumberAnswer(
            total,
            [
                WrongAnswer(
                    "constant_counted_once",
                    quadratic + math.log(sigma) + constant,
                    "The normalizing constant is counted once instead of once for each example.",
                ),
                WrongAnswer(
                    "lost_half",
                    total + quadratic,
                    "The squared residuals are divided by σ² instead of 2σ².",
                ),
                WrongAnswer("log_likelihood", -total, "The log-likelihood is not negated."),
            ],
        ),
        parameters={"y": y, "t": t, "sigma": sigma},
    )


@register_generator("noise_std_estimate", lesson="05", topic="Maximum likelihood estimates")
def generate_noise_std_estimate(rng: Generator) -> Problem:
    magnitudes = draw_choice(
        rng,
        [
            (0, 1, 1, 3, 3),
            (1, 1, 1, 1, 4),
            (0, 2, 3, 4, 4),
            (1, 1, 3, 3, 5),
            (1, 2, 5, 5, 5),
            (2, 2, 2, 2, 8),
            (1, 5, 5, 5, 7),
            (0, 3, 4, 6, 8),
        ],
    )
    residuals = rng.permutation(magnitudes) * draw_nonzero(rng, 1, 5)
    variance = np.mean(residuals**2)  # a perfect square
    sigma = math.sqrt(variance)
    return Problem(
        f"A fixed model has the residuals ${format_math(residuals)}$. Assume that they are "
        "independent Gaussian noise with mean 0. Find the maximum likelihood estimate of its "
        r"standard deviation $\sigma$.",
        r"The negative log-likelihood is $N \ln \sigma + \sum r^2 / (2 \sigma^2)$ plus a "
        r"constant. Its derivative is zero at $\sigma^2 = \frac1N \sum r^2 = "
        rf"({format_sum(residuals**2)}) / 5 = {format_math(variance)}$, so $\sigma = "
        f"{format_math(sigma)}$.",
        NumberAnswer(
            sigma,
            [
                WrongAnswer("variance_for_std", variance, "The square root is not taken."),
                WrongAnswer(
                    "sample_variance",
                    math.sqrt(variance * 5 / 4),
                    "The sum is divided by N − 1; maximum likelihood divides by N.",
                ),
                WrongAnswer(
                    "mean_absolute_residual",
                    abs(residuals).mean(),
                    "The mean absolute residual estimates the scale of Laplace noise.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"residuals": residuals},
    )


@register_generator("laplace_estimates", lesson="05", topic="Maximum likelihood estimates")
def generate_laplace_estimates(rng: Generator) -> Problem:
    t = rng.permutation([*draw_distinct(rng, 1, 9, 4), draw_integers(rng, 14, 30)])
    median = np.median(t)
    scale = abs(t - median).mean()
    return Problem(
        f"The independent targets ${format_math(t)}$ have the Laplace density $p(t) = "
        r"\frac{1}{2s} \exp(-|t - m| / s)$. Find the maximum likelihood estimates of $m$ and $s$.",
        r"The negative log-likelihood is $N \ln 2s + \sum |t - m| / s$. The sum of absolute "
        f"errors is least at the median, $m = {format_math(median)}$. The derivative in $s$ is "
        f"zero at the mean absolute error, $s = ({format_sum(abs(t - median))}) / 5 = "
        f"{format_math(scale)}$.",
        NumberAnswer(
            {"m": median, "s": scale},
            [
                WrongAnswer(
                    "mean_for_median",
                    (t.mean(), abs(t - t.mean()).mean()),
                    "The mean minimizes squared error; absolute error needs the median.",
                ),
                WrongAnswer(
                    "sum_for_mean", (median, 5 * scale), "The absolute errors are not divided by N."
                ),
            ],
        ),
        parameters={"t": t},
    )


@register_generator("heteroscedastic_mean", lesson="05", topic="Maximum likelihood estimates")
def generate_heteroscedastic_mean(rng: Generator) -> Problem:
    t, sigmas = rng.permutation(draw_distinct(rng, 1, 20, 3)), rng.choice([0.5, 1, 2], 3)
    weights = 1 / sigmas**2
    estimate = weights @ t / weights.sum()
    return Problem(
        r"Three independent measurements $t$ of one quantity $\mu$ have Gaussian noise with mean "
        r"0 and different standard deviations $\sigma$ (heteroscedasticity). Find the maximum "
        r"likelihood estimate of $\mu$."
        f"\n\n{format_table({'$t$': t, r'$\sigma$': sigmas})}",
        r"Minimizing $\sum (\mu - t_i)^2 / (2 \sigma_i^2)$ gives the mean weighted by $1 / "
        rf"\sigma_i^2 = {format_math(weights)}$:"
        "\n\n"
        rf"$$\mu = \frac{{{format_sum(weights * t)}}}{{{format_sum(weights)}}} = "
        f"{format_math(estimate)}.$$",
        NumberAnswer(
            estimate,
            [
                WrongAnswer("unweighted", t.mean(), "The measurements are weighted equally."),
                WrongAnswer(
                    "std_for_variance",
                    np.average(t, weights=1 / sigmas),
                    "The weights are 1/σ instead of 1/σ².",
                ),
                WrongAnswer(
                    "weights_inverted",
                    np.average(t, weights=sigmas**2),
                    "The noisier measurements get more weight.",
                ),
            ],
        ),
        parameters={"t": t, "sigmas": sigmas},
    )


@register_generator("prior_penalty_strength", lesson="05", topic="Likelihood")
def generate_prior_penalty_strength(rng: Generator) -> Problem:
    N, sigma, tau = (
        draw_choice(rng, [10, 20, 25, 50, 100, 200]),
        draw_integers(rng, 2, 6),
        draw_choice(rng, [0.1, 0.5, 1, 2, 5]),
    )
    lam = sigma**2 / (N * tau**2)
    return Problem(
        f"A linear model has $N = {format_math(N)}$ examples and Gaussian noise with standard "
        rf"deviation $\sigma = {format_math(sigma)}$. Each weight has an independent Gaussian "
        rf"prior with mean 0 and standard deviation $\tau = {format_math(tau)}$. For which "
        r"$\lambda$ does the maximum a posteriori (MAP) estimate minimize $\frac{1}{2N} \sum_i "
        r"(y_i - t_i)^2 + \frac{\lambda}{2} \|w\|^2$?",
        r"Up to a constant, the negative log posterior is $\sum (y - t)^2 / (2 \sigma^2) + "
        r"\|w\|^2 / (2 \tau^2)$. Multiplying by $\sigma^2 / N$ gives the stated cost with"
        "\n\n"
        r"$$\lambda = \frac{\sigma^2}{N \tau^2} = "
        rf"\frac{{{format_math(sigma**2)}}}{{{format_math(N)} \cdot {format_math(tau**2)}}} = "
        f"{format_math(lam)}.$$",
        NumberAnswer(
            lam,
            [
                WrongAnswer(
                    "sum_for_mean",
                    N * lam,
                    "σ²/τ² belongs to a summed loss; a mean loss divides it by N.",
                ),
                WrongAnswer(
                    "ratio_inverted", tau**2 / (N * sigma**2), "The two variances are exchanged."
                ),
                WrongAnswer(
                    "std_for_variance",
                    sigma / (N * tau),
                    "The standard deviations are not squared.",
                ),
            ],
            THREE_DIGITS,
        ),
        parameters={"N": N, "sigma": sigma, "tau": tau},
    )


@register_generator("exponential_noise_weight", lesson="05", topic="Maximum likelihood estimates")
def generate_exponential_noise_weight(rng: Generator) -> Problem:
    x = draw_distinct(rng, 1, 5, 3)
    t = x * draw_integers(rng, 1, 8, 3)
    w = np.mean(t / x)
    return Problem(
        r"Independent waiting times $t$ have the exponential density $p(t) = \frac1y e^{-t / "
        "y}$, whose mean is modeled as $y = wx$. Derive the loss, and find the maximum "
        "likelihood estimate of $w$.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        r"The loss is $-\ln p(t) = \ln(wx) + t / (wx)$. The derivative of its sum is $N / w - "
        r"\frac{1}{w^2} \sum t / x$, which is zero at $w = \frac1N \sum t / x = "
        f"({format_sum(t / x)}) / 3 = {format_math(w)}$.",
        NumberAnswer(
            w,
            [
                WrongAnswer(
                    "least_squares",
                    x @ t / (x @ x),
                    "Least squares is the estimate for Gaussian noise.",
                ),
                WrongAnswer(
                    "ratio_of_sums",
                    t.sum() / x.sum(),
                    "The ratio of the sums is used instead of the mean of the ratios.",
                ),
                WrongAnswer(
                    "rate_for_mean",
                    1 / w,
                    "The reciprocal is given, but y is the mean, not the rate.",
                ),
            ],
        ),
        work_line_count=8,
        parameters={"x": x, "t": t},
    )
