from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import regularizers
from ..arrays import Array
from ..checking import FITTING, Case, Lesson
from ..experiments import cross_validate, grid_search, k_fold
from ..features import Standardize
from ..metrics import rms_error
from ..model import fit
from ..objective import Objective
from ..regularizers import L1, L2
from .data import SHAPES, number, numbers, regression

lesson = Lesson("03_regularization")

Parameters = tuple[Array, float]

ridge_cost = lesson.exercise(
    "ridge_cost",
    points=1,
    forbids=(*FITTING, L2),
    hints=[
        "Compute two numbers and add them: the cost of notebook 1, and the penalty.",
        "The loss is a mean over the examples. The penalty is a sum over the weights, without `b`.",
    ],
)
ridge_cost.reference(lambda X, t, w, b, lam: Objective(X, t).cost(w, b) + lam * L2(lam).value(w))
ridge_cost.alternative(
    lambda X, t, w, b, lam: (sum((t - X.dot(w) - b) ** 2) / len(X) + lam * w.dot(w)) / 2
)


@ridge_cost.cases
def _(rng: Generator) -> Iterator[Case]:
    for (N, D), lam in zip(SHAPES, [0.1, 3.0, 0.4, 10.0]):
        yield Case(*regression(rng, N, D), numbers(rng, D), number(rng), lam)
    yield Case(*regression(rng, 4, 2), numbers(rng, 2), number(rng), 0.0, note="λ is 0")


def _make_with_penalty(penalty: Callable[[Array, float, int], Any]) -> Callable[..., float]:
    return lambda X, t, w, b, lam: Objective(X, t).cost(w, b) + lam * penalty(w, b, len(t))


ridge_cost.mistake(
    "bias_penalised",
    "Your penalty includes the bias. It is on the weights only.",
    _make_with_penalty(lambda w, b, N: (w @ w + b**2) / 2),
)
ridge_cost.mistake(
    "no_half",
    "Your penalty is twice too large: it is λ/2 times the squares.",
    _make_with_penalty(lambda w, b, N: w @ w),
)
ridge_cost.mistake(
    "norm_not_squared",
    "You used the length of w. The penalty uses its square.",
    _make_with_penalty(lambda w, b, N: (w @ w) ** 0.5 / 2),
)
ridge_cost.mistake(
    "penalty_over_N",
    "You divided the penalty by N. Only the loss is averaged.",
    _make_with_penalty(lambda w, b, N: w @ w / (2 * N)),
)
ridge_cost.mistake(
    "mean_of_squares",
    "You averaged the squared weights. Add them up.",
    _make_with_penalty(lambda w, b, N: w @ w / (2 * len(w))),
)
ridge_cost.mistake(
    "sum_for_mean",
    "You summed the losses. The cost uses their mean.",
    lambda X, t, w, b, lam: len(t) * Objective(X, t).cost(w, b) + lam * w @ w / 2,
)

ridge_cost.mistake(
    "square_of_sum",
    "You squared the sum of the weights. Square each one, and then add up.",
    _make_with_penalty(lambda w, b, N: w.sum() ** 2 / 2),
)
ridge_cost.mistake(
    "weights_not_squared",
    "Your penalty adds up the weights without squaring them.",
    _make_with_penalty(lambda w, b, N: w.sum() / 2),
)
ridge_cost.mistake(
    "not_summed",
    "You have a cost for each weight. Add up the squared weights.",
    _make_with_penalty(lambda w, b, N: w**2 / 2),
)
ridge_cost.mistake(
    "lambda_unused",
    "Your penalty is not multiplied by `lam`.",
    lambda X, t, w, b, lam: Objective(X, t).cost(w, b) + w @ w / 2,
)
ridge_cost.mistake(
    "loss_without_half",
    "The penalty is right, but the loss has lost its ½.",
    lambda X, t, w, b, lam: 2 * Objective(X, t).cost(w, b) + lam * w @ w / 2,
)
ridge_cost.mistake(
    "no_bias",
    "Your predictions leave out `b`. It is absent from the penalty only.",
    lambda X, t, w, b, lam: Objective(X, t).cost(w, 0.0) + lam * w @ w / 2,
)
ridge_cost.mistake(
    "absolute_penalty",
    "That is the L1 penalty, λ‖w‖₁. Ridge uses (λ/2)‖w‖².",
    _make_with_penalty(lambda w, b, N: np.abs(w).sum()),
)
ridge_cost.mistake(
    "first_weight_skipped",
    "The first weight is left out of the penalty, as if it were the bias. Here the bias is `b`, "
    "and every entry of `w` is penalized.",
    _make_with_penalty(lambda w, b, N: w[1:] @ w[1:] / 2),
)
ridge_cost.mistake(
    "sklearn_objective",
    "That is scikit-learn's objective, ‖y − t‖² + α‖w‖². Ours has the mean loss, and a ½ on each "
    "term.",
    lambda X, t, w, b, lam: np.sum((X @ w + b - t) ** 2) + lam * w @ w,
)
ridge_cost.mistake(
    "penalty_per_example",
    "The penalty is added once for each example. Add it once.",
    _make_with_penalty(lambda w, b, N: N * w @ w / 2),
)

lesson.choice(
    "enormous_lambda",
    right="b",
    a="That would need the bias to vanish too. Is the bias in the penalty?",
    b="Any weight but zero is penalized heavily, while the bias is not penalized. The best "
    "constant under "
    "squared error is the mean target: the baseline of notebook 1.",
    c="The slope of a straight line is a weight, and is penalized like the others.",
    d="That is the other end of the slider, where the penalty counts for nothing.",
)

ridge = lesson.exercise(
    "ridge",
    points=3,
    returns=("w", "b"),
    hints=[
        "Subtract from each column its own mean, `X.mean(axis=0)`, and from `t` its mean. Keep "
        "those means, because the bias needs them.",
        "Build the D × D matrix and the right-hand side, and give them to `np.linalg.solve`. The "
        "identity matrix is `np.eye(D)`, and its factor includes N.",
    ],
)


@ridge.reference
def _fit_ridge(X: Array, t: Array, lam: float) -> Parameters:
    model = fit(X, t, regularizer=L2(lam))
    return model.w, float(model.b)


