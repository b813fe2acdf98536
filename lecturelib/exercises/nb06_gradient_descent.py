from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from ..arrays import Array, Bias
from ..checking import Case, Formula, Lesson
from ..model import Model, fit
from ..objective import Objective
from ..optimizers import GradientDescent
from ..regularizers import L2
from .data import SHAPES, number, numbers, regression

lesson = Lesson("06_gradient_descent")

Parameters = tuple[Array, Bias]
Step = Callable[[Objective, Array, Bias, float], Parameters]


def _fit_by_descent(X: Array, t: Array, rate: float, steps: int) -> Model:
    return fit(X, t, optimizer=GradientDescent(rate, steps, warn=False))


def _take_step(objective: Objective, w: Array, b: Bias, rate: float) -> Parameters:
    dw, db = objective.gradient(w, b)
    return w - rate * dw, b - rate * db


def _make_descent(step: Step) -> Callable[[Array, Array, float, int], Parameters]:
    """Gradient descent from zero, with `step` as the update rule."""

    def run_descent(X: Array, t: Array, learning_rate: float, steps: int) -> Parameters:
        objective = Objective(X, t)
        w, b = objective.zeros()
        for _ in range(steps):
            w, b = step(objective, w, b, learning_rate)
        return w, b

    return run_descent


lesson.number(
    "one_step_by_hand",
    0.8,
    "The slope along w₂ is 6w₂ = 12, so w₂ becomes 2 − 0.1 × 12.",
    wrong={
        3.2: "You added the step. The gradient points uphill, so subtract it.",
        1.4: "The derivative of 3w₂² is 6w₂. Evaluate that at w₂ = 2.",
        1.2: "That is the length of the step. Where does w₂ end up?",
        -10: "Multiply the slope by the learning rate before you subtract it.",
        0.7: "That subtracts α times the cost. The update uses the cost's slope along w₂.",
    },
)


gradient_descent = lesson.exercise(
    "gradient_descent",
    points=3,
    returns=("w", "b"),
    hints=[
        "Before the loop, make `w` an array of D zeros and `b` zero. D is `X.shape[1]`.",
        "Each pass computes the residuals once, from the current `w` and `b`. Both derivatives "
        "come from those residuals, as in notebook 1; only then do the parameters change.",
    ],
)
_run_descent = gradient_descent.reference(_make_descent(_take_step))


@gradient_descent.alternative
def _(X: Array, t: Array, learning_rate: float, steps: int) -> Parameters:
    A, v = np.column_stack([np.ones(len(X)), X]), np.zeros(X.shape[1] + 1)
    for _ in range(steps):
        v += learning_rate / len(X) * (t - A @ v) @ A
    return v[1:], v[0]


@gradient_descent.cases
def _(rng: Generator) -> Iterator[Case]:
    for (N, D), rate, steps in zip(SHAPES, (0.03, 0.02, 0.05, 0.01), (10, 2, 25, 6)):
        yield Case(*regression(rng, N, D), rate, steps)
    yield Case(*regression(rng, 6, 1), 0.04, 5, note="there is one feature")


gradient_descent.mistake(
    "uphill",
    "That is gradient ascent. The residual is y − t, and the gradient is subtracted.",
    lambda X, t, rate, steps: _run_descent(X, t, -rate, steps),
)
gradient_descent.mistake(
    "sum_for_mean",
    "Each step is N times too long: the gradient is a mean over the examples.",
    lambda X, t, rate, steps: _run_descent(X, t, len(t) * rate, steps),
)
gradient_descent.mistake(
    "one_step_only",
    "That is the result of one step. Is the `return` inside the loop?",
    lambda X, t, rate, steps: _run_descent(X, t, rate, 1),
)
gradient_descent.mistake(
    "one_step_short",
    "You took one step too few.",
    lambda X, t, rate, steps: _run_descent(X, t, rate, steps - 1),
)
gradient_descent.mistake(
    "stale_gradient",
    "Every step uses the gradient at the start. Compute it afresh in the loop.",
    lambda X, t, rate, steps: _run_descent(X, t, steps * rate, 1),
)
gradient_descent.mistake(
    "bias_stays",
    "The bias never moves. It needs an update of its own.",
    _make_descent(lambda J, w, b, rate: (_take_step(J, w, b, rate)[0], b)),
)


@gradient_descent.mistake(
    "one_after_another",
    "The update of `b` sees the new `w`. Compute both derivatives before you change either.",
)
@_make_descent
def _(objective: Objective, w: Array, b: Bias, rate: float) -> Parameters:
    w = _take_step(objective, w, b, rate)[0]
    return w, _take_step(objective, w, b, rate)[1]


