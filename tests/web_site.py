"""Serve the web edition on localhost under a path prefix."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PYODIDE_DIRECTORY = Path(
    os.environ.get("PYODIDE", Path(__file__).parent.parent / ".venv" / "pyodide")
)
URL_PREFIX = "some/course"
LAPTOP_OPTIONS = {"viewport": {"width": 1280, "height": 800}}
PHONE_OPTIONS = {
    "viewport": {"width": 375, "height": 740},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 3,
}


class SilentRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(root):
    """Yield the URL of the directory `root / PREFIX`."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SilentRequestHandler, directory=root)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{URL_PREFIX}/"
        finally:
            server.shutdown()


def wait_for_explorer(page, name):
    """Scroll to the explorer `name`, wait until it is mounted, and return its container."""
    container = page.locator(f"[data-frames$='/{name}/']").first
    container.scroll_into_view_if_needed()
    container.locator("canvas").wait_for()
    return container
