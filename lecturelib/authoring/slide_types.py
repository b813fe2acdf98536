"""Derive Jupyter's `slideshow.slide_type` cell metadata from a lesson's structure."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..errors import LecturelibError
from .lesson_structure import CoreFilter, MarkdownBlock

if TYPE_CHECKING:
    from .source import Cell

SLIDE_TYPES = ("slide", "subslide", "fragment", "-", "notes", "skip")
PLOT_CALL = re.compile(r"\bfigures\.\w+\(|\bplt\.show\(")


def get_explicit_slide_type(cell: "Cell") -> str | None:
    """Return the slide type in the metadata of the source cell, if it has one."""
    slideshow = cell.original.metadata.get("slideshow", {}) if cell.original else {}
    slide_type = slideshow.get("slide_type", "") if isinstance(slideshow, dict) else None
    if slide_type == "":  # JupyterLab writes this when the type is cleared
        return None
    if slide_type not in SLIDE_TYPES:
        raise LecturelibError(
            f'{cell.location}: slideshow is {slideshow!r}; expected {{"slide_type": TYPE}}, '
            f"where TYPE is one of {', '.join(SLIDE_TYPES)}."
        )
    return str(slide_type)


def derive_slide_types(cells: Sequence["Cell"]) -> Iterator[str]:
    """Yield one type per cell. An answer cell is always skipped, because it holds a solution."""
    core, previous_blocks = CoreFilter(), list[MarkdownBlock]()
    for cell in cells:
        if cell.kind == "code":
            slide_type = _classify_code(cell, previous_blocks) if core.is_in_core else "skip"
            previous_blocks = []
        else:
            previous_blocks = list(core.select_blocks(cell.student))
            slide_type = _classify_markdown(previous_blocks)
        explicit_type = get_explicit_slide_type(cell)
        yield "skip" if cell.solution else explicit_type or slide_type


def _classify_code(cell: "Cell", previous_blocks: Sequence[MarkdownBlock]) -> str:
    headings = [block.text for block in previous_blocks if block.kind == "heading"]
    if cell.checks:
        return "skip"
    if PLOT_CALL.search(cell.student):
        return "subslide"
    if previous_blocks and previous_blocks[-1].kind == "prediction":
        return "fragment"
    return "-" if headings and "# Question" in headings[-1] else "skip"


def _classify_markdown(blocks: Sequence[MarkdownBlock]) -> str:
    kinds = {block.kind for block in blocks}
    if not blocks:
        return "skip"
    if "heading" in kinds:
        return "slide"
    if kinds & {"formula", "options", "prediction", "table", "image"}:
        return "subslide"
    return "fragment" if blocks[0].kind == "details" else "notes"
