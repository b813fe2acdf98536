"""Evaluate a parsed formula on random inputs, in bounded time and memory."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from .operations import CONSTANTS, OPERATIONS
from .parsing import FormulaError, Node
from .scope import Scope, Values

MAX_ARRAY_SIZE = 500
MAX_OPERATION_COUNT = 300_000  # for one evaluator
COMPLEX_STEP = 1e-30
DIFFERENCE_STEP = 1e-5
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-8


class FormulaEvaluator:
    """Evaluates the formulas of one answer, which share the inputs and the operation limit."""

    def __init__(self, scope: Scope, cases: list[Values]) -> None:
        self.scope, self.cases = scope, cases
        self._operation_count = 0
        self._results: dict[Node, list[Array]] = {}

    def evaluate(self, formula: Node) -> list[Array]:
        """Return the value of `formula` in each case."""
        if formula not in self._results:
            self.scope.check_names(formula)
            with np.errstate(all="ignore"):
                self._results[formula] = [
                    self._evaluate_node(formula, case, {}) for case in self.cases
                ]
        return self._results[formula]

    def are_equivalent(self, actual: Node, expected: Node) -> bool:
        """Whether the values agree in every case. The number 0 also equals an array of zeros."""
        sides = self.evaluate(actual), self.evaluate(expected)
        pairs = zip(*sides)
        if any(all(value.ndim == 0 and value == 0 for value in side) for side in sides):
            return all(_are_close(*np.broadcast_arrays(*pair)) for pair in pairs)
        return all(_are_close(*pair) for pair in pairs)

    def _evaluate_node(self, node: Node, inputs: Values, defined_values: Values) -> Array:
        """`defined_values` caches the values of the definitions for these `inputs`."""
        self._count_operations(1)
        if node.operation == "number":
            return np.asarray(node.value)
        if node.operation == "name":
            return self._evaluate_name(node.value, inputs, defined_values)
        if node.operation == "grad":
            return self._differentiate(node, inputs, defined_values)
        operands = [
            self._evaluate_node(operand, inputs, defined_values) for operand in node.operands
        ]
        try:
            if node.operation == "index":
                result = np.asarray(operands[0][node.value])
            else:
                function = OPERATIONS[node.operation].function
                result = np.asarray(function(*operands, **dict(node.options)))
        except FormulaError:
            raise
        except (ValueError, IndexError, TypeError) as error:
            if "Singular" in str(error):
                raise FormulaError(f"`{node.operation}` is applied to a singular matrix.") from None
            raise FormulaError(self._describe_shape_error(node, operands, inputs)) from None
        _check_size(result.size)
        return result

    def _evaluate_name(self, name: str, inputs: Values, defined_values: Values) -> Array:
        if name in inputs:
            return inputs[name]
        if name not in self.scope.definitions:
            return np.asarray(CONSTANTS[name])
        if name not in defined_values:
            defined_values[name] = self._evaluate_node(
                self.scope.definitions[name], inputs, defined_values
            )
        return defined_values[name]

    def _differentiate(self, node: Node, inputs: Values, defined_values: Values) -> Array:
        """The derivative, whose shape is that of the formula followed by that of the variable."""
        formula, variable = node.operands
        value = self._evaluate_node(formula, inputs, defined_values)
        point = self._evaluate_node(variable, inputs, defined_values)
        _check_size(value.size * point.size)

        def evaluate_at(offset: Array) -> Array:
            shifted_point = np.asarray(point + offset.reshape(point.shape))
            return self._evaluate_node(formula, inputs | {variable.value: shifted_point}, {})

        # A complex step has no cancellation error, but only the innermost derivative can use it.
        is_nested = self._contains_grad(formula)
        derivative = np.empty((*value.shape, point.size))
        for index, direction in enumerate(np.eye(point.size)):
            if is_nested:
                step = DIFFERENCE_STEP * direction
                change = (evaluate_at(step) - evaluate_at(-step)) / (2 * DIFFERENCE_STEP)
            else:
                change = evaluate_at(1j * COMPLEX_STEP * direction).imag / COMPLEX_STEP
            derivative[..., index] = np.where(np.isfinite(value), change, np.nan)
        return derivative.reshape(value.shape + point.shape)

    def _contains_grad(self, formula: Node) -> bool:
        nodes = list(formula.walk())
        self._count_operations(len(nodes))
        definitions = self.scope.definitions
        return any(node.operation == "grad" for node in nodes) or any(
            self._contains_grad(definitions[name]) for name in formula.names & definitions.keys()
        )

    def _count_operations(self, count: int) -> None:
        self._operation_count += count
        if self._operation_count > MAX_OPERATION_COUNT:
            raise FormulaError(
                f"The answer needs more than {MAX_OPERATION_COUNT:,} operations. Use fewer `grad`s."
            )

    def _describe_shape_error(self, node: Node, operands: Sequence[Array], inputs: Values) -> str:
        names = {int(inputs[name].real): name for name in self.scope.dimensions}
        shapes = " and ".join(
            str(tuple(names.get(size, size) for size in operand.shape)).replace("'", "")
            for operand in operands
        )
        has_scalar = any(operand.ndim == 0 for operand in operands)
        advice = {
            "@": " Use `*` with a scalar." if has_scalar else " Is a transpose missing?",
            "*": " `*` is elementwise; the matrix product is `@`.",
        }.get(node.operation, "")
        subject = "The index" if node.operation == "index" else f"`{node.operation}`"
        return f"{subject} cannot be applied to shape{'s' * (len(operands) > 1)} {shapes}.{advice}"


def _check_size(size: int) -> None:
    if not 0 < size <= MAX_ARRAY_SIZE:
        raise FormulaError(
            f"An intermediate array has {size:,} entries; expected 1 to {MAX_ARRAY_SIZE}."
        )


def _are_close(actual: Array, expected: Array) -> bool:
    """NaN and infinity equal nothing."""
    if actual.shape != expected.shape or not all(np.isfinite(x).all() for x in (actual, expected)):
        return False
    margin = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * np.abs(expected).max()
    return bool(np.abs(actual - expected).max() <= margin)
