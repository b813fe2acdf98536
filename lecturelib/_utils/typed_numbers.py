"""Parse one number as a person types it. The text is never evaluated as Python."""

import math
import re
import unicodedata
from collections.abc import Callable

from ..errors import LecturelibError
from .number_parsing import AmbiguousNumberError, NumberParser

MAX_TEXT_LENGTH = 100  # also bounds the recursion depth
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "ln": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "√": math.sqrt,
}
CONSTANTS = {"e": math.e, "pi": math.pi, "π": math.pi}
MODULE_PREFIX = re.compile(r"\b(?:np|math)\.(log\b)?")  # Only a qualified `log` has a certain base.
OPERATOR_SPELLINGS = str.maketrans("−–—×·÷⁄", "---**//")
SUPERSCRIPT_PATTERN = re.compile("[⁻⁰¹²³⁴-⁹]+")
VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
MIXED_NUMBER = re.compile(r"([-+]?)\s*(\d+)\s+(\d+/\d+)")
TOKEN_PATTERN = re.compile(r"[.,]?\d(?:[\d.,'’]| (?=\d{3}(?!\d)))*(?:e[-+]?\d+)?|[a-z]+|\S")


def parse_typed_number(text: str) -> float:
    """Return the finite value of `0,8`, `20%`, `1/3`, `5^2`, `−4`, `1e-3` or `ln(2)/2`.

    Raises `LecturelibError` with a message for the person who typed `text`.
    """
    text = text.strip()
    if len(text) > MAX_TEXT_LENGTH:
        raise LecturelibError(
            f"The number has {len(text):,} characters; the maximum is {MAX_TEXT_LENGTH}."
        )
    try:
        value = _ArithmeticParser(TOKEN_PATTERN.findall(_normalize_text(text))).parse()
    except AmbiguousNumberError:
        raise
    except (LecturelibError, SyntaxError):
        raise LecturelibError(
            f"`{text}` is not a number. Type one such as 0.25, 1/4, 25% or 2.5e-1."
        ) from None
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise LecturelibError(f"`{text}` has no finite value.")
    return value


def _normalize_text(text: str) -> str:
    text = VULGAR_FRACTION.sub(r" \g<0>", SUPERSCRIPT_PATTERN.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text).translate(OPERATOR_SPELLINGS)
    text = text.lower().replace("**", "^").strip()
    text = MODULE_PREFIX.sub(lambda prefix: "ln" if prefix[1] else "", text)
    mixed_number = MIXED_NUMBER.fullmatch(text)
    return mixed_number.expand(r"\1(\2+\3)") if mixed_number else text


def _parse_literal(token: str) -> float:
    """A single point is always the decimal mark. A comma is one unless it may group thousands."""
    parser = NumberParser([token])
    try:
        return float(parser.parse(lambda _: f"`{token}`", None if "," in token else ".")[0])
    except AmbiguousNumberError as error:
        raise AmbiguousNumberError(f"{error} Type it without the comma.") from None


class _ArithmeticParser:
    """Recursive descent with the usual precedence, so -5^2 is -25."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", *reversed(tokens)]  # a stack; "" marks the end

    def parse(self) -> float:
        value = self._parse_sum()
        if self._tokens != [""]:
            raise SyntaxError
        return value

    def _accept_token(self, *candidates: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in candidates else ""

    def _parse_sum(self) -> float:
        value = self._parse_product()
        while self._tokens[-1] in ("+", "-"):
            value += self._parse_product()
        return value

    def _parse_product(self) -> float:
        value = self._parse_power()
        while operator := self._accept_token("*", "x", "/"):
            operand = self._parse_power()
            value = value / operand if operator == "/" else value * operand
        return value

    def _parse_power(self) -> float:
        if sign := self._accept_token("+", "-"):
            return self._parse_power() * (-1 if sign == "-" else 1)
        value = self._parse_operand()
        if self._accept_token("^"):
            value = math.pow(value, self._parse_power())
        return value / 100 if self._accept_token("%") else value

    def _parse_operand(self) -> float:
        if name := self._accept_token(*FUNCTIONS):
            return FUNCTIONS[name](self._parse_operand())
        if name := self._accept_token(*CONSTANTS):
            return CONSTANTS[name]
        if self._accept_token("("):
            value = self._parse_sum()
            if not self._accept_token(")"):
                raise SyntaxError
            return value
        if not self._tokens[-1]:
            raise SyntaxError
        return _parse_literal(self._tokens.pop())
