import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from .. import GradientDescent, History, Objective, Standardize, datasets, fit
from ..arrays import Array
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import (
    BLUE,
    FIT,
    GREEN,
    GREY,
    INK,
    LINE_STYLES,
    STATUS_COLORS,
    legend,
    panels,
    points,
)
from ..drawing.weight_space import cost_contours

INITIAL_PARAMETERS = (-1.5, 2.0)  # (w, b)
STEP_COUNT = 40


def curvatures(X: Array) -> Array:
    """Return the eigenvalues of the least-squares Hessian, bias included, in ascending order."""
    design = np.column_stack([np.ones(len(X)), X])
    eigenvalues: Array = np.linalg.svd(design, compute_uv=False)[::-1] ** 2 / len(X)
    return eigenvalues


def run_line_descent(
    x: Array,
    t: Array,
    learning_rate: float,
    steps: int = STEP_COUNT,
    start: tuple[float, float] = INITIAL_PARAMETERS,
) -> History:
    return fit(
        x, t, optimizer=GradientDescent(learning_rate, steps, start=start, warn=False)
    ).history


def draw_line_cost_contours(
    axes: Axes,
    x: Array,
    t: Array,
    w_range: tuple[float, float] = (-2.2, 5.2),
    b_range: tuple[float, float] = (-1.8, 3.8),
) -> None:
    """Draw the cost contours of a line fit, with an equal aspect ratio to preserve angles."""
    best_model = fit(x, t)
    best_w, best_b = float(best_model.w[0]), float(best_model.b)
    mean_x, variance_x = float(x.mean()), float(x.var())

    def compute_excess_cost(w: float, b: float) -> float:
        """Return the cost minus its minimum, ½ vᵀHv, without a pass over the examples."""
        v_w, v_b = w - best_w, b - best_b
        return 0.5 * (variance_x * v_w**2 + (mean_x * v_w + v_b) ** 2)

    cost_contours(axes, compute_excess_cost, w_range, b_range, [0.1, 0.5, 1.5, 4, 9, 18], False)
    points(axes, best_model.w, [best_model.b], color=INK, marker="*", ms=12, label="minimum")
    axes.set(xlabel="weight w", ylabel="bias b", aspect="equal")


def downhill_directions() -> Picture:
    figure, (left_axes, right_axes) = panels(2)
    w_grid, offsets = np.linspace(0, 6, 100), np.array([-0.6, 0.6])
    left_axes.plot(w_grid, (w_grid - 3) ** 2, color=GREY)
    w: float
    for w, annotation in [
        (1, "slope < 0:\ngo right"),
        (3, "slope = 0:\nstay"),
        (5, "slope > 0:\ngo left"),
    ]:
        cost, slope = (w - 3) ** 2, 2 * (w - 3)
        left_axes.plot(
            w + offsets, cost + slope * offsets, color=BLUE, linestyle="--", label="tangent"
        )
        points(left_axes, [w], [cost], color=INK)
        left_axes.text(w - slope / 6, cost + 0.9, annotation, ha="center")
        if slope:
            left_axes.quiver(
                w, cost, -slope / 4, 0, color=FIT, angles="xy", scale_units="xy", scale=1
            )
    left_axes.set(xlabel="weight w", ylabel="cost", title="One parameter")

    x, t = datasets.line()
    draw_line_cost_contours(right_axes, x, t)
    objective = Objective(x[:, None], t)
    for w in np.linspace(-1.5, 4.5, 5):
        for b in (-1.0, 0.35, 1.7, 3.0):
            dw, db = objective.gradient(np.array([w]), b)
            step = -0.1 * dw[0], -0.1 * db
            right_axes.quiver(
                w, b, *step, color=FIT, angles="xy", scale_units="xy", scale=1, zorder=3
            )
    points(
        right_axes, color=FIT, marker=r"$\rightarrow$", mec=FIT, ms=14, label="one step of descent"
    )
    right_axes.set_title("Two parameters: contours of the cost")
    legend(figure)
    return Picture(
        figure,
        "Left: each step goes against the slope. Right: each step is at right angles to the "
        "contours, and is longest where the gradient is largest.",
    )


