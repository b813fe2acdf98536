"""How the training and test errors change as the training set grows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..metrics import rms_error
from ..model import fit

type Examples = tuple[Array, Array]


def compute_learning_curve(
    draw_examples: Callable[[int, int], Examples],
    sizes: Sequence[int],
    test: Examples,
    repeats: int,
    **fit_options: Any,
) -> Array:
    """The RMS errors (2, len(sizes)) on the training and test sets, each a mean over `repeats`.

    `draw_examples(N, repeat)` gives a training set of N examples. `fit_options` go to `fit`.
    """
    errors = np.zeros((2, len(sizes)))
    for i, N in enumerate(sizes):
        for repeat in range(repeats):
            train = draw_examples(N, repeat)
            model = fit(*train, **fit_options)
            errors[:, i] += [rms_error(model.predict(X), t) for X, t in (train, test)]
    return errors / repeats
