"""Copies of notebooks for Google Colab, which install the wheel that the web edition serves."""

import base64
import io
import re
import zipfile
from copy import deepcopy
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .._utils.files import write_atomically
from ..errors import LecturelibError
from ..execution.editions import compute_cell_id
from ..execution.notebooks import MAX_CODE_LENGTH
from ..execution.support_files import SupportFiles

VERSION = version("lecturelib")
WHEEL_FILENAME = f"lecturelib-{VERSION}-py3-none-any.whl"
MAX_EMBEDDED_DATA_LENGTH = MAX_CODE_LENGTH * 4 // 5  # it counts toward the grader's limit on code
SITE_URL = re.compile(r"https?://[\w.:~%/+-]+")  # excludes shell metacharacters
GITHUB_DIRECTORY_URL = re.compile(
    r"https://github\.com/([\w.-]+/[\w.-]+)/(?:tree|blob)/([\w./-]+?)/?"
)

INSTALL_TEMPLATE = """\
# @title Run this cell first: it sets up the course in Colab
import importlib.util

if not importlib.util.find_spec("lecturelib"):
    %pip install --quiet {wheel}
    importlib.invalidate_caches()"""
EXTRACT_TEMPLATE = """

# The data that come with this notebook.
import base64, io, os, zipfile

with zipfile.ZipFile(io.BytesIO(base64.b64decode("{packed}"))) as _files:
    _files.extractall(members=[name for name in _files.namelist() if not os.path.exists(name)])"""


def write_notebook(notebook: NotebookNode, path: Path, site_url: str, extra_code: str = "") -> None:
    if not SITE_URL.fullmatch(site_url):
        raise LecturelibError(
            f"{site_url!r} is not a valid site URL, such as https://example.org/course."
        )
    code = INSTALL_TEMPLATE.format(wheel=f"{site_url.rstrip('/')}/{WHEEL_FILENAME}") + extra_code
    setup_cell = nbformat.v4.new_code_cell(code, id=compute_cell_id(code))  # type: ignore[no-untyped-call]
    setup_cell.metadata.cellView = "form"
    colab_notebook = deepcopy(notebook)
    colab_notebook.cells.insert(0, setup_cell)
    write_atomically(path, nbformat.writes(colab_notebook) + "\n")  # type: ignore[no-untyped-call]


def create_zip(files: SupportFiles) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for relative_path in files.relative_paths:
            archive.write(files.directory / relative_path, relative_path)
    return buffer.getvalue()


def create_extraction_code(files: SupportFiles) -> str:
    """Colab opens a single file, so the first cell embeds the notebook's other `files`."""
    if not files.relative_paths:
        return ""
    extract_code = EXTRACT_TEMPLATE.format(packed=base64.b64encode(create_zip(files)).decode())
    if len(extract_code) > MAX_EMBEDDED_DATA_LENGTH:
        raise LecturelibError(
            f"The handout's files take {len(extract_code):,} characters in a Colab notebook; the "
            f"maximum is {MAX_EMBEDDED_DATA_LENGTH:,}. Use smaller files, or have students upload "
            "them."
        )
    return extract_code


def write_handout(handout: Path, files: SupportFiles, site_url: str) -> Path:
    output_path = handout.parent.with_name("colab") / handout.name
    notebook = nbformat.read(handout, 4)  # type: ignore[no-untyped-call]
    write_notebook(notebook, output_path, site_url, create_extraction_code(files))
    return output_path


def get_launch_url(directory_url: str, filename: str) -> str:
    """Return the URL that opens a notebook in Colab, which requires it to be on GitHub."""
    if not (match := GITHUB_DIRECTORY_URL.fullmatch(directory_url)):
        example = "https://github.com/OWNER/REPOSITORY/tree/BRANCH"
        raise LecturelibError(
            f"{directory_url!r} is not a GitHub directory URL, such as {example}."
        )
    return f"https://colab.research.google.com/github/{match[1]}/blob/{match[2]}/{filename}"
