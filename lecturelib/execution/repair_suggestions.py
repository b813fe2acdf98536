"""Improve an inconclusive verdict by searching for small edits that make the answer correct.

Edited code can do anything, such as exhaust the memory, so it never runs in a student's kernel.
"""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from typing import cast

from ..checking import Exercise
from ..checking.attempts import warning_filter_lock
from ..checking.items import Item
from ..checking.repair import confirm_repair, create_search_request
from ..checking.verdict import SYMPTOM_DIAGNOSES, Diagnosis, Verdict
from .backends import create_local_backend
from .dependencies import DependencyGraph
from .limits import Limits
from .session import Session, SessionStoppedError

# A successful repair search overrides these heuristic diagnoses.
HEURISTIC_MISTAKES = (
    *SYMPTOM_DIAGNOSES,
    *("same_result", "returns_argument", "unused_name", "unfinished"),
    *("some_entries", "wrong_length", "in_ordinary_cases"),
)
# These diagnoses name no cause, so they get the full search budget.
UNEXPLAINED_MISTAKES = (
    *SYMPTOM_DIAGNOSES,
    *("property_fails", "wrong_length", "some_entries", "returns_argument", "same_result"),
)
INTERACTIVE_SEED = 1  # generates the fresh cases that confirm a suggestion outside the grader
INTERACTIVE_LIMITS = Limits(memory_mb=256)

_create_search_request = lru_cache(maxsize=256)(create_search_request)


def find_repair(
    item: Item, session: Session, seed: int, is_interactive: bool = False
) -> Diagnosis | None:
    """Run the search. It reveals the visible cases' outputs to `session`, so evaluate first."""
    if not isinstance(item, Exercise):  # The search needs an answer key.
        return None
    with warning_filter_lock:
        key = item.key(seed)
        if not item.is_judged or key.cases[0].calls:
            return None
        request = _create_search_request(item, key, is_interactive)
    reply = session.search_repair(item.name, key.arguments, request)
    with warning_filter_lock:
        return confirm_repair(item, key, reply)


def add_repair_suggestion(item: Item, verdict: Verdict, session: Session, seed: int) -> Verdict:
    """Return `verdict` with the result of the search in its message. The points do not change."""
    repair = find_repair(item, session, seed, verdict.mistake not in UNEXPLAINED_MISTAKES)
    if not repair:
        return verdict
    prefix = "" if verdict.mistake in HEURISTIC_MISTAKES else f"{verdict.message} "
    known_names = [mistake.name for mistake in cast(Exercise, item).mistakes]
    name = verdict.mistake if verdict.mistake in known_names else repair.name
    return replace(verdict, message=prefix + repair.sentence, mistake=name, is_inconclusive=False)


def find_repair_in_history(item: Item, cell_sources: Iterable[str]) -> str | None:
    """Return a repair suggestion for a running notebook, given the cells that it has run."""
    graph = DependencyGraph(cell_sources, [item.name])
    modules = graph.find_modules(item.name)
    with (
        closing(create_local_backend(INTERACTIVE_LIMITS)) as backend,
        closing(backend.open_session(INTERACTIVE_LIMITS, None, modules)) as session,
        suppress(SessionStoppedError),
    ):
        for source in graph.extract_program(item.name):
            session.run_cell(source)
        if repair := find_repair(item, session, INTERACTIVE_SEED):
            return repair.sentence
    return None
