"""The base class of questions whose answers are typed formulas."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ...errors import LecturelibError
from ..formulas import FormulaError, FormulaEvaluator, Node, Scope, parse_formula
from ..formulas.operations import ALIASES, CONSTANTS, FUNCTIONS
from ..outcomes import Outcome
from ..serialization import to_plain
from ..verdict import Diagnosis, Verdict, format_names
from .base import AnswerLoader, Json
from .question import Question

# These only change the notation or construct a constant, so every required form allows them.
NOTATION_FUNCTIONS = {"transpose", "dot", "square", "len", "eye", "ones"}
PUBLIC_FIELDS = (
    "symbols",
    "definitions",
    "allowed_names",
    "allowed_functions",
    "max_operation_count",
)


@dataclass(eq=False, kw_only=True)
class SymbolicQuestion(Question):
    symbols: Mapping[str, str]
    definitions: Mapping[str, str] = field(default_factory=dict)
    # The required form of the result. None allows every name, or every function except `grad`.
    allowed_names: Sequence[str] | None = None
    allowed_functions: Sequence[str] | None = None
    max_operation_count: int | None = None  # rejects a result that is not simplified
    # Private: the formula and the explanation of each known mistake, by name.
    mistakes: dict[str, tuple[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scope = Scope(self.symbols, self.definitions)
        if unknown_names := set(self.allowed_names or ()) - set(self.scope.names):
            raise LecturelibError(
                f"allowed_names has {min(unknown_names)!r}, which is not declared."
            )
        if self.allowed_functions is not None:
            self.allowed_functions = [ALIASES.get(name, name) for name in self.allowed_functions]
            if unknown_names := set(self.allowed_functions) - FUNCTIONS.keys():
                raise LecturelibError(
                    f"allowed_functions has the unknown name {min(unknown_names)!r}."
                )

    def add_mistake(self, name: str, sentence: str, formula: str) -> Self:
        """Register a wrong result. An equivalent answer gets `sentence`."""
        self.scope.check_names(parse_formula(formula))
        self.mistakes[name] = formula, sentence
        return self

    @abstractmethod
    def judge_typed_answer(self, answer: Any, seed: int | None) -> Verdict:
        """Judge an answer that is not blank, on the inputs that `seed` generates."""

    def judge(self, answer: Any, seed: int | None = None) -> Verdict:
        answer = to_plain(answer)
        parts = answer if isinstance(answer, list | tuple) else [answer]
        if all(p is None or (isinstance(p, str) and p.strip() in ("", "...")) for p in parts):
            return super().judge(None)
        return self.judge_typed_answer(answer, seed)

    def judge_outcomes(self, outcomes: list[Outcome], seed: int | None) -> Verdict:
        (outcome,) = outcomes
        if outcome.error:
            return self.create_error_verdict(outcome)
        return self.judge(outcome.value, seed)

    @abstractmethod
    def list_references(self) -> list[Node]:
        """The formulas that answers are compared with. A handout may have none."""

    def create_evaluator(self, seed: int | None) -> FormulaEvaluator:
        scales = self.scope.select_scales(self.list_references())
        return FormulaEvaluator(self.scope, self.scope.draw_cases(seed, scales))

    def find_form_error(self, result: Node) -> str:
        """The end of a sentence about what `result` must not contain, or ""."""
        if "grad" in result.functions:
            return "still contains `grad`. Work out the derivative."
        if self.allowed_names is not None:
            valid_names = {*self.allowed_names, *self.scope.dimensions}
            if names := result.names - valid_names - (CONSTANTS.keys() - set(self.scope.names)):
                return f"uses {format_names(sorted(names))}. {self.describe_form()}"
        if self.allowed_functions is not None:
            functions = result.functions - NOTATION_FUNCTIONS
            if "e" in result.names - set(self.scope.names):
                functions.add("exp")
            if functions := functions - set(self.allowed_functions):
                return f"uses {format_names(sorted(functions))}. {self.describe_form()}"
        count = sum(bool(node.operands) for node in result.walk())
        if self.max_operation_count is not None and count > self.max_operation_count:
            return f"has {count} operations. Simplify it to at most {self.max_operation_count}."
        return ""

    def describe_form(self) -> str:
        """The restrictions on the result as a sentence, or "" if it has none."""
        clauses = []
        if self.allowed_names is not None:
            names = dict.fromkeys([*self.allowed_names, *self.scope.dimensions])
            clauses.append(f"in terms of {format_names(names)} only" if names else "as a number")
        if self.allowed_functions is not None:
            functions = self.allowed_functions
            exception = f" other than {format_names(functions)}" if functions else ""
            clauses.append(f"with no function{exception}")
        if self.max_operation_count is not None:
            clauses.append(
                f"simplified to at most {self.max_operation_count} operations "
                "(operators, functions and transposes)"
            )
        return f"Write the result {', '.join(clauses)}." if clauses else ""

    def diagnose_result(
        self, evaluator: FormulaEvaluator, actual: Node, expected: Node
    ) -> Diagnosis:
        from ..formulas.diagnosis import diagnose_formula  # it imports this package

        return diagnose_formula(evaluator, actual, expected, self.mistakes) or Diagnosis(None, "")

    def find_reference_errors(self, expected: Node) -> Iterator[str]:
        """Yield the defects of the expected result and of the known mistakes."""
        evaluator = self.create_evaluator(None)
        if not all(np.isfinite(value).all() for value in evaluator.evaluate(expected)):
            yield 'the result is not finite on random inputs. Declare a domain such as "positive".'
        for name, (formula, _) in self.mistakes.items():
            if evaluator.are_equivalent(parse_formula(formula), expected):
                yield f"the mistake {name!r} equals the correct result."

    def validate(self, load_solution: AnswerLoader, load_stub: AnswerLoader) -> Iterator[str]:
        if (verdict := self.judge(load_solution())).status != "passed":
            yield f"the solution does not pass. {verdict.message}"

    @abstractmethod
    def find_defects(self) -> Iterator[str]:
        """Yield each reason why answers could not be judged. May raise `FormulaError`."""

    def explain_untestable(self, describe_error: Any) -> str:
        try:
            return next(self.find_defects(), "")
        except FormulaError as error:
            return str(error)

    def to_handout(self) -> Json:
        public_fields = {name: getattr(self, name) for name in PUBLIC_FIELDS}
        return super().to_handout() | {"fields": public_fields}

    @classmethod
    def from_handout(cls, data: Json) -> Self:
        return cls(data["name"], data["points"], data["hints"], **data["fields"])
