"""Execute editions and write them. A notebook that someone has edited is never overwritten."""

import asyncio
import filecmp
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from .._utils.files import write_atomically
from ..errors import LecturelibError
from ..execution.support_files import SupportFiles
from .source import Source, compute_fingerprint

MAX_EDITION_BYTES = 2_000_000
COMPARED_METADATA = ("nbgrader", "slideshow")
WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"

# nbformat has no type annotations.
_parse_notebook: Callable[..., NotebookNode] = nbformat.reads
_serialize_notebook: Callable[[NotebookNode], str] = nbformat.writes


@dataclass
class Edition:
    source: Source
    worked: bool
    path: Path
    files: SupportFiles | None = None  # `build` copies them to the directory of `path`

    def is_stale(self) -> bool:
        """Compare `files`, and the cells' sources, ids and metadata, but not their outputs."""
        if self.files:
            paths = list(self.files.relative_paths)
            if filecmp.cmpfiles(self.files.directory, self.path.parent, paths, False)[0] != paths:
                return True
        saved_notebook = self._read_saved_notebook()
        expected = self.source.create_edition(self.worked)
        return saved_notebook is None or _get_cell_contents(saved_notebook) != _get_cell_contents(
            expected
        )

    def verify_unmodified(self) -> None:
        saved_notebook = self._read_saved_notebook()
        metadata = saved_notebook.metadata.get("lecturelib", {}) if saved_notebook else {}
        if saved_notebook and metadata.get("fingerprint") != compute_fingerprint(saved_notebook):
            raise LecturelibError(
                f"Someone has worked in {self.path}, so it was not overwritten. "
                "Move it elsewhere, or delete it, and build again."
            )

    def execute(self, directory: Path) -> str:
        """The notebook as JSON, after a run in `directory`."""
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError

        notebook = self.source.create_edition(self.worked)
        client = NotebookClient(
            notebook,
            timeout=300,
            extra_arguments=["--log-level=ERROR"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": str(directory)}},
        )
        try:
            with TemporaryDirectory() as temporary_directory:  # `progress` reads the saved file
                saved_path = Path(temporary_directory, self.path.name)
                saved_path.write_text(_serialize_notebook(notebook), encoding="utf-8")
                environment = os.environ | {"JPY_SESSION_NAME": str(saved_path)}
                if sys.platform == "win32":  # ZeroMQ warns about the default event loop there.
                    coroutine = client.async_execute(env=environment)
                    asyncio.run(coroutine, loop_factory=asyncio.SelectorEventLoop)
                else:
                    client.execute(env=environment)
        except CellExecutionError as error:
            traceback = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            raise LecturelibError(f"{self.path.name} does not run. {traceback}") from None
        notebook.metadata.language_info = {"name": "python"}
        for cell in notebook.cells:
            for output in list(cell.get("outputs", [])):  # a widget needs a running kernel
                if output.get("data", {}).pop(WIDGET_VIEW_MIME_TYPE, None) and not output.data:
                    cell.outputs.remove(output)
        return _serialize_notebook(notebook) + "\n"

    def build(self) -> None:
        self.verify_unmodified()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.files:
            self.files.copy_to(self.path.parent)
        text = self.execute(self.path.parent)
        if len(text.encode()) >= MAX_EDITION_BYTES:
            raise LecturelibError(
                f"{self.path.name} would have {len(text.encode()):,} bytes; the maximum is "
                f"{MAX_EDITION_BYTES:,}. Use fewer or smaller figures."
            )
        if self.worked:
            self._verify_checks_pass(_parse_notebook(text, as_version=4))
        self.verify_unmodified()
        write_atomically(self.path, text)

    def _verify_checks_pass(self, executed_notebook: NotebookNode) -> None:
        for cell, node in zip(self.source.cells, executed_notebook.cells):
            outputs = node.get("outputs", [])
            verdict = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
            if cell.checks and f"{cell.checks.name}: passed" not in verdict:
                raise LecturelibError(f"{cell.location}: the solution fails its check. {verdict}")

    def _read_saved_notebook(self) -> NotebookNode | None:
        if not self.path.exists():
            return None
        try:
            return _parse_notebook(self.path.read_text(encoding="utf-8-sig"), as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise LecturelibError(f"{self.path} is not a notebook. Move or delete it.") from None


def list_editions(
    source: Source, directory: Path, files: SupportFiles | None = None
) -> list[Edition]:
    """The student edition in `directory` and the worked one in directory/solutions."""
    name = f"{source.lesson.name}.ipynb"
    return [
        Edition(source, False, directory / name, files),
        Edition(source, True, directory / "solutions" / name, files),
    ]


def _get_cell_contents(notebook: NotebookNode) -> list[tuple[object, ...]]:
    return [
        (cell.cell_type, cell.get("id"), cell.source, *map(cell.metadata.get, COMPARED_METADATA))
        for cell in notebook.cells
    ]
