from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import Case, Lesson
from ..datasets import weather_file
from ..features import Fourier, Standardize
from ..metrics import rms_error
from ..model import fit
from .data import numbers
from .projects import MISSING_MARKERS, Columns, Project, impute_median, one_hot_encode

lesson = Lesson("16_project_regression")

ArrayPair = tuple[Array, Array]

lesson.number(
    "wet_hours_without_pressure",
    710,
    "`&` keeps the rows where both masks are True, and a sum counts each True as 1. We return to "
    "these missing values in section 4.",
    wrong={
        1301: "That counts every wet hour. Add the condition on `pressure`.",
        2067: "That counts every missing value in `pressure`. Add the condition on `precip`.",
        2658: "That counts rows that meet either condition. `|` is or, and `&` is and.",
        0: "NaN is not equal to anything, even NaN, so `==` finds no missing value. Use `.isna()`.",
    },
    hints=[
        "Make one mask with `> 0` and one with `.isna()`. Join them with `&`, and take the sum."
    ],
)

lesson.choice(
    "dew_point_verdict",
    right="c",
    a="The validation rows have a dew point because the sensor worked that day. Will the rows that "
    "the model is for?",
    b="Multicollinearity makes coefficients uncertain, but a penalty copes with that. Ask instead "
    "what "
    "will be in this column when the model is needed.",
    c="The dew point comes from the sensor that has failed, and with `temp` it fixes `humid`. "
    "No split can expose such data leakage: you have to ask where each column comes from.",
    d="A penalty would shrink its weight, but the model would still need the column. Where will "
    "its values come from?",
)

fill_gaps = lesson.exercise(
    "fill_gaps",
    returns=("filled", "was_missing"),
    hints=[
        "`np.isnan(x)` is True at each missing value. `np.median` gives NaN if there is any, but "
        "`np.nanmedian` and pandas' `.median()` skip them.",
        "`np.where(missing, a, x)` makes a new array with `a` for each missing value. Find the "
        "missing values before you impute them, and take the median from `x_train`.",
    ],
)


@fill_gaps.reference
def _impute_values(x: Array, x_train: Array) -> ArrayPair:
    return impute_median(x, x_train)


@fill_gaps.alternative
def _(x: Array, x_train: Array) -> tuple[Array, list[bool]]:
    return np.nan_to_num(x, nan=np.median(x_train[x_train == x_train])), [v != v for v in x]


@fill_gaps.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, N_train in [(4, 6), (7, 11)]:
        x, x_train = numbers(rng, N), np.round(numbers(rng, N_train) + 20, 2)
        x[[1, -1]], x_train[[0, 2]] = np.nan, (np.nan, 90)
        yield Case(x, x_train)
    yield Case(numbers(rng, 3), x_train, note="x has no missing value")
    yield Case(np.array([np.nan]), x_train, note="x is a single missing value")


for name, sentence, fill_value in [
    (
        "own_median",
        "You impute the median of `x`. Learn it from `x_train`: a lone new row has no median.",
        lambda x, x_train: np.nanmedian(x),
    ),
    (
        "mean_for_median",
        "You impute the mean, which one outlier can move far. Use the median.",
        lambda x, x_train: np.nanmean(x_train),
    ),
    (
        "still_gaps",
        "The missing values are still NaN. `np.median` of a column that has any is NaN: use "
        "`np.nanmedian`.",
        lambda x, x_train: np.nan,
    ),
    ("zeros", "You impute 0. Use the median of `x_train`.", lambda x, x_train: 0),
]:
    fill_gaps.mistake(
        name,
        sentence,
        lambda x, x_train, f=fill_value: (
            np.where(np.isnan(x), f(x, x_train), x),
            np.isnan(x) * 1.0,
        ),
    )
fill_gaps.mistake(
    "no_flags",
    "`was_missing` is all zeros. Find the missing values with `isnan` or `isna`, before you impute "
    "them.",
    lambda x, x_train: (impute_median(x, x_train)[0], np.zeros(len(x))),
)
fill_gaps.mistake(
    "pooled_median",
    "You impute the median of `x` and `x_train` together. Learn it from `x_train` alone.",
    lambda x, x_train: _impute_values(x, np.append(x, x_train)),
)

word_columns = lesson.exercise(
    "word_columns",
    hints=[
        "Make the column for one category first: a 1 in each row where `words` holds it. A list "
        "cannot be compared entry by entry, but `np.array(words)` or `pd.Series(words)` can.",
        "Make one such column for each entry of `vocabulary`, in its order, and join them with "
        "`np.column_stack`.",
    ],
)


@word_columns.reference
def _encode_categories(words: list[Any], vocabulary: list[str]) -> Array:
    return one_hot_encode(words, vocabulary)


