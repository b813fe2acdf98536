"""Apply the grader's limits inside the student's kernel, without losing its variables.

A watchdog thread polls time and memory, and sends SIGINT as the stop button does. The signal is
handled only when a running call into compiled code returns.
"""

import io
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any, TextIO

import psutil

from ..execution.limits import LOOP_HINT, MB, Limits

POLL_INTERVAL_SECONDS = 0.02
INTERRUPT_INTERVAL_SECONDS = 0.25  # between interrupts, if the code catches them
MAX_STREAMED_LINES, MAX_STREAMED_LENGTH = 10, 1000  # shown even if the code is stopped
MAX_OUTPUT_LINES, MAX_OUTPUT_LENGTH = 200, 20_000  # shown if the code finishes


class LimitExceededError(KeyboardInterrupt):
    """The message completes "Your code was stopped: ...". `except Exception` lets it through."""


@contextmanager
def enforce_limits(limits: Limits) -> Iterator[None]:
    """Raise LimitExceededError if the block exceeds the time, memory or output limit."""
    if threading.current_thread() is not threading.main_thread():  # only it receives signals
        yield
        return
    output = _TruncatedOutput(sys.stdout)
    watchdog = _Watchdog(limits, output)
    previous_handler = signal.signal(signal.SIGINT, watchdog.on_interrupt)
    tracer = sys.gettrace()
    is_complete = False
    try:
        watchdog.start()
        with _limit_address_space(limits), redirect_stdout(output):
            yield
        is_complete = True
    finally:
        watchdog.is_armed = False
        watchdog.finished_event.set()
        watchdog.join()
        sys.settrace(tracer)
        signal.signal(signal.SIGINT, previous_handler)
        output.flush_buffer(was_stopped=bool(watchdog.reason) or not is_complete)
    if watchdog.reason:  # the code caught the interrupt, and then ended
        raise LimitExceededError(watchdog.reason)


class _Watchdog(threading.Thread):
    def __init__(self, limits: Limits, output: "_TruncatedOutput") -> None:
        super().__init__(daemon=True)
        self.limits, self.output, self.process = limits, output, psutil.Process()
        self.start_time, self.start_cpu_time = time.monotonic(), time.process_time()
        self.start_rss = self.process.memory_info().rss
        self.finished_event, self.is_armed = threading.Event(), True
        self.reason, self.interrupt_count = "", 0

    def run(self) -> None:
        while not self.finished_event.wait(
            INTERRUPT_INTERVAL_SECONDS if self.reason else POLL_INTERVAL_SECONDS
        ):
            self.reason = self.reason or self._find_exceeded_limit()
            if self.reason and sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            elif self.reason:  # only a signal to the sleeping thread itself wakes it
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _find_exceeded_limit(self) -> str:
        elapsed = time.monotonic() - self.start_time
        cpu_time = time.process_time() - self.start_cpu_time
        # Waiting for the scheduler on a busy machine does not count, but sleeping does.
        violation = self.limits.describe_violation(
            seconds=elapsed if cpu_time < 0.05 * elapsed else min(cpu_time, elapsed),
            memory_bytes=self.process.memory_info().rss - self.start_rss,
            output_length=self.output.character_count,
        )
        return violation and violation.removesuffix(LOOP_HINT) + LOOP_HINT

    def on_interrupt(self, _: int, frame: FrameType | None) -> None:
        if not self.is_armed:
            return
        if not self.reason:
            raise KeyboardInterrupt
        self.interrupt_count += 1
        if self.interrupt_count > 1:  # a bare `except:` caught the first, so raise inside it
            while frame and frame.f_globals.get("__name__") != "__main__":
                frame = frame.f_back
            if frame:
                frame.f_trace = self._raise_on_line
                sys.settrace(lambda *_: None)
        raise LimitExceededError(self.reason)

    def _raise_on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and self.is_armed:
            raise LimitExceededError(self.reason)
        return self._raise_on_line


class _TruncatedOutput(io.TextIOBase):
    """Streams the first lines, and buffers more until it is known whether the code finishes."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.character_count, self.line_count = stream, 0, 0
        self.streamed_count, self.buffered_text = 0, io.StringIO()

    def write(self, text: str) -> int:
        for line in text[: max(MAX_OUTPUT_LENGTH - self.character_count, 0)].splitlines(True):
            is_short = self.streamed_count + len(line) <= MAX_STREAMED_LENGTH
            if self.line_count < MAX_STREAMED_LINES and is_short and not self.buffered_text.tell():
                self.streamed_count += len(line)
                self.stream.write(line)
            elif self.line_count < MAX_OUTPUT_LINES:
                self.buffered_text.write(line)
            self.line_count += line.endswith("\n")
        self.character_count += len(text)
        return len(text)

    def flush_buffer(self, was_stopped: bool) -> None:
        """Write the buffer, unless it comes from an infinite loop and would hide the verdict."""
        remainder = "" if was_stopped else self.buffered_text.getvalue()
        if self.streamed_count + len(remainder) < self.character_count:
            remainder += "\n[further output is not shown]\n"
        if remainder:
            self.stream.write(remainder)


@contextmanager
def _limit_address_space(limits: Limits) -> Iterator[None]:
    """Make a huge allocation raise MemoryError. Linux would overcommit and kill the kernel."""
    if sys.platform != "linux":
        yield
        return
    process = psutil.Process()
    soft_limit, hard_limit = process.rlimit(psutil.RLIMIT_AS)
    # The factor allows for threads, which reserve pages that they do not use.
    max_bytes = process.memory_info().vms + 3 * limits.memory_mb * MB
    process.rlimit(
        psutil.RLIMIT_AS, (max_bytes if soft_limit < 0 else min(soft_limit, max_bytes), hard_limit)
    )
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_AS, (soft_limit, hard_limit))
