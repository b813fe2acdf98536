"""Format numbers, sums and tables for prompts, and state the conventions that prompts share."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .._utils.formatting import format_number

SQUARED_ERROR_COST = r"the mean over the examples of the loss $\frac12 (y - t)^2$"
SIGMOID_FORMULA = r"$\sigma(z) = 1 / (1 + e^{-z})$"
THRESHOLD_RULE = r"predicts 1 if $z \ge 0$ and 0 otherwise"
EXPONENTIAL_HINT = (
    r"You may use $e \approx 2.718$, $e^2 \approx 7.389$, $e^3 \approx 20.09$ and "
    r"$e^4 \approx 54.60$."
)
LOGARITHM_HINT = (
    r"You may use $\ln 2 \approx 0.6931$, $\ln 3 \approx 1.0986$ and $\ln 5 \approx 1.6094$."
)


def format_math(value: Any) -> str:
    """LaTeX for a number, a vector or a matrix."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return _format_scalar(value)
    if isinstance(value[0], list):
        rows = r" \\ ".join(" & ".join(map(format_math, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    return f"({', '.join(map(format_math, value))})"


@lru_cache(maxsize=4096, typed=True)
def _format_scalar(value: float) -> str:
    """Exact if 6 significant digits suffice, and otherwise rounded to 4."""
    text = format_number(value, 6)
    if text != format_number(value, 10):
        text = format_number(value, 4)
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)


def format_factor(value: Any) -> str:
    """A negative number is put in parentheses."""
    text = format_math(value)
    return f"({text})" if text.startswith("-") else text


def format_sum(terms: Iterable[Any]) -> str:
    return " + ".join(map(format_math, terms)).replace("+ -", "- ")


def format_dot_product(left: Iterable[Any], right: Iterable[Any]) -> str:
    return " + ".join(rf"{format_factor(a)} \cdot {format_factor(b)}" for a, b in zip(left, right))


def format_linear(coefficients: Iterable[Any], *symbols: str) -> str:
    """Format (2, -1, 3) and the symbols "x_1", "x_2" as 2 x_1 - x_2 + 3. Zero terms are omitted."""
    terms = [
        re.sub(r"^(-?)1 ", r"\1", f"{format_math(coefficient)} {symbol}".strip())
        for coefficient, symbol in zip(coefficients, [*symbols, ""])
        if coefficient
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def format_table(rows: Mapping[str, Iterable[Any]]) -> str:
    """A Markdown table with one labeled row for each entry. The first row is the header."""
    cells = [
        [label, *(cell if isinstance(cell, str) else f"${format_math(cell)}$" for cell in row)]
        for label, row in rows.items()
    ]
    cells.insert(1, [":--", *["--:"] * (len(cells[0]) - 1)])
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
