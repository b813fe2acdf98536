"""Compare the browser's rendering of a frame's shapes with Matplotlib's rendering."""

import base64
import io
from importlib.resources import files

import numpy as np
import pytest
from browser import launch_chromium
from course_files import LESSONS
from explorer_settings import get_corner_settings
from matplotlib.patches import Circle
from matplotlib.patheffects import withStroke
from PIL import Image

from lecturelib.drawing.controls import Slider
from lecturelib.drawing.explorer import Explorer
from lecturelib.drawing.style import panels
from lecturelib.drawing.widget import encode_png
from lecturelib.figures import find_explorers

PAINT_MODULE = files("lecturelib.drawing").joinpath("paint.js").read_text("utf-8")
PAINT_SCRIPT = """async ({module, background, drawing}) => {
    const file = new Blob([module], {type: "text/javascript"});
    const {createPainter} = await import(URL.createObjectURL(file));
    const canvas = document.createElement("canvas");
    const bytes = Uint8Array.from(atob(background), character => character.charCodeAt(0));
    await createPainter(canvas, {background: bytes}).paint(drawing);
    return canvas.toDataURL().split(",")[1];
}"""
GRID = np.add.outer(np.arange(6.0), np.arange(8.0) ** 2)
MESH_COORDINATES = np.linspace(0.1, 0.9, 8), np.linspace(0.1, 0.9, 6)
ARTIST_FACTORIES = {
    "image": lambda axes: axes.imshow(GRID, extent=(0.1, 0.9, 0.2, 0.7), aspect="auto"),
    "mesh": lambda axes: axes.pcolormesh(*MESH_COORDINATES, GRID),
    "gouraud mesh": lambda axes: axes.pcolormesh(*MESH_COORDINATES, GRID, shading="gouraud"),
    "contours": lambda axes: axes.contourf(*MESH_COORDINATES, GRID),
    "scatter": lambda axes: axes.scatter([0.2, 0.7], [0.3, 0.4], [400, 900], ["red", "blue"]),
    "formula": lambda axes: axes.text(0.2, 0.3, r"$\sum w^2$", size=50, rotation=20, bbox={}),
    "hatching": lambda axes: axes.bar(0.5, 0.7, 0.4, fill=False, hatch="xo")[0],
    "outline": lambda axes: axes.plot([0, 1], path_effects=[withStroke(linewidth=9)])[0],
    "non-finite values": lambda axes: axes.plot(
        [0, 0.2, np.nan, 0.6, 0.7], [0, 0.5, 0, 0.2, np.inf], "s-"
    )[0],
    "huge coordinates": lambda axes: axes.plot([0.5, 0.5, 1e12], [0, 0.5, 1e12], "o--")[0],
    "clipped": lambda axes: axes.fill(
        [0, 1, 1], [0, 0, 1], clip_path=Circle((0.5, 0.5), 0.3, transform=axes.transData)
    )[0],
}


@pytest.fixture(scope="module")
def page():
    with launch_chromium() as browser:
        yield browser.new_page()


def assert_renderings_match(page, explorer, settings):
    """The images are downsampled, because the two renderers antialias lines differently."""
    background = explorer.render_over_background()
    arguments = {"module": PAINT_MODULE, "drawing": explorer.compute_frame(settings)["drawing"]}
    actual_png = page.evaluate(
        PAINT_SCRIPT, arguments | {"background": base64.b64encode(encode_png(background)).decode()}
    )
    expected = np.asarray(explorer.render(**settings)[0].reduce(4), int)

    def count_differing_pixels(image):
        return (
            np.abs(np.asarray(image.convert("RGB").reduce(4)) - expected).max(axis=2) > 60
        ).sum()

    assert count_differing_pixels(Image.open(io.BytesIO(base64.b64decode(actual_png)))) < (
        count_differing_pixels(background) / 10
    )


@pytest.mark.parametrize(
    "factory", [factory for lesson in LESSONS for factory in find_explorers(lesson.name)]
)
def test_course_explorer_matches_matplotlib(page, factory):
    explorer = factory()
    for settings in [{}, get_corner_settings(explorer)[-1]]:
        assert_renderings_match(page, explorer, settings)


@pytest.mark.parametrize("kind", ARTIST_FACTORIES)
def test_artist_type_matches_matplotlib(page, kind):
    figure, (axes,) = panels()
    artist = ARTIST_FACTORIES[kind](axes)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    explorer = Explorer(figure, lambda x: "A test.", [artist], x=Slider("x", 0, 1, 1, value=0))
    assert_renderings_match(page, explorer, {})
