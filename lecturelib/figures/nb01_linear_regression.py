from typing import Any

import numpy as np

from .. import Model, Objective, datasets, fit, rms_error
from .._utils.formatting import format_number, format_value
from ..arrays import Array
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import (
    DATA,
    FIT,
    GREY,
    INK,
    TRUTH,
    class_points,
    join_segments,
    legend,
    panels,
    points,
)
from ..drawing.weight_space import cost_contours


def line_and_plane() -> Picture:
    figure, (left_axes, placeholder) = panels(2)
    x, t = datasets.line()
    points(left_axes, x, t, label="examples")
    left_axes.plot(x, fit(x, t).predict(x), color=FIT, label="predictions")
    left_axes.set(xlabel="x", ylabel="t", title="One feature: y = wx + b")

    placeholder.remove()
    right_axes: Any = figure.add_subplot(left_axes.get_gridspec()[1], projection="3d")  # type: ignore[index]
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (30, 2))
    right_axes.scatter(*X.T, X @ [1.0, 0.6] + rng.normal(scale=0.25, size=30), color=DATA, s=14)
    x1, x2 = np.meshgrid(np.linspace(-1, 1, 7), np.linspace(-1, 1, 7))
    right_axes.plot_wireframe(x1, x2, x1 + 0.6 * x2, color=FIT, linewidth=0.8)
    right_axes.set(xlabel="x₁", ylabel="x₂", zlabel="t", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    right_axes.set(zticks=[-1, 0, 1], title="Two features: y = w₁x₁ + w₂x₂ + b")
    right_axes.view_init(20, -110)
    legend(figure)
    return Picture(figure, "A linear model is a line over one feature, and a plane over two.")


def fit_by_hand() -> Explorer:
    x, t = datasets.line()
    objective, best_model = Objective(x[:, None], t), fit(x, t)
    figure, (left_axes, right_axes) = panels(2)
    (residuals,) = left_axes.plot([], [], color=GREY, linewidth=1, zorder=1, label="residuals")
    data_markers = points(left_axes, x, t, label="examples")
    (line,) = left_axes.plot([], [], color=FIT, label="your line")
    left_axes.set(xlabel="x", ylabel="t", title="Data space", xlim=(-1.2, 3.2), ylim=(-3, 7))
    cost_contours(
        right_axes,
        lambda w, b: objective.cost(np.array([w]), b),
        (-1.1, 4.1),
        (-2.1, 4.1),
        levels=[0.2, 0.6, 1.5, 3, 6, 12],
    )
    points(
        right_axes, best_model.w, [best_model.b], color=INK, marker="*", ms=11, label="least cost"
    )
    current_marker = points(right_axes, color=FIT, marker="D", ms=8, label="your (w, b)")
    right_axes.set(xlabel="weight w", ylabel="bias b", title="Weight space: contours of the cost")
    legend(figure, 5)

    def update_figure(w: float, b: float) -> str:
        endpoints = np.array(left_axes.get_xlim())
        line.set_data(endpoints, w * endpoints + b)
        residuals.set_data(*join_segments(np.column_stack([x, t]), np.column_stack([x, w * x + b])))
        current_marker.set_data([w], [b])
        return (
            f"The line with w = {format_number(w)} and b = {format_number(b)} has cost "
            f"{objective.cost(np.array([w]), b):.3f}. The least possible is {best_model.cost:.3f}."
        )

    return Explorer(
        figure,
        update_figure,
        [residuals, data_markers, line, current_marker],
        grips=[
            Grip("the line's height", left_axes, "b", at=lambda b: (0, b)),
            Grip("the line's slope", left_axes, "w", at=lambda w, b: (2, 2 * w + b)),
            Grip("your (w, b)", right_axes, "w", "b"),
        ],
        suggested=[{"w": 1.5, "b": 1.0}],
        w=Slider("weight w", -1, 4, 0.05, value=0.5),
        b=Slider("bias b", -2, 4, 0.05, value=-0.5),
    )


def make_collinear_data(difference: float, seed: int = 0) -> tuple[Array, Array]:
    """Return two features that differ by about `difference`, and 30 noisy samples of their sum."""
    rng = np.random.default_rng(seed)
    x1, perturbation = rng.normal(size=(2, 40))
    X = np.column_stack([x1, x1 + difference * perturbation])
    return X, X.sum(axis=1, keepdims=True) + rng.normal(scale=0.5, size=(40, 30))


def collinear_features() -> Explorer:
    figure, (left_axes, right_axes) = panels(2)
    data_markers = points(left_axes)
    left_axes.set(xlabel="feature x₁", ylabel="feature x₂", xlim=(-3, 3), ylim=(-4, 4))
    left_axes.set_title("The two features")
    (contours,) = right_axes.plot([], [], color=GREY, linewidth=1, label="equal cost")
    fit_markers = points(right_axes, color=FIT, marker="D", ms=5, label="30 fits")
    true_marker = points(  # unfilled, because the fits coincide with it when difference is 0
        right_axes,
        [1],
        [1],
        marker="*",
        ms=22,
        mfc="none",
        mec=TRUTH,
        mew=1.5,
        label="true weights",
    )
    user_marker = points(right_axes, color=INK, marker="s", ms=7, label="your weights")
    right_axes.set(xlabel="w₁", ylabel="w₂", title="Weight space", xlim=(-5, 7), ylim=(-5, 7))
    legend(figure)
    angles = np.append(np.linspace(0, 2 * np.pi, 200), np.nan)
    circles = np.hstack([r * np.array([np.cos(angles), np.sin(angles)]) for r in (0.7, 1.6, 2.8)])

    def update_figure(difference: float, w: tuple[float, float]) -> str:
        X, T = make_collinear_data(difference)
        model = fit(X, T)
        data_markers.set_data(*X.T)
        fit_markers.set_data(*model.w.T)
        user_marker.set_data([w[0]], [w[1]])
        costs = [0.5 * np.mean((y[:, None] - T) ** 2) for y in (X @ w, X.sum(axis=1))]
        eigenvalues, eigenvectors = np.linalg.eigh(np.cov(X.T))
        contours.set_data(*(1 + eigenvectors / np.sqrt(np.maximum(eigenvalues, 1e-5)) @ circles))
        mean_absolute_error = np.abs(model.predict(X) - X.sum(axis=1, keepdims=True)).mean()
        weight_summary = (
            f"w₁ ranges from {model.w[:, 0].min():.1f} to {model.w[:, 0].max():.1f} over the fits"
            if difference
            else "all weights with the right sum tie, and the library picks the one of minimum norm"
        )
        return (
            f"At a difference of {difference:g}, {weight_summary}. Predictions differ from the "
            f"truth by "
            f"{mean_absolute_error:.2f} on average. Your weights ({format_number(w[0])}, "
            f"{format_number(w[1])}) cost {costs[0]:.2f}, and the true ones {costs[1]:.2f}."
        )

    differences = [0, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1]
    difference_control = Steps("difference", differences, value=1, exact=True)
    weight_handle = Point("your weights", right_axes, (-4, 6))
    return Explorer(
        figure,
        update_figure,
        [data_markers, contours, true_marker, fit_markers, user_marker],
        suggested=[{"difference": 0.05, "w": w} for w in [(-4, 6), (1, 1), (3, -1), (3, 3)]]
        + [{"difference": 0}],
        difference=difference_control,
        w=weight_handle,
    )


def penguin_fits(penguins: datasets.Table, model: Model) -> Picture:
    depth, t, species = penguins["bill_depth_mm"], penguins.t, penguins["species"]
    y, depth_model = model.predict(penguins.X), fit(depth, t)
    figure, (left_axes, right_axes) = panels(2)
    class_points(left_axes, np.column_stack([depth, t]), species, ms=5)
    left_axes.plot(
        np.sort(depth), depth_model.predict(np.sort(depth)), color=FIT, label="fit to all species"
    )
    left_axes.set(xlabel="bill depth (mm)", ylabel="body mass (g)", title="Bill depth alone")
    class_points(right_axes, np.column_stack([y, t]), species, ms=5)
    right_axes.axline((4000, 4000), slope=1, color=INK, linestyle="--", linewidth=1, label="y = t")
    right_axes.set(
        xlabel="predicted mass y (g)", ylabel="body mass (g)", title="All three features"
    )
    legend(figure, 5)
    return Picture(
        figure,
        f"Left: the line on bill depth alone falls by {-depth_model.w[0]:.1f} g per mm. Right: "
        "with all three features the root mean squared error is "
        f"{rms_error(y, t):.0f} g.",
    )


def projection() -> Explorer:
    figure, (axes,) = panels(height=4.8)
    axes.set(xlabel="example 1", ylabel="example 2", aspect="equal")
    axes.set(xlim=(-4.4, 4.4), ylim=(-4.4, 4.4))
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.axvline(0, color=GREY, linewidth=0.6)
    (span_line,) = axes.plot([], [], color=GREY, linewidth=1.2, label="all predictions wa")
    (arrow,) = axes.plot([], [], "-s", color=INK, markevery=[1], label="the column a")
    (residual_line,) = axes.plot([], [], "--", color=FIT, linewidth=1.5, label="residual")
    target_marker = points(axes, ms=9, label="targets t")
    projection_marker = points(axes, color=FIT, marker="D", ms=7, label="best predictions y")
    legend(figure, 3)

    def update_figure(targets: tuple[float, float], column: tuple[float, float]) -> str:
        t, a = np.array(targets), np.array(column)
        w = np.linalg.lstsq(a[:, None], t)[0][0]
        y = w * a
        span_line.set_data(*np.outer(a / (np.linalg.norm(a) or 1), [-9, 9]))
        arrow.set_data(*np.outer(a, [0, 1]))
        residual_line.set_data(*np.column_stack([t, y]))
        target_marker.set_data(*t[:, None])
        projection_marker.set_data(*y[:, None])
        if not a.any():
            return "The column is all zeros, so every weight predicts (0, 0), and they all tie."
        summary = f"The best weight is {format_number(w, 3)}, so y = {format_value(tuple(y), 3)}."
        if np.allclose(y, t):
            return f"{summary} The targets lie on the line, and the fit is perfect."
        return (
            f"{summary} The residual has length {np.linalg.norm(y - t):.2f}, and its dot product "
            f"with the column is {format_number(a @ (y - t))}."
        )

    snap_grid = np.linspace(-3, 3, 61)  # keeps the projection within the axis limits
    return Explorer(
        figure,
        update_figure,
        [span_line, arrow, residual_line, target_marker, projection_marker],
        suggested=[{"column": (3, 1)}, {"column": (3, 1), "targets": (-1, 2)}],
        targets=Point("the targets", axes, (2, 3), x=snap_grid, y=snap_grid),
        column=Point("the column", axes, (1.5, 0.5), x=snap_grid, y=snap_grid),
    )
