"""Embed the images of an assignment's text as data URLs, so that pages need no other file."""

import base64
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from ...authoring.assignments import Assignment
from ...authoring.file_references import get_local_path, replace_link_targets
from ...authoring.source import Cell, Source
from ...rendering.images import MEDIA_TYPE, SVG_MEDIA_TYPE

MAX_IMAGE_BYTES = 2**20  # Every student's feedback has a copy for each question that shows it.


def embed_source_images(assignment: Assignment) -> Source:
    """A copy of the source in which the text cells contain their pasted and linked images."""
    cells = [
        cell if cell.kind == "code" else _embed_cell_images(cell, assignment)
        for cell in assignment.source.cells
    ]
    return replace(assignment.source, cells=cells)


def _embed_cell_images(cell: Cell, assignment: Assignment) -> Cell:
    attachments = cell.original.attachments if cell.original else {}

    def create_data_url(target: str) -> str:
        if target.startswith("attachment:"):
            media_type, content = _read_attachment(attachments, unquote(target.partition(":")[2]))
        else:
            media_type, content = _read_linked_file(assignment, get_local_path(target))
        if not 0 < len(content) <= MAX_IMAGE_BYTES:
            return target
        return f"data:{media_type};base64,{base64.b64encode(content).decode()}"

    return replace(
        cell,
        student=replace_link_targets(cell.student, create_data_url),
        solution=replace_link_targets(cell.solution, create_data_url),
    )


def _read_attachment(attachments: dict[str, dict[str, str]], name: str) -> tuple[str, bytes]:
    for media_type, lines in attachments.get(name, {}).items():
        if MEDIA_TYPE.fullmatch(media_type):
            data = "".join(lines)  # An SVG may be stored as XML.
            with suppress(ValueError):
                return media_type, data.encode() if "<" in data else base64.b64decode(data)
    return "", b""


def _read_linked_file(assignment: Assignment, link: str) -> tuple[str, bytes]:
    """Only a file of the handout is read, because students see the result."""
    path, suffix = PurePosixPath(link).as_posix(), link.rpartition(".")[2].lower()
    media_type = SVG_MEDIA_TYPE if suffix == "svg" else f"image/{suffix}"
    if not MEDIA_TYPE.fullmatch(media_type) or path not in assignment.handout_files.relative_paths:
        return "", b""
    return media_type, (assignment.directory / path).read_bytes()
