"""Gradient descent and stochastic gradient descent, as on the slides."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import numpy as np

from ._utils.validation import check_count, check_number
from .arrays import Array, Bias
from .errors import LecturelibError
from .history import Recorder
from .objective import Objective

MIN_PROGRESS_BAR_OPERATIONS = 2e9  # multiplications: a few seconds on a laptop
OPERATIONS_PER_UPDATE = 10_000  # the overhead of one update, in multiplications


@dataclass(frozen=True, repr=False)
class Optimizer:
    """The base class of GradientDescent and SGD.

    learning_rate  α: a number, or a schedule that maps the update number to one
    start          "zero", "random" (small Gaussian weights, from `seed`) or a pair (w, b)
    warn           False omits the convergence warnings. An overflow is always reported
    """

    learning_rate: float | Callable[[int], float] = 0.1
    _: KW_ONLY
    start: Any = "zero"
    seed: int = 0
    warn: bool = True

    def __post_init__(self) -> None:
        check_number("learning_rate", self.get_learning_rate(0), greater_than=0)

    def minimize(self, objective: Objective, recorder: Recorder) -> None:
        raise NotImplementedError

    def update(self, objective: Objective, w: Array, b: Bias, k: int) -> tuple[Array, Bias]:
        """w ← w − α ∂J/∂w and b ← b − α ∂J/∂b. L1 then shrinks w towards zero."""
        alpha, regularizer = self.get_learning_rate(k), objective.regularizer
        dw, db = objective.gradient(w, b)
        return regularizer.shrink(w - alpha * dw, alpha * regularizer.lam), b - alpha * db

    def get_learning_rate(self, k: int) -> float:
        return self.learning_rate(k) if callable(self.learning_rate) else self.learning_rate

    def initialize_parameters(self, objective: Objective) -> tuple[Array, Bias]:
        w, b = objective.zeros()
        if isinstance(self.start, str) and self.start == "zero":
            return w, b
        if isinstance(self.start, str) and self.start == "random":
            return np.random.default_rng(self.seed).normal(scale=0.1, size=w.shape), b
        try:
            initial_w, initial_b = self.start
            return w + np.reshape(initial_w, w.shape), b + np.multiply(initial_b, objective.bias)
        except (TypeError, ValueError):
            raise LecturelibError(
                f'start must be "zero", "random" or a pair (w, b) with w of shape {w.shape}.'
            ) from None

    def __repr__(self) -> str:
        names = [field.name for field in fields(self) if not field.kw_only]
        parameters = ", ".join(f"{name}={_format_parameter(getattr(self, name))}" for name in names)
        return f"{type(self).__name__}({parameters})"


@dataclass(frozen=True, repr=False)
class GradientDescent(Optimizer):
    """Every update uses all N examples.

    With a `tolerance`, it stops early once the norm of the gradient is below it.
    """

    steps: int = 1000
    _: KW_ONLY
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("steps", self.steps)
        check_number("tolerance", self.tolerance, minimum=0)

    def minimize(self, objective: Objective, recorder: Recorder) -> None:
        w, b = self.initialize_parameters(objective)
        recorder.record(0, w, b)
        for k in _track_progress(self.steps, "step", objective.X.size):
            new_w, new_b = self.update(objective, w, b, k)
            if self.tolerance:
                min_step_norm = self.tolerance * self.get_learning_rate(k)
                if _compute_norm(new_w - w, new_b - b) < min_step_norm:
                    break
            w, b = new_w, new_b
            recorder.record(k + 1, w, b)
            if recorder.diverged:
                break


@dataclass(frozen=True, repr=False)
class SGD(Optimizer):
    """Every update uses one mini-batch. An epoch is about N examples.

    replace       draw each batch with replacement, instead of shuffling once an epoch
    record_steps  record the full cost after every update, instead of after every epoch
    """

    batch_size: int = 32
    epochs: int = 20
    _: KW_ONLY
    replace: bool = False
    record_steps: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("batch_size", self.batch_size, minimum=1)
        check_count("epochs", self.epochs)

    def minimize(self, objective: Objective, recorder: Recorder) -> None:
        X, t, rng = objective.X, objective.t, np.random.default_rng(self.seed)
        w, b = self.initialize_parameters(objective)
        recorder.record(0, w, b)
        batch, k = objective.on(X, t), 0
        for _ in _track_progress(self.epochs, "epoch", X.size, len(X) // self.batch_size):
            for rows in minibatches(len(X), self.batch_size, rng, self.replace):
                batch.X, batch.t = X[rows], t[rows]
                w, b = self.update(batch, w, b, k)
                k += 1
                if self.record_steps:
                    recorder.record(k, w, b)
            if not self.record_steps:
                recorder.record(k, w, b)
            if recorder.diverged:
                break


def minibatches(
    N: int, batch_size: int, rng: np.random.Generator, replace: bool = False
) -> list[Array]:
    """The row indices of each batch of one epoch. In a shuffled epoch the last may be smaller."""
    check_count("batch_size", batch_size, minimum=1)
    if replace:
        return list(rng.integers(N, size=(-(-N // batch_size), batch_size)))
    order = rng.permutation(N)
    return [order[start : start + batch_size] for start in range(0, N, batch_size)]


def _compute_norm(w: Array, b: Bias) -> float:
    return float(np.sqrt(np.sum(w**2) + np.sum(b**2)))


def _format_parameter(value: Any) -> str:
    return getattr(value, "__name__", None) or str(value)


def _track_progress(count: int, unit: str, size: int, update_count: int = 1) -> Iterable[int]:
    """range(count), with a progress bar that depends on the operation count, not on timing."""
    if count * (size + OPERATIONS_PER_UPDATE * update_count) < MIN_PROGRESS_BAR_OPERATIONS:
        return range(count)
    from tqdm import trange

    return trange(count, unit=unit, leave=False)
