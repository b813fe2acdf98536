from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..activations import softmax
from ..arrays import Array
from ..checking import Case, Lesson
from ..datasets import rodents_file
from ..features import Standardize
from ..losses import SoftmaxCrossEntropy
from ..metrics import accuracy
from ..model import fit
from ..regularizers import L2
from .data import numbers
from .projects import Columns, Project, impute_median, one_hot_encode

lesson = Lesson("17_project_classification")

SPECIES = ["DM", "DO", "OT", "PB", "PE", "PP"]


def _find_mode(labels: Any) -> str:
    return str(Counter(sorted(labels)).most_common(1)[0][0])


lesson.choice(
    "genus_verdict",
    right="d",
    a="It does leave a choice between two species. But who knew the genus, and when?",
    b="The validation rows were identified before they were stored, like all the others. Will the "
    "rows that the model is for have been?",
    c="Categories can be one-hot encoded, which implies no order. Ask when this one is filled in.",
    d="It is looked up from `species_id`, so it is blank just when we need it. A leak need not "
    "give away the whole answer.",
)

encode_table = lesson.exercise(
    "encode_table",
    points=3,
    hints=[
        "Start with `rows, known = pd.DataFrame(rows), pd.DataFrame(known)` and an empty list. "
        "Append one column at a time, and end with `np.column_stack`.",
        "For a number: `rows[name].fillna(known[name].median())` and `rows[name].isna()`. For "
        "a categorical column: `rows[name] == category`, for each category in "
        "`sorted(known[name].dropna().unique())`.",
    ],
)


def _make_encoder(impute: Any = impute_median, vocabulary: Any = None) -> Callable[..., Array]:
    def compute_answer(
        rows: Columns, known: Columns, numbers: list[str], words: list[str]
    ) -> Array:
        columns = [column for name in numbers for column in impute(rows[name], known[name])]
        for name in words:
            categories = (
                vocabulary(rows[name], known[name]) if vocabulary else _list_categories(known[name])
            )
            columns += [one_hot_encode(rows[name], categories)] if categories else []
        return np.column_stack(columns)

    return compute_answer


def _list_categories(values: Any) -> list[Any]:
    return sorted(
        {category for category in values if category is not None and category == category}
    )


_encode = encode_table.reference(_make_encoder())


@encode_table.alternative
def _(rows: Columns, known: Columns, numbers: list[str], words: list[str]) -> Array:
    parts: list[Any] = [_encode(rows, known, [name], []) for name in numbers]
    parts += [
        [[w == v for v in _list_categories(known[name])] for w in rows[name]] for name in words
    ]
    return np.hstack(parts)


@encode_table.cases
def _(rng: Generator) -> Iterator[Case]:
    def generate_table(N: int, mean: float, sex: list[Any]) -> Columns:
        foot_length, weight = np.round(numbers(rng, 2, N) + mean, 2)
        foot_length[0], weight[1], weight[-1] = np.nan, np.nan, 3 * mean
        return {"foot": foot_length, "sex": sex, "weight": weight}

    known = generate_table(5, 40, ["M", "F", None, "M", "F"])
    yield Case(generate_table(3, 20, ["M", "F", "M"]), known, ["weight"], ["sex"])
    yield Case(generate_table(4, 20, ["F", None, "F", "F"]), known, ["weight", "foot"], ["sex"])
    yield Case(
        generate_table(3, 20, ["?", "M", "F"]),
        known,
        [],
        ["sex"],
        note="there is an unknown category",
    )
    complete_rows = {"foot": numbers(rng, 2)}
    yield Case(
        complete_rows,
        known,
        ["foot"],
        [],
        note="there is no categorical column, and no missing value in rows",
    )


