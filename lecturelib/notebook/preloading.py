"""Run a function's imports before its time limit starts. Importing scikit-learn can exceed it."""

import dis
import gc
import sys
from contextlib import suppress
from importlib import import_module
from types import FunctionType


def preload_imports(function: object) -> None:
    if isinstance(function, FunctionType):
        for instruction in dis.get_instructions(function):
            if instruction.opname == "IMPORT_NAME" and instruction.argval not in sys.modules:
                with suppress(Exception):  # The call raises it again, and that is reported.
                    _import_without_collecting(instruction.argval)


def _import_without_collecting(name: str) -> None:
    """A module's objects live until the kernel exits, so the collector need not traverse them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        import_module(name)
        gc.freeze()
    finally:
        if was_enabled:
            gc.enable()
