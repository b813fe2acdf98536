from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ..activations import logit, sigmoid
from ..arrays import Array
from ..checking import Case, Lesson
from .data import number, numbers, regression

lesson = Lesson("19_interpreting_coefficients")

ArrayPair = tuple[Array, Array]
SHAPES = [(7, 2), (6, 1), (15, 4)]  # N and D, with at least four residual degrees of freedom
# Fitting is not the subject of these exercises, so `fit` is allowed.
INFERENCE_PACKAGES = ("statsmodels",)


def _prepend_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def _fit_parameters(X: Array, t: Array) -> Array:
    """The least-squares intercept, followed by the coefficients."""
    return np.asarray(np.linalg.lstsq(_prepend_ones(X), t)[0])


def _invert_gram(design: Array) -> Array:
    return np.asarray(np.linalg.inv(design.T @ design))


def _compute_root_diagonal(matrix: Array) -> Array:
    return np.asarray(np.sqrt(np.diag(matrix)))


standardized_coefficients = lesson.exercise(
    "standardized_coefficients",
    points=1,
    forbids=INFERENCE_PACKAGES,
    hints=[
        "A rise of 1 in feature j moves the prediction by `w[j]`. How far does a rise of one "
        "standard deviation move it?",
        "`X.std(axis=0)` gives one standard deviation for each feature. The last step converts "
        "from the units of `t` to standard deviations of `t`.",
    ],
)
standardized_coefficients.reference(lambda X, t, w: w * X.std(axis=0) / t.std())
standardized_coefficients.alternative(
    lambda X, t, w: _fit_parameters(X / X.std(axis=0, ddof=1), t / t.std(ddof=1))[1:]
)


@standardized_coefficients.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [*SHAPES, (9, 3)]:
        X, t = regression(rng, N, D)
        yield Case(X, t, _fit_parameters(X, t)[1:])


standardized_coefficients.mistake(
    "target_not_standardized",
    "These are in units of `t` per standard deviation of the feature. Divide by the standard "
    "deviation of `t` too.",
    lambda X, t, w: w * X.std(axis=0),
)
standardized_coefficients.mistake(
    "ratio_inverted",
    "The ratio of the standard deviations is inverted. A feature with a wider spread moves the "
    "prediction further, so its standard deviation multiplies.",
    lambda X, t, w: w * t.std() / X.std(axis=0),
)
standardized_coefficients.mistake(
    "divided_by_feature_std",
    "The coefficient is divided by its feature's standard deviation. Dividing a feature by a "
    "number multiplies its coefficient by that number.",
    lambda X, t, w: w / X.std(axis=0) / t.std(),
)
standardized_coefficients.mistake(
    "std_of_whole_matrix",
    "One standard deviation is used for all the features. Each column needs its own: `axis=0`.",
    lambda X, t, w: w * X.std() / t.std(),
)
standardized_coefficients.mistake(
    "variances",
    "That is the ratio of the variances. Use the standard deviations.",
    lambda X, t, w: w * X.var(axis=0) / t.var(),
)
standardized_coefficients.mistake(
    "mixed_ddof",
    "One standard deviation divides by N − 1 and the other by N. Use the same `ddof` in both.",
    lambda X, t, w: w * X.std(axis=0, ddof=1) / t.std(),
)
standardized_coefficients.mistake(
    "absolute_value",
    "The signs are lost. A standardized coefficient has the sign of the original one.",
    lambda X, t, w: np.abs(w) * X.std(axis=0) / t.std(),
)

lesson.written("dose_and_length_of_stay")

probability_after_change = lesson.exercise(
    "probability_after_change",
    hints=[
        "The odds are p / (1 − p). The change multiplies them by the odds ratio, which depends on "
        "both `coefficient` and `delta`.",
        "To convert back, solve odds = p / (1 − p) for p. Odds of 3 are a probability of 3/4.",
    ],
)
probability_after_change.reference(
    lambda p, coefficient, delta: sigmoid(logit(p) + coefficient * delta)
)
probability_after_change.alternative(
    lambda p, coefficient, delta: p / (p + (1 - p) * np.exp(-coefficient * delta))
)


