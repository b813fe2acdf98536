from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..features import Fourier, Gaussian, Polynomial
from ..metrics import rms_error
from ..model import fit
from .data import number, numbers

lesson = Lesson("02_basis_expansion")

polynomial_map = lesson.exercise(
    "polynomial_map",
    forbids=(*FITTING, Polynomial),
    hints=[
        "Make a list with one vector for each power, then set the vectors side by side.",
        "A power is written `**`. `range(a, b)` starts at a and stops just before b.",
    ],
)
polynomial_map.reference(lambda x, degree: Polynomial(degree)(x))
polynomial_map.alternative(lambda x, degree: np.vander(x, degree + 1, increasing=True)[:, 1:])


@polynomial_map.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, degree in [(2, 3), (5, 2), (7, 9)]:
        yield Case(numbers(rng, N), degree)
    yield Case(numbers(rng, 4), 1, note="the degree is 1")
    yield Case(numbers(rng, 1), 4, note="there is one example")


polynomial_map.mistake(
    "ones_column",
    "Leave out the power 0: the bias does that column's job.",
    lambda x, degree: x[:, None] ** np.arange(degree + 1),
)
polynomial_map.mistake(
    "starts_at_zero",
    "Your powers run from 0 to M − 1, not from 1 to M.",
    lambda x, degree: x[:, None] ** np.arange(degree),
)
polynomial_map.mistake(
    "stops_short",
    "The top power is missing: `range(1, M)` stops at M − 1.",
    lambda x, degree: np.column_stack([x**m for m in range(1, degree)]),
)
polynomial_map.mistake(
    "transposed",
    "You have a row for each power. Rows are examples.",
    lambda x, degree: Polynomial(degree)(x).T,
)
polynomial_map.mistake(
    "highest_first",
    "The columns are in reverse order. Put x itself first.",
    lambda x, degree: Polynomial(degree)(x)[:, ::-1],
)
polynomial_map.mistake(
    "multiples",
    "Those are multiples of x, not powers. A power is `**`.",
    lambda x, degree: x[:, None] * np.arange(1, degree + 1),
)

polynomial_map.mistake(
    "same_power",
    "Every column holds the top power. The exponent must change from column to column.",
    lambda x, degree: x[:, None] ** np.full(degree, degree),
)
polynomial_map.mistake(
    "repeated_squaring",
    "Your powers double: 1, 2, 4, 8. Multiply each column by the original `x`, not by itself.",
    lambda x, degree: x[:, None] ** (2 ** np.arange(degree)),
)
polynomial_map.mistake(
    "caret",
    "In Python `^` is not a power. Write `**`.",
    lambda x, degree: np.column_stack([x ^ m for m in range(1, degree + 1)]),
)
polynomial_map.mistake(
    "vandermonde",
    "That is `np.vander`'s layout: the highest power first, down to x⁰. Return x, x², ... in "
    "order.",
    lambda x, degree: np.vander(x, degree),
)
polynomial_map.mistake(
    "full_vandermonde",
    "That is `np.vander`'s layout: the highest power first, and a column of ones. Return x, x², "
    "... in order, without the ones.",
    lambda x, degree: np.vander(x, degree + 1),
)
polynomial_map.mistake(
    "base_and_exponent_swapped",
    "The base and the exponent are swapped. Raise x to each power.",
    lambda x, degree: np.arange(1, degree + 1) ** x[:, None],
)

lesson.choice(
    "linear_in_the_weights",
    right="c",
    a="Call the logarithm one feature and the square root another. What is left?",
    b="The product of two inputs can be computed before fitting, like any other feature.",
    c="The weight w₂ is inside the sine, so that column cannot be computed until we know the "
    "answer. Fix the frequency in advance and the model is linear again.",
    d="The sign is far from smooth, but it holds no weight: it is just a column of numbers.",
)

rms_residual = lesson.exercise(
    "rms_residual",
    points=1,
    forbids=(*FITTING, rms_error),
    hints=[
        "Read the name backwards: residuals, square, mean, root.",
        "The root comes last, and is taken of a single number. There is no ½.",
    ],
)
rms_residual.reference(lambda y, t: rms_error(y, t))
rms_residual.alternative(lambda y, t: np.linalg.norm(t - y) / len(t) ** 0.5)


@rms_residual.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (5, 3, 20):
        yield Case(numbers(rng, N), numbers(rng, N))
    yield Case(numbers(rng, 1), numbers(rng, 1), note="there is one example")


