"""Typeset a parsed formula as LaTeX."""

import re
from collections.abc import Sequence

from .evaluation import FormulaEvaluator
from .parsing import GREEK_NAMES, FormulaError, Node
from .scope import Scope

# precedence levels
COMPARISON_PRECEDENCE, SUM_PRECEDENCE, PRODUCT_PRECEDENCE, POWER_PRECEDENCE, ATOM_PRECEDENCE = (
    range(5)
)
RELATIONS = {"<": r"\lt", "<=": r"\le", ">": r"\gt", ">=": r"\ge"}
LATEX_TEMPLATES = {
    "abs": r"\left|%s\right|",
    "eye": "I_{%s}",
    "ones": r"\mathbf{1}_{%s}",
    "sigmoid": r"\sigma\left(%s\right)",
    "sqrt": r"\sqrt{%s}",
}


def typeset_formula(scope: Scope, sides: Sequence[Node]) -> str:
    """Return the LaTeX of one expression, or of several that equals signs join."""
    typesetter = _Typesetter(FormulaEvaluator(scope, scope.draw_cases(None)[:1]))
    return " = ".join(map(typesetter.format_node, sides))


def typeset_name(name: str) -> str:
    match = re.fullmatch(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z0-9]+))", name)
    if match:
        return f"{typeset_name(match[1])}_{{{typeset_name(match[2] or match[3])}}}"
    if name in GREEK_NAMES.values():
        return r"\lambda" if name == "lam" else f"\\{name}"
    return name if len(name) == 1 and name != "_" else rf"\mathrm{{{name.replace('_', r'\_')}}}"


