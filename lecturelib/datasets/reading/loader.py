"""Select and convert a file's columns, handle missing values, and report all errors at once."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..._utils.feature_names import get_indicator_names
from ..._utils.fit_warnings import warn
from ..._utils.number_parsing import NumberParser
from ..._utils.sheets import BOM
from ...arrays import Array
from ...errors import LecturelibError
from ..table import Table, TableWarning
from . import columns
from .columns import TextColumn
from .options import ColumnError, ReadOptions
from .parsing import parse_rows
from .source import TableSource
from .summary_rows import check_summary_rows

MISSING_MARKERS = ("NA", "N/A", "#N/A", "NaN", "NULL", "<NA>", "?", "-", "–", "—", ".", "..")
SPREADSHEET_ERROR = re.compile(r"#(?:[¡¿]?[A-ZÀ-ÞА-Я/0.]+[!?]|N/?[ABDV]|##+)|Err:\d{3}")  # #DIV/0!
PADDING_CHARACTERS = " \t\n\0\u00a0\u2009\u202f\u3000" + BOM


class TableLoader:
    """`frame` is labeled by line number and column name. Its text columns are categorical."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.source = options, TableSource(options)
        names, find_column = self.source.names, self.source.find_column
        self.target = names[find_column(options.target)]
        self.group = options.group and names[find_column(options.group)]
        self.declared = {names[find_column(name)] for name in options.categories}
        self.text_names = {*self.declared, self.group}  # These columns are never numeric.
        omitted_names = {
            "",
            self.target,
            self.group,
            *(names[find_column(n)] for n in options.exclude),
        }
        features = options.features or [name for name in names if name not in omitted_names]
        self.features = list(dict.fromkeys(names[find_column(name)] for name in features))
        if self.target in (*self.features, self.group):
            raise LecturelibError(f"{self.target!r} is the target, so it cannot also be an input.")
        if not self.features:
            raise LecturelibError(f"{self.source.filename} needs a column besides the target.")
        self.errors: list[tuple[str, ColumnError]] = []
        self.warnings: list[str] = []
        selected_indexes = list(
            map(find_column, filter(None, [self.group, *self.features, self.target]))
        )
        for column_indexes, last_line, reason in self.source.valueless_ranges:
            if last_line > self.source.header_line and set(selected_indexes).intersection(
                column_indexes
            ):
                raise LecturelibError(f"{self.source.filename}: {reason}")
        all_columns = self._parse_columns(selected_indexes)
        self.frame = all_columns[selected_indexes].rename(columns=names.__getitem__)
        undeclared_indexes = [
            index for index, name in enumerate(names) if name not in self.declared
        ]
        self.labels = all_columns[undeclared_indexes].select_dtypes(exclude="number")
        self._convert_numbers()
        check_summary_rows(self.source, self.labels, self.frame)

    def load_table(self) -> Table:
        while self._drop_incomplete_rows():
            self._convert_numbers()  # A column's only text may have been in the dropped rows.
            check_summary_rows(self.source, self.labels, self.frame)
        arrays: dict[str, Array] = {}
        categories = {}
        for name, column in self.load_dataframe().items():
            if column.dtype == float or name == self.target:
                encoded_columns = {name: column.to_numpy(float if column.dtype == float else str)}
            else:
                categories[name] = tuple(column.cat.categories)
                indicators = enumerate(get_indicator_names(name, categories[name]), start=1)
                encoded_columns = {key: column.array.codes == code for code, key in indicators}
            if duplicates := encoded_columns.keys() & arrays.keys():
                raise LecturelibError(f"Two columns would be named {min(duplicates)!r}.")
            arrays |= encoded_columns
        return Table(arrays, list(arrays)[:-1], self.target, categories)

    def load_dataframe(self) -> pd.DataFrame:
        """Raise one error that lists every unreadable column, or else emit the warnings."""
        for name, column in self.frame.select_dtypes("category").items():
            try:
                if name != self.group:
                    TextColumn(column).check_categories(name in self.declared, name == self.target)
                self.frame[name] = columns.merge_spellings(column)
            except ColumnError as error:
                self.errors.append((name, error))
        if count := len(dict(self.errors)):
            subject = "1 column needs" if count == 1 else f"{count} columns need"
            lines = [f"{self.source.filename}: {subject} a decision."]
            lines += [f"- {name!r} {error}" for name, error in self.errors]
            advice = self.options.suggest_call(self.errors, self.features, self.target)
            raise LecturelibError("\n".join([*lines, advice]))
        for message in self.warnings:
            warn(f"{self.source.filename}: {message}", TableWarning)
        return self.frame.set_index(self.group) if self.group else self.frame

    def _parse_columns(self, selected_indexes: list[int]) -> pd.DataFrame:
        """pandas parses the columns whose sample has only plain numbers. The rest stay text."""
        names, samples = self.source.names, []
        for index, name in enumerate(names):
            cells = [row[index] for row in self.source.sample if index < len(row)]
            samples.append(NumberParser(list(filter(self._make_cleaner(name), cells))))
        candidates = [index for index in selected_indexes if names[index] not in self.text_names]
        # An unselected column may hold codes, so it can contradict a mark but not establish one.
        # The numeric cells of a workbook say nothing about how its text cells are written.
        marks = columns.find_proven_marks(samples)
        is_proven = len(marks) == 1 and columns.find_proven_marks(samples[j] for j in candidates)
        self.file_mark = min(marks) if is_proven and not self.source.is_workbook else None
        self.is_csv = self.source.delimiter == "," and "," not in marks
        column_marks = {index: self._infer_mark(samples[index]) for index in candidates}
        mark = self.options.decimal or self.file_mark
        self.assumes_point = not mark and not marks and "." in column_marks.values()
        mark = mark or max(filter(None, column_marks.values()), default=None)
        numeric = set()
        for index, column_mark in column_marks.items():
            allowed_mark = mark if mark and mark == column_mark else ""
            is_date = any(map(columns.LEADING_ZERO.match, samples[index].cells))
            if not is_date and re.fullmatch(
                f"[-+0-9eE{allowed_mark}]*", "".join(samples[index].cells)
            ):
                numeric.add(index)
        markers = ["", *MISSING_MARKERS, *self.options.missing]
        frame = parse_rows(self.source, set(selected_indexes) - numeric, numeric, mark, markers)
        for index, column in frame[selected_indexes].select_dtypes(exclude="number").items():
            frame[index] = columns.map_categories(column, self._make_cleaner(names[index]))
        is_header = np.all(
            [frame[index] == names[index] for index in selected_indexes[-2:]], axis=0
        )
        for line in frame.index[is_header][:1]:
            self.warnings.append(f"dropped the repeated header on line {line}.")
        if is_header.all():
            raise LecturelibError(f"{self.source.filename} has no rows below its header.")
        return frame[~is_header] if is_header.any() else frame

    def _make_cleaner(self, name: str) -> Callable[[str], str | None]:
        """Return a function that strips a cell, and maps a missing-value marker to None."""
        defaults = () if name in self.declared else MISSING_MARKERS
        markers = {marker.strip().lower() for marker in ("", *defaults, *self.options.missing)}

        def clean_cell(cell: str) -> str | None:
            text = cell.strip(PADDING_CHARACTERS)
            is_missing = text.lower() in markers or (defaults and SPREADSHEET_ERROR.fullmatch(text))
            return None if is_missing else text

        return clean_cell

    def _infer_mark(self, parser: NumberParser, is_currency: bool = False) -> str | None:
        """Amounts rarely have three decimal places, so 1.250 € has no default mark."""
        if self.options.decimal or len(parser.valid_marks) < 2:
            return self.options.decimal or min(parser.valid_marks, default=None)
        has_default = self.is_csv and not is_currency and columns.can_default_to_point(parser)
        return self.file_mark or ("." if has_default else None)

    def _convert_numbers(self) -> None:
        """Convert each text column that has only numbers, and apply numeric missing markers."""
        self.errors.clear()
        for name, column in self.frame.select_dtypes("category").items():
            if name not in self.text_names and (text := TextColumn(column)).parser.valid_marks:
                if self.assumes_point and text.parser.valid_marks == {","}:  # Beyond the sample.
                    raise LecturelibError(
                        f"{self.source.filename}: {name!r} has decimal commas, but other columns "
                        'have points. Pass decimal="," if 1.250 means 1250, or correct the file.'
                    )
                try:
                    mark = self._infer_mark(text.parser, text.is_currency)
                    self.frame[name] = text.parse_numbers(mark)
                    self.warnings += [f"in {name!r}, {message}" for message in text.warnings]
                except ColumnError as error:
                    self.errors.append((name, error))
        sentinels = pd.to_numeric(self.options.missing, errors="coerce")
        dtype = "number" if len(sentinels) else "integer"
        for name, column in self.frame.select_dtypes(dtype).items():
            self.frame[name] = np.where(np.isin(column, sentinels), np.nan, column)

    def _drop_incomplete_rows(self) -> bool:
        """Return whether rows were dropped. If that is not allowed, record errors instead."""
        is_missing, row_count = self.frame.isna(), len(self.frame)
        is_incomplete, problems = is_missing.any(axis=1), []
        for name, count in is_missing.sum().loc[lambda counts: counts > 0].items():
            reason = f"is missing in {count:,} of {row_count:,} rows, {'first ' * (count > 1)}"
            reason += f"on line {is_missing[name].idxmax()}."
            if self.frame[name].dtype != float and name not in self.declared:
                reason += " If a marker such as NA is a category here, use categories=[...]."
            is_sparse = name != self.target and (count > row_count / 2 or is_incomplete.all())
            option = "features" if is_sparse or count == row_count else "missing"
            problems.append((name, ColumnError(reason, option)))
        if not (problems and self.options.drop_incomplete) or is_incomplete.all():
            self.errors += problems
            return False
        lines = [f"dropped {is_incomplete.sum():,} of {row_count:,} rows as incomplete."]
        lines += [f"- {name!r} {error}" for name, error in problems]
        if is_missing[self.features].sum().max() > max(1, row_count / 10):
            lines.append("To keep more rows, name the columns to use in features=[...].")
        self.warnings.append("\n".join(lines))
        self.frame = self.frame[~is_incomplete]
        return True
