"""The references do not use scikit-learn, so they are an independent check of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import Case, Lesson
from ..losses import SoftmaxCrossEntropy
from ..metrics import rms_error
from ..model import fit
from ..optimizers import GradientDescent
from ..regularizers import L2
from .data import labels, numbers, regression

lesson = Lesson("18_scikit_learn")

ArrayPair = tuple[Array, Array]
Columns = dict[str, Any]
Tape = list[list[tuple[int, float]]]


def _solve_ridge(X: Array, t: Array, alpha: float) -> tuple[Array, float]:
    """The coefficients and intercept of scikit-learn's `Ridge(alpha)`."""
    X_centered = X - X.mean(axis=0)
    w = np.linalg.solve(X_centered.T @ X_centered + alpha * np.eye(X.shape[1]), X_centered.T @ t)
    return w, float(t.mean() - X.mean(axis=0) @ w)


def _standardize_columns(X: Array, fitted_rows: Array) -> Array:
    return np.asarray((X - fitted_rows.mean(axis=0)) / fitted_rows.std(axis=0))


def _add_alpha_mistakes(exercise: Any, solve: Callable[[Array, Array, float], Any]) -> None:
    """Register the wrong conversions of `lam`. `solve` takes X, t and scikit-learn's alpha."""
    conversions: list[tuple[str, str, Callable[[int, float], float]]] = [
        (
            "alpha_is_lambda",
            "That is the fit with `alpha=lam`. scikit-learn sums the losses where we average "
            "them, so its penalty must grow with N.",
            lambda N, lam: lam,
        ),
        (
            "divided_by_N",
            "That is the fit with `alpha=lam / N`. Multiply our whole cost by the factor that "
            "turns its mean into a sum.",
            lambda N, lam: lam / N,
        ),
        (
            "alpha_halved",
            "`alpha` is half of what it should be. The constant multiplies both terms of our cost.",
            lambda N, lam: N * lam / 2,
        ),
        (
            "alpha_doubled",
            "`alpha` is twice what it should be. Our penalty is λ/2 times the squared norm.",
            lambda N, lam: 2 * N * lam,
        ),
        (
            "alpha_inverted",
            "The penalty is the reciprocal of the right one. `C` is 1 / `alpha`.",
            lambda N, lam: 1 / (N * lam),
        ),
        (
            "default_alpha",
            "That is the fit with the default, `alpha=1`. Pass the penalty to the constructor.",
            lambda N, lam: 1,
        ),
    ]
    for name, sentence, convert in conversions:
        exercise.mistake(
            name, sentence, lambda X, t, lam, convert=convert: solve(X, t, convert(len(X), lam))
        )


sklearn_ridge = lesson.exercise(
    "sklearn_ridge",
    returns=("w", "b"),
    hints=[
        "Multiply our cost by 2N. What then stands in front of ‖w‖²?",
        "Create a `Ridge` with that `alpha`, call its `fit`, and return two of its attributes.",
    ],
)
sklearn_ridge.reference(lambda X, t, lam: _solve_ridge(X, t, len(X) * lam))
sklearn_ridge.alternative(lambda X, t, lam: ((model := fit(X, t, regularizer=L2(lam))).w, model.b))


@sklearn_ridge.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, lam in [(7, 2, 0.6), (5, 1, 3.0), (4, 6, 1.5)]:
        yield Case(*regression(rng, N, D), lam)


_add_alpha_mistakes(sklearn_ridge, _solve_ridge)
sklearn_ridge.mistake(
    "features_standardized",
    "Those are the coefficients of standardized features. Fit `X` as it is.",
    lambda X, t, lam: _solve_ridge(_standardize_columns(X, X), t, len(X) * lam),
)

# lbfgs at scikit-learn's default `tol` is accurate to about 0.001 on these cases.
sklearn_softmax = lesson.exercise(
    "sklearn_softmax",
    returns=("W", "b"),
    rtol=5e-3,
    atol=5e-3,
    hints=[
        "Multiply our cost by N, and compare its penalty with that of `LogisticRegression`.",
        "Pass `t` to `fit` as it is. `coef_` already has one row for each class.",
    ],
)


@sklearn_softmax.reference
def _(X: Array, t: Array, lam: float) -> ArrayPair:
    model = fit(X, t, loss=SoftmaxCrossEntropy(), regularizer=L2(lam))
    return model.w, np.asarray(model.b)


