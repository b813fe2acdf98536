"""Evaluate every exercise and question of one notebook, for `check` and for `grade`."""

import re
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from ..checking import Lesson
from ..checking.attempts import STOPPED_MISTAKE, Attempt, warning_filter_lock
from ..checking.items import Item
from ..checking.items.student_id import StudentId, normalize_student_id
from ..checking.judging import NOT_IMPLEMENTED_ERROR, attribute_to_helpers
from ..checking.outcomes import Outcome
from ..checking.verdict import NEEDS_REVIEW as NEEDS_REVIEW
from ..checking.verdict import Verdict
from .backends.in_process import ThreadsForbiddenError
from .dependencies import DependencyGraph
from .follow_through import FollowThrough, SolutionLoader
from .notebook_run import NotebookRun
from .notebooks import Notebook
from .repair_suggestions import add_repair_suggestion
from .session import Backend, SessionStoppedError
from .student_data import apply_student_id
from .support_files import SupportFiles
from .version_conflicts import find_version_conflict, get_saved_errors


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    code: str  # the student's code for this item
    output_digest: str = ""  # equal for answers that compute the same values
    entered_id: str = ""  # normalized; only for a valid StudentId answer


def evaluate_notebook(
    notebook: Notebook,
    lesson: Lesson,
    backend: Backend,
    seed: int,
    support_files: SupportFiles | None = None,
    public: bool = True,
    load_solution: SolutionLoader | None = None,
    worked_edition: Notebook | None = None,
) -> list[Finding]:
    """Return one finding per item of `lesson.automatic_items`.

    `support_files` are copied beside the notebook. `public` is False for a handout, whose checks do
    not reveal whether a question's answer is correct. `load_solution` enables follow-through.
    `worked_edition` gives the expected values of a lesson that has a student id.
    """
    with warning_filter_lock:
        graph = DependencyGraph(notebook.code, lesson.items)
    open_session = partial(backend.open_session, backend.limits, support_files)
    code_cells = [cell for cell in notebook.cells if cell.is_code]
    run = NotebookRun(
        code_cells, lesson.automatic_items, open_session, seed, lesson.options.seed_code
    )
    with closing(run):
        run.run()
        review_reasons = apply_student_id(run, lesson, worked_edition) if worked_edition else {}
        findings = [
            _create_finding(
                item, run.select_graded_attempt(item.name, public), run, graph, notebook
            )
            for item in lesson.automatic_items
        ]
        findings = [
            _apply_id_result(item, finding, run, review_reasons.get(item.name, ""))
            for item, finding in zip(lesson.automatic_items, findings)
        ]
        retried_findings: dict[str, Finding] = {}
        if load_solution:
            with closing(FollowThrough(run, graph, load_solution, backend.limits)) as retries:
                retried_findings = _retry_failures(lesson, findings, retries)
        findings = [retried_findings.get(finding.verdict.exercise, finding) for finding in findings]
        verdicts = [finding.verdict for finding in findings]
        # The search reveals expected outputs to the session, so it follows all evaluation.
        return [
            retried_findings.get(item.name)
            or replace(finding, verdict=_refine_message(item, finding.verdict, verdicts, run))
            for item, finding in zip(lesson.automatic_items, findings)
        ]


def _apply_id_result(item: Item, finding: Finding, run: NotebookRun, review_reason: str) -> Finding:
    """Record the student's id, or hold an answer that has no expected value for that id."""
    if review_reason and finding.verdict.status != "not attempted":
        return Finding(_create_review_verdict(item, review_reason), finding.code)
    if isinstance(item, StudentId) and finding.verdict.status == "passed":
        attempt = run.select_graded_attempt(item.name, public=False)
        entered_id = normalize_student_id(attempt and attempt.outcomes[0].value)
        return replace(finding, entered_id=entered_id)
    return finding


def _retry_failures(
    lesson: Lesson, findings: list[Finding], retries: FollowThrough
) -> dict[str, Finding]:
    """Return the findings that follow-through changes, by item name."""
    verdicts, retried_findings = (
        {finding.verdict.exercise: finding.verdict for finding in findings},
        {},
    )
    for item, finding in zip(lesson.automatic_items, findings):
        if attempt := retries.retry(item, verdicts):
            verdicts[item.name] = attempt.verdict
            digest = finding.output_digest + attempt.output_digest
            retried_findings[item.name] = Finding(attempt.verdict, finding.code, digest)
    return retried_findings


def _refine_message(
    item: Item, verdict: Verdict, verdicts: list[Verdict], run: NotebookRun
) -> Verdict:
    verdict = attribute_to_helpers(verdict, verdicts)
    if verdict.is_inconclusive and (session := run.run()):
        try:
            return add_repair_suggestion(item, verdict, session, run.seed)
        except SessionStoppedError:
            run.close()
    return verdict


