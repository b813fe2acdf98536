"""Problems on lesson 08: the 0-1 loss, its plateaus and surrogate losses."""

import numpy as np
from numpy.random import Generator

from .answers import EXACT, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import THRESHOLD_RULE, format_linear, format_math, format_sum, format_table
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("zero_one_cost", lesson="08", topic="0-1 loss")
def generate_zero_one_cost(rng: Generator) -> Problem:
    x, t, w = draw_distinct(rng, -4, 5, 5), draw_integers(rng, 0, 1, 5), draw_nonzero(rng, 3)
    b = -w * draw_choice(rng, list(x))  # One example is on the boundary.
    z = w * x + b
    error_count = np.sum((z >= 0) != t)
    return Problem(
        f"A classifier computes $z = {format_linear([w, b], 'x')}$ and {THRESHOLD_RULE}. Find "
        "its mean 0-1 loss on these examples.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        f"The scores are ${format_math(z)}$, so the predictions are "
        f"${format_math((z >= 0) * 1)}$. They differ from the targets in {error_count} of the 5 "
        f"examples, so the mean loss is ${format_math(error_count / 5)}$.",
        NumberAnswer(
            error_count / 5,
            [
                WrongAnswer(
                    "accuracy_for_error",
                    1 - error_count / 5,
                    "The correct predictions are counted.",
                ),
                WrongAnswer(
                    "strict_inequality",
                    np.mean((z > 0) != t),
                    "A score of exactly 0 is classified as 0.",
                ),
                WrongAnswer(
                    "sum_for_mean", error_count, "The errors are counted but not divided by N."
                ),
            ],
        ),
        work_line_count=4,
        parameters={"x": x, "t": t, "w": w, "b": b},
    )


@register_generator("best_threshold", lesson="08", topic="Threshold search")
def generate_best_threshold(rng: Generator) -> Problem:
    x, t = (
        draw_distinct(rng, 1, 20, 7),
        np.array([*rng.permutation([1, 0]), 0, *draw_integers(rng, 0, 1, 2), 1, 1]),
    )
    predictions = x >= x[:, None]
    errors = np.sum(predictions != t, axis=1)
    best_index, first_positive = errors.argmin(), t.argmax()
    redraw_unless(best_index > first_positive and np.sum(errors == errors[best_index]) == 1)
    return Problem(
        r"A classifier predicts 1 if $x \ge c$ and 0 otherwise. Among the seven values of $x$, "
        "which threshold $c$ minimizes the 0-1 loss, and how many `errors` does it make?\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        "For each $c$, count the positives below it and the negatives at or above it.\n\n"
        f"{format_table({'$c$': x, 'errors': errors})}\n\n"
        f"The minimum is {errors[best_index]}, at $c = {format_math(x[best_index])}$.",
        NumberAnswer(
            {"c": x[best_index], "errors": errors[best_index]},
            [
                WrongAnswer(
                    "strict_inequality",
                    (x[best_index - 1], errors[best_index]),
                    "The rule is read as x > c.",
                ),
                WrongAnswer(
                    "first_positive",
                    (x[first_positive], errors[first_positive]),
                    "The threshold is put at the first positive example without counting errors.",
                ),
                WrongAnswer(
                    "correct_for_errors",
                    (x[best_index], 7 - errors[best_index]),
                    "The correct predictions are counted.",
                ),
            ],
            EXACT,
        ),
        parameters={"x": x, "t": t},
    )


