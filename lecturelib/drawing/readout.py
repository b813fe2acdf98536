"""A text label for every frame. It avoids Matplotlib's text layout, which takes milliseconds."""

from functools import cache
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, ScaledTranslation

from .style import INK


@cache
def _get_glyph(character: str) -> tuple[Path, float]:
    """Return the outline and the width of `character`, in points."""
    font = FontProperties(size=10)
    width, _, _ = text_to_path.get_text_width_height_descent(character, font, ismath=False)
    if character.isspace():
        return Path([(0, 0)], [Path.MOVETO]), width
    return TextPath((0, 0), character, prop=font), width


class Readout(PathPatch):
    """One line of plain text, right-aligned above the axes at the height of their title."""

    def __init__(self, axes: Axes) -> None:
        offset_inches = Affine2D().translate(0, 6).scale(1 / 72)
        corner = ScaledTranslation(1, 1, cast(Affine2D, axes.transAxes))
        transform = offset_inches + axes.figure.dpi_scale_trans + corner
        super().__init__(Path([(0, 0)]), color=INK, linewidth=0, transform=transform, clip_on=False)
        axes.add_artist(self)

    def show(self, text: str) -> None:
        outlines, widths = zip(*map(_get_glyph, text))
        x_offsets = -np.cumsum(widths[::-1])[::-1]
        vertices = np.concatenate(
            [outline.vertices + (x, 0) for outline, x in zip(outlines, x_offsets)]
        )
        self.set_path(Path(vertices, np.concatenate([outline.codes for outline in outlines])))
