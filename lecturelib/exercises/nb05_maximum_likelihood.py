from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Formula, Lesson
from ..losses import AbsoluteError, Loss, SquaredError
from ..metrics import mean_absolute_error, rms_error
from ..model import fit
from .data import number, numbers, regression

lesson = Lesson("05_maximum_likelihood")

Density = Callable[[Array], Array]
Parameters = tuple[Array, float]

lesson.choice(
    "density_above_one",
    right="b",
    a="The formula is right. It is the area under a density that must be 1; what of its height?",
    b="A density is probability per unit of length. A strip 0.01 wide there holds a probability of "
    "about 0.04, and a narrow density must be tall to have an area of 1.",
    c="Any one exact value is a strip of no width. What area does that have?",
    d="A density does not count examples: it is the same whether we draw ten or a million.",
)


def _generate_likelihood_cases(rng: Generator) -> Iterator[Case]:
    def make_case(N: int, note: str = "", outlier_offset: float = 0) -> Case:
        y, t = numbers(rng, N), numbers(rng, N)
        t[-1] += outlier_offset
        return Case(y, t, round(float(rng.uniform(1.2, 1.9)), 2), note=note)

    yield from map(make_case, (4, 3, 17))
    yield make_case(1, "there is one example")
    yield make_case(1000, "there are 1,000 examples")
    yield make_case(3, "one target is very far from its prediction", outlier_offset=5000)


LOG_OF_PRODUCT_MESSAGE = (
    "The product of the densities underflows to 0 before you take its log. Add up logs instead."
)
LOG_OF_DENSITY_MESSAGE = (
    "The density of a far-off target underflows to 0 before you take its log. Simplify "
    "log(exp(...)) on paper, so that your code needs no `exp`."
)
MEAN_FOR_SUM_MESSAGE = (
    "That is the mean over the examples. The log of a product is the sum of the logs."
)
CONSTANT_ONCE_MESSAGE = "You added the log term once. Each of the N examples brings one."
CONSTANT_N_TIMES_MESSAGE = (
    "Your log term is counted N² times. Multiply it by N or put it in the sum, not both."
)
SUM_FIRST_MESSAGE = (
    "You added up the residuals first, so they cancel. Each example has a term of its own."
)
MISSING_NEGATION_MESSAGE = "That is the log-likelihood. Return its negative."


gaussian_nll = lesson.exercise(
    "gaussian_nll",
    forbids=(*FITTING, SquaredError),
    hints=[
        "Write one example's term first. It has two parts: one from the exponent, and one from the "
        "factor in front.",
        "`np.log` is the natural log. Both parts belong inside the sum over the examples.",
    ],
)


@gaussian_nll.reference
def _compute_gaussian_nll(y: Array, t: Array, sigma: float) -> float:
    return float(np.sum(((y - t) / sigma) ** 2 + np.log(2 * np.pi * sigma**2)) / 2)


