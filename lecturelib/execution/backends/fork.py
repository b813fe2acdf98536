"""Fork each session from a server that has IPython loaded. It applies limits but no sandbox."""

import socket
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count

from ..connection import LocalConnection
from ..limits import Limits
from ..worker.requests import WorkerSettings
from . import SandboxUnavailableError
from .subprocess import WorkerBackend, connect_worker, start_interpreter

# A confined process can neither read nor build matplotlib's font cache.
ALWAYS_PRELOADED_MODULES = {"matplotlib.font_manager"}
# Libraries import these indirectly. Preloading them takes 2 s, which only a batch recovers.
BATCH_PRELOADED_MODULES, MIN_BATCH_SIZE = {"matplotlib.pyplot", "scipy.optimize"}, 8


class ForkBackend(WorkerBackend):
    server_module = "fork_server"

    def __init__(self, limits: Limits, *server_arguments: str) -> None:
        super().__init__(limits)
        self._session_counter = count(1)
        self._control, server_socket = socket.socketpair()
        with server_socket:
            self._server = start_interpreter(
                self.server_module,
                str(server_socket.fileno()),
                *server_arguments,
                pass_fds=[server_socket.fileno()],
                start_new_session=True,
                stdin=subprocess.DEVNULL,
            )

    def close(self) -> None:
        super().close()
        self._server.kill()
        self._server.wait()
        self._control.close()

    def _wait_until_confined(self) -> None:
        """For a subclass whose server confines its workers, and reports whether it can."""
        try:
            if (status := self._control.recv(1000)) != b"ready":
                raise SandboxUnavailableError(status.decode() or "its server did not start")
        except BaseException:
            self.close()
            raise

    def _start_worker(self, settings: WorkerSettings, cleanup: ExitStack) -> LocalConnection:
        modules = {*settings.preloaded_modules, *ALWAYS_PRELOADED_MODULES}
        if next(self._session_counter) >= MIN_BATCH_SIZE:
            modules |= BATCH_PRELOADED_MODULES
        settings = replace(settings, preloaded_modules=sorted(modules))
        own_socket, worker_socket = socket.socketpair()
        cleanup.enter_context(suppress(BrokenPipeError, ConnectionResetError))
        with own_socket, worker_socket:
            socket.send_fds(self._control, [b"\0"], [worker_socket.fileno()])
            requests = cleanup.enter_context(own_socket.makefile("wb"))
            replies = cleanup.enter_context(own_socket.makefile("rb"))
        return connect_worker(settings, requests, replies)
