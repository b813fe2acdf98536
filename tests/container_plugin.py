"""A pytest plugin for .ci/test-container: the tests that would use Landlock use a container."""

from lecturelib.execution.backends import landlock
from lecturelib.execution.backends.container import ContainerBackend

LandlockBackend = landlock.LandlockBackend  # the original, for comparisons


def pytest_configure():
    landlock.LandlockBackend = ContainerBackend
