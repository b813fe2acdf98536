import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from reference import get_reference_path

import lecturelib as ll

# The number of correct digits in the exact solution for the data rounded to float64.
NIST_LIMITS = {
    "Norris": 14.1, "Pontius": 13.5, "NoInt1": 14.7, "NoInt2": 15, "Filip": 7.6, "Longley": 14.6,
    "Wampler1": 15, "Wampler2": 13.2, "Wampler3": 15, "Wampler4": 15, "Wampler5": 15,
}  # fmt: skip


@pytest.mark.parametrize("name", NIST_LIMITS)
def test_nist_accuracy_is_within_one_digit_of_limit(name):
    text = get_reference_path(f"nist/{name}.dat").read_text()
    certified_values = np.array(re.findall(r"^\s+B\d+\s+(\S+)", text, re.MULTILINE), float)
    data = np.loadtxt(text.splitlines()[60:])
    t, X, bias = data[:, 0], data[:, 1:], not name.startswith("NoInt")
    features = ll.Polynomial(len(certified_values) - bias) if X.shape[1] == 1 else None
    model = ll.fit(X, t, features=features, bias=bias)
    actual = np.append(model.b, model.w) if bias else model.w
    digits = -np.log10(max(np.abs(actual / certified_values - 1).max(), 1e-15))
    assert digits >= NIST_LIMITS[name] - 1


@pytest.mark.parametrize("degree, tolerance", [(0, 0.005), (1, 0.005), (3, 0.005), (9, 0.2)])
def test_weights_match_bishop_table_1_1(degree, tolerance):
    _, t = np.loadtxt(get_reference_path("bishop/curvefitting.txt"))
    published_table = pd.read_csv(get_reference_path("bishop/table_1_1.csv"))[f"M{degree}"].dropna()
    model = ll.fit(np.arange(10) / 9, t, features=ll.Polynomial(degree))
    assert_allclose([model.b, *model.w], published_table, atol=tolerance, rtol=0)


def test_coefficients_match_esl_table_3_2():
    data = pd.read_csv(get_reference_path("esl/prostate.data"), sep="\t")
    published_table = pd.read_csv(get_reference_path("esl/table_3_2.csv"))
    X, train = data[published_table.term[1:]], data.train == "T"
    model = ll.fit(((X - X.mean()) / X.std())[train], data.lpsa[train])
    assert_allclose([model.b, *model.w], published_table.coef, atol=0.005, rtol=0)


def test_coefficients_match_esl_table_4_2():
    data = pd.read_csv(get_reference_path("esl/SAheart.data"))
    published_table = pd.read_csv(get_reference_path("esl/table_4_2.csv"))
    data["famhist"] = data.famhist == "Present"
    model = ll.fit(data[published_table.term[1:]], data.chd, loss=ll.LogisticCrossEntropy())
    assert_allclose([model.b, *model.w], published_table.coef, atol=0.0005, rtol=0)


@pytest.mark.parametrize(
    "loss, errors", [(ll.LabelSquaredError(), [252, 308]), (ll.SoftmaxCrossEntropy(), [118, 237])]
)
def test_error_rates_match_esl_table_4_1(loss, errors):
    splits = [pd.read_csv(get_reference_path(f"esl/vowel.{part}")) for part in ("train", "test")]
    model = ll.fit(splits[0].iloc[:, 2:], splits[0].y, loss=loss)
    assert [(model.predict(data.iloc[:, 2:]) != data.y).sum() for data in splits] == errors
