"""The operators and functions that a formula may use.

`grad` differentiates with a complex step, so each operation must be analytic for complex input:
it selects by the real part and never conjugates.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import LecturelibError

MAX_DIMENSION = 30
REDUCTION_KEYWORDS = ("axis", "keepdims")


class FormulaError(LecturelibError):
    """A formula cannot be parsed or evaluated."""


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    argument_count: int = 1
    keywords: tuple[str, ...] = ()  # optional integer parameters, in positional order


def _raise_to_power(base: Any, exponent: Any) -> Any:
    """A square matrix to the power -1 is its inverse. Every other power is elementwise."""
    is_square = base.ndim == 2 and base.shape[0] == base.shape[1]
    if is_square and exponent.ndim == 0 and exponent == -1:
        return np.linalg.inv(base)
    return base**exponent


def _compute_sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def _compute_softmax(z: Any, axis: int = -1) -> Any:
    exponentials = np.exp(z)
    return exponentials / exponentials.sum(axis=axis, keepdims=True)


def _compute_absolute(x: Any) -> Any:
    return x * np.sign(x.real)


def _compute_norm(x: Any, ord: int = 2, **options: Any) -> Any:
    """The Euclidean norm of all entries, as NumPy's default, or the L1 norm of a vector."""
    if ord == 2:
        return np.sqrt(np.sum(x * x, **options))
    if ord == 1 and x.ndim < 2:
        return np.sum(_compute_absolute(x), **options)
    raise FormulaError(f"`norm` has ord={ord}; it takes 2, or 1 for a vector.")


def _compute_variance(x: Any, axis: int | None = None) -> Any:
    return np.mean((x - x.mean(axis=axis, keepdims=True)) ** 2, axis=axis)


def _to_dimension(size: Any) -> int:
    if size.ndim or size not in range(1, MAX_DIMENSION + 1):
        raise FormulaError(f"A size must be a dimension or an integer from 1 to {MAX_DIMENSION}.")
    return int(size.real)


def _compare_real_parts(compare: Callable[[Any, Any], Any]) -> Operation:
    return Operation(lambda left, right: compare(left.real, right.real) * 1.0, 2)


OPERATORS = {
    "+": Operation(np.add, 2),
    "-": Operation(np.subtract, 2),
    "*": Operation(np.multiply, 2),
    "/": Operation(np.divide, 2),
    "@": Operation(np.matmul, 2),
    "^": Operation(_raise_to_power, 2),
    "<": _compare_real_parts(np.less),
    "<=": _compare_real_parts(np.less_equal),
    ">": _compare_real_parts(np.greater),
    ">=": _compare_real_parts(np.greater_equal),
    "negative": Operation(np.negative),
}
FUNCTIONS = {
    "abs": Operation(_compute_absolute),
    "det": Operation(np.linalg.det),
    "diag": Operation(np.diag),
    "dot": Operation(np.dot, 2),
    "exp": Operation(np.exp),
    "eye": Operation(lambda size: np.eye(_to_dimension(size))),
    "inv": Operation(np.linalg.inv),
    "len": Operation(lambda x, axis=0: float(x.shape[axis]), keywords=("axis",)),
    "log": Operation(np.log),
    "log1p": Operation(lambda x: np.log(1 + x)),
    "logaddexp": Operation(lambda a, b: np.log(np.exp(a) + np.exp(b)), 2),
    "logsumexp": Operation(
        lambda x, **options: np.log(np.sum(np.exp(x), **options)), keywords=REDUCTION_KEYWORDS
    ),
    "maximum": Operation(lambda a, b: np.where(a.real >= b.real, a, b), 2),
    "mean": Operation(np.mean, keywords=REDUCTION_KEYWORDS),
    "minimum": Operation(lambda a, b: np.where(a.real <= b.real, a, b), 2),
    "norm": Operation(_compute_norm, keywords=("ord", *REDUCTION_KEYWORDS)),
    "ones": Operation(lambda size: np.ones(_to_dimension(size))),
    "outer": Operation(np.outer, 2),
    "sigmoid": Operation(_compute_sigmoid),
    "sign": Operation(lambda x: np.sign(x.real)),
    "softmax": Operation(_compute_softmax, keywords=("axis",)),
    "solve": Operation(np.linalg.solve, 2),
    "sqrt": Operation(np.sqrt),
    "square": Operation(np.square),
    "sum": Operation(np.sum, keywords=REDUCTION_KEYWORDS),
    "tanh": Operation(np.tanh),
    "trace": Operation(np.trace),
    "transpose": Operation(np.transpose),
    "var": Operation(_compute_variance, keywords=("axis",)),
}
OPERATIONS = OPERATORS | FUNCTIONS
ALIASES = {
    "absolute": "abs",
    "expit": "sigmoid",
    "identity": "eye",
    "inverse": "inv",
    "ln": "log",
    "logistic": "sigmoid",
    "matmul": "dot",
    "max": "maximum",
    "min": "minimum",
    "tr": "trace",
}
CONSTANTS = {"e": np.e, "pi": np.pi}
