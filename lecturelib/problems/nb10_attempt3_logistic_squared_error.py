"""Problems on lesson 10: the logistic function, and squared error on its output."""

import math

import numpy as np
from numpy.random import Generator

from ..activations import logit, sigmoid
from .answers import THREE_DIGITS, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import (
    EXPONENTIAL_HINT,
    LOGARITHM_HINT,
    SIGMOID_FORMULA,
    SQUARED_ERROR_COST,
    format_dot_product,
    format_factor,
    format_linear,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_integers, draw_nonzero


@register_generator("logistic_prediction", lesson="10", topic="Logistic function")
def generate_logistic_prediction(rng: Generator) -> Problem:
    x, w, z = draw_nonzero(rng, 3, 2), draw_nonzero(rng, 2, 2), draw_nonzero(rng, 3)
    b, y = z - w @ x, sigmoid(z)
    return Problem(
        rf"A model predicts $y = \sigma(w^\top x + b)$, where {SIGMOID_FORMULA}. Find $y$ for $w = "
        f"{format_math(w)}$, $b = {format_math(b)}$ and $x = {format_math(x)}$. {EXPONENTIAL_HINT}",
        f"The score is $z = {format_dot_product(w, x)} + {format_factor(b)} = {format_math(z)}$, "
        f"so $y = 1 / (1 + {format_math(np.exp(-z))}) = {format_math(y)}$.",
        NumberAnswer(
            float(y),
            [
                WrongAnswer("exponent_sign", 1 - y, "The exponent is z instead of −z."),
                WrongAnswer("bias_omitted", sigmoid(z - b), "The bias is left out of the score."),
                WrongAnswer("score_for_prediction", z, "The logistic function is not applied."),
            ],
        ),
        work_line_count=4,
        parameters={"x": x, "w": w, "b": b},
    )


@register_generator("invert_logistic_function", lesson="10", topic="Logistic function")
def generate_invert_logistic_function(rng: Generator) -> Problem:
    y, w, b = (
        draw_choice(rng, [0.1, 0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9]),
        draw_choice(rng, [-2, -0.5, 0.5, 2]),
        draw_nonzero(rng, 3),
    )
    z = float(logit(y))
    return Problem(
        rf"A model predicts $y = \sigma({format_linear([w, b], 'x')})$, where {SIGMOID_FORMULA}. "
        f"At which $x$ is $y = {format_math(y)}$? {LOGARITHM_HINT}",
        rf"The inverse of $\sigma$ is the logit: $z = \ln(y / (1 - y)) = \ln({format_math(y)} / "
        f"{format_math(1 - y)}) = {format_math(z)}$. So $x = ({format_sum([z, -b])}) / "
        f"{format_factor(w)} = {format_math((z - b) / w)}$.",
        NumberAnswer(
            (z - b) / w,
            [
                WrongAnswer("odds_inverted", (-z - b) / w, "The odds are taken as (1 − y)/y."),
                WrongAnswer(
                    "log_for_logit",
                    (math.log(y) - b) / w,
                    "The score is taken as ln y instead of ln(y/(1 − y)).",
                ),
                WrongAnswer(
                    "prediction_for_score", (y - b) / w, "The score itself is set equal to y."
                ),
            ],
        ),
        work_line_count=4,
        parameters={"y": y, "w": w, "b": b},
    )


@register_generator("logistic_squared_error_gradient", lesson="10", topic="Vanishing gradients")
def generate_logistic_squared_error_gradient(rng: Generator) -> Problem:
    y, t, x = (
        draw_integers(rng, 1, 9) / 10,
        draw_integers(rng, 0, 1),
        draw_choice(rng, [-10, -5, -4, -2, 2, 4, 5, 10]),
    )
    dw = (y - t) * y * (1 - y) * x
    return Problem(
        rf"A model predicts $y = \sigma(wx + b)$, where {SIGMOID_FORMULA}, and its loss is $L = "
        rf"\frac12 (y - t)^2$. For an example with $x = {format_math(x)}$ and $t = "
        rf"{format_math(t)}$ it predicts $y = {format_math(y)}$. Find $\partial L / \partial w$.",
        r"By the chain rule and $\sigma' = y (1 - y)$,"
        "\n\n"
        r"$$\frac{\partial L}{\partial w} = (y - t) \, y (1 - y) \, x = "
        rf"{format_math(y - t)} \cdot {format_math(y * (1 - y))} \cdot {format_factor(x)} = "
        f"{format_math(dw)}.$$",
        NumberAnswer(
            dw,
            [
                WrongAnswer(
                    "sigmoid_derivative_omitted",
                    (y - t) * x,
                    "The factor σ′ = y(1 − y) is missing.",
                ),
                WrongAnswer("input_omitted", dw / x, "The factor x is missing, which gives ∂L/∂z."),
                WrongAnswer("residual_sign", -dw, "The residual is t − y instead of y − t."),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"y": y, "t": t, "x": x},
    )


@register_generator("read_logistic_curve", lesson="10", topic="Logistic function")
def generate_read_logistic_curve(rng: Generator) -> Problem:
    center, distance = draw_nonzero(rng, 3), draw_choice(rng, [-4, -2, -1, 1, 2, 4])
    redraw_unless(abs(center + distance) <= 5)
    height = draw_choice(rng, [0.8, 0.9])
    z = float(logit(height))
    w = z / distance
    x = np.linspace(-6, 6, 61)
    chart = Chart("x", range(-6, 7), "y", np.arange(11) / 10)
    chart.add_line(x, sigmoid(w * (x - center)))
    chart.add_points([center, center + distance], [0.5, height], 1)
    return Problem(
        rf"The plot shows $y = \sigma(wx + b)$, where {SIGMOID_FORMULA}. The two marked points lie "
        f"on grid intersections. Find $w$ and $b$. {LOGARITHM_HINT}",
        f"At $x = {format_math(center)}$, $y = 0.5$, so the score is 0. At $x = "
        rf"{format_math(center + distance)}$, $y = {format_math(height)}$, so the score is $\ln "
        f"{format_math(height / (1 - height))} = {format_math(z)}$. The slope is $w = "
        rf"{format_math(z)} / {format_factor(distance)} = {format_math(w)}$, and $b = -w \cdot "
        f"{format_factor(center)} = {format_math(-w * center)}$.",
        NumberAnswer(
            {"w": w, "b": -w * center},
            [
                WrongAnswer("bias_sign", (w, w * center), "The midpoint is at −b/w, not at b/w."),
                WrongAnswer(
                    "midpoint_for_bias",
                    (w, -center),
                    "The midpoint is not multiplied by the weight.",
                ),
                WrongAnswer(
                    "prediction_for_score",
                    np.array([1, -center]) * (height - 0.5) / distance,
                    "The slope of y is used instead of the slope of the score.",
                ),
            ],
        ),
        chart.to_plot(
            f"A logistic curve through {format_math([center, 0.5])} and "
            f"{format_math([center + distance, height])}."
        ),
    )


@register_generator("convexity_gap", lesson="10", topic="Convexity")
def generate_convexity_gap(rng: Generator) -> Problem:
    t, initial_magnitude, spacing = (
        draw_integers(rng, 0, 1),
        draw_integers(rng, 0, 5) / 2,
        draw_integers(rng, 2, 6) / 2,
    )
    z = (1 - 2 * t) * (initial_magnitude + spacing * np.arange(3))
    y = sigmoid(z).round(2)
    losses = (y - t) ** 2 / 2
    convexity_gap = losses[1] - (losses[0] + losses[2]) / 2
    redraw_unless(convexity_gap > 0.01)
    return Problem(
        rf"Let $L(z) = \frac12 (\sigma(z) - t)^2$ with $t = {format_math(t)}$. If $L$ were "
        "convex, its value midway between two scores could not exceed the mean of its values at "
        f"those scores. Using the table as if it were exact, find $L({format_math(z[1])}) - "
        rf"\frac12 (L({format_math(z[0])}) + L({format_math(z[2])}))$."
        f"\n\n{format_table({'$z$': z, r'$\sigma(z)$': y})}",
        f"The three losses are ${format_math(losses)}$. The difference is "
        f"${format_math(losses[1])} - {format_math(losses[[0, 2]].mean())} = "
        f"{format_math(convexity_gap)}$. It is positive, so $L$ is not convex.",
        NumberAnswer(
            convexity_gap,
            [
                WrongAnswer("lost_half", 2 * convexity_gap, "The factor ½ of the loss is missing."),
                WrongAnswer(
                    "difference_reversed",
                    -convexity_gap,
                    "The midpoint's loss is subtracted from the mean.",
                ),
                WrongAnswer(
                    "predictions_for_losses",
                    y[1] - (y[0] + y[2]) / 2,
                    "The predictions are compared instead of the losses.",
                ),
            ],
            THREE_DIGITS,
        ),
        parameters={"y": y, "t": t},
    )


@register_generator("vanishing_gradient_ratio", lesson="10", topic="Vanishing gradients")
def generate_vanishing_gradient_ratio(rng: Generator) -> Problem:
    t, small_magnitude, large_magnitude = (
        draw_integers(rng, 0, 1),
        draw_choice(rng, [0.5, 0.6, 0.7, 0.8]),
        draw_choice(rng, [0.9, 0.95, 0.96, 0.98, 0.99]),
    )
    errors = np.array([small_magnitude, large_magnitude])
    y, slopes = abs(t - errors), errors**2 * (1 - errors)
    ratio = slopes[0] / slopes[1]
    return Problem(
        rf"A model predicts $y = \sigma(z)$, where {SIGMOID_FORMULA}, and its loss is $L = \frac12 "
        f"(y - t)^2$. Two examples have the target $t = {format_math(t)}$. Example A has $y = "
        f"{format_math(y[0])}$, and example B is confidently wrong, with $y = "
        rf"{format_math(y[1])}$. Find $|\partial L / \partial z|$ for A divided by $|\partial L "
        r"/ \partial z|$ for B.",
        r"$|\partial L / \partial z| = |y - t| \, y (1 - y)$, which is "
        f"${format_math(slopes[0])}$ for A and ${format_math(slopes[1])}$ for B. The ratio is "
        f"${format_math(ratio)}$: the worse prediction has the smaller gradient.",
        NumberAnswer(
            ratio,
            [
                WrongAnswer(
                    "sigmoid_derivative_omitted",
                    small_magnitude / large_magnitude,
                    "The factor σ′ = y(1 − y) is missing.",
                ),
                WrongAnswer(
                    "residual_omitted",
                    ratio * large_magnitude / small_magnitude,
                    "The factor y − t is missing.",
                ),
                WrongAnswer("ratio_inverted", 1 / ratio, "B is divided by A."),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"y": y, "t": t},
    )


@register_generator("logistic_squared_error_bug", lesson="10", topic="Vanishing gradients")
def generate_logistic_squared_error_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "applies the logistic function to the scores",
            ["y = 1 / (1 + np.exp(-(X @ w + b)))", "y = 1 / (1 + np.exp(-b - X @ w))"],
            {
                "y = 1 / (1 + np.exp(-X @ w + b))": ("The minus sign must apply to the bias too."),
                "y = 1 / 1 + np.exp(-(X @ w + b))": "The denominator needs parentheses.",
            },
        ),
        CodeLine(
            "differentiates the logistic function",
            ["dy_dz = y * (1 - y)", "dy_dz = y - y**2"],
            {
                "dy_dz = y * (y - 1)": (
                    "The logistic function increases, so its derivative is positive."
                ),
                "dy_dz = y @ (1 - y)": (
                    "`@` sums over the examples; the product must be elementwise."
                ),
            },
        ),
        CodeLine(
            "applies the chain rule",
            ["dL_dz = (y - t) * dy_dz", "dL_dz = dy_dz * y - dy_dz * t"],
            {
                "dL_dz = y - t": ("The factor σ′ is missing. It cancels only with cross-entropy."),
                "dL_dz = y - t * dy_dz": "The residual needs parentheses.",
            },
        ),
        CodeLine(
            "averages over the examples",
            ["dw = X.T @ dL_dz / len(t)", "dw = (X * dL_dz[:, None]).mean(axis=0)"],
            {
                "dw = X.T @ dL_dz": "The sum must be divided by N.",
                "dw = np.mean(X.T @ dL_dz)": (
                    "It averages over the features, which gives one number."
                ),
            },
        ),
    ]
    specification = (
        r"`X` has shape (N, D). The predictions are the logistic function $y = \sigma(z)$ of the "
        f"scores $z = Xw + b$, and the cost is {SQUARED_ERROR_COST}. `dy_dz` and `dL_dz` should "
        "hold $dy/dz$ and the loss's derivative $dL/dz$ for each example, and `dw` the gradient "
        "of the cost."
    )
    return create_bug_problem(rng, specification, "weight_gradient(X, t, w, b)", lines, "y, dw")