rms_residual.mistake(
    "no_root",
    "That is the mean squared error. Take its square root.",
    lambda y, t: np.mean((y - t) ** 2),
)
rms_residual.mistake(
    "half_kept",
    "You kept the ½ of the loss. The RMSE has none.",
    lambda y, t: rms_error(y, t) / 2**0.5,
)
rms_residual.mistake(
    "sum_for_mean",
    "You summed the squares. Take their mean before the root.",
    lambda y, t: np.linalg.norm(y - t),
)
rms_residual.mistake(
    "divided_last",
    "You divided by N after the root. Divide inside it.",
    lambda y, t: np.linalg.norm(y - t) / len(t),
)
rms_residual.mistake(
    "root_too_early",
    "That is the mean absolute error. Average the squares, then take the root.",
    lambda y, t: np.mean(np.abs(y - t)),
)

rms_residual.mistake(
    "halved",
    "That is half the mean square, not its root. `a ** 1 / 2` halves `a`: use `np.sqrt`.",
    lambda y, t: np.mean((y - t) ** 2) / 2,
)
rms_residual.mistake(
    "squared_last",
    "You averaged before squaring, so residuals of opposite sign cancel.",
    lambda y, t: abs(np.mean(y - t)),
)
rms_residual.mistake(
    "square_of_sum",
    "You squared the sum of the residuals. Square each one, and then add up.",
    lambda y, t: np.sqrt(np.sum(y - t) ** 2 / len(t)),
)
rms_residual.mistake(
    "standard_deviation",
    "That is the standard deviation of the residuals, which removes their mean. The RMSE keeps it.",
    lambda y, t: np.std(y - t),
)
rms_residual.mistake(
    "root_of_mean_absolute",
    "That is the root of the mean absolute error. Square the residuals before the mean.",
    lambda y, t: np.sqrt(np.mean(np.abs(y - t))),
)
rms_residual.mistake(
    "difference_of_squares",
    "You square `y` and `t` separately. Subtract first, then square.",
    lambda y, t: np.sqrt(np.abs(np.mean(y**2 - t**2))),
)

lesson.choice(
    "diagnosing_a_fit",
    right="a",
    a="Even the training error is far above the noise, and the test error is no worse. That is "
    "underfitting, and only a more flexible model cures it.",
    b="More examples reduce the difference between training and test error. How large is it here?",
    c="That is the cure for a model that follows its training examples too closely. Does this one?",
    d="Errors that agree show that it does not overfit. Now compare them with the noise.",
)

Selection = tuple[int, Array]
Examples = tuple[Array, Array]

find_crossover_size = lesson.exercise(
    "find_crossover_size",
    points=3,
    returns=("size", "curves"),
    forbids=(),
    hints=[
        "Which examples measure generalization? And how do you keep one lucky or unlucky training "
        "set from deciding the result?",
        "For each degree and size n, fit to `x[:n], t[:n]` of every training set, compute each "
        "fit's RMSE on `held_out`, and average. Then find the first size at which row 1 is lower.",
    ],
)
# the accepted summaries of RMSEs over axis 0
AVERAGING_FUNCTIONS: list[Callable[[Array], Array]] = [
    lambda errors: np.mean(errors, axis=0),
    lambda errors: np.median(errors, axis=0),
    lambda errors: (errors**2).mean(axis=0) ** 0.5,
]


def _compute_learning_curves(
    training_sets: list[Examples],
    held_out: Examples | None,
    degrees: tuple[int, int],
    sizes: list[int],
) -> Array:
    """Return RMSEs (len(training_sets), 2, len(sizes)). If `held_out` is None, training RMSEs."""
    x, t = np.stack(training_sets, axis=1)
    errors = np.zeros((len(x), 2, len(sizes)))
    for row, degree in enumerate(degrees):
        powers = np.arange(degree + 1)
        for column, size in enumerate(sizes):
            w = np.linalg.pinv(x[:, :size, None] ** powers) @ t[:, :size, None]
            x_new, t_new = held_out or (x[:, :size], t[:, :size])
            residuals = (x_new[..., None] ** powers @ w)[..., 0] - t_new
            errors[:, row, column] = np.sqrt(np.mean(residuals**2, axis=1))
    return errors


def _select_crossover(curves: Array, sizes: list[int]) -> Selection:
    return sizes[np.argmax(curves[1] < curves[0])], curves


@find_crossover_size.reference
def _find_crossover_size(
    training_sets: list[Examples],
    held_out: Examples | None,
    degrees: tuple[int, int],
    sizes: list[int],
) -> Selection:
    errors = _compute_learning_curves(training_sets, held_out, degrees, sizes)
    return _select_crossover(errors.mean(axis=0), sizes)


