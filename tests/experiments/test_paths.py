import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import make_problem

import lecturelib as ll

SQUARED_LOSS = ll.SquaredError()
LAMS = [0.01, 1.0, 1e-5, 0.1, 0.09, 0.011, 2e-5, 30, 20]


@pytest.mark.parametrize("regularizer", [ll.L1, ll.L2])
@pytest.mark.parametrize("shape", [(50, 5), (20, 60)])
@pytest.mark.parametrize(
    "loss", [SQUARED_LOSS, ll.LabelSquaredError(), ll.LogisticCrossEntropy()], ids=repr
)
def test_path_matches_separate_fits(loss, shape, regularizer):
    X, t = make_problem(loss, 0, *shape)
    path = ll.regularization_path(X, t, LAMS, regularizer, loss=loss)
    for lam, w, z in zip(LAMS, path.w, path.scores(X)):
        model = ll.fit(X, t, loss=loss, regularizer=regularizer(lam))
        assert_allclose(w, model.w, atol=1e-7)
        assert_allclose(z, model.scores(X), atol=1e-7)


def test_ridge_path_stays_exact_when_badly_conditioned():
    x, t = ll.datasets.sinusoid(10)
    lams = [0, 1e-14, 1e-3]
    expected = [ll.fit(x, t, features=ll.Polynomial(9), regularizer=ll.L2(lam)).w for lam in lams]
    assert_allclose(
        ll.regularization_path(x, t, lams, features=ll.Polynomial(9)).w, expected, rtol=1e-7
    )


def test_bias_and_variance_match_their_closed_forms():
    x, features, lam = np.linspace(0, 1, 25), ll.Gaussian(8), 0.01
    result = ll.bias_variance(
        ll.datasets.sine, x, [lam], features=features, datasets=4000, x_test=x
    )
    smoother_matrix = ll.fit(x, np.eye(25), features=features, regularizer=ll.L2(lam)).predict(x)
    h = ll.datasets.sine(x)
    assert result.bias_squared[0] == pytest.approx(np.mean((smoother_matrix @ h - h) ** 2), rel=0.1)
    assert result.variance[0] == pytest.approx(0.09 * np.sum(smoother_matrix**2) / 25, rel=0.05)
    assert result.test_error == pytest.approx(
        result.bias_squared + result.variance + 0.09, rel=0.02
    )


def test_bias_variance_accepts_column_of_inputs():
    x = np.linspace(0, 1, 25)
    expected = ll.bias_variance(ll.datasets.sine, x, [0.1], x_test=x)
    actual = ll.bias_variance(ll.datasets.sine, x[:, None], [0.1])
    assert_allclose(actual.bias_squared, expected.bias_squared)


@pytest.mark.parametrize("function", [ll.regularization_path, ll.cross_validate])
def test_incorrect_custom_gradient_is_rejected(function):
    class WrongGradient(ll.L2):
        def gradient(self, w):
            return 2 * w

    with pytest.raises(ValueError, match="finite differences"):
        function(*make_problem(SQUARED_LOSS, 0), [0.1], WrongGradient)