@sklearn_softmax.alternative
def _(X: Array, t: Array, lam: float) -> ArrayPair:
    descent = GradientDescent(0.9, 60, warn=False)
    model = fit(X, t, loss=SoftmaxCrossEntropy(), regularizer=L2(lam), optimizer=descent)
    return model.w, np.asarray(model.b)


@sklearn_softmax.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, K, lam in [(12, 2, 3, 0.25), (16, 3, 4, 0.3)]:
        t = rng.permutation(np.append(np.arange(N - 2) % K, labels(rng, 2)))
        yield Case(np.round(numbers(rng, N, D, scale=0.6) + 0.7 * np.eye(K, D)[t], 2), t, lam)


def _fit_logistic_regression(X: Array, t: Array, alpha: float) -> ArrayPair:
    """Known mistakes are matched to 1e-5, so they need the same solver as the student's answer."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=alpha).fit(X, t)
    return model.coef_, model.intercept_


_add_alpha_mistakes(sklearn_softmax, _fit_logistic_regression)
sklearn_softmax.mistake(
    "transposed",
    "`W` is (D, K). `coef_` already has our shape, with one row for each class.",
    lambda X, t, lam: (
        (solution := _fit_logistic_regression(X, t, len(X) * lam))[0].T,
        solution[1],
    ),
)


@sklearn_softmax.mistake(
    "one_vs_rest",
    "Those are K separate one-vs-rest logistic regressions. Fit one model to all the classes.",
)
def _(X: Array, t: Array, lam: float) -> ArrayPair:
    W, b = zip(*(_fit_logistic_regression(X, t == k, len(X) * lam) for k in np.unique(t)))
    return np.concatenate(W), np.concatenate(b)


lesson.number(
    "lambda_for_published_C",
    0.01,
    "`alpha` is 1 / C = 2, and λ is `alpha` / N. So the same C is a weaker λ on more data.",
    wrong={
        2: "That is `alpha`. It belongs to a sum of 200 losses, and λ belongs to their mean.",
        0.0025: "That treats C as `alpha`. C is its reciprocal.",
        400: "`alpha` is N times λ, so divide it by N.",
        100: "That is N times C, which is 1 / λ.",
    },
)

lesson.choice(
    "single_row_predictions",
    right="b",
    a="The penalty acts only during training. The coefficients are the same in both runs.",
    b="`fit_transform` subtracts the mean of the rows that it is given, so a single bird becomes "
    "all zeros. The batch hid the bug, because its mean is near the training mean. New rows need "
    "`transform`, which is what a pipeline's `predict` calls.",
    c="The classifier was fitted on the training birds only. Both runs use the same test birds.",
    d="Softmax normalizes over the classes within one row, and never looks at another row.",
)

preprocess_table = lesson.exercise(
    "preprocess_table",
    points=3,
    hints=[
        "The `ColumnTransformer` needs two entries. The numeric columns pass through two steps, "
        "so that entry's transformer is a pipeline.",
        "The table above lists one option for the imputer and two for the encoder.",
        "Call `fit` with the DataFrame of `train`, and `transform` with that of `new`.",
    ],
)


def _impute_values(X: Array, values: Array) -> Array:
    return np.where(np.isnan(X), values, X)


def _encode_numeric(
    train: Array, new_values: Array, get_statistic: Callable[..., Array] = np.nanmedian
) -> Array:
    values = get_statistic(train, axis=0)
    return _standardize_columns(_impute_values(new_values, values), _impute_values(train, values))


def _build_design_matrix(
    train: Columns,
    new: Columns,
    numeric: list[str],
    categorical: list[str],
    encode_numeric: Callable[[Array, Array], Array] = _encode_numeric,
    first_category_index: int = 0,
) -> Array:
    train_values, new_values = (
        np.column_stack([table[name] for name in numeric]) for table in (train, new)
    )
    indicators = [
        np.asarray(new[name])[:, None] == np.unique(train[name])[first_category_index:]
        for name in categorical
    ]
    return np.hstack([encode_numeric(train_values, new_values), *indicators])


preprocess_table.reference(
    lambda train, new, numeric, categorical: _build_design_matrix(train, new, numeric, categorical)
)


@preprocess_table.alternative
def _(train: Columns, new: Columns, numeric: list[str], categorical: list[str]) -> Array:
    columns = []
    for name in numeric:
        median = np.nanmedian(train[name])
        known, values = (np.nan_to_num(table[name], nan=median) for table in (train, new))
        columns.append((values - known.mean()) / known.std())
    for name in categorical:
        columns += [new[name] == category for category in sorted(set(train[name]))]
    return np.transpose(columns)


def _generate_table(rng: Generator, N: int, colors: list[str]) -> Columns:
    """Both numeric columns are skewed and have a missing value. Every color occurs."""
    table: Columns = {"id": np.arange(N), "color": rng.permutation(np.resize(colors, N))}
    for missing_index, name in enumerate(["length", "age"]):
        table[name] = rng.permutation(2.0 ** np.arange(N) + rng.uniform(0, 0.9, N)).round(1)
        table[name][missing_index] = np.nan
    return table | {"site": rng.permutation(np.resize(["north", "east"], N))}


@preprocess_table.cases
def _(rng: Generator) -> Iterator[Case]:
    train = _generate_table(rng, 6, ["red", "blue", "green"])
    yield Case(train, _generate_table(rng, 3, ["red", "blue"]), ["length"], ["color"])
    train, new = _generate_table(rng, 7, ["red", "blue"]), _generate_table(rng, 4, ["red", "gray"])
    yield Case(train, new, ["age", "length"], ["site", "color"], note="`new` has a new category")


def _concatenate_tables(first_table: Columns, second_table: Columns) -> Columns:
    return {name: np.append(first_table[name], second_table[name]) for name in first_table}


preprocess_table.mistake(
    "fitted_on_new",
    "The transformers are fitted on `new`. Call `fit` on `train`, and only `transform` on `new`.",
    lambda train, new, *names: _build_design_matrix(new, new, *names),
)
preprocess_table.mistake(
    "fitted_on_both",
    "The transformers are fitted on both tables together, which is data leakage. Fit on `train`.",
    lambda train, new, *names: _build_design_matrix(_concatenate_tables(train, new), new, *names),
)
preprocess_table.mistake(
    "train_transformed",
    "That is the design matrix of `train`. Return that of `new`.",
    lambda train, new, *names: _build_design_matrix(train, train, *names),
)
preprocess_table.mistake(
    "mean_imputed",
    'The mean is imputed, which is the default. Pass `strategy="median"`.',
    partial(
        _build_design_matrix, encode_numeric=partial(_encode_numeric, get_statistic=np.nanmean)
    ),
)
preprocess_table.mistake(
    "not_standardized",
    "The numeric columns are imputed but not standardized. Chain both steps in a pipeline.",
    partial(
        _build_design_matrix,
        encode_numeric=lambda train, new: _impute_values(new, np.nanmedian(train, 0)),
    ),
)
preprocess_table.mistake(
    "standardized_before_imputation",
    "The scaler is fitted before the imputer. Impute first, and then standardize.",
    partial(
        _build_design_matrix,
        encode_numeric=lambda train, new: (
            (_impute_values(new, np.nanmedian(train, 0)) - np.nanmean(train, 0))
            / np.nanstd(train, 0)
        ),
    ),
)


def _encode_side_by_side(train: Array, new: Array) -> Array:
    imputed = _impute_values(new, np.nanmedian(train, 0))
    standardized = (new - np.nanmean(train, 0)) / np.nanstd(train, 0)
    return np.hstack([imputed, standardized])


preprocess_table.mistake(
    "steps_side_by_side",
    "Each numeric column appears twice. The entries of a `ColumnTransformer` run side by side: "
    "to run one step after another, put both in a pipeline.",
    partial(_build_design_matrix, encode_numeric=_encode_side_by_side),
)
preprocess_table.mistake(
    "first_category_dropped",
    "The first category of each column is dropped. Keep a column for every category.",
    partial(_build_design_matrix, first_category_index=1),
)

lesson.choice(
    "swapped_report_arguments",
    right="a",
    a="Every false positive becomes a false negative, and the reverse. The F1 score of each class "
    "and the accuracy stay the same, so the bug is easy to overlook.",
    b="A prediction that equals its target still does so after the swap.",
    c="The matches are the same, but precision and recall divide them by different totals.",
    d="Specificity counts true negatives, which neither precision nor recall uses.",
)

FOLD_COUNT = 3

leak_free_r2 = lesson.exercise(
    "leak_free_r2",
    points=3,
    hints=[
        "For each call of `fit` or `fit_transform`, ask which rows it sees. Do they include the "
        "validation fold?",
        "`cross_val_score` refits only the estimator that you pass to it. Give it the original "
        "`X`, and a pipeline of all three steps.",
    ],
)


def _select_features(X: Array, t: Array, k: int) -> Array:
    """The indices that `SelectKBest(f_regression, k=k)` keeps."""
    return np.argsort(-np.abs((t - t.mean()) @ _standardize_columns(X, X)))[:k]


def _compute_r2(y: Array, t: Array) -> float:
    return float(1 - np.mean((y - t) ** 2) / t.var())


def _list_folds(N: int) -> list[ArrayPair]:
    """The training and validation indices of scikit-learn's unshuffled `KFold`."""
    indices = np.arange(N)
    return [(np.delete(indices, fold), fold) for fold in np.array_split(indices, FOLD_COUNT)]


