"""Write the lessons' Markdown sources for Sphinx, and the files that their pages load."""

import hashlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path

import nbformat

from ..authoring import colab
from ..authoring.building import Edition
from ..authoring.course import PACKAGE_DIRECTORY
from ..authoring.course_building import read_lesson_source, verify_unique_item_names
from ..authoring.course_notebooks import CourseNotebooks, remove_outputs
from ..authoring.course_outline import CourseLesson
from ..errors import LecturelibError
from .package_probe import find_missing_modules
from .page_requirements import create_probe_input, describe_limitations
from .pages import SUPPORT_ARCHIVE_FILENAME, SUPPORT_DIRECTORY_NAME, LessonPage
from .slides import copy_reveal, write_deck

CHECKER_PACKAGES = ("checking", "exercises")  # a change in these can change a verdict


def write_lesson_sources(
    source_directory: Path,
    site_directory: Path,
    notebooks: CourseNotebooks,
    entries: Sequence[CourseLesson],
    site_url: str,
    github_url: str,
    unavailable_modules: Collection[str],
) -> list[LessonPage]:
    """`github_url` locates a copy of the site's `colab` directory. Either URL may be empty."""
    lesson_names, pages = {entry.name for entry in entries}, []
    sources = list(map(read_lesson_source, entries))
    verify_unique_item_names([source.lesson for source in sources])
    for entry, source in zip(entries, sources):
        # This also keeps typed answers out of the site.
        if Edition(source, False, entry.edition_path).is_stale():
            raise LecturelibError(
                f"{entry.edition_path} differs from its source: run lecturelib build."
            )
    probe_inputs = list(map(create_probe_input, sources))
    module_by_exercise = find_missing_modules(probe_inputs, unavailable_modules)
    for entry, source in zip(entries, sources):
        executed_notebook, filename = (
            notebooks.notebook_by_name[entry.name],
            entry.edition_path.name,
        )
        starter, files = remove_outputs(executed_notebook), notebooks.collect_support_files(entry)
        (site_directory / entry.name).mkdir()
        nbformat.write(executed_notebook, site_directory / filename)  # type: ignore[no-untyped-call]
        nbformat.write(starter, site_directory / entry.name / "blank.ipynb")  # type: ignore[no-untyped-call]
        if files.relative_paths:
            files.copy_to(site_directory / entry.name / SUPPORT_DIRECTORY_NAME)
            (site_directory / entry.name / SUPPORT_ARCHIVE_FILENAME).write_bytes(
                colab.create_zip(files)
            )
        colab_path = colab_url = ""
        if site_url:
            colab_path, extraction_code = f"colab/{filename}", colab.create_extraction_code(files)
            colab.write_notebook(starter, site_directory / colab_path, site_url, extraction_code)
        if github_url:
            colab_url = colab.get_launch_url(github_url, filename)
        page = LessonPage(
            source.lesson,
            executed_notebook,
            site_directory,
            unavailable_modules,
            describe_limitations(source, module_by_exercise, unavailable_modules),
            is_custom=entry.is_custom,
            support_paths=files.relative_paths,
            course_numbers=notebooks.course.numbers,
            editable_cell_ids={
                node.id
                for cell, node in zip(source.cells, executed_notebook.cells)
                if cell.solution and not cell.answers
            },
        )
        markdown = page.to_markdown(lesson_names, colab_path, colab_url)
        (source_directory / f"{entry.name}.md").write_text(markdown, "utf-8")
        write_deck(page, source, notebooks.course)
        pages.append(page)
    copy_reveal(site_directory)
    _write_lesson_index(site_directory / "lessons.json", pages)
    return pages


def _write_lesson_index(path: Path, pages: Sequence[LessonPage]) -> None:
    """A stored verdict is outdated when its lesson's `version` changes."""
    checker_code = "".join(
        module_path.read_text("utf-8")
        for package in CHECKER_PACKAGES
        for module_path in sorted((PACKAGE_DIRECTORY / package).rglob("*.py"))
    )
    entries = [
        {
            "name": page.lesson.name,
            "version": hashlib.sha256(repr([checker_code, page.code_cells]).encode()).hexdigest(),
            "supportArchive": page.support_archive_path,
            "codeNames": page.code_names,
            "items": [
                {"name": name, "points": item.points, "isManual": item.is_manual}
                for name, item in page.lesson.items.items()
            ],
        }
        for page in pages
    ]
    path.write_text(json.dumps(entries), "utf-8")
