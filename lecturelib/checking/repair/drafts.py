"""A copy of an answer's code that can be edited and run, with the work counted.

Work is counted in calls, returns and passes through loops, never in seconds, so that a search ends
at the same edit on every machine.
"""

import ast
import copy
import inspect
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from ..code_reading import get_source, is_student_function, list_reachable_functions
from ..outcomes import copy_arguments
from ..serialization import to_plain
from . import conventions, edits
from .loop_edits import isolate_iterations
from .resources import install_profiler, measure_variables
from .syntax import COUNTER_NAME, get_function_name, is_counter

FAILED_RESULT = object()  # the result of a call that raised, or exceeded its work or memory limit
CALL_OVERHEAD_WORK = 40  # copying a call's arguments and comparing its result
ITERATION_WORK = 7
MAX_CALL_BYTES = 64 * 2**20  # for the unedited function; the search lowers it for edits
MAX_REPEAT_COUNT = 4  # occurrences of an expression that one edit may change together

Slot = tuple[Any, Any, int]


class WorkLimitExceeded(BaseException):
    """Not an Exception, so that the answer's own `except` lets it through."""


@dataclass(frozen=True)
class Change:
    """Replace `container[key]` by `new` at each location. `advice` is about `line`, if not ""."""

    locations: Sequence[tuple[Any, Any]]
    new: Any
    line: str
    advice: str
    kind: edits.EditKind | None  # None for the conversion of an argument

    def interacts_with(self, earlier_change: "Change") -> bool:
        """Whether the two could make the code correct by an algebraic coincidence.

        That is so if they rewrite the same arithmetic, one inside the other: `y * (1 - y)` can be
        turned into `y + (1 - y)`, which is 1, although the error is the whole factor.
        """
        if earlier_change.kind is isolate_iterations:
            return True  # the loop now contains code that the student did not write
        kinds = {self.kind, earlier_change.kind}
        if kinds == {edits.change_sign}:  # two negations can imitate any single one
            return True
        targets = [container[key] for container, key in self.locations]
        if earlier_change.kind is edits.add_operation and earlier_change.new in targets:
            return True  # it would blame code that the student did not write
        if kinds == {edits.remove_operation} or not all(
            change.kind in edits.ARITHMETIC_KINDS
            or (
                change.kind is edits.change_function
                and (
                    get_function_name(change.new) not in edits.REDUCTIONS
                    or edits.change_operator in kinds
                )
            )
            for change in (self, earlier_change)
        ):
            return False
        return any(
            target in ast.walk(earlier_change.new) or earlier_change.new in ast.walk(target)
            for target in targets
        )

    def is_downstream_of(self, applied_change: "Change") -> bool:
        """Whether this edits code that encloses the applied edit, or is on a later line."""
        container, key = self.locations[0]
        inner_nodes = list(ast.walk(applied_change.new))
        return container[key] not in inner_nodes and (
            applied_change.new in ast.walk(container[key])
            or container[key].lineno > getattr(applied_change.new, "lineno", math.inf)
        )

    @contextmanager
    def apply(self) -> Iterator[None]:
        originals = [container[key] for container, key in self.locations]
        for container, key in self.locations:
            container[key] = self.new
        try:
            yield
        finally:
            for (container, key), original in zip(self.locations, originals):
                container[key] = original


