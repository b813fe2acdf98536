"""Figures fit a screen of 390 px, at a scale that keeps their labels legible."""

import ast
from base64 import b64encode

from browser import launch_chromium
from course_files import LESSONS, read_edition

from lecturelib.authoring.course import PACKAGE_DIRECTORY, get_course_directory
from lecturelib.drawing.picture import Picture
from lecturelib.drawing.style import MULTI_PANEL_WIDTH_INCHES, PIXEL_RATIO, panels
from lecturelib.drawing.widget import FigureWidget, encode_png

SCREEN_WIDTH_PX = 390
MIN_FONT_POINTS = 10
MEASURE_SCRIPT = """async ({source, figures, screenWidth}) => {
    const exports = "\\nexport {MIN_SCALE};";
    const url = URL.createObjectURL(new Blob([source, exports], {type: "text/javascript"}));
    const {computeStackedLayout, MIN_SCALE} = await import(url);
    const minWidths = {};
    for (const {name, png, displayWidth} of figures) {
        const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
        const width = displayWidth ?? image.width;
        const height = Math.round((image.height * width) / image.width);
        const layout = MIN_SCALE * width > screenWidth
            ? computeStackedLayout(image, width, height, screenWidth) : undefined;
        minWidths[name] = MIN_SCALE * (layout?.width ?? width);
    }
    return {minWidths, minScale: MIN_SCALE};
}"""


def iterate_figures():
    """Yield the saved figures. One new figure represents the equally wide single panels."""
    figure, _ = panels()
    image = Picture(figure, "").image()
    png = b64encode(encode_png(image)).decode()
    yield {"name": "single panel", "png": png, "displayWidth": image.width // PIXEL_RATIO}
    for lesson in LESSONS:
        for cell in read_edition(lesson.name, is_worked=False).cells:
            for index, output in enumerate(cell.get("outputs", [])):
                if "image/png" not in output.get("data", {}):
                    continue
                width = output.metadata["image/png"].get("width")  # None for a plain plot
                if width in (None, round(100 * MULTI_PANEL_WIDTH_INCHES)):
                    name = f"{lesson.name} {cell.id} {index}"
                    yield {"name": name, "png": output.data["image/png"], "displayWidth": width}


def test_figures_fit_390_px_with_labels_of_10_px():
    figures = list(iterate_figures())
    arguments = {"source": str(FigureWidget._esm), "screenWidth": SCREEN_WIDTH_PX}
    with launch_chromium() as browser:
        result = browser.new_page().evaluate(MEASURE_SCRIPT, arguments | {"figures": figures})
    assert len(result["minWidths"]) > 120
    assert round(result["minScale"] * MIN_FONT_POINTS * 100 / 72, 6) >= 10  # 100 px per inch
    scrolling = [name for name, width in result["minWidths"].items() if width > SCREEN_WIDTH_PX]
    assert scrolling == []


def test_no_figure_code_sets_a_smaller_font():
    paths = [
        *PACKAGE_DIRECTORY.glob("figures/*.py"),
        *PACKAGE_DIRECTORY.glob("drawing/*.py"),
        *get_course_directory().glob("source/[0-9]*.py"),
    ]
    font_sizes = [
        (path.name, keyword.value.value)
        for path in paths
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and "rng" not in ast.unparse(call.func)
        for keyword in call.keywords
        if keyword.arg in ("size", "fontsize", "labelsize", "title_fontsize")
        and isinstance(keyword.value, ast.Constant)
    ]
    assert font_sizes
    assert [
        (name, size) for name, size in font_sizes if isinstance(size, str) or size < MIN_FONT_POINTS
    ] == []
