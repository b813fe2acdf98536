"""Find the formulas in Markdown source by JupyterLab's rules, before Markdown is parsed.

A formula ends at its closing delimiter outside all braces, and cannot contain a blank line.
Whitespace next to `$` is irrelevant. Delimiters inside code are ignored.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

CODE_PATTERN = re.compile(
    r"^(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)(?:^(?P=fence)[`~]*+$|\Z)"
    r"|(?<![\\`])(?P<ticks>`++)[^\n]+?(?<!`)(?P=ticks)(?!`)",
    re.MULTILINE,
)
TOKEN_PATTERN = re.compile(
    r"\\\\[][()]|\\(?:begin|end)\{[a-zA-Z]*\*?\}|\\[${}]|\$\$?|[{}]|(?P<blank>\n[ \t]*\n)"
)
CLOSING_DELIMITERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}


@dataclass(frozen=True)
class MathSpan:
    start: int  # offsets in the Markdown source, delimiters included
    end: int
    latex: str
    is_display: bool


def find_formulas(text: str) -> Iterator[MathSpan]:
    """Yield the formulas of `text` in order. Its line endings must be `\\n`."""
    opening_match: re.Match[str] | None = None
    closing_delimiter, brace_depth = "", 0
    for token in TOKEN_PATTERN.finditer(CODE_PATTERN.sub(lambda code: "`" * len(code[0]), text)):
        if opening_match is None:
            if closing_delimiter := _get_closing_delimiter(token[0]):
                opening_match, brace_depth = token, 0
        elif token["blank"]:
            opening_match = None
        elif token[0] == closing_delimiter and brace_depth == 0:
            is_environment = closing_delimiter.startswith(r"\end")
            latex = (
                text[opening_match.start() : token.end()]
                if is_environment
                else text[opening_match.end() : token.start()]
            )
            yield MathSpan(
                opening_match.start(), token.end(), latex, closing_delimiter not in ("$", r"\\)")
            )
            opening_match = None
        else:
            brace_depth = max(brace_depth + (token[0] == "{") - (token[0] == "}"), 0)


def _get_closing_delimiter(token: str) -> str:
    """Return the empty string if `token` opens no formula."""
    if token.startswith(r"\begin"):
        return token.replace("begin", "end", 1)
    return CLOSING_DELIMITERS.get(token, "")
