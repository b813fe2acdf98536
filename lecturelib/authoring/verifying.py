"""Verify an assignment before it is handed out, using the grader itself."""

import json
import string
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from textwrap import indent, shorten

from ..checking import Lesson
from ..checking.items.suite import Suite
from ..checking.verdict import format_count
from ..errors import LecturelibError
from ..execution.backends import create_local_backend
from ..execution.evaluation import evaluate_notebook
from ..execution.limits import Limits
from ..execution.notebooks import Notebook
from ..execution.student_data import set_student_id
from ..execution.support_files import DATA_DIRECTORY_NAME
from .assignments import Assignment
from .file_references import is_shareable, list_local_links
from .leak_detection import find_file_leaks, find_undeclared_private_files
from .source_cells import read_source_cells

SEEDS = (1, 2, 3)  # A solution with random results must pass for each seed.
MAX_SHOWN_SOURCE_LENGTH = 80
DATA_ADVICE = f" Files that the notebook reads go in {DATA_DIRECTORY_NAME}/."
ID_ADVICE = (
    " It was run with another student id. Only a `number` or `value` whose answer is left to the "
    "solution may depend on the id."
)


def verify_assignment(assignment: Assignment) -> list[str]:
    """Raise if the assignment must not be handed out. Otherwise return notes for its author."""
    _raise_if_any(assignment, [*_find_leaks(assignment), *_find_second_source(assignment)])
    verify_testable(assignment)
    notes = [*_find_broken_links(assignment), *_describe_in_process_assertions(assignment)]
    _raise_if_any(assignment, list(find_problems(assignment, notes)))
    return notes


def verify_testable(assignment: Assignment) -> None:
    """Reject exercises whose results cannot be compared, because any answer would pass."""
    problems = [
        f"{assignment.locate_solution(item.name)}: {problem}"
        for item in assignment.lesson.automatic_items
        if (problem := item.explain_untestable(assignment.describe_error))
    ]
    _raise_if_any(assignment, problems)


def find_problems(assignment: Assignment, notes: list[str] | None = None) -> Iterator[str]:
    """Appends to `notes` what the author should know, but what does not prevent a handout."""
    problems = list(_find_item_problems(assignment))
    yield from problems or dict.fromkeys(
        _find_grading_problems(assignment, [] if notes is None else notes)
    )


def _find_broken_links(assignment: Assignment) -> Iterator[str]:
    for cell in assignment.source.cells:
        for link in list_local_links(cell.student) if cell.kind != "code" else ():
            is_shared = is_shareable(link, assignment.source_path)
            if not (is_shared and (assignment.directory / link).exists()):
                yield f"{cell.location}: the link to {link!r} will not work in the handout."


def _find_leaks(assignment: Assignment) -> Iterator[str]:
    cells = assignment.source.cells
    yield from assignment.source.leaks
    solutions = [(cell.location, cell.solution) for cell in cells if cell.solution]
    yield from find_file_leaks(assignment.handout_files, solutions)
    if assignment.lesson.options.has_current_defaults:
        yield from find_undeclared_private_files(assignment.handout_files, assignment.source)


def _find_second_source(assignment: Assignment) -> Iterator[str]:
    """NAME.py takes precedence, so edits that are only in NAME.ipynb would be ignored."""
    path = assignment.source_path.with_suffix(".ipynb")
    if path != assignment.source_path and path.is_file():
        script_texts, notebook_texts = (
            [cell.text.split() for cell in cells if cell.text.strip()]
            for cells in (assignment.source.original_cells, read_source_cells(path))
        )
        if script_texts != notebook_texts:
            yield f"{path.name} differs from {assignment.source.filename}. Keep only one of them."


def _find_item_problems(assignment: Assignment) -> Iterator[str]:
    for item in assignment.lesson.automatic_items:
        load_answer = partial(assignment.load_answer, item.name)
        messages = item.validate(load_answer, partial(load_answer, is_worked=False))
        try:
            problems = list(dict.fromkeys(messages))
        except Exception as error:  # raised by the instructor's cases
            problems = [assignment.describe_error(error)]
        yield from (f"{assignment.locate_solution(item.name)}: {problem}" for problem in problems)


def _find_grading_problems(assignment: Assignment, notes: list[str]) -> Iterator[str]:
    lesson, files = assignment.lesson, assignment.grading_files
    with closing(create_local_backend(Limits())) as backend, _reveal_hidden_tests(lesson):
        for is_worked, seed in [(False, SEEDS[0]), *((True, seed) for seed in SEEDS)]:
            notebook = Notebook.parse(
                json.dumps(assignment.source.create_edition(is_worked)).encode()
            )
            if is_worked and (id_item := lesson.id_item):
                other_id = _vary_student_id(assignment.load_answer(id_item.name), seed - SEEDS[0])
                notebook = set_student_id(notebook, id_item.name, other_id)
            solution = assignment.worked_edition if lesson.id_item else None
            findings = evaluate_notebook(
                notebook, lesson, backend, seed, files, public=False, worked_edition=solution
            )
            for finding in findings:
                verdict = finding.verdict
                location = assignment.locate_solution(verdict.exercise)
                is_suite = lesson.items[verdict.exercise].runs_in_namespace
                if is_worked and verdict.status != "passed":
                    advice = DATA_ADVICE if verdict.status == "error" and not is_suite else ""
                    advice = ID_ADVICE if lesson.id_item and seed != SEEDS[0] else advice
                    details = advice + (indent(f"\n{verdict.evidence}", "    ") * is_suite).rstrip()
                    yield f"{location}: the grader fails the solution. {verdict.message}{details}"
                elif not is_worked and verdict.points and is_suite:  # The author wrote these tests.
                    points = format_count(verdict.points, "point")
                    notes.append(f"{location}: the tests give {points} to the blank.")
                elif not is_worked and verdict.points:
                    yield f"{location}: the grader gives points to the blank."


def _vary_student_id(example: str | int, offset: int) -> str | int:
    """Shift the last digit, or else the last letter, so that the id keeps its form."""
    if not isinstance(example, str):
        return int(example) + offset
    for alphabet in (string.digits, string.ascii_lowercase, string.ascii_uppercase):
        if (index := max(map(example.rfind, alphabet))) >= 0:
            character = alphabet[(alphabet.index(example[index]) + offset) % len(alphabet)]
            return example[:index] + character + example[index + 1 :]
    return example


@contextmanager
def _reveal_hidden_tests(lesson: Lesson) -> Iterator[None]:
    original_value, lesson.options.reveal = lesson.options.reveal, True
    try:
        yield
    finally:
        lesson.options.reveal = original_value


def _describe_in_process_assertions(assignment: Assignment) -> Iterator[str]:
    lines = [
        f"  {item.name}: {shorten(source, MAX_SHOWN_SOURCE_LENGTH)}"
        for item in assignment.lesson.automatic_items
        if isinstance(item, Suite)
        for source in item.list_in_process_sources()
    ]
    if lines:
        heading = "These tests are decided inside the student's process, which could forge a pass:"
        yield "\n".join([heading, *lines])


def _raise_if_any(assignment: Assignment, problems: list[str]) -> None:
    if problems:
        raise LecturelibError("\n  ".join([f"{assignment.lesson.name} is not ready:", *problems]))
