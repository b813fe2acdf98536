"""Deleting cells never lowers a notebook's maximum grade."""

import json
import random

import pytest
from course_files import LESSONS, NOTEBOOKS_DIRECTORY, read_source
from reference import ROOT
from released import read_released_notebook

from lecturelib.authoring.source import Source
from lecturelib.authoring.student_cells import contains_student_work
from lecturelib.checking import Lesson, handout
from lecturelib.execution.editions import hash_sources, load_unrecorded_editions
from lecturelib.execution.notebooks import Notebook

EXTENDED_LESSONS = [lesson for lesson in LESSONS if lesson.latest_edition > 1]
LESSON = LESSONS[1]
ADDED_IN_0_2_0 = {"cost_with_a_column", "tilted_residuals"}
for_extended_lessons = pytest.mark.parametrize(
    "lesson", EXTENDED_LESSONS, ids=lambda lesson: lesson.name
)


def parse_cells(cells, metadata=None):
    return Notebook.parse(json.dumps({"cells": cells, "metadata": metadata or {}}).encode())


def delete_items(cells, names):
    return [cell for cell in cells if cell["id"].partition("-")[2] not in names]


def strip_ids(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


def add_future_question(lesson):
    future_lesson = Lesson(lesson.name)
    future_lesson.items, future_lesson.additions = dict(lesson.items), list(lesson.additions)
    future_lesson.added_later(
        future_lesson.number(f"question_{future_lesson.latest_edition}", 1).name
    )
    return future_lesson


def read_0_2_0_notebook():
    return json.loads((ROOT / f"tests/stored/0.2.0/student/{LESSON.name}.ipynb").read_bytes())


@for_extended_lessons
def test_deleting_any_cells_keeps_the_maximum(lesson):
    content = json.loads((NOTEBOOKS_DIRECTORY / f"{lesson.name}.ipynb").read_bytes())
    cells, rng = delete_items(content["cells"], set().union(*lesson.additions)), random.Random(0)
    progress_cells = [cell for cell in cells if "".join(cell["source"]).startswith("progress(")]
    for keep_probability in (1, 0.5, 0.1, 0):
        kept_cells = [cell for cell in cells if rng.random() < keep_probability] + progress_cells
        for metadata in (content["metadata"], None):
            notebook = parse_cells(kept_cells, metadata)
            assert notebook.identify([lesson]).items.keys() == lesson.items.keys()
            if metadata or keep_probability == 1:
                assert notebook.find_doubtful_items(lesson) == set()


@pytest.mark.parametrize("lesson", EXTENDED_LESSONS[:14], ids=lambda lesson: lesson.name)
def test_0_1_0_notebook_is_recognized_without_metadata_or_ids(lesson):
    notebook = parse_cells(strip_ids(read_released_notebook(lesson.name).cells))
    assert notebook.identify([lesson]).items.keys() == lesson.select_edition(1).items.keys()
    assert notebook.find_doubtful_items(lesson) == set()


def test_0_1_0_notebook_is_recognized_by_metadata_alone():
    content = read_released_notebook(LESSON.name)
    code_cells = [cell for cell in content.cells if cell.cell_type == "code"]
    notebook = parse_cells(code_cells, content.metadata)
    assert not notebook.identify([LESSON]).items.keys() & ADDED_IN_0_2_0


@pytest.mark.parametrize("has_metadata", [True, False])
def test_0_2_0_notebook_keeps_deleted_items_and_excludes_later_ones(has_metadata):
    future_lesson, content = add_future_question(LESSON), read_0_2_0_notebook()
    cells = delete_items(content["cells"], ADDED_IN_0_2_0)
    notebook = parse_cells(cells, content["metadata"] if has_metadata else None)
    assert notebook.identify([future_lesson]).items.keys() == LESSON.select_edition(2).items.keys()
    assert notebook.find_doubtful_items(future_lesson) == set()


def test_added_items_are_included_and_flagged_without_edition_evidence():
    cells = delete_items(read_0_2_0_notebook()["cells"], ADDED_IN_0_2_0)
    notebook = parse_cells([cell for cell in cells if cell["cell_type"] == "code"])
    assert notebook.identify([LESSON]) is LESSON
    assert notebook.find_doubtful_items(LESSON) == set().union(*LESSON.additions)


def test_pasting_a_cell_from_0_1_0_does_not_lower_the_maximum():
    cells = delete_items(read_0_2_0_notebook()["cells"], ADDED_IN_0_2_0)
    notebook = parse_cells(cells + read_released_notebook(LESSON.name).cells[:1])
    assert notebook.identify([LESSON]).items.keys() >= ADDED_IN_0_2_0


def test_embedded_checks_identify_the_edition_of_a_handout():
    lesson = Lesson("hw")
    lesson.number("first", 1)
    call = f'load_checks("hw", "{handout.pack_checks(lesson)}")'
    lesson.added_later(lesson.number("second", 2).name)
    notebook = parse_cells([{"cell_type": "code", "source": call}])
    assert list(notebook.identify([lesson]).items) == ["first"]


@for_extended_lessons
def test_current_edition_has_no_cell_that_identifies_0_1_0(lesson):
    digests = hash_sources(cell.student for cell in read_source(lesson).cells)
    for release in load_unrecorded_editions()[lesson.name][:-1]:
        assert digests.isdisjoint(release["exclusive_cells"].split())


@pytest.mark.parametrize("record", ["title cell", "metadata"])
def test_either_record_identifies_a_new_edition(record):
    # the notebook lacks its cells, as if they were deleted
    current_lesson = add_future_question(LESSON)
    content = Source(current_lesson, read_source(LESSON).cells).create_edition(is_worked=False)
    assert not contains_student_work(content.cells[0].id, content.cells[0].source)
    if record == "metadata":
        notebook = parse_cells(content.cells[1:], content.metadata)
    else:
        notebook = parse_cells(strip_ids(content.cells))
        assert notebook.cells[0].text == read_source(LESSON).cells[0].student
    future_lesson = add_future_question(current_lesson)
    assert notebook.identify([future_lesson]).items.keys() == current_lesson.items.keys()
    assert notebook.find_doubtful_items(future_lesson) == set()
