"""The interfaces through which all student code runs: `Backend` and `Session`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from ..checking.helper_calls import HelperHandler
from ..checking.outcomes import Outcome
from ..checking.suites.running import StepRequest
from .limits import Limits
from .support_files import SupportFiles

MAX_CHECK_COUNT = 30  # per answer; later calls of `check` are not reported

Cases = Sequence[Sequence[Any]]  # the arguments of each call
# Receives an answer's name, and whether the checked value is that of the variable with this name.
CheckHandler = Callable[[str, bool], None]


class SessionStoppedError(Exception):
    """The code exceeded a limit or crashed, and the session is closed.

    The message follows "Your code was stopped:".
    """

    statement_index: int | None = None  # within the cell, if `run_cell` was running


@dataclass(frozen=True)
class CellOptions:
    watched_names: Sequence[str] = ()  # the answers whose checks are reported
    skipped_statements: Sequence[int] = ()  # indexes within the cell
    saved_errors: Sequence[str] = ()  # exception types that the student's own kernel raised


DEFAULT_CELL_OPTIONS = CellOptions()


@dataclass(frozen=True)
class StatementError:
    """An exception from a top-level statement. A cell that does not parse has index 0."""

    index: int
    outcome: Outcome
    ends_cell: bool  # False if the cause is this environment, such as a missing package


class Session(ABC):
    """One notebook's namespace. Each method may raise SessionStoppedError.

    Inside `on_check`, the name of the checked answer refers to the value given to `check`.
    """

    @abstractmethod
    def run_cell(
        self,
        source: str,
        options: CellOptions = DEFAULT_CELL_OPTIONS,
        on_check: CheckHandler | None = None,
    ) -> list[StatementError]:
        """Run `source`, and call `on_check` at each check of one of `options.watched_names`."""

    @abstractmethod
    def call_function(
        self, name: str, cases: Cases, forbidden: Sequence[str] = ()
    ) -> list[Outcome]:
        """Return one outcome per case. An undefined `name` raises NotImplementedError in each."""

    @abstractmethod
    def get_value(self, name: str) -> Outcome:
        """Return the variable `name` as plain data."""

    @abstractmethod
    def run_step(self, request: StepRequest) -> Outcome:
        """Run one statement of a test, or evaluate its operands. The value is a `StepReply`."""

    @abstractmethod
    def replace_helpers(
        self, name: str, helper_names: Sequence[str], on_call: HelperHandler, is_checked: bool
    ) -> AbstractContextManager[None]:
        """Within the block, the calls of `helper_names` by the answer `name` go to `on_call`.

        With `is_checked`, `name` refers to the value that was last given to `check`.
        """

    @abstractmethod
    def answer_helper_call(self, name: str, request: str) -> str:
        """Call the function `name` for another session's `on_call`, and return the reply."""

    @abstractmethod
    def search_repair(self, name: str, cases: Cases, request: Any) -> Any:
        """Return the reply of `checking.repair.search` for the function `name`."""

    @abstractmethod
    def close(self) -> None:
        """Release the process and the files. A second call has no effect."""


class Backend(ABC):
    """Opens sessions, from any thread. `limits` are those that `evaluate_notebook` applies."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits

    @abstractmethod
    def open_session(
        self,
        limits: Limits,
        support_files: SupportFiles | None = None,
        modules: Collection[str] = (),
    ) -> Session:
        """Open a session whose working directory contains `support_files`.

        `modules` names what the code will import, which the backend may load in advance.
        """

    def close(self) -> None:  # noqa: B027
        """Stop every session that is still running."""
