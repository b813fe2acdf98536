"""Rewrite calls of check and hint so that they receive an answer's name instead of its value.

Otherwise `hint(sum_or_mean)` would receive only the letter in the variable, and `check(cots)` or
`check(cost())` would raise before the call.
"""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class ArgumentQuoter(ast.NodeTransformer):
    """Applied to each cell, in a kernel and in a session: check(q=q) becomes check("q")."""

    namespace: dict[str, Any]
    functions: Sequence[Callable[..., None]]  # those whose calls are rewritten
    is_item: Callable[[str], bool]

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for statement in cell.body:
            match statement:
                case ast.Expr(ast.Call(ast.Name(name)) as call) if self._is_checker_function(name):
                    quoted_keywords = [
                        node for node in call.keywords if self._names_variable(node, cell)
                    ]
                    call.keywords = [node for node in call.keywords if node not in quoted_keywords]
                    call.args = [
                        *map(self._quote_argument, call.args),
                        *(ast.Constant(keyword.arg) for keyword in quoted_keywords),
                    ]
        return ast.fix_missing_locations(cell)

    def _is_checker_function(self, name: str) -> bool:
        return any(self.namespace.get(name) is function for function in self.functions)

    def _names_variable(self, keyword: ast.keyword, cell: ast.Module) -> bool:
        """True for check(q=q), and for check(q=d) if `d` is undefined."""
        match keyword:
            case ast.keyword(str(item_name), ast.Name(name)):
                is_undefined = len(cell.body) == 1 and name not in self.namespace
                return name == item_name or is_undefined
        return False

    def _quote_argument(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name):
                return ast.Constant(name)
            case ast.Call(ast.Name(name)) if self.is_item(name):
                return ast.Constant(name)
        return node
