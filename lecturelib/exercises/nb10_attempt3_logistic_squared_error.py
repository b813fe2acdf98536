from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import activations
from ..arrays import Array
from ..checking import FITTING, Case, Formula, Lesson
from ..losses import LogisticSquaredError, Loss, SquaredError
from ..model import fit
from ..objective import Objective
from ..optimizers import GradientDescent
from .data import SHAPES, labels, number, numbers

lesson = Lesson("10_attempt3_logistic_squared_error")

LOSS_FUNCTIONS = (*FITTING, "lecturelib.losses")
EXTREME_NOTE = "some scores are huge"

sigmoid = lesson.exercise(
    "sigmoid",
    forbids=(*LOSS_FUNCTIONS, activations),
    no_overflow=True,
    hints=[
        "Each form is safe on one side of zero. On its safe side, each raises e to the power −|z|.",
        "Compute that one exponential for the whole array, and let `np.where` choose the form. "
        "It evaluates both of its choices everywhere, so both must be safe.",
    ],
)
sigmoid.reference(lambda z: activations.sigmoid(z))
sigmoid.alternative(lambda z: 0.5 + 0.5 * np.tanh(z / 2))


@sigmoid.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 2, 15):
        yield Case(np.abs(numbers(rng, N, scale=3)) * (-1) ** np.arange(N))
    yield Case(numbers(rng, 3, 2), note="z has two axes")
    yield Case(np.array([-2, 0, 3]), note="z holds integers")
    yield Case(np.array([-1000.0, -12.0, 12.0, 800.0]), note=EXTREME_NOTE)


sigmoid.mistake(
    "mirrored",
    "That is σ(−z), which falls as z grows. Check the exponent's sign.",
    lambda z: activations.sigmoid(-z),
)
sigmoid.mistake(
    "no_brackets",
    "`1 / 1 + e` is 1 + e. Put parentheses around the whole denominator.",
    lambda z: 1 + np.exp(-z),
)
sigmoid.mistake(
    "minus_below",
    "The denominator is 1 plus the exponential, not 1 minus it.",
    lambda z: 1 / (1 - np.exp(-z)),
)
sigmoid.mistake(
    "one_form",
    "That is σ(|z|). Negative scores need the other form.",
    lambda z: activations.sigmoid(np.abs(z)),
)
sigmoid.mistake(
    "infinity_over_infinity",
    "For a huge score an exponential overflows, and infinity over infinity is NaN. Use each form "
    "only on its safe side.",
    lambda z: np.exp(z) / (1 + np.exp(z)),
)
sigmoid.mistake(
    "integer_result",
    "With integers in `z` your results are truncated to integers. Store them in an array of "
    "floats.",
    lambda z: activations.sigmoid(z).astype(z.dtype),
)
sigmoid.mistake(
    "hyperbolic_tangent",
    "That is tanh(z), which runs from −1 to 1. σ(z) is (1 + tanh(z/2)) / 2.",
    lambda z: np.tanh(z),
)
sigmoid.mistake(
    "tanh_not_halved",
    "That is σ(2z). In (1 + tanh(z/2)) / 2 the score is halved too.",
    lambda z: (1 + np.tanh(z)) / 2,
)
sigmoid.mistake(
    "softmax",
    "That is the softmax of all the entries. σ acts on each entry separately.",
    lambda z: (exponentials := np.exp(z - z.max())) / exponentials.sum(),
)
sigmoid.mistake(
    "shifted_by_maximum",
    "You subtract the largest score first, as for softmax. That changes σ.",
    lambda z: activations.sigmoid(z - z.max()),
)

lesson.number(
    "doubled_odds",
    8 / 9,
    "The odds go from 4 to 8, so y = 8/9. Equal steps in z multiply the odds by equal factors.",
    wrong={
        1.6: "A probability cannot pass 1. It is not y that doubles.",
        8: "Those are the new odds. Turn them back into a probability.",
        0.8 + np.log(2): "The log 2 is added to the score, not to the prediction.",
        0.9: "That halves 1 − y. Work with the odds, y/(1 − y), and give three decimals.",
        np.log(8): "That is the new score. Pass it through σ.",
    },
    rtol=0.005,
)