class EditableFunction:
    """The function, and those of its helpers that are not `trusted`."""

    def __init__(self, function: Any, trusted_names: Collection[str], cases: Sequence[Any]) -> None:
        if not is_student_function(function):
            raise OSError("it was not written in the notebook")
        self.name, self.work, self.work_limit = function.__name__, 0, float("inf")
        self.max_call_bytes, self.peak_call_bytes = MAX_CALL_BYTES, 0
        self.float_error_mode: Any = None  # as for np.errstate
        self.namespace = {"np": np, **function.__globals__, COUNTER_NAME: self._count_iteration}
        self.definitions = [_parse_function(function)]
        for helper in list_reachable_functions(function)[1:]:
            if helper.__qualname__ not in trusted_names and helper.__qualname__.isidentifier():
                self.definitions.append(_parse_function(helper))
        self.argument_values = list(zip(*cases))
        self.tree = ast.Module(list(self.definitions), [])
        self.size = sum(1 for _ in ast.walk(self.tree))

    def compile(self) -> Callable[..., Any]:
        """The function with the edits that are currently applied."""
        self.work += self.size
        try:
            exec(compile(self.tree, "<edited>", "exec"), self.namespace)
        except Exception:
            return lambda *_: FAILED_RESULT
        function: Callable[..., Any] = self.namespace[self.name]
        return function

    def compile_uncounted(self) -> Callable[..., Any]:
        """Like `compile`, without the counter, which would register as a forbidden call."""
        exec(f"{COUNTER_NAME} = lambda value, is_iterable: value", self.namespace)
        return self.compile()

    def call(self, function: Callable[..., Any], args: Sequence[Any], max_work: float) -> Any:
        arguments, self.work_limit = copy_arguments(args), self.work + max_work
        self.peak_call_bytes = 0
        try:
            with (
                np.errstate(divide=self.float_error_mode, invalid=self.float_error_mode),
                install_profiler(self._count_event),
            ):
                value = function(*arguments)
                value = list(value) if inspect.isgenerator(value) else value
            return value if value is FAILED_RESULT else to_plain(value)
        except (Exception, SystemExit, WorkLimitExceeded):
            return FAILED_RESULT
        finally:
            self.work, self.work_limit = self.work + CALL_OVERHEAD_WORK, float("inf")

    def list_changes(self, kinds: Sequence[Any], allows_repeats: bool) -> Iterator[Change]:
        """Label conversions, then each single edit, then each edit to a repeated expression."""
        yield from self._list_conversions(conventions.list_label_assumptions)
        scopes = [_Scope(definition) for definition in self.definitions]
        for kind in kinds:
            for scope in scopes:
                yield from scope.list_changes(kind)
                if kind is edits.change_function and allows_repeats:
                    yield from scope.list_shared_function_changes()
            if kind is edits.LIKELY_KINDS[-1]:
                yield from self._list_conversions(conventions.list_format_assumptions)
        for kind in kinds if allows_repeats else ():
            for scope in scopes:
                yield from scope.list_repeated_changes(kind)

    def list_removals(self) -> Iterator[Change]:
        for definition in self.definitions:
            yield from _Scope(definition).list_changes(edits.remove_operation)

    def list_deletions(self, line: str) -> Iterator[Change]:
        """The changes that delete a statement whose source line is `line`."""
        for definition in self.definitions:
            changes = _Scope(definition).list_changes(edits.delete_statement)
            yield from (change for change in changes if change.line == line)

    def _list_conversions(self, list_assumptions: Any) -> Iterator[Change]:
        definition = self.definitions[0]
        for parameter, values in zip(definition.args.args, self.argument_values):
            for statement, advice in conventions.list_conversions(
                parameter.arg, values, list_assumptions
            ):
                body = [*ast.parse(statement).body, *definition.body]
                yield Change([(vars(definition), "body")], body, "", advice, None)

    def _count_event(self, frame: FrameType, event: str, _: Any) -> None:
        """The profiler. Memory can grow geometrically only by iteration or recursion."""
        self.work += 1
        if event == "call":
            owner = frame.f_back if frame.f_code is COUNTER_CODE else frame
            if owner and owner.f_globals is self.namespace:
                self.peak_call_bytes = max(self.peak_call_bytes, measure_variables(owner))
                if self.peak_call_bytes > self.max_call_bytes:
                    self.work_limit = 0
        if self.work > self.work_limit:
            raise WorkLimitExceeded

    def _count_iteration(self, value: Any, is_iterable: bool = False) -> Any:
        """It checks the limit too, because a profiler that has raised is uninstalled."""
        self.work += ITERATION_WORK
        if self.work > self.work_limit:
            raise WorkLimitExceeded
        return map(self._count_iteration, value) if is_iterable else value


COUNTER_CODE = EditableFunction._count_iteration.__code__


