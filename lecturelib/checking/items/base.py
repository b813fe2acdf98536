"""The interface that every question type implements."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

from ..attempts import STOPPED_MISTAKE, Attempt, warning_filter_lock
from ..helper_calls import HelperHandler
from ..lesson_options import LessonOptions
from ..outcomes import Outcome
from ..suites.running import StepRequest
from ..verdict import Status, Verdict

BLANK_CODE = "# Your code here."
MAX_CACHED_VERDICT_COUNT = 2000

Json = dict[str, Any]
AnswerLoader = Callable[[], Any]

ITEM_TYPES: dict[str, type["Item"]] = {}  # by `kind`; these restore the items of a handout
_verdict_cache = OrderedDict[tuple["Item", int | None, bytes], Verdict]()


class AnswerSession(Protocol):
    """The part of `execution.session.Session` that an item uses."""

    def call_function(
        self, name: str, cases: Sequence[Sequence[Any]], forbidden: Sequence[str] = ()
    ) -> list[Outcome]: ...

    def get_value(self, name: str) -> Outcome: ...

    def run_step(self, request: StepRequest) -> Outcome: ...

    def replace_helpers(
        self, name: str, helper_names: Sequence[str], on_call: HelperHandler, is_checked: bool
    ) -> AbstractContextManager[None]: ...


@dataclass(eq=False)
class Item(ABC):
    """Something that a notebook asks for, and that is worth points."""

    kind: ClassVar[str]  # stored in handouts
    is_manual: ClassVar[bool] = False  # a person grades it, so it has no check cell
    is_function: ClassVar[bool] = False  # the answer is a function or a class, not a value
    runs_in_namespace: ClassVar[bool] = False  # it is code that runs once, at its check

    name: str
    points: float = 1
    hints: Sequence[str] = ()
    lesson_items: Mapping[str, Any] = field(default_factory=dict, repr=False, kw_only=True)
    lesson_options: LessonOptions = field(default_factory=LessonOptions, repr=False, kw_only=True)
    is_derived: bool = field(default=False, kw_only=True)  # the worked edition gave its solution

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            ITEM_TYPES[cls.kind] = cls

    @property
    def answer_names(self) -> Sequence[str]:
        """The functions and variables that make up a student's answer."""
        return [self.name]

    @property
    def may_change_after_check(self) -> bool:
        """Whether later cells may go on to modify a correct answer, as they may a DataFrame."""
        return False

    @property
    def test_code(self) -> str:
        """The code that an item with `runs_in_namespace` runs among the notebook's variables."""
        return ""

    @property
    def stub_lines(self) -> list[str]:
        """The code that replaces the solution in the student edition."""
        return [BLANK_CODE]

    @property
    def solution_comment(self) -> str:
        """A comment to put above the solution in the worked edition, if one is needed."""
        return ""

    @property
    def needs_solution(self) -> bool:
        """Whether an assignment must pass the value in its worked edition to `set_solution`."""
        return False

    def set_solution(self, solution: Any) -> None:
        raise NotImplementedError

    def set_expected_outcome(self, outcome: Outcome) -> None:
        """As `set_solution`, for a variable that was read in another process."""
        self.set_solution(outcome.value)

    @abstractmethod
    def judge(self, answer: Any) -> Verdict:
        """The verdict on `answer`, an object in this process, using the notebook's own cases."""

    def evaluate(self, session: AnswerSession, seed: int | None) -> Attempt:
        """Evaluate the answer in `session`. A `seed` adds newly generated cases."""
        outcomes = self.collect_outcomes(session, seed)
        reply = json.dumps([outcome.to_json() for outcome in outcomes]).encode()
        cache_key = self, seed, hashlib.sha256(reply).digest()
        with warning_filter_lock:  # Many students make the same mistake, and a diagnosis is slow.
            verdict = _verdict_cache.pop(cache_key, None) or self.judge_outcomes(outcomes, seed)
            _verdict_cache[cache_key] = verdict
            if len(_verdict_cache) > MAX_CACHED_VERDICT_COUNT:
                _verdict_cache.popitem(last=False)
        return Attempt(verdict, tuple(outcomes))

    def evaluate_with_helpers(self, session: AnswerSession) -> Verdict:
        """Evaluate on the visible cases, and again with correct helpers if any fail."""
        from ..follow_through import evaluate_with_helpers  # that module imports this one

        return evaluate_with_helpers(self, session)

    def collect_outcomes(self, session: AnswerSession, seed: int | None) -> list[Outcome]:
        """The only step that runs student code. By default it reads the item's variable."""
        return [session.get_value(self.name)]

    def judge_outcomes(self, outcomes: list[Outcome], seed: int | None) -> Verdict:
        (outcome,) = outcomes
        return self.create_error_verdict(outcome) if outcome.error else self.judge(outcome.value)

    def select_visible_outcomes(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """The outcomes of the test cases that the notebook's own check also runs."""
        return []

    def explain_untestable(self, describe_error: Callable[[Exception], str]) -> str:
        """The reason why no answer could be judged, or "". `grade` rejects such an item."""
        return ""

    @abstractmethod
    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        """Yield a message for each defect of the item itself.

        The loaders return the value that the worked and the student edition define.
        """

    def to_handout(self) -> Json:
        """The JSON that students receive. Its keys are a stored format; it has no solution."""
        return {"name": self.name, "points": self.points, "kind": self.kind}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"])

    def create_verdict(self, status: Status, message: str, mistake: str | None = None) -> Verdict:
        return Verdict(self.name, status, self.points, message, mistake)

    def create_error_verdict(self, error: Outcome) -> Verdict:
        """The verdict on an answer that `error` stopped or kept from being defined."""
        from ..diagnosis import explain_error  # diagnosis imports this module

        if error.error == STOPPED_MISTAKE:
            return self.create_verdict(
                "error", f"Your code was stopped: {error.message}", STOPPED_MISTAKE
            )
        if error.error == "SyntaxError":
            location = f", at `{error.line}`" if error.line else ""
            message = f"Its cell cannot run. SyntaxError: {error.message}{location}."
            return self.create_verdict("error", message, "syntax_error")
        return self.create_verdict("error", explain_error(error), "exception")
