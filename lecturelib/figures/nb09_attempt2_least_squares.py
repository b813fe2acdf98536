from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import LabelSquaredError, Model, datasets, fit
from .._utils.formatting import format_value
from ..arrays import Array
from ..drawing.boundaries import Regions, draw_decision_regions, get_boundary_line
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip
from ..drawing.picture import Picture
from ..drawing.style import FIT, GREY, INK, LINE_STYLES, STATUS_COLORS, class_points, legend, panels

LOSS = LabelSquaredError()
CLASS_1_CENTER = np.array([1.3, 0.4])  # in `datasets.two_classes`


def make_far_cluster_data(distance: float = 8.0, N: int = 20, seed: int = 0) -> tuple[Array, Array]:
    """Return `datasets.two_classes`, followed by N distant examples of class 1."""
    X, t = datasets.two_classes(seed=seed)
    X_far, t_far = datasets.far_cluster(distance, N, seed)
    return np.vstack([X, X_far]), np.append(t, t_far)


def count_errors(model: Model, X: Array, t: Array) -> int:
    return int(np.sum(model.predict(X) != t))


def _set_class_points(class_markers: list[Line2D], X: Array, t: Array) -> None:
    for k, markers in enumerate(class_markers):
        markers.set_data(*X[t == k].T)


def _plot_targets(axes: Axes, x: Array, t: Array) -> list[Line2D]:
    """Plot the targets against one feature, and the decision threshold."""
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1.5, label="threshold ½")
    return class_points(axes, np.column_stack([x, t]), t)


def regression_on_labels(x: Array, targets: Array, X: Array, t: Array) -> Picture:
    one_feature_model, model = fit(x, targets, loss=LOSS), fit(X, t, loss=LOSS)
    figure, (left_axes, right_axes) = panels(2)
    endpoints = np.array([x.min() - 0.5, x.max() + 0.5])
    left_axes.plot(endpoints, one_feature_model.scores(endpoints), color=FIT, label="score z")
    _plot_targets(left_axes, x, targets)
    boundary_x = (0.5 - one_feature_model.b) / one_feature_model.w[0]
    left_axes.axvline(boundary_x, color=INK, linewidth=1.2, label="boundary")
    left_axes.set(xlabel="$x$", ylabel="target t and score z", title="Four examples, one feature")

    class_points(right_axes, X, t)
    right_axes.set(
        xlabel="$x_1$", ylabel="$x_2$", xlim=(-4, 4), ylim=(-3, 3), title="The running example"
    )
    Regions(right_axes).show(model.w, model.b - 0.5)
    for level in (0, 1):
        line = get_boundary_line(right_axes, model.w, model.b - level)
        right_axes.plot(*line, color=FIT, linestyle="--", linewidth=1.2, label="z = 0 and z = 1")
    legend(figure, 6)
    return Picture(
        figure,
        f"Left: the score crosses ½ at x = {boundary_x:.1f}. Right: the boundary z = ½ gets "
        f"{count_errors(model, X, t)} of the {len(t)} examples wrong.",
    )


def painted(X: Array, t: Array, predict: Callable[[Array], Array]) -> Picture:
    """Plot the examples and the regions of `predict`, which maps (N, 2) to class indices."""
    figure, (axes,) = panels()
    draw_decision_regions(
        axes, X.min(axis=0) - 0.7, X.max(axis=0) + 0.7, predict, len(np.unique(t))
    )
    class_points(axes, X, t)
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    legend(figure)
    error_count = np.sum(predict(X) != t)
    return Picture(figure, f"With these regions, {error_count} of the {len(t)} examples are wrong.")


def loss_against_score() -> Picture:
    figure, (axes,) = panels()
    z = np.linspace(-2, 4, 601)
    axes.axvspan(
        0.5, 4, color=STATUS_COLORS[1], alpha=0.13, linewidth=0, label="classified correctly"
    )
    axes.plot(z, z < 0.5, color=INK, linestyle="--", linewidth=1.5, label="0-1 loss")
    axes.plot(z, LOSS.value(z, np.ones_like(z)), color=FIT, label="squared error")
    axes.set(xlabel="score z", ylabel="loss", xlim=(-2, 4), title="One example with t = 1")
    legend(figure)
    return Picture(
        figure, "The 0-1 loss stays at zero from z = ½ on. Squared error rises again after z = 1."
    )