gradient_descent.mistake(
    "bias_not_predicted",
    "Your predictions leave out `b`, so the residuals do not depend on it.",
    _make_descent(
        lambda J, w, b, rate: (_take_step(J, w, 0.0, rate)[0], b + _take_step(J, w, 0.0, rate)[1])
    ),
)
gradient_descent.mistake(
    "one_slope_for_all",
    "All your weights move alike. `np.mean` of the vector Xᵀ(y − t) is one number: divide it by N "
    "instead.",
    _make_descent(
        lambda J, w, b, rate: (
            w - rate * len(J.t) * J.gradient(w, b)[0].mean(),
            _take_step(J, w, b, rate)[1],
        )
    ),
)
gradient_descent.mistake(
    "weights_summed",
    "The step in `w` is N times too long. Its gradient is a mean, like that of `b`.",
    _make_descent(
        lambda J, w, b, rate: (
            _take_step(J, w, b, len(J.t) * rate)[0],
            _take_step(J, w, b, rate)[1],
        )
    ),
)
gradient_descent.mistake(
    "bias_summed",
    "The step in `b` is N times too long. Its slope is a mean, like those of `w`.",
    _make_descent(
        lambda J, w, b, rate: (
            _take_step(J, w, b, rate)[0],
            _take_step(J, w, b, len(J.t) * rate)[1],
        )
    ),
)
gradient_descent.mistake(
    "one_step_over",
    "You took one step too many.",
    lambda X, t, rate, steps: _run_descent(X, t, rate, steps + 1),
)


def _descend_by_example(X: Array, t: Array, rate: float, steps: int) -> Parameters:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        for x, target in zip(X, t):
            residual = x @ w + b - target
            w, b = w - rate * residual * x, b - rate * residual
    return w, b


def _descend_with_momentum(
    X: Array, t: Array, rate: float, steps: int, momentum: float
) -> Parameters:
    A = np.column_stack([np.ones(len(X)), X])
    parameters, velocity = np.zeros((2, A.shape[1]))
    for _ in range(steps):
        velocity = momentum * velocity + A.T @ (A @ parameters - t) / len(t)
        parameters = parameters - rate * velocity
    return parameters[1:], parameters[0]


gradient_descent.mistake(
    "mse_gradient",
    "Each step is twice too long. That is the gradient of the mean squared error, as in PyTorch; "
    "our loss has a ½ that cancels the 2.",
    lambda X, t, rate, steps: _run_descent(X, t, 2 * rate, steps),
)
gradient_descent.mistake(
    "per_example_updates",
    "The parameters are updated after each example, which is stochastic gradient descent. Make "
    "one update in each step, from the mean gradient over all the examples.",
    lambda X, t, rate, steps: _descend_by_example(X, t, rate, steps),
)
gradient_descent.mistake(
    "per_example_mean_updates",
    "The parameters are updated after each example, by 1/N of its gradient. Accumulate the whole "
    "gradient first, then make one update.",
    lambda X, t, rate, steps: _descend_by_example(X, t, rate / len(t), steps),
)
gradient_descent.mistake(
    "gradient_not_reset",
    "The gradient accumulates across the steps. Reset it to zero in each one, as `zero_grad` does "
    "in PyTorch.",
    lambda X, t, rate, steps: _descend_with_momentum(X, t, rate, steps, 1.0),
)
gradient_descent.mistake(
    "momentum",
    "That is descent with momentum 0.9. Each step should use the current gradient alone.",
    lambda X, t, rate, steps: _descend_with_momentum(X, t, rate, steps, 0.9),
)
gradient_descent.mistake(
    "starts_at_one",
    "The weights start at 1. Start from w = 0 and b = 0.",
    lambda X, t, rate, steps: (
        1 + (parameters := _run_descent(X, t - X.sum(axis=1), rate, steps))[0],
        parameters[1],
    ),
)
gradient_descent.mistake(
    "closed_form",
    "That is the closed-form solution. Return where exactly `steps` steps end.",
    lambda X, t, rate, steps: ((model := fit(X, t)).w, model.b),
)


Gradient = Callable[[Array], Array]
DescentResult = tuple[Array, int]


early_stopping_experiment = lesson.exercise(
    "early_stopping_experiment",
    points=3,
    returns=("steps", "mse"),
    forbids=(),
    hints=[
        "Three things come from data: the scaling and the weights, the number of steps, and the "
        "final estimate. Which set may each of them use?",
        "Learn the mean and standard deviation from the training set, and apply them to all three "
        "sets. Train once for each step count, choose on the validation set, and only then use "
        "the test set.",
    ],
)
Dataset = tuple[Array, Array]
Scaler = Callable[[Array], Array]
StoppingResult = tuple[int, float]


def _fit_scaler(X: Array, ddof: int = 0) -> Scaler:
    mean, std = X.mean(axis=0), X.std(axis=0, ddof=ddof)
    return lambda inputs: (inputs - mean) / std


def _concatenate_datasets(*datasets: Dataset) -> Dataset:
    inputs, targets = zip(*datasets)
    return np.vstack(inputs), np.concatenate(targets)


def _compute_descent_mse(
    train: Dataset, evaluation: Dataset, rate: float, steps: int, scale: Scaler
) -> float:
    w, b = _run_descent(scale(train[0]), train[1], rate, steps)
    return float(np.mean((scale(evaluation[0]) @ w + b - evaluation[1]) ** 2))


