"""Checks on the loss, regularizer and optimizer: their types, and user-written derivatives."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import LecturelibError
from ..losses import Loss
from ..objective import Objective
from ..regularizers import Regularizer

TASKS = ("regression", "binary", "multiclass", "classification")


def check_type(name: str, component: Any, expected_type: type, example: str) -> None:
    if isinstance(component, Loss) and component.task not in TASKS:
        raise LecturelibError(f"{component!r} has task={component.task!r}. Use one of {TASKS}.")
    if component is None or isinstance(component, expected_type):
        return
    if isinstance(component, type) and issubclass(component, expected_type):
        raise LecturelibError(
            f"{name}={component.__name__} is a class. Add parentheses: {component.__name__}(...)."
        )
    raise LecturelibError(
        f"{name} must be an object such as {example}, or an instance of your own subclass of "
        f"{expected_type.__name__}, not {component!r}."
    )


def check_custom_derivatives(objective: Objective) -> None:
    """Compare the derivatives of a user-defined loss or regularizer with finite differences."""
    loss, regularizer = objective.loss, objective.regularizer
    if type(loss).__module__ != Loss.__module__:
        t = objective.t[:20]
        z = _make_test_point(t.shape)
        value, derivative = np.asarray(loss.value(z, t)), np.asarray(loss.derivative(z, t))
        if value.shape not in (z.shape, z.shape[:1]) or derivative.shape != z.shape:
            raise LecturelibError(
                f"For scores of shape {z.shape}, {loss!r} gave values of shape {value.shape} and "
                f"derivatives of shape {derivative.shape}. Return one per example; fit takes the "
                "mean."
            )
        _check_gradient(f"derivative of {loss!r}", lambda z: loss.value(z, t), derivative, z)
    if type(regularizer).__module__ != Regularizer.__module__ and not regularizer.has_corners:
        w = _make_test_point(objective.zeros()[0].shape)
        gradient = regularizer.gradient(w)
        _check_gradient(f"gradient of {regularizer!r}", regularizer.value, gradient, w)


def _make_test_point(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).uniform(0.1, 0.9, shape)


def _check_gradient(
    name: str, function: Callable[[Array], Any], gradient: Array, point: Array
) -> None:
    if np.shape(gradient) != point.shape:
        raise LecturelibError(f"The {name} must be one array, of shape {point.shape} here.")
    h = 1e-6
    numerical = np.sum(function(point + h * point) - function(point - h * point)) / (2 * h)
    tolerance = 1e-3 * np.abs(gradient).sum() + 1e-8 * np.abs(function(point)).sum()
    if abs(numerical - np.sum(gradient * point)) > tolerance:
        raise LecturelibError(
            f"The {name} is not the slope of its value, as measured by finite differences. "
            "Check its sign and constant factors."
        )
