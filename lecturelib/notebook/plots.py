"""Give any matplotlib figure a text form with its key numbers, for nbval and for screen readers."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .._utils.formatting import format_number
from ..checking.verdict import Note
from .ipython import display

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_SERIES_COUNT = 12  # described per axes


def display_figure(figure: "Figure") -> None:
    png = io.BytesIO()
    try:
        with np.errstate(all="ignore"):
            figure.savefig(png, format="png", bbox_inches="tight")
    except (ValueError, OverflowError) as error:
        display(Note("The figure could not be drawn", str(error).strip()))
        return
    text = describe_figure(figure)
    bundle = {"image/png": png.getvalue(), "text/plain": text}
    display(bundle, metadata={"image/png": {"alt": text}}, raw=True)


def describe_figure(figure: "Figure") -> str:
    lines = []
    for axes in figure.axes:
        if axes.get_label() != "<colorbar>":
            axis_labels = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
            lines.append(": ".join(filter(None, ["Plot", axes.get_title(), axis_labels])))
            lines += [f"  {line}" for line in _describe_series(axes)][:MAX_SERIES_COUNT]
    return "\n".join(lines) or "An empty figure"


def _describe_series(axes: "Axes") -> Iterator[str]:
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer

    for line in axes.lines:
        yield _describe_points(_get_label(line, "line"), line.get_xydata())
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield _describe_points(_get_label(collection, "scatter"), collection.get_offsets())
        elif collection.get_array() is not None:
            label = _get_label(collection, "shading")
            yield f"{label}: values {_describe_range(collection.get_array())}"
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            label = _get_label(bars, "bars")
            yield f"{label}: {len(bars)} values {_describe_range(bars.datavalues)}"
    for image in axes.images:
        yield f"image: values {_describe_range(image.get_array())}"


def _get_label(artist: Any, kind: str) -> str:
    label = artist.get_label()
    return label if label and not label.startswith("_") else kind


def _describe_points(name: str, xy: Any) -> str:
    return f"{name}: {len(xy)} points, x {_describe_range(xy[:, 0])}, y {_describe_range(xy[:, 1])}"


def _describe_range(values: Any) -> str:
    """Values below 1e-6 of the largest are shown as 0, so that rounding noise is hidden."""
    finite_values: Any = np.ma.masked_invalid(np.ma.asarray(values, dtype=float)).compressed()
    if not finite_values.size:
        return "not finite"
    with np.errstate(all="ignore"):
        numbers, noise = (
            (finite_values.min(), finite_values.max(), finite_values.mean()),
            1e-6 * np.abs(finite_values).max(),
        )
    low, high, mean = (format_number(value if abs(value) > noise else 0, 3) for value in numbers)
    return f"from {low} to {high} (mean {mean})"
