"""Every public function that takes X and t applies the same validation."""

import inspect

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecturelib as ll
from lecturelib.errors import LecturelibError
from lecturelib.sklearn import Classifier, Regressor

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"])
T = pd.Series(np.arange(30) % 2, dtype=float)
MODEL = ll.fit(X, T)

PUBLIC_CALLS = {
    "fit": ll.fit,
    "fit(validation)": lambda inputs, t: ll.fit(X, T, validation=(inputs, t)),
    "grid_search(validation)": lambda inputs, t: ll.grid_search(
        lambda _: MODEL, [1], (inputs, t), lambda y, t: 0.0
    ),
    "Model.mean_loss": MODEL.mean_loss,
    "Objective": ll.Objective,
    "Objective.on": ll.Objective(X, T).on,
    "cross_validate": lambda inputs, t: ll.cross_validate(inputs, t, [0.1]),
    "regularization_path": lambda inputs, t: ll.regularization_path(inputs, t, [0.1]),
    "separating_weights": ll.separating_weights,
    "split": ll.split,
}
INVALID_EXAMPLES = {
    "different indexes": (X, T.sort_values()),
    "X has 30 rows but t has 29": (X, T[:29]),
    "X holds NaN at row 3": (X.drop(index=3).reindex(X.index), T),
    "t holds NaN at row 4": (X, T.drop(index=4).reindex(T.index)),
    "row 5 of t is missing": (X, [None if row == 5 else "yes" for row in range(30)]),
    "X holds 'red' at row 0, column 1": (X.assign(b="red"), T),
    "X has no rows": (X[:0], T[:0]),
    r"t has shape \(\)": (X, 1.0),
}


def list_public_callables():
    for name in ll.__all__:
        member = getattr(ll, name)
        if inspect.isclass(member) and not issubclass(member, Warning):
            for method_name, method in inspect.getmembers(member, inspect.isfunction):
                if method_name == "__init__":
                    yield name, method
                elif not method_name.startswith("_"):
                    yield f"{name}.{method_name}", method
        elif inspect.isfunction(member):
            yield name, member


def test_calls_cover_public_surface():
    expected = set()
    for name, function in list_public_callables():
        parameters = inspect.signature(function).parameters
        if {"X", "t"} <= parameters.keys():
            expected.add(name)
        if "validation" in parameters:
            expected.add(f"{name}(validation)")
    assert PUBLIC_CALLS.keys() == expected


@pytest.mark.parametrize("message", INVALID_EXAMPLES)
@pytest.mark.parametrize("name", PUBLIC_CALLS)
def test_invalid_examples_are_rejected(name, message):
    with pytest.raises(LecturelibError, match=message):
        PUBLIC_CALLS[name](*INVALID_EXAMPLES[message])


@pytest.mark.parametrize(
    "call",
    [
        lambda t: ll.rms_error(X["a"], t),
        lambda t: ll.accuracy(X["a"] > 0, t),
        lambda t: ll.roc_area(X["a"], t),
        lambda t: Regressor().fit(X, t),
        lambda t: Classifier().fit(X, t),
        lambda t: Regressor().fit(X, T).score(X, t),
        lambda t: Classifier().fit(X, T).score(X, t),
        lambda groups: ll.split(X, T, groups=groups),
        lambda groups: ll.cross_validate(X.to_numpy(), T, [0.1], groups=groups),
    ],
)
def test_misaligned_indexes_are_rejected(call):
    with pytest.raises(LecturelibError, match="different indexes"):
        call(T.sort_values())


@pytest.mark.parametrize(
    "index", [pd.date_range("2020", periods=30), [f"id{i}" for i in range(30)]]
)
def test_default_index_is_paired_by_position_with_dates_or_names(index):
    assert_allclose(ll.fit(X.set_axis(index), T).w, MODEL.w)
    assert_allclose(ll.fit(X, T.set_axis(index)).w, MODEL.w)


@pytest.mark.parametrize("call", [*PUBLIC_CALLS.values(), lambda X, t: ll.rms_error(X["a"], t)])
def test_indexes_of_different_rows_are_rejected(call):
    for inputs, t in [(X.sort_values("a")[:25], T[:25]), (X[:-1], T[1:]), (X[15:], T[:15])]:
        with pytest.raises(LecturelibError, match="different indexes.*Select the same rows"):
            call(inputs, t)


def test_objective_flattens_column_of_targets():
    objective = ll.Objective(X.to_numpy(), T.to_numpy()[:, None])
    assert objective.cost(MODEL.w, MODEL.b) == pytest.approx(MODEL.cost)
