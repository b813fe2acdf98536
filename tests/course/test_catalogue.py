"""Every exercise and question of the course, tested without being named here."""

import ast
import re
from collections import Counter

import pytest
from course_files import LESSONS, load_worked_answers, read_source

from lecturelib.checking import Exercise
from lecturelib.checking.items import Choice, Number
from lecturelib.checking.judging import check_function
from lecturelib.checking.verifying import validate_exercise


def for_each_item(kind):
    parameters = [
        pytest.param(lesson, item, id=f"{lesson.name}-{item.name}")
        for lesson in LESSONS
        for item in lesson.items.values()
        if isinstance(item, kind)
    ]
    return pytest.mark.parametrize("lesson, item", parameters)


def test_names_are_unique_across_the_course():
    counts = Counter(name for lesson in LESSONS for name in lesson.items)
    assert [name for name, count in counts.items() if count > 1] == []


@for_each_item(Exercise)
def test_exercise_is_verified(lesson, item):
    stub_namespace = {}
    exec(read_source(lesson).get_answer_cell(item).student, stub_namespace)
    assert (
        list(
            validate_exercise(
                item, load_worked_answers(lesson)[item.name], stub_namespace[item.name]
            )
        )
        == []
    )


@for_each_item(Exercise)
def test_wrapper_around_the_reference_fails(lesson, item):
    assert check_function(item, lambda *args: item.solution(*args)).mistake == "calls_library"


@for_each_item(Exercise)
def test_exercise_has_a_docstring_hints_and_mistakes(lesson, item):
    function = ast.parse(read_source(lesson).get_answer_cell(item).student).body[-1]
    assert ast.get_docstring(function)
    assert [argument.arg for argument in function.args.args] == list(item.parameters)
    assert len(item.hints) >= 2 and item.alternatives
    assert len({mistake.name for mistake in item.mistakes}) == len(item.mistakes) >= 3


@for_each_item(Choice | Number)
def test_question_is_verified(lesson, item):
    assert list(item.validate(None, None)) == []
    assert item.judge(load_worked_answers(lesson)[item.name]).status == "passed"
    assert item.judge(None).status == "not attempted"


@for_each_item(Choice)
def test_every_option_shown_has_its_own_explanation(lesson, item):
    source = read_source(lesson)
    question = source.cells[source.cells.index(source.get_answer_cell(item)) - 1].student
    assert re.findall(r"^- \*\*\((\w)\)\*\*", question, re.MULTILINE) == list(item.explanations)
    assert len(set(item.explanations.values())) == len(item.explanations)
    for letter in set(item.explanations) - {item.right}:
        assert item.judge(letter).mistake == f"chose_{letter}"


@for_each_item(Number)
def test_number_question_explains_known_wrong_values(lesson, item):
    assert item.wrong
