"""Defer the import of matplotlib and of the course's figures, which few answers use."""

import ast
import sys
from importlib import import_module
from typing import Any


class LazyModule:
    """Imports the module `name` at the first access to one of its attributes."""

    def __init__(self, name: str) -> None:
        vars(self)["__name__"] = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(vars(self)["__name__"]), attribute)

    def __setattr__(self, attribute: str, value: Any) -> None:
        setattr(import_module(vars(self)["__name__"]), attribute, value)


def match_deferrable_import(statement: ast.stmt) -> tuple[str, str] | None:
    """Return the variable and the module, if `statement` is an import that may be deferred."""
    match statement:
        case ast.Import([ast.alias("matplotlib.pyplot" as module, str(variable))]):
            return variable, module
        case ast.ImportFrom("lecturelib.figures", [ast.alias(name, str(variable))], 0):
            return variable, f"lecturelib.figures.{name}"
    return None


def defer_import(statement: ast.stmt) -> ast.stmt:
    """Replace a deferrable import of a module that is not loaded by an assignment."""
    match match_deferrable_import(statement):
        case (variable, module) if module not in sys.modules:
            source = f"{variable} = __import__({__name__!r}, fromlist=['']).LazyModule({module!r})"
            return ast.parse(source).body[0]
    return statement
