"""Problems on lesson 11: cross-entropy, its gradient, and posterior probabilities."""

import math

import numpy as np
from numpy.random import Generator

from ..activations import logit
from .answers import THREE_DIGITS, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .markup import (
    LOGARITHM_HINT,
    SIGMOID_FORMULA,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero

CROSS_ENTROPY = r"$-t \ln y - (1 - t) \ln(1 - y)$"


@register_generator("mean_cross_entropy", lesson="11", topic="Cross-entropy")
def generate_mean_cross_entropy(rng: Generator) -> Problem:
    y, t = (
        rng.choice([0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.75, 0.8, 0.9], 3),
        rng.permutation([0, 1, draw_integers(rng, 0, 1)]),
    )
    likelihoods = np.where(t, y, 1 - y)
    losses = -np.log(likelihoods)
    return Problem(
        "A classifier predicts the probability $y$ that $t = 1$. Find its mean cross-entropy "
        f"(log loss) on these examples, with natural logarithms. {LOGARITHM_HINT}\n\n"
        f"{format_table({'$y$': y, '$t$': t})}",
        f"The loss is {CROSS_ENTROPY}: minus the logarithm of the probability of the true class. "
        f"Those probabilities are ${format_math(likelihoods)}$, so the mean is "
        f"$({format_sum(losses)}) / 3 = {format_math(losses.mean())}$.",
        NumberAnswer(
            losses.mean(),
            [
                WrongAnswer(
                    "negative_class_omitted", -(t @ np.log(y)) / 3, "The term for t = 0 is missing."
                ),
                WrongAnswer(
                    "complement_omitted",
                    -np.log(y).mean(),
                    "−ln y is used for t = 0 too, instead of −ln(1 − y).",
                ),
                WrongAnswer("sum_for_mean", losses.sum(), "The losses are not divided by N."),
                WrongAnswer(
                    "base_ten", losses.mean() / math.log(10), "The logarithms have base 10."
                ),
            ],
        ),
        parameters={"y": y, "t": t},
    )


@register_generator("logistic_regression_step", lesson="11", topic="Logistic regression")
def generate_logistic_regression_step(rng: Generator) -> Problem:
    x, t, alpha = (
        draw_distinct(rng, -3, 5, 4),
        rng.permutation([0, 1, *[draw_integers(rng, 0, 1)] * 2]),
        draw_choice(rng, [0.4, 0.8, 2, 4]),
    )
    residuals = 0.5 - t
    gradient = np.array([residuals @ x, residuals.sum()]) / 4
    step = -alpha * gradient
    return Problem(
        r"Logistic regression predicts $y = \sigma(wx + b)$, and its cost is the mean of "
        f"{CROSS_ENTROPY}. Find $w$ and $b$ after one step of gradient descent from $w = b = 0$ "
        rf"with learning rate $\alpha = {format_math(alpha)}$."
        f"\n\n{format_table({'$x$': x, '$t$': t})}",
        rf"Every prediction is $\sigma(0) = 0.5$, so $y - t = {format_math(residuals)}$. The "
        "derivatives are the means of $(y - t) x$ and of $y - t$: "
        f"$({format_sum(residuals * x)}) / 4 = {format_math(gradient[0])}$ and "
        rf"${format_math(gradient[1])}$. Multiplying by $-\alpha$ gives $w = "
        f"{format_math(step[0])}$ and $b = {format_math(step[1])}$.",
        NumberAnswer(
            {"w": step[0], "b": step[1]},
            [
                WrongAnswer(
                    "extra_sigmoid_derivative",
                    step / 4,
                    "The factor y(1 − y) is included, but it cancels with cross-entropy.",
                ),
                WrongAnswer("sum_for_mean", 4 * step, "The gradient is not divided by N."),
                WrongAnswer(
                    "gradient_ascent",
                    -step,
                    "The step follows the gradient instead of opposing it.",
                ),
                WrongAnswer(
                    "score_for_prediction",
                    alpha * np.array([t @ x, t.sum()]) / 4,
                    "The residual is z − t instead of σ(z) − t.",
                ),
            ],
        ),
        parameters={"x": x, "t": t, "alpha": alpha},
    )


@register_generator("gaussian_posterior_weights", lesson="11", topic="Posterior probabilities")
def generate_gaussian_posterior_weights(rng: Generator) -> Problem:
    means, variance, prior = (
        rng.permutation(draw_distinct(rng, -2, 5, 2)),
        draw_choice(rng, [0.5, 2, 4]),
        draw_choice(rng, [0.1, 0.2, 0.25, 0.75, 0.8]),
    )
    w, offset = (means[1] - means[0]) / variance, (means[0] ** 2 - means[1] ** 2) / (2 * variance)
    log_odds = float(logit(prior))
    b = offset + log_odds
    redraw_unless(abs(b) > 0.2)
    return Problem(
        f"In class 0, $x$ is Gaussian with mean ${format_math(means[0])}$; in class 1 it has "
        f"mean ${format_math(means[1])}$. Both have variance ${format_math(variance)}$, and the "
        rf"prior is $p(t = 1) = {format_math(prior)}$. The posterior is $p(t = 1 \mid x) = "
        rf"\sigma(wx + b)$. Find $w$ and $b$. {LOGARITHM_HINT}",
        r"The score is the log odds, $\ln \frac{p(x \mid 1)}{p(x \mid 0)} + \ln "
        r"\frac{p(1)}{p(0)}$, in which the $x^2$ terms cancel. With variance $v$, $w = (\mu_1 - "
        rf"\mu_0) / v = {format_math(w)}$ and"
        "\n\n$$b "
        r"= \frac{\mu_0^2 - \mu_1^2}{2v} + \ln "
        rf"\frac{{{format_math(prior)}}}{{{format_math(1 - prior)}}} = "
        f"{format_sum([offset, log_odds])} = {format_math(b)}.$$",
        NumberAnswer(
            {"w": w, "b": b},
            [
                WrongAnswer(
                    "prior_omitted", (w, offset), "The log prior odds are left out of the bias."
                ),
                WrongAnswer("classes_swapped", (-w, -b), "These are the log odds of class 0."),
                WrongAnswer(
                    "lost_half",
                    (w, b + offset),
                    "The ½ in the Gaussian's exponent is missing from the bias.",
                ),
            ],
        ),
        work_line_count=8,
        parameters={"means": means, "variance": variance, "prior": prior},
    )


@register_generator("intercept_only_model", lesson="11", topic="Logistic regression")
def generate_intercept_only_model(rng: Generator) -> Problem:
    N, fraction = (
        20 * draw_integers(rng, 1, 10),
        draw_choice(rng, [0.1, 0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9]),
    )
    positive_count, b = round(N * fraction), float(logit(fraction))
    return Problem(
        r"A logistic regression with no features predicts $y = \sigma(b)$ for every example. Of "
        f"{N} training examples, {positive_count} have $t = 1$ and the rest have $t = 0$. Which "
        f"$b$ minimizes the mean cross-entropy? {LOGARITHM_HINT}",
        "The derivative is the mean of $y - t$, which is zero at $y = "
        f"{format_math(positive_count)} / {format_math(N)} = {format_math(fraction)}$. So $b$ is "
        rf"the log odds, $\ln({format_math(positive_count)} / {format_math(N - positive_count)}) "
        f"= {format_math(b)}$.",
        NumberAnswer(
            b,
            [
                WrongAnswer(
                    "prediction_for_score",
                    fraction,
                    "The best prediction y is given instead of its logit.",
                ),
                WrongAnswer(
                    "log_for_logit", math.log(fraction), "ln y is used instead of ln(y/(1 − y))."
                ),
                WrongAnswer("odds_inverted", -b, "These are the log odds of class 0."),
            ],
        ),
        work_line_count=4,
        parameters={"N": N, "positive_count": positive_count},
    )


@register_generator("extreme_score_loss", lesson="11", topic="Cross-entropy")
def generate_extreme_score_loss(rng: Generator) -> Problem:
    z, t = 10 * draw_nonzero(rng, 9, 4), draw_integers(rng, 0, 1, 4)
    is_wrong = (z >= 0) != t
    losses = abs(z) * is_wrong
    return Problem(
        rf"With $y = \sigma(z)$, where {SIGMOID_FORMULA}, the cross-entropy is {CROSS_ENTROPY}. "
        f"For these scores, floating point can round $y$ to 1, which makes that formula infinite. "
        "Rewrite the loss in terms of $z$, and find its true mean without a calculator.\n\n"
        f"{format_table({'$z$': z, '$t$': t})}",
        r"The loss is $\ln(1 + e^{-z})$ for $t = 1$ and $\ln(1 + e^z)$ for $t = 0$. For large "
        "$|z|$ that is almost 0 on the correct side and almost $|z|$ on the wrong side. The mean "
        rf"is $({format_sum(losses)}) / 4 \approx {format_math(losses.mean())}$.",
        NumberAnswer(
            losses.mean(),
            [
                WrongAnswer(
                    "classes_swapped",
                    np.mean(abs(z) - losses),
                    "The formulas for t = 0 and t = 1 are exchanged.",
                ),
                WrongAnswer(
                    "bounded_loss",
                    is_wrong.mean(),
                    "Each error is given a loss of 1, but cross-entropy has no upper bound.",
                ),
                WrongAnswer("sum_for_mean", losses.sum(), "The losses are not divided by N."),
            ],
        ),
        work_line_count=4,
        parameters={"z": z, "t": t},
    )


@register_generator("bernoulli_likelihood", lesson="11", topic="Posterior probabilities")
def generate_bernoulli_likelihood(rng: Generator) -> Problem:
    odds, x, t = (
        draw_integers(rng, 2, 4),
        draw_distinct(rng, -2, 2, 3),
        rng.permutation([0, 1, draw_integers(rng, 0, 1)]),
    )
    y = 1 / (1 + float(odds) ** -x)
    factors = np.where(t, y, 1 - y)
    return Problem(
        r"A logistic regression has $p(t = 1 \mid x) = \sigma(wx)$ with $w = \ln "
        f"{format_math(odds)}$. The targets are independent given the inputs. Find the "
        "likelihood of these three targets (not its logarithm).\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        rf"$\sigma(wx) = 1 / (1 + {format_math(odds)}^{{-x}})$, so $y = {format_math(y)}$. An "
        "example contributes $y$ if $t = 1$ and $1 - y$ if $t = 0$. The likelihood is the "
        f"product ${r' \cdot '.join(map(format_math, factors))} = {format_math(factors.prod())}$.",
        NumberAnswer(
            factors.prod(),
            [
                WrongAnswer(
                    "complement_omitted", y.prod(), "y is used for t = 0 too, instead of 1 − y."
                ),
                WrongAnswer(
                    "sum_for_product",
                    factors.sum(),
                    "The probabilities are added instead of multiplied.",
                ),
                WrongAnswer(
                    "classes_swapped",
                    (1 - factors).prod(),
                    "y is taken as the probability of t = 0.",
                ),
            ],
            THREE_DIGITS,
        ),
        parameters={"odds": odds, "x": x, "t": t},
    )


@register_generator("logistic_regression_bug", lesson="11", topic="Logistic regression")
def generate_logistic_regression_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "computes the scores",
            ["z = X @ w + b", "z = b + X.dot(w)"],
            {
                "z = X.T @ w + b": "`X` must not be transposed: each row is an example.",
            },
        ),
        CodeLine(
            "computes the cross-entropy from the scores",
            ["losses = np.logaddexp(0, z) - t * z", "losses = np.logaddexp(0, (1 - 2 * t) * z)"],
            {
                "losses = np.logaddexp(0, -t * z)": "That form is for targets of −1 and 1.",
                "losses = t * np.logaddexp(0, -z)": "The term for t = 0 is missing.",
            },
        ),
        CodeLine(
            "computes y − t",
            ["dL_dz = 1 / (1 + np.exp(-z)) - t", "dL_dz = np.exp(-np.logaddexp(0, -z)) - t"],
            {
                "dL_dz = z - t": "The logistic function must be applied to the score first.",
                "dL_dz = (z >= 0) - t": "The derivative uses the probability, not the label.",
                "dL_dz = 1 / (1 + np.exp(z)) - t": "The exponent must be −z.",
            },
        ),
        CodeLine(
            "averages (y − t)x over the examples",
            ["dw = X.T @ dL_dz / len(t)", "dw = dL_dz @ X / X.shape[0]"],
            {
                "dw = X.T @ dL_dz / X.shape[1]": "It divides by D instead of N.",
                "dw = X.mean(axis=0) * dL_dz.mean()": (
                    "A mean of products is not a product of means."
                ),
            },
        ),
    ]
    specification = (
        "`X` has shape (N, D) and `t` holds 0 or 1. For logistic regression with $y = "
        rf"\sigma(z)$, `losses` should hold {CROSS_ENTROPY} for each example, `dL_dz` its "
        "derivative with respect to $z$, and `dw` the gradient of the mean loss. "
        r"`np.logaddexp(a, c)` is $\ln(e^a + e^c)$."
    )
    return create_bug_problem(rng, specification, "evaluate(X, t, w, b)", lines, "losses, dw")
