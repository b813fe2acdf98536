from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import Case, Formula, Lesson
from ..experiments import bias_variance
from ..features import Polynomial
from ..model import fit
from .data import SHAPES, number, numbers

lesson = Lesson("04_bias_variance")

FloatPair = tuple[float, float]

expectation_and_variance = lesson.exercise(
    "expectation_and_variance",
    returns=("expectation", "variance"),
    hints=[
        "`np.mean` treats all the values as equally likely. Here each has a weight of its own.",
        "Find the expectation first. The variance is the same kind of weighted sum, taken over the "
        "squared distances from the expectation.",
    ],
)


@expectation_and_variance.reference
def _compute_moments(values: Array, probabilities: Array) -> FloatPair:
    expectation = float(np.average(values, weights=probabilities))
    return expectation, float(np.average((values - expectation) ** 2, weights=probabilities))


expectation_and_variance.alternative(lambda v, p: (sum(p * v), sum(p * v**2) - sum(p * v) ** 2))


@expectation_and_variance.cases
def _(rng: Generator) -> Iterator[Case]:
    for K in (3, 2, 6, 9):
        percentages = 1 + rng.multinomial(100 - K, rng.dirichlet(np.ones(K)))
        yield Case(numbers(rng, K), percentages / 100)
    yield Case(numbers(rng, 1), np.ones(1), note="only one value is possible")


expectation_and_variance.mistake(
    "equally_likely",
    "You treated the values as equally likely. Weight each by its probability.",
    lambda v, p: (v.mean(), v.var()),
)
expectation_and_variance.mistake(
    "divided_again",
    "You divided by the number of values. The probabilities already add up to 1, so just sum.",
    lambda v, p: (np.mean(p * v), np.mean(p * (v - np.mean(p * v)) ** 2)),
)
expectation_and_variance.mistake(
    "standard_deviation",
    "Your second number is the standard deviation. Leave out the square root.",
    lambda v, p: (p @ v, np.sqrt(_compute_moments(v, p)[1])),
)
expectation_and_variance.mistake(
    "not_centred",
    "Your variance is the expected square. Subtract the expectation before squaring.",
    lambda v, p: (p @ v, p @ v**2),
)
expectation_and_variance.mistake(
    "unweighted_variance",
    "The squared distances need weighting by the probabilities too.",
    lambda v, p: (p @ v, np.mean((v - p @ v) ** 2)),
)
expectation_and_variance.mistake(
    "probabilities_squared",
    "You squared the probabilities as well. Square only the distances.",
    lambda v, p: (p @ v, np.sum((p * (v - p @ v)) ** 2)),
)
expectation_and_variance.mistake(
    "plain_centre",
    "Your distances are measured from the plain mean. Measure them from the expectation.",
    lambda v, p: (p @ v, p @ (v - v.mean()) ** 2),
)
expectation_and_variance.mistake(
    "weighted_first",
    "You weighted each value before subtracting. Weight its squared distance instead.",
    lambda v, p: (p @ v, np.sum((p * v - p @ v) ** 2)),
)
expectation_and_variance.mistake(
    "distances_not_squared",
    "Your variance is 0: distances above and below cancel unless each is squared first.",
    lambda v, p: (p @ v, 0.0),
)
expectation_and_variance.mistake(
    "mean_not_squared",
    "Your variance is E[x²] − E[x]. The expectation must be squared too.",
    lambda values, probabilities: (
        mean := probabilities @ values,
        probabilities @ values**2 - mean,
    ),
)
expectation_and_variance.mistake(
    "absolute_deviation",
    "That is the mean absolute deviation. The variance squares the distances.",
    lambda values, probabilities: (
        mean := probabilities @ values,
        probabilities @ np.abs(values - mean),
    ),
)
expectation_and_variance.mistake(
    "reliability_correction",
    "Your variance has a small-sample correction, as `np.cov` applies by default. The variance of "
    "a distribution has none.",
    lambda values, probabilities: (
        probabilities @ values,
        _compute_moments(values, probabilities)[1] / (1 - probabilities @ probabilities),
    ),
)
expectation_and_variance.mistake(
    "running_mean",
    "Your distances are measured from a partial sum. Finish the expectation first, then compute "
    "the variance in a second pass.",
    lambda values, probabilities: (
        probabilities @ values,
        probabilities @ (values - np.cumsum(probabilities * values)) ** 2,
    ),
)


