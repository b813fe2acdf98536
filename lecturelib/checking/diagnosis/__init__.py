"""Explain why an answer fails, with one ordered pipeline of diagnosers."""

from .error_messages import NOT_IMPLEMENTED_ERROR, explain_error
from .failure import Diagnoser, Failure
from .pipeline import diagnose

__all__ = ["NOT_IMPLEMENTED_ERROR", "Diagnoser", "Failure", "diagnose", "explain_error"]
