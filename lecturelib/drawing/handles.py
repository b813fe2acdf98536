"""Draggable inputs of an explorer. `update` draws the object, and view.js overlays a ring on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..arrays import Array
from ..errors import LecturelibError
from .controls import Control


@dataclass
class Handle(Control):
    """A control whose setting is one or more points in the data coordinates of `axes`.

    `x` and `y` are the increasing values that a drag snaps to. Each defaults to 100 or 200 round
    numbers within the axis limits. A single value, as in x=[2], fixes that coordinate.
    """

    axes: Axes
    value: Any
    x: Any = field(default=None, kw_only=True)
    y: Any = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        self.x, self.y = (
            _make_snap_grid(self.x, self.axes.get_xlim()),
            _make_snap_grid(self.y, self.axes.get_ylim()),
        )
        self.value = self.parse_value(self.value)
        for axis_name, grid, initial_values in zip(
            "xy", (self.x, self.y), np.reshape(self.value, (-1, 2)).T
        ):
            if np.any((initial_values < grid[0] - 1e-9) | (initial_values > grid[-1] + 1e-9)):
                raise LecturelibError(
                    f"Handle '{self.label}' has initial {axis_name} values "
                    f"{initial_values.tolist()}, outside the range {grid[0]:g} to {grid[-1]:g}. "
                    f"Widen the axis limits, or pass {axis_name}=."
                )

    def can_select(self, value: Any) -> bool:
        """Each coordinate must be on the snap grid, or be that of an initial point."""
        positions, initial_positions = np.reshape(value, (-1, 2)), np.reshape(self.value, (-1, 2))
        return all(
            np.isin(positions[:, axis], [*grid, *initial_positions[:, axis]]).all()
            for axis, grid in enumerate((self.x, self.y))
        )

    def serialize(self) -> dict[str, Any]:
        x_positions = _to_figure_coordinates(self.axes, [(x, self.y[0]) for x in self.x])
        y_positions = _to_figure_coordinates(self.axes, [(self.x[0], y) for y in self.y])
        return {
            "bounds": _get_axes_bounds(self.axes),
            "grids": [
                {"values": self.x.tolist(), "positions": [position[0] for position in x_positions]},
                {"values": self.y.tolist(), "positions": [position[1] for position in y_positions]},
            ],
        }


class Point(Handle):
    """One point. Its setting is a pair (x, y)."""

    def serialize(self) -> dict[str, Any]:
        return super().serialize() | {"kind": "point"}

    def parse_value(self, raw_value: Any) -> tuple[float, float]:
        return float(raw_value[0]), float(raw_value[1])


@dataclass
class Points(Handle):
    """Between `fewest` and `most` points, which can be added and removed. Its setting is (n, 2)."""

    fewest: int = field(default=0, kw_only=True)
    most: int = field(default=30, kw_only=True)

    def serialize(self) -> dict[str, Any]:
        return super().serialize() | {
            "kind": "points",
            "minCount": self.fewest,
            "maxCount": self.most,
        }

    def parse_value(self, raw_value: Any) -> Array:
        return np.array(raw_value, dtype=float).reshape(-1, 2)


class Grip:
    """A handle that drives the one or two sliders in `slider_names`, and has no setting itself.

    `at` is a function whose parameters name settings, and returns the grip's (x, y). It defaults to
    the values of the two sliders. A drag sets each slider to the value that minimizes the distance
    between the grip and the pointer.
    """

    def __init__(
        self, label: str, axes: Axes, *slider_names: str, at: Callable[..., Any] | None = None
    ) -> None:
        if at is None and len(slider_names) != 2:
            raise LecturelibError(
                f"Grip '{label}' has the sliders {list(slider_names)}. Pass exactly two, for x "
                "and y, or pass at= to compute its position."
            )
        self.label, self.axes, self.slider_names = label, axes, slider_names
        self.get_position = (
            bind_settings(at) if at else lambda settings: [settings[name] for name in slider_names]
        )

    def serialize(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "bounds": _get_axes_bounds(self.axes),
            "sliderNames": self.slider_names,
        }

    def get_geometry(self, settings: dict[str, Any], controls: Mapping[str, Any]) -> dict[str, Any]:
        """Return the grip's position and, per slider, its track: the position at each value."""
        tracks = [
            _to_figure_coordinates(
                self.axes,
                [self.get_position(settings | {name: value}) for value in controls[name].values],
            )
            for name in self.slider_names
        ]
        return {
            "position": _to_figure_coordinates(self.axes, [self.get_position(settings)])[0],
            "tracks": tracks,
        }


def bind_settings(function: Callable[..., Any]) -> Callable[[dict[str, Any]], Any]:
    """Wrap `function` to take a settings dictionary and receive the entries that it names."""
    names = list(signature(function).parameters)
    return lambda settings: function(**{name: settings[name] for name in names if name in settings})


def _to_figure_coordinates(axes: Axes, points: Any) -> list[list[float]]:
    """Convert `points` from data coordinates to figure fractions, with the origin at top left."""
    return _normalize_pixels(axes, axes.transData.transform(np.array(points, dtype=float)))


def _get_axes_bounds(axes: Axes) -> list[list[float]]:
    """Return the top left and bottom right corners of `axes` as figure fractions."""
    return _normalize_pixels(axes, axes.transAxes.transform([(0, 1), (1, 0)]))


def _normalize_pixels(axes: Axes, pixels: Array) -> list[list[float]]:
    fractions = np.round(pixels / axes.figure.bbox.size * [1, -1] + [0, 1], 4)
    return cast(list[list[float]], fractions.tolist())


def _make_snap_grid(values: Any, limits: tuple[float, float]) -> Array:
    if values is None:
        low, high = sorted(limits)
        ticks = np.array(MaxNLocator(250, steps=[1, 2, 5, 10]).tick_values(low, high))
        margin = (high - low) / 100  # keeps a marker inside the axes
        values = ticks[(ticks > low + margin) & (ticks < high - margin)]
    return np.round(np.asarray(values, dtype=float), 10) + 0