def _make_with_summary(summarize: Callable[[Array], Array]) -> Callable[..., Selection]:
    return lambda *args: _select_crossover(summarize(_compute_learning_curves(*args)), args[-1])


find_crossover_size.alternative(_make_with_summary(AVERAGING_FUNCTIONS[1]))
find_crossover_size.alternative(_make_with_summary(AVERAGING_FUNCTIONS[2]))


@find_crossover_size.cases
def _(rng: Generator) -> Iterator[Case]:
    def draw_examples(count: int, noise: float) -> Examples:
        x = np.round(rng.uniform(-1, 1, count), 2)
        return x, np.round(np.sin(2.5 * x) + rng.normal(scale=noise, size=count), 2)

    for set_count, degrees, sizes, noise in [
        (4, (1, 4), [8, 20, 50], 0.6),
        (3, (0, 3), [6, 30], 0.5),
        (3, (1, 5), [9, 14, 30, 60], 0.5),
    ]:
        # Redraw until all AVERAGING_FUNCTIONS agree on the better model at each size: the
        # simple model at the smallest size, and the flexible model at the largest.
        while True:
            training_sets = [draw_examples(sizes[-1], noise) for _ in range(set_count)]
            held_out = draw_examples(40, noise)
            errors = _compute_learning_curves(training_sets, held_out, degrees, sizes)
            is_flexible_better = np.array(
                [np.less(*average(errors)[::-1]) for average in AVERAGING_FUNCTIONS]
            )
            if (
                (is_flexible_better == is_flexible_better[0]).all()
                and is_flexible_better[0, -1]
                and not is_flexible_better[0, 0]
                and errors.max() < 20
            ):
                break
        yield Case(training_sets, held_out, degrees, sizes)


@find_crossover_size.verify
def _(answer: Selection, *args: Any) -> str | None:
    size, curves = answer[0], np.asarray(answer[1], dtype=float)
    errors = _compute_learning_curves(*args)
    averages = np.array([average(errors) for average in AVERAGING_FUNCTIONS])
    if len(answer) != 2 or np.ndim(size) or curves.shape != errors.shape[1:]:
        return ""
    # Any summary between the geometric mean or median and the root mean square is accepted.
    lower = np.minimum(averages.min(axis=0), np.exp(np.log(errors).mean(axis=0)))
    if not ((0.999 * lower <= curves) & (curves <= 1.001 * averages.max(axis=0))).all():
        return (
            "`curves` does not hold the RMSE on `held_out`, averaged over the training sets, of "
            "fits to the first n examples of each training set."
        )
    if size != _select_crossover(curves, args[-1])[0]:
        return "`size` is not the smallest of `sizes` at which row 1 of your curves is below row 0."
    return None


find_crossover_size.mistake(
    "training_error",
    "Those are training errors, which always favor the flexible model. Generalization is measured "
    "on `held_out`.",
    lambda sets, held_out, degrees, sizes: _find_crossover_size(sets, None, degrees, sizes),
)
find_crossover_size.mistake(
    "first_set_only",
    "The curves come from the first training set alone, which may be lucky. Average over them all.",
    _make_with_summary(lambda errors: errors[0]),
)
find_crossover_size.mistake(
    "last_set_only",
    "The curves come from the last training set alone, which may be lucky. Average over them all.",
    _make_with_summary(lambda errors: errors[-1]),
)
find_crossover_size.mistake(
    "best_set_only",
    "Each point is the least RMSE over the training sets, which is not a typical one. Average.",
    _make_with_summary(lambda errors: errors.min(axis=0)),
)
find_crossover_size.mistake(
    "sum_for_mean",
    "The RMSEs are summed over the training sets. Return their average.",
    _make_with_summary(lambda errors: errors.sum(axis=0)),
)
find_crossover_size.mistake(
    "no_root",
    "Your curves hold MSEs. Return RMSEs.",
    _make_with_summary(lambda errors: np.mean(errors**2, axis=0)),
)
find_crossover_size.mistake(
    "size_ignored",
    "Every fit uses a whole training set, so the curves are flat. Fit to the first n examples.",
    lambda sets, held_out, degrees, sizes: _select_crossover(
        _find_crossover_size(sets, held_out, degrees, [len(sets[0][0])] * len(sizes))[1], sizes
    ),
)
find_crossover_size.mistake(
    "index_for_size",
    "You returned an index in `sizes`, not the size at that index.",
    lambda *args: _select_crossover(_find_crossover_size(*args)[1], list(range(len(args[-1])))),
)