lesson.number(
    "scales_squared_error",
    13,
    "The average reading is off by 3, and the variance is 2², so 9 + 4. Repeating the weighing and "
    "averaging would shrink the 4, but never the 9.",
    wrong={
        9: "That is the squared error of the average reading. Single readings scatter about it.",
        4: "That is the variance alone. The readings scatter about 103 g, which is itself wrong.",
        11: "2 g is the standard deviation. The identity needs the variance.",
        25: "The offset and the scatter are squared separately, and then added.",
        5: "Both numbers are in grams, and a squared error is in squared grams.",
        7: "The offset of 3 g must be squared too.",
    },
)

lesson.choice(
    "which_bias",
    right="c",
    a="b is a parameter of one fit. If h(x) = 3x + 5, is anything wrong with finding b = 5?",
    b="That may be so by luck. Bias describes the average of the fits to many training sets.",
    c="The bias compares the average fit with h, and the parameter b is only an intercept. If h is "
    "a line, least squares has no bias, whatever its b; if h bends, every line is off somewhere.",
    d="b is one number from one training set. It cannot say how much the fits differ.",
)

lesson.choice(
    "variance_of_an_interpolant",
    right="a",
    a="The prediction there is the noisy target itself, so it varies exactly as the target does. A "
    "fit with no training error has averaged none of the noise away.",
    b="Each fit matches its own target. Are the targets the same from one fit to the next?",
    c="That is so for degree 0, which predicts the mean. What does degree 9 predict at an example?",
    d="That is true between the examples near the two ends. But what does the curve predict at an "
    "example?",
)


def _generate_predictions(rng: Generator) -> Iterator[tuple[Array, Array, str]]:
    """Predictions Y (F, P), the true function's values h (P,) and a case note."""
    edge_case_notes = {(1, 4): "there is one fit", (6, 1): "there is one test input"}
    for F, P in [*SHAPES, *edge_case_notes]:
        h = numbers(rng, P)
        Y = np.round(h + numbers(rng, P, scale=1) + numbers(rng, F, P, scale=1), 2)
        yield Y, h, edge_case_notes.get((F, P), "")


squared_bias = lesson.exercise(
    "squared_bias",
    hints=[
        "First find the average fit, which has one value for each test input: shape (P,).",
        "Subtract the truth from the average fit, square, and only then average over the inputs.",
    ],
)


@squared_bias.reference
def _compute_squared_bias(Y: Array, h: Array) -> float:
    return float(np.mean((Y.mean(axis=0) - h) ** 2))


squared_bias.alternative(lambda Y, h: np.linalg.norm(sum(Y - h) / len(Y)) ** 2 / len(h))
squared_bias.cases(lambda rng: (Case(Y, h, note=note) for Y, h, note in _generate_predictions(rng)))
squared_bias.mistake(
    "each_fit",
    "That is the squared error of the single fits, which includes their variance. Average the "
    "fits before you square.",
    lambda Y, h: np.mean((Y - h) ** 2),
)
squared_bias.mistake(
    "squared_last",
    "You averaged over the inputs before squaring, so too high here cancels too low there.",
    lambda Y, h: np.mean(Y - h) ** 2,
)
squared_bias.mistake(
    "one_number_for_all_fits",
    "You averaged all of `Y` into one number. The average fit has a value at each test input.",
    lambda Y, h: np.mean((Y.mean() - h) ** 2),
)
squared_bias.mistake(
    "wrong_axis",
    "You averaged along each fit. Average across the fits, which are the rows of `Y`.",
    lambda Y, h: np.mean((Y.mean(axis=1) - h) ** 2),
)
squared_bias.mistake(
    "sum_for_mean",
    "You summed over the test inputs. Take their mean.",
    lambda Y, h: len(h) * _compute_squared_bias(Y, h),
)
squared_bias.mistake(
    "with_half",
    "It is half what it should be: this notebook's error has no ½.",
    lambda Y, h: _compute_squared_bias(Y, h) / 2,
)
squared_bias.mistake(
    "divided_by_L",
    "You divided the sum over the test inputs by the number of fits. It has P terms.",
    lambda Y, h: _compute_squared_bias(Y, h) * len(h) / len(Y),
)
squared_bias.mistake(
    "fits_summed",
    "You added up the fits. The average fit is that sum divided by their number.",
    lambda Y, h: np.mean((Y.sum(axis=0) - h) ** 2),
)
squared_bias.mistake(
    "not_squared",
    "The differences are not squared, so too high here cancels too low there.",
    lambda Y, h: np.mean(Y - h),
)
squared_bias.mistake(
    "median_fit",
    "You use the median fit. Bias is measured from the mean fit.",
    lambda Y, h: np.mean((np.median(Y, axis=0) - h) ** 2),
)
squared_bias.mistake(
    "absolute_bias",
    "That is the mean absolute bias. Square the differences.",
    lambda Y, h: np.mean(np.abs(Y.mean(axis=0) - h)),
)
squared_bias.mistake(
    "first_fit",
    "That is the error of the first fit alone. Average all the fits first.",
    lambda Y, h: np.mean((Y[0] - h) ** 2),
)


