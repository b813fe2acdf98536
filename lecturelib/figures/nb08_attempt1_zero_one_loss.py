import math
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from .. import GradientDescent, Model, ZeroOne, datasets, fit
from ..arrays import Array
from ..drawing.boundaries import Regions
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip
from ..drawing.picture import Picture
from ..drawing.style import FIT, GREY, INK, STATUS_COLORS, class_points, legend, panels, points
from .nb07_linear_classifiers import INPUT_AXIS_LABELS, add_misclassification_markers

INPUT_SPACE_AXES: dict[str, Any] = {
    "xlim": (-3.8, 3.2),
    "ylim": (-2.8, 2.6),
    "aspect": "equal",
    **INPUT_AXIS_LABELS,
}
PARAMETER_LIMIT = 3.2  # the largest |w₂| and |b| in the cost maps
STEP_COUNT = 50


def compute_error_rates(X: Array, t: Array, W: Array, b: Any) -> Array:
    """Return the 0-1 cost of each classifier. W is (..., D), and b broadcasts to (...)."""
    return ZeroOne().value(W @ X.T + np.expand_dims(b, -1), t).mean(axis=-1)


def _compute_cost_grid(X: Array, t: Array, size: int) -> tuple[Array, Array, Array]:
    """Return w₂, b and the cost on a `size` × `size` grid, with w₁ = 1."""
    w2, b = np.meshgrid(*[np.linspace(-PARAMETER_LIMIT, PARAMETER_LIMIT, size)] * 2)
    return w2, b, compute_error_rates(X, t, np.stack([np.ones_like(w2), w2], axis=-1), b)


def _draw_cost_map(axes: Axes, costs: Array) -> AxesImage:
    axes.set(xlabel="$w_2$", ylabel="$b$")
    extent = (-PARAMETER_LIMIT, PARAMETER_LIMIT, -PARAMETER_LIMIT, PARAMETER_LIMIT)
    return axes.imshow(costs, origin="lower", extent=extent, aspect="auto", interpolation="nearest")


def running_data(X: Array, t: Array) -> Picture:
    figure, (axes,) = panels()
    axes.set(**INPUT_SPACE_AXES)
    class_points(axes, X, t)
    legend(figure)
    return Picture(
        figure,
        f"Two classes that overlap a little: {np.sum(t == 0)} examples of class 0 on the left, "
        f"and {np.sum(t == 1)} of class 1 on the right.",
    )


def _get_unit_vector(degrees: Any) -> Array:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _get_boundary_point(angle: float, b: float, distance: float) -> tuple[float, float]:
    """Return the boundary point at a signed `distance` from the one nearest to the origin."""
    w1, w2 = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return -b * w1 - distance * w2, -b * w2 + distance * w1


def boundary_and_staircase() -> Explorer:
    X, t = datasets.two_classes()
    figure, (left_axes, right_axes) = panels(2)
    left_axes.set(title="Input space", **INPUT_SPACE_AXES)
    regions = Regions(left_axes)
    data_markers = class_points(left_axes, X, t)
    error_markers = add_misclassification_markers(left_axes, 10)
    (cost_line,) = right_axes.plot(
        [], [], color=INK, lw=1.2, drawstyle="steps-mid", label="cost at your b"
    )
    current_marker = points(right_axes, color=FIT, marker="D", ms=7, label="your line")
    right_axes.set(xlim=(-93, 93), ylim=(0, 0.7), xticks=range(-90, 91, 45), title="The 0-1 cost")
    right_axes.set(xlabel="direction of w (degrees)", ylabel="fraction misclassified")
    legend(figure, 5)
    angles = np.linspace(-93, 93, 745)
    get_costs = cache(lambda b: compute_error_rates(X, t, _get_unit_vector(angles), b))

    def get_cost_grip_position(angle: int, b: float) -> tuple[float, float]:
        return angle, get_costs(b)[np.searchsorted(angles, angle)]

    def update_figure(angle: int, b: float) -> str:
        w = _get_unit_vector(angle)
        is_misclassified = ZeroOne().value(X @ w + b, t) > 0
        regions.show(w, b)
        error_markers.set_data(*X[is_misclassified].T)
        cost_line.set_data(angles, get_costs(b))
        current_marker.set_data([angle], [is_misclassified.mean()])
        return (
            f"{is_misclassified.sum()} of {len(t)} examples are misclassified: a cost of "
            f"{is_misclassified.mean():g}."
        )

    return Explorer(
        figure,
        update_figure,
        [*regions.artists, *data_markers, error_markers, cost_line, current_marker],
        grips=[
            Grip(
                "the line's direction",
                left_axes,
                "angle",
                at=lambda angle, b: _get_boundary_point(angle, b, 2),
            ),
            Grip(
                "the line's position",
                left_axes,
                "b",
                at=lambda angle, b: _get_boundary_point(angle, b, 0),
            ),
            Grip("your line on the cost curve", right_axes, "angle", at=get_cost_grip_position),
        ],
        suggested=[{"angle": -6, "b": 0.1}],
        angle=Slider("direction of w (°)", -90, 90, 2, value=-60),
        b=Slider("bias b", -1.5, 1.5, 0.05, value=0.0),
    )


def loss_against_score() -> Picture:
    figure, all_axes = panels(2, height=2.7, sharey=True)
    for target, axes in enumerate(all_axes):
        negative_loss, positive_loss = ZeroOne().value(np.array([-1.0, 1.0]), np.array(target))
        color = STATUS_COLORS[target]
        axes.plot(
            [-4, 0, np.nan, 0, 4],
            [negative_loss, negative_loss, np.nan, positive_loss, positive_loss],
            color=color,
        )
        axes.plot([0, 0], [0, 1], color=GREY, linestyle=":", linewidth=1)
        points(axes, [0], [negative_loss], marker="o", mfc="white", mec=color, mew=1.5, ms=7)
        points(axes, [0], [positive_loss], marker="o", color=color, ms=8)
        axes.set(xlabel="score z", title=f"Target t = {target}", yticks=[0, 1], ylim=(-0.15, 1.15))
    all_axes[0].set_ylabel("0-1 loss")
    return Picture(figure, "For either target, the loss is flat on both sides of a jump at z = 0.")


