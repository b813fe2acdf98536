"""Feature maps must not depend on the batch, or amplify rounding error."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

import lecturelib as ll
from lecturelib.errors import LecturelibError

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
T = X @ [1, 2, 3] + RNG.normal(size=60)
PROJECTION, PROPORTIONS = RNG.normal(size=(3, 20)), RNG.dirichlet(np.ones(5), 60).astype(np.float32)
INDICATOR = np.arange(60) % 2


class Center(ll.FeatureMap):
    def transform(self, X):
        return X - X.mean(axis=0)


BATCH_DEPENDENT_MAPS = {
    "mean": lambda X: X - X.mean(axis=0),
    "std": lambda X: X / X.std(axis=0),
    "max": lambda X: X / X.max(),
    "quantiles": lambda X: X.clip(*np.quantile(X, [0.05, 0.95], axis=0)),
    "lag": lambda X: np.roll(X, 1, axis=0),
    "one-hot": lambda X: pd.get_dummies(X[:, 0].round()),
    "captured column": lambda X: np.column_stack([X, INDICATOR]),
    "fit_transform": StandardScaler().fit_transform,
    "subclass": Center(),
    "chain": [ll.Polynomial(2), Center(), ll.Standardize()],
}


@pytest.mark.parametrize("name", BATCH_DEPENDENT_MAPS)
def test_batch_dependent_map_is_rejected(name):
    with pytest.raises(LecturelibError, match="depend on the other rows"):
        ll.fit(X, T, features=BATCH_DEPENDENT_MAPS[name])


def test_cross_validate_rejects_batch_dependent_map():
    with pytest.raises(LecturelibError, match="depend on the other rows"):
        ll.cross_validate(X, T, [1], features=Center())


@pytest.mark.parametrize(
    "features",
    [
        StandardScaler().fit(X).transform,
        lambda X: X - X.mean(axis=1, keepdims=True),
        lambda X: X[:, :1].squeeze(),
        [lambda X: np.tanh(X.astype(np.float32) @ PROJECTION.astype(np.float32)), ll.Standardize()],
    ],
)
def test_row_independent_map_is_accepted(features):
    model = ll.fit(X, T, features=features, regularizer=ll.L2(0.1))
    assert_allclose(model.predict(X[:2]), model.predict(X)[:2], atol=1e-4)


NOISE_COLUMNS = {
    "cancellation": (100 * X[:, 0] + 0.3) - 100 * X[:, 0],
    "large cancellation": (1e6 * X[:, 0] - 7.1) - 1e6 * X[:, 0],
    "zero": INDICATOR * (0.1 + 0.2 - 0.3),
    "float32 shares": PROPORTIONS.sum(axis=1),
    "float32 percentages": (100 * PROPORTIONS).sum(axis=1),
}


@pytest.mark.parametrize("name", NOISE_COLUMNS)
def test_standardize_ignores_rounding_noise(name):
    column = NOISE_COLUMNS[name]
    assert np.ptp(column) > 0
    model = ll.fit(np.column_stack([X, column]), T, features=ll.Standardize())
    assert_allclose(model.predict([[0, 0, 0, column[0] + 0.01]]), ll.fit(X, T).b)


@pytest.mark.parametrize(
    "column",
    [
        1.7e9 + INDICATOR,
        1.7e9 + 5e-5 * INDICATOR,
        1.7e15 + np.arange(60),
        2459000.5 + INDICATOR / 4,
        np.float32(1.7e9 + 128 * INDICATOR),
        np.float32(1e-9 * X[:, 0]),
        np.float32(1e-6 * INDICATOR),
        1 + 1e-7 * INDICATOR,
        1e-30 * INDICATOR,
        INDICATOR / 256,
    ],
)
def test_standardize_scales_real_variation(column):
    assert ll.Standardize().learn(column)(column).std() == pytest.approx(1, rel=1e-3)