def _compute_gaussian_density(r: Array, sigma: float) -> Array:
    return np.asarray(np.exp(-((r / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi)))


gaussian_nll.alternative(
    lambda y, t, sigma: (
        (t - y) @ (t - y) / 2 / sigma**2
        - len(t) * np.log(_compute_gaussian_density(0 * t[0], sigma))
    )
)
gaussian_nll.cases(_generate_likelihood_cases)
gaussian_nll.mistake(
    "log_of_product",
    LOG_OF_PRODUCT_MESSAGE,
    lambda y, t, sigma: -np.log(np.prod(_compute_gaussian_density(y - t, sigma))),
)
gaussian_nll.mistake(
    "log_of_density",
    LOG_OF_DENSITY_MESSAGE,
    lambda y, t, sigma: -np.sum(np.log(_compute_gaussian_density(y - t, sigma))),
)
gaussian_nll.mistake(
    "mean_for_sum",
    MEAN_FOR_SUM_MESSAGE,
    lambda y, t, sigma: _compute_gaussian_nll(y, t, sigma) / len(t),
)
gaussian_nll.mistake(
    "constant_once",
    CONSTANT_ONCE_MESSAGE,
    lambda y, t, sigma: np.sum((y - t) ** 2) / (2 * sigma**2) + np.log(2 * np.pi * sigma**2) / 2,
)
gaussian_nll.mistake(
    "no_constant",
    "You left out log(σ√(2π)). It does not move the best line, but it depends on σ.",
    lambda y, t, sigma: np.sum((y - t) ** 2) / (2 * sigma**2),
)
gaussian_nll.mistake(
    "times_variance",
    "You multiplied by σ²: `/ 2 * sigma**2` needs parentheses, `/ (2 * sigma**2)`.",
    lambda y, t, sigma: _compute_gaussian_nll(y * sigma**2, t * sigma**2, sigma),
)
gaussian_nll.mistake(
    "no_minus", MISSING_NEGATION_MESSAGE, lambda y, t, sigma: -_compute_gaussian_nll(y, t, sigma)
)


def _make_with_constant(constant: Callable[[float, int], float]) -> Callable[..., float]:
    """The correct squared term, plus constant(σ, N) for each example."""
    return lambda y, t, sigma: np.sum((y - t) ** 2 / (2 * sigma**2) + constant(sigma, len(t)))


gaussian_nll.mistake(
    "sigma_under_root",
    "Your log term has σ under the root. It is log(σ√(2π)), or ½ log(2πσ²).",
    _make_with_constant(lambda sigma, N: np.log(2 * np.pi * sigma) / 2),
)
gaussian_nll.mistake(
    "no_root",
    "Your log term has lost its square root. It is log(σ√(2π)).",
    _make_with_constant(lambda sigma, N: np.log(2 * np.pi * sigma)),
)
gaussian_nll.mistake(
    "constant_sign",
    "Your log term has the wrong sign: −log(1/a) is +log a.",
    _make_with_constant(lambda sigma, N: -np.log(2 * np.pi * sigma**2) / 2),
)
gaussian_nll.mistake(
    "no_half",
    "You divided the squared residuals by σ². The exponent has 2σ².",
    lambda y, t, sigma: _compute_gaussian_nll(y * 2**0.5, t * 2**0.5, sigma),
)
gaussian_nll.mistake(
    "sigma_not_squared",
    "You divided the squared residuals by 2σ. The exponent has 2σ².",
    lambda y, t, sigma: _compute_gaussian_nll(y * sigma**0.5, t * sigma**0.5, sigma),
)
gaussian_nll.mistake(
    "constant_N_times",
    CONSTANT_N_TIMES_MESSAGE,
    _make_with_constant(lambda sigma, N: N * np.log(2 * np.pi * sigma**2) / 2),
)
gaussian_nll.mistake(
    "sum_first",
    SUM_FIRST_MESSAGE,
    lambda y, t, sigma: np.sum(y - t) ** 2 / (2 * sigma**2) + _compute_gaussian_nll(t, t, sigma),
)
gaussian_nll.mistake(
    "no_two_pi",
    "The constant ½ log(2π) is missing from each term, as in PyTorch's `GaussianNLLLoss`. Keep it "
    "here.",
    _make_with_constant(lambda sigma, N: np.log(sigma)),
)
gaussian_nll.mistake(
    "pytorch_default",
    "That is PyTorch's `GaussianNLLLoss`: a mean, without the constant ½ log(2π). Return the sum, "
    "with the constant.",
    lambda y, t, sigma: np.mean((y - t) ** 2 / (2 * sigma**2) + np.log(sigma)),
)
gaussian_nll.mistake(
    "log_not_halved",
    "Your log term is log(2πσ²). It needs a ½ in front.",
    _make_with_constant(lambda sigma, N: np.log(2 * np.pi * sigma**2)),
)


likeliest_sigma = lesson.exercise(
    "likeliest_sigma",
    forbids=(rms_error,),
    hints=[
        "The likeliest weights do not depend on σ, so find them first, with `ll.fit`.",
        "Multiply the slope in step 1 by σ³, and solve for σ². You are asked for σ.",
    ],
)


def _compute_residuals(X: Array, t: Array, bias: bool = True) -> Array:
    return fit(X, t, bias=bias).predict(X) - t


@likeliest_sigma.reference
def _estimate_sigma(X: Array, t: Array) -> float:
    return float(np.sqrt(np.mean(_compute_residuals(X, t) ** 2)))


likeliest_sigma.alternative(lambda X, t: (2 * fit(X, t).cost) ** 0.5)


@likeliest_sigma.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(9, 2), (5, 1), (30, 4), (12, 3)]:
        yield Case(*regression(rng, N, D))


