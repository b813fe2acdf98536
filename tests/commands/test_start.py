"""`start` copies the notebooks, and updates existing copies without losing student work."""

import json
import re
import shutil
from dataclasses import replace
from importlib import import_module

import nbformat
import pytest
from course_files import LESSONS, read_edition
from nbformat.v4 import new_code_cell, new_markdown_cell
from released import RELEASED_LESSON_NAMES, get_cell, read_released_notebook
from submissions import run_command, run_grade

from lecturelib.authoring.course_file import load_course
from lecturelib.authoring.course_notebooks import CourseNotebooks
from lecturelib.authoring.notebook_migration import migrate_notebook
from lecturelib.authoring.source import compute_fingerprint
from lecturelib.authoring.student_cells import contains_student_work
from lecturelib.execution.editions import compute_cell_id

LESSON_NAME = "01_linear_regression"
COST_SOURCE = "def cost(X, t, w, b):\n    return half(np.mean((X @ w + b - t) ** 2))"
HELPER_SOURCE = "def half(x):\n    return x / 2"


def run_start(directory):
    return run_command("start", directory, "--no-launch").output


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def get_cell_sources(notebook):
    return [cell.source for cell in notebook.cells]


@pytest.fixture
def publish_edition(tmp_path, monkeypatch):
    """Return a function that makes a new edition of notebook 01 the course's only notebook."""
    course = load_course(None)
    lessons = tuple(lesson for lesson in course.lessons if lesson.name == LESSON_NAME)
    course = replace(course, lessons=lessons)
    (tmp_path / "student").mkdir()

    def publish_edition(new_text="Revised."):
        notebook = read_edition(LESSON_NAME, is_worked=False)
        notebook.cells.append(new_markdown_cell(new_text, id=compute_cell_id(new_text)))
        notebook.metadata.lecturelib.fingerprint = compute_fingerprint(notebook)
        notebooks = CourseNotebooks(course, {LESSON_NAME: notebook}, [])
        monkeypatch.setattr(CourseNotebooks, "read", lambda _: notebooks)
        return notebook

    return publish_edition


def make_edited_copy():
    notebook = read_released_notebook(LESSON_NAME)
    cell = get_cell(notebook, "answer-cost")
    cell.source = COST_SOURCE
    notebook.cells.insert(notebook.cells.index(cell), new_code_cell(HELPER_SOURCE))
    get_cell(notebook, "answer-sum_or_mean").source = 'sum_or_mean = "d"'
    get_cell(notebook, "answer-reading_a_weight").source += " It is a slope."
    return notebook


def test_start_adds_only_missing_notebooks_without_outputs(tmp_path):
    directory = tmp_path / "mon cours é"
    run_start(directory)
    first_path, second_path, *_ = paths = sorted(directory.glob("*.ipynb"))
    assert [path.stem for path in paths] == [lesson.name for lesson in LESSONS]
    for path in paths:
        cells = json.loads(path.read_bytes())["cells"]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    first_path.write_text("my work")
    original_files = read_directory(directory)
    second_path.unlink()
    output = run_start(directory)
    assert "Added 1 notebook " in output and f"{first_path.name} cannot be read" in output
    assert read_directory(directory) == original_files


def test_unmodified_copy_is_replaced(tmp_path, publish_edition):
    new_notebook = publish_edition()
    old_notebook = read_released_notebook(LESSON_NAME)
    path = tmp_path / "student" / f"{LESSON_NAME}.ipynb"
    get_cell(old_notebook, "check-cost").execution_count = 3
    old_notebook.cells.append(new_code_cell(""))  # Shift+Enter on the last cell adds one
    nbformat.write(old_notebook, path)
    assert "Updated 1 notebook" in run_start(path.parent)
    assert list(path.parent.glob("*.ipynb")) == [path]
    assert get_cell_sources(nbformat.read(path, 4)) == get_cell_sources(new_notebook)


def test_modified_copy_is_migrated_once_per_edition(tmp_path, publish_edition):
    publish_edition()
    directory = tmp_path / "student"
    nbformat.write(make_edited_copy(), directory / f"{LESSON_NAME}.ipynb")
    original_files, migrated_path = (
        read_directory(directory),
        directory / f"{LESSON_NAME}_new_edition.ipynb",
    )
    assert migrated_path.name in run_start(directory)
    new_files = read_directory(directory)
    assert original_files.items() < new_files.items()
    assert "up to date" in run_start(directory) and read_directory(directory) == new_files

    notebook = nbformat.read(migrated_path, 4)
    assert "It is a slope." in get_cell(notebook, "answer-reading_a_weight").source
    rows = json.loads(run_command("check", migrated_path, "--json", status=1).stdout)
    assert [row["exercise"] for row in rows if row["points"]] == ["cost", "sum_or_mean"]

    get_cell(notebook, "answer-repeated_feature").source = 'repeated_feature = "a"'
    nbformat.write(notebook, migrated_path)
    publish_edition("Revised again.")
    run_start(directory)
    latest_sources = get_cell_sources(
        nbformat.read(directory / f"{LESSON_NAME}_new_edition_2.ipynb", 4)
    )
    assert {COST_SOURCE, HELPER_SOURCE, 'repeated_feature = "a"', "Revised again."} <= set(
        latest_sources
    )


