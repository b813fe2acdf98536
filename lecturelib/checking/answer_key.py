"""An exercise's test cases, with the outputs of its solution and of its known mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .cases import Case
from .comparing import unbox_scalars
from .labels import Labels
from .outcomes import Outcome, run_cases


@dataclass(frozen=True)
class Mistake:
    """A known wrong implementation. `only_when` is the note of the only cases that expose it."""

    name: str
    sentence: str
    function: Callable[..., Any] | None
    only_when: str = ""


@dataclass(eq=False)
class AnswerKey:
    cases: list[Case]
    expected: list[Any]
    visible_count: int  # the number of leading cases that the notebook's own check uses
    mistake_outcomes: dict[str, list[Outcome]] = field(default_factory=dict)  # cached, by name
    # whether the solution advances a random generator that it receives
    uses_generator: bool = False
    labels: list[Labels] = field(default_factory=list)  # by case; empty if they are not compared
    base: "AnswerKey | None" = None  # the key of the visible cases, which all seeds share

    @cached_property
    def arguments(self) -> list[tuple[Any, ...]]:
        return [case.args for case in self.cases]

    @cached_property
    def regular_indices(self) -> list[int]:
        """The indices of the cases that have no note."""
        return [index for index, case in enumerate(self.cases) if not case.note]

    def extend(self, hidden: "AnswerKey") -> "AnswerKey":
        """Return the key that has these cases as its visible ones, followed by `hidden`'s."""
        labels = [label for key in (self, hidden) for label in key.labels or [{}] * len(key.cases)]
        return AnswerKey(
            self.cases + hidden.cases,
            self.expected + hidden.expected,
            len(self.cases),
            uses_generator=self.uses_generator or hidden.uses_generator,
            labels=labels if any(labels) else [],
            base=self,
        )

    def iterate_outcomes(self, mistake: Mistake) -> Iterator[Outcome]:
        """Computed lazily, because the first case rules out most mistakes."""
        if self.base:
            yield from self.base.iterate_outcomes(mistake)
        start = self.visible_count if self.base else 0
        cached_outcomes = self.mistake_outcomes.setdefault(mistake.name, [])
        for offset, args in enumerate(self.arguments[start:]):
            if offset == len(cached_outcomes):
                assert mistake.function is not None
                # Slice assignment is idempotent, and threads may share a key.
                cached_outcomes[offset : offset + 1] = run_cases(mistake.function, [args])
            yield self.normalize_outcome(start + offset, cached_outcomes[offset])

    def normalize_outcome(self, index: int, outcome: Outcome) -> Outcome:
        """Normalize an outcome of case `index`: unbox scalars and drop permitted mutations."""
        if outcome.mutated_indices and self.cases[index].allow_mutation:
            outcome = replace(outcome, mutated_indices=())
        value = unbox_scalars(outcome.value, self.expected[index])
        return outcome if value is outcome.value else replace(outcome, value=value)
