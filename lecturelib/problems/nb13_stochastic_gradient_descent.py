"""Problems on lesson 13: mini-batches, gradient noise and schedules."""

import numpy as np
from numpy.random import Generator

from .answers import EXACT, THREE_DIGITS, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import format_factor, format_math, format_sum, format_table
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_integers, draw_nonzero


@register_generator("count_updates", lesson="13", topic="Epochs and mini-batches")
def generate_count_updates(rng: Generator) -> Problem:
    N, batch_size, epochs = (
        10 * draw_integers(rng, 11, 99),
        draw_choice(rng, [16, 25, 32, 40, 64]),
        draw_integers(rng, 3, 12),
    )
    full_count, remainder = divmod(N, batch_size)
    redraw_unless(remainder)
    count = (full_count + 1) * epochs
    return Problem(
        f"SGD runs for {epochs} epochs on {N} examples with batch size {batch_size}. Each epoch "
        "shuffles the data and uses every example once, so its last batch may be smaller. Find "
        "the total number of `updates`, and the size of an epoch's `last` batch.",
        rf"${format_math(N)} = {format_math(full_count)} \cdot {format_math(batch_size)} + "
        f"{format_math(remainder)}$, so an epoch has {full_count} full batches and a last one of "
        rf"{remainder}. That gives ${format_math(full_count + 1)} \cdot {format_math(epochs)} = "
        f"{format_math(count)}$ updates.",
        NumberAnswer(
            {"updates": count, "last": remainder},
            [
                WrongAnswer(
                    "last_batch_dropped",
                    (count - epochs, remainder),
                    "The smaller last batch is not counted as an update.",
                ),
                WrongAnswer("one_epoch", (full_count + 1, remainder), "Only one epoch is counted."),
                WrongAnswer(
                    "update_per_example",
                    (N * epochs, remainder),
                    "One update is counted for each example instead of each batch.",
                ),
            ],
            EXACT,
        ),
        work_line_count=3,
        parameters={"N": N, "batch_size": batch_size, "epochs": epochs},
    )


@register_generator("sequential_sgd_updates", lesson="13", topic="Epochs and mini-batches")
def generate_sequential_sgd_updates(rng: Generator) -> Problem:
    x, t, w, alpha = (
        draw_nonzero(rng, 3, 2),
        draw_integers(rng, -4, 6, 2),
        draw_integers(rng, -2, 3),
        draw_choice(rng, [0.1, 0.2, 0.5]),
    )
    gradients = (w * x - t) * x
    intermediate_w = w - alpha * gradients[0]
    second_gradient = (intermediate_w * x[1] - t[1]) * x[1]
    final_w = intermediate_w - alpha * second_gradient
    return Problem(
        r"The model is $y = wx$ and the loss is $\frac12 (y - t)^2$. SGD with batch size 1 and "
        f"learning rate ${format_math(alpha)}$ starts at $w = {format_math(w)}$ and visits these "
        "examples from left to right. Find $w$ after the epoch.\n\n"
        f"{format_table({'$x$': x, '$t$': t})}",
        "The gradient for one example is $(wx - t) x$. For the first it is "
        f"${format_math(gradients[0])}$, so $w$ becomes ${format_math(intermediate_w)}$. At this "
        rf"new $w$, the second gives $({format_sum([intermediate_w * x[1], -t[1]])}) \cdot "
        f"{format_factor(x[1])} = {format_math(second_gradient)}$, so $w$ becomes "
        f"${format_math(final_w)}$.",
        NumberAnswer(
            final_w,
            [
                WrongAnswer(
                    "stale_gradient",
                    w - alpha * gradients.sum(),
                    "Both gradients are computed at the starting weight.",
                ),
                WrongAnswer(
                    "full_batch",
                    w - alpha * gradients.mean(),
                    "One step is taken with the mean gradient.",
                ),
                WrongAnswer("one_update", intermediate_w, "The second update is missing."),
            ],
        ),
        parameters={"x": x, "t": t, "w": w, "alpha": alpha},
    )


@register_generator("minibatch_gradient_variance", lesson="13", topic="Gradient noise")
def generate_minibatch_gradient_variance(rng: Generator) -> Problem:
    gradients, batch_size = draw_integers(rng, -6, 8, 4), draw_integers(rng, 2, 3)
    redraw_unless(gradients.sum() % 4 == 0)
    mean, variance = gradients.mean(), gradients.var()
    return Problem(
        "At the current weight, the four training examples have the gradients "
        f"${format_math(gradients)}$. A mini-batch gradient is the mean over {batch_size} "
        "examples, drawn uniformly **with** replacement. Find its expected value, `mean`, and "
        "its `variance`.",
        "The mini-batch gradient is unbiased, so its expected value is the full gradient, "
        f"${format_math(mean)}$. One draw has variance $({format_sum((gradients - mean) ** 2)}) "
        f"/ 4 = {format_math(variance)}$. The mean of {batch_size} independent draws has "
        f"variance ${format_math(variance)} / {format_math(batch_size)} = "
        f"{format_math(variance / batch_size)}$.",
        NumberAnswer(
            {"mean": mean, "variance": variance / batch_size},
            [
                WrongAnswer(
                    "averaging_ignored",
                    (mean, variance),
                    "That is the variance for a single example.",
                ),
                WrongAnswer(
                    "batch_size_squared",
                    (mean, variance / batch_size**2),
                    "The variance is divided by the square of the batch size.",
                ),
                WrongAnswer(
                    "without_replacement",
                    (mean, variance / batch_size * (4 - batch_size) / 3),
                    "That is the variance when drawing without replacement.",
                ),
            ],
        ),
        parameters={"gradients": gradients, "batch_size": batch_size},
    )


