"""The question types. Each is one module with a subclass of `Item`."""

import pkgutil
from importlib import import_module

from .base import ITEM_TYPES, Item
from .choice import Choice
from .derivation import Derivation
from .exercise import Exercise
from .formula import FormulaQuestion
from .number import Number
from .question import Question
from .selection import Selection
from .value import Value
from .written import Written

for _module in pkgutil.iter_modules(__path__):  # Defining a subclass adds it to ITEM_TYPES.
    import_module(f"{__name__}.{_module.name}")

__all__ = [
    "ITEM_TYPES",
    "Choice",
    "Derivation",
    "Exercise",
    "FormulaQuestion",
    "Item",
    "Number",
    "Question",
    "Selection",
    "Value",
    "Written",
]
