"""The ordered pipeline of diagnosers. To add one, write a function and list it here.

A statement about the code is made only if the code confirms it. Any other statement describes the
output and holds on every case. A guess is worded as a question, or marked as a guess.
"""

from dataclasses import replace

import numpy as np

from ..verdict import SYMPTOM_DIAGNOSES, Diagnosis
from . import argument_variants, known_mistakes, observations, result_form, value_patterns
from .failure import Diagnoser, Failure, run_diagnosers


def diagnose(failure: Failure) -> Diagnosis:
    """The most specific diagnosis, followed by the observations that add to it."""
    with np.errstate(all="ignore"):
        diagnosis = run_diagnosers(DIAGNOSERS, failure)
    is_generic = diagnosis is None or diagnosis.is_inconclusive
    for observer in [*OBSERVERS, *(HEURISTIC_OBSERVERS if is_generic else [])]:
        observation = observer(failure)
        if observation is None or (diagnosis and observation.sentence in diagnosis.sentence):
            continue
        if diagnosis is None:
            diagnosis = replace(observation, is_inconclusive=True)
        elif diagnosis.name in SYMPTOM_DIAGNOSES and observation.name not in SYMPTOM_DIAGNOSES:
            diagnosis = replace(
                diagnosis + observation, name=observation.name, is_inconclusive=is_generic
            )
        else:
            diagnosis = replace(diagnosis + observation, is_inconclusive=is_generic)
    counts = f"{len(failure.failing_indices)} of {len(failure.outcomes)}"
    return diagnosis or Diagnosis(
        None, f"The result is wrong in {counts} cases.", is_inconclusive=True
    )


def diagnose_modified_arguments(failure: Failure) -> Diagnosis | None:
    modification = observations.report_modified_arguments(failure)
    return modification and modification + diagnose_output(failure)


def diagnose_global_variables(failure: Failure) -> Diagnosis | None:
    if (variables := observations.report_global_variables(failure)) is None:
        return None
    output = diagnose_output(failure)
    # A global size or data set produces these patterns, whose hints would mislead.
    is_consequence = output and output.name in ("same_result", "size_factor", "argument_variant")
    return variables if is_consequence else variables + output


def diagnose_output(failure: Failure) -> Diagnosis | None:
    """Compare the returned values with the expected ones, on all cases or the ordinary ones."""
    if failure.outcome.error:
        return observations.report_exception(failure)
    if not failure.exercise.is_judged:
        return None
    if failure.exercise.verifier:
        return _diagnose_verified_output(failure)
    diagnosis = _diagnose_value(failure)
    regular_failure = failure.restrict_to_ordinary_cases()
    is_complete = diagnosis is not None and not diagnosis.is_inconclusive
    if is_complete or not regular_failure or len(regular_failure.actual) == len(failure.actual):
        return diagnosis
    # A second fault that shows only in an edge case hides the pattern of the first.
    partial = _diagnose_value(regular_failure)
    if partial is None or not _names_cause(partial) or partial.name == "same_result":
        return diagnosis or partial
    if partial.is_inconclusive and _names_cause(diagnosis):
        return diagnosis
    sentence = f"{partial.sentence} This holds in the ordinary cases; an edge case may show more."
    return Diagnosis("in_ordinary_cases", sentence, is_inconclusive=True)


def _diagnose_verified_output(failure: Failure) -> Diagnosis | None:
    """Many outputs are correct, so a difference from the reference is not in itself a fault."""
    # Correct answers differ most in the edge cases.
    regular_failure = failure.restrict_to_ordinary_cases()
    diagnosis = _diagnose_value(regular_failure or failure)
    message = observations.report_verifier_message(failure)
    if diagnosis is None or diagnosis.name in FORM_DIAGNOSES:
        is_form_certain = diagnosis is not None and diagnosis.name != "returns_none"
        return diagnosis if is_form_certain else message or diagnosis
    if not _names_cause(diagnosis) or regular_failure is None:
        return message or value_patterns.report_non_finite(failure)
    return message + diagnosis if message else diagnosis


def _names_cause(diagnosis: Diagnosis | None) -> bool:
    return diagnosis is not None and not (
        diagnosis.is_inconclusive and diagnosis.name in SYMPTOM_DIAGNOSES
    )


def _diagnose_value(failure: Failure) -> Diagnosis | None:
    return None if failure.is_correct else run_diagnosers(VALUE_DIAGNOSERS, failure)


