"""Run each session in a Docker or Podman container, for systems that have no Landlock.

A container serves one session at a time, and is reused because importing the libraries takes
longer than grading a notebook. `worker.container_supervisor` is its main process.
"""

import json
import queue
import secrets
import subprocess
import tempfile
import threading
from collections.abc import Collection
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from ..connection import Connection, ProcessUsage
from ..limits import MB, Limits
from ..session import Backend, Session
from ..support_files import SupportFiles
from ..worker.container_protocol import SCRATCH_DIRECTORY, FrameType, read_frame, write_frame
from ..worker_session import WorkerSession
from .container_image import build_image, find_engine, run_engine, truncate_log
from .subprocess import create_worker_settings

# The container's own limits exceed a session's, so that the session's determine every verdict.
MEMORY_HEADROOM_MB = 1024  # for the supervisor, the fork server and their libraries
DISK_HEADROOM_MB = 256
MAX_TASK_COUNT = 256  # processes and threads
EXIT_TIMEOUT_SECONDS = 20


class ContainerBackend(Backend):
    """Raises SandboxUnavailableError if no engine works. The image can import `modules`."""

    def __init__(self, limits: Limits, modules: Collection[str] = ()) -> None:
        super().__init__(limits)
        self._engine = find_engine()
        self._image = build_image(self._engine, modules)
        self._lock = threading.Lock()
        self._containers: list[Container] = []
        self._idle_containers: dict[tuple[str, ...], list[Container]] = {}  # by their options
        self._is_closed = False

    def open_session(
        self,
        limits: Limits,
        support_files: SupportFiles | None = None,
        modules: Collection[str] = (),
    ) -> Session:
        paths = {}
        if support_files:
            paths = {name: support_files.directory / name for name in support_files.relative_paths}
        options = create_run_options(limits, sum(path.stat().st_size for path in paths.values()))
        container = self._acquire_container(options)
        for name, path in paths.items():
            container.copy_file(path, name)
        settings = create_worker_settings(SCRATCH_DIRECTORY, limits, modules)
        container.call_supervisor(FrameType.START_WORKER, settings.to_json().encode())
        connection, cleanup = ContainerConnection(container), ExitStack()
        cleanup.callback(self._release_container, connection, options)
        return WorkerSession(connection, settings, cleanup)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            containers, self._containers = self._containers, []
        for container in containers:
            container.request_exit()
        for container in containers:
            container.wait_until_removed()

    def _acquire_container(self, options: tuple[str, ...]) -> "Container":
        with self._lock:
            if self._is_closed:
                raise InterruptedError("grading was stopped")
            if idle_containers := self._idle_containers.setdefault(options, []):
                return idle_containers.pop()
            self._containers.append(Container(self._engine, self._image, options))
            return self._containers[-1]

    def _release_container(
        self, connection: "ContainerConnection", options: tuple[str, ...]
    ) -> None:
        if not self._is_closed:
            connection.close()
            self._idle_containers[options].append(connection.container)


def create_run_options(limits: Limits, support_file_bytes: int) -> tuple[str, ...]:
    """Return options of `run` that Docker and Podman both accept. None mounts a host path."""
    disk_mb = support_file_bytes // MB + 2 * limits.output_mb + DISK_HEADROOM_MB
    return (
        *("--rm", "--interactive", "--pull=never", "--log-driver=none"),
        *("--network=none", "--ipc=none", "--read-only", "--user=65534:65534"),
        *("--cap-drop=ALL", "--security-opt=no-new-privileges"),
        f"--pids-limit={MAX_TASK_COUNT}",
        f"--memory={limits.memory_mb + MEMORY_HEADROOM_MB + disk_mb}m",  # A tmpfs counts as memory.
        f"--tmpfs={SCRATCH_DIRECTORY}:rw,mode=1777,size={disk_mb}m",
        *("--workdir=/opt/grader", "--entrypoint=python"),
    )