prediction_variance = lesson.exercise(
    "prediction_variance",
    hints=[
        "Each column of `Y` holds the predictions at one test input. How much do they scatter?",
        "Subtracting the average fit, of shape (P,), from `Y` subtracts it from every row.",
    ],
)


@prediction_variance.reference
def _compute_variance(Y: Array) -> float:
    return float(Y.var(axis=0).mean())


prediction_variance.alternative(lambda Y: np.mean(Y**2) - np.mean(Y.mean(axis=0) ** 2))
prediction_variance.cases(
    lambda rng: (Case(Y, note=note) for Y, _, note in _generate_predictions(rng))
)

POOLED_VARIANCE_MESSAGE = (
    "You measured the scatter about one overall mean, which counts the curve's own ups and downs. "
    "Measure it about the average fit, at each test input."
)
DDOF_MESSAGE = "You divide by one less than the number of fits. Our variance is a plain mean."

prediction_variance.mistake("pooled", POOLED_VARIANCE_MESSAGE, lambda Y: Y.var())
prediction_variance.mistake(
    "wrong_axis",
    "That is how much each fit varies along x. We want how much the fits differ at the same x.",
    lambda Y: Y.var(axis=1).mean(),
)
prediction_variance.mistake(
    "row_means",
    "You paired `Y` with one number for each fit. The average fit has one for each test input: "
    "average across the rows, with `axis=0`.",
    lambda Y: np.mean((Y - Y.mean(axis=1)) ** 2),
)
prediction_variance.mistake(
    "axis_on_outer_mean",
    "You still subtract one overall mean. It is that inner mean which needs `axis=0`; the outer "
    "one averages everything.",
    lambda Y: np.mean((Y - Y.mean()) ** 2, axis=0),
)
prediction_variance.mistake(
    "not_averaged",
    "Those are the variances at each test input. Return their mean.",
    lambda Y: Y.var(axis=0),
)
prediction_variance.mistake("L_minus_one", DDOF_MESSAGE, lambda Y: Y.var(axis=0, ddof=1).mean())
prediction_variance.mistake(
    "standard_deviation",
    "You averaged standard deviations. A variance has no square root.",
    lambda Y: Y.std(axis=0).mean(),
)
prediction_variance.mistake(
    "sum_over_inputs",
    "You summed over the test inputs. Take their mean.",
    lambda Y: Y.var(axis=0).sum(),
)
prediction_variance.mistake(
    "variance_of_average",
    "That is how the average fit varies along x, not how the fits differ.",
    lambda Y: Y.mean(axis=0).var(),
)
prediction_variance.mistake(
    "sum_over_fits",
    "You summed over the fits. Take their mean.",
    lambda Y: len(Y) * _compute_variance(Y),
)
prediction_variance.mistake(
    "sum_over_both",
    "You summed the squared distances. Take their mean, over fits and inputs.",
    lambda Y: Y.size * _compute_variance(Y),
)
prediction_variance.mistake(
    "always_zero",
    "You always get 0. Distances from the average fit cancel: square each before you average.",
    lambda Y: 0.0,
)
prediction_variance.mistake(
    "squared_mean_deviation",
    "You average the standard deviations and then square. Average the variances.",
    lambda Y: Y.std(axis=0).mean() ** 2,
)


def _compute_mean_squared_error(Y: Array, T: Array) -> float:
    return float(np.mean((Y - T) ** 2))


lesson.choice(
    "study_with_no_variance",
    right="d",
    a="A strong penalty would flatten the curve. Is this one flat?",
    b="Even two fits to different noise would differ. How many curves can you see?",
    c="So do ours, and our fits vary. What else makes a training set?",
    d="The same seed gives the same training set 20 times. The oscillations are then in the "
    "average fit "
    "too, so what is really variance gets counted as bias².",
)

lesson.choice(
    "more_data_same_lambda",
    right="d",
    a="The noise belongs to the new target. It is irreducible: no amount of training data can "
    "predict it.",
    b="The cost is a mean, so the penalty has the same effect with 400 examples as with 100.",
    c="One of the three is a property of the new target alone. Can training data change that one?",
    d="More examples average out more of the noise in the training set. The bias from the penalty "
    "and the irreducible error are as they were.",
)

Learner = Callable[[Array], Array]
Conclusion = tuple[str, float, float]

