"""Contours of a cost over two parameters."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from .style import GREY


def cost_contours(
    axes: Axes,
    cost: Callable[[float, float], float],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    levels: Sequence[float],
    labelled: bool = True,
) -> None:
    """Draw static contours of `cost`, and set the axis limits to `x_range` and `y_range`."""
    xs, ys = np.linspace(*x_range, 70), np.linspace(*y_range, 70)
    costs = [[cost(x, y) for x in xs] for y in ys]
    contours = axes.contour(xs, ys, costs, levels=levels, colors=GREY, linewidths=1)
    if labelled:
        axes.clabel(contours, fmt="%g", colors="#555555")
    axes.set(xlim=x_range, ylim=y_range)
