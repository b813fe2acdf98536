"""Items, test cases, comparison, diagnosis and verdicts. No particular exercise is known here."""

from .cases import Case, Formula
from .forbidding import FITTING
from .items import Exercise
from .lesson import Lesson

__all__ = ["FITTING", "Case", "Exercise", "Formula", "Lesson"]
