"""The controls of an explorer. Each has a finite list of values, which the tests sweep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Control:
    """The input for one setting of an explorer. Subclasses define its initial `value`.

    `when` is a predicate whose parameters name other settings. The control is disabled where it
    returns False.
    """

    label: str
    when: Callable[..., bool] | None = field(default=None, kw_only=True)

    def serialize(self) -> dict[str, Any]:
        """Return the JSON description from which view.js builds the input."""
        raise NotImplementedError

    def parse_value(self, raw_value: Any) -> Any:
        """Convert the JSON value `raw_value` to the argument that `update` receives."""
        return raw_value

    def can_select(self, value: Any) -> bool:
        """Return whether the reader can set this control to exactly `value`."""
        raise NotImplementedError


@dataclass
class RangeControl(Control):
    """A slider over increasing `values`. `play` adds a play button.

    A typed number snaps to the nearest value, unless `exact` is set and the number is in range.
    """

    values: Sequence[Any]
    play: bool = field(default=False, kw_only=True)
    exact: bool = field(default=False, kw_only=True)

    def format_values(self) -> list[str]:
        return [f"{value:.3g}" if value < 1000 else f"{value:g}" for value in self.values]

    def serialize(self) -> dict[str, Any]:
        options = {"values": np.asarray(self.values).tolist(), "valueLabels": self.format_values()}
        return {"kind": "slider", "play": self.play, "exact": self.exact} | options

    def parse_value(self, raw_value: float) -> float:
        nearest_value = min(self.values, key=lambda value: abs(value - raw_value))
        is_between = self.values[0] < raw_value < self.values[-1] and raw_value != nearest_value
        return float(raw_value) if self.exact and is_between else nearest_value

    def can_select(self, value: float) -> bool:
        return self.parse_value(value) == value


@dataclass
class Slider(RangeControl):
    """A slider over evenly spaced values, which are integers if `low` and `step` are."""

    values: Sequence[Any] = field(init=False)
    low: float
    high: float
    step: float
    value: float

    def __post_init__(self) -> None:
        value_count = round((self.high - self.low) / self.step) + 1
        self.values = [
            round(self.low + i * self.step, 10) + 0 for i in range(value_count)
        ]  # −0.0 → 0

    def format_values(self) -> list[str]:
        decimals = len(np.format_float_positional(self.step).partition(".")[2])
        return [f"{value:.{decimals}f}" for value in self.values]


@dataclass
class Steps(RangeControl):
    """A slider over any increasing `values`, such as 0.001, 0.003, 0.01."""

    value: float


@dataclass
class Menu(Control):
    """A drop-down list of strings."""

    values: Sequence[str]
    value: str

    def serialize(self) -> dict[str, Any]:
        return {"kind": "menu", "values": list(self.values)}

    def can_select(self, value: str) -> bool:
        return value in self.values
