"""Structural requirements of the lessons: experiments, questions, readings and option balance."""

import ast
import re
from statistics import mean

import pytest
from course_files import LESSONS, is_put_to_work, read_source
from explorer_settings import get_handles

from lecturelib.checking import Exercise
from lecturelib.checking.items import Choice
from lecturelib.figures import find_explorers

CORE_LESSONS = [lesson for lesson in LESSONS if lesson.name[:2] not in ("00", "16", "17")]
parametrize_all_lessons = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
parametrize_core_lessons = pytest.mark.parametrize(
    "lesson", CORE_LESSONS, ids=lambda lesson: lesson.name
)


def get_student_text(lesson):
    return "\n\n".join(cell.student for cell in read_source(lesson).cells)


def get_exercises_in_experiments(lesson):
    """Return the exercises of `lesson` that a `@put_to_work` function receives and uses."""
    names = set()
    for code in read_source(lesson).get_code():
        for experiment in filter(is_put_to_work, ast.parse(code).body):
            used_names = {node.id for node in ast.walk(experiment) if isinstance(node, ast.Name)}
            names |= used_names & {argument.arg for argument in experiment.args.args}
    return {name for name in names if isinstance(lesson.items.get(name), Exercise)}


def test_experiments_use_at_least_50_exercises():
    assert len(CORE_LESSONS) == 17
    assert sum(len(get_exercises_in_experiments(lesson)) for lesson in LESSONS) >= 50


@parametrize_core_lessons
def test_experiments_use_at_least_3_exercises_per_lesson(lesson):
    assert len(get_exercises_in_experiments(lesson)) >= 3


@parametrize_core_lessons
def test_lesson_has_debugging_question(lesson):
    source = read_source(lesson)
    questions = [
        item
        for item in lesson.automatic_items
        if "a broken run" in source.get_task(item).split("\n")[0]
    ]
    assert questions
    preceding_cells = source.cells[: source.cells.index(source.get_answer_cell(questions[0]))]
    heading_index = max(
        i for i, cell in enumerate(preceding_cells) if "a broken run" in cell.student
    )
    assert any(cell.kind == "code" for cell in preceding_cells[heading_index:]), (
        "no cell shows the symptoms"
    )


@parametrize_core_lessons
def test_lesson_has_review_question(lesson):
    tasks = map(read_source(lesson).get_task, lesson.automatic_items)
    reviewed_numbers = [
        match[1] for task in tasks if (match := re.match(r"#+ Question: from notebook (\d+)", task))
    ]
    assert reviewed_numbers and all(
        int(number) < int(lesson.name[:2]) for number in reviewed_numbers
    )


@parametrize_all_lessons
def test_time_estimate_is_at_most_75_minutes(lesson):
    minutes = re.search(r"\*\*Time:\*\* about (\d+) minutes", read_source(lesson).cells[0].student)
    assert minutes and int(minutes[1]) <= 75


@parametrize_core_lessons
def test_lesson_lists_two_or_three_readings(lesson):
    (text,) = [c.student for c in read_source(lesson).cells if "## Further reading" in c.student]
    assert len(re.findall(r"(?m)^- ", text.partition("## Further reading")[2])) in (2, 3)


def test_at_least_6_lessons_have_plotting_task():
    assert sum("# Your plot here." in get_student_text(lesson) for lesson in LESSONS) >= 6


def test_at_least_15_explorers_have_handles():
    factories = (factory for lesson in LESSONS for factory in find_explorers(lesson.name))
    with_handles = (factory for factory in factories if get_handles(factory()))
    assert len(list(zip(range(15), with_handles))) == 15  # stops early: each takes time to draw


def iter_choice_questions():
    """Yield each multiple-choice question's option texts and the index of the correct option."""
    for lesson in LESSONS:
        for item in lesson.automatic_items:
            if isinstance(item, Choice):
                task = read_source(lesson).get_task(item)
                options = dict(re.findall(r"(?m)^- \*\*\((\w)\)\*\* (.*(?:\n  .*)*)", task))
                assert list(options) == item.options, item.name
                texts = [" ".join(text.split()) for text in options.values()]
                yield texts, item.options.index(item.right)


def compute_guess_probability(sizes, correct_index, rank):
    """Return the probability that the option at `rank` by size is correct, with random ties."""
    if not -len(sizes) <= rank < len(sizes):
        return 1 / len(sizes)
    return (sizes[correct_index] == sorted(sizes)[rank]) / sizes.count(sorted(sizes)[rank])


OPTION_METRICS = {
    "position": lambda texts: list(range(len(texts))),
    "characters": lambda texts: [len(text) for text in texts],
    "words": lambda texts: [len(text.split()) for text in texts],
}


@pytest.mark.parametrize("metric", OPTION_METRICS)
def test_guessing_by_length_or_position_scores_at_most_one_third(metric):
    questions = [
        (OPTION_METRICS[metric](texts), correct_index)
        for texts, correct_index in iter_choice_questions()
    ]
    scores = {
        rank: mean(compute_guess_probability(*question, rank) for question in questions)
        for rank in range(-4, 4)
    }
    assert max(scores.values()) <= 0.33, {rank: f"{score:.0%}" for rank, score in scores.items()}
