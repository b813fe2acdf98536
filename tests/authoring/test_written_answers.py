"""Extracting written answers from submitted notebooks."""

import base64
import json
from functools import cache

import pytest
from course_files import LESSONS, read_source

from lecturelib.authoring.markers import BLANK_ANSWER, BLANK_CODE
from lecturelib.authoring.source import Cell, Source
from lecturelib.authoring.written_answers import (
    MAX_ANSWER_LENGTH,
    UNASSIGNED_NOTICE,
    extract_written_answers,
)
from lecturelib.execution.notebooks import Notebook
from lecturelib.rendering import render_markdown

QUESTION_NAME = "reading_a_weight"
ANSWER_ID = f"answer-{QUESTION_NAME}"
ANSWER_LABEL = f"**Your answer (`{QUESTION_NAME}`):**\n\n"
SVG_SOURCE = '<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>'
SVG_IMAGE = "image/svg+xml", base64.b64encode(SVG_SOURCE.encode()).decode()


@cache
def serialize_student_edition():
    return json.dumps(read_source(LESSONS[1]).create_edition(is_worked=False))


@pytest.fixture
def cells():
    return json.loads(serialize_student_edition())["cells"]


def get_answer_index(cells):
    return next(index for index, cell in enumerate(cells) if cell.get("id") == ANSWER_ID)


def create_cell(text, cell_type="markdown", **fields):
    return {"cell_type": cell_type, "source": text, **fields}


def extract_answer(cells, source=None):
    notebook = Notebook.parse(json.dumps({"cells": cells}).encode())
    return extract_written_answers(notebook, source or read_source(LESSONS[1]))[QUESTION_NAME]


def extract_code_answer(outputs, code="run()"):
    lesson = read_source(LESSONS[1]).lesson
    source = Source(lesson, [Cell("code", "", BLANK_CODE, answers=lesson.items[QUESTION_NAME])])
    return extract_answer([create_cell(code, "code", id=ANSWER_ID, outputs=outputs)], source)


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("prefix", [ANSWER_LABEL, f"{ANSWER_LABEL}{BLANK_ANSWER}\n", ""])
def test_answer_cell_is_found(cells, prefix, has_ids):
    cells[get_answer_index(cells)]["source"] = f"{prefix}Species."
    cells = [cell if has_ids else cell | {"id": ""} for cell in cells]
    assert extract_answer(cells).text == "Species."


def test_new_cell_after_answer_cell_is_included(cells):
    cells.insert(get_answer_index(cells) + 1, create_cell("Species."))
    assert extract_answer(cells).text == "Species."


def test_text_appended_to_prompt_is_included(cells):
    cells[get_answer_index(cells) - 1]["source"] += "\n\nSpecies."
    assert extract_answer(cells).text == "Species."


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize(
    "cell",
    [
        create_cell("Name: Ada Lovelace"),
        create_cell("name: ada"),
        create_cell("**Name:** Ada Lovelace  \n**Student ID:** 1815\n\n---"),
        create_cell("## Name and student number: Ada, 1815"),
        create_cell("# Zoë van der Berg (s1234567)"),
        create_cell("Ada Lovelace\nada@example.org\nCollaborators: none"),
        create_cell("Submitted by Ada"),
        create_cell("# Name: Ada Lovelace", "code"),
    ],
    ids=lambda cell: ascii(cell["source"]),
)
def test_name_in_header_is_not_an_answer(cells, cell, index):
    cells.insert(index, cell)
    assert extract_answer(cells).text == ""


def test_name_typed_into_title_cell_is_not_an_answer(cells):
    cells[0]["source"] += "\n\nName: Ada Lovelace"
    assert extract_answer(cells).text == ""


def test_labeled_name_at_end_is_not_an_answer(cells):
    assert extract_answer([*cells, create_cell("Name: Ada Lovelace")]).text == ""


