"""The sandbox, tested on files, loopback listeners and processes that these tests create."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress

import psutil
import pytest
from submissions import (
    CORRECT_COST,
    SANDBOX_BACKEND,
    USES_CONTAINER,
    Submission,
    needs_sandbox,
    run_grade,
    write_files,
)

from lecturelib.execution.backends import create_backend
from lecturelib.execution.limits import Limits
from lecturelib.execution.session import SessionStoppedError
from lecturelib.execution.support_files import SupportFiles

pytestmark = needs_sandbox
IMPORT_SOURCE = "import os, socket, subprocess, signal, resource"
# The host's paths do not exist in a container.
DENIAL_ERRORS = ["PermissionError", "OSError", *["FileNotFoundError"] * USES_CONTAINER]
needs_landlock = pytest.mark.skipif(USES_CONTAINER, reason="the worker must be a local process")


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_TOKEN", "secret")
        backend = create_backend(SANDBOX_BACKEND, Limits(seconds=1, output_mb=1))
    with closing(backend):
        yield backend


@pytest.fixture(scope="module")
def unconfined():
    with closing(create_backend("fork", Limits())) as backend:
        yield backend


def evaluate_expression(backend, expression):
    with closing(backend.open_session(backend.limits)) as session:
        session.run_cell(f"{IMPORT_SOURCE}\ndef result():\n    return {expression}")
        return session.call_function("result", [[]])[0]


def is_denied(backend, expression):
    return evaluate_expression(backend, expression).error in DENIAL_ERRORS


@pytest.mark.parametrize(
    "action",
    [
        "open({file!r}).read()",
        "os.listdir({directory!r})",
        "open({file!r}, 'a').write('x')",
        "open({directory!r} + '/new', 'w')",
        "os.truncate({file!r}, 0)",
        "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.remove({file!r})",
        "os.rename({file!r}, 'mine')",
        "os.link({file!r}, 'mine')",
        "os.chmod({file!r}, 0o777)",
        "os.utime({file!r})",
    ],
)
def test_file_access_is_denied(sandbox, unconfined, tmp_path, action):
    file = tmp_path / "solutions.txt"
    file.write_text("private")
    expression = action.format(file=str(file), directory=str(tmp_path))
    assert is_denied(sandbox, expression)
    assert file.read_text() == "private" and list(tmp_path.iterdir()) == [file]
    assert not is_denied(unconfined, expression.replace("'mine'", repr(str(tmp_path / "m"))))


def test_environment_variables_are_not_inherited(sandbox):
    assert "secret" not in evaluate_expression(sandbox, "repr(os.environ)").value
    assert is_denied(sandbox, f"open('/proc/{os.getpid()}/environ').read()")


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_network_access_is_denied(sandbox, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "")
        if kind == "SOCK_STREAM":
            listener.listen()
        connect = (
            f"socket.socket(socket.{family}, socket.{kind}).connect({listener.getsockname()!r})"
        )
        assert is_denied(sandbox, connect)
        exec(connect.replace(".connect(", ".connect_ex(") + " == 0 or 1 / 0")


def test_signals_and_new_processes_are_denied(sandbox):
    with subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE
    ) as other_process:
        assert is_denied(sandbox, f"os.kill({other_process.pid}, signal.SIGTERM)")
        assert is_denied(
            sandbox, f"resource.prlimit({other_process.pid}, resource.RLIMIT_CPU, (0, 0))"
        )
        assert other_process.poll() is None
        other_process.communicate(b"\n")
    assert is_denied(sandbox, "os.fork()")
    assert is_denied(sandbox, f"subprocess.run([{sys.executable!r}, '-c', ''])")


def test_limits_cannot_be_raised(sandbox):
    outcome = evaluate_expression(sandbox, "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert outcome.error == "ValueError"


def test_disk_usage_is_limited(sandbox):
    assert is_denied(sandbox, "open('big', 'wb', 0).writelines([bytes(2**20)] * 2)")
    with pytest.raises(SessionStoppedError, match="wrote more than 1 MB"):
        evaluate_expression(sandbox, "[open(str(i), 'wb').write(bytes(2**19)) for i in range(9)]")


@pytest.mark.parametrize("file_count, byte_count", [(3, 2**19), (1001, 0)])
def test_disk_usage_includes_subdirectories(sandbox, tmp_path, file_count, byte_count):
    write_files(tmp_path, {"data/raw/supplied": bytes(2**21)})
    source = (
        f"for i in range({file_count}): open(f'data/raw/{{i}}', 'wb').write(bytes({byte_count}))"
    )
    with closing(sandbox.open_session(sandbox.limits, SupportFiles.collect(tmp_path))) as session:
        assert not session.run_cell("open('data/raw/small', 'wb').write(bytes(1000))")
        with pytest.raises(SessionStoppedError, match="wrote more than 1 MB or 1000 files"):
            session.run_cell(source)


@pytest.mark.parametrize(
    "malformed_reply", ['[[{"formula": ["1", {"dict": {}}]}, "", "", "", [], ""]]', "\x80", "[]"]
)
def test_malformed_reply_stops_the_session(sandbox, malformed_reply):
    source = f"""{IMPORT_SOURCE}
def result():
    for descriptor in range(3, 9):
        try:
            os.write(descriptor, {malformed_reply.encode()!r} + b'\\n')
        except OSError:
            pass"""
    with closing(sandbox.open_session(sandbox.limits)) as session:
        assert session.run_cell(source) == []
        with pytest.raises(SessionStoppedError):
            session.call_function("result", [[]])


@needs_landlock
def test_suspended_worker_does_not_time_out(sandbox):
    """The worker gets no CPU time, as on a loaded machine, for twice the limit."""
    with closing(sandbox.open_session(sandbox.limits)) as session:
        session.connection.process.suspend()
        threading.Timer(2, session.connection.process.resume).start()
        session.run_cell("result = 1")
        assert session.get_value("result").value == 1


def list_grandchildren(process):
    return set(process.children(recursive=True)) - set(process.children())


def is_busy_worker(process):
    with suppress(psutil.NoSuchProcess):  # An earlier worker may exit at any moment.
        return process.cpu_times().user > 1.5
    return False


@needs_landlock
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_interrupted_run_leaves_earlier_results_and_no_process(tmp_path, signal_name):
    directory, output_directory = (
        write_files(tmp_path / "in", {"ada.ipynb": Submission()}),
        tmp_path / "out",
    )
    run_grade(directory, output_directory)
    original_files = {
        path: path.read_bytes() for path in output_directory.rglob("*") if path.is_file()
    }
    write_files(
        directory, {"bob.ipynb": Submission().set_cost(f"while True: pass\nreturn {CORRECT_COST}")}
    )
    command = [
        sys.executable,
        "-m",
        "lecturelib",
        "grade",
        directory,
        "--out",
        output_directory,
        "--max-seconds",
        "100",
    ]
    with psutil.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        try:
            while not any(map(is_busy_worker, list_grandchildren(grader))):
                time.sleep(0.2)
                assert grader.poll() is None
            descendants = grader.children(recursive=True)
            grader.send_signal(signal.Signals[signal_name])
            grader.wait(30)
        finally:
            with suppress(psutil.NoSuchProcess):
                grader.kill()
    _, running_processes = psutil.wait_procs(descendants, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in running_processes)
    assert {
        path: path.read_bytes() for path in output_directory.rglob("*") if path.is_file()
    } == original_files
