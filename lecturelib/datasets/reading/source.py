"""Open a file as delimited text, and find its delimiter, its header and a sample of its rows."""

import gzip
import io
import zlib
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import TextIO

from ..._utils import sheets
from ..._utils.sheets import CsvRow, find_header, iterate_rows, normalize_header
from ...errors import LecturelibError
from .options import ReadOptions
from .workbook import convert_worksheet

SAMPLE_CHARACTERS = 2**15


class TableSource:
    def __init__(self, options: ReadOptions) -> None:
        self.path, self.filename = options.path, options.path.name
        self.encoding = options.encoding or "utf-8"
        if not self.path.is_file():
            directory = "" if self.path.is_absolute() else f" in the directory {Path.cwd()}"
            raise LecturelibError(f"There is no file {self.path}{directory}.")
        sheets.check_file_size(self.path.stat().st_size, self.filename)
        self.is_workbook = self.path.suffix.lower() == ".xlsx"
        worksheet = convert_worksheet(options) if self.is_workbook else ("", [])
        self._worksheet_text, self.valueless_ranges = worksheet
        self.line_count = self._count_lines()
        with self.open_text() as file:
            lines = [*islice(file, sheets.HEADER_SEARCH_ROWS), *file.readlines(SAMPLE_CHARACTERS)]
        lines = [line.lstrip(sheets.BOM) for line in lines]
        header = self._find_header(lines, options.target)
        self.delimiter, self.header_line = header.delimiter, header.last_line
        self.names = [name.strip() for name in header.cells]
        self._indexes: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            self._indexes.setdefault(name, []).append(index)
        self.sample = _parse_rows_below(header, lines)
        self.max_width = sheets.find_max_width(self.sample, len(self.names))

    def open_text(self, errors: str = "strict") -> TextIO:
        if self.is_workbook:
            return io.StringIO(self._worksheet_text)
        if self.path.suffix.lower() == ".gz":
            return gzip.open(self.path, "rt", encoding=self.encoding, errors=errors)
        return self.path.open(encoding=self.encoding, errors=errors)

    def find_column(self, name: str) -> int:
        """Return the column's index. An exact match takes precedence over a normalized one."""
        if len(self._indexes.get(name, ())) == 1:
            return self._indexes[name][0]
        names, key = self.names, name
        if name not in names:
            names, key = list(map(normalize_header, names)), normalize_header(name)
        if names.count(key) > 1:
            raise LecturelibError(
                f"{self.filename} has {names.count(key)} columns named {name!r}. Rename one."
            )
        if key not in names:
            similar_names = [
                self.names[names.index(match)] for match in get_close_matches(key, names, 1)
            ]
            raise LecturelibError(
                f"{self.filename} has no column {name!r}. "
                + (f"Did you mean {similar_names[0]!r}? " if similar_names else "")
                + f"Its header, line {self.header_line}, has: {', '.join(self.names):.600}"
            )
        return names.index(key)

    def _count_lines(self) -> int:
        """This pass also reports a wrong encoding, or too much text in a compressed file."""
        line_count, character_count, last_character = 0, 0, "\n"
        try:
            with self.open_text() as file:
                while block := file.read(2**18):
                    line_count, last_character = line_count + block.count("\n"), block[-1]
                    character_count += len(block)
                    sheets.check_file_size(character_count, self.filename)
        except UnicodeError:
            line = 1
            with suppress(UnicodeError), self.open_text(errors="replace") as file:
                line = next((number for number, text in enumerate(file, 1) if "\ufffd" in text), 1)
            raise LecturelibError(
                f"{self.filename}, line {line}: the text is not {self.encoding.upper()}. Save the "
                'file as "CSV UTF-8" or .xlsx, or pass its encoding, such as encoding="cp1252" for '
                "a Western European file from Windows."
            ) from None
        except (LookupError, OSError, EOFError, zlib.error) as error:
            raise LecturelibError(f"{self.filename} cannot be read: {error}.") from None
        return line_count + (last_character != "\n")

    def _find_header(self, lines: list[str], target: str) -> CsvRow:
        """Split at whitespace only if no other delimiter gives a header that fits the rows."""
        delimiters = "\t" if self.is_workbook else sheets.DELIMITERS
        # If no row names the target, any header is used so that the error can list its names.
        for required_headers in ([target], []):
            header = find_header(lines, required_headers, delimiters)
            if header and (self.is_workbook or _fits_rows(header, lines)):
                return header
            if not self.is_workbook and (
                space_delimited_header := find_header(lines, required_headers, " ")
            ):
                if _fits_rows(space_delimited_header, lines):
                    return space_delimited_header
                # R's write.table omits the header cell of the row names.
                with_row_names = space_delimited_header._replace(
                    cells=["", *space_delimited_header.cells]
                )
                if lines[space_delimited_header.first_line - 1][0] == '"' and _fits_rows(
                    with_row_names, lines
                ):
                    return with_row_names
            if header:
                return header
        raise LecturelibError(f"{self.filename} is empty.")


def _parse_rows_below(header: CsvRow, lines: list[str]) -> list[list[str]]:
    rows = iterate_rows(lines[header.last_line :], header.delimiter)
    return [[cell.strip() for cell in row.cells] for row in rows if row.cells]


def _fits_rows(header: CsvRow, lines: list[str]) -> bool:
    """Whether the header has several cells, and most of the next rows have as many."""
    rows = _parse_rows_below(header, lines[: header.last_line + 20])
    width = len(header.cells)
    return width > 1 and 2 * sum(len(row) == width for row in rows) > len(rows)
