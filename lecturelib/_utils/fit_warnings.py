"""The warnings that a fit can give. Invalid input raises LecturelibError instead."""

import sys
import warnings
from types import FrameType


class FitWarning(UserWarning):
    """The fit ran, but its result may be unreliable."""


class ConvergenceWarning(FitWarning):
    """The optimizer stopped before it reached a minimum."""


class DivergenceWarning(ConvergenceWarning):
    """The cost rose instead of falling."""


class SeparationWarning(FitWarning):
    """The cost has no minimum: larger weights always lower it."""


def warn(message: str, category: type[FitWarning]) -> None:
    """Warn, with the stack level of the first caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("lecturelib."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_separable(extent: str = "The classes are") -> None:
    warn(
        f"{extent} linearly separable, so without a penalty the cost has no minimum: larger "
        "weights always lower it. Add a regularizer, such as regularizer=L2(1e-3).",
        SeparationWarning,
    )


def warn_not_converged(solver: str) -> None:
    warn(
        f"{solver} did not converge, so the weights may not be the best ones. "
        "Standardize the features or strengthen the regularizer.",
        ConvergenceWarning,
    )