choose_degree = lesson.exercise(
    "choose_degree",
    points=3,
    returns=("best", "errors"),
    forbids=("lecturelib.experiments",),
    hints=[
        "For each degree, fit on the training pair, predict at `x_val`, and compare with `t_val`.",
        "`np.argmin` gives the index of the least error. The degree is what `degrees` holds at "
        "that index.",
    ],
)


def _compute_rms_errors(
    training_set: Examples, evaluation_set: Examples, degrees: list[int]
) -> Array:
    models = (fit(*training_set, features=Polynomial(degree)) for degree in degrees)
    return np.array(
        [rms_error(model.predict(evaluation_set[0]), evaluation_set[1]) for model in models]
    )


def _select_best_degree(degrees: list[int], errors: Array) -> Selection:
    return degrees[errors.argmin()], errors


@choose_degree.reference
def _choose_degree(
    x_train: Array, t_train: Array, x_val: Array, t_val: Array, degrees: list[int]
) -> Selection:
    return _select_best_degree(
        degrees, _compute_rms_errors((x_train, t_train), (x_val, t_val), degrees)
    )


@choose_degree.alternative
def _(x: Array, t: Array, x_val: Array, t_val: Array, degrees: list[int]) -> tuple[int, Any]:
    residuals = [np.polyval(np.polyfit(x, t, degree), x_val) - t_val for degree in degrees]
    errors = [np.sqrt(np.mean(residual**2)) for residual in residuals]
    return min(zip(errors, degrees))[1], errors


@choose_degree.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, noise, degrees in [(8, 0.3, [1, 3, 6]), (6, 1.0, [2, 3, 4, 5]), (12, 0.1, [5, 2, 1])]:
        x_train, x_val = np.round(np.linspace(-1, 1, N), 2), np.round(rng.uniform(-1, 1, N + 1), 2)
        t_train, t_val = (
            np.round(np.sin(np.pi * x) + rng.normal(scale=noise, size=len(x)), 2)
            for x in (x_train, x_val)
        )
        yield Case(x_train, t_train, x_val, t_val, degrees)


def _make_from_errors(select: Callable[[list[int], Array], Selection]) -> Callable[..., Selection]:
    return lambda x, t, x_val, t_val, degrees: select(
        degrees, _compute_rms_errors((x, t), (x_val, t_val), degrees)
    )


def _make_with_degrees(
    transform_degrees: Callable[[list[int]], list[int]],
) -> Callable[..., Selection]:
    return lambda x, t, x_val, t_val, degrees: _select_best_degree(
        degrees, _compute_rms_errors((x, t), (x_val, t_val), transform_degrees(degrees))
    )


choose_degree.mistake(
    "training_error",
    "Those are training errors, which always favor the highest degree.",
    lambda x, t, x_val, t_val, degrees: _choose_degree(x, t, x, t, degrees),
)
choose_degree.mistake(
    "fitted_on_validation",
    "You fitted on the validation set. It is only for evaluation.",
    lambda x, t, x_val, t_val, degrees: _choose_degree(x_val, t_val, x_val, t_val, degrees),
)
choose_degree.mistake(
    "fitted_on_both",
    "You fitted on both sets, so the validation examples are no longer new.",
    lambda x, t, u, v, degrees: _choose_degree(np.r_[x, u], np.r_[t, v], u, v, degrees),
)
choose_degree.mistake(
    "not_predicted",
    "You compared `x_val` itself with the targets. Evaluate the model's predictions at `x_val`.",
    lambda x, t, u, v, degrees: _select_best_degree(
        degrees, np.full(len(degrees), rms_error(u, v))
    ),
)
choose_degree.mistake(
    "position",
    "You returned the best index in `degrees`, not the degree.",
    _make_from_errors(lambda degrees, errors: (int(errors.argmin()), errors)),
)
choose_degree.mistake(
    "first_degree",
    "You always choose the first item of `degrees`.",
    _make_from_errors(lambda degrees, errors: (degrees[0], errors)),
)
choose_degree.mistake(
    "last_degree",
    "You always choose the last item of `degrees`. Is it the loop's variable?",
    _make_from_errors(lambda degrees, errors: (degrees[-1], errors)),
)
choose_degree.mistake(
    "worst",
    "You chose the degree with the largest error.",
    _make_from_errors(lambda degrees, errors: (degrees[errors.argmax()], errors)),
)
choose_degree.mistake(
    "no_root",
    "Your errors are mean squared errors. Return their roots.",
    _make_from_errors(lambda degrees, errors: _select_best_degree(degrees, errors**2)),
)
choose_degree.mistake(
    "mean_loss",
    "Your errors are mean losses, ½(y − t)². Return RMSEs.",
    _make_from_errors(lambda degrees, errors: _select_best_degree(degrees, errors**2 / 2)),
)

