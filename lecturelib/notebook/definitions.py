"""Detect variables that remain in the kernel although the notebook no longer defines them.

There are three sources of information: each cell that runs, with its id; the ids of deleted cells,
which JupyterLab sends with the next request; and the notebook's file, when it is saved again.
"""

import ast
import builtins
import traceback
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import ModuleType
from typing import Any

from ..authoring.markers import DEFINITION_PATTERN
from .mutations import Mutation, MutationDetector
from .saved_file import get_modification_time, get_notebook_path, read_saved_code
from .static_analysis import (
    DEFINITION_NODES,
    find_assigned_elements,
    find_bindings,
    find_dependencies,
    find_loaded_names,
    parse_cell,
)

UNDEFINED_VALUE = object()  # the value of a name that is not in the namespace
SUPERSEDED_VALUE = object()  # replaces a value that its name no longer holds, to release its memory

FAILED_MESSAGE = "Your last edit of `{name}` did not run ({error}). Fix that cell and run it."
EDITED_MESSAGE = (
    "The cell that defined `{name}` no longer defines it. Check the spelling of the name, "
    "and run the cell that defines it."
)
DELETED_MESSAGE = "The cell that defined `{name}` was deleted. Restore or rewrite it, and run it."
UNSAVED_MESSAGE = (
    "`{name}` was changed or removed after its cell last ran. Run the cell that defines it."
)
OUTDATED_MESSAGE = (
    "`{name}` was computed from a version of `{input_name}` that is no longer in the notebook. "
    "Run the cells that define both."
)
OVERRIDDEN_MESSAGE = (
    "`{name}` still has the value from a definition that was removed. "
    "Run the remaining cell that defines it again."
)
MUTATED_MESSAGE = (
    "`{name}` was modified by a statement that is no longer in the notebook. "
    "Run the cell that creates `{name}` again, and the cells that modify it."
)
ORDER_MESSAGE = (
    "`{name}` needs `{input_name}`, which the saved notebook defines only further down, and "
    "grading runs from top to bottom. Move the definition of `{input_name}` above, and save."
)


@dataclass(eq=False)
class Definition:
    """A top-level statement that bound or modified `name`, or a failed attempt to bind it."""

    name: str
    value: Any
    cell_id: str  # empty if the front end sends no ids
    statement: str = ""  # `ast.dump` of the statement; empty for a failed attempt
    inputs: list["Definition"] = field(default_factory=list)  # of the names that it read
    modification_time: int | None = None  # of the notebook's file, when the statement last ran
    stale_message: str = ""  # empty while the cell contains the statement
    mutation: Mutation | None = None  # None if the statement bound the name
    is_overwritten: bool = False  # a later statement replaced the elements that it modified