def _run_early_stopping(
    train: Dataset,
    validation: Dataset,
    test: Dataset,
    rate: float,
    step_counts: Sequence[int],
    scale: Scaler,
) -> StoppingResult:
    steps = min(
        step_counts, key=lambda count: _compute_descent_mse(train, validation, rate, count, scale)
    )
    return steps, _compute_descent_mse(train, test, rate, steps, scale)


@early_stopping_experiment.reference
def _select_step_count(
    train: Dataset,
    validation: Dataset,
    test: Dataset,
    learning_rate: float,
    step_counts: Sequence[int],
) -> StoppingResult:
    return _run_early_stopping(
        train, validation, test, learning_rate, step_counts, _fit_scaler(train[0])
    )


@early_stopping_experiment.alternative
def _(
    train: Dataset, validation: Dataset, test: Dataset, rate: float, step_counts: Sequence[int]
) -> StoppingResult:
    """Read all the candidates from one run's history, and use the sample standard deviation."""
    scale = _fit_scaler(train[0], ddof=1)
    history = _fit_by_descent(scale(train[0]), train[1], rate, max(step_counts)).history
    validation_mses, test_mses = (
        np.mean((history.w @ scale(X).T + history.b[:, None] - t) ** 2, axis=1)
        for X, t in (validation, test)
    )
    steps = min(step_counts, key=lambda count: validation_mses[count])
    return steps, test_mses[steps]


@early_stopping_experiment.alternative
def _(
    train: Dataset, validation: Dataset, test: Dataset, rate: float, step_counts: Sequence[int]
) -> StoppingResult:
    """Refit on the training and validation sets together, once the step count is chosen."""
    steps, _ = _select_step_count(train, validation, validation, rate, step_counts)
    return _select_step_count(
        _concatenate_datasets(train, validation), validation, test, rate, [steps]
    )


@early_stopping_experiment.cases
def _(rng: Generator) -> Iterator[Case]:
    """The validation set and the test set favor different step counts, and differ in scale."""
    for N, D, rate, step_counts, best_step_counts in [
        (10, 2, 0.1, [1, 4, 16], (4, 16)),
        (12, 3, 0.05, [2, 6, 18], (2, 6)),
        (14, 1, 0.08, [1, 3, 9, 20], (20, 3)),
    ]:
        X, t = regression(rng, N, D)
        scale, held_out_sets = _fit_scaler(X), []
        t = np.round(t + 6 * scale(X)[:, 0] + 20, 2)
        for size, best_steps, input_scale in zip((6, 7), best_step_counts, (1.0, 2.0)):
            inputs = np.round(
                X.mean(axis=0) + X.std(axis=0) * numbers(rng, size, D, scale=input_scale), 2
            )
            w, b = _run_descent(scale(X), t, rate, best_steps)
            targets = np.round(scale(inputs) @ w + b + numbers(rng, size, scale=0.3), 2)
            held_out_sets.append((inputs, targets))
        yield Case((X, t), *held_out_sets, rate, step_counts)


@early_stopping_experiment.verify
def _(
    output: StoppingResult,
    train: Dataset,
    validation: Dataset,
    test: Dataset,
    rate: float,
    step_counts: Sequence[int],
) -> str | None:
    """Accept either standard deviation, with or without a refit that adds the validation set."""
    steps, mse = output
    if steps != _select_step_count(train, validation, test, rate, step_counts)[0]:
        return ""
    combined_dataset = _concatenate_datasets(train, validation)
    valid_mses = (
        _compute_descent_mse(final_set, test, rate, int(steps), _fit_scaler(scaling_set[0], ddof))
        for final_set, scaling_set in [
            (train, train),
            (combined_dataset, combined_dataset),
            (combined_dataset, train),
        ]
        for ddof in (0, 1)
    )
    return None if any(np.isclose(mse, expected) for expected in valid_mses) else ""


early_stopping_experiment.mistake(
    "chosen_on_test",
    "The step count is chosen on the test set, so the MSE is an optimistic estimate. Choose on "
    "the validation set.",
    lambda train, validation, test, *settings: _select_step_count(train, test, test, *settings),
)
early_stopping_experiment.mistake(
    "chosen_on_training",
    "That is the longest run, which always has the lowest training error. Choose on the "
    "validation set.",
    lambda train, validation, test, *settings: _select_step_count(train, train, test, *settings),
)
early_stopping_experiment.mistake(
    "validation_mse",
    "That is the validation MSE. It was used to choose, so it is optimistic. Report the test MSE.",
    lambda train, validation, test, *settings: _select_step_count(
        train, validation, validation, *settings
    ),
)
early_stopping_experiment.mistake(
    "scaled_before_split",
    "The scaling is learned from all three sets, which is data leakage. Learn it from the "
    "training set.",
    lambda train, validation, test, rate, step_counts: _run_early_stopping(
        train,
        validation,
        test,
        rate,
        step_counts,
        _fit_scaler(_concatenate_datasets(train, validation, test)[0]),
    ),
)
early_stopping_experiment.mistake(
    "scaled_separately",
    "Each set is standardized with its own mean and standard deviation. Apply those of the "
    "training set to all three.",
    lambda train, validation, test, rate, step_counts: _run_early_stopping(
        train, validation, test, rate, step_counts, lambda X: _fit_scaler(X)(X)
    ),
)
early_stopping_experiment.mistake(
    "not_standardized",
    "The features are used in raw units. The learning rate is meant for standardized features.",
    lambda train, validation, test, rate, step_counts: _run_early_stopping(
        train, validation, test, rate, step_counts, lambda X: X
    ),
)
early_stopping_experiment.mistake(
    "half_mse",
    "That is the cost, which has a factor of ½. The MSE has none.",
    lambda *args: ((result := _select_step_count(*args))[0], result[1] / 2),
)


