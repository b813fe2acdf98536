from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from .. import FeatureMap, datasets, separating_weights
from .._utils.formatting import format_value
from ..arrays import Array
from ..drawing.boundaries import (
    Regions,
    clip_polygon,
    draw_decision_regions,
    get_axes_corners,
    get_boundary_line,
)
from ..drawing.controls import Menu, Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.picture import Picture
from ..drawing.style import (
    FIT,
    GREEN,
    GREY,
    INK,
    STATUS_COLORS,
    class_points,
    join_segments,
    legend,
    panels,
    points,
)

UNIT_SQUARE_AXES: dict[str, Any] = {
    "xlim": (-0.6, 1.6),
    "ylim": (-0.6, 1.6),
    "aspect": "equal",
    "xticks": [0, 1],
    "yticks": [0, 1],
}
INPUT_AXIS_LABELS = {"xlabel": "$x_1$", "ylabel": "$x_2$"}
EMPTY_VERTICES = np.zeros((0, 2))


def add_misclassification_markers(axes: Axes, size: float) -> Line2D:
    """Add an empty set of ring markers, for the misclassified examples."""
    return points(axes, marker="o", ms=size, mfc="none", mec=FIT, mew=1.4, label="misclassified")


def _make_feasible_patch() -> Polygon:
    return Polygon(EMPTY_VERTICES, color=(GREEN, 0.35), hatch="//", linewidth=0, label="feasible")


class _WeightSpaceSlice:
    """A plane of weight space, with each example's constraint and the feasible region."""

    def __init__(self, axes: Axes, example_count: int) -> None:
        self.axes = axes
        self.infeasible_patches = [
            Polygon(EMPTY_VERTICES, color=(GREY, 0.25), linewidth=0) for _ in range(example_count)
        ]
        self.feasible_patch = _make_feasible_patch()
        self.lines = [axes.plot([], [], color=INK, linewidth=1.2)[0] for _ in range(example_count)]
        patches = [
            axes.add_patch(patch) for patch in (*self.infeasible_patches, self.feasible_patch)
        ]
        self.artists: list[Artist] = [*patches, *self.lines]

    def set_data(self, X: Array, t: Array, bias: float) -> bool:
        """Draw the constraints for scores X @ w + `bias`. Return whether any w is feasible."""
        region = corners = get_axes_corners(self.axes)
        for x, target, patch, line in zip(X, t, self.infeasible_patches, self.lines):
            sign = 2 * target - 1
            # For x = 0 the score equals the bias at every w, and z = 0 predicts class 1.
            offset = bias if x.any() or bias else 1.0
            patch.set_xy(clip_polygon(corners, -sign * x, -sign * offset))
            region = clip_polygon(region, sign * x, sign * offset)
            line.set_data(*get_boundary_line(self.axes, x, bias))
        self.feasible_patch.set_xy(region)
        return len(region) > 0


def _mark_misclassified(X: Array, t: Array, z: Array, error_markers: Line2D) -> str:
    """Move `error_markers` to the misclassified examples, and return the caption."""
    z = np.round(z, 10)  # so that −0.3 + 0.1 + 0.2 counts as 0
    is_misclassified = (z >= 0) != t
    error_markers.set_data(*X[is_misclassified].T)
    return (
        f"The scores are {format_value(z)}: {np.sum(~is_misclassified)} of {len(t)} examples are "
        "right."
    )


def half_spaces(X: Array, w: Array, b: float) -> Picture:
    figure, (axes,) = panels(height=3.9)
    axes.set(xlim=(-1, 5), ylim=(-1, 3.6), aspect="equal", **INPUT_AXIS_LABELS)
    Regions(axes).show(w, b)
    z = X @ w + b
    y = z >= 0
    for k in (0, 1):
        points(axes, X[y == k, 0], X[y == k, 1], k, ms=9, label=f"y = {k}")
    for x, score in zip(X, z):
        axes.annotate(f"z = {score:g}", x, xytext=(8, 3), textcoords="offset points")
    arrow_base = -b * w / (w @ w)
    axes.annotate(
        "", arrow_base + w, arrow_base, arrowprops={"arrowstyle": "-|>", "color": FIT, "lw": 2}
    )
    axes.annotate(
        "w", arrow_base + w, xytext=(3, 0), textcoords="offset points", color=FIT, weight="bold"
    )
    legend(figure)
    return Picture(
        figure,
        f"The boundary for w = {format_value(w)} and b = {b:g} is a straight line. The arrow w is "
        "at right angles to it, and points into the half-space of class 1.",
    )


