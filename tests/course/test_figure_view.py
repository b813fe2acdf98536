"""Tests of view.js in a browser, with frames from a Python explorer and no notebook."""

import base64

import pytest
from browser import launch_chromium
from playwright.sync_api import expect

from lecturelib.drawing.controls import Slider
from lecturelib.drawing.explorer import Explorer
from lecturelib.drawing.handles import Points
from lecturelib.drawing.style import panels, points
from lecturelib.drawing.widget import FigureWidget, encode_png

MOUNT_SCRIPT = """async ({module, scene}) => {
    const blob = new Blob([module], {type: "text/javascript"});
    const {mount} = await import(URL.createObjectURL(blob));
    scene.background = Uint8Array.from(atob(scene.background), byte => byte.charCodeAt(0));
    await mount(document.body, {scene, draw: getFrame});
}"""


@pytest.fixture(scope="module")
def page():
    figure, (axes,) = panels()
    axes.set(xlim=(0, 1), ylim=(0, 1))
    markers = points(axes)

    def update(step, examples):
        markers.set_data(*examples.T)
        return f"step {step}, {len(examples)} points"

    step = Slider("step", 0, 3, 1, value=1, play=True)
    examples = Points("example", axes, [(0.2, 0.2)], fewest=1, most=2)
    explorer = Explorer(figure, update, [markers], step=step, examples=examples)
    background = base64.b64encode(encode_png(explorer.render_over_background())).decode()
    scene = {
        "width": 540,
        "height": 350,
        "background": background,
        "first": explorer.compute_frame({}),
    }
    with launch_chromium() as browser:
        page = browser.new_page()
        page.expose_function("getFrame", lambda settings: explorer.compute_frame(settings))
        page.add_style_tag(content=str(FigureWidget._css))
        module = str(FigureWidget._esm)
        page.evaluate(
            MOUNT_SCRIPT, {"module": module, "scene": scene | explorer.serialize_inputs()}
        )
        yield page


@pytest.fixture(autouse=True)
def page_errors_check(page):
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".caption")).to_have_text("step 1, 1 points")
    yield
    assert not page.page_errors()


def test_point_count_limits_show_status_without_error(page):
    page.get_by_role("button", name="Remove a point").click()
    expect(page.get_by_role("status")).to_have_text("There can be no fewer than 1 (example).")
    page.get_by_role("button", name="Add a point").click(click_count=2)
    expect(page.get_by_role("status")).to_have_text("There can be no more than 2 (example).")
    page.locator("canvas").click(position={"x": 450, "y": 80})
    expect(page.locator(".caption")).to_have_text("step 1, 2 points")


def test_click_adds_point_and_delete_key_removes_it(page):
    page.locator("canvas").click(position={"x": 450, "y": 80})
    expect(page.locator(".caption")).to_have_text("step 1, 2 points")
    page.keyboard.press("Delete")
    expect(page.locator(".caption")).to_have_text("step 1, 1 points")


def test_play_button_advances_to_last_value(page):
    page.get_by_role("button", name="Play step").click()
    expect(page.locator(".caption")).to_have_text("step 3, 1 points")
    expect(page.get_by_role("button", name="Play step")).to_be_visible()


@pytest.mark.parametrize(
    "text, expected_status",
    [
        ("2,2", "The nearest that step can be to 2,2 is 2."),
        ("1,000", "Type a number from 0 to 3 for step."),
    ],
)
def test_typed_number_is_snapped_or_rejected(page, text, expected_status):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(expected_status)
