"""The Jinja environment of the reports and the marking page."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ...checking.verdict import format_inline_code
from ...rendering import get_stylesheet, render_markdown


@cache
def get_template(name: str) -> jinja2.Template:
    return _create_environment().get_template(name)


def write_page(path: Path, template: str, **values: Any) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(get_template(template).generate(**values))


@cache
def _create_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lecturelib.grading"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["number"] = lambda value: "?" if value is None else f"{value:g}"
    environment.filters["inline_code"] = lambda text: Markup(format_inline_code(text))
    environment.filters["markdown"] = render_markdown
    environment.globals["prose_stylesheet"] = Markup(get_stylesheet())
    return environment
