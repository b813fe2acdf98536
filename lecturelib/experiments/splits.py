"""Dividing examples into training, validation and test sets, or into folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._utils.examples import validate_examples
from .._utils.feature_names import attach_names, get_column_names
from .._utils.labels import as_labels, find_classes, get_class_indices
from .._utils.validation import as_array, check_count, check_row_order
from ..arrays import Array
from ..errors import LecturelibError

SUBSET_SIZE_TOLERANCE = 0.1  # relative to the requested size
MAX_RESHUFFLE_COUNT = 30


def split(
    X: Any,
    t: Any,
    fractions: Sequence[float] = (0.6, 0.2, 0.2),
    *,
    seed: int = 0,
    stratify: bool = False,
    groups: Any = None,
    group_duplicates: bool = False,
) -> list[tuple[Array, Array]]:
    """Shuffle the rows, then divide them into one (X, t) pair for each fraction.

    stratify          give every subset about the same class proportions
    groups            a label for each row, (N,), such as a patient id. Rows with equal labels go
                      to the same subset. With an (N, D) array, equal rows do
    group_duplicates  True is the same as groups=X: it keeps duplicate inputs together

    The subsets are arrays, and keep the column names of a Table or a DataFrame.
    """
    design, _ = validate_examples(X, t)
    if np.ndim(fractions) != 1 or not np.isclose(sum(fractions), 1) or min(fractions) <= 0:
        raise LecturelibError(
            f"fractions must be positive and add up to 1, such as (0.8, 0.2), not {fractions}."
        )
    if group_duplicates and groups is not None:
        raise LecturelibError("Pass either groups or group_duplicates=True, not both.")
    check_group_order(X, t, groups)
    group_ids = _get_group_ids(design if group_duplicates else groups, len(design))
    names, X, t = get_column_names(X), np.asarray(X), as_labels(t) if stratify else np.asarray(t)
    strata = get_class_indices(t, find_classes(t)) if stratify else None
    subsets = _partition_rows(group_ids, np.cumsum(fractions), seed, strata)
    return [(attach_names(X[rows], names), t[rows]) for rows in subsets]


def k_fold(N: int, k: int = 5, *, seed: int = 0, groups: Any = None) -> list[tuple[Array, Array]]:
    """(training rows, validation rows) for each of k shuffled folds. `groups` is as in `split`."""
    folds = make_folds(N, k, seed, groups)
    return [(get_training_rows(folds, index), fold) for index, fold in enumerate(folds)]


def make_folds(N: int, k: int, seed: int, groups: Any) -> list[Array]:
    """The validation rows of each fold."""
    check_count("N (the number of examples)", N, minimum=1)
    check_count("k (the number of folds)", k, minimum=2)
    if k > N:
        raise LecturelibError(f"{N} examples are too few for k={k} folds.")
    return _partition_rows(_get_group_ids(groups, N), np.arange(1, k + 1) / k, seed)


def get_training_rows(folds: list[Array], validation_index: int) -> Array:
    return np.concatenate(folds[:validation_index] + folds[validation_index + 1 :])


def check_group_order(X: Any, t: Any, groups: Any) -> None:
    check_row_order(X, groups, "X", "groups")
    check_row_order(t, groups, "t", "groups")


def _get_group_ids(groups: Any, N: int) -> Array:
    """An integer for each row, which is equal for the rows of one group."""
    if groups is None:
        return np.arange(N)
    keys = as_array(groups, "groups")
    if len(keys) != N or not keys.size:
        raise LecturelibError(f"groups has shape {keys.shape}, but there are {N} examples.")
    columns = [as_labels(column, "groups") for column in keys.reshape(N, -1).T]
    codes = np.column_stack([get_class_indices(column, find_classes(column)) for column in columns])
    if keys.ndim == 1:
        return codes[:, 0]
    row_bytes = codes.view(np.dtype((np.void, codes.strides[0]))).ravel()
    _, first_rows, inverse = np.unique(row_bytes, return_index=True, return_inverse=True)
    group_ids: Array = first_rows[inverse]
    return group_ids


def _partition_rows(
    group_ids: Array, boundaries: Array, seed: int, strata: Array | None = None
) -> list[Array]:
    """The rows of each subset. `boundaries` holds the cumulative fractions, ending at 1."""
    _, first_rows, group_of_row, sizes = np.unique(
        group_ids, return_index=True, return_inverse=True, return_counts=True
    )
    rng = np.random.default_rng(seed)
    group_order = rng.permutation(len(sizes))
    stratum_of_group = np.zeros(len(sizes)) if strata is None else strata[first_rows]
    row_order = rng.permutation(len(group_ids))
    subset_of_group = np.zeros(len(sizes), dtype=int)
    for stratum in np.unique(stratum_of_group):
        members = group_order[stratum_of_group[group_order] == stratum]
        subset_of_group[members] = _assign_groups(sizes[members], boundaries, rng)
    subset_of_row = subset_of_group[group_of_row]
    subsets = [row_order[subset_of_row[row_order] == index] for index in range(len(boundaries))]
    if not all(len(rows) for rows in subsets):
        unit = "examples" if len(sizes) == len(group_ids) else "groups"
        per_class = "" if strata is None else f" in {strata.max() + 1} classes (stratify=True)"
        raise LecturelibError(
            f"{len(sizes)} {unit}{per_class} are too few to fill {len(boundaries)} subsets of "
            "these sizes. Ask for fewer or larger subsets."
        )
    return subsets


def _assign_groups(sizes: Array, boundaries: Array, rng: np.random.Generator) -> Array:
    """The subset index of each shuffled group, given the groups' row counts.

    Unequal groups are reshuffled until every subset is near its requested size. If no shuffle
    achieves that, the result is the best of the shuffles and a greedy assignment.
    """
    assignment = _assign_by_midpoint(sizes, boundaries)
    if sizes.min() == sizes.max():
        return assignment
    expected_sizes = np.diff(boundaries, prepend=0) * sizes.sum()
    tolerances = np.maximum(SUBSET_SIZE_TOLERANCE * expected_sizes, 1)

    def count_rows(assignment: Array) -> Array:
        return np.bincount(assignment, sizes, minlength=len(boundaries))

    def compute_imbalance(assignment: Array) -> tuple[int, float]:
        row_counts = count_rows(assignment)
        squared_error = np.sum((row_counts - expected_sizes) ** 2 / expected_sizes)
        return int(np.sum(row_counts == 0)), round(float(squared_error), 6)

    candidates = []
    for _ in range(MAX_RESHUFFLE_COUNT):
        row_counts = count_rows(assignment)
        if row_counts.all() and (np.abs(row_counts - expected_sizes) <= tolerances).all():
            return assignment
        candidates.append(assignment)
        order = rng.permutation(len(sizes))
        assignment = np.empty_like(assignment)
        assignment[order] = _assign_by_midpoint(sizes[order], boundaries)
    return min([*candidates, _assign_largest_first(sizes, expected_sizes)], key=compute_imbalance)


def _assign_by_midpoint(sizes: Array, boundaries: Array) -> Array:
    """Give the groups consecutive intervals of [0, 1], and find the subset of each midpoint."""
    midpoints: Array = (sizes.cumsum() - sizes / 2) / sizes.sum()
    return np.searchsorted(boundaries[:-1], midpoints)


def _assign_largest_first(sizes: Array, expected_sizes: Array) -> Array:
    """Add each group to the subset that lacks the most rows, and the last ones to empty subsets."""
    assignment, deficits = np.zeros(len(sizes), dtype=int), expected_sizes.copy()
    is_empty = np.ones(len(deficits), dtype=bool)
    for assigned_count, group in enumerate(np.argsort(-sizes, kind="stable")):
        must_fill_empty = len(sizes) - assigned_count <= np.count_nonzero(is_empty)
        subset = (np.where(is_empty, deficits, -np.inf) if must_fill_empty else deficits).argmax()
        assignment[group], is_empty[subset] = subset, False
        deficits[subset] -= sizes[group]
    return assignment