def descent_path() -> Explorer:
    x, t = datasets.line()
    min_cost = fit(x, t).cost
    get_history = lru_cache(1)(lambda rate, start: run_line_descent(x, t, rate, start=start))
    figure, (left_axes, right_axes) = panels(2)
    draw_line_cost_contours(left_axes, x, t)
    (path,) = left_axes.plot([], [], color=FIT, linewidth=1.2, marker="o", ms=3, label="descent")
    start_marker = points(left_axes, color=INK, marker="s", ms=7, label="start")
    current_marker = points(left_axes, color=FIT, marker="D", ms=8, label="now")
    left_axes.set_title("Weight space")
    right_axes.axhline(min_cost, color=INK, linestyle="--", linewidth=1, label="minimum cost")
    (curve,) = right_axes.plot([], [], color=FIT)
    cost_marker = points(right_axes, color=FIT, marker="D", ms=8)
    right_axes.set(xlabel="step", ylabel="cost (log scale)", title="Training curve", yscale="log")
    right_axes.minorticks_off()
    right_axes.set(xlim=(-1, STEP_COUNT + 1), ylim=(0.04, 300))
    legend(figure, 5)

    def update_figure(rate: float, step: int, start: tuple[float, float]) -> str:
        history = get_history(rate, tuple(start))
        start_marker.set_data([start[0]], [start[1]])
        k = min(step, len(history) - 1)
        path.set_data(history.w[: k + 1, 0], history.b[: k + 1])
        current_marker.set_data(history.w[k], [history.b[k]])
        curve.set_data(history.step[: k + 1], history.cost[: k + 1])
        cost_marker.set_data([k], [history.cost[k]])
        cost_text = f"{history.cost[k]:.3f}" if history.cost[k] < 1000 else "over 1,000"
        return (
            f"From w = {start[0]:g}, b = {start[1]:g} with α = {rate:g}, the cost at step {k} is "
            f"{cost_text}. The minimum is {min_cost:.3f}."
        )

    rates = [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.61, 0.62, 0.65, 0.7, 1]
    return Explorer(
        figure,
        update_figure,
        [path, start_marker, current_marker, curve, cost_marker],
        suggested=[{"rate": rate} for rate in (0.01, 0.3, 0.5, 0.61, 0.62)],
        rate=Steps("learning rate α", rates, value=0.1, exact=True),
        step=Slider("step", 0, STEP_COUNT, 1, value=STEP_COUNT, play=True),
        start=Point("the start", left_axes, INITIAL_PARAMETERS),
    )


def _compute_hessian(x: Array) -> Array:
    """Return the Hessian of a line's cost, with the parameters in the order (w, b)."""
    return np.array([[np.mean(x**2), np.mean(x)], [np.mean(x), 1]])


def _compute_principal_axes(x: Array) -> tuple[Array, Array]:
    """Return the Hessian's ascending eigenvalues, and its eigenvectors as rows with b > 0."""
    eigenvalues, eigenvectors = np.linalg.eigh(_compute_hessian(x))
    return eigenvalues, (eigenvectors * np.sign(eigenvectors[1])).T


def round_the_bowl() -> Explorer:
    x, t = datasets.line()
    best_model = fit(x, t)
    H = _compute_hessian(x)
    eigenvalues, eigenvectors = _compute_principal_axes(x)
    center, radius, distances = np.append(best_model.w, best_model.b), 2.2, np.linspace(-3, 3, 61)
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    draw_line_cost_contours(left_axes, x, t)
    left_axes.set_title("One step, with α = 0.25")
    (section_line,) = left_axes.plot([], [], ":", color=INK, linewidth=1.5, label="cross-section")
    arrow = FancyArrowPatch((0, 0), (1, 1), arrowstyle="-|>", mutation_scale=14, shrinkB=0)
    left_axes.add_artist(arrow).set(color=FIT, linewidth=2, zorder=3)
    current_marker = points(left_axes, color=FIT, marker="D", ms=7, label="current point")
    for curvature in eigenvalues:
        label = "largest and smallest curvature"
        right_axes.plot(
            distances,
            best_model.cost + curvature * distances**2 / 2,
            "--",
            color=GREY,
            linewidth=1,
            label=label,
        )
    (parabola,) = right_axes.plot([], [], color=INK)
    cost_marker = points(right_axes, color=FIT, marker="D", ms=7)
    right_axes.set(
        xlabel="distance from the minimum", ylabel="cost", title="The cost along the cross-section"
    )
    right_axes.set(xlim=(-3, 3), ylim=(0, 9))
    legend(figure)

    def get_unit_vector(angle: float) -> Array:
        return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])

    def update_figure(angle: float) -> str:
        u = get_unit_vector(angle)
        position, gradient, curvature = center + radius * u, radius * H @ u, u @ H @ u
        section_line.set_data(*(center + np.outer([-3, 3], u)).T)
        arrow.set_positions(tuple(position), tuple(position - 0.25 * gradient))
        current_marker.set_data(position[:1], position[1:])
        parabola.set_data(distances, best_model.cost + curvature * distances**2 / 2)
        cost_marker.set_data([radius], [best_model.cost + curvature * radius**2 / 2])
        cosine = float(u @ gradient / np.linalg.norm(gradient))
        deviation_degrees = math.degrees(math.acos(min(cosine, 1)))
        direction_text = (
            f"points {deviation_degrees:.0f}° away from"
            if deviation_degrees > 0.5
            else "points straight at"
        )
        return (
            f"The step {direction_text} the minimum. The curvature along this cross-section is "
            f"{curvature:.2f}."
        )

    major_angle = math.degrees(math.atan2(eigenvectors[1, 1], eigenvectors[1, 0]))
    # The offset makes the slider's angles include both principal axes.
    angles = (np.round(major_angle % 5, 1) + np.arange(0, 360, 5)).tolist()
    return Explorer(
        figure,
        update_figure,
        [section_line, arrow, current_marker, parabola, cost_marker],
        grips=[
            Grip(
                "the current point",
                left_axes,
                "angle",
                at=lambda angle: center + radius * get_unit_vector(angle),
            )
        ],
        suggested=[
            {"angle": angle} for angle in angles if abs((angle - major_angle + 45) % 90 - 45) < 1
        ],
        angle=Steps("direction (°)", angles, value=angles[18]),
    )


