"""Find the statements of a cell that modified a variable without binding its name."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .snapshots import create_snapshot, find_changed_paths
from .static_analysis import (
    calls_method,
    find_assigned_elements,
    find_assigned_globals,
    find_bindings,
    find_dependencies,
    find_loaded_names,
)


@dataclass(frozen=True)
class Mutation:
    name: str
    targets: set[str]  # the source of the elements that were assigned, such as `S['k']`
    paths: set[tuple[Any, ...]]  # of the elements that the cell changed
    is_rebinding: bool  # a called function assigned `name` under a `global` declaration
    reads_target: bool  # the new value depends on the previous one, as in `S["k"] *= 2`
    callers: frozenset[str]  # the statement's variables, if it reached `name` only through them

    def overwrites(self, earlier_mutation: "Mutation") -> bool:
        if self.reads_target:
            return False
        if earlier_mutation.targets and self.targets:
            return earlier_mutation.targets <= self.targets
        return bool(earlier_mutation.paths) and earlier_mutation.paths <= self.paths


class MutationDetector:
    """Create this before `statements` run. It takes a snapshot of each variable they can reach."""

    def __init__(self, statements: list[ast.stmt], namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        names = {name for node in statements for name in self._find_reachable_names(node)}
        names -= {name for node in statements for name in find_bindings(node)}
        self._values = {name: namespace.get(name) for name in names}
        self._snapshots = {name: create_snapshot(value) for name, value in self._values.items()}

    def find_mutations(self, statements: list[ast.stmt]) -> Iterator[tuple[ast.stmt, Mutation]]:
        """`statements` are those that completed."""
        reachable_names = {node: self._find_reachable_names(node) for node in statements}
        for name in sorted(set().union(*reachable_names.values()) & self.namespace.keys()):
            value = self.namespace[name]
            if isinstance(value, ModuleType):  # importing it again would not undo the change
                continue
            paths = set()
            if name in self._snapshots:
                paths = find_changed_paths(self._snapshots[name], create_snapshot(value))
            is_rebinding = self._values.get(name, value) is not value
            candidates = {
                node: find_assigned_elements(node, name)
                for node in statements
                if name in reachable_names[node]
            }
            explicit_mutations = [
                node for node in candidates if candidates[node] or calls_method(node, name)
            ]
            for node in explicit_mutations or candidates:
                is_assignment = isinstance(node, ast.Assign | ast.AugAssign | ast.Delete)
                if paths or (is_assignment and candidates[node]):
                    loaded_names = find_loaded_names(node)
                    callers = frozenset() if name in loaded_names else loaded_names
                    targets = candidates[node]
                    reads_target = _reads_any(node, targets)
                    yield node, Mutation(name, targets, paths, is_rebinding, reads_target, callers)

    def _find_reachable_names(self, statement: ast.stmt) -> set[str]:
        names = set(find_loaded_names(statement) & self.namespace.keys())
        values = [self.namespace[name] for name in names]
        dependencies = find_dependencies(values, self.namespace)
        functions = [*values, *dependencies.values()]
        return names.union(dependencies, *map(find_assigned_globals, functions))


def _reads_any(statement: ast.stmt, targets: set[str]) -> bool:
    return isinstance(statement, ast.AugAssign) or any(
        isinstance(node.ctx, ast.Load) and ast.unparse(node) in targets
        for node in ast.walk(statement)
        if isinstance(node, ast.Subscript | ast.Attribute)
    )
