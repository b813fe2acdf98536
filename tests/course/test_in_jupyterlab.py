"""A student's first session, in a real browser."""

import re

import numpy as np
import pytest
from browser import TIMEOUT_MS, drag, launch_jupyterlab
from playwright.sync_api import expect

import lecturelib as ll
from lecturelib.figures.nb00_start_here import make_outlier_data

expect.set_options(timeout=TIMEOUT_MS)
# Makes anywidget's 2 s load timeout expire for every widget, as on a slow computer.
EXPIRE_WIDGET_TIMEOUT_SCRIPT = """{
    const timeout = AbortSignal.timeout;
    AbortSignal.timeout = (delay) => timeout.call(AbortSignal, delay === 2000 ? 0 : delay);
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with launch_jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        lab.page.add_init_script(EXPIRE_WIDGET_TIMEOUT_SCRIPT)
        lab.open("01_linear_regression")
        lab.run_all()
        yield lab


def test_server_has_token_and_binds_to_loopback(lab):
    assert len(lab.server["token"]) >= 32 and lab.server["hostname"] == "localhost"


def test_slider_responds_to_mouse_and_keyboard(lab):
    cell = lab.find_cell("figures.fit_by_hand()")
    canvas, slider = cell.get_by_role("img"), cell.get_by_role("slider", name="weight w")
    expect(cell.locator(".jp-RenderedImage")).to_be_hidden()
    initial_screenshot = canvas.screenshot()
    drag(slider, 400, 0)
    expect(canvas).to_have_attribute("aria-label", re.compile("w = 4 "))
    assert canvas.screenshot() != initial_screenshot
    lab.page.keyboard.press("ArrowLeft")  # the drag gave it the focus
    expect(canvas).to_have_attribute("aria-label", re.compile("w = 3.95 "))


def test_dragging_grip_updates_sliders_and_caption(lab):
    cell = lab.find_cell("figures.fit_by_hand()")
    cell.get_by_role("button", name="Reset").click()
    drag(cell.get_by_role("button", name="your (w, b)"), 60, -70)
    w, b = (
        float(text_input.input_value())
        for text_input in cell.get_by_role("textbox", name="number").all()
    )
    x, t = ll.datasets.line()
    assert w > 0.5 and b > -0.5
    expect(cell.locator(".caption")).to_contain_text(f"{np.mean((w * x + b - t) ** 2) / 2:.3f}")


def submit_answer(lab, code):
    lab.find_cell("def cost(X").locator(".cm-content").click()
    lab.page.keyboard.press("ControlOrMeta+a")
    lab.page.keyboard.insert_text(code)
    lab.page.keyboard.press("Shift+Enter")
    lab.page.keyboard.press("Shift+Enter")


def test_sum_instead_of_mean_is_diagnosed(lab):
    submit_answer(lab, "def cost(X, t, w, b): return 0.5 * np.sum((X @ w + b - t) ** 2)")
    expect(lab.find_cell("check(cost)")).to_contain_text("you summed over the examples")


def test_unlisted_mistake_is_located_in_student_code(lab):
    submit_answer(lab, "def cost(X, t, w, b): return np.mean(X @ w + (b - t) ** 2) / 2")
    expect(lab.find_cell("check(cost)")).to_contain_text(
        "the parentheses in X @ w + (b - t) ** 2 are misplaced"
    )


def test_written_answer_cell_is_editable(lab):
    cell = lab.page.locator(".jp-MarkdownCell").filter(has_text="Your answer (").first
    cell.get_by_text("replace this line").last.click()
    lab.page.keyboard.press("Enter")
    expect(cell.locator(".cm-content")).to_be_focused()


def test_reopened_notebook_shows_static_images(lab):
    lab.save()
    lab.click_menu_item("Kernel", "Shut Down Kernel")
    expect(lab.page.get_by_text("No Kernel").first).to_be_visible()
    lab.open("01_linear_regression")
    expect(lab.find_cell("figures.fit_by_hand()").locator(".jp-RenderedImage img")).to_be_visible()
    expect(lab.find_cell("figures.fit_by_hand()").get_by_text("To move it, run")).to_be_visible()
    error = lab.find_cell("figures.fit_by_hand()").get_by_text("model not found")
    error.wait_for(state="attached")
    expect(error).to_be_hidden()


def test_link_opens_other_notebook(lab):
    lab.page.get_by_role("link", name="2. Basis expansion").click()
    expect(lab.page.get_by_role("heading", name="2. Basis expansion")).to_be_visible()


def test_menu_responds_to_keyboard(lab):
    lab.open("00_start_here")
    lab.run_all()
    lab.page.get_by_label("loss", exact=True).press("ArrowDown")
    expect(lab.find_cell("swap_the_parts").get_by_role("img")).to_have_attribute(
        "aria-label", re.compile("AbsoluteError")
    )
    lab.save()  # the menu has the focus, and must not intercept other shortcuts


def get_ring_position(ring):
    return [
        float(coordinate)
        for coordinate in ring.get_attribute("aria-label").split(":")[1].split(",")
    ]


def assert_caption_matches_fit(cell, outlier):
    x, t = make_outlier_data()
    x[-1], t[-1] = outlier
    squared_loss_error, absolute_loss_error = (
        np.abs(ll.fit(x, t, features=ll.Polynomial(3), loss=loss).predict(x) - t)[:-1].mean()
        for loss in (ll.SquaredError(), ll.AbsoluteError())
    )
    expected_pattern = re.compile(
        f"error of {squared_loss_error:.2f} on the.* be {absolute_loss_error:.2f}"
    )
    expect(cell.locator(".caption")).to_have_text(expected_pattern)


def test_dragging_point_updates_caption(lab):
    cell = lab.find_cell("swap_the_parts")
    ring, reset = cell.locator(".ring"), cell.get_by_role("button", name="Reset")
    reset.click()
    initial_position = get_ring_position(ring)
    drag(ring, -210, 210)
    x, t = get_ring_position(ring)
    assert 0.2 < x < 0.4 and t < -2
    assert_caption_matches_fit(cell, (x, t))
    ring.press("Shift+ArrowUp")
    assert get_ring_position(ring) == pytest.approx([x, t + 0.5])
    assert_caption_matches_fit(cell, (x, t + 0.5))
    reset.click()
    assert_caption_matches_fit(cell, initial_position)


def test_canvas_resolution_matches_device_pixels(lab):
    cell = lab.find_cell("swap_the_parts")
    cell.locator(".ring").press("ArrowDown")
    expect(cell.locator("canvas")).to_have_attribute("width", "540")
    cell.get_by_role("button", name="Full screen").click()
    expect(cell.locator("canvas")).not_to_have_attribute("width", "540")
    widths = cell.locator("canvas").evaluate("canvas => [canvas.width, canvas.clientWidth]")
    assert widths[0] == widths[1] > 900
    cell.get_by_role("button", name="Leave full screen").click()
    expect(cell.get_by_role("button", name="Full screen", exact=True)).to_be_visible()


def test_slow_connection_does_not_queue_requests(lab):
    cell = lab.find_cell("swap_the_parts")
    lab.delay_messages(1000)
    drag(cell.locator(".ring"), -210, 210)  # in 20 moves
    assert_caption_matches_fit(cell, get_ring_position(cell.locator(".ring")))
    assert 0 < lab.page.evaluate("window.frameRequestCount") < 10
    lab.delay_messages(0)


def test_status_reports_restarted_kernel(lab):
    cell = lab.find_cell("swap_the_parts")
    lab.click_menu_item("Kernel", "Restart Kernel…")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(lab.page.get_by_text("| Idle")).to_be_hidden()
    lab.wait_until_idle()
    cell.locator(".ring").press("ArrowUp")
    expect(cell.get_by_role("status")).to_contain_text("run the cells down to this one")


def test_announcements_are_disabled(lab):
    assert not lab.page.get_by_text("Jupyter news").count()


def test_terminal_has_lecturelib_on_path(lab):
    lab.click_menu_item("File", "New")
    with lab.page.expect_websocket(lambda socket: "terminals" in socket.url) as websocket_event:
        lab.page.locator(".lm-Menu-itemLabel").get_by_text("Terminal", exact=True).click()
    with websocket_event.value.expect_event("framereceived", lambda text: ", version" in text):
        lab.page.locator(".jp-Terminal").click()
        lab.page.keyboard.type("lecturelib --version\n")
