from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import optimizers
from ..activations import sigmoid
from ..arrays import Array, Bias
from ..checking import Case, Formula, Lesson
from ..history import History
from ..losses import LogisticCrossEntropy, Loss, SquaredError
from ..model import fit
from ..objective import Objective
from .data import SHAPES, labels, number, numbers

lesson = Lesson("13_stochastic_gradient_descent")

LOGISTIC_LOSS = LogisticCrossEntropy()

lesson.choice(
    "meaning_of_unbiased",
    right="c",
    a="One example's gradient may point the opposite way from most of the others. Look at the "
    "slopes above.",
    b="An example's gradient keeps its own direction, which depends on its features and target.",
    c="Unbiased is a statement about the average over the random choice, and about nothing else. "
    "Any one step may go uphill.",
    d="At the minimum the gradients cancel one another. Need each of them be zero for that?",
)

lesson.number(
    "batch_for_half_the_noise",
    100,
    "Half the standard deviation is a quarter of the variance, which takes 4 times the examples.",
    wrong={
        50: "That halves the variance. The standard deviation is its square root.",
        12.5: "A smaller batch is noisier.",
        625: "The variance falls as 1/m, so what factor in m gives a quarter of it?",
    },
)

minibatches = lesson.exercise(
    "minibatches",
    hints=[
        "Shuffle all the row numbers once, with `rng`, and then cut that one array into pieces.",
        "`range` takes a step as its third argument, and a slice that runs past the end of an "
        "array simply stops there.",
    ],
)
_generate_batches: Callable[[int, int, Generator], list[Array]] = minibatches.reference(
    lambda N, batch_size, rng: optimizers.minibatches(N, batch_size, rng)
)
minibatches.alternative(lambda N, m, rng: np.split(np.argsort(rng.random(N)), range(m, N, m)))
minibatches.summary(lambda batches, *_: {"sizes": [len(rows) for rows in batches]})
MIN_ROWS_FOR_SHUFFLE_CHECK = 100


@minibatches.cases
def _(rng: Generator) -> Iterator[Case]:
    def make_case(N: int, batch_size: int, note: str = "") -> Case:
        return Case(N, batch_size, np.random.default_rng(rng.integers(1000, 2**32)), note=note)

    yield make_case(10, 4)
    yield make_case(int(rng.integers(12, 16)) * 10 + 3, 10)
    yield make_case(12, 3, "the batch size divides N")
    yield make_case(5, 1, "each batch is one example")
    yield make_case(4, 7, "the batch size is larger than N")


@minibatches.verify
def _(answer: Any, N: int, batch_size: int, rng: Generator) -> str | None:
    batches = [np.asarray(rows) for rows in answer]
    if not batches and batch_size > N:
        return "last_batch_dropped"
    if not batches or any(rows.ndim != 1 for rows in batches):
        return "Return a list with one array of row numbers for each batch."
    if not all(rows.size for rows in batches):
        return "empty_batch"
    order = np.concatenate(batches)
    if order.dtype.kind not in "iu" or order.min() < 0 or order.max() >= N:
        return "Row numbers must be integers from 0 to N − 1."
    if len(np.unique(order)) < len(order):
        return "batches_overlap" if _is_sliding_window(batches) else "rows_repeat"
    if len(order) < N:
        is_last_batch_dropped = len(order) == N - N % batch_size
        return (
            "last_batch_dropped" if is_last_batch_dropped else "Some of the rows are in no batch."
        )
    if any(len(rows) != batch_size for rows in batches[:-1]) or len(batches[-1]) > batch_size:
        return "size_as_count" if len(batches) == batch_size else "wrong_sizes"
    return _diagnose_shuffle(batches, order) if N >= MIN_ROWS_FOR_SHUFFLE_CHECK else None


def _is_sliding_window(batches: list[Array]) -> bool:
    """Whether each batch starts with all but the first row of the one before."""
    pairs = zip(batches, batches[1:])
    return len(batches) > 2 and all(
        len(a) > 2 and np.array_equal(a[1:], b[: len(a) - 1]) for a, b in pairs
    )


def _diagnose_shuffle(batches: list[Array], order: Array) -> str | None:
    if all(len(set(np.diff(np.sort(rows)))) <= 1 for rows in batches):
        return "not_shuffled"
    return None


