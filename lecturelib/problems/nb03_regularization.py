"""Problems on lesson 03: ridge, the lasso, standardization and cross-validation."""

import math

import numpy as np
from numpy.random import Generator

from .answers import EXACT, THREE_DIGITS, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import (
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("regularized_costs", lesson="03", topic="Ridge regression")
def generate_regularized_costs(rng: Generator) -> Problem:
    w, b, lam, mean_loss = (
        draw_nonzero(rng, 4, 3),
        draw_nonzero(rng, 4),
        draw_choice(rng, [0.1, 0.2, 0.5, 2]),
        draw_integers(rng, 1, 9),
    )
    penalties = np.array([w @ w / 2, abs(w).sum()])
    costs = mean_loss + lam * penalties
    return Problem(
        f"A model with $w = {format_math(w)}$ and $b = {format_math(b)}$ has a mean loss of "
        rf"{mean_loss}. Its cost is the mean loss plus $\lambda R(w)$, with $\lambda = "
        f"{format_math(lam)}$; the bias is not penalized. Find the cost for `ridge`, $R = "
        r"\frac12 \|w\|_2^2$, and for the `lasso`, $R = \|w\|_1$.",
        f"For ridge, $R = ({format_sum(w**2)}) / 2 = {format_math(penalties[0])}$ and the cost "
        rf"is ${format_math(mean_loss)} + {format_math(lam)} \cdot {format_math(penalties[0])} = "
        f"{format_math(costs[0])}$.\n\n"
        f"For the lasso, $R = {format_sum(abs(w))} = {format_math(penalties[1])}$ and the cost "
        rf"is ${format_math(mean_loss)} + {format_math(lam)} \cdot {format_math(penalties[1])} = "
        f"{format_math(costs[1])}$.",
        NumberAnswer(
            {"ridge": costs[0], "lasso": costs[1]},
            [
                WrongAnswer(
                    "bias_penalized",
                    costs + lam * np.array([b**2 / 2, abs(b)]),
                    "The bias is included in the penalty.",
                ),
                WrongAnswer(
                    "lost_half",
                    (mean_loss + lam * (w @ w), costs[1]),
                    "The ½ of the ridge penalty is missing.",
                ),
                WrongAnswer(
                    "signed_weights",
                    (costs[0], mean_loss + lam * w.sum()),
                    "The weights are summed without absolute values.",
                ),
            ],
        ),
        parameters={"w": w, "b": b, "lam": lam, "mean_loss": mean_loss},
    )


@register_generator("ridge_weight", lesson="03", topic="Ridge regression")
def generate_ridge_weight(rng: Generator) -> Problem:
    x, t, lam = (
        draw_distinct(rng, -2, 3, 3),
        draw_integers(rng, -4, 8, 3),
        draw_choice(rng, [0.5, 1, 2, 3, 4]),
    )
    denominator = x @ x + 3 * lam
    w = x @ t / denominator
    return Problem(
        "The model $y = wx$ has no bias. Find the $w$ that minimizes the ridge cost "
        r"$\frac{1}{2N} \sum_i (y_i - t_i)^2 + \frac{\lambda}{2} w^2$ for $\lambda = "
        f"{format_math(lam)}$.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        r"The derivative $\frac1N \sum_i (w x_i - t_i) x_i + \lambda w$ is zero at"
        "\n\n$$w "
        r"= \frac{\sum x t}{\sum x^2 + N \lambda} = "
        rf"\frac{{{format_math(x @ t)}}}{{{format_math(x @ x)} + 3 \cdot {format_math(lam)}}} = "
        f"{format_math(w)}.$$",
        NumberAnswer(
            w,
            [
                WrongAnswer(
                    "lambda_for_n_lambda",
                    x @ t / (x @ x + lam),
                    "λ is added to Σx². With a mean loss, Nλ must be added.",
                ),
                WrongAnswer("penalty_omitted", x @ t / (x @ x), "The penalty is ignored."),
                WrongAnswer(
                    "extra_two",
                    x @ t / (x @ x + 6 * lam),
                    "The derivative of (λ/2)w² is taken to be 2λw.",
                ),
            ],
        ),
        parameters={"x": x, "t": t, "lam": lam},
    )


@register_generator("lasso_soft_threshold", lesson="03", topic="Lasso")
def generate_lasso_soft_threshold(rng: Generator) -> Problem:
    v, lam = draw_nonzero(rng, 8, 3) / 2, draw_choice(rng, [1, 1.5, 2, 2.5])
    w = np.sign(v) * np.maximum(abs(v) - lam, 0)
    return Problem(
        r"With uncorrelated standardized features, the lasso cost is, up to a constant, $\sum_j "
        r"\left( \frac12 (w_j - v_j)^2 + \lambda |w_j| \right)$, where $v$ is the least-squares "
        rf"solution. Find the lasso weights for $v = {format_math(v)}$ and $\lambda = "
        f"{format_math(lam)}$.",
        r"Each weight is the soft threshold $\operatorname{sign}(v_j) \max(|v_j| - \lambda, 0)$. "
        rf"Here $|v| - \lambda = {format_math(abs(v) - lam)}$. Replacing negative entries by 0 "
        f"and restoring the signs gives $w = {format_math(w)}$.",
        NumberAnswer(
            {"w1": w[0], "w2": w[1], "w3": w[2]},
            [
                WrongAnswer(
                    "hard_threshold",
                    v * (w != 0),
                    "Small weights are set to 0, but the others are not shrunk.",
                ),
                WrongAnswer(
                    "crossed_zero",
                    v - lam * np.sign(v),
                    "A small weight is moved past 0 instead of stopping there.",
                ),
                WrongAnswer(
                    "ridge_shrinkage",
                    v / (1 + lam),
                    "The weights are divided by 1 + λ, as in ridge regression.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"v": v, "lam": lam},
    )


@register_generator("cross_validation_choice", lesson="03", topic="Cross-validation and scaling")
def generate_cross_validation_choice(rng: Generator) -> Problem:
    lams, losses = (
        10.0 ** (np.arange(3) + draw_integers(rng, -3, 0)),
        draw_integers(rng, 2, 12, (3, 4)),
    )
    means = losses.mean(axis=1)
    best_index, lowest_fold = means.argmin(), losses.min(axis=1).argmin()
    redraw_unless(np.sum(means == means.min()) == 1)
    table = format_table(
        {"fold": range(1, 5)} | {rf"$\lambda = {lam:g}$": row for lam, row in zip(lams, losses)}
    )
    return Problem(
        r"The table gives the validation loss of each $\lambda$ on four folds of equal size. "
        "Which `lambda` does cross-validation select, and what is its cross-validation `loss`?"
        f"\n\n{table}",
        "The cross-validation loss is the mean over the folds. The row sums are "
        f"${format_math(losses.sum(axis=1))}$, so the means are ${format_math(means)}$. The "
        rf"lowest is ${format_math(means[best_index])}$, at $\lambda = "
        rf"{format_math(lams[best_index])}$.",
        NumberAnswer(
            {"lambda": lams[best_index], "loss": means[best_index]},
            [
                WrongAnswer(
                    "best_single_fold",
                    (lams[lowest_fold], losses.min()),
                    "The best single fold is used instead of the mean over the folds.",
                ),
                WrongAnswer(
                    "sum_for_mean",
                    (lams[best_index], 4 * means[best_index]),
                    "The fold losses are summed but not averaged.",
                ),
                WrongAnswer(
                    "maximized_loss",
                    (lams[means.argmax()], means.max()),
                    "The highest loss is selected.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"lams": lams, "losses": losses},
    )


@register_generator("standardize_test_value", lesson="03", topic="Cross-validation and scaling")
def generate_standardize_test_value(rng: Generator) -> Problem:
    deviations = draw_choice(rng, [(-2, -2, 2, 2), (-7, -1, 1, 7), (-3, -3, 3, 3), (-4, -4, 4, 4)])
    training, test_value = (
        draw_integers(rng, 7, 15) + rng.permutation(deviations),
        draw_integers(rng, 0, 30),
    )
    mean, variance = training.mean(), training.var()
    std, pooled_values = math.sqrt(variance), np.append(training, test_value)
    standardized_value = (test_value - mean) / std
    return Problem(
        f"A feature has the training values ${format_math(training)}$. It is standardized to "
        "mean 0 and variance 1, where the variance divides by $N$. What does the test value "
        f"${format_math(test_value)}$ become, if there is no data leakage?",
        f"Use the training statistics only. The mean is ${format_math(mean)}$ and the variance "
        f"is $({format_sum((training - mean) ** 2)}) / 4 = {format_math(variance)}$, so the "
        f"standard deviation is ${format_math(std)}$. The test value becomes "
        f"$({format_math(test_value)} - {format_math(mean)}) / {format_math(std)} = "
        f"{format_math(standardized_value)}$.",
        NumberAnswer(
            standardized_value,
            [
                WrongAnswer(
                    "data_leakage",
                    (test_value - pooled_values.mean()) / pooled_values.std(),
                    "The test value is included in the mean and the standard deviation.",
                ),
                WrongAnswer(
                    "variance_for_std",
                    standardized_value / std,
                    "It divides by the variance instead of the standard deviation.",
                ),
                WrongAnswer(
                    "sample_variance",
                    standardized_value * math.sqrt(3 / 4),
                    "The variance divides by N − 1.",
                ),
            ],
        ),
        parameters={"training": training, "test_value": test_value},
    )


@register_generator("convert_ridge_penalty", lesson="03", topic="Ridge regression")
def generate_convert_ridge_penalty(rng: Generator) -> Problem:
    N, lam = 10 * draw_integers(rng, 2, 30), draw_choice(rng, [0.01, 0.02, 0.05, 0.1, 0.2, 0.5])
    return Problem(
        rf"You fit {N} examples with the cost $\frac{{1}}{{2N}} \|Xw + b - t\|^2 + "
        rf"\frac{{\lambda}}{{2}} \|w\|^2$ and $\lambda = {format_math(lam)}$. Scikit-learn's "
        r"`Ridge` minimizes $\|Xw + b - t\|^2 + \alpha \|w\|^2$. Which $\alpha$ gives the same "
        "weights?",
        "Multiplying a cost by a positive constant does not move its minimum. Multiplying ours "
        r"by $2N$ gives $\|Xw + b - t\|^2 + N \lambda \|w\|^2$, so $\alpha = N \lambda = "
        rf"{format_math(N)} \cdot {format_math(lam)} = {format_math(N * lam)}$.",
        NumberAnswer(
            N * lam,
            [
                WrongAnswer(
                    "extra_two",
                    2 * N * lam,
                    "The ½ of the penalty is dropped before multiplying by 2N.",
                ),
                WrongAnswer(
                    "lost_two", N * lam / 2, "The penalty is multiplied by N, but the loss by 2N."
                ),
                WrongAnswer("divided_by_n", lam / N, "λ is divided by N instead of multiplied."),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"N": N, "lam": lam},
    )


@register_generator("read_lasso_path", lesson="03", topic="Lasso")
def generate_read_lasso_path(rng: Generator) -> Problem:
    v = rng.permutation(draw_distinct(rng, 1, 6, 4)) * draw_nonzero(rng, 1, 4)
    lam, lams = draw_integers(rng, 1, 4), np.arange(8)
    paths = np.sign(v) * np.maximum(abs(v) - lams[:, None], 0)
    count, norm = int(np.count_nonzero(paths[lam])), abs(paths[lam]).sum()
    chart = Chart("λ", lams, "weight", range(-6, 7))
    for index, label in enumerate(["w₁", "w₂", "w₃", "w₄"]):
        chart.add_line(lams, paths[:, index], index, label)
    return Problem(
        r"The plot shows the regularization path of a lasso with four weights. At $\lambda = "
        f"{format_math(lam)}$ every weight is an integer. Find the `count` of nonzero weights "
        r"there, and the `norm` $\|w\|_1$.",
        rf"At $\lambda = {format_math(lam)}$ the paths give $w = {format_math(paths[lam])}$. The "
        rf"count of nonzero weights is {count}, and $\|w\|_1 = {format_sum(abs(paths[lam]))} = "
        f"{format_math(norm)}$.",
        NumberAnswer(
            {"count": count, "norm": norm},
            [
                WrongAnswer("counted_zeros", (4 - count, norm), "The zero weights are counted."),
                WrongAnswer(
                    "signed_weights",
                    (count, paths[lam].sum()),
                    "The weights are summed without absolute values.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            f"Four weights start at {format_math(v)} for λ = 0, move linearly to zero at λ = "
            f"{format_math(abs(v))}, and stay there."
        ),
        work_line_count=3,
        parameters={"lam": lam},
    )


@register_generator("ridge_bug", lesson="03", topic="Ridge regression")
def generate_ridge_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "centers each feature",
            ["Xc = X - X.mean(axis=0)", "Xc = X - X.sum(axis=0) / N"],
            {
                "Xc = X - X.mean()": (
                    "It subtracts one overall mean instead of each column's mean."
                ),
                "Xc = X - X.mean(axis=1)[:, None]": ("It centers the rows instead of the columns."),
            },
        ),
        CodeLine(
            "adds Nλ to the diagonal",
            ["A = Xc.T @ Xc + N * lam * np.eye(D)", "A = Xc.T @ Xc + np.diag([N * lam] * D)"],
            {
                "A = Xc.T @ Xc + lam * np.eye(D)": "With a mean loss, the diagonal needs Nλ.",
                "A = Xc.T @ Xc + N * lam": (
                    "The penalty is added to every entry, not to the diagonal."
                ),
                "A = Xc @ Xc.T + N * lam * np.eye(N)": "The matrix must be D × D, not N × N.",
            },
        ),
        CodeLine(
            "solves the linear system",
            ["w = np.linalg.solve(A, Xc.T @ t)", "w = np.linalg.solve(A, (t - t.mean()) @ Xc)"],
            {
                "w = np.linalg.inv(A) * (Xc.T @ t)": ("`*` is elementwise, not a matrix product."),
                "w = np.linalg.solve(A, X.T @ t)": ("The right-hand side must be centered too."),
            },
        ),
        CodeLine(
            "makes the mean residual zero",
            ["b = t.mean() - X.mean(axis=0) @ w", "b = np.mean(t - X @ w)"],
            {
                "b = t.mean()": ("That is the bias for centered inputs, but the model takes `X`."),
                "b = np.mean(X @ w - t)": "The bias has the wrong sign.",
            },
        ),
    ]
    specification = (
        r"`X` has shape (N, D). The function should minimize $\frac{1}{2N} \|Xw + b - t\|^2 + "
        r"\frac{\lambda}{2} \|w\|^2$. `Xc` should be `X` with each feature centered, and `A` the "
        r"matrix of the linear system $Aw = X_c^\top t$."
    )
    return create_bug_problem(rng, specification, "ridge(X, t, lam, N, D)", lines, "w, b")
