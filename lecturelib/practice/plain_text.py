"""Replace the LaTeX formulas of a Markdown text by Unicode text, for a terminal."""

import re
import unicodedata
from html import unescape
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

from ..rendering.math_delimiters import find_formulas
from ..rendering.mathml import FormulaRenderer

SUPERSCRIPTS = dict(zip("0123456789+−()⊤T′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀᵀ′*"))
SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
COMBINING_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303"}
SPACED_OPERATORS = set("=<>≤≥≠≈←→⇒×⋅·∈+−")
TERM_DELIMITERS = set("=≈+−(),")
SINGLE_TERM = re.compile(r"[\d.]+|∂?\w[\u0300-\u036f₀-₉²³]*|\([^()]*\)")


class _ElementParser(HTMLParser):
    """Parses MathML as HTML, because it may contain HTML's named character references."""

    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})

    def handle_endtag(self, tag: str) -> None:
        self.builder.end(tag)

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


def convert_formulas(markdown: str) -> str:
    parts, offset, renderer = [], 0, FormulaRenderer()
    for formula in find_formulas(markdown):
        parser = _ElementParser()
        mathml = renderer.render_formula(formula.latex, formula.is_display)
        parser.feed(f"<mrow>{mathml.replace('<br>', ' ')}</mrow>")
        text = _convert_element(parser.builder.close())
        text = re.sub(r" +(?=[ )\],])|(?<=[(\[]) +", "", text).strip()
        parts += [markdown[offset : formula.start], "    " * formula.is_display + text]
        offset = formula.end
    text = "".join([*parts, markdown[offset:]])
    return re.sub(r"&\w+;", lambda reference: unescape(reference[0]), text)


def _convert_element(element: Element) -> str:
    children = [_convert_element(child) for child in element]
    match element.tag, children:
        case "mfrac", [total, chosen] if element.get("linethickness", "").startswith("0"):
            return f" {_parenthesize(total)} choose {_parenthesize(chosen)} "
        case "mfrac", [numerator, denominator]:
            return f"({_parenthesize(numerator)}/{_parenthesize(denominator)})"
        case "msqrt", _:
            return f"√{_parenthesize(''.join(children))}"
        case "mover", [base, accent] if accent in COMBINING_ACCENTS or _is_combining(accent):
            return base + COMBINING_ACCENTS.get(accent, accent)
        case "msub" | "munder", [base, subscript]:
            return base + _format_script(subscript, "_", SUBSCRIPTS)
        case "msup" | "mover", [base, superscript]:
            return base + _format_script(superscript, "^", SUPERSCRIPTS)
        case "msubsup" | "munderover", [base, subscript, superscript]:
            lower = _format_script(subscript, "_", SUBSCRIPTS)
            return base + lower + _format_script(superscript, "^", SUPERSCRIPTS)
        case "mtable", _:
            is_aligned = any(row.startswith("=") or " = " in row for row in children)
            return ("\n    " if is_aligned else "; ").join(children)
        case "mtr", _:
            cells = [cell.strip() for cell in children if cell.strip()]
            return (" " if "=" in "".join(cells) else ", ").join(cells)
        case "mspace", _:
            return " "
        case _, []:
            return _convert_token(element)
    for index, text in enumerate(children):  # A sign at the start or after an operator is unary.
        if text in (" − ", " + ") and (index == 0 or re.search(r"[ (\[]$", children[index - 1])):
            children[index] = text.strip()
    neighbors = ["(", *children, ")"]
    for index, child in enumerate(element):  # A fraction that is a whole term needs no parentheses.
        is_term = {neighbors[index].strip(), neighbors[index + 2].strip()} <= TERM_DELIMITERS
        if element.tag == "math" and child.tag == "mfrac" and is_term:
            children[index] = children[index][1:-1]
    return "".join(children)


def _convert_token(element: Element) -> str:
    """NFKC replaces bold and script letters, which few terminal fonts have."""
    text = re.sub("[\u2061-\u2064]", "", element.text or "")
    text = unicodedata.normalize("NFKC", text) if element.tag != "mo" else text
    if element.tag == "mo" and text in SPACED_OPERATORS:
        return f" {text} "
    is_function_name = element.tag != "mtext" and len(text) > 1 and text.isalpha()
    return f" {text} " if is_function_name else text + " " * (text == ",")


def _is_combining(text: str) -> bool:
    return len(text) == 1 and bool(unicodedata.combining(text))


def _format_script(text: str, marker: str, characters: dict[str, str]) -> str:
    text = text.replace(" ", "")
    if set(text) <= characters.keys():
        return "".join(map(characters.__getitem__, text))
    return f"{marker}{_parenthesize(text)} "


def _parenthesize(text: str) -> str:
    text = text.strip()
    return text if SINGLE_TERM.fullmatch(text) else f"({text})"