def _solve_with_bias_column(
    X: Array, t: Array, lam: float, bias_penalty: float = 0.0
) -> Parameters:
    A = np.column_stack([np.ones(len(X)), X])
    penalty = lam * len(X) * np.diag([bias_penalty] + [1] * X.shape[1])
    parameters = np.linalg.inv(A.T @ A + penalty) @ A.T @ t
    return parameters[1:], parameters[0]


ridge.alternative(_solve_with_bias_column)


@ridge.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, lam in [(7, 3, 0.5), (5, 2, 2.0), (30, 6, 0.01), (4, 1, 0.3)]:
        yield Case(*regression(rng, N, D), lam)
    yield Case(*regression(rng, 3, 5), 0.1, note="there are more features than examples")
    X, t = regression(rng, 6, 2)
    yield Case(X[:, [0, 1, 1]], t, 0.2, note="a feature is repeated")


ridge.mistake(
    "lambda_without_N",
    "You added λI. Our loss is a mean, so the matrix needs NλI.",
    lambda X, t, lam: _fit_ridge(X, t, lam / len(t)),
)
ridge.mistake(
    "half_kept",
    "Your penalty is half as strong as asked: the ½ cancels in the gradient.",
    lambda X, t, lam: _fit_ridge(X, t, lam / 2),
)
ridge.mistake(
    "D_for_N",
    "You multiplied λ by the number of features. N is the number of rows.",
    lambda X, t, lam: _fit_ridge(X, t, lam * X.shape[1] / len(t)),
)
ridge.mistake(
    "bias_penalised",
    "You penalized the bias along with the weights. Leave it free.",
    partial(_solve_with_bias_column, bias_penalty=1.0),
)
ridge.mistake(
    "bias_is_mean_target",
    "`b` is just the mean target. Subtract w·x̄, using the original X's means.",
    lambda X, t, lam: (_fit_ridge(X, t, lam)[0], t.mean()),
)


ridge.mistake(
    "bias_is_zero",
    "`b` is 0. Centered arrays have mean 0, so take the means for `b` from the original `X` and "
    "`t`.",
    lambda X, t, lam: (_fit_ridge(X, t, lam)[0], 0.0),
)
ridge.mistake(
    "bias_sign",
    "`b` adds w·x̄ to the mean target. Subtract it.",
    lambda X, t, lam: (w := _fit_ridge(X, t, lam)[0], t.mean() + X.mean(axis=0) @ w),
)


@ridge.mistake(
    "one_mean", "You centered `X` on the mean of all its entries. Each column has its own."
)
def _(X: Array, t: Array, lam: float) -> Parameters:
    w = fit(X - X.mean(), t - t.mean(), regularizer=L2(lam), bias=False).w
    return w, t.mean() - X.mean(axis=0) @ w


@ridge.mistake("not_centred", "You solved for `w` without centering the columns of `X`.")
def _(X: Array, t: Array, lam: float) -> Parameters:
    w = fit(X, t, regularizer=L2(lam), bias=False).w
    return w, t.mean() - X.mean(axis=0) @ w


@ridge.mistake("no_identity", "You added Nλ to every entry. It belongs on the diagonal only.")
def _(X: Array, t: Array, lam: float) -> Parameters:
    X_centered = X - X.mean(axis=0)
    w = np.linalg.solve(X_centered.T @ X_centered + len(t) * lam, X_centered.T @ (t - t.mean()))
    return w, t.mean() - X.mean(axis=0) @ w


ridge.mistake(
    "textbook_formula",
    "That is the textbook (XᵀX + λI)⁻¹Xᵀt with a column of ones, which differs in two ways: it "
    "penalizes the bias, and it has λI where a mean loss needs NλI.",
    lambda X, t, lam: _solve_with_bias_column(X, t, lam / len(X), bias_penalty=1),
)
ridge.mistake(
    "standardized_weights",
    "Those are the weights for standardized features. Center `X`, but do not scale it.",
    lambda X, t, lam: _fit_ridge((X - X.mean(axis=0)) / X.std(axis=0), t, lam),
)
ridge.mistake(
    "standardized_penalty",
    "The penalty is applied to the weights of standardized features. Center `X`, but do not scale "
    "it.",
    lambda X, t, lam: (
        w := _fit_ridge(X / X.std(axis=0), t, lam)[0] / X.std(axis=0),
        t.mean() - X.mean(axis=0) @ w,
    ),
)
ridge.mistake(
    "shrunken_least_squares",
    "The least-squares weights are divided by 1 + λ, which is ridge only for orthonormal "
    "features. Solve the penalized system.",
    lambda X, t, lam: (w := _fit_ridge(X, t, 0)[0] / (1 + lam), t.mean() - X.mean(axis=0) @ w),
)
ridge.mistake(
    "no_bias",
    "Your fit has no bias. Center `X` and `t`, and recover `b` from their means.",
    lambda X, t, lam: (fit(X, t, regularizer=L2(lam), bias=False).w, 0.0),
)


lesson.choice(
    "ridge_on_twin_columns",
    right="a",
    a="The loss sees only the sum of the two weights. For a given sum, their squares add up to "
    "least when they are equal, so the penalty breaks the tie.",
    b="Compare the weights (2, 0) with (1, 1). They predict the same. Which has the smaller "
    "penalty?",
    c="That can happen with no penalty, when two columns are nearly equal. What would their "
    "penalty be?",
    d="They tie in their loss. Do (2, 0), (1, 1) and (5, −3) also tie in their penalty?",
)

ArrayPair = tuple[Array, Array]

standardise_both = lesson.exercise(
    "standardise_both",
    returns=("Z_train", "Z_new"),
    forbids=(*FITTING, Standardize),
    hints=[
        "You need one mean and one standard deviation for each column: use `axis=0`.",
        "Compute them once, from `X_train`, and use the same two vectors on both arrays.",
    ],
)


@standardise_both.reference
def _standardize_both(X_train: Array, X_new: Array) -> ArrayPair:
    standardizer = Standardize().learn(X_train)
    return standardizer(X_train), standardizer(X_new)


def _make_with_statistics(
    statistics: Callable[[Array, Array], Any],
) -> Callable[[Array, Array], ArrayPair]:
    def compute_answer(X_train: Array, X_new: Array) -> ArrayPair:
        center, scale = statistics(X_train, X_new)
        return (X_train - center) / scale, (X_new - center) / scale

    return compute_answer