def cross_validate_selection(
    X: Array, t: Array, k: int, leaky_steps: Sequence[str] = ()
) -> ArrayPair:
    """Each fold's validation R² for scaling, selection and `Ridge()`, and each row's prediction.

    The `leaky_steps`, of "scaler" and "selector", are fitted on all the rows.
    """
    r2_values, y = [], np.empty(len(t))
    for training, validation in _list_folds(len(t)):
        scaler_rows, selector_rows = (
            slice(None) if step in leaky_steps else training for step in ("scaler", "selector")
        )
        X_selected = X[:, _select_features(X[selector_rows], t[selector_rows], k)]
        features = _standardize_columns(X_selected, X_selected[scaler_rows])
        w, b = _solve_ridge(features[training], t[training], 1)
        y[validation] = features[validation] @ w + b
        r2_values.append(_compute_r2(y[validation], t[validation]))
    return np.array(r2_values), y


def _compute_fold_r2(X: Array, t: Array, predict: Callable[[Array, Array, Array], Array]) -> Array:
    """`predict` receives the training inputs, the training targets and the validation inputs."""
    return np.array(
        [
            _compute_r2(predict(X[training], t[training], X[validation]), t[validation])
            for training, validation in _list_folds(len(t))
        ]
    )


def _predict_ridge(X: Array, t: Array, X_new: Array, alpha: float = 1) -> Array:
    w, b = _solve_ridge(X, t, alpha)
    return np.asarray(X_new @ w + b)


