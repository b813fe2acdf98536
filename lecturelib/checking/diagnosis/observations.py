"""Diagnosers that state a fact about the answer's code, or about which cases fail."""

from ..outcomes import is_generator
from ..verdict import Diagnosis, Shortfall, format_names
from .error_messages import NOT_IMPLEMENTED_ERROR, explain_error, is_naming_error
from .failure import Failure


def report_shortfall(failure: Failure) -> Diagnosis | None:
    message = failure.case_errors[failure.smallest_index]
    return Diagnosis(message.mistake, str(message)) if isinstance(message, Shortfall) else None


def report_verifier_message(failure: Failure) -> Diagnosis | None:
    message = failure.case_errors[failure.smallest_index]
    is_stub = all(value is None for value in failure.actual)
    return (
        Diagnosis("property_fails", message, is_inconclusive=True)
        if message and not is_stub
        else None
    )


def report_exception(failure: Failure) -> Diagnosis | None:
    outcome, exercise = failure.outcome, failure.exercise
    if not outcome.error:
        return None
    sentence = explain_error(outcome, [*exercise.parameters, *failure.reading.unused_results])
    is_top_level = outcome.error == "TypeError" and outcome.message.startswith(f"{exercise.name}(")
    if is_top_level and not outcome.line:
        sentence += f" The check calls `{exercise.name}({', '.join(exercise.parameters)})`."
    is_explained = (
        outcome.error == NOT_IMPLEMENTED_ERROR or is_naming_error(outcome) or is_top_level
    )
    return Diagnosis("exception", sentence, is_inconclusive=not is_explained)


def report_naming_error(failure: Failure) -> Diagnosis | None:
    return report_exception(failure) if is_naming_error(failure.outcome) else None


def report_early_return(failure: Failure) -> Diagnosis | None:
    if not (lines := failure.reading.early_returns):
        return None
    sentence = (
        f"The line `{lines[0]}` is inside a loop, which therefore ends in its first iteration. "
        "Should it come after the loop, or depend on a condition?"
    )
    return Diagnosis("early_return", sentence, is_inconclusive=True)


def report_modified_arguments(failure: Failure) -> Diagnosis | None:
    mutated_indices = {index for outcome in failure.outcomes for index in outcome.mutated_indices}
    names = [
        name for index, name in enumerate(failure.exercise.parameters) if index in mutated_indices
    ]
    if not names:
        return None
    return Diagnosis(
        "changes_input",
        f"Your function changes the caller's {format_names(names)}. "
        "`a -= d`, `a[i] = v` and `a.sort()` "
        "write into the array that was passed in: use `a = a - d`, or work on `a.copy()`.",
    )


def report_global_variables(failure: Failure) -> Diagnosis | None:
    if not (names := failure.reading.variables):
        return None
    sentence = (
        f"Your code reads {format_names(names)}, "
        f"{'variables' if names[1:] else 'a variable'} of the "
        "notebook, which the arguments do not change. Whatever depends on the input must come "
        "from the arguments."
    )
    # It may be a harmless constant, unless it is used in place of an argument.
    return Diagnosis(
        "notebook_variable", sentence, is_inconclusive=not failure.reading.unused_arguments
    )


def report_unused_arguments(failure: Failure) -> Diagnosis | None:
    names = failure.reading.unused_arguments
    if not names or failure.outcome.error == NOT_IMPLEMENTED_ERROR:
        return None
    noun = "arguments" if names[1:] else "argument"
    return Diagnosis("unused_name", f"Your function never uses its {noun} {format_names(names)}.")


def report_unused_results(failure: Failure) -> Diagnosis | None:
    if not (names := failure.reading.unused_results):
        return None
    pronoun = "them" if names[1:] else "it"
    return Diagnosis(
        "unused_name", f"Your function sets {format_names(names)} but never reads {pronoun}."
    )


def report_placeholder_line(failure: Failure) -> Diagnosis | None:
    if not (lines := failure.reading.placeholder_lines):
        return None
    return Diagnosis("unfinished", f"Is it unfinished? It still has the line `{lines[0]}`.")


def report_first_item_only(failure: Failure) -> Diagnosis | None:
    if not (names := failure.reading.first_item_arguments):
        return None
    sentence = f"Your function reads `{names[0]}[0]`, but no more of `{names[0]}`."
    return Diagnosis("unfinished", sentence)


def report_randomness(failure: Failure) -> Diagnosis | None:
    if not failure.reading.random_sources or any(map(is_generator, failure.key.arguments[0])):
        return None
    if failure.exercise.verifier or any("seed" in name for name in failure.exercise.parameters):
        return None
    sentence = "Your function draws random numbers, but this exercise passes it no generator."
    return Diagnosis("random", sentence)


def report_failing_branch(failure: Failure) -> Diagnosis | None:
    """The answer fails under one value of a Boolean argument only."""
    for name, column in zip(failure.exercise.parameters, zip(*failure.key.arguments)):
        is_flag = all(isinstance(value, bool) for value in column) and len(set(column)) == 2
        if is_flag and len(values := {column[index] for index in failure.failing_indices}) == 1:
            sentence = f"It fails only when `{name}` is {values.pop()}."
            return Diagnosis("one_branch", sentence, is_inconclusive=True)
    return None


def report_failing_edge_cases(failure: Failure) -> Diagnosis | None:
    notes = dict.fromkeys(failure.key.cases[index].note for index in failure.failing_indices)
    if "" in notes or len(failure.failing_indices) == len(failure.outcomes):
        return None
    sentence = f"It is right in the ordinary cases, but not when {', or when '.join(notes)}."
    return Diagnosis("edge_case", sentence, is_inconclusive=True)


def report_hidden_failures(failure: Failure) -> Diagnosis | None:
    is_edge_case = bool(failure.key.cases[failure.smallest_index].note)
    if is_edge_case or min(failure.failing_indices) < failure.key.visible_count:
        return None
    sentence = "It is right on the cases that the notebook tries, but not on fresh ones like them."
    return Diagnosis("only_visible_cases", sentence)
