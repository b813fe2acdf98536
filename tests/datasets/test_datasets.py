import pytest

import lecturelib as ll


@pytest.mark.parametrize(
    "name, shape",
    {
        "penguins": (333, 3),
        "co2": (2225, 1),
        "engel": (235, 1),
        "rand_health": (20190, 9),
        "breast_cancer": (569, 30),
        "spam": (4601, 57),
        "digits": (1797, 64),
        "letters": (20000, 16),
    }.items(),
)
def test_real_table_has_documented_shape(name, shape):
    table = getattr(ll.datasets, name)()
    assert table.X.shape == shape and table.t.shape == shape[:1] and table.X.dtype == float


def test_table_arrays_are_copies():
    table = ll.datasets.engel()
    table.X[:], table.t[:] = 0, 0
    assert table.X.all() and table.t.all()


@pytest.mark.parametrize(
    "name, kind",
    {
        "penguins": "amounts",
        "rand_health": "counts",
        "spam": "classes",
        "letters": "classes",
    }.items(),
)
def test_target_kind_is_inferred_from_values(name, kind):
    assert getattr(ll.datasets, name)().target_kind == kind
