"""Column and category names. They are attached to X, so that columns are matched by name."""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError
from .validation import as_design


def normalize_column_name(text: str) -> str:
    """The text with its case, whitespace, underscores and Unicode form normalized."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return " ".join(text.split()).rstrip(".")


def get_indicator_names(column: str, levels: tuple[str, ...]) -> list[str]:
    """The names of a categorical column's indicators: one for each level except the first."""
    return [f"{column}={level}" for level in levels[1:]]


@dataclass(frozen=True)
class ColumnNames:
    """`categories` maps each one-hot encoded column to its levels.

    `is_modified` is set by arithmetic, after which those columns may no longer hold 0 and 1.
    """

    columns: tuple[str, ...]
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    is_modified: bool = field(default=False, compare=False)

    def select(self, index: Any) -> "ColumnNames":
        columns = tuple(np.array(self.columns, dtype=object)[..., index])
        complete_categories = {
            name: levels
            for name, levels in self.categories.items()
            if set(get_indicator_names(name, levels)) <= set(columns)
        }
        return ColumnNames(columns, complete_categories, self.is_modified)

    def get_source_columns(self) -> list[str]:
        """The column names before one-hot encoding."""
        indicators = {
            name for item in self.categories.items() for name in get_indicator_names(*item)
        }
        return [name for name in self.columns if name not in indicators] + list(self.categories)


class NamedArray(np.ndarray):
    """An array that keeps its columns' names through indexing, copying and arithmetic."""

    names: ColumnNames | None = None

    def __getitem__(self, index: Any) -> Any:
        result = np.asarray(self)[index]
        if self.names is None or self.ndim != 2 or not isinstance(result, np.ndarray):
            return result
        rows, *column_index = index if isinstance(index, tuple) and index else (index,)
        if rows is None or len(column_index) > 1:
            return result
        if not column_index:
            return (
                attach_names(result, self.names)
                if result.ndim == 2 or np.ndim(rows) == 0
                else result
            )
        if result.ndim == 2 and (
            isinstance(column_index[0], slice) or np.ndim(column_index[0]) == 1
        ):
            return attach_names(result, self.names.select(column_index[0]))
        return result

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *inputs: Any, **options: Any) -> Any:
        def strip_names(value: Any) -> Any:
            return np.asarray(value) if isinstance(value, NamedArray) else value

        outputs = options.get("out", ())
        options = {name: strip_names(value) for name, value in options.items()}
        if outputs:
            options["out"] = tuple(map(strip_names, outputs))
        result = getattr(ufunc, method)(*map(strip_names, inputs), **options)
        names = self.names
        have_same_names = all(
            array.names == names for array in inputs if isinstance(array, NamedArray)
        )
        is_elementwise = method == "__call__" and ufunc.signature is None and ufunc.nout == 1
        if not (names and have_same_names and is_elementwise and result.shape == self.shape):
            return result
        if type(result) is not np.ndarray:  # such as a masked array or a DataFrame
            return result
        result = outputs[0] if outputs else result.view(NamedArray)
        if isinstance(result, NamedArray):
            result.names = replace(names, is_modified=True)
        return result

    def copy(self, *args: Any, **options: Any) -> Any:
        return attach_names(np.asarray(self).copy(*args, **options), self.names)

    def astype(self, *args: Any, **options: Any) -> Any:
        return attach_names(np.asarray(self).astype(*args, **options), self.names)

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def __reduce__(self) -> Any:
        return attach_names, (np.asarray(self), self.names)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def attach_names(X: Array, names: ColumnNames | None) -> Array:
    if names is None:
        return X
    view = X.view(NamedArray)
    view.names = names
    return view


def get_column_names(X: Any) -> ColumnNames | None:
    """The names that a Table's X, a list of its rows or a DataFrame carries."""
    if isinstance(X, list | tuple) and X and isinstance(X[0], NamedArray):
        return X[0].names
    if isinstance(X, NamedArray):
        return X.names if X.ndim == 2 else None
    if hasattr(X, "columns") and not isinstance(X.columns, dict):
        return ColumnNames(tuple(map(str, X.columns)))
    return None


def align_columns(X: Any, expected: ColumnNames | None) -> Any:
    """X with the `expected` columns, in their order; unchanged unless both sides have names."""
    actual = get_column_names(X)
    if expected is None or actual is None or actual == expected:
        return X
    if _has_default_names(expected) != _has_default_names(actual):
        return X  # pandas numbers the columns of a DataFrame that has no names
    have_same_columns = set(expected.columns) == set(actual.columns)
    if have_same_columns and not (expected.categories and actual.categories):
        expected, actual = (
            ColumnNames(expected.columns),
            ColumnNames(actual.columns),
        )  # already one-hot encoded
    X = as_design(X)
    columns = dict(zip(actual.columns, X.T))
    pairs = _match_names(expected.get_source_columns(), actual.get_source_columns())
    aligned_columns: dict[str, Array] = {}
    for name, source in pairs.items():
        if (name in expected.categories) != (source in actual.categories):
            raise LecturelibError(
                f"The column {name!r} holds categories in one table and numbers in the other. "
                f"Read both with categories=[{name!r}]."
            )
        if name in expected.categories:
            aligned_columns |= _recode_indicators(name, expected, source, actual, columns, len(X))
        else:
            aligned_columns[name] = columns[source]
    return np.array([aligned_columns[name] for name in expected.columns]).reshape(-1, len(X)).T


def _has_default_names(names: ColumnNames) -> bool:
    default_names = tuple(map(str, range(len(names.columns))))
    return names.columns == default_names and not names.categories


def _match_names(expected: list[str], actual: list[str]) -> dict[str, str]:
    for key in (str, normalize_column_name):
        by_key = {key(name): name for name in actual}
        if sorted(map(key, expected)) == sorted(by_key) and len(by_key) == len(actual):
            return {name: by_key[key(name)] for name in expected}
    raise LecturelibError(f"The model was fitted on columns {expected}, not {actual}.")


def _recode_indicators(
    name: str,
    expected: ColumnNames,
    source: str,
    actual: ColumnNames,
    columns: dict[str, Array],
    N: int,
) -> dict[str, Array]:
    """The expected indicators of a categorical column, from a table that has other levels."""
    levels, actual_levels = expected.categories[name], actual.categories[source]
    indicators = [columns[indicator] for indicator in get_indicator_names(source, actual_levels)]
    if list(map(normalize_column_name, levels)) == list(map(normalize_column_name, actual_levels)):
        return dict(zip(get_indicator_names(name, levels), indicators))
    if actual.is_modified or not np.isin(indicators, (0, 1)).all():
        raise LecturelibError(
            f"The model was fitted on {name!r} with the categories {list(levels)}, not "
            f"{list(actual_levels)}. To have them matched, pass X unchanged, and give any scaling "
            "to fit as features=..."
        )
    first_indicator = np.ones(N) - sum(indicators)
    indicator_by_level = dict(
        zip(map(normalize_column_name, actual_levels), [first_indicator, *indicators])
    )
    for level in actual_levels:
        if (
            normalize_column_name(level) not in map(normalize_column_name, levels)
            and indicator_by_level[normalize_column_name(level)].any()
        ):
            raise LecturelibError(
                f"The column {name!r} holds {level!r}, which the model has never seen. It was "
                f"fitted on {list(levels)}. Drop those rows, or add such rows to the training set."
            )
    recoded_columns = (
        indicator_by_level.get(normalize_column_name(level), np.zeros(N)) for level in levels[1:]
    )
    return dict(zip(get_indicator_names(name, levels), recoded_columns))
