"""The container backend: its selection with mock engines, and its isolation with a real one."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
from course_files import NOTEBOOKS_DIRECTORY
from submissions import (
    MAX_SCORE,
    Submission,
    needs_container,
    read_csv,
    run_command,
    run_grade,
    write_files,
)

from lecturelib.errors import LecturelibError
from lecturelib.execution.backends import (
    SandboxUnavailableError,
    create_backend,
    create_grading_backend,
    landlock,
)
from lecturelib.execution.backends.container_image import collect_build_context
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.execution.session import SessionStoppedError
from lecturelib.execution.support_files import SupportFiles
from lecturelib.exercises import list_lessons

MOCK_ENGINE = """#!/bin/sh
echo "${{0##*/}} $*" >>"{log_path}"
if [ "$1" = build ]; then /bin/cat "$5/requirements.txt" >>"{log_path}"; fi
case " {failing_commands} " in *" $1 "*) echo "$1 is broken" >&2; exit 1;; esac
"""


@pytest.fixture
def without_landlock(monkeypatch):
    def raise_unavailable(limits):
        raise SandboxUnavailableError("it needs Linux")

    monkeypatch.setattr(landlock, "LandlockBackend", raise_unavailable)


@pytest.fixture
def install_engine(tmp_path, monkeypatch, without_landlock):
    """Only mock engines are on PATH. They append their command lines to engine.log."""
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable in ("LECTURELIB_CONTAINER_ENGINE", "LECTURELIB_BASE_IMAGE"):
        monkeypatch.delenv(variable, raising=False)

    def install_engine(name, failing_commands=""):
        if sys.platform == "win32":
            pytest.skip("the mock engine is a shell script")
        log_path = tmp_path / "engine.log"
        script = MOCK_ENGINE.format(log_path=log_path, failing_commands=failing_commands)
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    return install_engine


def read_engine_commands(directory):
    return [line.split() for line in (directory / "engine.log").read_text().splitlines()]


def test_missing_container_engine_reports_install_instructions(tmp_path, install_engine):
    submissions = write_files(tmp_path / "in", {"ada.ipynb": Submission()})
    message = run_command("grade", submissions, "--out", tmp_path / "out", status=2).stderr
    for text in ("docker.com", "podman.io", "--no-sandbox", "podman is not installed"):
        assert text in message
    assert not (tmp_path / "out").exists()
    rows = run_grade(submissions, tmp_path / "out", "--no-sandbox").rows
    assert rows["ada"]["score"] == str(MAX_SCORE)


def test_stopped_engine_is_reported(install_engine):
    install_engine("docker", "info")
    with pytest.raises(LecturelibError, match="`docker info` failed: info is broken"):
        create_grading_backend(Limits(), True, [])


def test_first_working_engine_runs_a_cached_image_in_isolation(tmp_path, install_engine):
    install_engine("docker", "info")
    install_engine("podman", "run")
    with (
        closing(create_grading_backend(Limits(), True, [])) as backend,
        pytest.raises(OSError, match="stopped. run is broken"),
    ):
        backend.open_session(Limits())
    commands = read_engine_commands(tmp_path)
    assert [" ".join(command[:2]) for command in commands] == [
        *("docker info", "podman info", "podman image", "podman run", "podman rm")
    ]
    options = commands[3]
    assert {"--network=none", "--read-only", "--cap-drop=ALL", "--rm"} <= set(options)
    assert not any(option.startswith(("-v", "--volume", "--mount", "--env")) for option in options)


def test_build_uses_the_settings_and_the_assignment_packages(tmp_path, install_engine, monkeypatch):
    install_engine("docker")
    install_engine("podman", "image build")
    monkeypatch.setenv("LECTURELIB_CONTAINER_ENGINE", "podman")
    monkeypatch.setenv("LECTURELIB_BASE_IMAGE", "localhost/custom")
    run_command("new", assignment := tmp_path / "hw")
    with (assignment / "hw.py").open("a") as source:
        source.write("\n# %%\nimport os, statsmodels.api\n")
    submissions = write_files(tmp_path / "in", {"ada.ipynb": Submission()})
    options = "--assignment", assignment, "--out", tmp_path / "out"
    message = run_command("grade", submissions, *options, status=2).stderr
    assert "'localhost/custom'" in message and "build is broken" in message
    log = (tmp_path / "engine.log").read_text()
    assert "\nstatsmodels==" in log and "\nos==" not in log and "docker" not in log


def test_image_has_no_answer_keys():
    files = collect_build_context("base", [])
    assert "lecturelib/model.py" in files
    assert not any(name.startswith("lecturelib/exercises") or "held_out" in name for name in files)


@pytest.fixture(scope="module")
def backend():
    with closing(create_backend("container", Limits())) as backend:
        yield backend


def get_result(backend, source, support_files=None):
    with closing(backend.open_session(backend.limits, support_files)) as session:
        assert session.run_cell(f"import os, pathlib\n{source}") == []
        return session.get_value("result").value


def list_containers():
    engine = os.environ["LECTURELIB_CONTAINER_ENGINE"]
    return set(subprocess.check_output([engine, "ps", "--all", "--quiet"]).split())


@needs_container
def test_support_files_are_copied_in(backend, tmp_path):
    write_files(tmp_path, {"data/é/table.bin": bytes(3 * 2**20), "data/empty": b""})
    source = """result = [os.path.getsize(p) for p in ('data/é/table.bin', 'data/empty')]
