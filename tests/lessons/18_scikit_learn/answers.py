"""Correct and wrong answers to notebook 18, written by the model that wrote its exercises."""

import numpy as np
import pandas as pd
from outside_answers import correct, wrong
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def get_parameters(model):
    return model.coef_, model.intercept_


@correct("sklearn_ridge")
def _(X, t, lam):
    return get_parameters(Ridge(lam * X.shape[0], solver="svd").fit(X, t))


@correct("sklearn_ridge")
def _(X, t, lam):
    return get_parameters(Ridge(lam).fit(X, t, sample_weight=np.full(len(t), 1 / len(t))))


@wrong("sklearn_ridge", "passes lam unchanged", "alpha_is_lambda")
def _(X, t, lam):
    return get_parameters(Ridge(alpha=lam).fit(X, t))


@wrong("sklearn_ridge", "multiplies lam by 2N", "alpha_doubled")
def _(X, t, lam):
    return get_parameters(Ridge(alpha=2 * len(t) * lam).fit(X, t))


@wrong("sklearn_ridge", "divides by N", "divided_by_N")
def _(X, t, lam):
    return get_parameters(Ridge(alpha=lam / len(t)).fit(X, t))


@correct("sklearn_softmax")
def _(X, t, lam):
    return get_parameters(LogisticRegression(C=1 / (len(t) * lam)).fit(X, t))


@correct("sklearn_softmax")
def _(X, t, lam):
    model = LogisticRegression(alpha=len(t) * lam, solver="newton-cholesky", tol=1e-10)
    return get_parameters(model.fit(X, t))


@wrong("sklearn_softmax", "passes lam unchanged", "alpha_is_lambda")
def _(X, t, lam):
    return get_parameters(LogisticRegression(alpha=lam).fit(X, t))


@wrong("sklearn_softmax", "passes alpha as C", "alpha_inverted")
def _(X, t, lam):
    return get_parameters(LogisticRegression(C=len(t) * lam).fit(X, t))


@wrong("sklearn_softmax", "keeps the default penalty", "default_alpha")
def _(X, t, lam):
    return get_parameters(LogisticRegression().fit(X, t))


def make_transformer(numeric, categorical, strategy="median"):
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy=strategy), StandardScaler()), numeric),
        (OneHotEncoder(handle_unknown="ignore"), categorical),
        sparse_threshold=0,
    )


@correct("preprocess_table")
def _(train, new, numeric, categorical):
    transformer = make_transformer(numeric, categorical)
    transformer.fit_transform(pd.DataFrame(train))
    return pd.DataFrame(transformer.transform(pd.DataFrame(new)))


@correct("preprocess_table")
def _(train, new, numeric, categorical):
    train, new = pd.DataFrame(train), pd.DataFrame(new)
    medians = train[numeric].median()
    scaler = StandardScaler().fit(train[numeric].fillna(medians))
    encoder = OneHotEncoder(handle_unknown="ignore").fit(train[categorical])
    indicators = encoder.transform(new[categorical]).toarray()
    return np.hstack([scaler.transform(new[numeric].fillna(medians)), indicators])


@wrong("preprocess_table", "calls fit_transform on the new rows", "fitted_on_new")
def _(train, new, numeric, categorical):
    return make_transformer(numeric, categorical).fit_transform(pd.DataFrame(new))


@wrong("preprocess_table", "imputes the mean", "mean_imputed")
def _(train, new, numeric, categorical):
    transformer = make_transformer(numeric, categorical, "mean")
    return transformer.fit(pd.DataFrame(train)).transform(pd.DataFrame(new))


@wrong("preprocess_table", "gives the imputer and the scaler an entry each", "steps_side_by_side")
def _(train, new, numeric, categorical):
    entries = [
        ("impute", SimpleImputer(strategy="median"), numeric),
        ("scale", StandardScaler(), numeric),
        ("encode", OneHotEncoder(handle_unknown="ignore", sparse_output=False), categorical),
    ]
    return ColumnTransformer(entries).fit(pd.DataFrame(train)).transform(pd.DataFrame(new))


@correct("leak_free_r2")
def _(X, t, k):
    model = make_pipeline(SelectKBest(f_regression, k=k), StandardScaler(), Ridge())
    return cross_val_score(model, X, t, cv=KFold(3), scoring="r2")


@correct("leak_free_r2")
def _(X, t, k):
    r2_values = []
    for training, validation in KFold(3).split(X):
        columns = np.argsort(f_regression(X[training], t[training])[0])[-k:]
        features = StandardScaler().fit(X[training][:, columns]).transform(X[:, columns])
        model = Ridge().fit(features[training], t[training])
        r2_values.append(model.score(features[validation], t[validation]))
    return r2_values


@wrong("leak_free_r2", "moves only the scaler", "selector_leaks")
def _(X, t, k):
    X = SelectKBest(f_regression, k=k).fit_transform(X, t)
    return cross_val_score(make_pipeline(StandardScaler(), Ridge()), X, t, cv=3)


