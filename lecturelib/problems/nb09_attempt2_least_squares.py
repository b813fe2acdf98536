"""Problems on lesson 09: least squares on class labels, and how it fails."""

import numpy as np
from numpy.random import Generator

from .answers import EXACT, NumberAnswer, WrongAnswer
from .charts import Chart
from .markup import format_linear, format_math, format_sum, format_table
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_distinct, draw_integers, draw_nonzero


@register_generator("label_regression_boundary", lesson="09", topic="Least squares on labels")
def generate_label_regression_boundary(rng: Generator) -> Problem:
    x, t = (
        draw_distinct(rng, 0, 9, 4),
        np.array(draw_choice(rng, [(0, 0, 0, 1), (0, 1, 1, 1), (1, 0, 0, 0), (1, 1, 1, 0)])),
    )
    redraw_unless(x.sum() % 2 == 0)
    x_centered = x - x.mean()
    w = x_centered @ t / (x_centered @ x_centered)
    b = t.mean() - w * x.mean()
    boundary = (0.5 - b) / w
    return Problem(
        "Fit $z = wx + b$ to these 0/1 targets by least squares. The classifier predicts 1 if $z "
        r"\ge \frac12$. At which $x$ is its decision boundary?"
        f"\n\n{format_table({'$x$': x, '$t$': t})}",
        rf"The means are $\bar x = {format_math(x.mean())}$ and $\bar t = "
        f"{format_math(t.mean())}$. The slope is\n\n"
        r"$$w = \frac{\sum (x - \bar x) t}{\sum (x - \bar x)^2} = "
        rf"\frac{{{format_math(x_centered @ t)}}}{{{format_math(x_centered @ x_centered)}}} = "
        f"{format_math(w)}.$$\n\n"
        r"The line passes through the means, so $z = \frac12$ at $x = \bar x + (0.5 - \bar t) / "
        f"w = {format_math(boundary)}$.",
        NumberAnswer(
            boundary,
            [
                WrongAnswer(
                    "threshold_zero", -b / w, "The boundary is put at z = 0 instead of z = ½."
                ),
                WrongAnswer(
                    "mean_for_boundary",
                    x.mean(),
                    "The boundary is at the mean input only if the classes are equal in size.",
                ),
            ],
        ),
        work_line_count=8,
        parameters={"x": x, "t": t},
    )


@register_generator("loss_of_correct_predictions", lesson="09", topic="Least squares on labels")
def generate_loss_of_correct_predictions(rng: Generator) -> Problem:
    z, t = draw_integers(rng, -3, 5, 4), draw_integers(rng, 0, 1, 4)
    losses, is_correct = (z - t) ** 2 / 2, (z >= 0.5) == t
    redraw_unless(is_correct.sum() in (2, 3))
    total = losses[is_correct].sum()
    return Problem(
        r"A least-squares classifier has the loss $\frac12 (z - t)^2$ and predicts 1 if $z \ge "
        r"\frac12$, and 0 otherwise. Find the sum of the losses of the examples that it "
        "classifies **correctly**.\n\n"
        f"{format_table({'$z$': z, '$t$': t})}",
        f"The correctly classified examples have $z = {format_math(z[is_correct])}$ and $t = "
        f"{format_math(t[is_correct])}$. Their losses sum to ${format_sum(losses[is_correct])} = "
        f"{format_math(total)}$. Squared error penalizes a score for being far on the correct "
        "side.",
        NumberAnswer(
            total,
            [
                WrongAnswer(
                    "assumed_zero_loss", 0, "A correct prediction is assumed to have no loss."
                ),
                WrongAnswer("lost_half", 2 * total, "The factor ½ of the loss is missing."),
                WrongAnswer(
                    "all_examples", losses.sum(), "The misclassified examples are included."
                ),
            ],
        ),
        work_line_count=4,
        parameters={"z": z, "t": t},
    )


