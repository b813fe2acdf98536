"""Split an assertion into operands, which a student's process evaluates, and their comparison.

`assert np.allclose(f(x), [1, 2])` has the operand `f(x)`, and the comparison
`np.allclose(_0, [1, 2])`. The comparison has only constants and the functions listed here.
"""

import ast
import math
import pkgutil
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from ..attempts import warning_filter_lock
from .operands import OperandUsage

TRUSTED_PACKAGES = {"numpy", "math", "pandas", "pytest", "fractions"}
TRUSTED_BUILTINS = {
    *("abs", "all", "any", "bool", "complex", "dict", "float", "frozenset", "int", "len", "list"),
    *("max", "min", "range", "round", "set", "sorted", "str", "sum", "tuple"),
}
# An expression with one of these names depends on the state of the student's process.
STATEFUL_NAME = re.compile(
    r".*random.*|sample|(load|read_|save|seterr|[gs]et_).*|.*from(file|txt|regex)|to_csv|empty.*"
    r"|eval|query|raises|warns|now|today|testing|_.*"
)
ASSERTION_FUNCTION = re.compile(r"(numpy|pandas)\.testing\.assert_\w*(equal|close|less)")
COMPARISON_FUNCTION = re.compile(
    rf"{ASSERTION_FUNCTION.pattern}|builtins\.(abs|all|any|round)|math\.(isclose|fabs)"
    r"|pytest\.approx|numpy\.(allclose|isclose|array_equal|array_equiv|all|any|abs|absolute|max"
    r"|mean|sum|round|linalg\.norm)"
)
ITERATING_FUNCTION = re.compile(r"builtins\.(all|any)")
REDUCTION_METHODS = {"all", "any", "max", "mean", "sum"}
MAX_BROADCAST_SIZE = 5_000_000  # operands of shapes (N, 1) and (N,) would fill the grader's memory

TrustedNames = Mapping[str, str]  # a global name -> the dotted name of what it refers to


@dataclass(frozen=True)
class Comparison:
    expression: str  # operand i is the variable `_i`
    operands: Sequence[str]
    constants: Mapping[str, str]  # the source of each of the test's variables that it reads
    trusted_names: TrustedNames
    usages: Sequence[OperandUsage]  # how `expression` uses each operand

    @property
    def is_trivial(self) -> bool:
        """Whether it tests only the truth of one operand."""
        return self.expression in ("_0", "not _0")

    def evaluate(self, values: Sequence[Any]) -> Any:
        """May raise any exception, as the original assertion may."""
        expressions = " ".join([self.expression, *self.constants.values()])
        namespace = {f"_{index}": value for index, value in enumerate(values)} | {
            name: pkgutil.resolve_name(self.trusted_names[name])
            for name in self.trusted_names.keys() & set(re.findall(r"\w+", expressions))
        }
        with warning_filter_lock, warnings.catch_warnings(action="ignore"):
            for name, source in self.constants.items():
                namespace[name] = eval(source, namespace)
            _check_broadcast_size([*values, *(namespace[name] for name in self.constants)])
            return eval(self.expression, namespace)