def _predict_scaled_ridge(X: Array, t: Array, X_new: Array, alpha: float = 1) -> Array:
    return _predict_ridge(_standardize_columns(X, X), t, _standardize_columns(X_new, X), alpha)


def _add_selection(predict: Callable[..., Array], k: int) -> Callable[..., Array]:
    def select_and_predict(X: Array, t: Array, X_new: Array) -> Array:
        columns = _select_features(X, t, k)
        return predict(X[:, columns], t, X_new[:, columns])

    return select_and_predict


leak_free_r2.reference(lambda X, t, k: cross_validate_selection(X, t, k)[0])
leak_free_r2.alternative(
    lambda X, t, k: _compute_fold_r2(X, t, _add_selection(_predict_scaled_ridge, k))
)


@leak_free_r2.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, D, k in [(15, 20, 3), (20, 30, 5)]:
        yield Case(rng.normal(1, rng.uniform(0.5, 3, D), (N, D)), rng.normal(size=N), k)


leak_free_r2.mistake(
    "both_steps_leak",
    "That is the colleague's result. Two steps are still fitted on all the rows, before the "
    "folds are made.",
    lambda X, t, k: cross_validate_selection(X, t, k, ["scaler", "selector"])[0],
)
leak_free_r2.mistake(
    "selector_leaks",
    "The scaler no longer leaks, but the features are still selected with the targets of the "
    "validation folds. Move `SelectKBest` into the pipeline too.",
    lambda X, t, k: cross_validate_selection(X, t, k, ["selector"])[0],
)
leak_free_r2.mistake(
    "scaler_leaks",
    "The large leak is fixed, but the scaler is still fitted on all the rows. Move it into the "
    "pipeline too.",
    lambda X, t, k: cross_validate_selection(X, t, k, ["scaler"])[0],
)
leak_free_r2.mistake(
    "selector_removed",
    "All the features are used, which is another method. Keep `SelectKBest`, inside the pipeline.",
    lambda X, t, k: _compute_fold_r2(X, t, _predict_scaled_ridge),
)
leak_free_r2.mistake(
    "scaler_removed",
    "The features are not standardized, which changes the penalty. Keep `StandardScaler`, inside "
    "the pipeline.",
    lambda X, t, k: _compute_fold_r2(X, t, _add_selection(_predict_ridge, k)),
)
leak_free_r2.mistake(
    "folds_averaged",
    "That is the mean over the folds. Return the R² of each fold.",
    lambda X, t, k: cross_validate_selection(X, t, k)[0].mean(),
)
leak_free_r2.mistake(
    "training_r2",
    "That is the R² on the rows that the pipeline was fitted on. Use `cross_val_score`.",
    lambda X, t, k: _compute_r2(_add_selection(_predict_scaled_ridge, k)(X, t, X), t),
)

