"""A real IPython kernel that receives cells as JupyterLab sends them."""

import os
import time
import warnings
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

FIRST_CELL = """
import matplotlib.pyplot as plt
import numpy as np
import lecturelib as ll
from lecturelib.notebook import check, hint, progress, put_to_work, show
"""
RESET_CHECKER = """
from lecturelib.execution.limits import Limits as _Limits
_checker = ll.notebook._checker
_checker.tracker.__init__(_checker.namespace)
_checker.handout, _checker.limits = None, _Limits(**{limits})
_checker.last_results.clear(), _checker.hint_counts.clear()
"""


class Kernel:
    def __init__(self, manager, client, directory):
        self.manager, self.client, self.directory = manager, client, directory
        self.notebook_path = directory / "current.ipynb"  # the file that the kernel belongs to

    def run(self, code, interrupt_on=None, cell_id=None, deleted_cells=()):
        """Return the cell's text output, and store its MIME bundles in `self.bundles`."""
        texts, self.bundles = [], []

        def collect_output(message):
            content = message["content"]
            if message["msg_type"] == "error":
                self.traceback = "\n".join(content["traceback"])  # the text that JupyterLab shows
                texts.append(f"Traceback: {content['ename']}: {content['evalue']}\n")
            elif message["msg_type"] == "stream":
                texts.append(content["text"])
                if interrupt_on and interrupt_on in content["text"]:
                    time.sleep(0.1)
                    self.manager.interrupt_kernel()
            elif "text/plain" in content.get("data", {}):
                texts.append(content["data"]["text/plain"] + "\n")
                self.bundles.append(content["data"])

        self.client.session.metadata = {"cellId": cell_id, "deletedCells": list(deleted_cells)}
        with warnings.catch_warnings():  # On Windows, ZeroMQ warns and then uses a selector thread.
            warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
            self.client.execute_interactive(
                code, output_hook=collect_output, stop_on_error=False, timeout=90
            )
        return "".join(texts).strip()

    def reset_session(self, **limits):
        for path in self.directory.glob("*.ipynb"):
            path.unlink()
        self.run("%reset -f")
        self.run(FIRST_CELL)
        assert "Traceback" not in self.run(RESET_CHECKER.format(limits=limits))


@contextmanager
def start_kernel(directory):
    environment = os.environ | {"JPY_SESSION_NAME": str(directory / "current.ipynb")}
    manager, client = start_new_kernel(cwd=str(directory), env=environment)
    try:
        yield Kernel(manager, client, directory)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
