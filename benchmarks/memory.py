"""Peak memory, and the scaling of the time with N, for a very large X."""

import tracemalloc
from functools import partial

import numpy as np

import lecturelib as ll

from .problems import make_targets
from .timing import format_duration, measure_min_time, print_header, print_row

CONFIGURATIONS = {
    "least squares": (ll.SquaredError(), None, 0),
    "ridge": (ll.SquaredError(), ll.L2(1e-3), 0),
    "lasso": (ll.SquaredError(), ll.L1(1e-2), 0),
    "logistic": (ll.LogisticCrossEntropy(), None, 2),
    "logistic, L1": (ll.LogisticCrossEntropy(), ll.L1(1e-3), 2),
    "softmax, 4 classes": (ll.SoftmaxCrossEntropy(), ll.L2(1e-3), 4),
    "softmax, 4 classes, no penalty": (ll.SoftmaxCrossEntropy(), None, 4),
    "softmax, 10 classes": (ll.SoftmaxCrossEntropy(), ll.L2(1e-3), 10),
}


def run(rng: np.random.Generator) -> None:
    X = rng.normal(size=(2_000_000, 50))
    print_header("fit at 2,000,000x50", "peak memory over X", "time", "over the time at 500,000")
    for name, (loss, regularizer, K) in CONFIGURATIONS.items():
        t, fit = make_targets(rng, X, K), partial(ll.fit, loss=loss, regularizer=regularizer)
        tracemalloc.start()  # NumPy reports its arrays to it
        fit(X, t)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        full_time, quarter_time = (
            measure_min_time(partial(fit, X[:N], t[:N])) for N in (len(X), len(X) // 4)
        )
        print_row(
            name,
            f"{peak / X.nbytes:.2f}",
            format_duration(full_time),
            f"{full_time / quarter_time:.1f}x",
        )