largest_stable_rate = lesson.exercise(
    "largest_stable_rate",
    hints=[
        "Build the Hessian first. The bias is a parameter too, so it needs its column of ones.",
        "`np.linalg.eigvalsh` gives the curvatures. Which of them is the first to cause trouble?",
    ],
)


def _prepend_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _compute_hessian(A: Array) -> Array:
    return np.asarray(A.T @ A / len(A))


@largest_stable_rate.reference
def _compute_max_stable_rate(X: Array) -> float:
    return float(2 / np.linalg.eigvalsh(_compute_hessian(_prepend_ones(X)))[-1])


largest_stable_rate.alternative(lambda X: 2 * len(X) / np.linalg.norm(_prepend_ones(X), 2) ** 2)


@largest_stable_rate.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(7, 3), (5, 2), (17, 4), (6, 1)]:
        yield Case(regression(rng, N, D)[0])
    yield Case(numbers(rng, 8, 2, scale=0.2), note="the features are small, so the bias matters")


largest_stable_rate.mistake(
    "no_ones",
    "You left out the column of ones. The bias can diverge too.",
    lambda X: 2 / np.linalg.eigvalsh(_compute_hessian(X))[-1],
)
largest_stable_rate.mistake(
    "no_mean",
    "That is N times too small: the cost is a mean, so its Hessian is divided by N.",
    lambda X: _compute_max_stable_rate(X) / len(X),
)
largest_stable_rate.mistake(
    "one_over_L",
    "That is 1/c_max, a safe rate. The limit is twice that.",
    lambda X: _compute_max_stable_rate(X) / 2,
)
largest_stable_rate.mistake(
    "L_itself",
    "That is the largest curvature, c_max. Turn it into a learning rate.",
    lambda X: 2 / _compute_max_stable_rate(X),
)
largest_stable_rate.mistake(
    "flattest_direction",
    "You used the smallest eigenvalue. The sharpest direction fails first.",
    lambda X: 2 / np.linalg.eigvalsh(_compute_hessian(_prepend_ones(X)))[0],
)
largest_stable_rate.mistake(
    "largest_entry",
    "You used the Hessian's largest entry. An oblique direction can curve more than any "
    "coordinate axis: "
    "take the largest eigenvalue.",
    lambda X: 2 / _compute_hessian(_prepend_ones(X)).max(),
)
largest_stable_rate.mistake(
    "one_feature_only",
    "That is the 2 × 2 Hessian for one feature. Build it from `X` with a column of ones.",
    lambda X: _compute_max_stable_rate(X.reshape(-1, 1)),
)
largest_stable_rate.mistake(
    "divided_by_D",
    "You divided by the number of features. The cost is a mean over the N examples.",
    lambda X: _compute_max_stable_rate(X) * X.shape[1] / len(X),
)
largest_stable_rate.mistake(
    "divided_by_columns",
    "You divided by the number of parameters. The cost is a mean over the N examples.",
    lambda X: _compute_max_stable_rate(X) * (X.shape[1] + 1) / len(X),
)
largest_stable_rate.mistake(
    "trace",
    "You use the trace of the Hessian, which only bounds its largest eigenvalue. Use that "
    "eigenvalue.",
    lambda X: 2 / np.trace(_compute_hessian(_prepend_ones(X))),
)
largest_stable_rate.mistake(
    "frobenius_norm",
    "You use the Frobenius norm, the default of `np.linalg.norm`. Use the largest eigenvalue.",
    lambda X: 2 / np.linalg.norm(_compute_hessian(_prepend_ones(X))),
)
largest_stable_rate.mistake(
    "fastest_rate",
    "That is the fastest rate, 2 / (largest + smallest eigenvalue). The stability limit uses the "
    "largest alone.",
    lambda X: 2 / np.linalg.eigvalsh(_compute_hessian(_prepend_ones(X)))[[0, -1]].sum(),
)
largest_stable_rate.mistake(
    "covariance",
    "You use the covariance matrix, which centers the features. The Hessian is AᵀA / N, where A "
    "is `X` with a column of ones.",
    lambda X: 2 / np.linalg.eigvalsh(np.atleast_2d(np.cov(X.T)))[-1],
)
largest_stable_rate.mistake(
    "population_covariance",
    "You center the features. The Hessian is AᵀA / N, where A is the uncentered `X` with a column "
    "of ones.",
    lambda X: 2 / np.linalg.eigvalsh(_compute_hessian(X - X.mean(axis=0)))[-1],
)
largest_stable_rate.mistake(
    "singular_value_not_squared",
    "You use the largest singular value of the data. The Hessian's eigenvalue is its square, over "
    "N.",
    lambda X: 2 * len(X) / np.linalg.norm(_prepend_ones(X), 2),
)


