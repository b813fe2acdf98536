"""The empirical claims of notebook 18."""

import numpy as np
import pytest
from course_files import load_worked_answers

import lecturelib as ll
from lecturelib.exercises.nb18_scikit_learn import lesson
from lecturelib.figures import nb18_scikit_learn as figures

parametrize_seed = pytest.mark.parametrize("seed", range(3))


def test_default_penalty_depends_on_units_only_without_a_scaler():
    explorer = figures.explore_feature_units()
    for unit, unscaled_accuracy in [
        ("meters", "0.50"),
        ("centimeters", "0.81"),
        ("millimeters", "0.97"),
    ]:
        caption = explorer.update(**explorer.defaults | {"unit": unit})
        assert f"{unscaled_accuracy} alone, and 0.81 in the pipeline" in caption


@parametrize_seed
def test_only_the_leaky_estimate_is_positive_on_noise(seed):
    solutions, rng = load_worked_answers(lesson), np.random.default_rng(seed)
    X, t = rng.normal(size=(60, 2000)), rng.normal(size=60)
    assert solutions["colleagues_r2"](X, t, 15).mean() > 0.3
    assert solutions["leak_free_r2"](X, t, 15).mean() < 0


@pytest.mark.parametrize("signal", [0, 0.6])
def test_noise_candidates_raise_the_leaky_estimate_and_lower_the_correct_one(signal):
    few_candidates_r2, many_candidates_r2 = (
        figures.compute_mean_r2(count, signal) for count in (5, 2000)
    )
    assert few_candidates_r2[0] == pytest.approx(few_candidates_r2[1])
    assert (
        many_candidates_r2[0] > few_candidates_r2[0] + 0.15
        and many_candidates_r2[1] < few_candidates_r2[1] - 0.15
    )


@parametrize_seed
def test_fewer_rows_need_a_stronger_penalty(seed):
    table, tune_ridge = ll.datasets.breast_cancer(), lesson.items["tune_and_test_ridge"].solution
    X = np.column_stack([table[name] for name in table.feature_names if "texture" not in name])
    (X, t), test = ll.split(X, table["mean_texture"], (0.75, 0.25), seed=seed)
    (small_alpha, _), (large_alpha, rmse) = (
        tune_ridge(X[:N], t[:N], *test, [0.1, 10, 1000]) for N in (30, 400)
    )
    assert small_alpha >= large_alpha and small_alpha > 0.1
    assert 0.8 < rmse / test[1].std() < 1


@pytest.mark.parametrize("seed", range(1, 4))
def test_any_validation_split_chooses_the_expected_alpha(seed):
    key = lesson.items["tune_and_test_ridge"].key(seed)
    for case, (expected_alpha, _) in list(zip(key.cases, key.expected))[key.visible_count :]:
        X, t, _, _, alphas = case.args
        for split_seed, fraction in enumerate([0.2, 0.25, 0.3, 0.4]):
            training, (X_val, t_val) = ll.split(X, t, (1 - fraction, fraction), seed=split_seed)
            penalties = [ll.L2(alpha / len(training[1])) for alpha in alphas]
            models = [
                ll.fit(*training, features=ll.Standardize(), regularizer=p) for p in penalties
            ]
            errors = [ll.rms_error(model.predict(X_val), t_val) for model in models]
            assert alphas[np.argmin(errors)] == expected_alpha
