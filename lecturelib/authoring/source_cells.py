"""Read the cells of a source, a notebook or a jupytext script, without interpreting them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._utils.files import write_atomically
from ..errors import LecturelibError

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
PRIVATE_HEADER = re.compile(r"\s*### PRIVATE[ \t]*(?:\n|\Z)")


@dataclass
class SourceCell:
    cell_type: str  # "code", "markdown" or "raw"
    text: str
    filename: str = ""
    number: int = 0  # from 1: of the cell in a notebook, or of its first line in a script
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def is_private(self) -> bool:
        return bool(PRIVATE_HEADER.match(self.text))

    def locate(self, line_number: int | None = None) -> str:
        """The position of the cell, or of its line `line_number`, for messages."""
        if not self.filename.lower().endswith(".ipynb"):
            return f"{self.filename}, line {self.number + (line_number or 1) - 1}"
        line_suffix = f", line {line_number}" if line_number else ""
        return f"{self.filename}, cell {self.number}{line_suffix}"


def read_source_cells(path: Path) -> list[SourceCell]:
    suffix = path.suffix.lower()
    try:
        text = path.read_text(encoding="utf-8-sig")
        nodes = _parse_nodes(text, suffix)
    except UnicodeDecodeError as error:
        raise LecturelibError(f"{path} is not UTF-8 text: {error}.") from None
    except OSError:
        raise
    except Exception as error:  # the parsers pass on the errors of YAML, JSON and nbformat
        reason = str(error).partition("\n")[0]
        raise LecturelibError(f"{path} cannot be read as a notebook source: {reason}") from None
    lines = [line.strip("# \t") for line in text.split("\n")]
    cells: list[SourceCell] = []
    number = 0
    for node in nodes:
        source = re.sub(r"\r\n?", "\n", node.source)
        number = number + 1 if suffix == ".ipynb" else _find_cell_line(lines, source, number)
        optional_fields = (
            node.get("metadata", {}),
            node.get("attachments", {}),
            node.get("outputs", []),
        )
        cells.append(SourceCell(node.cell_type, source, path.name, number, *optional_fields))
    return cells


def write_source_notebook(path: Path, cells: Iterable[SourceCell]) -> None:
    nodes = []
    for index, cell in enumerate(cells):
        node: dict[str, Any] = {"cell_type": cell.cell_type, "id": f"cell-{index}"}
        node |= {"metadata": cell.metadata}
        node |= {"execution_count": None, "outputs": cell.outputs} if cell.is_code else {}
        node |= {"attachments": cell.attachments} if cell.attachments else {}
        nodes.append({**node, "source": cell.text.splitlines(keepends=True)})
    notebook = {"cells": nodes, "metadata": {"kernelspec": KERNELSPEC}}
    version = {"nbformat": 4, "nbformat_minor": 5}
    write_atomically(path, json.dumps(notebook | version, indent=1, ensure_ascii=False) + "\n")


def _parse_nodes(text: str, suffix: str) -> list[Any]:
    """The parsers take a second to import, and a regrade seldom needs them."""
    if suffix != ".ipynb":
        import jupytext

        return list(jupytext.reads(text, fmt="py:percent").cells)
    from nbformat import convert, reader

    nodes = list(convert(reader.reads(text), 4).cells)  # type: ignore[no-untyped-call]
    for number, node in enumerate(nodes, 1):
        if not all(isinstance(node.get(key), str) for key in ("cell_type", "source")):
            raise ValueError(f"cell {number} has no cell_type or no source.")
    return nodes


def _find_cell_line(lines: list[str], cell_source: str, start_index: int) -> int:
    """The line number of a cell that starts at or after `start_index`; jupytext does not say."""
    first_line = cell_source.split("\n")[0].strip("# \t")
    for index in range(start_index, len(lines)):
        if lines[index] == first_line:
            previous_line = next(filter(None, reversed(lines[:index])), "%%")
            if previous_line.startswith("%%"):
                return index + 1
    return start_index + 1
