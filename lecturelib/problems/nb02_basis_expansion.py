"""Problems on lesson 02: feature maps, error metrics and model selection."""

import math

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from .answers import EXACT, NumberAnswer, WrongAnswer
from .charts import Chart
from .markup import (
    format_dot_product,
    format_factor,
    format_linear,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("polynomial_prediction", lesson="02", topic="Feature maps")
def generate_polynomial_prediction(rng: Generator) -> Problem:
    x, w, b = draw_choice(rng, [-3, -2, 2, 3]), draw_nonzero(rng, 3, 3), draw_nonzero(rng, 5)
    features = x ** np.arange(1, 4)
    y = w @ features + b
    return Problem(
        r"A model $y = w^\top \psi(x) + b$ uses the polynomial features $\psi(x) = (x, x^2, "
        f"x^3)$, with $w = {format_math(w)}$ and $b = {format_math(b)}$. Find its prediction at "
        f"$x = {format_math(x)}$.",
        rf"$\psi({format_math(x)}) = {format_math(features)}$, so $y = "
        f"{format_dot_product(w, features)} + {format_factor(b)} = {format_math(y)}$.",
        NumberAnswer(
            y,
            [
                WrongAnswer("bias_omitted", y - b, "The bias is not added."),
                WrongAnswer(
                    "powers_reversed",
                    w @ features[::-1] + b,
                    "The weights are paired with the powers in decreasing order.",
                ),
                WrongAnswer(
                    "features_omitted", w.sum() * x + b, "Every weight multiplies x itself."
                ),
            ],
            EXACT,
        ),
        work_line_count=3,
        parameters={"x": x, "w": w, "b": b},
    )


@register_generator("polynomial_parameter_count", lesson="02", topic="Feature maps")
def generate_polynomial_parameter_count(rng: Generator) -> Problem:
    D, degree = draw_integers(rng, 2, 12), draw_integers(rng, 2, 4)
    counts = [math.comb(D + power - 1, power) for power in range(degree + 1)]
    return Problem(
        f"A polynomial model on {D} inputs has one weight for every distinct monomial of total "
        f"degree 1 to {degree}, including interaction terms such as $x_1 x_2$, and one bias. How "
        "many parameters does it have?",
        r"With $D$ inputs there are $\binom{D + k - 1}{k}$ monomials of degree $k$. The bias is "
        f"the one of degree 0. Degrees 0 to {degree} give ${format_sum(counts)} = {sum(counts)}$.",
        NumberAnswer(
            sum(counts),
            [
                WrongAnswer("bias_omitted", sum(counts) - 1, "The bias is not counted."),
                WrongAnswer(
                    "interactions_omitted",
                    D * degree + 1,
                    "Only powers of single inputs are counted.",
                ),
                WrongAnswer(
                    "ordered_products",
                    sum(D**power for power in range(degree + 1)),
                    "x₁x₂ and x₂x₁ are counted as different monomials.",
                ),
            ],
            EXACT,
        ),
        work_line_count=4,
        parameters={"D": D, "degree": degree},
    )


@register_generator("radial_basis_prediction", lesson="02", topic="Feature maps")
def generate_radial_basis_prediction(rng: Generator) -> Problem:
    x, width, w, b = (
        draw_integers(rng, -3, 5),
        draw_integers(rng, 2, 3),
        draw_nonzero(rng, 6, 2),
        draw_nonzero(rng, 3),
    )
    centers = x + width * draw_distinct(rng, -2, 2, 2)
    exponents = (x - centers) ** 2 / (2 * width**2)
    features = np.exp(-exponents)
    y = w @ features + b
    redraw_unless(abs(y) > 0.5)
    return Problem(
        r"A model $y = w_1 \psi_1(x) + w_2 \psi_2(x) + b$ uses the radial basis functions "
        r"$\psi_j(x) = \exp(-(x - \mu_j)^2 / (2 \delta^2))$, with centers $\mu = "
        rf"{format_math(centers)}$ and width $\delta = {format_math(width)}$. For $w = "
        f"{format_math(w)}$ and $b = {format_math(b)}$, find $y$ at $x = {format_math(x)}$. You "
        r"may use $e^{-0.5} \approx 0.6065$ and $e^{-2} \approx 0.1353$.",
        rf"Since $2 \delta^2 = {format_math(2 * width**2)}$, the exponents are "
        rf"${format_math(-exponents)}$ and $\psi(x) = {format_math(features)}$. So $y = "
        f"{format_dot_product(w, features)} + {format_factor(b)} = {format_math(y)}$.",
        NumberAnswer(
            y,
            [
                WrongAnswer(
                    "lost_two", w @ features**2 + b, "The exponent is divided by δ² instead of 2δ²."
                ),
                WrongAnswer(
                    "width_not_squared",
                    w @ features**width + b,
                    "The exponent is divided by 2δ instead of 2δ².",
                ),
                WrongAnswer("bias_omitted", y - b, "The bias is not added."),
            ],
        ),
        parameters={"x": x, "centers": centers, "width": width, "w": w, "b": b},
    )


@register_generator("fourier_prediction", lesson="02", topic="Feature maps")
def generate_fourier_prediction(rng: Generator) -> Problem:
    period, quarter_count, w, b = (
        draw_choice(rng, [4, 8, 12, 24]),
        draw_integers(rng, 1, 11),
        draw_nonzero(rng, 5, 4),
        draw_integers(rng, 5, 20),
    )
    x = period * quarter_count // 4

    def compute_features(angle: float) -> Array:
        return np.array([np.sin(angle), np.cos(angle), np.sin(2 * angle), np.cos(2 * angle)])

    angle = 2 * np.pi * x / period
    features = compute_features(angle).round()
    y = w @ features + b
    return Problem(
        rf"A seasonal model $y = w^\top \psi(x) + b$ has period $P = {format_math(period)}$ and "
        r"the Fourier features $\psi(x) = (\sin \theta, \cos \theta, \sin 2\theta, \cos "
        rf"2\theta)$, where $\theta = 2 \pi x / P$ in radians. For $w = {format_math(w)}$ and $b "
        f"= {format_math(b)}$, find $y$ at $x = {format_math(x)}$.",
        rf"$\theta = 2 \pi \cdot {format_math(x)} / {format_math(period)} = "
        rf"{format_linear([quarter_count / 2], r'\pi')}$, so $\psi(x) = {format_math(features)}$ "
        f"and $y = {format_dot_product(w, features)} + {format_math(b)} = {format_math(y)}$.",
        NumberAnswer(
            y,
            [
                WrongAnswer(
                    "sine_cosine_swapped",
                    w @ features[[1, 0, 3, 2]] + b,
                    "The sines and cosines are exchanged.",
                ),
                WrongAnswer(
                    "harmonic_not_doubled",
                    w @ features[[0, 1, 0, 1]] + b,
                    "The second pair of features uses θ instead of 2θ.",
                ),
                WrongAnswer(
                    "lost_two",
                    w @ compute_features(angle / 2) + b,
                    "The angle is πx/P instead of 2πx/P.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"x": x, "period": period, "w": w, "b": b},
    )


@register_generator("rmse_and_mae", lesson="02", topic="Model selection")
def generate_rmse_and_mae(rng: Generator) -> Problem:
    magnitudes = draw_choice(
        rng,
        [
            (0, 1, 2, 2),
            (0, 0, 3, 4),
            (1, 2, 2, 4),
            (1, 1, 3, 5),
            (0, 2, 4, 4),
            (2, 2, 4, 5),
            (1, 3, 3, 9),
            (1, 1, 7, 7),
        ],
    )
    t, residuals = (
        draw_integers(rng, 10, 20, 4),
        rng.permutation(magnitudes) * draw_nonzero(rng, 1, 4),
    )
    y, mse, mae = t + residuals, np.mean(residuals**2), np.abs(residuals).mean()
    rmse = math.sqrt(mse)
    return Problem(
        "Find the root mean squared error (`RMSE`) and the mean absolute error (`MAE`) of these "
        r"predictions. Neither metric has a factor $\frac12$."
        f"\n\n{format_table({'target $t$': t, 'prediction $y$': y})}",
        f"The residuals are ${format_math(residuals)}$. The mean squared error is "
        f"$({format_sum(residuals**2)}) / 4 = {format_math(mse)}$, so the RMSE is "
        rf"$\sqrt{{{format_math(mse)}}} = {format_math(rmse)}$. The MAE is "
        f"$({format_sum(abs(residuals))}) / 4 = {format_math(mae)}$.",
        NumberAnswer(
            {"RMSE": rmse, "MAE": mae},
            [
                WrongAnswer(
                    "root_omitted", (mse, mae), "The square root is not taken, which gives the MSE."
                ),
                WrongAnswer(
                    "root_before_mean",
                    (rmse / 2, mae),
                    "The root of the sum is divided by N; divide first.",
                ),
                WrongAnswer(
                    "signed_residuals",
                    (rmse, abs(residuals.mean())),
                    "The residuals are averaged with their signs, so they cancel.",
                ),
            ],
        ),
        parameters={"y": y, "t": t},
    )


@register_generator("read_validation_curve", lesson="02", topic="Model selection")
def generate_read_validation_curve(rng: Generator) -> Problem:
    degrees, best_degree = np.arange(9), draw_integers(rng, 2, 6)
    training = 9 - np.cumsum([0, *rng.permutation([1, 1, 1, 1, 1, 1, 0, 2])])
    minimum = training[best_degree] + draw_integers(rng, 1, 3)
    validation = np.maximum(minimum + abs(degrees - best_degree), training + 1)
    redraw_unless(validation.max() <= 12)
    generalization_gap = minimum - training[best_degree]
    chart = Chart("polynomial degree", degrees, "RMSE", range(13))
    for style, (label, errors) in enumerate([("training", training), ("validation", validation)]):
        chart.add_line(degrees, errors, style, label)
        chart.add_points(degrees, errors, style)
    return Problem(
        "The plot shows the training and validation RMSE of polynomial fits; all are integers. "
        "Which `degree` should be selected to generalize best, and what is its generalization "
        "`gap`, the validation RMSE minus the training RMSE?",
        f"Select on validation data. The validation RMSE is lowest at degree {best_degree}, "
        f"where it is {minimum} and the training RMSE is {training[best_degree]}. The gap is "
        f"{generalization_gap}. Higher degrees overfit: the training error falls while the "
        f"validation error rises.",
        NumberAnswer(
            {"degree": best_degree, "gap": generalization_gap},
            [
                WrongAnswer(
                    "selected_on_training_error",
                    (8, validation[8] - training[8]),
                    "The degree is selected by training error, which never rises with the degree.",
                ),
                WrongAnswer(
                    "validation_error_for_gap",
                    (best_degree, minimum),
                    "The training RMSE is not subtracted.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            f"For degrees 0 to 8, training RMSE is {format_math(training)} and validation RMSE "
            f"is {format_math(validation)}."
        ),
        work_line_count=2,
    )


@register_generator("quadratic_feature_fit", lesson="02", topic="Feature maps")
def generate_quadratic_feature_fit(rng: Generator) -> Problem:
    x, t = draw_distinct(rng, -2, 3, 3), draw_integers(rng, 1, 9, 3)
    features = x**2
    w = features @ t / (features @ features)
    return Problem(
        "The model $y = w x^2$ has one weight and no bias. Find the $w$ that minimizes the sum "
        "of squared errors on these examples.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        r"The model is linear in the feature $\psi = x^2$, whose values are "
        f"${format_math(features)}$. Setting the derivative to zero gives\n\n"
        r"$$w = \frac{\sum \psi t}{\sum \psi^2} = "
        rf"\frac{{{format_sum(features * t)}}}{{{format_sum(features**2)}}} = {format_math(w)}.$$",
        NumberAnswer(
            w,
            [
                WrongAnswer(
                    "features_omitted", x @ t / (x @ x), "The fit uses x instead of the feature x²."
                ),
                WrongAnswer(
                    "denominator_not_squared",
                    features @ t / features.sum(),
                    "The denominator is Σx² instead of Σ(x²)².",
                ),
            ],
        ),
        parameters={"x": x, "t": t},
    )
