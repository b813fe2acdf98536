"""The packages that the page loads on demand, and the copy of Pyodide that a site can serve."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from ..errors import LecturelibError

PYODIDE_CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
LOCK_FILENAME = "pyodide-lock.json"
RUNTIME_FILENAMES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
# Pyodide's package name for each top-level module. The CDN has them all.
PACKAGE_BY_MODULE = {
    "pandas": "pandas",
    "scipy": "scipy",
    "matplotlib": "matplotlib",
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "tqdm": "tqdm",
}


def copy_pyodide(source_directory: Path, output_directory: Path) -> dict[str, str]:
    """Return the entries of PACKAGE_BY_MODULE whose wheels and dependencies were all copied."""
    for filename in (*RUNTIME_FILENAMES, LOCK_FILENAME):
        if not (source_directory / filename).is_file():
            raise LecturelibError(
                f"--pyodide {source_directory} has no {filename}. See docs/web.md."
            )
    lock = json.loads((source_directory / LOCK_FILENAME).read_bytes())
    wheels_by_package = {
        name: _find_wheels(name, lock["packages"], source_directory)
        for name in ("numpy", *PACKAGE_BY_MODULE.values())
    }
    if not wheels_by_package["numpy"]:
        raise LecturelibError(f"--pyodide {source_directory} has no NumPy wheel. See docs/web.md.")
    paths = {name: path for wheels in wheels_by_package.values() for name, path in wheels.items()}
    output_directory.mkdir()
    for path in [*paths.values(), *(source_directory / name for name in RUNTIME_FILENAMES)]:
        shutil.copy(path, output_directory)
    # A wheel from PyPI can have another version than the one that Pyodide's lock file names.
    lock["packages"] = {
        name: lock["packages"][name]
        | {"file_name": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
        for name, path in paths.items()
    }
    (output_directory / LOCK_FILENAME).write_text(json.dumps(lock), "utf-8")
    return {module: name for module, name in PACKAGE_BY_MODULE.items() if wheels_by_package[name]}


def _find_wheels(name: str, entries: dict[str, Any], directory: Path) -> dict[str, Path]:
    """Return the wheels of `name` and of its dependencies, or nothing if one is missing."""
    distribution_name = entries[name]["file_name"].partition("-")[0]
    paths = sorted(directory.glob(f"{distribution_name}-*.whl"))
    dependencies = [
        _find_wheels(dependency, entries, directory) for dependency in entries[name]["depends"]
    ]
    if not (paths and all(dependencies)):
        return {}
    return {name: paths[-1]} | {
        key: path for dependency_wheels in dependencies for key, path in dependency_wheels.items()
    }
