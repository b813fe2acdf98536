"""The main process of a container. It starts, measures and stops one worker at a time.

Workers are forked from a separate server, so none finds an earlier session's lines in its memory.
"""

import json
import os
import shutil
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from ..backends.fork import ForkBackend
from ..connection import LocalConnection
from ..limits import Limits
from .confinement import deny_process_inspection
from .container_protocol import SCRATCH_DIRECTORY, FrameType, read_frame, write_frame
from .requests import WorkerSettings


class ContainerForkBackend(ForkBackend):
    server_module = "container_server"

    def __init__(self) -> None:
        super().__init__(Limits())
        self._wait_until_confined()

    def _find_descendants(self, process: psutil.Process) -> list[psutil.Process]:
        return []  # The seccomp filter denies fork.


class Supervisor:
    _connection: LocalConnection
    _file_path: Path

    def __init__(self) -> None:
        self._backend, self._cleanup = ContainerForkBackend(), ExitStack()
        self._write_lock = threading.Lock()
        self._stream_executor = ThreadPoolExecutor(1)  # The worker's streams may block forever.
        # An engine adds mounts of its own, such as /dev/mqueue.
        mounts = {Path(mount.mountpoint) for mount in psutil.disk_partitions(all=True)}
        self._writable_directories = [
            path for path in mounts if os.access(path, os.W_OK) and path.is_dir()
        ]

    def handle_frame(self, frame_type: int, payload: bytes) -> None:
        match frame_type:
            case FrameType.CREATE_FILE:
                self._file_path = Path(SCRATCH_DIRECTORY, os.fsdecode(payload))
                self._file_path.parent.mkdir(parents=True, exist_ok=True)
                self._file_path.touch()
            case FrameType.APPEND_TO_FILE:
                with self._file_path.open("ab") as file:
                    file.write(payload)
            case FrameType.SEND_LINE:
                self._stream_executor.submit(self._connection.send_line, payload)
            case FrameType.RECEIVE_LINE:
                self._stream_executor.submit(self._forward_line)
            case FrameType.START_WORKER:
                settings = WorkerSettings.from_json(payload)
                self._connection = self._backend.open_connection(settings, self._cleanup)
                self._send_result(None)
            case FrameType.STOP_WORKER:
                self._stop_worker()
                self._send_result(None)
            case FrameType.MEASURE_PROCESS:
                try:
                    self._send_result(self._connection.measure_process())
                except psutil.Error:
                    self._send_result(None)
            case FrameType.LIST_FILE_SIZES:
                self._send_result(self._connection.list_file_sizes(json.loads(payload)))

    def _stop_worker(self) -> None:
        """Afterward no process, pending line or file of the session remains."""
        with suppress(psutil.NoSuchProcess):
            self._connection.process.kill()
            self._connection.process.wait()
        self._stream_executor.submit(self._cleanup.close).result()
        for directory in self._writable_directories:
            for path in filter(_is_owned, list(directory.iterdir())):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()

    def _forward_line(self) -> None:
        line = b""
        with suppress(OSError):
            line = self._connection.receive_line()
        self._send_frame(FrameType.LINE, line)

    def _send_result(self, result: Any) -> None:
        self._send_frame(FrameType.RESULT, json.dumps(result).encode())

    def _send_frame(self, frame_type: FrameType, payload: bytes) -> None:
        with self._write_lock:
            write_frame(sys.stdout.buffer, frame_type, payload)


def _is_owned(path: Path) -> bool:
    return path.lstat().st_uid == os.getuid()


def main() -> None:
    """Exit without joining threads. The kernel then kills the container's other processes."""
    try:
        deny_process_inspection()
        supervisor = Supervisor()
        while frame := read_frame(sys.stdin.buffer, max_length=None):
            supervisor.handle_frame(*frame)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
