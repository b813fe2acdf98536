"""Reject spreadsheet rows of totals, averages and other statistics, which are not examples."""

import re

import numpy as np
import pandas as pd

from ...arrays import Array
from ...errors import LecturelibError
from .source import TableSource

# Each group except `count` is named after the NumPy function that computes the statistic.
STATISTIC_LABEL = re.compile(
    r"\b(?:(?P<sum>(?:sub)?totals?|sum)|(?P<mean>averages?|avg|mean)|(?P<median>median)"
    r"|(?P<min>min|minimum|lowest)|(?P<max>max|maximum|highest)|(?P<var>var|variance)"
    r"|(?P<std>sd|std|st\W*d?dev|standard deviation)|(?P<count>count|^n$))\b",
    re.IGNORECASE,
)
SUM_AND_MEAN = ("sum", "mean")
HEAD_ROW_COUNT = 1000  # Labels are searched for in this many rows at the start,
EDGE_ROW_COUNT = 20  # and this many at the end.
FOOTER_ROW_COUNT = 3  # Here a unique label of a sum or a mean is rejected whatever its values.


def check_summary_rows(source: TableSource, text: pd.DataFrame, frame: pd.DataFrame) -> None:
    """Check the rows of `frame`. `text` has the columns that may contain a label such as Total."""
    columns = [column.to_numpy() for _, column in frame.select_dtypes(float).items()]
    row_count = len(frame)
    tail = range(max(row_count - EDGE_ROW_COUNT, HEAD_ROW_COUNT), row_count)
    rows = [*range(min(row_count, HEAD_ROW_COUNT)), *tail]
    for index, column in text.loc[frame.index[rows]].items():
        labels = list(map(str, column.tolist()))
        for label in filter(STATISTIC_LABEL.search, dict.fromkeys(labels)):
            statistic = str(next(STATISTIC_LABEL.finditer(label)).lastgroup)
            row, is_unique = rows[labels.index(label)], labels.count(label) == 1
            is_footer = row >= row_count - FOOTER_ROW_COUNT and statistic in SUM_AND_MEAN
            if (is_footer and is_unique) or _is_summary(columns, row, statistic, is_unique):
                name = source.names[index]
                suggestion = f"pass categories=[{name!r}]" if name else "change its label"
                raise LecturelibError(
                    f"{source.filename}, line {frame.index[row]}: the {label[:40]!r} row is a "
                    f"summary, not an example. Delete the summary rows. If it is an example, "
                    f"{suggestion}."
                )
    # Footnotes have no numbers, and at least three examples precede a summary.
    rows = [row for row in rows[3:][-EDGE_ROW_COUNT:] if any(np.isfinite(x[row]) for x in columns)]
    # A mean matches by chance more often than a sum, so only the last row is compared with it.
    candidates = [(row, row, "mean") for row in rows[-1:]]
    candidates += [(end, row, "sum") for end in rows[-3:] for row in rows if row >= end]
    for end, row, statistic in candidates:
        if _is_summary(columns, row, statistic, has_unique_label=False, end=end):
            raise LecturelibError(
                f"{source.filename}, line {frame.index[row]}: this row is the {statistic} of "
                "the rows above it. Delete it. If it is an example, move it to the top."
            )


def _is_summary(
    columns: list[Array], row: int, statistic: str, has_unique_label: bool, end: int | None = None
) -> bool:
    """Compare `row` with the rows before `end`. By default, with those above or below `row`."""
    columns = [column for column in columns if not np.isnan(column[row])]
    if not columns or (
        not has_unique_label and (len(columns) < 2 or statistic not in SUM_AND_MEAN)
    ):
        return False  # A repeated label such as Highest is more likely a rating.
    combine = any if has_unique_label and statistic == "sum" else all
    sides = [slice(end or row)] + [slice(row + 1, None)] * (not end and row < EDGE_ROW_COUNT)
    return any(
        combine(_matches_statistic(x[row], x[side], statistic, has_unique_label) for x in columns)
        for side in sides
    )


def _matches_statistic(
    value: float, other_values: Array, statistic: str, allow_rounding: bool
) -> bool:
    other_values = other_values[~np.isnan(other_values)]
    if np.count_nonzero(other_values) < 2:
        return False
    if statistic == "count":
        return bool(value == len(other_values))
    if statistic == "sum":
        return bool(value and abs(value - other_values.sum()) <= 1e-3 * abs(other_values.sum()))
    options = [{"ddof": 0}, {"ddof": 1}] if statistic in ("std", "var") else [{}]
    error = min(abs(value - getattr(np, statistic)(other_values, **option)) for option in options)
    is_rounded = allow_rounding and statistic in ("mean", "std", "var")
    return bool(error < 0.005 * np.ptp(other_values) + is_rounded * (0.05 if value % 1 else 0.5))
