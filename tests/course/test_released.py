"""A student may still be working in a notebook of the first release."""

import ast
import inspect
from functools import reduce

import nbformat
import pytest
from course_files import LESSONS
from released import RELEASED_LESSON_NAMES, read_released_notebook

from lecturelib.checking import Exercise
from lecturelib.checking.judging import check_function
from lecturelib.execution.notebooks import Notebook

pytestmark = pytest.mark.parametrize("name", RELEASED_LESSON_NAMES)


def parse_statements(cell):
    return ast.parse(cell.source).body if cell.cell_type == "code" else []


def run_imports(notebook):
    namespace = {"__name__": "__main__"}
    for cell in notebook.cells:
        for node in parse_statements(cell):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), namespace)
    return namespace


def resolve_attribute(node, namespace):
    """What a name such as `ll.datasets.penguins` stands for, if it begins with an import."""
    root_name, *attribute_names = parts = ast.unparse(node).split(".")
    if root_name in namespace and all(map(str.isidentifier, parts)):
        return reduce(getattr, attribute_names, namespace[root_name])


def test_imported_names_and_call_signatures_still_exist(name):
    notebook = read_released_notebook(name, is_worked=True)
    library_names = {
        key: value
        for key, value in run_imports(notebook).items()
        if (inspect.getmodule(value) or ast).__name__.startswith("lecturelib")
    }
    assert {"ll", "figures", "check"} <= library_names.keys()
    del library_names["figures"]  # `start` replaces the cells that call figures: see test_start.py
    for node in (n for cell in notebook.cells for s in parse_statements(cell) for n in ast.walk(s)):
        if isinstance(node, ast.Attribute):
            resolve_attribute(node, library_names)
        elif isinstance(node, ast.Call) and (
            function := resolve_attribute(node.func, library_names)
        ):
            positional = [
                argument for argument in node.args if not isinstance(argument, ast.Starred)
            ]
            keywords = {argument.arg: None for argument in node.keywords if argument.arg}
            has_no_unpacking = len(positional) + len(keywords) == len(node.args) + len(
                node.keywords
            )
            signature = inspect.signature(function)
            (signature.bind if has_no_unpacking else signature.bind_partial)(
                *positional, **keywords
            )


def test_notebook_is_graded_on_its_own_items(name):
    marks = [
        cell.metadata.get("nbgrader", {})
        for cell in read_released_notebook(name, is_worked=True).cells
    ]
    points = {m["grade_id"].partition("-")[2]: m["points"] for m in marks if "points" in m}
    lesson = Notebook.parse(nbformat.writes(read_released_notebook(name)).encode()).identify(
        LESSONS
    )
    assert {item.name: item.points for item in lesson.items.values()} == points


def test_worked_answers_still_pass(name):
    notebook = read_released_notebook(name, is_worked=True)
    answers = run_imports(notebook)
    for cell in notebook.cells:
        for node in parse_statements(cell):
            if cell.id.startswith("answer-") or isinstance(node, ast.FunctionDef | ast.ClassDef):
                exec(ast.unparse(node), answers)
    for item in (
        Notebook.parse(nbformat.writes(notebook).encode()).identify(LESSONS).automatic_items
    ):
        answer = answers[item.name]
        verdict = check_function(item, answer) if isinstance(item, Exercise) else item.judge(answer)
        assert verdict.status == "passed", verdict
