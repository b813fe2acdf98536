from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..datasets import gate
from ..losses import ZeroOne
from ..solvers.linear_programs import separating_weights
from .data import SHAPES, labels, number, numbers

lesson = Lesson("07_linear_classifiers")

Parameters = tuple[Array, float]
TIE_NOTE = "a score is exactly 0"


def generate_tied_scores(rng: Generator) -> tuple[Array, Array, float]:
    """X (5, 2), w and b whose scores are exactly 0, 0, ¼, −¼ and 2, on any machine."""
    w, b = np.array([rng.integers(2, 5), 1.0]), float(rng.integers(1, 4))
    x1 = rng.permutation(5) - 2.0
    return np.column_stack([x1, np.array([0, 0, 0.25, -0.25, 2]) - b - w[0] * x1]), w, b


def generate_untied_scores(rng: Generator, N: int, D: int) -> tuple[Array, Array, float]:
    """X (N, D), w and b with scores of both signs. Their third decimal is 5, so none is 0."""
    while True:
        X, w = np.round(numbers(rng, N, D), 1), np.round(numbers(rng, D, scale=1), 1)
        b = round(number(rng) + 0.005, 3)
        if np.ptp(np.sign(X @ w + b)):
            return X, w, b


lesson.number(
    "threshold_into_bias",
    -2,
    "Subtract 5 from both sides of wᵀx + 3 ≥ 5. The weights stay as they are.",
    wrong={
        8: "The threshold crosses to the other side of the inequality, so its sign changes.",
        2: "That is r − b. A higher threshold makes class 1 harder to reach: should the bias rise?",
        3: "With the old bias and a lower threshold, more inputs would be put in class 1.",
        -5: "That accounts for the threshold, but the old bias has been lost.",
    },
)


classify = lesson.exercise(
    "classify",
    forbids=(*FITTING, ZeroOne, "lecturelib._utils.labels"),
    hints=[
        "The scores are the predictions of notebook 0. Compute all N of them at once.",
        "Comparing an array with a number gives True or False for each entry, and `.astype(int)` "
        "turns those into 1 and 0.",
    ],
)
classify.reference(lambda X, w, b: (X @ w + b >= 0).astype(int))
classify.alternative(lambda X, w, b: [0 if np.dot(x, w) < -b else 1 for x in X])


@classify.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [*SHAPES, (40, 1)]:
        yield Case(*generate_untied_scores(rng, N, D))
    yield Case(*generate_tied_scores(rng), note=TIE_NOTE)


classify.mistake(
    "strict",
    "A score of exactly 0 belongs to class 1: use ≥, not >.",
    lambda X, w, b: X @ w + b > 0,
)
classify.mistake(
    "at_half", "You compare the score with ½. The threshold is 0.", lambda X, w, b: X @ w + b >= 0.5
)
classify.mistake("no_bias", "Your scores leave out the bias `b`.", lambda X, w, b: X @ w >= 0)
classify.mistake(
    "bias_as_threshold",
    "The bias has the wrong sign: Xw + b ≥ 0 means Xw ≥ −b.",
    lambda X, w, b: X @ w >= b,
)
classify.mistake(
    "signs",
    "Those are the signs of the scores. The classes here are 0 and 1.",
    lambda X, w, b: np.sign(X @ w + b),
)
classify.mistake(
    "raw_scores",
    "Those are the scores z. Compare each with 0 to get its class.",
    lambda X, w, b: X @ w + b,
)
classify.mistake(
    "bias_in_sum",
    "You add the bias once for each feature. Add it after the sum.",
    lambda X, w, b: (X * w + b).sum(axis=1) >= 0,
)
classify.mistake(
    "not_summed",
    "`X * w` leaves D terms for each example. `X @ w` adds them up.",
    lambda X, w, b: X * w + b >= 0,
)
classify.mistake(
    "swapped", "The classes are swapped: a high score means class 1.", lambda X, w, b: X @ w + b < 0
)
classify.mistake(
    "signed_labels",
    "Your labels are −1 and +1. The classes here are 0 and 1.",
    lambda X, w, b: np.where(X @ w + b >= 0, 1, -1),
)
classify.mistake(
    "probabilities",
    "Those are probabilities, σ(z). Return the class: 1 where z ≥ 0.",
    lambda X, w, b: 1 / (1 + np.exp(-(X @ w + b))),
)
classify.mistake(
    "half_at_zero",
    "A score of exactly 0 gives ½. It belongs to class 1.",
    lambda X, w, b: np.heaviside(X @ w + b, 0.5),
)


