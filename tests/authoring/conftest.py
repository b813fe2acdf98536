from contextlib import closing
from types import SimpleNamespace

import pytest

from lecturelib.execution.backends import create_local_backend
from lecturelib.execution.limits import Limits


@pytest.fixture(scope="session")
def backend():
    with closing(create_local_backend(Limits(seconds=2))) as backend:
        yield backend


@pytest.fixture(scope="module")
def shared_backend(backend):
    """Commands reuse the session's backend, because starting one takes seconds."""

    def create_proxy(name, limits):
        return SimpleNamespace(limits=limits, open_session=backend.open_session, close=lambda: None)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr("lecturelib.execution.backends.create_backend", create_proxy)
        yield
