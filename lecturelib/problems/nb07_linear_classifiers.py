"""Problems on lesson 07: decision boundaries, weight space and separability."""

from itertools import product

import numpy as np
from numpy.random import Generator

from .answers import EXACT, ChoiceAnswer, NumberAnswer, WrongAnswer
from .charts import Chart
from .markup import THRESHOLD_RULE, format_linear, format_math, format_sum, format_table
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero

GATE_INPUTS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


@register_generator("classify_points", lesson="07", topic="Decision boundaries")
def generate_classify_points(rng: Generator) -> Problem:
    X, w = draw_integers(rng, -3, 3, (4, 2)), draw_nonzero(rng, 3, 2)
    b = -draw_choice(rng, list(X @ w))  # One example is on the boundary.
    z = X @ w + b
    return Problem(
        f"A classifier computes $z = {format_linear([*w, b], 'x_1', 'x_2')}$ and "
        f"{THRESHOLD_RULE}. Find its prediction $y$ for each example.\n\n"
        f"{format_table({'example': range(1, 5), '$x_1$': X[:, 0], '$x_2$': X[:, 1]})}",
        f"The scores are $z = {format_math(z)}$. A score of exactly 0 predicts 1, so $y = "
        f"{format_math((z >= 0) * 1)}$.",
        NumberAnswer(
            {f"y{index + 1}": int(score >= 0) for index, score in enumerate(z)},
            [
                WrongAnswer("strict_inequality", z > 0, "A score of exactly 0 is classified as 0."),
                WrongAnswer("bias_omitted", z - b >= 0, "The bias is left out of the score."),
                WrongAnswer(
                    "sides_swapped", z <= 0, "The negative side of the boundary is classified as 1."
                ),
            ],
            EXACT,
        ),
        work_line_count=4,
        parameters={"X": X, "w": w, "b": b},
    )


