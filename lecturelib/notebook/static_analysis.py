"""Find the global names that a statement or function binds, reads or modifies."""

import ast
import dis
import inspect
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from types import CodeType, FunctionType, MethodType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from .snapshots import MAX_ELEMENT_COUNT, get_elements

# These cell magics run their body in the notebook's namespace.
TRANSPARENT_CELL_MAGIC = re.compile(r"\A\s*%%(?:time|capture)\b.*")
DEFINITION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOAD_OPCODES = ("LOAD_GLOBAL", "LOAD_NAME")


@lru_cache(maxsize=256)
def parse_cell(source: str) -> list[ast.stmt]:
    """The top-level statements of an IPython cell; empty if it has a syntax error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            transformer = TransformerManager()  # type: ignore[no-untyped-call]
            python_source = transformer.transform_cell(TRANSPARENT_CELL_MAGIC.sub("", source))
            return ast.parse(python_source).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def find_bindings(statement: ast.stmt) -> dict[str, ast.AST]:
    """The global names that `statement` may bind, each with the node that binds it."""
    bindings: dict[str, ast.AST] = {}
    for node in _walk_global_scope(statement):
        if isinstance(node, DEFINITION_NODES):
            bindings[node.name] = node
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            bindings |= dict.fromkeys(_list_exported_names(node.module or ""), node)
        elif isinstance(node, ast.alias) and node.name != "*":
            bindings[node.asname or node.name.partition(".")[0]] = node
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bindings[node.id] = node
    return bindings


@lru_cache(maxsize=256)
def find_loaded_names(statement: ast.stmt) -> frozenset[str]:
    """The global names that `statement` reads while it runs.

    This includes default arguments, decorators and class bodies, but not function bodies.
    """
    module, flags = ast.Module([statement], []), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        with warnings.catch_warnings(action="ignore"):
            return frozenset(_iterate_eager_loads(compile(module, "<cell>", "exec", flags)))
    except (SyntaxError, ValueError, RecursionError):
        return frozenset()


def find_assigned_elements(statement: ast.stmt, name: str) -> set[str]:
    """The source of each item or attribute of `name` that `statement` assigns or deletes."""
    return {
        ast.unparse(node)
        for node in _walk_global_scope(statement)
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
        if _get_root_name(node) == name
    }


def calls_method(statement: ast.stmt, name: str) -> bool:
    """Whether `statement` calls a method of `name` and discards the result."""
    return any(
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and _get_root_name(node.value.func) == name
        for node in _walk_global_scope(statement)
    )


def find_global_names(code: CodeType, opcodes: tuple[str, ...] = LOAD_OPCODES) -> set[str]:
    """The global names that `code` and its nested functions access with one of `opcodes`."""
    instructions = dis.get_instructions(code)
    names = {instruction.argval for instruction in instructions if instruction.opname in opcodes}
    nested_codes = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names.union(*(find_global_names(nested_code, opcodes) for nested_code in nested_codes))


def find_dependencies(answer: Any, namespace: dict[str, Any]) -> dict[str, Any]:
    """The variables that a function or class reads, directly or through the notebook's helpers."""
    dependencies: dict[str, Any] = {}
    stack, visited_ids = [answer], {id(answer)}
    for value in stack:
        references = list(_iterate_references(value))
        if type(value) is FunctionType and value.__globals__ is namespace:
            for name in sorted(find_global_names(value.__code__) & namespace.keys()):
                dependencies[name] = namespace[name]
                references.append(namespace[name])
        for reference in references:
            if id(reference) not in visited_ids and (
                callable(reference) or len(stack) < MAX_ELEMENT_COUNT
            ):
                visited_ids.add(id(reference))
                stack.append(reference)
    return dependencies


def find_assigned_globals(function: Any) -> set[str]:
    """The names that `function` assigns under a `global` declaration."""
    is_function = type(function) is FunctionType
    return find_global_names(function.__code__, ("STORE_GLOBAL",)) if is_function else set()


def _iterate_references(value: Any) -> Iterator[Any]:
    """The objects through which a call of `value` may reach a function of the notebook."""
    value_type = type(value)
    yield from (element for _, element in islice(get_elements(value), MAX_ELEMENT_COUNT))
    if value_type is FunctionType:
        yield from (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # the closure variable is unbound
                yield cell.cell_contents
    elif value_type is partial:
        yield from (value.func, *value.args, *value.keywords.values())
    elif value_type in (MethodType, staticmethod, classmethod):
        yield from (value.__func__, getattr(value, "__self__", None))
    elif value_type is property:
        yield value.fget
    elif issubclass(value_type, type):
        yield from value.__bases__
    elif value_type.__module__ == "__main__":
        yield value_type
    elif callable(value):  # such as the result of `functools.cache` or `np.vectorize`
        yield inspect.getattr_static(value, "__wrapped__", None)


def _iterate_eager_loads(code: CodeType) -> Iterator[str]:
    stored_names: set[str] = set()
    for instruction in dis.get_instructions(code):
        argument = instruction.argval
        if instruction.opname == "STORE_NAME":
            stored_names.add(argument)
        elif instruction.opname in LOAD_OPCODES and argument not in stored_names:
            yield argument
        elif isinstance(argument, CodeType):
            is_class_body = not argument.co_flags & inspect.CO_OPTIMIZED
            if is_class_body or argument.co_name == "<genexpr>":
                yield from set(_iterate_eager_loads(argument)) - stored_names


def _list_exported_names(module_name: str) -> list[str]:
    """The names that `from module_name import *` binds; empty until the module is imported."""
    attributes = getattr(sys.modules.get(module_name), "__dict__", {})
    return list(attributes.get("__all__", (name for name in attributes if name[0] != "_")))


def _get_root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _walk_global_scope(root: ast.AST) -> Iterator[ast.AST]:
    stack = [root]
    for node in stack:
        yield node
        if isinstance(node, ast.comprehension):  # its target is local to the comprehension
            stack.append(node.iter)
        elif isinstance(node, ast.AnnAssign) and node.value is None:
            continue
        elif not isinstance(node, (*DEFINITION_NODES, ast.Lambda)):
            stack += ast.iter_child_nodes(node)
