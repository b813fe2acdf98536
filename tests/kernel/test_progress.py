"""`progress` counts the work in the kernel, and the saved file for the rest."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from released import get_cell, read_released_notebook

from lecturelib.checking import Case, Lesson, handout

LESSON_NAME = "01_linear_regression"
PROGRESS_CALL = f"progress({LESSON_NAME!r})"


def run_answers(kernel, notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.id.startswith(("answer-", "check-")):
            kernel.run(cell.source)


def test_kernel_answers_override_saved_answers(kernel):
    nbformat.write(
        read_released_notebook(LESSON_NAME, is_worked=True),
        kernel.directory / f"{LESSON_NAME}.ipynb",
    )
    output = kernel.run(PROGRESS_CALL)
    assert output.startswith("14 of 14") and "as saved" in output and "blank" not in output
    kernel.run("def cost(X, t, w, b): return 0.0")
    assert kernel.run(PROGRESS_CALL).startswith("12 of 14")


def test_unreadable_file_gives_run_all_advice(kernel):
    (kernel.directory / f"{LESSON_NAME}.ipynb").write_text("cut sho")
    assert "Run All Cells" in kernel.run(PROGRESS_CALL)


def test_0_1_0_notebook_has_its_own_maximum(kernel):
    run_answers(kernel, read_released_notebook(LESSON_NAME, is_worked=True))
    assert kernel.run(PROGRESS_CALL).startswith("14 of 14")


def test_blank_written_answer_is_listed(kernel):
    def is_listed():
        nbformat.write(notebook, kernel.directory / f"{LESSON_NAME}.ipynb")
        return bool(re.search("reading_a_weight .* still blank", kernel.run(PROGRESS_CALL)))

    notebook = read_released_notebook(LESSON_NAME)
    run_answers(kernel, notebook)
    assert is_listed()
    cell = get_cell(notebook, "answer-reading_a_weight")
    notebook.cells.insert(notebook.cells.index(cell) + 1, new_markdown_cell("Mine."))
    assert not is_listed()
    del notebook.cells[notebook.cells.index(cell) + 1]
    cell.source += " Mine."
    assert not is_listed()


def test_partial_credit_is_the_same_from_the_file_and_from_the_kernel(kernel):
    lesson = Lesson("hw")
    exercise = lesson.exercise("bounds", points=3, returns=["low", "high"], credit={"low": 1})
    exercise.reference(lambda x: (x.min(), x.max()))
    exercise.cases(lambda rng: [Case(rng.normal(size=4))])
    setup = f'from lecturelib.notebook import *\nload_checks("hw", "{handout.pack_checks(lesson)}")'
    answer = "def bounds(x): return x.min(), 0"
    cells = [new_code_cell(setup), new_code_cell(answer)]
    nbformat.write(new_notebook(cells=cells), kernel.notebook_path)
    kernel.run(setup)
    saved_output = kernel.run("progress()")
    assert "as saved" in saved_output and saved_output.startswith("1 of 3")
    assert "not right yet (1 of 3" in kernel.run(f"{answer}\ncheck(bounds)")
    for output in (saved_output, kernel.run("progress()")):
        assert output.endswith("bounds  1/3  not right yet")