standardise_both.alternative(
    _make_with_statistics(lambda X, _: (sum(X) / len(X), X.var(axis=0) ** 0.5))
)


@standardise_both.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, N_new, note in [
        (4, 2, 3, ""),
        (9, 4, 5, ""),
        (5, 1, 2, "there is one feature"),
        (6, 3, 1, "there is one new example"),
    ]:
        X = regression(rng, N + N_new, D)[0] + np.arange(N + N_new)[:, None]
        X = X * 10.0 ** np.arange(D)
        yield Case(X[:N], X[N:], note=note)


standardise_both.mistake(
    "own_statistics",
    "You scaled `X_new` by its own statistics. Use those of `X_train`.",
    lambda X, N_new: tuple((A - A.mean(axis=0)) / A.std(axis=0) for A in (X, N_new)),
)
standardise_both.mistake(
    "pooled",
    "Your statistics come from both sets together. That is data leakage: use `X_train` alone.",
    _make_with_statistics(
        lambda *arrays: (np.vstack(arrays).mean(axis=0), np.vstack(arrays).std(axis=0))
    ),
)
standardise_both.mistake(
    "whole_array",
    "You used one mean and one standard deviation for the whole array. Each column has its own.",
    _make_with_statistics(lambda X, _: (X.mean(), X.std())),
)
standardise_both.mistake(
    "variance",
    "You divided by the variance. Divide by its square root.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), X.var(axis=0))),
)
standardise_both.mistake(
    "N_minus_one",
    "Your standard deviation divides by N − 1. Here it is N.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), X.std(axis=0, ddof=1))),
)
standardise_both.mistake(
    "new_unchanged",
    "`X_new` came back unchanged. If you overwrite `X_train`, its mean becomes 0 and its standard "
    "deviation 1: "
    "keep them first.",
    lambda X, N_new: (_standardize_both(X, N_new)[0], N_new),
)

standardise_both.mistake(
    "one_spread",
    "You used one standard deviation for the whole array. Give `std` its `axis=0` too.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), X.std())),
)
standardise_both.mistake(
    "one_mean",
    "You used one mean for the whole array. Give `mean` its `axis=0` too.",
    _make_with_statistics(lambda X, _: (X.mean(), X.std(axis=0))),
)
standardise_both.mistake(
    "no_brackets",
    "Only the mean is divided by the standard deviation. Put parentheses around the difference.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0) / X.std(axis=0), 1)),
)
standardise_both.mistake(
    "not_centred",
    "You divided by the standard deviations without subtracting the means.",
    _make_with_statistics(lambda X, _: (0, X.std(axis=0))),
)
standardise_both.mistake(
    "not_scaled",
    "You subtracted the means but did not divide by the standard deviations.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), 1)),
)
standardise_both.mistake(
    "range_for_spread",
    "You divide by each column's range. Divide by its standard deviation.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), np.ptp(X, axis=0))),
)
standardise_both.mistake(
    "min_max",
    "That is min-max scaling, to the range from 0 to 1. Subtract the mean, and divide by the "
    "standard deviation.",
    _make_with_statistics(lambda X, _: (X.min(axis=0), np.ptp(X, axis=0))),
)
standardise_both.mistake(
    "median_and_quartiles",
    "That is robust scaling, by the median and the interquartile range. Use the mean and the "
    "standard deviation.",
    _make_with_statistics(
        lambda X, _: (np.median(X, axis=0), np.ptp(np.percentile(X, [25, 75], axis=0), axis=0))
    ),
)
standardise_both.mistake(
    "unit_length",
    "Each centered column is scaled to length 1. Divide by the standard deviation, which is √N "
    "times smaller.",
    _make_with_statistics(lambda X, _: (X.mean(axis=0), X.std(axis=0) * len(X) ** 0.5)),
)
standardise_both.mistake(
    "rows_standardized",
    "Each row is standardized. Standardize each column, with `axis=0`.",
    lambda X_train, X_new: tuple(
        (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True) for X in (X_train, X_new)
    ),
)


@standardise_both.mistake(
    "root_mean_square",
    "You divide by the root mean square of the raw column. The standard deviation is that of the "
    "centered column.",
)
@_make_with_statistics
def _(X_train: Array, X_new: Array) -> ArrayPair:
    mean_square: Array = np.mean(X_train**2, axis=0)
    return X_train.mean(axis=0), np.sqrt(mean_square)


standardise_both.mistake(
    "own_mean",
    "`X_new` is centered on its own mean. Use that of `X_train`.",
    lambda X_train, X_new: tuple(
        (X - X.mean(axis=0)) / X_train.std(axis=0) for X in (X_train, X_new)
    ),
)

lesson.number(
    "fits_in_cross_validation",
    41,
    "Each of the 8 values is fitted once for each of the 5 folds, and the winner once more.",
    wrong={
        40: "That finds the best λ, but each of those models saw only four fifths of the data.",
        9: "Each value of λ is fitted once for every fold, not just once.",
        33: "Each fit trains on four folds, but all five take a turn at being held out.",
        45: "The final model is a single fit, on all the training data.",
        48: "Only the winning λ is fitted again.",
    },
)

Conclusion = tuple[str, float, float]
Candidate = tuple[str, float]

select_penalty = lesson.exercise(
    "select_penalty",
    points=3,
    returns=("penalty", "lam", "rmse"),
    forbids=(),
    hints=[
        "There are two jobs: choosing, and measuring the choice. Which examples may each one use?",
        "Cross-validate both penalties on the training set, and keep the pair with the least loss. "
        "Refit it on the whole training set, with `features=ll.Standardize()`. Only then use the "
        "test set.",
    ],
)
PENALTIES = {"ridge": L2, "lasso": L1}
# A choice is accepted if its cross-validated loss is within this factor of the least, so that
# other folds, or a validation set, can reach another conclusion where the candidates are close.
MAX_LOSS_RATIO = 4
FOLD_COUNT = 5  # the default of `cross_validate`, so the reference agrees with the worked edition
RMSE_TOLERANCE = 0.03  # relative; allows a standard deviation with ddof=1


