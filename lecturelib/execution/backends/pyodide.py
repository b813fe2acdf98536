"""Run code in a web page, where NumPy is the only package. The page enforces the time limit."""

import sys
from collections.abc import Collection
from importlib.abc import MetaPathFinder
from typing import Any

from ..limits import Limits
from ..session import Backend
from ..support_files import SupportFiles
from .in_process import InProcessSession

NOTEBOOK_ONLY_PACKAGES = ("scipy", "matplotlib", "pandas", "sklearn", "IPython", "tqdm", "PIL")


class PyodideSession(InProcessSession, MetaPathFinder):
    """Records failed imports, so that a missing package is not reported as a wrong answer."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.missing_packages: list[str] = []
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Python consults this finder last, so `name` is a module that is not installed."""
        if name in NOTEBOOK_ONLY_PACKAGES:
            self.missing_packages.append(name)

    def close(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)


class PyodideBackend(Backend):
    def open_session(
        self,
        limits: Limits,
        support_files: SupportFiles | None = None,
        modules: Collection[str] = (),
    ) -> PyodideSession:
        return PyodideSession(limits)
