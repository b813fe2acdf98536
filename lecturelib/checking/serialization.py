"""Convert values to plain data, and serialize plain data as JSON for handouts and workers."""

import base64
import datetime
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..errors import LecturelibError
from .cases import Calls, Formula
from .exact_serialization import decode_exactly, encode_exactly, is_pandas_object

MAX_ENTRY_COUNT = 200_000
MAX_NESTING_DEPTH = 6
ARRAY_KINDS = "biufU"


@dataclass(frozen=True)
class OpaqueValue:
    """A placeholder for a returned value that is not plain data."""

    description: str

    def __str__(self) -> str:
        return self.description


class SetElements(list[Any]):
    """The elements of a set, in iteration order. Unlike a set, it may hold lists and arrays."""


def to_plain(value: Any) -> Any:
    """A copy of `value` made of None, numbers, strings, arrays, lists, tuples and dicts."""
    remaining_entries = MAX_ENTRY_COUNT

    def convert_value(value: Any, depth: int) -> Any:
        nonlocal remaining_entries
        remaining_entries -= len(value) if isinstance(value, str) else 1
        if remaining_entries < 0 or depth > MAX_NESTING_DEPTH:
            raise OverflowError
        if isinstance(value, complex | np.ndarray) and np.iscomplexobj(value):
            value = value if np.any(value.imag) else value.real  # as newer NumPy's `eig` returns
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or value is Ellipsis:
            return None
        if isinstance(value, bool | str):
            return value
        if isinstance(value, Real):
            return (
                int(value)
                if isinstance(value, Integral) and abs(int(value)) < 2**63
                else float(value)
            )
        if type(value).__name__ in ("NAType", "NaTType"):  # pandas's missing values
            return float("nan")
        if isinstance(value, datetime.date | datetime.timedelta):
            return str(value)
        if isinstance(value, Mapping):
            return {str(key): convert_value(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range | Set | Iterator):
            items = [convert_value(item, depth + 1) for item in islice(value, MAX_ENTRY_COUNT + 1)]
            if isinstance(value, Set | SetElements):
                return SetElements(items)
            return tuple(items) if isinstance(value, tuple) else items
        if hasattr(value, "__array__") and not isinstance(value, type):
            array = np.asarray(value)
            remaining_entries -= array.size
            if remaining_entries < 0:
                return OpaqueValue(f"an array of shape {array.shape}")
            if array.dtype.kind in ARRAY_KINDS:
                return array.copy()
            return convert_value(array.tolist(), depth + 1)
        return OpaqueValue(f"a value of type {type(value).__name__}")

    try:
        return convert_value(value, 0)
    except OverflowError:
        return OpaqueValue("a value far too large to be the answer")


def encode(value: Any) -> Any:
    """The JSON form of `value`. A list is a JSON array; any other container is a tagged object."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, SetElements):
        return {"set": encode(list(value))}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": {key: encode(item) for key, item in value.items()}}
    if isinstance(value, np.ndarray):
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, OpaqueValue):
        return {"other": value.description}
    if isinstance(value, Calls):
        return {"calls": value.source}
    if isinstance(value, Formula):
        return {"formula": [value.source, encode(value.constants)]}
    if isinstance(value, np.random.Generator):
        return {"generator": value.bit_generator.state}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if is_pandas_object(value) and (encoded := encode_exactly(value))[1]:
        return {"pandas": encoded[0]}
    raise LecturelibError(
        f"A case cannot hold {value!r}. Use plain data, pandas data, a generator or a Formula."
    )


def decode(data: Any, trusted: bool = False) -> Any:
    """The inverse of `encode`. Only `trusted` data, such as cases, may hold a Formula."""
    if isinstance(data, list):
        return [decode(item, trusted) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    if tag == "tuple":
        return tuple(decode(content, trusted))
    if tag == "set":
        return SetElements(decode(content, trusted))
    if tag == "dict":
        return {key: decode(item, trusted) for key, item in content.items()}
    if tag == "array" and np.dtype(content[0]).kind in ARRAY_KINDS:
        return np.frombuffer(base64.b64decode(content[2]), content[0]).reshape(content[1]).copy()
    if tag == "other":
        return OpaqueValue(str(content))
    if tag == "formula" and trusted:
        return Formula(content[0], **decode(content[1], trusted))
    if tag == "pandas" and trusted:
        return decode_exactly(content)
    if tag == "calls" and trusted:
        return Calls(content)
    if tag == "generator" and trusted:
        generator = np.random.default_rng(0)
        generator.bit_generator.state = content
        return generator
    raise ValueError(f"tag {tag!r} is not allowed in plain data (trusted={trusted}).")