class DefinitionTracker:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._definitions: dict[str, list[Definition]] = defaultdict(list)  # oldest first
        self._mutations: list[Definition] = []
        self._detector = MutationDetector([], namespace)
        # By cell id: the source that last ran (None if deleted), and the file's time at that point.
        self._cell_states: dict[str, tuple[str | None, int | None]] = {}
        self._defining_cells: set[str] = set()  # those that have ever bound or modified a name
        self._running_cell: Any = None
        self._running_names: set[str] = set()  # those that the running cell binds
        # These were imported by cells that ran before tracking started.
        self._untracked_modules = {
            name for name, value in namespace.items() if isinstance(value, ModuleType)
        }

    def on_cell_start(self, execution_info: Any) -> None:
        """Handle IPython's `pre_run_cell` event. A cell run by a magic is part of its parent."""
        if self._running_cell is not None:
            return
        self._running_cell = execution_info
        metadata = getattr(execution_info, "cell_meta", None) or {}
        for cell_id in metadata.get("deletedCells") or ():
            self._update_cell(cell_id, None, DELETED_MESSAGE)
        self._update_cell(_get_cell_id(execution_info), execution_info.raw_cell, EDITED_MESSAGE)
        statements = parse_cell(execution_info.raw_cell)
        self._running_names = {name for node in statements for name in find_bindings(node)}
        self._detector = MutationDetector(statements, self.namespace)

    def on_cell_end(self, result: Any) -> None:
        """Handle IPython's `post_run_cell` event."""
        execution_info = getattr(result, "info", None)
        if execution_info is not None:
            # The cell that installs the hooks has no start event.
            self.on_cell_start(execution_info)
            if execution_info is not self._running_cell:
                return
        self._running_cell, self._running_names = None, set()
        if execution_info is not None:
            self._record_result(_get_cell_id(execution_info), execution_info.raw_cell, result)
            self._release_values()
        self._detector = MutationDetector([], self.namespace)  # releases its references

    def find_stale_definition(self, name: str, value: Any = UNDEFINED_VALUE) -> str:
        """A message if `name`, or its former `value`, or a variable that it reads is stale."""
        value = self.namespace.get(name, UNDEFINED_VALUE) if value is UNDEFINED_VALUE else value
        variables = [(name, value), *find_dependencies(value, self.namespace).items()]
        variable_names = {variable_name for variable_name, _ in variables}
        for variable_name, variable_value in variables:
            if variable_name in self._running_names | self._untracked_modules:
                continue
            mutations = self._find_mutations(variable_name, variable_value)
            definitions = self._find_definitions(variable_name, variable_value)
            results = list(map(self._check_definition, definitions))
            if results and all(results):
                is_overridden = self._is_overridden(definitions[-1])
                return (
                    OVERRIDDEN_MESSAGE.format(name=variable_name) if is_overridden else results[-1]
                )
            for entry in mutations:
                # A side effect of the answer itself, such as filling a cache, recurs in grading.
                is_side_effect = entry.mutation and entry.mutation.callers & variable_names
                if not is_side_effect and (message := self._check_definition(entry)):
                    return message
        return ""

    def find_later_input(self, name: str) -> str:
        """A variable that `name` was computed from, with a value that a later cell gave it."""
        value = self.namespace.get(name, UNDEFINED_VALUE)
        for variable in [(name, value), *find_dependencies(value, self.namespace).items()]:
            for definition in self._find_definitions(*variable)[-1:]:
                for reader, entry in _iterate_inputs(definition):
                    if self._is_saved_after(entry, reader):
                        return entry.name
        return ""

    def is_current(self, name: str, value: Any) -> bool:
        """Whether a statement that is still in the notebook bound `name` to `value`."""
        is_tracked = bool(self._find_definitions(name, value))
        return is_tracked and not self.find_stale_definition(name, value)

    def has_conflicting_definitions(self, name: str) -> bool:
        """Whether several cells define `name`, and not all in the same way."""
        is_function = callable(self.namespace.get(name))
        definitions = [
            definition
            for definition in self._definitions.get(name, [])
            if definition.cell_id and callable(definition.value) == is_function
            if not self._find_removal(definition)
        ]
        cell_ids = {definition.cell_id for definition in definitions}
        statements = {definition.statement for definition in definitions}
        return len(cell_ids) > 1 and len(statements) > 1

    def is_saved_file_current(self) -> bool:
        """Whether the file has the kernel's version, or a later one, of every defining cell."""
        saved_code = read_saved_code(get_notebook_path(self.namespace))
        current_time = self._get_modification_time()
        return saved_code is not None and all(
            run_time != current_time or saved_code.sources.get(cell_id) == source
            for cell_id, (source, run_time) in self._cell_states.items()
            if cell_id in self._defining_cells
        )

    def _update_cell(self, cell_id: str, source: str | None, message: str) -> None:
        """Forget the cell's failed attempts, and mark its definitions stale until they rerun."""
        if not cell_id:
            return
        self._cell_states[cell_id] = source, self._get_modification_time()
        for name, definitions in self._definitions.items():
            for definition in list(definitions):
                if definition.cell_id == cell_id and definition.statement:
                    definition.stale_message = message.format(name=name)
                elif definition.cell_id == cell_id:
                    definitions.remove(definition)
        for entry in self._mutations:
            if entry.cell_id == cell_id:
                entry.stale_message = MUTATED_MESSAGE.format(name=entry.name)

    def _record_result(self, cell_id: str, source: str, result: Any) -> None:
        error = result.error_before_exec or result.error_in_exec
        statements = [] if result.error_before_exec else parse_cell(source)
        failed_line = _find_failed_line(error, self.namespace) if error else float("inf")
        failed_names: set[str] = set()
        completed_statements = [node for node in statements if (node.end_lineno or 0) < failed_line]
        mutations = list(self._detector.find_mutations(completed_statements))
        for statement in statements:
            if statement in completed_statements:
                own_mutations = [mutation for node, mutation in mutations if node is statement]
                self._record_statement(cell_id, statement, own_mutations)
            else:
                failed_names.update(find_bindings(statement))
        answer_name = cell_id.removeprefix("answer-") if cell_id.startswith("answer-") else ""
        if result.error_before_exec:  # the typo may be in the line that contains the name
            failed_names = {
                function or variable for function, variable in DEFINITION_PATTERN.findall(source)
            }
            failed_names.update(filter(None, [answer_name]), self._find_names_in_cell(cell_id))
        for name in failed_names:
            message = FAILED_MESSAGE.format(name=name, error=_format_error(error))
            self._record_failure(name, cell_id, message)
        if answer_name and answer_name not in failed_names and answer_name not in self.namespace:
            self._record_failure(answer_name, cell_id, EDITED_MESSAGE.format(name=answer_name))

    def _record_statement(
        self, cell_id: str, statement: ast.stmt, mutations: list[Mutation]
    ) -> None:
        statement_dump, bindings = ast.dump(statement), find_bindings(statement)
        input_names = set(find_loaded_names(statement))
        if not any(callable(self.namespace.get(name)) for name in bindings):
            # The value may have been computed by functions that read further variables.
            values = [self.namespace.get(name) for name in input_names]
            input_names.update(find_dependencies(values, self.namespace))
        inputs = self._find_inputs(input_names)
        self._record_mutations(cell_id, statement, mutations, inputs)
        for name, node in bindings.items():
            value, definitions = self.namespace.get(name, UNDEFINED_VALUE), self._definitions[name]
            is_conditional = isinstance(node, DEFINITION_NODES) and node is not statement
            if value is UNDEFINED_VALUE or (is_conditional and self._find_definitions(name, value)):
                continue  # the branch that binds it did not run
            current_definition = Definition(name, value, cell_id, statement_dump)
            for definition in list(definitions):
                if (definition.cell_id, definition.statement) == (cell_id, statement_dump):
                    # Reuse the object, because it may be another definition's input.
                    current_definition = definition
                    definitions.remove(definition)
                elif definition.cell_id == cell_id and definition.value is value:
                    definition.value = SUPERSEDED_VALUE
            (
                current_definition.value,
                current_definition.inputs,
                current_definition.stale_message,
            ) = value, inputs, ""
            current_definition.modification_time = self._get_modification_time()
            definitions.append(current_definition)
            self._register_defining_cell(cell_id)
            for entry in self._find_mutations(name, value):
                if entry.mutation and entry.mutation.is_rebinding:
                    self._mutations.remove(entry)

    def _find_inputs(self, names: set[str]) -> list[Definition]:
        return [
            entry
            for name in sorted(names - self._untracked_modules)
            for entry in self._definitions.get(name, [])[-1:]
            + self._find_mutations(name, self.namespace.get(name, UNDEFINED_VALUE))
            if entry.statement and not (entry.mutation and entry.mutation.callers & names)
        ]

    def _record_mutations(
        self, cell_id: str, statement: ast.stmt, mutations: list[Mutation], inputs: list[Definition]
    ) -> None:
        statement_dump, current_time = ast.dump(statement), self._get_modification_time()
        # A statement that runs again may change nothing, so its earlier records are renewed.
        records = {
            entry.name: replace(entry, cell_id=cell_id, stale_message="")
            for entry in self._mutations
            if entry.statement == statement_dump and entry.value is self.namespace.get(entry.name)
        }
        for mutation in mutations:
            name, value = mutation.name, self.namespace[mutation.name]
            records[name] = Definition(name, value, cell_id, statement_dump, mutation=mutation)
            for entry in self._find_mutations(name, value):
                if entry.mutation and mutation.overwrites(entry.mutation):
                    entry.is_overwritten = True
        for record in records.values():
            self._mutations = [
                entry
                for entry in self._mutations
                if (entry.name, entry.cell_id, entry.statement)
                != (record.name, cell_id, statement_dump)
            ]
            record.inputs = [entry for entry in inputs if entry.value is not record.value]
            record.modification_time, record.is_overwritten = current_time, False
            self._mutations.append(record)
            self._register_defining_cell(cell_id)

    def _record_failure(self, name: str, cell_id: str, message: str) -> None:
        value = self.namespace.get(name, UNDEFINED_VALUE)
        if not cell_id:  # without ids, assume that the failed cell replaced the definition
            for definition in self._find_definitions(name, value):
                definition.stale_message = message
        self._definitions[name].append(Definition(name, value, cell_id, stale_message=message))
        self._register_defining_cell(cell_id)

    def _register_defining_cell(self, cell_id: str) -> None:
        self._defining_cells.add(cell_id)
        if not cell_id:  # without an id, only a later save shows that the file has this cell
            self._cell_states[cell_id] = "", self._get_modification_time()

    def _release_values(self) -> None:
        """Drop values that were replaced. `progress` may still need a replaced function."""
        value_ids = set(map(id, self.namespace.values()))
        for entry in self._mutations:
            if id(entry.value) not in value_ids:
                entry.value = SUPERSEDED_VALUE
        self._mutations = [
            entry
            for entry in self._mutations
            if not (entry.stale_message and entry.value is SUPERSEDED_VALUE)
        ]
        for name, definitions in self._definitions.items():
            for definition in list(definitions):
                if definition.value is self.namespace.get(name, UNDEFINED_VALUE):
                    continue
                if definition.stale_message:
                    definitions.remove(definition)
                if definition.stale_message or not callable(definition.value):
                    definition.value = SUPERSEDED_VALUE

    def _find_definitions(self, name: str, value: Any) -> list[Definition]:
        return [entry for entry in self._definitions.get(name, []) if entry.value is value]

    def _find_mutations(self, name: str, value: Any) -> list[Definition]:
        """The statements whose changes to `value` persist, under any alias."""
        return [
            entry
            for entry in self._mutations
            if entry.value is value and entry.mutation and not entry.is_overwritten
            if entry.name == name or not entry.mutation.is_rebinding
        ]

    def _find_names_in_cell(self, cell_id: str) -> Iterator[str]:
        for name, definitions in self._definitions.items():
            if cell_id and any(definition.cell_id == cell_id for definition in definitions):
                yield name

    def _check_definition(self, definition: Definition) -> str:
        if message := self._find_removal(definition):
            return message
        for reader, entry in _iterate_inputs(definition):
            if entry.name in self._running_names:
                continue
            if self._find_removal(entry) and not self._has_equivalent(entry):
                return OUTDATED_MESSAGE.format(name=definition.name, input_name=entry.name)
            if self._is_defined_only_after(entry.name, reader):
                return ORDER_MESSAGE.format(name=reader.name, input_name=entry.name)
        return ""

    def _find_removal(self, definition: Definition) -> str:
        """A message if no cell of the notebook contains the definition's statement; else ""."""
        if not definition.statement:
            return definition.stale_message
        if definition.mutation and self._is_being_repeated(definition):
            return ""
        records = self._mutations if definition.mutation else self._definitions[definition.name]
        duplicates = [
            other_definition
            for other_definition in records
            if other_definition.statement == definition.statement
            and not other_definition.stale_message
        ]
        if not duplicates:
            return definition.stale_message or EDITED_MESSAGE.format(name=definition.name)
        if duplicates[-1].modification_time != self._get_modification_time():
            saved_code = read_saved_code(get_notebook_path(self.namespace))
            if saved_code and definition.statement not in saved_code.statements:
                message = MUTATED_MESSAGE if definition.mutation else UNSAVED_MESSAGE
                return message.format(name=definition.name)
        return ""

    def _is_being_repeated(self, entry: Definition) -> bool:
        """Whether the running cell, which is recorded only at its end, redoes this mutation."""
        return any(
            ast.dump(node) == entry.statement or find_assigned_elements(node, entry.name)
            for node in (parse_cell(self._running_cell.raw_cell) if self._running_cell else [])
        )

    def _find_remaining_definitions(self, name: str) -> list[Definition]:
        return [entry for entry in self._definitions.get(name, []) if not self._find_removal(entry)]

    def _has_equivalent(self, entry: Definition) -> bool:
        """Whether another statement, such as a second import, binds the name to the same object."""
        if entry.mutation or entry.value is SUPERSEDED_VALUE:
            return False
        remaining_definitions = self._find_remaining_definitions(entry.name)
        return any(
            other_definition.value is entry.value for other_definition in remaining_definitions
        )

    def _is_overridden(self, definition: Definition) -> bool:
        """Whether `definition` was removed, and another cell still defines its name."""
        if not (definition.statement and self._find_removal(definition)):
            return False
        remaining_definitions = self._find_remaining_definitions(definition.name)
        return any(entry.cell_id != definition.cell_id for entry in remaining_definitions) or any(
            cell_id not in self._cell_states and definition.name in find_bindings(node)
            for cell_id, node, _ in self._read_saved_statements()
            if definition.cell_id and cell_id.startswith("answer-")
        )

    def _is_defined_only_after(self, name: str, reader: Definition) -> bool:
        """Whether a top-to-bottom run of the saved file reaches `reader` with `name` unbound."""
        remaining_definitions = self._find_remaining_definitions(name)
        if not remaining_definitions or not all(
            self._is_saved_after(entry, reader) for entry in remaining_definitions
        ):
            return False
        preceding_statements = self._read_saved_statements()[: self._find_saved_indexes(reader)[-1]]
        return not hasattr(builtins, name) and not any(
            name in find_bindings(node) for _, node, _ in preceding_statements
        )

    def _is_saved_after(self, entry: Definition, reader: Definition) -> bool:
        indexes, reader_indexes = map(self._find_saved_indexes, (entry, reader))
        return bool(indexes and reader_indexes) and indexes[0] > reader_indexes[-1]

    def _find_saved_indexes(self, definition: Definition) -> list[int]:
        """The statement's indexes in the saved file; if it is unsaved, the first of its cell."""
        statements = list(enumerate(self._read_saved_statements()))
        cell_indexes = [
            index for index, (cell_id, _, _) in statements if cell_id == definition.cell_id
        ]
        if definition.cell_id and not cell_indexes:
            return []  # the cell is new, so its position is unknown
        indexes = [
            index
            for index, (_, _, statement_dump) in statements
            if statement_dump == definition.statement
        ]
        return indexes or cell_indexes[:1]

    def _read_saved_statements(self) -> list[tuple[str, ast.stmt, str]]:
        saved_code = read_saved_code(get_notebook_path(self.namespace))
        return _list_statements(tuple(saved_code.sources.items())) if saved_code else []

    def _get_modification_time(self) -> int | None:
        return get_modification_time(get_notebook_path(self.namespace))