def not_in_two_spaces() -> Explorer:
    x, t = datasets.gate("NOT")
    X = np.column_stack([np.ones(2), x])
    figure, (left_axes, right_axes) = panels(2, height=4.1)
    for axes in (left_axes, right_axes):
        axes.set(xlim=(-2.3, 2.3), ylim=(-2.3, 2.3), aspect="equal")
    left_axes.set(xlabel="dummy feature $x_0$", ylabel="$x_1$", title="Input space")
    right_axes.set(xlabel="$w_0$", ylabel="$w_1$", title="Weight space")
    regions = Regions(left_axes)
    data_markers = class_points(left_axes, X, t, ms=9)
    error_markers = add_misclassification_markers(left_axes, 16)
    origin = points(left_axes, [0], [0], color=INK, marker="P", ms=8)
    weight_slice = _WeightSpaceSlice(right_axes, 2)
    right_axes.text(0.05, 2.2, "z = 0 for $x_1 = 0$", rotation=90, va="top")
    right_axes.text(
        -2.2, 1.95, "z = 0 for $x_1 = 1$", rotation=-45, rotation_mode="anchor", va="top"
    )
    weight_slice.set_data(X, t, 0)
    current_marker = points(right_axes, color=FIT, marker="D", ms=8, label="your weights")
    legend(figure, 5)

    def update_figure(w0: float, w1: float) -> str:
        w = np.array([w0, w1])
        regions.show(w, 0)
        current_marker.set_data([w0], [w1])
        return _mark_misclassified(X, t, X @ w, error_markers)

    return Explorer(
        figure,
        update_figure,
        [*regions.artists, *data_markers, error_markers, origin, current_marker],
        grips=[
            Grip("the boundary", left_axes, "w0", "w1", at=lambda w0, w1: (-w1, w0)),
            Grip("your weights", right_axes, "w0", "w1"),
        ],
        suggested=[{"w0": 1, "w1": w1} for w1 in (-1, -1.5)] + [{"w0": 0}],
        w0=Slider("w₀ (the bias)", -2, 2, 0.05, value=1.0),
        w1=Slider("w₁", -2, 2, 0.05, value=0.5),
    )


def _get_axis_intercept(bias: float, weight: float) -> float:
    """Return where the boundary crosses a feature's axis, or 100 if it is parallel to it."""
    return -bias / weight if weight else 100.0


def gates_in_two_spaces() -> Explorer:
    X, _ = datasets.gate("AND")
    figure, (left_axes, right_axes) = panels(2, height=4.1)
    left_axes.set(title="Input space, where $x_0 = 1$", **UNIT_SQUARE_AXES, **INPUT_AXIS_LABELS)
    left_axes.set(xlim=(-0.6, 2.2), ylim=(-0.6, 2.2))
    for draw_line in (left_axes.axhline, left_axes.axvline):
        draw_line(0, color=GREY, linestyle=":", linewidth=1)
    right_axes.set(
        xlim=(-1.3, 3.3), ylim=(-1.3, 3.3), aspect="equal", xlabel="$w_1$", ylabel="$w_2$"
    )
    right_axes.set_title("Weight space, at your $w_0$")
    regions = Regions(left_axes)
    data_markers = [points(left_axes, k=k, ms=9, label=f"t = {k}") for k in (0, 1)]
    error_markers = add_misclassification_markers(left_axes, 16)
    weight_slice = _WeightSpaceSlice(right_axes, 4)
    current_marker = points(right_axes, color=FIT, marker="D", ms=8, label="your weights")
    legend(figure, 5)

    def update_figure(gate: str, w0: float, w1: float, w2: float) -> str:
        t, w = datasets.gate(gate)[1], np.array([w1, w2])
        for k, markers in enumerate(data_markers):
            markers.set_data(*X[t == k].T)
        regions.show(w, w0)
        current_marker.set_data([w1], [w2])
        feasibility = "has a" if weight_slice.set_data(X, t, w0) else "has no"
        return (
            f"{_mark_misclassified(X, t, X @ w + w0, error_markers)} For {gate}, this slice "
            f"{feasibility} feasible region."
        )

    return Explorer(
        figure,
        update_figure,
        [*regions.artists, *data_markers, error_markers, *weight_slice.artists, current_marker],
        grips=[
            Grip(
                "the boundary on x₁",
                left_axes,
                "w1",
                at=lambda w0, w1: (_get_axis_intercept(w0, w1), 0),
            ),
            Grip(
                "the boundary on x₂",
                left_axes,
                "w2",
                at=lambda w0, w2: (0, _get_axis_intercept(w0, w2)),
            ),
            Grip("your weights", right_axes, "w1", "w2"),
        ],
        suggested=[
            {"w1": 1},
            {"w0": -0.25},
            {"w0": 0},
            {"gate": "OR", "w0": -0.5},
            {"gate": "XOR", "w0": -0.5},
        ],
        gate=Menu("gate", ["AND", "OR", "XOR"], value="AND"),
        w0=Slider("w₀ (the bias)", -2.5, 1, 0.25, value=-1.5),
        w1=Slider("w₁", -1, 3, 0.05, value=2.0),
        w2=Slider("w₂", -1, 3, 0.05, value=1.0),
    )