likeliest_sigma.mistake(
    "variance", "That is σ². Take its square root.", lambda X, t: _estimate_sigma(X, t) ** 2
)
likeliest_sigma.mistake(
    "spread_of_targets",
    "That is the spread of the targets about their mean. The noise is their spread about the fit.",
    lambda X, t: t.std(),
)
likeliest_sigma.mistake(
    "root_of_cost",
    "It is √2 times too small: the cost has a ½, and the formula for σ² has none.",
    lambda X, t: _estimate_sigma(X, t) / np.sqrt(2),
)
likeliest_sigma.mistake(
    "N_minus_one",
    "You divided by N − 1. Maximum likelihood divides by N.",
    lambda X, t: _compute_residuals(X, t).std(ddof=1),
)
likeliest_sigma.mistake(
    "sum_for_mean",
    "You summed the squared residuals. Take their mean, and then the root.",
    lambda X, t: np.linalg.norm(_compute_residuals(X, t)),
)
likeliest_sigma.mistake(
    "mean_size",
    "That is the MAE. Square, then average, then take the root.",
    lambda X, t: np.abs(_compute_residuals(X, t)).mean(),
)
likeliest_sigma.mistake(
    "no_bias",
    "Your fit goes through the origin. The model has a bias.",
    lambda X, t: np.sqrt(np.mean(_compute_residuals(X, t, bias=False) ** 2)),
)
likeliest_sigma.mistake(
    "bias_not_added",
    "Your predictions leave out the fitted bias. `model.predict(X)` includes it.",
    lambda X, t: np.sqrt(np.mean((X @ fit(X, t).w - t) ** 2)),
)
likeliest_sigma.mistake(
    "N_outside_root",
    "You divided by N after taking the root. The mean belongs under the root.",
    lambda X, t: _estimate_sigma(X, t) / np.sqrt(len(t)),
)
likeliest_sigma.mistake(
    "corrected",
    "You divided by N − D − 1, as statisticians do. Maximum likelihood divides by N.",
    lambda X, t: _compute_residuals(X, t).std(ddof=X.shape[1] + 1),
)
likeliest_sigma.mistake(
    "weights_only_correction",
    "You divide by N − D, to correct for the fitted weights. Maximum likelihood divides by N.",
    lambda X, t: np.sqrt(np.sum(_compute_residuals(X, t) ** 2) / (len(t) - X.shape[1])),
)
likeliest_sigma.mistake(
    "N_minus_two",
    "You divide by N − 2, as for the standard error of a line. Maximum likelihood divides by N.",
    lambda X, t: np.sqrt(np.sum(_compute_residuals(X, t) ** 2) / (len(t) - 2)),
)
likeliest_sigma.mistake(
    "spread_of_predictions",
    "That is the standard deviation of the predictions. Use the residuals.",
    lambda X, t: np.std(_compute_residuals(X, t) + t),
)


lesson.choice(
    "laplace_cost",
    right="c",
    a="The log undoes the exponential and leaves the exponent as it is. Is there a root in it?",
    b="This has no minimum: the higher the predictions, the lower it goes. Errors in either "
    "direction should add to the cost.",
    c="Minus the log of one density is |t − y|/β plus a constant. Summing, and dropping what does "
    "not depend on the weights, leaves the MAE.",
    d="Here residuals of +10 and −10 would cancel. Each example has a density, and a log, of its "
    "own.",
)


laplace_nll = lesson.exercise(
    "laplace_nll",
    forbids=(*FITTING, AbsoluteError, mean_absolute_error),
    hints=[
        "The log of a product is a sum, and the density is a product of 1/(2β) and an exponential.",
        "log(1/a) = −log a and log(exp(a)) = a. Change both signs, and sum over the examples.",
    ],
)


@laplace_nll.reference
def _compute_laplace_nll(y: Array, t: Array, s: float) -> float:
    return float(np.abs(y - t).sum() / s + len(t) * np.log(2 * s))


def _compute_laplace_density(r: Array, s: float) -> Array:
    return np.asarray(np.exp(-np.abs(r) / s) / (2 * s))


laplace_nll.alternative(lambda y, t, s: -sum(np.log(0.5 / s) - abs(r) / s for r in t - y))
laplace_nll.cases(_generate_likelihood_cases)
laplace_nll.mistake(
    "log_of_product",
    LOG_OF_PRODUCT_MESSAGE,
    lambda y, t, s: -np.log(np.prod(_compute_laplace_density(y - t, s))),
)
laplace_nll.mistake(
    "log_of_density",
    LOG_OF_DENSITY_MESSAGE,
    lambda y, t, s: -np.sum(np.log(_compute_laplace_density(y - t, s))),
)
laplace_nll.mistake(
    "mean_for_sum", MEAN_FOR_SUM_MESSAGE, lambda y, t, s: _compute_laplace_nll(y, t, s) / len(t)
)
laplace_nll.mistake(
    "constant_once", CONSTANT_ONCE_MESSAGE, lambda y, t, s: np.abs(y - t).sum() / s + np.log(2 * s)
)
laplace_nll.mistake(
    "no_constant",
    "You left out the term that comes from the factor 1/(2β).",
    lambda y, t, s: np.abs(y - t).sum() / s,
)
laplace_nll.mistake(
    "two_in_exponent",
    "You divided |y − t| by 2β. Only the factor in front has a 2.",
    lambda y, t, s: _compute_laplace_nll(y / 2, t / 2, s),
)
laplace_nll.mistake(
    "constant_sign",
    "Your log term has the wrong sign: −log(1/(2β)) is +log(2β).",
    lambda y, t, s: np.sum(np.abs(y - t) / s - np.log(2 * s)),
)
laplace_nll.mistake(
    "sum_first",
    SUM_FIRST_MESSAGE,
    lambda y, t, s: abs(np.sum(y - t)) / s + _compute_laplace_nll(t, t, s),
)
laplace_nll.mistake(
    "constant_N_times",
    CONSTANT_N_TIMES_MESSAGE,
    lambda y, t, s: np.sum(np.abs(y - t) / s + _compute_laplace_nll(t, t, s)),
)
laplace_nll.mistake(
    "signed",
    "Your residuals keep their signs. The density has their absolute values.",
    lambda y, t, s: np.sum(y - t) / s + _compute_laplace_nll(t, t, s),
)
laplace_nll.mistake(
    "not_scaled",
    "You did not divide |y − t| by the scale, `s`.",
    lambda y, t, s: _compute_laplace_nll(y * s, t * s, s),
)
laplace_nll.mistake(
    "no_two",
    "Your log term is log β. The factor in front is 1/(2β).",
    lambda y, t, s: _compute_laplace_nll(y, t, s) - len(t) * np.log(2),
)
laplace_nll.mistake(
    "squared_residuals",
    "The residuals are squared, as for Gaussian noise. The Laplace density has their absolute "
    "values.",
    lambda y, t, s: np.sum((y - t) ** 2 / s + np.log(2 * s)),
)
laplace_nll.mistake(
    "scale_as_deviation",
    "`s` is treated as the standard deviation, with β = s/√2. It is the scale β itself.",
    lambda y, t, s: _compute_laplace_nll(y, t, s / 2**0.5),
)
laplace_nll.mistake(
    "euclidean_norm",
    "You use the Euclidean length of the residuals. Add up their absolute values.",
    lambda y, t, s: np.linalg.norm(y - t) / s + len(t) * np.log(2 * s),
)
laplace_nll.mistake(
    "gaussian_constant",
    "Your log term is the Gaussian one, log(s√(2π)). For the Laplace density it is log(2s).",
    lambda y, t, s: np.sum(np.abs(y - t) / s + np.log(s * np.sqrt(2 * np.pi))),
)