class _Typesetter:
    """The notation depends on shapes: `w @ x` is wᵀx, and `*` between arrays is ⊙."""

    def __init__(self, evaluator: FormulaEvaluator) -> None:
        self.evaluator = evaluator

    def format_node(self, node: Node, min_precedence: int = COMPARISON_PRECEDENCE) -> str:
        latex, precedence = self._format_operation(node)
        return latex if precedence >= min_precedence else rf"\left({latex}\right)"

    def _format_operation(self, node: Node) -> tuple[str, int]:
        format_node = self.format_node
        match node.operation, node.operands:
            case "number", _:
                mantissa, _, exponent = f"{node.value:.12g}".partition("e")
                if exponent:
                    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}", PRODUCT_PRECEDENCE
                return mantissa, ATOM_PRECEDENCE
            case "name", _:
                return typeset_name(node.value), ATOM_PRECEDENCE
            case "negative", [operand]:
                return f"-{format_node(operand, PRODUCT_PRECEDENCE)}", SUM_PRECEDENCE
            case (("+" | "-") as sign, [left, right]):
                return (
                    f"{format_node(left, SUM_PRECEDENCE)} {sign} "
                    f"{format_node(right, PRODUCT_PRECEDENCE)}",
                    SUM_PRECEDENCE,
                )
            case relation, [left, right] if relation in RELATIONS:
                sides = (
                    format_node(left, SUM_PRECEDENCE),
                    RELATIONS[relation],
                    format_node(right, SUM_PRECEDENCE),
                )
                return rf"\mathbb{{1}}\left[{' '.join(sides)}\right]", ATOM_PRECEDENCE
            case "/", [left, right]:
                return rf"\frac{{{format_node(left)}}}{{{format_node(right)}}}", PRODUCT_PRECEDENCE
            case "*", [left, right]:
                if self._get_ndim(left) and self._get_ndim(right):
                    left_latex = format_node(
                        left,
                        SUM_PRECEDENCE if self._is_elementwise_product(left) else POWER_PRECEDENCE,
                    )
                    return (
                        rf"{left_latex} \odot {format_node(right, POWER_PRECEDENCE)}",
                        PRODUCT_PRECEDENCE,
                    )
                return self._format_product(left, right)
            case (("@" | "dot"), [left, right]):
                if self._get_ndim(left) == 1 and not self._is_row_vector(left):
                    left = Node("transpose", (left,))
                if self._is_row_vector(right):
                    right = Node("transpose", (right,))
                return self._format_product(left, right)
            case "outer", [left, right]:
                return self._format_product(left, Node("transpose", (right,)))
            case "solve", [left, right]:
                return self._format_product(Node("inv", (left,)), right)
            case "^", [base, exponent]:
                return self._format_power(base, format_node(exponent))
            case (("transpose" | "inv" | "square") as name, [base]):
                exponents = {"transpose": r"\top", "inv": "-1", "square": "2"}
                return self._format_power(base, exponents[name])
            case "index", [base]:
                indices = ",".join(map(_format_index, node.value))
                return f"{{{format_node(base, ATOM_PRECEDENCE)}}}_{{{indices}}}", ATOM_PRECEDENCE
            case "grad", [formula, variable]:
                numerator, name = format_node(formula, ATOM_PRECEDENCE), format_node(variable)
                return rf"\frac{{\partial {numerator}}}{{\partial {name}}}", PRODUCT_PRECEDENCE
            case "norm", [operand] if set(dict(node.options)) <= {"ord"}:
                order = "".join(f"_{{{value}}}" for _, value in node.options)
                return rf"{{\left\|{format_node(operand)}\right\|{order}}}", ATOM_PRECEDENCE
            case name, [operand] if name in LATEX_TEMPLATES:
                return LATEX_TEMPLATES[name] % format_node(operand), ATOM_PRECEDENCE
        options = (rf"\mathrm{{{key}}}{{=}}{value}" for key, value in node.options)
        arguments = ", ".join([*map(format_node, node.operands), *options])
        return rf"\operatorname{{{node.operation}}}\left({arguments}\right)", ATOM_PRECEDENCE

    def _format_power(self, base: Node, exponent: str) -> tuple[str, int]:
        return f"{self.format_node(base, ATOM_PRECEDENCE)}^{{{exponent}}}", POWER_PRECEDENCE

    def _format_product(self, left: Node, right: Node) -> tuple[str, int]:
        is_negated = left.operation == "negative"
        left_latex, right_latex = (
            rf"\left({self.format_node(factor)}\right)"
            if self._is_elementwise_product(factor)
            else self.format_node(
                factor, SUM_PRECEDENCE if factor is left and is_negated else PRODUCT_PRECEDENCE
            )
            for factor in (left, right)
        )
        # Without a dot, 2 * 3 would read as 23, and 2 * (1/2) as a mixed number.
        needs_dot = right_latex[0].isdigit() or right_latex.startswith(r"\frac")
        separator = r" \cdot " if needs_dot else r" \, "
        return (
            left_latex + separator + right_latex,
            SUM_PRECEDENCE if is_negated else PRODUCT_PRECEDENCE,
        )

    def _is_elementwise_product(self, node: Node) -> bool:
        return node.operation == "*" and all(map(self._get_ndim, node.operands))

    def _is_row_vector(self, node: Node) -> bool:
        """Whether `node` is a vector that is typeset as a row."""
        if self._get_ndim(node) != 1:
            return False
        if node.operation in ("@", "dot"):
            return self._get_ndim(node.operands[0]) == 1
        if node.operation in ("negative", "*", "/", "+", "-"):
            vectors = [operand for operand in node.operands if self._get_ndim(operand)]
            return all(map(self._is_row_vector, vectors))
        return node.operation == "transpose"

    def _get_ndim(self, node: Node) -> int:
        """0 if `node` cannot be evaluated, so that an invalid answer is still typeset."""
        try:
            return self.evaluator.evaluate(node)[0].ndim
        except FormulaError:
            return 0


def _format_index(index: int | slice | None) -> str:
    if isinstance(index, slice):
        return ":".join("" if bound is None else str(bound) for bound in (index.start, index.stop))
    return r"\mathrm{None}" if index is None else str(index)
