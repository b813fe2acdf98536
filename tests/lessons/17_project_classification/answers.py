"""Correct and wrong answers to notebook 17. Their writer had seen its known mistakes."""

import numpy as np
import pandas as pd
from outside_answers import correct, wrong

import lecturelib as ll


def find_mode(labels):
    return pd.Series(labels).mode()[0]


@correct("guess_from_one_column")
def _(values, labels, new_values):
    label_by_value = pd.Series(labels).groupby(pd.Series(values)).agg(find_mode)
    return pd.Series(new_values).map(label_by_value).fillna(find_mode(labels))


@correct("guess_from_one_column")
def _(values, labels, new_values):
    values, labels = np.array(values), np.array(labels)
    return [
        find_mode(labels[values == new_value] if new_value in values else labels)
        for new_value in new_values
    ]


@wrong("guess_from_one_column", "keeps the last label of each value", "last_label")
def _(values, labels, new_values):
    return [dict(zip(values, labels)).get(new_value, find_mode(labels)) for new_value in new_values]


@wrong("guess_from_one_column", "has no fallback for an unseen value", "no_fallback")
def _(values, labels, new_values):
    label_by_value = pd.crosstab(pd.Series(values), pd.Series(labels)).idxmax(axis=1)
    return [label_by_value[new_value] for new_value in new_values]


@wrong(
    "guess_from_one_column",
    "takes the alphabetically last label, not the most frequent",
    "largest_label",
)
def _(values, labels, new_values):
    label_by_value = pd.Series(labels).groupby(pd.Series(values)).max()
    return [label_by_value.get(new_value, find_mode(labels)) for new_value in new_values]


@correct("encode_table")
def encode(rows, training_table, numbers, words):
    rows, training_table, X = pd.DataFrame(rows), pd.DataFrame(training_table), {}
    for name in numbers:
        X[name], X[f"{name} missing"] = (
            rows[name].fillna(training_table[name].median()),
            rows[name].isna(),
        )
    for name in words:
        for category in training_table[name].value_counts().sort_index().index:
            X[category] = rows[name] == category
    return pd.DataFrame(X).astype(float)


@correct("encode_table")
def _(rows, known, numbers, words):
    X = []
    for name in numbers:
        X += [np.nan_to_num(rows[name], nan=np.nanmedian(known[name])), np.isnan(rows[name])]
    for name in words:
        X += [[w == category for w in rows[name]] for category in sorted(set(known[name]) - {None})]
    return np.array(X, dtype=float).T


@wrong(
    "encode_table", "learns everything from rows", "Your function never uses its argument `known`."
)
def _(rows, known, numbers, words):
    return encode(rows, rows, numbers, words)


@wrong("encode_table", "looks for missing values after imputation", "flags_all_zero")
def _(rows, known, numbers, words):
    return encode(
        pd.DataFrame(rows).fillna(pd.DataFrame(known)[numbers].median()), known, numbers, words
    )


@wrong(
    "encode_table",
    "sorts the columns of numbers",
    "Your result has the right numbers in the wrong order.",
)
def _(rows, known, numbers, words):
    return encode(rows, known, sorted(numbers), words)


@correct("share_found")
def _(y, t, classes):
    return pd.Series(y == t).groupby(t).mean()[classes]


@correct("share_found")
def _(y, t, classes):
    return [1 - np.mean(y[t == name] != name) for name in classes]


@wrong("share_found", "computes precision", "among_predicted")
def _(y, t, classes):
    return [np.mean(t[y == name] == name) for name in classes]


@wrong("share_found", "counts, and does not divide", "counts")
def _(y, t, classes):
    return [np.sum((y == t) & (t == name)) for name in classes]


@wrong("share_found", "counts the other classes' rows as correct too", "other_rows_too")
def _(y, t, classes):
    return [np.mean((y == name) == (t == name)) for name in classes]


def fit_and_predict(training_table, new_table, names=("hindfoot_length", "weight"), lam=1e-3):
    model = ll.fit(
        encode(training_table, training_table, names, []),
        training_table["species_id"],
        features=ll.Standardize(),
        loss=ll.SoftmaxCrossEntropy(),
        regularizer=ll.L2(lam),
    )
    return model.predict(encode(new_table, training_table, names, []))


def select_recent_years(training_table):
    return pd.DataFrame(training_table).query("year > 1996")


@correct("predict_species")
def _(known, new_value):
    return fit_and_predict(select_recent_years(known), new_value)


@correct("predict_species")
def _(known, new_value):
    return pd.Series(fit_and_predict(select_recent_years(known).dropna(), new_value, lam=1e-4))


@wrong("predict_species", "uses the genus", "uses_genus")
def _(known, new_value):
    return pd.Series(new_value["genus"]).map(dict(zip(known["genus"], known["species_id"])))


@wrong(
    "predict_species",
    "returns class numbers",
    "Your result is an array of shape (2425,); it should be an array of",
)
def _(known, new_value):
    return np.unique(fit_and_predict(select_recent_years(known), new_value), return_inverse=True)[1]


@wrong(
    "predict_species",
    "has too few features for bronze",
    "Accuracy 0.647 on 2,425 unseen rows (baseline 0.166): short of",
)
def _(known, new_value):
    return fit_and_predict(select_recent_years(known), new_value, ["weight"])


@correct("with_new_shares")
def _(Y, old_shares, new_shares):
    weighted_probabilities = pd.DataFrame(Y / old_shares * new_shares)
    return weighted_probabilities.div(weighted_probabilities.sum(axis=1), axis=0)


@correct("with_new_shares")
def _(Y, old_shares, new_shares):
    weighted_probabilities = Y @ np.diag(new_shares / old_shares)
    return (weighted_probabilities.T / weighted_probabilities.sum(axis=1)).T


@wrong("with_new_shares", "adds the difference of the shares", "shares_added")
def _(Y, old_shares, new_shares):
    return Y + new_shares - old_shares


@wrong("with_new_shares", "normalises the columns", "columns_normalized")
def _(Y, old_shares, new_shares):
    weighted_probabilities = Y * new_shares / old_shares
    return weighted_probabilities / weighted_probabilities.sum(axis=0)


@wrong("with_new_shares", "applies softmax to the reweighted probabilities", "softmax_again")
def _(Y, old_shares, new_shares):
    return ll.softmax(Y * new_shares / old_shares)
