import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lecturelib as ll
from lecturelib.errors import LecturelibError

ROWS = np.arange(60)


@pytest.mark.parametrize("seed", range(3))
def test_default_split_keeps_class_rates_on_binary_inputs(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(1000, 2))
    t = rng.random(1000) < 0.1 + 0.7 * X[:, 0] * X[:, 1]
    (_, t_train), (X_test, t_test) = ll.split(X, t, (0.8, 0.2), seed=seed)
    assert len(t_test) == 200 and len(np.unique(X_test, axis=0)) == 4
    assert t_train.mean() == pytest.approx(t_test.mean(), abs=0.1)


@pytest.mark.parametrize("name", ["spam", "letters"])
def test_groups_keep_duplicate_inputs_in_one_subset(name):
    table = getattr(ll.datasets, name)()
    subsets = ll.split(table.X, table.t, seed=3, stratify=True, groups=table.X)
    distinct_rows = [set(map(bytes, X)) for X, _ in subsets]
    assert len(set.union(*distinct_rows)) == sum(map(len, distinct_rows)) < len(table.t)
    assert_allclose([len(t) / len(table.t) for _, t in subsets], [0.6, 0.2, 0.2], atol=0.01)
    assert np.ptp([np.mean(t == table.t[0]) for _, t in subsets]) < 0.01


@pytest.mark.parametrize(
    "groups",
    [
        ROWS % 10,
        [f"patient {row % 10}" for row in ROWS],
        np.array([[f"clinic {row % 2}", row % 5] for row in ROWS], dtype=object),
        np.column_stack([ROWS % 10, np.where(ROWS < 30, 0.0, -0.0)]),
    ],
    ids=["integers", "strings", "two columns", "signed zeros"],
)
def test_each_group_is_in_one_subset(groups):
    subsets = [t for _, t in ll.split(ROWS, ROWS, groups=groups)]
    folds = [validation_rows for _, validation_rows in ll.k_fold(60, groups=groups)]
    assert [len(set(rows % 10)) for rows in subsets] == [6, 2, 2]
    assert [len(set(rows % 10)) for rows in folds] == [2] * 5


def test_group_duplicates_equals_grouping_by_inputs():
    X = np.column_stack([ROWS % 7, ROWS % 2])
    for (_, actual), (_, expected) in zip(
        ll.split(X, ROWS, group_duplicates=True), ll.split(X, ROWS, groups=X)
    ):
        assert_array_equal(actual, expected)


def test_k_fold_holds_out_each_row_once():
    folds = ll.k_fold(23, 5)
    assert sorted(np.concatenate([rows for _, rows in folds])) == list(range(23))
    for training_rows, validation_rows in folds:
        assert sorted([*training_rows, *validation_rows]) == list(range(23))
        assert len(validation_rows) in (4, 5)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ll.k_fold(3, 5), "3 examples are too few for k=5"),
        (lambda: ll.k_fold(60, groups=ROWS[:50]), r"shape \(50,\), but there are 60"),
        (lambda: ll.k_fold(60, groups=ROWS % 3), "3 groups are too few"),
        (lambda: ll.k_fold(4, 2, groups=[1, 2, None, 3]), "row 2 of groups is missing"),
        (lambda: ll.split(ROWS, ROWS, 0.8), r"such as \(0.8, 0.2\)"),
        (lambda: ll.split(ROWS, ROWS, (80, 20)), "add up to 1"),
        (lambda: ll.split(ROWS, ROWS, stratify=True), "in 60 classes"),
        (lambda: ll.split(ROWS, ROWS, groups=ROWS, group_duplicates=True), "not both"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(LecturelibError, match=message):
        call()


@pytest.mark.parametrize("sizes", [[18] + [3] * 6, [20, 10, 10, 10, 10], [500, 1, 1, 1, 1]])
def test_unequal_groups_fill_every_fold(sizes):
    groups = np.repeat(range(len(sizes)), sizes)
    for seed in range(10):
        folds = [rows for _, rows in ll.k_fold(len(groups), 5, groups=groups, seed=seed)]
        assert sum(len(set(groups[rows])) for rows in folds) == len(sizes)
        assert (min(map(len, folds)), max(map(len, folds))) == (min(sizes), max(sizes))


@pytest.mark.parametrize("class_count", [1, 2])
def test_unequal_groups_give_requested_fractions(class_count):
    groups = np.repeat(range(5 * class_count), [48, 3, 3, 3, 3] * class_count)
    for seed in range(10):
        _, (_, t_test) = ll.split(
            groups, groups // 5, (0.8, 0.2), groups=groups, seed=seed, stratify=class_count > 1
        )
        assert np.bincount(t_test).tolist() == [12] * class_count


def test_balanced_split_of_unequal_groups_depends_on_seed():
    groups = np.repeat(range(15), range(1, 16))
    test_sets = [
        ll.split(groups, groups, (0.8, 0.2), groups=groups, seed=seed)[1][1] for seed in range(10)
    ]
    assert len({frozenset(t) for t in test_sets}) >= 8
    assert_allclose([len(t) for t in test_sets], 24, rtol=0.1)