def _generate_model_cases(rng: Generator) -> Iterator[Case]:
    def make_case(N: int, D: int, scale: float = 0.6, note: str = "") -> Case:
        X, w = numbers(rng, N, D, scale=1), numbers(rng, D, scale=scale)
        return Case(X, labels(rng, N), w, number(rng) / 2, note=note)

    for N, D in SHAPES:
        yield make_case(N, D)
    yield make_case(1, 3, note="there is one example")
    yield make_case(6, 1, note="there is one feature")
    X, t = np.array([[900.0], [-900.0], [0.5]]), np.array([0, 0, 1])
    yield Case(X, t, np.array([number(rng)]), number(rng) / 2, note=EXTREME_NOTE)


squashed_cost = lesson.exercise(
    "squashed_cost",
    forbids=LOSS_FUNCTIONS,
    hints=[
        "Go through the three lines of the model in order: scores, predictions, losses.",
        "It is the cost of notebook 1, with σ applied to the scores before you subtract `t`.",
    ],
)
squashed_cost.reference(lambda X, t, w, b: Objective(X, t, LogisticSquaredError()).cost(w, b))
squashed_cost.alternative(
    lambda X, t, w, b: np.mean(activations.sigmoid((1 - 2 * t) * (X @ w + b)) ** 2) / 2
)
squashed_cost.cases(_generate_model_cases)


def _make_from_scores(formula: Callable[[Array, Array], float]) -> Callable[..., float]:
    return lambda X, t, w, b: formula(X @ w + b, t)


squashed_cost.mistake(
    "not_squashed",
    "That is attempt 2. Pass the scores through σ first.",
    _make_from_scores(lambda z, t: np.mean((z - t) ** 2) / 2),
)
squashed_cost.mistake(
    "residual_squashed",
    "You apply σ to z − t. Apply it to z, and then subtract t.",
    _make_from_scores(lambda z, t: np.mean(activations.sigmoid(z - t) ** 2) / 2),
)
squashed_cost.mistake(
    "no_half",
    "Your cost is twice too large: the loss has a ½ in front.",
    _make_from_scores(lambda z, t: np.mean((activations.sigmoid(z) - t) ** 2)),
)
squashed_cost.mistake(
    "sum_for_mean",
    "You summed the losses; the cost is their mean.",
    _make_from_scores(lambda z, t: np.sum((activations.sigmoid(z) - t) ** 2) / 2),
)
squashed_cost.mistake(
    "thresholded",
    "You used 0/1 predictions. The loss sees σ(z) itself.",
    _make_from_scores(lambda z, t: np.mean((z >= 0) != t) / 2),
)
squashed_cost.mistake(
    "bias_outside",
    "The bias is part of the score, so it goes inside σ.",
    lambda X, t, w, b: np.mean((activations.sigmoid(X @ w) + b - t) ** 2) / 2,
)
squashed_cost.mistake(
    "mean_squared",
    "You squared the mean residual. Square first, then average.",
    _make_from_scores(lambda z, t: np.mean(activations.sigmoid(z) - t) ** 2 / 2),
)
squashed_cost.mistake(
    "not_squared",
    "You averaged the residuals. Square them first.",
    _make_from_scores(lambda z, t: np.mean(activations.sigmoid(z) - t) / 2),
)
squashed_cost.mistake(
    "mirrored",
    "You used σ(−z). Check the sign of the exponent.",
    _make_from_scores(lambda z, t: np.mean((activations.sigmoid(-z) - t) ** 2) / 2),
)
squashed_cost.mistake(
    "bias_sign",
    "The bias has the wrong sign: −z is `-(X @ w + b)`, in parentheses.",
    lambda X, t, w, b: np.mean((activations.sigmoid(X @ w - b) - t) ** 2) / 2,
)
squashed_cost.mistake(
    "no_bias",
    "Your scores leave out the bias `b`.",
    lambda X, t, w, b: np.mean((activations.sigmoid(X @ w) - t) ** 2) / 2,
)
squashed_cost.mistake(
    "cross_entropy",
    "That is the cross-entropy. Attempt 3 uses the squared error of σ(z).",
    _make_from_scores(lambda z, t: (np.logaddexp(0, z) - t * z).mean()),
)
squashed_cost.mistake(
    "hyperbolic_tangent",
    "You use tanh(z). The activation here is σ(z).",
    _make_from_scores(lambda z, t: np.mean((np.tanh(z) - t) ** 2) / 2),
)

