"""Replacements for the answer key, the checker and the display in a session."""

import io
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .._utils.formatting import show
from ..checking.items.student_id import create_rng
from .limits import Limits

STUBBED_PACKAGES = ("lecturelib.notebook.", "lecturelib.exercises.")
MAX_RETAINED_OUTPUT_LENGTH = 4000


class NullObject:
    """Accepts any call or attribute access, and does nothing."""

    def __getattr__(self, name: str) -> "NullObject":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **keywords: Any) -> "NullObject":
        return self


class StubImporter(MetaPathFinder, Loader):
    """Provides STUBBED_PACKAGES, with null attributes except for the three that affect answers."""

    def __init__(self, check: Callable[..., None]) -> None:
        self.check = check

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_stubbed = f"{name}.".startswith(STUBBED_PACKAGES)
        return ModuleSpec(name, self, is_package=True) if is_stubbed else None

    def exec_module(self, module: ModuleType) -> None:
        null = NullObject()
        vars(module).update(__getattr__=null.__getattr__, check=self.check)
        vars(module).update(show=show, create_rng=create_rng)
        null_names = ("hint", "progress", "put_to_work", "load_checks", "practice")
        vars(module).update(dict.fromkeys(null_names, null))


class OutputLimitError(BaseException):
    """Not an Exception, so that an `except Exception` in student code does not catch it."""


class OutputBuffer(io.StringIO):
    """Standard output that retains only its start, and enforces `limits.output_mb`."""

    encoding = "utf-8"

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.limits, self.length = limits, 0

    def write(self, text: str) -> int:
        super().write(text[: max(MAX_RETAINED_OUTPUT_LENGTH - self.length, 0)])
        self.length += len(text)
        if violation := self.limits.describe_violation(output_length=self.length):
            raise OutputLimitError(violation)
        return len(text)
