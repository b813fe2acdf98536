"""Read notebooks as they are saved on disk: this kernel's own, and earlier lessons."""

import ast
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import LecturelibError
from ..execution.backends.in_process import register_source
from ..execution.notebooks import Notebook
from .static_analysis import parse_cell


@dataclass(frozen=True)
class SavedCode:
    sources: dict[str, str]  # of the code cells, by cell id
    statements: set[str]  # `ast.dump` of each top-level statement


def get_notebook_path(namespace: dict[str, Any]) -> Path | None:
    """The notebook that this kernel runs, as reported by JupyterLab or VS Code."""
    name = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return Path(name) if name else None


def get_modification_time(path: Path | None) -> int | None:
    try:
        return path.stat().st_mtime_ns if path else None
    except OSError:
        return None


def read_notebook(path: Path | None) -> Notebook | None:
    try:
        return Notebook.parse(path.read_bytes()) if path else None
    except (OSError, LecturelibError):
        return None


def read_saved_code(path: Path | None) -> SavedCode | None:
    return _read_saved_code(path, get_modification_time(path))


def load_saved_definitions(path: Path) -> dict[str, Any]:
    """Run a saved notebook's imports, functions, classes and constants, but no experiment."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    notebook = read_notebook(path)
    for source in notebook.code if notebook else []:
        for statement in filter(_is_definition, parse_cell(source)):
            with suppress(Exception):
                text = ast.unparse(statement)
                exec(compile(text, register_source(text), "exec"), namespace)
    return namespace


@lru_cache(maxsize=1)
def _read_saved_code(path: Path | None, modification_time: int | None) -> SavedCode | None:
    """`modification_time` is part of the cache key."""
    if (notebook := read_notebook(path)) is None:
        return None
    return SavedCode(
        {cell.id: cell.text for cell in notebook.cells if cell.is_code},
        {ast.dump(statement) for source in notebook.code for statement in parse_cell(source)},
    )


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        has_call = any(isinstance(node, ast.Call) for node in ast.walk(statement))
        return isinstance(statement.value, ast.Lambda) or not has_call
    if isinstance(statement, ast.FunctionDef):
        return "put_to_work" not in map(ast.unparse, statement.decorator_list)
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.ClassDef)
