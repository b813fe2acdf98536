"""Parse, evaluate, compare and typeset the formulas that students type, without `eval`."""

from .evaluation import FormulaEvaluator
from .latex import typeset_formula, typeset_name
from .normalization import normalize_formula
from .parsing import FormulaError, Node, parse_expression, parse_formula, split_label, split_sides
from .scope import Scope

__all__ = [
    "FormulaEvaluator",
    "FormulaError",
    "Node",
    "Scope",
    "normalize_formula",
    "parse_expression",
    "parse_formula",
    "split_label",
    "split_sides",
    "typeset_formula",
    "typeset_name",
]
