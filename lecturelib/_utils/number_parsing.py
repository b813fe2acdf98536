"""Parse a column of numbers written with a decimal point or comma and thousands separators."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError

_SPACES_AND_APOSTROPHES = " \u00a0\u2009\u202f'’"
THOUSANDS_SEPARATORS = {".": _SPACES_AND_APOSTROPHES + ",", ",": _SPACES_AND_APOSTROPHES + "."}


def _build_pattern(decimal_mark: str) -> str:
    thousands = rf"[1-9]\d{{0,2}}(?:[{THOUSANDS_SEPARATORS[decimal_mark]}]\d{{3}})+"
    lakh_groups = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal_mark == "." else ""
    fraction = rf"(?:[{decimal_mark}]\d*+)?"
    exponent = r"(?:[eE](?:-\d{1,3}|\+?[0-2]?\d{1,2}))?"  # A larger exponent could overflow.
    return rf"[-+−]?(?=[{decimal_mark}]?\d)(?:{thousands}{lakh_groups}|\d*+){fraction}{exponent}"


CELL_PATTERNS = {mark: re.compile(_build_pattern(mark)) for mark in ".,"}
# These match a whole column, joined by NUL, which is much faster than one call for each cell.
COLUMN_PATTERNS = {mark: re.compile(rf"(?:{_build_pattern(mark)}\0)*+") for mark in ".,"}


class AmbiguousNumberError(LecturelibError):
    """A cell such as 1.250 has a different value under each decimal mark."""


def is_number(cell: str, decimal_marks: str = ".,") -> bool:
    return any(CELL_PATTERNS[mark].fullmatch(cell) for mark in decimal_marks)


@dataclass
class NumberParser:
    """The cells of one column, without surrounding whitespace. They share one decimal mark."""

    cells: Sequence[str]

    @cached_property
    def valid_marks(self) -> set[str]:
        """The decimal marks under which every cell is a number."""
        text = "\0".join([*self.cells, ""])
        if text.count("\0") != len(self.cells):
            return set()
        return {mark for mark, pattern in COLUMN_PATTERNS.items() if pattern.fullmatch(text)}

    @cached_property
    def punctuated_cells(self) -> list[str]:
        """The cells whose value depends on the decimal mark."""
        return [cell for cell in self.cells if "." in cell or "," in cell]

    def parse(self, describe_cell: Callable[[int], str], default_mark: str | None) -> Array:
        """Return the values. `default_mark` applies if the cells are valid under both marks.

        `describe_cell(index)` names a cell and its location for an error message.
        """
        if not self.valid_marks:
            invalid_indexes = (
                [index for index, cell in enumerate(self.cells) if not is_number(cell, mark)]
                for mark in ".,"
            )
            location = describe_cell(min(invalid_indexes, key=len)[0])
            raise LecturelibError(f"{location} is not a plain number like the others.")
        if len(self.valid_marks) == 1:
            return _convert_cells(self.cells, min(self.valid_marks))
        if default_mark or not self.punctuated_cells:
            return _convert_cells(self.cells, default_mark or ".")
        cell = self.punctuated_cells[0]
        point_value, comma_value = (_convert_cells([cell], mark)[0] for mark in ".,")
        raise AmbiguousNumberError(
            f"{describe_cell(self.cells.index(cell))} could be {point_value:g} or {comma_value:g}."
        )


def _convert_cells(cells: Sequence[str], decimal_mark: str) -> Array:
    text = "\0".join(cells).replace("−", "-")
    for separator in THOUSANDS_SEPARATORS[decimal_mark]:
        text = text.replace(separator, "")
    return np.fromiter(map(float, text.replace(decimal_mark, ".").split("\0")), float, len(cells))