@probability_after_change.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, delta in [(3, 2.0), (2, 0.5), (6, -1.5)]:
        yield Case(rng.uniform(0.05, 0.95, N).round(2), round(number(rng) / 2, 2), delta)
    yield Case(rng.uniform(0.05, 0.95, 2).round(2), number(rng), 0.0, note="delta is 0")


def _convert_to_probability(odds: Array) -> Array:
    return np.asarray(odds / (1 + odds))


probability_after_change.mistake(
    "probability_multiplied",
    "The odds ratio multiplies the probability here. It must multiply the odds, p / (1 − p).",
    lambda p, coefficient, delta: p * np.exp(coefficient * delta),
)
probability_after_change.mistake(
    "odds_returned",
    "Those are the new odds. Convert them back to a probability.",
    lambda p, coefficient, delta: p / (1 - p) * np.exp(coefficient * delta),
)
probability_after_change.mistake(
    "delta_ignored",
    "That is the result for a rise of 1. The log-odds change by `coefficient * delta`.",
    lambda p, coefficient, delta: sigmoid(logit(p) + coefficient),
)
probability_after_change.mistake(
    "delta_outside_exponent",
    "The odds ratio is multiplied by `delta`. Each unit multiplies the odds again, so `delta` "
    "belongs in the exponent.",
    lambda p, coefficient, delta: _convert_to_probability(
        p / (1 - p) * np.exp(coefficient) * delta
    ),
)
probability_after_change.mistake(
    "added_to_probability",
    "The change is added to the probability. The model is linear in the log-odds.",
    lambda p, coefficient, delta: p + coefficient * delta,
)
probability_after_change.mistake(
    "probability_as_log_odds",
    "`p` is used as the log-odds. Convert it first: the log-odds are log(p / (1 − p)).",
    lambda p, coefficient, delta: sigmoid(p + coefficient * delta),
)
probability_after_change.mistake(
    "probability_as_odds",
    "`p` is used as the odds. Convert it first: the odds are p / (1 − p).",
    lambda p, coefficient, delta: _convert_to_probability(p * np.exp(coefficient * delta)),
)
probability_after_change.mistake(
    "odds_divided",
    "The odds are divided by the odds ratio. A positive coefficient and `delta` must raise them.",
    lambda p, coefficient, delta: sigmoid(logit(p) - coefficient * delta),
)

standard_errors = lesson.exercise(
    "standard_errors",
    points=3,
    forbids=INFERENCE_PACKAGES,
    hints=[
        "Build the (N, D + 1) matrix first: `np.column_stack` can put `np.ones(N)` before `X`.",
        "The estimate of σ² is one number: the sum of the squared residuals over N − D − 1.",
        "`np.diag` extracts the diagonal of the covariance matrix. Those entries are variances, "
        "and a standard error is a standard deviation.",
    ],
)


def _estimate_noise_variance(X: Array, residuals: Array) -> float:
    return float(residuals @ residuals / (len(X) - X.shape[1] - 1))


def _estimate_covariance(X: Array, residuals: Array) -> Array:
    return _estimate_noise_variance(X, residuals) * _invert_gram(_prepend_ones(X))


@standard_errors.reference
def compute_standard_errors(X: Array, residuals: Array) -> Array:
    return _compute_root_diagonal(_estimate_covariance(X, residuals))


standard_errors.alternative(
    lambda X, residuals: (
        np.linalg.norm(np.linalg.pinv(_prepend_ones(X)), axis=1)
        * residuals.std(ddof=X.shape[1] + 1)
    )
)


def _generate_fit(rng: Generator, N: int, D: int) -> ArrayPair:
    """Random inputs (N, D), and the residuals of a least-squares fit to random targets."""
    X, t = regression(rng, N, D)
    return X, _prepend_ones(X) @ _fit_parameters(X, t) - t


@standard_errors.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        yield Case(*_generate_fit(rng, N, D))


def _make_with_divisor(get_divisor: Callable[[int, int], int]) -> Callable[..., Array]:
    """`get_divisor` receives N and D, and replaces the degrees of freedom."""
    return lambda X, residuals: _compute_root_diagonal(
        residuals @ residuals / get_divisor(*X.shape) * _invert_gram(_prepend_ones(X))
    )


