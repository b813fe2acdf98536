"""Read a user's CSV or .xlsx file. The submodules that import pandas are loaded on first use."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

from ..table import Table
from .options import ReadOptions

if TYPE_CHECKING:
    import pandas as pd


def read_table(
    path: str | PathLike[str],
    target: str,
    features: Sequence[str] | None = None,
    *,
    drop_incomplete: bool = False,
    decimal: str | None = None,
    categories: Sequence[str] | None = None,
    missing: Sequence[str | float] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a CSV or .xlsx file. Categorical features are one-hot encoded, less the first category.

    features         the input columns. Default: all but the target
    drop_incomplete  drop the rows that have a missing value, and report how many
    decimal          "." or ",", needed only if a number such as 1,234 is ambiguous
    categories       columns in which every cell names a category, even 3 or NA
    missing          additional markers of a missing value, such as ["absent", -999]
    encoding         the encoding of a CSV file, such as "cp1252". Default: UTF-8
    sheet            the worksheet to read. Default: the only one that has the target column

    If some columns cannot be read, one error lists them all, with a call that reads the file.
    """
    arguments = dict(locals())
    from .loader import TableLoader

    return TableLoader(ReadOptions.from_arguments("read_table", arguments)).load_table()


def read_dataframe(
    path: str | PathLike[str],
    target: str,
    *,
    exclude: Sequence[str] | None = None,
    group: str | None = None,
    decimal: str | None = None,
    categories: Sequence[str] | None = None,
    missing: Sequence[str | float] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> "pd.DataFrame":
    """Read a file as `read_table` does, but keep missing values and leave categories as text.

    The target is the last column. The columns in `exclude` are omitted, and the `group` column
    becomes the index.
    """
    arguments = dict(locals())
    from .loader import TableLoader

    return TableLoader(ReadOptions.from_arguments("read_dataframe", arguments)).load_dataframe()