def _clip_to_feasible(region: Array, X: Array, t: Array) -> Array:
    """Clip the polygon `region` to the weights that classify X correctly when b = −1."""
    for x, sign in zip(X, 2 * t - 1):
        region = clip_polygon(region, sign * x, -sign - 1e-6)  # a strict inequality
    return region


def place_examples() -> Explorer:
    figure, (left_axes, right_axes) = panels(2, height=4.1)
    left_axes.set(
        xlim=(-1.2, 3.2), ylim=(-1.2, 3.2), aspect="equal", title="Input space", **INPUT_AXIS_LABELS
    )
    right_axes.set(
        xlim=(-1.5, 2.5), ylim=(-1.5, 2.5), aspect="equal", xlabel="$w_1$", ylabel="$w_2$"
    )
    right_axes.set_title("Weight space, at $w_0 = -1$")
    (boundary_line,) = left_axes.plot([], [], color=FIT, linewidth=1.5, label="one solution")
    data_markers = [points(left_axes, k=k, ms=8, label=f"t = {k}") for k in (0, 1)]
    left_axes.annotate("fixed", (0, 0), xytext=(0, -15), textcoords="offset points", ha="center")
    feasible_patch = _make_feasible_patch()
    right_axes.add_patch(feasible_patch)
    lines = [
        right_axes.plot([], [], "-" if k else "--", color=STATUS_COLORS[k], lw=1.3)[0]
        for k in (0, 1)
    ]
    solution_marker = points(right_axes, color=FIT, marker="D", ms=6)
    legend(figure)

    def update_figure(negative: Array, positive: Array) -> str:
        classes = [np.vstack([[0, 0], negative]), positive]
        X, t = np.vstack(classes), np.repeat([0, 1], [len(examples) for examples in classes])
        for markers, line, examples in zip(data_markers, lines, classes):
            markers.set_data(*examples.T)
            endpoints = np.reshape(
                [get_boundary_line(right_axes, x, -1) for x in examples if x.any()], (-1, 2, 2)
            )
            line.set_data(*join_segments(endpoints[:, :, 0], endpoints[:, :, 1]))
        visible_region, full_region = (
            _clip_to_feasible(zoom * get_axes_corners(right_axes), X, t) for zoom in (1, 10_000)
        )
        feasible_patch.set_xy(visible_region)
        prefix = f"With {np.sum(t == 0)} negative and {np.sum(t == 1)} positive, the examples are"
        if not len(full_region):
            boundary_line.set_data([], [])
            solution_marker.set_data([], [])
            return f"{prefix} not separable: the feasible region is empty."
        w = (visible_region if len(visible_region) else full_region).mean(axis=0)
        boundary_line.set_data(*get_boundary_line(left_axes, w, -1))
        solution_marker.set_data(w[:1], w[1:])
        if not len(visible_region):
            return f"{prefix} separable, but only by weights beyond the edge of the panel."
        w1, w2 = visible_region.T
        area = abs(w1 @ np.roll(w2, 1) - w2 @ np.roll(w1, 1)) / 2
        return f"{prefix} separable. The feasible region in view has an area of {area:.2g}."

    negative_points = [(1.0, 0.0), (-0.2, 0.8)]
    return Explorer(
        figure,
        update_figure,
        [feasible_patch, *lines, boundary_line, *data_markers, solution_marker],
        suggested=[
            {"negative": [*negative_points, (1.7, 1.9)]},
            {"negative": [*negative_points, (-0.5, -0.5)]},
        ],
        negative=Points("negative example", left_axes, negative_points, most=10),
        positive=Points("positive example", left_axes, [(2.6, 1.2), (0.8, 2.6)], most=10),
    )