lesson.choice(
    "uphill_at_every_rate",
    right="c",
    a="You found the limit for these data in section 2. How does it compare with these rates?",
    b="The least-squares cost has no maximum. And from a maximum, which way would the cost go?",
    c="A small enough step against the true gradient always lowers the cost. A rise that shrinks "
    "in proportion to the rate means that the direction is wrong: the slope along y is y − t.",
    d="A narrow valley makes a safe rate slow. Could it make that rate climb?",
)


lesson.number(
    "rate_for_summed_loss",
    0.0004,
    "The summed cost has 500 times the gradient, so α/N gives the very same steps.",
    wrong={
        0.2: "The minimizer is the same, but is the gradient the same size?",
        100: "The sum's gradient is the larger one, so its learning rate must be smaller.",
        0.002: "That is 1/N. It has to scale the rate that you already have.",
    },
)


lesson.choice(
    "slow_straight_curve",
    right="b",
    a="Near a minimum the gradient is small, so the curve levels off. Has this one?",
    b="A nearly straight curve means that the gradient has hardly changed, so the steps have "
    "covered little ground. Try a rate 3 or 10 times as large.",
    c="That would scale every step down. These steps show no sign of overshooting.",
    d="The least-squares cost is convex, so every start leads to a global minimum.",
)


lesson.choice(
    "descent_with_a_copied_column",
    right="a",
    a="Only the sum of the two weights matters, so the valley has a level floor: an axis of "
    "curvature 0. Descent reaches the floor along the other axes, and never moves along that one.",
    b="Descent inverts nothing. What is the factor 1 − αc along an axis with c = 0?",
    c="The floor is exactly level. What would push the weights along it?",
    d="The copy's weight could be 0, so every prediction that was possible before still is.",
)


lesson.written("flat_but_not_finished")


best_learning_rate = lesson.exercise(
    "best_learning_rate",
    points=3,
    returns=("rate", "validation_cost"),
    forbids=("lecturelib.experiments",),
    hints=[
        "For each rate, train afresh on `X` and `t`, then measure on `X_val` and `t_val`.",
        "Keep the best so far, beginning with a cost of `np.inf`. Any comparison with NaN is "
        "false, so a run that has overflowed never wins a test of `<`.",
    ],
)
OVERFLOW_NOTE = "one of the rates makes the numbers overflow"
Search = Callable[[Array, Array, Array, Array, Sequence[float], int], tuple[float, float]]


def _make_search(select_index: Callable[[Array, Array], np.intp]) -> Search:
    """select_index(validation_costs, training_costs) returns the index of the chosen rate."""

    def search_rates(
        X: Array, t: Array, X_val: Array, t_val: Array, rates: Sequence[float], steps: int
    ) -> tuple[float, float]:
        final_parameters = [_run_descent(X, t, rate, steps) for rate in rates]
        validation_costs, training_costs = (
            np.array([objective.cost(*parameters) for parameters in final_parameters])
            for objective in (Objective(X_val, t_val), Objective(X, t))
        )
        best_index = int(select_index(validation_costs, training_costs))
        return rates[best_index], validation_costs[best_index]

    return search_rates


_search_rates = best_learning_rate.reference(
    _make_search(lambda validation_costs, _: np.nanargmin(validation_costs))
)


@best_learning_rate.alternative
def _(
    X: Array, t: Array, X_val: Array, t_val: Array, rates: Sequence[float], steps: int
) -> tuple[float, float]:
    cost, rate = min((_fit_by_descent(X, t, r, steps).mean_loss(X_val, t_val), r) for r in rates)
    return rate, cost


@best_learning_rate.cases
def _(rng: Generator) -> Iterator[Case]:
    def generate_data(N: int, D: int, best_rate: float, steps: int) -> tuple[Array, ...]:
        """The validation targets are the predictions after training at `best_rate`, plus noise."""
        (X, t), (X_val, _) = regression(rng, N, D), regression(rng, N - 2, D)
        w, b = _run_descent(X, t, best_rate, steps)
        return X, t, X_val, np.round(X_val @ w + b + numbers(rng, N - 2, scale=0.05), 2)

    yield Case(*generate_data(8, 3, 0.03, 8), [3.0, 0.03, 0.003], 8)
    yield Case(*generate_data(6, 2, 0.01, 4), [0.03, 0.01, 0.001], 4)
    yield Case(*generate_data(12, 4, 0.003, 5), [0.003, 0.01, 0.03], 5)
    yield Case(*generate_data(7, 2, 0.02, 24), [1e30, 0.02], 24, note=OVERFLOW_NOTE)