@register_generator("boundary_slope_intercept", lesson="07", topic="Decision boundaries")
def generate_boundary_slope_intercept(rng: Generator) -> Problem:
    w1, w2, b, threshold = (
        draw_nonzero(rng, 6),
        draw_choice(rng, [-5, -4, -2, 2, 4, 5]),
        draw_nonzero(rng, 6),
        draw_nonzero(rng, 4),
    )
    slope, intercept = -w1 / w2, (threshold - b) / w2
    return Problem(
        rf"A classifier predicts 1 if ${format_linear([w1, w2, b], 'x_1', 'x_2')} \ge "
        f"{format_math(threshold)}$. Write its decision boundary as $x_2 = m x_1 + c$, and find "
        "$m$ and $c$.",
        f"On the boundary the two sides are equal, so ${format_math(w2)} x_2 = "
        f"{format_linear([-w1, threshold - b], 'x_1')}$. Dividing by ${format_math(w2)}$ gives "
        f"$m = {format_math(slope)}$ and $c = {format_math(intercept)}$.",
        NumberAnswer(
            {"m": slope, "c": intercept},
            [
                WrongAnswer(
                    "threshold_omitted",
                    (slope, -b / w2),
                    "The score is set to 0 instead of to the threshold.",
                ),
                WrongAnswer(
                    "slope_sign",
                    (-slope, intercept),
                    "The x₁ term keeps its sign when it changes sides.",
                ),
                WrongAnswer(
                    "normal_for_boundary",
                    (w2 / w1, intercept),
                    "That is the slope of w, which is perpendicular to the boundary.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"w1": w1, "w2": w2, "b": b, "threshold": threshold},
    )


@register_generator("feasible_bias_interval", lesson="07", topic="Weight space")
def generate_feasible_bias_interval(rng: Generator) -> Problem:
    X, w = draw_integers(rng, -2, 4, (4, 2)), draw_nonzero(rng, 3, 2)
    products = X @ w
    redraw_unless(len(set(products)) == 4)
    t = (products > np.median(products)) * 1
    min_product, negative, positive, max_product = np.sort(products)
    return Problem(
        rf"A classifier computes $z = w^\top x + b$ and {THRESHOLD_RULE}. With $w = "
        rf"{format_math(w)}$, it classifies all these examples correctly exactly when `low` $\le "
        "b <$ `high`. Find the two bounds.\n\n"
        f"{format_table({'$x_1$': X[:, 0], '$x_2$': X[:, 1], '$t$': t})}",
        rf"The values of $w^\top x$ are ${format_math(products)}$. The positive examples need $b "
        rf"\ge {format_math(-positive)}$ and $b \ge {format_math(-max_product)}$. The negative "
        f"examples need $b < {format_math(-negative)}$ and $b < {format_math(-min_product)}$. All "
        rf"four hold when ${format_math(-positive)} \le b < {format_math(-negative)}$.",
        NumberAnswer(
            {"low": -positive, "high": -negative},
            [
                WrongAnswer(
                    "threshold_for_bias",
                    (negative, positive),
                    "These are bounds on the threshold, which is minus the bias.",
                ),
                WrongAnswer(
                    "weakest_constraints",
                    (-max_product, -min_product),
                    "The weakest inequality of each class is used instead of the strongest.",
                ),
            ],
            EXACT,
        ),
        parameters={"X": X, "t": t, "w": w},
    )


@register_generator("identify_logic_gate", lesson="07", topic="Weight space")
def generate_identify_logic_gate(rng: Generator) -> Problem:
    gates = {
        "$x_1$ AND $x_2$": (0, 0, 0, 1),
        "$x_1$ OR $x_2$": (0, 1, 1, 1),
        "NOT ($x_1$ AND $x_2$)": (1, 1, 1, 0),
        "NOT ($x_1$ OR $x_2$)": (1, 0, 0, 0),
        "$x_1$ XOR $x_2$": (0, 1, 1, 0),
    }
    w, b = draw_nonzero(rng, 1) * draw_integers(rng, 1, 5, 2), draw_integers(rng, -8, 8)
    z = GATE_INPUTS @ w + b
    outputs = tuple((z >= 0) * 1)
    redraw_unless(outputs in gates.values())
    gate = next(option for option in gates if gates[option] == outputs)
    mistakes = [
        WrongAnswer(
            f"chose_{name}",
            option,
            f"For the inputs 00, 01, 10 and 11, that gate gives {gates[option]}.",
        )
        for name, option in zip(["and", "or", "nand", "nor", "xor"], gates)
        if option != gate
    ]
    table = format_table(
        {"$x_1$": GATE_INPUTS[:, 0], "$x_2$": GATE_INPUTS[:, 1], "$z$": z, "$y$": outputs}
    )
    return Problem(
        "The inputs $x_1$ and $x_2$ are each 0 (false) or 1 (true). A classifier computes $z = "
        f"{format_linear([*w, b], 'x_1', 'x_2')}$ and {THRESHOLD_RULE}. Which function does it "
        "compute?",
        f"Evaluate all four inputs.\n\n{table}\n\nThis is the truth table of {gate}.",
        ChoiceAnswer(gate, mistakes, list(gates)),
        work_line_count=4,
        parameters={"w": w, "b": b},
    )


@register_generator("read_feasible_region", lesson="07", topic="Weight space")
def generate_read_feasible_region(rng: Generator) -> Problem:
    x, t = draw_distinct(rng, -2, 2, 2), rng.permutation([0, 1])
    candidates = rng.permutation(np.array(list(product(range(-3, 4), repeat=2))))
    scores = candidates[:, :1] * x + candidates[:, 1:]
    is_correct = (scores >= 0) == t
    has_margin = (abs(scores) >= np.maximum(abs(x), 1)).all(axis=1)  # not close to either line
    regions = [(True, True), (False, True), (True, False), (False, False)]
    masks = [has_margin & (is_correct == region).all(axis=1) for region in regions]
    redraw_unless(all(mask.any() for mask in masks))
    points = candidates[[mask.argmax() for mask in masks]]
    labels = [str(label) for label in rng.permutation(list("ABCD"))]
    chart = Chart("w", range(-4, 5), "b", range(-4, 5))
    for index in range(2):
        chart.add_line([-4, 4], [4 * x[index], -4 * x[index]], index, f"example {index + 1}")
    chart.add_points(points[:, 0], points[:, 1], 2)
    for label, (w, b) in zip(labels, points):
        chart.add_label(w, b, label)
    first_constraint, second_constraint = (
        rf"{format_linear([value, 1], 'w', 'b')} {['<', r'\ge'][target]} 0"
        for value, target in zip(x, t)
    )
    positions = sorted(f"{label} at {format_math(point)}" for label, point in zip(labels, points))
    options = [f"Point {label}" for label in labels]
    return Problem(
        f"A classifier computes $z = wx + b$ and {THRESHOLD_RULE}. Example 1 has $x = "
        f"{format_math(x[0])}$ and $t = {format_math(t[0])}$; example 2 has $x = "
        f"{format_math(x[1])}$ and $t = {format_math(t[1])}$. The plot shows weight space, with "
        "the line on which each example has $z = 0$. Which point is in the feasible region, "
        "where both are classified correctly?",
        f"Example 1 needs ${first_constraint}$ and example 2 needs ${second_constraint}$. Only "
        f"{labels[0]}, at $(w, b) = {format_math(points[0])}$, satisfies both: its scores are "
        f"${format_math(points[0, 0] * x + points[0, 1])}$.",
        ChoiceAnswer(
            options[0],
            [
                WrongAnswer(
                    "first_constraint_violated", options[1], "That point misclassifies example 1."
                ),
                WrongAnswer(
                    "second_constraint_violated", options[2], "That point misclassifies example 2."
                ),
                WrongAnswer("sides_swapped", options[3], "That point misclassifies both examples."),
            ],
            sorted(options),
        ),
        chart.to_plot(
            f"Two lines through the origin of the (w, b) plane, and {', '.join(positions)}."
        ),
        work_line_count=4,
        parameters={"x": x, "t": t},
    )


@register_generator("read_decision_boundary", lesson="07", topic="Decision boundaries")
def generate_read_decision_boundary(rng: Generator) -> Problem:
    intercepts, b = draw_nonzero(rng, 4, 2), 12 * draw_nonzero(rng, 1)
    w = -b / intercepts
    chart = Chart("x₁", range(-5, 6), "x₂", range(-5, 6))
    ends = np.array([-5, 5])
    chart.add_line(ends, -(w[0] * ends + b) / w[1], label="decision boundary")
    return Problem(
        "The plot shows the decision boundary $z = 0$ of a classifier with $z = w_1 x_1 + w_2 "
        f"x_2 + b$ and $b = {format_math(b)}$. It crosses the lines $x_1 = 0$ and $x_2 = 0$ at "
        "integers. Find the weights.",
        f"The boundary passes through $({format_math(intercepts[0])}, 0)$ and $(0, "
        f"{format_math(intercepts[1])})$. So ${format_linear([intercepts[0], b], 'w_1')} = 0$ "
        f"and ${format_linear([intercepts[1], b], 'w_2')} = 0$, which gives $w = "
        f"{format_math(w)}$.",
        NumberAnswer(
            {"w1": w[0], "w2": w[1]},
            [
                WrongAnswer(
                    "weight_sign", -w, "The equation is solved as w·x = b instead of w·x + b = 0."
                ),
                WrongAnswer("axes_swapped", w[::-1], "The two intercepts are exchanged."),
                WrongAnswer(
                    "intercepts_for_weights", intercepts, "The intercepts themselves are given."
                ),
            ],
        ),
        chart.to_plot(
            f"A straight line through ({format_math(intercepts[0])}, 0) and (0, "
            f"{format_math(intercepts[1])})."
        ),
        work_line_count=4,
        parameters={"b": b},
    )


@register_generator("xor_feature_weight", lesson="07", topic="Separability")
def generate_xor_feature_weight(rng: Generator) -> Problem:
    b, margins = -draw_integers(rng, 1, 4), draw_integers(rng, 1, 4, 2)
    w = margins - b
    bound = -1 - w.sum() - b
    return Problem(
        "XOR has $t = 1$ for the inputs $(0, 1)$ and $(1, 0)$, and $t = 0$ for $(0, 0)$ and $(1, "
        "1)$. A product feature makes it linearly separable: $z = "
        f"{format_linear([*w, 1, b], 'x_1', 'x_2', 'w_3 x_1 x_2')}$. A linear program requires "
        r"$z \ge 1$ where $t = 1$ and $z \le -1$ where $t = 0$. What is the largest feasible "
        "$w_3$?",
        "The inputs $(0, 0)$, $(1, 0)$ and $(0, 1)$ have the scores "
        f"${format_math([b, *margins])}$, which are feasible for any $w_3$. The input $(1, 1)$ "
        rf"needs ${format_sum([*w, b])} + w_3 \le -1$, so $w_3 \le {format_math(bound)}$.",
        NumberAnswer(
            bound,
            [
                WrongAnswer("margin_omitted", bound + 1, "The constraint is taken to be z ≤ 0."),
                WrongAnswer(
                    "wrong_class",
                    bound + 2,
                    "The input (1, 1) is given the constraint of the positive class.",
                ),
                WrongAnswer("bias_omitted", bound + b, "The bias is left out of the score."),
            ],
            EXACT,
        ),
        work_line_count=4,
        parameters={"w": w, "b": b},
    )