@pytest.mark.parametrize("text", ["Species.", "By pooling the species.", "Simpson's paradox", "42"])
@pytest.mark.parametrize("header", ["", "Name: Ada Lovelace\n\n"])
def test_answer_in_header_is_kept_without_name(cells, header, text):
    answer = extract_answer([create_cell(header + text), *cells])
    assert answer.text == f"{UNASSIGNED_NOTICE}\n\n{text}"


@pytest.mark.parametrize("text", ["Simpson's Paradox", "Group: the species"])
def test_answer_below_header_is_kept_although_it_resembles_a_name(cells, text):
    assert extract_answer([*cells, create_cell(text)]).text == f"{UNASSIGNED_NOTICE}\n\n{text}"


def test_attachment_names_are_unique_across_cells(cells):
    index = get_answer_index(cells)
    cells[index]["source"] = f"{ANSWER_LABEL}![](data:image/png;base64,AAAA)"
    attachments = {"a.png": {"image/png": "BBBB"}}
    cells.insert(index + 1, create_cell("![](attachment:a.png)", attachments=attachments))
    answer = extract_answer(cells)
    assert answer.text == "![](attachment:pasted-0)\n\n![](attachment:2-a.png)"
    assert answer.pictures == {"pasted-0": ("image/png", "AAAA"), "2-a.png": ("image/png", "BBBB")}


@pytest.mark.parametrize("data", [SVG_SOURCE, SVG_IMAGE[1]], ids=["xml", "base64"])
def test_svg_attachment_is_kept(cells, data):
    attachments = {"a.svg": {"image/svg+xml": data}}
    cells[get_answer_index(cells)] |= {
        "source": "![](attachment:a.svg)",
        "attachments": attachments,
    }
    assert extract_answer(cells).pictures == {"a.svg": SVG_IMAGE}


def test_svg_output_is_rendered():
    answer = extract_code_answer(
        [{"data": {"image/svg+xml": [SVG_SOURCE], "text/plain": "<Figure>"}}]
    )
    html = render_markdown(answer.text, answer.pictures)
    assert f'src="data:image/svg+xml;base64,{SVG_IMAGE[1]}"' in html and "Figure" not in html


def test_plot_answer_keeps_the_format_that_stored_digests_depend_on():
    artists = {"output_type": "execute_result", "data": {"text/plain": "[<Line2D at 0x1>]"}}
    answer = extract_code_answer([artists, {"data": {"image/png": "AAAA", "text/plain": "<F>"}}])
    assert answer.text == "~~~~~~python\nrun()\n~~~~~~\n\n![](attachment:output-1)"
    assert answer.pictures == {"output-1": ("image/png", "AAAA")}


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"text": ["10%\r100%\n", "\x1b[1mRMSE\x1b[0m 0.5\n"]}, "100%\nRMSE 0.5\n"),
        ({"output_type": "execute_result", "data": {"text/plain": "0.25"}}, "0.25\n"),
        ({"ename": "NameError", "evalue": "plt"}, "NameError: plt\n"),
        ({"text": "~~~~~~~~\n*a* $b$"}, "~~~~~~~~\n*a* $b$\n"),
        ({"text": "x" * 10**6 + "\nlast"}, "xx\nlast\n"),
    ],
    ids=["stream", "result", "error", "markup", "long"],
)
def test_text_output_is_rendered_verbatim(output, expected):
    assert f"{expected}</code></pre>" in render_markdown(extract_code_answer([output]).text)


@pytest.mark.parametrize("outputs", [7, [7], [{"data": 7}], [{"text": [None]}], {"a": 1}])
def test_malformed_outputs_are_ignored(outputs):
    assert extract_code_answer(outputs).text == "~~~~~~python\nrun()\n~~~~~~"


def test_long_answer_is_truncated_with_a_notice(cells):
    cells[get_answer_index(cells)]["source"] = "x" * 2 * MAX_ANSWER_LENGTH
    assert extract_answer(cells).text == "x" * MAX_ANSWER_LENGTH + " [cut short]"