minibatches.mistake(
    "last_batch_dropped",
    "The rows left over after the full batches are lost. Make them a batch.",
    lambda N, m, rng: _generate_batches(N, m, rng)[: N // m],
)
minibatches.mistake(
    "empty_batch",
    "One of your batches is empty, and has no mean gradient.",
    lambda N, m, rng: np.split(rng.permutation(N), range(m, N + 1, m)),
)
minibatches.mistake(
    "rows_repeat",
    "A row appears twice in the epoch. Shuffle once, and cut that one order up.",
    lambda N, m, rng: [rng.permutation(N)[start : start + m] for start in range(0, N, m)],
)
minibatches.mistake(
    "batches_overlap",
    "Each batch starts one row after the last. It should start `batch_size` rows after.",
    lambda N, m, rng: [rows[i : i + m] for rows in [rng.permutation(N)] for i in range(-(-N // m))],
)
minibatches.mistake(
    "wrong_sizes",
    "Each batch must have `batch_size` rows; only the last may have fewer.",
    lambda N, m, rng: np.array_split(rng.permutation(N), -(-N // m)),
)
minibatches.mistake(
    "size_as_count",
    "You make `batch_size` batches, not batches of that many rows. Given a number, "
    "`np.array_split` makes that many pieces: cut with slices instead.",
    lambda N, m, rng: np.array_split(rng.permutation(N), m),
)
minibatches.mistake(
    "shuffle_gives_none",
    "You index something that is None. `rng.shuffle` works in place and returns None; "
    "`rng.permutation` returns the shuffled array.",
    lambda N, m, rng: rng.shuffle(np.arange(N))[:m],
)
minibatches.mistake(
    "not_shuffled",
    "Your batches do not mix the rows. Shuffle all N of them before you cut.",
    lambda N, m, rng: np.split(np.arange(N), range(m, N, m)),
)

Epochs = Sequence[Sequence[Array]]
Schedule = Callable[[int], float]
Parameters = tuple[Array, Bias]

logistic_sgd = lesson.exercise(
    "logistic_sgd",
    points=3,
    returns=("w", "b"),
    hints=[
        "Use two loops: over the epochs, and over the batches of each. `X[rows]` and `t[rows]` "
        "are a small data set, on which you take one ordinary step of gradient descent.",
        "Average over the rows that this batch really has. Keep a counter `k` that is set to 0 "
        "before both loops, and goes up after each update.",
    ],
)


def _apply_updates(
    X: Array, t: Array, batches: Sequence[Array], rates: Sequence[float], loss: Loss = LOGISTIC_LOSS
) -> Parameters:
    objective = Objective(X, t, loss)
    w, b = objective.zeros()
    for rows, rate in zip(batches, rates):
        dw, db = objective.on(X[rows], t[rows]).gradient(w, b)
        w, b = w - rate * dw, b - rate * db
    return w, b


def _make_sgd(
    rate: Callable[[Schedule, int, Array, Epochs], float], loss: Loss = LOGISTIC_LOSS
) -> Callable[[Array, Array, Epochs, Schedule], Parameters]:
    """SGD in which update k has the rate rate(schedule, k, rows, epochs)."""

    def train_model(X: Array, t: Array, epochs: Epochs, schedule: Schedule) -> Parameters:
        batches = [rows for epoch in epochs for rows in epoch]
        rates = [rate(schedule, k, rows, epochs) for k, rows in enumerate(batches)]
        return _apply_updates(X, t, batches, rates, loss)

    return train_model


_run_sgd = logistic_sgd.reference(_make_sgd(lambda schedule, k, *_: schedule(k)))


@logistic_sgd.alternative
def _(X: Array, t: Array, epochs: Epochs, schedule: Schedule) -> Parameters:
    A, v = np.column_stack([np.ones(len(X)), X]), np.zeros(X.shape[1] + 1)
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        v -= schedule(k) * np.mean((sigmoid(A[rows] @ v) - t[rows]) * A[rows].T, axis=1)
    return v[1:], v[0]


@logistic_sgd.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, batch_size, epoch_count, source in [
        (10, 3, 4, 3, "lambda k: 0.5 / (1 + k)"),
        (5, 2, 3, 2, "lambda k: 0.2"),
        (6, 4, 2, 2, "lambda k: 0.3 * 0.8**k"),
        (4, 2, 1, 1, "lambda k: 0.1"),
    ]:
        epochs = [_generate_batches(N, batch_size, rng) for _ in range(epoch_count)]
        yield Case(numbers(rng, N, D), labels(rng, N), epochs, Formula(source))


logistic_sgd.mistake(
    "sum_for_mean",
    "You add up the batch's gradients. Take their mean.",
    _make_sgd(lambda schedule, k, rows, _: schedule(k) * len(rows)),
)
logistic_sgd.mistake(
    "divided_by_N",
    "You divide by N. Divide by the number of rows in the batch.",
    _make_sgd(lambda schedule, k, rows, epochs: schedule(k) * len(rows) / sum(map(len, epochs[0]))),
)
logistic_sgd.mistake(
    "short_batch",
    "The last batch may be short. Divide by its own size, not by that of a full one.",
    _make_sgd(lambda schedule, k, rows, epochs: schedule(k) * len(rows) / len(epochs[0][0])),
)
logistic_sgd.mistake(
    "schedule_restarts",
    "Your `k` goes back to 0 in each epoch. It counts all the updates so far.",
    _make_sgd(lambda schedule, k, _, epochs: schedule(k % len(epochs[0]))),
)
logistic_sgd.mistake(
    "k_counts_epochs",
    "Your `k` counts epochs. It should count updates.",
    _make_sgd(lambda schedule, k, _, epochs: schedule(k // len(epochs[0]))),
)
logistic_sgd.mistake(
    "k_from_one",
    "Your first update uses `schedule(1)`. Count from 0.",
    _make_sgd(lambda schedule, k, *_: schedule(k + 1)),
)
logistic_sgd.mistake(
    "no_sigmoid",
    "You used the score z where the prediction σ(z) belongs.",
    _make_sgd(lambda schedule, k, *_: schedule(k), SquaredError()),
)
logistic_sgd.mistake(
    "k_stays",
    "Every update uses `schedule(0)`. Add 1 to `k` after each, and ask for the rate again.",
    _make_sgd(lambda schedule, *_: schedule(0)),
)
logistic_sgd.mistake(
    "first_epoch_only",
    "That is the result of one epoch. Is the `return` inside the loop?",
    lambda X, t, epochs, schedule: _run_sgd(X, t, epochs[:1], schedule),
)
logistic_sgd.mistake(
    "last_batch_only",
    "Only the last batch of each epoch makes an update. Is the update outside the inner loop?",
    lambda X, t, epochs, schedule: _run_sgd(X, t, [epoch[-1:] for epoch in epochs], schedule),
)
logistic_sgd.mistake(
    "all_rows",
    "Every update uses all the examples. Use only `X[rows]` and `t[rows]`.",
    lambda X, t, epochs, schedule: _run_sgd(
        X, t, [[np.arange(len(t))] * len(epoch) for epoch in epochs], schedule
    ),
)


def _make_with_step_factors(
    step_factors: Callable[[int], tuple[int, int]],
) -> Callable[..., Parameters]:
    """SGD whose steps in w and in b are multiplied by step_factors(batch_size)."""

    def train_model(X: Array, t: Array, epochs: Epochs, schedule: Schedule) -> Parameters:
        w, b = Objective(X, t, LOGISTIC_LOSS).zeros()
        for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
            dw, db = Objective(X[rows], t[rows], LOGISTIC_LOSS).gradient(w, b)
            w_factor, b_factor = step_factors(len(rows))
            w, b = w - schedule(k) * w_factor * dw, b - schedule(k) * b_factor * db
        return w, b

    return train_model


logistic_sgd.mistake(
    "weights_summed",
    "For `w` you add up the batch's gradients. Take their mean, as you do for `b`.",
    _make_with_step_factors(lambda m: (m, 1)),
)
logistic_sgd.mistake(
    "bias_summed",
    "For `b` you add up the batch's slopes. Take their mean, as you do for `w`.",
    _make_with_step_factors(lambda m: (1, m)),
)
logistic_sgd.mistake(
    "bias_stays",
    "The weights move as if `b` were always 0. Update it, and include it in the scores.",
    _make_with_step_factors(lambda m: (1, 0)),
)
logistic_sgd.mistake(
    "uphill",
    "That is gradient ascent. The factor is y − t, and the gradient is subtracted.",
    _make_with_step_factors(lambda m: (-1, -1)),
)
logistic_sgd.mistake(
    "per_example_updates",
    "The parameters are updated after each example. Make one update for each batch, from its mean "
    "gradient.",
    lambda X, t, epochs, schedule: _run_sgd(
        X, t, [list(np.concatenate(epoch)[:, None]) for epoch in epochs], schedule
    ),
)
logistic_sgd.mistake(
    "per_example_within_batch",
    "The parameters are updated after each example of a batch. Make one update for each batch, "
    "from its mean gradient.",
    lambda X, t, epochs, schedule: _apply_updates(
        X,
        t,
        list(np.concatenate(batches := [rows for epoch in epochs for rows in epoch])[:, None]),
        [schedule(k) for k, rows in enumerate(batches) for _ in rows],
    ),
)
logistic_sgd.mistake(
    "k_counts_examples",
    "Your `k` counts examples. It should count updates.",
    _make_sgd(
        lambda schedule, k, rows, epochs: schedule(
            sum(map(len, [batch for epoch in epochs for batch in epoch][:k]))
        )
    ),
)
logistic_sgd.mistake(
    "first_epoch_repeated",
    "Every epoch uses the batches of the first. Use each epoch's own.",
    lambda X, t, epochs, schedule: _run_sgd(X, t, [epochs[0]] * len(epochs), schedule),
)
logistic_sgd.mistake(
    "schedule_called_twice",
    "`k` advances twice in each update. Add 1 to it once for each batch.",
    _make_sgd(lambda schedule, k, *_: schedule(2 * k)),
)

compare_batch_sizes = lesson.exercise(
    "compare_batch_sizes",
    points=3,
    returns=("best_batch_size", "costs"),
    hints=[
        "Three things could make the comparison unfair: how much computation each run gets, which "
        "learning rate it gets, and which seed.",
        "A batch size can afford `budget // batch_size` updates. For each learning rate, average "
        "the final cost over about 20 seeds, and keep the lowest average for each batch size.",
    ],
)

BatchComparison = tuple[int, list[float]]
EXPECTED_COST_RTOL = 0.3
UNFAIR_COMPARISON_MESSAGE = (
    "The costs are far from their expected values. Does every run compute exactly `budget` "
    "single-example gradients? Is each cost a mean over seeds, at that batch size's best rate?"
)
# The expected cost of SGD on a quadratic with gradient variance v, times a factor from 0.5 to 1.5
# that is a hash of the arguments. A seed of None gives the expected cost itself.
SIMULATED_RUN = (
    "lambda batch_size, learning_rate, update_count, seed: "
    "((1 - learning_rate) ** (2 * update_count) "
    "+ learning_rate * v / (batch_size * (2 - learning_rate))) "
    "* (1 if seed is None else 0.5 + (43758.5453 * np.sin("
    "12.9898 * seed + 78.233 * batch_size + 37.719 * learning_rate + phase)) % 1)"
)


def _make_batch_comparison(
    seeds: Sequence[int | None] = (None,),
    get_update_count: Callable[[int, int], int] = lambda budget, batch_size: budget // batch_size,
    combine_rates: Callable[[list[float]], float] = min,
    average: Callable[[list[float]], Any] = np.mean,
) -> Callable[..., BatchComparison]:
    """`combine_rates` reduces the mean cost at each learning rate to the batch size's cost."""

    def compare_batches(
        run_sgd: Callable[..., float],
        batch_sizes: list[int],
        learning_rates: list[float],
        budget: int,
    ) -> BatchComparison:
        def estimate_cost(batch_size: int, rate: float) -> float:
            update_count = get_update_count(budget, batch_size)
            return float(average([run_sgd(batch_size, rate, update_count, seed) for seed in seeds]))

        costs = [
            combine_rates([estimate_cost(batch_size, rate) for rate in learning_rates])
            for batch_size in batch_sizes
        ]
        return batch_sizes[int(np.argmin(costs))], costs

    return compare_batches


_compute_expected_costs = _make_batch_comparison()
compare_batch_sizes.reference(_make_batch_comparison(range(20)))
compare_batch_sizes.alternative(_make_batch_comparison(range(100, 3100, 100)))
BATCH_DESIGN_ERRORS = {
    "equal_update_counts": (
        "Every batch size makes `budget` updates, so a larger batch gets more computation. Each "
        "update uses `batch_size` gradients of the budget.",
        _make_batch_comparison(get_update_count=lambda budget, batch_size: budget),
    ),
    "shared_learning_rate": (
        "Every batch size uses the first learning rate. Each needs its own best rate.",
        _make_batch_comparison(combine_rates=lambda costs: costs[0]),
    ),
    "averaged_over_rates": (
        "The costs are averaged over the learning rates. Keep each batch size's best rate.",
        _make_batch_comparison(combine_rates=lambda costs: float(np.mean(costs))),
    ),
}
for mistake_name, (sentence, implementation) in BATCH_DESIGN_ERRORS.items():
    compare_batch_sizes.mistake(mistake_name, sentence, implementation)
compare_batch_sizes.mistake(
    "too_few_runs",
    "The costs are within the range of single runs, but not within 30% of their expected values. "
    "Take the mean over about 20 different seeds.",
    _make_batch_comparison([0]),
)
compare_batch_sizes.mistake(
    "best_run_reported",
    "Each cost is that of the luckiest seed, which is optimistic. Take the mean over the seeds.",
    _make_batch_comparison(range(20), average=min),
)
compare_batch_sizes.mistake(
    "wrong_conclusion",
    "The costs are right, but the first result is not the batch size with the lowest cost.",
    lambda *args: (int(np.argmin(costs := _compute_expected_costs(*args)[1])), costs),
)


@compare_batch_sizes.verify
def _(output: Any, run_sgd: Formula, batch_sizes: list[int], *settings: Any) -> str | None:
    best_batch_size, costs = output
    if np.shape(costs) != (len(batch_sizes),):
        return ""

    def is_close(compare_batches: Callable[..., BatchComparison], rtol: float) -> bool:
        expected = compare_batches(run_sgd, batch_sizes, *settings)[1]
        return bool(np.allclose(costs, expected, rtol=rtol, atol=0))

    if is_close(_compute_expected_costs, EXPECTED_COST_RTOL):
        return None if best_batch_size == batch_sizes[np.argmin(costs)] else "wrong_conclusion"
    if is_close(_compute_expected_costs, 0.5):
        return "too_few_runs"
    names = (
        name
        for name, (_, compare_batches) in BATCH_DESIGN_ERRORS.items()
        if is_close(compare_batches, 0.5)
    )
    return next(names, UNFAIR_COMPARISON_MESSAGE)


@compare_batch_sizes.cases
def _(rng: Generator) -> Iterator[Case]:
    """The best learning rate rises with the batch size, and the largest batch has few updates."""
    for batch_sizes, budget, variance in [
        ([1, 4, 16, 64], 128, 0.3),
        ([2, 10, 20, 50, 100], 100, 0.1),
        ([5, 25, 100, 200], 400, 1.0),
    ]:
        v, phase = round(variance * rng.uniform(0.5, 2), 3), round(rng.uniform(0, 6), 3)
        yield Case(Formula(SIMULATED_RUN, v=v, phase=phase), batch_sizes, [0.05, 0.2, 0.6], budget)


lesson.choice(
    "noisy_plateau",
    right="a",
    a="The cost is at its noise floor, and the floor falls with the learning rate. A larger batch "
    "would lower it too.",
    b="Each update brings fresh noise, so more of the same updates keep the same fluctuation.",
    c="Fewer examples make each gradient noisier. What does that do to the noise floor?",
    d="This cost is convex, so there is no other minimum to look for.",
)

Gradient = Callable[..., tuple[Array, Array]]

general_sgd = lesson.exercise(
    "general_sgd",
    hints=[
        "Copy your `logistic_sgd`. Unpack `start` in place of the zeros, and call `gradient` on "
        "the rows of the batch in place of your formula.",
        "Append to your list after the inner loop. `W = W - ...` makes a new array, whereas "
        "`W -= ...` would change the start, and every pair that you have already stored.",
    ],
)


def _run_sgd_by_epoch(
    gradient: Gradient, X: Array, T: Array, start: Parameters, epochs: Epochs, schedule: Schedule
) -> list[Parameters]:
    iterates, epoch_ends = [start], np.cumsum([len(epoch) for epoch in epochs])
    for k, rows in enumerate(rows for epoch in epochs for rows in epoch):
        (W, b), (dW, db) = iterates[-1], gradient(X[rows], T[rows], *iterates[-1])
        iterates.append((W - schedule(k) * dW, b - schedule(k) * db))
    return [iterates[end] for end in epoch_ends]


general_sgd.reference(_run_sgd_by_epoch)
general_sgd.alternative(
    lambda gradient, X, T, start, epochs, schedule: [
        list(_run_sgd_by_epoch(gradient, X, T, start, epochs[: index + 1], schedule)[-1])
        for index in range(len(epochs))
    ]
)
general_sgd.summary(lambda pairs, *_: {"epochs": len(pairs), "last b": np.asarray(pairs[-1][1])})


@general_sgd.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, K, batch_size, epoch_count, residuals, rate in [
        (7, 2, 3, 3, 3, "np.tanh(X @ W.T + b) - T", "0.5 / (1 + k)"),
        (5, 3, 2, 2, 2, "X @ W.T + b - T", "0.1"),
        (4, 1, 2, 1, 1, "X @ W.T + b - T", "0.2 * 0.8**k"),
    ]:
        gradient = Formula(
            f"lambda X, T, W, b: (({residuals}).T @ X / len(X), ({residuals}).mean(axis=0))"
        )
        X, T = numbers(rng, N, D, scale=1), numbers(rng, N, K, scale=1)
        start = numbers(rng, K, D, scale=0.5), numbers(rng, K, scale=0.5)
        epochs = [_generate_batches(N, batch_size, rng) for _ in range(epoch_count)]
        yield Case(gradient, X, T, start, epochs, Formula(f"lambda k: {rate}"))


general_sgd.mistake(
    "last_only",
    "That is the final pair alone. Return a list, with a pair for each epoch.",
    lambda *args: _run_sgd_by_epoch(*args)[-1],
)
general_sgd.mistake(
    "one_array",
    "Every pair in your list is the last one. `W -= ...` changes the array that you stored: write "
    "`W = W - ...`.",
    lambda *args: _run_sgd_by_epoch(*args)[-1:] * len(args[4]),
)
general_sgd.mistake(
    "start_included",
    "Your list begins with the start. It should begin after the first epoch.",
    lambda *args: [args[3], *_run_sgd_by_epoch(*args)],
)
general_sgd.mistake(
    "pair_for_each_batch",
    "You store a pair after every batch. Append after the inner loop.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, [[rows] for epoch in epochs for rows in epoch], schedule
    ),
)
general_sgd.mistake(
    "from_zero",
    "You start from zero. Start from the pair `start`.",
    lambda gradient, X, T, start, *rest: _run_sgd_by_epoch(
        gradient, X, T, (0 * start[0], 0 * start[1]), *rest
    ),
)
general_sgd.mistake(
    "all_rows",
    "You hand `gradient` all the examples. Give it only `X[rows]` and `T[rows]`.",
    lambda gradient, X, T, *rest: _run_sgd_by_epoch(
        lambda _X, _T, W, b: gradient(X, T, W, b), X, T, *rest
    ),
)
general_sgd.mistake(
    "divided_again",
    "You divide by the size of the batch, but `gradient` has already taken the mean.",
    lambda gradient, *rest: _run_sgd_by_epoch(
        lambda X, *args: tuple(array / len(X) for array in gradient(X, *args)), *rest
    ),
)
general_sgd.mistake(
    "schedule_restarts",
    "Your `k` goes back to 0 in each epoch. It counts all the updates so far.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, epochs, lambda k: schedule(k % len(epochs[0]))
    ),
)
general_sgd.mistake(
    "k_counts_epochs",
    "Your `k` counts epochs. It should count updates.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient,
        X,
        T,
        start,
        epochs,
        lambda k: schedule([index for index, epoch in enumerate(epochs) for _ in epoch][k]),
    ),
)
general_sgd.mistake(
    "k_from_one",
    "Your first update uses `schedule(1)`. Count from 0.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, epochs, lambda k: schedule(k + 1)
    ),
)
general_sgd.mistake(
    "k_stays",
    "Every update uses `schedule(0)`. Add 1 to `k` after each.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, epochs, lambda k: schedule(0)
    ),
)
general_sgd.mistake(
    "uphill",
    "You add the gradient. Subtract it.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, epochs, lambda k: -schedule(k)
    ),
)
general_sgd.mistake(
    "stored_before_epoch",
    "Each pair is stored at the start of its epoch. Store it at the end.",
    lambda gradient, X, T, start, epochs, schedule: [
        start,
        *_run_sgd_by_epoch(gradient, X, T, start, epochs, schedule)[:-1],
    ],
)
general_sgd.mistake(
    "first_epoch_repeated",
    "Every epoch uses the batches of the first. Use each epoch's own.",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, [epochs[0]] * len(epochs), schedule
    ),
)
general_sgd.mistake(
    "last_batch_only",
    "Only the last batch of each epoch makes an update. Is the update outside the inner loop?",
    lambda gradient, X, T, start, epochs, schedule: _run_sgd_by_epoch(
        gradient, X, T, start, [epoch[-1:] for epoch in epochs], schedule
    ),
)

lesson.written("tempting_early_cut")

example_gradients = lesson.exercise(
    "example_gradients",
    hints=[
        "Compute y − t for all the examples. Row i of the answer is row i of `X` times entry i.",
        "To scale each row of an (N, D) array by its own number, make those numbers a column of "
        "shape (N, 1). Nothing is added up, so there is no call for `@` in this last step.",
    ],
)


@example_gradients.reference
def _compute_example_gradients(X: Array, t: Array, w: Array, b: float) -> Array:
    return LOGISTIC_LOSS.derivative(X @ w + b, t)[:, None] * X


example_gradients.alternative(
    lambda X, t, w, b: [(1 / (1 + np.exp(-x @ w - b)) - t_i) * x for x, t_i in zip(X, t)]
)


@example_gradients.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES[1:] + SHAPES[:1]:
        yield Case(numbers(rng, N, D), labels(rng, N), numbers(rng, D, scale=0.5), number(rng))
    yield Case(
        numbers(rng, 4, 1), labels(rng, 4), numbers(rng, 1), 0.5, note="there is one feature"
    )


example_gradients.mistake(
    "averaged",
    "That is the mean of the rows. Keep one row per example.",
    lambda *args: _compute_example_gradients(*args).mean(axis=0),
)
example_gradients.mistake(
    "summed",
    "You added up the examples. Keep one row for each.",
    lambda *args: _compute_example_gradients(*args).sum(axis=0),
)
example_gradients.mistake(
    "divided_by_N",
    "One example's loss has no 1/N: that comes with the mean.",
    lambda X, t, w, b: _compute_example_gradients(X, t, w, b) / len(t),
)
example_gradients.mistake(
    "no_sigmoid",
    "You used the score z where the prediction σ(z) belongs.",
    lambda X, t, w, b: (X @ w + b - t)[:, None] * X,
)
example_gradients.mistake(
    "residual_sign",
    "The sign is reversed: the factor is y − t.",
    lambda *args: -_compute_example_gradients(*args),
)
example_gradients.mistake(
    "no_bias",
    "Your scores leave out the bias `b`.",
    lambda X, t, w, b: _compute_example_gradients(X, t, w, 0.0),
)
example_gradients.mistake(
    "bias_outside",
    "You added `b` after the sigmoid. It is part of the score z.",
    lambda X, t, w, b: _compute_example_gradients(X, t, w, 0.0) + b * X,
)
example_gradients.mistake(
    "times_w",
    "You multiplied y − t by the weights. The slope of z along w is the input x.",
    lambda X, t, w, b: np.outer(sigmoid(X @ w + b) - t, w),
)
example_gradients.mistake(
    "sigmoid_slope",
    "You have a factor y(1 − y) too many. With the cross-entropy it cancels.",
    lambda X, t, w, b: (
        _compute_example_gradients(X, t, w, b) * (sigmoid(X @ w + b) * sigmoid(-X @ w - b))[:, None]
    ),
)

BROADCAST_MESSAGE = (
    "NumPy lines up an (N,) array with the columns of `X`. To scale the rows, use `[:, None]`."
)
example_gradients.mistake(
    "no_column", BROADCAST_MESSAGE, lambda X, t, w, b: (sigmoid(X @ w + b) - t) * X
)
example_gradients.mistake(
    "no_column_after_X", BROADCAST_MESSAGE, lambda X, t, w, b: X * (sigmoid(X @ w + b) - t)
)
example_gradients.mistake(
    "column_and_flat",
    "An (N, N) array meets `X`. A column minus an (N,) array has that shape, so take y − t first, "
    "and then make the difference a column.",
    lambda X, t, w, b: (sigmoid(X @ w + b)[:, None] - t) * X,
)
example_gradients.mistake(
    "thresholded",
    "You use the 0/1 prediction, as the perceptron does. The gradient needs the probability σ(z).",
    lambda X, t, w, b: ((X @ w + b >= 0) - t)[:, None] * X,
)
example_gradients.mistake(
    "signed_label_formula",
    "That is the gradient for the labels −1 and +1, so class 0 contributes nothing. Here `t` is 0 "
    "or 1: use y − t.",
    lambda X, t, w, b: (-t * sigmoid(-t * (X @ w + b)))[:, None] * X,
)
example_gradients.mistake(
    "mean_in_every_row",
    "Every row is the mean gradient. Row i is the gradient on example i alone.",
    lambda X, t, w, b: np.tile(_compute_example_gradients(X, t, w, b).mean(axis=0), (len(t), 1)),
)
example_gradients.mistake(
    "mean_residual",
    "Every row uses the mean residual. Row i needs its own y − t.",
    lambda X, t, w, b: np.mean(sigmoid(X @ w + b) - t) * X,
)
example_gradients.mistake(
    "bias_column",
    "You include the derivative for the bias as a last column. Return the weights' only.",
    lambda X, t, w, b: _compute_example_gradients(
        np.column_stack([X, np.ones(len(X))]), t, np.append(w, b), 0.0
    ),
)

minibatch_variance = lesson.exercise(
    "minibatch_variance",
    hints=[
        "Each column of `G` has a variance of its own: the mean squared distance from its mean.",
        "Divide by the batch size. Without replacement there is one more factor, which uses the "
        "number of rows of `G`.",
    ],
)


@minibatch_variance.reference
def _compute_batch_variance(G: Array, batch_size: int, replace: bool) -> Array:
    N = len(G)
    return G.var(axis=0) / batch_size * (1 if replace else (N - batch_size) / (N - 1))


@minibatch_variance.alternative
def _(G: Array, m: int, replace: bool) -> Array:
    if replace:
        return np.asarray((np.mean(G**2, axis=0) - np.mean(G, axis=0) ** 2) / m)
    return G.var(axis=0, ddof=1) * (1 / m - 1 / len(G))


@minibatch_variance.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, batch_size in [(9, 3, 4), (5, 2, 3), (17, 4, 6)]:
        for replace in (False, True):
            yield Case(numbers(rng, N, D), batch_size, replace)
    yield Case(numbers(rng, 4, 2), 4, False, note="the batch is the whole data set")
    yield Case(numbers(rng, 4, 2), 1, False, note="the batch is one example")


minibatch_variance.mistake(
    "always_with",
    "Without replacement, multiply by (N − m)/(N − 1).",
    lambda G, m, replace: _compute_batch_variance(G, m, True),
)
minibatch_variance.mistake(
    "cases_swapped",
    "The extra factor belongs to sampling without replacement, not with it.",
    lambda G, m, replace: _compute_batch_variance(G, m, not replace),
)
minibatch_variance.mistake(
    "sample_variance",
    "v divides by N, not N − 1: the rows are all the examples that there are.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace) * len(G) / (len(G) - 1),
)
minibatch_variance.mistake(
    "whole_array",
    "You pooled all the weights. Work along `axis=0`.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace)[0] * G.var() / G[:, 0].var(),
)
minibatch_variance.mistake(
    "std_for_var",
    "You started from the standard deviation. Square it.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace) / G.std(axis=0),
)
minibatch_variance.mistake(
    "m_squared",
    "You divided by m². The sum has m times the variance, so one m cancels.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace) / m,
)
minibatch_variance.mistake(
    "N_below",
    "The denominator of the extra factor is N − 1, not N.",
    lambda G, m, replace: _compute_batch_variance(G, m, True) * (1 if replace else 1 - m / len(G)),
)
minibatch_variance.mistake(
    "variance_squared",
    "You squared the variance. `np.var` gives v already.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace) * G.var(axis=0),
)
minibatch_variance.mistake(
    "no_brackets",
    "You divide by N and then subtract 1. The denominator needs parentheses: `/ (N - 1)`.",
    lambda G, m, replace: _compute_batch_variance(G, m, True) * (1 if replace else -m / len(G)),
)
minibatch_variance.mistake(
    "first_rows",
    "You took v from the first `batch_size` rows. It is the variance of all N.",
    lambda G, m, replace: (
        _compute_batch_variance(G, m, replace) * G[:m].var(axis=0) / G.var(axis=0)
    ),
)
minibatch_variance.mistake(
    "not_divided",
    "You did not divide by the batch size. A mean of m rows varies less than one row.",
    lambda G, m, replace: _compute_batch_variance(G, m, replace) * m,
)
minibatch_variance.mistake(
    "always_without",
    "With replacement the draws are independent, and there is no extra factor.",
    lambda G, m, replace: _compute_batch_variance(G, m, False),
)
minibatch_variance.mistake(
    "survey_formula",
    "That is the survey formula with a sample variance (`ddof=1`) and the factor 1 − m/N. It is "
    "right without replacement only: here v divides by N.",
    lambda G, batch_size, replace: (
        G.var(axis=0, ddof=1) / batch_size * (1 if replace else 1 - batch_size / len(G))
    ),
)
minibatch_variance.mistake(
    "root_of_correction",
    "The finite population factor has a square root, which belongs to the standard error. The "
    "variance uses (N − m)/(N − 1).",
    lambda G, batch_size, replace: (
        G.var(axis=0) / batch_size * (1 if replace else (len(G) - batch_size) / (len(G) - 1)) ** 0.5
    ),
)

epochs_to_reach = lesson.exercise(
    "epochs_to_reach",
    forbids=(),
    hints=[
        "One fit of `max_epochs` epochs is enough, because `model.history.cost` has them all.",
        "Entry 0 of that array is the start, and entry e is the cost after e epochs. Walk through "
        "it with `enumerate`, and think about what happens if no entry is low enough.",
    ],
)


def _compute_history(
    X: Array, t: Array, rate: float, batch_size: int, epochs: int, loss: Loss = LOGISTIC_LOSS
) -> History:
    sgd = optimizers.SGD(rate, batch_size, epochs, warn=False)
    return fit(X, t, loss=loss, optimizer=sgd).history


def _make_from_history(report: Callable[[Array, History], Any]) -> Callable[..., Any]:
    """report(goal_epochs, history) returns the result. In goal_epochs, the cost is ≤ goal."""

    def compute_answer(
        X: Array, t: Array, goal: float, learning_rate: float, batch_size: int, max_epochs: int
    ) -> Any:
        history = _compute_history(X, t, learning_rate, batch_size, max_epochs)
        return report(np.flatnonzero(history.cost <= goal), history)

    return compute_answer


_count_epochs_to_goal = epochs_to_reach.reference(
    _make_from_history(lambda goal_epochs, _: min(goal_epochs, default=None))
)
epochs_to_reach.alternative(
    lambda X, t, goal, rate, batch_size, max_epochs: next(
        (
            e
            for e in range(max_epochs + 1)
            if _compute_history(X, t, rate, batch_size, e).cost[-1] <= goal
        ),
        None,
    )
)


@epochs_to_reach.cases
def _(rng: Generator) -> Iterator[Case]:
    def make_case(
        N: int,
        D: int,
        rate: float,
        batch_size: int,
        max_epochs: int,
        goal_epoch: int,
        note: str = "",
    ) -> Case:
        """The classes are well separated, so the cost decreases. It reaches goal in goal_epoch."""
        t = labels(rng, N)
        X = (numbers(rng, N, D, scale=0.4) + 2 * t[:, None] - 1).round(2)
        costs = np.append(1, _compute_history(X, t, rate, batch_size, goal_epoch).cost)
        return Case(X, t, round(costs[-2:].mean(), 4), rate, batch_size, max_epochs, note=note)

    yield make_case(12, 2, 0.2, 4, 6, goal_epoch=4)
    yield make_case(9, 3, 0.05, 5, 5, goal_epoch=2)
    yield make_case(8, 1, 0.3, 3, 3, goal_epoch=3, note="the goal is met in the last epoch")
    yield make_case(6, 2, 0.1, 3, 2, goal_epoch=0, note="the start already meets the goal")
    yield make_case(6, 2, 0.1, 3, 2, goal_epoch=4, note="the goal is never met")


epochs_to_reach.mistake(
    "one_too_many",
    "You count one epoch too many. Entry 0 of the history is the start.",
    _make_from_history(lambda goal_epochs, _: min(goal_epochs + 1, default=None)),
)
epochs_to_reach.mistake(
    "zero_for_never",
    "When the goal is never met you return 0, as `np.argmax` does. Return None.",
    _make_from_history(lambda goal_epochs, _: min(goal_epochs, default=0)),
)
epochs_to_reach.mistake(
    "counts_updates",
    "That is the number of updates. Count epochs.",
    _make_from_history(lambda goal_epochs, history: min(history.step[goal_epochs], default=None)),
)
epochs_to_reach.mistake(
    "last_not_first",
    "That is the last epoch that meets the goal, not the first.",
    _make_from_history(lambda goal_epochs, _: max(goal_epochs, default=None)),
)
epochs_to_reach.mistake(
    "start_skipped",
    "If the start already meets the goal, it takes 0 epochs.",
    _make_from_history(lambda goal_epochs, _: min(goal_epochs[goal_epochs > 0], default=None)),
)
epochs_to_reach.mistake(
    "stops_early",
    "You never look at the cost after the last epoch.",
    lambda X, t, goal, rate, batch_size, max_epochs: _count_epochs_to_goal(
        X, t, goal, rate, batch_size, max_epochs - 1
    ),
)
epochs_to_reach.mistake(
    "gives_up_at_once",
    "You give up if the start misses the goal. Is `return None` inside the loop?",
    _make_from_history(lambda goal_epochs, _: 0 if 0 in goal_epochs else None),
)
epochs_to_reach.mistake(
    "limit_for_never",
    "When the goal is never met you return `max_epochs`. Return None.",
    _make_from_history(
        lambda goal_epochs, history: min(goal_epochs, default=len(history.cost) - 1)
    ),
)
epochs_to_reach.mistake(
    "squared_error",
    "Your costs are squared errors, which is what `ll.fit` uses unless you pass `loss=`.",
    lambda X, t, goal, rate, batch_size, max_epochs: min(
        np.flatnonzero(
            _compute_history(X, t, rate, batch_size, max_epochs, SquaredError()).cost <= goal
        ),
        default=None,
    ),
)
epochs_to_reach.mistake(
    "one_too_few",
    "You count one epoch too few. The cost after the first epoch is entry 1 of the history.",
    _make_from_history(
        lambda goal_epochs, _: max(goal_epochs[0] - 1, 0) if len(goal_epochs) else None
    ),
)
epochs_to_reach.mistake(
    "minus_one_for_never",
    "When the goal is never met you return −1. Return None.",
    _make_from_history(lambda goal_epochs, _: min(goal_epochs, default=-1)),
)

cosine_rate = lesson.exercise(
    "cosine_rate",
    points=1,
    hints=[
        "Try your formula at k = 0, where it must give `first`, and at k = `updates`, for `last`.",
        "Past `updates` the cosine would climb again. `min` can stop k from going any further.",
    ],
)


def _interpolate_rate(cosine: float, initial_rate: float, final_rate: float) -> float:
    return final_rate + (initial_rate - final_rate) * (1 + cosine) / 2


@cosine_rate.reference
def _compute_cosine_rate(k: int, first: float, last: float, updates: int) -> float:
    return _interpolate_rate(np.cos(np.pi * min(k / updates, 1)), first, last)


cosine_rate.alternative(
    lambda k, first, last, K: (
        last if k > K else first - (first - last) * np.sin(np.pi * k / K / 2) ** 2
    )
)


@cosine_rate.cases
def _(rng: Generator) -> Iterator[Case]:
    def make_case(fraction: float, note: str = "") -> Case:
        first, last = round(rng.uniform(0.5, 2), 2), round(rng.uniform(0.02, 0.2), 2)
        updates = 20 * int(rng.integers(2, 30))
        return Case(round(fraction * updates), first, last, updates, note=note)

    yield from (make_case(0.25), make_case(0.1), make_case(0.7))
    yield from (make_case(0, "k is 0"), make_case(1, "k equals updates"))
    yield from (make_case(1.4, "k is past updates"), make_case(2.2, "k is past updates"))


cosine_rate.mistake(
    "climbs_again",
    "After `updates` your rate rises again. It should stay at `last`.",
    lambda k, first, last, K: _interpolate_rate(np.cos(np.pi * k / K), first, last),
)
cosine_rate.mistake(
    "starts_too_high",
    "You start at first + last. The fall is first − last.",
    lambda k, first, last, K: _compute_cosine_rate(k, first + last, last, K),
)
cosine_rate.mistake(
    "falls_to_zero",
    "Your rate falls to 0. It should end at `last`.",
    lambda k, first, last, K: _compute_cosine_rate(k, first, 0, K),
)
cosine_rate.mistake(
    "no_half",
    "1 + cos runs from 2 down to 0, so it needs the ½.",
    lambda k, first, last, K: 2 * _compute_cosine_rate(k, first, last, K) - last,
)
cosine_rate.mistake(
    "no_pi",
    "The angle should run from 0 to π; yours runs from 0 to 1.",
    lambda k, first, last, K: _interpolate_rate(np.cos(min(k / K, 1)), first, last),
)
cosine_rate.mistake(
    "divided_outside",
    "You divided the cosine by `updates`. Divide the angle, inside the cosine.",
    lambda k, first, last, K: (
        last if k > K else _interpolate_rate(np.cos(np.pi * k) / K, first, last)
    ),
)
cosine_rate.mistake(
    "cosine_outside",
    "You added the cosine at the end. All of 1 + cos is multiplied by ½(first − last).",
    lambda k, first, last, K: last if k > K else (first + last) / 2 + np.cos(np.pi * k / K),
)
cosine_rate.mistake(
    "max_for_min",
    "Your rate is `last` until `updates`, and only then moves. To cap k, use `min`.",
    lambda k, first, last, K: _interpolate_rate(np.cos(np.pi * max(k / K, 1)), first, last),
)
cosine_rate.mistake(
    "rises",
    "Your rate climbs from `last` to `first`. It should fall.",
    lambda k, first, last, K: _compute_cosine_rate(k, last, first, K),
)
cosine_rate.mistake(
    "linear_decay",
    "Your rate falls along a straight line. It should follow half a cosine wave.",
    lambda k, first, last, updates: first + (last - first) * min(k / updates, 1),
)
cosine_rate.mistake(
    "warm_restarts",
    "After `updates` your rate restarts from `first`. It should stay at `last`.",
    lambda k, first, last, updates: _compute_cosine_rate(k % updates, first, last, updates),
)
cosine_rate.mistake(
    "full_period",
    "Your angle runs to 2π, so the rate comes back up. It should run to π.",
    lambda k, first, last, updates: _interpolate_rate(
        np.cos(2 * np.pi * min(k / updates, 1)), first, last
    ),
)
cosine_rate.mistake(
    "quarter_wave",
    "Your rate follows cos from 0 to π/2. Use ½(1 + cos), with the angle from 0 to π.",
    lambda k, first, last, updates: last + (first - last) * np.cos(np.pi / 2 * min(k / updates, 1)),
)
cosine_rate.mistake(
    "last_as_fraction",
    "`last` is used as a fraction of `first`, like Keras's `alpha`. It is the final rate itself.",
    lambda k, first, last, updates: _compute_cosine_rate(k, first, first * last, updates),
)

lesson.number(
    "updates_in_three_epochs",
    33,
    "Each epoch has 10 full batches and one of 50, and each batch makes one update.",
    wrong={
        30: "The 50 examples left over in each epoch make a batch too.",
        31.5: "A short batch makes a whole update, not half of one.",
        32: "Batches do not run on from one epoch into the next.",
        11: "That is one epoch.",
        3150: "That counts examples. There is one update for each batch.",
    },
)


lesson.choice(
    "reader_with_a_favourite",
    right="b",
    a="Then it would learn nothing, and its guesses would be spread about. Why one favourite?",
    b='The rows are sorted by digit and never shuffled, so each run of batches teaches "always say '
    'this one". Every epoch ends on the nines. Shuffle before you cut.',
    c="That would make the steps too long, but would not favour the same digit after every epoch.",
    d="Yours did well after a single epoch. Look at which digit this one reads.",
)

lesson.choice(
    "penalty_in_a_batch",
    right="d",
    a="Only the losses are averaged. In the cost, the penalty stands outside the mean.",
    b="That would suit a cost that sums the losses. A batch's mean gradient already stands for the "
    "whole of the mean loss, not for a share of it.",
    c="Then the losses would get N/m steps for each one that the penalty gets.",
    d="The batch stands in for the mean loss, and the penalty's gradient is known exactly. Adding "
    "it in full keeps the estimate unbiased for the whole cost.",
)

lesson.added_later("general_sgd", "reader_with_a_favourite", "penalty_in_a_batch")
lesson.added_later("compare_batch_sizes")