@lru_cache(64)
def _cross_validate_buffers(X: bytes, t: bytes, lams: bytes, k: int) -> dict[Candidate, float]:
    targets, lam_values = np.frombuffer(t), np.frombuffer(lams)
    design = np.frombuffer(X).reshape(len(targets), -1)
    return {
        (penalty, float(lam)): float(loss)
        for penalty, regularizer in PENALTIES.items()
        for lam, loss in zip(
            lam_values,
            cross_validate(
                design, targets, lam_values, regularizer, k=k, features=Standardize()
            ).losses,
        )
    }


def _cross_validate_candidates(
    X: Array, t: Array, lams: Array, k: int = FOLD_COUNT
) -> dict[Candidate, float]:
    """Return each candidate's k-fold loss. The verifier reuses the cached result."""
    return _cross_validate_buffers(X.tobytes(), t.tobytes(), lams.tobytes(), k)


def _compute_test_rmse(
    candidate: Candidate,
    X: Array,
    t: Array,
    X_test: Array,
    t_test: Array,
    *,
    scaling: str = "train",
) -> float:
    """`scaling` names the source of the column statistics: train, pooled, separate or none."""
    if scaling != "none":
        statistics_rows = np.vstack([X, X_test]) if scaling == "pooled" else X
        test_statistics_rows = X_test if scaling == "separate" else statistics_rows
        X = (X - statistics_rows.mean(axis=0)) / statistics_rows.std(axis=0)
        X_test = (X_test - test_statistics_rows.mean(axis=0)) / test_statistics_rows.std(axis=0)
    model = fit(X, t, regularizer=PENALTIES[candidate[0]](candidate[1]))
    return float(rms_error(model.predict(X_test), t_test))


def _make_with_cross_validation(
    k: int = FOLD_COUNT, scaling: str = "train"
) -> Callable[..., Conclusion]:
    def compute_answer(
        X_train: Array, t_train: Array, X_test: Array, t_test: Array, lams: Array
    ) -> Conclusion:
        losses = _cross_validate_candidates(X_train, t_train, lams, k)
        best_candidate = min(losses, key=losses.__getitem__)
        return *best_candidate, _compute_test_rmse(
            best_candidate, X_train, t_train, X_test, t_test, scaling=scaling
        )

    return compute_answer


_select_penalty = select_penalty.reference(_make_with_cross_validation())
select_penalty.alternative(_make_with_cross_validation(k=3))


def _select_by_rmse(
    selection_data: tuple[Array, ...], data: tuple[Array, ...], lams: Array
) -> Conclusion:
    """Choose by the RMSE on `selection_data`, and report that on `data`. Both are (X, t, X, t)."""
    candidates = [(penalty, float(lam)) for penalty in PENALTIES for lam in lams]
    best_candidate = min(
        candidates, key=lambda candidate: _compute_test_rmse(candidate, *selection_data)
    )
    return *best_candidate, _compute_test_rmse(best_candidate, *data)


select_penalty.alternative(  # a validation set in place of cross-validation
    lambda X, t, X_test, t_test, lams: _select_by_rmse(
        (X[10:], t[10:], X[:10], t[:10]), (X, t, X_test, t_test), lams
    )
)


@select_penalty.cases
def _(rng: Generator) -> Iterator[Case]:
    # In each case the test targets are the predictions of a poor candidate, plus noise. The test
    # features are shifted and stretched, so the source of the column statistics changes the RMSE.
    def make_case(X: Array, t: Array, lams: list[float], suboptimal_candidate: Candidate) -> Case:
        X, t = np.round(X * rng.uniform(3, 9, X.shape[1]), 2), np.round(t, 3)
        X_test = np.round(2.5 * X[:12] + X.std(axis=0) * rng.normal(1, size=X[:12].shape), 2)
        regularizer = PENALTIES[suboptimal_candidate[0]](suboptimal_candidate[1])
        y = fit(X, t, features=Standardize(), regularizer=regularizer).predict(X_test)
        t_test = np.round(y + 0.1 * t.std() * rng.normal(size=len(y)), 3)
        return Case(X, t, X_test, t_test, np.array(lams))

    # One relevant feature, and more features than examples: the lasso generalizes far better,
    # although ridge has the least training error.
    X = rng.normal(size=(30, 36))
    yield make_case(X, 0.2 * X[:, 2] + 0.005 * rng.normal(size=30), [20.0, 0.01], ("ridge", 0.01))
    # Correlated features and small targets: at these λ the lasso sets every weight to 0.
    for N, D, lams in [(32, 4, [0.5, 30.0]), (40, 3, [50.0, 0.4])]:
        latent = rng.normal(size=N)
        X = latent[:, None] + 0.15 * rng.normal(size=(N, D))
        yield make_case(X, 1 + 0.2 * latent, lams, ("lasso", max(lams)))
    # The test targets reverse the trend of the training targets. The two sets together have no
    # trend, so cross-validation on their union selects a candidate that underfits.
    X = np.round(5 * (rng.normal(size=(30, 1)) + 0.15 * rng.normal(size=(30, 2))), 2)
    t = np.round(1 + 0.04 * X.mean(axis=1), 3)
    X_test = np.round(X + 0.1 * rng.normal(size=X.shape), 2)
    yield Case(X, t, X_test, np.round(2 * t.mean() - t, 3), np.array([40.0, 0.3]))


@select_penalty.verify
def _(
    answer: Conclusion, X: Array, t: Array, X_test: Array, t_test: Array, lams: Array
) -> str | None:
    penalty, lam, rmse = answer
    if penalty not in PENALTIES:
        return f'`penalty` must be "ridge" or "lasso", not {penalty!r}.'
    if not np.isclose(lams, lam).any():
        return f"`lam` must be a value from `lams`, not {lam}."
    candidate = penalty, float(lams[np.isclose(lams, lam)][0])
    losses = _cross_validate_candidates(X, t, lams)
    if (ratio := losses[candidate] / min(losses.values())) > MAX_LOSS_RATIO:
        return (
            f"Cross-validated on the training set, {penalty} with λ = {lam:g} has {ratio:.0f} "
            "times the loss of the best candidate. Choose on held-out parts of the training set, "
            "never on the test set or on the training error."
        )

    def matches_scaling(scaling: str) -> bool:
        expected = _compute_test_rmse(candidate, X, t, X_test, t_test, scaling=scaling)
        return bool(abs(rmse - expected) <= RMSE_TOLERANCE * expected)

    if matches_scaling("train"):
        return None
    return next(
        (name for name, (scaling, _) in SCALING_MISTAKES.items() if matches_scaling(scaling)),
        "Your choice is sound, but `rmse` is not the test RMSE of that model, standardized and "
        "fitted on the whole training set.",
    )


