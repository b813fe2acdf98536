"""Interpret a column of text as numbers or as categories."""

import re
from collections.abc import Callable, Iterable, Sequence
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..._utils.feature_names import normalize_column_name
from ..._utils.number_parsing import AmbiguousNumberError, NumberParser, is_number
from ...arrays import Array
from .options import ColumnError

DITTO_MARKS = {'"', "''", "〃", "”", "“"}
MAX_INFERRED_CATEGORIES = 30
MAX_DECLARED_CATEGORIES = 1000
MAX_INSPECTED_CELLS = 2000
CATEGORIES_HINT = "If these are categories, list the column in categories=[...]."

UNIT_SIGN = "[$¢£¤¥฿\u20a0-\u20bf￥%]"
ACCOUNTING_NEGATIVE = re.compile(r"(?<=\0)(?:\(([^\0]+)\)|([^\0]+)-)(?=\0)")
_BOUND = rf"{UNIT_SIGN}?(?:0|[1-9][\d,.]*)[k%]?"
RANK_OR_RANGE = re.compile(
    rf"(?:\d+(?:st|nd|rd|th)|{_BOUND} ?(?:[-–]|to) ?{_BOUND}|{_BOUND} ?(?:\+|or \w+|and \w+)"
    rf"|(?:[<>≤≥]=?|under|over|below|above|\w+ than) ?{_BOUND})(?: ?[^\W\d][^\d]*)?",
    re.IGNORECASE,
)
WHOLE_AMOUNT_DASH = re.compile(r"(?<=\d[.,])[-–—]{1,2}(?![-\d])")  # 40,- means 40,00.
DATE_OR_TIME = re.compile(  # day.month, month.year or hour.minute
    r"[0-3]?\d\.(?:0[1-9]|1[0-2])|[01]\d\.(?:19|20)\d\d|(?:[01]?\d|2[0-4])\.[0-5]\d"
)
LEADING_ZERO = re.compile(r"0\d\.")  # common in a date or a time, but rare in a number
_MONTH = "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[eyt]|ust|t?[eo]?m?ber)?"
_CURRENCY_WORD = "kr|[dns]kr|rs|rp|s?fr|zł|kč|ft|lei|tk|ksh|eur|usd|gbp|chf"
QUANTITY_PATTERN = re.compile(
    rf"^[-+−(~]?[.,]?\d|{UNIT_SIGN} ?\d|\d\d\d|\d[.,:][-\d]|^[A-Z]{{3}} \d"
    rf"|(?i:\b{_MONTH}[-./ ']*\d|^(?:{_CURRENCY_WORD})\.?\s?\d)"
)
PREFIXED_NUMBER = re.compile(r"\D+(?:\s|\d)\d+")  # kr 40, R40 and Group 2, but not Q2


def find_proven_marks(parsers: Iterable[NumberParser]) -> set[str]:
    """Return the decimal marks that some column requires. 15.03 or 8.30 proves nothing."""
    numeric = (parser for parser in parsers if not all(map(DATE_OR_TIME.fullmatch, parser.cells)))
    return {min(parser.valid_marks) for parser in numeric if len(parser.valid_marks) == 1}


def can_default_to_point(parser: NumberParser) -> bool:
    """A writer that pads decimals with zeros would not write 950 beside 1.250."""
    cells = parser.punctuated_cells
    is_mixed = len(cells) < len(parser.cells) and any(cell.endswith("0") for cell in cells)
    return bool(cells) and "," not in "".join(cells) and not is_mixed


def map_categories(column: pd.Series, convert: Callable[[str], str | None]) -> pd.Categorical:
    """Call `convert` once for each distinct cell. A result of None is a missing value."""
    codes, cells = pd.factorize(column)
    new_codes, labels = pd.factorize(np.array([*map(convert, cells.tolist()), None], dtype=object))
    return pd.Categorical.from_codes(new_codes[codes], pd.Index(labels, dtype=object))


def merge_spellings(column: pd.Series) -> pd.Series:
    """Give equivalent spellings the label of the first, and sort the categories."""
    labels: dict[str, str] = {}
    merged_column = map_categories(
        column, lambda cell: labels.setdefault(normalize_column_name(cell), normalize("NFC", cell))
    )
    return pd.Series(
        merged_column.reorder_categories([labels[key] for key in sorted(labels)]), column.index
    )


