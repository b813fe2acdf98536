import pytest
from kernels import start_kernel


@pytest.fixture(scope="session")
def shared_kernel(tmp_path_factory):
    with start_kernel(tmp_path_factory.mktemp("kernel")) as kernel:
        yield kernel


@pytest.fixture
def kernel(shared_kernel):
    shared_kernel.reset_session()
    return shared_kernel