voting_gate = lesson.exercise(
    "voting_gate",
    returns=("w", "b"),
    hints=[
        "Every input counts equally, so try equal weights. What does wᵀx then count?",
        "Write two inequalities for the bias: one for k inputs on, and one for k − 1 inputs on.",
    ],
)
voting_gate.reference(lambda D, k: (np.ones(D), 0.5 - k))
voting_gate.alternative(lambda D, k: ([2] * D, -2 * k))
voting_gate.alternative(lambda D, k: (np.ones(D) / k, -1))


@voting_gate.cases
def _(rng: Generator) -> Iterator[Case]:
    for D in (7, 8, 9, 10):
        yield Case(D, int(rng.integers(4, D - 1)))
    yield Case(2, 2, note="the gate is AND")
    yield Case(2, 1, note="the gate is OR")
    yield Case(1, 1, note="there is one input")


@voting_gate.verify
def _(answer: Parameters, D: int, k: int) -> str | None:
    w, b = answer
    if np.shape(w) != (D,) or np.ndim(b) or not np.isfinite([*w, b]).all():
        return ""
    X = np.array(list(product([0, 1], repeat=D)))
    # Rounded, so that weights such as 1/k do not fail from floating-point error at z = 0.
    y, active_counts = np.round(X @ w + b, 12) >= 0, X.sum(axis=1)
    outputs_by_mistake = {
        None: active_counts >= k,
        "one_too_many": active_counts > k,
        "one_too_few": active_counts >= k - 1,
        "always_on": active_counts >= 0,
        "needs_all": active_counts == D,
    }
    for name, outputs in outputs_by_mistake.items():
        if np.array_equal(y, outputs):
            return name
    if y.any() and np.array_equal(y, active_counts >= (min_count := active_counts[y].min())):
        return f"Your gate fires from a count of {min_count}, but k is {k}. The bias must follow k."
    i = np.argmax(y != (active_counts >= k))
    return f"On the input {X[i].tolist()} your gate outputs {y[i]:d}, which is wrong."


voting_gate.mistake(
    "one_too_many",
    "Your gate outputs 0 when exactly k inputs are on. The bias is a little too low.",
    lambda D, k: (np.ones(D), -k - 0.5),
)
voting_gate.mistake(
    "one_too_few",
    "Your gate already outputs 1 when k − 1 inputs are on. Remember that z = 0 gives 1.",
    lambda D, k: (np.ones(D), 1 - k),
)
voting_gate.mistake(
    "always_on",
    "Your gate always outputs 1. With every input off, z = b: what sign must b have?",
    lambda D, k: (np.ones(D), k),
)
voting_gate.mistake(
    "needs_all",
    "Your gate needs all D inputs to be on, like AND. Here k of them are enough.",
    lambda D, k: (np.ones(D), 0.5 - D),
)


lesson.choice(
    "scaled_solution",
    right="c",
    a="Adding 1 to each weight raises the scores. Work out the new score of x = (0, 1).",
    b="That reverses the sign of every score, and so every prediction.",
    c="A positive factor changes the size of every score and the sign of none. The classifier is "
    "the same, which is why a feasible region runs out from the origin without end.",
    d="The bias has not grown with the rest. Work out the new score of x = (0, 1).",
)


lesson.choice(
    "fever_not_separable",
    right="a",
    a="Their third argument is `bias=False`. The boundary is then stuck at 0, which works only "
    "once 0 lies between the classes. With a bias, shifting a feature never changes the answer.",
    b="Multiplying by 100 put the classes 150 apart. Did that help?",
    c="Numbers near 40 are no trouble. What else changed when 38 was subtracted?",
    d="With one feature the boundary is a single value, and the last line found one.",
)


lesson.choice(
    "more_xor_data",
    right="d",
    a="Each example adds a constraint, and a constraint can only shrink the feasible region.",
    b="The four inequalities contradict each other for weights of any size.",
    c="No optimizer can find weights that do not exist.",
    d="The limit lies in the model, so the model has to change. The rest of this section does "
    "that.",
)