Conclusion = tuple[str, float, float]

select_noise_model = lesson.exercise(
    "select_noise_model",
    points=3,
    returns=("winner", "gaussian", "laplace"),
    forbids=(),
    hints=[
        "A noise model has a line and a scale. Which examples may you learn them from, and which "
        "examples judge the result?",
        "The Laplace line is `ll.fit(..., loss=ll.AbsoluteError())`. Setting the derivative of its "
        "NLL to zero shows that the likeliest β is that line's training MAE.",
        "Evaluate `gaussian_nll` and `laplace_nll` on the validation set, and divide by its size.",
    ],
)
NLL_TOLERANCE = 0.04  # per example; allows scales that are corrected for the fitted parameters


def _select_model_name(gaussian: float, laplace: float) -> Conclusion:
    return "gaussian" if gaussian < laplace else "laplace", gaussian, laplace


def _make_comparison(
    laplace_loss: Callable[[], Loss] = AbsoluteError,
    estimate_scales: Callable[..., tuple[float, float]] = lambda rows, _: _estimate_scales(rows),
) -> Callable[..., Conclusion]:
    """`estimate_scales` maps both fits' training and validation residuals, each (2, n), to σ, β."""

    def compute_answer(X_train: Array, t_train: Array, X_val: Array, t_val: Array) -> Conclusion:
        models = [fit(X_train, t_train), fit(X_train, t_train, loss=laplace_loss())]
        training = np.array([model.predict(X_train) - t_train for model in models])
        validation = np.array([model.predict(X_val) - t_val for model in models])
        sigma, beta = estimate_scales(training, validation)
        return _select_model_name(
            np.mean(validation[0] ** 2) / (2 * sigma**2) + np.log(sigma * np.sqrt(2 * np.pi)),
            np.mean(np.abs(validation[1])) / beta + np.log(2 * beta),
        )

    return compute_answer


def _estimate_scales(residuals: Array, ddof: int = 0) -> tuple[float, float]:
    count = residuals.shape[1] - ddof
    return np.sqrt(np.sum(residuals[0] ** 2) / count), np.abs(residuals[1]).sum() / count


_select_noise_model = select_noise_model.reference(_make_comparison())
select_noise_model.alternative(
    _make_comparison(estimate_scales=lambda training, _: _estimate_scales(training, ddof=2))
)


@select_noise_model.alternative
def _(X: Array, t: Array, X_val: Array, t_val: Array) -> Conclusion:
    mean, std = X.mean(axis=0), X.std(axis=0)  # standardized features give the same predictions
    return _select_noise_model((X - mean) / std, t, (X_val - mean) / std, t_val)


@select_noise_model.cases
def _(rng: Generator) -> Iterator[Case]:
    def draw_noise(count: int, outlier_count: int) -> Array:
        """Return uniform noise, in which `outlier_count` entries are large and positive."""
        noise = rng.permutation(np.linspace(-1, 1, count))
        noise[:outlier_count] = rng.uniform(4, 5, outlier_count)
        return noise

    # The outliers separate the two fits. In the last case only the validation set has any, so the
    # training set favors the other model.
    for N, D, scale, training_outliers, validation_outliers in [
        (121, 1, 3.0, 12, 2),
        (131, 2, 0.4, 0, 0),
        (161, 1, 5.0, 0, 1),
    ]:
        N_val = 45
        X = rng.uniform(-2, 2, (N + N_val, D)).round(3)
        noise = np.append(draw_noise(N, training_outliers), draw_noise(N_val, validation_outliers))
        t = np.round(X @ numbers(rng, D) + number(rng) + scale * noise, 3)
        yield Case(X[:N], t[:N], X[N:], t[N:])