choose_degree.mistake(
    "least_error",
    "You returned the least error itself. `best` is the degree that gave it.",
    _make_from_errors(lambda degrees, errors: (errors.min(), errors)),
)
choose_degree.mistake(
    "position_plus_one",
    "You added 1 to the best index, but `degrees` need not be 1, 2, 3, ... Look the degree up in "
    "it.",
    _make_from_errors(lambda degrees, errors: (int(errors.argmin()) + 1, errors)),
)
choose_degree.mistake(
    "always_a_line",
    "Every one of your fits is a straight line. Give each the polynomial features of its degree.",
    _make_with_degrees(lambda degrees: [1] * len(degrees)),
)
choose_degree.mistake(
    "counts_from_zero",
    "You fitted the degrees 0, 1, 2, ..., which are the indices of `degrees`. Use its values.",
    _make_with_degrees(lambda degrees: list(range(len(degrees)))),
)
choose_degree.mistake(
    "counts_from_one",
    "You fitted the degrees 1, 2, 3, ... Use the values in `degrees`.",
    _make_with_degrees(lambda degrees: list(range(1, len(degrees) + 1))),
)
choose_degree.mistake(
    "sorted_degrees",
    "The errors are in order of increasing degree. Keep the order of `degrees`.",
    lambda x, t, x_val, t_val, degrees: _choose_degree(x, t, x_val, t_val, sorted(degrees)),
)
choose_degree.mistake(
    "no_bias",
    "Your polynomials have no constant term. Fit a bias too.",
    lambda x, t, x_val, t_val, degrees: _select_best_degree(
        degrees,
        np.array(
            [
                rms_error(fit(x, t, features=Polynomial(degree), bias=False).predict(x_val), t_val)
                for degree in degrees
            ]
        ),
    ),
)
choose_degree.mistake(
    "degree_too_low",
    "Each polynomial is one degree too low. Degree M has the powers 0 to M.",
    _make_with_degrees(lambda degrees: [degree - 1 for degree in degrees]),
)
choose_degree.mistake(
    "mean_absolute_error",
    "Your errors are mean absolute errors. Return RMSEs.",
    lambda x, t, x_val, t_val, degrees: _select_best_degree(
        degrees,
        np.array(
            [
                np.abs(fit(x, t, features=Polynomial(degree)).predict(x_val) - t_val).mean()
                for degree in degrees
            ]
        ),
    ),
)

gaussian_map = lesson.exercise(
    "gaussian_map",
    forbids=(*FITTING, Gaussian),
    hints=[
        "Each center gives one column: its RBF, applied to the whole vector `x`.",
        "Loop over the centers, or use notebook 0's trap on purpose: a column of shape (N, 1) "
        "minus a vector of shape (M,) holds every difference.",
    ],
)


@gaussian_map.reference
def _compute_rbf_features(x: Array, centres: Array, width: float) -> Array:
    return Gaussian(centres, width)(x)


gaussian_map.alternative(
    lambda x, centres, width: np.array([np.exp(-0.5 * ((x - c) / width) ** 2) for c in centres]).T
)


@gaussian_map.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, M, width, note in [
        (3, 2, 1.5, ""),
        (4, 6, 0.8, ""),
        (9, 5, 3.0, ""),
        (5, 1, 0.7, "there is one center"),
        (1, 3, 1.2, "there is one example"),
    ]:
        yield Case(numbers(rng, N, scale=1), numbers(rng, M, scale=1), width, note=note)


