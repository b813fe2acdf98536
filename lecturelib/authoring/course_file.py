"""Read and validate a course file, which selects and orders the lessons of a course."""

import re
import tomllib
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..errors import LecturelibError
from ..execution.notebooks import Notebook
from .checkout import find_notebook_directory
from .course_outline import DEFAULT_TITLE, Course, CourseLesson, load_directory_course, read_title

SETTING_KEYS = ("title", "logo", "lessons")
MAX_FILE_BYTES = 100_000
MAX_TITLE_LENGTH = 100
MAX_LOGO_BYTES = 1_000_000
MAX_SHOWN_VALUE_LENGTH = 200
LOGO_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
BUILD_DIRECTORY_NAME = "built"  # beside an edited source; it holds both editions
# The site has a page or a directory with each of these names.
RESERVED_NAMES = """colab formula_sheet glossary index installation notation practice pyodide search
    slides""".split()  # noqa: SIM905


def load_course(course_path: Path | None) -> Course:
    """Return the course that the file describes, or without a file every available lesson."""
    directory = find_notebook_directory()
    available = load_directory_course(directory)
    if course_path is None:
        if not available.lessons:
            raise LecturelibError(f"{directory / 'source'} has no lesson.")
        return available
    try:
        settings = _read_settings(course_path)
        return Course(
            _parse_lessons(settings.get("lessons"), course_path.parent, available),
            _parse_title(settings.get("title", DEFAULT_TITLE)),
            _parse_logo(settings["logo"], course_path.parent) if "logo" in settings else None,
            course_path,
        )
    except LecturelibError as error:
        raise LecturelibError(f"{course_path}: {error}") from None


def _read_settings(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise LecturelibError("--course must name a TOML file, and there is no such file.")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise LecturelibError(f"the file has {size:,} bytes; the maximum is {MAX_FILE_BYTES:,}.")
    try:
        text = path.read_text("utf-8-sig")
        settings = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise LecturelibError(f"the file is not UTF-8 text: {error}.") from None
    except RecursionError:
        raise LecturelibError("the file's arrays or tables are nested too deeply.") from None
    except ValueError as error:
        position = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(position[1]) - 1] if position else text.strip().split("\n")[-1]
        raise LecturelibError(
            f"{_format_value(line)} is not valid TOML: {error}. Put each title, path and lesson "
            'number in straight quotes, as in "01", and write paths with /.'
        ) from None
    if not settings:
        raise LecturelibError(f"the file sets none of the keys {', '.join(SETTING_KEYS)}.")
    for key, value in settings.items():
        if key not in SETTING_KEYS:
            raise LecturelibError(
                f"the key {_format_value(key)}, set to {_format_value(value)}, is unknown; "
                f"expected "
                f"{', '.join(SETTING_KEYS)}.{_suggest_name(key.lower(), list(SETTING_KEYS))}"
            )
    return settings


def _parse_title(value: object) -> str:
    title = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(title) <= MAX_TITLE_LENGTH or re.search(r"[\x00-\x1f\x7f]", title):
        raise LecturelibError(
            f"title is {_format_value(value)}; expected text of 1 to {MAX_TITLE_LENGTH} characters."
        )
    return title


def _parse_logo(value: object, base_directory: Path) -> Path:
    from PIL import Image

    prefix = f"logo is {_format_value(value)}"
    if not (isinstance(value, str) and value.lower().endswith(LOGO_SUFFIXES)):
        raise LecturelibError(f"{prefix}; expected a path that ends in {', '.join(LOGO_SUFFIXES)}.")
    if not (path := base_directory / value).is_file():
        raise LecturelibError(f"{prefix}, but there is no file {path}.")
    if (size := path.stat().st_size) > MAX_LOGO_BYTES:
        raise LecturelibError(f"{prefix}, of {size:,} bytes; the maximum is {MAX_LOGO_BYTES:,}.")
    try:
        if path.suffix.lower() == ".svg":
            ElementTree.parse(path)
        else:
            Image.open(path, formats=["PNG", "JPEG", "GIF", "WEBP"]).close()
    except (OSError, LookupError, ElementTree.ParseError, Image.DecompressionBombError):
        raise LecturelibError(f"{prefix}, which is not a {path.suffix} image.") from None
    return path