def curved_boundary(
    X: Array, t: Array, features: Callable[[Array], Array], predict: Callable[[Array], Array]
) -> Picture:
    """`features` maps inputs (N, 2) to features (N, 2), and `predict` maps those to 0 or 1."""
    figure, (left_axes, right_axes) = panels(2, height=3.9)
    left_axes.set(title="Input space", **INPUT_AXIS_LABELS)
    right_axes.set(title="Feature space", xlabel=r"$\psi_1$", ylabel=r"$\psi_2$")
    views = [
        (left_axes, X, 0.7, lambda inputs: predict(features(inputs))),
        (right_axes, features(X), 0.25, predict),
    ]
    for axes, examples, margin, classify in views:
        draw_decision_regions(
            axes, examples.min(axis=0) - margin, examples.max(axis=0) + margin, classify
        )
        class_points(axes, examples, t, ms=9 if len(t) < 10 else 6)
        axes.set_aspect("equal")
    legend(figure)
    return Picture(
        figure,
        f"One classifier, seen in input space and in feature space. It gets "
        f"{np.sum(predict(features(X)) == t)} of the {len(t)} examples right.",
    )


def _plot_separation(axes: Axes, X: Array, t: Array, **style: Any) -> str:
    """Plot the examples and a separating boundary, if any. Return "separable" or its negation."""
    class_points(axes, X, t, **style)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    solution = separating_weights(X, t)
    if solution is None:
        return "not separable"
    Regions(axes).show(*solution)
    return "separable"


def xor_before_and_after(features: FeatureMap) -> Picture:
    X, t = datasets.gate("XOR")
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    left_axes.set(title="The inputs", **UNIT_SQUARE_AXES, **INPUT_AXIS_LABELS)
    for k in (0, 1):
        left_axes.plot(*X[t == k].T, color=GREY, linestyle="--", linewidth=1)
    right_axes.set(xlim=(-0.1, 1.2), ylim=(-0.1, 1.2), aspect="equal", title="Their features")
    right_axes.set(xlabel=r"$\psi_1$: RBF at (0, 0)", ylabel=r"$\psi_2$: RBF at (1, 1)")
    input_separability = _plot_separation(left_axes, X, t, ms=9)
    feature_separability = _plot_separation(right_axes, features(X), t, ms=9)
    y_offsets = {"(0, 0)": 8, "(0, 1)\n(1, 0)": -30, "(1, 1)": 8}  # offset away from the boundary
    for (name, y_offset), position in zip(y_offsets.items(), features(X)[[0, 1, 3]]):
        right_axes.annotate(name, position, xytext=(-14, y_offset), textcoords="offset points")
    legend(figure)
    return Picture(
        figure,
        f"XOR is {input_separability} in its inputs, and {feature_separability} in the two "
        "features.",
    )


def penguin_species(penguins: datasets.Table) -> Picture:
    figure, all_axes = panels(2)
    clauses = []
    for axes, species, columns in zip(all_axes, ["Gentoo", "Chinstrap"], [[1, 2], [0, 2]]):
        t = (penguins["species"] == species).astype(int)
        clauses.append(f"{species} is {_plot_separation(axes, penguins.X[:, columns], t, ms=5)}")
        x_label, y_label = (
            penguins.feature_names[j].replace("_mm", " (mm)").replace("_", " ") for j in columns
        )
        axes.set(xlabel=x_label, ylabel=y_label, title=f"t = 1 for {species}")
    legend(figure)
    return Picture(figure, f"On the measurements shown, {' and '.join(clauses)} from the rest.")
