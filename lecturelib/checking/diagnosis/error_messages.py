"""Explain an exception. Advice that the exception does not prove is worded as a question."""

import ast
import difflib
import re
import sys
from collections.abc import Sequence

import numpy as np

from ..outcomes import Outcome

NOT_IMPLEMENTED_ERROR = "NotImplementedError"
MATMUL_ADVICE = (
    "The inner sizes of a matrix product must agree: print the shape of each side, and check their "
    "order and transposes."
)
PRECEDENCE_ADVICE = (
    "`&` and `|` take Booleans, and bind more tightly than a comparison. Is each side a "
    "comparison, with parentheses around each?"
)
POWER_ADVICE = "`^` is the exclusive or of integers or Booleans. Do you mean the power, `**`?"
# The first key that occurs in the exception's message is used, so specific keys come first.
ADVICE_BY_MESSAGE = {
    "keyword argument 'dim'": "`dim` is PyTorch's name. NumPy's is `axis`.",
    "keyword argument 'keepdim'": "`keepdim` is PyTorch's name. NumPy's is `keepdims`.",
    "No module named": "That package is not available here. NumPy is enough for this exercise.",
    "Expected 2D array": "scikit-learn takes inputs of shape (N, D). `x[:, None]` makes a column.",
    "boolean subtract": "Booleans cannot be subtracted: compare them with `!=`, or convert them.",
    "negative integer powers": "An integer array cannot take a negative power. Convert to float.",
    "for array of dimension": "The array has no such axis: a vector has axis 0 alone.",
    "interpreted as an integer": "A count or a size must be one integer: not the result of `/`, "
    "and not a list or an array, whose size is `len(...)`.",
    "'tuple' object is not callable": "Index a tuple, such as `X.shape`, with square brackets.",
    "'int' object is not iterable": "A whole number stands where several values belong. To repeat "
    "something n times, loop over `range(n)`.",
    "list assignment index": "A list does not grow by assignment: use `append`.",
    "'Formula'": "That argument is a function: call it, with parentheses, to get a value.",
    "must match exactly": "The arrays that are joined differ in length: print each shape. `X[0]` "
    "is a row, and `X[:, 0]` a column.",
    "boolean index did not match": "A mask must be as long as the axis that it selects from.",
    "too many indices": "The array has fewer axes than you index: print its shape.",
    "index to scalar": "One number stands where an array belongs. Is a single entry passed to a "
    "function that takes the whole array?",
    "must be square": "`solve` and `inv` take a square matrix. `np.linalg.lstsq` takes any.",
    "Singular matrix": "The matrix has no inverse. Is it the one that you meant? If so, "
    "`np.linalg.lstsq` accepts a singular matrix.",
    "'ellipsis'": "A `...` still stands where a value belongs.",
    "matmul": MATMUL_ADVICE,
    "not aligned": MATMUL_ADVICE,
    "core dimension": "The sizes of the two arguments do not fit: print the shape of each.",
    "broadcast": "The shapes do not fit entry by entry: print each one. Is a transpose, a "
    "`[:, None]` or an axis missing, or is there a `*` where `@` belongs?",
    "builtin_function_or_method": "A method needs parentheses to be called, as in `a.mean()`.",
    "NoneType": "Something there is None. Is a value not filled in yet, or does it come from a "
    "function that returns nothing, as `shuffle`, `sort` and `append` do?",
    "bitwise_xor": POWER_ADVICE,
    "for ^": POWER_ADVICE,
    "bitwise_and": PRECEDENCE_ADVICE,
    "bitwise_or": PRECEDENCE_ADVICE,
    "converted to Python scalars": "`math`'s functions, `float` and `int` take one number. For an "
    "array, use NumPy's functions.",
    "Cannot cast ufunc": "An array of integers cannot hold fractions. Create it with floats.",
    "with a sequence": "Is a whole array put where one number belongs?",
    "same number of dimensions": "Arrays that are joined need equally many axes. `np.column_stack` "
    "takes vectors as columns.",
    "values to unpack": "The number of names before the `=` differs from the number of values.",
    "valid indices": "An index must be an integer. (`/` never gives one.)",
    "used as indices": "An array that is used as an index must hold integers or booleans.",
    "'list' object is not callable": "A list is indexed with square brackets.",
    "'list'": "Is a Python list used as if it were an array? `np.array` converts one.",
    "'tuple'": "Something there is a tuple. Does a call return more values than you expect?",
    "is not callable": "Is a `*` missing before a parenthesis, or are parentheses used to index?",
    "as a data type": "A shape is one argument, with its own parentheses: `np.zeros((N, D))`.",
    "truth value of an array": "`if`, `and`, `or`, `max`, `min` and `a < b < c` take single "
    "values. For arrays there are `np.where`, `&`, `|`, `np.maximum` and `np.minimum`.",
    "positional argument": "Compare the call with its `def` line. A method takes `self` first.",
    "out of bounds": "An index runs past the end: check which size the loop or slice uses.",
    "index out of range": "An index runs past the end: check which size the loop uses.",
    "cannot access local variable": "It is read before any line of the function has set it.",
}