class Splitter:
    def __init__(self, trusted_names: TrustedNames, constants: Mapping[str, str]) -> None:
        """`constants` has the source of the variables that the grader evaluates itself."""
        self.trusted_names, self.constants = trusted_names, constants

    def split(self, node: ast.expr) -> Comparison:
        operands: list[str] = []
        expression = self._replace_operands(deepcopy(node), operands)
        names = {child.id for child in ast.walk(expression) if isinstance(child, ast.Name)}
        constants = {name: source for name, source in self.constants.items() if name in names}
        usages_by_name = dict(self._iterate_usages(expression))
        usages = [usages_by_name.get(f"_{index}", "value") for index in range(len(operands))]
        return Comparison(ast.unparse(expression), operands, constants, self.trusted_names, usages)

    def is_constant(self, node: ast.AST) -> bool:
        for child in ast.walk(node):
            match child:
                case ast.Name(name) if name not in self.constants:
                    parts = self.trusted_names.get(name, "_").split(".")
                    if any(map(STATEFUL_NAME.fullmatch, parts)):
                        return False
                case ast.Attribute(attr=name) if STATEFUL_NAME.fullmatch(name):
                    return False
        return True

    def is_assertion_call(self, node: ast.expr) -> bool:
        """Whether `node` calls a function such as np.testing.assert_allclose."""
        name = self._resolve_name(node.func) if isinstance(node, ast.Call) else ""
        return bool(ASSERTION_FUNCTION.fullmatch(name))

    def _resolve_name(self, node: ast.expr) -> str:
        root, dot, attributes = ast.unparse(node).partition(".")
        return self.trusted_names.get(root, "?") + dot + attributes

    def _iterate_usages(self, expression: ast.expr) -> Iterator[tuple[str, OperandUsage]]:
        """Yield the source of each part of `expression` that is iterated or made an array."""
        for node in ast.walk(expression):
            match node:
                case ast.Compare(_, [*_, ast.In() | ast.NotIn()], [*_, container]):
                    yield ast.unparse(container), "iterable"
                case ast.Call(function, arguments):
                    name = self._resolve_name(function)
                    if ITERATING_FUNCTION.fullmatch(name):
                        yield from ((ast.unparse(entry), "iterable") for entry in arguments)
                    elif name.startswith("numpy."):
                        yield from ((ast.unparse(entry), "array") for entry in arguments)

    def _replace_operands(self, node: ast.expr, operands: list[str]) -> ast.expr:
        if self.is_constant(node):
            return node
        if not self._is_splittable(node):
            operands.append(ast.unparse(node))
            return ast.Name(f"_{len(operands) - 1}")
        parents: list[ast.AST] = [node]
        if isinstance(node, ast.Call):
            is_method = not COMPARISON_FUNCTION.fullmatch(self._resolve_name(node.func))
            parents = [node.func] * is_method + [node, *node.keywords]
        for parent in parents:
            for field, child in ast.iter_fields(parent):
                if isinstance(child, ast.expr) and field != "func":
                    setattr(parent, field, self._replace_operands(child, operands))
                elif isinstance(child, list) and field in ("args", "comparators", "elts"):
                    child[:] = [self._replace_operands(item, operands) for item in child]
        return node

    def _is_splittable(self, node: ast.expr) -> bool:
        match node:
            case ast.Compare(_, operators, comparators):  # Identity does not survive a copy.
                return all(
                    not isinstance(operator, ast.Is | ast.IsNot) or isinstance(right, ast.Constant)
                    for operator, right in zip(operators, comparators)
                )
            case ast.UnaryOp() | ast.BinOp(op=ast.Add() | ast.Sub() | ast.Div()):
                return True
            case ast.BinOp(op=ast.Pow(), right=ast.Constant()):
                return True
            case ast.Tuple(items) | ast.List(items):
                return not any(isinstance(item, ast.Starred) for item in items)
            case ast.Call(function, arguments):
                if any(isinstance(item, ast.Starred | ast.GeneratorExp) for item in arguments):
                    return False
                if COMPARISON_FUNCTION.fullmatch(self._resolve_name(function)):
                    return True
                if isinstance(function, ast.Attribute) and function.attr == "equals":
                    return True
                if isinstance(function, ast.Attribute) and function.attr in REDUCTION_METHODS:
                    return self._is_splittable(function.value)
        return False


def iterate_conjuncts(node: ast.expr) -> Iterator[ast.expr]:
    """`a and b` is asserted as `a`, and then `b`."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for value in node.values:
            yield from iterate_conjuncts(value)
    else:
        yield node


def _check_broadcast_size(values: Sequence[Any]) -> None:
    shapes = []
    for value in values:
        with suppress(ValueError):  # A ragged list cannot be broadcast.
            shapes.append(np.shape(value)[::-1])
    if (size := math.prod(map(max, zip_longest(*shapes, fillvalue=1)))) > MAX_BROADCAST_SIZE:
        raise ValueError(f"the shapes broadcast to {size:,} entries")
