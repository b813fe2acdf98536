"""Every backend implements the same Session contract."""

from contextlib import closing

import pytest
from submissions import NO_SANDBOX, needs_container

from lecturelib.execution.backends import BACKENDS, create_backend
from lecturelib.execution.limits import Limits
from lecturelib.execution.session import CellOptions


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[needs_container] * (name == "container")) for name in BACKENDS
    ],
)
def session(request):
    if request.param == "landlock" and NO_SANDBOX:
        pytest.skip(NO_SANDBOX)
    with (
        closing(create_backend(request.param, Limits())) as backend,
        closing(backend.open_session(Limits(output_mb=1))) as session,
    ):
        yield session


def test_error_ends_its_cell_only(session):
    [error] = session.run_cell("a = 1\n1 / 0\na = 2")
    assert (error.index, error.outcome.error, error.ends_cell) == (1, "ZeroDivisionError", True)
    assert session.run_cell("def add(b):\n    return a + b") == []
    assert [outcome.value for outcome in session.call_function("add", [[1], [2]])] == [2, 3]


def test_missing_package_aborts_cell_only_if_saved_output_has_error(session):
    session.run_cell("import no_such_package\nc = 1")
    session.run_cell(
        "import no_such_package\nc = 2", CellOptions(saved_errors=["ModuleNotFoundError"])
    )
    assert session.get_value("c").value == 1


@pytest.mark.parametrize(
    "call, expected",
    [
        ("check(q)", ("a", True)),
        ("check('q')", ("a", True)),
        ("check(q=q)", ("a", True)),
        ("check(q='b')", ("b", False)),
    ],
)
def test_check_handler_receives_checked_value(session, call, expected):
    checks = []

    def on_check(name, from_variable):
        checks.append((session.get_value(name).value, from_variable))

    session.run_cell(f"q = 'a'\n{call}\nq = 'c'", CellOptions(["q"]), on_check)
    assert checks == [expected] and session.get_value("q").value == "c"


def test_session_limits_apply(session):
    [error] = session.run_cell("print('x' * 2**21)")
    assert "limit of 1 MB" in error.outcome.message