@select_noise_model.verify
def _(answer: Conclusion, *data: Array) -> str | None:
    selected_model, gaussian, laplace = answer
    if selected_model not in ("gaussian", "laplace"):
        return f'`winner` must be "gaussian" or "laplace", not {selected_model!r}.'
    _, *expected = _select_noise_model(*data)
    if not np.allclose([gaussian, laplace], expected, rtol=0, atol=NLL_TOLERANCE):
        return ""
    if selected_model != _select_model_name(gaussian, laplace)[0]:
        return "Your NLLs are right, but `winner` must be the model with the lower one."
    return None


select_noise_model.mistake(
    "training_nll",
    "Those are the NLLs of the training set. Compare the models on the validation set.",
    lambda X, t, X_val, t_val: _select_noise_model(X, t, X, t),
)
select_noise_model.mistake(
    "fitted_on_validation",
    "The models are fitted to the validation set, so it is no longer new to them.",
    lambda X, t, X_val, t_val: _select_noise_model(X_val, t_val, X_val, t_val),
)
select_noise_model.mistake(
    "scale_from_validation",
    "σ and β are estimated from the validation residuals, which is data leakage. They are "
    "parameters: estimate them on the training set.",
    _make_comparison(estimate_scales=lambda _, validation: _estimate_scales(validation)),
)
select_noise_model.mistake(
    "same_line",
    "Both models use the least-squares line, which is unfair to the Laplace model. Its likeliest "
    "line minimizes the MAE.",
    _make_comparison(laplace_loss=SquaredError),
)
select_noise_model.mistake(
    "unit_scales",
    "σ and β are both 1. Estimate each from its model's training residuals.",
    _make_comparison(estimate_scales=lambda *_: (1.0, 1.0)),
)
select_noise_model.mistake(
    "sigma_for_beta",
    "The Laplace model uses the Gaussian's σ as its scale. The likeliest β is its training MAE.",
    _make_comparison(estimate_scales=lambda training, _: (_estimate_scales(training)[0],) * 2),
)
select_noise_model.mistake(
    "sum_for_mean",
    "Those are sums over the validation set. Return the NLL per example.",
    lambda *data: _select_model_name(
        *(len(data[3]) * nll for nll in _select_noise_model(*data)[1:])
    ),
)


interval_probability = lesson.exercise(
    "interval_probability",
    hints=[
        "Find the width of one strip first. The first midpoint is half a width above `low`.",
        "`np.arange(strips)` counts the strips from 0. Turn those counts into midpoints, and add "
        "up height × width.",
    ],
)


def _evaluate_density(
    density: Density, low: float, high: float, strips: int, offset: float = 0.5
) -> Array:
    """The density in each subinterval, at the relative position `offset` (0.5 is the midpoint)."""
    return density(low + (np.arange(strips) + offset) * (high - low) / strips)


interval_probability.reference(
    lambda density, low, high, strips: (
        _evaluate_density(density, low, high, strips).mean() * (high - low)
    )
)


@interval_probability.alternative
def _(density: Density, low: float, high: float, strips: int) -> float:
    edges = np.linspace(low, high, strips + 1)
    return float(density((edges[:-1] + edges[1:]) / 2) @ np.diff(edges))


@interval_probability.cases
def _(rng: Generator) -> Iterator[Case]:
    narrow_density, wide_density = (
        "lambda r: np.exp(-r**2 / 2) / np.sqrt(2 * np.pi)",
        "lambda r: 1 / np.pi / (1 + r**2)",
    )
    for source, strips in [
        (narrow_density, 4),
        (wide_density, 3),
        (narrow_density, 50),
        (wide_density, 10),
        (narrow_density, 1),
    ]:
        low, high = np.round(rng.uniform([-0.9, 1.2], [-0.2, 2.5]), 2).tolist()
        yield Case(Formula(source), low, high, strips, note="there is one strip" * (strips == 1))


