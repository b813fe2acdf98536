"""Real JupyterLab, started by `lecturelib start`, in headless Chromium."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
LAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell is on the page
}
TIMEOUT_MS = 60_000  # milliseconds
DELAY_MESSAGES_SCRIPT = """delay => {
    const send = (window.originalSend ??= WebSocket.prototype.send);
    window.frameRequestCount = 0;
    WebSocket.prototype.send = !delay ? send : function (data) {
        window.frameRequestCount += new TextDecoder().decode(data).includes('"settings"');
        setTimeout(() => send.call(this, data), delay);
    };
}"""


def get_center(element):
    element.scroll_into_view_if_needed()
    bounding_box = element.bounding_box()
    return bounding_box["x"] + bounding_box["width"] / 2, bounding_box["y"] + bounding_box[
        "height"
    ] / 2


def drag(element, dx, dy):
    (x, y), mouse = get_center(element), element.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + dx, y + dy, steps=20)
    mouse.up()


class LabPage:
    def __init__(self, page, server, directory):
        self.page, self.server, self.directory = page, server, directory

    def open(self, name):
        self.page.goto(
            f"{self.server['url']}lab/tree/{name}.ipynb?reset&token={self.server['token']}"
        )
        self.wait_until_idle()

    def delay_messages(self, milliseconds):
        """Delay each message from the page to the kernel, to simulate network latency."""
        self.page.evaluate(DELAY_MESSAGES_SCRIPT, milliseconds)

    def wait_until_idle(self):
        expect(self.page.get_by_text("| Idle")).to_be_visible(timeout=TIMEOUT_MS)

    def click_menu_item(self, name, item):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run_all(self):
        last_cell = self.page.locator(".jp-CodeCell").last
        previous_outputs = last_cell.locator(".jp-OutputArea-output").element_handles()
        self.click_menu_item("Run", "Run All Cells")
        self.page.wait_for_function(
            "old => old.every(output => !output.isConnected)", arg=previous_outputs
        )
        expect(self.page.get_by_text("automatic points").last).to_be_visible(timeout=TIMEOUT_MS)
        self.wait_until_idle()

    def save(self):
        with self.page.expect_response(
            lambda response: response.request.method == "PUT" and "contents" in response.url
        ):
            self.page.keyboard.press("ControlOrMeta+s")

    def scroll_to_explorer(self, name):
        """Center the explorer `name` in the window, and return it when the layout is stable."""
        figure = self.find_cell(f"figures.{name}()").first.locator(".lecturelib-figure")
        for _ in range(3):
            figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
            self.page.wait_for_timeout(300)
        return figure

    def find_cell(self, text):
        return self.page.locator(".jp-CodeCell").filter(
            has=self.page.locator(".cm-content", has_text=text)
        )


@contextmanager
def launch_chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("no browser: install Chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGUMENTS)


@contextmanager
def launch_jupyterlab(home_directory, theme="JupyterLab Light", settings=LAB_SETTINGS, **device):
    for name, values in (settings | {"apputils-extension/themes": {"theme": theme}}).items():
        path = home_directory / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    directory_by_variable = {
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    process = psutil.Popen(
        [
            sys.executable,
            "-m",
            "lecturelib",
            "start",
            home_directory / "course",
            "--no-browser",
            "--LabApp.extension_manager=readonly",
        ],
        env=os.environ
        | {
            name: str(home_directory / directory)
            for name, directory in directory_by_variable.items()
        },
        stderr=subprocess.DEVNULL,
    )
    try:
        while not (
            redirect_files := list(Path(home_directory / "runtime").glob("jpserver-*-open.html"))
        ):
            assert process.poll() is None, "JupyterLab did not start"
            time.sleep(0.2)
        server = json.loads(Path(str(redirect_files[0]).replace("-open.html", ".json")).read_text())
        with launch_chromium() as browser:
            page = browser.new_page(**{"viewport": {"width": 1280, "height": 800}} | device)
            page.set_default_timeout(TIMEOUT_MS)
            yield LabPage(page, server, home_directory / "course")
    finally:
        process.terminate()
        process.wait(60)