squashed_gradient = lesson.exercise(
    "squashed_gradient",
    points=3,
    returns=("dw", "db"),
    forbids=LOSS_FUNCTIONS,
    hints=[
        "Work out dL/dz for all N examples, as one array. It is a product of three factors.",
        "That array now plays the part that the residuals played in notebook 1, in both results.",
    ],
)
Parameters = tuple[Array, float]
squashed_gradient.reference(
    lambda X, t, w, b: Objective(X, t, LogisticSquaredError()).gradient(w, b)
)
squashed_gradient.cases(_generate_model_cases)


@squashed_gradient.alternative
def _(X: Array, t: Array, w: Array, b: float) -> Parameters:
    z = X @ w + b
    dz = (activations.sigmoid(z) - t) / (2 + 2 * np.cosh(z))
    return np.mean(dz[:, None] * X, axis=0), sum(dz) / len(t)


def _make_from_derivative(
    derivative: Callable[[Array, Array, Array], Array],
) -> Callable[..., Parameters]:
    def compute_answer(X: Array, t: Array, w: Array, b: float) -> Parameters:
        z = X @ w + b
        dz = derivative(z, activations.sigmoid(z), t)
        return X.T @ dz / len(t), dz.mean()

    return compute_answer


squashed_gradient.mistake(
    "dropped_slope",
    "The chain rule's middle factor, dy/dz = y(1 − y), is missing.",
    _make_from_derivative(lambda z, y, t: y - t),
)
squashed_gradient.mistake(
    "slope_from_z",
    "You used z(1 − z). The derivative of σ is y(1 − y).",
    _make_from_derivative(lambda z, y, t: (y - t) * z * (1 - z)),
)
squashed_gradient.mistake(
    "squashed_twice",
    "You took σ′ at y, so z went through σ twice.",
    _make_from_derivative(
        lambda z, y, t: (y - t) * activations.sigmoid(y) * activations.sigmoid(-y)
    ),
)
squashed_gradient.mistake(
    "residual_from_z",
    "Your residual is z − t. The loss compares y with t.",
    _make_from_derivative(lambda z, y, t: (z - t) * y * (1 - y)),
)
squashed_gradient.mistake(
    "residual_sign",
    "The sign is reversed: dL/dy is y − t, not t − y.",
    _make_from_derivative(lambda z, y, t: (t - y) * y * (1 - y)),
)
squashed_gradient.mistake(
    "sum_for_mean",
    "It is N times too large: take the mean, not the sum.",
    _make_from_derivative(lambda z, y, t: len(t) * (y - t) * y * (1 - y)),
)


@squashed_gradient.mistake(
    "slope_after_product",
    "An array with one entry per weight meets one with an entry per example. `X.T @ a * c` takes "
    "the matrix product first: work out the whole of dL/dz before you multiply by `X.T`.",
)
def _(X: Array, t: Array, w: Array, b: float) -> Parameters:
    y = activations.sigmoid(X @ w + b)
    return X.T @ (y - t) * y * (1 - y) / len(t), np.mean((y - t) * y * (1 - y))


squashed_gradient.mistake(
    "thresholded",
    "Your residual uses the 0/1 prediction. The gradient needs the probability σ(z) itself.",
    _make_from_derivative(lambda z, y, t: ((z >= 0) - t) * y * (1 - y)),
)
squashed_gradient.mistake(
    "tanh_derivative",
    "You use 1 − y², the derivative of tanh. That of σ is y(1 − y).",
    _make_from_derivative(lambda z, y, t: (y - t) * (1 - y**2)),
)
squashed_gradient.mistake(
    "derivative_from_target",
    "You use y(1 − t) for the derivative of σ. It is y(1 − y).",
    _make_from_derivative(lambda z, y, t: (y - t) * y * (1 - t)),
)
squashed_gradient.mistake(
    "factor_y_only",
    "The derivative of σ is y(1 − y). The factor 1 − y is missing.",
    _make_from_derivative(lambda z, y, t: (y - t) * y),
)
squashed_gradient.mistake(
    "factor_y_missing",
    "The derivative of σ is y(1 − y). The factor y is missing.",
    _make_from_derivative(lambda z, y, t: (y - t) * (1 - y)),
)