best_learning_rate.mistake(
    "chosen_on_training",
    "You picked the rate of least training cost. Judge on the validation data.",
    _make_search(lambda _, training_costs: np.nanargmin(training_costs)),
)
best_learning_rate.mistake(
    "training_cost",
    "You measure on the training data. Judge on `X_val` and `t_val`.",
    lambda X, t, X_val, t_val, rates, steps: _search_rates(X, t, X, t, rates, steps),
)
best_learning_rate.mistake(
    "trained_on_validation",
    "You train on the validation data. They are only for judging.",
    lambda X, t, X_val, t_val, rates, steps: _search_rates(
        X_val, t_val, X_val, t_val, rates, steps
    ),
)
best_learning_rate.mistake(
    "nan_wins",
    "It fails when a run overflows. That run's cost is NaN, which `np.argmin` and `min` can "
    "pick: make sure that such a run loses.",
    _make_search(lambda validation_costs, _: np.argmin(validation_costs)),
    only_when=OVERFLOW_NOTE,
)


@best_learning_rate.mistake("position", "Return the rate itself, not its index in `rates`.")
def _(
    X: Array, t: Array, X_val: Array, t_val: Array, rates: Sequence[float], steps: int
) -> tuple[float, float]:
    rate, cost = _search_rates(X, t, X_val, t_val, rates, steps)
    return rates.index(rate), cost


best_learning_rate.mistake(
    "no_half",
    "Your cost is twice too large: the loss is ½(y − t)².",
    lambda *args: tuple(np.multiply(_search_rates(*args), (1, 2))),
)


@best_learning_rate.mistake(
    "cost_of_last", "That is the cost of the last run, not of the best one."
)
def _(
    X: Array, t: Array, X_val: Array, t_val: Array, rates: Sequence[float], steps: int
) -> tuple[float, float]:
    cost = Objective(X_val, t_val).cost(*_run_descent(X, t, rates[-1], steps))
    return _search_rates(X, t, X_val, t_val, rates, steps)[0], cost


best_learning_rate.mistake(
    "last_run",
    "You return the last run, whether or not it is the best.",
    _make_search(lambda validation_costs, _: np.intp(len(validation_costs) - 1)),
)
best_learning_rate.mistake(
    "first_run",
    "You return the first run, whether or not it is the best.",
    _make_search(lambda validation_costs, _: np.intp(0)),
)
best_learning_rate.mistake(
    "largest_finite_cost",
    "You pick the run with the largest validation cost. Pick the smallest.",
    _make_search(lambda validation_costs, _: np.nanargmax(validation_costs)),
)


def _search_without_reset(
    X: Array, t: Array, X_val: Array, t_val: Array, rates: Sequence[float], steps: int
) -> tuple[float, float]:
    objective, costs = Objective(X, t), []
    w, b = objective.zeros()
    for rate in rates:
        for _ in range(steps):
            w, b = _take_step(objective, w, b, rate)
        costs.append(Objective(X_val, t_val).cost(w, b))
    best_index = int(np.nanargmin(costs))
    return rates[best_index], costs[best_index]


best_learning_rate.mistake(
    "mse_gradient",
    "Each step is twice too long. That is the gradient of the mean squared error, as in PyTorch; "
    "our loss has a ½.",
    lambda X, t, X_val, t_val, rates, steps: (
        (result := _search_rates(X, t, X_val, t_val, [2 * rate for rate in rates], steps))[0] / 2,
        result[1],
    ),
)
best_learning_rate.mistake(
    "continues_between_rates",
    "Each run continues from where the last one ended. Start every run from zero.",
    _search_without_reset,
)


descend_until_flat = lesson.exercise(
    "descend_until_flat",
    returns=("v", "steps"),
    hints=[
        "Can the entries of a long vector add up to zero, or to less than zero?",
        "`v = start` makes a second name for the same array, and `-=` writes into that array.",
    ],
)


def _make_descent_with_norm(
    norm: Callable[[Array], float], in_place: bool = False
) -> Callable[[Gradient, Array, float, float, int], DescentResult]:
    def run_descent(
        gradient: Gradient, start: Array, learning_rate: float, tolerance: float, max_steps: int
    ) -> DescentResult:
        v, steps = start if in_place else start.copy(), 0
        while steps < max_steps and norm(current_gradient := gradient(v)) > tolerance:
            v -= learning_rate * current_gradient
            steps += 1
        return v, steps

    return run_descent


def _compute_l2_norm(v: Array) -> float:
    return float(np.linalg.norm(v))


_descend_to_tolerance = descend_until_flat.reference(_make_descent_with_norm(_compute_l2_norm))


@descend_until_flat.alternative
def _(gradient: Gradient, v: Array, rate: float, tolerance: float, max_steps: int) -> DescentResult:
    for k in range(max_steps):
        if np.sum(gradient(v) ** 2) <= tolerance**2:
            return v, k
        v = v - rate * gradient(v)
    return v, max_steps