def along_the_axes(x: Array, t: Array, history: History) -> Picture:
    best_model, (eigenvalues, eigenvectors) = fit(x, t), _compute_principal_axes(x)
    center = np.append(best_model.w, best_model.b)
    components = eigenvectors @ (np.column_stack([history.w, history.b]) - center).T
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    draw_line_cost_contours(left_axes, x, t)
    right_axes.axhline(0, color=GREY, linewidth=0.8)
    styles = [("gentle", GREEN, "--", "s"), ("sharp", BLUE, "-", "o")]
    for c, direction, component, (name, color, line_style, marker) in zip(
        eigenvalues, eigenvectors, components, styles
    ):
        axis = (center + np.outer([-5, 5], direction)).T
        left_axes.plot(
            *axis, line_style, color=color, lw=1.5, zorder=1, label=f"{name} axis, c = {c:.2f}"
        )
        right_axes.plot(component, line_style, color=color, linewidth=1.5, marker=marker, ms=4)
    left_axes.plot(
        history.w, history.b, color=FIT, linewidth=1.2, marker="o", ms=3, label="descent"
    )
    left_axes.set_title("The eigenvectors are the bowl's axes")
    right_axes.set(xlabel="step", ylabel="displacement from the minimum", title="Along each axis")
    right_axes.locator_params(axis="x", integer=True)
    legend(figure)
    slow_factor, fast_factor = components[:, 1] / components[:, 0]
    return Picture(
        figure,
        f"Each step multiplies the displacement by {slow_factor:.2f} along the gentle axis, and by "
        f"{fast_factor:.2f} along the sharp one.",
    )


def plot_training_curves(
    axes: Axes, curves: dict[str, Array], min_cost: float | None = None
) -> None:
    """Plot one labeled cost curve per run, each with its own color and line style."""
    for (label, costs), color, line_style in zip(curves.items(), STATUS_COLORS, LINE_STYLES):
        axes.plot(costs, color=color, linestyle=line_style, label=label)
    if min_cost is not None:
        axes.axhline(min_cost, color=INK, linewidth=0.8, zorder=1, label="minimum cost")


def valley_and_bowl() -> Picture:
    x, t = datasets.line()
    X_unscaled = x[:, None] + 2
    inputs_by_title = {
        "A feature far from zero": X_unscaled,
        "Standardized": Standardize().learn(X_unscaled)(X_unscaled),
    }
    figure, all_axes = panels(2)
    condition_numbers = []
    for axes, (title, X) in zip(all_axes, inputs_by_title.items()):
        min_curvature, max_curvature = curvatures(X)
        history = run_line_descent(X[:, 0], t, 1 / max_curvature)
        draw_line_cost_contours(axes, X[:, 0], t, (-3, 5.5), (-3, 4))
        label = f"{STEP_COUNT} steps with α = 1/$c_{{max}}$"
        axes.plot(history.w, history.b, color=FIT, linewidth=1.2, marker="o", ms=3, label=label)
        points(axes, *INITIAL_PARAMETERS, color=FIT, marker="s", ms=8, label="start")
        axes.set_title(title)
        condition_numbers.append(max_curvature / min_curvature)
    legend(figure)
    return Picture(
        figure,
        f"Left: a valley with condition number {condition_numbers[0]:.0f}, where descent "
        "converges slowly. "
        f"Right: the same data standardized, with condition number {condition_numbers[1]:.0f}; "
        "one step is enough.",
    )


