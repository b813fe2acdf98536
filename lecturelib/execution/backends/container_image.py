"""Find Docker or Podman, and build the image that the container backend runs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path

from ...errors import LecturelibError
from ..requirements import list_requirements
from ..worker.readable_paths import PRIVATE_DIRECTORIES
from . import SandboxUnavailableError

ENGINE_VARIABLE, BASE_IMAGE_VARIABLE = "LECTURELIB_CONTAINER_ENGINE", "LECTURELIB_BASE_IMAGE"
ENGINE_NAMES = ("docker", "podman")
# The packages are pinned to this process's versions, which have wheels for its version of Python.
DEFAULT_BASE_IMAGE = "python:{}.{}-slim".format(*sys.version_info)
ENGINE_TIMEOUT_SECONDS = 60
MAX_ERROR_LINE_COUNT = 8
PACKAGE_DIRECTORY = Path(__file__).parents[2]
DOCKERFILE = """\
FROM {base_image}
COPY requirements.txt /opt/grader/
RUN python -m pip install --no-cache-dir --requirement /opt/grader/requirements.txt
COPY lecturelib /opt/grader/lecturelib
RUN python -m compileall -q /opt/grader && chmod -R a+rX /opt/grader
"""


def find_engine() -> str:
    """Return the path of the first engine that responds, or raise SandboxUnavailableError."""
    selected_name, reasons = os.environ.get(ENGINE_VARIABLE), []
    for name in [selected_name] if selected_name else ENGINE_NAMES:
        if not (engine := shutil.which(name)):
            reasons.append(f"{name} is not installed")
            continue
        try:
            result = run_engine(engine, "info", timeout=ENGINE_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            reasons.append(f"`{name} info` did not respond in {ENGINE_TIMEOUT_SECONDS} seconds")
            continue
        if result.returncode == 0:
            return engine
        reasons.append(f"`{name} info` failed: {truncate_log(result.stderr)}")
    raise SandboxUnavailableError("; ".join(reasons))


def build_image(engine: str, modules: Collection[str]) -> str:
    """Return the name of an image that can import `modules`, and build it if it does not exist."""
    base_image = os.environ.get(BASE_IMAGE_VARIABLE) or DEFAULT_BASE_IMAGE
    files = collect_build_context(base_image, modules)
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    image = f"localhost/lecturelib-grader:{digest[:16]}"
    if run_engine(engine, "image", "inspect", image).returncode == 0:
        return image
    print(f"Building the grader's image from {base_image}. It may take minutes.", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="lecturelib-") as directory:
        for name, content in files.items():
            Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, name).write_bytes(content)
        result = run_engine(engine, "build", "--force-rm", "--tag", image, directory)
    if result.returncode:
        raise LecturelibError(
            f"The grader's image could not be built from {base_image!r}, so nothing was graded. "
            f"The build needs the network, and {BASE_IMAGE_VARIABLE} selects another base image.\n"
            f"{truncate_log(result.stderr)}"
        )
    return image


def collect_build_context(base_image: str, modules: Collection[str]) -> dict[str, bytes]:
    """Return the content of each file by its path. The answer keys are excluded."""
    files = {
        "Dockerfile": DOCKERFILE.format(base_image=base_image).encode(),
        "requirements.txt": "".join(list_requirements(modules)).encode(),
    }
    for path in PACKAGE_DIRECTORY.rglob("*"):
        parts = path.relative_to(PACKAGE_DIRECTORY).parts
        if path.is_file() and parts[0] not in PRIVATE_DIRECTORIES and "__pycache__" not in parts:
            files["/".join(["lecturelib", *parts])] = path.read_bytes()
    return files


def run_engine(*command: str, timeout: float | None = None) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout)


def truncate_log(log: bytes) -> str:
    return "\n".join(log.decode(errors="replace").strip().splitlines()[-MAX_ERROR_LINE_COUNT:])