@register_generator("one_hot_regression_loss", lesson="09", topic="Multiclass least squares")
def generate_one_hot_regression_loss(rng: Generator) -> Problem:
    x, w, b, label = (
        draw_integers(rng, 1, 3),
        draw_nonzero(rng, 2, 2) / 2,
        draw_integers(rng, -2, 2, 2) / 2,
        draw_integers(rng, 1, 3),
    )
    w, b = np.append(w, -w.sum()), np.append(b, 1 - b.sum())
    z, t = w * x + b, np.eye(3)[label - 1]
    redraw_unless(np.sum(z == z.max()) == 1)
    loss, predicted = np.sum((z - t) ** 2) / 2, int(z.argmax()) + 1
    return Problem(
        "A least-squares classifier for the classes 1, 2 and 3 has scores $z_k = w_k x + b_k$, "
        f"with $w = {format_math(w)}$ and $b = {format_math(b)}$. It predicts the class with the "
        f"largest score. For an example of class {label} at $x = {format_math(x)}$, find the "
        r"predicted `class` and the `loss` $\frac12 \|z - t\|^2$, where $t$ is the one-hot "
        "target.",
        f"The scores are $z = {format_math(z)}$, so class {predicted} is predicted. The target "
        f"is ${format_math(t)}$, so $z - t = {format_math(z - t)}$ and the loss is "
        f"$({format_sum((z - t) ** 2)}) / 2 = {format_math(loss)}$.",
        NumberAnswer(
            {"class": predicted, "loss": loss},
            [
                WrongAnswer(
                    "true_class_only",
                    (predicted, (z[label - 1] - 1) ** 2 / 2),
                    "Only the true class's score is compared with its target.",
                ),
                WrongAnswer(
                    "label_for_one_hot",
                    (predicted, np.sum((z - label) ** 2) / 2),
                    "The class number is used as the target of every score.",
                ),
                WrongAnswer(
                    "lost_half", (predicted, 2 * loss), "The factor ½ of the loss is missing."
                ),
            ],
        ),
        parameters={"x": x, "w": w, "b": b, "label": label},
    )


