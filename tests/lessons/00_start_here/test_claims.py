"""The empirical claims of notebook 00."""

import pytest

import lecturelib as ll
from lecturelib.figures.nb00_start_here import make_outlier_data

parametrize_seed = pytest.mark.parametrize("seed", range(5))


@parametrize_seed
def test_outlier_affects_squared_error_more_than_absolute_error(seed):
    x, t = make_outlier_data(seed)
    squared_model, absolute_model = (
        ll.fit(x, t, features=ll.Polynomial(3), loss=loss).predict(x[-1:])[0]
        for loss in (ll.SquaredError(), ll.AbsoluteError())
    )
    assert squared_model > absolute_model + 0.3
