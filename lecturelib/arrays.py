"""Names for the array types used throughout the package."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
type Bias = Any  # a float, or an array of shape (K,) when there are K scores
