"""The output of `progress`: verdicts from the kernel, and from the saved file for the rest."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..authoring.course import find_student_copies
from ..authoring.course_manifest import read_manifest
from ..authoring.student_cells import is_answer_blank
from ..checking import Lesson
from ..checking.verdict import STATUS_COLORS, Note, Verdict
from ..execution.notebooks import Notebook
from .saved_file import read_notebook


@dataclass
class SavedNotebook:
    path: Path
    notebook: Notebook
    edition: Lesson  # has the items that the file is graded on

    def compute_verdicts(self) -> dict[str, Verdict]:
        """Run `lecturelib check`, so that these are the points that the file would get."""
        command = [sys.executable, "-m", "lecturelib", "check", str(self.path), "--json"]
        stdout = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).stdout
        return {
            row["exercise"]: Verdict(
                row["exercise"],
                row["status"],
                row["max_points"],
                "",
                row["mistake"],
                credit=row["points"],
            )
            for row in json.loads(stdout or "[]")
        }


def find_saved_notebook(lesson: Lesson, notebook_path: Path | None) -> SavedNotebook | None:
    for path in filter(None, [notebook_path, *find_student_copies(Path(f"{lesson.name}.ipynb"))]):
        if notebook := read_notebook(path):
            with suppress(LookupError):
                return SavedNotebook(path, notebook, notebook.identify([lesson]))
    return None


def create_summary(
    lesson: Lesson, kernel_verdicts: dict[str, Verdict], saved_notebook: SavedNotebook | None
) -> Note:
    lesson, verdicts = (
        _select_edition(lesson, set(kernel_verdicts), saved_notebook),
        kernel_verdicts,
    )
    message = "This sums up the checks run so far."
    if any(item.name not in kernel_verdicts for item in lesson.automatic_items):
        if saved_notebook and (saved_verdicts := saved_notebook.compute_verdicts()):
            verdicts = saved_verdicts | kernel_verdicts
            message = (
                f"Answers that you have not run are taken from {saved_notebook.path.name}, as "
                f"saved."
            )
        else:
            message += " To count all of your work, choose Run > Run All Cells."
    blank_names = [
        item.name
        for item in lesson.written_items
        if saved_notebook and is_answer_blank(saved_notebook.notebook, item.name)
    ]
    points = sum(
        verdicts[item.name].points for item in lesson.automatic_items if item.name in verdicts
    )
    max_points = sum(item.points for item in lesson.automatic_items)
    name_width = max(map(len, lesson.items))
    rows = _format_rows(lesson, verdicts, blank_names)
    return Note(
        f"{points:g} of {max_points:g} automatic points",
        f"{message} Save the notebook before you hand it in.{_describe_position(lesson.name)}",
        "\n".join(f"{name:<{name_width}}  {text}" for name, text in rows),
        STATUS_COLORS["passed"] if points == max_points and not blank_names else Note.color,
    )


def _describe_position(lesson_name: str) -> str:
    """Return sentences about the course in the working directory, or "" for the standard course."""
    manifest = read_manifest(Path())
    if manifest is None or lesson_name not in manifest.lesson_names:
        return ""
    names, position = manifest.lesson_names, manifest.lesson_names.index(lesson_name) + 1
    next_sentence = "".join(f" The next is {name}.ipynb." for name in names[position:][:1])
    return f" This is lesson {position} of {len(names)}.{next_sentence}"


def _select_edition(
    lesson: Lesson, kernel_names: set[str], saved_notebook: SavedNotebook | None
) -> Lesson:
    names = kernel_names.union(saved_notebook.edition.items if saved_notebook else ())
    edition = lesson.select_edition(lesson.find_earliest_edition(names))
    # Without a file, the only evidence of an earlier edition is that all of its answers have run.
    return edition if all(item.name in names for item in edition.automatic_items) else lesson


def _format_rows(
    lesson: Lesson, verdicts: dict[str, Verdict], blank_names: list[str]
) -> Iterator[tuple[str, str]]:
    for item in lesson.automatic_items:
        if verdict := verdicts.get(item.name):
            points_text = "?" if verdict.is_pending else f"{verdict.points:g}"
            yield item.name, f"{points_text}/{item.points:g}  {verdict.headline}"
        else:
            yield item.name, f"0/{item.points:g}  not checked"
    for item in lesson.written_items:
        is_blank = item.name in blank_names
        state = "still blank in the saved file" if is_blank else "marked by your instructor"
        yield item.name, f"?/{item.points:g}  written: {state}"
