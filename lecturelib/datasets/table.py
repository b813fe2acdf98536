"""A table of named columns, with the usual choice of inputs X and target t."""

from dataclasses import dataclass, field

import numpy as np

from .._utils.feature_names import ColumnNames, attach_names
from .._utils.fit_warnings import FitWarning
from ..arrays import Array
from ..errors import LecturelibError

MAX_COUNT_TARGET = 1000  # Larger integers, such as prices, are treated as amounts.
BLOCK_ROW_COUNT = 4096  # A block of this many rows stays in the CPU cache.


class TableWarning(FitWarning):
    """The table was read, but rows were dropped or cells were reinterpreted."""


@dataclass(frozen=True, eq=False)
class Table:
    """table.X and table.t are ready for `fit`; table["name"] is any one column.

    `categories` gives the labels of each column that was one-hot encoded.
    """

    columns: dict[str, Array]
    feature_names: list[str]
    target_name: str
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def X(self) -> Array:
        """(N, D). It carries its columns' names, by which a model matches them."""
        X = np.empty((len(self.columns[self.target_name]), len(self.feature_names)))
        for start in range(0, len(X), BLOCK_ROW_COUNT):
            rows = slice(start, start + BLOCK_ROW_COUNT)
            for j, name in enumerate(self.feature_names):
                X[rows, j] = self.columns[name][rows]
        return attach_names(X, ColumnNames(tuple(self.feature_names), self.categories))

    @property
    def t(self) -> Array:
        return self[self.target_name]

    @property
    def target_kind(self) -> str:
        """A heuristic: "classes" (text, or two values), "counts" (0 to 1,000) or "amounts"."""
        t = self.t
        if t.dtype.kind not in "iuf" or len(np.unique(t)) == 2:
            return "classes"
        is_count = (t % 1 == 0).all() and t.min() >= 0 and t.max() <= MAX_COUNT_TARGET
        return "counts" if is_count else "amounts"

    def __getitem__(self, name: str) -> Array:
        if name not in self.columns:
            raise LecturelibError(
                f"There is no column {name!r}. There are: {', '.join(self.columns)}."
            )
        column = self.columns[name]
        dtypes = {"i": np.int64, "u": np.int64, "b": float}  # The stored dtypes are narrower.
        return column.astype(dtypes.get(column.dtype.kind, column.dtype))

    def __repr__(self) -> str:
        names = self.feature_names
        name_list = ", ".join(names[:10]) + (", ..." if len(names) > 10 else "")
        return (
            f"Table of {len(self.t)} rows\n  X ({len(names)}): {name_list}\n  t: {self.target_name}"
        )