gaussian_map.mistake(
    "no_minus",
    "Your basis functions grow away from the center: the minus sign is lost.",
    lambda x, centres, width: 1 / _compute_rbf_features(x, centres, width),
)
gaussian_map.mistake(
    "no_two",
    "Your basis functions are too narrow: the exponent has lost its division by 2.",
    lambda x, centres, width: _compute_rbf_features(x, centres, width) ** 2,
)
gaussian_map.mistake(
    "width_not_squared",
    "The width is not squared. It is squared along with the distance.",
    lambda x, centres, width: _compute_rbf_features(x, centres, width**0.5),
)
gaussian_map.mistake(
    "two_squared",
    "Your basis functions are too wide. Square the width, but not the 2.",
    lambda x, centres, width: _compute_rbf_features(x, centres, width) ** 0.5,
)
gaussian_map.mistake(
    "times_width",
    "You multiplied by the squared width. A denominator with two factors needs parentheses.",
    lambda x, centres, width: _compute_rbf_features(x, centres, 1 / width),
)
gaussian_map.mistake(
    "transposed",
    "You have a row for each center. Rows are examples.",
    lambda x, centres, width: _compute_rbf_features(x, centres, width).T,
)
gaussian_map.mistake(
    "paired_up",
    "You paired the inputs with the centers entry by entry. Each input must meet every center.",
    lambda x, centres, width: np.exp(-((x - centres) ** 2) / (2 * width**2)),
)

gaussian_map.mistake(
    "divided_outside",
    "You divided after taking the exponential. The division belongs inside it.",
    lambda x, centres, width: np.exp(-((x[:, None] - centres) ** 2)) / (2 * width**2),
)
gaussian_map.mistake(
    "distance_not_squared",
    "The distance x − μ is not squared, so your curves have no peak.",
    lambda x, centres, width: np.exp(-(x[:, None] - centres) / (2 * width**2)),
)
gaussian_map.mistake(
    "density",
    "You scaled each basis function to have area 1. Ours have height 1, with no factor in front.",
    lambda x, centres, width: (
        _compute_rbf_features(x, centres, width) / (width * np.sqrt(2 * np.pi))
    ),
)
gaussian_map.mistake(
    "width_as_gamma",
    "The width is used as scikit-learn's `gamma`, in exp(−γ(x − μ)²). Here the exponent is −(x − "
    "μ)² / (2 · width²).",
    lambda x, centres, width: np.exp(-width * (x[:, None] - centres) ** 2),
)
gaussian_map.mistake(
    "absolute_distance",
    "That is the Laplacian kernel, exp(−|x − μ| / width). Square the distance, and divide by 2 · "
    "width².",
    lambda x, centres, width: np.exp(-np.abs(x[:, None] - centres) / width),
)
gaussian_map.mistake(
    "distance_as_norm",
    "The exponent has the distance |x − μ|. It needs the squared distance.",
    lambda x, centres, width: np.exp(-np.abs(x[:, None] - centres) / (2 * width**2)),
)
gaussian_map.mistake(
    "rows_normalized",
    "Each row is divided by its sum. These basis functions are not normalized.",
    lambda x, centres, width: (
        (values := _compute_rbf_features(x, centres, width)) / values.sum(axis=1, keepdims=True)
    ),
)
gaussian_map.mistake(
    "sigmoidal",
    "Those are sigmoidal basis functions. These are Gaussian: exp(−(x − μ)² / (2 · width²)).",
    lambda x, centres, width: 1 / (1 + np.exp(-(x[:, None] - centres) / width)),
)

fourier_map = lesson.exercise(
    "fourier_map",
    forbids=(*FITTING, Fourier),
    hints=[
        "Loop over k from 1 to the number of harmonics, and work out the N angles for that k.",
        "Each pass of the loop adds two vectors to a list of columns: the sine, then the cosine.",
    ],
)


@fourier_map.reference
def _compute_fourier_features(x: Array, harmonics: int, period: float) -> Array:
    return Fourier(harmonics, period)(x)


@fourier_map.alternative
def _(x: Array, harmonics: int, period: float) -> Array:
    angles = np.outer(x, np.arange(1, harmonics + 1)) * 2 * np.pi / period
    columns = np.empty((len(x), 2 * harmonics))
    columns[:, ::2], columns[:, 1::2] = np.sin(angles), np.cos(angles)
    return columns


@fourier_map.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, harmonics, period in [(3, 2, 12.0), (5, 3, 2.5), (9, 4, 7.0)]:
        yield Case(numbers(rng, N), harmonics, period)
    yield Case(numbers(rng, 4), 1, 3.0, note="there is one harmonic")
    yield Case(numbers(rng, 1), 2, 1.0, note="there is one example")


