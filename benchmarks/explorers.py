"""The latency from a pointer event to the repaint, for every explorer, in headless Chromium.

Each explorer is measured in its own lesson, after Run All, with JupyterLab's default settings.
"""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from lecturelib.exercises import list_lessons
from lecturelib.figures import find_explorers
from tests.browser import get_center, launch_jupyterlab

from .timing import print_header, print_row

MOVE_COUNT = 40  # for each explorer, shared among its sliders, menus and handles
NETWORK_DELAY_MS = 100
POLL_DELAY_SECONDS = 0.05  # an immediate query would delay the frame that is being measured

# The canvas's aria-label changes when a frame is drawn. A task that is queued in the next animation
# frame runs after the repaint.
INSTALL_LATENCY_PROBE = """figure => {
    const probe = (window.probe = {frameCount: 0});
    for (const type of ["pointerrawupdate", "pointerdown", "keydown"])
        figure.addEventListener(type, event => (probe.eventTime = event.timeStamp), true);
    const canvas = figure.querySelector("canvas"), channel = new MessageChannel();
    channel.port1.onmessage = () => {
        probe.frameCount++;
        probe.latency = performance.now() - probe.eventTime;
        probe.onPainted?.();
    };
    new MutationObserver(() => requestAnimationFrame(() => channel.port2.postMessage(0)))
        .observe(canvas, {attributeFilter: ["aria-label"]});
    probe.serializeInputs = () => [...figure.querySelectorAll("input, select, .ring")]
        .map(input => input.ariaLabel + input.value).join();
    probe.lastInputs = probe.serializeInputs();
}"""
GET_LAST_LATENCY = """async () => {
    const previousInputs = probe.lastInputs;
    probe.lastInputs = probe.serializeInputs();
    if (probe.lastInputs === previousInputs) return null;
    if (!probe.latency) await new Promise((resolve, reject) => {
        probe.onPainted = resolve;
        setTimeout(reject, 30000, new Error(`No frame within 30 s for ${probe.lastInputs}`));
    });
    const latency = probe.latency;
    probe.latency = null;
    return latency;
}"""


def run(rng: np.random.Generator) -> None:
    print_header(
        "explorer", "median", "worst", f"settles after a drag, with {NETWORK_DELAY_MS} ms of delay"
    )
    with (
        tempfile.TemporaryDirectory() as home_directory,
        launch_jupyterlab(Path(home_directory), settings={}) as lab,
    ):
        for lesson in list_lessons():
            if names := [factory.__name__ for factory in find_explorers(lesson.name)]:
                lab.open(lesson.name)
                lab.run_all()
                for name in names:
                    print_row(f"{lesson.name[:2]} {name}", *_measure_explorer(lab, name, rng))
                lab.save()
                lab.click_menu_item("Kernel", "Shut Down Kernel")


def _measure_explorer(lab: Any, name: str, rng: np.random.Generator) -> list[str]:
    figure = lab.scroll_to_explorer(name)
    figure.evaluate(INSTALL_LATENCY_PROBE)
    latencies = measure_latencies(figure, rng)
    lab.delay_messages(NETWORK_DELAY_MS)
    settling_time = _measure_settling_time(figure)
    lab.delay_messages(0)
    return [
        f"{milliseconds:.0f} ms"
        for milliseconds in (median(latencies), max(latencies), settling_time)
    ]


def measure_latencies(figure: Any, rng: np.random.Generator) -> list[float]:
    """Return latencies in ms. Inputs are not reset, so later moves start from random settings."""
    page, latencies = figure.page, []
    rings = figure.locator(".ring").all()[:3]
    inputs = [*rings, *figure.locator(".control :is([type=range], select)").all()]
    while len(latencies) < MOVE_COUNT:
        for element in inputs:
            if element.is_hidden() or element.is_disabled():
                continue
            for _ in _perform_moves(element, figure, rng):
                time.sleep(POLL_DELAY_SECONDS)
                latencies += filter(None, [page.evaluate(GET_LAST_LATENCY)])
    return latencies


def _perform_moves(element: Any, figure: Any, rng: np.random.Generator) -> Any:
    """Yield after each move. A menu's list is outside the page, so it is moved by keyboard."""
    page, (x, y) = figure.page, get_center(element)
    if element.evaluate("element => element.matches('select')"):
        for _ in range(3):
            element.press(rng.choice(["ArrowDown", "ArrowUp"]))
            yield
        return
    half_width = element.bounding_box()["width"] / 2
    max_offset = (half_width, 0) if element.get_attribute("type") == "range" else (80, 60)
    page.mouse.move(x, y)
    page.mouse.down()
    yield
    for dx, dy in rng.uniform(-1, 1, (5, 2)) * max_offset:
        page.wait_for_timeout(rng.uniform(0, 17))  # a random phase of the 60 Hz refresh
        page.mouse.move(x + dx, y + dy)
        yield
    page.mouse.up()


def _measure_settling_time(figure: Any) -> float:
    """Return the time from the last of 30 rapid moves to the last frame, in milliseconds."""
    page = figure.page
    draggable_elements = figure.locator(".ring:visible, [type=range]:enabled")
    if draggable_elements.count():
        x, y = get_center(draggable_elements.first)
        page.mouse.move(x, y)
        page.mouse.down()
        for i in range(30):
            page.mouse.move(x + 90 * np.sin(i), y + 40 * np.cos(i))
        page.mouse.up()
    else:
        for key in ["ArrowDown", "ArrowUp"] * 15:
            figure.locator("select:enabled").first.press(key)
    frame_count = None
    while frame_count != (frame_count := page.evaluate("probe.frameCount")):
        page.wait_for_timeout(4 * NETWORK_DELAY_MS)
    return page.evaluate("probe.latency")
