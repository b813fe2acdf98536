"""The course's figures, in one module per notebook."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from ..drawing.explorer import Explorer


def find_explorers(notebook: str) -> list[Callable[[], Explorer]]:
    """Return the public functions of `notebook`'s module that return an Explorer, if any."""
    if not find_spec(f"{__name__}.nb{notebook}"):
        return []
    module = import_module(f"{__name__}.nb{notebook}")
    return [
        function
        for name, function in vars(module).items()
        if getattr(function, "__annotations__", {}).get("return") is Explorer and name[0] != "_"
    ]