xor_features = lesson.exercise(
    "xor_features",
    forbids=(*FITTING, "lecturelib.features"),
    hints=[
        "A weighted sum of x₁ and x₂ adds nothing that the weights could not do already. Nor does "
        "a square, since 0² = 0 and 1² = 1.",
        "OR is right on three of the four rows. Which arithmetic on x₁ and x₂ singles out the "
        "fourth?",
    ],
)
xor_features.reference(lambda X: np.column_stack([X, X.prod(axis=1)]))
xor_features.alternative(lambda X: [[a, b, (a + b - 1) ** 2] for a, b in X])
xor_features.alternative(lambda X: np.column_stack([X, X.max(axis=1)]))
xor_features.summary(lambda answer, X: {"shape": np.shape(answer), "XOR is separable": True})


@xor_features.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 6, 9):
        yield Case(gate("XOR")[0][labels(rng, N, 4)])


@xor_features.verify
def _(answer: Any, X: Array) -> str | None:
    mapped_features = np.asarray(answer, dtype=float)
    if mapped_features.shape == (3, len(X)):
        return "features_as_rows"
    if mapped_features.shape in [(len(X),), (len(X), 1)]:
        return "new_feature_only"
    if mapped_features.shape in [(2, 3), (3, 2)]:
        return "rows_for_columns"
    if mapped_features.shape != (len(X), 3) or not np.isfinite(mapped_features).all():
        return ""
    if not np.array_equal(mapped_features[:, :2], X):
        return "The first two columns must be those of `X`, with the rows in the order given."
    same_input = (X[:, None] == X).all(axis=2)
    if not np.isclose(mapped_features[:, None, 2], mapped_features[:, 2])[same_input].all():
        return "Equal inputs got different features. Compute each row from that row of `X` alone."
    if not np.ptp(mapped_features[:, 2]):
        return "constant_feature"
    # On four corners, a third feature separates XOR exactly when it is not linear in the others.
    return (
        None
        if np.linalg.matrix_rank(_prepend_ones(mapped_features), tol=1e-9) == 4
        else "still_linear"
    )


xor_features.mistake(
    "still_linear",
    "On inputs of 0 and 1, your feature is a weighted sum of x₁, x₂ and 1. It allows no new "
    "scores, so XOR is still not separable.",
    lambda X: np.column_stack([X, (X**2).sum(axis=1)]),
)
xor_features.mistake(
    "constant_feature",
    "Your feature is the same for every example, so it is only a second bias.",
    lambda X: np.column_stack([X, np.ones(len(X))]),
)
xor_features.mistake(
    "new_feature_only",
    "You returned one column. Keep the two of `X`, and put the new one third.",
    lambda X: X.prod(axis=1),
)
xor_features.mistake(
    "features_as_rows",
    "Your features are rows. Set them side by side with `np.column_stack`.",
    lambda X: np.array([*X.T, X.prod(axis=1)]),
)
xor_features.mistake(
    "rows_for_columns",
    "Your result needs a row for every example. `X[0]` is the first example; x₁ is `X[:, 0]`.",
    lambda X: np.column_stack([X[0], X[1], X[0] * X[1]]),
)


lesson.choice(
    "collinear_third_feature",
    right="c",
    a="The examples all lie on one plane in the new space. In what shape does another plane "
    "intersect it?",
    b="Write out the new score, and collect the terms in x₁ and in x₂. What is new in it?",
    c="A weight on x₃ can be moved onto x₁ and x₂ without changing any score. To help, a feature "
    "must not be a weighted sum of the others.",
    d="Many weights do now give the same scores. But are any of those scores new?",
)


lesson.written("separable_at_any_price")


constraint_rows = lesson.exercise(
    "constraint_rows",
    hints=[
        "You need two things: `X` with a column of ones in front, and the signs, 2t − 1.",
        "Each row is multiplied by its own sign. For that the signs must be a column, of shape "
        "(N, 1): `signs[:, None]`.",
    ],
)


def _prepend_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


@constraint_rows.reference
def _build_constraint_rows(X: Array, t: Array) -> Array:
    return np.asarray((2 * t - 1)[:, None] * _prepend_ones(X))


