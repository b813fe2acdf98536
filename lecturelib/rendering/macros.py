"""Expand LaTeX macros within a token budget.

math-core limits the number of expansions but not their size, so a macro that doubles its argument
exhausts memory. Definitions are therefore expanded here and never reach math-core.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

MAX_DOCUMENT_TOKEN_COUNT = 100_000  # produced by all the expansions in one document
TOKEN_PATTERN = re.compile(r"\\[a-zA-Z]{1,40}|\\.|#[1-9]|%.*|\s{1,40}|(?s:.)")  # bounded in length
PARAMETER_PATTERN = re.compile(r"#[1-9]")
DEFINITION_PATTERN = re.compile(
    r"\\(?:(?:new|renew|provide)command|[egx]?def|let|DeclareMathOperator)"
)


class UnsupportedLatexError(Exception):
    """A formula cannot be converted. The message is shown beside its source."""


@dataclass(frozen=True)
class Macro:
    parameter_count: int
    body: list[str]


def tokenize(latex: str) -> list[str]:
    return TOKEN_PATTERN.findall(latex)


def pop_argument(stack: list[str]) -> list[str]:
    """Pop one token, or one group without its braces. The next token is `stack[-1]`."""
    while stack and stack[-1].isspace():
        stack.pop()
    tokens: list[str] = []
    depth = 0
    while stack:
        tokens.append(stack.pop())
        depth += (tokens[-1] == "{") - (tokens[-1] == "}")
        if depth == 0:
            return tokens[1:-1] if tokens[0] == "{" else tokens
    raise UnsupportedLatexError("an argument or a closing brace is missing")


def pop_option(stack: list[str], pattern: str) -> str:
    """Pop `[TEXT]` and return TEXT if it is next and matches `pattern`; otherwise return ""."""
    match = re.match(rf"\s*\[\s*({pattern})\s*\]", "".join(stack[:-20:-1]))
    if not match:
        return ""
    del stack[-len(tokenize(match[0])) :]
    return match[1]


def pop_star(stack: list[str]) -> str:
    return stack.pop() if stack[-1:] == ["*"] else ""


class MacroExpander:
    """Definitions persist from one formula of a document to the next, as in JupyterLab."""

    def __init__(self, predefined_macros: Mapping[str, Macro]) -> None:
        self.macros = dict(predefined_macros)
        self.token_budget = MAX_DOCUMENT_TOKEN_COUNT

    def expand_tokens(self, tokens: list[str], max_token_count: int) -> list[str]:
        stack = tokens[::-1]
        output: list[str] = []
        while stack:
            if len(stack) + len(output) > max_token_count:
                raise UnsupportedLatexError(f"it has more than {max_token_count:,} tokens")
            token = stack.pop()
            if macro := self.macros.get(token):
                stack += reversed(self._substitute_arguments(macro, stack))
            elif DEFINITION_PATTERN.fullmatch(token):
                self._define_macro(token, stack)
            else:
                output.append(token)
        return output

    def _substitute_arguments(self, macro: Macro, stack: list[str]) -> list[str]:
        arguments = {f"#{i + 1}": pop_argument(stack) for i in range(macro.parameter_count)}
        parts = [arguments.get(token, [token]) for token in macro.body]
        self.token_budget -= len(parts) + sum(map(len, [*parts, *arguments.values()]))
        if self.token_budget < 0:
            raise UnsupportedLatexError(
                f"macros expand to more than {MAX_DOCUMENT_TOKEN_COUNT:,} tokens"
            )
        return [token for part in parts for token in part]

    def _define_macro(self, command: str, stack: list[str]) -> None:
        star = pop_star(stack)
        name = "".join(pop_argument(stack)).strip()
        if not name.startswith("\\"):
            raise UnsupportedLatexError(f"{command} needs a command name")
        parameter_count = int(pop_option(stack, "[0-9]") or 0)
        while stack and PARAMETER_PATTERN.fullmatch(stack[-1]):  # as in \def\norm#1{...}
            parameter_count = int(stack.pop()[1])
        body = pop_argument(stack)
        if command == r"\DeclareMathOperator":
            body = [*tokenize(rf"\operatorname{star}"), "{", *body, "}"]
        self.macros[name] = Macro(parameter_count, body)