lesson.choice(
    "hardest_pull",
    right="c",
    a="That example has the largest loss. But descent follows the derivative: look at the right "
    "panel.",
    b="That example is nearly right, so both y − t and y(1 − y) are small.",
    c="The magnitude of the derivative is y(1 − y)², which peaks at y = ⅓. An example that is "
    "slightly wrong contributes most, and for one that is badly wrong the gradient vanishes.",
    d="The three share a formula for the derivative, but put each y into it.",
)

steps_to_escape = lesson.exercise(
    "steps_to_escape",
    points=3,
    forbids=(),
    hints=[
        "Run `ll.fit` as above, with the settings that you are given. Entry k of "
        "`model.history.cost` is the cost after k updates.",
        "`np.flatnonzero` lists the indices where an array is True. The list may be empty.",
    ],
)
GOAL_UNREACHED_NOTE = "the goal is never reached"


def _compute_cost_history(
    X: Array, t: Array, start: Parameters, rate: float, steps: int, loss: Loss | None = None
) -> Array:
    optimizer = GradientDescent(rate, steps, start=start, warn=False)
    return fit(X, t, loss=loss or LogisticSquaredError(), optimizer=optimizer).history.cost


def _find_first_index(is_below_target: Array) -> int:
    return int(is_below_target.argmax()) if is_below_target.any() else -1


@steps_to_escape.reference
def _count_steps_to_goal(
    X: Array, t: Array, start: Parameters, learning_rate: float, steps: int, goal: float
) -> int:
    return _find_first_index(_compute_cost_history(X, t, start, learning_rate, steps) < goal)


@steps_to_escape.alternative
def _(X: Array, t: Array, start: Parameters, rate: float, steps: int, goal: float) -> int:
    objective, (w, b) = Objective(X, t, LogisticSquaredError()), start
    for k in range(steps + 1):
        if objective.cost(w, b) < goal:
            return k
        dw, db = objective.gradient(w, b)
        w, b = w - rate * dw, b - rate * db
    return -1


@steps_to_escape.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, rate, steps, k, note in [
        (6, 2, 2.0, 30, int(rng.integers(16, 28)), ""),
        (4, 1, 0.5, 16, int(rng.integers(3, 8)), ""),
        (9, 3, 1.5, 20, int(rng.integers(11, 18)), ""),
        (5, 2, 1.0, 6, 6, "the last update reaches the goal"),
        (5, 2, 1.0, 4, 5, GOAL_UNREACHED_NOTE),
        (5, 2, 1.0, 3, 0, "the start is already below the goal"),
    ]:
        t = labels(rng, N)
        X = np.round(2 * t[:, None] - 1 + numbers(rng, N, D, scale=0.3), 2)
        start = np.round(rng.uniform(-3, -2, D) / D, 2), round(number(rng) / 10, 2)
        costs = _compute_cost_history(X, t, start, rate, k)
        goal = round(float(costs[-2:].mean()), 6) if k else 0.6  # a midpoint avoids ties
        yield Case(X, t, start, rate, steps, goal, note=note)


def _make_from_costs(count: Callable[[Array], int]) -> Callable[..., int]:
    return lambda X, t, start, rate, steps, goal: count(
        _compute_cost_history(X, t, start, rate, steps) < goal
    )


steps_to_escape.mistake(
    "one_too_many",
    "One too many: entry 0 of the history is the start.",
    _make_from_costs(
        lambda is_below_target: _find_first_index(is_below_target) + int(is_below_target.any())
    ),
)
steps_to_escape.mistake(
    "never_reached",
    "Return −1 when none of the costs is below the goal. (`argmax` gives 0 if all are False.)",
    _make_from_costs(lambda is_below_target: int(is_below_target.argmax())),
    only_when=GOAL_UNREACHED_NOTE,
)
steps_to_escape.mistake(
    "last_cost_unseen",
    "You never look at the cost after the last update. There are steps + 1.",
    _make_from_costs(lambda is_below_target: _find_first_index(is_below_target[:-1])),
)
steps_to_escape.mistake(
    "counted",
    "You counted the costs below the goal. Find the first of them.",
    _make_from_costs(lambda is_below_target: int(is_below_target.sum())),
)
steps_to_escape.mistake(
    "from_zero",
    "Your descent starts from zero. Hand it `start`.",
    lambda X, t, start, *rest: _count_steps_to_goal(X, t, (0 * start[0], 0.0), *rest),
)
steps_to_escape.mistake(
    "fixed_rate",
    "Your rate is always 1. Use the `learning_rate` passed in.",
    lambda X, t, start, rate, *rest: _count_steps_to_goal(X, t, start, 1.0, *rest),
)
steps_to_escape.mistake(
    "plain_loss",
    "That is plain squared error. Use `LogisticSquaredError()`.",
    lambda X, t, start, rate, steps, goal: _find_first_index(
        _compute_cost_history(X, t, start, rate, steps, SquaredError()) < goal
    ),
)
steps_to_escape.mistake(
    "gives_up",
    "You never get below the goal unless you start there. Check that `return -1` comes after the "
    "loop, and that each step goes against the gradient.",
    _make_from_costs(lambda is_below_target: _find_first_index(is_below_target[:1])),
)