encode_table.mistake(
    "own_median",
    "You impute missing values with the median of `rows`. Learn it from `known`.",
    _make_encoder(impute=lambda x, x_known: impute_median(x, x)),
)
encode_table.mistake(
    "mean_for_median",
    "You impute missing values with the mean. Use the median.",
    _make_encoder(impute=lambda x, x_known: impute_median(x, [np.nanmean(x_known)])),
)
encode_table.mistake(
    "no_flags",
    "Each column of numbers needs a second column, with a 1 where it had a missing value.",
    _make_encoder(impute=lambda x, x_known: impute_median(x, x_known)[:1]),
)
encode_table.mistake(
    "flags_all_zero",
    "The columns that mark missing values are all zeros. Find the missing values before you "
    "impute them.",
    _make_encoder(impute=lambda x, x_known: (impute_median(x, x_known)[0], np.zeros(len(x)))),
)
encode_table.mistake(
    "own_vocabulary",
    "You take the categories from `rows`, so each table gets different columns. Take them from "
    "`known`.",
    _make_encoder(vocabulary=lambda words, known: _list_categories(words)),
)
encode_table.mistake(
    "unsorted_words",
    "The categories' columns are in the order in which they first appear. Sort them.",
    _make_encoder(vocabulary=lambda words, known: list(filter(None, dict.fromkeys(known)))),
)


share_found = lesson.exercise(
    "share_found",
    hints=[
        "Take one class. Keep only the rows whose true label is that class: `t == name` is a mask.",
        "Among those rows, take the mean of `y == name`. Do so for each class, in the given order.",
    ],
)


@share_found.reference
def _compute_recalls(y: Array, t: Array, classes: list[str]) -> Array:
    return np.array([np.mean(y[t == name] == name) for name in classes])


share_found.alternative(
    lambda y, t, classes: [sum((y == t) & (t == c)) / sum(t == c) for c in classes]
)


@share_found.cases
def _(rng: Generator) -> Iterator[Case]:
    for K in (3, 2, 5):
        classes = sorted(rng.permutation(SPECIES)[:K].tolist(), reverse=True)
        t = np.repeat(classes, np.arange(K) + rng.integers(3, 9))
        y = t.copy()
        y[:2] = classes[-1]
        order = rng.permutation(len(t))
        yield Case(y[order], t[order], classes)
    yield Case(np.full(len(t), classes[0]), t, classes, note="a class is never predicted")


share_found.mistake(
    "among_predicted",
    "You divide by the rows predicted to be the class. Divide by the rows that truly are.",
    lambda y, t, classes: _compute_recalls(t, y, classes),
)
share_found.mistake(
    "among_all",
    "You divide by the number of all rows. Divide by the number in that class.",
    lambda y, t, classes: [np.mean((y == name) & (t == name)) for name in classes],
)
share_found.mistake(
    "counts",
    "Those are counts. Divide each by the number of rows in that class.",
    lambda y, t, classes: [np.sum(y[t == name] == name) for name in classes],
)
share_found.mistake(
    "other_rows_too",
    "You also give credit for the rows of other classes. Keep only those where `t` is the class.",
    lambda y, t, classes: [np.mean((y == name) == (t == name)) for name in classes],
)
share_found.mistake(
    "sorted_classes",
    "The recalls are in alphabetical order. Follow the order of `classes`.",
    lambda y, t, classes: _compute_recalls(y, t, sorted(classes)),
)

lesson.choice(
    "ord_s_goes_missing",
    right="a",
    a="Where two classes look alike, the commoner is the better guess nearly everywhere. That is "
    "the right way to be accurate, and no use to someone who studies Ord's kangaroo rat.",
    b="Softmax fixed masking in notebook 12. And is Ord's between two others, or on top of one?",
    c="Look at your scatter plot. Could a boundary of any shape part the two kangaroo rats?",
    d="There are over 2,000 of them in the training years. Would more separate the two classes?",
)

PROJECT = Project(
    rodents_file(),
    target="species_id",
    leaks=("genus", "species"),
    key_columns=("record_id",),
    is_usable=lambda row: row["species_id"] in SPECIES,
    known_rows=slice(2, None, 8),
    new_rows=slice(None, None, 2),
    metric_name="Accuracy",
    compute_score=accuracy,
    thresholds=(0.82, 0.85, 0.865),
    baseline=_find_mode,
)

