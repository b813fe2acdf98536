"""The registry of backends, and the choice of one for a task."""

import sys
from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ...errors import LecturelibError
from ..limits import Limits
from ..session import Backend
from ..worker.readable_paths import find_readable_paths

# Module name -> class name. A module is imported on demand, because Pyodide has no psutil.
BACKENDS = {
    "container": "ContainerBackend",
    "fork": "ForkBackend",
    "in_process": "InProcessBackend",
    "landlock": "LandlockBackend",
    "pyodide": "PyodideBackend",
    "subprocess": "SubprocessBackend",
}
# Windows has no fork. On macOS, system libraries such as Accelerate may crash in a forked process.
UNCONFINED_BACKEND = "subprocess" if sys.platform in ("darwin", "win32") else "fork"


class SandboxUnavailableError(LecturelibError):
    """This machine cannot confine a process."""


def create_backend(name: str, limits: Limits, **options: Any) -> Backend:
    backend_class: type[Backend] = getattr(import_module(f"{__name__}.{name}"), BACKENDS[name])
    return backend_class(limits, **options)


def create_local_backend(limits: Limits) -> Backend:
    """For the user's own code: the sandbox if available, so that results match the grader's."""
    try:
        return create_backend("landlock", limits)
    except SandboxUnavailableError:
        return create_backend(UNCONFINED_BACKEND, limits)


def create_grading_backend(
    limits: Limits,
    sandbox: bool,
    private_paths: Sequence[Path],
    list_modules: Callable[[], Collection[str]] = set,
) -> Backend:
    """For other people's code, which must not be able to read `private_paths`.

    `list_modules` returns the modules that the assignments import, which a container must install.
    """
    if not sandbox:
        return create_backend(UNCONFINED_BACKEND, limits)
    try:
        backend = create_backend("landlock", limits)
    except SandboxUnavailableError as landlock_error:
        try:
            return create_backend("container", limits, modules=list_modules())
        except SandboxUnavailableError as container_error:
            raise LecturelibError(
                "There is no sandbox here, so nothing was graded. Install and start Docker "
                "(https://docs.docker.com/get-started/get-docker/) or Podman (https://podman.io/), "
                "and run this command again. Or pass --no-sandbox to run the students' code with "
                "your own access to files and the network.\n"
                f"Landlock: {landlock_error}\nContainers: {container_error}"
            ) from None
    try:
        _verify_unreadable(private_paths)
    except LecturelibError:
        backend.close()
        raise
    return backend


def _verify_unreadable(private_paths: Sequence[Path]) -> None:
    for root in find_readable_paths():
        for path in private_paths:
            if path.resolve().is_relative_to(root) or root.is_relative_to(path.resolve()):
                raise LecturelibError(
                    f"Students' code can read {root}, which is on Python's path. Move {path} "
                    "away from it, or take it off PYTHONPATH."
                )
