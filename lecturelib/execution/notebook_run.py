"""Run a notebook from top to bottom, continuing after errors.

Each answer is evaluated at each of its checks and at the end. If a statement or an answer stops the
session, the run restarts in a new session without it. An item with `runs_in_namespace` may have
side effects, so it is evaluated once: after the cell of its last check, or else at the end.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..checking.attempts import STOPPED_MISTAKE, Attempt, warning_filter_lock
from ..checking.items import Item
from ..checking.outcomes import Outcome
from .cell_selection import find_required_modules, select_cells
from .editions import compute_cell_id
from .notebooks import NotebookCell
from .session import CellOptions, Session, SessionStoppedError, StatementError
from .version_conflicts import get_saved_errors

CHECKED_NAME = re.compile(r"""^check\(\s*["']?(\w+)""", re.MULTILINE)
MAX_SKIPPED_STATEMENT_COUNT = 8
MAX_ANSWER_STOP_COUNT = 2  # An answer that stopped this often is not evaluated again.


@dataclass(frozen=True)
class Checkpoint:
    attempt: Attempt
    is_at_check: bool
    from_variable: bool  # False for check(question="b")


class _AnswerStoppedError(Exception):
    """An answer stopped the session, and its checkpoint has been recorded."""


class NotebookRun:
    def __init__(
        self,
        code_cells: Sequence[NotebookCell],
        items: Sequence[Item],
        open_session: Callable[[set[str]], Session],
        seed: int,
        seed_code: str = "",
    ) -> None:
        self.cells, self.open_session, self.seed = code_cells, open_session, seed
        self.seed_code = seed_code  # runs before each cell
        self.items = {item.name: item for item in items}
        self.checkpoints: dict[str, list[Checkpoint]] = {name: [] for name in self.items}
        self.errors: dict[int, list[StatementError]] = {}  # by cell index
        self.abort_reason = ""  # why the end of the notebook was not reached
        self._stops: dict[int, list[StatementError]] = defaultdict(list)  # by cell index
        self._session: Session | None = None
        supplied_indexes = {index for index, cell in enumerate(code_cells) if _is_supplied(cell)}
        with warning_filter_lock:
            sources = [cell.text for cell in code_cells]
            # check("cost") does not mention its answer as a variable, so `check` counts as one.
            self._suite_indexes = _locate_suites(items, sources)
            sources += filter(None, [seed_code, *(item.test_code for item in items)])
            indexes = select_cells(sources, supplied_indexes, [*self.items, "check"])
            self._selected_indexes = [index for index in indexes if index < len(code_cells)]
            self._modules = find_required_modules([sources[index] for index in indexes])

    def run(self) -> Session | None:
        """Return the session at the end of the notebook, or None if the run was aborted."""
        while self._session is None and not self.abort_reason:
            self._session = self.open_session(self._modules)
            try:
                self._run_cells(self._session)
            except (_AnswerStoppedError, SessionStoppedError):
                self.close()
        return self._session

    def close(self) -> None:
        """Close the session. The next `run` replays the notebook and keeps the checkpoints."""
        if self._session:
            self._session.close()
        self._session = None

    def select_graded_attempt(self, name: str, public: bool) -> Attempt | None:
        """Return the attempt that determines the points, or None if the answer was not reached.

        A function passes if it was correct at any checkpoint. With `public` checks, a question
        passes if its last check or its variable was correct. On a handout, where each check would
        be a free guess, only the answer that was given last counts.
        """
        checkpoints = self.checkpoints[name]
        attempted_checkpoints = [
            checkpoint for checkpoint in checkpoints if not checkpoint.attempt.is_blank
        ]
        checks = [checkpoint for checkpoint in attempted_checkpoints if checkpoint.is_at_check]
        final_checkpoints = [
            checkpoint for checkpoint in attempted_checkpoints if not checkpoint.is_at_check
        ]
        variable_check = [checkpoint for checkpoint in checks if checkpoint.from_variable][-1:]
        if self.items[name].is_function:
            candidates = checks[::-1] + final_checkpoints
        elif public or self.items[name].may_change_after_check:
            candidates = checks[-1:] + variable_check + final_checkpoints
        else:
            digests = {
                checkpoint.attempt.output_digest
                for checkpoint in final_checkpoints + variable_check
            }
            candidates = final_checkpoints if len(digests) > 1 else checks[-1:] or final_checkpoints
        attempts = [checkpoint.attempt for checkpoint in candidates or checkpoints[-1:]]
        return max(
            attempts, key=lambda attempt: (attempt.passed, attempt.verdict.points), default=None
        )

    def replace_item(self, item: Item) -> None:
        """Judge the recorded outcomes again, with another item of the same name."""
        self.items[item.name], checkpoints = item, self.checkpoints[item.name]
        for index, checkpoint in enumerate(checkpoints):
            if outcomes := checkpoint.attempt.outcomes:
                with warning_filter_lock:
                    verdict = item.judge_outcomes(list(outcomes), self.seed)
                checkpoints[index] = replace(checkpoint, attempt=Attempt(verdict, outcomes))

    def has_changed_since_check(self, name: str) -> bool:
        """Return whether the outputs at the answer's last check differ from those at the end."""
        digests = {
            checkpoint.is_at_check: checkpoint.attempt.output_digest
            for checkpoint in self.checkpoints[name]
        }
        return True in digests and digests[True] != digests.get(False)

    def _run_cells(self, session: Session) -> None:
        evaluate = partial(self._evaluate_item, session, Counter[str]())
        watched_names = [name for name in self.items if name not in self._suite_indexes]
        for index in self._selected_indexes:
            cell, stops = self.cells[index], self._stops[index]
            options = CellOptions(
                watched_names, [stop.index for stop in stops], get_saved_errors(cell)
            )
            try:
                if self.seed_code:
                    session.run_cell(self.seed_code)
                errors = session.run_cell(cell.text, options, partial(evaluate, True))
            except SessionStoppedError as error:
                self._record_stop(index, error)
                raise
            self.errors[index] = stops + errors
            self._evaluate_suites(session, index)
        for name in watched_names:
            evaluate(False, name, True)
        self._evaluate_suites(session, None)

    def _evaluate_suites(self, session: Session, cell_index: int | None) -> None:
        """After a restart, a suite that has its result runs again for its side effects."""
        for name in [name for name, index in self._suite_indexes.items() if index == cell_index]:
            item, checkpoints = self.items[name], self.checkpoints[name]
            if any(
                checkpoint.attempt.verdict.mistake == STOPPED_MISTAKE for checkpoint in checkpoints
            ):
                continue
            try:
                attempt = item.evaluate(session, self.seed)
            except SessionStoppedError as error:
                checkpoints[:] = [Checkpoint(_create_stopped_attempt(item, error), True, True)]
                raise _AnswerStoppedError from None
            checkpoints[:] = checkpoints or [Checkpoint(attempt, True, True)]

    def _record_stop(self, cell_index: int, error: SessionStoppedError) -> None:
        skipped_count = sum(map(len, self._stops.values()))
        if error.statement_index is None or skipped_count >= MAX_SKIPPED_STATEMENT_COUNT:
            self.abort_reason = str(error)
        else:
            outcome = Outcome(error=STOPPED_MISTAKE, message=str(error))
            self._stops[cell_index].append(StatementError(error.statement_index, outcome, False))

    def _evaluate_item(
        self,
        session: Session,
        visit_counts: Counter[str],
        is_at_check: bool,
        name: str,
        from_variable: bool,
    ) -> None:
        item, checkpoints = self.items[name], self.checkpoints[name]
        visit_counts[name] += 1
        was_evaluated_before_restart = visit_counts[name] <= len(checkpoints)
        if was_evaluated_before_restart or self._is_final(name):
            return
        try:
            attempt = item.evaluate(session, self.seed)
        except SessionStoppedError as error:
            attempt = _create_stopped_attempt(item, error)
            checkpoints.append(Checkpoint(attempt, is_at_check, from_variable))
            raise _AnswerStoppedError from None
        checkpoints.append(Checkpoint(attempt, is_at_check, from_variable))

    def _is_final(self, name: str) -> bool:
        attempts = [checkpoint.attempt for checkpoint in self.checkpoints[name]]
        if self.items[name].is_function and any(attempt.passed for attempt in attempts):
            return True
        stop_count = sum(attempt.verdict.mistake == STOPPED_MISTAKE for attempt in attempts)
        return stop_count >= MAX_ANSWER_STOP_COUNT


def _create_stopped_attempt(item: Item, error: SessionStoppedError) -> Attempt:
    return Attempt(item.create_error_verdict(Outcome(error=STOPPED_MISTAKE, message=str(error))))


def _locate_suites(items: Sequence[Item], sources: Sequence[str]) -> dict[str, int | None]:
    """For each item with `runs_in_namespace`, the index of the last cell that checks it."""
    indexes: dict[str, int | None] = {item.name: None for item in items if item.runs_in_namespace}
    for index, source in enumerate(sources if indexes else ()):
        indexes |= {name: index for name in CHECKED_NAME.findall(source) if name in indexes}
    return indexes


def _is_supplied(cell: NotebookCell) -> bool:
    """Return whether the cell is as it was handed out. Repeated cells have a suffix such as -1."""
    return cell.id.partition("-")[0] == compute_cell_id(cell.text)
