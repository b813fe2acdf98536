"""The record of a fit: the optimizer's iterates, and the cost at each."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, Bias
from .errors import LecturelibError
from .losses import SoftmaxCrossEntropy
from .objective import Objective

MAX_BLOCK_SIZE = 2**14  # scores; larger temporary arrays are much slower to allocate
DIVERGENCE_FACTOR = 1e12  # descent stops when the cost has grown by this factor


@dataclass(frozen=True, eq=False)
class History:
    """Entry 0 is the starting point. An exact solver records one entry: its solution."""

    step: Array  # the number of updates made before each entry
    cost: Array
    w: Array
    b: Array
    validation_cost: Array | None = None  # mean loss on the validation data, with no penalty
    diverged: bool = False

    def __len__(self) -> int:
        return len(self.cost)

    def __repr__(self) -> str:
        return f"History({self.step[-1]} updates, cost {self.cost[0]:.4g} to {self.cost[-1]:.4g})"


class Recorder:
    """Collects a History and detects divergence. An iterate with a non-finite cost is discarded."""

    def __init__(self, objective: Objective, validation: Objective | None) -> None:
        self.objective, self.validation = objective, validation
        self.entries: list[tuple[int, float, Array, Bias]] = []
        self.diverged = False
        self.overflowed = False

    def record(self, step: int, w: Array, b: Bias, cost: float | None = None) -> None:
        cost = _compute_cost(self.objective, w, b) if cost is None else cost
        if np.isfinite(cost):
            self.entries.append((step, cost, w, b))
        elif self.entries:
            self.overflowed = True
        else:
            raise LecturelibError(
                f"The cost at the starting weights is {cost}. "
                f"Check that {self.objective.loss!r} is defined for these scores and targets."
            )
        max_cost = DIVERGENCE_FACTOR * max(abs(self.entries[0][1]), 1.0)
        self.diverged = self.overflowed or cost > max_cost

    def build_history(self) -> History:
        step, cost, w, b = map(np.array, zip(*self.entries))
        validation_cost = None
        if self.validation is not None:
            validation_cost = np.array(
                [_compute_cost(self.validation, *pair) for pair in zip(w, b)]
            )
        return History(step, cost, w, b, validation_cost, self.diverged)


def _compute_cost(objective: Objective, w: Array, b: Bias) -> float:
    """`objective.cost`, as a weighted mean over blocks of rows for a large softmax."""
    X, t = objective.X, objective.t
    if type(objective.loss) is not SoftmaxCrossEntropy or t.size <= 2 * MAX_BLOCK_SIZE:
        return objective.cost(w, b)
    row_count = max(MAX_BLOCK_SIZE // t[0].size, 1)
    blocks = (slice(start, start + row_count) for start in range(0, len(t), row_count))
    return sum(objective.on(X[rows], t[rows]).cost(w, b) * len(t[rows]) for rows in blocks) / len(t)
