"""The claims of notebook 19, and its solutions against statsmodels and published tables."""

import numpy as np
import pandas as pd
import pytest
from course_files import load_worked_answers, read_edition
from numpy.testing import assert_allclose
from reference import get_reference_path

import lecturelib as ll
from lecturelib.exercises.nb19_interpreting_coefficients import compute_exact_coverage, lesson
from lecturelib.figures import nb19_interpreting_coefficients as figures

parametrize_seed = pytest.mark.parametrize("seed", range(5))
PENGUINS, ENGEL = ll.datasets.penguins(), ll.datasets.engel()
MEASUREMENTS, MASS = np.asarray(PENGUINS.X), PENGUINS.t


def call_solution(name, *args):
    return load_worked_answers(lesson)[name](*args)


def compute_residuals(X, t):
    return ll.fit(X, t).predict(X) - t


def compute_errors(X, t):
    return call_solution("standard_errors", X, compute_residuals(X, t))


def fit_statsmodels_ols(X, t):
    from statsmodels.regression.linear_model import OLS

    return OLS(t, np.insert(X, 0, 1, axis=1)).fit()


def fit_statsmodels_logit(X, t):
    from statsmodels.discrete.discrete_model import Logit

    return Logit(t, np.insert(X, 0, 1, axis=1)).fit(disp=False)


def get_printed_lines():
    cells = read_edition(lesson.name, is_worked=True).cells
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return [line.split() for output in outputs for line in output.get("text", "").splitlines()]


def test_printed_summary_matches_statsmodels():
    result, lines = fit_statsmodels_ols(MEASUREMENTS, MASS), get_printed_lines()
    start = lines.index(["coef", "std", "err", "t", "P>|t|", "[0.025", "0.975]"]) + 1
    printed_values = np.array([line[1:] for line in lines[start : start + 4]], float)
    expected = np.column_stack(
        [result.params, result.bse, result.tvalues, result.pvalues, result.conf_int()]
    )
    assert np.all(np.abs(printed_values - expected) <= [0.05, 0.05, 0.005, 0.0005, 0.05, 0.05])
    assert_allclose(compute_errors(MEASUREMENTS, MASS), result.bse, rtol=1e-8)


def test_prediction_standard_errors_match_statsmodels():
    X, t, X_new = MEASUREMENTS[::2], MASS[::2], MEASUREMENTS[1::2]
    expected = fit_statsmodels_ols(X, t).get_prediction(np.insert(X_new, 0, 1, axis=1))
    actual = call_solution("prediction_standard_errors", X, compute_residuals(X, t), X_new)
    assert_allclose(actual, [expected.se_mean, expected.se_obs], rtol=1e-8)


def test_interval_caption_matches_statsmodels():
    flipper = PENGUINS["flipper_length_mm"]
    prediction = fit_statsmodels_ols(flipper[:, None], MASS).get_prediction([[1, 200]])
    description = figures.plot_intervals(flipper, MASS).description
    for is_new_target in (False, True):
        assert f"± {np.ptp(prediction.conf_int(obs=is_new_target)) / 2:.0f} g" in description


def test_odds_ratio_intervals_match_statsmodels():
    table, lines = ll.datasets.breast_cancer(), get_printed_lines()
    X = np.column_stack([table["mean_radius"], table["mean_texture"]])
    result = fit_statsmodels_logit(X, table.t)
    errors = call_solution("logistic_standard_errors", X, result.predict())
    assert_allclose(errors, result.bse, rtol=1e-6)
    printed_values = [[line[-3], line[-1]] for line in lines if line[1:3] == ["odds", "ratio"]]
    assert_allclose(np.array(printed_values, float), np.exp(result.conf_int()[1:]), atol=0.005)


def test_standard_errors_reproduce_esl_table_3_2():
    data = pd.read_csv(get_reference_path("esl/prostate.data"), sep="\t")
    published_table = pd.read_csv(get_reference_path("esl/table_3_2.csv"))
    X, is_training = data[published_table.term[1:]], data.train == "T"
    X, t = ((X - X.mean()) / X.std())[is_training].to_numpy(), data.lpsa[is_training].to_numpy()
    model, errors = ll.fit(X, t), compute_errors(X, t)
    assert_allclose(errors, published_table.se, atol=0.005, rtol=0)
    assert_allclose([model.b, *model.w] / errors, published_table.z, atol=0.005, rtol=0)


def test_logistic_standard_errors_reproduce_esl_table_4_2():
    data = pd.read_csv(get_reference_path("esl/SAheart.data"))
    published_table = pd.read_csv(get_reference_path("esl/table_4_2.csv"))
    X = data.assign(famhist=data.famhist == "Present")[published_table.term[1:]].to_numpy(float)
    model = ll.fit(X, data.chd, loss=ll.LogisticCrossEntropy())
    errors = call_solution("logistic_standard_errors", X, model.predict_proba(X))
    assert_allclose(errors, published_table.se, atol=0.0005, rtol=0)
    # The table's z scores differ from those of a converged fit by up to 0.003.
    z_scores = [model.b, *model.w] / errors
    assert_allclose(z_scores, published_table.z, atol=0.004, rtol=0)
    assert_allclose(z_scores, fit_statsmodels_logit(X, data.chd.to_numpy()).tvalues, rtol=1e-6)


