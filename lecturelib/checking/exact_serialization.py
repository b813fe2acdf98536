"""Serialize values with their exact types, so that `==` means the same in another process.

Plain data (`serialization.py`) treats a list, a range and an array alike; an `assert` does not.
Decoding runs no code from the data, which may come from a student's process.
"""

import base64
import datetime
import math
import re
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np

MAX_ENTRY_COUNT = 200_000
MAX_NESTING_DEPTH = 20
ARRAY_KINDS = "biufcmMSU"
EXTENSION_DTYPE = re.compile(r"object|str|string|boolean|(U?Int|Float)\d+|datetime64\[\w+, .+\]")
SEQUENCE_TYPES: dict[str, Any] = {
    "list": list,
    "tuple": tuple,
    "deque": deque,
    "frozenset": frozenset,
    "set": set,
}
TEXT_TYPES: dict[str, tuple[type, Callable[[str], Any]]] = {  # the type, and the inverse of `str`
    "complex": (complex, complex),
    "decimal": (Decimal, Decimal),
    "datetime": (datetime.datetime, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.fromisoformat),
}


@dataclass(eq=False, repr=False)
class OpaqueObject:
    """Replaces an object that cannot be serialized. It is equal only to itself."""

    description: str
    is_true: bool = True

    def __bool__(self) -> bool:
        return self.is_true

    def __repr__(self) -> str:
        return f"<{self.description}>"


def is_pandas_object(value: Any) -> bool:
    return _is_instance(value, "pandas", "Series", "DataFrame")


def encode_exactly(value: Any) -> tuple[Any, bool]:
    """Return the JSON form of `value`, and whether it is complete, with no opaque part."""
    encoder = _Encoder()
    try:
        return encoder.encode(value, 0), encoder.is_complete
    except OverflowError:
        return ["opaque", f"{type(value).__name__} that is too large to compare", True], False