def _create_finding(
    item: Item,
    attempt: Attempt | None,
    run: NotebookRun,
    graph: DependencyGraph,
    notebook: Notebook,
) -> Finding:
    if item.runs_in_namespace:
        return _create_suite_finding(item, attempt, run, graph, notebook)
    name, code = item.name, graph.extract_code(item.name)
    if not attempt or (attempt.is_blank and not code):
        message = f"`{name}` is not defined in this notebook. Was its cell deleted or renamed?"
        attempt = Attempt(item.create_verdict("not attempted", message))
    if attempt.passed:
        return Finding(attempt.verdict, code, attempt.output_digest)
    if run.abort_reason and (name in graph.defined_names or not attempt.is_blank):
        reason = f"The notebook could not be run to its end: {run.abort_reason}"
        return Finding(_create_review_verdict(item, reason), code)

    # The errors of other statements matter if they left the answer, or a name in it, undefined.
    is_undefined = attempt.is_blank and name in graph.defined_names
    has_name_error = is_undefined or any(
        outcome.error == "NameError" for outcome in attempt.outcomes
    )
    errors = _find_dependency_errors(name, run, graph) if has_name_error else []
    unexpected_errors = [error for error, was_saved in errors if not was_saved]
    if reason := _find_missing_resource([*attempt.outcomes, *unexpected_errors]):
        return Finding(_create_review_verdict(item, reason), code)
    outcomes = [] if attempt.is_blank else item.select_visible_outcomes(attempt.outcomes)
    modules = graph.find_modules(name)
    reason = find_version_conflict(notebook, name, outcomes + unexpected_errors, modules)
    if reason and not _passes_visible_cases(item, outcomes):
        return Finding(_create_review_verdict(item, reason), code)
    for error, _ in errors:
        if is_undefined or error.error == STOPPED_MISTAKE:
            return Finding(item.create_error_verdict(error), code)
    if not attempt.is_blank:
        return Finding(attempt.verdict, code, attempt.output_digest)
    return _find_unparsed_answer(item, name, run, notebook) or Finding(attempt.verdict, code)


def _create_suite_finding(
    item: Item,
    attempt: Attempt | None,
    run: NotebookRun,
    graph: DependencyGraph,
    notebook: Notebook,
) -> Finding:
    code = graph.extract_code(*item.answer_names)
    if attempt is None:
        reason = f"The notebook could not be run to its end: {run.abort_reason}"
        return Finding(_create_review_verdict(item, reason), code)
    errors = list(attempt.outcomes)
    for name in item.answer_names if any(error.error == "NameError" for error in errors) else ():
        dependency_errors = _find_dependency_errors(name, run, graph)
        errors += [error for error, was_saved in dependency_errors if not was_saved]
        if name not in graph.defined_names and (
            finding := _find_unparsed_answer(item, name, run, notebook)
        ):
            return replace(finding, verdict=replace(finding.verdict, credit=attempt.verdict.credit))
    if reason := _find_missing_resource(errors):
        return Finding(_create_review_verdict(item, reason), code)
    return Finding(attempt.verdict, code, attempt.output_digest)


def _find_dependency_errors(
    name: str, run: NotebookRun, graph: DependencyGraph
) -> list[tuple[Outcome, bool]]:
    """Return the errors that kept a dependency of `name` from running.

    Each is paired with whether the saved notebook shows the same type of error in that cell.
    """
    errors = []
    for cell_index, statement in graph.find_statements(name):
        cell_errors = run.errors.get(cell_index, [])
        was_cell_aborted = any(
            error.ends_cell and error.index <= statement.index for error in cell_errors
        )
        errors += [
            (error.outcome, error.outcome.error in get_saved_errors(run.cells[cell_index]))
            for error in cell_errors
            if (was_cell_aborted or error.index == statement.index)
            and error.outcome.error != NOT_IMPLEMENTED_ERROR
        ]
    return errors


def _find_unparsed_answer(
    item: Item, name: str, run: NotebookRun, notebook: Notebook
) -> Finding | None:
    """Look for the answer in a cell that has a syntax error, or in a text cell."""
    definition = re.compile(rf"(?m)^[ \t]*((?i:def|class)[ \t]+{name}\b|{name}\s*=)")
    for cell_index, errors in reversed(run.errors.items()):
        cell = run.cells[cell_index]
        if cell.id == f"answer-{name}" or definition.search(cell.text):
            for error in errors:
                if error.outcome.error == "SyntaxError":
                    return Finding(item.create_error_verdict(error.outcome), cell.text)
    if text := notebook.find_answer_in_text_cell(name):
        message = "Its cell is a text cell, so it never ran. Select it and press Y to make it code."
        return Finding(_create_review_verdict(item, message), text)
    return None


def _find_missing_resource(errors: list[Outcome]) -> str:
    """Describe what the answer needs and this environment lacks, or return ""."""
    for error in errors:
        if error.error == ThreadsForbiddenError.__name__:
            return "It starts threads, which the grader does not allow."
        if error.error == FileNotFoundError.__name__:
            return f"It reads a file that the grader does not have ({error.message})."
        # A missing submodule of an installed package is a typing error or a version conflict.
        if match := re.fullmatch(r"No module named '(\w+)'", error.message):
            return f"It needs `{match[1]}`, which cannot be imported here ({error.message})."
    return ""


def _passes_visible_cases(item: Item, outcomes: list[Outcome]) -> bool:
    with warning_filter_lock:
        return bool(outcomes) and item.judge_outcomes(outcomes, None).status == "passed"


def _create_review_verdict(item: Item, reason: str) -> Verdict:
    return item.create_verdict("error", reason, NEEDS_REVIEW)