@register_generator("read_masked_class", lesson="09", topic="Multiclass least squares")
def generate_read_masked_class(rng: Generator) -> Problem:
    center, slope, middle_score = (
        draw_integers(rng, 3, 7),
        draw_choice(rng, [0.1, 0.2]),
        draw_choice(rng, [0.1, 0.2]),
    )
    x, order = np.array([0, 10]), rng.permutation(3)
    outer_score = (1 - middle_score) / 2
    scores = [
        outer_score - slope * (x - center),
        np.full(2, middle_score),
        outer_score + slope * (x - center),
    ]
    left, masked_class, right = (order + 1).tolist()
    chart = Chart("x", range(11), "score", np.arange(-2, 7) / 5)
    for style, index in enumerate(np.argsort(order)):
        chart.add_line(x, scores[index], style, f"class {style + 1}")
    return Problem(
        "The plot shows the three scores of a least-squares classifier with one-hot targets, "
        "which predicts the class with the largest score. Which `class` is masked (never "
        "predicted), and at which integer $x$ does the prediction change?",
        f"Class {left} has the largest score for $x < {format_math(center)}$ and class {right} "
        f"for $x > {format_math(center)}$. Where they cross, both score "
        f"${format_math(outer_score)}$, which is above the ${format_math(middle_score)}$ of "
        f"class {masked_class}. So class {masked_class} is masked.",
        NumberAnswer(
            {"class": masked_class, "x": center},
            [
                WrongAnswer(
                    "falling_score",
                    (left, center),
                    "The class whose score falls is chosen, but it has the largest score on the "
                    "left.",
                ),
                WrongAnswer(
                    "threshold_half",
                    (masked_class, center + (0.5 - outer_score) / slope),
                    "A score is compared with ½ instead of with the other scores.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(
            f"The score of class {left} falls and that of class {right} rises. They cross at "
            f"{format_math([center, outer_score])}. Class {masked_class} has the constant score "
            f"{format_math(middle_score)}."
        ),
        work_line_count=2,
    )


@register_generator("recode_targets", lesson="09", topic="Least squares on labels")
def generate_recode_targets(rng: Generator) -> Problem:
    w, b = draw_nonzero(rng, 9) / 10, draw_nonzero(rng, 9) / 10
    negative, positive = draw_choice(rng, [(-1, 1), (-1, 1), (-2, 2), (1, -1), (1, 5)])
    scale = positive - negative
    return Problem(
        f"Least squares on 0/1 targets gives $z = wx + b$ with $w = {format_math(w)}$ and $b = "
        f"{format_math(b)}$. You replace each target 0 by ${format_math(negative)}$ and each "
        f"target 1 by ${format_math(positive)}$, and fit again. Find the new $w$ and $b$.",
        f"The new targets are ${format_linear([scale, negative], 't')}$. The least-squares fit "
        "is linear in the targets, so the new scores are "
        f"${format_linear([scale, negative], 'z')} = "
        f"{format_linear([scale * w, scale * b + negative], 'x')}$.",
        NumberAnswer(
            {"w": scale * w, "b": scale * b + negative},
            [
                WrongAnswer(
                    "shift_omitted",
                    (scale * w, scale * b),
                    "The targets are scaled but not shifted.",
                ),
                WrongAnswer(
                    "weight_shifted",
                    (scale * w + negative, scale * b + negative),
                    "The shift is added to the weight as well as to the bias.",
                ),
                WrongAnswer(
                    "scale_omitted", (w, b + negative), "The targets are shifted but not scaled."
                ),
            ],
        ),
        work_line_count=4,
        parameters={"w": w, "b": b, "negative": negative, "positive": positive},
    )


@register_generator("distant_example_step", lesson="09", topic="Least squares on labels")
def generate_distant_example_step(rng: Generator) -> Problem:
    w, boundary, x, alpha = (
        draw_choice(rng, [0.5, 1]),
        draw_integers(rng, 1, 4),
        draw_integers(rng, 7, 12),
        draw_choice(rng, [0.001, 0.002, 0.005]),
    )
    b = 0.5 - w * boundary
    residual = w * x + b - 1
    new_w, new_b = w - alpha * residual * x, b - alpha * residual
    new_boundary = (0.5 - new_b) / new_w
    return Problem(
        rf"A classifier predicts 1 if $z = {format_linear([w, b], 'x')} \ge \frac12$, so its "
        f"decision boundary is at $x = {format_math(boundary)}$. It takes one gradient step in "
        rf"$w$ and $b$, with learning rate ${format_math(alpha)}$, on the loss $\frac12 (z - "
        f"t)^2$ of the correctly classified example $x = {format_math(x)}$, $t = 1$. Where is "
        "the boundary now?",
        f"The residual is $z - t = {format_math(residual)}$. So $w$ becomes ${format_math(w)} - "
        rf"{format_math(alpha)} \cdot {format_math(residual)} \cdot {format_math(x)} = "
        rf"{format_math(new_w)}$ and $b$ becomes ${format_math(b)} - {format_math(alpha)} \cdot "
        f"{format_math(residual)} = {format_math(new_b)}$. The boundary is at $(0.5 - b) / w = "
        f"{format_math(new_boundary)}$: it has moved toward an example that was already correct.",
        NumberAnswer(
            new_boundary,
            [
                WrongAnswer(
                    "assumed_zero_loss",
                    boundary,
                    "A correct prediction is assumed to have no gradient.",
                ),
                WrongAnswer(
                    "threshold_zero",
                    -new_b / new_w,
                    "The boundary is put at z = 0 instead of z = ½.",
                ),
                WrongAnswer(
                    "gradient_ascent",
                    (0.5 - 2 * b + new_b) / (2 * w - new_w),
                    "The step follows the gradient instead of opposing it.",
                ),
            ],
        ),
        parameters={"w": w, "b": b, "x": x, "alpha": alpha},
    )
