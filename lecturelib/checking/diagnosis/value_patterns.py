"""Describe how returned values differ from the expected ones. A statement holds on every case."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np

from ..._utils.formatting import format_number, format_value
from ...activations import logit, sigmoid
from ...arrays import Array
from ..comparing import Tolerance, as_floats
from ..verdict import Diagnosis, format_count
from .failure import Failure, are_distinctive

MAX_DECIMAL_PLACES = 8
MIN_ENTRY_COUNT = 4  # of correct and of wrong entries, before they are compared
SUM_HINT = " Is there a sum where a mean belongs, or a division missing?"
MEAN_HINT = " Is there a mean where a sum belongs, or a division too many?"
FACTOR_HINTS = {
    100.0: " Is it a percentage? Return a fraction.",
    2.0: " Is a ½ missing? scikit-learn's and PyTorch's squared errors have none.",
    1 / np.log(2): " Is a logarithm taken to base 2? `np.log` has base e.",
    1 / np.log(10): " Is a logarithm taken to base 10? `np.log` has base e.",
}

# A name; the end of a sentence, in which {0} is the expected value; and f(expected).
Transform = tuple[str, str, Callable[[Array], Any]]
COMMON_TRANSFORMS: list[Transform] = [
    ("wrong_sign", "has the wrong sign.", np.negative),
    ("complement", "is 1 minus {0}.", lambda values: 1 - values),
    ("squared", "is the square of {0}. Is a root missing?", np.square),
    ("rooted", "is the square root of {0}.", np.sqrt),
    ("reduced", "is the sum of the entries of {0}. Return them all.", np.sum),
    ("reduced", "is the mean of the entries of {0}. Return them all.", np.mean),
    ("transposed", "has its rows and columns swapped.", np.transpose),
    ("reordered", "is in reverse order.", lambda values: np.atleast_1d(values)[..., ::-1]),
    ("signed_labels", "has −1 where {0} has 0.", lambda y: np.where(y == 0, -1, y)),
]
RARE_TRANSFORMS: list[Transform] = [
    ("absolute", "has lost its minus signs.", np.abs),
    ("clipped", "has 0 wherever {0} is negative.", lambda values: np.maximum(values, 0)),
    ("exponential", "is the exponential of {0}. Is a logarithm missing?", np.exp),
    (
        "exponential",
        "is the exponential of minus {0}. Are a logarithm and a minus missing?",
        lambda values: np.exp(-values),
    ),
    ("logarithm", "is the logarithm of {0}. Is an exponential missing?", np.log),
    ("reciprocal", "is 1 over {0}.", lambda values: 1 / values),
    ("sigmoid", "is the sigmoid of {0}.", sigmoid),
    ("logit", "is the logit of {0}. Is a sigmoid missing?", logit),
    ("tanh", "is the tanh of {0}.", np.tanh),
    ("thresholded", "is 1 where {0} is at least 0, and else 0.", lambda values: values >= 0),
    ("thresholded", "is 1 where {0} is at least ½, and else 0.", lambda values: values >= 0.5),
    ("cumulative", "is the running total of {0}. Is a sum never reset?", np.cumsum),
    ("reordered", "is sorted. Keep the order of the input.", lambda y: np.sort(np.atleast_1d(y))),
    ("flattened", "is {0}, flattened to one axis.", np.ravel),
    ("partial", "is only the first entry of {0}.", lambda values: np.atleast_1d(values)[0]),
    ("partial", "is only the last entry of {0}.", lambda values: np.atleast_1d(values)[-1]),
    ("normalized", "is {0} divided by its sum.", lambda values: values / values.sum()),
    ("normalized", "is {0} scaled to length 1.", lambda values: values / np.linalg.norm(values)),
]

# The other relations leave the cause open, so the repair search looks for it.
SELF_EXPLANATORY_TRANSFORMS = {name for name, _, _ in COMMON_TRANSFORMS} | {
    "size_factor",
    "constant_factor",
    "rounded",
}


def describe_constant(values: Sequence[Any]) -> str | None:
    """The one value that all of these consist of, as text, if there is one."""
    arrays = [array for array in map(as_floats, values) if array is not None]
    if len(arrays) < len(values):
        return None
    numbers = np.unique(np.concatenate([array.ravel() for array in arrays]))
    if not np.isfinite(numbers).all():
        return None
    if len(numbers) < 2:
        prefix = "all " if any(array.ndim for array in arrays) else ""
        return prefix + format_value(numbers[0]) if len(numbers) else "empty"
    return "the same" if all(np.array_equal(array, arrays[0]) for array in arrays) else None


def report_placeholder(failure: Failure) -> Diagnosis | None:
    """A value that is not computed: an unchanged argument, or a constant."""
    for position, name in enumerate(failure.exercise.parameters):
        arguments = [failure.key.arguments[index][position] for index in failure.case_indices]
        if all(map(failure.tolerance.is_equal, arguments, failure.actual)):
            sentence = f"{failure.subject} is just the argument `{name}`, unchanged."
            return Diagnosis("returns_argument", sentence, is_inconclusive=True)
    if len(failure.actual) < 3 or describe_constant(failure.expected):
        return None
    if (constant := describe_constant(failure.actual)) is None:
        return None
    sentence = f"{failure.subject} is {constant} whatever the input."
    return Diagnosis("same_result", sentence, is_inconclusive=True)


def report_relation(failure: Failure) -> Diagnosis | None:
    """An operation that turns the expected values into the answer's values."""
    pairs: dict[int, tuple[Array, Array]] = {}
    candidates: list[tuple[str, str, Callable[[Array, int], Any]]] | None = None
    different_count = 0
    for index in failure.case_indices:
        actual, expected = as_floats(failure.values[index]), as_floats(failure.get_expected(index))
        if actual is None or expected is None:
            return None
        if not expected.size or not np.isfinite(expected).all():
            continue
        pairs[index] = (actual, expected)
        is_different = not failure.tolerance.is_equal(actual, expected)
        different_count += is_different
        if candidates is None and is_different:
            if not np.isfinite(actual).all():
                return None
            candidates = list(_list_relations(failure, index, actual, expected))
        while candidates is not None and pairs:
            case_index, (actual, expected) = pairs.popitem()
            candidates = [
                candidate
                for candidate in candidates
                if failure.tolerance.is_equal(
                    actual, np.asarray(candidate[2](expected, case_index))
                )
            ]
            if not candidates:
                return None
    # One case, or a constant result, fits too many relations by chance.
    if not candidates or different_count < 2 or describe_constant(failure.actual):
        return None
    name, template, _ = candidates[0]
    if name == "clipped" and _has_only_trailing_errors(failure):
        return None  # a loop that ends early leaves the same zeros
    sentence = f"{failure.subject} {template.replace('{0}', 'the expected one')}"
    return Diagnosis(name, sentence, name not in SELF_EXPLANATORY_TRANSFORMS)