standard_errors.mistake(
    "divided_by_N",
    "The squared residuals are divided by N, which underestimates σ². Divide by N − D − 1.",
    _make_with_divisor(lambda N, D: N),
)
standard_errors.mistake(
    "divided_by_N_minus_1",
    "The squared residuals are divided by N − 1. The fit has D + 1 parameters: use N − D − 1.",
    _make_with_divisor(lambda N, D: N - 1),
)
standard_errors.mistake(
    "intercept_not_counted",
    "The squared residuals are divided by N − D. The intercept is a parameter too: N − D − 1.",
    _make_with_divisor(lambda N, D: N - D),
)
standard_errors.mistake(
    "intercept_counted_twice",
    "The squared residuals are divided by N − D − 2. D counts the columns of `X` before the "
    "column of ones is added.",
    _make_with_divisor(lambda N, D: N - D - 2),
)
standard_errors.mistake(
    "variances",
    "Those are the variances. A standard error is the square root of one.",
    lambda X, residuals: compute_standard_errors(X, residuals) ** 2,
)
standard_errors.mistake(
    "no_column_of_ones",
    "There are D results, computed without the column of ones. Add it before you invert.",
    lambda X, residuals: _compute_root_diagonal(
        _estimate_noise_variance(X, residuals) * _invert_gram(X)
    ),
)
standard_errors.mistake(
    "intercept_last",
    "The intercept's standard error is last. Put the column of ones first.",
    lambda X, residuals: np.roll(compute_standard_errors(X, residuals), -1),
)
standard_errors.mistake(
    "diagonal_inverted",
    "Each diagonal entry is inverted alone, which ignores the correlations between the columns. "
    "Invert the matrix, and then take its diagonal.",
    lambda X, residuals: (
        (_estimate_noise_variance(X, residuals) / (_prepend_ones(X) ** 2).sum(axis=0)) ** 0.5
    ),
)
standard_errors.mistake(
    "sigma_not_squared",
    "The inverse is multiplied by σ. The covariance matrix has the factor σ².",
    lambda X, residuals: (
        compute_standard_errors(X, residuals) / _estimate_noise_variance(X, residuals) ** 0.25
    ),
)
standard_errors.mistake(
    "divided_by_root_N",
    "There is an extra division by √N. The matrix that you invert is a sum over the examples, so "
    "it already accounts for N.",
    lambda X, residuals: compute_standard_errors(X, residuals) / np.sqrt(len(X)),
)

lesson.choice(
    "large_p_value",
    right="b",
    a="A p-value is computed by assuming that the coefficient is 0. It is a probability of data "
    "like ours, and not a probability of that assumption.",
    b="Its confidence interval includes negative values, 0 and sizable positive values. That is a "
    "lack of evidence, in this model, and not evidence that the coefficient is 0.",
    c="Section 2 found a strong relation. This row asks only what the depth adds to the other two "
    "features, and its interval includes sizable values too.",
    d="A p-value does not measure the size of an association. With enough rows, a negligible "
    "coefficient has a tiny p-value.",
)


lesson.choice(
    "intervals_with_more_data",
    right="a",
    a="More data determine the line, so the standard error of the mean tends to 0. A new bird "
    "still has its own noise, the irreducible error, so the prediction interval stays near ±2σ.",
    b="Compare the two formulas. Which has a term that does not depend on how well the line is "
    "known?",
    c="Even if you knew the line exactly, would two birds with equal flippers weigh the same?",
    d="Neither interval tries to include every bird. More data make the line more certain.",
)

bootstrap_standard_errors = lesson.exercise(
    "bootstrap_standard_errors",
    forbids=INFERENCE_PACKAGES,
    hints=[
        "For each row of `samples`, index both `X` and `t` with it, and fit a model.",
        "Collect `[model.b, *model.w]` for every fit in an (R, D + 1) array. You need one standard "
        "deviation for each of its columns.",
    ],
)


