"""Display a figure in a notebook: a static image that is saved, and a widget that replaces it."""

import io
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython.display import display
from PIL import Image

from .style import PIXEL_RATIO

Frame = dict[str, Any]

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
STATIC_IMAGE_NOTICE = "This is a saved picture. To move it, run the cells down to this one."

# After its kernel stops, a widget has no model, and JupyterLab shows an error in its empty panel.
HIDE_DISCONNECTED_WIDGET_CSS = (
    "<style>.jp-OutputArea-child:has(.lecturelib-still) + * > .lm-Panel:not(:has(*))"
    "{display:none}</style>"
)


def _bundle_modules(*filenames: str) -> str:
    """Concatenate JavaScript modules without their imports, because anywidget loads only one."""
    source = "".join(
        Path(__file__).with_name(filename).read_text("utf-8") for filename in filenames
    )
    return re.sub(r"(?m)^import .*", "", source)


class FigureWidget(anywidget.AnyWidget):
    """A widget that replies with a frame to each request. The browser holds the settings.

    Messages go through the widget's layout, which is a plain ipywidgets model. anywidget drops all
    messages to one of its own models that took over 2 s to load, which can happen during Run All on
    a slow computer.
    """

    _esm = _bundle_modules("paint.js", "stacking.js", "view.js", "widget.js")
    _css = Path(__file__).with_name("view.css")
    scene = traitlets.Dict().tag(sync=True)

    def __init__(self, scene: dict[str, Any], get_frame: Callable[..., Frame] | None) -> None:
        super().__init__(scene=scene)
        self.get_frame = get_frame
        self.layout.on_msg(self._handle_request)

    def _handle_request(self, _: Any, request: dict[str, Any], buffers: Any) -> None:
        assert self.get_frame, "a static picture received a frame request"
        try:
            frame = self.get_frame(request["settings"])
        except Exception as error:
            self.layout.send({"id": request["id"], "error": f"{type(error).__name__}: {error}"})
            raise
        self.layout.send({"id": request["id"], "frame": frame})


def display_figure(
    image: Image.Image,
    description: str,
    scene_options: dict[str, Any] | None = None,
    get_frame: Callable[..., Frame] | None = None,
) -> None:
    """Display `image` with its `description`. An explorer also passes the last two arguments."""
    png_bytes, width = encode_png(image), image.width // PIXEL_RATIO
    first_frame = get_frame({}) if get_frame else {"caption": description}
    size = {"width": width, "height": image.height // PIXEL_RATIO}
    scene = size | {"background": png_bytes, "first": first_frame} | (scene_options or {})
    image_metadata = {"image/png": {"alt": description, "width": width}}
    _publish_output({"image/png": png_bytes, "text/plain": "Figure"}, image_metadata)
    notice = f" <em>{STATIC_IMAGE_NOTICE}</em>" if get_frame else ""
    caption = (
        f'<p class="lecturelib-still" style="max-width:860px">{escape(description)}{notice}</p>'
    )
    _publish_output(
        {"text/html": caption + HIDE_DISCONNECTED_WIDGET_CSS, "text/plain": description}
    )
    data, metadata = FigureWidget(scene, get_frame)._repr_mimebundle_() or ({}, {})
    _publish_output({WIDGET_MIME_TYPE: data[WIDGET_MIME_TYPE]}, metadata)


def _publish_output(data: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]


def encode_png(image: Image.Image) -> bytes:
    """Encode `image` as a PNG file with a 256-color palette.

    Quantizing is slow, so it is applied to one pixel of each run of equal pixels.
    """
    pixels = np.asarray(image.convert("RGBX")).view(np.uint32).ravel()
    run_starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    colors = Image.frombytes("RGBX", (len(run_starts), 1), pixels[run_starts].tobytes())
    quantized = colors.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    indexes = np.repeat(np.asarray(quantized), np.diff(run_starts, append=len(pixels)))
    result = Image.frombytes("P", image.size, indexes.tobytes())
    result.putpalette(quantized.getpalette() or [])
    result.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