def _parse_lessons(
    entries: object, base_directory: Path, available: Course
) -> tuple[CourseLesson, ...]:
    entries = available.names if entries is None else entries
    if not (isinstance(entries, list) and entries):
        raise LecturelibError(
            f'lessons is {_format_value(entries)}; expected a list such as ["00", "01"].'
        )
    lessons, name_counts = [], Counter[str]()
    for entry in entries:
        try:
            lessons.append(lesson := _parse_lesson(entry, base_directory, available))
        except LecturelibError as error:
            raise LecturelibError(f"lessons has {_format_value(entry)}: {error}") from None
        name_counts[lesson.name.lower()] += 1  # A file system may ignore case.
        if name_counts[lesson.name.lower()] > 1:
            raise LecturelibError(f"lessons has {_format_value(entry)}, a second {lesson.name}.")
    return tuple(lessons)


def _parse_lesson(entry: object, base_directory: Path, available: Course) -> CourseLesson:
    if isinstance(entry, bool) or not isinstance(entry, int | str) or not str(entry).strip():
        raise LecturelibError("expected a lesson's number or name, or a path.")
    text = str(entry).strip()
    for lesson in available.lessons:
        if lesson.name == text.removesuffix(".ipynb") or lesson.name[:3] == f"{text:0>2}_":
            return lesson
    path = base_directory / text
    if path.suffix == ".py":
        return _load_edited_copy(path, available)
    if path.is_dir():
        return _load_custom_lesson(path, available)
    directory_names = [other.name for other in base_directory.iterdir() if other.is_dir()]
    raise LecturelibError(
        f"no lesson has this number or name, and {path} is not a directory."
        + _suggest_name(text, available.names + directory_names)
    )


def _load_edited_copy(path: Path, available: Course) -> CourseLesson:
    original = next((lesson for lesson in available.lessons if lesson.name == path.stem), None)
    if original is None:
        raise LecturelibError(
            "an edited source must keep its lesson's file name. For a lesson of your own, give "
            f"its directory.{_suggest_name(path.stem, available.names)}"
        )
    if not path.is_file():
        raise LecturelibError(f"there is no such file. Copy {original.source_path} to {path}.")
    edition_path = path.parent / BUILD_DIRECTORY_NAME / f"{path.stem}.ipynb"
    return CourseLesson(path.stem, read_title(path), edition_path, path, is_edited_copy=True)


def _load_custom_lesson(directory: Path, available: Course) -> CourseLesson:
    """Students may have `directory` with only its handout, because the source has solutions."""
    from .assignments import Assignment
    from .publishing import HANDOUT_DIRECTORY_NAME

    handout_directory, assignment = directory / HANDOUT_DIRECTORY_NAME, None
    handout_paths = list(handout_directory.glob("*.ipynb"))
    has_source = any(directory.glob("*.py")) or any(directory.glob("*.ipynb"))
    if len(handout_paths) == 1 and not has_source:
        name, cells = handout_paths[0].stem, Notebook.parse(handout_paths[0].read_bytes()).cells
        first_text = "".join(cell.text for cell in cells[:1] if not cell.is_code)
    else:
        assignment = Assignment.load(directory)
        name, source_cells = assignment.lesson.name, assignment.source.cells
        first_text = "".join(cell.student for cell in source_cells[:1] if cell.kind != "code")
    if name.lower() in [*RESERVED_NAMES, *available.names] or not re.fullmatch(
        r"[^\W_][\w-]*", name
    ):
        raise LecturelibError(f"the name {name!r} is reserved or invalid. Rename the lesson.")
    if not (heading := re.match(r"# +(\S.*)", first_text)):
        raise LecturelibError(f"the first cell of {name} must start with a heading, `# Title`.")
    edition_path = handout_directory / f"{name}.ipynb"
    return CourseLesson(name, heading[1].strip(), edition_path, assignment=assignment)


def _suggest_name(name: str, known_names: list[str]) -> str:
    return "".join(f" Did you mean {match}?" for match in get_close_matches(name, known_names, 1))


def _format_value(value: object) -> str:
    text = repr(value)
    return text if len(text) <= MAX_SHOWN_VALUE_LENGTH else f"{text[:MAX_SHOWN_VALUE_LENGTH]}..."