def _make_with_update(
    update: Callable[[Array, float, Array, float, int], Parameters],
) -> Callable[..., int]:
    """`update(w, b, step_w, step_b, N)` computes the next parameters from the correct steps."""

    def compute_answer(
        X: Array, t: Array, start: Parameters, rate: float, steps: int, goal: float
    ) -> int:
        objective, (w, b) = Objective(X, t, LogisticSquaredError()), start
        for k in range(steps + 1):
            if objective.cost(w, b) < goal:
                return k
            dw, db = objective.gradient(w, b)
            w, b = update(w, b, rate * dw, rate * float(db), len(t))
        return -1

    return compute_answer


steps_to_escape.mistake(
    "bias_fixed",
    "Your bias never moves. Update `b` as well as `w`.",
    _make_with_update(lambda w, b, step_w, step_b, N: (w - step_w, b)),
)
steps_to_escape.mistake(
    "summed",
    "Your steps are N times too long. The gradient is a mean.",
    _make_with_update(lambda w, b, step_w, step_b, N: (w - N * step_w, b - N * step_b)),
)
steps_to_escape.mistake(
    "one_too_few",
    "One too few: the cost after the first update has k = 1.",
    _make_from_costs(
        lambda is_below_target: (
            max(_find_first_index(is_below_target) - 1, 0) if is_below_target.any() else -1
        )
    ),
)
steps_to_escape.mistake(
    "mse_gradient",
    "Your steps are twice too long. The ½ in the loss cancels the 2 of the square.",
    _make_with_update(lambda w, b, step_w, step_b, N: (w - 2 * step_w, b - 2 * step_b)),
)
steps_to_escape.mistake(
    "cost_without_half",
    "You compare the mean squared error with the goal. The cost has a ½.",
    lambda X, t, start, rate, steps, goal: _count_steps_to_goal(X, t, start, rate, steps, goal / 2),
)

learning_rate_experiment = lesson.exercise(
    "learning_rate_experiment",
    points=3,
    returns=("best_rate", "success_fractions"),
    forbids=(),
    hints=[
        "In a fair comparison only the learning rate differs. What must every rate be given, and "
        "how many runs does that make?",
        "For each rate, run descent afresh from every start, and count the runs that reach the "
        "goal. `steps_to_escape` returns −1 for a run that fails, and 0 for a start that is "
        "already good.",
    ],
)
RateResult = tuple[float, Array]


def _simulate_runs(
    X: Array, t: Array, starts: list[Parameters], rates: list[float], steps: int
) -> Array:
    """Return the costs (steps + 1, R, S) of gradient descent for R rates and S starts at once."""
    A, loss = np.column_stack([X, np.ones(len(X))]), LogisticSquaredError()
    parameters = np.tile([np.append(*start) for start in starts], (len(rates), 1, 1))
    costs = []
    for _ in range(steps + 1):
        z = parameters @ A.T
        costs.append(loss.value(z, t).mean(axis=-1))
        parameters = parameters - np.reshape(rates, (-1, 1, 1)) * loss.derivative(z, t) @ A / len(A)
    return np.array(costs)


def _make_rate_experiment(is_success: Callable[[Array], Array]) -> Callable[..., RateResult]:
    """`is_success` maps the mask cost < goal, (steps + 1, R, S), to one result per run."""

    def compare_rates(
        X: Array, t: Array, starts: list[Parameters], rates: list[float], steps: int, goal: float
    ) -> RateResult:
        fractions = is_success(_simulate_runs(X, t, starts, rates, steps) < goal).mean(axis=1)
        return rates[fractions.argmax()], fractions

    return compare_rates


