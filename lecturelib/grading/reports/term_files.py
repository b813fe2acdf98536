"""`lecturelib term`: write the term's table and page, and never overwrite another file."""

import sys
from pathlib import Path

from ..._utils.sheets import write_rows, write_sheet
from ...errors import LecturelibError
from .term import Term
from .term_page import PAGE_MARKER, write_term_page


def write_term_files(term: Term, table_path: Path | None, page_path: Path | None) -> None:
    """Print the table if `table_path` is None."""
    if table_path and page_path and table_path.resolve() == page_path.resolve():
        raise LecturelibError(f"--out and --page are both {page_path}.")
    if table_path and table_path.exists() and b"out_of,note" not in _read_first_line(table_path):
        raise LecturelibError(
            f"{table_path} is not an earlier table of the term, so it was not overwritten."
        )
    if page_path and page_path.exists() and PAGE_MARKER not in page_path.read_bytes():
        raise LecturelibError(
            f"{page_path} is not an earlier page of the term, so it was not overwritten."
        )
    if page_path:
        write_term_page(page_path, term)
    header, rows = term.format_table()
    if table_path:
        write_sheet(table_path, header, rows)
    else:
        write_rows(sys.stdout, [header, *rows], line_end="\n")


def _read_first_line(path: Path) -> bytes:
    return path.read_bytes().partition(b"\n")[0]
