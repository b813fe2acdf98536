"""A static figure. Its description is the caption, the alt text and what nbval compares."""

from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from .widget import display_figure


@dataclass(repr=False)
class Picture:
    """A static figure. `description` states what it shows, with its key numbers rounded."""

    figure: Figure
    description: str

    def image(self) -> Image.Image:
        self.figure.canvas.draw()
        return get_canvas_image(self.figure).convert("RGB")

    def _ipython_display_(self) -> None:
        display_figure(self.image(), self.description)


def get_canvas_image(figure: Figure) -> Image.Image:
    """Return a view of the canvas buffer, which the next draw of `figure` overwrites."""
    canvas: Any = figure.canvas
    size = canvas.get_width_height()
    return Image.frombuffer("RGBX", size, canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
