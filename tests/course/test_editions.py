"""The committed notebooks: fresh, executed, complete, and with nothing given away."""

import ast
import re

import nbformat
import pytest
from course_files import LESSONS, NOTEBOOKS_DIRECTORY, is_put_to_work, read_edition, read_source

from lecturelib.authoring.building import MAX_EDITION_BYTES, list_editions
from lecturelib.authoring.markers import SOLUTION_PATTERN
from lecturelib.checking import Exercise

for_each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


def get_output_text(cell):
    return "".join(o.get("text") or o.data.get("text/plain", "") for o in cell.get("outputs", []))


@for_each_lesson
def test_editions_are_current_executed_and_within_the_size_limit(lesson):
    for built_edition in list_editions(read_source(lesson), NOTEBOOKS_DIRECTORY):
        assert not built_edition.is_stale(), "run: lecturelib build"
        assert built_edition.path.stat().st_size < MAX_EDITION_BYTES
        notebook = read_edition(lesson.name, built_edition.worked)
        nbformat.validate(notebook)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
        for cell in code:
            assert set(cell.metadata) <= {"nbgrader", "slideshow"}
            assert all(output.get("name") != "stderr" for output in cell.outputs)
            nondeterministic_pattern = (
                r"np\.(float|int|str|True|False)|0x[0-9a-f]{6}|site-packages|-0\.0+\b|-0\.?[\s,\]]"
            )
            assert not re.search(nondeterministic_pattern, get_output_text(cell)), get_output_text(
                cell
            )
            assert "NBVAL_" not in cell.source or re.search(r"perf_counter|timeit", cell.source)


@for_each_lesson
def test_worked_edition_passes_and_student_edition_is_blank(lesson):
    total = sum(item.points for item in lesson.automatic_items)
    for is_worked, status, points in [(True, "passed", total), (False, "not attempted", 0)]:
        text = "\n".join(map(get_output_text, read_edition(lesson.name, is_worked).cells))
        assert all(f"{item.name}: {status}" in text for item in lesson.automatic_items)
        assert f"{points:g} of {total:g} automatic points" in text


@for_each_lesson
def test_student_edition_contains_no_solution(lesson):
    cells = read_edition(lesson.name, is_worked=False).cells
    visible_text = " ".join(" ".join(cell.source + get_output_text(cell) for cell in cells).split())
    assert "SOLUTION" not in visible_text
    for item in lesson.items.values():
        worked_source = read_source(lesson).get_answer_cell(item).worked
        hidden_solution = (
            SOLUTION_PATTERN.search(worked_source)[2]
            if SOLUTION_PATTERN.search(worked_source)
            else worked_source.split("-->")[1][:90]
        )
        for secret in [hidden_solution, *getattr(item, "explanations", {}).values()]:
            assert " ".join(secret.split()).removeprefix("return ") not in visible_text, item.name


@for_each_lesson
def test_teaching_cells_use_an_answer_only_through_put_to_work(lesson):
    answered_names = set()
    for cell in read_source(lesson).cells:
        if cell.answers:
            answered_names.add(cell.answers.name)
        elif cell.kind == "code" and not (cell.checks or cell.worked.startswith("hint(")):
            for statement in ast.parse(cell.worked).body:
                nodes = list(ast.walk(statement))
                names = {node.id for node in nodes if isinstance(node, ast.Name)}
                names |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
                if is_put_to_work(statement):
                    parameter_names = {argument.arg for argument in statement.args.args}
                    assert parameter_names & lesson.items.keys() <= answered_names, (
                        "it comes before its exercise"
                    )
                    names -= parameter_names
                assert not names & lesson.items.keys()


@for_each_lesson
def test_lesson_has_the_required_item_counts(lesson):
    exercise_count = sum(isinstance(item, Exercise) for item in lesson.automatic_items)
    assert exercise_count >= (3 if lesson.name.startswith("00") else 5)
    assert len(lesson.automatic_items) - exercise_count >= 3
    assert lesson.written_items
    assert list(lesson.items) == [c.answers.name for c in read_source(lesson).cells if c.answers]
