"""The empirical claims of notebook 07."""

from itertools import combinations, product

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.figures.nb07_linear_classifiers import gates_in_two_spaces, place_examples

parametrize_seed = pytest.mark.parametrize("seed", range(1, 6))


def is_separable(X, t):
    return ll.separating_weights(X, t) is not None


def test_only_xor_and_xnor_are_not_linearly_separable():
    X, _ = ll.datasets.gate("XOR")
    inseparable_targets = [t for t in product([0, 1], repeat=4) if not is_separable(X, t)]
    assert inseparable_targets == [(0, 1, 1, 0), (1, 0, 0, 1)]


@parametrize_seed
def test_xor_is_infeasible_until_features_are_added(seed):
    X, t = (np.repeat(array, 5, axis=0) for array in ll.datasets.gate("XOR"))
    X = X + np.random.default_rng(seed).normal(scale=0.03, size=X.shape)
    assert not is_separable(X, t)
    assert not is_separable(np.column_stack([X, X.sum(axis=1)]), t)
    assert is_separable(np.column_stack([X, X.prod(axis=1)]), t)
    assert is_separable(ll.Gaussian([[0, 0], [1, 1]], width=0.6)(X), t)


def test_slice_is_feasible_for_negative_bias_and_never_for_xor():
    explorer = gates_in_two_spaces()
    for gate, w0 in product(["AND", "OR", "XOR"], explorer.controls["w0"].values):
        description = explorer.update(gate=gate, w0=w0, w1=1, w2=1)
        assert ("has a feasible" in description) == (gate != "XOR" and w0 < 0)


@parametrize_seed
def test_many_features_separate_random_labels_without_generalizing(seed):
    rng = np.random.default_rng(seed)
    X, t = rng.normal(size=(2020, 2)), rng.integers(2, size=2020)
    features = ll.Polynomial(5)(X)
    assert not is_separable(X[:20], t[:20])
    w, b = ll.separating_weights(features[:20], t[:20])
    assert np.mean((features[20:] @ w + b >= 0) != t[20:]) == pytest.approx(0.5, abs=0.05)


def test_only_gentoos_are_separable_and_by_one_pair_of_measurements():
    table = ll.datasets.penguins()
    X, species = table.X, table["species"]
    assert [name for name in np.unique(species) if is_separable(X, species == name)] == ["Gentoo"]
    pairs = [
        pair for pair in combinations(range(3), 2) if is_separable(X[:, pair], species == "Gentoo")
    ]
    assert pairs == [(1, 2)]


def test_fourth_feature_adds_second_separable_pair():
    table = ll.datasets.penguins()
    X, is_gentoo = np.column_stack([table.X, table.t / 1000]), table["species"] == "Gentoo"
    assert [pair for pair in combinations(range(4), 2) if is_separable(X[:, pair], is_gentoo)] == [
        (1, 2),
        (1, 3),
    ]


def test_explorer_separability_matches_linear_program():
    explorer, rng, results = place_examples(), np.random.default_rng(0), []
    for spacing in np.tile([1, 0.02], 60):  # on the coarse grid, points coincide and line up
        X = np.round(rng.uniform(-1, 3, (5, 2)) / spacing) * spacing
        results.append(is_separable(np.vstack([[0, 0], X]), [0, 0, 0, 0, 1, 1]))
        assert ("not separable" not in explorer.update(X[:3], X[3:])) == results[-1], X
    assert 20 < sum(results) < 100


def test_negative_between_two_positives_makes_constraints_infeasible():
    explorer = place_examples()
    negative, positive = explorer.defaults.values()
    assert "area" in explorer.update(negative, positive)
    assert "empty" in explorer.update(np.vstack([negative, positive.mean(axis=0)]), positive)


@parametrize_seed
def test_ring_is_separable_in_squared_features(seed):
    X = np.random.default_rng(seed).uniform(-2, 2, size=(150, 2))
    t = X**2 @ [1, 2] > 2
    assert is_separable(X**2, t) and not is_separable(X, t)
