"""Convert an operand that cannot be serialized, as the comparison that uses it would.

`2 in f()` needs only the items of `f()`, and `np.allclose(f(), 0)` only its array form.
"""

from collections import UserList, UserString
from collections.abc import Iterator
from itertools import islice, tee
from typing import Any, Literal

import numpy as np

from ..exact_serialization import MAX_ENTRY_COUNT, encode_exactly, is_pandas_object

OperandUsage = Literal["value", "iterable", "array"]


def encode_operand(
    source: str, value: Any, usage: OperandUsage, namespace: dict[str, Any]
) -> tuple[Any, bool]:
    """Like `encode_exactly`. `value` is the result of evaluating `source` in `namespace`."""
    if isinstance(value, UserList | UserString):
        value = value.data
    match encoded_value := encode_exactly(value), usage:
        case (["opaque", *_], _), "array":
            return encode_exactly(np.asarray(value))
        case (["opaque", *_], _), "iterable" if _is_iterable(value):
            if isinstance(value, Iterator) and source in namespace:
                namespace[source], value = tee(value)  # A later assertion may read the variable.
            return encode_exactly(list(islice(value, MAX_ENTRY_COUNT)))
    return encoded_value


def _is_iterable(value: Any) -> bool:
    """A Series is excluded, because `in` searches its index and iteration yields its values."""
    kind = type(value)
    has_items = hasattr(kind, "__iter__") or hasattr(kind, "__getitem__")
    return has_items and not is_pandas_object(value)