@descend_until_flat.cases
def _(rng: Generator) -> Iterator[Case]:
    def generate_quadratic(*signs: int) -> tuple[Formula, Array]:
        """A quadratic's gradient function, and a starting point where the gradient has `signs`."""
        minimizer = numbers(rng, len(signs))
        start = np.round(minimizer + rng.uniform(1.5, 2.5, len(signs)) * signs, 2)
        c = np.round(rng.uniform(0.95, 1.05, len(signs)), 2)
        return Formula("lambda v: c * (v - bottom)", c=c, bottom=minimizer), start

    yield Case(*generate_quadratic(1, 1, 1), 0.3, 0.01, 100)
    yield Case(*generate_quadratic(-1, -1), 0.5, 0.05, 100)
    yield Case(*generate_quadratic(1, -1, 1, -1), 0.25, 0.1, 100)
    yield Case(*generate_quadratic(1, 1), 0.3, 0.01, 4, note="max_steps is reached first")
    yield Case(
        *generate_quadratic(1, 1), 0.3, 10.0, 100, note="the start is already within the tolerance"
    )


descend_until_flat.mistake(
    "both_bugs",
    "Both bugs are still there: it stops at the wrong time, and it changes `start`.",
    _make_descent_with_norm(np.sum, in_place=True),
)
descend_until_flat.mistake(
    "signed_sum",
    "It tests the sum of the gradient's entries, which is not the gradient's norm.",
    _make_descent_with_norm(np.sum),
)
descend_until_flat.mistake(
    "overwrites_start",
    "It stops at the right time, but it overwrites the caller's `start`.",
    _make_descent_with_norm(_compute_l2_norm, in_place=True),
)
descend_until_flat.mistake(
    "size_of_sum",
    "Entries of opposite sign cancel in the sum. Square them before you add.",
    _make_descent_with_norm(lambda g: abs(g.sum())),
)
descend_until_flat.mistake(
    "sum_of_sizes",
    "You add up absolute values. The norm is the root of the sum of squares.",
    _make_descent_with_norm(lambda g: np.abs(g).sum()),
)
descend_until_flat.mistake(
    "squared_length",
    "You compare the squared norm with the tolerance. Take its square root.",
    _make_descent_with_norm(lambda g: float(g @ g)),
)
descend_until_flat.mistake(
    "uphill",
    "That is gradient ascent. Subtract the gradient.",
    lambda gradient, start, rate, *rest: _descend_to_tolerance(gradient, start, -rate, *rest),
)
descend_until_flat.mistake(
    "no_limit",
    "It carries on past `max_steps`.",
    lambda gradient, start, rate, tolerance, _: _descend_to_tolerance(
        gradient, start, rate, tolerance, 1000
    ),
)
descend_until_flat.mistake(
    "stale_gradient",
    "Every step uses the gradient at the start. Compute it afresh in the loop.",
    lambda gradient, start, *rest: _descend_to_tolerance(lambda _: gradient(start), start, *rest),
)
descend_until_flat.mistake(
    "largest_entry",
    "You test the gradient's largest entry. Its norm is the root of the sum of squares.",
    _make_descent_with_norm(lambda g: np.abs(g).max()),
)


@descend_until_flat.mistake(
    "count_short", "When the steps run out you report one too few: `range(n)` ends at n − 1."
)
def _(
    gradient: Gradient, start: Array, rate: float, tolerance: float, max_steps: int
) -> DescentResult:
    v, steps = _descend_to_tolerance(gradient, start, rate, tolerance, max_steps)
    return v, min(steps, max_steps - 1)


descend_until_flat.mistake(
    "step_size_test",
    "It stops when the step is short. Test the gradient's norm, without the learning rate.",
    lambda gradient, start, rate, tolerance, max_steps: _descend_to_tolerance(
        gradient, start, rate, tolerance / rate, max_steps
    ),
)
descend_until_flat.mistake(
    "tests_after_step",
    "It takes a step before testing the gradient that it used, so it makes one step too many. "
    "Test first.",
    lambda gradient, start, rate, tolerance, max_steps: _descend_to_tolerance(
        gradient,
        start,
        rate,
        -1,
        min(_descend_to_tolerance(gradient, start, rate, tolerance, max_steps)[1] + 1, max_steps),
    ),
)


weight_decay_step = lesson.exercise(
    "weight_decay_step",
    returns=("w", "b"),
    hints=[
        "Compute the residuals from the `w` and `b` that came in, before anything shrinks.",
        "The new `w` is a shrunken `w`, less the usual step. The bias takes the usual step alone.",
    ],
)


@weight_decay_step.reference
def _take_decay_step(
    X: Array, t: Array, w: Array, b: float, learning_rate: float, lam: float
) -> Parameters:
    return _take_step(Objective(X, t, regularizer=L2(lam)), w, b, learning_rate)


@weight_decay_step.alternative
def _(X: Array, t: Array, w: Array, b: float, alpha: float, lam: float) -> Parameters:
    r = t - X @ w - b
    return w + alpha * (r @ X / len(r) - lam * w), b + alpha * r.mean()


@weight_decay_step.cases
def _(rng: Generator) -> Iterator[Case]:
    for (N, D), rate, lam in zip(SHAPES, (0.1, 0.05, 0.02, 0.3), (0.5, 2.0, 0.1, 1.5)):
        yield Case(*regression(rng, N, D), numbers(rng, D), number(rng), rate, lam)
    yield Case(*regression(rng, 4, 2), numbers(rng, 2), number(rng), 0.1, 0.0, note="lam is 0")


