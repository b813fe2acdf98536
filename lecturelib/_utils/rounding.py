"""Detection of columns whose values differ only by floating-point rounding error."""

import numpy as np

from ..arrays import Array

ROUNDING_TOLERANCE = 32 * np.finfo(float).eps  # the relative error of a few arithmetic operations
# Integers and fractions such as 1/256 are exact, so a larger range is never attributed to rounding.
MAX_NOISE_RANGE = 1e-4
MAX_NOISE_UNITS = 8  # in units of a value's least significant nonzero bit
MAX_NOISE_VALUE_COUNT = 256


def find_constant_columns(X: Array) -> tuple[Array, Array]:
    """A mask of the columns that are constant up to rounding error, and that error (else 0)."""
    ranges, tolerances = np.ptp(X, axis=0), ROUNDING_TOLERANCE * np.abs(X[0])
    is_constant = ranges <= tolerances
    for column in np.flatnonzero(~is_constant & (ranges < MAX_NOISE_RANGE)):
        is_constant[column] = _is_rounding_noise(np.unique(X[:, column]))
    return is_constant, is_constant * np.maximum(ranges, tolerances)


def _is_rounding_noise(values: Array) -> bool:
    """Whether sorted, distinct values differ only in their least significant nonzero bits.

    Cancellation and conversion from float32 leave trailing zero bits, which show the precision at
    which a value was rounded. A small measurement, such as 1e-30, has a full significand instead.
    """
    if len(values) > MAX_NOISE_VALUE_COUNT:
        return False
    significands, exponents = np.frexp(values)
    integers = np.ldexp(significands, 53).astype(np.int64)
    units = np.where(values == 0, np.inf, np.ldexp(integers & -integers, exponents - 53))
    errors = MAX_NOISE_UNITS * units
    # One value with few bits is no evidence of rounding: it may be an exact 0 or 1.
    if np.count_nonzero(errors >= values[-1] - values[0]) < 2:
        return False
    return bool((np.abs(values - values[units.argmin()]) <= errors).all())
