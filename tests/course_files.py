"""The course's sources and editions, read once for all tests."""

import ast
from functools import cache

import nbformat
from reference import ROOT

from lecturelib.authoring.course_sources import read_course_source
from lecturelib.exercises import list_lessons

NOTEBOOKS_DIRECTORY = ROOT / "notebooks"
LESSONS = list(list_lessons())


def read_source(lesson):
    return read_course_source(lesson)


def read_edition(name, is_worked):
    return nbformat.read(
        NOTEBOOKS_DIRECTORY / ("solutions" if is_worked else "") / f"{name}.ipynb", 4
    )


def is_put_to_work(node):
    return "put_to_work" in map(ast.unparse, getattr(node, "decorator_list", []))


@cache
def load_worked_answers(lesson):
    """Execute the notebook's imports and definitions, and return the resulting namespace."""
    namespace = {"__name__": "__main__"}
    for cell in read_source(lesson).cells:
        for node in ast.parse(cell.worked).body if cell.kind == "code" else []:
            definition_types = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
            needs_kernel = "lecturelib.notebook" in ast.unparse(node) or is_put_to_work(node)
            if (cell.answers or isinstance(node, definition_types)) and not needs_kernel:
                exec(ast.unparse(node), namespace)
    return namespace
