"""A lecture-sized fit runs the method that `solve` names, on NumPy alone."""

import inspect
import sys

import numpy as np
import pytest
from problems import make_problem

import lecturelib as ll
from lecturelib.checking.outcomes import run_case

LOGISTIC_LOSS = ll.LogisticCrossEntropy()


class CustomSquaredError(ll.SquaredError):
    pass


METHODS = [
    (ll.SquaredError(), ll.L2, "normal_equations"),
    (ll.SquaredError(), ll.L1, "active_set"),
    (LOGISTIC_LOSS, ll.L2, "newton"),
    (LOGISTIC_LOSS, ll.L1, "proximal_newton"),
    (ll.SoftmaxCrossEntropy(), ll.L2, "newton"),
    (ll.SoftmaxCrossEntropy(), ll.L1, "proximal_newton"),
    (ll.AbsoluteError(), ll.L2, "interior_point"),
    (ll.AbsoluteError(), ll.L1, "simplex"),
    (CustomSquaredError(), ll.L2, "bfgs"),
    (CustomSquaredError(), ll.L1, "bfgs"),
]


@pytest.fixture(autouse=True)
def blocked_scipy(monkeypatch):
    for name in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, name, None)


def trace_solver_calls(*args, **options):
    called_functions = set()

    def record_call(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith("lecturelib.solvers"):
            called_functions.add(frame.f_code)

    sys.setprofile(record_call)
    try:
        ll.fit(*args, **options)
    finally:
        sys.setprofile(None)
    return called_functions


@pytest.mark.parametrize("loss, regularizer_type, name", METHODS, ids=str)
def test_fit_calls_documented_method(loss, regularizer_type, name):
    method = getattr(ll.solvers, name)
    assert "solvers.solve(" in inspect.getsource(ll.fit)
    assert name in inspect.getsource(ll.solvers.solve)
    assert len(inspect.getsourcelines(method)[0]) <= 35
    called_functions = trace_solver_calls(
        *make_problem(loss, 0), loss=loss, regularizer=regularizer_type(0.01)
    )
    assert method.__code__ in called_functions


@pytest.mark.parametrize("columns, lam", [(2, 0), (10, 0), (30, 1e-3)])
def test_small_logistic_fit_calls_at_most_15_functions(columns, lam):
    cancer_table = ll.datasets.breast_cancer()
    X, options = cancer_table.X[:, :columns], {"loss": LOGISTIC_LOSS, "regularizer": ll.L2(lam)}
    assert len(trace_solver_calls(X, cancer_table.t, **options)) <= 15


@pytest.mark.parametrize("loss, regularizer_type, _", METHODS, ids=str)
@pytest.mark.parametrize("shape", [(60, 8), (12, 25)])
def test_rank_deficient_and_wide_fits_run_without_scipy(loss, regularizer_type, _, shape):
    X, t = make_problem(loss, 0, *shape)
    options = {"loss": loss, "regularizer": regularizer_type(0.01)}
    rank_deficient_model = ll.fit(np.column_stack([X, np.ones(len(X)), X[:, 0]]), t, **options)
    assert rank_deficient_model.cost <= ll.fit(X, t, **options).cost * (1 + 1e-6)


def test_lecture_problems_run_without_scipy():
    x, t = ll.datasets.sinusoid(10)
    digits, cancer_table = ll.datasets.digits(), ll.datasets.breast_cancer()
    softmax = ll.fit(digits.X, digits.t, loss=ll.SoftmaxCrossEntropy(), regularizer=ll.L2(0.01))
    assert ll.accuracy(softmax.predict(digits.X), digits.t) > 0.99
    assert ll.fit(x, t, features=ll.Polynomial(15)).cost < 1e-12
    assert ll.cross_validate(x, t, [1e-3, 1e3], ll.L1, features=ll.Polynomial(9)).best == 1e-3
    assert ll.separating_weights(cancer_table.X, cancer_table.t) is not None
    assert ll.separating_weights(*ll.datasets.gate("XOR")) is None


@pytest.mark.parametrize(
    "released_name",
    ["lecturelib.solvers", "lecturelib.solvers.linear_programs.separating_weights"],
)
def test_forbidden_names_in_released_handouts_are_enforced(released_name):
    outcome = run_case(
        lambda X, t: ll.separating_weights(X, t), ll.datasets.gate("AND"), (released_name,)
    )
    assert outcome.forbidden_name.endswith("separating_weights")
