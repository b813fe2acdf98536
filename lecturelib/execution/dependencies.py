"""Find the statements that an answer appears to depend on.

The result is a heuristic. It selects the code to show and the errors to report, and it never
decides whether an answer passes.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from .statements import Statement, parse_cell

PREDEFINED_NAMES = {
    *("np", "ll", "check", "hint", "progress", "show", "display", "get_ipython", *vars(builtins))
}


class DependencyGraph:
    """`answer_names` are the names of the notebook's exercises and questions."""

    def __init__(self, cell_sources: Iterable[str], answer_names: Collection[str]) -> None:
        located_statements = [
            (cell_index, statement)
            for cell_index, source in enumerate(cell_sources)
            for statement in parse_cell(source) or ()
        ]
        statements = [statement for _, statement in located_statements]
        # The names that have a definition other than the blank one.
        self.defined_names = {
            name
            for statement in statements
            if not statement.is_blank
            for name in statement.bound_names
        }
        self._located = [
            (cell_index, statement)
            for cell_index, statement in located_statements
            if not (statement.is_blank and statement.bound_names <= self.defined_names)
            and not _stores_own_result(statement, answer_names)
        ]
        self._writers = _index_writers([statement for _, statement in self._located])

    def find_statements(self, *names: str) -> list[tuple[int, Statement]]:
        """Return the cell index and statement of each dependency of `names`, in notebook order."""
        indexes: set[int] = set()
        visited_names, pending_names = set(names), list(names)
        while pending_names:
            for index in self._writers.get(pending_names.pop(), []):
                indexes.add(index)
                used_names = self._located[index][1].used_names
                pending_names += used_names - visited_names
                visited_names |= used_names
        return [self._located[index] for index in sorted(indexes)]

    def find_used_names(self, *names: str) -> set[str]:
        """Return the names that the answer reads, directly or through its dependencies."""
        return {
            used_name
            for _, statement in self.find_statements(*names)
            for used_name in statement.used_names
        }

    def find_modules(self, name: str) -> set[str]:
        """Return the modules that the answer imports, or takes names from."""
        statements = self.find_statements(name)
        return {module for _, statement in statements for module in statement.imported_modules}

    def extract_code(self, *names: str) -> str:
        """Return the answer and its helpers. Manual grades are tied to a digest of this text."""
        statements = self.find_statements(*names)
        return "\n\n".join(
            statement.source for _, statement in statements if statement.kind != "import"
        )

    def extract_program(self, name: str) -> list[str]:
        """Return the star imports, followed by the sources of the answer's dependencies."""
        star_imports = [entry for entry in self._located if entry[1].source.endswith(" import *")]
        return [statement.source for _, statement in star_imports + self.find_statements(name)]


def _index_writers(statements: list[Statement]) -> dict[str, list[int]]:
    """Map each name to the indexes of the statements that bind it or appear to mutate it."""
    immutable_names, definitions = set(PREDEFINED_NAMES), dict[str, Statement]()
    for statement in statements:
        if statement.kind == "import":
            immutable_names |= statement.bound_names
        elif statement.kind == "definition":
            definitions |= dict.fromkeys(statement.bound_names, statement)
    writers = defaultdict(list)
    for index, statement in enumerate(statements):
        mutated_names = set(statement.mutated_names)
        for name in statement.mutated_names & definitions.keys():
            mutated_names |= definitions[name].used_names  # A call may mutate what it uses.
        if not re.match(r"\w+\.\w+ = ", statement.source):
            mutated_names -= definitions.keys()
        for name in statement.bound_names | (mutated_names - immutable_names):
            writers[name].append(index)
    return writers


def _stores_own_result(statement: Statement, answer_names: Collection[str]) -> bool:
    """`cost = cost(X, t, w, b)` tests the answer, and is not part of it."""
    match = re.match(r"(\w+) = \1\(", statement.source)
    return bool(match and match[1] in answer_names)
