from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import SGD, GradientDescent, History, InverseTimeDecay, Model, datasets, fit
from ..arrays import Array
from ..drawing.controls import Menu, Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import BLUE, FIT, INK, ORANGE, legend, panels, points
from .nb06_gradient_descent import (
    INITIAL_PARAMETERS,
    SineModel,
    draw_line_cost_contours,
    plot_training_curves,
)

UPDATE_COUNT = 200
INITIAL_LEARNING_RATE = 0.1

Schedule = Callable[[int], float]


def sample_batch_means(values: Array, batch_size: int, replace: bool, seed: int = 0) -> Array:
    """Return the means of 4,000 random mini-batches of `values`."""
    rng = np.random.default_rng(seed)
    if replace:
        batches = rng.choice(values, (4000, batch_size))
    else:
        batches = rng.permuted(np.tile(values, (4000, 1)), axis=1)[:, :batch_size]
    return np.asarray(batches.mean(axis=1))


def gradient_noise(slopes: Array) -> Picture:
    N, variance = len(slopes), slopes.var()
    figure, (left_axes, right_axes) = panels(2)
    for size, color, line_style in [(1, BLUE, "--"), (16, FIT, "-")]:
        densities, edges = np.histogram(
            sample_batch_means(slopes, size, True), 30, (-1, 1), density=True
        )
        left_axes.stairs(
            densities, edges, color=color, ls=line_style, lw=1.6, label=f"batches of {size}"
        )
    left_axes.axvline(slopes.mean(), color=INK, linewidth=1)
    left_axes.set(
        xlabel="slope on one mini-batch", ylabel="density", title="Centred on the cost's slope"
    )

    sizes, size_grid = [1, 2, 4, 8, 16, 32, 48, 64, 72], np.arange(1, N - 3)
    measured_values = {}
    for k, replace, name in [(2, True, "with"), (1, False, "without")]:
        predicted_variance = variance / size_grid * (1 if replace else (N - size_grid) / (N - 1))
        right_axes.plot(
            size_grid, predicted_variance, color=INK, linewidth=1, linestyle="-.", label="formula"
        )
        measured_values[name] = [sample_batch_means(slopes, size, replace).var() for size in sizes]
        points(right_axes, sizes, measured_values[name], k, ms=7, label=f"{name} replacement")
    right_axes.set(xscale="log", yscale="log", xlabel="batch size", ylabel="variance")
    right_axes.minorticks_off()
    right_axes.set_title("Variance against batch size")
    legend(figure)
    return Picture(
        figure,
        f"The measured variance is {measured_values['with'][0]:.2g} for single examples. For "
        f"batches of 16 it is {measured_values['with'][4]:.2g} with replacement and "
        f"{measured_values['without'][4]:.2g} without.",
    )


def make_noisy_line(seed: int = 0) -> tuple[Array, Array]:
    return datasets.line(UPDATE_COUNT, noise=1.0, seed=seed)


def run_line_sgd(
    x: Array, t: Array, rate: float, batch_size: int, seed: int = 0, start: Any = INITIAL_PARAMETERS
) -> History:
    """Run SGD for `batch_size` epochs, so that every batch size makes len(t) updates."""
    sgd = SGD(rate, batch_size, batch_size, start=start, seed=seed, record_steps=True, warn=False)
    return fit(x, t, optimizer=sgd).history


