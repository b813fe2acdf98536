"""The notebooks and other files that a course gives to students."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from ..checking import handout
from ..errors import LecturelibError
from ..execution.editions import compute_cell_id
from ..execution.support_files import DATA_DIRECTORY_NAME, SupportFiles
from .course import FORMULA_SHEET_FILENAME
from .course_outline import Course, CourseLesson
from .cross_references import (
    adapt_references,
    describe_unmet_prerequisites,
    format_navigation,
    is_navigation,
)
from .file_references import contains_filename, find_referenced_files
from .formula_sheet import render_formula_sheet
from .markers import escape_markdown
from .slide_types import derive_slide_types
from .source import allocate_cell_id, compute_fingerprint


@dataclass
class CourseNotebooks:
    course: Course
    notebook_by_name: dict[str, NotebookNode]  # executed student editions, adapted to `course`
    warnings: list[str]  # about unmet prerequisites

    @classmethod
    def read(cls, course: Course) -> Self:
        result = cls(course, {}, [])
        for lesson in course.lessons:
            if not lesson.edition_path.is_file():
                raise LecturelibError(
                    f"{lesson.edition_path} is missing. Run lecturelib build, or delete its source."
                )
            notebook = parse_notebook(lesson.edition_path.read_text("utf-8-sig"))
            if lesson.assignment:  # A handout has no slide types of its own.
                slide_types = derive_slide_types(lesson.assignment.source.cells)
                for cell, slide_type in zip(notebook.cells, slide_types):
                    cell.metadata.slideshow = {"slide_type": slide_type}
            if not course.is_standard:
                prose = "\n\n".join(cell.source for cell in _list_prose_cells(notebook))
                result.warnings += describe_unmet_prerequisites(prose, course, lesson)
                _adapt_notebook(notebook, course, lesson)
            result.notebook_by_name[lesson.name] = notebook
        return result

    def render_formula_sheet(self) -> str:
        built_path = self.course.lessons[0].edition_path.with_name(FORMULA_SHEET_FILENAME)
        if self.course.is_standard and built_path.is_file():  # Rendering takes a second.
            return built_path.read_text("utf-8")
        notebooks = self.notebook_by_name.values()
        texts = ([cell.source for cell in notebook.cells] for notebook in notebooks)
        return render_formula_sheet(texts, self.course)

    def collect_support_files(self, lesson: CourseLesson) -> SupportFiles:
        """Return the data, modules and images that a custom or an edited lesson uses."""
        directory, notebook = lesson.edition_path.parent, self.notebook_by_name[lesson.name]
        if not lesson.is_custom:
            return collect_edited_copy_files(lesson, notebook)
        text = "\n".join(cell.source for cell in notebook.cells)
        checks = "".join(packed_checks for _, packed_checks in handout.LOAD_CALL.findall(text)[-1:])
        return SupportFiles.collect(directory, handout.read_file_names(checks))

    def merge_support_files(self) -> dict[str, Path]:
        """Map each relative path in a student's directory to the file to copy there."""
        logo_path = self.course.logo_path
        paths = {self.course.logo_filename: logo_path} if logo_path else {}
        for files in map(self.collect_support_files, self.course.lessons):
            for relative_path in files.relative_paths:
                path = files.directory / relative_path
                if paths.setdefault(relative_path, path).read_bytes() != path.read_bytes():
                    raise LecturelibError(
                        f"{paths[relative_path]} and {path} differ, but students get all lessons "
                        "in one directory. Rename one."
                    )
        return paths


def collect_edited_copy_files(lesson: CourseLesson, notebook: NotebookNode) -> SupportFiles:
    """Return the files beside an edited source that `notebook`, its student edition, refers to.

    The source may share its directory with private files, so data/ is not included as a whole.
    """
    if not (lesson.is_edited_copy and lesson.source_path):
        return SupportFiles(lesson.edition_path.parent, [])
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    prose = [cell.source for cell in _list_prose_cells(notebook)]
    files = find_referenced_files(lesson.source_path, code, prose)
    text = unquote("\n".join(code + prose))
    paths = [
        path
        for path in files.relative_paths
        if not path.endswith(".ipynb")  # A link to a lesson must not distribute a worked copy.
        and (Path(path).parts[0] != DATA_DIRECTORY_NAME or contains_filename(text, Path(path).name))
    ]
    return SupportFiles(files.directory, paths)


def parse_notebook(text: str) -> NotebookNode:
    notebook: NotebookNode = nbformat.reader.reads(text)  # type: ignore[no-untyped-call]
    return notebook


def remove_outputs(notebook: NotebookNode) -> NotebookNode:
    """Return a copy without outputs, which would reveal what the student must predict."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def insert_banner(notebook: NotebookNode, course: Course) -> None:
    """Show the course's logo and title above the lesson's heading."""
    logo = f'<img src="{course.logo_filename}" alt="" height="40"> ' if course.logo_path else ""
    title = escape_markdown(course.title)
    text = f'<p class="tex2jax_ignore mathjax_ignore">{logo}<strong>{title}</strong></p>'
    notebook.cells.insert(0, _create_generated_cell(text))
    notebook.metadata.lecturelib.fingerprint = compute_fingerprint(notebook)


def _adapt_notebook(notebook: NotebookNode, course: Course, lesson: CourseLesson) -> None:
    """A supplied cell's id is a hash of its text; with the old id it would be a student's edit."""
    notebook.cells = [cell for cell in notebook.cells if not is_navigation(cell.source)]
    used_ids = {cell.id for cell in notebook.cells}
    for cell in _list_prose_cells(notebook):
        if (text := adapt_references(cell.source, course, lesson)) != cell.source:
            cell.source, cell.id = text, allocate_cell_id(compute_cell_id(text), used_ids)
    notebook.cells.append(_create_generated_cell(format_navigation(course, lesson)))
    notebook.metadata.lecturelib.fingerprint = compute_fingerprint(notebook)


def _list_prose_cells(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not cell.id.startswith("answer-"):
            yield cell


def _create_generated_cell(markdown: str) -> NotebookNode:
    cell: NotebookNode = nbformat.v4.new_markdown_cell(  # type: ignore[no-untyped-call]
        markdown, id=compute_cell_id(markdown), metadata={"slideshow": {"slide_type": "skip"}}
    )
    return cell
