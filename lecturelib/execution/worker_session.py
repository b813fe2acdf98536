"""The grader's side of a worker process: send it requests, and stop it at a limit."""

import json
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any, NoReturn

import psutil

from ..checking.helper_calls import HelperCallError, HelperHandler
from ..checking.outcomes import Outcome
from ..checking.serialization import encode
from ..checking.suites.running import StepRequest
from .connection import Connection
from .limits import MB
from .session import (
    DEFAULT_CELL_OPTIONS,
    MAX_CHECK_COUNT,
    Cases,
    CellOptions,
    CheckHandler,
    Session,
    SessionStoppedError,
    StatementError,
)
from .worker.requests import (
    HELPER_CALL,
    AnswerHelperCall,
    CallFunction,
    GetValue,
    ReplaceHelpers,
    Request,
    Resume,
    RunCell,
    SearchRepair,
    WorkerSettings,
    serialize_request,
)

POLL_INTERVAL_SECONDS = 0.05
MAX_SCHEDULING_DELAY_SECONDS = 0.5  # the longest that a loaded machine delays a runnable process
IDLE_TIMEOUT_SECONDS = 60  # for a process that neither runs nor sleeps
SESSION_TIME_FACTOR = 24  # the time limit of a whole session, in units of Limits.seconds
MAX_THREAD_COUNT = 64
MAX_FILE_COUNT = 1000
# Scanning many support files after every request would take longer than the requests.
MAX_UNTHROTTLED_FILE_COUNT, SCAN_INTERVAL_SECONDS_PER_FILE = 100, 1e-4
CRASH_MESSAGE = "it ended or crashed the Python interpreter."
PROTOCOL_MESSAGE = "it interfered with the grader."


