"""The paths that a confined process may read: Python, its packages and the system's libraries."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path

SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo", "/usr/share/fonts"),
    *("/etc/ld.so.cache", "/dev/urandom"),
)
PRIVATE_DIRECTORIES = ("exercises", "notebooks")  # A wheel includes the worked notebooks.
PACKAGE_PATTERNS = ("lecturelib", "*-packages/lecturelib", "python*/*-packages/lecturelib")


def get_import_path() -> list[Path]:
    """Return the directories of sys.path, without a working directory that has no packages."""
    directories = (Path(path).resolve() for path in sys.path if path)
    return [
        path
        for path in directories
        if path.is_dir() and (path != Path.cwd() or _is_site_packages(path))
    ]


def find_readable_paths() -> list[Path]:
    paths = [
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        *(f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)),
        *SYSTEM_PATHS,
        str(Path(__file__).parents[1]),
        *(str(path) for directory in get_import_path() for path in _find_packages(directory)),
    ]
    resolved_paths = {Path(path).resolve() for path in paths if os.path.exists(path)}
    return sorted(path for path in resolved_paths if resolved_paths.isdisjoint(path.parents))


def find_private_paths(readable_paths: Sequence[Path]) -> list[Path]:
    """Return the answer keys and held-out data of every copy of lecturelib in `readable_paths`."""
    packages = [
        package
        for root in readable_paths
        for package in (
            root,
            *(path for pattern in PACKAGE_PATTERNS for path in root.glob(pattern)),
        )
        if package.name == "lecturelib"
    ]
    paths = (package / name for package in packages for name in PRIVATE_DIRECTORIES)
    return sorted({path.resolve() for path in paths if path.exists()})


def exclude_paths(root: Path, private_paths: Sequence[Path]) -> Iterator[Path]:
    """Yield the largest subtrees of `root` that contain none of `private_paths`.

    Landlock has no deny rules, so a directory is excluded by allowing only its siblings.
    """
    if any(root.is_relative_to(path) for path in private_paths):
        return
    if not any(path.is_relative_to(root) for path in private_paths):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():  # A rule on a link would apply to its target.
            yield from exclude_paths(child, private_paths)


def _is_site_packages(directory: Path) -> bool:
    return any(directory.glob("*.dist-info"))


def _find_packages(directory: Path) -> Iterator[Path]:
    """Yield all of a site-packages directory, or only the importable entries of another."""
    if _is_site_packages(directory):
        yield directory
        yield from (path for path in directory.iterdir() if path.is_symlink())
        yield from (path.resolve().parents[1] for path in directory.glob("*.dist-info/METADATA"))
    else:
        yield from directory.glob("*.py")
        yield from (path.parent for path in directory.glob("*/__init__.py"))
