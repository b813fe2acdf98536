"""Run each session in a new interpreter, with limits but no sandbox. It works on any platform."""

import os
import subprocess
import sys
import tempfile
import threading
from abc import abstractmethod
from collections.abc import Collection
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from ..connection import LocalConnection
from ..limits import Limits
from ..session import Backend, Session
from ..support_files import SupportFiles
from ..worker import MAX_PRELOADED_MODULE_COUNT, PRELOADABLE_MODULE
from ..worker.readable_paths import get_import_path
from ..worker.requests import WorkerSettings
from ..worker_session import WorkerSession

# On Windows, matplotlib rebuilds its font cache in every process that lacks the last two.
INHERITED_VARIABLES = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "SYSTEMROOT",
    "USERPROFILE",
    "LOCALAPPDATA",
)
WORKER_VARIABLES = {
    **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "MPLBACKEND": "agg",
}


class WorkerBackend(Backend):
    """Runs each session in its own process, with its own scratch directory."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._processes: set[psutil.Process] = set()
        self._is_closed = False

    def open_session(
        self,
        limits: Limits,
        support_files: SupportFiles | None = None,
        modules: Collection[str] = (),
    ) -> Session:
        with ExitStack() as cleanup:
            scratch_directory = cleanup.enter_context(
                tempfile.TemporaryDirectory(prefix="lecturelib-", ignore_cleanup_errors=True)
            )
            if support_files:
                support_files.copy_to(Path(scratch_directory))
            settings = create_worker_settings(scratch_directory, limits, modules)
            connection = self.open_connection(settings, cleanup)
            return WorkerSession(connection, settings, cleanup.pop_all())

    def open_connection(self, settings: WorkerSettings, cleanup: ExitStack) -> LocalConnection:
        """Start a worker, which is killed when `cleanup` is closed."""
        connection = self._start_worker(settings, cleanup)
        cleanup.callback(self._kill_worker, connection.process)
        self._processes.add(connection.process)
        if self._is_closed:
            raise InterruptedError("grading was stopped")
        return connection

    def close(self) -> None:
        self._is_closed = True
        for process in list(self._processes):
            self._kill_worker(process)

    @abstractmethod
    def _start_worker(self, settings: WorkerSettings, cleanup: ExitStack) -> LocalConnection:
        """Start a process, and register the release of its streams with `cleanup`."""

    def _kill_worker(self, process: psutil.Process) -> None:
        self._processes.discard(process)
        with suppress(psutil.Error):
            for member in [*self._find_descendants(process), process]:
                member.kill()

    def _find_descendants(self, process: psutil.Process) -> list[psutil.Process]:
        return process.children(recursive=True)


class SubprocessBackend(WorkerBackend):
    """Keeps one spare interpreter, which loads NumPy and IPython before a session needs it."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._spare_lock = threading.Lock()
        self._spare = _start_spare()

    def close(self) -> None:
        super().close()
        with self._spare_lock, self._spare:
            self._spare.kill()

    def _start_worker(self, settings: WorkerSettings, cleanup: ExitStack) -> LocalConnection:
        with self._spare_lock:
            if self._is_closed:
                raise InterruptedError("grading was stopped")
            child, self._spare = self._spare, _start_spare()
        assert child.stdin and child.stdout
        cleanup.enter_context(suppress(BrokenPipeError))
        cleanup.enter_context(child)
        return connect_worker(settings, child.stdin, child.stdout)


def _start_spare() -> subprocess.Popen[bytes]:
    return start_interpreter("server", stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def create_worker_settings(
    scratch_directory: str, limits: Limits, modules: Collection[str]
) -> WorkerSettings:
    preloaded_modules = sorted(filter(PRELOADABLE_MODULE.fullmatch, modules))
    return WorkerSettings(scratch_directory, limits, preloaded_modules[:MAX_PRELOADED_MODULE_COUNT])


def connect_worker(
    settings: WorkerSettings, requests: IO[bytes], replies: IO[bytes]
) -> LocalConnection:
    """Send `settings`, and wait until the worker is ready. No student code has run in it yet."""
    reply = ""  # the process id, or an error
    with suppress(OSError):
        requests.write(f"{settings.to_json()}\n".encode())
        requests.flush()
        reply = replies.readline().decode().strip()
    if not reply.isdigit():
        raise OSError(f"A Python process for the answers could not be started. {reply}".strip())
    return LocalConnection(
        psutil.Process(int(reply)), settings.scratch_directory, requests, replies
    )


def start_interpreter(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Call `worker.<module>.main` with this process's packages but not its environment."""
    root, import_path = str(Path(__file__).parents[3]), list(map(str, get_import_path()))
    program = "import gc, signal, sys; gc.disable()\n"  # A worker enables it after its imports.
    program += "signal.signal(signal.SIGINT, signal.SIG_DFL)\n"  # Ctrl-C prints no traceback.
    program += f"sys.path = [{root!a}, *sys.path, *{import_path!a}]\n"
    program += f"from lecturelib.execution.worker.{module} import main; main(*sys.argv[1:])"
    environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-I", "-X", "utf8", "-c", program, *arguments],
        cwd=Path(sys.executable).anchor,
        env=environment | WORKER_VARIABLES,
        **options,
    )