def _fit_samples(X: Array, t: Array, samples: Array) -> Array:
    return np.array([_fit_parameters(X[rows], t[rows]) for rows in samples])


@bootstrap_standard_errors.reference
def _compute_bootstrap_errors(X: Array, t: Array, samples: Array) -> Array:
    return np.asarray(_fit_samples(X, t, samples).std(axis=0, ddof=1))


bootstrap_standard_errors.alternative(lambda X, t, samples: _fit_samples(X, t, samples).std(axis=0))


@bootstrap_standard_errors.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, R in [(16, 2, 5), (12, 1, 4), (24, 3, 6)]:
        yield Case(*regression(rng, N, D), rng.integers(N, size=(R, N)))


@bootstrap_standard_errors.verify
def _(answer: Array, X: Array, t: Array, samples: Array) -> str | None:
    parameters, is_equal = _fit_samples(X, t, samples), bootstrap_standard_errors.tolerance.is_equal
    return None if any(is_equal(answer, parameters.std(0, ddof=ddof)) for ddof in (0, 1)) else ""


def _add_bootstrap_mistake(name: str, sentence: str, compute: Callable[..., object]) -> None:
    """Register the mistake for both accepted values of `ddof`, which `compute` receives last."""
    for suffix, ddof in [("", 0), ("_with_ddof_1", 1)]:
        bootstrap_standard_errors.mistake(name + suffix, sentence, partial(compute, ddof=ddof))


_add_bootstrap_mistake(
    "divided_by_root_R",
    "The standard deviation is divided by √R. The spread of the refits is itself the standard "
    "error: more bootstrap samples do not add data.",
    lambda X, t, samples, ddof: _fit_samples(X, t, samples).std(0, ddof=ddof) / len(samples) ** 0.5,
)
_add_bootstrap_mistake(
    "targets_not_resampled",
    "The rows of `X` are resampled and `t` is not, so they are no longer paired. Index both.",
    lambda X, t, samples, ddof: np.std(
        [_fit_parameters(X[rows], t) for rows in samples], axis=0, ddof=ddof
    ),
)
_add_bootstrap_mistake(
    "intercept_omitted",
    "There are D results. Put the intercept's standard error before them.",
    lambda X, t, samples, ddof: _fit_samples(X, t, samples).std(0, ddof=ddof)[1:],
)
_add_bootstrap_mistake(
    "intercept_last",
    "The intercept's standard error is last. It must be first.",
    lambda X, t, samples, ddof: np.roll(_fit_samples(X, t, samples).std(0, ddof=ddof), -1),
)
_add_bootstrap_mistake(
    "std_of_whole_array",
    "That is one standard deviation of all the parameters together. Use `axis=0`.",
    lambda X, t, samples, ddof: _fit_samples(X, t, samples).std(ddof=ddof),
)
_add_bootstrap_mistake(
    "variances",
    "Those are the variances. Return the standard deviations.",
    lambda X, t, samples, ddof: _fit_samples(X, t, samples).var(0, ddof=ddof),
)
bootstrap_standard_errors.mistake(
    "mean_of_refits",
    "Those are the means of the refitted parameters. Return their standard deviations.",
    lambda X, t, samples: _fit_samples(X, t, samples).mean(axis=0),
)

MIN_TRIAL_COUNT = 400  # 0.5 / √400 = 0.025, the standard error that the prompt requires
MAX_Z_SCORE = 5  # an estimate may differ from the exact value by this many standard errors

simulate_coverage = lesson.exercise(
    "simulate_coverage",
    points=4,
    returns=("coverage", "fitted_slopes"),
    forbids=INFERENCE_PACKAGES,
    hints=[
        "One trial is one study: new targets, a fit, a standard error from that fit's residuals, "
        "and a yes or no. Solve 0.5 / √R ≤ 0.025 for the number of trials.",
        "`rng.normal(0, noise_std)` draws one noise value for each example. Draw again in every "
        "trial.",
        "Your `standard_errors` takes a matrix, such as `x[:, None]`, and its entry 1 belongs to "
        "the slope. A trial succeeds if its slope is within two of those of `slope`.",
    ],
)