SCALING_MISTAKES = {
    "scaled_before_split": (
        "pooled",
        "The scaling is learned from the training and test sets together, which is data leakage. "
        "Learn it from the training set alone.",
    ),
    "test_scaled_separately": (
        "separate",
        "The test set is standardized by its own statistics. Use those of the training set.",
    ),
    "not_standardized": (
        "none",
        "The final model is fitted to features that are not standardized.",
    ),
}
for _name, (_scaling, _sentence) in SCALING_MISTAKES.items():
    select_penalty.mistake(_name, _sentence, _make_with_cross_validation(scaling=_scaling))
select_penalty.mistake(
    "chosen_on_test",
    "You chose the candidate with the least test error, so that error is too optimistic. Choose "
    "with the training set alone.",
    lambda *args: _select_by_rmse(args[:4], args[:4], args[4]),
)
select_penalty.mistake(
    "training_rmse",
    "You report the training RMSE. The estimate for new examples comes from the test set.",
    lambda X, t, X_test, t_test, lams: _select_penalty(X, t, X, t, lams),
)
select_penalty.mistake(
    "chosen_on_training_error",
    "You chose the candidate with the least training error, which favors overfitting. Hold out "
    "part of the training set.",
    lambda *args: _select_by_rmse(args[:2] * 2, args[:4], args[4]),
)


@select_penalty.mistake(
    "test_set_in_folds",
    "The cross-validation includes the test examples, which is data leakage. Divide the training "
    "set alone into folds.",
)
def _(X: Array, t: Array, X_test: Array, t_test: Array, lams: Array) -> Conclusion:
    losses = _cross_validate_candidates(np.vstack([X, X_test]), np.append(t, t_test), lams)
    best_lam = min(losses, key=losses.__getitem__)
    return *best_lam, _compute_test_rmse(best_lam, X, t, X_test, t_test)


lesson.written("reading_a_zero")

soft_threshold = lesson.exercise(
    "soft_threshold",
    forbids=(*FITTING, regularizers.soft_threshold, regularizers.L1),
    hints=[
        "Treat the size and the sign separately. What happens to the size, |v|?",
        "`np.sign`, `np.abs` and `np.maximum` all work entry by entry, and on single numbers too.",
    ],
)
soft_threshold.reference(lambda v, threshold: regularizers.soft_threshold(v, threshold))
soft_threshold.alternative(lambda v, c: np.where(v > c, v - c, np.where(v < -c, v + c, 0)))
SCALAR_INPUT = "v is a single number"


@soft_threshold.cases
def _(rng: Generator) -> Iterator[Case]:
    for threshold in (1.0, 0.4, 2.5):
        multipliers = np.array([2.5, -0.5, 0.3, -1.8]) * rng.uniform(0.8, 1.2, 4)
        yield Case(np.round(threshold * multipliers, 2), threshold)
    yield Case(np.array([-1.5, 0.0, 1.5]), 1.5, note="entries are 0 or exactly at the threshold")
    yield Case(numbers(rng, 3), 0.0, note="the threshold is 0")
    yield Case(-abs(number(rng)), 0.5, note=SCALAR_INPUT)


soft_threshold.mistake(
    "hard_threshold",
    "Small entries become 0, but the others must move towards 0 as well.",
    lambda v, c: np.where(np.abs(v) > c, v, 0.0),
)
soft_threshold.mistake(
    "overshoots",
    "Small entries cross zero and carry on. They must stop at 0.",
    lambda v, c: v - c * np.sign(v),
)
soft_threshold.mistake(
    "sign_lost",
    "The sizes are right, but negative entries must stay negative.",
    lambda v, c: np.maximum(np.abs(v) - c, 0),
)
soft_threshold.mistake(
    "positive_only",
    "Every negative entry became 0. Mirror the positive side.",
    lambda v, c: np.maximum(v - c, 0),
)
soft_threshold.mistake(
    "always_down",
    "Negative entries moved away from 0. They should move up.",
    lambda v, c: np.where(np.abs(v) > c, v - c, 0.0),
)
soft_threshold.mistake(
    "largest_entry",
    "Every entry has the size that the largest should have. `np.max` picks one number from an"
    " array; `np.maximum` compares entry by entry.",
    lambda v, c: np.sign(v) * np.max(np.abs(v) - c),
)
soft_threshold.mistake(
    "small_ones_raised",
    "Small entries move up instead of becoming 0. Only those below minus the threshold should"
    " move up.",
    lambda v, c: np.where(v > c, v - c, np.where(v < c, v + c, 0.0)),
)
soft_threshold.mistake(
    "clipped",
    "That is the part to take away from `v`. Return what is left.",
    lambda v, c: np.clip(v, -c, c),
)
soft_threshold.mistake(
    "one_at_a_time",
    "`if` and Python's `max` judge one number, not an array. Use `np.where` or `np.maximum`.",
    lambda v, c: np.sign(v) * max(abs(v) - c, 0),
)
soft_threshold.mistake(
    "arrays_only",
    "It works on arrays but not on a single number, which cannot be indexed or looped over.",
    lambda v, c: [regularizers.soft_threshold(entry, c) for entry in v],
    only_when=SCALAR_INPUT,
)
soft_threshold.mistake(
    "ridge_shrinkage",
    "That is ridge's proportional shrinkage. Soft thresholding subtracts a fixed amount, and "
    "stops at 0.",
    lambda v, threshold: v / (1 + threshold),
)
soft_threshold.mistake(
    "group_threshold",
    "The whole vector is shrunk by its length, as in the group lasso. Threshold each entry "
    "separately.",
    lambda v, threshold: v * max(0, 1 - threshold / np.linalg.norm(v)),
)
soft_threshold.mistake(
    "small_entries_kept",
    "Entries within the threshold keep their values. They must become 0.",
    lambda v, threshold: np.where(np.abs(v) > threshold, v - np.sign(v) * threshold, v),
)
soft_threshold.mistake(
    "times_value",
    "The shrunken magnitude is multiplied by `v`. Multiply it by the sign of `v`.",
    lambda v, threshold: v * np.maximum(np.abs(v) - threshold, 0),
)