constraint_rows.alternative(lambda X, t: [[1, *x] if c else [-1, *-x] for x, c in zip(X, t)])


@constraint_rows.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D in [(3, 1), *SHAPES]:
        yield Case(numbers(rng, N, D), labels(rng, N))


constraint_rows.mistake(
    "targets_as_signs",
    "The rows of negative examples are all 0. Multiply by s = ±1, not by t.",
    lambda X, t: t[:, None] * _prepend_ones(X),
)
constraint_rows.mistake(
    "signs_reversed",
    "Every sign is reversed: s is +1 where t is 1.",
    lambda X, t: -_build_constraint_rows(X, t),
)
constraint_rows.mistake(
    "no_ones",
    "The bias has no column. Put a column of ones in front of `X`.",
    lambda X, t: _build_constraint_rows(X, t)[:, 1:],
)
constraint_rows.mistake(
    "ones_unsigned",
    "The sign multiplies the whole row, the dummy feature's 1 included.",
    lambda X, t: _prepend_ones(_build_constraint_rows(X, t)[:, 1:]),
)
constraint_rows.mistake(
    "ones_last",
    "The column for the bias goes first, not last.",
    lambda X, t: np.roll(_build_constraint_rows(X, t), -1, axis=1),
)
constraint_rows.mistake(
    "signs_along_columns",
    "An array of shape (N,) broadcasts along the columns of a matrix. To multiply each row by its "
    "own sign, give the signs the shape (N, 1).",
    lambda X, t: (2 * t - 1) * _prepend_ones(X),
)
constraint_rows.mistake(
    "features_unsigned",
    "Only the bias's column has the sign. It multiplies the whole row.",
    lambda X, t: np.column_stack([2 * t - 1, X]),
)


separate_by_program = lesson.exercise(
    "separate_by_program",
    points=3,
    returns=("w", "b"),
    hints=[
        "There are D + 1 unknowns and N constraints. Nothing is to be minimized, so `c` is zeros.",
        "`linprog` takes ≤. Multiply both sides of the constraints by −1, and free the `bounds`.",
        "Look at `result.success` before you use `result.x`. Its first entry is the bias.",
    ],
)
NEGATIVE_NOTE = "a weight or the bias has to be negative"
INSEPARABLE_NOTE = "the classes cannot be separated"
OUTLIER_NOTE = "one example is far from the boundary"
separate_by_program.reference(lambda X, t: separating_weights(X, t))
separate_by_program.summary(lambda answer, X, t: {"smallest s·z is at least 1": True})


def _solve_constraints(
    A: Array, margin: float = 1, lower_bound: float | None = None, check_success: bool = True
) -> Parameters | None:
    """Solve A (b, w) ≥ margin."""
    from scipy.optimize import linprog

    result = linprog(np.zeros(A.shape[1]), -A, np.full(len(A), -margin), bounds=(lower_bound, None))
    return None if check_success and not result.success else (result.x[1:], result.x[0])


def _separate_by_least_squares(A: Array) -> Parameters | None:
    """The least-squares solution of A (b, w) = 1, scaled to a margin of 1 if it separates."""
    parameters = np.linalg.lstsq(A, np.ones(len(A)))[0]
    margin = (A @ parameters).min()
    return (parameters[1:] / margin, parameters[0] / margin) if margin > 1e-9 else None


separate_by_program.alternative(
    lambda X, t: _solve_constraints(_build_constraint_rows(X, t), margin=2)
)


@separate_by_program.cases
def _(rng: Generator) -> Iterator[Case]:
    # Each case adds one requirement, so the smallest failing case identifies the mistake.
    x = np.cumsum(np.abs(numbers(rng, 4, 1)) + 0.5, axis=0)
    yield Case(np.array([-x[0], x[1]]), np.array([0, 1]))
    yield Case(-x, np.array([1, 1, 0, 0]))
    t = labels(rng, 7)
    X = np.round(rng.uniform(-1, 1, (7, 3)) + np.outer(2 * t - 1, [-2, 0, 0]), 2)
    yield Case(X, t, note=NEGATIVE_NOTE)
    yield Case(*gate("AND"), note=NEGATIVE_NOTE)
    yield Case(*gate("XOR"), note=INSEPARABLE_NOTE)
    # The fourth x is below the mean, so least squares scores it below the mean target, 0.4.
    x = np.round(rng.uniform(0.5, 1.5, (5, 1)) * [[-1], [-1], [-1], [1], [60]], 2)
    yield Case(x, np.array([0, 0, 0, 1, 1]), note=OUTLIER_NOTE)


