"""Numbers as people type them."""

import math

import pytest

from lecturelib._utils.typed_numbers import parse_typed_number
from lecturelib.checking.items import Number
from lecturelib.errors import LecturelibError

VALUE_BY_TEXT = {
    "0,8": 0.8, "0,125": 0.125, ",5": 0.5, "1.250": 1.25, "1,250.5": 1250.5, "1.250,5": 1250.5,
    "1,250,000": 1_250_000, "1 250": 1250, "20%": 0.2, "12,5 %": 0.125, "1/3": 1 / 3,
    "- 1 / 2": -0.5, "1 1/2": 1.5, "-1½": -1.5, "½": 0.5, "5^2": 25, "5**2": 25, "5²": 25,
    "-5^2": -25, "2^3^2": 512, "−4": -4, "+4": 4, "1e-3": 0.001, "1E−3": 0.001, "10⁻³": 0.001,
    "2×10^-3": 0.002, "2 x 10^(-3)": 0.002, "１２": 12, " 7\n": 7, "1-2-3": -4, "8/2/2": 2,
    "ln 2": math.log(2), "1/(1+e^-2)": 1 / (1 + math.exp(-2)), "sqrt(9)/2": 1.5,
    "-np.log(0.5)": math.log(2), "math.sqrt(2 * np.pi)": math.sqrt(math.tau),
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), VALUE_BY_TEXT.items())
def test_text_is_parsed(text, expected):
    assert parse_typed_number(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["1,250", "-12,500", "1,250/2"], "could be .* or "),
        (["", "two", "1 2", "1.2.3", "(1", "1/", "nan", "inf", "len('a')"], "is not a number"),
        (["1/0", "9^9^9", "ln(0)", "(-8)^0.5", "1e200*1e200"], "no finite value"),
        (["(" * 101], "the maximum is 100"),
    ],
)
def test_invalid_text_is_explained(texts, message):
    for text in texts:
        with pytest.raises(LecturelibError, match=message):
            parse_typed_number(text)


def test_number_question_parses_typed_text():
    question = Number("question", right=0.8)
    assert {question.judge(text).status for text in ("0,8", "80%", "4/5")} == {"passed"}
    assert "could be 1250 or 1.25" in question.judge("1,250").message
    assert "single number" in question.judge("many").message