@pytest.mark.parametrize("id_prefix", ["answer-cost", ""], ids=["pasted", "no ids at all"])
def test_answer_without_id_is_migrated(id_prefix):
    old_notebook = make_edited_copy()
    for cell in old_notebook.cells:
        if cell.id.startswith(id_prefix):
            del cell["id"]
    new_notebook = migrate_notebook(old_notebook, read_edition(LESSON_NAME, is_worked=False))
    nbformat.validate(new_notebook)
    assert get_cell_sources(new_notebook)[
        new_notebook.cells.index(get_cell(new_notebook, "answer-cost")) - 1 :
    ][:2] == [HELPER_SOURCE, COST_SOURCE]


def test_added_and_modified_cells_are_migrated():
    old_notebook = read_released_notebook(LESSON_NAME)
    changed_cell = next(
        cell for cell in old_notebook.cells if cell.source.startswith("inputs, targets")
    )
    # the new edition has no such cell
    changed_cell.source, changed_cell.id = "inputs = [5.0]", "f" * 10
    old_notebook.cells.append(new_markdown_cell("Ask about this."))
    new_notebook = migrate_notebook(old_notebook, read_edition(LESSON_NAME, is_worked=False))
    assert "Ask about this." in get_cell_sources(new_notebook)
    assert [
        cell.cell_type for cell in new_notebook.cells if changed_cell.source in cell.source
    ] == ["markdown"]


@pytest.mark.parametrize("name", RELEASED_LESSON_NAMES)
def test_first_edition_answers_are_migrated_and_blank_answers_ignored(name):
    old_notebook, new_notebook = read_released_notebook(name), read_edition(name, is_worked=False)
    assert not any(contains_student_work(cell.id, cell.source) for cell in old_notebook.cells)
    answers = {
        cell.id: cell.source
        for cell in read_released_notebook(name, True).cells
        if cell.id.startswith("answer-")
    }
    for cell in old_notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    migrated_notebook = migrate_notebook(old_notebook, new_notebook)
    assert len(migrated_notebook.cells) == len(new_notebook.cells)
    assert answers.items() <= {cell.id: cell.source for cell in migrated_notebook.cells}.items()


def make_solved_first_edition(name):
    notebook, solution = read_released_notebook(name), read_released_notebook(name, is_worked=True)
    for cell in notebook.cells:
        if cell.id.startswith("answer-"):
            cell.source = get_cell(solution, cell.id).source
    return notebook


def find_missing_figures(notebook, name):
    module = import_module(f"lecturelib.figures.nb{name}")
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return set(re.findall(r"\bfigures\.(\w+)", code)) - set(vars(module))


@pytest.mark.parametrize("name", RELEASED_LESSON_NAMES)
def test_migrated_first_edition_calls_no_removed_figure(name):
    migrated_notebook = migrate_notebook(
        make_solved_first_edition(name), read_edition(name, is_worked=False)
    )
    assert not find_missing_figures(migrated_notebook, name)


def test_first_edition_keeps_its_score_before_and_after_migration(tmp_path):
    name, submissions = "09_attempt2_least_squares", tmp_path / "submissions"
    notebook = make_solved_first_edition(name)
    assert find_missing_figures(notebook, name) == {"cluster_far_away", "masked_class"}
    nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    run_start(tmp_path)
    submissions.mkdir()
    shutil.copy(tmp_path / f"{name}.ipynb", submissions / "ada.ipynb")
    shutil.copy(tmp_path / f"{name}_new_edition.ipynb", submissions / "bo.ipynb")

    rows = run_grade(submissions, tmp_path / "marks").rows
    checks = [
        cell
        for cell in read_released_notebook(name, is_worked=True).cells
        if cell.id.startswith("check-")
    ]
    expected_score = sum(cell.metadata.nbgrader.points for cell in checks)
    assert float(rows["ada"]["score"]) == float(rows["ada"]["max_score"]) == expected_score
    assert float(rows["bo"]["score"]) == expected_score