@separate_by_program.verify
def _(answer: Parameters | None, X: Array, t: Array) -> str | None:
    A = _build_constraint_rows(X, t)
    if answer is None:
        if _solve_constraints(A) is None:
            return None
        if _solve_constraints(A, lower_bound=0) is None:
            return "default_bounds"
        if _separate_by_least_squares(A) is None:
            return "least_squares"
        return "none_found" if separating_weights(X, t, bias=False) else "no_bias"
    w, b = answer
    if np.shape(w) != X.shape[1:] or np.ndim(b):
        return ""
    margins = A @ [b, *w]
    if margins.min() >= 1 - 1e-6:
        return None
    if not np.any([b, *w]):
        return "all_zero"
    if margins.max() < 0:
        return "classes_swapped"
    if (A @ [*w, b]).min() >= 1 - 1e-6 or (A @ [w[-1], b, *w[:-1]]).min() >= 1 - 1e-6:
        return "bias_from_wrong_end"
    return f"Every example needs s·z ≥ 1. With your weights the smallest is {margins.min():.3g}."


separate_by_program.mistake(
    "default_bounds",
    "You report no solution where one exists, but needs a negative number. Unless it is given "
    "other `bounds`, `linprog` keeps every unknown at 0 or above.",
    lambda X, t: _solve_constraints(_build_constraint_rows(X, t), lower_bound=0),
)
separate_by_program.mistake(
    "none_found",
    "You return None for data that are separable. Check that the signs are ±1 and not 0 and 1, "
    "the direction of the inequalities, the `bounds`, and that the weights are returned.",
    lambda X, t: _solve_constraints(t[:, None] * _prepend_ones(X)),
)
separate_by_program.mistake(
    "no_bias",
    "You report no solution for data whose boundary cannot pass through the origin. The bias needs "
    "its own column in the constraints, with each example's sign.",
    lambda X, t: separating_weights(X, t, bias=False),
)
separate_by_program.mistake(
    "all_zero",
    "Your weights are all 0, so the constraints allow z = 0. The right-hand side must require a "
    "margin of 1, and it changes sign too when ≥ becomes ≤.",
    lambda X, t: _solve_constraints(_build_constraint_rows(X, t), margin=0),
)
separate_by_program.mistake(
    "classes_swapped",
    "Your weights put every example on the wrong side. `linprog` takes ≤, so both sides must "
    "change sign: the rows of A, and the margin of 1.",
    lambda X, t: _solve_constraints(-_build_constraint_rows(X, t)),
)
separate_by_program.mistake(
    "bias_from_wrong_end",
    "The numbers are right but at the wrong indices: the bias goes with the column of ones.",
    lambda X, t: _solve_constraints(np.roll(_build_constraint_rows(X, t), -1, axis=1)),
)
separate_by_program.mistake(
    "never_none",
    "It works on separable data only. When `result.success` is False there is no solution to "
    "unpack: return None.",
    lambda X, t: _solve_constraints(_build_constraint_rows(X, t), check_success=False),
    only_when=INSEPARABLE_NOTE,
)
separate_by_program.mistake(
    "least_squares",
    "You return None for data that are separable, although a least-squares fit does not separate "
    "them. A fit that fails does not show that no solution exists: solve the inequalities with "
    "`linprog`.",
    lambda X, t: _separate_by_least_squares(_build_constraint_rows(X, t)),
)


lesson.choice(
    "margin_of_one",
    right="b",
    a="Separable data stay separable however close the classes are. What happens to a small "
    "score when all the weights grow?",
    b="Multiply a solution for one margin by 100, or divide it, and you have one for the other.",
    c="The constraints bound the scores, not the distances from the boundary. Scores can change "
    "while the boundary stays still.",
    d="Weights that reach a margin of 100 also reach a margin of 1, so nothing can be gained.",
)