fourier_map.mistake(
    "period_ignored",
    "Your waves have period 1. Divide by the period given.",
    lambda x, K, P: _compute_fourier_features(x, K, 1.0),
)
fourier_map.mistake(
    "times_period",
    "You multiplied by the period. The angle is 2πkx over P.",
    lambda x, K, P: _compute_fourier_features(x, K, 1 / P),
)
fourier_map.mistake(
    "pi_for_two_pi",
    "Your angles are half the size: a whole turn is 2π.",
    lambda x, K, P: _compute_fourier_features(x, K, 2 * P),
)
fourier_map.mistake(
    "sines_first",
    "You put all the sines first. Alternate sine and cosine.",
    lambda x, K, P: _compute_fourier_features(x, K, P)[:, np.r_[0 : 2 * K : 2, 1 : 2 * K : 2]],
)
fourier_map.mistake(
    "k_from_zero",
    "Your k starts at 0, which gives constant columns. Start at 1.",
    lambda x, K, P: np.column_stack(
        [0 * x, np.ones(len(x)), _compute_fourier_features(x, K - 1, P)]
    ),
)
fourier_map.mistake(
    "k_unused",
    "Every pair of columns is the same: the angle needs the factor k.",
    lambda x, K, P: np.tile(_compute_fourier_features(x, 1, P), K),
)
fourier_map.mistake(
    "top_harmonic",
    "Every pair of columns is the top harmonic. The angle needs k, not `harmonics`.",
    lambda x, K, P: np.tile(_compute_fourier_features(x, 1, P / K), K),
)
fourier_map.mistake(
    "transposed",
    "You have a row for each wave. Rows are examples.",
    lambda x, K, P: _compute_fourier_features(x, K, P).T,
)

fourier_map.mistake(
    "period_outside",
    "You divided the waves by the period. It is the angle that is divided, inside the sine "
    "and cosine.",
    lambda x, K, P: _compute_fourier_features(x, K, 1.0) / P,
)
fourier_map.mistake(
    "no_two_pi",
    "Your angles lack the factor 2π, which makes one period a whole turn.",
    lambda x, K, P: _compute_fourier_features(x, K, 2 * np.pi * P),
)
fourier_map.mistake(
    "cosine_first",
    "In each pair the cosine comes first. Put the sine first.",
    lambda x, K, P: _compute_fourier_features(x, K, P)[:, np.arange(2 * K) ^ 1],
)
fourier_map.mistake(
    "columns_overwritten",
    "Each pair of columns overwrites part of the pair before. Move on by two columns for each"
    " harmonic.",
    lambda x, K, P: np.column_stack(
        [
            _compute_fourier_features(x, K, P)[:, ::2],
            _compute_fourier_features(x, K, P)[:, -1],
            np.zeros((len(x), K - 1)),
        ]
    ),
)
fourier_map.mistake(
    "degrees",
    "The angles are in degrees. NumPy's sine and cosine take radians: a whole turn is 2π.",
    lambda x, harmonics, period: _compute_fourier_features(
        x * 360 / (2 * np.pi), harmonics, period
    ),
)
fourier_map.mistake(
    "octaves",
    "Your frequencies double: 1, 2, 4, ... They should be 1, 2, 3, ...",
    lambda x, harmonics, period: np.hstack(
        [_compute_fourier_features(x * 2**k, 1, period) for k in range(harmonics)]
    ),
)
fourier_map.mistake(
    "divided_by_k",
    "The angle is divided by k. Harmonic k multiplies it by k.",
    lambda x, harmonics, period: np.hstack(
        [_compute_fourier_features(x / k, 1, period) for k in range(1, harmonics + 1)]
    ),
)

lesson.written("why_the_forecast_drifts")

mended_forecast = lesson.exercise(
    "mended_forecast",
    rtol=1e-5,
    hints=[
        "In the buggy version, what does a shifted year of 0 stand for when it fits? And when it "
        "predicts?",
        "The weights only make sense for the features that they were fitted on. Work out the shift "
        "once, from the training years.",
    ],
    forbids=(),
)


def _predict_quadratic(x: Array, t: Array, x_new: Array) -> Array:
    return fit(x, t, features=Polynomial(2)).predict(x_new)


@mended_forecast.reference
def _predict_with_centered_years(years: Array, t: Array, new_years: Array) -> Array:
    return _predict_quadratic(years - years.mean(), t, new_years - years.mean())


mended_forecast.alternative(lambda years, t, new: np.polyval(np.polyfit(years, t, 2), new))


@mended_forecast.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, horizon, note in [(6, 3, ""), (5, 2, ""), (20, 7, ""), (8, 1, "there is one new year")]:
        elapsed = np.arange(N + horizon, dtype=float)
        years = elapsed + rng.integers(1950, 2000)
        t = 320 + abs(number(rng)) * elapsed + 0.3 * elapsed**2
        yield Case(years[:N], np.round(t[:N] + numbers(rng, N, scale=0.3), 1), years[N:], note=note)