class WorkerSession(Session):
    """Student code can write the replies, so each one is validated."""

    def __init__(
        self, connection: Connection, settings: WorkerSettings, cleanup: ExitStack
    ) -> None:
        self.connection, self.settings, self._cleanup = connection, settings, cleanup
        self._statement_index: int | None = None
        self._total_seconds = 0.0
        self._on_helper_call: HelperHandler | None = None
        self._supplied_sizes = connection.list_file_sizes()
        self._next_scan_time = 0.0
        self._requests = queue.SimpleQueue[bytes | None]()
        self._replies = queue.SimpleQueue[list[Outcome] | None]()
        threading.Thread(target=self._exchange_messages, daemon=True).start()

    def run_cell(
        self,
        source: str,
        options: CellOptions = DEFAULT_CELL_OPTIONS,
        on_check: CheckHandler | None = None,
    ) -> list[StatementError]:
        self._statement_index = None
        if self._total_seconds > (limit := SESSION_TIME_FACTOR * self.settings.limits.seconds):
            self._stop_session(f"the notebook ran for more than {limit:g} seconds in total.")
        request: Request = RunCell(source, **vars(options))
        for _ in range(MAX_CHECK_COUNT * len(options.watched_names) + 1):
            match outcomes := self._send_request(request):
                case [Outcome([str(name), bool(from_variable)])] if name in options.watched_names:
                    if on_check:
                        on_check(name, from_variable)
                    request = Resume()
                case _:
                    return list(map(self._parse_statement_error, outcomes))
        self._stop_session(PROTOCOL_MESSAGE)

    def call_function(
        self, name: str, cases: Cases, forbidden: Sequence[str] = ()
    ) -> list[Outcome]:
        return self._send_request(CallFunction(name, encode(list(cases)), forbidden), len(cases))

    def get_value(self, name: str) -> Outcome:
        return self._send_request(GetValue(name), 1)[0]

    def run_step(self, request: StepRequest) -> Outcome:
        return self._send_request(request, 1)[0]

    @contextmanager
    def replace_helpers(
        self, name: str, helper_names: Sequence[str], on_call: HelperHandler, is_checked: bool
    ) -> Iterator[None]:
        self._send_request(ReplaceHelpers(name, helper_names, is_checked), 0)
        self._on_helper_call = on_call
        try:
            yield
        finally:
            self._on_helper_call = None
        self._send_request(Resume(), 0)

    def answer_helper_call(self, name: str, request: str) -> str:
        return str(self._send_request(AnswerHelperCall(name, request), 1)[0].value)

    def search_repair(self, name: str, cases: Cases, request: Any) -> Any:
        return self._send_request(SearchRepair(name, encode(list(cases)), request), 1)[0].value

    def close(self) -> None:
        self._requests.put(None)
        self._cleanup.close()

    def _parse_statement_error(self, outcome: Outcome) -> StatementError:
        match outcome.value:
            case [int(index), bool(ends_cell)]:
                return StatementError(index, replace(outcome, value=None), ends_cell)
        self._stop_session(PROTOCOL_MESSAGE)

    def _send_request(self, request: Request, outcome_count: int | None = None) -> list[Outcome]:
        outcomes = None
        with suppress(psutil.Error):
            monitor = _ResourceMonitor(self.connection, self.settings)
            outcomes = self._wait_for_reply(request, monitor)
            while (helper_reply := self._relay_helper_call(outcomes)) is not None:
                outcomes = None  # if the worker has exited meanwhile
                outcomes = self._wait_for_reply(Resume(helper_reply), monitor)
            self._total_seconds += monitor.seconds
        if outcomes is None or outcome_count not in (None, len(outcomes)):
            self._stop_session(CRASH_MESSAGE)
        if violation := self._find_disk_violation():
            self._stop_session(violation)
        return outcomes

    def _wait_for_reply(
        self, request: Request, monitor: "_ResourceMonitor"
    ) -> list[Outcome] | None:
        self._requests.put(serialize_request(request))
        while True:
            with suppress(queue.Empty):
                return self._replies.get(timeout=POLL_INTERVAL_SECONDS)
            if violation := monitor.find_violation() or self._find_disk_violation():
                self._stop_session(violation)

    def _relay_helper_call(self, outcomes: list[Outcome] | None) -> str | None:
        """Return None if `outcomes` is not a call of a replaced helper."""
        match outcomes:
            case [Outcome([str(name), str(request)], error)] if (
                error == HELPER_CALL and self._on_helper_call
            ):
                try:
                    return self._on_helper_call(name, request)
                except HelperCallError as call_error:
                    self._stop_session(str(call_error))
        return None

    def _find_disk_violation(self) -> str:
        """The support files, which were there at the start, do not count."""
        if (supplied_count := len(self._supplied_sizes)) > MAX_UNTHROTTLED_FILE_COUNT:
            if (now := time.monotonic()) < self._next_scan_time:
                return ""
            self._next_scan_time = now + supplied_count * SCAN_INTERVAL_SECONDS_PER_FILE
        max_count, output_mb = supplied_count + MAX_FILE_COUNT, self.settings.limits.output_mb
        sizes = self.connection.list_file_sizes(max_count + 1)
        total_bytes = sum(
            max(size - self._supplied_sizes.get(name, 0), 0) for name, size in sizes.items()
        )
        if total_bytes > output_mb * MB or len(sizes) > max_count:
            return f"it wrote more than {output_mb} MB or {MAX_FILE_COUNT} files."
        return ""

    def _exchange_messages(self) -> None:
        """Reads and writes may block forever, so they run in this separate thread."""
        with suppress(Exception):  # Any malformed reply counts as a crash.
            while request := self._requests.get():
                self.connection.send_line(request)
                while isinstance(reply := json.loads(self.connection.receive_line()), int):
                    self._statement_index = reply
                self._replies.put([Outcome.from_json(outcome) for outcome in reply])
        self._replies.put(None)

    def _stop_session(self, reason: str) -> NoReturn:
        self.close()
        error = SessionStoppedError(reason)
        error.statement_index = self._statement_index
        raise error


class _ResourceMonitor:
    """Measures a worker's use of resources during one request."""

    def __init__(self, connection: Connection, settings: WorkerSettings) -> None:
        self.connection, self.settings = connection, settings
        usage = connection.measure_process()
        self.initial_cpu_seconds = self.cpu_seconds = usage.cpu_seconds
        self.initial_memory_bytes = usage.memory_bytes
        self.sleep_seconds, self.last_progress_time = 0.0, time.monotonic()

    @property
    def seconds(self) -> float:
        return float(max(self.cpu_seconds - self.initial_cpu_seconds, self.sleep_seconds))

    def find_violation(self) -> str:
        """Call once per POLL_INTERVAL_SECONDS. Returns "" within the limits."""
        usage = self.connection.measure_process()
        if usage.cpu_seconds > self.cpu_seconds:
            self.cpu_seconds, self.last_progress_time = usage.cpu_seconds, time.monotonic()
        idle_seconds, status = time.monotonic() - self.last_progress_time, usage.status
        # macOS and Windows report a sleeping process as running, although it uses no CPU time.
        if status == psutil.STATUS_SLEEPING or (
            status == psutil.STATUS_RUNNING and idle_seconds > MAX_SCHEDULING_DELAY_SECONDS
        ):
            self.sleep_seconds += POLL_INTERVAL_SECONDS
        if usage.thread_count > MAX_THREAD_COUNT:
            return f"it started more than {MAX_THREAD_COUNT} threads."
        return self.settings.limits.describe_violation(
            seconds=max(self.seconds, idle_seconds - IDLE_TIMEOUT_SECONDS),
            memory_bytes=usage.memory_bytes - self.initial_memory_bytes,
        )
