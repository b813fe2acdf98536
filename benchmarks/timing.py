"""Timing, and printing the results as Markdown rows."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def time_call(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def measure_min_time(
    call: Callable[[], Any], first_seconds: float | None = None, budget: float = 0.25
) -> float:
    """The minimum time of the runs in `budget` seconds; at least two unless one takes 2 s.

    `first_seconds` is the time of an earlier run. The default budget is longer than the busy-wait
    of a BLAS thread pool that the previous solver used.
    """
    times = [first_seconds or time_call(call)[0]]
    while sum(times) < budget or (len(times) < 2 and times[0] < 2):
        times.append(time_call(call)[0])
    return min(times)


@contextmanager
def limit_time(seconds: float) -> Iterator[None]:
    """Raise TimeoutError in the body after `seconds`. It needs Linux or macOS."""

    def raise_timeout(*_: Any) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def format_duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_comparison(
    label: str, seconds: float, peer: str, peer_seconds: float, *notes: str
) -> float:
    print_row(
        label,
        format_duration(seconds),
        peer,
        format_duration(peer_seconds),
        f"{peer_seconds / seconds:.1f}x",
        *notes,
    )
    return peer_seconds / seconds
