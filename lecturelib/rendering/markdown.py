"""JupyterLab's pipeline: replace formulas by placeholders, parse Markdown, restore the formulas."""

import re
import secrets
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt

from .math_delimiters import MathSpan, find_formulas
from .mathml import FormulaRenderer
from .sanitizing import reveal_markup, sanitize_html

MAX_TEXT_LENGTH = 50_000
MAX_HTML_LENGTH = 500_000  # before formulas are converted
MAX_LINK_EXPANSION_LENGTH = 100_000  # Past it, markdown-it-py silently leaves links as text.
# random, so that no text can contain a placeholder
PLACEHOLDER_PREFIX = f"@@{secrets.token_hex(8)}"
PLACEHOLDER_PATTERN = re.compile(rf"{PLACEHOLDER_PREFIX}(\d+)@@")
CODE_BOUNDARY_OR_PLACEHOLDER = re.compile(
    rf"<(?P<slash>/?)(?P<code>(?i:code|pre)\b)?[^<>]*+>|{PLACEHOLDER_PREFIX}(?P<index>\d+)@@|\\\$"
)
CHECKBOX_PATTERN = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")
LIST_NUMBER_OR_ENTITY = re.compile(r"\b\d++[.)](?!\S)|&#?\w++;")
WORD_PATTERN = re.compile(r"[^\W_]+")


class _Parser(MarkdownIt):
    """Keeps each URL as it was typed, because it is shown as text and never followed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


_parser = _Parser("commonmark", {"strikethrough_single_tilde": True})
_parser.enable(["table", "strikethrough"])


@lru_cache(maxsize=1024)  # each question is on every student's page
def render_html(text: str) -> str:
    """Return sanitized HTML, in which each `<img>` still has the URL that `text` gives it."""
    if len(text) > MAX_TEXT_LENGTH:
        reason = f"The text has {len(text):,} characters; at most {MAX_TEXT_LENGTH:,} are rendered"
        return _render_source(text, reason)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    formulas = list(find_formulas(text))
    markdown = _insert_placeholders(text, formulas)
    environment: dict[str, Any] = {}
    html = _parser.render(markdown, environment)
    # Each use of a link definition repeats its URL, and any formula in that URL.
    max_length = _compute_max_html_length(environment.get("references", {}))
    if len(html) > max_length or html.count(PLACEHOLDER_PREFIX) > 2 * len(formulas):
        return _render_source(text, "The text expands to too much HTML")
    is_incomplete = _has_dropped_words(markdown, html)
    html = CHECKBOX_PATTERN.sub(
        lambda checkbox_match: checkbox_match[1] + ("☐ " if checkbox_match[2] == " " else "☑ "),
        html,
    )
    html = sanitize_html(_restore_formulas(reveal_markup(html), text, formulas))
    return html + _render_source(text, "Markdown hides part of this text") * is_incomplete


def _compute_max_html_length(link_definitions: dict[str, Any]) -> int:
    """Below this length, the parser has expanded every use of every link definition."""
    lengths = [len(link["href"]) + len(link["title"]) for link in link_definitions.values()]
    return MAX_LINK_EXPANSION_LENGTH - max(lengths) if lengths else MAX_HTML_LENGTH


def _insert_placeholders(text: str, formulas: list[MathSpan]) -> str:
    parts, offset = [], 0
    for index, formula in enumerate(formulas):
        parts += [text[offset : formula.start], f"{PLACEHOLDER_PREFIX}{index}@@"]
        offset = formula.end
    return "".join([*parts, text[offset:]])


def _restore_formulas(html: str, text: str, formulas: list[MathSpan]) -> str:
    """A placeholder becomes MathML in prose, and its source in code or in an attribute."""
    renderer = FormulaRenderer()
    code_depth = 0

    def get_source(placeholder: re.Match[str]) -> str:
        formula = formulas[int(placeholder[1])]
        return escape(text[formula.start : formula.end])

    def replace_match(match: re.Match[str]) -> str:
        nonlocal code_depth
        if match["code"]:
            code_depth = max(code_depth + (-1 if match["slash"] else 1), 0)
        if code_depth or match[0].startswith("<"):
            return PLACEHOLDER_PATTERN.sub(get_source, match[0])
        if not match["index"]:
            return "$"  # JupyterLab's escape for a dollar sign is \\$
        formula = formulas[int(match["index"])]
        return renderer.render_formula(formula.latex, formula.is_display)

    return CODE_BOUNDARY_OR_PLACEHOLDER.sub(replace_match, html)


def _has_dropped_words(markdown: str, html: str) -> bool:
    """Markdown drops surplus table cells, link definitions and very deeply nested blocks."""
    words = set(WORD_PATTERN.findall(LIST_NUMBER_OR_ENTITY.sub(" ", markdown)))
    return any(word not in html for word in words.difference(WORD_PATTERN.findall(html)))


def _render_source(text: str, reason: str) -> str:
    return (
        f'<p><em class="notice">[{reason}. Its source follows.]</em></p><pre>{escape(text)}</pre>'
    )
