import time

import pytest
from homework import Homework

from lecturelib.execution.backends import create_local_backend
from lecturelib.execution.limits import Limits
from lecturelib.grading import batch


@pytest.fixture(scope="session")
def shared_backend():
    """One sandbox for all tests, because starting it is most of a small run's time."""
    backend = create_local_backend(Limits())
    close_backend, backend.close = backend.close, lambda: None
    yield backend
    close_backend()


@pytest.fixture
def homework(tmp_path, monkeypatch, shared_backend):
    monkeypatch.setattr(batch, "create_grading_backend", lambda *settings: shared_backend)
    return Homework(tmp_path)


@pytest.fixture
def set_time_zone(monkeypatch):
    def set_time_zone(name):
        monkeypatch.setenv("TZ", name)
        getattr(time, "tzset", lambda: None)()

    yield set_time_zone
    monkeypatch.undo()
    getattr(time, "tzset", lambda: None)()