def test_shifting_gentoo_rows_changes_only_unadjusted_slope():
    explorer = figures.explore_confounding()
    for center, unadjusted_text in [(figures.GENTOO_CENTER, "is -193 g"), ((21, 5100), "is 406 g")]:
        assert unadjusted_text in explorer.update(figures.DEPTH_ONLY, center)
        assert "is 257 g" in explorer.update(figures.WITH_SPECIES, center)


@parametrize_seed
def test_repeated_measurement_inflates_errors_but_not_the_sum_of_coefficients(seed):
    flipper = PENGUINS["flipper_length_mm"]
    X = np.column_stack([flipper, np.random.default_rng(seed).normal(flipper, 0.5)])
    assert compute_errors(X, MASS)[1] > 20 * compute_errors(X[:, :1], MASS)[1]
    assert ll.fit(X, MASS).w.sum() == pytest.approx(ll.fit(flipper, MASS).w[0], rel=0.01)


def compute_explorer_coverage(*settings):
    """The coverage over 2,000 samples, and the mean margin of error."""
    runs = [figures.simulate_intervals(*settings, seed)[2:] for seed in range(20)]
    slopes, margins = np.concatenate(runs, axis=1)
    return np.mean(np.abs(slopes - figures.TRUE_SLOPE) <= margins), margins.mean()


def test_explorer_coverage_depends_on_the_noise_and_not_on_N():
    (small_coverage, small_margin), (large_coverage, large_margin) = (
        compute_explorer_coverage(N, 0.7, 0.7) for N in (20, 80)
    )
    assert [small_coverage, large_coverage] == pytest.approx([0.95, 0.95], abs=0.015)
    assert small_margin / large_margin == pytest.approx(2, abs=0.1)
    assert compute_explorer_coverage(20, 0.1, 1.5)[0] < 0.85


@pytest.mark.parametrize("seed", range(3))
def test_bootstrap_exceeds_the_formula_only_for_engel(seed):
    def compute_ratio(X, t):
        samples = np.random.default_rng(seed).integers(len(t), size=(200, len(t)))
        return call_solution("bootstrap_standard_errors", X, t, samples) / compute_errors(X, t)

    assert compute_ratio(MEASUREMENTS, MASS)[-1] == pytest.approx(1, abs=0.2)
    assert compute_ratio(ENGEL["income"][:, None], ENGEL.t)[-1] > 3


@pytest.mark.parametrize("N", [4, 20, 200])
def test_exact_coverage_under_constant_noise_is_that_of_students_t(N):
    from scipy.special import stdtr

    actual = compute_exact_coverage(np.arange(N) ** 1.5, np.full(N, 3.0))
    assert actual == pytest.approx(2 * stdtr(N - 2, 2) - 1, abs=1e-3)


@parametrize_seed
def test_proportional_noise_lowers_coverage_without_biasing_the_slope(seed):
    income, rng = ENGEL["income"], np.random.default_rng(seed)
    coverage, slopes = call_solution("simulate_coverage", income, 0.5, 0.1 * income, rng)
    exact_coverage = compute_exact_coverage(income, 0.1 * income)
    assert exact_coverage == pytest.approx(0.55, abs=0.02)
    assert coverage == pytest.approx(exact_coverage, abs=0.075)
    assert slopes.mean() == pytest.approx(0.5, abs=0.006)


def test_verifier_describes_wrong_simulations_that_match_no_known_mistake():
    exercise = lesson.items["simulate_coverage"]
    case, (coverage, slopes) = exercise.key().cases[0], exercise.key().expected[0]
    for answer, expected_text in [
        ((coverage, slopes / 10), "which this noise does not produce"),
        ((coverage, slopes + 1), "but the true slope is"),
        ((0.5, slopes), "a coverage of 0.50 is not"),
    ]:
        assert expected_text in exercise.verifier(answer, *case.inputs)


@parametrize_seed
def test_only_prediction_intervals_contain_most_new_targets(seed):
    (X, t), (X_test, t_test) = ll.split(MEASUREMENTS, MASS, (0.5, 0.5), seed=seed)
    errors = call_solution("prediction_standard_errors", X, compute_residuals(X, t), X_test)
    distances = np.abs(ll.fit(X, t).predict(X_test) - t_test)
    assert np.mean(distances <= 2 * np.array(errors), axis=1) == pytest.approx(
        [0.22, 0.95], abs=0.08
    )
