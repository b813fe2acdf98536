"""`lecturelib import`: write an assignment's directory from a notebook of another tool."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...checking.verdict import format_count
from ...errors import LecturelibError
from ...execution.statements import parse_cell
from ..assignments import Assignment
from ..file_references import find_referenced_files, is_shareable, list_imported_modules
from ..scaffolding import validate_new_directory
from ..source_cells import SourceCell, read_source_cells, write_source_notebook
from ..verifying import verify_assignment
from .conversion import Conversion
from .nbgrader import convert_nbgrader, is_nbgrader_source
from .otter import convert_otter, is_otter_source
from .plain import convert_plain


@dataclass
class ImportReport:
    lines: list[str]
    is_ready: bool  # the grader gives the solution full marks, and nothing private is exposed


def import_notebook(path: Path, directory: Path) -> ImportReport:
    name = validate_new_directory(directory)
    cells = _read_notebook(path)
    if is_otter_source(cells):
        description, conversion = "an otter-grader master notebook", convert_otter(path, cells)
    elif is_nbgrader_source(cells):
        description, conversion = "an nbgrader source", convert_nbgrader(path, cells)
    else:
        description, conversion = "a plain notebook", convert_plain(path, cells)
    if is_otter_source(cells) or is_nbgrader_source(cells):  # Their scores must stay the same.
        conversion.lesson_options["follow_through"] = False
    source_path = directory / f"{name}.ipynb"
    _copy_files(path, source_path, conversion)
    write_source_notebook(source_path, list(_assemble_cells(name, conversion)))
    lines = [f"Read {path} as {description}, and wrote {source_path}.", *conversion.notes]
    try:
        assignment = Assignment.load(directory)
        lines += verify_assignment(assignment)
    except LecturelibError as error:
        lines += [str(error), f"Correct {source_path}, then run: lecturelib handout {directory}"]
        return ImportReport(lines, False)
    lesson = assignment.lesson
    for label, items in [("Automatic", lesson.automatic_items), ("Manual", lesson.written_items)]:
        points = format_count(round(sum(item.points for item in items), 6), "point")
        lines.append(f"{label}: {format_count(len(items), 'question')}, {points}.")
    lines.append(f"The solution gets full marks. Next, run: lecturelib handout {directory}")
    return ImportReport(lines, True)


def _read_notebook(path: Path) -> list[SourceCell]:
    if path.suffix.lower() != ".ipynb" or not path.is_file():
        raise LecturelibError(f"{path} is not an .ipynb file.")
    cells = read_source_cells(path)
    match json.loads(path.read_bytes()).get("metadata"):
        case {"kernelspec": {"language": str(language)}} if "python" not in language.lower():
            raise LecturelibError(f"{path} is written in {language}; only Python is supported.")
    return cells


def _copy_files(original_path: Path, source_path: Path, conversion: Conversion) -> None:
    original_directory, options = original_path.parent, conversion.lesson_options
    # The new source takes the place of the original notebook, so neither name is copied.
    renamed_path = original_path.with_name(source_path.name)
    for key in ("files", "grading_files"):
        names = [str(name) for name in options.get(key, [])]
        options[key] = [
            name
            for name in names
            if is_shareable(name, renamed_path) and (original_directory / name).exists()
        ]
        conversion.notes += [
            f"{name} is not copied: it is missing, outside the directory, or has a reserved name."
            for name in names
            if name not in options[key]
        ]
    code = [cell.text for cell in conversion.cells if cell.is_code]
    code += [line.strip()[4:] for text in code for line in text.split("\n") if ">>> " in line]
    markdown = [cell.text for cell in conversion.cells if not cell.is_code]
    declared_names = options["files"] + options["grading_files"]
    files = find_referenced_files(renamed_path, code, markdown, declared_names)
    files.copy_to(source_path.parent)
    for module in sorted(set().union(*map(list_imported_modules, code))):
        filename = f"{module}.py"
        if (original_directory / filename).is_file() and filename not in files.relative_paths:
            conversion.notes.append(f"{filename} is not copied, because that name is reserved.")


def _assemble_cells(name: str, conversion: Conversion) -> Iterator[SourceCell]:
    """Add the setup, the catalog and the report below the title, and `progress` at the end."""
    cells = conversion.cells
    statements = (entry for cell in cells if cell.is_code for entry in parse_cell(cell.text) or ())
    bound_names = {name for statement in statements for name in statement.bound_names}
    if "check" in bound_names:
        conversion.notes.append("The notebook defines `check`, which the handout needs. Rename it.")
    title_count = int(bool(cells) and not cells[0].is_code and "### " not in cells[0].text)
    yield from cells[:title_count]
    setup = f'from lecturelib.notebook import check, load_checks, progress\n\nload_checks("{name}")'
    yield SourceCell("code", setup)
    options = (
        f", {key}={value!r}"
        for key, value in conversion.lesson_options.items()
        if value or key == "follow_through"
    )
    catalog = [
        "### PRIVATE\nfrom lecturelib.checking import Lesson\n",
        f'lesson = Lesson("{name}"{"".join(options)})',
        *(
            f'lesson.written("{item_name}", points={points:g})'
            for item_name, points in conversion.written_points.items()
        ),
    ]
    yield SourceCell("code", "\n".join(catalog))
    if conversion.notes:
        report = "\n".join(f"- {note}" for note in conversion.notes)
        yield SourceCell("markdown", f"### PRIVATE\nThe import reported:\n\n{report}")
    yield from cells[title_count:]
    if "progress" not in bound_names:
        yield SourceCell("code", f'progress("{name}")')
