"""Experiments that consist of many fits."""

from .decomposition import bias_variance
from .paths import regularization_path
from .selection import cross_validate, grid_search
from .splits import k_fold, split

__all__ = [
    "bias_variance", "cross_validate", "grid_search", "k_fold", "regularization_path", "split",
]  # fmt: skip
