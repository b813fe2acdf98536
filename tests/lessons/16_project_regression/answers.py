"""Correct and wrong answers to notebook 16. Their writer had seen its known mistakes."""

import numpy as np
import pandas as pd
from outside_answers import correct, wrong

import lecturelib as ll


@correct("last_reading")
def _(times, t, new_times):
    return pd.Series(t, index=times).reindex(new_times, method="ffill")


@correct("last_reading")
def _(times, t, new_times):
    return t[(times < new_times[:, None]).sum(axis=1) - 1]


@wrong(
    "last_reading",
    "is off by one, and takes the next reading",
    "That is the first reading after each time, which nobody",
)
def _(times, t, new_times):
    return t[np.searchsorted(times, new_times)]


@wrong("last_reading", "takes the largest earlier target, not the latest", None)
def _(times, t, new_times):
    return [t[times < new_time].max() for new_time in new_times]


@wrong("last_reading", "interpolates between readings", None)
def _(times, t, new_times):
    return np.interp(new_times, times, t)


@correct("fill_gaps")
def _(x, x_train):
    return pd.Series(x).fillna(pd.Series(x_train).median()), pd.Series(x).isna()


@correct("fill_gaps")
def _(x, x_train):
    imputed_values = x.copy()
    imputed_values[np.isnan(x)] = np.nanmedian(x_train)
    return imputed_values, np.isnan(x).astype(int)


@wrong(
    "fill_gaps",
    "imputes in place",
    "Your function changes the caller's `x`. `a -= d`, `a[i] = v` and",
)
def _(x, x_train):
    is_missing = np.isnan(x)
    x[is_missing] = np.nanmedian(x_train)
    return x, is_missing


@wrong(
    "fill_gaps",
    "looks for missing values with ==",
    "a comparison cannot find NaN, which equals nothing: use",
)
def _(x, x_train):
    return np.where(x == np.nan, np.nanmedian(x_train), x), x == np.nan


@wrong(
    "fill_gaps",
    "marks the values that are present",
    "`was_missing` is 1 minus the expected one",
)
def _(x, x_train):
    return np.nan_to_num(x, nan=np.nanmedian(x_train)), pd.notna(x)


@correct("word_columns")
def _(words, vocabulary):
    return pd.get_dummies(pd.Series(words)).reindex(columns=vocabulary, fill_value=False)


@correct("word_columns")
def _(words, vocabulary):
    return np.array(words)[:, None] == np.array(vocabulary)


@wrong("word_columns", "ignores the vocabulary", "own_vocabulary")
def _(words, vocabulary):
    return pd.get_dummies(words).to_numpy()


@wrong(
    "word_columns",
    "compares the whole list with each category",
    "Your code assumes that `words` is an array, but it is a",
)
def _(words, vocabulary):
    return np.column_stack([words == category for category in vocabulary])


@wrong("word_columns", "fails on an unknown category", "unknown_word")
def _(words, vocabulary):
    X = np.zeros((len(words), len(vocabulary)))
    for i, category in enumerate(words):
        X[i, vocabulary.index(category)] = 1
    return X


@correct("on_a_circle")
def _(x, period):
    angle = np.radians(360 * x / period)
    return np.array([np.cos(angle), np.sin(angle)]).T


@correct("on_a_circle")
def _(x, period):
    return [(np.cos(a), np.sin(a)) for a in x % period / period * 2 * np.pi]


@wrong("on_a_circle", "gives degrees to cos and sin", "degrees_as_radians")
def _(x, period):
    return np.c_[np.cos(360 * x / period), np.sin(360 * x / period)]


@wrong(
    "on_a_circle", "multiplies by the period", "the `*` in `2 * np.pi * x * period` is the wrong"
)
def _(x, period):
    return np.c_[np.cos(2 * np.pi * x * period), np.sin(2 * np.pi * x * period)]


@wrong("on_a_circle", "puts the sine first", "sine_first")
def _(x, period):
    return ll.Fourier(1, period)(x)


def build_features(rows):
    rows = pd.DataFrame(rows)
    hour, wind = ll.Fourier(2, 24)(rows["hour"]), ll.Fourier(1, 360)(rows["wind_dir"].fillna(0))
    return np.column_stack([rows[["temp", "visib"]], rows["pressure"].isna(), hour, wind])


@correct("predict_humidity")
def _(known, new):
    return ll.fit(build_features(known), known["humid"]).predict(build_features(new))


@correct("predict_humidity")
def _(known, new):
    optimizer = ll.GradientDescent(0.3, steps=40, warn=False)
    model = ll.fit(
        build_features(known), known["humid"], features=ll.Standardize(), optimizer=optimizer
    )
    return pd.Series(model.predict(build_features(new)))


@wrong("predict_humidity", "uses the dew point", "raised KeyError: \"['dewp'] not in index\".")
def _(known, new):
    known, new = pd.DataFrame(known), pd.DataFrame(new)
    return ll.fit(known[["temp", "dewp"]], known["humid"]).predict(new[["temp", "dewp"]])


@wrong("predict_humidity", "drops the new rows that have missing values", "drops_rows")
def _(known, new):
    new = pd.DataFrame(new).dropna(subset="pressure")
    return ll.fit(build_features(known), known["humid"]).predict(build_features(new))


@wrong(
    "predict_humidity",
    "has too few features for bronze",
    "RMSE 16.3 on 1,303 unseen rows (baseline 19.1): short of bronze,",
)
def _(known, new):
    return ll.fit(known["visib"], known["humid"]).predict(new["visib"])