predict_species = lesson.exercise(
    "predict_species",
    points=5,
    forbids=(),
    hints=[
        "Call `encode_table` on `known` and on `new`, with the same lists of columns. Fit softmax "
        "regression on standardised features, and return what `predict` gives.",
        "For bronze and silver, try λ from 0.01 down to 0.00001 on the validation years. With few "
        "features and thousands of rows, how much of a penalty is needed?",
        "For gold, look again at your plot of the species by year. Which of the known years are "
        "most like the ones to come? Keep your small λ, and fit to the last few years alone, or "
        "see section 7. Curved boundaries, from `ll.Polynomial(2)`, are another way.",
    ],
)
PROJECT.configure_exercise(predict_species)


def _predict_from_measurements(known: Columns, new: Columns, lam: float) -> Array:
    X, X_new = (_encode(rows, known, ["hindfoot_length", "weight"], []) for rows in (known, new))
    t = np.array(known["species_id"])
    model = fit(X, t, features=Standardize(), loss=SoftmaxCrossEntropy(), regularizer=L2(lam))
    return model.predict(X_new)


predict_species.reference(lambda known, new: _predict_from_measurements(known, new, 3e-4))
predict_species.alternative(lambda known, new: list(_predict_from_measurements(known, new, 2e-4)))

lesson.written("species_report", points=3)

with_new_shares = lesson.exercise(
    "with_new_shares",
    hints=[
        "The posterior is proportional to p(x | class) times the class's prior. Take the old prior "
        "out and put the new one in.",
        "After that a row no longer sums to 1. Divide it by its sum, with `axis=1` and "
        "`keepdims=True`.",
    ],
)


@with_new_shares.reference
def _correct_priors(Y: Array, old_shares: Array, new_shares: Array) -> Array:
    return np.asarray(Y * (new_shares / old_shares) / (Y @ (new_shares / old_shares))[:, None])


with_new_shares.alternative(
    lambda Y, old, new: [y * new / old / sum(y * new / old) for y in Y],
)


@with_new_shares.cases
def _(rng: Generator) -> Iterator[Case]:
    for N, K in [(2, 3), (5, 2), (1, 6)]:
        counts = 1 + rng.multinomial(100 - K, rng.dirichlet(np.full(K, 3)), N)
        old_priors = np.arange(1, K + 1) / sum(range(K + 1))
        yield Case(counts / 100, old_priors, old_priors[::-1] ** 2 / (old_priors @ old_priors))
    yield Case(
        np.full((3, 2), 0.5), np.array([0.2, 0.8]), np.array([1.0, 0]), note="a class is gone"
    )


with_new_shares.mistake(
    "not_normalised",
    "Your rows do not sum to 1. Divide each by its total.",
    lambda Y, old, new: Y * new / old,
)
with_new_shares.mistake(
    "old_shares_kept",
    "`Y` already has the old priors in it. Divide them out, as well as multiplying by the new.",
    lambda Y, old, new: _correct_priors(Y, np.ones(len(old)), new),
)
with_new_shares.mistake(
    "upside_down",
    "The ratio is inverted: a class that has become more frequent should gain probability.",
    lambda Y, old, new: _correct_priors(Y, new, old),
)
with_new_shares.mistake(
    "shares_added",
    "You add the change in the priors. Bayes' rule multiplies, so use their ratio.",
    lambda Y, old, new: Y + new - old,
)
with_new_shares.mistake(
    "softmax_again",
    "Softmax is for scores, and these are already positive. Divide each row by its total.",
    lambda Y, old, new: softmax(Y * new / old),
)
with_new_shares.mistake(
    "whole_array",
    "You divide by the total of the whole array. Each row needs its own.",
    lambda Y, old, new: Y * new / old / np.sum(Y * new / old),
)
with_new_shares.mistake(
    "columns_normalized",
    "Your columns sum to 1. Normalize each row, along `axis=1`.",
    lambda Y, old_shares, new_shares: (
        (weighted := Y * new_shares / old_shares) / weighted.sum(axis=0)
    ),
)


