"""The settings at which to test an explorer: extremes, corners and degenerate handle positions."""

import itertools

import numpy as np

from lecturelib.drawing.handles import Handle, Point, Points


def get_handles(explorer):
    return {
        name: control for name, control in explorer.controls.items() if isinstance(control, Handle)
    }


def get_test_positions(handle):
    """Return {case name: setting} for `handle`, ordered from one extreme to the other."""
    x, y = handle.x, handle.y
    center = x[len(x) // 2], y[len(y) // 2]
    if isinstance(handle, Point):
        positions = {"bottom left": (x[0], y[0]), "top left": (x[0], y[-1]), "middle": center}
        positions["nearest the origin"] = x[np.abs(x).argmin()], y[np.abs(y).argmin()]
        return positions | {"bottom right": (x[-1], y[0]), "top right": (x[-1], y[-1])}
    point_count = max(len(handle.value), handle.fewest, min(3, handle.most))
    rng = np.random.default_rng(0)
    x_values, y_values = (
        grid[np.linspace(0, len(grid) - 1, point_count).astype(int)] for grid in (x, y)
    )
    random_points = np.column_stack([rng.choice(x, handle.most), rng.choice(y, handle.most)])
    positions = {
        "fewest": random_points[: handle.fewest],
        "one more than the fewest": random_points[: handle.fewest + 1],
        "coincident": [center] * point_count,
        "clustered": np.column_stack(
            [rng.choice(x[:3], point_count), rng.choice(y[:3], point_count)]
        ),
        "in a row": [(x_value, center[1]) for x_value in x_values],
        "in a column": [(center[0], y_value) for y_value in y_values],
        "on a diagonal": np.column_stack([x_values, y_values]),
        "most": random_points,
    }
    return {name: handle.parse_value(points) for name, points in positions.items()}


def get_test_values(control):
    if isinstance(control, Handle):
        return list(get_test_positions(control).values())
    values = list(control.values)
    if getattr(control, "exact", False):
        return sorted(values + [(low + high) / 2 for low, high in itertools.pairwise(values)])
    return values


def get_extreme_values(control):
    values = get_test_values(control)
    return values[0], values[-1]


def get_corner_settings(explorer):
    extremes = map(get_extreme_values, explorer.controls.values())
    return [dict(zip(explorer.controls, corner)) for corner in itertools.product(*extremes)]


def get_degenerate_settings(explorer):
    """Return {case name: settings} with each handle's test positions, and their combinations."""
    handles, cases = get_handles(explorer), {}
    explorer.update(**explorer.defaults)
    for name, handle in handles.items():
        cases |= {
            f"{name} {case}": {name: position}
            for case, position in get_test_positions(handle).items()
        }
        for i, position in enumerate(_get_marker_positions(handle)):
            cases[f"{name} on drawn point {i + 1}"] = {name: _collapse_to(handle, position)}
    if len(handles) > 1:
        first_handle = next(iter(handles.values()))
        center = first_handle.x[len(first_handle.x) // 2], first_handle.y[len(first_handle.y) // 2]
        cases["all coincident"] = {
            name: _collapse_to(handle, center) for name, handle in handles.items()
        }
        cases["far apart"] = {
            name: _collapse_to(handle, (handle.x[-(i % 2)], handle.y[-(i % 2)]))
            for i, (name, handle) in enumerate(handles.items())
        }
        for case in ("fewest", "one more than the fewest", "in a row", "in a column"):
            point_sets = {
                name: handle for name, handle in handles.items() if isinstance(handle, Points)
            }
            if len(point_sets) > 1:
                cases[f"all {case}"] = {
                    name: get_test_positions(handle)[case] for name, handle in point_sets.items()
                }
    return cases


def _collapse_to(handle, position):
    position = np.clip(position, (handle.x[0], handle.y[0]), (handle.x[-1], handle.y[-1]))
    return handle.parse_value(
        position if isinstance(handle, Point) else [position] * len(handle.value)
    )


def _get_marker_positions(handle):
    """Return the first point of each marker line on the handle's axes."""
    markers = [line for line in handle.axes.lines if line.get_linestyle() == "None"]
    return [line.get_xydata()[0] for line in markers if len(line.get_xydata())]