def terraces(X: Array, t: Array) -> Picture:
    figure, (placeholder, right_axes) = panels(2, height=3.7, gridspec_kw={"wspace": 0.18})
    placeholder.remove()
    left_axes: Any = figure.add_subplot(right_axes.get_gridspec()[0], projection="3d")  # type: ignore[index]
    left_axes.plot_surface(
        *_compute_cost_grid(X, t, 50), cmap="cividis", rcount=50, ccount=50, antialiased=False
    )
    left_axes.set(xlabel="$w_2$", ylabel="$b$", title="From the side")
    left_axes.set_zlabel("cost", labelpad=10)
    left_axes.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2], zticks=[0, 0.25, 0.5])
    left_axes.view_init(40, -25)
    left_axes.set_box_aspect((4, 4, 2), zoom=0.92)
    costs = _compute_cost_grid(X, t, 300)[2]
    figure.colorbar(_draw_cost_map(right_axes, costs), label="cost", ticks=np.unique(costs))
    right_axes.set_title("From above")
    return Picture(
        figure,
        f"The 0-1 cost of {len(t)} examples, with w₁ = 1: level plateaus, with straight edges and "
        f"steps of 1/{len(t)} between them.",
    )


def descent_on_a_plateau() -> Explorer:
    X, t = datasets.two_classes()
    figure, (map_axes, zoom_axes, history_axes) = panels(3, height=3.6)
    costs = _compute_cost_grid(X, t, 160)[2]
    figure.colorbar(
        _draw_cost_map(map_axes, costs),
        ticks=[0.1, 0.3, 0.5],
        location="top",
        label="The cost, with $w_1 = 1$",
    )
    start_marker = points(map_axes, marker="o", ms=14, mfc="none", mec=FIT, mew=2, label="start")
    current_marker = points(map_axes, color=FIT, marker="D", ms=7, mew=1, label="now")
    (local_cost_line,) = zoom_axes.plot([], [], color=INK, linewidth=1.2, drawstyle="steps-mid")
    origin_marker = points(zoom_axes, [0], [0], color=FIT, marker="D", ms=7)
    zoom_axes.set(xlim=(-0.1, 0.1), ylim=(-0.06, 0.06), title="Close up, along b")
    zoom_axes.set(xlabel="change in b", ylabel="change in cost", yticks=[-0.05, 0, 0.05])
    history_axes.axhline(
        costs.min(), color=GREY, linestyle="--", linewidth=1, label="lowest on the map"
    )
    (history_line,) = history_axes.plot([], [], color=FIT, label="cost so far")
    rate_label = history_axes.text(0.05, 0.92, "", transform=history_axes.transAxes)
    history_axes.set(
        xlim=(0, STEP_COUNT), ylim=(0, 0.7), xlabel="step", ylabel="cost", title="Training curve"
    )
    legend(figure)
    bias_offsets = np.linspace(-0.1, 0.1, 401)

    def update_figure(w2: float, b: float, learning_rate: float, step: int) -> str:
        descent = GradientDescent(learning_rate, step, start=([1, w2], b), warn=False)
        model = fit(X, t, loss=ZeroOne(), optimizer=descent)
        start_marker.set_data([w2], [b])
        current_marker.set_data([model.w[1]], [model.b])
        local_cost_line.set_data(
            bias_offsets, compute_error_rates(X, t, model.w, model.b + bias_offsets) - model.cost
        )
        history_line.set_data(model.history.step, model.history.cost)
        rate_label.set_text(f"α = {learning_rate:g}")
        distance = np.linalg.norm(np.append(model.w - [1, w2], model.b - b))
        return (
            f"By step {step} the parameters have moved a distance of {distance:g}. The cost was "
            f"{model.history.cost[0]:g} and is {model.cost:g}; the map reaches {costs.min():g}."
        )

    return Explorer(
        figure,
        update_figure,
        [start_marker, current_marker, local_cost_line, origin_marker, history_line, rate_label],
        grips=[Grip("the start", map_axes, "w2", "b")],
        suggested=[{"learning_rate": 0.001}, {"learning_rate": 1000}],
        w2=Slider("starting w₂", -3, 3, 0.1, value=-2.0),
        b=Slider("starting b", -3, 3, 0.1, value=1.0),
        learning_rate=Steps(
            "learning rate α", [0.001, 0.01, 0.1, 1, 10, 100, 1000], value=0.1, exact=True
        ),
        step=Slider("step", 0, STEP_COUNT, 1, value=STEP_COUNT, play=True),
    )


def fitted_boundaries(X: Array, t: Array, models: list[Model]) -> Picture:
    figure, all_axes = panels(len(models), height=3.4)
    results = []
    for axes, model in zip(all_axes, models):
        axes.set(title=f"loss={model.loss!r}", **INPUT_SPACE_AXES)
        Regions(axes).show(model.w, model.b - model.loss.threshold)
        class_points(axes, X, t)
        is_misclassified = model.predict(X) != t
        add_misclassification_markers(axes, 10).set_data(*X[is_misclassified].T)
        results.append(f"{is_misclassified.sum()} of {len(t)} with {model.loss!r}")
    legend(figure)
    return Picture(figure, f"Misclassified after descent: {', and '.join(results)}.")