mended_forecast.mistake(
    "own_mean",
    "The bug is still there: the new years get a different shift from the old ones.",
    lambda x, t, new: _predict_quadratic(x - x.mean(), t, new - new.mean()),
)
mended_forecast.mistake(
    "new_not_shifted",
    "The training years are shifted but the new ones are not. If you overwrite `years`, its mean "
    "becomes 0: keep the mean first.",
    lambda x, t, new: _predict_quadratic(x - x.mean(), t, new),
)
mended_forecast.mistake(
    "training_not_shifted",
    "The new years are shifted but the training years are not.",
    lambda x, t, new: _predict_quadratic(x, t, new - x.mean()),
)
mended_forecast.mistake(
    "mean_then_first",
    "You fit with the mean year as 0, but predict with the first year as 0. Use one shift for"
    " both.",
    lambda x, t, new: _predict_quadratic(x - x.mean(), t, new - x[0]),
)
mended_forecast.mistake(
    "own_first_year",
    "Each set of years is counted from its own first year, which is the same bug. Use one "
    "shift for both.",
    lambda x, t, new: _predict_quadratic(x - x[0], t, new - new[0]),
)
mended_forecast.mistake(
    "straight_line",
    "That is the forecast of a straight line. Keep the quadratic features.",
    lambda x, t, new: fit(x, t).predict(new),
)
mended_forecast.mistake(
    "training_predictions",
    "Those are predictions for the training years, not for `new_years`.",
    lambda x, t, new: _predict_with_centered_years(x, t, x),
)
mended_forecast.mistake(
    "own_standardization",
    "Each set of years is standardized by its own mean and standard deviation. Use the training "
    "years' for both.",
    lambda years, t, new_years: _predict_quadratic(
        (years - years.mean()) / years.std(),
        t,
        (new_years - new_years.mean()) / (new_years.std() or 1),
    ),
)
mended_forecast.mistake(
    "new_not_scaled",
    "The training years are shifted and scaled, but the new ones are only shifted. Transform both "
    "alike.",
    lambda years, t, new_years: _predict_quadratic(
        (years - years.mean()) / years.std(), t, new_years - years.mean()
    ),
)
mended_forecast.mistake(
    "mean_then_own_first",
    "The training years are shifted by their mean, but the new years by their own first year. Use "
    "one shift for both.",
    lambda years, t, new_years: _predict_quadratic(
        years - years.mean(), t, new_years - new_years[0]
    ),
)

lesson.number(
    "quadratic_feature_count",
    14,
    "There are 4 inputs, 4 squares and 6 products of two different inputs.",
    wrong={
        8: "You have the inputs and their squares. Products such as x₁x₂ have degree 2 as well.",
        10: "That is only some of them. Count the inputs, their squares, and the mixed products.",
        15: "That counts the constant as well. We leave the constant to the bias.",
        16: "That is 4 × 4, which counts x₁x₂ and x₂x₁ separately and omits the inputs themselves.",
        20: "x₁x₂ and x₂x₁ are the same feature. Count each pair once.",
    },
)

lesson.choice(
    "six_examples_degree_nine",
    right="b",
    a="A cost that is a sum of squares always has a minimum, so there is always a solution. It is "
    "the inverse that can fail to exist.",
    b="Ten parameters outnumber six examples, so the matrix is singular. Degree 5 already passes "
    "through all six, and the other four weights can be anything if the rest make up for them.",
    c="That is one curve through all six examples. Does anything in the cost prefer it to others?",
    d="That was so with ten examples. With fewer examples than parameters, is there an inverse?",
)

lesson.choice(
    "no_degree_is_good",
    right="b",
    a="Twenty examples were enough a moment ago. And could a straight line overfit forty?",
    b="The examples are sorted by x, so the last 20 test extrapolation, which polynomials are bad "
    "at. Shuffle before you cut, as `ll.split` does, unless a forecast is what you want to test.",
    c="Compare the training errors with the noise of 0.3. An underfit is poor on those too.",
    d="Data leakage makes the validation error look better than it should, not worse.",
)

lesson.choice(
    "score_to_report",
    right="d",
    a="The weights were chosen to make this very number small, so it is too optimistic.",
    b="It is the least of 200 noisy estimates. Would the winner be as lucky on other examples?",
    c="That mostly describes the 199 models that you are not going to use.",
    d="Those examples had no say in the weights or in the choice of model, so they are as new as "
    "the ones that the model will meet in use.",
)

lesson.added_later("six_examples_degree_nine", "no_degree_is_good")
lesson.added_later("find_crossover_size")