def _compute_slope_weights(x: Array) -> Array:
    """The vector whose dot product with the targets is the least-squares slope."""
    return np.asarray((x - x.mean()) / np.sum((x - x.mean()) ** 2))


def fit_slopes(x: Array, targets: Array) -> ArrayPair:
    """The least-squares slope and its standard error, for each row of `targets` (R, N)."""
    weights = _compute_slope_weights(x)
    slopes = targets @ weights
    residuals = np.outer(slopes, x - x.mean()) + targets.mean(axis=1, keepdims=True) - targets
    return slopes, np.sqrt(np.sum(residuals**2, axis=1) / (len(x) - 2) * (weights @ weights))


def compute_exact_coverage(x: Array, noise_std: Array, critical_value: float = 2) -> float:
    """The probability that the slope's error is at most `critical_value` standard errors.

    The event is that a quadratic form in standard normal variables is negative. Imhof's formula
    (Biometrika 48, 1961) gives its probability as an integral, evaluated here over log u.
    """
    N, weights, design = len(x), _compute_slope_weights(x), _prepend_ones(x)
    residual_projection = np.eye(N) - design @ np.linalg.pinv(design)
    factor = critical_value**2 * (weights @ weights) / (N - 2)
    form = (np.outer(weights, weights) - factor * residual_projection) * np.outer(
        noise_std, noise_std
    )
    eigenvalues = np.linalg.eigvalsh(form)
    log_u, step = np.linspace(-12, 12, 121, retstep=True)
    terms = np.outer(np.exp(log_u), eigenvalues / np.abs(eigenvalues).max())
    integrand = np.sin(np.arctan(terms).sum(axis=1) / 2) * np.exp(-np.log1p(terms**2).sum(1) / 4)
    return float(0.5 - integrand.sum() * step / np.pi)


def _simulate_trials(
    x: Array,
    slope: float,
    noise_std: Array,
    rng: Generator,
    trial_count: int = 1000,
    critical_value: float = 2,
) -> tuple[float, Array]:
    slopes, errors = fit_slopes(x, slope * x + noise_std * rng.normal(size=(trial_count, len(x))))
    return float(np.mean(np.abs(slopes - slope) <= critical_value * errors)), slopes


simulate_coverage.reference(
    lambda x, slope, noise_std, rng: _simulate_trials(x, slope, noise_std, rng, MIN_TRIAL_COUNT)
)


@simulate_coverage.alternative
def _(x: Array, slope: float, noise_std: Array, rng: Generator) -> tuple[float, list[float]]:
    targets = rng.normal(slope * x, noise_std, size=(3000, len(x))).T
    (slopes, _), covariances = np.polyfit(x, targets, 1, cov=True)
    margins = 2 * np.sqrt(covariances[0, 0])
    return np.mean((slopes - margins < slope) & (slope < slopes + margins)), list(slopes)


@simulate_coverage.alternative
def _(x: Array, slope: float, noise_std: Array, rng: Generator) -> tuple[float, Array]:
    """The slope's error and its standard error depend on the noise alone."""
    deviations, errors = fit_slopes(x, (noise_std[:, None] * rng.normal(size=(len(x), 500))).T)
    return 1 - np.count_nonzero(deviations**2 > 4 * errors**2) / 500, slope + deviations


@simulate_coverage.cases
def _(rng: Generator) -> Iterator[Case]:
    # Two cases keep an answer that calls `fit` in a loop within the time limit.
    x = np.append(rng.uniform(1, 4, 19), rng.uniform(7, 9)).round(1)
    yield Case(x, number(rng), (0.1 * x**2).round(2), np.random.default_rng(rng.integers(2**32)))
    x, noise_std = np.arange(4) + rng.uniform(1, 1.5, 4).round(1), np.full(4, rng.integers(3, 6))
    yield Case(x, number(rng), 1.0 * noise_std, np.random.default_rng(rng.integers(2**32)))


