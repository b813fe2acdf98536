from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from .. import LogisticSquaredError, Model, Objective, datasets, sigmoid
from .._utils.formatting import format_number
from ..arrays import Array
from ..drawing.boundaries import Regions
from ..drawing.controls import Menu, Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import BLUE, FIT, GREY, INK, class_points, legend, panels, points
from ..drawing.weight_space import cost_contours

LOSS = LogisticSquaredError()
HIGHLIGHT_THRESHOLD = 0.02  # an example is circled if its |dL/dz| exceeds this


def logistic_function() -> Picture:
    figure, (left_axes, right_axes) = panels(2, height=3.1)
    z = np.linspace(-8, 8, 321)
    y = sigmoid(z)
    for level in (0, 0.5, 1):
        left_axes.axhline(level, color=GREY, linestyle=":", linewidth=1)
    left_axes.plot(z, y, color=BLUE)
    left_axes.set(xlabel="score z", ylabel=r"$y = \sigma(z)$", title="The logistic function")
    right_axes.plot(z, y * (1 - y), color=BLUE)
    right_axes.set(xlabel="score z", ylabel=r"$\sigma'(z)$", title="Its derivative")
    return Picture(
        figure,
        "σ rises from 0 to 1 and passes ½ at z = 0. Its derivative is ¼ there, and tends to 0 on "
        "both "
        "sides.",
    )


def two_attempts(X: Array, t: Array, attempt_2: Model, attempt_3: Model) -> Picture:
    figure, all_axes = panels(2, sharey=True)
    titles = "Attempt 2: $y = z$", r"Attempt 3: $y = \sigma(z)$"
    for axes, model, title in zip(all_axes, (attempt_2, attempt_3), titles):
        class_points(axes, X, t)
        axes.set(xlabel="$x_1$", xlim=(-4.5, 11.5), ylim=(-3, 3), title=title)
        Regions(axes).show(model.w, model.b - model.loss.threshold)
    all_axes[0].set_ylabel("$x_2$")
    legend(figure)
    error_counts = [np.sum(model.predict(X) != t) for model in (attempt_2, attempt_3)]
    return Picture(
        figure,
        f"With the far cluster, attempt 2 gets {error_counts[0]} examples wrong and attempt 3 gets "
        f"{error_counts[1]} wrong.",
    )


def loss_and_slope() -> Explorer:
    unit_grid, offsets = np.linspace(-1, 1, 401), np.array([-2.0, 2.0])
    figure, (left_axes, right_axes) = panels(2)
    (loss_line,) = left_axes.plot([], [], color=BLUE, label="attempt 3")
    (tangent,) = left_axes.plot([], [], color=FIT, linestyle="--", label="tangent")
    left_axes.set(xlabel="score z", ylabel=r"$\mathcal{L}$", xlim=(-10.5, 10.5), ylim=(-0.05, 0.6))
    left_axes.set_title("The loss of one example")
    right_axes.axhline(0, color=GREY, linewidth=1)
    (slope_line,) = right_axes.plot([], [], color=BLUE)
    right_axes.set(
        xlabel="score z", ylabel=r"$\mathrm{d}\mathcal{L} / \mathrm{d}z$", title="Its derivative"
    )
    right_axes.set(xlim=(-10.5, 10.5), ylim=(-0.17, 0.17))
    markers = [
        points(axes, color=FIT, marker="D", ms=8, label="your score")
        for axes in (left_axes, right_axes)
    ]
    legend(figure)

    def update_figure(z: float, target: str) -> str:
        t, score = np.array(float(target)), np.array(z)
        loss, slope = LOSS.value(score, t), LOSS.derivative(score, t)
        grid = max(abs(z), 0.5) * unit_grid  # the first frame must not answer the prediction
        loss_line.set_data(grid, LOSS.value(grid, t))
        slope_line.set_data(grid, LOSS.derivative(grid, t))
        tangent.set_data(z + offsets, loss + slope * offsets)
        for marker, value in zip(markers, (loss, slope)):
            marker.set_data([z], [value])
        return (
            f"At z = {format_number(z)} the prediction is y = {sigmoid(z):.5g}. With t = {target} "
            f"the loss is {loss:.3g} and its derivative is {slope:.3g}."
        )

    def bind_to_curve(curve: Callable[..., Array]) -> Callable[..., tuple[float, Array]]:
        return lambda z, target: (z, curve(z, float(target)))

    return Explorer(
        figure,
        update_figure,
        [loss_line, slope_line, tangent, *markers],
        grips=[
            Grip("the score, on the loss", left_axes, "z", at=bind_to_curve(LOSS.value)),
            Grip(
                "the score, on the derivative", right_axes, "z", at=bind_to_curve(LOSS.derivative)
            ),
        ],
        suggested=[{"z": -10}, {"z": 10, "target": "0"}],
        z=Slider("score z", -10, 10, 0.25, value=0),
        target=Menu("target t", ["1", "0"], value="1"),
    )


def compute_gradient_magnitude(error: Array) -> Array:
    """Return |dL/dz| of logistic squared error, given `error` = |y − t|."""
    squared_error = error * error
    magnitude: Array = squared_error - squared_error * error
    return magnitude