def scaling_race(costs: dict[str, Array], least: float) -> Picture:
    figure, (axes,) = panels()
    plot_training_curves(axes, costs, least)
    axes.set(xlabel="step", ylabel="training cost (log scale)", yscale="log")
    axes.minorticks_off()
    legend(figure)
    summary = " and ".join(
        f"{history[-1]:.4f} with {name} features" for name, history in costs.items()
    )
    return Picture(figure, f"The final cost is {summary}. The minimum is {least:.4f}.")


class SineModel:
    """The model y = sin(wx), with true w = 3. Its squared error has many local minima."""

    def __init__(self, seed: int = 0) -> None:
        self.x = np.linspace(0, 6, 60)
        self.t = np.sin(3 * self.x) + np.random.default_rng(seed).normal(scale=0.15, size=60)

    def cost(self, w: Array) -> Array:
        """Return the cost at each frequency in `w`."""
        return 0.5 * np.mean((np.sin(np.outer(w, self.x)) - self.t) ** 2, axis=1)

    def slope(self, w: Array, rows: Array | slice = slice(None)) -> Array:
        """Return the gradient at each w (R,), over all examples or its mini-batch `rows` (R, m)."""
        x, t = self.x[rows], self.t[rows]
        angle = w[:, None] * x
        gradient: Array = np.mean((np.sin(angle) - t) * np.cos(angle) * x, axis=1)
        return gradient

    def descend(self, starts: Array, learning_rate: float, steps: int) -> Array:
        """Return the gradient descent iterates (steps + 1, R) from `starts` (R,)."""
        iterates = [starts]
        for _ in range(steps):
            iterates.append(iterates[-1] - learning_rate * self.slope(iterates[-1]))
        return np.array(iterates)

    def draw_cost(self, axes: Axes, low: float, high: float) -> None:
        w_grid = np.linspace(low, high, 300)
        axes.plot(w_grid, self.cost(w_grid), color=GREY)
        axes.set(xlabel="frequency w", ylabel="cost", xlim=(low, high), ylim=(-0.03, 0.7))


def bumpy_start() -> Explorer:
    sine_model, x_grid = SineModel(), np.linspace(0, 6, 300)
    figure, (left_axes, right_axes) = panels(2)
    sine_model.draw_cost(left_axes, 0, 6)
    path = points(left_axes, color=FIT, ms=4, mew=0, label="steps")
    start_marker = points(left_axes, color=INK, marker="s", ms=7, label="start")
    end_marker = points(left_axes, color=FIT, marker="D", ms=9, label="end")
    left_axes.set_title("The cost of y = sin(wx)")
    points(right_axes, sine_model.x, sine_model.t, ms=5, label="examples")
    (curve,) = right_axes.plot([], [], color=FIT, linewidth=1.5, label="fit at the end")
    right_axes.set(xlabel="x", ylabel="t", title="Data space", ylim=(-1.5, 1.5))
    legend(figure, 5)
    min_cost = sine_model.cost(np.linspace(2.9, 3.1, 201)).min()

    def update_figure(start: float) -> str:
        iterates = sine_model.descend(np.array([start]), 0.05, 150)[:, 0]
        costs = sine_model.cost(iterates)
        path.set_data(iterates, costs)
        start_marker.set_data(iterates[:1], costs[:1])
        end_marker.set_data(iterates[-1:], costs[-1:])
        curve.set_data(x_grid, np.sin(iterates[-1] * x_grid))
        return (
            f"From w = {start:g}, descent ends at w = {iterates[-1]:.2f}, with cost "
            f"{costs[-1]:.3f}. The minimum is {min_cost:.3f}."
        )

    start = Slider("start w", 0.5, 5.5, 0.1, value=2.6)
    cost_by_start = dict(zip(start.values, sine_model.cost(np.array(start.values))))
    grip = Grip("the start", left_axes, "start", at=lambda start: (start, cost_by_start[start]))
    return Explorer(
        figure,
        update_figure,
        [path, start_marker, end_marker, curve],
        grips=[grip],
        suggested=[{"start": 3.7}, {"start": 3.8}],
        start=start,
    )