@simulate_coverage.verify
def _(
    answer: tuple[float, Array], x: Array, slope: float, noise_std: Array, rng: Generator
) -> str | None:
    coverage, slopes = np.asarray(answer[0], float).item(), np.asarray(answer[1], float)
    if len(answer) != 2 or slopes.shape not in [(len(slopes),), (len(slopes), 1)]:
        return ""
    if not np.isfinite([coverage, *slopes.ravel()]).all():
        return ""
    if (trial_count := len(slopes)) < MIN_TRIAL_COUNT:
        return "too_few_trials"
    if np.ptp(slopes) < 1e-9:
        return "noise_drawn_once"

    def has_spread_of(candidate_std: Array) -> bool:
        ratio = slopes.std() / np.linalg.norm(_compute_slope_weights(x) * candidate_std)
        return bool(abs(ratio - 1) <= MAX_Z_SCORE / np.sqrt(2 * trial_count))

    def is_estimate_of(probability: float) -> bool:
        variance = probability * (1 - probability) / trial_count
        return bool(abs(coverage - probability) <= MAX_Z_SCORE * np.sqrt(variance) + 0.005)

    if not has_spread_of(noise_std):
        if has_spread_of(noise_std**2):
            return "variance_as_std"
        if has_spread_of(np.full(len(x), noise_std.mean())):
            return "constant_noise"
        return (
            f"Your fitted slopes have a standard deviation of {slopes.std():.3g}, which this noise "
            "does not produce. Does each trial keep `x`, draw each example's noise with its own "
            "`noise_std`, and fit both a slope and an intercept?"
        )
    if abs(slopes.mean() - slope) > MAX_Z_SCORE * slopes.std() / np.sqrt(trial_count):
        return f"Your fitted slopes average {slopes.mean():.3g}, but the true slope is {slope:g}."
    if is_estimate_of(exact_coverage := compute_exact_coverage(x, noise_std)):
        return None
    if coverage >= 1:
        return "always_covered" if coverage == 1 else "not_a_fraction"
    candidates = {
        "true_standard_error": 0.9545,  # the probability of a normal variable within ±2σ
        "one_standard_error": compute_exact_coverage(x, noise_std, 1),
        "failures_counted": 1 - exact_coverage,
    }
    closest_name = min(candidates, key=lambda name: abs(candidates[name] - coverage))
    if is_estimate_of(candidates[closest_name]):
        return closest_name
    return (
        f"Your fitted slopes are plausible, but a coverage of {coverage:.2f} is not. Does each "
        "trial compute the slope's standard error from its own residuals?"
    )


@simulate_coverage.summary
def _(answer: tuple[float, Array], *_: object) -> str:
    return f"a coverage of {np.asarray(answer[0]).item():.2f} in {len(answer[1])} trials"


def _make_with_coverage(
    get_coverage: Callable[[float, Array], float],
) -> Callable[..., tuple[float, Array]]:
    """`get_coverage` receives the correct coverage and each trial's error in the slope."""

    def simulate_intervals(
        x: Array, slope: float, noise_std: Array, rng: Generator
    ) -> tuple[float, Array]:
        coverage, slopes = _simulate_trials(x, slope, noise_std, rng)
        return get_coverage(coverage, slopes - slope), slopes

    return simulate_intervals