# Names from PyTorch, MATLAB, R, pandas and older versions of NumPy, with NumPy's equivalents.
FOREIGN_NAMES = {
    "unsqueeze": "a[:, None]", "clamp": "np.clip", "cat": "np.concatenate", "mm": "a @ b",
    "t": "a.T", "numel": "a.size", "length": "len(a)", "ln": "np.log", "inv": "np.linalg.inv",
    "pinv": "np.linalg.pinv", "norm": "np.linalg.norm", "solve": "np.linalg.solve",
    "float": "float", "int": "int", "asscalar": "a.item()", "trapz": "np.trapezoid",
    "Inf": "np.inf", "NaN": "np.nan", "product": "np.prod", "row_stack": "np.vstack",
    "isna": "np.isnan", "median": "np.median", "abs": "np.abs", "ptp": "np.ptp",
}  # fmt: skip
TYPE_BY_NAME = {"numpy.ndarray": np.ndarray, "list": list, "tuple": tuple, "dict": dict}
UNDEFINED_NAME = re.compile(r"name '(\w+)' is not defined")
MISSING_ATTRIBUTE = re.compile(r"(?:module )?'([\w.]+)' (?:object )?has no attribute '(\w+)'")


def explain_error(outcome: Outcome, known_names: Sequence[str] = ()) -> str:
    """The exception with advice. `known_names` are candidates for a misspelled name."""
    if outcome.error == NOT_IMPLEMENTED_ERROR:
        location = _describe_location(outcome)
        return f"Part of your answer is not written yet. {location} is reached on the input below."
    if match := UNDEFINED_NAME.match(outcome.message):
        advice = _advise_on_name(match[1], outcome.line, known_names)
    elif "truth value of an array" in outcome.message and _lacks_parentheses(outcome.line):
        advice = PRECEDENCE_ADVICE
    else:
        matches = (
            text for fragment, text in ADVICE_BY_MESSAGE.items() if fragment in outcome.message
        )
        advice = _advise_on_attribute(outcome.message) or next(matches, "")
    return f"{describe_error(outcome)} {advice}".strip()


def describe_error(outcome: Outcome) -> str:
    message = outcome.message.strip().partition("\n")[0].rstrip(".")
    return f"{_describe_location(outcome)} raised {outcome.error}: {message}."


def is_naming_error(outcome: Outcome) -> bool:
    """Whether the exception is about an undefined or misspelled name, and so explains itself."""
    return bool(UNDEFINED_NAME.match(outcome.message) or _advise_on_attribute(outcome.message))


def _describe_location(outcome: Outcome) -> str:
    return f"The line `{outcome.line}`" if outcome.line else "Your code"


def _lacks_parentheses(line: str) -> bool:
    """Python parses `a > 1 & b < 2` as the chain `a > (1 & b) < 2`."""
    try:
        tree = ast.parse(f"{line} pass" if line.endswith(":") else line)
    except SyntaxError:  # the line is part of a longer statement
        return False
    return any(
        isinstance(middle_operand, ast.BinOp)
        and isinstance(middle_operand.op, ast.BitAnd | ast.BitOr)
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        for middle_operand in node.comparators[:-1]
    )


def _advise_on_attribute(message: str) -> str:
    if (match := MISSING_ATTRIBUTE.match(message)) is None:
        return ""
    owner_name, name = match.groups()
    if owner_name in ("numpy", "numpy.ndarray") and name in FOREIGN_NAMES:
        return f"With NumPy, write `{FOREIGN_NAMES[name]}`."
    owner = (
        sys.modules.get(owner_name)
        if message.startswith("module")
        else TYPE_BY_NAME.get(owner_name)
    )
    if owner is None or (owner_name in TYPE_BY_NAME and hasattr(np.ndarray, name)):
        return ""
    similar_name = _find_close_name(
        name, [other_name for other_name in dir(owner) if other_name[0] != "_"], 0.75
    )
    return f"Did you mean `{similar_name}`?" if similar_name else ""


def _advise_on_name(name: str, line: str, known_names: Sequence[str]) -> str:
    if re.search(rf"(?<![\w.]){name}\(", line):
        advice = f"This notebook has no function `{name}` so far."
        if name in np.__all__ or name in FOREIGN_NAMES:
            return f"{advice} With NumPy, write `{FOREIGN_NAMES.get(name, f'np.{name}')}`."
        return (
            f"{advice} Notebooks do not share their functions: if it is from another one, copy it "
            "into this one. Otherwise check the spelling, and run the cell that defines it."
        )
    if not known_names:
        return "Check the spelling, and run the cell that defines or imports it."
    similar_name = _find_close_name(name, known_names, 0.6)
    question = f" Did you mean `{similar_name}`?" if similar_name else ""
    return f"`{name}` is not an argument, and no line of the function sets or imports it.{question}"


def _find_close_name(name: str, candidates: Sequence[str], min_similarity: float) -> str | None:
    by_lowercase = {candidate.lower(): candidate for candidate in candidates}
    anagrams = [
        other_name for other_name in by_lowercase if sorted(other_name) == sorted(name.lower())
    ]
    matches = anagrams or difflib.get_close_matches(name.lower(), by_lowercase, 1, min_similarity)
    return by_lowercase[matches[0]] if matches else None