def diagnose_parts(failure: Failure) -> Diagnosis | None:
    """Diagnose a tuple: first its form, then as a whole, then part by part."""
    part_count = result_form.count_expected_parts(failure)
    if not part_count:
        return None
    form, parts = result_form.split_parts(failure)
    wrong_parts = [part for part in parts if not part.is_correct]
    if not wrong_parts:
        return form
    if len(parts) == part_count and (form or len(wrong_parts) > 1):
        ordered_parts = sorted(parts, key=lambda part: part.position or 0)
        combined_failure = replace(
            failure, values=list(zip(*(part.values for part in ordered_parts)))
        )
        is_scaled = all(map(value_patterns.report_relation, wrong_parts))
        matchers = [known_mistakes.match_mistake_values] if is_scaled else TUPLE_DIAGNOSERS
        if diagnosis := run_diagnosers(matchers, combined_failure):
            return form + diagnosis if form else diagnosis
    diagnoses = list(map(_diagnose_value, wrong_parts))
    if failure.exercise.verifier:
        # A part may differ from the reference and be correct, so all must differ in the same way.
        pairs = zip(wrong_parts, diagnoses)
        differences = {item and item.sentence.removeprefix(part.subject) for part, item in pairs}
        if len(differences) > 1:
            return form
    if any(diagnosis and diagnosis.name == "same_result" for diagnosis in diagnoses):
        # The other parts may be computed correctly from the one that is constant.
        diagnoses = [item if item and item.name == "same_result" else None for item in diagnoses]
    if len(wrong_parts) == len(parts) and not any(diagnoses):
        return form
    findings = [form] if form else []
    # a sentence without its subject -> the first such subject
    subject_by_message: dict[str, str] = {}
    for part, diagnosis in zip(wrong_parts, diagnoses):
        diagnosis = diagnosis or Diagnosis(
            "wrong_part", f"{part.subject} is wrong.", is_inconclusive=True
        )
        subject = subject_by_message.setdefault(
            diagnosis.sentence.removeprefix(part.subject), part.subject
        )
        if subject != part.subject and diagnosis.name != "wrong_part":
            diagnosis = replace(diagnosis, sentence=f"The same holds for {part.subject}.")
        findings.append(diagnosis)
    if correct_subjects := [part.subject for part in parts if part.is_correct]:
        verb = "are" if correct_subjects[1:] else "is"
        findings.append(Diagnosis(None, f"{' and '.join(correct_subjects)} {verb} right."))
    name = next(
        (item.name for item in findings if item.name not in SYMPTOM_DIAGNOSES), findings[0].name
    )
    return replace(sum(findings[1:], findings[0]), name=name)


def diagnose_shape(failure: Failure) -> Diagnosis | None:
    """Diagnose a wrong shape, and then the values if the shape can be corrected."""
    if result_form.count_expected_parts(failure) or not (
        shape := result_form.report_shape(failure)
    ):
        return None
    if reshaped_failure := result_form.restore_shape(failure):
        remainder = _diagnose_value(reshaped_failure)
        if remainder or reshaped_failure.is_correct:
            return replace(shape, is_inconclusive=False) + remainder
    cause = run_diagnosers(RESHAPING_DIAGNOSERS, failure)
    if cause is None:
        return shape
    statement = shape.sentence.partition(". ")[0].rstrip(".")  # without the guess at a cause
    sentence = cause.sentence.replace(failure.subject, "It", 1)
    return replace(cause, sentence=f"{statement}. {sentence}")


FORM_DIAGNOSES = ("returns_none", "wrong_count", "wrong_order", "wrong_shape")

# In each list the more specific diagnoser comes first, and the first that applies is used.
DIAGNOSERS: list[Diagnoser] = [
    observations.report_shortfall,
    known_mistakes.match_mistake,
    observations.report_early_return,
    known_mistakes.suggest_mistake,
    observations.report_naming_error,
    diagnose_modified_arguments,
    known_mistakes.suggest_verifier_mistake,
    known_mistakes.suggest_edge_case_mistake,
    diagnose_global_variables,
    diagnose_output,
    observations.report_hidden_failures,
]
TUPLE_DIAGNOSERS: list[Diagnoser] = [
    known_mistakes.match_mistake_values,
    argument_variants.match_argument_variant,
    known_mistakes.match_mistake_pair,
    argument_variants.match_mistake_with_variant,
]
RESHAPING_DIAGNOSERS: list[Diagnoser] = [
    value_patterns.report_placeholder,
    known_mistakes.match_mistake_values,
    value_patterns.report_relation,
    value_patterns.report_resizing,
    argument_variants.match_mistake_with_variant,
]
# `diagnose_output` applies these to a result, and `diagnose_parts` to each part of one.
VALUE_DIAGNOSERS: list[Diagnoser] = [
    result_form.report_missing_result,
    diagnose_parts,
    diagnose_shape,
    value_patterns.report_placeholder,
    known_mistakes.match_mistake_values,
    value_patterns.report_relation,
    argument_variants.match_argument_variant,
    known_mistakes.match_mistake_pair,
    value_patterns.report_permutation,
    value_patterns.report_non_finite,
    argument_variants.match_mistake_with_variant,
    value_patterns.report_affine_relation,
    value_patterns.report_imprecision,
    value_patterns.report_wrong_entries,
]
# Every observer that applies is appended; a clue observer only to a vague diagnosis.
OBSERVERS: list[Diagnoser] = [
    observations.report_early_return,
    observations.report_unused_arguments,
]
HEURISTIC_OBSERVERS: list[Diagnoser] = [
    observations.report_failing_branch,
    observations.report_failing_edge_cases,
    observations.report_placeholder_line,
    observations.report_unused_results,
    observations.report_first_item_only,
    observations.report_randomness,
]
