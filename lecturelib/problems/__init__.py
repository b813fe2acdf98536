"""Generated problems for practice and exams. Generators need only NumPy."""

from .answers import (
    EXACT,
    THREE_DIGITS,
    TWO_DECIMALS,
    AnswerTolerance,
    ChoiceAnswer,
    NumberAnswer,
    ProblemAnswer,
    WrongAnswer,
)
from .problem import Plot, Problem
from .registry import (
    ProblemGenerator,
    generate_problem,
    list_generators,
    load_generators,
    redraw_unless,
    register_generator,
)

__all__ = [
    "EXACT",
    "THREE_DIGITS",
    "TWO_DECIMALS",
    "ProblemAnswer",
    "ChoiceAnswer",
    "WrongAnswer",
    "NumberAnswer",
    "Plot",
    "Problem",
    "ProblemGenerator",
    "AnswerTolerance",
    "generate_problem",
    "list_generators",
    "load_generators",
    "redraw_unless",
    "register_generator",
]