lesson.choice(
    "why_lasso_has_zeros",
    right="d",
    a="Compare |w| with w²/2 at w = 10. And would a larger ridge λ give exact zeros?",
    b="Nothing is rounded. The zeros are in the exact minimum of the cost.",
    c="A count would give the same penalty for w = 0.1 as for w = 10. Does |w|?",
    d="The slope of λ|w| is λ right up to zero, so it can outweigh a small gradient of the loss. "
    "The slope of (λ/2)w² is λw, which vanishes at zero.",
)

lasso_by_coordinates = lesson.exercise(
    "lasso_by_coordinates",
    points=3,
    returns=("w", "b"),
    hints=[
        "Center `X` and `t` as for ridge. Then write two loops: sweeps outside, columns inside.",
        "For column j, subtract the whole prediction from the centered targets, then add back "
        "column j's own part. That is r.",
        "Store each new weight in `w` at once, so that the next column sees it.",
    ],
)
CoordinateUpdate = Callable[[Array, Array, float, float], float]


def _minimize_coordinate(x: Array, residuals: Array, weight: float, lam: float) -> float:
    """The optimal weight of column x. `residuals` is t minus the current predictions."""
    a = np.mean(x**2)
    return float(regularizers.soft_threshold(np.mean(x * residuals) + a * weight, lam) / a)


def _run_coordinate_descent(
    X: Array,
    t: Array,
    lam: float,
    sweeps: int,
    update: CoordinateUpdate = _minimize_coordinate,
    is_simultaneous: bool = False,
    center: bool = True,
) -> Parameters:
    columns, targets = (X - X.mean(axis=0), t - t.mean()) if center else (X, t)
    w = np.zeros(X.shape[1])
    for _ in range(sweeps):
        w_current = w.copy() if is_simultaneous else w
        for j, x in enumerate(columns.T):
            w[j] = update(x, targets - columns @ w_current, w_current[j], lam)
    return w, t.mean() - X.mean(axis=0) @ w


lasso_by_coordinates.reference(lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam, sweeps))


@lasso_by_coordinates.alternative
def _(X: Array, t: Array, lam: float, sweeps: int) -> Parameters:
    covariance, w = np.cov(X.T, t, ddof=0), np.zeros(X.shape[1])
    for j in list(range(len(w))) * sweeps:
        w[j] = 0
        rho = covariance[j, -1] - covariance[j, :-1] @ w
        w[j] = np.sign(rho) * max(abs(rho) - lam, 0) / covariance[j, j]
    return w, float(np.mean(t - X @ w))


@lasso_by_coordinates.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, lam, sweeps in [(12, 4, 2.0, 10), (5, 2, 0.2, 1), (7, 3, 0.1, 2), (4, 6, 0.3, 3)]:
        yield Case(*regression(rng, N, D), lam, sweeps)
    yield Case(*regression(rng, 6, 2), 500.0, 2, note="λ is so large that every weight is 0")


lasso_by_coordinates.mistake(
    "updated_together",
    "Each update must see the weights already changed in the same sweep.",
    partial(_run_coordinate_descent, is_simultaneous=True),
)
lasso_by_coordinates.mistake(
    "own_part_removed",
    "Your r subtracts column j's own part too. Subtract only the other columns.",
    partial(
        _run_coordinate_descent,
        update=lambda x, residuals, _, lam: _minimize_coordinate(x, residuals, 0.0, lam),
    ),
)
lasso_by_coordinates.mistake(
    "not_divided",
    "You did not divide by a. It is 1 only for standardized columns.",
    partial(
        _run_coordinate_descent,
        update=lambda x, *rest: _minimize_coordinate(x, *rest) * np.mean(x**2),
    ),
)
lasso_by_coordinates.mistake(
    "divided_first",
    "You divided by a before thresholding at λ. Threshold ρ, and then divide.",
    partial(
        _run_coordinate_descent,
        update=lambda x, residuals, w, lam: _minimize_coordinate(
            x, residuals, w, lam * np.mean(x**2)
        ),
    ),
)
lasso_by_coordinates.mistake(
    "sums_for_means",
    "Your penalty is N times too weak: ρ and a are means, not sums.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam / len(t), sweeps),
)
lasso_by_coordinates.mistake(
    "not_centred",
    "You swept without centering `X` and `t` first.",
    partial(_run_coordinate_descent, center=False),
)
lasso_by_coordinates.mistake(
    "one_sweep",
    "You get the result of one sweep, whatever `sweeps` is.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam, 1),
)

lasso_by_coordinates.mistake(
    "sweep_short",
    "You do one sweep too few: `range(1, n)` has only n − 1 values.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam, sweeps - 1),
)
lasso_by_coordinates.mistake(
    "sweep_over",
    "You do one sweep too many.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam, sweeps + 1),
)
lasso_by_coordinates.mistake(
    "no_threshold",
    "Your sweeps ignore λ. Soft-threshold ρ before you divide by a.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, 0.0, sweeps),
)
lasso_by_coordinates.mistake(
    "a_is_a_sum",
    "Your a is a sum over the examples. Like ρ, it is a mean.",
    partial(
        _run_coordinate_descent, update=lambda x, *rest: _minimize_coordinate(x, *rest) / len(x)
    ),
)
lasso_by_coordinates.mistake(
    "rho_is_a_sum",
    "Your ρ is a sum over the examples. Like a, it is a mean.",
    partial(
        _run_coordinate_descent,
        update=lambda x, residuals, w, lam: (
            len(x) * _minimize_coordinate(x, residuals, w, lam / len(x))
        ),
    ),
)


@lasso_by_coordinates.mistake(
    "threshold_swapped",
    "You moved λ towards zero by ρ. In soft(ρ, λ), it is ρ that moves, and λ is the threshold.",
)
def _(X: Array, t: Array, lam: float, sweeps: int) -> Parameters:
    def update_weight(x: Array, residuals: Array, weight: float, lam: float) -> float:
        rho: float = np.mean(x * (residuals + weight * x))
        a: float = np.mean(x**2)
        return max(lam - rho, 0) / a

    return _run_coordinate_descent(X, t, lam, sweeps, update_weight)


