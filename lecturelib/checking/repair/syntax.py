"""Build and describe syntax tree nodes. No function here modifies the tree that it is given."""

import ast
import copy
from collections.abc import Callable
from functools import cache
from typing import Any

COUNTER_NAME = "_counted_"  # a draft passes the header of each loop through this function
OPERATOR_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.FloorDiv: "//",
    ast.BitXor: "^", ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.And: "and", ast.Or: "or",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip


def list_operands(node: ast.AST) -> list[tuple[Any, Callable[[Any], Any]]]:
    """Each operand, with a function that gives the node with that operand replaced."""
    if isinstance(node, ast.BinOp):
        return [
            (node.left, lambda new_node: replace_fields(node, left=new_node)),
            (node.right, lambda new_node: replace_fields(node, right=new_node)),
        ]
    if isinstance(node, ast.UnaryOp):
        return [(node.operand, lambda new_node: replace_fields(node, operand=new_node))]
    if not isinstance(node, ast.Call):
        return []
    results: list[tuple[Any, Callable[[Any], Any]]] = []
    if isinstance(method := node.func, ast.Attribute) and not _is_numpy(method.value):
        results += [
            (
                method.value,
                lambda new_node: replace_fields(node, func=replace_fields(method, value=new_node)),
            )
        ]
    if node.args:
        results += [
            (node.args[0], lambda new_node: replace_fields(node, args=[new_node, *node.args[1:]]))
        ]
    return results


def _is_numpy(node: ast.AST) -> bool:
    return _is_numpy(node.value) if isinstance(node, ast.Attribute) else quote_node(node) == "`np`"


def describe_operation(node: ast.AST) -> str:
    if isinstance(node, ast.Call):
        return f"`{get_function_name(node)}`"
    return (
        f"the `{OPERATOR_SYMBOLS.get(type(node.op), 'operator')}`"
        if isinstance(node, ast.BinOp)
        else "the sign"
    )


def get_function_name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def make_assignment(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def convert_generator(node: ast.expr) -> ast.expr:
    """NumPy's functions, unlike Python's, do not take a generator."""
    return ast.ListComp(node.elt, node.generators) if isinstance(node, ast.GeneratorExp) else node


def replace_fields(node: Any, **changes: Any) -> Any:
    changed_node = copy.copy(node)
    vars(changed_node).update(changes)
    return changed_node


@cache
def parse_expression(source: str) -> Any:
    return ast.parse(source, mode="eval").body


def wrap_node(template: str, node: ast.AST) -> Any:
    """The template with the node in place of its _."""
    outer_node = parse_expression(template)
    if isinstance(outer_node, ast.Call):
        return replace_fields(outer_node, args=[node])
    if isinstance(outer_node, ast.Attribute | ast.Subscript):
        return replace_fields(outer_node, value=node)
    return list_operands(outer_node)[0][1](node)


def quote_node(node: ast.AST) -> str:
    if not hasattr(node, "quoted_source"):
        text = ast.unparse(node)
        if COUNTER_NAME in text:
            text = ast.unparse(_CounterRemover().visit(ast.parse(text)))
        vars(node)["quoted_source"] = f"`{text}`"
    return str(vars(node)["quoted_source"])


def is_counter(node: ast.AST) -> bool:
    return get_function_name(node) == COUNTER_NAME


class _CounterRemover(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if is_counter(node) else node
