"""Small edits to a function's syntax tree. Each kind of edit undoes a common kind of error."""

import ast
import builtins
import copy
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

from .loop_edits import isolate_iterations
from .syntax import (
    OPERATOR_SYMBOLS,
    convert_generator,
    describe_operation,
    get_function_name,
    list_operands,
    make_assignment,
    parse_expression,
    quote_node,
    replace_fields,
    wrap_node,
)

Edit = tuple[Any, str]  # the replacement node, and the advice for the student


class Names(list[str]):
    """The variables that are defined at some line. `indices` are those used as subscripts."""

    indices: Sequence[str] = ()


EditKind = Callable[[ast.AST, Names], Iterator[Edit]]


OPERATORS = {symbol: kind for kind, symbol in OPERATOR_SYMBOLS.items()}
OPERATOR_REPLACEMENTS = {
    "+": "- *", "-": "+", "*": "/ @ + **", "/": "* //", "@": "*", "//": "/", "^": "**", "**": "*",
    "&": "|", "|": "&", "and": "or", "or": "and", "==": "!=", "!=": "==",
    "<": "<= >", "<=": "< >=", ">": ">= <", ">=": "> <=",
}  # fmt: skip
FUNCTION_REPLACEMENTS = {
    "sum": "mean", "mean": "sum median", "max": "min maximum argmax", "min": "max minimum argmin",
    "argmax": "argmin max", "argmin": "argmax min", "maximum": "minimum", "minimum": "maximum",
    "std": "var", "var": "std", "sin": "cos", "cos": "sin", "floor": "ceil", "ceil": "floor",
    "log10": "log", "log2": "log", "exp": "log", "any": "all", "all": "any", "len": "sum",
    "sort": "argsort", "argsort": "sort", "dot": "outer",
    "ln": "log", "average": "sum", "nanmax": "nanmin", "cumsum": "sum", "square": "abs sqrt",
    "abs": "square", "sqrt": "square", "hstack": "vstack column_stack", "vstack": "column_stack",
    "median": "nanmedian", "log1p": "log", "round": "floor ceil", "tanh": "exp", "inv": "pinv",
    "unique": "sort", "quantile": "percentile", "percentile": "quantile", "nanmean": "nanmedian",
    "sigmoid": "exp",
}  # fmt: skip
INDEX_REPLACEMENTS = {
    "0": ["1", "-1"], "1": ["0"], "-1": ["0"], "1:": [":-1"], ":-1": ["1:"],
    "(:, None)": ["None, :"], "(None, :)": [":, None"],
}  # fmt: skip
FILL_REPLACEMENTS = {"zeros": "ones", "ones": "zeros"}
IN_PLACE_METHODS = ("append", "extend", "shuffle", "sort")
REDUCTIONS = {"sum", "mean", "max", "min", "argmax", "argmin", "std", "var", "norm", "cumsum"}
KEYWORD_ADDITIONS = {
    "vander": "increasing=True", "searchsorted": "side='right'", "digitize": "right=True",
    "std": "ddof=0", "var": "ddof=0", "cov": "bias=True", "fit": "bias=False",
    "linprog": "bounds=(None, None)", "bincount": "minlength=2",
}  # fmt: skip
CLAMP_FUNCTIONS = ("max", "min", "maximum", "minimum")
MAX_MOVE_DISTANCE = 3  # statements
WRAPPER_TEMPLATES = {
    "_.T": "needs transposing",
    "_[:, None]": "needs to be a column",
    "_ ** 2": "should be squared",
    "np.sqrt(_)": "needs a square root",
    "np.abs(_)": "needs an absolute value",
    "np.log(_)": "needs a logarithm",
    "np.exp(_)": "needs an exponential",
    "np.sign(_)": "should count by its sign alone",
    "np.sum(_)": "needs adding up",
    "np.mean(_)": "needs averaging",
    "np.ravel(_)": "needs flattening",
    "np.array(_)": "needs to be an array",
    "np.float64(_)": "needs converting to floats",
    "_[::-1]": "needs reversing",
    "_[0]": "holds several values, of which only the first is needed",
}


