"""Describe an exception from an instructor's file by its line, in place of a traceback."""

import traceback
from collections.abc import Callable


def locate_error(error: Exception, is_user_file: Callable[[str], bool]) -> str:
    """Return the innermost line of `error` in a file that satisfies `is_user_file`, or ""."""
    frames = traceback.walk_tb(error.__traceback__)
    positions = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, SyntaxError) and error.filename:
        positions.append((error.filename, error.lineno or 1))
    locations = (f"{name}, line {line}" for name, line in reversed(positions) if is_user_file(name))
    return next(locations, "")


def format_error(error: Exception, location: str) -> str:
    return f"{location}: {type(error).__name__}: {getattr(error, 'msg', error)}"