def _has_only_trailing_errors(failure: Failure) -> bool:
    """Whether each array is 0 from its first wrong entry on. False if all results are scalars."""
    pairs = [pair for pair in _pair_same_shapes(failure) if pair[0].size > 1]
    return bool(pairs) and not any(
        actual.ravel()[np.cumsum(~np.isclose(actual, expected)) > 0].any()
        for actual, expected in pairs
    )


def report_affine_relation(failure: Failure) -> Diagnosis | None:
    """The same factor and the same offset in every entry of every case, as in 2σ − 1."""
    pairs = _pair_same_shapes(failure)
    if len(pairs) < 2 or not failure.has_fractions:
        return None
    actual, expected = (np.concatenate([array.ravel() for array in side]) for side in zip(*pairs))
    if not np.isfinite(actual + expected).all() or len(np.unique(actual)) < MIN_ENTRY_COUNT:
        return None
    low, high = np.argmin(expected), np.argmax(expected)
    factor = float((actual[high] - actual[low]) / (expected[high] - expected[low]))
    offset = float(actual[low] - factor * expected[low])
    if not min(abs(factor), abs(factor - 1), abs(offset)) > 1e-3:
        return None
    if not failure.tolerance.is_close(actual, factor * expected + offset):
        return None
    sentence = (
        f"{failure.subject} is always {format_number(factor)} times the expected one, "
        f"{'plus' if offset > 0 else 'minus'} {format_number(abs(offset))}."
    )
    return Diagnosis("affine", sentence, is_inconclusive=True)