def change_operator(node: ast.AST, names: Names) -> Iterator[Edit]:
    is_single_comparison = isinstance(node, ast.Compare) and len(node.ops) == 1
    current_operator = vars(node)["ops"][0] if is_single_comparison else getattr(node, "op", None)
    symbol = OPERATOR_SYMBOLS.get(type(current_operator), "")
    has_operand_one = getattr(getattr(node, "right", None), "value", None) == 1
    for replacement in OPERATOR_REPLACEMENTS.get(symbol, "").split():
        if has_operand_one and replacement in ("*", "/"):  # equivalent to removing the operation
            continue
        operator = OPERATORS[replacement]()
        changed_node = (
            replace_fields(node, ops=[operator])
            if is_single_comparison
            else replace_fields(node, op=operator)
        )
        yield changed_node, f"the `{symbol}` in {quote_node(node)} is the wrong operator"
    if isinstance(node, ast.BinOp) and symbol in ("-", "/", "@"):
        swapped_node = replace_fields(node, left=node.right, right=node.left)
        yield swapped_node, f"the two sides of {quote_node(node)} are in the wrong order"
    if isinstance(node, ast.BinOp) and symbol == "/" and "@" in quote_node(node.right):
        solve_call = replace_fields(
            parse_expression("np.linalg.solve()"), args=[node.right, node.left]
        )
        yield solve_call, "`/` divides entry by entry: to undo a matrix, use `np.linalg.solve`"
    if symbol == "**" and ast.unparse(node.right) == "2":  # type: ignore[attr-defined]
        advice = f"{quote_node(node)} is a square, where an absolute value belongs"
        yield wrap_node("np.abs(_)", node.left), advice  # type: ignore[attr-defined]
    if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]).endswith("nan"):
        test = wrap_node("np.isnan(_)", node.left)
        is_equal = isinstance(node.ops[0], ast.Eq | ast.Is)
        advice = "a comparison cannot find NaN, which equals nothing: use `np.isnan`"
        yield test if is_equal else wrap_node("~_", test), advice
    # The other operator is tried first: a condition can be redundant on the cases by coincidence.
    for kept_operand in node.values if isinstance(node, ast.BoolOp) else []:
        yield (
            kept_operand,
            f"{quote_node(node)} has an extra condition: keep only {quote_node(kept_operand)}",
        )
    if symbol in ("&", "|") and isinstance(node, ast.BinOp):
        for operand, replace_operand in list_operands(node):
            yield (
                operand,
                f"{quote_node(node)} has an extra condition: keep only {quote_node(operand)}",
            )
            if not isinstance(operand, ast.Compare):
                advice = f"{quote_node(operand)} in {quote_node(node)} should be its opposite"
                yield replace_operand(wrap_node("np.logical_not(_)", operand)), advice
    if symbol == "**" and ast.unparse(node.right) == "-1":  # type: ignore[attr-defined]
        advice = "`** -1` inverts each entry, not the matrix"
        yield wrap_node("np.linalg.inv(_)", node.left), advice  # type: ignore[attr-defined]


def swap_operands(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.Tuple | ast.List) and len(node.elts) == 2:
        advice = f"the two in {quote_node(node)} are in the wrong order"
        yield replace_fields(node, elts=node.elts[::-1]), advice
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value:
        name_counts = Counter(getattr(item, "id", "") for item in ast.walk(node.value))
        for a, b in combinations([name for name in names if name_counts[name] == 1], 2):
            swapped_node = copy.deepcopy(node.value)
            for item in ast.walk(swapped_node):
                if isinstance(item, ast.Name):
                    item.id = {a: b, b: a}.get(item.id, item.id)
            yield (
                replace_fields(node, value=swapped_node),
                f"`{a}` and `{b}` are in each other's places",
            )


def change_function(node: ast.AST, names: Names) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    name = get_function_name(node)
    for replacement in FUNCTION_REPLACEMENTS.get(name, "").split():
        new_node, args = replace_fields(node.func, attr=replacement), node.args
        if isinstance(node.func, ast.Name) or name == "sigmoid":  # which is not NumPy's
            new_node = parse_expression(
                replacement if hasattr(builtins, replacement) else f"np.{replacement}"
            )
            args = [convert_generator(item) for item in args]
        yield (
            replace_fields(node, func=new_node, args=args),
            f"`{name}` stands where `{replacement}` belongs",
        )
    if name in REDUCTIONS:
        other_keywords = [item for item in node.keywords if item.arg not in ("axis", "keepdims")]
        for options in ("", "axis=0", "axis=1", "axis=1, keepdims=True"):
            keywords = parse_expression(f"f({options})").keywords
            yield (
                replace_fields(node, keywords=other_keywords + keywords),
                f"check the axis of {quote_node(node)}",
            )
    if name in ("array", "zeros_like", "empty_like", "full", "copy"):
        floats = parse_expression("_.astype(float)")
        advice = f"{quote_node(node)} can hold integers only, where floats are needed"
        yield replace_fields(floats, func=replace_fields(floats.func, value=node)), advice
    for item in names if name in ("argmin", "argmax") else []:
        advice = f"`{name}` gives a position: look it up in `{item}`"
        yield replace_fields(parse_expression(f"{item}[0]"), slice=node), advice
    if len(node.args) == 2:
        yield (
            replace_fields(node, args=node.args[::-1]),
            f"the arguments of `{name}` are in the wrong order",
        )