separable_pairs = lesson.exercise(
    "separable_pairs",
    points=3,
    forbids=(),
    hints=[
        "Use two loops, with the inner one starting at `j + 1`. Collect the pairs in a list.",
        "`X[:, [j, k]]` keeps two columns. The pair counts if the weights for those are not None.",
    ],
)

Pairs = list[tuple[int, int]]


def _make_pair_search(
    generate_pairs: Callable[[range, int], Iterable[Any]],
    selects_separable: bool = True,
    columns: Callable[[int, int], Any] = lambda j, k: [j, k],
) -> Callable[[Array, Array], Pairs]:
    return lambda X, t: [
        pair
        for pair in generate_pairs(range(X.shape[1]), 2)
        if (separating_weights(X[:, columns(*pair)], t) is not None) == selects_separable
    ]


_find_separable_pairs = separable_pairs.reference(_make_pair_search(combinations))
separable_pairs.alternative(
    lambda X, t: [
        [j, k]
        for j, k in zip(*np.triu_indices(X.shape[1], 1))
        if _solve_constraints(_build_constraint_rows(X[:, [j, k]], t))
    ]
)


@separable_pairs.cases
def _(rng: Generator) -> Iterator[Case]:
    t = labels(rng, 2)[np.arange(16) % 2]
    X = numbers(rng, 16, 4)
    X[2:4] = X[1::-1]  # rows of both classes coincide, so only the changed columns can separate
    X_single_column, X_column_pair = X[:, :3].copy(), X.copy()
    X_single_column[:, rng.integers(3)] = np.round(2 * t + rng.uniform(size=16), 2)
    j = rng.integers(2)
    X_column_pair[:, j + 2] = np.round(X[:, j] + t - 0.5, 2)
    yield Case(X_single_column, t)
    yield Case(X_column_pair, t)
    yield Case(X[:, :2], t, note="no pair separates the classes")
    yield Case(np.column_stack([2.0 * t, X[:, :2]]), t, note="the first column separates alone")


separable_pairs.mistake(
    "both_orders",
    "Each pair appears twice. Keep only those with j < k.",
    _make_pair_search(permutations),
)
separable_pairs.mistake(
    "same_column_twice",
    "(j, j) is not a pair: start k at j + 1.",
    _make_pair_search(combinations_with_replacement),
)
separable_pairs.mistake(
    "neighbors_only",
    "You try only neighboring columns. Try every j < k.",
    _make_pair_search(lambda columns, _: pairwise(columns)),
)
separable_pairs.mistake(
    "inverted",
    "Those are the pairs that fail. None means not separable.",
    _make_pair_search(combinations, selects_separable=False),
)
separable_pairs.mistake(
    "slice_through",
    "A slice takes the columns between j and k too. Use `X[:, [j, k]]`.",
    _make_pair_search(combinations, columns=lambda j, k: slice(j, k + 1)),
)
separable_pairs.mistake(
    "slice_short",
    "`j:k` takes every column from j to just before k. Use `X[:, [j, k]]`.",
    _make_pair_search(combinations, columns=slice),
)
separable_pairs.mistake(
    "from_one",
    "Number the columns from 0, not from 1.",
    lambda X, t: [(j + 1, k + 1) for j, k in _find_separable_pairs(X, t)],
)
separable_pairs.mistake(
    "first_only",
    "You stop at the first pair that works. Collect them all.",
    lambda X, t: _find_separable_pairs(X, t)[:1],
)
separable_pairs.mistake(
    "all_columns",
    "You test the whole of `X` each time. Pass on just the columns j and k.",
    lambda X, t: list(combinations(range(X.shape[1]), 2)) if separating_weights(X, t) else [],
)
separable_pairs.mistake(
    "no_bias",
    "You test each pair without a bias, so the boundary must pass through the origin. Allow a "
    "bias.",
    lambda X, t: [
        pair
        for pair in combinations(range(X.shape[1]), 2)
        if separating_weights(X[:, pair], t, bias=False) is not None
    ],
)
separable_pairs.mistake(
    "first_partner_only",
    "You keep at most one pair for each j. Do not leave the inner loop at the first pair that "
    "works.",
    lambda X, t: sorted(dict(reversed(_find_separable_pairs(X, t))).items()),
)


lesson.added_later("fever_not_separable", "collinear_third_feature")