def _make_with_shrinkage(
    shrinkage: Callable[[float, float, int], float],
) -> Callable[..., Parameters]:
    """The unregularized step, minus shrinkage(α, λ, N) times the old weights."""

    def take_step(X: Array, t: Array, w: Array, b: float, rate: float, lam: float) -> Parameters:
        new_w, new_b = _take_decay_step(X, t, w, b, rate, 0)
        return new_w - shrinkage(rate, lam, len(t)) * w, new_b

    return take_step


weight_decay_step.mistake(
    "no_rate",
    "The weights shrink by the factor 1 − αλ, not 1 − λ.",
    _make_with_shrinkage(lambda rate, lam, N: lam),
)
weight_decay_step.mistake(
    "growth",
    "The penalty has the wrong sign: it makes your weights grow.",
    _make_with_shrinkage(lambda rate, lam, N: -rate * lam),
)
weight_decay_step.mistake(
    "outside_brackets",
    "You added λw to the weights. It is part of the gradient, so it is multiplied by −α.",
    _make_with_shrinkage(lambda rate, lam, N: -lam),
)
weight_decay_step.mistake(
    "no_decay",
    "That is the plain step: your weights do not decay.",
    _make_with_shrinkage(lambda rate, lam, N: 0),
)
weight_decay_step.mistake(
    "half",
    "The decay is half what it should be: the ½ in ½‖w‖² cancels when you differentiate.",
    _make_with_shrinkage(lambda rate, lam, N: rate * lam / 2),
)
weight_decay_step.mistake(
    "twice",
    "The decay is twice too strong. The gradient of ½‖w‖² is w, and it is applied once.",
    _make_with_shrinkage(lambda rate, lam, N: 2 * rate * lam),
)
weight_decay_step.mistake(
    "lam_over_N",
    "You divided the penalty by N. Only the loss is a mean.",
    _make_with_shrinkage(lambda rate, lam, N: rate * lam / N),
)
weight_decay_step.mistake(
    "shrunk_first",
    "You took the gradient at the shrunken weights. Take it at the old ones.",
    lambda X, t, w, b, rate, lam: _take_decay_step(X, t, (1 - rate * lam) * w, b, rate, 0),
)


@weight_decay_step.mistake("bias_decays", "Your bias decays too. It is never penalized.")
def _(X: Array, t: Array, w: Array, b: float, rate: float, lam: float) -> Parameters:
    new_w, new_b = _take_decay_step(X, t, w, b, rate, lam)
    return new_w, new_b - rate * lam * b


@weight_decay_step.mistake("shrunk_last", "You shrank the step too. Only the old weights decay.")
def _(X: Array, t: Array, w: Array, b: float, rate: float, lam: float) -> Parameters:
    new_w, new_b = _take_decay_step(X, t, w, b, rate, 0)
    return (1 - rate * lam) * new_w, new_b


@weight_decay_step.mistake(
    "one_after_another", "The update of `b` sees the new `w`. Use the old residuals for both."
)
def _(X: Array, t: Array, w: Array, b: float, rate: float, lam: float) -> Parameters:
    new_w = _take_decay_step(X, t, w, b, rate, lam)[0]
    return new_w, _take_decay_step(X, t, new_w, b, rate, lam)[1]


weight_decay_step.mistake(
    "absolute_penalty",
    "That is the step for an L1 penalty, with λ·sign(w). The gradient of ½‖w‖² is w.",
    lambda X, t, w, b, rate, lam: (
        (step := _take_decay_step(X, t, w, b, rate, 0))[0] - rate * lam * np.sign(w),
        step[1],
    ),
)
weight_decay_step.mistake(
    "proximal_step",
    "The weights are divided by 1 + αλ, which is the proximal step. A gradient step subtracts αλw.",
    lambda X, t, w, b, rate, lam: (
        (step := _take_decay_step(X, t, w, b, rate, 0))[0] / (1 + rate * lam),
        step[1],
    ),
)
weight_decay_step.mistake(
    "summed_gradient",
    "The loss's gradient is summed over the examples. Take its mean.",
    lambda X, t, w, b, rate, lam: _take_decay_step(X, t, w, b, rate * len(t), lam / len(t)),
)
weight_decay_step.mistake(
    "mse_gradient",
    "The loss's gradient is twice too large, as for PyTorch's mean squared error. Our loss has a "
    "½.",
    lambda X, t, w, b, rate, lam: _take_decay_step(X, t, w, b, 2 * rate, lam / 2),
)


lesson.choice(
    "kind_of_critical_point",
    right="d",
    a="Then no direction could curve downwards. What does the eigenvalue −1 say?",
    b="Then no direction could curve upwards. What does the eigenvalue 3 say?",
    c="Each eigenvalue describes its own direction, so one cannot make up for another.",
    d="The cost curves up along one direction and down along the other. Descent that lands exactly "
    "here stays, but the smallest perturbation along the second direction grows.",
)


lesson.added_later("uphill_at_every_rate", "descent_with_a_copied_column")
lesson.added_later("early_stopping_experiment")