_compare_rates = learning_rate_experiment.reference(
    _make_rate_experiment(lambda is_below: is_below.any(axis=0))
)
learning_rate_experiment.alternative(_make_rate_experiment(lambda is_below: is_below[-1]))


@learning_rate_experiment.alternative
def _(
    X: Array, t: Array, starts: list[Parameters], rates: list[float], steps: int, goal: float
) -> tuple[float, list[float]]:
    fractions = [
        sum(_compute_cost_history(X, t, start, rate, steps).min() < goal for start in starts)
        / len(starts)
        for rate in rates
    ]
    return max(zip(fractions, rates))[1], fractions


@learning_rate_experiment.cases
def _(rng: Generator) -> Iterator[Case]:
    """One start is already below the goal. The index of the best rate varies."""
    for N, D, start_count, rates in [
        (8, 1, 6, [0.3, 8.0]),
        (10, 2, 7, [6.0, 0.2, 1.5]),
        (12, 1, 5, [0.5, 0.1, 7.0]),
    ]:
        while True:
            t = rng.permutation(np.arange(N) % 2)
            X = np.round(2 * t[:, None] - 1 + numbers(rng, N, D, scale=0.3), 2)
            weights = [*rng.uniform(-4, 0.5, (start_count - 1, D)) / D, rng.uniform(2, 3, D)]
            starts = [(np.round(w, 2), round(number(rng) / 10, 2)) for w in weights]
            if _has_unambiguous_result(_simulate_runs(X, t, starts, rates, 8), 0.05):
                yield Case(X, t, starts, rates, 8, 0.05)
                break
    # The short steps succeed from two starts. One long step saturates every prediction at 1.
    X, t = np.array([[0.5], [1.0], [4.0], [5.0]]), np.array([0, 0, 1, 1])
    starts = [(np.round(rng.uniform(w, w + 0.02, 1), 3), -3.0) for w in (0.6, 0.7, -9.0)]
    yield Case(X, t, starts, [5000.0, 0.5], 8, 0.03, note="the largest rate is too large")


def _has_unambiguous_result(costs: Array, goal: float) -> bool:
    """No cost is near `goal`, no run rises above it again, and one rate is strictly the best."""
    is_below = costs < goal
    second_count, top_count = np.sort(is_below[-1].sum(axis=1))[-2:]
    return bool(
        np.abs(costs - goal).min() > 1e-4
        and np.array_equal(is_below.any(axis=0), is_below[-1])
        and second_count < top_count
    )


learning_rate_experiment.mistake(
    "one_start_only",
    "Each rate is tried from the first start alone. One run cannot estimate a probability: use "
    "all the starts.",
    lambda X, t, starts, *settings: _compare_rates(X, t, starts[:1], *settings),
)
learning_rate_experiment.mistake(
    "last_start_only",
    "Only the last start counts. Accumulate the successes over all the starts.",
    lambda X, t, starts, *settings: _compare_rates(X, t, starts[-1:], *settings),
)
learning_rate_experiment.mistake(
    "step_zero_fails",
    "A start that is already below the goal counts as a failure. It succeeds after 0 updates, and "
    "only −1 means failure.",
    _make_rate_experiment(lambda is_below: is_below.any(axis=0) & ~is_below[0]),
)
learning_rate_experiment.mistake(
    "failure_counts_as_success",
    "Every run counts as a success. `steps_to_escape` returns −1 for a failure, and −1 is less "
    "than `steps`.",
    _make_rate_experiment(lambda is_below: np.ones_like(is_below[0])),
)
learning_rate_experiment.mistake(
    "success_counts",
    "Those are the numbers of successes. Divide by the number of starts.",
    _make_rate_experiment(lambda is_below: is_below.any(axis=0) * is_below.shape[-1]),
)
learning_rate_experiment.mistake(
    "largest_rate",
    "You return the largest rate, whatever the results. Return the one that succeeds most often.",
    lambda X, t, starts, rates, *settings: (
        max(rates),
        _compare_rates(X, t, starts, rates, *settings)[1],
    ),
)


@learning_rate_experiment.mistake(
    "index_returned",
    "That is the index of the best rate. Return the entry of `rates` at that index.",
)
def _(*args: Any) -> RateResult:
    fractions = _compare_rates(*args)[1]
    return int(fractions.argmax()), fractions


