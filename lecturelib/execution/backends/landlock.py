"""Fork each session, and confine it with Landlock and seccomp."""

import sys

import psutil

from ..limits import Limits
from ..worker.readable_paths import find_readable_paths
from . import SandboxUnavailableError
from .fork import ForkBackend


class LandlockBackend(ForkBackend):
    """Raises SandboxUnavailableError if this machine cannot confine a process."""

    server_module = "confined_server"

    def __init__(self, limits: Limits) -> None:
        if sys.platform != "linux":
            raise SandboxUnavailableError("it needs Linux")
        super().__init__(limits, *map(str, find_readable_paths()))
        self._wait_until_confined()

    def _find_descendants(self, process: psutil.Process) -> list[psutil.Process]:
        return []  # The seccomp filter denies fork.
