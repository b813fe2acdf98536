"""Parse the rows below the header with pandas, and check that no row was lost or misaligned."""

import re
import warnings
from itertools import islice

import numpy as np
import pandas as pd

from ..._utils.number_parsing import is_number
from ..._utils.sheets import UNCLOSED_QUOTE_MESSAGE, CsvRow, check_row_width, iterate_rows
from ...errors import LecturelibError
from .source import TableSource

NO_DECIMAL_MARK = "\x01"  # With this mark, pandas parses integers and leaves fractions as text.


def parse_rows(
    source: TableSource, text: set[int], numeric: set[int], mark: str | None, markers: list[str]
) -> pd.DataFrame:
    """Return the nonblank rows, labeled by line number and column index.

    The `numeric` columns are parsed with the decimal `mark` and the missing-value `markers`.
    If one has any other cell, it is returned unparsed, like the `text` columns.
    """
    column_count = len(source.names)
    width = max([column_count, *map(len, source.sample)]) + 1  # Surplus cells need a column too.
    with source.open_text() as file, warnings.catch_warnings(action="ignore"):  # DtypeWarning
        list(islice(file, source.header_line))
        try:
            frame = pd.read_csv(
                file,
                sep=r"\s+" if source.delimiter == " " else source.delimiter,
                names=range(width),
                dtype=dict.fromkeys(text, object),
                decimal=mark or NO_DECIMAL_MARK,
                keep_default_na=False,
                na_values={index: markers if index in numeric else [""] for index in range(width)},
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except pd.errors.ParserError as error:
            _validate_rows(source)
            raise LecturelibError(f"{source.filename} cannot be parsed: {error}") from None
        file.seek(0)  # pandas cannot distinguish an empty last cell from an absent one.
        lines = (line for line in file if line.rstrip(' "\n').endswith(source.delimiter))
        has_surplus_cells = any(line.count(source.delimiter) >= source.max_width for line in lines)
    arrays = [column.values for _, column in frame.items()]
    unparsed_indexes = {
        j for j in numeric if arrays[j].dtype.kind not in "if" or np.isinf(arrays[j]).any()
    }
    del arrays
    if unparsed_indexes:
        del frame
        return parse_rows(
            source, text | unparsed_indexes, numeric - unparsed_indexes, mark, markers
        )
    has_surplus_cells |= sum(frame.pop(index).count() for index in range(column_count, width)) > 0
    has_short_rows = source.delimiter == " " and frame[column_count - 1].hasnans
    if has_surplus_cells or has_short_rows or len(frame) != source.line_count - source.header_line:
        frame.index = _validate_rows(source)[: len(frame)]
    else:
        frame.index += source.header_line + 1
    is_blank = frame[frame[min(numeric or text)].isna()].isna().all(axis=1)
    return frame.drop(is_blank.index[is_blank]) if is_blank.any() else frame


def _validate_rows(source: TableSource) -> list[int]:
    """Raise for the first malformed row, or return the line number at which each row starts."""
    column_count, line_numbers = len(source.names), []
    with source.open_text() as file:
        lines, offset = islice(file, source.header_line, None), source.header_line
        for row in iterate_rows(
            lines, source.delimiter, source.filename, strict=True, line_offset=offset
        ):
            if row.last_line > row.first_line and _contains_rows(row, sum(map(bool, source.names))):
                raise LecturelibError(
                    f"{source.filename}, line {row.first_line}: a quoted cell contains the rows "
                    f"down to line {row.last_line}. Correct the quotes: {UNCLOSED_QUOTE_MESSAGE}"
                )
            check_row_width(row, column_count, source.max_width, source.filename)
            if source.delimiter == " " and 0 < len(row.cells) < column_count:
                raise LecturelibError(
                    f"{source.filename}, line {row.first_line}: there are {len(row.cells)} cells "
                    f"for {column_count} columns. Write NA for each missing value."
                )
            line_numbers.append(row.first_line)
    return line_numbers


def _contains_rows(row: CsvRow, column_count: int) -> bool:
    """Whether a multiline row looks like several rows that two stray quotes have joined."""
    lines = row.delimiter.join(row.cells).split("\n")
    first_row, *other_rows = (list(map(str.strip, line.split(row.delimiter))) for line in lines)
    numeric_indexes = {index for index, cell in enumerate(first_row) if is_number(cell)}
    # Rows may omit trailing cells, so compare the indexes of their numbers.
    for cells in other_rows:
        expected = numeric_indexes - {index for index, cell in enumerate(cells) if not cell}
        actual = {index for index, cell in enumerate(cells) if is_number(cell)}
        if len(cells) > 1 and actual and actual == expected:
            return True
    if sum(line.count(row.delimiter) >= column_count - 1 for line in lines) < 2:
        return False
    quoted_text = "\n".join(cell for cell in row.cells if "\n" in cell)
    fields = map(str.strip, re.split(f"[{row.delimiter}\n]", quoted_text))
    return any(map(is_number, fields)) or not any(map(is_number, row.cells))