class TextColumn:
    """A categorical Series indexed by line number. Row i has cells[codes[i]], or the code -1."""

    def __init__(self, column: pd.Series) -> None:
        codes, self.line_numbers = column.array.codes, column.index
        is_used = np.bincount(codes + 1, minlength=len(column.cat.categories) + 1)[1:] > 0
        self.codes = codes if is_used.all() else np.append(is_used.cumsum() - 1, -1)[codes]
        self.cells: list[str] = column.cat.categories[is_used].tolist()
        self.warnings = []
        text = "\0".join(["", *self.cells, ""])
        if any(mark + dash in text for mark in ".," for dash in "-–—"):
            text = WHOLE_AMOUNT_DASH.sub("00", text)
        if ("(" in text or "-\0" in text) and (negative := ACCOUNTING_NEGATIVE.search(text)):
            text = ACCOUNTING_NEGATIVE.sub(r"-\1\2", text)
            self.warnings.append(f"read cells such as {negative[0]!r} as negative numbers.")
        sign = re.search(UNIT_SIGN, "".join(self.cells[:1]))
        self.is_currency = bool(sign and sign[0] != "%")
        if sign and text.count(sign[0]) == len(self.cells):
            for space in (" ", "\u00a0", "\u202f", ""):
                text = text.replace(sign[0] + space, "").replace(space + sign[0], "")
            self.warnings.append(f"read the numbers without the {sign[0]} sign.")
        self.parser = NumberParser(text.split("\0")[1:-1])

    def parse_numbers(self, mark: str | None) -> Array:
        padded_codes = (code for code, cell in enumerate(self.cells) if LEADING_ZERO.match(cell))
        if all(map(DATE_OR_TIME.fullmatch, self.cells)) and (code := next(padded_codes, -1)) >= 0:
            raise ColumnError(
                f"has dates or times, such as {self._describe_cells(code)}. If these are numbers, "
                f"remove the leading zeros. {CATEGORIES_HINT}"
            )
        if mark and mark not in self.parser.valid_marks:
            code = [is_number(cell, mark) for cell in self.parser.cells].index(False)
            raise ColumnError(
                f'{self._describe_cells(code)} is not a number with decimal="{mark}".'
            )
        try:
            values = self.parser.parse(self._describe_cells, mark)
        except AmbiguousNumberError as error:
            hint = 'Pass decimal="." for the first or decimal="," for the second.'
            raise ColumnError(f"{error} {hint}", "decimal") from None
        row_values: Array = np.append(values, np.nan)[self.codes]
        return row_values

    def check_categories(self, is_declared: bool, is_target: bool) -> None:
        """Raise ColumnError unless the cells are clearly the names of categories."""
        if self.parser.valid_marks and not is_declared:
            return  # parse_numbers has reported why these numbers were not converted.
        count, row_count = len(self.cells), int((self.codes >= 0).sum())
        if count <= MAX_INSPECTED_CELLS:
            count = len(set(map(normalize_column_name, self.cells)))
        if not is_declared:
            if ditto_codes := [code for code, cell in enumerate(self.cells) if cell in DITTO_MARKS]:
                raise ColumnError(
                    f"has the ditto mark {self._describe_cells(ditto_codes[0])}. Replace it."
                )
            self._reject_numbers(count <= MAX_INFERRED_CATEGORIES)
            self._reject_quantities()
        if is_target:
            return
        if count > (MAX_DECLARED_CATEGORIES if is_declared else MAX_INFERRED_CATEGORIES):
            raise ColumnError(f"has {count:,} distinct values, too many for categories.")
        if not is_declared and count > max(4, row_count / 2):
            raise ColumnError(
                f"has {count} distinct values in {row_count} rows, so they look like identifiers. "
                + CATEGORIES_HINT
            )

    def _reject_numbers(self, has_few_values: bool) -> None:
        cells = self.parser.cells
        codes = [code for code, cell in enumerate(cells) if not is_number(cell)]
        if not codes:
            codes = [[is_number(cell, mark) for cell in cells].index(False) for mark in ".,"]
            examples = " and ".join(map(self._describe_cells, sorted(codes)))
            raise ColumnError(f"mixes decimal points and commas: {examples}.")
        if len(codes) == len(cells):
            return
        reason = (
            f"mixes numbers and text. The text is in {self._count_rows(codes):,} of "
            f"{len(self.codes):,} rows, such as {self._describe_cells(codes[0])}."
        )
        texts = [self.cells[code] for code in codes]
        if has_few_values and (len(texts) > 3 or all(map(RANK_OR_RANGE.fullmatch, texts))):
            raise ColumnError(reason, "categories")
        if len(texts) > 3:
            raise ColumnError(reason)
        reason += " Correct it, or list it in missing=[...]."
        raise ColumnError(reason + f" {CATEGORIES_HINT}" * has_few_values, "missing", texts)

    def _reject_quantities(self) -> None:
        cells = self.cells[:MAX_INSPECTED_CELLS]
        prefixed_cells = set(filter(PREFIXED_NUMBER.fullmatch, cells))
        numbers = {float(re.sub(r"\D", "", cell)) for cell in prefixed_cells}
        if numbers and max(numbers) - min(numbers) < len(numbers):
            prefixed_cells.clear()  # Consecutive numbers are labels: Group 1, Group 2, Group 3.
        codes = [
            code
            for code, cell in enumerate(cells)
            if (cell in prefixed_cells or QUANTITY_PATTERN.search(cell))
            and not RANK_OR_RANGE.fullmatch(cell)
        ]
        if self._count_rows(codes) > self._count_rows(range(len(cells))) / 2:
            raise ColumnError(
                f"has dates, codes or numbers with units, such as "
                f"{self._describe_cells(codes[0])}. Write them as plain numbers. {CATEGORIES_HINT}"
            )

    def _count_rows(self, codes: Sequence[int]) -> int:
        return int(np.isin(self.codes, codes).sum())

    def _describe_cells(self, code: int) -> str:
        line = self.line_numbers[np.argmax(self.codes == code)]
        return f"{self.cells[code][:40]!r} on line {line}"
