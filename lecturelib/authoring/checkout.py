"""Select the notebook directory for `build`, `start` and `site`.

`pip install .` copies the notebooks into the package, where an author's later edits are missing.
A checkout therefore takes precedence over the installed copy.
"""

from importlib.metadata import distribution
from pathlib import Path

from ..errors import LecturelibError
from .course import PACKAGE_DIRECTORY, get_course_directory


def find_notebook_directory() -> Path:
    """Prefer the checkout around the working directory, then the one that pip installed from."""
    for root in filter(_is_checkout, [Path(), *Path.cwd().parents]):
        if module_path := _find_modified_module(root):
            raise LecturelibError(
                f"{module_path} differs from the installed copy, which the notebooks would import. "
                f"Run `pip install .` in {root.resolve()}."
            )
        return root / "notebooks"
    origin = _get_installation_origin()
    if origin and _is_checkout(origin) and not _find_modified_module(origin):
        return origin / "notebooks"
    return get_course_directory()


def _is_checkout(root: Path) -> bool:
    """Return whether `root` has the source of any lesson that the installed package can check."""
    return any(
        (PACKAGE_DIRECTORY / "exercises" / f"nb{path.name}").is_file()
        for path in root.glob("notebooks/source/*.py")
    )


def _find_modified_module(root: Path) -> Path | None:
    """Return a module of the package in `root` that the installed package lacks or differs in."""
    package_directory = root / PACKAGE_DIRECTORY.name
    if package_directory.resolve() == PACKAGE_DIRECTORY.resolve():
        return None
    for path in sorted(package_directory.rglob("[!.]*.py")):
        installed_path = PACKAGE_DIRECTORY / path.relative_to(package_directory)
        # Lines are compared, because Git may convert line endings.
        lines = path.read_bytes().splitlines()
        if not installed_path.is_file() or installed_path.read_bytes().splitlines() != lines:
            return path
    return None


def _get_installation_origin() -> Path | None:
    """Return the directory in the installer's `direct_url.json`, if it names a local one."""
    origin = getattr(distribution("lecturelib"), "origin", None)
    return Path.from_uri(origin.url) if origin and hasattr(origin, "dir_info") else None
