"""What `fit` accepts, and its errors and warnings."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from problems import make_problem

import lecturelib as ll
from lecturelib.errors import LecturelibError

LOGISTIC_LOSS, SOFTMAX_LOSS = ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy()
X, T = make_problem(ll.SquaredError(), 0, 40, 3)
LABELS = make_problem(LOGISTIC_LOSS, 0, 40, 3)[1]


def replace_entry(array, index, value):
    array = array.astype(type(value) if isinstance(value, float) else object)
    array[index] = value
    return array


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        pd.DataFrame,
        np.asfortranarray,
        lambda a: a.astype(int),
        lambda a: a.astype(np.float32),
    ],
)
def test_input_types_give_same_fit(convert):
    integer_X, integer_t = np.round(5 * X), np.round(T)
    expected = ll.fit(integer_X, integer_t)
    assert_allclose(
        ll.fit(convert(integer_X), convert(integer_t[:, None])).predict(convert(integer_X)),
        expected.predict(integer_X),
    )
    assert_allclose(
        ll.fit(convert(integer_X[:, 0]), convert(integer_t)).w,
        ll.fit(integer_X[:, :1], integer_t).w,
    )


def test_boolean_inputs_are_accepted():
    assert_allclose(ll.fit(X > 0, T > 2).w, ll.fit(1.0 * (X > 0), 1.0 * (T > 2)).w)


@pytest.mark.parametrize("loss", [LOGISTIC_LOSS, SOFTMAX_LOSS, ll.LabelSquaredError()], ids=repr)
@pytest.mark.parametrize("names", [["no", "yes"], [-1, 1], [False, True], [0.5, 2.5], [1, "a"]])
@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical])
def test_predict_preserves_label_type(loss, names, container):
    expected = ll.fit(X, LABELS, loss=loss).predict(X)
    model = ll.fit(X, container([names[k] for k in LABELS]), loss=loss)
    assert model.predict(X).tolist() == [names[k] for k in expected]


def test_columns_of_a_data_frame_are_matched_by_name():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    model = ll.fit(frame, T)
    assert_allclose(model.predict(frame[["c", "a", "b"]]), model.predict(X))
    with pytest.raises(LecturelibError, match="fitted on columns"):
        model.predict(frame.rename(columns={"a": "z"}))


@pytest.mark.parametrize(
    "optimizer", [None, ll.GradientDescent(steps=3, warn=False), ll.SGD(warn=False)]
)
@pytest.mark.parametrize("regularizer", [None, ll.L1(0.1), ll.L2(0.1)], ids=repr)
@pytest.mark.parametrize(
    "loss", [ll.SquaredError(), ll.AbsoluteError(), LOGISTIC_LOSS, SOFTMAX_LOSS], ids=repr
)
def test_inputs_are_not_modified(loss, regularizer, optimizer):
    read_only_X, read_only_t = X.copy(), LABELS.astype(float)
    read_only_X.flags.writeable = read_only_t.flags.writeable = False
    model = ll.fit(
        read_only_X, read_only_t, loss=loss, regularizer=regularizer, optimizer=optimizer
    )
    assert np.isfinite(model.cost)


class ScalarLoss(ll.SquaredError):
    def value(self, z, t):
        return np.mean((z - t) ** 2) / 2


class MisspelledTask(ll.LogisticCrossEntropy):
    task = "binray"


class WrongGradient(ll.L2):
    def gradient(self, w):
        return 2 * w


class WrongDerivative(ll.SquaredError):
    def derivative(self, z, t):
        return 2 * (z - t)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ll.fit(replace_entry(X, (7, 2), np.nan), T), "NaN at row 7, column 2"),
        (lambda: ll.fit(X, replace_entry(T, 3, -np.inf)), "t holds infinity at row 3"),
        (lambda: ll.fit(replace_entry(X, (1, 0), "red"), T), "'red' at row 1, column 0"),
        (lambda: ll.fit(1e200 * X, T), "Rescale"),
        (lambda: ll.fit(1e50 * X, T, features=ll.Polynomial(9)), "output of Polynomial"),
        (lambda: ll.fit(X, T[1:]), "40 rows but t has 39"),
        (lambda: ll.fit([], []), "no rows"),
        (lambda: ll.fit([[1, 2], [3]], [1, 2]), "differ in length"),
        (lambda: ll.fit(X, np.ones(40), loss=LOGISTIC_LOSS), "only one class"),
        (
            lambda: ll.fit(X, np.arange(40) % 3, loss=LOGISTIC_LOSS),
            "3 classes.*SoftmaxCrossEntropy",
        ),
        (lambda: ll.fit(X, T, loss=SOFTMAX_LOSS), "continuous"),
        (
            lambda: ll.fit(X, replace_entry(LABELS, 4, None), loss=LOGISTIC_LOSS),
            "row 4 of t is missing",
        ),
        (lambda: ll.fit(X, ["a", "b"] * 20), "classification loss"),
        (lambda: ll.L2(-1), "0 or more"),
        (lambda: ll.fit(X, T).predict(X[:, :2]), "3 columns but X has 2"),
        (lambda: ll.fit(X, T).predict(X[0]), r"pass \[x\]"),
        (lambda: ll.fit(X, T).predict_proba(X), "not probabilities"),
        (lambda: ll.fit(X, T, loss=ll.SquaredError), "parentheses"),
        (lambda: ll.fit(X, LABELS, loss=MisspelledTask()), "task='binray'"),
        (lambda: ll.fit(X, T, validation=X), r"pair \(X, t\)"),
        (lambda: ll.fit(X, X).mean_loss(X[:3], T[:3]), r"predictions have shape \(3, 3\)"),
        (lambda: ll.fit(X, T, validation=(X[:3], X[:3])), r"predictions have shape \(3,\)"),
        (lambda: ll.fit(np.ma.masked_greater(X, 1), T), "X is masked at row"),
        (lambda: ll.one_hot([1, 2, 3], 3), "class indices from 0 to 2"),
        (lambda: ll.minibatches(10, -1, np.random.default_rng(0)), "batch_size"),
        (lambda: ll.InverseTimeDecay(0.1, -5), "halved_at"),
        (lambda: ll.StepDecay(0.1, 0), "every"),
        (lambda: ll.GradientDescent(learning_rate=0), "greater than 0"),
        (lambda: ll.fit(X, T, optimizer=ll.SGD(start=([1, 2], 0))), r"shape \(3,\)"),
        (lambda: ll.fit(X, T, loss=ScalarLoss()), "one per example"),
        (lambda: ll.fit(X, T, regularizer=WrongGradient(1)), "finite differences"),
        (lambda: ll.fit(X, T, regularizer=ll.Regularizer(1)), "needs a method"),
        (lambda: ll.fit(X, T, loss=WrongDerivative()), "finite differences"),
    ],
)
def test_invalid_input_raises_specific_error(call, message):
    with pytest.raises(LecturelibError, match=message):
        call()


@pytest.mark.parametrize("loss", [ll.ZeroOne(), ll.LogisticSquaredError()], ids=repr)
def test_loss_without_exact_solver_requires_optimizer(loss):
    with pytest.raises(ValueError, match=r"no exact solver.*optimizer"):
        ll.fit(X, LABELS, loss=loss)


@pytest.mark.parametrize("optimizer", [None, ll.GradientDescent(1.0)])
@pytest.mark.parametrize("loss", [LOGISTIC_LOSS, SOFTMAX_LOSS], ids=repr)
def test_separable_data_with_no_penalty_warns(loss, optimizer):
    inputs, t = ll.datasets.blobs([[-4, 0], [4, 0]])
    with pytest.warns(ll.SeparationWarning, match="regularizer"):
        assert (ll.fit(inputs, t, loss=loss, optimizer=optimizer).predict(inputs) == t).all()


@pytest.mark.parametrize("N", [200, 40_000])
def test_partly_separable_data_warns(N):
    inputs, t = make_problem(LOGISTIC_LOSS, 1, N, 3)
    with pytest.warns(ll.SeparationWarning, match="Some"):
        ll.fit(np.column_stack([inputs, t * (np.arange(N) % 7 == 0)]), t, loss=LOGISTIC_LOSS)
    with pytest.warns(ll.SeparationWarning, match="Some"):
        ll.fit(*ll.datasets.blobs([[0, 0], [1, 0], [20, 0]], N // 3), loss=SOFTMAX_LOSS)


def test_model_repr_lists_components():
    text = repr(ll.fit([0, 1, 2], [1, 3, 5], features=ll.Polynomial(1), regularizer=ll.L2(0)))
    assert [line.split()[-1] for line in text.splitlines()[1:]] == [
        "Polynomial(degree=1)", "SquaredError()", "L2(0)", "solver", "[2]", "1", "0",
    ]  # fmt: skip


def test_import_loads_no_plotting_module():
    code = "import sys, lecturelib; sys.exit(bool({'matplotlib', 'ipywidgets'} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", code]) == 0