interval_probability.mistake(
    "heights_only",
    "You added up heights. A probability is an area: multiply by the strip's width.",
    lambda f, low, high, n: _evaluate_density(f, low, high, n).sum(),
)
interval_probability.mistake(
    "mean_height",
    "That is the mean height. Each strip is (high − low) / strips wide.",
    lambda f, low, high, n: _evaluate_density(f, low, high, n).mean(),
)
interval_probability.mistake(
    "left_edges",
    "You took each height at the strip's left edge. Take it half a width further on.",
    lambda f, low, high, n: _evaluate_density(f, low, high, n, 0).mean() * (high - low),
)
interval_probability.mistake(
    "right_edges",
    "You took each height at the strip's right edge. Take it at the midpoint.",
    lambda f, low, high, n: _evaluate_density(f, low, high, n, 1).mean() * (high - low),
)
interval_probability.mistake(
    "end_to_end",
    "Your points run from `low` to `high` themselves. The midpoints lie half a strip inside them.",
    lambda f, low, high, n: f(np.linspace(low, high, n)).mean() * (high - low),
)
interval_probability.mistake(
    "starts_at_zero",
    "Your strips start at 0. They should start at `low`.",
    lambda f, low, high, n: _evaluate_density(f, 0, high - low, n).mean() * (high - low),
)
interval_probability.mistake(
    "one_edge_short",
    "You have one strip too few: n strips have n + 1 edges.",
    lambda f, low, high, n: (
        _evaluate_density(f, low, high, n - 1).mean() * (high - low) if n > 1 else 0.0
    ),
)
interval_probability.mistake(
    "last_strip_missing",
    "The last strip is missing from your sum.",
    lambda f, low, high, n: _evaluate_density(f, low, high, n)[:-1].sum() * (high - low) / n,
)
interval_probability.mistake(
    "one_strip_over",
    "You add one strip too many, beyond `high`.",
    lambda f, low, high, n: (
        _evaluate_density(f, low, high + (high - low) / n, n + 1).sum() * (high - low) / n
    ),
)
interval_probability.mistake(
    "edges_averaged",
    "You averaged the heights at a strip's two edges. Take the one height at its midpoint.",
    lambda f, low, high, n: (
        np.mean([_evaluate_density(f, low, high, n, offset) for offset in (0, 1)]) * (high - low)
    ),
)
interval_probability.mistake(
    "points_for_strips",
    "That is the trapezoid rule on `strips` points. Use that many strips, each with the height at "
    "its midpoint.",
    lambda density, low, high, strips: np.trapezoid(
        density(x := np.linspace(low, high, strips)), x
    ),
)
interval_probability.mistake(
    "all_edges",
    "You add the heights at all the edges, one more than there are strips. Use the midpoints.",
    lambda density, low, high, strips: (
        density(np.linspace(low, high, strips + 1)).sum() * (high - low) / strips
    ),
)
interval_probability.mistake(
    "simpson",
    "That is Simpson's rule. Use only the height at each strip's midpoint.",
    lambda density, low, high, strips: (
        np.average(
            [
                _evaluate_density(density, low, high, strips, offset).mean()
                for offset in (0, 0.5, 1)
            ],
            weights=[1, 4, 1],
        )
        * (high - low)
    ),
)
interval_probability.mistake(
    "one_strip_right",
    "Every midpoint is one strip too far to the right. The first is half a width above `low`.",
    lambda density, low, high, strips: (
        _evaluate_density(density, low, high, strips, 1.5).mean() * (high - low)
    ),
)
interval_probability.mistake(
    "one_strip_left",
    "Every midpoint is one strip too far to the left. The first is half a width above `low`.",
    lambda density, low, high, strips: (
        _evaluate_density(density, low, high, strips, -0.5).mean() * (high - low)
    ),
)


waiting_time_loss = lesson.exercise(
    "waiting_time_loss",
    hints=[
        "The loss is minus the log of the density, which is a product of two factors.",
        "The factor in front depends on y this time, so its log is not a constant to be dropped.",
    ],
)
waiting_time_loss.reference(lambda y, t: t / y + np.log(y))
waiting_time_loss.alternative(lambda y, t: [-np.log(1 / a) + b / a for a, b in zip(y, t)])


@waiting_time_loss.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (3, 5, 12):
        yield Case(*np.round(rng.uniform(1.5, 9, (2, N)), 2))
    y = np.round(rng.uniform(1.5, 9, 2), 2)
    yield Case(y, np.array([0.0, 2.0]), note="there was no wait at all")
    yield Case(y, np.array([3.0, 20000.0]), note="one wait is far longer than predicted")


