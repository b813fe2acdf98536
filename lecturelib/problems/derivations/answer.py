"""Serve a `Derivation` item as a problem of the bank."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...checking.formulas import Node, typeset_formula, typeset_name
from ...checking.formulas.scope import Symbol
from ...checking.items import Derivation
from ...checking.items.derivation import split_lines
from ...checking.verdict import Verdict, format_names
from ..answers import ProblemAnswer, WrongAnswer
from ..problem import Problem
from ..registry import register_generator

DOMAIN_DESCRIPTIONS = {
    "positive": "positive",
    "probability": "between 0 and 1",
    "binary": "0 or 1",
    "sign": "−1 or 1",
    "one_hot": "one-hot",
    "distribution": "positive, with sum 1",
    "centered": "with mean 0",
    "positive_definite": "symmetric and positive definite",
}


@dataclass(frozen=True)
class DerivationAnswer(ProblemAnswer):
    item: Derivation
    lines: Sequence[str]  # the worked derivation; a line may end with a `# reason`

    @property
    def text(self) -> str:
        return "\n".join(line.partition("#")[0].strip() for line in self.lines)

    @property
    def is_multiline(self) -> bool:
        return True

    @property
    def instructions(self) -> str:
        item = self.item
        rule = "Type one formula on each line, each equal to the one before."
        if item.solve_for:
            rule = f"Type one equation on each line, and end with `{item.solve_for} = ...`."
        notation = "`*`, `/`, `^`, `exp` and `log`"
        if item.scope.dimensions:
            notation = "`*` (elementwise), `@`, `.T`, `^`, `sum`, `mean`, `inv`, `diag` and `eye`"
        text = (
            f"Start from `{item.start}`. {rule} Give at least one step before the result. Use "
            f"NumPy's notation, such as {notation}, with the names "
            f"{format_names(item.scope.names)}."
        )
        if any("grad" in side.functions for side in item.start_line):
            text += " `grad` differentiates its first argument with respect to its second."
        return text

    def check_text(self, problem_name: str, text: str) -> Verdict:
        return self.item.judge(text)


def register_derivation(
    name: str,
    *,
    lesson: str,
    topic: str,
    task: str,
    steps: str,
    mistakes: Sequence[WrongAnswer] = (),
    **fields: Any,
) -> None:
    """Register a problem that is the same for every seed.

    task      Markdown that says what to derive
    steps     the worked derivation after `start`, with one `formula  # reason` on each line
    mistakes  each `value` is a wrong result, as a formula
    fields    the fields of `Derivation`
    """

    @cache
    def create_problem() -> Problem:
        item = Derivation(name, **fields)
        lines = [item.start, *map(str.strip, split_lines(steps))]
        if item.needs_solution:
            item.set_solution(lines)
        for mistake in mistakes:
            item.add_mistake(mistake.name, mistake.sentence, mistake.value)
        return Problem(
            statement=f"{_format_setting(item)}\n\n{task} {item.describe_form()}".strip(),
            solution=_format_solution(item, lines),
            answer=DerivationAnswer(item, lines),
            work_line_count=2 * len(lines) + 2,
        )

    register_generator(name, lesson=lesson, topic=topic)(lambda _: create_problem())


def _format_setting(item: Derivation) -> str:
    symbols = ", ".join(_describe_symbol(*entry) for entry in item.scope.symbols.items())
    definitions = [
        f"$${typeset_formula(item.scope, [Node('name', value=name), definition])}$$"
        for name, definition in item.scope.definitions.items()
    ]
    suffix = ", and define" if definitions else "."
    return "\n\n".join([f"Take {symbols}{suffix}", *definitions])


def _describe_symbol(name: str, symbol: Symbol) -> str:
    shape = r" \times ".join(symbol.shape)
    space = rf"\mathbb{{R}}^{{{shape}}}" if shape else r"\mathbb{R}"
    description = DOMAIN_DESCRIPTIONS.get(symbol.domain)
    if description and len(symbol.shape) == 2 and symbol.domain in ("one_hot", "distribution"):
        description = f"each row is {description}"
    elif description and symbol.shape and symbol.domain in ("binary", "sign", "probability"):
        description = f"each entry is {description}"
    return rf"${typeset_name(name)} \in {space}$" + (f" ({description})" if description else "")


def _format_solution(item: Derivation, lines: Sequence[str]) -> str:
    entries = []
    for index, line in enumerate(lines):
        prefix = "= " if index and not item.solve_for else ""
        latex = typeset_formula(item.scope, item.parse_line(line))
        reason = line.partition("#")[2].strip()
        entries.append(rf"{index + 1}. $\displaystyle {prefix}{latex}$ &emsp; {reason}".strip())
    result = lines[-1].partition("#")[0].strip()
    return "\n\n".join([*entries, f"The result is typed as `{result}`."])