find_dominant_term = lesson.exercise(
    "find_dominant_term",
    points=3,
    returns=("term", "bias_squared", "variance"),
    forbids=(),
    hints=[
        "Both terms are averages over training sets. How do you make one from `h`, `sigma` and "
        "`rng`? What goes wrong if you make only a few?",
        "Call `learner` on a few hundred noisy copies of `h`, and stack the results as the rows of "
        "`Y`. Your `squared_bias` and `prediction_variance` do the rest.",
    ],
)
TERM_TOLERANCE = 0.15  # a fraction of bias² + variance
VERIFIER_SET_COUNT = 400  # training sets in the simulation that gives the expected terms


def _get_dominant_term_name(bias_squared: float, variance: float) -> Conclusion:
    return "bias" if bias_squared > variance else "variance", bias_squared, variance


def _simulate_predictions(
    learner: Learner, h: Array, sigma: float, rng: Generator, count: int = 100
) -> Array:
    return np.array([learner(t) for t in h + rng.normal(scale=sigma, size=(count, len(h)))])


def _summarize_predictions(Y: Array, h: Array) -> Conclusion:
    return _get_dominant_term_name(np.mean((Y.mean(axis=0) - h) ** 2), Y.var(axis=0).mean())


@find_dominant_term.reference
def _find_dominant_term(learner: Learner, h: Array, sigma: float, rng: Generator) -> Conclusion:
    return _summarize_predictions(_simulate_predictions(learner, h, sigma, rng, 200), h)


@find_dominant_term.alternative
def _(learner: Learner, h: Array, sigma: float, rng: Generator) -> Conclusion:
    # The difference of two independent fits has twice the variance of one.
    first_predictions, second_predictions = (
        _simulate_predictions(learner, h, sigma, rng) for _ in range(2)
    )
    return _get_dominant_term_name(
        np.mean((first_predictions - h) * (second_predictions - h)),
        np.mean((first_predictions - second_predictions) ** 2) / 2,
    )


@find_dominant_term.alternative
def _(learner: Learner, h: Array, sigma: float, rng: Generator) -> Conclusion:
    # The test MSE is bias² + variance + σ².
    Y = _simulate_predictions(learner, h, sigma, rng, 400)
    test_mse = np.mean((Y - h - rng.normal(scale=sigma, size=Y.shape)) ** 2)
    variance = Y.var(axis=0, ddof=1).mean()
    return _get_dominant_term_name(test_mse - variance - sigma**2, variance)


@find_dominant_term.cases
def _(rng: Generator) -> Iterator[Case]:
    # Each learner shrinks the targets toward their mean. With this many inputs, the tolerance is
    # over 5 standard errors at 50 training sets.
    for P, shrinkage, sigma, bias_ratio in [
        (120, 0.3, 0.5, 3),
        (150, 0.1, 2.0, 0.1),
        (130, 0.4, 0.3, 0.5),
    ]:
        curve = np.sin(np.linspace(0, rng.uniform(5, 9), P))
        amplitude = np.sqrt(bias_ratio) * (1 - shrinkage) * sigma / (shrinkage * curve.std())
        learner = Formula(f"lambda t: t + {shrinkage} * (np.mean(t) - t)")
        h = np.round(amplitude * curve + number(rng), 2)
        yield Case(learner, h, sigma, np.random.default_rng(rng.integers(2**32)))
    # This learner is not linear in the targets, so its average fit differs from `learner(h)`.
    h = np.round(rng.uniform(0, 0.2, 140), 2)
    learner = Formula("lambda t: np.maximum(t, 0)")
    yield Case(learner, h, 1.5, np.random.default_rng(rng.integers(2**32)))


@find_dominant_term.verify
def _(answer: Conclusion, learner: Learner, h: Array, sigma: float, rng: Generator) -> str | None:
    term, bias_squared, variance = answer
    if term not in ("bias", "variance"):
        return f'`term` must be "bias" or "variance", not {term!r}.'
    expected_term, expected_bias, expected_variance = _summarize_predictions(
        _simulate_predictions(learner, h, sigma, np.random.default_rng(0), VERIFIER_SET_COUNT), h
    )
    is_noise_free_bias = np.isclose(bias_squared, np.mean((learner(h) - h) ** 2))
    total = expected_bias + expected_variance
    bias_error = (bias_squared - expected_bias) / total
    variance_error = (variance - expected_variance) / total
    if abs(bias_error) <= TERM_TOLERANCE and abs(variance_error) <= TERM_TOLERANCE:
        return None if term == expected_term else "`term` must name the larger of your estimates."
    if variance < 1e-9 * total:
        return "no_noise" if is_noise_free_bias else "same_noise"
    if is_noise_free_bias and abs(bias_error) > TERM_TOLERANCE:
        return "noise_free_fit_for_average"
    if abs(variance_error) <= TERM_TOLERANCE and np.isclose(bias_squared, total, rtol=0.1):
        return "error_for_bias"
    if variance_error < 0 < bias_error and abs(bias_error + variance_error) < TERM_TOLERANCE:
        return "too_few_repetitions"
    return (
        f"Your estimates are bias² = {bias_squared:.3g} and variance = {variance:.3g}. A "
        f"simulation of {VERIFIER_SET_COUNT} training sets gives {expected_bias:.3g} and "
        f"{expected_variance:.3g}."
    )