@lru_cache(maxsize=1)
def _list_statements(cells: tuple[tuple[str, str], ...]) -> list[tuple[str, ast.stmt, str]]:
    """The cell id, node and `ast.dump` of each top-level statement, in order."""
    return [
        (cell_id, node, ast.dump(node)) for cell_id, source in cells for node in parse_cell(source)
    ]


def _iterate_inputs(definition: Definition) -> Iterator[tuple[Definition, Definition]]:
    """Each (reader, input) pair among the transitive inputs of `definition`."""
    readers = [definition]
    for reader in readers:
        for entry in reader.inputs:
            yield reader, entry
            if entry not in readers:
                readers.append(entry)


def _get_cell_id(execution_info: Any) -> str:
    return str(getattr(execution_info, "cell_id", None) or "")  # Colab's IPython 7 has no cell ids


def _find_failed_line(error: BaseException, namespace: dict[str, Any]) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    return next((line for frame, line in frames if frame.f_globals is namespace), 0)


def _format_error(error: BaseException) -> str:
    if isinstance(error, SyntaxError):  # an unclosed bracket raises a private subclass
        error_type = "IndentationError" if isinstance(error, IndentationError) else "SyntaxError"
        return f"{error_type}: {error.msg}"
    return f"{type(error).__name__}: {error!s:.200}".rstrip(": ")
