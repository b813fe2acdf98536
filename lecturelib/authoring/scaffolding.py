"""Create the directory of a new assignment."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import exercises
from .._utils.files import write_atomically
from ..checking import Lesson
from ..checking.lesson import Item
from ..errors import LecturelibError
from ..execution.backends.in_process import PRELUDE
from ..execution.dependencies import DependencyGraph
from ..execution.statements import parse_cell
from ..execution.support_files import DATA_DIRECTORY_NAME
from .course import get_course_directory
from .course_sources import read_course_source
from .file_references import CATALOG_FILENAME
from .markers import ANSWER_LABEL, NOTEBOOK_LINK
from .source_cells import read_source_cells, write_source_notebook

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
PLACEHOLDER = "ASSIGNMENT"
LAST_CELL = '# %%\nprogress("'


def create_assignment(directory: Path, template: str, selected_names: Sequence[str] = ()) -> None:
    name = validate_new_directory(directory)
    if not (TEMPLATE_DIRECTORY / template / CATALOG_FILENAME).exists():
        template_cells = read_source_cells(TEMPLATE_DIRECTORY / template / "notebook.py")
        for cell in template_cells:
            cell.text = cell.text.replace(PLACEHOLDER, name)
        write_source_notebook(directory / f"{name}.ipynb", template_cells)
        return
    source, catalog = _render_template(template, name)
    if prerequisite_items := dict(
        pair for selected_name in selected_names for pair in _find_prerequisites(selected_name)
    ):
        cells = "".join(
            _format_item_cells(lesson, selected_name)
            for selected_name, lesson in prerequisite_items.items()
        )
        source = source.replace(LAST_CELL, cells + LAST_CELL)
        catalog = _append_items(
            catalog,
            "add",
            [lesson.items[selected_name] for selected_name, lesson in prerequisite_items.items()],
        )
    write_atomically(directory / f"{name}.py", source)
    write_atomically(directory / CATALOG_FILENAME, catalog)
    if (data := TEMPLATE_DIRECTORY / template / DATA_DIRECTORY_NAME).is_dir():
        shutil.copytree(data, directory / DATA_DIRECTORY_NAME)


def create_assignment_from_lesson(directory: Path, prefix: str) -> None:
    """`prefix` is the lesson's name or number."""
    name = validate_new_directory(directory)
    matches = [
        lesson for lesson in exercises.list_lessons() if lesson.name.startswith(f"{prefix:0>2}")
    ]
    if len(matches) != 1:
        raise LecturelibError(
            f"{prefix!r} does not name one notebook of the course. Give its number."
        )
    source = (get_course_directory() / "source" / f"{matches[0].name}.py").read_text("utf-8")
    source = NOTEBOOK_LINK.sub(r"\1", source).replace(f'"{matches[0].name}"', f'"{name}"')
    replacement = f'\\g<0>from lecturelib.notebook import load_checks\n\nload_checks("{name}")\n'
    source = re.sub(r"(?m)^from lecturelib.notebook import .*\n", replacement, source, count=1)
    catalog = _append_items(_render_template("picked", name)[1], "offer", matches[0].items.values())
    write_atomically(directory / f"{name}.py", source)
    write_atomically(directory / CATALOG_FILENAME, catalog)


def validate_new_directory(directory: Path) -> str:
    name = directory.resolve().name
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or name == "exercises":
        raise LecturelibError(f"{name!r} cannot name an assignment. Use letters, digits, _ and -.")
    if name in [lesson.name for lesson in exercises.list_lessons()]:
        raise LecturelibError(f"{name} is a notebook of the course. Choose another name.")
    for parent in directory.resolve().parents:
        if (parent / "lecturelib" / "cli.py").exists() and (parent / "notebooks").exists():
            raise LecturelibError(
                "An assignment is private, so put it outside the lecturelib checkout."
            )
    if directory.exists() and any(directory.iterdir()):
        raise LecturelibError(f"{directory} is not empty, so nothing was written.")
    return name


def _render_template(template: str, name: str) -> list[str]:
    paths = [TEMPLATE_DIRECTORY / template / file for file in ("notebook.py", CATALOG_FILENAME)]
    return [path.read_text(encoding="utf-8").replace(PLACEHOLDER, name) for path in paths]


def _append_items(catalog: str, method_name: str, items: Iterable[Item]) -> str:
    imports = "import Lesson\nfrom lecturelib.exercises import pick\n"
    lines = (
        f'lesson.{method_name}(pick("{item.name}", points={item.points:g}))\n' for item in items
    )
    return catalog.replace("import Lesson\n", imports) + "".join(lines)


def _find_prerequisites(name: str) -> list[tuple[str, Lesson]]:
    """Return the item, preceded by the earlier exercises that its solution calls."""
    lesson = exercises.find_lesson(name)
    cell = read_course_source(lesson).get_answer_cell(lesson.items[name])
    used_names = {
        used_name
        for statement in parse_cell(cell.worked) or ()
        for used_name in statement.used_names
    }
    prerequisites = [other_name for other_name in lesson.items if other_name in used_names - {name}]
    return [pair for other_name in prerequisites for pair in _find_prerequisites(other_name)] + [
        (name, lesson)
    ]


def _format_item_cells(lesson: Lesson, name: str) -> str:
    source, item = read_course_source(lesson), lesson.items[name]
    answer = source.get_answer_cell(item)
    task = NOTEBOOK_LINK.sub(r"\1", source.get_task(item))
    text = _format_markdown_cell(f"{task}\n\n(From the course's notebook `{lesson.name}`.)")
    if label := ANSWER_LABEL.search(answer.worked):
        return text + _format_markdown_cell(
            f"{label[0]}\n\n### BEGIN SOLUTION\n{source.get_solution(item)}\n### END SOLUTION"
        )
    check = next(cell for cell in source.cells if cell.checks is item)
    program = DependencyGraph(source.get_code(), lesson.items).extract_program(name)
    imports = [
        line for line in program if line.startswith(("import ", "from ")) and line not in PRELUDE
    ]
    text += "".join(f"# %%\n{line}\n\n" for line in imports)
    return f"{text}# %%\n{answer.worked}\n\n\n# %%\n{check.worked}\n\n"


def _format_markdown_cell(text: str) -> str:
    comments = "".join(f"# {line}".rstrip() + "\n" for line in text.split("\n"))
    return f"# %% [markdown]\n{comments}\n"
