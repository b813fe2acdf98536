"""Set up a virtual environment, then open the course or test it. Needs only Python.

python3 course.py start [DIR] [--course TOML] [JupyterLab options]
python3 course.py test [pytest options]
"""

from __future__ import annotations  # lets an unsupported Python reach the version check

import ast
import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
REQUIREMENTS_BY_TASK = {"start": "requirements.txt", "test": "requirements-dev.txt"}
MIN_PYTHON, TARGET_PYTHON = (3, 13), (3, 15)  # the pins have wheels for this range
UV_REQUIREMENT = "uv==0.14.1"  # installs several times faster than pip
# uv does not read pip's configuration, which may specify an index mirror and its certificates.
UV_VARIABLE_BY_PIP_OPTION = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}


def prepare_environment(task: str) -> Path:
    """Create the virtual environment for `task` if it is stale, and return its scripts directory.

    Each task has its own environment, because the test tools add menus to JupyterLab.
    """
    venv_directory = ROOT / ".venv" / task
    python = venv_directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    requirements_bytes = b"".join(
        (ROOT / filename).read_bytes()
        for filename in ["pyproject.toml", *REQUIREMENTS_BY_TASK.values()]
    )
    stamp_path = venv_directory / "installed"
    expected_digest = hashlib.sha256(requirements_bytes + os.fsencode(ROOT)).hexdigest()
    if not (python.exists() and stamp_path.exists() and stamp_path.read_text() == expected_digest):
        print(f"Installing into .venv/{task}. This needs the network, once.", flush=True)
        try:
            venv.create(venv_directory, clear=True, with_pip=True, symlinks=os.name != "nt")
        except subprocess.CalledProcessError:
            sys.exit("This Python cannot set up pip. On Debian or Ubuntu, install python3-venv.")
        install_requirements(python, REQUIREMENTS_BY_TASK[task])
        stamp_path.write_text(expected_digest)
    return python.parent


def install_requirements(python: Path, requirements: str) -> None:
    """Install `requirements` from wheels only. Use uv, and fall back to pip if uv fails."""

    def run_installer(tool: str, *arguments: str, env: dict[str, str] | None = None) -> bool:
        command = [
            str(python),
            "-m",
            *tool.split(),
            "install",
            "-q",
            "--only-binary=:all:",
            *arguments,
        ]
        return subprocess.call(command, cwd=ROOT, env=env) == 0

    config_output = subprocess.check_output([python, "-X", "utf8", "-m", "pip", "config", "list"])
    settings = parse_pip_config(config_output.decode())
    if "no-index" not in settings and run_installer(
        "pip", "-q", "--disable-pip-version-check", UV_REQUIREMENT
    ):
        env = build_uv_environment(settings)
        if run_installer("uv pip", "--python", str(python), "-r", requirements, env=env):
            return
        print("Trying again with pip.", flush=True)
    if not run_installer("pip", "-r", requirements):
        sys.exit(
            "The installation failed. Check the network. If a package has no version for this "
            "computer, install 64-bit Python {}.{} from python.org.".format(*TARGET_PYTHON)
        )


def parse_pip_config(config_output: str) -> dict[str, str]:
    """Parse the output of `pip config list`. Later sections take precedence, as in pip."""
    lines = [line.partition("=") for line in config_output.splitlines()]
    return {
        key[len(section) :]: ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for key, _, value in lines
        if key.startswith(section)
    }


def build_uv_environment(settings: dict[str, str]) -> dict[str, str]:
    """Return the environment variables that give uv the indexes and certificates in `settings`."""
    env = {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match", **os.environ}
    for name, value in {"cert": env.get("REQUESTS_CA_BUNDLE", ""), **settings}.items():
        if name in UV_VARIABLE_BY_PIP_OPTION and value:
            separator = "," if name == "find-links" else " "
            env[UV_VARIABLE_BY_PIP_OPTION[name]] = separator.join(value.split())
    return env


def main(task: str = "", *options: str) -> int:
    if sys.version_info < MIN_PYTHON:
        message = "The course needs Python {}.{} or newer".format(*MIN_PYTHON)
        sys.exit(f"{message}; this is {sys.version.split()[0]}. Install one from python.org.")
    if task not in REQUIREMENTS_BY_TASK:
        sys.exit(__doc__)
    scripts_directory = prepare_environment(task)
    os.environ["PATH"] = f"{scripts_directory}{os.pathsep}{os.environ.get('PATH', '')}"
    if task == "start":
        command = ["lecturelib", "start"]
    else:
        os.chdir(ROOT)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # pytest-xdist already uses every core
        command = ["pytest", "--nbval", "-n", "auto", "--maxprocesses", "4", "--dist", "loadscope"]
    command = [str(scripts_directory / "python"), "-m", *command, *options]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # only the child process handles Ctrl+C
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
