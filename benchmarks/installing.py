"""The time of a student's first start, against pip with the same pins. It requires the network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from .timing import print_comparison, print_header, time_call

ROOT = Path(__file__).parent.parent
IGNORED_FILES = shutil.ignore_patterns(".*", "__pycache__", "my-course", "node_modules")
INTERPRETER_PATH = "Scripts/python" if os.name == "nt" else "bin/python"
# pip compiles every module as it installs; after uv, Python compiles what it first imports.
FIRST_IMPORTS = (
    "import jupyterlab.labapp, ipykernel.kernelapp, lecturelib.notebook, matplotlib.pyplot"
)


def time_first_start(steps: list[list[str]]) -> float:
    """Return the seconds that `steps` take in a fresh copy of the project, with empty caches."""
    with TemporaryDirectory() as directory:
        shutil.copytree(ROOT, directory, ignore=IGNORED_FILES, dirs_exist_ok=True)
        cache_variables = {
            f"{tool}_CACHE_DIR": str(Path(directory, ".cache", tool)) for tool in ("PIP", "UV")
        }
        env = os.environ | cache_variables | {"PYTHONPATH": ""}

        def run_steps() -> None:
            for program, *arguments in steps:
                command = [Path(directory, program), *arguments]
                subprocess.run(
                    command, cwd=directory, env=env, check=True, stdout=subprocess.DEVNULL
                )

        return time_call(run_steps)[0]


def run(_: np.random.Generator) -> None:
    python = f".venv/start/{INTERPRETER_PATH}"
    import_step = [python, "-c", FIRST_IMPORTS]
    course_steps = [[sys.executable, "course.py", "start", "--no-launch"], import_step]
    pip_steps = [
        [sys.executable, "-m", "venv", ".venv/start"],
        [python, "-m", "pip", "install", "-q", "-r", "requirements.txt"],
        [python, "-m", "lecturelib", "start", "--no-launch"],
        import_step,
    ]
    print_header("task", "course.py", "peer", "its time", "speed-up")
    task = "install, copy the notebooks, first imports"
    print_comparison(task, time_first_start(course_steps), "pip", time_first_start(pip_steps))
