"""Problems on lesson 01: the linear model, its cost and the normal equations."""

import numpy as np
from numpy.random import Generator

from .answers import ChoiceAnswer, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import (
    SQUARED_ERROR_COST,
    format_factor,
    format_linear,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("squared_error_cost", lesson="01", topic="Squared error")
def generate_squared_error_cost(rng: Generator) -> Problem:
    x, w, b = draw_distinct(rng, -2, 4, 3), draw_nonzero(rng, 3), draw_nonzero(rng, 3)
    y = w * x + b
    t = y - draw_nonzero(rng, 3, 3)
    total = np.sum((y - t) ** 2)
    return Problem(
        f"The model is $y = {format_linear([w, b], 'x')}$. The cost is {SQUARED_ERROR_COST}. "
        "Find the cost on these examples.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        f"The predictions are $y = {format_math(y)}$, so the residuals are $y - t = "
        f"{format_math(y - t)}$. The cost is\n\n"
        rf"$$\frac{{{format_sum((y - t) ** 2)}}}{{2 \cdot 3}} = {format_math(total / 6)}.$$",
        NumberAnswer(
            total / 6,
            [
                WrongAnswer("lost_half", total / 3, "The factor ½ of the loss is missing."),
                WrongAnswer(
                    "sum_for_mean", total / 2, "The losses are summed but not divided by N."
                ),
                WrongAnswer(
                    "bias_omitted", np.mean((w * x - t) ** 2) / 2, "The predictions omit the bias."
                ),
            ],
        ),
        parameters={"x": x, "t": t, "w": w, "b": b},
    )


@register_generator("cost_gradient", lesson="01", topic="Squared error")
def generate_cost_gradient(rng: Generator) -> Problem:
    x, w, b = draw_distinct(rng, -2, 3, 4), draw_nonzero(rng, 2), draw_nonzero(rng, 3)
    residuals = draw_integers(rng, -3, 3, 4)
    t = w * x + b - residuals
    gradient = np.array([residuals @ x, residuals.sum()]) / 4
    return Problem(
        f"The model is $y = wx + b$ and the cost $J$ is {SQUARED_ERROR_COST}. Find `dw` $= "
        r"\partial J / \partial w$ and `db` $= \partial J / \partial b$ at $w = "
        f"{format_math(w)}$, $b = {format_math(b)}$.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        f"The predictions are ${format_math(w * x + b)}$ and the residuals are $y - t = "
        f"{format_math(residuals)}$.\n\n"
        r"$$\frac{\partial J}{\partial w} = \frac1N \sum_i (y_i - t_i) x_i = "
        rf"\frac{{{format_sum(residuals * x)}}}{{4}} = {format_math(gradient[0])}$$"
        "\n\n"
        r"$$\frac{\partial J}{\partial b} = \frac1N \sum_i (y_i - t_i) = "
        rf"\frac{{{format_sum(residuals)}}}{{4}} = {format_math(gradient[1])}$$",
        NumberAnswer(
            {"dw": gradient[0], "db": gradient[1]},
            [
                WrongAnswer("residual_sign", -gradient, "The residual is t − y instead of y − t."),
                WrongAnswer("sum_for_mean", 4 * gradient, "The sums are not divided by N."),
                WrongAnswer(
                    "extra_two", 2 * gradient, "The 2 from the square is not canceled by the ½."
                ),
            ],
        ),
        work_line_count=8,
        parameters={"x": x, "t": t, "w": w, "b": b},
    )


@register_generator("normal_equations", lesson="01", topic="Normal equations")
def generate_normal_equations(rng: Generator) -> Problem:
    x, t = draw_distinct(rng, -2, 4, 4), draw_integers(rng, -3, 6, 4)
    gram, moments = np.array([[x @ x, x.sum()], [x.sum(), 4]]), np.array([x @ t, t.sum()])
    determinant = 4 * (x @ x) - x.sum() ** 2
    numerators = np.array([4 * (x @ t) - x.sum() * t.sum(), (x @ x) * t.sum() - x.sum() * (x @ t)])
    redraw_unless(numerators.all() and not (10 * numerators % determinant).any())
    w, b = numerators / determinant
    return Problem(
        "Fit $y = wx + b$ to these examples by ordinary least squares: write the normal "
        "equations and solve them.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        r"Let $X$ have the columns $x$ and 1. The normal equations have the matrix $X^\top X$, "
        r"with entries $\sum x^2$, $\sum x$ and $N$, and the right-hand side $X^\top t$, with "
        r"entries $\sum xt$ and $\sum t$:"
        f"\n\n$${format_math(gram)} "
        rf"\begin{{pmatrix}} w \\ b \end{{pmatrix}} = {format_math(moments[:, None])}.$$"
        "\n\nThe "
        f"determinant is ${format_math(determinant)}$, so Cramer's rule gives $w = "
        f"{format_math(numerators[0])} / {format_math(determinant)} = {format_math(w)}$ and $b = "
        f"{format_math(numerators[1])} / {format_math(determinant)} = {format_math(b)}$.",
        NumberAnswer(
            {"w": w, "b": b},
            [
                WrongAnswer("swapped", (b, w), "The weight and the bias are exchanged."),
                WrongAnswer(
                    "uncoupled",
                    moments / np.diag(gram),
                    "The off-diagonal entries Σx of XᵀX are ignored.",
                ),
                WrongAnswer(
                    "intercept_sign",
                    (w, t.mean() + w * x.mean()),
                    "The bias is mean(t) + w·mean(x); the second term must be subtracted.",
                ),
            ],
        ),
        work_line_count=10,
        parameters={"x": x, "t": t},
    )


@register_generator("gram_matrix_shape", lesson="01", topic="Normal equations")
def generate_gram_matrix_shape(rng: Generator) -> Problem:
    N, D = draw_integers(rng, 20, 200), draw_integers(rng, 2, 9)
    shapes = {
        r"X^\top X": (D + 1, D + 1),
        r"X X^\top": (N, N),
        r"(X^\top X)^{-1} X^\top": (D + 1, N),
        r"X (X^\top X)^{-1}": (N, D + 1),
    }
    expression = draw_choice(rng, list(shapes))
    options = {key: rf"${rows} \times {columns}$" for key, (rows, columns) in shapes.items()}
    sentences = {
        "shape_of_gram_matrix": "That is the shape of XᵀX.",
        "shape_of_outer_product": "That is the shape of XXᵀ.",
        "shape_of_transpose": "That is the shape of Xᵀ.",
        "shape_of_design_matrix": "That is the shape of X.",
    }
    mistakes = [
        WrongAnswer(name, options[key], sentence)
        for key, (name, sentence) in zip(shapes, sentences.items())
        if key != expression
    ]
    mistakes.append(
        WrongAnswer("bias_omitted", rf"${D} \times {D}$", "X also has a column of ones.")
    )
    inverse_rule = "An inverse keeps the shape. " if "^{-1}" in expression else ""
    return Problem(
        f"A data set has {N} examples and {D} features. The design matrix $X$ has one row for "
        "each example, and includes a column of ones for the bias. What is the shape of "
        f"${expression}$?",
        rf"$X$ is ${N} \times {D + 1}$ and $X^\top$ is ${D + 1} \times {N}$. {inverse_rule}"
        "A product has the rows of its first factor and the columns of its last. "
        f"So ${expression}$ is {options[expression]}.",
        ChoiceAnswer(options[expression], mistakes),
        work_line_count=2,
        parameters={"N": N, "D": D, "expression": expression},
    )


@register_generator("collinear_weights", lesson="01", topic="Normal equations")
def generate_collinear_weights(rng: Generator) -> Problem:
    factor, w = draw_integers(rng, 2, 5), draw_nonzero(rng, 5, 2)
    new_w2 = w[1] + draw_nonzero(rng, 3)
    slope = w[0] + factor * w[1]
    new_w1 = slope - factor * new_w2
    return Problem(
        rf"In every example $x_2 = {format_math(factor)} x_1$, so $X^\top X$ is singular. One "
        f"least-squares solution of $y = w_1 x_1 + w_2 x_2$ is $w = {format_math(w)}$. Another "
        f"has $w_2 = {format_math(new_w2)}$. What is its $w_1$?",
        f"The predictions are $(w_1 + {format_math(factor)} w_2) x_1$, and all least-squares "
        rf"solutions make the same predictions. So $w_1 + {format_math(factor)} \cdot "
        rf"{format_factor(new_w2)} = {format_math(w[0])} + {format_math(factor)} \cdot "
        f"{format_factor(w[1])} = {format_math(slope)}$, which gives $w_1 = "
        f"{format_math(new_w1)}$.",
        NumberAnswer(
            new_w1,
            [
                WrongAnswer(
                    "factor_omitted",
                    w.sum() - new_w2,
                    "w₁ + w₂ is held constant, as if the two features were equal.",
                ),
                WrongAnswer(
                    "factor_inverted",
                    w[0] + (w[1] - new_w2) / factor,
                    "The change in w₂ is divided by the factor instead of multiplied.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"factor": factor, "w": w, "new_w2": new_w2},
    )


@register_generator("read_regression_line", lesson="01", topic="Squared error")
def generate_read_regression_line(rng: Generator) -> Problem:
    w, b, x = (
        draw_choice(rng, [-1, -0.5, 0.5, 1]),
        draw_nonzero(rng, 2),
        draw_choice(rng, [-4, -2, 2, 4]),
    )
    residual = draw_nonzero(rng, 3)
    t = w * x + b - residual
    redraw_unless(abs(t) <= 5 and abs(w * x + b) <= 5)
    chart = Chart("x", range(-5, 6), "t and y", range(-6, 7))
    chart.add_line([-5, 5], [b - 5 * w, b + 5 * w], label="model")
    chart.add_points([x], [t], 1, "example")
    return Problem(
        "The plot shows a model $y = wx + b$ and one example $(x, t)$. Read off $w$ and $b$, and "
        r"find the `loss` $\frac12 (y - t)^2$ of the example. The bias and the example's "
        "coordinates are integers, and $w$ is a multiple of 0.5.",
        f"The line has height $b = {format_math(b)}$ at $x = 0$ and ${format_math(2 * w + b)}$ "
        f"at $x = 2$, so $w = {format_math(w)}$. The example is ${format_math([x, t])}$, where "
        rf"the model predicts ${format_math(w * x + b)}$. Its loss is $\frac12 \cdot "
        f"{format_factor(residual)}^2 = {format_math(residual**2 / 2)}$.",
        NumberAnswer(
            {"w": w, "b": b, "loss": residual**2 / 2},
            [
                WrongAnswer(
                    "lost_half", (w, b, residual**2), "The factor ½ of the loss is missing."
                ),
                WrongAnswer(
                    "perpendicular_distance",
                    (w, b, residual**2 / 2 / (1 + w**2)),
                    "The distance is measured perpendicular to the line; a residual is vertical.",
                ),
                WrongAnswer(
                    "slope_sign", (-w, b, residual**2 / 2), "The slope has the wrong sign."
                ),
            ],
        ),
        chart.to_plot(
            f"The model passes through {format_math([0, b])} and {format_math([2, 2 * w + b])}. "
            f"The example is at {format_math([x, t])}."
        ),
        work_line_count=4,
    )


@register_generator("cost_gradient_bug", lesson="01", topic="Squared error")
def generate_cost_gradient_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "computes the predictions",
            ["y = X @ w + b", "y = b + np.dot(X, w)", "y = (X * w).sum(axis=1) + b"],
            {
                "y = X * w + b": "`*` multiplies elementwise, so `y` has shape (N, D).",
                "y = X @ (w + b)": "The bias is added to the weights, not to the prediction.",
            },
        ),
        CodeLine(
            "computes the residuals",
            ["r = y - t", "r = -(t - y)"],
            {
                "r = t - y": "The residual has the wrong sign.",
                "r = y[:, None] - t": "Shapes (N, 1) and (N,) broadcast to (N, N).",
            },
        ),
        CodeLine(
            "averages residual times input",
            ["dw = X.T @ r / len(t)", "dw = r @ X / X.shape[0]"],
            {
                "dw = X.T @ r / len(w)": "It divides by D instead of N.",
                "dw = X @ r / len(t)": "`X` must be transposed for the shapes to match.",
                "dw = 2 * X.T @ r / len(t)": "The ½ in the loss cancels the 2.",
            },
        ),
        CodeLine(
            "averages the residuals",
            ["db = r.mean()", "db = r.sum() / len(r)"],
            {
                "db = r.sum()": "The cost is a mean, so the sum must be divided by N.",
                "db = np.abs(r).mean()": "The derivative keeps the sign of each residual.",
            },
        ),
    ]
    specification = (
        "`X` has shape (N, D), `w` (D,) and `t` (N,). The function should compute the "
        "predictions `y` of a linear model, the residuals `r` $= y - t$, and the gradient of the "
        f"cost, which is {SQUARED_ERROR_COST}."
    )
    return create_bug_problem(rng, specification, "cost_gradient(X, t, w, b)", lines, "dw, db")
