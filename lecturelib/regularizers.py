"""Regularizers: the cost is the mean loss + λ·R(w). The bias is never penalized."""

import numpy as np

from ._utils.validation import check_number
from .arrays import Array
from .errors import LecturelibError


class Regularizer:
    """Subclass this and write `value` and `gradient` to make a regularizer of your own.

    Both omit λ. If R is nonsmooth, write its proximal step, `shrink`, instead of `gradient`.
    """

    def __init__(self, lam: float) -> None:
        check_number("λ (lam)", lam, minimum=0)
        self.lam = float(lam)

    def value(self, w: Array) -> float:
        """R(w)."""
        raise LecturelibError(f"{type(self).__name__} needs a method value(self, w).")

    def gradient(self, w: Array) -> Array:
        """∂R/∂w, for the smooth part of R."""
        if not self.has_corners:
            raise LecturelibError(f"{type(self).__name__} needs a method gradient(self, w).")
        return np.zeros_like(w)

    def shrink(self, w: Array, amount: float) -> Array:
        """The proximal step that follows a gradient step; amount is learning rate × λ."""
        return w

    @property
    def has_corners(self) -> bool:
        return type(self).shrink is not Regularizer.shrink

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.lam:g})"


class L2(Regularizer):
    """R(w) = ½ Σ_j w_j²: ridge, or weight decay."""

    def value(self, w: Array) -> float:
        return 0.5 * float(np.vdot(w, w))

    def gradient(self, w: Array) -> Array:
        return w


class L1(Regularizer):
    """R(w) = Σ_j |w_j|: the lasso. It is nonsmooth at zero, which makes weights exactly zero."""

    def value(self, w: Array) -> float:
        return float(np.abs(w).sum())

    def shrink(self, w: Array, amount: float) -> Array:
        return soft_threshold(w, amount)


def soft_threshold(v: Array, threshold: float | Array) -> Array:
    """Move each entry towards zero by `threshold`, and stop at zero."""
    shift: Array = np.maximum(v, -threshold)
    return v - np.minimum(shift, threshold)