class _Scope:
    """The editable locations and the variables of one function definition."""

    def __init__(self, definition: ast.FunctionDef) -> None:
        self.lines = vars(definition)["lines"]
        nodes = [node for statement in definition.body for node in ast.walk(statement)]
        self.slots = list(_list_slots([definition, *nodes]))
        self.blocks = [vars(node) for node in (definition, *nodes) if isinstance(node, ast.stmt)]
        # NumPy does not finish converting a list that has been appended to itself.
        list_nodes = {
            ast.unparse(node.value)
            for node in nodes
            if isinstance(node, ast.Attribute) and node.attr == "append"
        } - {"np"}
        self.parameters = [item.arg for item in definition.args.args]
        self.definition_lines = dict.fromkeys(self.parameters, 0)
        for node in nodes:
            if isinstance(node, ast.arg):
                self.definition_lines.setdefault(node.arg, node.lineno)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.definition_lines[node.id] = min(
                    node.lineno, self.definition_lines.get(node.id, node.lineno)
                )
        for name in {*list_nodes, "_", "self"}:
            self.definition_lines.pop(name, None)
        indices = (node.slice for node in nodes if isinstance(node, ast.Subscript))
        self.indices = sorted({item.id for item in indices if isinstance(item, ast.Name)})

    def list_changes(self, kind: Callable[..., Iterator[edits.Edit]]) -> Iterator[Change]:
        for slot in self.slots:
            yield from self._list_changes_at([slot], kind)
        for container in self.blocks if kind is edits.change_statement else []:
            for new_node, moved_statement, advice in edits.move_statement(
                container.get("body", [])
            ):
                line = self.lines[moved_statement.lineno - 1].strip()
                yield Change([(container, "body")], new_node, line, advice, kind)

    def list_repeated_changes(self, kind: Callable[..., Iterator[edits.Edit]]) -> Iterator[Change]:
        """One error is often made twice, such as for the weights and for the bias."""
        for slots in self._repeated_slots:
            for change in self._list_changes_at(slots, kind):
                advice = change.advice.removeprefix("in one place, ")
                yield replace(
                    change, advice=f"{advice} (the same error is made {len(slots)} times)"
                )

    def list_shared_function_changes(self) -> Iterator[Change]:
        """Remove or replace a NumPy function in all its calls, whatever their arguments."""
        calls_by_name: dict[str, list[ast.Call]] = {}
        for container, key, _ in self.slots:
            if isinstance(call := container[key], ast.Call):
                calls_by_name.setdefault(ast.unparse(call.func), []).append(call)
        for name, calls in calls_by_name.items():
            if name.startswith("np.") and 1 < len(calls) <= MAX_REPEAT_COUNT:
                locations = [(vars(call), "func") for call in calls]
                line = self.lines[min(call.lineno for call in calls) - 1].strip()
                for source, advice in edits.list_function_replacements(name):
                    advice += f" (the same error is made {len(calls)} times)"
                    new_node = ast.parse(source, mode="eval").body
                    yield Change(locations, new_node, line, advice, edits.change_function)

    @cached_property
    def _repeated_slots(self) -> list[list[Slot]]:
        groups: dict[str, list[Slot]] = {}
        for container, key, line in self.slots:
            if isinstance(container[key], ast.expr):
                groups.setdefault(ast.dump(container[key]), []).append((container, key, line))
        return [slots for slots in groups.values() if 1 < len(slots) <= MAX_REPEAT_COUNT]

    def _list_changes_at(self, slots: list[Slot], kind: Any) -> Iterator[Change]:
        container, key, line = min(slots, key=lambda slot: slot[2])
        node, locations = container[key], [slot[:2] for slot in slots]
        names = edits.Names(
            name for name, first_line in self.definition_lines.items() if first_line <= line + 1
        )
        names.indices = self.indices
        for new_node, advice in kind(node, names):
            new_node = ast.copy_location(copy.copy(new_node), node)
            yield Change(
                locations, _fill_locations(new_node), self.lines[line - 1].strip(), advice, kind
            )


def _fill_locations(node: Any) -> Any:
    """Give each new descendant a source position, which the compiler requires."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr | ast.stmt) and not hasattr(child, "lineno"):
            _fill_locations(ast.copy_location(child, node))
    return node


def _parse_function(function: FunctionType) -> ast.FunctionDef:
    """Without its docstring, and with a count of the passes through each loop."""
    if not (source := get_source(inspect.unwrap(function).__code__)):
        raise OSError("its source is not available")
    definition = ast.parse(source).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise OSError("it has no `def`")
    definition.decorator_list = []
    definition.body = definition.body[bool(ast.get_docstring(definition)) :] or [ast.Pass()]
    for node in list(ast.walk(definition)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            node.body = [part for statement in node.body for part in _split_assignment(statement)]
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = _wrap_in_counter(node.iter, True)
        elif isinstance(node, ast.While):
            node.test = _wrap_in_counter(node.test, False)
    vars(definition)["lines"] = source.split("\n")
    return ast.fix_missing_locations(definition)


def _split_assignment(statement: ast.stmt) -> list[ast.stmt]:
    """`a, b = 0, 1` or `a = b = 0` as two statements, which can then be moved separately."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values) as value):
            used_names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
            if len(targets) == len(values) and all(
                isinstance(target, ast.Name) and target.id not in used_names for target in targets
            ):
                return [_create_part(a, b, statement) for a, b in zip(targets, values)]
        case ast.Assign(targets=[_, _, *_] as targets, value=ast.Constant() as constant):
            return [_create_part(target, copy.copy(constant), statement) for target in targets]
    return [statement]


def _create_part(target: ast.expr, value: ast.expr, statement: ast.stmt) -> ast.stmt:
    part = ast.copy_location(ast.Assign([target], value), statement)
    vars(part)["is_part_of_line"] = True
    return part


def _wrap_in_counter(value: ast.expr, is_iterable: bool) -> ast.Call:
    return ast.Call(ast.Name(COUNTER_NAME, ast.Load()), [value, ast.Constant(is_iterable)], [])


def _list_slots(parents: Iterable[ast.AST]) -> Iterator[Slot]:
    """(container, key, line) for each statement and expression that the student wrote."""
    for parent in parents:
        for field, value in ast.iter_fields(parent):
            locations = enumerate(value) if isinstance(value, list) else [(field, value)]
            for key, child in locations:
                is_own = not is_counter(child) and not (is_counter(parent) and key == 1)
                if isinstance(child, ast.expr | ast.stmt) and field != "func" and is_own:
                    yield (value if isinstance(value, list) else vars(parent)), key, child.lineno
