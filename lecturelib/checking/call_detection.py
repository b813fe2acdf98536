"""Detect calls of forbidden functions, under any alias, while an answer runs.

It uses `sys.monitoring`, which can be disabled for each function that no ban covers. A profiler
would be called for all of them, which doubles the time of an answer that uses scikit-learn.
"""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

TOOL_ID = 3  # Python reserves 0, 1, 2 and 5 for debuggers, coverage, profilers and optimizers.
# These modules call the answer and convert its result, so they are exempt from every ban.
CHECKER_MODULES = {
    f"{__package__}.{name}"
    for name in (
        *("call_detection", "cases", "exact_serialization", "helper_calls", "labels"),
        *("outcomes", "serialization"),
    )
}

_set_events = sys.monitoring.set_events  # A worker replaces the public attribute.


@dataclass
class _Detection:
    prefixes: tuple[str, ...]  # each forbidden name, followed by a dot
    detected_names: list[str] = field(default_factory=list)


class _Monitor:
    """The process-wide subscription to function calls, which is active inside any `enable`."""

    def __init__(self) -> None:
        self.known_prefixes: tuple[str, ...] = ()  # of every detection so far
        self._lock, self._active_count = threading.Lock(), 0
        if sys.monitoring.get_tool(TOOL_ID) is None:  # It is taken if this module is reloaded.
            sys.monitoring.use_tool_id(TOOL_ID, "lecturelib")
        sys.monitoring.register_callback(TOOL_ID, sys.monitoring.events.PY_START, _record_call)

    @contextmanager
    def enable(self, prefixes: Sequence[str]) -> Iterator[None]:
        with self._lock:
            if new_prefixes := set(prefixes).difference(self.known_prefixes):
                self.known_prefixes += tuple(new_prefixes)
                sys.monitoring.restart_events()  # A disabled function may now be forbidden.
            self._active_count += 1
            _set_events(TOOL_ID, sys.monitoring.events.PY_START)
        try:
            yield
        finally:
            with self._lock:
                self._active_count -= 1
                if not self._active_count:
                    _set_events(TOOL_ID, sys.monitoring.events.NO_EVENTS)


@contextmanager
def detect_calls(forbidden: Sequence[str]) -> Iterator[list[str]]:
    """Yield a list that receives each `forbidden` dotted name that the block calls.

    An inner block replaces the bans of an outer one, so `detect_calls(())` suspends them.
    """
    detection = _Detection(_create_prefixes(forbidden))
    with monitor_calls(forbidden):
        token = _current_detection.set(detection)
        try:
            yield detection.detected_names
        finally:
            _current_detection.reset(token)


@contextmanager
def monitor_calls(forbidden: Sequence[str]) -> Iterator[None]:
    """Subscribe once for several `detect_calls` blocks: each change recompiles running code."""
    if forbidden:
        with _monitor.enable(_create_prefixes(forbidden)):
            yield
    else:
        yield


def get_module_name(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _create_prefixes(forbidden: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{name}." for name in forbidden)


def _record_call(code: CodeType, offset: int) -> Any:
    frame = sys._getframe(1)
    module = get_module_name(frame)
    if code.co_name == "<module>" or module in CHECKER_MODULES:
        return sys.monitoring.DISABLE
    name = f"{module}.{code.co_qualname}"
    is_method = code.co_varnames[:1] == ("self",)  # Its ban depends on the instance's class.
    if not is_method and not f"{name}.".startswith(_monitor.known_prefixes):
        return sys.monitoring.DISABLE
    caller = get_module_name(frame.f_back)
    if caller != "__main__" and (not _is_library_module(module) or _is_library_module(caller)):
        return None  # A package's internal calls are not attributed to the answer.
    if is_method:
        instance_type = type(frame.f_locals.get("self"))
        name = f"{instance_type.__module__}.{instance_type.__qualname__}"
    detection = _current_detection.get()
    if detection and f"{name}.".startswith(detection.prefixes):
        detection.detected_names.append(name)
    return None


def _is_library_module(module: str) -> bool:
    return module.startswith("lecturelib.") and module not in CHECKER_MODULES


_current_detection = ContextVar[_Detection | None]("current_detection", default=None)
_monitor = _Monitor()
