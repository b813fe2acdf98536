"""Serve the requests for one session."""

import gc
import json
import os
import sys
import warnings
from dataclasses import replace
from typing import IO, Any, NoReturn

from ...checking.outcomes import Outcome
from ...checking.repair.resources import install_profiler
from ...checking.serialization import decode
from ...checking.suites.running import StepRequest
from ..backends.in_process import ThreadsForbiddenError
from ..session import CellOptions
from .requests import (
    HELPER_CALL,
    AnswerHelperCall,
    CallFunction,
    GetValue,
    ReplaceHelpers,
    Resume,
    RunCell,
    SearchRepair,
    WorkerSettings,
    parse_request,
)
from .shell import ShellSession, preload_modules

PROFILER_CODE = vars(install_profiler)["__wrapped__"].__code__
TRACING_EVENTS = {"sys.setprofile", "sys.settrace", "sys.monitoring.register_callback"}
UNAUDITED_MONITORING_FUNCTIONS = ("set_events", "free_tool_id", "clear_tool_id")
THREAD_EVENTS = {"_thread.start_new_thread", "_thread.start_joinable_thread"}


class Worker:
    def __init__(
        self,
        session: ShellSession,
        settings: WorkerSettings,
        requests: IO[bytes],
        replies: IO[bytes],
    ) -> None:
        self.session, self.requests, self.replies = session, requests, replies
        os.chdir(settings.scratch_directory)
        session.start(settings.limits, self._send_message)
        null_descriptor = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):  # input() raises EOFError, and output from C is discarded
            os.dup2(null_descriptor, descriptor)
        os.close(null_descriptor)

    def serve(self) -> None:
        """Send the process id, and then answer requests until the connection closes."""
        warnings.showwarning = lambda *args, **keywords: None  # A test may still record them.
        sys.addaudithook(_audit_event)
        vars(sys.monitoring).update(dict.fromkeys(UNAUDITED_MONITORING_FUNCTIONS, _forbid_tracing))
        self._send_message(os.getpid())
        self._answer_requests()

    def _answer_requests(self) -> str:
        """Return the `helper_reply` of the next `Resume`."""
        for line in self.requests:
            match parse_request(line):
                case Resume(helper_reply):
                    return helper_reply
                case ReplaceHelpers(name, names, is_checked):
                    with self.session.replace_helpers(name, names, self._call_helper, is_checked):
                        self._send_message([])
                        self._answer_requests()
                    outcomes = []
                case RunCell(source, watched_names, skipped_statements, saved_errors):
                    options = CellOptions(watched_names, skipped_statements, saved_errors)
                    outcomes = [
                        replace(error.outcome, value=[error.index, error.ends_cell])
                        for error in self.session.run_cell(source, options, self._pause_at_check)
                    ]
                case CallFunction(name, encoded_cases, forbidden):
                    cases = decode(encoded_cases, trusted=True)
                    outcomes = self.session.call_function(name, cases, forbidden)
                case AnswerHelperCall(name, helper_request):
                    outcomes = [Outcome(self.session.answer_helper_call(name, helper_request))]
                case GetValue(name):
                    outcomes = [self.session.get_value(name)]
                case StepRequest() as step_request:
                    outcomes = [self.session.run_step(step_request)]
                case SearchRepair(name, encoded_cases, search_request):
                    cases = decode(encoded_cases, trusted=True)
                    outcomes = [Outcome(self.session.search_repair(name, cases, search_request))]
            self._send_message([outcome.to_json() for outcome in outcomes])
        return ""

    def _call_helper(self, name: str, request: str) -> str:
        self._send_message([Outcome([name, request], HELPER_CALL).to_json()])
        return self._answer_requests()

    def _pause_at_check(self, name: str, from_variable: bool) -> None:
        self._send_message([Outcome([name, from_variable]).to_json()])
        self._answer_requests()

    def _send_message(self, message: Any) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()


def main() -> None:
    """Serve one session on the standard streams, with no sandbox."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        session = ShellSession()
        if line := requests.readline():  # empty if the grader ended without using this process
            settings = WorkerSettings.from_json(line)
            preload_modules(settings.preloaded_modules)
            gc.freeze()
            gc.enable()
            Worker(session, settings, requests, replies).serve()


class TracingForbiddenError(RuntimeError):
    """Tracing could hide calls of forbidden functions, or lift the repair search's limits."""


def _audit_event(event: str, arguments: Any) -> None:
    if event in THREAD_EVENTS:
        raise ThreadsForbiddenError("the grader does not let an answer start threads")
    if event in TRACING_EVENTS and sys._getframe(1).f_code is not PROFILER_CODE:
        _forbid_tracing()


def _forbid_tracing(*_: Any) -> NoReturn:
    raise TracingForbiddenError("an answer may not trace functions")
