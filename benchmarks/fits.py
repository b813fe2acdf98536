"""`fit`, against each peer's fastest solver and loosest tolerance that reach its cost to 1e-6."""

from collections.abc import Iterable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import lecturelib as ll
from lecturelib._utils.labels import encode_targets
from lecturelib.arrays import Array

from . import peers
from .problems import make_design, make_targets, perturb_shape
from .timing import (
    format_duration,
    limit_time,
    measure_min_time,
    print_header,
    print_row,
    time_call,
)

SHAPES = [(200, 5), (2000, 20), (20_000, 50), (200_000, 100), (300, 3000)]
REPEAT_SECONDS = 0.15  # for each solver in each case
TOLERANCES = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8)
MAX_QUANTILE_REGRESSOR_SIZE = 5e6  # above this X.size, its setup alone takes minutes
FAMILIES: dict[str, tuple[ll.Loss, int, list[str]]] = {  # the loss, K, and the real data sets
    "least squares": (ll.SquaredError(), 0, ["penguins", "rand_health"]),
    "ridge": (ll.SquaredError(), 0, ["penguins", "rand_health"]),
    "lasso": (ll.SquaredError(), 0, ["penguins", "rand_health"]),
    "logistic": (ll.LogisticCrossEntropy(), 2, ["breast_cancer", "spam"]),
    "softmax": (ll.SoftmaxCrossEntropy(), 4, ["digits", "letters"]),
    "absolute error": (ll.AbsoluteError(), 0, ["engel", "rand_health"]),
}


class Case(NamedTuple):
    family: str
    label: str
    X: Array
    t: Array


class Result(NamedTuple):
    family: str
    label: str
    scikit_learn_ratio: float  # its time divided by lecturelib's
    fastest_peer_ratio: float


def run(rng: np.random.Generator) -> None:
    print_report(case for family in FAMILIES for case in _generate_all_cases(rng, family))


def print_report(cases: Iterable[Case], repeat_seconds: float = REPEAT_SECONDS) -> None:
    """A row for each case, then the geometric means and the lowest ratio of each family."""
    print_header("fit", "lecturelib", "scikit-learn's fastest", "time", "ratio", "other peers")
    results = [result for case in cases if (result := measure_case(case, repeat_seconds))]
    groups = {name: [r for r in results if r.family == name] for name in FAMILIES}
    groups["all"] = results
    if groups["absolute error"]:
        groups["all but absolute error"] = [r for r in results if r.family != "absolute error"]
    print()
    print_header(
        "family", "scikit-learn", "fastest peer", "lowest ratio", "its case", "cases below 1x"
    )
    for name, group in groups.items():
        if group:
            slowest_result = min(group, key=lambda result: result.fastest_peer_ratio)
            print_row(
                name,
                f"{geometric_mean(result.scikit_learn_ratio for result in group):.2f}x",
                f"{geometric_mean(result.fastest_peer_ratio for result in group):.2f}x",
                f"{slowest_result.fastest_peer_ratio:.2f}x",
                slowest_result.label,
                f"{sum(result.fastest_peer_ratio < 1 for result in group)} of {len(group)}",
            )


def generate_cases(
    rng: np.random.Generator, family: str, shapes: list[tuple[int, int]]
) -> Iterator[Case]:
    """A well-conditioned and an ill-conditioned problem near each shape."""
    for shape in shapes:
        for ill_conditioned in (False, True):
            X = make_design(rng, *perturb_shape(rng, shape), ill_conditioned)
            label = f"{family}, {len(X)}x{X.shape[1]} {'ill' if ill_conditioned else 'well'}"
            yield Case(family, label, X, make_targets(rng, X, FAMILIES[family][1]))


def _generate_all_cases(rng: np.random.Generator, family: str) -> Iterator[Case]:
    yield from generate_cases(rng, family, SHAPES)
    for name in FAMILIES[family][2]:
        table = getattr(ll.datasets, name)()
        yield Case(family, f"{family}, {name}", ll.Standardize().learn(table.X)(table.X), table.t)


def choose_regularizer(family: str, X: Array, t: Array) -> ll.Regularizer:
    if family == "lasso":  # 1/50 of the smallest λ at which every weight is zero
        return ll.L1(np.abs((t - t.mean()) @ X).max() / len(X) / 50)
    return ll.L2(0 if family in ("least squares", "absolute error") else 1e-3)


def measure_case(case: Case, repeat_seconds: float) -> Result | None:
    """Print the row of one case. Returns None if no scikit-learn solver reaches the cost."""
    family, label, X, t = case
    loss, regularizer = FAMILIES[family][0], choose_regularizer(family, X, t)
    fit = partial(ll.fit, X, t, loss=loss, regularizer=regularizer)
    objective = ll.Objective(X, encode_targets(t, loss)[0], loss, regularizer)
    first_seconds, model = time_call(fit)
    seconds = measure_min_time(fit, first_seconds, repeat_seconds)
    cost_tolerance = 1e-6 * model.cost + 1e-12 * objective.cost(*objective.zeros())
    notes = []

    def find_fastest(solvers: peers.Solvers, timeout: float) -> tuple[float, str]:
        fastest_result = (np.inf, "")
        for name, make_estimator in solvers.items():
            for tol in TOLERANCES:
                fit_peer = partial(make_estimator(tol).fit, X, t)
                try:
                    with limit_time(min(1.2 * fastest_result[0] + 0.1, timeout)):
                        peer_seconds, peer = time_call(fit_peer)
                except (TimeoutError, np.linalg.LinAlgError):
                    break
                w, b = peer.coef_.reshape(model.w.shape), np.squeeze(peer.intercept_)
                excess_cost = objective.cost(w, b) - model.cost
                if excess_cost < -cost_tolerance:
                    notes.append(f"{name} FOUND A LOWER COST")
                is_accurate = excess_cost <= cost_tolerance
                if is_accurate:
                    fastest_result = min(
                        fastest_result,
                        (measure_min_time(fit_peer, peer_seconds, repeat_seconds), name),
                    )
                is_slower = peer_seconds > min(3 * fastest_result[0], fastest_result[0] + 0.1, 10)
                if is_accurate or is_slower or family == "absolute error":  # it has no tolerance
                    break
        return fastest_result

    short_timeout, ratios = 5 * seconds + 0.2, []
    for name, factory in peers.get_optional_solvers(family, regularizer.lam).items():
        ratios.append(find_fastest({name: factory}, short_timeout)[0] / seconds)
        notes.append(f"{name} {ratios[-1]:.1f}x" if ratios[-1] < np.inf else f"{name} timed out")
    N, D = X.shape
    solvers = peers.get_scikit_learn_solvers(family, regularizer.lam, N, D, objective.t[0].size)
    # The short timeout comes first, so that a fast solver limits the time spent on slow ones.
    timeouts = [short_timeout, peers.TIMEOUT_SECONDS]
    if family == "absolute error":
        timeouts = timeouts[1:] if X.size <= MAX_QUANTILE_REGRESSOR_SIZE else []
    for timeout in timeouts:
        peer_seconds, name = find_fastest(solvers, timeout)
        if name:
            ratio = peer_seconds / seconds
            cells = format_duration(seconds), name, format_duration(peer_seconds), f"{ratio:.1f}x"
            print_row(label, *cells, "; ".join(notes))
            return Result(family, label, ratio, min([ratio, *ratios]))
    print_row(
        label,
        format_duration(seconds),
        "did not converge" if timeouts else "not run",
        "",
        "",
        *notes,
    )
    return None