def _list_relations(
    failure: Failure, index: int, actual: Array, expected: Array
) -> Iterator[tuple[str, str, Callable[[Array, int], Any]]]:
    """Candidates for f(expected, case index), with their constants estimated from one case."""

    def ignore_index(transform: Callable[[Array], Any]) -> Callable[[Array, int], Any]:
        return lambda values, _: transform(values)

    def scale(factors: dict[int, float]) -> Callable[[Array, int], Any]:
        return lambda values, case_index: values * factors[case_index]

    for name, template, transform in COMMON_TRANSFORMS:
        yield name, template, ignore_index(transform)
    if actual.shape == expected.shape:
        largest_index = np.argmax(np.abs(expected))
        factor = float(actual.flat[largest_index] / expected.flat[largest_index])
        if 1e-9 < abs(factor) < np.inf and failure.tolerance.is_close(actual, factor * expected):
            for name, template, factors in _list_scalings(failure, index, factor):
                yield name, template, scale(factors)
        yield from _list_roundings(failure)
        offset = float(actual.flat[largest_index] - expected.flat[largest_index])
        if abs(offset) > 1e-6:
            direction = "large" if offset > 0 else "small"
            template = f"is always too {direction} by {format_number(abs(offset))}."
            if offset == 1 and not (expected % 1).any():
                template += " Does an index or a count start at 1 instead of 0?"
            yield "constant_offset", template, lambda values, _: values + offset
    for name, template, transform in RARE_TRANSFORMS:
        yield name, template, ignore_index(transform)


def _list_roundings(failure: Failure) -> Iterator[tuple[str, str, Callable[[Array, int], Any]]]:
    arrays = [array.ravel() for array in map(as_floats, failure.actual) if array is not None]
    numbers = np.concatenate(arrays)
    for decimal_places in range(MAX_DECIMAL_PLACES + 1):
        if (np.abs(numbers - np.round(numbers, decimal_places)) <= 1e-14 * np.abs(numbers)).all():
            break
    else:
        return
    template = "has lost its fractions. Is there an integer array, an `int` or a `//`?"
    yield "truncated", template, lambda values, _: np.trunc(values)
    yield "truncated", template, lambda values, _: np.floor(values)

    def round_like_answer(values: Array, index: int) -> Any:
        """A tie may be rounded either way."""
        actual, margin = as_floats(failure.values[index]), 0.5000001 * 10.0**-decimal_places
        if actual is None or actual.shape != values.shape:
            return values
        return np.clip(actual, values - margin, values + margin)

    precision = (
        format_count(decimal_places, "decimal place") if decimal_places else "a whole number"
    )
    template = f"is rounded to {precision}. Return it in full, and round only what you print."
    yield "rounded", template, round_like_answer


def _list_scalings(
    failure: Failure, index: int, factor: float
) -> Iterator[tuple[str, str, dict[int, float]]]:
    """Rules for a factor in each case, given that it is `factor` in case `index`."""
    if abs(factor - 1) > 1e-3:
        hints = (hint for value, hint in FACTOR_HINTS.items() if np.isclose(abs(factor), value))
        template = f"is always {format_number(factor)} times {{0}}.{next(hints, '')}"
        yield "constant_factor", template, dict.fromkeys(failure.case_indices, factor)
    sizes, scalars = _collect_quantities(failure)
    rules: list[tuple[str, Array]] = []
    for label, counts in sizes.items():
        ratio = counts / (counts - 1)
        correction = f" with n {label}. Is there an n − 1 (`ddof=1`) where n belongs?"
        rules += [
            (f"multiplied by {label}.{SUM_HINT}", counts),
            (f"divided by {label}.{MEAN_HINT}", 1 / counts),
            (f"multiplied by n/(n − 1),{correction}", ratio),
            (f"multiplied by √(n/(n − 1)),{correction}", ratio**0.5),
            (f"multiplied by √((n − 1)/n),{correction}", ratio**-0.5),
            (f"multiplied by the square root of {label}.", counts**0.5),
            (f"divided by the square root of {label}.", counts**-0.5),
        ]
    for label, values in scalars.items():
        rules += [(f"multiplied by {label}.", values), (f"divided by {label}.", 1 / values)]
    for numerator_name, denominator_name in permutations(sizes, 2):
        description = (
            f"multiplied by {numerator_name} over {denominator_name}. Do you divide by the wrong "
            f"size?"
        )
        rules.append((description, sizes[numerator_name] / sizes[denominator_name]))
    position = list(failure.case_indices).index(index)
    for has_constant in (False, True):
        for description, factors in rules:
            constant = factor / factors[position] if has_constant else 1.0
            # np.isclose costs twenty times as much on a scalar.
            if not math.isclose(constant * factors[position], factor, rel_tol=1e-4):
                continue
            template = f"is {{0}} {description}"
            if math.isclose(constant, -1, rel_tol=1e-5):
                template += " It also has the wrong sign."
            elif has_constant:
                template += f" It also has a constant factor of {format_number(constant)}."
            yield "size_factor", template, dict(zip(failure.case_indices, constant * factors))


