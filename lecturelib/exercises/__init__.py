"""The course's catalog: one module per notebook, each defining `lesson`."""

import copy
import pkgutil
from collections.abc import Iterator
from importlib import import_module

from ..checking import Exercise, Lesson
from ..checking.lesson import Item
from ..errors import LecturelibError


def list_lessons() -> Iterator[Lesson]:
    """In course order. A module is imported only when the iteration reaches it."""
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith("nb"):
            lesson = import_module(f"{__name__}.{module.name}").lesson
            if lesson.options.follow_through is None:
                lesson.options.follow_through = True
            yield lesson


def find_lesson(name: str) -> Lesson:
    """The lesson that has this exercise or question."""
    for lesson in list_lessons():
        if name in lesson.items:
            return lesson
    raise LecturelibError(f"The course has no exercise named {name!r}.")


def pick(name: str, points: float | None = None) -> Item:
    """A copy of one of the course's items, for an assignment."""
    item = copy.copy(find_lesson(name).items[name])
    item.points = item.points if points is None else points
    if isinstance(item, Exercise):
        item.from_course = True
    return item