def list_function_replacements(name: str) -> Iterator[tuple[str, str]]:
    """(source of a function to call in place of the NumPy function `name`, advice)."""
    yield "lambda value, *args, **kwargs: value", f"`{name}` should not be there"
    for replacement in FUNCTION_REPLACEMENTS.get(name.removeprefix("np."), "").split():
        yield f"np.{replacement}", f"`{name}` stands where `np.{replacement}` belongs"


def change_keyword(node: ast.AST, names: Names) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    name = get_function_name(node)
    for keyword in node.keywords:
        other_keywords = [
            other_keyword for other_keyword in node.keywords if other_keyword is not keyword
        ]
        advice = f"`{ast.unparse(keyword)}` should not be passed to `{name}`"
        yield replace_fields(node, keywords=other_keywords), advice
    if added_keyword := KEYWORD_ADDITIONS.get(name):
        keywords = [*node.keywords, *parse_expression(f"f({added_keyword})").keywords]
        yield replace_fields(node, keywords=keywords), f"`{name}` needs `{added_keyword}`"


def change_sign(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield node.operand, f"{quote_node(node)} has the wrong sign"
    elif _is_value(node, names):
        yield wrap_node("-_", node), f"{quote_node(node)} has the wrong sign"


def change_index(node: ast.AST, names: Names) -> Iterator[Edit]:
    """Exchange rows and columns, or the two ends of an array."""
    if isinstance(node, ast.Call) and get_function_name(node) == "len" and node.args:
        for name in dict.fromkeys([ast.unparse(node.args[0]), *names[:1]]):
            advice = f"{quote_node(node)} stands where the number of columns of `{name}` belongs"
            yield parse_expression(f"({name}).shape[1]"), advice
    if isinstance(node, ast.Subscript) and (index := ast.unparse(node.slice)) in INDEX_REPLACEMENTS:
        for replacement in INDEX_REPLACEMENTS[index]:
            changed_node = replace_fields(node, slice=parse_expression(f"_[{replacement}]").slice)
            yield changed_node, f"the index in {quote_node(node)} is wrong"
    if isinstance(node, ast.Subscript) and ast.unparse(node.slice) == ":":
        for name in (item for item in names.indices if item in names):
            changed_node = replace_fields(node, slice=parse_expression(name))
            yield changed_node, f"{quote_node(node)} selects every entry: index it with `{name}`"
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.Constant):
        column = replace_fields(
            node, slice=parse_expression(f"_[:, {ast.unparse(node.slice)}]").slice
        )
        if isinstance(node.value, ast.Name):
            yield column, f"{quote_node(node)} is a row, where a column belongs"
    if (
        isinstance(node, ast.Call)
        and get_function_name(node) in ("range", "arange")
        and len(node.args) == 1
    ):
        from_one = [ast.Constant(1), wrap_node("_ + 1", node.args[0])]
        yield (
            replace_fields(node, args=from_one),
            f"{quote_node(node)} counts from 0, and should count from 1",
        )


def copy_alias(node: ast.AST, names: Names) -> Iterator[Edit]:
    if get_function_name(node) == "append" and isinstance(node, ast.Call) and len(node.args) == 1:
        advice = f"it stores {quote_node(node.args[0])} itself, which changes later: store a copy"
        copy_call = wrap_node("__import__('copy').deepcopy(_)", node.args[0])
        yield replace_fields(node, args=[copy_call]), advice
    if isinstance(node, ast.Assign) and isinstance(source := node.value, ast.Name):
        advice = f"it does not copy `{source.id}`: the two names share one array"
        yield replace_fields(node, value=wrap_node("np.copy(_)", source)), advice


