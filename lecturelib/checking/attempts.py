"""The result of evaluating one answer: its outcomes, and the verdict that they get."""

import hashlib
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from .comparing import as_floats, as_parts
from .outcomes import Outcome
from .verdict import Verdict

STOPPED_MISTAKE = "stopped"  # Verdict.mistake for an answer that exceeded a limit or crashed

# Parsing and judging change the warning filters, which all threads share.
warning_filter_lock = threading.RLock()


@dataclass(frozen=True)
class Attempt:
    verdict: Verdict
    outcomes: tuple[Outcome, ...] = ()

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"

    @property
    def is_blank(self) -> bool:
        return self.verdict.status == "not attempted"

    @property
    def output_digest(self) -> str:
        """Equal for answers whose outputs agree to six digits. Empty if nothing ran."""
        events = [
            (_round_value(outcome.value), outcome.error, outcome.message)
            + (outcome.mutated_indices, outcome.forbidden_name)
            for outcome in self.outcomes
        ]
        return hashlib.sha256(ascii(events).encode()).hexdigest()[:12] if events else ""


def _round_value(value: Any) -> Any:
    if (array := as_floats(value)) is not None:
        with np.errstate(all="ignore"):
            fraction, exponent = np.frexp(np.where(np.abs(array) < 1e-9, 0, array))
            rounded_value = np.ldexp(np.round(fraction * 2**20), exponent - 20)
        return array.shape, np.nan_to_num(rounded_value, nan=np.pi).tobytes()
    parts = as_parts(value)
    return str(value) if parts is None else list(map(_round_value, parts))
