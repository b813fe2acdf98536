"""Give follow-through credit to a saved notebook, after all ordinary evaluation.

The helpers' solutions run in a second session, with the same isolation and limits as the
student's. This process only relays messages between the two, and does not decode them.
"""

import time
from collections.abc import Callable, Sequence

from ..checking import Exercise
from ..checking.attempts import STOPPED_MISTAKE, Attempt
from ..checking.follow_through import defer_to_grader, retry_answer, select_helpers
from ..checking.helper_calls import MAX_MESSAGE_LENGTH, UNSUPPORTED_CALL, HelperCallError
from ..checking.items import Item
from ..checking.verdict import NEEDS_REVIEW, Verdict
from .cell_selection import find_required_modules
from .dependencies import DependencyGraph
from .limits import Limits
from .notebook_run import NotebookRun
from .session import Session, SessionStoppedError

# Returns the cells that define an exercise's solution, or no cells if they are private.
SolutionLoader = Callable[[Exercise], Sequence[str]]

TIMEOUT_FACTOR = 24  # elapsed time for all of one notebook's retries, in units of Limits.seconds


class FollowThrough:
    def __init__(
        self,
        run: NotebookRun,
        graph: DependencyGraph,
        load_solution: SolutionLoader,
        limits: Limits,
    ) -> None:
        self.run, self.graph, self.load_solution = run, graph, load_solution
        self.timeout_seconds = TIMEOUT_FACTOR * limits.seconds
        self._deadline = time.monotonic() + self.timeout_seconds
        self._stop_reason = ""  # why a retry of the current item was stopped
        self._sessions: dict[str, Session] = {}  # by helper; opened at its first call
        self._helpers: dict[str, Exercise] = {}

    def retry(self, item: Item, verdicts: dict[str, Verdict]) -> Attempt | None:
        """Return the attempt that replaces the item's verdict. Call it in the lesson's order."""
        verdict = verdicts[item.name]
        if not (verdict.is_failure and (item.is_function or item.runs_in_namespace)):
            return None
        if not self._helpers.keys().isdisjoint(item.answer_names):
            return None  # The session may have stored outputs of this answer's own solution.
        used_names = {*verdict.calls, *self.graph.find_used_names(*item.answer_names)}
        if not (helpers := select_helpers(item, used_names, verdicts)):
            return None
        if not all(map(self.load_solution, helpers)):
            is_blank = verdict.status == "not attempted" and not verdict.calls
            return None if is_blank else Attempt(defer_to_grader(verdict, helpers))
        self._helpers |= {helper.name: helper for helper in helpers}
        self._stop_reason = ""
        attempts, has_changed = [], item.is_function and self.run.has_changed_since_check(item.name)
        for uses_checked_answer in (False, True) if has_changed else (False,):
            if attempt := self._evaluate_item(item, verdict, helpers, uses_checked_answer):
                if attempt.passed:
                    return attempt
                attempts.append(attempt)
        # The cause may be the relaying.
        if self._stop_reason and verdict.mistake != STOPPED_MISTAKE:
            message = f"It was tried with correct helpers, and stopped: {self._stop_reason}"
            return Attempt(item.create_verdict("error", message, NEEDS_REVIEW))
        if not attempts or verdict.mistake == NEEDS_REVIEW:
            return None
        return max(attempts, key=lambda attempt: attempt.verdict.points)

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()

    def _evaluate_item(
        self, item: Item, verdict: Verdict, helpers: list[Exercise], uses_checked_answer: bool
    ) -> Attempt | None:
        if not (session := self.run.run()):
            return None
        try:
            return retry_answer(
                item,
                verdict,
                helpers,
                session,
                self.run.seed,
                self._call_solution,
                uses_checked_answer,
            )
        except SessionStoppedError as error:
            self._stop_reason = str(error)
            self.run.close()
            return None

    def _call_solution(self, name: str, request: str) -> str:
        if time.monotonic() > self._deadline:
            raise HelperCallError(f"it ran for more than {self.timeout_seconds:g} s.")
        if len(request) > MAX_MESSAGE_LENGTH:
            return UNSUPPORTED_CALL
        try:
            return self._get_session(name).answer_helper_call(name, request)
        except SessionStoppedError as error:
            self.close()
            raise HelperCallError(str(error)) from None

    def _get_session(self, name: str) -> Session:
        if name not in self._sessions:
            sources = self.load_solution(self._helpers[name])
            self._sessions[name] = self.run.open_session(find_required_modules(sources))
            for source in sources:
                self._sessions[name].run_cell(source)
        return self._sessions[name]