lesson.written("leakage_despite_cross_validation")

tune_and_test_ridge = lesson.exercise(
    "tune_and_test_ridge",
    points=4,
    returns=("alpha", "rmse"),
    hints=[
        "There are two questions, and the data that answer the first cannot also answer the "
        "second. Which rows may each use?",
        "The scaler is part of the model. `make_pipeline(StandardScaler(), Ridge())` names its "
        "penalty `ridge__alpha`.",
        "A fitted `GridSearchCV` has `best_params_`, and its `predict` uses the best model, "
        "refitted on all the rows that it was given.",
    ],
)


def _compute_errors(X: Array, t: Array, X_new: Array, t_new: Array, alphas: list[float]) -> Array:
    """The RMSE on (X_new, t_new) of standardized ridge regression, for each of `alphas`."""
    X, X_new = _standardize_columns(X, X), _standardize_columns(X_new, X)
    residuals = [_predict_ridge(X, t, X_new, alpha) - t_new for alpha in alphas]
    return np.asarray(np.sqrt(np.mean(np.square(residuals), axis=1)))


def _compute_fold_errors(X: Array, t: Array, alphas: list[float]) -> Array:
    """The validation RMSE, with one row for each fold and one column for each of `alphas`."""
    return np.array(
        [
            _compute_errors(X[training], t[training], X[validation], t[validation], alphas)
            for training, validation in _list_folds(len(t))
        ]
    )


def _choose_alpha(X: Array, t: Array, alphas: list[float]) -> float:
    return alphas[_compute_fold_errors(X, t, alphas).mean(axis=0).argmin()]


def _make_study(
    get_errors: Callable[..., Array] | None = None, get_rmse: Callable[..., float] | None = None
) -> Callable[..., tuple[float, float]]:
    """A study with its selection criterion or its reported error replaced.

    Both functions receive the four data arrays. `get_errors` also receives `alphas`, and returns
    the values to minimize. `get_rmse` also receives the chosen alpha.
    """

    def run_study(
        X_train: Array, t_train: Array, X_test: Array, t_test: Array, alphas: list[float]
    ) -> tuple[float, float]:
        data = X_train, t_train, X_test, t_test
        alpha = (
            alphas[get_errors(*data, alphas).argmin()]
            if get_errors
            else _choose_alpha(X_train, t_train, alphas)
        )
        return alpha, get_rmse(*data, alpha) if get_rmse else _compute_errors(*data, [alpha]).item()

    return run_study


tune_and_test_ridge.reference(_make_study())
tune_and_test_ridge.alternative(  # one validation set
    _make_study(
        lambda X, t, _, __, alphas: _compute_errors(X[:-15], t[:-15], X[-15:], t[-15:], alphas)
    )
)
tune_and_test_ridge.alternative(  # other folds
    _make_study(
        lambda X, t, _, __, alphas: _compute_fold_errors(
            np.roll(X, 8, axis=0), np.roll(t, 8), alphas
        ).mean(axis=0)
    )
)


def _generate_study(rng: Generator, N: int, D: int, is_collinear: bool) -> Case:
    """A data set on which every fold clearly prefers one alpha, and the test rows the next.

    With `is_collinear`, the features measure one latent variable, and the middle alpha is best.
    Otherwise the targets have little noise, and the smallest alpha is best.
    """
    alphas = [0.001, round(rng.uniform(20, 40), 2), 100_000.0]
    best_index, test_count = int(is_collinear), 8
    while True:
        X, noise = rng.normal(size=(N + test_count, D)), rng.normal(size=N + test_count)
        latent = rng.choice([-1, 1], len(X)) * rng.uniform(0.7, 1.3, len(X))
        X, t = (
            (X / 2 + latent[:, None], 4 * latent + noise)
            if is_collinear
            else (X, X.sum(1) + noise / 20)
        )
        X = (X + rng.normal(size=D)) * 10.0 ** rng.integers(-1, 3, D)
        errors = _compute_fold_errors(X[:N], t[:N], alphas)
        if np.all(np.delete(errors, best_index, axis=1) > 2 * errors[:, [best_index]]):
            suboptimal_alpha = alphas[best_index + 1]
            t_test = _predict_scaled_ridge(X[:N], t[:N], X[N:], suboptimal_alpha) + noise[N:] / 10
            return Case(X[:N], t[:N], X[N:], t_test, rng.permutation(alphas).tolist())