@wrong("leak_free_r2", "moves only the selector", "scaler_leaks")
def _(X, t, k):
    model = make_pipeline(SelectKBest(f_regression, k=k), Ridge())
    return cross_val_score(model, StandardScaler().fit_transform(X), t, cv=3)


@wrong("leak_free_r2", "deletes the selection", "selector_removed")
def _(X, t, k):
    return cross_val_score(make_pipeline(StandardScaler(), Ridge()), X, t, cv=3)


def compute_rmse(alpha, X, t, X_new, t_new):
    model = make_pipeline(StandardScaler(), Ridge(alpha)).fit(X, t)
    return np.sqrt(np.mean((model.predict(X_new) - t_new) ** 2))


@correct("tune_and_test_ridge")
def _(X_train, t_train, X_test, t_test, alphas):
    model = make_pipeline(StandardScaler(), RidgeCV(alphas)).fit(X_train, t_train)
    return model[-1].alpha_, np.sqrt(np.mean((model.predict(X_test) - t_test) ** 2))


@correct("tune_and_test_ridge")
def _(X_train, t_train, X_test, t_test, alphas):
    X, X_val, t, t_val = train_test_split(X_train, t_train, random_state=1)
    alpha = min(alphas, key=lambda alpha: compute_rmse(alpha, X, t, X_val, t_val))
    return alpha, compute_rmse(alpha, X_train, t_train, X_test, t_test)


@wrong("tune_and_test_ridge", "validates on the test rows", "tuned_on_test_data")
def _(X_train, t_train, X_test, t_test, alphas):
    errors = [compute_rmse(alpha, X_train, t_train, X_test, t_test) for alpha in alphas]
    return alphas[np.argmin(errors)], min(errors)


@wrong("tune_and_test_ridge", "validates on the training rows", "tuned_on_training_error")
def _(X_train, t_train, X_test, t_test, alphas):
    alpha = min(alphas, key=lambda alpha: compute_rmse(alpha, X_train, t_train, X_train, t_train))
    return alpha, compute_rmse(alpha, X_train, t_train, X_test, t_test)


@wrong("tune_and_test_ridge", "calls fit_transform twice", "scaler_refitted_on_test_rows")
def _(X_train, t_train, X_test, t_test, alphas):
    model = RidgeCV(alphas).fit(StandardScaler().fit_transform(X_train), t_train)
    y = model.predict(StandardScaler().fit_transform(X_test))
    return model.alpha_, np.sqrt(np.mean((y - t_test) ** 2))


@wrong("tune_and_test_ridge", "cross-validates on all the rows", "tuned_on_pooled_rows")
def _(X_train, t_train, X_test, t_test, alphas):
    X, t = np.vstack([X_train, X_test]), np.concatenate([t_train, t_test])
    alpha = make_pipeline(StandardScaler(), RidgeCV(alphas)).fit(X, t)[-1].alpha_
    return alpha, compute_rmse(alpha, X_train, t_train, X_test, t_test)


@wrong("tune_and_test_ridge", "has no scaler", "never_standardized")
def _(X_train, t_train, X_test, t_test, alphas):
    model = RidgeCV(alphas, cv=3).fit(X_train, t_train)
    return model.alpha_, np.sqrt(np.mean((model.predict(X_test) - t_test) ** 2))


@correct("backpropagate")
def _(tape):
    gradients = [0.0] * (len(tape) - 1) + [1.0]
    for i in range(len(tape) - 2, -1, -1):
        for k, node in enumerate(tape):
            gradients[i] += sum(
                gradients[k] * local_derivative for source, local_derivative in node if source == i
            )
    return gradients


@correct("backpropagate")
def _(tape):
    jacobian = np.zeros((len(tape), len(tape)))
    for k, node in enumerate(tape):
        for source, local_derivative in node:
            jacobian[k, source] += local_derivative
    return np.linalg.inv(np.eye(len(tape)) - jacobian)[-1]


@wrong("backpropagate", "assigns", "gradient_overwritten")
def _(tape):
    gradients = np.eye(len(tape))[-1]
    for k in range(len(tape))[::-1]:
        for source, local_derivative in tape[k]:
            gradients[source] = gradients[k] * local_derivative
    return gradients


@wrong("backpropagate", "runs forward", "forward_order")
def _(tape):
    gradients = np.eye(len(tape))[-1]
    for k, node in enumerate(tape):
        for source, local_derivative in node:
            gradients[source] += gradients[k] * local_derivative
    return gradients


@wrong("backpropagate", "omits the upstream gradient", "no_chain_rule")
def _(tape):
    gradients = np.eye(len(tape))[-1]
    for node in reversed(tape):
        for source, local_derivative in node:
            gradients[source] += local_derivative
    return gradients
