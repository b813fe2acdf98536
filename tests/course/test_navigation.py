"""The links between lessons, and the formula sheet."""

import re
from itertools import pairwise

import pytest
from course_files import LESSONS, NOTEBOOKS_DIRECTORY, read_source

from lecturelib.authoring.course import READING_ORDER
from lecturelib.authoring.course_building import CourseBuild
from lecturelib.authoring.course_file import load_course
from lecturelib.authoring.formula_sheet import KEY_FORMULAS_HEADING
from lecturelib.problems import list_generators

LESSON_BY_NUMBER = {int(lesson.name[:2]): lesson for lesson in LESSONS}


def get_link(lesson, label):
    match = re.search(rf"{label}: \[.*\]\((.*)\.ipynb\)", read_source(lesson).cells[-1].student)
    return match and match[1]


def test_links_follow_the_reading_order():
    assert sorted(READING_ORDER) == sorted(LESSON_BY_NUMBER)
    lessons = [LESSON_BY_NUMBER[number] for number in READING_ORDER]
    for previous_lesson, next_lesson in pairwise(lessons):
        assert get_link(previous_lesson, "Next") == next_lesson.name
        assert get_link(next_lesson, "Previous") == previous_lesson.name
    assert not get_link(lessons[0], "Previous") and not get_link(lessons[-1], "Next")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_lesson_has_one_cell_of_key_formulas(lesson):
    texts = [cell.student for cell in read_source(lesson).cells]
    (formulas,) = [text for text in texts if text.startswith(KEY_FORMULAS_HEADING)]
    assert formulas.count("$$") >= 6 and formulas.count("\n## ") == 0
    for name in re.findall(r"\]\((\w+\.(?:ipynb|html))", "".join(texts)):
        assert (NOTEBOOKS_DIRECTORY / name).exists()


def test_formula_sheet_is_current_and_typeset(monkeypatch):
    monkeypatch.chdir(NOTEBOOKS_DIRECTORY.parent)
    course_build = CourseBuild.select(load_course(None))
    sheet = course_build.formula_sheet_path.read_text("utf-8")
    assert sheet == course_build.formula_sheet, "run: lecturelib build"
    body = sheet.partition("<main>")[2]
    assert body.count("<section") == len(LESSONS)
    assert "latex-error" not in body and "<merror" not in body


def test_lesson_with_problems_ends_with_practice_cell():
    for number in {int(generator.lesson) for generator in list_generators()}:
        assert read_source(LESSON_BY_NUMBER[number]).get_code()[-1] == f"practice({number})"
