"""Write practice.html's source, and the files that only this page loads."""

import shutil
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..authoring.course import PACKAGE_DIRECTORY

MARKDOWN_ARCHIVE_FILENAME = "markdown.zip"
MARKDOWN_DISTRIBUTIONS = ("markdown-it-py", "mdit-py-plugins", "mdurl")  # all pure Python
PAGE_SOURCE = """# Practice

Every problem has new numbers. Problems that you got wrong or have not seen for a while come up
more often. Your results stay in this browser.

<div id="practice-panel"><noscript>Practice requires JavaScript.</noscript></div>
<script src="_static/katex.min.js"></script>
"""
EMPTY_PAGE_SOURCE = """---
orphan: true
nosearch: true
---
# Practice

No lesson of this course has practice problems.
"""


def write_practice_page(source_directory: Path, site_directory: Path, has_problems: bool) -> None:
    """Without problems the page is not in the menu, but a lesson may still link to it."""
    source = PAGE_SOURCE if has_problems else EMPTY_PAGE_SOURCE
    (source_directory / "practice.md").write_text(source, "utf-8")
    static_directory = site_directory / "_static"
    for suffix in ("js", "css"):
        source_path = PACKAGE_DIRECTORY / "practice" / f"view.{suffix}"
        shutil.copy(source_path, static_directory / f"practice_view.{suffix}")
    katex = (files("sphinxcontrib") / "katex.min.js").read_bytes()
    (static_directory / "katex.min.js").write_bytes(katex)
    with ZipFile(site_directory / MARKDOWN_ARCHIVE_FILENAME, "w", ZIP_DEFLATED) as archive:
        for name in MARKDOWN_DISTRIBUTIONS:
            for path in distribution(name).files or ():
                if ".." not in path.parts and (path.suffix == ".py" or "LICENSE" in path.name):
                    archive.write(str(path.locate()), path.as_posix())