def move_the_cluster() -> Explorer:
    X, t = datasets.two_classes()
    baseline_model, endpoints = fit(X, t, loss=LOSS), np.array([[-4.5, 0], [19.5, 0]])
    figure, (left_axes, right_axes) = panels(2)
    left_axes.set(
        xlabel="$x_1$", ylabel="$x_2$", xlim=endpoints[:, 0], ylim=(-3, 3), title="The boundary"
    )
    regions, example_markers = Regions(left_axes), class_points(left_axes, X, t)
    baseline_style: dict[str, Any] = {
        "color": INK,
        "linestyle": "--",
        "linewidth": 1.2,
        "label": "fit without the cluster",
    }
    left_axes.plot(
        *get_boundary_line(left_axes, baseline_model.w, baseline_model.b - 0.5), **baseline_style
    )
    right_axes.plot(endpoints[:, 0], baseline_model.scores(endpoints), **baseline_style)
    (line,) = right_axes.plot([], [], color=FIT, label="score z with the cluster")
    target_markers = _plot_targets(right_axes, X[:, 0], t)
    right_axes.set(
        xlabel="$x_1$", ylabel="target t and score z", xlim=endpoints[:, 0], ylim=(-0.8, 3.5)
    )
    right_axes.set_title("The score along $x_2 = 0$")
    legend(figure, 5)

    def update_figure(distance: float, N: int, y_offset: float) -> str:
        X_all, t_all = make_far_cluster_data(distance, N)
        X_all[len(t) :, 1] += y_offset
        model = fit(X_all, t_all, loss=LOSS)
        regions.show(model.w, model.b - 0.5)
        _set_class_points(example_markers, X_all, t_all)
        _set_class_points(target_markers, np.column_stack([X_all[:, 0], t_all]), t_all)
        line.set_data(endpoints[:, 0], model.scores(endpoints))
        return (
            f"With a cluster of {N} at {format_value(CLASS_1_CENTER + [distance, y_offset])}, the "
            f"fit gets {count_errors(model, X, t)} of the original {len(t)} examples wrong. "
            "Without it, "
            f"{count_errors(baseline_model, X, t)}."
        )

    def get_cluster_center(distance: float, y_offset: float) -> Array:
        return CLASS_1_CENTER + [distance, y_offset]

    return Explorer(
        figure,
        update_figure,
        [*regions.artists, *example_markers, *target_markers, line],
        grips=[Grip("the cluster", left_axes, "distance", "y_offset", at=get_cluster_center)],
        suggested=[{"distance": 8}, {"distance": 16, "N": 2}, {"distance": 16, "N": 1}],
        distance=Slider("distance", 0, 16, 0.2, value=0),
        y_offset=Slider("vertical offset", -1.8, 1.2, 0.1, value=0),
        N=Steps("examples in cluster", [1, 2, 5, 10, 20, 40], value=20),
    )


def slide_into_line() -> Explorer:
    figure, (left_axes, right_axes) = panels(2)
    left_axes.set(
        xlabel="$x_1$", ylabel="$x_2$", xlim=(-7, 7), ylim=(-3, 7), title="Decision regions"
    )
    regions = Regions(left_axes, 3)
    example_markers = class_points(left_axes, *datasets.three_in_a_row())
    (slice_line,) = left_axes.plot(
        [], [], color=GREY, linestyle=":", linewidth=1.5, label="the slice"
    )
    lines = [
        right_axes.plot([], [], color=STATUS_COLORS[k], linestyle=LINE_STYLES[k])[0]
        for k in range(3)
    ]
    score_labels = [
        right_axes.text(0, 0, label, ha="center", va="bottom") for label in ("z₀", "z₁", "z₂")
    ]
    right_axes.set(xlabel="$x_1$", ylabel="score", xlim=(-7, 7), ylim=(-1, 1.4))
    right_axes.set_title("The three scores along the slice")
    legend(figure)

    def update_figure(y_offset: float) -> str:
        X, t = datasets.three_in_a_row(bend=y_offset)
        model, endpoints = fit(X, t, loss=LOSS), np.array([[-7, y_offset], [7, y_offset]])
        regions.show(model.w, model.b)
        _set_class_points(example_markers, X, t)
        slice_line.set_data(*endpoints.T)
        for line, z in zip(lines, model.scores(endpoints).T):
            line.set_data(endpoints[:, 0], z)
        for k, (label, x1) in enumerate(zip(score_labels, (6.0, 6.0, -6.0))):
            label.set_position((x1, model.scores([[x1, y_offset]])[0, k] + 0.08))
        correct_counts = [np.sum(model.predict(X[t == k]) == k) for k in range(3)]
        return (
            f"With the middle class offset by {y_offset:g}, the fit gets {correct_counts[0]}, "
            f"{correct_counts[1]} and {correct_counts[2]} examples right in classes 0, 1 and 2, "
            f"out of {len(t) // 3} each."
        )

    animated_artists = [*regions.artists, *example_markers, slice_line, *lines, *score_labels]
    grip = Grip("the middle class", left_axes, "y_offset", at=lambda y_offset: (0, y_offset))
    y_offset = Slider("offset of class 1", 0, 4, 0.1, value=4)
    return Explorer(
        figure,
        update_figure,
        animated_artists,
        grips=[grip],
        suggested=[{"y_offset": 0}],
        y_offset=y_offset,
    )


def penguin_regions(X: Array, species: Array, model: Model) -> Picture:
    figure, (axes,) = panels()
    class_points(axes, X, species)
    axes.set(
        xlabel="flipper length (mm)", ylabel="bill length (mm)", xlim=(168, 235), ylim=(30, 62)
    )
    Regions(axes, 3).show(model.w, model.b)
    legend(figure)
    return Picture(
        figure,
        f"The three species form a triangle, and each gets a region. The fit gets "
        f"{count_errors(model, X, species)} of these {len(X)} training penguins wrong.",
    )
