"""The link to one worker process: its lines of JSON, and measurements of its resource usage."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO, NamedTuple

import psutil

from .limits import MB

MAX_REPLY_BYTES = 32 * MB


class ProcessUsage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    status: str  # one of psutil's STATUS constants
    thread_count: int


class Connection(ABC):
    """One thread may block in the first two methods while another calls the last two."""

    @abstractmethod
    def send_line(self, line: bytes) -> None:
        """Write `line`, which ends in a newline, to the worker."""

    @abstractmethod
    def receive_line(self) -> bytes:
        """Return at most MAX_REPLY_BYTES of the next line, or b"" if the worker has exited."""

    @abstractmethod
    def measure_process(self) -> ProcessUsage:
        """Raises psutil.Error if the worker has exited."""

    @abstractmethod
    def list_file_sizes(self, max_count: int | None = None) -> dict[str, int]:
        """Return the sizes of at most `max_count` entries below the scratch directory, by path."""


@dataclass
class LocalConnection(Connection):
    """To a worker whose process and scratch directory are visible to this process."""

    process: psutil.Process
    scratch_directory: str
    requests: IO[bytes]
    replies: IO[bytes]

    def send_line(self, line: bytes) -> None:
        self.requests.write(line)
        self.requests.flush()

    def receive_line(self) -> bytes:
        return self.replies.readline(MAX_REPLY_BYTES)

    def measure_process(self) -> ProcessUsage:
        process = self.process
        with process.oneshot():
            cpu_seconds, memory_bytes = sum(process.cpu_times()[:2]), process.memory_info().rss
            return ProcessUsage(cpu_seconds, memory_bytes, process.status(), process.num_threads())

    def list_file_sizes(self, max_count: int | None = None) -> dict[str, int]:
        return dict(islice(_iterate_file_sizes(self.scratch_directory), max_count))


def _iterate_file_sizes(root: str) -> Iterator[tuple[str, int]]:
    """Links are not followed. A directory, or an entry that was just deleted, has size 0."""
    pending_directories = [root]
    while pending_directories:
        with suppress(OSError), os.scandir(pending_directories.pop()) as entries:
            for entry in entries:
                size = 0
                with suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        pending_directories += [] if entry.is_junction() else [entry.path]
                    else:  # On Windows, `entry.stat` has a stale size for an open file.
                        size = os.lstat(entry.path).st_size
                yield entry.path, size