def noisy_paths() -> Explorer:
    x, t = make_noisy_line()
    min_cost = fit(x, t).cost
    figure, (left_axes, right_axes) = panels(2)
    draw_line_cost_contours(left_axes, x, t, (-2, 3.5), (-0.6, 3.6))
    (sgd_path,) = left_axes.plot([], [], color=FIT, linewidth=1, label="SGD")
    (batch_path,) = left_axes.plot([], [], color=BLUE, linestyle="--", label="batch descent")
    minimum_marker = left_axes.lines[0]  # redrawn, so that the path does not hide it
    minimum_marker.set_zorder(3)
    start_marker = points(left_axes, color=INK, marker="s", label="start")
    left_axes.set_title("Weight space")
    (sgd_curve,) = right_axes.plot([], [], color=FIT, linewidth=1)
    (batch_curve,) = right_axes.plot([], [], color=BLUE, linestyle="--")
    right_axes.set(xlabel="update", ylabel="excess cost (log scale)", title="Training curve")
    right_axes.set(yscale="log", xlim=(0, UPDATE_COUNT), ylim=(1e-5, 30))
    right_axes.minorticks_off()
    legend(figure)

    def update_figure(batch_size: int, rate: float, start: tuple[float, float]) -> str:
        sgd_history = run_line_sgd(x, t, rate, batch_size, start=start)
        batch_history = fit(
            x, t, optimizer=GradientDescent(rate, UPDATE_COUNT, start=start, warn=False)
        ).history
        start_marker.set_data(start[:1], start[1:])
        for history, path_line, cost_line in [
            (sgd_history, sgd_path, sgd_curve),
            (batch_history, batch_path, batch_curve),
        ]:
            path_line.set_data(history.w[:, 0], history.b)
            cost_line.set_data(history.step, np.maximum(history.cost - min_cost, 1e-9))
        return (
            f"With batches of {batch_size} and α = {rate:g}, the last 50 updates are on average "
            f"{sgd_history.cost[-50:].mean() - min_cost:.4f} above the least cost. SGD has "
            f"computed {UPDATE_COUNT * batch_size:,} example gradients; batch descent, "
            f"{UPDATE_COUNT * len(t):,}."
        )

    return Explorer(
        figure,
        update_figure,
        [sgd_path, batch_path, minimum_marker, start_marker, sgd_curve, batch_curve],
        suggested=[{"batch_size": 20}, {"batch_size": 200}, {"rate": 0.05}, {"start": (1.5, 0.88)}],
        batch_size=Steps("batch size", [1, 2, 5, 10, 20, 50, 100, 200], value=2),
        rate=Steps("learning rate α", [0.05, 0.1, 0.15, 0.2, 0.3], value=0.1),
        start=Point("start", left_axes, INITIAL_PARAMETERS),
    )


def time_by_batch_size(sizes: Sequence[int], seconds: Sequence[float]) -> Picture:
    microseconds = 1e6 * np.array(seconds)
    figure, (left_axes, right_axes) = panels(2, height=3.1)
    left_axes.loglog(sizes, microseconds, color=BLUE, marker="o")
    left_axes.set(xlabel="batch size", ylabel="microseconds", title="Time for one gradient")
    right_axes.loglog(sizes, microseconds / sizes, color=ORANGE, marker="^")
    right_axes.set(xlabel="batch size", ylabel="microseconds", title="Time per example")
    for axes in (left_axes, right_axes):
        axes.minorticks_off()  # laying out minor ticks triples the drawing time
    return Picture(
        figure,
        "The time that a mini-batch gradient takes on this computer, in all (left) and per "
        f"example (right), for batches of {sizes[0]} to {sizes[-1]:,} examples.",
    )


def make_step_decay(decay_step: int) -> Schedule:
    return lambda k: INITIAL_LEARNING_RATE if k < decay_step else INITIAL_LEARNING_RATE / 10


def compute_mean_excess_cost(schedule: Schedule, seed: int = 0, run_count: int = 200) -> Array:
    """Return the excess cost after each update, averaged over runs of single-example SGD.

    The runs are vectorized, which `fit` does not support, so that each frame can recompute them.
    """
    x, t = make_noisy_line(seed)
    best_model = fit(x, t)
    rows = np.random.default_rng(seed).integers(len(t), size=(UPDATE_COUNT, run_count))
    w, b = (np.full((UPDATE_COUNT + 1, run_count), value) for value in INITIAL_PARAMETERS)
    for k, (x_k, t_k) in enumerate(zip(x[rows], t[rows])):
        step = schedule(k) * (w[k] * x_k + b[k] - t_k)
        w[k + 1], b[k + 1] = w[k] - step * x_k, b[k] - step
    dw, db = w - best_model.w, b - best_model.b
    excess: Array = 0.5 * np.mean(np.mean(x**2) * dw**2 + 2 * x.mean() * dw * db + db**2, axis=1)
    return excess