find_dominant_term.mistake(
    "too_few_repetitions",
    "Part of the variance is counted as bias². The average of F fits keeps 1/F of their variance, "
    "so simulate many more training sets.",
    lambda learner, h, sigma, rng: _summarize_predictions(
        _simulate_predictions(learner, h, sigma, rng, 3), h
    ),
)
find_dominant_term.mistake(
    "same_noise",
    "Your variance is 0, as if there were one training set. Draw new noise for every fit.",
    lambda learner, h, sigma, rng: _summarize_predictions(
        _simulate_predictions(learner, h, sigma, rng, 1), h
    ),
)
find_dominant_term.mistake(
    "no_noise",
    "Your variance is 0, as if the learner were given `h` itself. Add noise to the targets.",
    lambda learner, h, sigma, rng: _summarize_predictions(learner(h)[None], h),
)
find_dominant_term.mistake(
    "variance_for_sigma",
    "The noise has the standard deviation σ². The `scale` of `rng.normal` is σ itself.",
    lambda learner, h, sigma, rng: _find_dominant_term(learner, h, sigma**2, rng),
)


@find_dominant_term.mistake(
    "error_for_bias",
    "Your bias² is the error of the single fits, which includes their variance. Average the fits "
    "before you square.",
)
def _(learner: Learner, h: Array, sigma: float, rng: Generator) -> Conclusion:
    Y = _simulate_predictions(learner, h, sigma, rng)
    return _get_dominant_term_name(np.mean((Y - h) ** 2), Y.var(axis=0).mean())


@find_dominant_term.mistake(
    "noise_free_fit_for_average",
    "Your bias² is that of one fit to the noise-free targets `h`. That equals the average fit only "
    "if the learner is linear in the targets. Average the fits to many noisy training sets.",
)
def _(learner: Learner, h: Array, sigma: float, rng: Generator) -> Conclusion:
    Y = _simulate_predictions(learner, h, sigma, rng)
    return _get_dominant_term_name(np.mean((learner(h) - h) ** 2), Y.var(axis=0).mean())


lesson.written("bias_or_variance")

shrunk_mean_terms = lesson.exercise(
    "shrunk_mean_terms",
    returns=("bias_squared", "variance", "noise"),
    hints=[
        "Each target has expectation h and variance σ². What do rules 1 and 3 say about the sum of "
        "N of them?",
        "y is that sum times c/N. Rule 1 gives E[y], which you compare with h, and rule 2 gives "
        "Var[y]. The noise belongs to the new target, and has nothing to do with c or N.",
    ],
)
shrunk_mean_terms.reference(
    lambda c, h, sigma, N: (((1 - c) * h) ** 2, (c * sigma) ** 2 / N, sigma**2)
)
shrunk_mean_terms.alternative(
    lambda c, h, sigma, N: [(c * h - h) ** 2, (c / N) ** 2 * N * sigma**2, sigma * sigma]
)


@shrunk_mean_terms.cases
def _(rng: Generator) -> Iterator[Case]:
    for c, N in [(0.8, 4), (0.3, 10), (0.65, 3)]:
        yield Case(c, number(rng), abs(number(rng)), N)
    yield Case(1.0, number(rng), abs(number(rng)), 5, note="there is no shrinking")
    yield Case(0.0, number(rng), abs(number(rng)), 2, note="the prediction is always 0")