@learning_rate_experiment.mistake(
    "unequal_budgets",
    "A later rate gets credit for the runs of the earlier rates. Reset the count for each rate, "
    "so that all have the same number of runs.",
)
def _(
    X: Array, t: Array, starts: list[Parameters], rates: list[float], steps: int, goal: float
) -> RateResult:
    fractions = np.cumsum(_compare_rates(X, t, starts, rates, steps, goal)[1])
    return rates[fractions.argmax()], fractions


lesson.choice(
    "small_gradient_means",
    right="d",
    a="A minimum has a small gradient. Does every small gradient belong to a minimum?",
    b="The gradient is computed before the learning rate is used, so the rate does not shrink it.",
    c="A small gradient is no sign of a bug: this loss gives one in more than one way.",
    d="The gradient is tiny both where the model is confidently right and where it is confidently "
    "wrong. The cost, or the error rate, tells the two apart.",
)

lesson.written("why_it_stalls")

height_above_chord = lesson.exercise(
    "height_above_chord",
    hints=[
        "Loop over the n values of θ. For each you need a point between `u` and `v`, and a height "
        "between `f(u)` and `f(v)`, mixed in the same proportions.",
        "Subtract the chord's height from `f` at the point, keep the sign, and take the largest.",
    ],
    atol=1e-8,
)
ScalarFunction = Callable[[Array], float]


def _compute_chord_heights(f: ScalarFunction, u: Array, v: Array, fractions: Array) -> Array:
    return np.array([f(u + s * (v - u)) - f(u) - s * (f(v) - f(u)) for s in fractions])


height_above_chord.reference(
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.linspace(0, 1, n)).max()
)
height_above_chord.alternative(
    lambda f, u, v, n: max([f(p) for p in np.linspace(u, v, n)] - np.linspace(f(u), f(v), n))
)


@height_above_chord.cases
def _(rng: Generator) -> Iterator[Case]:
    plateau = Formula("lambda p: 0.5 / (1 + np.exp(p.mean())) ** 2")
    for D, n in [(2, 11), (1, 6), (3, 20)]:
        u, v = np.round(rng.uniform(-9, -7, D), 2), np.round(rng.uniform(1, 3, D), 2)
        yield Case(plateau, u, v, n)
    yield Case(Formula("lambda p: np.sin(2 * p).sum()"), numbers(rng, 4), numbers(rng, 4), 9)
    yield Case(Formula("lambda p: p @ p"), numbers(rng, 3), numbers(rng, 3), 7, note="f is convex")


height_above_chord.mistake(
    "sign",
    "That is how far f falls below the chord. Subtract the chord.",
    lambda f, u, v, n: -_compute_chord_heights(f, u, v, np.linspace(0, 1, n)).min(),
)
height_above_chord.mistake(
    "absolute",
    "Keep the sign: a convex f may lie far below its chord.",
    lambda f, u, v, n: np.abs(_compute_chord_heights(f, u, v, np.linspace(0, 1, n))).max(),
)
height_above_chord.mistake(
    "midpoint",
    "You tried only the midpoint. Try all n values of θ.",
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.array([0.5]))[0],
)
height_above_chord.mistake(
    "spacing",
    "Your θ moves in steps of 1/n. Use `np.linspace(0, 1, n)`.",
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.arange(n) / n).max(),
)
height_above_chord.mistake(
    "no_brackets",
    "You subtract only the first term of the chord. Put parentheses around both.",
    lambda f, u, v, n: max(
        _compute_chord_heights(f, u, v, s := np.linspace(0, 1, n)) + 2 * s * f(v)
    ),
)
height_above_chord.mistake(
    "last_only",
    "Your result is always 0, as the difference is at the ends. Keep the largest of all n.",
    lambda f, u, v, n: 0.0,
)
height_above_chord.mistake(
    "all_gaps",
    "Those are all n differences. Return the largest.",
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.linspace(0, 1, n)),
)
height_above_chord.mistake(
    "chord_reversed",
    "Your chord runs backwards: where the point is `u`, its height must be f(u).",
    lambda f, u, v, n: max([f(p) for p in np.linspace(u, v, n)] - np.linspace(f(v), f(u), n)),
)
height_above_chord.mistake(
    "mean_height",
    "That is the mean height above the chord. Return the largest.",
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.linspace(0, 1, n)).mean(),
)
height_above_chord.mistake(
    "ends_excluded",
    "You leave out the two ends. Include θ = 0 and θ = 1, where the height is 0.",
    lambda f, u, v, n: _compute_chord_heights(f, u, v, np.linspace(0, 1, n)[1:-1]).max(),
)
height_above_chord.mistake(
    "above_larger_end",
    "You compare f with the larger of f(u) and f(v). Compare it with the chord at each θ.",
    lambda f, u, v, n: (
        max(f(u + fraction * (v - u)) for fraction in np.linspace(0, 1, n)) - max(f(u), f(v))
    ),
)

