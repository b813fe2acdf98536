"""Find private content that would reach students through an unknown marker or a support file."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from ..checking.items.suite import Suite
from ..execution.support_files import SupportFiles
from .file_references import contains_filename, list_written_files
from .source_cells import SourceCell

if TYPE_CHECKING:
    from .source import Source

PRIVATE_WORDS = r"(?:SOLUTIONS?|HIDDEN(?:[ _]TESTS?)?|PRIVATE|MARK[ _]SCHEME)"
# Specific enough to search for in any file.
BLOCK_MARKER = re.compile(
    rf"(?i:(?:#|===|<!--|%|//)[ \t]*(?:BEGIN|END)[ _-]*{PRIVATE_WORDS}\b)(?![ \t]+[a-z])"
    rf"|#[ \t]*{PRIVATE_WORDS}(?: NO PROMPT)?[ \t#]*\r?$"
    r'|"solution": true',
    re.MULTILINE,
)
CODE_MARKER = re.compile(
    r"^[ \t]*#+[ \t]*(?:(?:BEGIN|START|END)[ _-]+[A-Z]{2}|(?:HASHED )?AUTOTEST\b)"
    r"|^[ \t]*#{2,}[ \t]*(?:(?:STARTER|TEMPLATE|TESTS?)\b|(?i:private|hidden)[ \t#]*$)",
    re.MULTILINE,
)
PRIVATE_TAG = re.compile(r"solution|hidden[ _-]?test|private", re.IGNORECASE)
MIN_SOLUTION_LENGTH = 30  # characters without whitespace; a shorter one may occur by chance
KNOWN_MARKERS = (
    "The markers are ### BEGIN SOLUTION, ### STARTER, ### END SOLUTION, ### BEGIN HIDDEN TESTS and "
    "### END HIDDEN TESTS, and on a cell's first line ### PRIVATE and ### TEST."
)


def find_unknown_markers(cell: SourceCell, student_text: str) -> Iterator[str]:
    """`student_text` is what remains of `cell` after every known marker has been applied."""
    patterns = [BLOCK_MARKER, CODE_MARKER] if cell.is_code else [BLOCK_MARKER]
    source_lines = cell.text.split("\n")
    for line in student_text.split("\n"):
        if line in source_lines and any(pattern.search(line) for pattern in patterns):
            location = cell.locate(source_lines.index(line) + 1)
            yield f"{location}: {line.strip()[:80]!r} has an unknown marker. {KNOWN_MARKERS}"
            return
    if student_text != cell.text:
        return
    if cell.metadata.get("nbgrader", {}).get("solution"):
        yield (
            f"{cell.locate()}: nbgrader's metadata mark this cell as a solution, but it has no "
            "solution markers. Convert the notebook with `lecturelib import`."
        )
    for tag in filter(PRIVATE_TAG.search, cell.metadata.get("tags", [])):
        yield f"{cell.locate()}: the tag {tag!r} hides nothing from students. {KNOWN_MARKERS}"


def find_file_leaks(files: SupportFiles, solutions: Iterable[tuple[str, str]]) -> Iterator[str]:
    """`solutions` are pairs of a location and the text of a solution."""
    compact_solutions = [(location, "".join(text.split())) for location, text in solutions]
    for relative_path in files.relative_paths:
        text = (files.directory / relative_path).read_bytes().decode(errors="replace")
        if relative_path.endswith(".ipynb"):  # Each line is a JSON string.
            text = re.sub(r'(?:\\n)?",?\r?\n\s*"?|\\n', "\n", text).replace('\\"', '"')
        if "\0" not in text and (match := BLOCK_MARKER.search(text)):
            yield (
                f"{relative_path} would go to students, and has the marker {match[0].strip()!r}. "
                "Students hand in only the notebook, so move that code into it."
            )
            continue
        compact_text = "".join(text.split())
        for location, solution in compact_solutions:
            if len(solution) >= MIN_SOLUTION_LENGTH and solution in compact_text:
                yield f"{relative_path} would go to students, and has the solution of {location}."


def find_undeclared_private_files(files: SupportFiles, source: "Source") -> Iterator[str]:
    """Report files that may hold answers, and are in `files` only as part of a directory."""
    suites = [cell.checks for cell in source.cells if isinstance(cell.checks, Suite)]
    test_code = "\n".join(suite.test_code for suite in suites)
    module_paths = (files.directory / path for path in files.relative_paths if path.endswith(".py"))
    other_text = "\n".join(
        [
            *source.get_code(),
            *(cell.student for cell in source.cells),
            *(path.read_text("utf-8-sig", "replace") for path in module_paths),
        ]
    )
    later_cells = dropwhile(lambda cell: not cell.solution, source.cells)
    written_paths = list_written_files(cell.worked for cell in later_cells if cell.kind == "code")
    for path in map(PurePosixPath, files.relative_paths):
        if any(map(path.is_relative_to, source.lesson.options.files)):
            continue
        is_tested = contains_filename(test_code, path.name)
        if str(path) in written_paths:
            reason, suggestion = "the notebook writes it", "Delete it"
        elif is_tested and not contains_filename(other_text, path.name):
            reason, suggestion = "only a hidden test names it", "List it in `grading_files`"
        else:
            continue
        yield (
            f"{path} would go to students with its directory, but {reason}. {suggestion}, or, if "
            "students need it, list it in the Lesson's `files`."
        )
