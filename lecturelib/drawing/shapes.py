"""Serialize Matplotlib artists as vector shapes, which paint.js renders at device resolution.

This is several times faster than rasterizing, encoding, sending and decoding an image.
"""

import io
from base64 import b64encode
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

Shape = dict[str, Any]

UNITS_PER_PIXEL = 10  # coordinates are integers in these units, with the origin at bottom left
MAX_COORDINATE_PIXELS = 1e6
CLIP_MARGIN_PIXELS = 100  # a marker or a thick line just outside the figure can overlap it


class ShapeRecorder(RendererBase):
    """A renderer that records draw calls. Matplotlib passes text and collections as paths."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi, self.size = figure.dpi, figure.bbox.size
        self.clip_extents = tuple(figure.bbox.padded(CLIP_MARGIN_PIXELS).extents)
        self.shapes: list[Shape] = []

    def record(self, artists: Iterable[Artist]) -> dict[str, Any]:
        self.shapes = []
        for artist in artists:
            artist.draw(self)
        return {"size": _quantize_pixels(self.size), "shapes": self.shapes}

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        is_line = rgbFace is None and not gc.get_hatch()
        if outline := _serialize_path(path, transform, self.clip_extents if is_line else None):
            self.shapes.append(outline | self._serialize_style(gc, rgbFace))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        offsets = trans.transform(np.asarray(path.vertices))
        offsets = offsets[
            ((offsets > self.clip_extents[:2]) & (offsets < self.clip_extents[2:])).all(axis=1)
        ]
        if len(offsets) and (outline := _serialize_path(marker_path, marker_trans)):
            self.shapes.append(
                outline
                | self._serialize_style(gc, rgbFace)
                | {"offsets": _quantize_pixels(offsets)}
            )

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        buffer = io.BytesIO()
        Image.fromarray(im).save(buffer, "PNG", compress_level=1)
        bounding_box = _quantize_pixels([x, y, im.shape[1], im.shape[0]])
        self.shapes.append(
            {"png": b64encode(buffer.getvalue()).decode(), "box": bounding_box}
            | _serialize_clipping(gc)
        )

    def draw_gouraud_triangles(
        self, gc: Any, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        """Fill each triangle with its mean color, because a canvas has no Gouraud shading."""
        for vertices, colors in zip(triangles_array, colors_array):
            color = _format_color(*colors.mean(axis=0))
            flat_style = {"fill": color, "stroke": color, "width": UNITS_PER_PIXEL * 2}
            self.shapes.append(
                _serialize_path(Path(vertices), transform) | flat_style | _serialize_clipping(gc)
            )

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size[0], self.size[1]

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _serialize_style(self, gc: Any, face_color: Any) -> Shape:
        style, units_per_point = _serialize_clipping(gc), self.points_to_pixels(UNITS_PER_PIXEL)
        if face_color is not None:
            alpha = (
                gc.get_alpha() if gc.get_forced_alpha() or len(face_color) == 3 else face_color[3]
            )
            style["fill"] = _format_color(*face_color[:3], alpha)
        if gc.get_linewidth():
            style |= {
                "stroke": _format_color(*gc.get_rgb()),
                "width": round(gc.get_linewidth() * units_per_point),
            }
            cap_style = gc.get_capstyle().replace("projecting", "square")
            style |= {"cap": cap_style, "join": gc.get_joinstyle()}
            offset, dashes = gc.get_dashes()
            if dashes is not None:
                style["dashes"] = [round(length * units_per_point) for length in (offset, *dashes)]
        if (tile := gc.get_hatch_path()) is not None:  # a one-inch tile, repeated from the top
            color = _format_color(*gc.get_hatch_color())
            width = gc.get_hatch_linewidth() * units_per_point
            hatch_style = {"fill": color, "stroke": color, "width": round(width), "cap": "square"}
            tile_layout = dict(zip(["tileSize", "top"], _quantize_pixels([self.dpi, self.size[1]])))
            style["hatch"] = (
                _serialize_path(tile, Affine2D().scale(self.dpi)) | hatch_style | tile_layout
            )
        return style


def _serialize_path(path: Path, transform: Transform, clip_extents: Any = None) -> Shape:
    """Return one SVG command letter and one vertex per path code. NaN vertices start a subpath."""
    simplify = clip_extents is not None and path.should_simplify
    path = path.cleaned(
        transform, remove_nans=True, clip=clip_extents, simplify=simplify, curves=True
    )
    codes, vertices = np.asarray(path.codes)[:-1], np.asarray(path.vertices)[:-1]  # drops STOP
    vertices[codes == Path.CLOSEPOLY] = 0
    letters = codes.tobytes().translate(_PATH_CODE_LETTERS).decode()
    return {"codes": letters, "vertices": _quantize_pixels(vertices)} if letters else {}


def _serialize_clipping(gc: Any) -> Shape:
    clipping: Shape = {}
    if (bounding_box := gc.get_clip_rectangle()) is not None:
        clipping["clipBox"] = _quantize_pixels(bounding_box.bounds)
    path, transform = gc.get_clip_path()
    if path is not None:
        clipping["clipPath"] = _serialize_path(path, transform)
    return clipping


def _quantize_pixels(pixels: Any) -> list[int]:
    clamped_pixels = np.minimum(np.maximum(pixels, -MAX_COORDINATE_PIXELS), MAX_COORDINATE_PIXELS)
    return cast(list[int], np.rint(clamped_pixels * UNITS_PER_PIXEL).astype(int).ravel().tolist())


def _format_color(*rgba: float) -> str:
    return "#" + bytes(round(255 * channel) for channel in rgba).hex()


_PATH_CODE_LETTERS = bytes.maketrans(
    bytes([Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4, Path.CLOSEPOLY]), b"MLQCZ"
)