word_columns.alternative(lambda words, vocabulary: [[w == v for v in vocabulary] for w in words])


@word_columns.cases
def _(rng: Generator) -> Iterator[Case]:
    vocabulary = ["LGA", "EWR", "JFK"]
    for N in (2, 8):
        yield Case(["JFK", "LGA", "EWR", *rng.choice(vocabulary, N).tolist()], vocabulary)
    yield Case(["JFK", "JFK"], vocabulary, note="a category does not occur")
    yield Case(
        ["sun", "hail", None],
        ["rain", "sun"],
        note="there is an unknown category, and a missing value",
    )


word_columns.mistake(
    "own_vocabulary",
    "Your columns are those of the categories that occur, in sorted order, as `pd.get_dummies` "
    "makes them. Another table would get other columns. Follow `vocabulary`.",
    lambda words, vocabulary: _encode_categories(words, sorted(set(words) - {None})),
)
word_columns.mistake(
    "transposed",
    "You have a row for each category of the vocabulary. Those should be the columns.",
    lambda words, vocabulary: _encode_categories(words, vocabulary).T,
)
word_columns.mistake(
    "first_dropped",
    "The first category has no column. Keep them all here.",
    lambda words, vocabulary: _encode_categories(words, vocabulary[1:]),
)
word_columns.mistake(
    "unknown_word",
    "A category that is not in the vocabulary, or a missing value, should get a row of zeros.",
    lambda words, vocabulary: np.eye(len(vocabulary))[[vocabulary.index(w) for w in words]],
    only_when="there is an unknown category, and a missing value",
)

on_a_circle = lesson.exercise(
    "on_a_circle",
    hints=[
        "What fraction of a whole turn is `x`? NumPy measures a whole turn as 2π.",
        "The point at angle a on the unit circle is (cos a, sin a). Join the two columns with "
        "`np.column_stack`.",
    ],
)


@on_a_circle.reference
def _encode_cyclic(x: Array, period: float) -> Array:
    return Fourier(1, period)(x)[:, ::-1]


on_a_circle.alternative(
    lambda x, period: np.exp(2j * np.pi * x / period).view(float).reshape(-1, 2)
)


