"""Read a submitted cell's saved outputs and attachments, whose JSON is not validated."""

import base64
import re
from typing import Any

from ..execution.notebooks import Image, NotebookCell
from ..rendering.images import SVG_MEDIA_TYPE

MAX_OUTPUT_LENGTH = 4000  # characters of text for one cell
ANSI_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
ARTIST_REPR = re.compile(r"<\w|^Text\(")  # the value of a final call such as plt.plot or plt.title


def get_images(cell: NotebookCell) -> dict[str, Image]:
    """Return the raster and SVG images of `cell`, by attachment name or as `output-INDEX`."""
    bundles = {f"output-{i}": output.get("data") for i, output in enumerate(_get_outputs(cell))}
    images = dict(cell.images)
    for name, bundle in (bundles | _as_dict(cell.attachments)).items():
        if name not in images and (svg := _join_lines(_as_dict(bundle).get(SVG_MEDIA_TYPE))):
            # An output holds XML, but JupyterLab stores an attachment as base 64.
            data = base64.b64encode(svg.encode()).decode() if "<" in svg else svg
            images[name] = SVG_MEDIA_TYPE, data
    return images


def get_output_text(cell: NotebookCell) -> str:
    """Return what `cell` printed, returned or raised, apart from its images."""
    images = get_images(cell)
    parts = []
    for index, output in enumerate(_get_outputs(cell)):
        data = _as_dict(output.get("data"))
        if "ename" in output:
            parts.append(f"{_join_lines(output['ename'])}: {_join_lines(output.get('evalue'))}\n")
        elif "text" in output:
            parts.append(_join_lines(output["text"]))
        elif data and f"output-{index}" not in images:
            media_types = ("text/markdown", "text/latex", "text/plain")
            text = next((_join_lines(data[key]) for key in media_types if key in data), "")
            is_result = output.get("output_type") == "execute_result"
            if not (images and is_result and ARTIST_REPR.search(text)):
                parts.append(f"{text or '[an output that is neither text nor an image]'}\n")
    lines = ANSI_ESCAPE.sub("", "".join(parts)).split("\n")
    text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines).rstrip()
    if len(text) > MAX_OUTPUT_LENGTH:  # the result is usually at the end
        half_length = MAX_OUTPUT_LENGTH // 2
        text = (
            f"{text[:half_length]}\n[{len(text) - 2 * half_length:,} characters "
            f"omitted]\n{text[-half_length:]}"
        )
    return text


def _get_outputs(cell: NotebookCell) -> list[dict[str, Any]]:
    return list(map(_as_dict, cell.outputs)) if isinstance(cell.outputs, list) else []


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _join_lines(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()  # JSON allows lone surrogates; UTF-8 does not
