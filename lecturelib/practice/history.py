"""A student's results, as an append-only log with one JSON object on each line."""

import json
import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MAX_LOG_BYTES = 1_000_000  # Only the end of a longer file is read: about 13,000 results.


@dataclass(frozen=True)
class PracticeResult:
    problem: str  # the generator's name
    timestamp: float  # seconds since the Unix epoch
    is_correct: bool

    def to_line(self) -> str:
        """The leading newline terminates a line that an interrupted write left incomplete."""
        fields = {"problem": self.problem, "time": self.timestamp, "correct": self.is_correct}
        return f"\n{json.dumps(fields)}"


class PracticeHistory:
    """A log in memory. A web page assigns its stored log to `text` before each request."""

    def __init__(self) -> None:
        self.text = ""
        self.warning = ""  # why results are not being stored, or empty
        self._result_by_line: dict[str, PracticeResult | None] = {}

    def load_results(self) -> list[PracticeResult]:
        """Return the results, oldest first. Invalid lines are skipped."""
        lines, cache = self._read_text().split("\n"), self._result_by_line
        cache.update({line: _parse_line(line) for line in lines if line not in cache})
        return [result for line in lines if (result := cache[line])]

    def append_result(self, result: PracticeResult) -> None:
        self.text += result.to_line()

    def _read_text(self) -> str:
        return self.text


class FileHistory(PracticeHistory):
    """A log that several processes append to. `text` holds the lines that could not be written."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    def append_result(self, result: PracticeResult) -> None:
        super().append_result(result)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(self.text.encode())
        except OSError as error:
            self.warning = (
                f"Your results cannot be saved in {self.path} ({error.strerror}), "
                "so they last only for this session."
            )
        else:
            self.text = self.warning = ""

    def _read_text(self) -> str:
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - MAX_LOG_BYTES, 0))
            return file.read(MAX_LOG_BYTES).decode(errors="replace") + self.text
        return self.text


def _parse_line(line: str) -> PracticeResult | None:
    with suppress(ValueError, RecursionError, OverflowError):
        match json.loads(line):
            case {"problem": str(name), "time": int() | float() as time, "correct": bool(correct)}:
                return PracticeResult(name, time, correct) if math.isfinite(time) else None
    return None
