"""Write a lesson's slides as a reveal.js page."""

from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import sphinx_revealjs
from markupsafe import Markup

from ..authoring.course_outline import Course
from ..authoring.slide_types import get_explicit_slide_type
from ..authoring.source import Cell, Source
from ..checking.handout import LOAD_CALL
from ..execution.notebooks import Image
from ..rendering import render_markdown
from ..rendering.images import extract_data_urls
from .pages import LessonPage, template_environment
from .slide_outline import outline_slides

REVEAL_FILES = ("LICENSE", "dist/reveal.css", "dist/reveal.esm.js", "plugin/notes/notes.esm.js")


def copy_reveal(site_directory: Path) -> None:
    output_directory = site_directory / "_static" / "reveal"
    output_directory.mkdir(parents=True)
    for path in REVEAL_FILES:
        content = files(sphinx_revealjs).joinpath("_static", "revealjs", path).read_bytes()
        (output_directory / Path(path).name).write_bytes(content)


def write_deck(page: LessonPage, source: Source, course: Course | None = None) -> None:
    """Call this after `page.to_markdown`, which writes the images that the deck shows."""
    cells, images = _prepare_cells(page, source)
    html = template_environment.get_template("slides.html").render(
        name=page.lesson.name,
        title=page.title,
        course=course,
        slides=outline_slides(cells, page.notebook.cells, page.figures_by_cell_id),
        render_markdown=partial(render_markdown, images=images),
        render_inline=_render_inline,
    )
    (page.site_directory / "slides").mkdir(exist_ok=True)
    (page.site_directory / "slides" / f"{page.lesson.name}.html").write_text(html, "utf-8")


def _prepare_cells(page: LessonPage, source: Source) -> tuple[list[Cell], dict[str, Image]]:
    """Return the cells with the page's prose, and the images that it refers to as attachments.

    A custom lesson's answer is revealed only if its cell has the slide type `fragment`.
    """
    cells, images = [], dict[str, Image]()
    for cell, node in zip(source.cells, page.notebook.cells):
        text = LOAD_CALL.sub(r'load_checks("\1")', node.source)
        if cell.kind != "code":
            text, cell_images = extract_data_urls(page.embed_images(node), len(images))
            images |= cell_images
        is_private = page.is_custom and get_explicit_slide_type(cell) != "fragment"
        cells.append(replace(cell, student=text, answers=None if is_private else cell.answers))
    return cells, images


def _render_inline(markdown: str) -> Markup:
    """Render `markdown` as a heading's content, so that a leading "1." starts no list."""
    html = str(render_markdown(f"# {markdown}")).strip()
    return Markup(html.removeprefix("<h1>").removesuffix("</h1>"))
