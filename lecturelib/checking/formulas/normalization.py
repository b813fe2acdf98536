"""Identify formulas that differ only in the order of operands, or by `+ 0`, `* 1` or `^ 1`."""

from collections.abc import Iterator

from .parsing import Node

ONE_NODE = Node("number", value=1.0)
# For each commutative operator: the operator that inverts an operand, and the identity element.
COMMUTATIVE_OPERATORS = {"+": ("-", Node("number", value=0.0)), "*": ("/", ONE_NODE)}


def normalize_formula(formula: Node) -> Node:
    """Return a key for comparisons; it cannot be evaluated. Nothing is expanded or canceled."""
    if formula.operation == "^" and formula.operands[1] == ONE_NODE:
        return normalize_formula(formula.operands[0])
    operator = {"-": "+", "negative": "+", "/": "*"}.get(formula.operation, formula.operation)
    if operator not in COMMUTATIVE_OPERATORS:
        operands = tuple(map(normalize_formula, formula.operands))
        return Node(operator, operands, formula.value, formula.options)
    inverse, identity = COMMUTATIVE_OPERATORS[operator]
    terms = [
        Node(inverse, (term,)) if is_inverted else term
        for operand, is_inverted in _flatten_operands(formula, operator, False)
        if (term := normalize_formula(operand)) != identity
    ]
    if len(terms) < 2:
        return terms[0] if terms else identity
    return Node(operator, tuple(sorted(terms, key=repr)))


def _flatten_operands(node: Node, operator: str, is_inverted: bool) -> Iterator[tuple[Node, bool]]:
    """Yield the terms of a sum or the factors of a product, and whether each is inverted."""
    inverse, _ = COMMUTATIVE_OPERATORS[operator]
    if node.operation == "negative" and operator == "+":
        yield from _flatten_operands(node.operands[0], operator, not is_inverted)
    elif node.operation in (operator, inverse):
        left, right = node.operands
        yield from _flatten_operands(left, operator, is_inverted)
        yield from _flatten_operands(right, operator, is_inverted != (node.operation == inverse))
    else:
        yield node, is_inverted