def decay_schedules() -> Explorer:
    constant_excess = compute_mean_excess_cost(lambda k: INITIAL_LEARNING_RATE)
    updates = np.arange(UPDATE_COUNT + 1)
    figure, (left_axes, right_axes) = panels(2)
    left_axes.axhline(INITIAL_LEARNING_RATE, color=BLUE, linestyle="--", label="constant rate")
    (rate_line,) = left_axes.plot([], [], color=FIT, label="your schedule")
    left_axes.set(xlabel="update", ylabel="learning rate α", title="Schedule")
    left_axes.set(xlim=(0, UPDATE_COUNT), ylim=(0, 0.11))
    right_axes.plot(constant_excess, color=BLUE, linestyle="--")
    (curve,) = right_axes.plot([], [], color=FIT)
    right_axes.set(xlabel="update", ylabel="excess cost (log scale)", yscale="log")
    right_axes.minorticks_off()
    right_axes.set(
        title="Training curve, averaged over 200 runs", xlim=(0, UPDATE_COUNT), ylim=(0.005, 15)
    )
    legend(figure)
    schedule_factories: dict[str, Callable[[int], Schedule]] = {
        "cut to a tenth": make_step_decay,
        "inverse time": lambda decay_step: InverseTimeDecay(INITIAL_LEARNING_RATE, decay_step),
    }

    def update_figure(kind: str, decay_step: int) -> str:
        schedule = schedule_factories[kind](decay_step)
        excess = compute_mean_excess_cost(schedule)
        rate_line.set_data(updates, [schedule(k) for k in range(UPDATE_COUNT + 1)])
        curve.set_data(updates, excess)
        return (
            f"With the schedule '{kind}' and k₀ = {decay_step}, the run ends {excess[-1]:.3f} "
            f"above the least cost. At a constant rate it ends {constant_excess[-1]:.3f} above."
        )

    return Explorer(
        figure,
        update_figure,
        [rate_line, curve],
        grips=[
            Grip(
                "k₀",
                left_axes,
                "decay_step",
                at=lambda decay_step: (decay_step, INITIAL_LEARNING_RATE / 2),
            )
        ],
        suggested=[
            {"decay_step": 80},
            {"decay_step": 10},
            {"kind": "inverse time", "decay_step": 10},
        ],
        kind=Menu("schedule", list(schedule_factories), value="cut to a tenth"),
        decay_step=Slider("k₀", 5, 195, 5, value=150),
    )


def letter_curves(models: dict[str, Model], first_epoch: int = 0) -> Picture:
    """Each model's history must have one entry per epoch."""
    training = {name: model.history.cost for name, model in models.items()}
    validation = {name: np.asarray(model.history.validation_cost) for name, model in models.items()}
    figure, all_axes = panels(2, sharey=True)
    for axes, title, curves in zip(all_axes, ["Training", "Validation"], [training, validation]):
        visible_curves = {
            name: np.where(np.arange(len(costs)) < first_epoch, np.nan, costs)
            for name, costs in curves.items()
        }
        plot_training_curves(axes, visible_curves)
        axes.set(xlabel="passes through the data (epochs)", title=title)
    all_axes[0].set_ylabel("mean cross-entropy")
    legend(figure)
    summary = "; ".join(
        f"{name}, {training[name][-1]:.3f} and {validation[name][-1]:.3f}" for name in models
    )
    return Picture(figure, f"Final training and validation costs: {summary}.")


def is_near_global_minimum(w: Array) -> Array:
    return np.asarray(np.abs(w - 3) < 0.3)


def escape(batch_1_iterates: Array, batch_10_iterates: Array) -> Picture:
    """The arguments hold w at each update of each run, for batch sizes 1 and 10."""
    sine_model = SineModel()
    figure, (left_axes, right_axes) = panels(2)
    sine_model.draw_cost(left_axes, 2, 7.5)
    left_axes.set_title("Where 100 runs of each kind end")
    for iterates, k, color, name in [
        (batch_1_iterates, 0, FIT, "batches of 1"),
        (batch_10_iterates, 1, BLUE, "batches of 10"),
    ]:
        points(left_axes, iterates[-1], sine_model.cost(iterates[-1]), k, color=color, label=name)
    right_axes.plot(batch_1_iterates[:, :6], color=FIT, linewidth=0.7)
    right_axes.plot(
        batch_10_iterates[:, 0], color=BLUE, linewidth=1.5, marker="^", markevery=50, ms=7
    )
    right_axes.axhline(3, color=INK, linestyle="--", linewidth=1, label="best frequency")
    right_axes.set(xlabel="update", ylabel="frequency w", title="A few of the runs")
    legend(figure)
    return Picture(
        figure,
        f"Of 100 runs from the same local minimum, "
        f"{is_near_global_minimum(batch_1_iterates[-1]).sum()} end in "
        f"the global minimum with batches of 1, and "
        f"{is_near_global_minimum(batch_10_iterates[-1]).sum()} with "
        f"batches of 10. With batches of 1, another {(batch_1_iterates[-1] > 4.8).sum()} have "
        "left the other way.",
    )