def _generate_reflected_study(rng: Generator) -> Case:
    """A study whose test inputs are its training inputs, reflected about their mean.

    The pooled rows have no linear trend, so cross-validation on them prefers a large alpha.
    """
    X, t, _, _, alphas = _generate_study(rng, 30, 3, is_collinear=False).inputs
    order = rng.permutation(len(t))
    return Case(X, t, 2 * X.mean(axis=0) - X[order], t[order], alphas)


@tune_and_test_ridge.cases
def _(rng: Generator) -> Iterator[Case]:
    yield _generate_study(rng, 45, 34, is_collinear=True)
    yield _generate_study(rng, 30, 2, is_collinear=False)
    yield _generate_reflected_study(rng)


def _compute_pooled_errors(
    X_train: Array, t_train: Array, X_test: Array, t_test: Array, alphas: list[float]
) -> Array:
    """The cross-validated RMSE of each of `alphas`, on the training and test rows together."""
    X, t = np.vstack([X_train, X_test]), np.concatenate([t_train, t_test])
    order = np.random.default_rng(0).permutation(len(t))
    return np.asarray(_compute_fold_errors(X[order], t[order], alphas).mean(axis=0))


def _run_unscaled_study(
    X_train: Array, t_train: Array, X_test: Array, t_test: Array, alphas: list[float]
) -> tuple[float, float]:
    def compute_mean_r2(alpha: float) -> float:
        predict = partial(_predict_ridge, alpha=alpha)
        return float(_compute_fold_r2(X_train, t_train, predict).mean())

    alpha = max(alphas, key=compute_mean_r2)
    return alpha, rms_error(_predict_ridge(X_train, t_train, X_test, alpha), t_test)


tune_and_test_ridge.mistake(
    "tuned_on_test_data",
    "That `alpha` has the lowest test error, so its RMSE is optimistic. Choose with the training "
    "rows alone, and use the test rows once.",
    _make_study(_compute_errors),
)
tune_and_test_ridge.mistake(
    "tuned_on_pooled_rows",
    "That `alpha` is the best when the test rows are included in the cross-validation. Choose "
    "with the training rows alone.",
    _make_study(_compute_pooled_errors),
)
tune_and_test_ridge.mistake(
    "tuned_on_training_error",
    "That `alpha` has the lowest training error, which always favors the weakest penalty. "
    "Compare the candidates on rows that they were not fitted on.",
    _make_study(lambda X, t, _, __, alphas: _compute_errors(X, t, X, t, alphas)),
)
tune_and_test_ridge.mistake(
    "worst_alpha",
    "That `alpha` has the highest validation error. scikit-learn's scores are maximized, and its "
    "losses are negated.",
    _make_study(lambda X, t, _, __, alphas: -_compute_fold_errors(X, t, alphas).mean(axis=0)),
)
tune_and_test_ridge.mistake(
    "training_rmse",
    "That RMSE is measured on the training rows. Measure the final model on the test rows.",
    _make_study(get_rmse=lambda X, t, _, __, alpha: _compute_errors(X, t, X, t, [alpha]).item()),
)
tune_and_test_ridge.mistake(
    "mse_reported",
    "That is the mean squared error. Take its square root.",
    _make_study(
        get_rmse=lambda X, t, X_test, t_test, alpha: (
            _compute_errors(X, t, X_test, t_test, [alpha]).item() ** 2
        )
    ),
)
tune_and_test_ridge.mistake(
    "not_standardized",
    "The final model is fitted to the original features. Put `StandardScaler` before `Ridge`.",
    _make_study(
        get_rmse=lambda X, t, X_test, t_test, alpha: rms_error(
            _predict_ridge(X, t, X_test, alpha), t_test
        )
    ),
)
tune_and_test_ridge.mistake(
    "never_standardized",
    "`alpha` is chosen and tested on the original features. Put `StandardScaler` before `Ridge`.",
    _run_unscaled_study,
)
tune_and_test_ridge.mistake(
    "scaler_fitted_on_all_rows",
    "The scaler is fitted on the training and test rows together, which is data leakage.",
    _make_study(
        get_rmse=lambda X, t, X_test, t_test, alpha: rms_error(
            _predict_ridge(
                _standardize_columns(X, all_rows := np.vstack([X, X_test])),
                t,
                _standardize_columns(X_test, all_rows),
                alpha,
            ),
            t_test,
        )
    ),
)
tune_and_test_ridge.mistake(
    "scaler_refitted_on_test_rows",
    "The test rows are standardized with their own statistics. Use those of the training rows, "
    "as a pipeline does.",
    _make_study(
        get_rmse=lambda X, t, X_test, t_test, alpha: rms_error(
            _predict_ridge(
                _standardize_columns(X, X), t, _standardize_columns(X_test, X_test), alpha
            ),
            t_test,
        )
    ),
)