simulate_coverage.mistake(
    "too_few_trials",
    "There are too few trials for a standard error of 0.025. Solve 0.5 / √R ≤ 0.025 for R.",
    partial(_simulate_trials, trial_count=100),
)
simulate_coverage.mistake(
    "noise_drawn_once",
    "Every trial has the same fitted slope. Draw new noise in each trial, and do not seed a new "
    "generator inside the loop.",
    lambda x, slope, noise_std, rng: (
        (trial := _simulate_trials(x, slope, noise_std, rng, 1))[0],
        np.repeat(trial[1], MIN_TRIAL_COUNT),
    ),
)
simulate_coverage.mistake(
    "constant_noise",
    "The slopes vary as if every example had the average noise. Each has its own `noise_std`.",
    lambda x, slope, noise_std, rng: _simulate_trials(x, slope, noise_std.mean(), rng),
)
simulate_coverage.mistake(
    "variance_as_std",
    "The slopes vary as if `noise_std` were squared. `rng.normal` takes a standard deviation.",
    lambda x, slope, noise_std, rng: _simulate_trials(x, slope, noise_std**2, rng),
)
simulate_coverage.mistake(
    "one_standard_error",
    "That is the coverage of ± 1 standard error. The interval extends 2 to each side.",
    partial(_simulate_trials, critical_value=1),
)
simulate_coverage.mistake(
    "true_standard_error",
    "That is the coverage with the true standard error, from `noise_std` or from the spread of "
    "all the slopes. The analyst has one sample: use the formula on that trial's residuals.",
    _make_with_coverage(lambda _, errors: float(np.mean(np.abs(errors) <= 2 * errors.std()))),
)
simulate_coverage.mistake(
    "always_covered",
    "Every interval counts as a success. An interval always contains its own fitted slope: test "
    "whether it contains the true one, at both ends.",
    _make_with_coverage(lambda *_: 1.0),
)
simulate_coverage.mistake(
    "failures_counted",
    "That is the fraction of the intervals that exclude the true slope. Count those that contain "
    "it.",
    _make_with_coverage(lambda coverage, _: 1 - coverage),
)
simulate_coverage.mistake(
    "not_a_fraction",
    "The coverage is above 1. Return a fraction of the trials, and not a count or a percentage.",
    _make_with_coverage(lambda coverage, _: 100 * coverage),
)

prediction_standard_errors = lesson.exercise(
    "prediction_standard_errors",
    returns=("se_mean", "se_new"),
    forbids=INFERENCE_PACKAGES,
    hints=[
        "Compute the whole covariance matrix, as in `standard_errors`. `X_new` needs a column of "
        "ones too.",
        "For one row `x`, the variance of the mean is `x @ covariance @ x`. Add σ² to that "
        "variance for a new target, and take the square roots last.",
    ],
)


@prediction_standard_errors.reference
def compute_prediction_errors(X: Array, residuals: Array, X_new: Array) -> ArrayPair:
    rows = _prepend_ones(X_new)
    mean_variance = np.sum(rows @ _estimate_covariance(X, residuals) * rows, axis=1)
    return np.sqrt(mean_variance), np.sqrt(mean_variance + _estimate_noise_variance(X, residuals))


@prediction_standard_errors.alternative
def _(X: Array, residuals: Array, X_new: Array) -> ArrayPair:
    sigma = residuals.std(ddof=X.shape[1] + 1)
    norms = np.linalg.norm(_prepend_ones(X_new) @ np.linalg.pinv(_prepend_ones(X)), axis=1)
    return sigma * norms, sigma * np.hypot(norms, 1)


@prediction_standard_errors.cases
def _(rng: Generator) -> Iterator[Case]:
    for (N, D), M in zip(SHAPES, (4, 3, 2)):
        yield Case(*_generate_fit(rng, N, D), numbers(rng, M, D))


def _make_from_errors(
    combine: Callable[[Array, Array, float], ArrayPair],
) -> Callable[..., ArrayPair]:
    """`combine` receives the correct se_mean and se_new, and the estimate of σ."""
    return lambda X, residuals, X_new: combine(
        *compute_prediction_errors(X, residuals, X_new),
        _estimate_noise_variance(X, residuals) ** 0.5,
    )


prediction_standard_errors.mistake(
    "standard_deviations_added",
    "σ is added to `se_mean`. Independent errors add as variances: add the squares, then take "
    "the root.",
    _make_from_errors(lambda se_mean, _, sigma: (se_mean, se_mean + sigma)),
)
prediction_standard_errors.mistake(
    "noise_only",
    "`se_new` is σ alone. It must include the uncertainty of the fitted mean too.",
    _make_from_errors(lambda se_mean, _, sigma: (se_mean, np.full_like(se_mean, sigma))),
)
prediction_standard_errors.mistake(
    "variances",
    "Those are the variances. Take their square roots.",
    _make_from_errors(lambda se_mean, se_new, _: (se_mean**2, se_new**2)),
)
prediction_standard_errors.mistake(
    "divided_by_N",
    "The squared residuals are divided by N, which underestimates σ². Divide by N − D − 1.",
    lambda X, residuals, X_new: compute_prediction_errors(
        X, residuals * np.sqrt(1 - (X.shape[1] + 1) / len(X)), X_new
    ),
)
prediction_standard_errors.mistake(
    "covariances_ignored",
    "Only the diagonal of the covariance matrix is used. The parameters are correlated, so the "
    "whole matrix is needed.",
    lambda X, residuals, X_new: (
        se_mean := (_prepend_ones(X_new) ** 2 @ compute_standard_errors(X, residuals) ** 2) ** 0.5,
        (se_mean**2 + _estimate_noise_variance(X, residuals)) ** 0.5,
    ),
)

