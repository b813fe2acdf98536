"""Convert typed text to a tree that contains only whitelisted operations."""

import ast
import difflib
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .operations import ALIASES, FUNCTIONS
from .operations import FormulaError as FormulaError

MAX_FORMULA_LENGTH = 500
MAX_DEPTH = 40
MAX_INTEGER_OPTION = 100

GREEK_NAMES = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ε": "epsilon",
    "η": "eta",
    "θ": "theta",
    "λ": "lam",
    "μ": "mu",
    "π": "pi",
    "σ": "sigma",
    "τ": "tau",
    "φ": "phi",
    "Φ": "Phi",
}
CHARACTER_TRANSLATIONS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⊙": "*", "÷": "/", "≤": "<=", "≥": ">="}
    | {"²": "^2", "³": "^3", "ᵀ": ".T", "'": ".T", "’": ".T", "½": "(1/2)", "\xa0": " "}
    | {letter: f" {name} " for letter, name in GREEK_NAMES.items()}
)
REWRITE_RULES = [
    (r"(?<![\w.])(?:np|numpy|scipy|math|ll)\.(?:linalg\.|special\.)?|(?<![\w.])linalg\.", ""),
    (r"\blambda_?\b", "lam"),
    (r"\bnewaxis\b", "None"),
    (r"(?:\^|\*\*)\s*T\b", ".T"),
    (r"\^", "**"),
]
# A number before a name or a parenthesis, as in `2N`. `1/2N` and `x^2y` have two readings.
COEFFICIENT_PATTERN = re.compile(
    r"(?P<ambiguous>(?:/|\*\*)[ +-]*)?(?<![\w.])(?>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"(?= ?[A-Za-z(])"
)
EQUALS_SIGN_OR_BRACKET = re.compile(r"[()\[\]]|(?<![<>!=])==?|←")
LABEL_PATTERN = re.compile(r"\s*(?:[^\W\d]\w*|[d∂]\w+\s*/\s*[d∂]\w+)\s*")
BINARY_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.MatMult: "@",
    ast.Pow: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
PRODUCT_ADVICE = "Write every product with `*` or `@`, as in `2 * X.T @ t`."


@dataclass(frozen=True)
class Node:
    """`operation` is "number", "name", "index", "grad", or a key of `OPERATIONS`."""

    operation: str
    operands: tuple["Node", ...] = ()
    value: Any = None  # the number, the name, or the tuple of indices
    options: tuple[tuple[str, int], ...] = ()  # keyword arguments

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @property
    def names(self) -> set[str]:
        return {node.value for node in self.walk() if node.operation == "name"}

    @property
    def functions(self) -> set[str]:
        return {node.operation for node in self.walk()} & {"grad", *FUNCTIONS}


def split_sides(text: str) -> list[str]:
    """Split `text` at each equals sign outside brackets, and drop a trailing `#` comment."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise FormulaError(
            f"The formula has {len(text):,} characters; the maximum is {MAX_FORMULA_LENGTH}."
        )
    text = text.partition("#")[0]
    sides, start, depth = [], 0, 0
    for match in EQUALS_SIGN_OR_BRACKET.finditer(text):
        depth += (match[0] in "([") - (match[0] in ")]")
        if depth == 0 and match[0] not in ")]":
            sides.append(text[start : match.start()])
            start = match.end()
    sides.append(text[start:])
    return sides[1:] if len(sides) > 1 and not sides[0].strip() else sides


def split_label(text: str) -> tuple[str, list[str]]:
    """Return the label of `g = ...` or `dJ/dw = ...`, or "", and the remaining sides."""
    first_side, *other_sides = split_sides(text)
    return (
        (first_side.strip(), other_sides)
        if other_sides and LABEL_PATTERN.fullmatch(first_side)
        else ("", [first_side, *other_sides])
    )


def parse_formula(text: str) -> Node:
    """Parse one expression, which may follow a label such as `w =`."""
    _, sides = split_label(text)
    if len(sides) > 1:
        raise FormulaError("Give one formula. Only a name may stand to the left of `=`.")
    return parse_expression(sides[0])


def parse_expression(text: str) -> Node:
    source = (
        re.sub(r"σ\s*\(", "sigmoid(", text).replace("⁻¹", "^-1").translate(CHARACTER_TRANSLATIONS)
    )
    for pattern, replacement in REWRITE_RULES:
        source = re.sub(pattern, replacement, source)
    source = " ".join(source.split())
    source = COEFFICIENT_PATTERN.sub(
        lambda match: match[0] + ("" if match["ambiguous"] else "*"), source
    )
    if not source:
        raise FormulaError("A formula is missing.")
    if character := re.search(r"[^\w ()\[\]+\-*/@.,:<>=]", source, re.ASCII):
        advice = {"|": " Use `abs(x)` or `norm(x)`."}.get(character[0], "")
        advice = " Type it as in NumPy, not in LaTeX." if character[0] in "\\{}$" else advice
        raise FormulaError(f"A formula cannot contain the character {character[0]!r}.{advice}")
    for word in re.findall(r"[A-Za-z_]\w*", source):
        if keyword.iskeyword(word) and word not in ("None", "True", "False"):
            raise FormulaError(f"A formula cannot contain the keyword `{word}`.")
    if any(source.count(left) != source.count(right) for left, right in ("()", "[]")):
        raise FormulaError("The opening and closing brackets do not match.")
    try:
        return _convert_node(ast.parse(source, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError):
        raise FormulaError(f"`{text.strip()}` cannot be parsed. {PRODUCT_ADVICE}") from None


def _convert_node(tree: ast.expr, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise FormulaError(f"The formula is nested more than {MAX_DEPTH} levels deep.")

    def create_node(operation: str, *operands: ast.expr, **fields: Any) -> Node:
        return Node(operation, tuple(_convert_node(item, depth + 1) for item in operands), **fields)

    match tree:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if number > 1e300:
                raise FormulaError("A number in the formula exceeds the maximum, 1e300.")
            return Node("number", value=float(number))
        case ast.Name(name):
            return Node("name", value=name)
        case ast.UnaryOp(ast.USub(), operand):
            return create_node("negative", operand)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _convert_node(operand, depth + 1)
        case ast.BinOp(left, operator, right) if type(operator) in BINARY_OPERATORS:
            return create_node(BINARY_OPERATORS[type(operator)], left, right)
        case ast.Compare(left, [comparison], [right]) if type(comparison) in BINARY_OPERATORS:
            return create_node(BINARY_OPERATORS[type(comparison)], left, right)
        case ast.Attribute(operand, "T"):
            return create_node("transpose", operand)
        case ast.Subscript(ast.Attribute(operand, "shape"), axis):
            return create_node("len", operand, options=(("axis", _parse_integer(axis)),))
        case ast.Subscript(operand, index):
            indices = index.elts if isinstance(index, ast.Tuple) else [index]
            return create_node("index", operand, value=tuple(map(_parse_index, indices)))
        case ast.Call(ast.Name("grad"), arguments, keywords):
            if keywords or len(arguments) != 2 or not isinstance(arguments[1], ast.Name):
                raise FormulaError("`grad` takes a formula and a name, as in `grad(cost, w)`.")
            return create_node("grad", *arguments)
        case ast.Call(ast.Name(name), arguments, keywords):
            name, arguments, options = _bind_arguments(name, arguments, keywords)
            return create_node(name, *arguments, options=options)
        case ast.Call(ast.Attribute(operand, name), arguments, keywords) if name != "T":
            name, arguments, options = _bind_arguments(name, [operand, *arguments], keywords)
            return create_node(name, *arguments, options=options)
        case ast.Call():
            raise FormulaError(f"An operator is missing before a parenthesis. {PRODUCT_ADVICE}")
        case ast.Tuple():
            raise FormulaError("A comma separates only arguments. Write decimals as in `0.5`.")
    raise FormulaError(f"A formula cannot contain `{ast.unparse(tree)}`.")


def _bind_arguments(
    spelling: str, arguments: list[ast.expr], keywords: list[ast.keyword]
) -> tuple[str, list[ast.expr], tuple[tuple[str, int], ...]]:
    """Return the function's standard name, its operands and its integer options."""
    name = ALIASES.get(spelling, spelling)
    if name not in FUNCTIONS:
        matches = difflib.get_close_matches(name, ["grad", *FUNCTIONS], 1, 0.7)
        advice = f"For a product, write `{name} * (...)`. The functions are {', '.join(FUNCTIONS)}."
        advice = f"Did you mean `{matches[0]}`?" if matches else advice
        raise FormulaError(f"`{name}` is not a known function. {advice}")
    count, known_keywords = FUNCTIONS[name].argument_count, FUNCTIONS[name].keywords
    if not count <= len(arguments) <= count + bool(known_keywords):
        raise FormulaError(f"`{spelling}` takes {count} argument(s), but has {len(arguments)}.")
    options = dict(zip(known_keywords, arguments[count:]))
    for entry in keywords:
        if entry.arg is None or entry.arg not in known_keywords:
            raise FormulaError(f"`{spelling}` has no parameter `{entry.arg or '**'}`.")
        options[entry.arg] = entry.value
    return name, arguments[:count], tuple((key, _parse_integer(options[key])) for key in options)


def _parse_integer(tree: ast.expr) -> int:
    match tree:
        case ast.Constant(int(number)) if number <= MAX_INTEGER_OPTION:
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
            return -_parse_integer(operand)
    raise FormulaError("An index or an axis must be a small integer, such as 0 or -1.")


def _parse_index(tree: ast.expr) -> int | slice | None:
    match tree:
        case ast.Constant(None):
            return None
        case ast.Slice(lower, upper, None):
            return slice(*(bound and _parse_integer(bound) for bound in (lower, upper)))
    return int(_parse_integer(tree))