def _collect_quantities(failure: Failure) -> tuple[dict[str, Array], dict[str, Array]]:
    """The sizes of the array arguments, and the values of the scalar ones, in each case."""
    sizes: dict[str, Array] = {}
    scalars: dict[str, Array] = {}
    cases = [failure.get_arguments(index) for index in failure.case_indices]
    for name in cases[0]:
        values = [arguments[name] for arguments in cases]
        if all(isinstance(value, int | float) for value in values):
            scalars[f"`{name}`"] = np.array(values, float)
        elif all(isinstance(value, np.ndarray) for value in values):
            dimension_count = min(value.ndim for value in values)
            axis_names = {1: ["entries"], 2: ["rows", "columns"]}.get(dimension_count, [])
            for axis, axis_name in enumerate(axis_names):
                counts = np.array([value.shape[axis] for value in values], float)
                sizes[f"the number of {axis_name} of `{name}`"] = counts
    return sizes, scalars


def pair_arrays(failure: Failure) -> list[tuple[Array, Array]]:
    """(actual, expected) for each case. Empty unless all of them are numeric."""
    pairs = zip(map(as_floats, failure.actual), map(as_floats, failure.expected))
    arrays = [(left, right) for left, right in pairs if left is not None and right is not None]
    return arrays if len(arrays) == len(failure.actual) else []


def _pair_same_shapes(failure: Failure) -> list[tuple[Array, Array]]:
    pairs = pair_arrays(failure)
    return pairs if all(actual.shape == expected.shape for actual, expected in pairs) else []


def report_non_finite(failure: Failure) -> Diagnosis | None:
    index = failure.smallest_index
    actual, expected = as_floats(failure.values[index]), as_floats(failure.get_expected(index))
    if actual is None or expected is None:
        return None
    if np.isfinite(actual).all() or not np.isfinite(expected).all():
        return None
    sentence = (
        f"{failure.subject} contains {'NaN' if np.isnan(actual).any() else 'infinity'}. Does an "
        "`exp` overflow, is there a log of 0, a log or a root of a negative number, a division by "
        "zero, or a mean of no entries?"
    )
    return Diagnosis("not_finite", sentence, is_inconclusive=True)


def report_permutation(failure: Failure) -> Diagnosis | None:
    pairs = _pair_same_shapes(failure)
    if not pairs or not failure.is_distinctive:
        return None
    if not all(
        failure.tolerance.is_close(*(np.sort(side, None) for side in pair)) for pair in pairs
    ):
        return None
    return Diagnosis("reordered", f"{failure.subject} has the right numbers in the wrong order.")


def report_imprecision(failure: Failure) -> Diagnosis | None:
    pairs = [pair for pair in _pair_same_shapes(failure) if not failure.tolerance.is_close(*pair)]
    if len(pairs) < 2 or not all(
        np.abs(actual - expected).max() <= 1e-2 * np.abs(expected).max()
        for actual, expected in pairs
    ):
        return None
    sentence = f"{failure.subject} is within 1% of the expected one, but not close enough."
    return Diagnosis("imprecise", sentence, is_inconclusive=True)