lesson.choice(
    "frozen_after_one_step",
    right="a",
    a="Features near 170 make the first step large, and multiply it again in the scores. Every "
    "prediction is 1, so half are wrong and σ′ is 0 for all. Standardize the features first.",
    b="Stretching and shifting both features keeps straight lines straight, so the same boundary "
    "is still there to be found.",
    c="Short steps would lower the cost slowly. Here one step doubled it.",
    d="Then the cost would keep changing. Look at it after the first step, and at the predictions.",
)

lesson.choice(
    "scaled_up_weights",
    right="b",
    a="Scaling changes the sign of no score. The model grows confident in its errors too.",
    b="σ sharpens into the step of attempt 1, so each error costs ½ and the rest cost nothing. "
    "With large weights, attempt 3 is the staircase of notebook 8 at half the height.",
    c="That would be so in attempt 2. How far can σ(z) be from a target of 0 or 1?",
    d="That is true of the 0-1 cost, which sees only signs. Does σ(z) see more than the sign?",
)

logit = lesson.exercise(
    "logit",
    points=1,
    forbids=(*FITTING, activations.logit),
    hints=[
        "Turn both sides of step 2 upside down, so that e^z stands alone.",
        "The natural logarithm is `np.log`. Put parentheses around the denominator.",
    ],
)
logit.reference(lambda y: activations.logit(y))
logit.alternative(lambda y: -np.log(1 / y - 1))


@logit.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 2, 12):
        yield Case(np.round(rng.uniform(0.02, 0.98, N), 2))
    yield Case(np.array([1e-20, 0.5, 0.999999]), note="y is very near 0 or 1")


logit.mistake("odds", "Those are the odds. The logit is their logarithm.", lambda y: y / (1 - y))
logit.mistake(
    "upside_down",
    "The sign is reversed: y goes on top of the fraction.",
    lambda y: np.log((1 - y) / y),
)
logit.mistake(
    "ratio_of_logs",
    "The log of a ratio is a difference of logs, not a ratio of logs.",
    lambda y: np.log(y) / np.log(1 - y),
)
logit.mistake(
    "log_of_top",
    "The logarithm covers only y. Put the whole fraction inside it.",
    lambda y: np.log(y) / (1 - y),
)
logit.mistake(
    "no_brackets",
    "`y / 1 - y` is 0. Put parentheses around the denominator.",
    lambda y: np.log(y / 1 - y),
)
logit.mistake(
    "sigmoid_again",
    "That is σ(y). You need the inverse of σ.",
    lambda y: activations.sigmoid(y),
)
logit.mistake(
    "base_ten",
    "You used base 10. To undo a power of e, use `np.log`.",
    lambda y: np.log10(y / (1 - y)),
)
logit.mistake(
    "reciprocal",
    "That is 1/σ. Here σ⁻¹ means the inverse function.",
    lambda y: 1 / activations.sigmoid(y),
)
logit.mistake(
    "epsilon",
    "It loses accuracy near 0 or 1. The plain formula does not, and needs no clipping or padding.",
    lambda y: np.log(np.maximum(y, 1e-12) / (1 - y)),
    only_when="y is very near 0 or 1",
)
logit.mistake(
    "logs_added",
    "You add log y and log(1 − y). The log of a ratio is their difference.",
    lambda y: np.log(y) + np.log(1 - y),
)
logit.mistake(
    "inverse_tanh",
    "That is the inverse of tanh. The inverse of σ is log(y / (1 − y)).",
    lambda y: np.arctanh(y),
)

lesson.added_later("frozen_after_one_step", "scaled_up_weights")
lesson.added_later("learning_rate_experiment")
