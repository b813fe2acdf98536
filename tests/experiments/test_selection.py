from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import make_problem
from sklearn import linear_model, metrics, model_selection

import lecturelib as ll
from lecturelib.errors import LecturelibError
from lecturelib.experiments.selection import CrossValidation
from lecturelib.metrics import GREATER_IS_BETTER

SQUARED_LOSS, LOGISTIC_LOSS = ll.SquaredError(), ll.LogisticCrossEntropy()
LAMS = [0.01, 1.0, 1e-5, 0.1, 0.09, 0.011, 2e-5, 30, 20]
X, T = ll.datasets.two_classes()
MODELS = {
    "inverted": ll.fit(X, 1 - T, loss=LOGISTIC_LOSS),
    "correct": ll.fit(X, T, loss=LOGISTIC_LOSS),
}


@pytest.mark.parametrize("groups", [None, np.arange(60) % 12], ids=["rows", "groups"])
@pytest.mark.parametrize("features", [None, ll.Standardize()])
@pytest.mark.parametrize("regularizer", [ll.L1, ll.L2])
@pytest.mark.parametrize("loss", [SQUARED_LOSS, ll.SoftmaxCrossEntropy()], ids=repr)
def test_cross_validation_matches_separate_fits(loss, regularizer, features, groups):
    X, t = make_problem(loss, 0, 60)
    options, lams = {"loss": loss, "features": features}, LAMS[:5]
    expected = [
        [
            ll.fit(X[train], t[train], regularizer=regularizer(lam), **options).mean_loss(
                X[validation], t[validation]
            )
            for lam in lams
        ]
        for train, validation in ll.k_fold(60, 4, seed=2, groups=groups)
    ]
    result = ll.cross_validate(X, t, lams, regularizer, k=4, seed=2, groups=groups, **options)
    assert_allclose(result.fold_losses, expected, rtol=1e-7)
    assert result.best == lams[np.argmin(np.mean(expected, axis=0))]


def test_cross_validation_on_categorical_input_matches_scikit_learn():
    rng, lams = np.random.default_rng(0), np.array([1e-4, 1e-2, 1, 100])
    levels = rng.integers(8, size=400)
    X, t = np.eye(8)[levels], rng.normal(scale=10, size=8)[levels] + rng.normal(size=400)
    folds = model_selection.KFold(5, shuffle=True, random_state=0)
    ridge = linear_model.RidgeCV(320 * lams, cv=folds).fit(X, t)
    result = ll.cross_validate(X, t, lams)
    assert result.best == 1e-4 == pytest.approx(ridge.alpha_ / 320)
    assert np.sqrt(2 * result.losses.min()) == pytest.approx(1, abs=0.1)


def test_cross_validation_never_selects_nan():
    assert CrossValidation(np.array([1, 2, 3]), np.array([[np.nan, 5, 4]])).best == 3


def test_grid_search_skips_learning_rates_that_fail():
    train, validation = ll.split(*make_problem(SQUARED_LOSS, 0), (0.7, 0.3))
    search = ll.grid_search(
        lambda rate: ll.fit(*train, optimizer=ll.GradientDescent(rate, 500)),
        [1e-5, 0.1, 50, 1e308],
        validation,
    )
    assert search.best == 0.1 and search.model.mean_loss(*validation) == search.losses[1]


def test_every_scalar_metric_has_a_direction():
    members = [getattr(ll, name) for name in ll.__all__]
    exported_metrics = {
        member for member in members if getattr(member, "__module__", "") == "lecturelib.metrics"
    }
    assert GREATER_IS_BETTER.keys() == exported_metrics - {ll.confusion_matrix, ll.roc_curve}


@pytest.mark.parametrize(
    "metric",
    [
        *GREATER_IS_BETTER,
        partial(ll.recall, positive=0),
        partial(ll.roc_area, positive=0),
        lambda y, t: np.mean(y != t),
        lambda y, t: -ll.accuracy(y, t),
    ],
)
def test_grid_search_selects_better_model(metric):
    assert ll.grid_search(MODELS.get, MODELS, (X, T), metric).best == "correct"


def test_grid_search_computes_auc_from_scores():
    search = ll.grid_search(MODELS.get, MODELS, (X, T), ll.roc_area)
    assert search.losses[1] == pytest.approx(metrics.roc_auc_score(T, search.model.scores(X)))


@pytest.mark.parametrize(
    "metric", [metrics.f1_score, lambda y, t: np.mean(y == t), lambda y, t: 1 / ll.error_rate(y, t)]
)
def test_custom_metric_to_maximize_requires_direction(metric):
    search = partial(ll.grid_search, MODELS.get, MODELS, (X, T), metric)
    with pytest.raises(LecturelibError, match="greater_is_better=True"):
        search()
    assert search(greater_is_better=True).best == "correct"
    assert search(greater_is_better=False).best == "inverted"


@pytest.mark.parametrize(
    "call, message",
    [
        (
            lambda: ll.grid_search(
                lambda loss: ll.fit(X, T, loss=loss), [SQUARED_LOSS, LOGISTIC_LOSS], (X, T)
            ),
            "not comparable",
        ),
        (
            lambda: ll.grid_search(
                MODELS.get, MODELS, (X, T), lambda y, t: np.nan, greater_is_better=True
            ),
            "NaN",
        ),
        (lambda: ll.grid_search(MODELS.get, [], (X, T)), "no values"),
        (lambda: ll.cross_validate(X, T, [1], loss=ll.SquaredError), "parentheses"),
        (lambda: ll.cross_validate(X, T, [1], ll.L2(1)), "without a λ"),
        (lambda: ll.cross_validate(X, T, 0.1), "list of at least one λ"),
        (lambda: ll.cross_validate(X, T, [1], k=2, loss=LOGISTIC_LOSS, groups=T), "of the class"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(LecturelibError, match=message):
        call()


def test_grid_search_does_not_broadcast_column_of_targets():
    t = 2 * X[:, :1]
    search = ll.grid_search(
        lambda lam: ll.fit(X, t, regularizer=ll.L2(lam)),
        [100, 1e-4, 1],
        (X, t),
        lambda y, t: np.mean((y - t) ** 2),
    )
    assert search.best == 1e-4
    assert search.losses[1] == pytest.approx(2 * search.model.mean_loss(X, t))


@pytest.mark.parametrize("t", [T[:, None], np.eye(2)[T.astype(int)]], ids=["column", "one-hot"])
def test_grid_search_passes_label_vector_to_metric(t):
    search = ll.grid_search(MODELS.get, MODELS, (X, t), lambda y, t: np.mean(y != t))
    assert_allclose(
        search.losses, [ll.error_rate(model.predict(X), T) for model in MODELS.values()]
    )


def test_grid_search_rejects_targets_with_other_output_count():
    with pytest.raises(LecturelibError, match="but the predictions have shape"):
        ll.grid_search(lambda _: ll.fit(X, X), [1], (X, X[:, :1]), lambda y, t: np.mean(y - t))
