"""Columns are matched by name or rejected."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecturelib as ll
from lecturelib.sklearn import Regressor

TOWN_PREMIUMS = {"ayr": 0, "bath": 10, "cork": 25, "derby": 40}


def make_houses(*towns):
    size = np.random.default_rng(len(towns)).normal(size=10 * len(towns))
    frame = pd.DataFrame({"size": size, "town": towns * 10, "age": size**2})
    return frame.assign(price=3 * size - frame.age + frame.town.str.lower().map(TOWN_PREMIUMS))


@pytest.fixture
def read_table(tmp_path):
    def write_and_read(frame):
        frame.to_csv(tmp_path / "houses.csv", index=False)
        return ll.datasets.read_table(tmp_path / "houses.csv", "price")

    return write_and_read


@pytest.fixture
def train(read_table):
    return read_table(make_houses("Ayr", "Bath", "Cork"))


@pytest.mark.parametrize(
    "towns", [("Bath", "Cork"), ("Ayr", "Cork"), ("Cork",), ("cork", "AYR", "Bath")], ids=str
)
def test_columns_and_categories_are_matched_across_files(read_table, train, towns):
    test = read_table(make_houses(*towns).iloc[:, ::-1].rename(columns={"age": "AGE"}))
    subset = ll.split(train.X, train.t)[0]
    model = ll.fit(*subset, features=ll.Standardize(), validation=(test.X, test.t))
    assert_allclose(model.predict(test.X), test.t)
    assert_allclose(model.predict([test.X[0], test.X[1]]), test.t[:2])
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(test.X[3:]), test.t[3:])
    assert model.history.validation_cost[-1] == pytest.approx(0)
    assert_allclose(ll.regularization_path(*subset, [0]).scores(test.X)[0], test.t)
    assert_allclose(Regressor().fit(*subset).predict(test.X), test.t)
    scale = ll.Standardize().learn(train.X)
    assert_allclose(ll.fit(scale(train.X), train.t).predict(scale(test.X)), test.t)


def test_unmatched_columns_are_rejected(read_table, train):
    model, other_table = ll.fit(train.X, train.t), read_table(make_houses("Ayr", "Bath", "Derby"))
    with pytest.raises(ValueError, match="'town' holds 'Derby', which the model has never seen"):
        model.predict(other_table.X)
    is_known = other_table["town=Derby"] == 0
    assert_allclose(model.predict(other_table.X[is_known]), other_table.t[is_known])
    with pytest.raises(ValueError, match="pass X unchanged"):
        model.predict(read_table(make_houses("Bath", "Cork")).X / 2)
    with pytest.raises(ValueError, match="categories in one table and numbers in the other"):
        model.predict(read_table(make_houses("Ayr", "Bath").assign(town=[1, 2] * 10)).X)
    with pytest.raises(ValueError, match="fitted on columns"):
        model.predict(
            read_table(make_houses("Ayr", "Bath", "Cork").rename(columns={"age": "rooms"})).X
        )


@pytest.mark.parametrize(
    "transform",
    [
        lambda X: X[:],
        lambda X: X[np.arange(len(X)), :],
        lambda X: X.copy().astype(float),
        lambda X: (2 * X) / 2,
        copy.deepcopy,
        copy.copy,
        lambda X: pickle.loads(pickle.dumps(X)),
    ],
)
def test_array_operations_preserve_names(train, transform):
    assert_allclose(ll.fit(train.X, train.t).predict(transform(train.X[:, ::-1])), train.t)


def test_data_frame_with_encoded_columns_is_matched(train):
    frame = pd.DataFrame(train.X, columns=train.feature_names)
    assert_allclose(ll.fit(train.X, train.t).predict(frame.iloc[:, ::-1]), train.t)
    assert_allclose(ll.fit(frame.iloc[:, ::-1], train.t).predict(train.X), train.t)
    assert_allclose(ll.fit(train.X, train.t).predict(pd.DataFrame(train.X)), train.t)


@pytest.mark.parametrize(
    "operation",
    [
        repr,
        str,
        lambda X: X[0, 1],
        lambda X: X[:, 0],
        lambda X: X[None],
        lambda X: X[..., 1:],
        lambda X: X[X > 0],
        lambda X: X[[0, 1], [1, 2]],
        lambda X: X[np.ix_([0, 1], [1, 2])],
        lambda X: X[:, None, :] - X[0],
        lambda X: X.T @ X,
        lambda X: X.sum(),
        lambda X: (X - X.mean(axis=0)) / X.std(axis=0),
        lambda X: np.add(X, 1, out=X, where=X > 0),
        lambda X: divmod(X, 2),
        lambda X: np.unique(X, axis=0),
        lambda X: np.linalg.lstsq(X, X[:, 0] ** 2),
        lambda X: np.median(X, axis=0),
        lambda X: np.c_[X, X**2],
        lambda X: [row @ row for row in X],
    ],
)
def test_named_array_behaves_as_ndarray(train, operation):
    assert repr(operation(train.X)) == repr(operation(np.asarray(train.X)))


def test_split_preserves_data_frame_names():
    frame = make_houses("Ayr", "Ayr")
    train, (X, t) = ll.split(frame[["size", "age"]], frame.price, (0.5, 0.5))
    model = ll.fit(*train)
    assert_allclose(model.predict(frame[["age", "size"]]), frame.price)
    assert_allclose(model.predict(X), t)
    with pytest.raises(ValueError, match="fitted on columns"):
        model.predict(frame[["size", "price"]])