class _Encoder:
    def __init__(self) -> None:
        self.remaining_entries, self.is_complete = MAX_ENTRY_COUNT, True

    def encode(self, value: Any, depth: int) -> Any:
        self._count_entries(len(value) // 8 + 1 if isinstance(value, str | bytes | range) else 1)
        if depth > MAX_NESTING_DEPTH:
            raise OverflowError
        if _is_instance(value, "numpy.ma", "MaskedArray"):
            return ["masked", self.encode((value.data, np.ma.getmaskarray(value)), depth + 1)]
        if _is_instance(value, "scipy.sparse", "sparray", "spmatrix"):
            if math.prod(value.shape) > self.remaining_entries:
                raise OverflowError
            is_matrix = _is_instance(value, "scipy.sparse", "spmatrix")
            return ["sparse", self.encode(value.toarray(), depth + 1), is_matrix]
        if isinstance(value, np.ndarray | np.generic):
            if (encoded_array := self._encode_array(value, depth)) is not None:
                return encoded_array
        elif type(value).__module__.partition(".")[0] == "pandas":
            if (encoded_array := self._encode_pandas(value, depth + 1)) is not None:
                return encoded_array
        elif value is None or isinstance(value, bool | str):
            return value
        elif isinstance(value, Integral):
            return ["int", hex(int(value))]  # JSON limits the number of decimal digits
        elif isinstance(value, Rational):
            return ["fraction", hex(int(value.numerator)), hex(int(value.denominator))]
        elif isinstance(value, Real):
            return float(value)
        elif isinstance(value, bytes):
            return ["bytes", value.hex()]
        elif isinstance(value, range):
            return ["range", value.start, value.stop, value.step]
        elif isinstance(value, Mapping):
            tag = "ordered_dict" if isinstance(value, OrderedDict) else "dict"
            return [tag, [self.encode(pair, depth + 1) for pair in value.items()]]
        elif isinstance(value, list | tuple | deque | Set):
            tags = (tag for tag, kind in SEQUENCE_TYPES.items() if isinstance(value, kind))
            return [next(tags, "set"), [self.encode(item, depth + 1) for item in value]]
        for tag, (kind, _) in TEXT_TYPES.items():
            if type(value) is kind:
                return [tag, str(value)]
        self.is_complete = False
        return ["opaque", f"{type(value).__name__} object", _is_true(value)]

    def _count_entries(self, count: int) -> None:
        self.remaining_entries -= count
        if self.remaining_entries < 0:
            raise OverflowError

    def _encode_array(self, value: Any, depth: int) -> Any:
        array = np.asarray(value)
        self._count_entries(array.size)
        if array.dtype.kind == "O":
            return ["objects", self.encode(list(array.flat), depth + 1), array.shape]
        if array.dtype.kind not in ARRAY_KINDS:
            return None
        tag = "scalar" if isinstance(value, np.generic) else "array"
        return [tag, array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]

    def _encode_pandas(self, value: Any, depth: int) -> Any:
        import pandas as pd

        def encode_all(*parts: Any) -> list[Any]:
            return [self.encode(part, depth) for part in parts]

        if value is pd.NA or value is pd.NaT:
            return ["missing", value is pd.NA]
        if isinstance(value, pd.Timestamp):
            return ["timestamp", value.isoformat()]
        if isinstance(value, pd.DataFrame):
            columns = [value.iloc[:, index].array for index in range(value.shape[1])]
            return ["frame", *encode_all(columns, value.index, value.columns)]
        if isinstance(value, pd.Series):
            return ["series", *encode_all(value.array, value.index, value.name)]
        if isinstance(value, pd.MultiIndex):
            return ["multi_index", *encode_all(value.tolist(), list(value.names))]
        if isinstance(value, pd.RangeIndex):
            return ["index", *encode_all(range(value.start, value.stop, value.step), value.name)]
        if isinstance(value, pd.Index):
            return ["index", *encode_all(value.array, value.name)]
        if isinstance(value, pd.Categorical):
            return ["categorical", *encode_all(value.codes, value.categories, value.ordered)]
        if isinstance(value, pd.api.extensions.ExtensionArray):
            if EXTENSION_DTYPE.fullmatch(str(value.dtype)):
                return ["column", *encode_all(list(value), str(value.dtype))]
            if (array := np.asarray(value)).dtype.kind in ARRAY_KINDS:
                return self.encode(array, depth)
        return None


def decode_exactly(data: Any) -> Any:
    """The inverse of `encode_exactly`. Malformed `data` raises an exception of any type."""
    match data:
        case None | bool() | str() | float():
            return data
        case ["int", digits]:
            return int(digits, 16)
        case ["fraction", numerator, denominator] if len(numerator + denominator) < 10_000:
            return Fraction(int(numerator, 16), int(denominator, 16))
        case ["bytes", digits]:
            return bytes.fromhex(digits)
        case ["range", *bounds] if len(range(*bounds)) <= 8 * MAX_ENTRY_COUNT:
            return range(*bounds)
        case ["dict", pairs]:
            return dict(map(decode_exactly, pairs))
        case ["ordered_dict", pairs]:
            return OrderedDict(map(decode_exactly, pairs))
        case ["masked", parts]:
            values, mask = decode_exactly(parts)
            return np.ma.masked_array(values, mask)
        case ["sparse", ["array", *_] as dense, is_matrix]:
            from scipy.sparse import csr_array, csr_matrix

            return (csr_matrix if is_matrix else csr_array)(decode_exactly(dense))
        case ["opaque", description, is_true]:
            return OpaqueObject(str(description)[:100], bool(is_true))
        case ["array" | "scalar" as tag, dtype, shape, content]:
            if np.dtype(dtype).kind not in ARRAY_KINDS:
                raise ValueError(f"dtype {dtype!r} is not allowed.")
            array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
            return array[()] if tag == "scalar" else array
        case ["objects", items, shape]:
            return np.fromiter(decode_exactly(items), object).reshape(shape)
        case [tag, items] if tag in SEQUENCE_TYPES:
            return SEQUENCE_TYPES[tag](map(decode_exactly, items))
        case [tag, text] if tag in TEXT_TYPES:
            return TEXT_TYPES[tag][1](text)
    tag, *parts = data
    return _create_pandas_object(tag, list(map(decode_exactly, parts)))


def _create_pandas_object(tag: str, parts: list[Any]) -> Any:
    import pandas as pd

    def create_series(values: Any) -> Any:  # Without the dtype, pandas converts object to str.
        return pd.Series(values, dtype=object if values.dtype.name == "object" else None)

    match tag, parts:
        case "missing", [is_na]:
            return pd.NA if is_na else pd.NaT
        case "timestamp", [str(text)]:
            return pd.Timestamp(text)
        case "frame", [list(columns), pd.Index() as index, pd.Index() as names]:
            frame = pd.DataFrame(dict(enumerate(map(create_series, columns))), range(len(index)))
            return frame.set_axis(index).set_axis(names, axis="columns")
        case "series", [values, pd.Index() as index, name]:
            return create_series(values).set_axis(index).rename(name)
        case "multi_index", [list(labels), list(names)]:
            return pd.MultiIndex.from_tuples(labels, names=names)
        case "index", [labels, name]:
            labels = labels if isinstance(labels, range) else create_series(labels)
            return pd.Index(labels, getattr(labels, "dtype", None), name=name)
        case "categorical", [codes, categories, is_ordered]:
            return pd.Categorical.from_codes(codes, categories, is_ordered)
        case "column", [list(items), str(dtype)] if EXTENSION_DTYPE.fullmatch(dtype):
            return np.fromiter(items, object) if dtype == "object" else pd.array(items, dtype)
    raise ValueError(f"tag {tag!r} is unknown, or its content is malformed.")


def _is_instance(value: Any, module_name: str, *class_names: str) -> bool:
    """`isinstance` that does not import the module."""
    module = sys.modules.get(module_name)
    return isinstance(value, tuple(getattr(module, name, ()) for name in class_names))


def _is_true(value: Any) -> bool:
    try:
        return bool(value)
    except Exception:  # as for an array-like object with several entries
        return False
