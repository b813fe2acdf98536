"""Write an assignment's handout, and its worked edition beside it."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .._utils.files import write_atomically
from ..checking import handout
from ..errors import LecturelibError
from ..execution.support_files import DATA_DIRECTORY_NAME, SupportFiles
from .assignments import Assignment
from .building import Edition
from .source import ERROR_TAG, Source
from .verifying import verify_assignment

HANDOUT_DIRECTORY_NAME = "handout"


@dataclass
class Handout:
    path: Path  # of the students' notebook
    files: SupportFiles  # beside it
    notes: list[str]  # for the instructor

    def describe(self) -> str:
        names = [
            name + "/" * (self.files.directory / name).is_dir()
            for name in self.files.top_level_names
        ]
        file_clause = f" with {', '.join(names)} beside it" if names else ""
        summary = f"Verified. Give students {self.path}{file_clause}, and nothing else."
        return "\n".join([*self.notes, summary])


def write_handout(assignment: Assignment) -> Handout:
    notes = list(assignment.source.notes)
    name, source, files = assignment.lesson.name, assignment.source, assignment.handout_files
    notes += verify_assignment(assignment)
    if not any(map(handout.LOAD_CALL.search, source.get_code())):
        raise LecturelibError(
            f'{source.filename} needs the line load_checks("{name}") below its imports.'
        )
    editions = _list_editions(assignment)
    for edition in editions:
        edition.verify_unmodified()
    texts = [
        _execute_edition(edition, assignment.grading_files if edition.worked else files)
        for edition in editions
    ]
    for edition, text in zip(editions, texts):
        edition.verify_unmodified()
        _remove_earlier_files(edition.path)
        files.copy_to(edition.path.parent)
        write_atomically(edition.path, text)
    path = editions[-1].path
    return Handout(path, SupportFiles(path.parent, files.relative_paths), notes)


def create_handout_source(assignment: Assignment) -> Source:
    file_names = assignment.handout_files.relative_paths
    return assignment.source.embed_checks(handout.pack_checks(assignment.lesson, file_names))


def is_handout_stale(assignment: Assignment) -> bool:
    """Compare both editions' cells and support files with those that `assignment` gives now."""
    files = assignment.handout_files
    return any(replace(edition, files=files).is_stale() for edition in _list_editions(assignment))


def _list_editions(assignment: Assignment) -> list[Edition]:
    source = create_handout_source(assignment)
    return [
        Edition(source, worked, assignment.directory / directory / f"{source.lesson.name}.ipynb")
        for directory, worked in [("solutions", True), (HANDOUT_DIRECTORY_NAME, False)]
    ]


def _execute_edition(edition: Edition, files: SupportFiles) -> str:
    """A cell that fails because an answer is blank is saved without outputs, and keeps its tag."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        files.copy_to(Path(directory))
        notebook = json.loads(edition.execute(Path(directory)))
    for cell in [] if edition.worked else notebook["cells"]:
        tags = cell["metadata"].pop("tags", [])
        if any(output["output_type"] == "error" for output in cell.get("outputs", [])):
            cell["outputs"] = []
        elif ERROR_TAG in tags:
            tags.remove(ERROR_TAG)
        cell["metadata"] |= {"tags": tags} if tags else {}
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def _remove_earlier_files(notebook_path: Path) -> None:
    """Remove what the previous handout contained, because a file may have become private."""
    directory = notebook_path.parent
    if notebook_path.is_file():
        for _, checks in handout.LOAD_CALL.findall(_read_code(notebook_path)):
            previous_files = SupportFiles.collect(directory, handout.read_file_names(checks))
            for relative_path in previous_files.relative_paths:
                (directory / relative_path).unlink()
    shutil.rmtree(directory / DATA_DIRECTORY_NAME, ignore_errors=True)
    notebook_path.with_suffix(handout.SUFFIX).unlink(missing_ok=True)


def _read_code(notebook_path: Path) -> str:
    cells = json.loads(notebook_path.read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells)
