"""Convert LaTeX formulas to MathML Core, which browsers lay out without a script."""

import re
from html import escape
from itertools import accumulate

from math_core import LatexError, LatexToMathML

from .macros import MacroExpander, UnsupportedLatexError, tokenize
from .mathjax_dialect import MACROS, translate_tokens

MAX_TOKEN_COUNT = 4000
MAX_RECURSION_DEPTH = 400  # math-core uses up to 2 KB of stack per level, and has no limit
MAX_NESTING_DEPTH = 40  # of MathML elements; bounds the browser's layout time
ELEMENT_BOUNDARY = re.compile(r"<(/?)[^<>]*(?<!/)>")
RULE_OPERATOR = '<mo stretchy="true">\u0332</mo>'  # of \overline; not every font stretches it
SCRIPTED_BIG_DELIMITER = re.compile(r"(<msub>|<msup>|<msubsup>)(<mo [^>]*minsize[^>]*>.</mo>)")

_converter = LatexToMathML(
    allow_unreliable_rendering=True,  # enables \widetilde
    fancy_error=False,
    ignore_unknown_commands=True,  # shows the command's name in red, as JupyterLab does
)


class FormulaRenderer:
    """Renders the formulas of one document, which share their macro definitions."""

    def __init__(self) -> None:
        self.expander = MacroExpander(MACROS)

    def render_formula(self, latex: str, is_display: bool) -> str:
        """Return MathML, or the flagged source if `latex` cannot be converted."""
        tokens = tokenize(latex)
        comments = "\n".join(token for token in tokens if token.startswith("%"))
        try:
            mathml = self._convert_tokens([t for t in tokens if not t.startswith("%")], is_display)
        except (UnsupportedLatexError, LatexError) as error:
            reason = escape(re.sub(r"^\d+: ", "", str(error)).removesuffix("."))
            notice = f'<em class="notice">[LaTeX not rendered: {reason}]</em>'
            return f'<code class="latex-error">{escape(latex)}</code> {notice}'
        # In `$95% of rows$`, the comment is part of the answer.
        return f"{mathml}<code>{escape(comments)}</code>" if comments else mathml

    def _convert_tokens(self, tokens: list[str], is_display: bool) -> str:
        lines = translate_tokens(self.expander.expand_tokens(tokens, MAX_TOKEN_COUNT))
        if is_display and len(lines) > 1:
            lines = [r"\begin{gathered}" + r"\\".join(lines) + r"\end{gathered}"]
        return "<br>".join(_convert_latex(line, is_display) for line in lines)


def _convert_latex(latex: str, is_display: bool) -> str:
    _check_recursion_depth(latex)
    mathml = _converter.convert_with_local_state(latex, displaystyle=is_display)
    depths = accumulate(-1 if slash else 1 for slash in ELEMENT_BOUNDARY.findall(mathml))
    if max(depths) > MAX_NESTING_DEPTH:
        raise UnsupportedLatexError(f"it is nested more than {MAX_NESTING_DEPTH} levels deep")
    # Chromium misplaces the delimiter of \big)^2 unless it has a sibling to be stretched against.
    mathml = SCRIPTED_BIG_DELIMITER.sub(r"\1<mrow><mi></mi>\2</mrow>", mathml)
    return mathml.replace(RULE_OPERATOR, '<mspace class="rule"/>')


def _check_recursion_depth(latex: str) -> None:
    """Prevent a stack overflow. Any command may stay open until the end of its brace group."""
    depths = [0]
    for token in tokenize(latex):
        if token == "{":
            depths.append(depths[-1] + 1)
        elif token == "}" and len(depths) > 1:
            depths.pop()
        elif token.startswith("\\") or token in "([":
            depths[-1] += 1
        if depths[-1] > MAX_RECURSION_DEPTH:
            raise UnsupportedLatexError(
                f"it has more than {MAX_RECURSION_DEPTH} commands in one group"
            )