os.remove('data/empty')"""
    assert get_result(backend, source, SupportFiles.collect(tmp_path)) == [3 * 2**20, 0]
    assert (tmp_path / "data/empty").exists()


@needs_container
def test_session_leaves_no_file_or_variable_for_the_next(backend):
    find_directories = """directories = []
for directory, names, _ in os.walk('/'):
    names[:] = set(names) - {'proc', 'sys', 'site-packages'}
    directories += [directory] * os.access(directory, os.W_OK)
"""
    write = "result = np.leftover = [open(f'{d}/leftover', 'w').name for d in directories]"
    paths = get_result(backend, find_directories + write)
    assert "/scratch/leftover" in paths
    source = f"result = [*filter(os.path.exists, {paths}), *os.listdir(), hasattr(np, 'leftover')]"
    assert get_result(backend, source) == [False]


@needs_container
def test_worker_has_no_privileges_or_access_to_the_supervisor(backend):
    status = get_result(backend, "result = pathlib.Path('/proc/self/status').read_text()")
    assert "CapBnd:\t0000000000000000" in status and "Uid:\t65534" in status
    source = """others = set(filter(str.isdigit, os.listdir('/proc'))) - {str(os.getpid())}
result = [os.access(f'/proc/{p}/{name}', os.R_OK) for p in others for name in ('mem', 'fd')]"""
    assert get_result(backend, source) == [False] * 4


@needs_container
@pytest.mark.parametrize(
    "source",
    [
        "while True: pass",
        "import time; time.sleep(100)",
        "array = np.ones(2**25)",
        "array = np.ones(2**20)",
        "print('x' * 2**21)",
        "open('big', 'wb', 0).writelines([bytes(2**20)] * 2)",
        "for i in range(1001): open(str(i), 'w').close()",
        "import os; os.fork()",
        "import os; os._exit(1)",
    ],
)
def test_limit_has_the_same_effect_as_under_landlock(
    backend, landlock_backend, source, monkeypatch
):
    def run_source(backend):
        with closing(backend.open_session(Limits(1, memory_mb=100, output_mb=1))) as session:
            try:
                return [(e.outcome.error, e.outcome.message) for e in session.run_cell(source)]
            except SessionStoppedError as error:
                return str(error), error.statement_index

    expected = run_source(landlock_backend)
    monkeypatch.delattr(psutil, "Process")  # The host cannot see the worker on macOS or Windows.
    assert run_source(backend) == expected


@pytest.fixture(scope="module")
def landlock_backend():
    from container_plugin import LandlockBackend

    with closing(LandlockBackend(Limits())) as backend:
        yield backend


@needs_container
@pytest.mark.parametrize(
    "name", sorted(path.stem for path in NOTEBOOKS_DIRECTORY.glob("solutions/*.ipynb"))
)
def test_worked_lesson_passes(backend, name):
    notebook = Notebook.parse(Submission(name=name).to_bytes())
    lesson = notebook.identify(list(list_lessons()))
    findings = evaluate_notebook(notebook, lesson, backend, 1)
    assert [f.verdict for f in findings if f.verdict.status != "passed"] == []


@needs_container
def test_grade_selects_a_container_and_removes_it(tmp_path, without_landlock):
    earlier_containers = list_containers()
    submissions = write_files(tmp_path / "in", {"ada.ipynb": Submission()})
    run_command("grade", submissions, "--out", tmp_path / "out")
    assert read_csv(tmp_path / "out/grades.csv")[0]["score"] == str(MAX_SCORE)
    assert list_containers() == earlier_containers


@needs_container
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_interrupted_grade_removes_its_containers(tmp_path, signal_name):
    earlier_containers = list_containers()
    submission = Submission().set_cost("while True: pass")
    submissions = write_files(tmp_path / "in", {"ada.ipynb": submission})
    program = """import signal
from lecturelib import cli
from lecturelib.execution import worker_session
from lecturelib.execution.backends import container, landlock
signal.signal(signal.SIGINT, signal.default_int_handler)
landlock.LandlockBackend = container.ContainerBackend
call_function = worker_session.WorkerSession.call_function
def report_call(session, name, *arguments):
    print(name, flush=True)
    return call_function(session, name, *arguments)
worker_session.WorkerSession.call_function = report_call
cli.main()"""
    arguments = ["grade", submissions, "--out", tmp_path / "out", "--max-seconds", "1000"]
    with subprocess.Popen(
        [sys.executable, "-c", program, *arguments],
        stdout=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as grader:
        assert b"cost\n" in iter(grader.stdout.readline, b"")
        assert list_containers() > earlier_containers
        os.killpg(grader.pid, signal.Signals[signal_name])
        grader.wait(60)
    deadline = time.monotonic() + 60 * (signal_name == "SIGKILL")
    while list_containers() != earlier_containers:
        assert time.monotonic() < deadline
        time.sleep(0.5)
