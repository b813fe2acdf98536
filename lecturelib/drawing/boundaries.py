"""Decision boundaries and decision regions in a two-dimensional feature space."""

from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from ..arrays import Array
from .style import INK, STATUS_COLORS

REGION_ALPHA = 0.13


def clip_polygon(vertices: Array, w: Array, b: float) -> Array:
    """Clip the convex polygon `vertices` (n, 2) to the half-plane w·x + b ≥ 0."""
    z, clipped_vertices = vertices @ w + b, []
    for i in range(len(vertices)):
        if (z[i - 1] >= 0) != (z[i] >= 0):
            clipped_vertices.append(
                vertices[i - 1] + z[i - 1] / (z[i - 1] - z[i]) * (vertices[i] - vertices[i - 1])
            )
        if z[i] >= 0:
            clipped_vertices.append(vertices[i])
    return np.reshape(clipped_vertices, (-1, 2))


def get_axes_corners(axes: Axes) -> Array:
    """Return the four corners (4, 2) of `axes` in data coordinates."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def get_boundary_line(axes: Axes, w: Array, b: float) -> Array:
    """Return the x and y arrays of the line w·x + b = 0. They are empty if w = 0."""
    if not np.any(w):
        return np.zeros((2, 0))
    corners, normal = get_axes_corners(axes), w / np.hypot(*w)
    center, half_length = corners.mean(axis=0), np.hypot(*(corners[2] - corners[0]))
    midpoint = center - (w @ center + b) / np.hypot(*w) * normal
    endpoints: Array = midpoint + np.outer([-half_length, half_length], [-normal[1], normal[0]])
    return endpoints.T


def draw_decision_regions(
    axes: Axes, lower_left: Array, upper_right: Array, predict: Callable[[Array], Array], K: int = 2
) -> None:
    """Shade the K decision regions of any classifier within a rectangle.

    `predict` maps inputs (N, 2) to class indices. It is evaluated on a 250 × 250 grid, which is too
    slow for an explorer's frames.
    """
    x1, x2 = np.meshgrid(*np.linspace(lower_left, upper_right, 250).T)
    y = np.reshape(predict(np.column_stack([x1.ravel(), x2.ravel()])), x1.shape)
    for k, color in enumerate(STATUS_COLORS[:K]):
        mask = (y == k).astype(float)
        axes.contourf(x1, x2, mask, [0.5, 1.5], colors=[(color, REGION_ALPHA)])
        axes.contour(x1, x2, mask, [0.5], colors=INK, linewidths=1)


class Regions:
    """The K decision regions of a linear classifier, drawn as shaded polygons.

    Set the limits of `axes` first. In an explorer, list `artists` among the moving artists.
    """

    def __init__(self, axes: Axes, K: int = 2) -> None:
        self.axes = axes
        self.patches = [
            Polygon(
                np.zeros((0, 2)),
                facecolor=(color, REGION_ALPHA),
                edgecolor=INK,
                linewidth=1.2,
                zorder=0.5,
            )
            for color in STATUS_COLORS[:K]
        ]
        self.artists: list[Artist] = [axes.add_artist(patch) for patch in self.patches]

    def show(self, w: Array, b: float | Array) -> None:
        """Set the parameters: w (2,) and a scalar b, or W (K, 2) and b (K,) for K classes.

        A tie goes to class 1 for w (2,), and to the lowest class index for W (K, 2).
        """
        corners = get_axes_corners(self.axes)
        corners = 3 * corners - 2 * corners.mean(axis=0)  # moves the outer edges outside the axes
        is_binary = np.ndim(w) == 1
        W, B = (np.array([np.zeros(2), w]), np.array([0, b])) if is_binary else (w, np.asarray(b))
        for k, patch in enumerate(self.patches):
            region = corners
            for j in range(len(W)):
                is_tied = not np.any(W[k] - W[j]) and B[k] == B[j]
                is_tie_excluded = j > k if is_binary else j < k
                region = (
                    region[:0]
                    if is_tied and is_tie_excluded
                    else clip_polygon(region, W[k] - W[j], B[k] - B[j])
                )
            patch.set_xy(region)