@register_generator("plateau_bounds", lesson="08", topic="0-1 loss")
def generate_plateau_bounds(rng: Generator) -> Problem:
    x, w, interval_index = (
        draw_distinct(rng, -5, 9, 4),
        draw_integers(rng, 2, 3),
        draw_integers(rng, 0, 2),
    )
    jumps = np.sort(-w * x)
    low, high = jumps[interval_index : interval_index + 2]
    b = draw_integers(rng, low + 1, high - 1)
    return Problem(
        f"A classifier computes $z = {format_math(w)} x + b$ and {THRESHOLD_RULE}. The training "
        f"inputs are $x = {format_math(x)}$, and now $b = {format_math(b)}$. The 0-1 cost is "
        r"constant on the plateau `low` $\le b <$ `high` that contains this bias, and jumps at "
        "both ends. Find the two ends.",
        f"The cost jumps only where a prediction changes, at $b = -{format_math(w)} x$. In "
        f"increasing order these values are ${format_math(jumps)}$. The nearest on each side of "
        f"${format_math(b)}$ are ${format_math(low)}$ and ${format_math(high)}$.",
        NumberAnswer(
            {"low": low, "high": high},
            [
                WrongAnswer(
                    "threshold_for_bias",
                    (-high, -low),
                    "These are values of wx; the jumps are at b = −wx.",
                ),
                WrongAnswer(
                    "weight_omitted",
                    (low / w, high / w),
                    "The inputs are not multiplied by the weight.",
                ),
                WrongAnswer(
                    "change_for_value",
                    (low - b, high - b),
                    "These are changes in the bias, not its values.",
                ),
            ],
            EXACT,
        ),
        work_line_count=4,
        parameters={"x": x, "w": w, "b": b},
    )