def report_wrong_entries(failure: Failure) -> Diagnosis | None:
    """Where only some entries are wrong, the region that contains them."""
    pairs = _pair_same_shapes(failure)
    if len(pairs) < 2 or not all(expected.ndim and expected.size for _, expected in pairs):
        return None
    actual, expected = (np.concatenate([array.ravel() for array in side]) for side in zip(*pairs))
    is_wrong = ~np.isclose(actual, expected, failure.tolerance.rtol, failure.tolerance.atol)
    correct_values = expected[~is_wrong & (np.abs(expected) > 1e-6)]
    if min(is_wrong.sum(), len(correct_values)) < MIN_ENTRY_COUNT:
        return None
    if not are_distinctive([correct_values]):
        return None
    sentences = []
    for region, masks in _list_regions(failure, [array for _, array in pairs]):
        mask = np.concatenate([case_mask.ravel() for case_mask in masks])
        if not (is_wrong & ~mask).any() and 2 * is_wrong.sum() > mask.sum():
            sentences.append(f"{failure.subject} is wrong only {region}.")
            break
    if not actual[is_wrong].any():
        sentences = sentences or [f"{failure.subject} is right in some entries."]
        sentences.append("The wrong entries are all 0. Are they never assigned?")
    return (
        Diagnosis("some_entries", " ".join(sentences), is_inconclusive=True) if sentences else None
    )


def _list_regions(failure: Failure, arrays: list[Array]) -> Iterator[tuple[str, list[Any]]]:
    """Regions of the result, each as text and as a mask for every case."""
    unit = "entry" if arrays[0].ndim == 1 else "column"
    for ordinal, end in [("first", 0), ("last", -1)]:
        masks = [np.indices(array.shape)[-1] == end % array.shape[-1] for array in arrays]
        yield f"in its {ordinal} {unit}", masks
    cases = [failure.get_arguments(index) for index in failure.case_indices]
    for name in cases[0]:
        values = [arguments[name] for arguments in cases]
        if all(
            isinstance(value, np.ndarray) and value.shape == array.shape
            for value, array in zip(values, arrays)
        ):
            for label in (0, 1):
                yield f"where `{name}` is {label}", [value == label for value in values]
            if all(value.dtype.kind in "if" for value in values):
                yield f"where `{name}` is negative", [value < 0 for value in values]
                yield f"where `{name}` is positive", [value > 0 for value in values]


def report_resizing(failure: Failure) -> Diagnosis | None:
    """The shape is wrong, but the result contains the expected numbers or their terms."""
    pairs, tolerance = pair_arrays(failure), failure.tolerance
    if not pairs or not all(actual.size and expected.size for actual, expected in pairs):
        return None
    reductions: dict[str, Any] = {"sum": np.sum, "mean": np.mean, "maximum": np.max}
    if failure.is_distinctive and all(actual.ndim > expected.ndim for actual, expected in pairs):
        for name, reduce in reductions.items():
            for axis in (None, 0, -1):
                if all(tolerance.is_equal(reduce(left, axis=axis), right) for left, right in pairs):
                    sentence = f"is not reduced: the expected one is a {name} of its entries."
                    return Diagnosis("not_reduced", f"{failure.subject} {sentence}")
    dimension_counts = {array.ndim for pair in pairs for array in pair}
    if dimension_counts not in ({1}, {2}):
        return None
    unit = "entries" if dimension_counts == {1} else "columns"
    missing_locations = {_locate_missing(actual, expected, tolerance) for actual, expected in pairs}
    extra_locations = {_locate_missing(expected, actual, tolerance) for actual, expected in pairs}
    for locations, problem in [
        (missing_locations - {""}, "lacks"),
        (extra_locations - {""}, "has extra"),
    ]:
        if locations and None not in locations:
            location = f" {locations.pop()}" if len(locations) == 1 else ""
            sentence = f"{failure.subject} {problem} {unit}{location}. The others are right."
            return Diagnosis("wrong_length", sentence, is_inconclusive=True)
    return None


def _locate_missing(shorter_array: Array, longer_array: Array, tolerance: Tolerance) -> str | None:
    """Which part of the last axis `shorter_array` lacks, or None if the arrays differ otherwise."""
    length = shorter_array.shape[-1]
    if tolerance.is_equal(shorter_array, longer_array):
        return ""
    if shorter_array.shape[:-1] != longer_array.shape[:-1] or length >= longer_array.shape[-1]:
        return None
    if tolerance.is_close(shorter_array, longer_array[..., :length]):
        return "at the end"
    if tolerance.is_close(shorter_array, longer_array[..., -length:]):
        return "at the start"
    remaining_columns = iter(longer_array.T)
    is_subsequence = all(
        any(tolerance.is_close(column, other_column) for other_column in remaining_columns)
        for column in shorter_array.T
    )
    return "in between" if is_subsequence else None