lasso_by_coordinates.mistake(
    "bias_is_zero",
    "`b` is 0. Centered arrays have mean 0, so take the means for `b` from the original `X` and "
    "`t`.",
    lambda X, t, lam, sweeps: (_run_coordinate_descent(X, t, lam, sweeps)[0], 0.0),
)
lasso_by_coordinates.mistake(
    "bias_is_mean_target",
    "`b` is just the mean target. Subtract w·x̄, using the original X's means.",
    lambda X, t, lam, sweeps: (_run_coordinate_descent(X, t, lam, sweeps)[0], t.mean()),
)
lasso_by_coordinates.mistake(
    "hard_threshold",
    "That is hard thresholding: weights that survive are not moved toward 0. Use the soft "
    "threshold.",
    partial(
        _run_coordinate_descent,
        update=lambda x, residuals, weight, lam: (
            (unpenalized_weight := _minimize_coordinate(x, residuals, weight, 0))
            * (abs(unpenalized_weight) * np.mean(x**2) > lam)
        ),
    ),
)
lasso_by_coordinates.mistake(
    "standardized",
    "Those are the weights for standardized features. Center `X`, but do not scale it.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(
        (X - X.mean(axis=0)) / X.std(axis=0), t, lam, sweeps
    ),
)
lasso_by_coordinates.mistake(
    "residual_not_updated",
    "Every update uses the centered targets, as if the other weights were 0. Subtract the other "
    "columns' predictions.",
    lambda X, t, lam, sweeps: (
        w := np.array([_minimize_coordinate(x, t, 0.0, lam) for x in (X - X.mean(axis=0)).T]),
        t.mean() - X.mean(axis=0) @ w,
    ),
)
lasso_by_coordinates.mistake(
    "summed_squares_objective",
    "Your penalty is 2N times too weak, which fits the objective ‖y − t‖² + λ‖w‖₁. Our loss is a "
    "mean, with a ½.",
    lambda X, t, lam, sweeps: _run_coordinate_descent(X, t, lam / (2 * len(t)), sweeps),
)

lesson.number(
    "converted_lambda",
    0.1,
    "Dividing by 2N = 100 gives our mean loss plus 0.05‖w‖², and that is (λ/2)‖w‖² with λ = 0.1.",
    wrong={
        0.2: "That would suit a paper with a ½ in front of its sum. This one has none.",
        0.05: "That is the whole factor in front of ‖w‖². In our cost that factor is λ/2.",
        5: "The halves are right, but their loss is a sum over 50 examples and ours is a mean.",
        10: "The two costs weigh the loss differently, so the same number means another penalty.",
        250: "You multiplied by N. Their summed loss is larger than ours, so our λ is smaller.",
    },
)

Folds = list[ArrayPair]
Selection = tuple[float, Array]

choose_lambda = lesson.exercise(
    "choose_lambda",
    points=3,
    returns=("best", "losses"),
    forbids=(cross_validate, grid_search),
    hints=[
        "For each λ, loop over `for train, held_out in folds`. `X[train]` picks out those rows.",
        "Give `ll.fit` the training rows, with `features=ll.Standardize()` and the regularizer. "
        "Evaluate with `model.mean_loss` on the held-out rows, and average over the folds.",
    ],
)


def _compute_fold_losses(
    X: Array, t: Array, lams: Array, folds: Folds, standardize: bool = True
) -> Array:
    """The held-out mean loss for each fold (rows) and each λ (columns)."""
    features = Standardize() if standardize else None

    def compute_loss(train: Array, held_out: Array, lam: float) -> float:
        model = fit(X[train], t[train], features=features, regularizer=L2(lam))
        return model.mean_loss(X[held_out], t[held_out])

    return np.array([[compute_loss(*fold, lam) for lam in lams] for fold in folds])


def _select_best_lambda(lams: Array, losses: Array) -> Selection:
    return lams[losses.argmin()], losses


@choose_lambda.reference
def _choose_lambda(X: Array, t: Array, lams: Array, folds: Folds) -> Selection:
    return _select_best_lambda(lams, _compute_fold_losses(X, t, lams, folds).mean(axis=0))


@choose_lambda.alternative
def _(X: Array, t: Array, lams: Array, folds: Folds) -> Selection:
    losses = np.zeros(len(lams))
    for train, held_out in folds:
        Z_train, Z_new = _standardize_both(X[train], X[held_out])
        for i, lam in enumerate(lams):
            w, b = _solve_with_bias_column(Z_train, t[train], lam)
            losses[i] += np.mean((Z_new @ w + b - t[held_out]) ** 2) / 2 / len(folds)
    return _select_best_lambda(lams, losses)


@choose_lambda.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, k, lams in [(12, 5, 3, [0.001, 0.1, 10]), (8, 2, 2, [5, 0.03]), (8, 1, 4, [0.2, 3])]:
        folds = k_fold(N, k, seed=int(rng.integers(2**31)))
        yield Case(*regression(rng, N, D), np.array(lams), folds)


def _choose_lambda_unscaled(X: Array, t: Array, lams: Array, folds: Folds) -> Selection:
    return _select_best_lambda(
        lams, _compute_fold_losses(X, t, lams, folds, standardize=False).mean(axis=0)
    )


def _make_from_fold_losses(select: Callable[[Array, Array], Selection]) -> Callable[..., Selection]:
    return lambda X, t, lams, folds: select(lams, _compute_fold_losses(X, t, lams, folds))


