"""Problems on lesson 04: expectation, variance and the bias-variance decomposition."""

import math

import numpy as np
from numpy.random import Generator

from .answers import EXACT, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import (
    format_dot_product,
    format_factor,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("discrete_variance", lesson="04", topic="Expectation and variance")
def generate_discrete_variance(rng: Generator) -> Problem:
    values = draw_distinct(rng, -2, 6, 3)
    probabilities = np.diff([0, *draw_distinct(rng, 1, 9, 2), 10]) / 10
    mean, second_moment = probabilities @ values, probabilities @ values**2
    variance = second_moment - mean**2
    return Problem(
        "Over random training sets, a model's prediction $y$ has this distribution. Find its "
        "`mean` and `variance`.\n\n"
        f"{format_table({'$y$': values, 'probability': probabilities})}",
        f"$E[y] = {format_dot_product(probabilities, values)} = {format_math(mean)}$.\n\n"
        f"$E[y^2] = {format_dot_product(probabilities, values**2)} = "
        f"{format_math(second_moment)}$.\n\n"
        f"The variance is $E[y^2] - E[y]^2 = {format_math(second_moment)} - "
        f"{format_math(mean**2)} = {format_math(variance)}$.",
        NumberAnswer(
            {"mean": mean, "variance": variance},
            [
                WrongAnswer(
                    "second_moment", (mean, second_moment), "E[y]² is not subtracted from E[y²]."
                ),
                WrongAnswer(
                    "unweighted",
                    (values.mean(), values.var()),
                    "The values are treated as equally likely.",
                ),
                WrongAnswer(
                    "std_for_variance",
                    (mean, math.sqrt(variance)),
                    "The standard deviation is given instead of the variance.",
                ),
            ],
        ),
        parameters={"values": values, "probabilities": probabilities},
    )


@register_generator("decompose_error", lesson="04", topic="Bias-variance decomposition")
def generate_decompose_error(rng: Generator) -> Problem:
    true_value, noise_std = draw_integers(rng, 3, 9), draw_integers(rng, 2, 3)
    y = true_value + draw_integers(rng, -3, 4, 4)
    redraw_unless(y.sum() % 2 == 0)
    bias, variance = y.mean() - true_value, y.var()
    error = bias**2 + variance + noise_std**2
    return Problem(
        f"At one input, the target is ${format_math(true_value)}$ plus independent noise with mean "
        f"0 and standard deviation ${format_math(noise_std)}$. Four equally likely training sets "
        f"give the predictions ${format_math(y)}$; no others occur. Find the squared bias "
        "`bias2`, the `variance` of the prediction, and the expected squared `error` $E[(y - "
        "t)^2]$.",
        f"The mean prediction is ${format_math(y.mean())}$, so the squared bias is "
        f"$({format_math(y.mean())} - {format_math(true_value)})^2 = {format_math(bias**2)}$. The "
        f"variance is $({format_sum((y - y.mean()) ** 2)}) / 4 = {format_math(variance)}$. The "
        f"irreducible error is ${format_math(noise_std)}^2$, so the expected error is "
        f"${format_sum([bias**2, variance, noise_std**2])} = {format_math(error)}$.",
        NumberAnswer(
            {"bias2": bias**2, "variance": variance, "error": error},
            [
                WrongAnswer(
                    "noise_omitted",
                    (bias**2, variance, bias**2 + variance),
                    "The irreducible error is not added.",
                ),
                WrongAnswer(
                    "noise_not_squared",
                    (bias**2, variance, bias**2 + variance + noise_std),
                    "The noise's standard deviation is added instead of its variance.",
                ),
                WrongAnswer(
                    "sample_variance",
                    (bias**2, variance * 4 / 3, error + variance / 3),
                    "The variance divides by 3, but the four predictions are the whole "
                    "distribution.",
                ),
            ],
        ),
        parameters={"truth": true_value, "noise_std": noise_std, "y": y},
    )


@register_generator("shrunken_mean_error", lesson="04", topic="Bias-variance decomposition")
def generate_shrunken_mean_error(rng: Generator) -> Problem:
    mean, variance, N, factor = (
        draw_integers(rng, 2, 10),
        draw_choice(rng, [8, 12, 20, 40]),
        draw_choice(rng, [2, 4, 5, 10]),
        draw_choice(rng, [0.2, 0.5, 0.6, 0.8]),
    )
    squared_bias, estimator_variance = ((factor - 1) * mean) ** 2, factor**2 * variance / N
    return Problem(
        rf"You draw {N} independent targets with mean $\mu = {format_math(mean)}$ and variance "
        rf"${format_math(variance)}$. A regularized estimate of $\mu$ is $y = "
        rf"{format_math(factor)} \, \bar t$, where $\bar t$ is their average. Find the squared "
        "bias `bias2` and the `variance` of $y$.",
        rf"$E[y] = {format_math(factor)} \cdot {format_math(mean)} = "
        f"{format_math(factor * mean)}$, so the squared bias is $({format_math(factor * mean)} - "
        f"{format_math(mean)})^2 = {format_math(squared_bias)}$. The average has variance "
        f"${format_math(variance)} / {format_math(N)}$, and a constant factor is squared: "
        rf"${format_math(factor)}^2 \cdot {format_math(variance / N)} = "
        f"{format_math(estimator_variance)}$.",
        NumberAnswer(
            {"bias2": squared_bias, "variance": estimator_variance},
            [
                WrongAnswer(
                    "factor_not_squared",
                    (squared_bias, estimator_variance / factor),
                    "Var(cx) is taken to be c·Var(x) instead of c²·Var(x).",
                ),
                WrongAnswer(
                    "averaging_ignored",
                    (squared_bias, estimator_variance * N),
                    "The variance is not divided by N.",
                ),
                WrongAnswer(
                    "bias_not_squared",
                    ((1 - factor) * mean, estimator_variance),
                    "The bias is not squared.",
                ),
            ],
        ),
        parameters={"mean": mean, "variance": variance, "N": N, "factor": factor},
    )


@register_generator("averaged_models_error", lesson="04", topic="Bias-variance decomposition")
def generate_averaged_models_error(rng: Generator) -> Problem:
    bias, variance, noise, count = (
        draw_nonzero(rng, 3),
        2 * draw_integers(rng, 2, 10),
        draw_integers(rng, 1, 5),
        draw_choice(rng, [2, 4, 5, 10]),
    )
    error = bias**2 + variance / count + noise
    return Problem(
        f"At one input, a model has bias ${format_math(bias)}$ and variance "
        f"${format_math(variance)}$, and the noise in the target has variance "
        f"${format_math(noise)}$. You train {count} such models on independent training sets and "
        "average their predictions. Find the expected squared error $E[(y - t)^2]$ of the "
        "average.",
        f"Averaging independent predictions divides their variance by {count}. It changes "
        f"neither the bias nor the noise. The error is ${format_factor(bias)}^2 + "
        f"{format_math(variance)} / {format_math(count)} + {format_math(noise)} = "
        f"{format_math(error)}$.",
        NumberAnswer(
            error,
            [
                WrongAnswer(
                    "all_terms_divided",
                    (bias**2 + variance + noise) / count,
                    "All three terms are divided; averaging reduces only the variance.",
                ),
                WrongAnswer(
                    "root_of_count",
                    bias**2 + variance / math.sqrt(count) + noise,
                    "The variance is divided by the root of the count, which applies to the "
                    "standard deviation.",
                ),
                WrongAnswer("noise_omitted", error - noise, "The irreducible error is not added."),
            ],
        ),
        work_line_count=3,
        parameters={"bias": bias, "variance": variance, "noise": noise, "count": count},
    )


@register_generator("read_bias_variance_curves", lesson="04", topic="Bias-variance decomposition")
def generate_read_bias_variance_curves(rng: Generator) -> Problem:
    log_lams, noise, index = np.arange(-2, 3), draw_integers(rng, 1, 3), draw_integers(rng, 0, 4)
    squared_bias, variance = (
        np.sort(draw_integers(rng, 1, 8, 5)),
        np.sort(draw_integers(rng, 1, 8, 5))[::-1],
    )
    error = squared_bias + variance + noise
    redraw_unless(error.max() <= 13 and 0 < error.argmin() < 4)
    # The test error is U-shaped: it does not rise before its minimum or fall after it.
    left_differences, right_differences = np.split(np.diff(error), [error.argmin()])
    redraw_unless(left_differences.max() <= 0 <= right_differences.min())
    redraw_unless(min(np.ptp(squared_bias), np.ptp(variance)) >= 4)
    curves, bias_style = [variance, variance], draw_integers(rng, 0, 1)
    curves[bias_style] = squared_bias
    chart = Chart("ln λ", log_lams, "squared error", range(15))
    for style, (label, curve) in enumerate(zip(["A", "B", "test error"], [*curves, error])):
        chart.add_line(log_lams, curve, style, label)
        chart.add_points(log_lams, curve, style)
    return Problem(
        "The plot shows the expected test error $E[(y - t)^2]$ of ridge regression. One of A and "
        "B is the squared bias and the other is the variance. All marked values are integers. "
        rf"Find the `variance` at $\ln \lambda = {format_math(log_lams[index])}$ and the "
        "irreducible error `noise`.",
        "A stronger penalty lowers the variance and raises the bias, so the falling curve "
        rf"{'BA'[bias_style]} is the variance. At $\ln \lambda = {format_math(log_lams[index])}$ "
        f"it is {variance[index]}. The irreducible error is the rest of the test error: "
        f"${format_math(error[index])} - {format_math(squared_bias[index])} - "
        f"{format_math(variance[index])} = {format_math(noise)}$.",
        NumberAnswer(
            {"variance": variance[index], "noise": noise},
            [
                WrongAnswer(
                    "curves_swapped",
                    (squared_bias[index], noise),
                    "The rising curve is read as the variance, but a penalty lowers the variance.",
                ),
                WrongAnswer(
                    "minimum_for_noise",
                    (variance[index], error.min()),
                    "The lowest test error is taken as irreducible, but it includes bias and "
                    "variance.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            f"For ln λ from -2 to 2, A is {format_math(curves[0])}, B is "
            f"{format_math(curves[1])} and the test error is {format_math(error)}."
        ),
        work_line_count=3,
        parameters={"log_lam": log_lams[index]},
    )


@register_generator("bias_variance_bug", lesson="04", topic="Bias-variance decomposition")
def generate_bias_variance_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "averages over the training sets",
            ["y_mean = Y.mean(axis=0)", "y_mean = Y.sum(axis=0) / len(Y)"],
            {
                "y_mean = Y.mean(axis=1)": ("It averages over the inputs, not the training sets."),
                "y_mean = Y.mean()": ("It averages over the inputs as well as the training sets."),
            },
        ),
        CodeLine(
            "compares the mean prediction with the noise-free targets",
            ["bias2 = np.mean((y_mean - f) ** 2)", "bias2 = np.sum((f - y_mean) ** 2) / len(f)"],
            {
                "bias2 = np.mean(y_mean - f) ** 2": (
                    "Biases of opposite sign cancel before the square."
                ),
                "bias2 = np.mean((Y - f) ** 2)": ("That is the squared bias plus the variance."),
            },
        ),
        CodeLine(
            "measures the spread around the mean prediction",
            ["variance = np.mean((Y - y_mean) ** 2)", "variance = Y.var(axis=0).mean()"],
            {
                "variance = Y.var()": "It includes the variation from one input to another.",
                "variance = Y.std(axis=0).mean()": (
                    "It averages standard deviations, not variances."
                ),
            },
        ),
        CodeLine(
            "adds the three terms",
            ["error = bias2 + variance + sigma**2", "error = sigma * sigma + variance + bias2"],
            {
                "error = bias2 + variance + sigma": (
                    "The irreducible error is the noise's variance."
                ),
                "error = bias2**2 + variance + sigma**2": "`bias2` is already squared.",
            },
        ),
    ]
    specification = (
        "`Y[s, i]` is the prediction at input `i` of the model fitted to training set `s`. "
        "`f[i]` is the noise-free target, and `sigma` is the standard deviation of the noise. "
        "The function should compute the mean prediction at each input, and then the squared "
        "bias, the variance and the expected squared error, each averaged over the inputs."
    )
    return create_bug_problem(
        rng, specification, "decompose(Y, f, sigma)", lines, "bias2, variance, error"
    )
