"""The controls of prerendered explorers in Chromium. Pages and slides share these scripts."""

import shutil

import numpy as np
import pytest
from browser import TIMEOUT_MS, drag, get_center, launch_chromium
from playwright.sync_api import expect
from web_site import LAPTOP_OPTIONS, URL_PREFIX, serve_directory

from lecturelib.authoring.course import PACKAGE_DIRECTORY
from lecturelib.figures.nb01_linear_regression import projection
from lecturelib.figures.nb02_basis_expansion import points_under_a_curve
from lecturelib.figures.nb06_gradient_descent import descent_path
from lecturelib.site.frames import write_frames

PAGE_HTML = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="_static/view.css">
<div class="figure-container" data-frames="NAME/"><div class="static-figure"><p></p></div></div>
<script type="module">import {initializeFigures} from "./_static/figures.js"; initializeFigures()
</script>"""


@pytest.fixture(scope="module")
def open_explorer(tmp_path_factory):
    """A function that renders an explorer's frames, and returns its page and the explorer."""
    root = tmp_path_factory.mktemp("served")
    site_directory = root / URL_PREFIX
    shutil.copytree(PACKAGE_DIRECTORY / "site" / "static", site_directory / "_static")
    for path in PACKAGE_DIRECTORY.glob("drawing/*.*s"):
        shutil.copy(path, site_directory / "_static")
    with serve_directory(root) as site_url, launch_chromium() as browser:
        page = browser.new_page(**LAPTOP_OPTIONS)
        page.set_default_timeout(TIMEOUT_MS)

        def load_explorer(factory):
            explorer, directory = factory(), site_directory / factory.__name__
            write_frames(lambda: explorer, directory, 60)
            html = PAGE_HTML.replace("NAME", directory.name)
            directory.with_suffix(".html").write_text(html, encoding="utf-8")
            page.goto(f"{site_url}{directory.name}.html")
            return page, explorer

        yield load_explorer
        assert not page.page_errors()


def expect_settings(page, explorer, **settings):
    caption = explorer.update(**explorer.defaults | settings)
    expect(page.locator(".caption")).to_have_text(caption, timeout=TIMEOUT_MS)


def type_number(page, label, text):
    field = page.get_by_role("textbox", name=label)
    field.fill(text)
    field.press("Enter")


def get_position(ring):
    return tuple(map(float, ring.get_attribute("aria-label").split(":")[1].split(",")))


def test_stability_limit_survives_dragging_the_start(open_explorer):
    page, explorer = open_explorer(descent_path)
    ring, status = page.get_by_role("button", name="the start"), page.get_by_role("status")
    type_number(page, "learning rate", "0.62")
    drag(ring, 300, -80)
    start = get_position(ring)
    assert start != explorer.defaults["start"]
    expect_settings(page, explorer, rate=0.62, start=start)
    page.get_by_role("slider", name="learning rate").press("ArrowLeft")
    expect_settings(page, explorer, rate=0.61, start=start)
    expect(status).to_be_empty()


def test_column_doubles_exactly_and_keeps_the_targets(open_explorer):
    page, explorer = open_explorer(projection)
    targets, column = (page.get_by_role("button", name=name) for name in ("targets", "column"))
    targets.press("ArrowLeft")
    for key in ("ArrowRight", "ArrowUp"):
        column.press(key)
    expect_settings(page, explorer, targets=(-1, 3), column=(3, 1))
    expect(page.get_by_role("status")).to_be_empty()


def test_side_effects_are_reported_and_suggested_points_are_reachable(open_explorer):
    page, explorer = open_explorer(points_under_a_curve)
    status = page.get_by_role("status")
    first, last = (page.get_by_role("button", name=f"example {row}:") for row in (1, 10))
    (left, first_y), (right, last_y) = get_center(first), get_center(last)
    drag(first, 0, -150)
    expect(status).to_be_empty()
    drag(last, 0, -150)  # the report must outlast the rest of this drag
    expect(status).to_contain_text("so example 1 moved to (0, -0.1955).")
    page.get_by_role("button", name="Reset").click()
    expect(status).to_be_empty()

    page.mouse.click(left + 28, first_y - 25)
    page.mouse.click(right - 28, last_y + 20)
    expect_settings(page, explorer, **explorer.suggested[-1])
    page.get_by_role("button", name="Reset").click()
    page.mouse.click(left + 28, first_y - 130)
    page.mouse.click(right - 28, last_y - 130)
    expect(status).to_contain_text("an added point (example) was moved or removed")
    examples = [*explorer.defaults["examples"], get_position(page.locator(".ring.small"))]
    expect_settings(page, explorer, examples=np.array(examples))
