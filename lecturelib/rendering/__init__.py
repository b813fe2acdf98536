"""Markdown with LaTeX, rendered as in JupyterLab, as HTML that needs no script and no network."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from markupsafe import Markup

from .images import embed_images, extract_data_urls

__all__ = ["get_stylesheet", "render_markdown"]


def render_markdown(text: str, images: Mapping[str, Sequence[str]] | None = None) -> Markup:
    """Render `text` as sanitized HTML.

    `images` maps the NAME of each `attachment:NAME` to its media type and base 64 data.
    """
    from .markdown import render_html  # deferred, because the parsers are slow to import

    images = images or {}
    text = text.encode(errors="replace").decode()  # JSON allows lone surrogates; UTF-8 does not
    text, inline_images = extract_data_urls(text, len(images))
    return Markup(embed_images(render_html(text), {**images, **inline_images}))


@cache
def get_stylesheet() -> str:
    """Return the CSS for the output of `render_markdown` inside an element of class `prose`."""
    names = ("prose.css", "math.css")
    return "".join((files(__name__) / name).read_text("utf-8") for name in names)
