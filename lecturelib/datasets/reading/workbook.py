"""Convert one worksheet of an .xlsx file to tab-separated text, with one line for each row."""

import re
import warnings
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

import pandas as pd
from openpyxl.utils import range_boundaries

from ..._utils.sheets import check_file_size, find_header
from ...errors import LecturelibError
from .options import ReadOptions

ValuelessRange = tuple[range, int, str]  # Column indexes, last row number, error message.
XMLNS = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def convert_worksheet(options: ReadOptions) -> tuple[str, list[ValuelessRange]]:
    path, mark = options.path, options.decimal or "."
    try:
        with ZipFile(path) as archive:
            check_file_size(sum(entry.file_size for entry in archive.infolist()), path.name)
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(path) as file:
            frames = pd.read_excel(file, None, header=None, dtype=object, na_filter=False)
            xml_paths = {name: file.book[name]._worksheet_path for name in frames}  # No public API.
    except Exception as error:  # openpyxl has no common exception class for a corrupt file.
        raise LecturelibError(f"{path.name} cannot be read as a workbook: {error}") from error
    worksheets = {
        name: ["\t".join(_format_cell(cell, mark) for cell in row) + "\n" for row in frame.values]
        for name, frame in frames.items()
        if options.sheet in (None, name) and not frame.empty
    }
    names = [name for name in worksheets if find_header(worksheets[name], [options.target], "\t")]
    if len(names or worksheets) != 1:
        raise LecturelibError(
            f"{path.name} has {len(names)} worksheets with the column {options.target!r}"
            + (f" and the name {options.sheet!r}" if options.sheet else "")
            + f". Pass one of {names or list(frames)} as sheet=..."
        )
    name = min(names or worksheets)
    with ZipFile(path) as archive, archive.open(xml_paths[name]) as xml_file:
        return "".join(worksheets[name]), list(_find_valueless_ranges(iterparse(xml_file)))


def _find_valueless_ranges(events: Iterable[tuple[str, Element]]) -> Iterator[ValuelessRange]:
    """Yield the merged cells and uncached formulas, which pandas reads as empty cells."""
    for _, element in events:
        if element.tag == XMLNS + "mergeCell":
            cells = element.attrib["ref"]
            left, top, right, bottom = range_boundaries(cells)
            reason = f"the cells {cells} are merged. Unmerge them, and write a value in each."
            yield range(left if top == bottom else left - 1, right), bottom, reason
        elif element.find(XMLNS + "f") is not None and not element.findtext(XMLNS + "v"):
            if element.get("t") != "str" and (cell := element.get("r")):  # "str": the value is "".
                column, row, _, _ = range_boundaries(cell)
                reason = f"the formula in {cell} has no saved value. Open the workbook in a "
                yield range(column - 1, column), row, reason + "spreadsheet program and save it."
        elif element.tag == XMLNS + "row":
            element.clear()


def _format_cell(cell: object, decimal_mark: str) -> str:
    if isinstance(cell, float):  # 1.125 becomes 1.1250, which cannot be mistaken for 1125.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(cell)).replace(".", decimal_mark)
    return '"' + re.sub(r"[\r\n]+", " ", str(cell)).replace('"', '""') + '"'
