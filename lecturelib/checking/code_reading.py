"""What an answer's compiled code refers to, and what it leaves unused or undone. Nothing is run."""

import ast
import builtins
import dis
import inspect
import linecache
import math
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from tokenize import TokenError
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

MAX_NAME_COUNT = 20
UNKNOWN_OBJECT = object()
PLACEHOLDER_PATTERN = re.compile(
    r"^\s*(pass|\.\.\.)\s*(#|$)|=\s*\.\.\.\s*(#|$)|#.*(\b(TODO|FIXME)\b|\?\?\?)", re.I
)


@dataclass(frozen=True)
class CodeAnalysis:
    variables: tuple[str, ...] = ()  # of the notebook, which the function or a helper reads
    helpers: tuple[str, ...] = ()  # the notebook's other functions that it reaches
    unused_arguments: tuple[str, ...] = ()
    unused_results: tuple[str, ...] = ()  # local variables that are set and never read
    placeholder_lines: tuple[str, ...] = ()  # such as `pass` or a TODO comment
    random_sources: tuple[str, ...] = ()  # the sources of random numbers that it names
    first_item_arguments: tuple[str, ...] = ()  # arguments of which it reads index 0 only
    early_returns: tuple[str, ...] = ()  # `return` lines that end a loop in its first iteration

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "CodeAnalysis":
        """The data may come from a student's process, so its size is limited."""
        return cls(*(tuple(str(name)[:100] for name in names[:MAX_NAME_COUNT]) for names in data))


def read(function: Any) -> CodeAnalysis:
    if not is_student_function(function):
        return CodeAnalysis()
    variables, helpers = {}, {}
    for item in list_reachable_functions(function):
        assigned_names = {
            name for op, name in _list_instructions(item.__code__) if op == "STORE_GLOBAL"
        }
        for name, value in _list_globals(item):
            if is_student_function(value) and value is not function:
                helpers[name] = value
            elif name not in assigned_names and _is_variable(name, value):
                variables[name] = value
    code = function.__code__
    instructions = _list_instructions(code)
    used_names = {
        name
        for op, name in instructions
        if op.startswith("LOAD") and op not in _ATTRIBUTE_OPERATIONS
    }
    unused_names = [name for name in code.co_varnames[: code.co_argcount] if name not in used_names]
    unused_results = [
        name
        for name in _list_assigned_names(instructions)
        if name not in used_names and name[0] != "_"
    ]
    random_sources = [
        name
        for op, name in instructions
        if op in _ATTRIBUTE_OPERATIONS and name in ("random", "default_rng")
    ]
    source = get_source(code)
    placeholder_lines = [
        line.strip() for line in source.splitlines() if PLACEHOLDER_PATTERN.search(line)
    ]
    first_item_arguments = [
        name
        for name in code.co_varnames[: code.co_argcount]
        if _reads_first_item_only(name, source)
    ]
    returns = [
        line
        for item in list_reachable_functions(function)
        for line in _find_early_returns(item.__code__)
    ]
    results = (
        variables,
        helpers,
        unused_names,
        unused_results,
        placeholder_lines,
        random_sources,
        first_item_arguments,
        returns,
    )
    return CodeAnalysis(*(tuple(dict.fromkeys(item)) for item in results))


def is_student_function(value: Any) -> bool:
    return isinstance(value, FunctionType) and value.__globals__.get("__name__") == "__main__"


def list_reachable_functions(function: FunctionType) -> list[FunctionType]:
    """The function, then the notebook's functions and methods that it names, and so on."""
    results = [function]
    for item in results:
        for _, value in _list_globals(item):
            members = vars(value).values() if isinstance(value, type) else [value]
            results += [
                member
                for member in members
                if is_student_function(member) and member not in results
            ]
    return results


def find_forbidden_reference(function: Any, forbidden: Sequence[str]) -> str:
    """The first of these dotted names that the code refers to, under whatever alias.

    Profiling the calls is not enough for other packages: the profiler does not report a ufunc, and
    reports a decorated function under another name.
    """
    is_class = isinstance(function, type)
    candidates = [*function.__mro__, *vars(function).values()] if is_class else [function]
    for start in list(filter(is_student_function, candidates)):
        candidates += (
            candidate
            for item in list_reachable_functions(start)
            for candidate in _list_references(item)
        )
    return next(
        (name for name in forbidden for candidate in candidates if _belongs_to(candidate, name)), ""
    )