waiting_time_loss.mistake(
    "front_factor_dropped",
    "You dropped the factor 1/y, which depends on the prediction. Without it, predicting an "
    "endless wait would always be best.",
    lambda y, t: t / y,
)
waiting_time_loss.mistake(
    "log_sign",
    "The log term has the wrong sign: −log(1/y) is +log y.",
    lambda y, t: t / y - np.log(y),
)
waiting_time_loss.mistake("no_minus", MISSING_NEGATION_MESSAGE, lambda y, t: -t / y - np.log(y))
waiting_time_loss.mistake(
    "log_of_density", LOG_OF_DENSITY_MESSAGE, lambda y, t: -np.log(np.exp(-t / y) / y)
)
waiting_time_loss.mistake(
    "swapped", "You swapped the prediction `y` and the target `t`.", lambda y, t: y / t + np.log(t)
)
waiting_time_loss.mistake(
    "summed",
    "You added the losses up. Return one for each example.",
    lambda y, t: np.sum(t / y + np.log(y)),
)
waiting_time_loss.mistake(
    "exponent_sign",
    "The term t/y has the wrong sign: −log(exp(−t/y)) is +t/y.",
    lambda y, t: np.log(y) - t / y,
)
waiting_time_loss.mistake(
    "logs_multiplied",
    "You multiplied the two terms. The log of a product is the sum of the logs.",
    lambda y, t: np.log(y) * t / y,
)
waiting_time_loss.mistake(
    "front_factor_not_logged",
    "The factor 1/y needs its log too: only the exponential is undone by one.",
    lambda y, t: (t - 1) / y,
)
waiting_time_loss.mistake(
    "front_factor_kept",
    "You kept 1/y as a factor. Its log is a term of its own, to be added.",
    lambda y, t: t / y**2,
)
waiting_time_loss.mistake(
    "ratio_inverted",
    "Your ratio is inverted: the exponent has t/y.",
    lambda y, t: np.log(y) + y / t,
)
waiting_time_loss.mistake(
    "rate_for_mean",
    "`y` is treated as the rate λ, in λ·exp(−λt). It is the expected wait, so the rate is 1/y.",
    lambda y, t: t * y - np.log(y),
)
waiting_time_loss.mistake(
    "poisson_loss",
    "That is the Poisson loss, y − t·log y. Use the exponential density, (1/y)·exp(−t/y).",
    lambda y, t: y - t * np.log(y),
)
waiting_time_loss.mistake(
    "gamma_deviance",
    "Terms that depend only on `t` are subtracted, as in a deviance. Keep minus the log of the "
    "density as it is.",
    lambda y, t: t / y + np.log(y / t) - 1,
)
waiting_time_loss.mistake(
    "log_link",
    "`y` is treated as the log of the expected wait. It is the expected wait itself.",
    lambda y, t: y + t * np.exp(-y),
)


uneven_noise_fit = lesson.exercise(
    "uneven_noise_fit",
    points=3,
    returns=("w", "b"),
    forbids=(),
    hints=[
        "With the σ's known, the log terms are constants. What is left is half the sum of the "
        "squares of (y − t) / σ, each example with its own σ.",
        "Add the column of ones first. Then divide each row, and its target, by that example's σ, "
        "and hand the result to `np.linalg.lstsq`. `sigmas[:, None]` is a column.",
    ],
)


def _fit_scaled_rows(
    X: Array, t: Array, divisors: Array, *, scale_ones: bool = True, scale_targets: bool = True
) -> Parameters:
    """Least squares on rows divided by `divisors`. The flags exempt the bias column or t."""
    rows = np.column_stack([1 / divisors if scale_ones else np.ones(len(t)), X / divisors[:, None]])
    parameters = np.linalg.lstsq(rows, t / divisors if scale_targets else t)[0]
    return parameters[1:], parameters[0]


uneven_noise_fit.reference(lambda X, t, sigmas: _fit_scaled_rows(X, t, sigmas))


@uneven_noise_fit.alternative
def _(X: Array, t: Array, sigmas: Array) -> Parameters:
    A, weights = np.column_stack([X, np.ones(len(t))]), np.diag(sigmas**-2.0)
    parameters = np.linalg.solve(A.T @ weights @ A, A.T @ weights @ t)
    return parameters[:-1], parameters[-1]


@uneven_noise_fit.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(8, 2), (5, 1), (25, 4)]:
        yield Case(*regression(rng, N, D), np.round(rng.uniform(0.3, 3, N), 2))
    yield Case(*regression(rng, 7, 2), np.full(7, abs(number(rng))), note="the σ's are all equal")


uneven_noise_fit.mistake(
    "sigmas_ignored",
    "That is ordinary least squares, which trusts every example equally.",
    lambda X, t, sigmas: _fit_scaled_rows(X, t, np.ones(len(t))),
)
uneven_noise_fit.mistake(
    "ones_not_divided",
    "The bias is part of each residual, so the column of ones must be divided by σ too. "
    "(The bias that `ll.fit` adds for you is not.)",
    partial(_fit_scaled_rows, scale_ones=False),
)
uneven_noise_fit.mistake(
    "targets_not_divided",
    "You divided the rows by σ but not the targets. Divide both.",
    partial(_fit_scaled_rows, scale_targets=False),
)
uneven_noise_fit.mistake(
    "weights_too_strong",
    "Your squared residuals are weighted by 1/σ⁴. Least squares does the squaring: divide by σ.",
    lambda X, t, sigmas: _fit_scaled_rows(X, t, sigmas**2),
)
uneven_noise_fit.mistake(
    "weights_too_weak",
    "Your squared residuals are weighted by 1/σ. The Gaussian gives 1/σ².",
    lambda X, t, sigmas: _fit_scaled_rows(X, t, np.sqrt(sigmas)),
)
uneven_noise_fit.mistake(
    "noisy_count_more",
    "You multiplied by σ, so the noisiest examples count most. Divide.",
    lambda X, t, sigmas: _fit_scaled_rows(X, t, 1 / sigmas),
)


def _fit_with_rotated_parameters(X: Array, t: Array, sigmas: Array, shift: int) -> Parameters:
    """The correct parameters rotated by `shift`, so the bias is read from the wrong index."""
    parameters = np.roll(np.append(*_fit_scaled_rows(X, t, sigmas)), shift)
    return parameters[:-1], parameters[-1]


