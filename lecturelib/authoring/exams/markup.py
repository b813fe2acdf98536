"""Render the text of problems and the exam's templates."""

import re
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from ...checking.verdict import format_inline_code
from ...errors import LecturelibError
from ...problems import ChoiceAnswer, NumberAnswer, Problem
from ...rendering import render_markdown

LATEX_ERROR = re.compile(r'class="latex-error">(.*?)</code>|<merror.*?</merror>', re.DOTALL)
OVERLINE_RULE = re.compile(r'<mspace class="rule"(?:/>|></mspace>)')


def render_text(text: str, problem: Problem) -> Markup:
    """Render Markdown that belongs to `problem`. A formula that cannot be typeset is an error."""
    html = render_markdown(text)
    if error := LATEX_ERROR.search(html):
        source = Markup(error[1] or error[0]).striptags()
        raise LecturelibError(f"The problem {problem.name} has invalid LaTeX: {source}")
    return html


def render_lms_text(text: str, problem: Problem) -> str:
    """HTML that needs no stylesheet. It is a plain `str`, so an XML template escapes it."""
    html = OVERLINE_RULE.sub('<mo stretchy="true">‾</mo>', str(render_text(text, problem)))
    return html.replace("<table>", '<table border="1" cellpadding="6">')


def get_answer_type(problem: Problem) -> str:
    """Return "number", "choice", or "written" for an answer that a person must grade."""
    if isinstance(problem.answer, NumberAnswer):
        return "number"
    return "choice" if isinstance(problem.answer, ChoiceAnswer) else "written"


def render_template(name: str, **variables: Any) -> bytes:
    return _create_environment().get_template(name).render(variables).encode(errors="replace")


@cache
def _create_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "render_text": render_text,
        "render_lms_text": render_lms_text,
        "get_answer_type": get_answer_type,
        "format_inline_code": format_inline_code,
    }
    return environment
