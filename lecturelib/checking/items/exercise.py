"""A coded exercise: its reference solution, test cases, known mistakes and hints."""

import inspect
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...errors import LecturelibError
from ..answer_key import AnswerKey, Mistake
from ..attempts import warning_filter_lock
from ..cases import Case
from ..comparing import Tolerance
from ..forbidding import ALWAYS_FORBIDDEN_NAMES, FITTING, get_dotted_name
from ..outcomes import Outcome, run_cases
from ..serialization import decode, encode
from ..verdict import Verdict
from .base import BLANK_CODE, AnswerLoader, AnswerSession, Item, Json

Function = Callable[..., Any]

NOTEBOOK_SEED = 0


@dataclass(eq=False)
class Exercise(Item):
    """Created by `Lesson.exercise`, then completed with the decorators below."""

    kind = "exercise"
    is_function = True

    forbids: Sequence[Any] = FITTING
    returns: Sequence[str] = ()
    tolerance: Tolerance = Tolerance()
    no_overflow: bool = False
    credit: Mapping[str, float] = field(default_factory=dict)
    solution: Function | None = None
    generator: Callable[[np.random.Generator], Iterable[Case]] | None = None
    verifier: Function | None = None
    summarizer: Function | None = None
    parameters: Sequence[str] = ()
    mistakes: list[Mistake] = field(default_factory=list)
    alternatives: list[Function] = field(default_factory=list)
    is_judged: bool = True  # False in a handout if the exercise has a verifier, which is private
    from_course: bool = False  # picked from the public catalog for an assignment
    keys: dict[int | None, AnswerKey] = field(default_factory=dict)  # cached, by seed
    allow_mutation: bool | None = None  # None: as the lesson's options say

    def reference[F: Function](self, function: F) -> F:
        """Register the reference solution, which gives the expected outputs."""
        self.solution, self.parameters = function, list(inspect.signature(function).parameters)
        return function

    def cases[F: Function](self, function: F) -> F:
        """Register function(rng), which yields Case objects. The verdict shows the first."""
        self.generator = function
        return function

    def mistake[F: Function](
        self, name: str, sentence: str, function: Function | None = None, *, only_when: str = ""
    ) -> Callable[[F], F]:
        """Register a wrong implementation. An answer with the same outputs gets `sentence`.

        Omit `function` to decorate a `def`. If the wrong outputs are rounding errors that differ
        between implementations, set `only_when` to a case's note: an answer that fails only on
        those cases gets `sentence`.
        """

        def register_mistake[G: Function](implementation: G) -> G:
            self.mistakes.append(Mistake(name, sentence, implementation, only_when))
            return implementation

        if function is not None:
            register_mistake(function)
        return register_mistake

    def alternative[F: Function](self, function: F) -> F:
        """Register another correct implementation, which tests that the check is not too strict."""
        self.alternatives.append(function)
        return function

    def verify[F: Function](self, function: F) -> F:
        """Register function(output, *args), which replaces the comparison with the solution.

        It returns None for a correct output. Otherwise it returns a mistake's name, a message, or
        "" to use the general diagnoses. An exception is treated as "".
        """
        self.verifier = function
        return function

    def summary[F: Function](self, function: F) -> F:
        """Register function(output, *args), whose result is shown instead of the raw output."""
        self.summarizer = function
        return function

    @property
    def stub_lines(self) -> list[str]:
        return [BLANK_CODE, "raise NotImplementedError"]

    @property
    def needs_solution(self) -> bool:
        return self.solution is None

    def set_solution(self, solution: Any) -> None:
        self.reference(solution)
        self.keys.clear()

    @cached_property
    def forbidden(self) -> tuple[str, ...]:
        targets = self.forbids if isinstance(self.forbids, list | tuple | set) else [self.forbids]
        return tuple(dict.fromkeys([*ALWAYS_FORBIDDEN_NAMES, *map(get_dotted_name, targets)]))

    def key(self, seed: int | None = None) -> AnswerKey:
        """The notebook's cases, followed by cases generated from `seed` if it is not None."""
        if self.generator is None and None in self.keys:  # a handout has only its stored cases
            return self.keys[None]
        if seed not in self.keys:
            with warning_filter_lock:
                self.keys[seed] = self.keys.get(seed) or self._create_key(seed)
        return self.keys[seed]

    def judge(self, answer: Any) -> Verdict:
        from ..judging import check_function  # judging imports this module

        return check_function(self, answer)

    def collect_outcomes(self, session: AnswerSession, seed: int | None) -> list[Outcome]:
        return session.call_function(self.name, self.key(seed).arguments, self.forbidden)

    def judge_outcomes(self, outcomes: list[Outcome], seed: int | None) -> Verdict:
        from ..judging import judge  # judging imports this module

        return judge(self, self.key(seed), outcomes)

    def select_visible_outcomes(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        return list(outcomes[: self.key().visible_count])

    def explain_untestable(self, describe_error: Callable[[Exception], str]) -> str:
        if self.from_course:
            return ""
        is_class = isinstance(self.solution, type)
        advice = " For a class, give each Case the `calls` to make." if is_class else ""
        try:
            expected = self.key().expected
        except Exception as error:  # raised by the instructor's cases or solution
            return describe_error(error) + advice
        if all(value is None for value in expected) or '{"other": ' in json.dumps(encode(expected)):
            problem = "its solution returns no numbers, arrays or text, so anything would pass."
            return problem + advice
        return ""

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        from ..verifying import validate_exercise  # verifying imports this module

        return validate_exercise(self, load_solution(), load_stub())

    def to_handout(self) -> Json:
        if self.from_course:  # its checks are installed with the package
            return super().to_handout() | {"kind": "course"}
        key, is_judged = self.key(), self.verifier is None
        return super().to_handout() | {
            "hints": list(self.hints),
            "forbids": list(self.forbidden),
            "parameters": list(self.parameters),
            "returns": list(self.returns),
            "tolerance": {"rtol": self.tolerance.rtol, "atol": self.tolerance.atol},
            "judged": is_judged,
            "no_overflow": self.no_overflow,
            "draws": key.uses_generator,
            "credit": dict(self.credit),
            "cases": list(map(_serialize_case, key.cases)),
            "expected": encode(key.expected) if is_judged else [None] * len(key.cases),
            **({"labels": key.labels} if key.labels and is_judged else {}),
            "mistakes": [
                _serialize_mistake(mistake, key) for mistake in self.mistakes if is_judged
            ],
        }

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        cases = [_deserialize_case(*entry) for entry in data["cases"]]
        mistakes, mistake_outcomes = [], {}
        for name, sentence, only_when, outcomes in data["mistakes"]:
            mistakes.append(Mistake(name, sentence, None, only_when))
            mistake_outcomes[name] = list(map(Outcome.from_json, outcomes))
        key = AnswerKey(
            cases, decode(data["expected"]), len(cases), mistake_outcomes, data["draws"]
        )
        key.labels = data.get("labels", [])
        return cls(
            name=data["name"],
            points=data["points"],
            hints=data["hints"],
            forbids=data["forbids"],
            parameters=data["parameters"],
            returns=data["returns"],
            tolerance=Tolerance(data["tolerance"]["rtol"], data["tolerance"]["atol"]),
            is_judged=data["judged"],
            no_overflow=data["no_overflow"],
            credit=data["credit"],
            mistakes=mistakes,
            keys={None: key},
        )

    def _create_key(self, seed: int | None) -> AnswerKey:
        if self.solution is None or self.generator is None:
            raise LecturelibError(f"The exercise {self.name!r} needs a solution and cases.")
        if seed is None:
            cases = self._generate_cases(NOTEBOOK_SEED)
            self.parameters = cases[0].calls.parameters if cases[0].calls else self.parameters
        else:
            cases = self._generate_cases(seed, 1)
        outcomes = run_cases(self.solution, [case.args for case in cases])
        for outcome in outcomes:
            if outcome.error:
                raise LecturelibError(
                    f"The solution of {self.name!r} raised {outcome.error}: {outcome.message}"
                )
        expected = [outcome.value for outcome in outcomes]
        uses_generator = any(outcome.used_generator for outcome in outcomes)
        labels = [outcome.labels for outcome in outcomes]
        if self.from_course or not (self.lesson_options.has_current_defaults and any(labels)):
            labels = []
        key = AnswerKey(cases, expected, len(cases), {}, uses_generator, labels)
        return key if seed is None else self.key().extend(key)

    def _generate_cases(self, *seed: int) -> list[Case]:
        assert self.generator is not None
        cases = list(self.generator(np.random.default_rng([zlib.crc32(self.name.encode()), *seed])))
        if not cases or not all(isinstance(case, Case) for case in cases):
            raise LecturelibError(f"The cases of {self.name!r} must yield Case(...) at least once.")
        if self._is_mutation_allowed():
            for case in cases:
                case.allow_mutation = True
        return cases

    def _is_mutation_allowed(self) -> bool:
        """An exercise of the course keeps its own rule, because its checks are installed."""
        options = self.lesson_options
        settings = self.allow_mutation, options.allow_mutation, options.has_current_defaults
        return not self.from_course and next(value for value in settings if value is not None)


def _serialize_case(case: Case) -> list[Any]:
    """The fourth entry is optional; release 0.2.0 does not write it and ignores it."""
    return [encode(case.args), case.note, case.group, *([True] if case.allow_mutation else [])]


def _deserialize_case(args: Any, note: str, group: str, allow_mutation: bool = False) -> Case:
    return Case(*decode(args, trusted=True), note=note, group=group, allow_mutation=allow_mutation)


def _serialize_mistake(mistake: Mistake, key: AnswerKey) -> list[Any]:
    """The source line and the static analysis are omitted: they would reveal private code."""
    outcomes = [
        replace(outcome, line="", reading=Outcome().reading, mutated_texts=()).to_json()
        for outcome in key.iterate_outcomes(mistake)
    ]
    return [mistake.name, mistake.sentence, mistake.only_when, outcomes]