backpropagate = lesson.exercise(
    "backpropagate",
    hints=[
        "Start with an array of zeros, and set its last entry to 1. Visit the nodes from the last "
        "to the first.",
        "At node k, each pair (i, derivative) adds one term to entry i: entry k times the "
        "derivative. A node may be used several times, so add, and do not assign.",
    ],
)


def _run_backward_pass(
    tape: Tape,
    update: Callable[
        [float, float, float], float
    ] = lambda current_gradient, upstream, local_derivative: (
        current_gradient + upstream * local_derivative
    ),
    is_reversed: bool = True,
) -> Array:
    """`update` receives the input's gradient so far, the node's, and the local derivative."""
    gradients = np.eye(len(tape))[-1]
    for index, node in list(enumerate(tape))[:: -1 if is_reversed else 1]:
        for input_index, derivative in node:
            gradients[input_index] = update(gradients[input_index], gradients[index], derivative)
    return np.asarray(gradients)


backpropagate.reference(lambda tape: _run_backward_pass(tape))


@backpropagate.alternative
def _(tape: Tape) -> list[float]:
    def differentiate_node(output_index: int, index: int) -> float:
        terms = (
            local_derivative * differentiate_node(source, index)
            for source, local_derivative in tape[output_index]
        )
        return 1.0 if output_index == index else sum(terms)

    return [differentiate_node(len(tape) - 1, index) for index in range(len(tape))]


@backpropagate.cases
def _(rng: Generator) -> Iterator[Case]:
    graphs: list[tuple[list[list[int]], str]] = [
        ([[], [], [0, 1], [2, 0]], ""),
        ([[], [0], [1], [1], [2, 3]], ""),
        ([[], [], [0, 1], [2], [1, 3], [4, 2]], ""),
        ([[], [0, 0], [1]], "a node uses one input twice, as in u * u"),
        ([[], [0], [], [0, 2]], "the result does not depend on node 1"),
    ]
    for graph, note in graphs:
        tape = [list(zip(inputs, numbers(rng, len(inputs)).tolist())) for inputs in graph]
        yield Case(tape, note=note)


backpropagate.mistake(
    "gradient_overwritten",
    "A node that is used twice keeps only one of its terms. Accumulate with `+=`.",
    partial(
        _run_backward_pass,
        update=lambda current_gradient, upstream, local_derivative: upstream * local_derivative,
    ),
)
backpropagate.mistake(
    "forward_order",
    "Only the direct inputs of the last node get a derivative. Visit the nodes from last to first.",
    partial(_run_backward_pass, is_reversed=False),
)
backpropagate.mistake(
    "no_chain_rule",
    "The local derivatives are added as they are. Multiply each by the derivative of the node "
    "that it belongs to.",
    partial(
        _run_backward_pass,
        update=lambda current_gradient, upstream, local_derivative: (
            current_gradient + local_derivative
        ),
    ),
)
backpropagate.mistake(
    "local_derivative_ignored",
    "Each node passes its derivative on unchanged. Multiply it by the local derivative.",
    partial(
        _run_backward_pass,
        update=lambda current_gradient, upstream, local_derivative: current_gradient + upstream,
    ),
)
backpropagate.mistake(
    "last_node_not_seeded",
    "Every derivative is 0. That of the last node with respect to itself is 1.",
    lambda tape: np.zeros(len(tape)),
)
