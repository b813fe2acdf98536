"""Printable exams and LMS quizzes, drawn from the problem bank."""

from .assembly import Exam, ExamOptions, assemble_exam
from .writing import write_exam

__all__ = ["Exam", "ExamOptions", "assemble_exam", "write_exam"]
