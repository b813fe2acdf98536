"""Find the header of a CSV file, read its rows, and write rows with formulas escaped."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ..errors import LecturelibError
from .number_parsing import AmbiguousNumberError, NumberParser, is_number

FORMULA_PREFIX = re.compile(
    r"\s*[=+@-]|[\t\r]"
)  # A spreadsheet evaluates a cell with this prefix as a formula.
MAX_FILE_BYTES = 200 * 2**20
HEADER_SEARCH_ROWS = 30
DELIMITERS = ",;\t|"
BOM = "\ufeff"
UNCLOSED_QUOTE_MESSAGE = (
    'a cell that starts with " must end with one, and a " inside it is written twice.'
)


class MissingHeaderError(LecturelibError):
    """No row names all the required columns."""


class CsvRow(NamedTuple):
    cells: list[str]
    delimiter: str
    first_line: int  # Line numbers start at 1.
    last_line: int


def normalize_header(text: str) -> str:
    """Return a comparison key that ignores case, spacing, underscores and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def iterate_rows(
    lines: Iterable[str],
    delimiter: str,
    filename: str = "",
    *,
    strict: bool = False,
    skip_spaces: bool = True,
    line_offset: int = 0,
) -> Iterator[CsvRow]:
    """Parse `lines`, which follow line `line_offset`. The delimiter " " means any whitespace."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skip_spaces, strict=strict)
    first_line = line_offset + 1
    try:
        for cells in reader:
            yield CsvRow(cells, delimiter, first_line, line_offset + reader.line_num)
            first_line = line_offset + reader.line_num + 1
    except csv.Error:
        if strict:
            raise LecturelibError(
                f"{filename}, line {first_line}: {UNCLOSED_QUOTE_MESSAGE}"
            ) from None


def find_header(
    lines: Sequence[str], required_headers: Sequence[str], delimiters: str = DELIMITERS
) -> CsvRow | None:
    """Of the first rows that contain all `required_headers`, return the one with most names."""
    required_keys = set(map(normalize_header, required_headers))
    rows = [
        row
        for delimiter in delimiters
        for row in islice(iterate_rows(lines, delimiter), HEADER_SEARCH_ROWS)
        if any(row.cells)
    ]
    rows.sort(key=lambda row: (-sum(map(bool, row.cells)), row.first_line))
    return next((row for row in rows if required_keys <= {*map(normalize_header, row.cells)}), None)


def find_max_width(rows: Iterable[list[str]], column_count: int) -> int:
    """Return the cell limit. It exceeds `column_count` if every full row has surplus cells."""
    widths = (len(cells) for cells in rows if len(cells) >= column_count and "".join(cells).strip())
    return min(widths, default=column_count)


def check_row_width(row: CsvRow, column_count: int, max_width: int, filename: str) -> None:
    """Surplus cells must be empty. Beyond `max_width`, even an empty one implies shifted cells."""
    if "".join(row.cells[0 if len(row.cells) > max_width else column_count :]).strip():
        raise LecturelibError(
            f"{filename}, line {row.first_line}: there are more cells than column names in "
            f"{row.delimiter.join(row.cells)[:80]!r}. Put quotes around any value that contains "
            f"{row.delimiter!r}, or delete the surplus cells."
        )


def check_file_size(byte_count: int, filename: str) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise LecturelibError(f"{filename} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")


@dataclass
class Sheet:
    """A UTF-8 CSV file as text. `rows` maps line numbers to cells, one for each header name."""

    name: str
    delimiter: str
    header: list[str]
    rows: dict[int, list[str]]
    bom: bool

    @classmethod
    def read(cls, path: str | PathLike[str], required_headers: Sequence[str]) -> "Sheet":
        """Read the rows below the header that names every `required_headers` column."""
        path = Path(path)
        text = _read_text(path)
        lines = io.StringIO(text.removeprefix(BOM), newline="").readlines()
        header = find_header(lines, required_headers)
        if header is None:
            raise MissingHeaderError(
                f"{path.name} has no header row with the columns "
                f"{', '.join(map(repr, required_headers))}."
            )
        names, rows = [name.strip() for name in header.cells], {}
        row_iterator = iterate_rows(
            lines[header.last_line :],
            header.delimiter,
            path.name,
            strict=True,
            skip_spaces=f'{header.delimiter} "' in text,  # Needed to parse: a, "b, c"
            line_offset=header.last_line,
        )
        csv_rows = list(row_iterator)
        max_width = find_max_width((row.cells for row in csv_rows), len(names))
        for row in csv_rows:
            check_row_width(row, len(names), max_width, path.name)
            stripped_cells = [cell.strip() for cell in row.cells]
            if any(stripped_cells) and stripped_cells != names:
                rows[row.first_line] = (row.cells + [""] * len(names))[: len(names)]
        return cls(path.name, header.delimiter, names, rows, text.startswith(BOM))

    def has_column(self, name: str) -> bool:
        return normalize_header(name) in map(normalize_header, self.header)

    def find_column(self, name: str) -> int:
        """Return the index of the only column with this name."""
        keys, key = list(map(normalize_header, self.header)), normalize_header(name)
        if keys.count(key) != 1:
            raise LecturelibError(
                f"{self.name} has {keys.count(key)} columns named {name!r}; it needs one."
            )
        return keys.index(key)


def parse_numbers(cells: dict[int, str], sheet: Sheet, column: str) -> list[float]:
    """Parse the `cells` of one column, which are keyed by line number."""

    def describe_cell(index: int) -> str:
        line = list(cells)[index]
        return f"{sheet.name}, line {line}: {cells[line]!r} in the column {column!r}"

    parser = NumberParser([cell.strip() for cell in cells.values()])
    may_use_comma = sheet.delimiter == ";" or any("," in cell for cell in parser.cells)
    try:
        return list(map(float, parser.parse(describe_cell, None if may_use_comma else ".")))
    except AmbiguousNumberError as error:
        raise LecturelibError(
            f"{error} Remove the thousands separator, or add a 0 after the last decimal place."
        ) from None


def write_sheet(path: Path, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write None as an empty cell. The BOM makes Excel read and save the file as UTF-8."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        write_rows(file, chain([header], rows))


def write_rows(file: TextIO, rows: Iterable[Sequence[Any]], line_end: str = "\r\n") -> None:
    csv.writer(file, lineterminator=line_end).writerows(map(_format_cell, cells) for cells in rows)


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `write_rows` puts before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA_PREFIX.match(cell[1:]) else cell


def _format_cell(cell: Any) -> Any:
    if isinstance(cell, float):
        return f"{cell:.10g}"
    if isinstance(cell, str) and FORMULA_PREFIX.match(cell) and not is_number(cell.strip(), "."):
        return f"'{cell}"
    return cell


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise LecturelibError(f"{path} is not a file.")
    check_file_size(path.stat().st_size, path.name)
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError:
        raise LecturelibError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
