"""The style of every figure. The background is opaque, so figures are legible in dark themes."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..arrays import Array

# The Okabe-Ito palette, which is color-blind-safe.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
)  # fmt: skip
INK, GREY = "#222222", "#8a8a8a"
STATUS_COLORS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
MARKERS = ("o", "^", "s", "D", "v", "P")
LINE_STYLES = ("-", "--", "-.", ":")
DATA, FIT, TRUTH = BLUE, RED, GREEN
PIXEL_RATIO = 2  # image pixels per CSS pixel, in each direction
SINGLE_PANEL_WIDTH_INCHES = 5.4  # fits a screen of 390 px at the MIN_SCALE of view.js
MULTI_PANEL_WIDTH_INCHES = 8.6  # a narrow screen stacks the panels

mpl.rcParams.update(
    {
        "figure.facecolor": "white",
        "font.size": 10,
        "axes.titlesize": 10.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.prop_cycle": f"cycler(color={list(STATUS_COLORS)})",
        "lines.linewidth": 2,
        "lines.markersize": 5,
        "legend.frameon": False,
        "image.cmap": "cividis",
    }
)


def panels(
    columns: int = 1, rows: int = 1, height: float = 3.5, **subplot_options: Any
) -> tuple[Figure, list[Axes]]:
    """Create a figure that fits a notebook's width. Return it and its axes in row-major order."""
    width = SINGLE_PANEL_WIDTH_INCHES if columns == 1 else MULTI_PANEL_WIDTH_INCHES
    figure = Figure((width, height), dpi=100 * PIXEL_RATIO, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **subplot_options).flat)


def legend(figure: Figure, columns: int = 4) -> None:
    """Add one legend for all axes below them, where it overlaps nothing and is never redrawn.

    `columns` is reduced until the legend fits the width of the figure.
    """
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
    figure_legend = figure.legend(
        entries.values(), entries, loc="outside lower center", ncols=columns
    )
    if columns > 1 and figure_legend.get_window_extent().width > figure.bbox.width:
        figure_legend.remove()
        legend(figure, columns - 1)


def points(axes: Axes, x: Any = (), y: Any = (), k: int = 0, **style: Any) -> Line2D:
    """Plot points with the color and marker of class `k`. Update them with `set_data`."""
    color = style.get("color", STATUS_COLORS[k])
    default_style: dict[str, Any] = {
        "color": color,
        "marker": MARKERS[k],
        "mec": tuple(0.4 * np.array(to_rgb(color))),  # contrasts with the shaded regions
        "mew": 0.7,
        "ms": 6,
    }
    style = default_style | style
    if style["marker"] in ("^", "v"):  # a triangle has less area than a circle of equal width
        style["ms"] *= 1.15
    return axes.plot(x, y, linestyle="none", **style)[0]


def class_points(axes: Axes, X: Array, t: Array, **style: Any) -> list[Line2D]:
    """Plot the rows of X (N, 2), with one color, marker and legend label per class in `t`."""
    return [
        points(
            axes,
            X[t == label, 0],
            X[t == label, 1],
            k,
            label=label if t.dtype.kind == "U" else f"t = {label:g}",
            **style,
        )
        for k, label in enumerate(np.unique(t))
    ]


def join_segments(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Join the segments from `starts` to `ends`, both (n, 2), into one NaN-separated line."""
    x, y = np.stack([starts, ends, np.full(np.shape(starts), np.nan)], axis=1).reshape(-1, 2).T
    return x, y
