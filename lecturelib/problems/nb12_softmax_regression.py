"""Problems on lesson 12: softmax, its cross-entropy and its gradient."""

import math

import numpy as np
from numpy.random import Generator

from ..activations import sigmoid, softmax
from .answers import EXACT, THREE_DIGITS, AnswerTolerance, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .markup import (
    EXPONENTIAL_HINT,
    LOGARITHM_HINT,
    format_factor,
    format_linear,
    format_math,
    format_sum,
)
from .problem import Problem
from .registry import register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("softmax_probabilities", lesson="12", topic="Softmax")
def generate_softmax_probabilities(rng: Generator) -> Problem:
    z = draw_integers(rng, 0, 4, 3)
    exponentials, y = np.exp(z), softmax(z)
    return Problem(
        r"Find the probabilities $y = \operatorname{softmax}(z)$ for the logits $z = "
        f"{format_math(z)}$. {EXPONENTIAL_HINT}",
        r"$y_k = e^{z_k} / \sum_j e^{z_j}$. The exponentials are "
        f"${format_math(exponentials)}$, and their sum is ${format_math(exponentials.sum())}$. "
        f"Dividing gives $y = {format_math(y)}$.",
        NumberAnswer(
            {"y1": y[0], "y2": y[1], "y3": y[2]},
            [
                WrongAnswer(
                    "exponential_omitted",
                    z / z.sum(),
                    "The logits are normalized without being exponentiated.",
                ),
                WrongAnswer(
                    "elementwise_sigmoid",
                    sigmoid(z),
                    "The logistic function is applied to each logit separately.",
                ),
                WrongAnswer("exponent_sign", softmax(-z), "The exponent is −z instead of z."),
            ],
        ),
        work_line_count=4,
        parameters={"z": z},
    )


@register_generator("softmax_loss_large_logits", lesson="12", topic="Softmax cross-entropy")
def generate_softmax_loss_large_logits(rng: Generator) -> Problem:
    shifted_logits, maximum, label = (
        rng.permutation([0, *draw_integers(rng, -3, 0, 2)]),
        100 * draw_integers(rng, 8, 20),
        draw_integers(rng, 1, 3),
    )
    z, total = shifted_logits + maximum, np.exp(shifted_logits).sum()
    loss = math.log(total) - shifted_logits[label - 1]
    return Problem(
        f"The logits of the classes 1, 2 and 3 are $z = {format_math(z)}$, so $e^{{z_k}}$ "
        rf"overflows. The true class is {label}. Find the softmax cross-entropy $-\ln "
        f"y_{format_math(label)}$. You may use a calculator.",
        "Subtracting the maximum from every logit does not change the softmax, and gives "
        f"${format_math(shifted_logits)}$. The exponentials sum to "
        rf"${format_sum(np.exp(shifted_logits))} = {format_math(total)}$. The loss is $\ln "
        f"{format_math(total)} - {format_factor(shifted_logits[label - 1])} = "
        f"{format_math(loss)}$.",
        NumberAnswer(
            loss,
            [
                WrongAnswer(
                    "normalizer_omitted",
                    -shifted_logits[label - 1],
                    "The log-sum-exp is replaced by the maximum.",
                ),
                WrongAnswer(
                    "probability_for_loss",
                    math.exp(-loss),
                    "The probability is given instead of its negative logarithm.",
                ),
                WrongAnswer("base_ten", loss / math.log(10), "The logarithm has base 10."),
            ],
        ),
        work_line_count=4,
        parameters={"z": z, "label": label},
    )