@register_generator("read_staircase_cost", lesson="08", topic="0-1 loss")
def generate_read_staircase_cost(rng: Generator) -> Problem:
    jumps = draw_distinct(rng, -4, 4, 5)
    directions = rng.permutation([1, 1, -1, -1, draw_nonzero(rng, 1)])
    costs = (np.sum(directions < 0) + np.cumsum([0, *directions])) / 5
    start, alpha = draw_integers(rng, -4, 3) + 0.5, draw_choice(rng, [0.5, 1, 2])
    cost = costs[np.searchsorted(jumps, start)]
    edges = np.array([-5, *jumps, 5])
    best_index = costs.argmin()
    chart = Chart("b", range(-5, 6), "mean 0-1 loss", np.arange(7) / 5)
    chart.add_line(np.repeat(edges, 2)[1:-1], np.repeat(costs, 2))
    return Problem(
        "The plot shows the mean 0-1 loss of five examples as a function of the bias $b$. "
        f"Gradient descent starts at $b = {format_math(start)}$ and takes 10 steps with learning "
        f"rate ${format_math(alpha)}$. Find the final $b$, and the number of `errors` that the "
        "classifier then makes.",
        f"The cost is flat around $b = {format_math(start)}$, so the derivative is 0 and no step "
        f"moves $b$. The cost there is ${format_math(cost)}$, so the number of errors is $5 "
        rf"\cdot {format_math(cost)} = {format_math(5 * cost)}$.",
        NumberAnswer(
            {"b": start, "errors": 5 * cost},
            [
                WrongAnswer(
                    "assumed_convergence",
                    (edges[best_index : best_index + 2].mean(), 5 * costs.min()),
                    "Descent is assumed to reach the minimum, but the gradient is zero at the "
                    "start.",
                ),
                WrongAnswer(
                    "rate_for_count",
                    (start, cost),
                    "The error rate is given instead of the number of errors.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            f"A step function that jumps at {format_math(jumps)}. Its values, from left to "
            f"right, are {format_math(costs)}."
        ),
        work_line_count=3,
        parameters={"start": start, "alpha": alpha},
    )


@register_generator("hinge_surrogate", lesson="08", topic="Surrogate losses")
def generate_hinge_surrogate(rng: Generator) -> Problem:
    z, t = draw_nonzero(rng, 6, 4) / 2, draw_integers(rng, 0, 1, 4)
    margins = (2 * t - 1) * z
    losses, error_rate = np.maximum(0, 1 - margins), np.mean(margins < 0)
    return Problem(
        rf"A classifier {THRESHOLD_RULE}. The hinge loss $\max(0, 1 - sz)$, with $s = 1$ for $t "
        "= 1$ and $s = -1$ for $t = 0$, is a surrogate for the 0-1 loss. Find the mean 0-1 loss, "
        "`error`, and the mean `hinge` loss.\n\n"
        f"{format_table({'$z$': z, '$t$': t})}",
        f"The margins $sz$ are ${format_math(margins)}$. An example with a negative margin is "
        f"misclassified, so the mean 0-1 loss is ${format_math(error_rate)}$. The mean hinge "
        f"loss is $({format_sum(losses)}) / 4 = {format_math(losses.mean())}$, an upper bound on "
        "it.",
        NumberAnswer(
            {"error": error_rate, "hinge": losses.mean()},
            [
                WrongAnswer(
                    "clipping_omitted",
                    (error_rate, np.mean(1 - margins)),
                    "Negative values of 1 − sz are not replaced by 0.",
                ),
                WrongAnswer(
                    "targets_not_recoded",
                    (error_rate, np.maximum(0, 1 - t * z).mean()),
                    "The target 0 is used in place of s = −1.",
                ),
                WrongAnswer(
                    "sum_for_mean",
                    (4 * error_rate, losses.sum()),
                    "The losses are not divided by N.",
                ),
            ],
        ),
        parameters={"z": z, "t": t},
    )


@register_generator("grid_search_size", lesson="08", topic="Threshold search")
def generate_grid_search_size(rng: Generator) -> Problem:
    D, value_count, N = (
        draw_integers(rng, 2, 4),
        draw_integers(rng, 3, 10),
        draw_choice(rng, [10, 20, 50, 100]),
    )
    count = value_count ** (D + 1)
    return Problem(
        "Gradient descent cannot minimize the 0-1 loss, so you search a grid. The classifier has "
        f"{D} weights and a bias, and each of them takes {value_count} values. Every combination "
        f"is evaluated on all {N} examples. How many predictions are computed?",
        f"There are {D + 1} parameters, so the grid has "
        f"${format_math(value_count)}^{{{format_math(D + 1)}}} = {format_math(count)}$ points. "
        f"Each needs {N} predictions, which gives ${format_math(count * N)}$. The work grows "
        "exponentially with the number of features.",
        NumberAnswer(
            count * N,
            [
                WrongAnswer(
                    "bias_omitted",
                    count // value_count * N,
                    "The bias is not counted as a parameter.",
                ),
                WrongAnswer(
                    "one_at_a_time",
                    value_count * (D + 1) * N,
                    "The parameters are varied one at a time, not in every combination.",
                ),
                WrongAnswer(
                    "examples_omitted", count, "The grid points are counted, but not the examples."
                ),
            ],
            EXACT,
        ),
        work_line_count=3,
        parameters={"D": D, "value_count": value_count, "N": N},
    )


@register_generator("zero_one_cost_bug", lesson="08", topic="0-1 loss")
def generate_zero_one_cost_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "computes the scores",
            ["z = X @ w + b", "z = b + np.dot(X, w)"],
            {
                "z = X @ w - b": "The bias is subtracted, as if it were a threshold.",
                "z = np.sum(X * w) + b": "It sums over the examples too, giving one number.",
            },
        ),
        CodeLine(
            "applies the threshold",
            ["y = (z >= 0).astype(int)", "y = np.where(z < 0, 0, 1)"],
            {
                "y = (z > 0).astype(int)": "A score of exactly 0 must predict 1.",
                "y = (z >= 0.5).astype(int)": "The threshold on the score is 0, not ½.",
                "y = np.sign(z)": (
                    "It gives −1 for the negative class, but the targets are 0 or 1."
                ),
            },
        ),
        CodeLine(
            "gives 1 for each error",
            ["losses = (y != t).astype(int)", "losses = np.abs(y - t)"],
            {
                "losses = y - t": "False positives and false negatives cancel in the mean.",
                "losses = (y == t).astype(int)": "It marks the correct predictions.",
            },
        ),
        CodeLine(
            "averages the losses",
            ["cost = losses.mean()", "cost = losses.sum() / len(t)"],
            {
                "cost = losses.sum() // len(t)": "Integer division rounds the mean down.",
                "cost = losses.sum() / X.shape[1]": "It divides by D instead of N.",
            },
        ),
    ]
    specification = (
        "`X` has shape (N, D) and `t` holds 0 or 1. A linear classifier with scores `z` "
        f"{THRESHOLD_RULE}. The function should compute the predictions `y`, the 0-1 loss of "
        "each example, and their mean."
    )
    return create_bug_problem(rng, specification, "zero_one_cost(X, t, w, b)", lines, "y, cost")