choose_lambda.mistake(
    "training_loss",
    "You evaluated each fit on its own training rows, which favors the least λ.",
    lambda X, t, lams, folds: _choose_lambda(X, t, lams, [(train, train) for train, _ in folds]),
)
choose_lambda.mistake(
    "fitted_on_all_rows",
    "You fitted on all the rows, so the held-out ones were not new.",
    lambda X, t, lams, folds: _choose_lambda(
        X, t, lams, [(np.arange(len(t)), held_out) for _, held_out in folds]
    ),
)
choose_lambda.mistake(
    "scored_on_all_rows",
    "You evaluated each fit on all the rows. Use only its held-out ones.",
    lambda X, t, lams, folds: _choose_lambda(
        X, t, lams, [(rows, np.arange(len(t))) for rows, _ in folds]
    ),
)
choose_lambda.mistake(
    "scaled_before_split",
    "You standardized with all the rows, which is data leakage. In each fold, learn the scaling "
    "from its training rows.",
    lambda X, t, lams, folds: _choose_lambda_unscaled(Standardize().learn(X)(X), t, lams, folds),
)
choose_lambda.mistake(
    "not_scaled", "You did not standardize the features.", _choose_lambda_unscaled
)
choose_lambda.mistake(
    "last_fold",
    "Those are the losses on the last fold. Average over them all.",
    _make_from_fold_losses(lambda lams, losses: _select_best_lambda(lams, losses[-1])),
)
choose_lambda.mistake(
    "no_half",
    "Your losses are twice too large: the loss is ½(y − t)².",
    _make_from_fold_losses(lambda lams, losses: _select_best_lambda(lams, 2 * losses.mean(axis=0))),
)
choose_lambda.mistake(
    "roles_swapped",
    "You fitted on the held-out rows and evaluated on the rest. In each pair the training rows "
    "come first.",
    lambda X, t, lams, folds: _choose_lambda(
        X, t, lams, [(held_out, train) for train, held_out in folds]
    ),
)
choose_lambda.mistake(
    "scores_pile_up",
    "Each average includes the losses of the earlier values of λ. Start a new list for each λ.",
    _make_from_fold_losses(
        lambda lams, losses: _select_best_lambda(
            lams, losses.mean(axis=0).cumsum() / np.arange(1, len(lams) + 1)
        )
    ),
)
choose_lambda.mistake(
    "least_loss",
    "You returned the least loss itself. `best` is the λ that gave it.",
    _make_from_fold_losses(lambda _, losses: (losses.mean(axis=0).min(), losses.mean(axis=0))),
)
choose_lambda.mistake(
    "sum_over_folds",
    "You added up the folds' losses. Return their average.",
    _make_from_fold_losses(lambda lams, losses: _select_best_lambda(lams, losses.sum(axis=0))),
)
choose_lambda.mistake(
    "rms_errors",
    "You averaged RMSEs. Evaluate each fold by its mean loss.",
    _make_from_fold_losses(
        lambda lams, losses: _select_best_lambda(lams, np.sqrt(2 * losses).mean(axis=0))
    ),
)
choose_lambda.mistake(
    "position",
    "You returned the best index in `lams`, not the λ there.",
    _make_from_fold_losses(
        lambda _, losses: _select_best_lambda(np.arange(losses.shape[1]), losses.mean(axis=0))
    ),
)
choose_lambda.mistake(
    "worst",
    "You chose the λ with the largest loss.",
    _make_from_fold_losses(
        lambda lams, losses: (lams[losses.mean(axis=0).argmax()], losses.mean(axis=0))
    ),
)
choose_lambda.mistake(
    "sklearn_alpha",
    "Your penalty is N times too weak. scikit-learn's `alpha` and the textbook's λI go with a "
    "summed loss: use N times λ, where N counts the fold's training rows.",
    lambda X, t, lams, folds: _select_best_lambda(
        lams,
        np.mean(
            [_compute_fold_losses(X, t, lams / len(fold[0]), [fold])[0] for fold in folds], axis=0
        ),
    ),
)
choose_lambda.mistake(
    "sklearn_alpha_and_mse",
    "There are two differences from scikit-learn: its `alpha` is N times our λ, and its mean "
    "squared error lacks our ½.",
    lambda X, t, lams, folds: _select_best_lambda(
        lams,
        2
        * np.mean(
            [_compute_fold_losses(X, t, lams / len(fold[0]), [fold])[0] for fold in folds], axis=0
        ),
    ),
)
choose_lambda.mistake(
    "best_fold",
    "Each λ is judged by its best fold. Average over the folds.",
    _make_from_fold_losses(lambda lams, losses: _select_best_lambda(lams, losses.min(axis=0))),
)
choose_lambda.mistake(
    "first_fold",
    "Those are the losses on the first fold. Average over them all.",
    _make_from_fold_losses(lambda lams, losses: _select_best_lambda(lams, losses[0])),
)
choose_lambda.mistake(
    "median_over_folds",
    "You take the median of the folds' losses. Take their mean.",
    _make_from_fold_losses(
        lambda lams, losses: _select_best_lambda(lams, np.median(losses, axis=0))
    ),
)
choose_lambda.mistake(
    "held_out_scaled_separately",
    "The held-out rows are standardized by their own statistics. Use those of the fold's training "
    "rows.",
    lambda X, t, lams, folds: _select_best_lambda(
        lams,
        np.mean(
            [
                [
                    fit(_standardize_both(X[train], X)[0], t[train], regularizer=L2(lam)).mean_loss(
                        _standardize_both(X[rows], X)[0], t[rows]
                    )
                    for lam in lams
                ]
                for train, rows in folds
            ],
            axis=0,
        ),
    ),
)
choose_lambda.mistake(
    "penalty_in_score",
    "The held-out loss includes the penalty. Use the mean loss alone.",
    lambda X, t, lams, folds: _select_best_lambda(
        lams,
        np.mean(
            [
                [
                    (
                        model := fit(
                            X[train], t[train], features=Standardize(), regularizer=L2(lam)
                        )
                    ).mean_loss(X[rows], t[rows])
                    + lam * model.w @ model.w / 2
                    for lam in lams
                ]
                for train, rows in folds
            ],
            axis=0,
        ),
    ),
)


lesson.choice(
    "penalty_only_harms",
    right="c",
    a="The error would only go on falling. Why is it already far below any test error that we saw?",
    b="Noisy estimates would jump about. These fall steadily, to far below our test errors.",
    c="Each model is fitted once, on all the rows, so these are training errors, and those always "
    "favor the least penalty. Fit afresh for each fold, without its rows.",
    d="The features are standardized. And would poor scaling make the errors too small?",
)

lesson.added_later("ridge_on_twin_columns", "penalty_only_harms")
lesson.added_later("select_penalty")
