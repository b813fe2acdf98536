"""Every class's markers have enough contrast with every class's shaded region."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from lecturelib.drawing.boundaries import REGION_ALPHA
from lecturelib.drawing.style import STATUS_COLORS, panels, points


def compute_luminance(rgb):
    """Return the relative luminance of `rgb`, as WCAG 2 defines it."""
    rgb = np.asarray(rgb)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("k", range(len(STATUS_COLORS)))
def test_marker_edge_contrast_ratio_is_at_least_7(k):
    _, (axes,) = panels()
    edge_luminance = compute_luminance(to_rgb(points(axes, k=k).get_markeredgecolor()))
    region_colors = (
        1 - REGION_ALPHA + REGION_ALPHA * np.array([to_rgb(color) for color in STATUS_COLORS])
    )
    assert np.min((compute_luminance(region_colors) + 0.05) / (edge_luminance + 0.05)) >= 7
