"""The names that a formula may use, and random values for them."""

import difflib
import keyword
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Array
from ...errors import LecturelibError
from ..verdict import format_names
from .operations import CONSTANTS, FUNCTIONS
from .parsing import FormulaError, Node, parse_formula

CASE_COUNT = 8  # for each scale
PIECEWISE_SCALES = (1, 4, 16)
PIECEWISE_OPERATIONS = {"abs", "sign", "maximum", "minimum", "<", "<=", ">", ">="}
# On large inputs these saturate, and equivalent forms would differ by rounding errors.
SATURATING_OPERATIONS = {"exp", "logaddexp", "logsumexp", "sigmoid", "softmax", "tanh"}
MAX_DIMENSION_COUNT = 5
DECLARATION_PATTERN = re.compile(
    r"\s*(?P<domain>[a-z_]*)\s*(?:\((?P<shape>[\w\s,]*)\))?\s*", re.ASCII
)

type Values = dict[str, Array]


def _normalize_rows(x: Array) -> Array:
    return np.asarray(x / x.sum(axis=-1, keepdims=True))


# Each function maps standard normal values into the domain. The tuple lists the valid `ndim`.
DOMAINS: dict[str, tuple[Callable[[Array], Any], tuple[int, ...]]] = {
    "real": (lambda x: x, (0, 1, 2)),
    "positive": (lambda x: np.exp(x / 2), (0, 1, 2)),
    "probability": (lambda x: 1 / (1 + np.exp(-x)), (0, 1, 2)),
    "binary": (lambda x: x > 0, (0, 1, 2)),
    "sign": (np.sign, (0, 1, 2)),
    "one_hot": (lambda x: x == x.max(axis=-1, keepdims=True), (1, 2)),
    "distribution": (lambda x: _normalize_rows(np.exp(x)), (1, 2)),
    "centered": (lambda x: x - x.mean(axis=0), (1, 2)),
    "positive_definite": (lambda x: x @ x.T / len(x) + np.eye(len(x)), (2,)),
}


@dataclass(frozen=True)
class Symbol:
    domain: str
    shape: tuple[str, ...]  # names of dimensions, or digits


class Scope:
    """Symbols, declared as in `{"t": "binary (N,)"}`, and definitions, as in `{"y": "X @ w"}`."""

    def __init__(self, symbols: Mapping[str, str], definitions: Mapping[str, str]) -> None:
        self.symbols = {name: _parse_declaration(name, text) for name, text in symbols.items()}
        sizes = (size for symbol in self.symbols.values() for size in symbol.shape)
        self.dimensions = [size for size in dict.fromkeys(sizes) if not size.isdigit()]
        if len(self.dimensions) > MAX_DIMENSION_COUNT:
            raise LecturelibError(
                f"symbols has {len(self.dimensions)} dimensions; "
                f"the maximum is {MAX_DIMENSION_COUNT}."
            )
        self.definitions: dict[str, Node] = {}
        names = [*self.symbols, *self.dimensions, *definitions]
        for name in names:
            is_reserved = keyword.iskeyword(name) or name in (*FUNCTIONS, "grad")
            if not (name.isascii() and name.isidentifier()) or is_reserved:
                raise LecturelibError(f"{name!r} is reserved, or is not an ASCII identifier.")
            if names.count(name) > 1:
                raise LecturelibError(f"The name {name!r} is declared twice.")
        for name, text in definitions.items():  # Each may use only earlier ones, so none recurses.
            self.definitions[name] = self.check_names(parse_formula(text))

    @property
    def names(self) -> list[str]:
        return [*self.symbols, *self.dimensions, *self.definitions]

    def check_names(self, formula: Node) -> Node:
        """Return `formula`, or raise `FormulaError` if it uses an undeclared name."""
        if unknown_names := formula.names - {*self.names, *CONSTANTS}:
            name = min(unknown_names)
            matches = [
                known_name for known_name in self.names if known_name.lower() == name.lower()
            ]
            matches += difflib.get_close_matches(name, self.names, 1, 0.75)
            advice = f"Did you mean `{matches[0]}`? " if matches else ""
            advice += f"The names are {format_names(self.names)}." if self.names else ""
            raise FormulaError(f"`{name}` is not defined. {advice}".strip())
        return formula

    def select_scales(self, formulas: Iterable[Node]) -> Sequence[int]:
        """Piecewise `formulas` also need large inputs, to reach branches that are far from 0."""
        nodes = [node for root in (*formulas, *self.definitions.values()) for node in root.walk()]
        operations = {node.operation for node in nodes}
        if Node("name", value="e") in nodes and "e" not in self.names:
            operations.add("exp")
        is_piecewise = operations & PIECEWISE_OPERATIONS
        return PIECEWISE_SCALES if is_piecewise and not operations & SATURATING_OPERATIONS else (1,)

    def draw_cases(self, seed: int | None, scales: Sequence[int] = (1,)) -> list[Values]:
        """Values for every symbol and dimension. No two dimensions are equal; N is the largest.

        Each of `scales` is a standard deviation for the symbols whose domain is "real".
        """
        rng = np.random.default_rng([0] if seed is None else [1, seed])
        return [case for scale in scales for case in self._draw_scaled_cases(rng, scale)]

    def _draw_scaled_cases(self, rng: np.random.Generator, scale: int) -> list[Values]:
        # Half of a scalar's values are negative, so both branches of a formula are tested.
        signs = {name: rng.permutation([-1, 1] * (CASE_COUNT // 2)) for name in self.symbols}
        other_dimensions = [name for name in self.dimensions if name != "N"]
        cases = []
        for index in range(CASE_COUNT):
            sizes = dict(
                zip(other_dimensions, map(int, 2 + rng.permutation(len(other_dimensions) + 2)))
            )
            sizes["N"] = len(other_dimensions) + 5 + index % 4
            values = {name: np.asarray(float(sizes[name])) for name in self.dimensions}
            for name, symbol in self.symbols.items():
                shape = [sizes.get(size) or int(size) for size in symbol.shape]
                normal = rng.normal(scale=scale if symbol.domain == "real" else 1, size=shape)
                if not shape:
                    normal = signs[name][index] * np.abs(normal)
                values[name] = np.asarray(DOMAINS[symbol.domain][0](normal), dtype=float)
            cases.append(values)
        return cases


def _parse_declaration(name: str, text: str) -> Symbol:
    match = DECLARATION_PATTERN.fullmatch(text) if isinstance(text, str) else None
    if not match or (domain := match["domain"] or "real") not in DOMAINS:
        raise LecturelibError(
            f'symbols[{name!r}] is {text!r}; expected a domain, a shape or both, as in "binary '
            f'(N,)". The domains are {", ".join(DOMAINS)}.'
        )
    shape = tuple(re.findall(r"\w+", match["shape"] or ""))
    is_valid = len(shape) in DOMAINS[domain][1] and all(
        1 <= int(size) <= 9 for size in shape if size.isdigit()
    )
    if not is_valid or (domain == "positive_definite" and shape[0] != shape[1]):
        raise LecturelibError(
            f"symbols[{name!r}] is {text!r}, but that shape is invalid for the domain {domain}. "
            "A shape has at most two axes, and a fixed size is from 1 to 9."
        )
    return Symbol(domain, shape)