shrunk_mean_terms.mistake(
    "bias_not_squared",
    "Your first term is the bias itself. Square it.",
    lambda c, h, sigma, N: (c * h - h, (c * sigma) ** 2 / N, sigma**2),
)
shrunk_mean_terms.mistake(
    "c_not_squared",
    "Multiplying a quantity by c multiplies its variance by c², not by c.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, c * sigma**2 / N, sigma**2),
)
shrunk_mean_terms.mistake(
    "one_target",
    "Your variance is that of c times one target. A mean of N targets varies less.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, (c * sigma) ** 2, sigma**2),
)
shrunk_mean_terms.mistake(
    "N_squared",
    "Your variance is N times too small: the sum of N targets has variance Nσ².",
    lambda c, h, sigma, N: ((c * h - h) ** 2, (c * sigma / N) ** 2, sigma**2),
)
shrunk_mean_terms.mistake(
    "variance_not_shrunk",
    "That is the variance of the plain mean. The factor c changes it too.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, sigma**2 / N, sigma**2),
)
shrunk_mean_terms.mistake(
    "noise_not_squared",
    "`sigma` is a standard deviation. The noise term is a variance.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, (c * sigma) ** 2 / N, sigma),
)
shrunk_mean_terms.mistake(
    "noise_averaged",
    "The noise is that of one new target, so it is not divided by N.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, (c * sigma) ** 2 / N, sigma**2 / N),
)
shrunk_mean_terms.mistake(
    "no_h",
    "Your bias² is right only if h is 1. Find E[y], and compare it with h.",
    lambda c, h, sigma, N: ((1 - c) ** 2, (c * sigma) ** 2 / N, sigma**2),
)
shrunk_mean_terms.mistake(
    "truth_not_subtracted",
    "Your first term is E[y]². The bias is the difference between E[y] and h.",
    lambda c, h, sigma, N: ((c * h) ** 2, (c * sigma) ** 2 / N, sigma**2),
)
shrunk_mean_terms.mistake(
    "sigma_for_variance",
    "`sigma` is a standard deviation, so the variance of one target is its square.",
    lambda c, h, sigma, N: ((c * h - h) ** 2, c**2 * sigma / N, sigma),
)
shrunk_mean_terms.mistake(
    "standard_error",
    "The variance divides by √N, as a standard error does. A variance divides by N.",
    lambda c, h, sigma, N: (((1 - c) * h) ** 2, (c * sigma) ** 2 / N**0.5, sigma**2),
)
shrunk_mean_terms.mistake(
    "difference_of_squares",
    "Your first term squares c·h and h separately. Subtract first, then square.",
    lambda c, h, sigma, N: ((1 - c**2) * h**2, (c * sigma) ** 2 / N, sigma**2),
)

lesson.choice(
    "variance_at_huge_lambda",
    right="b",
    a="The weights go to zero. But is every parameter penalized?",
    b="Only b is left, and it is the mean of the N targets. By rules 2 and 3 its variance is "
    "Nσ²/N² = σ²/N: here 0.09 / 25 = 0.0036.",
    c="The whole error cannot, but this is one term. Does the fit vary as much as a single target?",
    d="The penalty holds the fits closer together, not further apart. Look at the curve again.",
)


degree_study = lesson.exercise(
    "degree_study",
    points=3,
    returns=("bias_squared", "variance"),
    forbids=(bias_variance,),
    hints=[
        "Use two loops: the outer over the degrees, the inner over the rows of `T`.",
        "For each degree start a new list, and add each fit's predictions at `x_test` to it. "
        "`np.array` turns that list into the `Y` that your earlier functions take.",
    ],
)
BiasVarianceTerms = tuple[list[float], list[float]]


def _predict_by_degree(x: Array, T: Array, x_test: Array, degrees: Sequence[int]) -> list[Array]:
    return [fit(x, T.T, features=Polynomial(M)).predict(x_test).T for M in degrees]


@degree_study.reference
def _decompose_by_degree(
    x: Array, T: Array, x_test: Array, h: Array, degrees: Sequence[int]
) -> BiasVarianceTerms:
    return _compute_terms(_predict_by_degree(x, T, x_test, degrees), h)


def _compute_terms(predictions: list[Array], h: Array) -> BiasVarianceTerms:
    return [_compute_squared_bias(Y, h) for Y in predictions], [
        _compute_variance(Y) for Y in predictions
    ]


@degree_study.alternative
def _(x: Array, T: Array, x_test: Array, h: Array, degrees: Sequence[int]) -> Array:
    predictions = [np.array([np.polyval(np.polyfit(x, t, M), x_test) for t in T]) for M in degrees]
    return np.array(_compute_terms(predictions, h))


@degree_study.cases
def _(rng: Generator) -> Iterator[Case]:
    for F, N, P, degrees, note in [
        (3, 8, 5, [1, 3], ""),
        (2, 7, 4, [4, 2], ""),
        (2, 6, 3, [0, 1, 2], "one of the degrees is 0"),
    ]:
        x, x_test = np.round(np.linspace(0, 1, N), 2), np.round(np.sort(rng.uniform(size=P)), 2)
        T = np.round(np.sin(6 * x) + numbers(rng, F, N, scale=0.3), 2)
        yield Case(x, T, x_test, np.round(np.sin(6 * x_test), 2), degrees, note=note)


