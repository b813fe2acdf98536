"""A question that is graded by plain `assert` or doctest cells, which may be hidden."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from ..attempts import Attempt
from ..outcomes import Outcome
from ..suites.running import Scope, StepReply, StepRequest
from ..suites.steps import (
    Step,
    StepContext,
    SuiteCase,
    create_calibration_steps,
    create_steps,
    list_pending_assignments,
    list_statement_sources,
)
from ..verdict import Status, Verdict, format_count
from .base import AnswerLoader, AnswerSession, Item, Json

if TYPE_CHECKING:
    from ..suites.judging import StepFailure

HIDDEN_FAILURE = "hidden_test"  # a value of Verdict.mistake
SAVE_VARIABLES = "_saved_variables = {{name: globals()[name] for name in globals().keys() & {!r}}}"
RESTORE_VARIABLES = "globals().update(globals().pop('_saved_variables'))"


@dataclass(frozen=True)
class CaseResult:
    points: float
    failure: "StepFailure | None" = None


@dataclass(eq=False)
class Suite(Item):
    """Created from a source's `### TEST` cells, with one case for each cell."""

    kind = "suite"
    runs_in_namespace = True

    cases: list[SuiteCase] = field(default_factory=list)
    context: StepContext = field(default_factory=StepContext)
    is_all_or_nothing: bool = False
    tested_names: Sequence[str] = ()  # the functions and variables that the student writes
    # The functions that the solution calls, each with the earlier item that grades it.
    helper_items: dict[str, str] = field(default_factory=dict)
    # The variables that only its hidden tests assign. A student may have used the same names.
    restored_names: Sequence[str] = ()
    is_complete: bool = True  # False in a handout that lacks hidden tests
    _steps: dict[SuiteCase, list[Step]] = field(default_factory=dict, repr=False)  # cached

    @property
    def answer_names(self) -> Sequence[str]:
        return self.tested_names

    @property
    def test_code(self) -> str:
        return "\n".join(source for case in self.cases for source in list_statement_sources(case))

    @property
    def visible_code(self) -> str:
        cases = (SuiteCase(case.visible_source) for case in self.cases)
        return "\n".join(source for case in cases for source in list_statement_sources(case))

    def get_steps(self, case: SuiteCase) -> list[Step]:
        if case not in self._steps:
            self._steps[case] = create_steps(case, self.context, bool(case.hidden_lines))
        return self._steps[case]

    def judge(self, answer: Any) -> Verdict:
        raise TypeError(f"{self.name} has no single answer: evaluate it in a session.")

    def evaluate(self, session: AnswerSession, seed: int | None) -> Attempt:
        with self._preserve_variables(session):
            results = [self._run_case(case, self.get_steps(case), session) for case in self.cases]
        return self._create_attempt(results)

    def evaluate_solution(self, session: AnswerSession) -> Attempt:
        """Evaluate the instructor's answer, and record each assertion that cannot be split."""
        self._steps.clear()
        with self._preserve_variables(session):
            results = [
                self._run_case(case, create_steps(case, self.context, False), session, True)
                for case in self.cases
            ]
        return self._create_attempt(results)

    def list_in_process_sources(self) -> list[str]:
        """The statements whose result a student's process decides."""
        steps = (step for case in self.cases for step in self.get_steps(case))
        return [step.source.strip() for step in steps if step.is_decided_in_process]

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        """The tests can be validated only by grading both editions, which `handout` does."""
        return iter(())

    def to_handout(self) -> Json:
        cases = [
            SuiteCase(case.visible_source, 0, frozenset(), case.is_isolated)
            if case.hidden_lines
            else case
            for case in self.cases
            if case.visible_source
        ]
        sources = {step.source for case in cases for step in self.get_steps(case)}
        names = set(re.findall(r"\w+", " ".join(sources)))
        return super().to_handout() | {
            "hints": list(self.hints),
            "cases": list(map(_serialize_case, cases)),
            "trusted": {
                name: target for name, target in self.context.trusted_names.items() if name in names
            },
            "unsplit": sorted(self.context.unsplit_sources & sources),
            "all_or_nothing": self.is_all_or_nothing,
            "tested": [name for name in self.tested_names if name in names],
            "helpers": self.helper_items if self.lesson_options.gives_follow_through else {},
            "complete": not any(case.hidden_lines for case in self.cases),
        }

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(
            name=data["name"],
            points=data["points"],
            hints=data["hints"],
            cases=[
                SuiteCase(text, points, frozenset(), *rest) for text, points, *rest in data["cases"]
            ],
            context=StepContext(data["trusted"], (), set(data["unsplit"])),
            is_all_or_nothing=data["all_or_nothing"],
            tested_names=data["tested"],
            helper_items=data.get("helpers", {}),
            is_complete=data["complete"],
        )

    @contextmanager
    def _preserve_variables(self, session: AnswerSession) -> Iterator[None]:
        if self.restored_names:
            session.run_step(StepRequest("exec", [SAVE_VARIABLES.format(self.restored_names)]))
        yield
        if self.restored_names:
            session.run_step(StepRequest("exec", [RESTORE_VARIABLES]))

    def _run_case(
        self, case: SuiteCase, steps: list[Step], session: AnswerSession, is_solution: bool = False
    ) -> CaseResult:
        """Like a cell, a case ends at its first failure."""
        from ..suites.judging import judge_step, read_score  # diagnosis imports this package

        points = case.points
        scope: Scope = "new_copy" if case.is_isolated or case.is_doctest else "notebook"
        for index, step in enumerate(steps):
            split_step, unsplit_step = step, None
            if is_solution and step.comparison:
                split_step, unsplit_step = create_calibration_steps(step)
            outcome = session.run_step(replace(split_step.request, scope=scope))
            scope = "copy" if scope == "new_copy" else scope
            failure = judge_step(case, step, outcome)
            is_opaque = not (StepReply.from_outcome(outcome) or StepReply()).is_complete
            if unsplit_step and not outcome.error and (failure or is_opaque):
                outcome = session.run_step(replace(unsplit_step.request, scope=scope))
                if not judge_step(case, unsplit_step, outcome):
                    self.context.unsplit_sources.add(step.source)
                    failure = None
            if failure:
                for assignment in list_pending_assignments(steps, index):
                    session.run_step(replace(assignment.request, scope=scope))
                return CaseResult(0, failure)
            if step.is_score:
                points = read_score(case, outcome)
        return CaseResult(points)

    def _create_attempt(self, results: list[CaseResult]) -> Attempt:
        """The outcomes are those of the failures, without the details of a hidden test."""
        outcomes = tuple(
            Outcome(index, failure.outcome.error)
            if self._is_concealed(failure) and failure.outcome.error != "ModuleNotFoundError"
            else replace(failure.outcome, value=[index, failure.evidence])
            for index, result in enumerate(results)
            if (failure := result.failure)
        )
        return Attempt(self._judge_results(results), outcomes)

    def _is_concealed(self, failure: "StepFailure") -> bool:
        return failure.step.is_hidden and not self.lesson_options.reveal

    def _judge_results(self, results: list[CaseResult]) -> Verdict:
        failures = [
            (case, result.failure) for case, result in zip(self.cases, results) if result.failure
        ]
        credit = 0 if self.is_all_or_nothing else round(sum(r.points for r in results), 10)
        if not failures:
            if not self.is_complete:
                prefix = "The visible tests pass. " if self.cases else ""
                return self.create_verdict("recorded", f"{prefix}Hidden tests run in grading.")
            if all(result.points == case.points for case, result in zip(self.cases, results)):
                return self.create_verdict("passed", "Every test passes.")
            verdict = self.create_verdict("failed", "The tests give partial credit.")
            return replace(verdict, credit=credit)
        if not credit and all(f.outcome.error == "NotImplementedError" for _, f in failures):
            message = "Replace `raise NotImplementedError` with your code, and run its cell."
            return self.create_verdict("not attempted", message)
        summary = ""
        if len(results) > 1:
            summary = f" Failed: {len(failures)} of {format_count(len(results), 'test')}."
        case, failure = min(failures, key=lambda pair: pair[1].step.is_hidden)
        if self._is_concealed(failure):
            verdict = self.create_verdict(
                "failed", f"A hidden test fails.{summary}", HIDDEN_FAILURE
            )
            return replace(verdict, credit=credit)
        status: Status = "failed" if failure.outcome.error in ("", "AssertionError") else "error"
        is_message_hidden = case.hidden_lines and not self.lesson_options.reveal
        message = f"{failure.message} {'' if is_message_hidden else case.message}".strip() + summary
        return replace(
            self.create_verdict(status, message), evidence=failure.evidence, credit=credit
        )


def _serialize_case(case: SuiteCase) -> list[Any]:
    flags = case.is_isolated, case.is_partial, case.forbids_stderr
    return [case.source, case.points, *flags, case.message]
