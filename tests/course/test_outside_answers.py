"""Answers that were written without reading the checker: their grades and their diagnoses."""

import runpy
from collections import Counter
from pathlib import Path

import pytest
from course_files import LESSONS
from outside_answers import load_blind_answers, load_lesson_answers

from benchmarks.diagnosis_rates import get_feedback
from lecturelib.checking import Exercise

ANSWER_SETS = {lesson.name: load_lesson_answers(lesson.name) for lesson in LESSONS}
ANSWER_SETS["blind_a"] = load_blind_answers("blind_answers.py")
ANSWER_SETS["blind_b"] = load_blind_answers("blind_answers_b.py")


def matches_label(answer, feedback):
    if (feedback.verdict.status == "passed") != (answer.cause is None):
        return False
    if answer.label is None:
        return answer.cause is None or feedback.is_general
    verdict = feedback.verdict  # It is tried first, because `message` runs the repair search.
    is_in_verdict = answer.label == verdict.mistake or answer.label in verdict.message
    return is_in_verdict or answer.label in feedback.message


@pytest.mark.parametrize("answers", ANSWER_SETS.values(), ids=ANSWER_SETS)
def test_diagnosis_matches_label(answers):
    results = [(answer, get_feedback(answer.exercise, answer.source)) for answer in answers]
    mismatches = [
        (answer.exercise, answer.cause, answer.label, feedback.message)
        for answer, feedback in results
        if not matches_label(answer, feedback)
    ]
    assert mismatches == []


def test_separate_by_program_rejects_least_squares():
    source = runpy.run_path(str(Path(__file__).with_name("blind_answers_b.py")))[
        "LEAST_SQUARES_SOURCE"
    ]
    assert get_feedback("separate_by_program", source).verdict.status == "failed"


def test_every_exercise_has_two_correct_and_three_wrong_answers():
    for lesson in LESSONS:
        answers = ANSWER_SETS[lesson.name]
        counts = Counter((answer.exercise, answer.cause is None) for answer in answers)
        names = [item.name for item in lesson.automatic_items if isinstance(item, Exercise)]
        assert [name for name in names if counts[name, True] < 2 or counts[name, False] < 3] == []
