"""Compare an actual with an expected value, ignoring equivalent container types."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from .serialization import SetElements


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-6
    atol: float = 1e-9

    def tighten(self, rtol: float, atol: float) -> "Tolerance":
        return Tolerance(min(self.rtol, rtol), min(self.atol, atol))

    @property
    def strict(self) -> "Tolerance":
        """The tolerance for diagnoses: under a loose one, false explanations match too."""
        return self.tighten(1e-5, 1e-6)

    def is_close(self, actual: Any, expected: Any) -> bool:
        """Compare arrays of equal shape. NaN equals NaN, so a known mistake may return it."""
        with np.errstate(all="ignore"):
            is_close = np.abs(actual - expected) <= self.atol + self.rtol * np.abs(expected)
            if (is_close := is_close & np.isfinite(expected)).all():
                return True
            is_identical = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
            return bool((is_close | is_identical).all())

    def is_equal(self, actual: Any, expected: Any) -> bool:
        """Compare plain data recursively. Order is ignored only where `expected` is a set."""
        if isinstance(expected, dict):
            has_same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
            return has_same_keys and all(
                self.is_equal(actual[key], expected[key]) for key in expected
            )
        is_array_like = not isinstance(expected, tuple) and not _contains_set(expected)
        if is_array_like and (expected_array := as_floats(expected)) is not None:
            actual_array = as_floats(actual)
            if actual_array is None or actual_array.shape != expected_array.shape:
                return False
            return self.is_close(actual_array, expected_array)
        actual_parts, expected_parts = as_parts(actual), as_parts(expected)
        if expected_parts is None:
            is_scalar = actual_parts is None and not isinstance(actual, dict)
            return is_scalar and bool(actual == expected)
        if actual_parts is None or len(actual_parts) != len(expected_parts):
            return False
        if isinstance(expected, SetElements):
            actual_parts.sort(key=_get_sort_key)
            expected_parts.sort(key=_get_sort_key)
        return all(map(self.is_equal, actual_parts, expected_parts))


def unbox_scalars(actual: Any, expected: Any) -> Any:
    """`actual`, with each one-element array converted to a scalar where `expected` has a scalar."""
    if isinstance(expected, tuple) and isinstance(actual, tuple | list):
        if len(actual) != len(expected):
            return actual
        parts = type(actual)(map(unbox_scalars, actual, expected))
        # If the parts are in the wrong order, a one-element array may be intended as an array.
        has_same_structure = all(
            (as_parts(part) is None) == (as_parts(expected_part) is None)
            for part, expected_part in zip(parts, expected)
        )
        return parts if has_same_structure else actual
    if isinstance(actual, np.ndarray) and actual.size == 1:
        is_zero_dimensional = isinstance(expected, np.ndarray) and not expected.ndim
        if is_zero_dimensional or isinstance(expected, int | float):
            return actual.item()
    return actual


def as_floats(value: Any) -> Array | None:
    """`value` as a float array, or None unless it is a number or a rectangular numeric sequence."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def as_parts(value: Any) -> list[Any] | None:
    """The elements of a list, tuple or array, or None for any other value."""
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if is_sequence else None


def describe_value(value: Any) -> str:
    """The type and shape of plain data, as a noun phrase for a message."""
    if isinstance(value, tuple):
        return "a tuple of one value" if len(value) == 1 else f"{len(value)} values"
    if isinstance(value, SetElements):
        return f"a set of size {len(value)}"
    if (array := as_floats(value)) is not None:
        return f"an array of shape {array.shape}" if array.ndim else "a single number"
    if isinstance(value, list):
        return f"a list of {len(value)} items"
    descriptions = {str: "text", dict: "a dict", np.ndarray: "an array of text"}
    return descriptions.get(type(value), str(value))


def _contains_set(value: Any) -> bool:
    if isinstance(value, SetElements):
        return True
    return isinstance(value, list | tuple) and any(map(_contains_set, value))


def _get_sort_key(value: Any) -> tuple[int, Any]:
    """A total order on plain data, in which equal values of different types are adjacent."""
    if isinstance(value, int | float | np.integer | np.floating):
        return (0, float(value)) if value == value else (1, "nan")
    if (parts := as_parts(value)) is not None:
        keys = list(map(_get_sort_key, parts))
        return 2, sorted(keys) if isinstance(value, SetElements) else keys
    return 3, str(value)