def run_descent_fast(
    X: Array,
    t: Array,
    gradient_magnitude: Callable[[Array], Array],
    start: Sequence[float],
    steps: int,
    lam: float = 0.0,
) -> Array:
    """Return the iterates (*w, b) of gradient descent from `start` and b = 0, with α = 1.

    `gradient_magnitude` maps |y − t| to |dL/dz|, and `lam` is the strength of an L2 penalty. This
    runs in every frame of a drag, so it minimizes NumPy calls and bypasses the loss classes.
    """
    # A @ parameters is the signed margin, which is positive for a correct prediction.
    A = np.column_stack([X, np.ones(len(X))]) * (2 * t - 1)[:, None]
    scaled_rows, ones, parameters = A / len(A), np.ones(len(A)), np.array([*start, 0.0])
    iterates, decay = [parameters], np.append(np.full(len(start), 1 - lam), 1)
    for _ in range(steps):
        step = gradient_magnitude(ones / (ones + np.exp(A.dot(parameters)))).dot(scaled_rows)
        parameters = (decay * parameters if lam else parameters) + step
        iterates.append(parameters)
    return np.array(iterates)


def descent_from_a_bad_start() -> Explorer:
    (X, t), step_count = datasets.two_classes(), 1400

    def compute_costs(path: Array) -> Array:
        """Return the cost at each iterate. A short `path` is fastest: it fits the CPU cache."""
        losses = LOSS.value(path[:, :2] @ X.T + path[:, 2:], t.astype(float))
        return np.asarray(losses.mean(axis=1))

    @lru_cache(8)
    def run_descent(start: tuple[float, float]) -> tuple[Array, Array]:
        path = run_descent_fast(X, t, compute_gradient_magnitude, start, step_count)
        return path, np.concatenate([compute_costs(chunk) for chunk in np.array_split(path, 10)])

    figure, (weight_axes, input_axes, history_axes) = panels(3, height=3.3)
    cost, levels = Objective(X, t, LOSS).cost, [0.05, 0.1, 0.2, 0.3, 0.4]
    cost_contours(weight_axes, lambda *w: cost(np.array(w), 0.0), (-13, 13), (-13, 13), levels)
    weight_axes.set(xlabel="$w_1$", ylabel="$w_2$", title="The cost at b = 0, and the path")
    (path_line,) = weight_axes.plot([], [], color=FIT)
    start_marker = points(weight_axes, color=INK, marker="s")
    current_marker = points(weight_axes, color=FIT, marker="D", ms=7)
    input_axes.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(-4, 4), ylim=(-3, 3), title="The boundary")
    regions, example_markers = Regions(input_axes), class_points(input_axes, X, t, ms=5)
    highlight_markers = points(
        input_axes, mfc="none", mec=INK, mew=1, ms=10, label=f"|dL/dz| above {HIGHLIGHT_THRESHOLD}"
    )
    history_axes.plot(
        run_descent((0, 0))[1], color=GREY, linestyle="--", linewidth=1.5, label="from zero"
    )
    (curve,) = history_axes.plot([], [], color=FIT, label="from your start")
    cost_marker = points(history_axes, color=FIT, marker="D", ms=7)
    history_axes.set(xlabel="step", ylabel="cost", xlim=(-40, step_count + 40), ylim=(0, 0.5))
    history_axes.set_title("The training curve")
    legend(figure, 5)

    def update_figure(start: tuple[float, float], step: int) -> str:
        path, costs = run_descent(start)
        w, b = path[step, :2], path[step, 2]
        z = X @ w + b
        is_highlighted = np.abs(LOSS.derivative(z, t)) > HIGHLIGHT_THRESHOLD
        path_line.set_data(*path[: step + 1, :2].T)
        start_marker.set_data(*path[:1, :2].T)
        current_marker.set_data(w[:1], w[1:])
        regions.show(w, b)
        highlight_markers.set_data(*X[is_highlighted].T)
        curve.set_data(np.arange(step + 1), costs[: step + 1])
        cost_marker.set_data([step], [costs[step]])
        low_cost_steps = np.flatnonzero(costs < 0.1)
        convergence_text = (
            f"is first below 0.1 at step {low_cost_steps[0]:,}"
            if len(low_cost_steps)
            else "stays above 0.1 throughout"
        )
        return (
            f"From w = ({start[0]:g}, {start[1]:g}) the cost {convergence_text}. At step {step:,} "
            f"it is {costs[step]:.3f}; of the {len(t)} examples, {np.sum((z >= 0) != t)} are "
            f"wrong and {is_highlighted.sum()} are circled."
        )

    snap_grid = np.linspace(-9, 9, 73)
    return Explorer(
        figure,
        update_figure,
        [
            path_line,
            start_marker,
            current_marker,
            *regions.artists,
            *example_markers,
            highlight_markers,
            curve,
            cost_marker,
        ],
        suggested=[{"start": (-4, -4)}, {"start": (8, 8)}, {"step": 300}],
        start=Point("start", weight_axes, (-8, -8), x=snap_grid, y=snap_grid),
        step=Slider("step", 0, step_count, 20, value=step_count, play=True),
    )


def cost_along_a_line(X: Array, t: Array, start: tuple[list[float], float], end: Model) -> Picture:
    objective, thetas = Objective(X, t, LOSS), np.linspace(0, 1, 101)
    line = np.linspace(np.append(*start), np.append(end.w, end.b), len(thetas))
    costs = np.array([objective.cost(parameters[:-1], parameters[-1]) for parameters in line])
    figure, (axes,) = panels()
    axes.plot(thetas, costs, color=BLUE, label="cost of attempt 3")
    axes.plot([0, 1], costs[[0, -1]], color=FIT, linestyle="--", marker="D", label="chord")
    axes.set(xlabel="θ: from the bad start (0) to the good fit (1)", ylabel="cost", ylim=(0, 0.5))
    axes.set_title("The cost along a straight line in weight space")
    legend(figure)
    return Picture(
        figure,
        f"The cost falls from {costs[0]:.3f} to {costs[-1]:.3f}. Half way it is still "
        f"{costs[50]:.3f}, where the chord is at {costs[[0, -1]].mean():.3f}.",
    )