@register_generator("variance_without_replacement", lesson="13", topic="Gradient noise")
def generate_variance_without_replacement(rng: Generator) -> Problem:
    N = draw_choice(rng, [6, 9, 11, 13])
    batch_size, variance = draw_integers(rng, 2, N - 2), 4 * draw_integers(rng, 3, 15)
    with_replacement, correction = variance / batch_size, (N - batch_size) / (N - 1)
    result = with_replacement * correction
    return Problem(
        "The gradient of one example, drawn uniformly from a training set of $N = "
        f"{format_math(N)}$, has variance ${format_math(variance)}$. A mini-batch averages the "
        f"gradients of {batch_size} examples drawn **without** replacement. Find the variance of "
        "the mini-batch gradient.",
        f"With replacement the variance would be ${format_math(variance)} / "
        f"{format_math(batch_size)} = {format_math(with_replacement)}$. Without, it is "
        f"multiplied by $(N - |M|) / (N - 1) = {format_math(N - batch_size)} / "
        f"{format_math(N - 1)}$, which gives ${format_math(result)}$. The factor is 1 for one "
        "example and 0 for the whole data set.",
        NumberAnswer(
            result,
            [
                WrongAnswer(
                    "with_replacement",
                    with_replacement,
                    "That is the variance when drawing with replacement.",
                ),
                WrongAnswer(
                    "wrong_denominator",
                    result * (N - 1) / N,
                    "The correction divides by N instead of N − 1.",
                ),
                WrongAnswer(
                    "averaging_ignored",
                    result * batch_size,
                    "The variance is not divided by the batch size.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"N": N, "batch_size": batch_size, "variance": variance},
    )


@register_generator("batch_size_for_noise", lesson="13", topic="Gradient noise")
def generate_batch_size_for_noise(rng: Generator) -> Problem:
    batch_size, factor, new_std = (
        draw_choice(rng, [4, 5, 8, 10, 16, 32]),
        draw_integers(rng, 2, 5),
        draw_choice(rng, [0.1, 0.2, 0.3, 0.5]),
    )
    std = factor * new_std
    return Problem(
        f"With batches of {batch_size} examples drawn with replacement, a mini-batch gradient "
        f"has standard deviation ${format_math(std)}$. Which batch size gives the standard "
        f"deviation ${format_math(new_std)}$?",
        "The variance is inversely proportional to the batch size. Dividing the standard "
        f"deviation by {factor} divides the variance by {factor**2}, so the batch size must be "
        rf"${format_math(factor**2)} \cdot {format_math(batch_size)} = "
        f"{format_math(factor**2 * batch_size)}$.",
        NumberAnswer(
            factor**2 * batch_size,
            [
                WrongAnswer(
                    "std_for_variance",
                    factor * batch_size,
                    "The standard deviation is taken to fall as 1/|M|; it falls as 1/√|M|.",
                ),
                WrongAnswer(
                    "direction_reversed",
                    batch_size / factor**2,
                    "The batch is made smaller, which increases the noise.",
                ),
            ],
            EXACT,
        ),
        work_line_count=3,
        parameters={"batch_size": batch_size, "std": std, "new_std": new_std},
    )


@register_generator("scheduled_learning_rate", lesson="13", topic="Schedules and early stopping")
def generate_scheduled_learning_rate(rng: Generator) -> Problem:
    initial_rate, update_count, epochs = (
        draw_choice(rng, [0.1, 0.3, 0.6, 1.2]),
        draw_choice(rng, [20, 50, 100]),
        draw_integers(rng, 2, 9),
    )
    halving_step, k = draw_choice(rng, [50, 100, 200]), epochs * update_count
    rate = initial_rate / (1 + k / halving_step)
    return Problem(
        rf"SGD uses the learning rate $\alpha_k = {format_math(initial_rate)} / (1 + k / "
        rf"{format_math(halving_step)})$ for update $k = 0, 1, 2, \ldots$ of a run. The data set "
        f"has {32 * update_count} examples and the batch size is 32. What is the learning rate "
        f"of the first update after {epochs} complete epochs?",
        f"An epoch has {update_count} updates, so the next update has $k = {format_math(epochs)} "
        rf"\cdot {format_math(update_count)} = {format_math(k)}$. Its rate is "
        f"${format_math(initial_rate)} / {format_math(1 + k / halving_step)} = "
        f"{format_math(rate)}$.",
        NumberAnswer(
            rate,
            [
                WrongAnswer("schedule_reset", initial_rate, "The count k restarts in each epoch."),
                WrongAnswer(
                    "epochs_for_updates",
                    initial_rate / (1 + epochs / halving_step),
                    "k counts epochs instead of updates.",
                ),
                WrongAnswer(
                    "examples_for_updates",
                    initial_rate / (1 + 32 * k / halving_step),
                    "k counts examples instead of updates.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=4,
        parameters={
            "initial": initial_rate,
            "halving_step": halving_step,
            "update_count": update_count,
            "epochs": epochs,
        },
    )


@register_generator("read_early_stopping", lesson="13", topic="Schedules and early stopping")
def generate_read_early_stopping(rng: Generator) -> Problem:
    epochs, wait_count = np.arange(1, 11), draw_integers(rng, 2, 3)
    validation = 10 + np.cumsum([0, -2, *rng.choice([-2, -1, -1, 1, 1], 8)])
    running_best_epochs = np.array([validation[:epoch].argmin() + 1 for epoch in epochs])
    stops = epochs[epochs - running_best_epochs >= wait_count]
    redraw_unless(len(stops) and validation.min() >= 3 and validation.max() <= 12)
    stop = stops[0]
    best_epoch, first_rise = running_best_epochs[stop - 1], np.argmax(np.diff(validation) > 0) + 2
    chart = Chart("epoch", epochs, "validation loss", range(2, 13))
    chart.add_line(epochs, validation)
    chart.add_points(epochs, validation)
    return Problem(
        "The plot shows the validation loss after each epoch of a full run; all values are "
        f"integers. Early stopping would end the run as soon as {wait_count} consecutive epochs "
        "fail to go strictly below the lowest loss so far. After which epoch would it `stop`, "
        "and which epoch would be the `best` until then (the earliest, if tied)?",
        f"The losses up to epoch {stop} are ${format_math(validation[:stop])}$. Epoch {best_epoch} "
        f"sets the lowest loss so far, {validation[best_epoch - 1]}, and the next {wait_count} "
        f"epochs do not go below it. So training stops after epoch {stop} and keeps the weights of "
        f"epoch {best_epoch}.",
        NumberAnswer(
            {"stop": stop, "best": best_epoch},
            [
                WrongAnswer(
                    "stopped_at_first_rise",
                    (first_rise, first_rise - 1),
                    "Training stops at the first rise, without waiting.",
                ),
                WrongAnswer(
                    "kept_last_weights",
                    (stop, stop),
                    "The last epoch is kept instead of the one with the lowest loss.",
                ),
            ],
            EXACT,
        ),
        chart.to_plot(f"For epochs 1 to 10, the validation loss is {format_math(validation)}."),
        work_line_count=2,
        parameters={"wait_count": wait_count},
    )


@register_generator("sgd_epoch_bug", lesson="13", topic="Epochs and mini-batches")
def generate_sgd_epoch_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "shuffles `X` and `t` together",
            ["X, t = X[order], t[order]", "t, X = t[order], X[order, :]"],
            {
                "X, t = X[order], t": "The targets no longer belong to their inputs.",
                "X, t = X[order], np.sort(t)": ("The targets must be reordered as the inputs are."),
            },
        ),
        CodeLine(
            "starts a batch every `size` examples",
            ["starts = range(0, len(t), size)", "starts = np.arange(0, len(X), size)"],
            {
                "starts = range(0, len(t) - size, size)": "The last batch is dropped.",
                "starts = range(len(t) // size)": "These are batch numbers, not row indexes.",
            },
        ),
        CodeLine(
            "slices the inputs",
            [
                "inputs = [X[s : s + size] for s in starts]",
                "inputs = [X[s:][:size] for s in starts]",
            ],
            {
                "inputs = [X[s:size] for s in starts]": (
                    "A slice takes an end index, not a length."
                ),
                "inputs = [X[:, s : s + size] for s in starts]": ("It slices columns, not rows."),
            },
        ),
        CodeLine(
            "slices the targets",
            [
                "targets = [t[s : s + size] for s in starts]",
                "targets = [t[s:][:size] for s in starts]",
            ],
            {
                "targets = [t[s : s + size - 1] for s in starts]": (
                    "A slice already excludes its end."
                ),
                "targets = [t[:size] for s in starts]": (
                    "Every batch gets the first batch's targets."
                ),
            },
        ),
    ]
    specification = (
        "`X` has shape (N, D), `t` has shape (N,), and `order` is a random permutation of the "
        "row indexes. The function should return the mini-batches of one shuffled epoch, which "
        "uses every example once. Each batch has `size` examples, except that the last may be "
        "smaller."
    )
    return create_bug_problem(
        rng, specification, "get_batches(X, t, order, size)", lines, "inputs, targets"
    )
