"""A fork server whose workers enter the sandbox before they read their first request."""

import os
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..backends import SandboxUnavailableError
from ..limits import Limits
from .confinement import LandlockConfinement, ProcessConfinement


def main(control_descriptor: str, *readable_paths: str) -> None:
    paths = list(map(Path, readable_paths))
    serve_confined_forks(control_descriptor, lambda: LandlockConfinement(paths))


def serve_confined_forks(
    control_descriptor: str, create_confinement: Callable[[], ProcessConfinement]
) -> None:
    """Send "ready", or the reason why this machine has no sandbox, and then serve."""
    control = socket.socket(fileno=int(control_descriptor))
    try:
        confinement = create_confinement()
        _verify_confinement(confinement)
    except SandboxUnavailableError as reason:
        control.send(str(reason).encode())
        return
    control.send(b"ready")
    from .fork_server import serve_forks  # The grader continues while IPython loads.

    serve_forks(control, confinement.enter)


def _verify_confinement(confinement: ProcessConfinement) -> None:
    """Confine a child process, because some containers refuse only at that point."""
    read_descriptor, write_descriptor = os.pipe()
    with tempfile.TemporaryDirectory() as scratch_directory, open(read_descriptor, "rb") as pipe:
        if (process_id := os.fork()) == 0:
            try:
                confinement.enter(scratch_directory, Limits())
                os._exit(0)
            except SandboxUnavailableError as error:
                os.write(write_descriptor, str(error).encode())
            finally:
                os._exit(1)
        os.close(write_descriptor)
        reason = pipe.read().decode()
        if os.waitpid(process_id, 0)[1]:
            raise SandboxUnavailableError(reason or "a confined process could not be started")
