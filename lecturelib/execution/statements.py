"""Parse a code cell into top-level statements, with the global names that each binds and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

DISPLAY_NAMES = {
    *("check", "hint", "progress", "show", "print", "display", "figures", "plt", "get_ipython")
}
DEFINITION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORT_NODES = (ast.Import, ast.ImportFrom)
# Magics whose body is ordinary code that runs in the notebook's namespace.
TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<!\S)%time[ \t]+")
# symtable rejects these keywords outside a function, where IPython accepts them.
ASYNC_KEYWORD = re.compile(r"\b(?:await|async) ")

StatementKind = Literal["import", "definition", "display", "other"]


@dataclass(frozen=True, eq=False)
class Statement:
    index: int  # within its cell
    source: str
    node: ast.stmt
    kind: StatementKind
    bound_names: frozenset[str]
    used_names: frozenset[str]  # includes the globals of the functions that it defines
    mutated_names: frozenset[str]  # as in a[i] = ..., a.append(...), fill(a) and setup()
    imported_modules: frozenset[str]  # at any depth; `from a import b` gives a and a.b
    is_blank: bool  # an answer as it was handed out


@lru_cache(maxsize=2048)  # Most cells are the same in every submission.
def parse_cell(source: str) -> tuple[Statement, ...] | None:
    """Return None if the cell does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            source, cell = parse_python(source)
            lines = source.split("\n")
            return tuple(
                _analyze_statement(index, node, lines)
                for index, statement in enumerate(cell.body)
                for node in _expand_inline_answers(statement)
            )
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_python(source: str) -> tuple[str, ast.Module]:
    """Return the cell as Python source and as a tree. IPython, if installed, translates magics."""
    try:
        return source, ast.parse(source)
    except SyntaxError:
        with suppress(ImportError):
            from IPython.core.inputtransformer2 import TransformerManager

            transformer_class: Any = TransformerManager  # Its constructor has no annotations.
            source = transformer_class().transform_cell(TRANSPARENT_MAGIC.sub("", source))
    return source, ast.parse(source)


def _expand_inline_answers(statement: ast.stmt) -> Iterator[ast.stmt]:
    """check(question="b") answers the question, so precede it with `question = "b"`."""
    match statement:
        case ast.Expr(ast.Call(function, _, keywords)) if _get_root_name(function) == "check":
            for keyword in keywords:
                if keyword.arg and ast.unparse(keyword.value) != keyword.arg:
                    yield ast.parse(f"{keyword.arg} = ({ast.unparse(keyword.value)})").body[0]
    yield statement


def _analyze_statement(index: int, node: ast.stmt, lines: list[str]) -> Statement:
    if isinstance(node, DEFINITION_NODES) and not node.decorator_list:
        source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    else:
        source = ast.unparse(node)
    table = symtable.symtable(ASYNC_KEYWORD.sub("", source), "cell", "exec")
    bound_names = frozenset(
        symbol.get_name()
        for symbol in table.get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    )
    used_names = frozenset(_find_global_names(table))
    kind = _classify_statement(node)
    return Statement(
        index,
        source,
        node,
        kind,
        bound_names,
        used_names | bound_names if isinstance(node, ast.AugAssign) else used_names,
        frozenset(_find_mutated_names(node) if kind == "other" else ()),
        frozenset(_find_imported_modules(node)),
        _is_blank(node),
    )


def _classify_statement(node: ast.stmt) -> StatementKind:
    if isinstance(node, IMPORT_NODES):
        return "import"
    if isinstance(node, DEFINITION_NODES) or isinstance(getattr(node, "value", None), ast.Lambda):
        return "definition"
    is_display = isinstance(node, ast.Expr) and _get_root_name(node.value) in DISPLAY_NAMES
    return "display" if is_display else "other"


def _find_global_names(table: symtable.SymbolTable, is_module: bool = True) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (is_module or symbol.is_global()):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _find_global_names(child, is_module=False)


def _find_imported_modules(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or "."
            yield from (f"{node.module}.{alias.name}" for alias in node.names if node.module)


def _find_mutated_names(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield _get_root_name(node)
            case ast.Expr(ast.Call() as call) if _get_root_name(call) not in DISPLAY_NAMES:
                # A call whose result is discarded is made for its side effects.
                keyword_values = [keyword.value for keyword in call.keywords]
                yield from map(_get_root_name, [call, *call.args, *keyword_values])


def _get_root_name(node: ast.AST) -> str:
    """Return the `a` of a.b[0](x)."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        body = node.body[bool(ast.get_docstring(node)) :]
        return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
    return isinstance(node, ast.Assign) and getattr(node.value, "value", None) is Ellipsis