def regroup_operations(node: ast.AST, names: Names) -> Iterator[Edit]:
    """Exchange an operation with the one nested directly inside it."""
    outer_operands = list_operands(node)
    for operand, replace_operand in outer_operands:
        for inner_operand, replace_inner in list_operands(operand):
            parts = " and ".join(
                dict.fromkeys(describe_operation(item) for item in (node, operand))
            )
            are_operators = isinstance(node, ast.BinOp) and isinstance(operand, ast.BinOp)
            fault = "parentheses" if are_operators else "steps"
            problem = "misplaced" if are_operators else "in the wrong order"
            advice = f"the {fault} in {quote_node(node)} are {problem}: "
            advice += f"check what {parts} should apply to"
            yield replace_inner(replace_operand(inner_operand)), advice


def change_number(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and type(number := node.value) in (int, float):
        assert isinstance(number, int | float)
        if abs(number - math.pi) < 0.01:
            yield parse_expression("np.pi"), f"{number} is not exact enough: use `np.pi`"
        if number in (180, 360):
            yield ast.Constant(math.radians(number)), f"{number} is in degrees: NumPy uses radians"
        nearby_numbers = [number + 1, number - 1, number * 2, number / 2 if number else 0.5, 0, 1]
        for replacement in dict.fromkeys(item for item in nearby_numbers if item != number):
            yield ast.Constant(replacement), f"the number {number} is wrong"


def add_subscript(node: ast.AST, names: Names) -> Iterator[Edit]:
    """Index an array of which only one entry or row should be used."""
    if isinstance(node, ast.Name) and _is_value(node, names) and node.id not in names.indices:
        for index in (item for item in names.indices if item in names):
            advice = f"in one place, all of `{node.id}` stands where `{node.id}[{index}]` belongs"
            yield parse_expression(f"{node.id}[{index}]"), advice


def substitute_value(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        for name in names:
            yield parse_expression(name), f"the number {node.value!r} stands where `{name}` belongs"
    elif (
        isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Load)
        and node.id not in ("np", "ll")
    ):
        for name in names:
            if name != node.id:
                yield (
                    parse_expression(name),
                    f"in one place, `{node.id}` stands where `{name}` belongs",
                )
    elif isinstance(node, ast.Call) and (fill := get_function_name(node)) in FILL_REPLACEMENTS:
        new_node = replace_fields(node, func=parse_expression(f"np.{FILL_REPLACEMENTS[fill]}"))
        yield new_node, f"`{fill}` stands where `{FILL_REPLACEMENTS[fill]}` belongs"
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        for name in names:
            yield parse_expression(name), f"{quote_node(node)} stands where `{name}` belongs"
    if (
        isinstance(node, ast.Call)
        and get_function_name(node) in ("range", "arange", "linspace")
        and node.args
    ):
        for change in ("_ + 1", "_ - 1"):
            arguments = [*node.args[:-1], wrap_node(change, node.args[-1])]
            yield replace_fields(node, args=arguments), f"{quote_node(node)} is off by one"


def remove_operation(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr):  # see `change_operator`
        return
    for operand, _ in list_operands(node):
        operation_text = describe_operation(node)
        if isinstance(node, ast.BinOp) and operand is node.left:
            source = quote_node(node.right).strip("`")
            source = f"({source})" if isinstance(node.right, ast.BinOp | ast.Compare) else source
            operation_text = f"`{OPERATOR_SYMBOLS.get(type(node.op), '')} {source}`"
        elif isinstance(node, ast.BinOp):
            operation_text = (
                f"`{quote_node(node.left).strip('`')} {OPERATOR_SYMBOLS.get(type(node.op), '')}`"
            )
        yield operand, f"{operation_text} in {quote_node(node)} should not be there"
        if isinstance(node, ast.BinOp) and isinstance(operand, ast.BinOp):
            for inner_operand, _ in list_operands(operand):  # two factors or terms at once
                if not isinstance(inner_operand, ast.Constant):
                    yield (
                        inner_operand,
                        f"{quote_node(node)} has extra operations: keep only "
                        f"{quote_node(inner_operand)}",
                    )
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value, f"{quote_node(node)} should not be transposed"
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        yield node.value, f"{quote_node(node)} should not be sliced"
    if (
        isinstance(node, ast.Call)
        and get_function_name(node) in CLAMP_FUNCTIONS
        and len(node.args) == 2
    ):
        yield node.args[1], f"{describe_operation(node)} in {quote_node(node)} should not be there"


def delete_statement(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue):
        subject = quote_node(node) if hasattr(node, "is_part_of_line") else "this line"
        yield ast.Pass(), f"{subject} should not be there"


def change_statement(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.AugAssign):
        yield (
            ast.Assign([node.target], node.value),
            "it builds on the old value; it should replace it",
        )
    elif isinstance(node, ast.Assign) and len(node.targets) == 1:
        for operator in (ast.Add(), ast.Sub()):
            if isinstance(target := node.targets[0], ast.Name | ast.Subscript):
                yield (
                    ast.AugAssign(target, operator, node.value),
                    "it overwrites what it should build on",
                )
    yield from delete_statement(node, names)
    if isinstance(node, ast.Break):
        yield ast.Continue(), "`break` ends the whole loop: skip one iteration with `continue`"
    if isinstance(node, ast.Continue):
        yield ast.Break(), "`continue` skips only one iteration: end the loop with `break`"
    if isinstance(node, ast.If | ast.IfExp):
        test = wrap_node("not _", node.test)
        yield replace_fields(node, test=test), f"the condition {quote_node(node.test)} is reversed"
    if isinstance(node, ast.If):
        advice = "this special case should not be there"
        yield replace_fields(node, test=ast.Constant(False)), advice
        advice = "the loop should end when this test is met: a `break` is missing"
        yield replace_fields(node, body=[*node.body, ast.Break()]), advice
    if isinstance(node, ast.Expr) and isinstance(comparison := node.value, ast.Compare):
        target = replace_fields(comparison.left, ctx=ast.Store())
        yield ast.Assign([target], comparison.comparators[0]), "`==` compares: assign with `=`"
    if isinstance(node, ast.Assign) and get_function_name(node.value) in IN_PLACE_METHODS:
        method = get_function_name(node.value)
        advice = f"`{method}` works in place and returns None: do not store its result"
        yield ast.Expr(node.value), advice
    if isinstance(node, ast.Expr) and get_function_name(node.value) not in (
        *IN_PLACE_METHODS,
        "print",
    ):
        for name in dict.fromkeys(getattr(item, "id", "") for item in ast.walk(node)):
            if name in names:
                advice = f"it computes a value and throws it away: store it in `{name}`"
                yield make_assignment(name, node.value), advice
    if isinstance(node, ast.If) and isinstance(node.test, ast.Compare):
        for variable, replacement in permutations([node.test.left, node.test.comparators[0]]):
            if isinstance(variable, ast.Name):
                advice = f"`{variable.id}` is not updated when this test is met"
                yield (
                    replace_fields(
                        node, body=[*node.body, make_assignment(variable.id, replacement)]
                    ),
                    advice,
                )


def add_operation(node: ast.AST, names: Names) -> Iterator[Edit]:
    if _is_value(node, names):
        for wrapper, problem in WRAPPER_TEMPLATES.items():
            yield wrap_node(wrapper, node), f"{quote_node(node)} {problem}"
    if isinstance(node, ast.BinOp | ast.Call):
        yield (
            replace_fields(parse_expression("1 - _"), right=node),
            f"{quote_node(node)} should be taken from 1",
        )


def add_term(node: ast.AST, names: Names) -> Iterator[Edit]:
    if isinstance(node, ast.Name) and _is_value(node, names):
        for term in ("+ 1", "- 1", "+ 0.5", "* 2"):
            kind = "factor" if term[0] == "*" else "term"
            yield wrap_node(f"_ {term}", node), f"in one place, `{node.id}` lacks a constant {kind}"
    if not isinstance(node, ast.BinOp | ast.Call):
        return
    constants = ["* 2", "/ 2", "+ 1", "- 1", "+ 0.5", "* np.pi", "* (2 * np.pi)"]
    terms = [(f"{symbol} {name}", f"`{name}`") for name in names for symbol in "+-*/"]
    terms += [(term, f"a constant {'term' if term[0] in '+-' else 'factor'}") for term in constants]
    for name in names[:1]:
        count = f"the length of `{name}`"
        terms += [(f"/ len({name})", f"a division by {count}"), (f"* len({name})", count)]
    for term, description in terms:
        yield wrap_node(f"_ {term}", node), f"{description} is missing from {quote_node(node)}"


def move_statement(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt, str]]:
    """(the block with one statement moved, that statement, advice)."""
    for index, statement in enumerate(block):
        preceding_statements, following_statements = block[:index], block[index + 1 :]
        if isinstance(statement, ast.For | ast.While | ast.If):
            yield from _move_across_header(preceding_statements, statement, following_statements)
        for distance in range(1, min(len(following_statements), MAX_MOVE_DISTANCE) + 1):
            if not any(
                isinstance(following_statement, ast.Return)
                for following_statement in following_statements[:distance]
            ):
                reordered_block = [
                    *preceding_statements,
                    *following_statements[:distance],
                    statement,
                    *following_statements[distance:],
                ]
                yield reordered_block, statement, "it comes too early: check the order"
        for distance in range(2, min(index, MAX_MOVE_DISTANCE) + 1):
            if not isinstance(statement, ast.Return):
                reordered_block = [
                    *preceding_statements[:-distance],
                    statement,
                    *preceding_statements[-distance:],
                    *following_statements,
                ]
                yield reordered_block, statement, "it comes too late: check the order"


