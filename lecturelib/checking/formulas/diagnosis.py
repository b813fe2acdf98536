"""Explain a wrong formula with the known mistakes and the diagnosers of coded exercises."""

from collections.abc import Mapping

import numpy as np

from ..answer_key import AnswerKey
from ..cases import Case
from ..diagnosis import Failure, result_form, value_patterns
from ..diagnosis.failure import run_diagnosers
from ..diagnosis.known_mistakes import describe_match
from ..items import Exercise
from ..outcomes import Outcome
from ..verdict import Diagnosis
from .evaluation import FormulaEvaluator
from .parsing import Node, parse_formula

DIAGNOSERS = [
    value_patterns.report_imprecision,
    value_patterns.report_relation,
    result_form.report_shape,
    value_patterns.report_non_finite,
    value_patterns.report_affine_relation,
]


def diagnose_formula(
    evaluator: FormulaEvaluator,
    actual: Node,
    expected: Node,
    mistakes: Mapping[str, tuple[str, str]],
) -> Diagnosis | None:
    """`mistakes` maps the name of each known mistake to its formula and its explanation."""
    for name, (formula, sentence) in mistakes.items():
        if evaluator.are_equivalent(actual, parse_formula(formula)):
            return Diagnosis(name, describe_match("It", [sentence]))
    symbols, count = list(evaluator.scope.symbols), len(evaluator.cases)
    cases = [
        Case(*(values[name] if values[name].ndim else float(values[name]) for name in symbols))
        for values in evaluator.cases
    ]
    values = evaluator.evaluate(actual)
    failure = Failure(
        Exercise("formula", parameters=symbols),
        AnswerKey(cases, list(evaluator.evaluate(expected)), count),
        [Outcome(value) for value in values],
        case_errors=[""] * count,
        smallest_index=0,
        case_indices=range(count),
        values=values,
    )
    with np.errstate(all="ignore"):
        diagnosis = run_diagnosers(DIAGNOSERS, failure)
    if diagnosis and diagnosis.name == "wrong_shape" and (dimensions := evaluator.scope.dimensions):
        sizes = ", ".join(f"{name} = {evaluator.cases[0][name]:g}" for name in dimensions)
        return diagnosis + Diagnosis(None, f"Here {sizes}.")
    return diagnosis
