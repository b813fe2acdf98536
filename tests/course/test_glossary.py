"""The glossary agrees with the lessons, and the lessons use the field's standard terms."""

import re
from functools import cache

import pytest
from course_files import LESSONS, read_source
from reference import ROOT

from lecturelib.authoring.course import READING_ORDER

REQUIRED_TERMS = """coefficient, intercept, ordinary least squares, closed-form solution, MSE, RMSE,
MAE, multicollinearity, RBF, feature engineering, generalization, learning curve, early stopping,
irreducible error, heteroscedasticity, MAP, sparsity, elastic net, log loss, odds ratio,
canonical link, one-vs-rest, true positive, false positive, true negative, false negative,
sensitivity, specificity, F1 score, AUC, class imbalance, cost matrix, confidence interval,
standard error, missing value, imputation, categorical feature, one-hot encoding, cyclic encoding,
pipeline, data leakage, distribution shift, confounding"""
NONSTANDARD_TERM = re.compile(
    r"(?i)\b(?:false alarms?|direct solution"
    r"|average miss|mend(?:s|ed)?|too dear|fill(?:s|ing)? (?:the )?gaps)\b"
)


@cache
def read_glossary():
    """Map each term to the number of the lesson that defines it. `a (b)` and `a, b` are two."""
    section = (ROOT / "docs" / "students.md").read_text("utf-8").partition("## Glossary")[2]
    rows = re.findall(r"(?m)^\| (.+?) \| .+ \| (\d+)[\d, ]* \|$", section)
    return {
        term: int(number)
        for terms, number in rows
        for term in re.split(r", | \(", terms.strip(")"))
    }


@cache
def read_texts():
    """Map each lesson's number to its worked text, in reading order."""
    sources = {int(lesson.name[:2]): read_source(lesson) for lesson in LESSONS}
    return {
        number: " ".join(" ".join(cell.worked for cell in sources[number].cells).split())
        for number in READING_ORDER
    }


def count_uses(term, text):
    flags = re.NOFLAG if term.isupper() else re.IGNORECASE
    return len(re.findall(rf"\b{re.escape(term)}", text, flags))


@pytest.mark.parametrize("term", read_glossary())
def test_glossary_term_is_bold_in_the_lesson_that_it_cites(term):
    bold_phrases = re.findall(r"\*\*(\w[^*]*)\*\*", read_texts()[read_glossary()[term]])
    assert any(count_uses(term, phrase) for phrase in bold_phrases)


@pytest.mark.parametrize("term", re.split(r",\s", REQUIRED_TERMS))
def test_required_term_is_used_after_its_definition(term):
    numbers = READING_ORDER[READING_ORDER.index(read_glossary()[term]) :]
    assert sum(count_uses(term, read_texts()[number]) for number in numbers) >= 3


@pytest.mark.parametrize("number", READING_ORDER)
def test_lesson_has_no_nonstandard_term(number):
    assert not NONSTANDARD_TERM.findall(read_texts()[number])