class Container:
    """It exits at the end of its standard input, so it is removed even if the grader is killed."""

    def __init__(self, engine: str, image: str, options: tuple[str, ...]) -> None:
        self.engine, self.name = engine, f"lecturelib-{secrets.token_hex(8)}"
        self.write_lock = threading.RLock()
        self.lines = queue.SimpleQueue[bytes]()  # of the current session's worker
        self._results = queue.SimpleQueue[bytes | None]()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        if Path(engine).stem == "podman":
            options = (*options, "--read-only-tmpfs=false")  # or it would mount a writable /tmp
        module = "lecturelib.execution.worker.container_supervisor"
        self._client = subprocess.Popen(
            [engine, "run", f"--name={self.name}", *options, image, "-X", "utf8", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C must not interrupt the engine while it cleans up.
        )
        threading.Thread(target=self._dispatch_frames, daemon=True).start()

    def send_frame(self, frame_type: FrameType, payload: bytes = b"") -> None:
        """A write fails only if the container has exited, which `call_supervisor` reports."""
        assert self._client.stdin
        with self.write_lock, suppress(OSError, ValueError):
            write_frame(self._client.stdin, frame_type, payload)

    def call_supervisor(self, frame_type: FrameType, payload: bytes = b"") -> Any:
        """The failure of a container raises OSError, so that it costs no student any points."""
        self.send_frame(frame_type, payload)
        if (result := self._results.get()) is None:
            self._results.put(None)
            raise OSError(f"The container {self.name} stopped. {self._read_log()}".strip())
        return json.loads(result)

    def copy_file(self, path: Path, relative_path: str) -> None:
        self.send_frame(FrameType.CREATE_FILE, relative_path.encode(errors="surrogateescape"))
        with path.open("rb") as file:
            while chunk := file.read(MB):
                self.send_frame(FrameType.APPEND_TO_FILE, chunk)

    def request_exit(self) -> None:
        assert self._client.stdin
        with suppress(OSError):
            self._client.stdin.close()

    def wait_until_removed(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._client.wait(EXIT_TIMEOUT_SECONDS)
        if self._client.returncode != 0:
            self._client.kill()
            self._client.wait()
            with suppress(subprocess.TimeoutExpired):
                run_engine(self.engine, "rm", "--force", self.name, timeout=EXIT_TIMEOUT_SECONDS)
        self._log.close()

    def _dispatch_frames(self) -> None:
        assert self._client.stdout
        with self._client.stdout as stream:
            while frame := read_frame(stream):
                frame_type, payload = frame
                (self.lines if frame_type == FrameType.LINE else self._results).put(payload)
        self.lines.put(b"")
        self._results.put(None)

    def _read_log(self) -> str:
        if self._log.closed:
            return ""
        self._log.seek(0)
        return truncate_log(self._log.read())


class ContainerConnection(Connection):
    """The supervisor measures the worker, because the host may be unable to see it."""

    def __init__(self, container: Container) -> None:
        self.container, self._is_closed = container, False
        self._lines = container.lines = queue.SimpleQueue[bytes]()

    def send_line(self, line: bytes) -> None:
        self._send_frame(FrameType.SEND_LINE, line)

    def receive_line(self) -> bytes:
        self._send_frame(FrameType.RECEIVE_LINE)
        return self._lines.get()

    def measure_process(self) -> ProcessUsage:
        if self._is_closed or not (
            usage := self.container.call_supervisor(FrameType.MEASURE_PROCESS)
        ):
            raise psutil.Error("the worker has exited")
        return ProcessUsage(*usage)

    def list_file_sizes(self, max_count: int | None = None) -> dict[str, int]:
        payload = json.dumps(max_count).encode()
        return dict(self.container.call_supervisor(FrameType.LIST_FILE_SIZES, payload))

    def close(self) -> None:
        with self.container.write_lock:
            self._is_closed = True
        self.container.call_supervisor(FrameType.STOP_WORKER)

    def _send_frame(self, frame_type: FrameType, payload: bytes = b"") -> None:
        with self.container.write_lock:
            if self._is_closed:  # The container may be serving another session by now.
                raise BrokenPipeError("the session is closed")
            self.container.send_frame(frame_type, payload)
