"""The distribution of a table's targets."""

import numpy as np

from .._utils.formatting import format_number
from ..arrays import Array
from .picture import Picture
from .style import DATA, panels

MAX_BAR_COUNT = 30


def target_shares(t: Array, name: str, kind: str) -> Picture:
    """Plot the distribution of the targets `t`. `kind` is "classes", "counts" or "amounts"."""
    figure, (axes,) = panels(height=3.2)
    name = name.replace("$", r"\$")  # Matplotlib would parse $...$ as mathtext
    if kind == "classes":
        classes, counts = np.unique(t, return_counts=True)
        order = np.argsort(-counts, kind="stable")[:MAX_BAR_COUNT]
        labels = [value if isinstance(value, str) else f"{value:g}" for value in classes[order]]
        axes.bar(range(len(order)), counts[order] / len(t), color=DATA)
        axes.set_xticks(
            range(len(order)),
            [label[:16].replace("$", r"\$") for label in labels],
            rotation=90 * (len(labels) * max(map(len, labels)) > 50),
        )
        description = (
            f"There are {len(classes)} classes. The commonest, {labels[0]}, has "
            f"{counts.max() / len(t):.0%} of the rows."
        )
    else:
        has_unit_bins = kind == "counts" and np.ptp(t) <= 100
        bins = np.arange(t.min() - 0.5, t.max() + 1).tolist() if has_unit_bins else MAX_BAR_COUNT
        axes.hist(t, bins, weights=np.full(len(t), 1 / len(t)), color=DATA, rwidth=0.85)
        mean, variance, minimum, maximum = (
            format_number(statistic(t), 3) for statistic in (np.mean, np.var, min, max)
        )
        description = (
            f"The targets run from {minimum} to {maximum}. Their mean is {mean} and their variance "
            f"{variance}."
        )
    axes.set(xlabel=name, ylabel="fraction of rows")
    return Picture(figure, description)