@on_a_circle.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, period in [(3, 24), (5, 360), (1, 12)]:
        yield Case(rng.choice(np.arange(1, period // 2), N) + 0.5, period)
    yield Case(np.array([0, 6, 24]), 24, note="x is 0, a quarter turn and a whole turn")


on_a_circle.mistake(
    "sine_first",
    "The columns are swapped: x = 0 should go to (1, 0).",
    lambda x, period: _encode_cyclic(x, period)[:, ::-1],
)
on_a_circle.mistake(
    "no_two_pi",
    "One period takes you only 1 radian around the circle. A whole turn is 2π.",
    lambda x, period: _encode_cyclic(x, 2 * np.pi * period),
)
on_a_circle.mistake(
    "half_turn",
    "One period takes you only half way around the circle. A whole turn is 2π, not π.",
    lambda x, period: _encode_cyclic(x, 2 * period),
)
on_a_circle.mistake(
    "always_degrees",
    "You treat `x` as degrees, whatever the period. Hours have a period of 24.",
    lambda x, period: _encode_cyclic(x, 360),
)
on_a_circle.mistake(
    "rows_for_columns",
    "The two coordinates should be columns, with a row for each example.",
    lambda x, period: _encode_cyclic(x, period).T,
)
on_a_circle.mistake(
    "degrees_as_radians",
    "The angle is in degrees. NumPy's sine and cosine take radians: a whole turn is 2π.",
    lambda x, period: _encode_cyclic(x * 360 / (2 * np.pi), period),
)
on_a_circle.mistake(
    "largest_value_as_period",
    "You use the largest value of `x` as the period. Use `period`.",
    lambda x, period: _encode_cyclic(x, np.abs(x).max()),
)

lesson.choice(
    "one_wild_hour",
    right="b",
    a="Overfitting would raise the median absolute error too. And can 9 weights overfit 13,000 "
    "rows?",
    b="The median absolute error is as small as in training, so a few rows hold nearly all the "
    "squared "
    "error. `describe` showed a wind of 1,048 mph, and the model squares it. Make impossible "
    "values into missing values, with a rule that you apply to every table.",
    c="A distribution shift, such as a change of season, would raise the median absolute error "
    "too. And the validation weeks are spread "
    "over the whole year.",
    d="With no penalty, scaling does not change the predictions. And why would it harm only "
    "the validation rows?",
)

PROJECT = Project(
    weather_file(),
    target="humid",
    leaks=("dewp",),
    key_columns=("origin", "time_hour"),
    is_usable=lambda row: row["humid"] not in MISSING_MARKERS,
    known_rows=slice(None, None, 5),
    new_rows=slice(None, None, 5),
    metric_name="RMSE",
    compute_score=rms_error,
    thresholds=(14, 12, 11.3),
    baseline=np.mean,
)

predict_humidity = lesson.exercise(
    "predict_humidity",
    points=5,
    forbids=(),
    hints=[
        "Write one inner function that turns a table into X, and call it on both `known` and "
        "`new`. Begin with `temp` and `visib` alone, and get that to run.",
        "For bronze, add the other measurements, imputed with `fill_gaps`, and give the hour and "
        "the wind direction a cyclic encoding. The direction has missing values too: impute them "
        "first.",
        "For silver, ask what else is cyclic, and what else a 0/1 column could say: which "
        "airport it is, whether it rains at all, whether the visibility is below its limit of 10.",
        "For gold, add interaction features: a warm hour means one thing in January and another "
        "in July. `ll.Polynomial(2)` makes all products. Standardize, and add a penalty.",
    ],
)
PROJECT.configure_exercise(predict_humidity)


def _build_features(rows: Columns, training_table: Columns) -> Array:
    columns = [_encode_cyclic(np.asarray(rows["hour"]), 24)]
    for name in ("temp", "visib", "precip", "pressure"):
        columns += impute_median(rows[name], training_table[name])
    return np.column_stack(
        [
            *columns,
            _encode_cyclic(impute_median(rows["wind_dir"], training_table["wind_dir"])[0], 360),
        ]
    )


@predict_humidity.reference
def _predict_humidity(known: Columns, new: Columns) -> Array:
    model = fit(_build_features(known, known), known["humid"], features=Standardize())
    return model.predict(_build_features(new, known))


@predict_humidity.alternative
def _(known: Columns, new: Columns) -> list[float]:
    A, B = (np.pad(_build_features(rows, known), [(0, 0), (0, 1)], constant_values=1)
            for rows in (known, new))  # fmt: skip
    return list(np.clip(B @ np.linalg.lstsq(A, known["humid"])[0], 0, 100))


lesson.written("humidity_report", points=3)

last_reading = lesson.exercise(
    "last_reading",
    hints=[
        "Start with one new time. Which entries of `times` come before it? You want the target "
        "of the last of those.",
        "`t[times < moment]` holds the earlier targets, and `[-1]` picks the last. Loop over "
        "`new_times`, or look up `np.searchsorted`.",
    ],
)


@last_reading.reference
def _get_last_readings(times: Array, t: Array, new_times: Array) -> Array:
    return t[np.searchsorted(times, new_times) - 1]


last_reading.alternative(
    lambda times, t, new_times: [t[times < new_time][-1] for new_time in new_times]
)


@last_reading.cases
def _(rng: Generator) -> Iterator[Case]:
    for N in (4, 9):
        times = np.cumsum(rng.integers(4, 9, N))
        new_times = np.array([times[2] - 1, times[0] + 1, times[3] - 2])
        yield Case(times, numbers(rng, N, scale=9), new_times)
    yield Case(
        times,
        numbers(rng, N),
        times[-1:] + np.array([1, 30]),
        note="new times come after all others",
    )


last_reading.mistake(
    "next_reading",
    "That is the first reading after each time, which nobody knows yet. Take the one before.",
    lambda times, t, new_times: t[np.minimum(np.searchsorted(times, new_times), len(t) - 1)],
)
last_reading.mistake(
    "nearest_reading",
    "That is the nearest reading, which may be a later one. Look only at earlier times.",
    lambda times, t, new_times: t[np.abs(times - new_times[:, None]).argmin(axis=1)],
)
last_reading.mistake(
    "first_reading",
    "That is the first reading of all. Of the earlier ones, take the last.",
    lambda times, t, new_times: np.full(len(new_times), t[0]),
)
last_reading.mistake(
    "times_returned",
    "Those are the times of the right readings. Return their targets.",
    lambda times, t, new_times: _get_last_readings(times, times, new_times),
)

lesson.choice(
    "pressure_in_pascals",
    right="d",
    a="That holds with no penalty: the weight just shrinks by 100. What is the penalty on a "
    "smaller weight?",
    b="The penalty is on the weight, not on the feature. Does a larger feature need a larger one?",
    c="The penalty is a sum over the weights, and only one feature has changed. Which weight does?",
    d="The same effect now needs a weight 100 times smaller, whose penalty is 10,000 times "
    "smaller. So "
    "standardize before you penalize, above all in a table of mixed units like this one.",
)
