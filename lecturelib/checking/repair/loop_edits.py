"""Edits for a loop in which one iteration modifies the input of the next."""

import ast
import copy
from collections.abc import Iterator, Sequence

SNAPSHOT_VARIABLE = "_snapshot_"  # the variable that holds the values from before the loop


def isolate_iterations(node: ast.AST, names: Sequence[str]) -> Iterator[tuple[ast.stmt, str]]:
    """Make each iteration read a variable's value from before the loop."""
    if not isinstance(node, ast.For):
        return
    for statement in node.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
                | ast.AugAssign(target=ast.Subscript(value=ast.Name(id=name)))
            ):
                if loop := _redirect_reads(node, name):
                    advice = f"later iterations read entries of `{name}` that this loop has "
                    advice += "already changed: compute from the values before the loop"
                    yield _prepend_snapshot(f"np.copy({name})", loop), advice
            case ast.Assign(targets=[target], value=ast.Subscript() | ast.Tuple() as value):
                variables = _list_variables(target)
                if set(variables) <= set(_list_variables(value)) & set(names):
                    loop = copy.copy(node)
                    restore = _parse_statement(f"{ast.unparse(target)} = {SNAPSHOT_VARIABLE}", node)
                    loop.body = [restore, *node.body]
                    quoted_names = " and ".join(f"`{variable}`" for variable in variables)
                    advice = f"each iteration overwrites {quoted_names}, which the next one needs "
                    advice += "unchanged: assign to new names"
                    yield _prepend_snapshot(ast.unparse(target), loop), advice


def _redirect_reads(loop: ast.For, name: str) -> ast.For | None:
    """A copy of `loop` that reads the snapshot instead of `name`. None if it never reads `name`."""
    if not _list_reads(loop, name):
        return None
    edited_loop = copy.deepcopy(loop)
    for variable in _list_reads(edited_loop, name):
        variable.id = SNAPSHOT_VARIABLE
    return edited_loop


def _list_reads(loop: ast.For, name: str) -> list[ast.Name]:
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    assigned_nodes = [
        node.value
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    ]
    variables = (node for node in nodes if isinstance(node, ast.Name))
    return [node for node in variables if node.id == name and node not in assigned_nodes]


def _list_variables(node: ast.AST) -> list[str]:
    return [item.id for item in ast.walk(node) if isinstance(item, ast.Name)]


def _parse_statement(source: str, location: ast.stmt) -> ast.stmt:
    return ast.increment_lineno(ast.parse(source).body[0], location.lineno - 1)


def _prepend_snapshot(source: str, loop: ast.For) -> ast.stmt:
    """One statement that stores the value of `source` and then runs `loop`."""
    return ast.If(
        ast.Constant(True), [_parse_statement(f"{SNAPSHOT_VARIABLE} = {source}", loop), loop], []
    )