def get_source(code: CodeType) -> str:
    """Return "" if there is no source. `inspect.getsource` would scan every loaded module."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    try:
        return textwrap.dedent("".join(inspect.getblock(lines)))
    except (SyntaxError, TokenError):
        return ""


def _list_nodes(source: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(source)))
    except SyntaxError:  # a lambda that is part of a longer statement
        return []


def _find_early_returns(code: CodeType) -> list[str]:
    """The `return` statements of loops that cannot reach a second iteration."""
    source = get_source(code)
    if not re.search(r"^\s+(for|while) ", source, re.MULTILINE):
        return []
    return [
        source.splitlines()[statement.lineno - 1].strip()
        for loop in _list_nodes(source)
        if isinstance(loop, ast.For | ast.While)
        and not any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        for statement in loop.body
        if isinstance(statement, ast.Return)
    ]


def _reads_first_item_only(name: str, source: str) -> bool:
    """Whether every use of the name is `name[0]`, apart from taking its length."""
    if f"{name}[0]" not in source:
        return False
    use_counts = {
        ast.unparse(node)
        for node in _list_nodes(source)
        if any(getattr(child, "id", "") == name for child in ast.iter_child_nodes(node))
    }
    return use_counts - {f"len({name})", f"{name}.shape"} == {f"{name}[0]"}


def _belongs_to(candidate: Any, dotted_name: str) -> bool:
    root, *path = dotted_name.split(".")
    target = sys.modules.get(root, UNKNOWN_OBJECT)  # what is not imported cannot be in use
    for name in path:
        target = _get_member(target, name)
    if target is UNKNOWN_OBJECT or isinstance(candidate, ModuleType):
        return False
    if not isinstance(target, ModuleType):
        return candidate is target or type(candidate) is target
    exported_objects = (vars(target).get(name) for name in vars(target).get("__all__", ()))
    return f"{getattr(candidate, '__module__', '')}.".startswith(f"{dotted_name}.") or (
        callable(candidate) and any(candidate is item for item in exported_objects)
    )


def _list_references(function: FunctionType) -> Iterator[Any]:
    """The objects that names and dotted names stand for, imports inside the function included."""
    imported_objects: dict[str, Any] = {}
    current_object: Any = UNKNOWN_OBJECT
    source: Any = None  # the module of a `from` import
    instructions = _list_instructions(function.__code__)
    for (previous_op, _), (op, name) in zip(instructions, instructions[1:]):
        if op == "LOAD_GLOBAL":
            current_object = function.__globals__.get(
                name, vars(builtins).get(name, UNKNOWN_OBJECT)
            )
        elif op == "IMPORT_NAME":  # `import a.b` gives a, and `as` then walks down from there
            source = sys.modules.get(name) if previous_op == "NAMES" else None
            current_object = sys.modules.get(name.partition(".")[0])
        elif op == "IMPORT_FROM":
            current_object = _get_member(source or current_object, name)
        elif op in ("SWAP", "POP_TOP"):  # between the steps of `import a.b.c as d`
            continue
        elif op in _ATTRIBUTE_OPERATIONS:
            current_object = _get_member(current_object, name)
        elif op.startswith("STORE"):
            imported_objects[name], current_object = current_object, UNKNOWN_OBJECT
        else:
            current_object = (
                imported_objects.get(name, UNKNOWN_OBJECT)
                if op.startswith("LOAD")
                else UNKNOWN_OBJECT
            )
        if current_object is not UNKNOWN_OBJECT:
            yield current_object


def _get_member(owner: Any, name: str) -> Any:
    return (
        vars(owner).get(name, UNKNOWN_OBJECT)
        if isinstance(owner, ModuleType | type)
        else UNKNOWN_OBJECT
    )


def _list_globals(function: FunctionType) -> Iterator[tuple[str, Any]]:
    for op, name in _list_instructions(function.__code__):
        if op == "LOAD_GLOBAL" and name in function.__globals__:
            yield name, function.__globals__[name]


def _is_variable(name: str, value: Any) -> bool:
    """Not a function or a module, nor a constant such as `pi` or `TINY`."""
    is_imported = any(vars(module).get(name, UNKNOWN_OBJECT) is value for module in (np, math))
    is_constant = is_imported or (name.isupper() and len(name) > 2)
    return not (callable(value) or isinstance(value, ModuleType) or is_constant)


def _list_assigned_names(instructions: Sequence[tuple[str, Any]]) -> Iterator[str]:
    """The targets of plain assignments. Unpacking and loops often set a name that is not needed."""
    incidental_count = 0
    for op, argument in instructions:
        if op in ("UNPACK_SEQUENCE", "FOR_ITER", "IMPORT_NAME", "IMPORT_FROM"):
            incidental_count = max(incidental_count - 1, 0) + (
                argument if op == "UNPACK_SEQUENCE" else 1
            )
        elif op.startswith("STORE"):
            if op == "STORE_FAST" and not incidental_count:
                yield argument
            incidental_count = max(incidental_count - 1, 0)


_ATTRIBUTE_OPERATIONS = ("LOAD_ATTR", "LOAD_METHOD")


@lru_cache(maxsize=64)
def _list_instructions(code: CodeType) -> list[tuple[str, Any]]:
    """(operation, name or count) for the code and the functions nested in it."""
    instructions: list[tuple[str, Any]] = []
    for item in dis.get_instructions(code):
        if "CONST" in item.opname:
            instructions.append(("NAMES" if isinstance(item.argval, tuple) else "CONSTANT", None))
        elif "FAST" in item.opname and isinstance(item.argval, tuple):  # a superinstruction
            actions = [word for word in item.opname.split("_") if word in ("LOAD", "STORE")]
            instructions += [(f"{verb}_FAST", name) for verb, name in zip(actions, item.argval)]
        elif item.opname != "EXTENDED_ARG":
            instructions.append((item.opname, item.argval))
    nested_codes = [item for item in code.co_consts if isinstance(item, CodeType)]
    return instructions + [step for item in nested_codes for step in _list_instructions(item)]