def _move_across_header(
    preceding_statements: list[ast.stmt],
    compound_statement: ast.For | ast.While | ast.If,
    following_statements: list[ast.stmt],
) -> Iterator[tuple[list[ast.stmt], ast.stmt, str]]:
    """Move one statement into or out of a loop or an `if`."""
    construct, body = (
        "`if`" if isinstance(compound_statement, ast.If) else "loop",
        compound_statement.body,
    )
    for count in range(1, min(len(body) - 1, MAX_MOVE_DISTANCE) + 1):
        block = [
            *preceding_statements,
            replace_fields(compound_statement, body=body[:-count]),
            *body[-count:],
            *following_statements,
        ]
        yield block, body[-count], f"it is indented too far: it belongs after the {construct}"
    for count in range(1, min(len(following_statements), MAX_MOVE_DISTANCE) + 1):
        block = [
            *preceding_statements,
            replace_fields(compound_statement, body=[*body, *following_statements[:count]]),
            *following_statements[count:],
        ]
        yield block, following_statements[0], f"it belongs inside the {construct}: indent it"
    if isinstance(compound_statement, ast.If):
        return
    assignments = [
        statement for statement in preceding_statements if isinstance(statement, ast.Assign)
    ]
    for count in (1, 2):  # the weights and the bias often have one statement each
        for start in range(len(assignments) - count + 1):
            group = assignments[start : start + count]
            block = [
                *preceding_statements,
                replace_fields(compound_statement, body=[*group, *body]),
                *following_statements,
            ]
            is_partial = count == 1 and hasattr(group[0], "is_part_of_line")
            subject = quote_node(group[0]) if is_partial else "it"
            yield block, group[0], f"{subject} runs only before the loop, but is needed inside it"
        for start in range(len(body) - count + 1 if len(body) > count else 0):
            if all(isinstance(item, ast.Assign) for item in body[start : start + count]):
                loop = replace_fields(compound_statement, body=body[:start] + body[start + count :])
                block = [
                    *preceding_statements,
                    *body[start : start + count],
                    loop,
                    *following_statements,
                ]
                yield block, body[start], "it runs in every iteration, but belongs before the loop"


# The likelier and more informative kinds come first. A removal is the simplest explanation.
LIKELY_KINDS: tuple[EditKind, ...] = (
    change_keyword,
    remove_operation,
    change_statement,
    change_function,
    change_operator,
    change_sign,
    change_index,
    swap_operands,
    copy_alias,
    regroup_operations,
)
ALL_KINDS: tuple[EditKind, ...] = (
    *LIKELY_KINDS,
    isolate_iterations,
    change_number,
    add_subscript,
    substitute_value,
    add_operation,
    add_term,
)
SIGN_KINDS = (change_operator, change_sign, swap_operands)
# Two of these within one expression can build a correct formula out of an unrelated one.
ARITHMETIC_KINDS = (
    change_operator,
    change_sign,
    remove_operation,
    swap_operands,
    regroup_operations,
    change_number,
    substitute_value,
    add_operation,
    add_term,
)


def _is_value(node: ast.AST, names: Names) -> bool:
    is_variable = isinstance(node, ast.Name) and node.id in names
    is_read = (is_variable or isinstance(node, ast.Subscript)) and isinstance(node.ctx, ast.Load)  # type: ignore[attr-defined]
    return is_read or isinstance(node, ast.BinOp | ast.Call)
