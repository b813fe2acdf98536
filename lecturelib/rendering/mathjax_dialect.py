"""Translate the LaTeX that JupyterLab's MathJax accepts into the subset that math-core accepts."""

import re
from itertools import cycle

from .macros import Macro, pop_argument, pop_option, pop_star, tokenize

FONT_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
MACRO_DEFINITIONS = {  # name: (parameter count, body)
    **dict.fromkeys([*FONT_SIZES.split(), "nonumber", "notag", "hfill"], (0, "")),
    **dict.fromkeys(["label", "require"], (1, "")),
    **dict.fromkeys(["mbox", "hbox", "textnormal", "textrm", "textup", "ref"], (1, r"\text{#1}")),
    "cancelto": (2, r"\overset{#1}{\cancel{#2}}"),
    "displaylines": (1, r"\begin{gathered}#1\end{gathered}"),
    "eqref": (1, r"\text{(#1)}"),
    "fbox": (1, r"\boxed{\text{#1}}"),
    "mathds": (1, r"\mathbb{#1}"),
    "newline": (0, r"\\"),
    "pmatrix": (1, r"\begin{pmatrix}#1\end{pmatrix}"),
    "substack": (1, r"\begin{subarray}{c}#1\end{subarray}"),
}
MACROS = {
    f"\\{name}": Macro(parameter_count, tokenize(body))
    for name, (parameter_count, body) in MACRO_DEFINITIONS.items()
}
ENVIRONMENTS = {  # JupyterLab numbers no equations, so each maps to an unnumbered environment
    **dict.fromkeys(["align", "alignat", "alignedat", "flalign", "split"], "aligned"),
    **dict.fromkeys(["displaymath", "equation", "gather", "multline"], "gathered"),
    "eqnarray": "darray",
    "smallmatrix": "matrix",
}
TEXT_COMMANDS = {r"\text", r"\textbf", r"\textit", r"\textsf", r"\texttt"}
LENGTH_PATTERN = r"-?[0-9.]+ *[a-z]{2}"


def translate_tokens(tokens: list[str]) -> list[str]:
    """Return LaTeX for math-core, split at each line break outside an environment.

    math-core ignores such a break, which joins two equations into one. The macros in `tokens` must
    already be expanded.
    """
    stack = tokens[::-1]
    lines = [""]
    tag: list[str] = []  # MathJax shows \tag at the end of its row, wherever it is written
    environment_depth = 0
    while stack:
        token = stack.pop()
        if tag and (token == r"\\" or (token == r"\end" and environment_depth == 1)):
            stack += [token, *reversed(tag)]
            tag = []
        elif token in (r"\begin", r"\end"):
            environment_depth += 1 if token == r"\begin" else -1
            lines[-1] += _translate_environment(token, stack)
        elif token == r"\\":
            pop_option(stack, LENGTH_PATTERN)
            if environment_depth:
                lines[-1] += token
            else:
                lines.append("")
        elif token == r"\tag":
            parentheses = "{}" if pop_star(stack) else "()"
            tag = [r"\qquad", r"\text", "{", parentheses[0], *pop_argument(stack)]
            tag += [parentheses[1], "}"]
        elif token in TEXT_COMMANDS:
            lines[-1] += _translate_text(token, stack)
        else:
            lines[-1] += _terminate_command(token, stack[-1] if stack else "")
        if tag and not stack:
            stack, tag = tag[::-1], []
    return lines


def _translate_environment(command: str, stack: list[str]) -> str:
    name = "".join(pop_argument(stack))
    base_name = name.removesuffix("*")
    columns = ""
    if command == r"\begin":
        if base_name in ("aligned", "gathered", "array"):
            pop_option(stack, "[tbc]")  # the vertical alignment
        elif base_name in ("alignat", "alignedat"):
            pop_argument(stack)  # the column count
        elif base_name == "eqnarray":
            columns = "{rcl}"
    return f"{command}{{{ENVIRONMENTS.get(base_name, name)}}}{columns}"


def _translate_text(command: str, stack: list[str]) -> str:
    """Translate up to the first `$`, and push the rest back: math-core has no math inside text."""
    tokens = pop_argument(stack)
    if tokens.count("$") >= 2 and tokens.count("$") % 2 == 0:
        start = tokens.index("$")
        boundaries = cycle([["}", command, "{"], ["}", "{"]])
        remainder = ["{"]
        for token in tokens[start + 1 :]:
            remainder += next(boundaries) if token == "$" else [token]
        stack += reversed([*remainder, "}"])
        tokens = tokens[:start]
    tokens = [f"\\{token}" if token in "_&#" else token for token in tokens]
    return f"{command}{{{''.join(map(_terminate_command, tokens, [*tokens[1:], '']))}}}"


def _terminate_command(token: str, next_token: str) -> str:
    """Keep a command name apart from a letter that macro expansion has placed after it."""
    needs_space = next_token.isalpha() and re.fullmatch(r"\\[a-zA-Z]+", token)
    return f"{token} " if needs_space else token
