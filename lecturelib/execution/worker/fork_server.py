"""A process with IPython and NumPy loaded, which forks one worker per socket that it receives.

It never receives a submission or an answer key, so a worker finds neither in its memory.
"""

import gc
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec

import numpy as np

from ..backends import SandboxUnavailableError
from ..limits import Limits
from .requests import WorkerSettings
from .server import Worker
from .shell import ShellSession, preload_modules

WARM_UP_SOURCE = """
def _warm_up(x):
    for _ in range(2):
        x = x.T @ x + x[0] % 2
    return np.mean(x).max()
"""

ConfineProcess = Callable[[str, Limits], None]  # receives the scratch directory


def main(control_descriptor: str) -> None:
    serve_forks(socket.socket(fileno=int(control_descriptor)), lambda directory, limits: None)


def serve_forks(control: socket.socket, confine_process: ConfineProcess) -> None:
    session, has_fonts = ShellSession(), False
    _warm_up(session)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel reaps finished workers.
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with open(descriptors[0], "rb", closefd=False) as stream:
            settings = WorkerSettings.from_json(stream.readline())
        if preload_modules(settings.preloaded_modules):
            find_spec("_no_such_module")  # caches the listing of each directory on sys.path
            if not has_fonts:
                has_fonts = _load_fonts()
        gc.freeze()  # keeps the collector from copying these pages into every worker
        if os.fork() == 0:
            with suppress(BaseException):
                control.close()
                _run_worker(descriptors[0], session, settings, confine_process)
            os._exit(0)
        os.close(descriptors[0])


def _warm_up(session: ShellSession) -> None:
    """Perform once the lazy initialization that each worker would otherwise repeat."""
    np.unique(np.linalg.lstsq(np.random.default_rng(0).normal(size=(3, 2)), np.ones(3))[0])
    session.shell.run_cell(WARM_UP_SOURCE)
    session.call_function("_warm_up", [[np.eye(2)]], ["none"])
    del session.namespace["_warm_up"]


def _load_fonts() -> bool:
    """Draw one figure if matplotlib is loaded, and return whether it is."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.plot([0, 1])
        pyplot.gcf().canvas.draw()
        pyplot.close("all")
    return bool(pyplot)


def _run_worker(
    descriptor: int,
    session: ShellSession,
    settings: WorkerSettings,
    confine_process: ConfineProcess,
) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.enable()
    with open(descriptor, "rb") as requests, open(descriptor, "wb", closefd=False) as replies:
        os.environ.update(HOME=settings.scratch_directory, TMPDIR=settings.scratch_directory)
        tempfile.tempdir = settings.scratch_directory
        worker = Worker(session, settings, requests, replies)
        try:
            confine_process(settings.scratch_directory, settings.limits)
        except SandboxUnavailableError as reason:
            replies.write(f"{reason}\n".encode())
            return
        worker.serve()