logistic_standard_errors = lesson.exercise(
    "logistic_standard_errors",
    forbids=INFERENCE_PACKAGES,
    hints=[
        "Add the column of ones. Each example contributes the outer product of its row with "
        "itself, times y(1 − y).",
        "Multiply each row by its y(1 − y), using `[:, None]`, and multiply by the transpose of "
        "the unweighted matrix. Then invert, and finish as in `standard_errors`.",
    ],
)


def _compute_weighted_errors(design: Array, weights: Array) -> Array:
    return _compute_root_diagonal(np.linalg.inv(design.T * weights @ design))


logistic_standard_errors.reference(
    lambda X, y: _compute_weighted_errors(_prepend_ones(X), y * (1 - y))
)


@logistic_standard_errors.alternative
def _(X: Array, y: Array) -> Array:
    root_weights: Array = np.sqrt(y - y**2)
    weighted_design: Array = root_weights[:, None] * _prepend_ones(X)
    pseudoinverse: Array = np.linalg.pinv(weighted_design)
    return np.asarray(np.linalg.norm(pseudoinverse, axis=1))


@logistic_standard_errors.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in SHAPES:
        X = numbers(rng, N, D)
        yield Case(X, sigmoid(X @ numbers(rng, D, scale=0.3) + number(rng) / 3))


logistic_standard_errors.mistake(
    "hessian_of_mean",
    "These are √N times too large. The negative log-likelihood is a sum over the examples, and "
    "not their mean.",
    lambda X, y: _compute_weighted_errors(_prepend_ones(X), y * (1 - y) / len(X)),
)
logistic_standard_errors.mistake(
    "weights_squared",
    "The factor y(1 − y) is applied twice. Weight only one of the two matrices in the product.",
    lambda X, y: _compute_weighted_errors(_prepend_ones(X), (y * (1 - y)) ** 2),
)
logistic_standard_errors.mistake(
    "weighted_by_y",
    "Each example is weighted by y. The variance of its target is y(1 − y).",
    lambda X, y: _compute_weighted_errors(_prepend_ones(X), y),
)
logistic_standard_errors.mistake(
    "no_column_of_ones",
    "There are D results, computed without the column of ones. Add it before you invert.",
    lambda X, y: _compute_weighted_errors(X, y * (1 - y)),
)
logistic_standard_errors.mistake(
    "variances",
    "Those are the variances. Take their square roots.",
    lambda X, y: _compute_weighted_errors(_prepend_ones(X), y * (1 - y)) ** 2,
)

lesson.choice(
    "ridge_coefficient_spread",
    right="d",
    a="The penalty shrinks the coefficients in every sample. What does that do to their average?",
    b="The penalty is the same in every sample, so it adds no randomness.",
    c="The noise is the same, but the penalty limits how far the coefficients can follow it.",
    d="This is the bias-variance trade-off. It helps prediction, but the formula for standard "
    "errors and its confidence intervals do not apply to a penalized fit.",
)

lesson.choice(
    "halved_standard_errors",
    right="c",
    a="A change of units would rescale each coefficient together with its standard error. These "
    "coefficients have not changed.",
    b="That would lower the RMSE and move the coefficients. Both are exactly as before.",
    c="The merge repeated every row four times. The fit is the same, but the formula assumes "
    "independent rows, so it divides the standard errors by about √4. Repeated measurements of "
    "one individual cause a milder form of this error.",
    d="A penalty would shrink the coefficients and raise the training RMSE. Neither has changed.",
)