@register_generator("softmax_weight_gradient", lesson="12", topic="Softmax cross-entropy")
def generate_softmax_weight_gradient(rng: Generator) -> Problem:
    y, x, label, k = (
        np.diff([0, *draw_distinct(rng, 1, 9, 2), 10]) / 10,
        draw_nonzero(rng, 5, 2),
        draw_integers(rng, 1, 3),
        draw_integers(rng, 1, 3),
    )
    target = int(k == label)
    residual = y[k - 1] - target
    gradient = residual * x
    return Problem(
        "Softmax regression has the logits $z = Wx + b$ for the classes 1, 2 and 3, and the loss "
        rf"$L = -\ln y_c$ for the true class $c$. An example with $x = {format_math(x)}$ and $c "
        rf"= {format_math(label)}$ gets $y = {format_math(y)}$. Find `g1` $= \partial L / "
        rf"\partial W_{{{format_math(k)}1}}$ and `g2` $= \partial L / \partial "
        f"W_{{{format_math(k)}2}}$.",
        r"$\partial L / \partial W_{kj} = (y_k - t_k) x_j$, where $t$ is the one-hot target. "
        f"Here $y_{format_math(k)} - t_{format_math(k)} = {format_math(y[k - 1])} - "
        f"{format_math(target)} = {format_math(residual)}$, so the derivatives are "
        f"${format_math(gradient)}$.",
        NumberAnswer(
            {"g1": gradient[0], "g2": gradient[1]},
            [
                WrongAnswer("residual_sign", -gradient, "The residual is t − y instead of y − t."),
                WrongAnswer(
                    "wrong_target",
                    (y[k - 1] - 1 + target) * x,
                    "The one-hot target is wrong: it is 1 for the true class and 0 for the others.",
                ),
                WrongAnswer(
                    "extra_sigmoid_derivative",
                    gradient * y[k - 1] * (1 - y[k - 1]),
                    "The factor y(1 − y) is included, but it cancels with cross-entropy.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"y": y, "x": x, "label": label, "k": k},
    )


@register_generator("two_class_softmax", lesson="12", topic="Softmax")
def generate_two_class_softmax(rng: Generator) -> Problem:
    W, biases = draw_integers(rng, -4, 4, (2, 2)), draw_integers(rng, -4, 4, 2)
    rows = np.column_stack([W, biases])
    difference = rows[1] - rows[0]
    return Problem(
        "A softmax regression for the classes 0 and 1 has the logits $z_0 = "
        f"{format_linear(rows[0], 'x_1', 'x_2')}$ and $z_1 = "
        rf"{format_linear(rows[1], 'x_1', 'x_2')}$. Find the logistic regression $p(t = 1 \mid "
        r"x) = \sigma(w_1 x_1 + w_2 x_2 + b)$ that gives the same probabilities.",
        r"$e^{z_1} / (e^{z_0} + e^{z_1}) = 1 / (1 + e^{z_0 - z_1}) = \sigma(z_1 - z_0)$, and "
        f"$z_1 - z_0 = {format_linear(difference, 'x_1', 'x_2')}$. So $(w_1, w_2, b) = "
        f"{format_math(difference)}$.",
        NumberAnswer(
            dict(zip(["w1", "w2", "b"], difference)),
            [
                WrongAnswer("classes_swapped", -difference, "z₀ − z₁ is the score of class 0."),
                WrongAnswer("one_logit_only", rows[1], "The logit of class 0 is ignored."),
                WrongAnswer(
                    "logits_added", rows.sum(axis=0), "The logits are added instead of subtracted."
                ),
            ],
            EXACT,
        ),
        work_line_count=4,
        parameters={"W": W, "biases": biases},
    )


@register_generator("untrained_softmax_model", lesson="12", topic="Softmax cross-entropy")
def generate_untrained_softmax_model(rng: Generator) -> Problem:
    side, K = (
        draw_choice(rng, [4, 5, 6, 8, 10, 12, 16]),
        draw_choice(rng, [3, 4, 5, 6, 8, 9, 10, 12]),
    )
    D, loss = side**2, math.log(K)
    count = K * (D + 1)
    return Problem(
        rf"Softmax regression classifies ${format_math(side)} \times {format_math(side)}$ "
        f"grayscale images into {K} classes, with one feature for each pixel and one logit for "
        "each class. Find the `count` of its weights and biases together, and its mean "
        f"cross-entropy `loss` (natural logarithm) when they are all 0. {LOGARITHM_HINT}",
        rf"Each class has {D} weights and a bias, which gives ${format_math(K)} \cdot "
        f"{format_math(D + 1)} = {format_math(count)}$ parameters. When they are 0, each class "
        rf"has probability $1 / {format_math(K)}$, so the loss is $\ln {format_math(K)} = "
        f"{format_math(loss)}$.",
        NumberAnswer(
            {"count": count, "loss": loss},
            [
                WrongAnswer("bias_omitted", (K * D, loss), "The biases are not counted."),
                WrongAnswer(
                    "binary_loss",
                    (count, math.log(2)),
                    "ln 2 is the loss of an untrained model with two classes.",
                ),
                WrongAnswer(
                    "averaged_over_classes",
                    (count, loss / K),
                    "The loss is averaged over the classes; it is a sum over them.",
                ),
            ],
            AnswerTolerance(0, 0.005, "Round the loss to two or more decimal places."),
        ),
        work_line_count=3,
        parameters={"D": D, "K": K},
    )


@register_generator("softmax_temperature", lesson="12", topic="Softmax")
def generate_softmax_temperature(rng: Generator) -> Problem:
    counts, temperature = rng.permutation(draw_distinct(rng, 1, 6, 3)), draw_choice(rng, [0.5, 2])
    original_weights, scaled_weights = (
        (counts, counts**2) if temperature < 1 else (counts**2, counts)
    )
    probability = scaled_weights[0] / scaled_weights.sum()
    logits = ", ".join(rf"\ln {count}" for count in original_weights)
    inverted_weights = original_weights**temperature
    return Problem(
        r"At temperature $T$ the probabilities are $\operatorname{softmax}(z / T)$. For $z = "
        f"({logits})$ and $T = {format_math(temperature)}$, find the probability of the first "
        "class.",
        rf"$e^{{(\ln a) / T}} = a^{{1 / T}}$, so the exponentials are "
        f"${format_math(scaled_weights)}$. The first class has probability "
        f"${format_math(scaled_weights[0])} / {format_math(scaled_weights.sum())} = "
        f"{format_math(probability)}$.",
        NumberAnswer(
            probability,
            [
                WrongAnswer(
                    "temperature_omitted",
                    original_weights[0] / original_weights.sum(),
                    "The temperature is ignored, or applied after the exponential, where it "
                    "cancels.",
                ),
                WrongAnswer(
                    "temperature_inverted",
                    inverted_weights[0] / inverted_weights.sum(),
                    "The logits are multiplied by T instead of divided.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={"original": original_weights, "temperature": temperature},
    )


@register_generator("softmax_bug", lesson="12", topic="Softmax")
def generate_softmax_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "subtracts each row's maximum",
            ["S = Z - Z.max(axis=1, keepdims=True)", "S = Z - Z.max(axis=-1)[:, None]"],
            {
                "S = Z - Z.max(axis=0)": (
                    "It subtracts each column's maximum, which changes the softmax."
                ),
                "S = Z - Z.max(axis=1)": (
                    "Without `keepdims`, shape (N,) is matched with the columns."
                ),
            },
        ),
        CodeLine(
            "sums over the classes",
            ["totals = np.exp(S).sum(axis=1)", "totals = np.sum(np.exp(S), axis=-1)"],
            {
                "totals = np.exp(S.sum(axis=1))": ("The exponential must be taken before the sum."),
                "totals = np.exp(S).sum(axis=0)": (
                    "It sums over the examples instead of the classes."
                ),
            },
        ),
        CodeLine(
            "normalizes each row",
            ["Y = np.exp(S) / totals[:, None]", "Y = (np.exp(S).T / totals).T"],
            {
                "Y = np.exp(Z) / totals[:, None]": (
                    "The numerator must use the shifted logits too."
                ),
                "Y = np.exp(S) / totals.sum()": ("The whole array sums to 1, instead of each row."),
            },
        ),
        CodeLine(
            "sums over the classes and averages over the examples",
            [
                "cost = -np.sum(T * np.log(Y)) / len(Z)",
                "cost = -np.log((T * Y).sum(axis=1)).mean()",
            ],
            {
                "cost = -np.mean(T * np.log(Y))": "It divides by NK instead of N.",
                "cost = np.sum(T * np.log(Y)) / len(Z)": "The minus sign is missing.",
            },
        ),
    ]
    specification = (
        "The logits `Z` and the one-hot targets `T` have shape (N, K), with one row for each "
        "example. `S` should be the logits shifted so that each row's maximum is 0, `totals` the "
        "row sums of `np.exp(S)`, `Y` the probabilities, and `cost` the mean cross-entropy over "
        "the examples."
    )
    return create_bug_problem(rng, specification, "softmax_cost(Z, T)", lines, "Y, cost")