BIAS_INDEX_MESSAGE = (
    "The numbers are right, but misplaced. The bias is the weight of your column of ones."
)
uneven_noise_fit.mistake(
    "bias_read_last", BIAS_INDEX_MESSAGE, partial(_fit_with_rotated_parameters, shift=1)
)
uneven_noise_fit.mistake(
    "bias_read_first", BIAS_INDEX_MESSAGE, partial(_fit_with_rotated_parameters, shift=-1)
)


@uneven_noise_fit.mistake(
    "second_bias",
    "Your fit has a second bias, beside the weight of the divided ones. `ll.fit` adds one unless "
    "you pass `bias=False`.",
)
def _(X: Array, t: Array, sigmas: Array) -> Parameters:
    weights = fit(np.column_stack([1 / sigmas, X / sigmas[:, None]]), t / sigmas).w
    return weights[1:], weights[0]


uneven_noise_fit.mistake(
    "weighted_by_sigma",
    "Your squared residuals are weighted by σ, so the noisiest examples count most. The Gaussian "
    "gives 1/σ².",
    lambda X, t, sigmas: _fit_scaled_rows(X, t, sigmas**-0.5),
)
uneven_noise_fit.mistake(
    "unweighted_bias",
    "`b` comes from the plain means. The means must be weighted by 1/σ² too.",
    lambda X, t, sigmas: (w := _fit_scaled_rows(X, t, sigmas)[0], np.mean(t - X @ w)),
)
uneven_noise_fit.mistake(
    "unweighted_centering",
    "The data are centered on plain means. Use means weighted by 1/σ², or a column of ones.",
    lambda X, t, sigmas: (
        w := np.linalg.lstsq((X - X.mean(axis=0)) / sigmas[:, None], (t - t.mean()) / sigmas)[0],
        np.mean(t - X @ w),
    ),
)


lesson.choice(
    "sigma_without_end",
    right="c",
    a="The log of a density that has underflowed is infinite. Are any of these numbers?",
    b="They would raise the best σ, but it would still be finite. Does this column ever turn?",
    c="That factor gives the term N log σ, which penalizes a wide density. It can be dropped when "
    "choosing a line, but not when choosing σ. Without it the NLL just fades to 0.",
    d="The true σ is 2. Could the likeliest value be above 128?",
)


lesson.choice(
    "sigma_of_a_wrong_model",
    right="a",
    a="The residuals hold all that the model cannot explain, so the curvature that a line cannot "
    "follow is "
    "counted as noise. The estimate is the true σ only if the model is right.",
    b="That would be so if the model could follow the curve. Do more examples let a line bend?",
    c="The variance is how much the fit changes between training sets. How much is that, with a "
    "million examples in each?",
    d="The noise averages out of the weights. But each target keeps its own, and so does each "
    "residual.",
)


lesson.number(
    "likeliest_laplace_scale",
    3,
    "The slope along β is −Σ|y − t|/β² + N/β, which is zero at the MAE: (1 + 0 + 2 + 9) / 4.",
    rtol=0.01,
    wrong={
        4.64: "That is the RMSE, which is the likeliest σ for a Gaussian.",
        12: "That is the sum of the sizes. The log term appears N times, once for each example.",
        2.5: "That is the mean of the signed residuals. The density depends on their sizes.",
        1.5: "That is the median size, or half the mean. The slope of log 2β is 1/β: check yours.",
        6: "The slope of log 2β is 1/β, not 1/(2β), because log 2β = log 2 + log β.",
    },
)


lesson.number(
    "lambda_from_a_prior",
    0.32,
    "Multiplying by σ²/N gives λ = σ² / (N × the prior's variance) = 4 / (50 × 0.25). More noise, "
    "fewer examples or a narrower prior all call for a stronger penalty.",
    wrong={
        16: "That is λ for a summed loss. Our cost takes the mean over the 50 examples.",
        0.08: "Both σ and the prior's width enter as squares.",
        0.16: "The penalty is λ/2 times the squared length, so its ½ matches the Gaussian's.",
        0.64: "Both terms have a ½, and so do the loss and the penalty. No 2 is left over.",
        0.00125: "The ratio is upside down. Should a narrower prior raise λ, or lower it?",
    },
)


lesson.choice(
    "wrong_sigma",
    right="a",
    a="σ stretches the negative log-likelihood and shifts it, and neither moves its lowest point. "
    "Your friend will, though, expect residuals ten times the size of yours.",
    b="That would be so if σ were a penalty on w. Does any term shrink w towards 0?",
    c="All the squared residuals are divided by the same 2σ², so none gains on another.",
    d="The densities get wider, but for any finite σ a smaller squared error is still more likely.",
)


lesson.written("two_kinds_of_outlier")


lesson.added_later("sigma_without_end", "sigma_of_a_wrong_model", "lambda_from_a_prior")
lesson.added_later("select_noise_model")