def _make_from_predictions(
    terms: Callable[[list[Array], Array], BiasVarianceTerms],
) -> Callable[..., BiasVarianceTerms]:
    return lambda x, T, x_test, h, degrees: terms(_predict_by_degree(x, T, x_test, degrees), h)


degree_study.mistake(
    "fits_pile_up",
    "The fits of earlier degrees are mixed in with the later ones. Start afresh for each degree.",
    _make_from_predictions(
        lambda Ys, h: _compute_terms([np.vstack(Ys[: k + 1]) for k in range(len(Ys))], h)
    ),
)
degree_study.mistake(
    "position_for_degree",
    "You used 0, 1, 2, ... as the degrees. Use the entries of `degrees`.",
    lambda x, T, x_test, h, degrees: _decompose_by_degree(x, T, x_test, h, range(len(degrees))),
)
degree_study.mistake(
    "training_inputs",
    "You predicted at the training inputs. `h` is the truth at `x_test`.",
    lambda x, T, x_test, h, degrees: _decompose_by_degree(x, T, x, h, degrees),
)
degree_study.mistake(
    "not_a_row",
    "You gave `ll.fit` all of `T`, or a column of it. Each row is one training set: fit the rows "
    "one at a time.",
    lambda x, T, x_test, h, degrees: _decompose_by_degree(x, T.T, x_test, h, degrees),
)
degree_study.mistake(
    "one_fit",
    "Your variance is 0, as if there were only one fit. Keep a fit for each row of `T`.",
    _make_from_predictions(
        lambda Ys, h: _compute_terms([Y.mean(axis=0, keepdims=True) for Y in Ys], h)
    ),
)
degree_study.mistake(
    "each_fit",
    "Your bias² is the error of the single fits. Average the fits before you square.",
    _make_from_predictions(
        lambda Ys, h: ([_compute_mean_squared_error(Y, h) for Y in Ys], _compute_terms(Ys, h)[1])
    ),
)
degree_study.mistake(
    "pooled",
    POOLED_VARIANCE_MESSAGE,
    _make_from_predictions(lambda Ys, h: (_compute_terms(Ys, h)[0], [Y.var() for Y in Ys])),
)
degree_study.mistake(
    "L_minus_one",
    DDOF_MESSAGE,
    _make_from_predictions(
        lambda Ys, h: (_compute_terms(Ys, h)[0], [Y.var(axis=0, ddof=1).mean() for Y in Ys])
    ),
)
degree_study.mistake(
    "variance_about_truth",
    "Your variance is measured about `h`, so it includes the bias². Measure it about the average "
    "fit.",
    _make_from_predictions(
        lambda predictions, h: (
            _compute_terms(predictions, h)[0],
            [float(np.mean((Y - h) ** 2)) for Y in predictions],
        )
    ),
)
degree_study.mistake(
    "variance_along_inputs",
    "The variance is taken along each fit. Take it across the fits, with `axis=0`.",
    _make_from_predictions(
        lambda predictions, h: (
            _compute_terms(predictions, h)[0],
            [Y.var(axis=1).mean() for Y in predictions],
        )
    ),
)
degree_study.mistake(
    "degree_too_low",
    "Each polynomial is one degree too low. Degree M has the powers 0 to M.",
    lambda x, T, x_test, h, degrees: _decompose_by_degree(
        x, T, x_test, h, [max(M - 1, 0) for M in degrees]
    ),
)
degree_study.mistake(
    "sorted_degrees",
    "The results are in order of increasing degree. Keep the order of `degrees`.",
    lambda x, T, x_test, h, degrees: _decompose_by_degree(x, T, x_test, h, sorted(degrees)),
)


error_two_ways = lesson.exercise(
    "error_two_ways",
    returns=("measured", "predicted"),
    hints=[
        "`measured` needs only `Y` and `T_test`, and `predicted` does not use `T_test` at all.",
        "Your last two functions give two of the three terms. The bias is measured from the truth, "
        "and the third term is the variance of the noise.",
    ],
)


@error_two_ways.reference
def _compute_error_two_ways(Y: Array, T_test: Array, h: Array, sigma: float) -> FloatPair:
    decomposed_error = _compute_squared_bias(Y, h) + _compute_variance(Y) + sigma**2
    return _compute_mean_squared_error(Y, T_test), decomposed_error


error_two_ways.alternative(
    lambda Y, T, h, sigma: (np.sum((T - Y) ** 2) / Y.size, np.mean((Y - h) ** 2) + sigma**2)
)