guess_from_one_column = lesson.exercise(
    "guess_from_one_column",
    hints=[
        "First build a dictionary from each value to its commonest label. "
        "`pd.Series(labels).mode()[0]` is the commonest of some labels, with ties as asked.",
        "`pd.crosstab(pd.Series(values), pd.Series(labels)).idxmax(axis=1)` does all the values at "
        "once. Then `table.get(value, fallback)` gives the fallback for an unknown value.",
    ],
)


def _make_lookup_classifier(
    select_label: Any = _find_mode, fallback: Any = _find_mode
) -> Callable[..., Array]:
    def compute_answer(values: list[Any], labels: list[str], new_values: list[Any]) -> Array:
        labels_by_value: dict[Any, list[str]] = {}
        for value, label in zip(values, labels):
            labels_by_value.setdefault(value, []).append(label)
        label_by_value, default_label = (
            {value: select_label(group) for value, group in labels_by_value.items()},
            fallback(labels),
        )
        return np.array([label_by_value.get(value, default_label) for value in new_values])

    return compute_answer


guess_from_one_column.reference(_make_lookup_classifier())


@guess_from_one_column.alternative
def _(values: list[Any], labels: list[str], new_values: list[Any]) -> list[str]:
    groups = [[b for a, b in zip(values, labels) if a == new] or labels for new in new_values]
    return [max(sorted(group), key=group.count) for group in groups]


@guess_from_one_column.cases
def _(rng: Generator) -> Iterator[Case]:
    for a, b in [("F", "M"), (3, 17)]:
        p, q, r = rng.permutation(SPECIES)[:3].tolist()
        values, labels = [a, a, a, a, b, b, b], [p, q, q, r, r, r, p]
        yield Case(values, labels, [b, a, *((a, b)[k] for k in rng.integers(2, size=3))])
    yield Case(values, labels, [5, 3], note="a new value was never seen")
    yield Case([1, 1, 2, 2, 2], ["PP", "DM", "OT", "PP", "OT"], [1, 2], note="two labels tie")


guess_from_one_column.mistake(
    "last_label",
    "Each value gets the last label seen with it. Count the labels, and take the most frequent.",
    _make_lookup_classifier(select_label=lambda labels: labels[-1]),
)
guess_from_one_column.mistake(
    "first_label",
    "Each value gets the first label seen with it. Count the labels, and take the most frequent.",
    _make_lookup_classifier(select_label=lambda labels: labels[0]),
)
guess_from_one_column.mistake(
    "largest_label",
    "Each value gets its label that comes last in the alphabet. Take the most frequent.",
    _make_lookup_classifier(select_label=max),
)
guess_from_one_column.mistake(
    "no_fallback",
    "A value that was never seen should get the most frequent label of all.",
    _make_lookup_classifier(fallback=lambda labels: ""),
    only_when="a new value was never seen",
)
guess_from_one_column.mistake(
    "tie",
    "All is right but ties: take the label that comes first in the alphabet.",
    _make_lookup_classifier(select_label=lambda labels: Counter(labels).most_common(1)[0][0]),
    only_when="two labels tie",
)

lesson.choice(
    "larger_than_they_are",
    right="b",
    a="With 18 parameters and over 14,000 rows there is little to overfit. And why would mice be "
    "taken for rats, and not rats for mice?",
    b="Those plots hold mostly mice. Scaling them by their own mean makes each one "
    "look larger than it is. Learn the scaling once, from the training rows: "
    "`features=ll.Standardize()` does that.",
    c="A run that had stopped short would be poor on the training rows too.",
    d="`ll.SGD` shuffles before every epoch. And a model that favoured the last years would suit "
    "the validation years better, not worse.",
)

lesson.choice(
    "quieter_batches",
    right="c",
    a="That is what happens to the variance. The question is about its square root.",
    b="A mean of more examples varies less. Only its expected value stays the same.",
    c="The variance of a mean is proportional to 1/|M|, so four times the work halves the noise. "
    "On a table this small, the exact solver has no noise and is quick.",
    d="The batch's gradient is a mean, not a sum. Does a mean of more examples vary more?",
)
