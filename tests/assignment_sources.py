"""Write an assignment as one notebook, and grade answers to it in this process."""

import json
from textwrap import dedent

from submissions import Submission, write_files

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.source_cells import SourceCell, write_source_notebook
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.notebooks import Notebook

IMPORT_SOURCE = "from lecturelib.checking import Case, Lesson"
SETUP_SOURCE = """
import numpy as np
from lecturelib.notebook import check, hint, load_checks, progress

load_checks("hw")
"""


def create_cell(text, cell_type="code", **fields):
    return SourceCell(cell_type, dedent(text).strip("\n"), **fields)


def create_markdown(text, **fields):
    return create_cell(text, "markdown", **fields)


def write_notebook(path, cells):
    """A string in `cells` is a code cell."""
    cells = [create_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    write_source_notebook(path, cells)
    return path


def write_assignment(root, *cells, options="", files=None):
    lesson_cell = f'### PRIVATE\n{IMPORT_SOURCE}\nlesson = Lesson("hw", {options})'
    write_notebook(root / "hw" / "hw.ipynb", [SETUP_SOURCE, lesson_cell, *cells])
    return write_files(root / "hw", {name: text.encode() for name, text in (files or {}).items()})


def load_assignment(root, *cells, **keywords):
    return Assignment.load(write_assignment(root, *cells, **keywords))


def create_submission(assignment, *replacements, is_worked=True):
    """An edition in which each (old, new) pair of `replacements` has been applied."""
    content = json.loads(json.dumps(assignment.source.create_edition(is_worked)))
    submission = Submission(content=content)
    for old, new in replacements:
        cells = [cell for cell in submission.cells if old in cell["source"]]
        assert cells, old
        for cell in cells:
            cell["source"] = cell["source"].replace(old, new)
    return submission


def grade_submission(assignment, submission, backend):
    """Return the verdicts by item name."""
    notebook = Notebook.parse(submission.to_bytes())
    findings = evaluate_notebook(
        notebook, assignment.lesson, backend, 1, assignment.grading_files, public=False
    )
    return {finding.verdict.exercise: finding.verdict for finding in findings}
