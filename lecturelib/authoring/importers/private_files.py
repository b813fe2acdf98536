"""Decide which of the files beside an imported notebook students must not receive."""

import ast
import re
from dataclasses import dataclass
from enum import IntEnum
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Self

from ...execution.statements import parse_cell
from ...execution.support_files import DATA_DIRECTORY_NAME
from ..file_references import (
    contains_filename,
    find_referenced_files,
    list_local_links,
    list_written_files,
)
from ..markers import HIDDEN_TESTS, SOLUTION_PATTERN
from ..source_cells import SourceCell
from ..suite_cells import TEST_HEADER

PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[dis]")
PATH_IN_TEXT = re.compile(r"`([^`\n]+)`|([\w./-]+/)(?![\w*])")
JOIN_FUNCTION = re.compile(r"(.*\.)?(path\.join|Path)")


class Specificity(IntEnum):
    """How precisely some cells refer to a file."""

    NONE = 0
    DIRECTORY = 1  # as "images" or f"images/{name}"
    PATTERN = 2  # as "*.png" or f"image_{index}.png"
    NAME = 3


@dataclass(frozen=True)
class FileReferences:
    text: str
    module_paths: set[str]
    patterns: set[str]  # glob patterns

    @classmethod
    def collect(cls, source_path: Path, code: list[str], markdown: list[str]) -> Self:
        """Include the references of each helper module that `code` imports."""
        module_paths = {
            path
            for path in find_referenced_files(source_path, code, []).relative_paths
            if path.endswith(".py") and not path.startswith(f"{DATA_DIRECTORY_NAME}/")
        }
        code = code + [
            (source_path.parent / path).read_text("utf-8-sig", "replace") for path in module_paths
        ]
        patterns = {"".join(groups) for text in markdown for groups in PATH_IN_TEXT.findall(text)}
        for statement in (statement for text in code for statement in parse_cell(text) or ()):
            _collect_patterns(statement.node, patterns)
        links = [link for text in markdown for link in list_local_links(text)]
        return cls("\n".join([*code, *markdown, *links]), module_paths, patterns)

    def get_specificity(self, relative_path: str) -> Specificity:
        path = PurePosixPath(relative_path)
        if relative_path in self.module_paths or contains_filename(self.text, path.name):
            return Specificity.NAME
        matches = (_match_pattern(pattern, path) for pattern in self.patterns)
        return max(matches, default=Specificity.NONE)


def find_private_files(
    source_path: Path, cells: list[SourceCell], relative_paths: list[str]
) -> dict[str, str]:
    """Return the reason to withhold each of `relative_paths` that may hold answers."""
    cells = [cell for cell in cells if not cell.is_private]
    code = [cell.text for cell in cells if cell.is_code]
    markdown = [cell.text for cell in cells if not cell.is_code]
    test_code = [text for text in code if TEST_HEADER.match(text)]
    public = FileReferences.collect(
        source_path, list(map(_remove_private, code)), list(map(_remove_private, markdown))
    )
    tests = FileReferences.collect(source_path, test_code, [])
    solutions = FileReferences.collect(
        source_path, [text for text in code if text not in test_code], markdown
    )
    written_paths, reasons = list_written_files(code), {}
    for path in relative_paths:
        in_public, in_solutions = public.get_specificity(path), solutions.get_specificity(path)
        if path in written_paths:
            reasons[path] = "the notebook writes it"
        elif tests.get_specificity(path) > max(in_public, in_solutions):
            reasons[path] = "only a hidden test refers to it"
        elif in_solutions and not in_public:
            reasons[path] = "only a solution refers to it"
    return reasons


def _remove_private(text: str) -> str:
    """Replace each solution and hidden test by `pass`, so that the code can still be parsed."""
    text = HIDDEN_TESTS.sub(lambda block: block[0].partition("#")[0] + "pass\n", text)
    return SOLUTION_PATTERN.sub(r"\1pass", text)


def _collect_patterns(node: ast.AST, patterns: set[str]) -> None:
    if (pattern := _create_pattern(node)).strip("*/"):
        patterns.add(pattern)
    else:
        for child in ast.iter_child_nodes(node):
            _collect_patterns(child, patterns)


def _create_pattern(node: ast.AST) -> str:
    """A glob pattern for the path that `node` builds, with `*` for each unknown part."""
    match node:
        case ast.Constant(str(text)):
            return PLACEHOLDER.sub("*", text)
        case ast.JoinedStr(parts):
            return "".join(map(_create_pattern, parts))
        case ast.BinOp(left, ast.Add() | ast.Div() as operator, right):
            separator = "/" if isinstance(operator, ast.Div) else ""
            return _create_pattern(left) + separator + _create_pattern(right)
        case ast.Call(function, [_, *_] as parts) if JOIN_FUNCTION.fullmatch(ast.unparse(function)):
            return "/".join(map(_create_pattern, parts))
    return "*"


def _match_pattern(pattern: str, path: PurePosixPath) -> Specificity:
    """Only the pattern's last literal component is compared: its root may be a variable."""
    name = pattern.rstrip("/").rpartition("/")[2]
    if not name.strip("*."):
        name = pattern.rstrip("*./").rpartition("/")[2]
    elif fnmatchcase(path.name, name) or path.stem == name:
        directories = [part for part in pattern.split("/")[:-1] if part.strip("*.")]
        if not directories or any(fnmatchcase(part, directories[-1]) for part in path.parts[:-1]):
            return Specificity.PATTERN
    return Specificity.DIRECTORY if name in path.parts[:-1] else Specificity.NONE
