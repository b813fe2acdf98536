"""Derivations with no scaffolding. Importing this package registers them as problems."""

from . import classification, optimization, regression
from .answer import DerivationAnswer, register_derivation

__all__ = [
    "DerivationAnswer",
    "classification",
    "optimization",
    "register_derivation",
    "regression",
]