@error_two_ways.cases
def _(rng: Generator) -> Iterator[Case]:
    for Y, h, note in _generate_predictions(rng):
        sigma = abs(number(rng))
        yield Case(Y, np.round(h + numbers(rng, *Y.shape, scale=sigma), 2), h, sigma, note=note)


error_two_ways.mistake(
    "bias_from_targets",
    "You measured the bias from the noisy targets, so noise is counted twice. Measure it from `h`.",
    lambda Y, T, h, sigma: _compute_error_two_ways(Y, T, T, sigma),
)
error_two_ways.mistake(
    "error_from_truth",
    "The test error compares the fits with the noisy targets, not with `h`.",
    lambda Y, T, h, sigma: _compute_error_two_ways(Y, h, h, sigma),
)
error_two_ways.mistake(
    "no_noise",
    "Your sum has only two terms. Add the irreducible error, σ².",
    lambda Y, T, h, sigma: _compute_error_two_ways(Y, T, h, 0),
)
error_two_ways.mistake(
    "noise_not_squared",
    "You added σ. The noise term is the variance, σ².",
    lambda Y, T, h, sigma: _compute_error_two_ways(Y, T, h, np.sqrt(sigma)),
)
error_two_ways.mistake(
    "squared_twice",
    "You squared the first term again: it is already bias².",
    lambda Y, T, h, sigma: (
        _compute_mean_squared_error(Y, T),
        _compute_squared_bias(Y, h) ** 2 + _compute_variance(Y) + sigma**2,
    ),
)
error_two_ways.mistake(
    "error_of_average",
    "That is the test error of the average fit. Evaluate each fit, then average.",
    lambda Y, T, h, sigma: (
        _compute_mean_squared_error(Y.mean(axis=0), T),
        _compute_error_two_ways(Y, T, h, sigma)[1],
    ),
)
error_two_ways.mistake(
    "noise_measured",
    "You measured the noise from `T_test`. The prediction does not see it: use `sigma`.",
    lambda Y, T, h, sigma: _compute_error_two_ways(
        Y, T, h, np.sqrt(_compute_mean_squared_error(T, h))
    ),
)
error_two_ways.mistake(
    "variance_squared",
    "You squared the variance. It is in squared units already.",
    lambda Y, T, h, sigma: (
        _compute_mean_squared_error(Y, T),
        _compute_squared_bias(Y, h) + _compute_variance(Y) ** 2 + sigma**2,
    ),
)
error_two_ways.mistake(
    "no_variance",
    "Your sum has only two terms. Add the variance.",
    lambda Y, T, h, sigma: (
        _compute_mean_squared_error(Y, T),
        _compute_squared_bias(Y, h) + sigma**2,
    ),
)
error_two_ways.mistake(
    "sample_variance",
    "The variance divides by one less than the number of fits (`ddof=1`). Ours is a plain mean.",
    lambda Y, T_test, h, sigma: (
        _compute_mean_squared_error(Y, T_test),
        _compute_squared_bias(Y, h) + Y.var(axis=0, ddof=1).mean() + sigma**2,
    ),
)
error_two_ways.mistake(
    "pooled_variance",
    "The variance is taken over all of `Y`. Take it across the fits, at each test input.",
    lambda Y, T_test, h, sigma: (
        _compute_mean_squared_error(Y, T_test),
        _compute_squared_bias(Y, h) + Y.var() + sigma**2,
    ),
)
error_two_ways.mistake(
    "variance_along_inputs",
    "The variance is taken along each fit. Take it across the fits, with `axis=0`.",
    lambda Y, T_test, h, sigma: (
        _compute_mean_squared_error(Y, T_test),
        _compute_squared_bias(Y, h) + Y.var(axis=1).mean() + sigma**2,
    ),
)
error_two_ways.mistake(
    "variance_counted_twice",
    "Your bias² is the error of the single fits, which already includes their variance. Average "
    "the fits before you square.",
    lambda Y, T_test, h, sigma: (
        _compute_mean_squared_error(Y, T_test),
        _compute_mean_squared_error(Y, h) + _compute_variance(Y) + sigma**2,
    ),
)
error_two_ways.mistake(
    "bias_not_squared",
    "The first term is the root of bias². Add bias² itself.",
    lambda Y, T_test, h, sigma: (
        _compute_mean_squared_error(Y, T_test),
        _compute_squared_bias(Y, h) ** 0.5 + _compute_variance(Y) + sigma**2,
    ),
)

lesson.added_later("variance_of_an_interpolant", "study_with_no_variance")
lesson.added_later("find_dominant_term")
