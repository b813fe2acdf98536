"""Find small edits to a failed answer's code that make it correct.

The search runs in the student's process and only proposes. It returns the edited function's
outcomes, which the checker judges like any answer's. It affects the message, never the grade.
"""

import ast
import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

import numpy as np

from ..answer_key import AnswerKey
from ..comparing import Tolerance, as_floats, as_parts, unbox_scalars
from ..items import Exercise
from ..judging import is_accepted
from ..outcomes import Outcome, run_cases
from ..serialization import decode, encode
from ..verdict import Diagnosis
from .drafts import FAILED_RESULT, Change, EditableFunction
from .edits import ALL_KINDS, LIKELY_KINDS, SIGN_KINDS, EditKind, add_operation, add_term
from .syntax import parse_expression

MAX_WORK = 600_000  # about 1 µs each
SINGLE_EDIT_WORK = MAX_WORK * 0.5
MAX_INTERACTIVE_WORK = 100_000  # for an answer whose diagnosis already names a cause
MAX_EDIT_COUNT = 3
MAX_CANDIDATE_COUNT = 4  # edits that brought the result closer, each of which is then extended
MAX_SLOWDOWN, MIN_CALL_WORK = 4, 2000  # for one call: an edit can make a loop endless
# For one call: an edit can make an array grow geometrically, at little cost in work.
MAX_MEMORY_GROWTH, MIN_CALL_BYTES = 4, 2**16
REPAIR_TOLERANCE = (1e-7, 1e-9)  # rtol and atol, stricter than an exercise's

Chain = list[Change]
Trial = tuple[Chain, Any]  # edits, and the edited function's result on the probe case


def create_search_request(
    exercise: Exercise, key: AnswerKey, is_interactive: bool = False
) -> dict[str, Any]:
    """The search's parameters. They contain the outputs of the notebook's own cases only."""
    # Where many answers are correct, they differ most in the edge cases.
    indices = [i for i in range(key.visible_count) if not (exercise.verifier and key.cases[i].note)]
    indices = indices or [0]
    outcomes = [
        list(islice(key.iterate_outcomes(item), key.visible_count)) for item in exercise.mistakes
    ]
    return {
        "targets": [[index, encode(key.expected[index])] for index in indices],
        "mistake_values": encode([[row[index].value for index in indices] for row in outcomes]),
        "tolerance": vars(exercise.tolerance.tighten(*REPAIR_TOLERANCE)),
        "max_work": MAX_INTERACTIVE_WORK if is_interactive else MAX_WORK,
        "forbidden": exercise.forbidden,
        "trusted": list(exercise.lesson_items),
    }


def search_repair(namespace: dict[str, Any], name: str, cases: Sequence[Any], request: Any) -> Any:
    """Run the search in the student's process. Returns JSON for `confirm_repair`, or None."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            draft = EditableFunction(namespace[name], request["trusted"], cases)
        except (OSError, SyntaxError):  # there is no source to edit
            return None
        chain = _Search(draft, cases, request).run()
        if not chain:
            return None
        with _apply_changes(chain):
            outcomes = run_cases(draft.compile_uncounted(), cases, request["forbidden"])
    suggestions = [[change.line, change.advice] for change in chain]
    return json.dumps([suggestions, [outcome.to_json() for outcome in outcomes]])


def confirm_repair(exercise: Exercise, key: AnswerKey, reply: Any) -> Diagnosis | None:
    """The search's suggestion, if the edited function's outcomes support it."""
    try:
        proposed_repair, rows = json.loads(reply)
        suggestions = [(str(line)[:400], str(advice)[:600]) for line, advice in proposed_repair]
        outcomes = [
            key.normalize_outcome(index, Outcome.from_json(row)) for index, row in enumerate(rows)
        ]
    except Exception:  # the reply comes from a student's process
        return None
    if not 0 < len(suggestions) <= MAX_EDIT_COUNT or len(outcomes) != len(key.cases):
        return None
    if is_accepted(exercise, key, outcomes):
        return Diagnosis("one_slip", _describe_suggestions(suggestions))
    return None


@contextmanager
def _apply_changes(chain: Chain) -> Iterator[None]:
    with ExitStack() as stack:
        for change in chain:
            stack.enter_context(change.apply())
        yield


def _describe_suggestions(suggestions: list[tuple[str, str]]) -> str:
    count = ["one small change", "two small changes", "three small changes"][len(suggestions) - 1]
    sentences, previous_line = [f"You are {count} away."], None
    for line, advice in suggestions:
        location = "In the same line: " if line == previous_line else f"Look at the line `{line}`: "
        sentences.append(f"{location if line else ''}{advice}.")
        previous_line = line
    return " ".join(sentences)


def _get_first_number(value: Any) -> float:
    while isinstance(value, list | tuple) and value:
        value = value[0]
    if isinstance(value, np.ndarray) and value.size:
        value = value.item(0)
    return float(value) if isinstance(value, int | float) else float("nan")


def _is_integer_ratio(ratio: Any) -> bool:
    """Whether the ratio or its reciprocal is an integer."""
    magnitudes = [abs(value) for value in (ratio, 1 / ratio) if 0.5 < abs(value) < 1e3]
    return any(abs(value - round(value)) < 1e-7 for value in magnitudes)


class _Search:
    """Tries each edit, then extends those that came closest, then tries the likely pairs."""

    def __init__(self, draft: EditableFunction, cases: Sequence[Any], request: Any) -> None:
        self.draft, self.tolerance = draft, Tolerance(**request["tolerance"])
        self.targets = [(cases[index], decode(value)) for index, value in request["targets"]]
        self.case_order = list(range(len(self.targets)))  # the first is the probe case
        self.mistake_values = decode(request["mistake_values"])
        self.first_numbers = [list(map(_get_first_number, row)) for row in self.mistake_values]
        self.max_work, self.max_call_work = request["max_work"], float("inf")
        self.seen_results: set[str] = set()
        self.original_result: Any = FAILED_RESULT  # on the probe case

    def run(self) -> Chain:
        """The edits that make the answer correct, if any are found."""
        if (initial_score := self._choose_probe()) is None:  # the cases are no basis for a search
            return []
        repair, trials = self._extend_chain([], ALL_KINDS, SINGLE_EDIT_WORK)
        if repair:
            return repair
        candidates = self._rank_trials(trials, initial_score)
        for score, chain in candidates[:MAX_CANDIDATE_COUNT]:
            if not repair:
                repair, extended_chains = self._extend_chain(chain, ALL_KINDS, MAX_WORK * 0.75)
                candidates += self._rank_trials(extended_chains, score + 0.2)[:1]
        for _, chain in sorted(candidates, key=lambda candidate: -candidate[0]):
            if not repair and len(chain) == 2:
                repair, _ = self._extend_chain(chain, ALL_KINDS, MAX_WORK * 0.85)
        for chain, _ in trials:
            if not repair and chain[0].kind in LIKELY_KINDS:
                repair, _ = self._extend_chain(chain, LIKELY_KINDS, MAX_WORK)
        return repair

    def _choose_probe(self) -> float | None:
        """Choose a failing case on which to try each edit, and score the answer's result there."""
        function = self.draft.compile()
        self.draft.call(function, self.targets[0][0], MAX_WORK)  # imports cost work only once
        self.draft.work = 0
        float_errors: list[Any] = []
        wrong_results: dict[int, Any] = {}
        costs: list[int] = []
        peak_bytes = 0
        for index, (arguments, expected) in enumerate(self.targets):
            start = self.draft.work
            with np.errstate(divide="call", invalid="call", call=lambda *_: float_errors.append(1)):
                actual = self.draft.call(function, arguments, MAX_WORK)
            if self.draft.work >= min(self.max_work, SINGLE_EDIT_WORK):  # none is left for an edit
                return None
            costs.append(self.draft.work - start)
            peak_bytes = max(peak_bytes, self.draft.peak_call_bytes)
            if not self._is_equal(actual, expected):
                wrong_results[index] = actual
        if not wrong_results:
            return None
        # An answer that raises has not shown how much work it needs.
        has_raised = any(result is FAILED_RESULT for result in wrong_results.values())
        margin = 10 if has_raised else 1
        self.max_call_work = MAX_SLOWDOWN * max(costs) + MIN_CALL_WORK * margin
        self.draft.max_call_bytes = min(
            self.draft.max_call_bytes, MAX_MEMORY_GROWTH * peak_bytes + MIN_CALL_BYTES * margin
        )
        # LAPACK may not return on NaN or infinity, so an edit must not introduce them.
        self.draft.float_error_mode = "ignore" if float_errors else "raise"
        probe = min(list(wrong_results)[:3], key=costs.__getitem__)  # later ones are edge cases
        self.case_order.sort(key=lambda index: index != probe)
        self.original_result = wrong_results[probe]
        # One case cannot tell a repair from an edit that happens to fit it.
        if len(wrong_results) == 1 < len(self.targets) and self._find_mistakes(
            wrong_results[probe]
        ):
            return None
        self._record_result(self.original_result)
        return self._score_result(self.original_result)

    def _extend_chain(
        self, chain: Chain, kinds: Sequence[EditKind], max_work: float
    ) -> tuple[Chain, list[Trial]]:
        """Add one edit. Returns a correct chain, or else each chain that gave a new result."""
        trials: list[Trial] = []
        max_work = min(max_work, self.max_work)
        if self.draft.work >= max_work:
            return [], trials
        arguments, expected = self.targets[self.case_order[0]]
        with _apply_changes(chain):
            allows_repeats = all(len(change.locations) > 1 for change in chain)
            for change in self.draft.list_changes(kinds, allows_repeats):
                if self.draft.work > max_work:
                    break
                if any(change.interacts_with(earlier_change) for earlier_change in chain):
                    continue
                with change.apply():
                    function = self.draft.compile()
                actual = self.draft.call(function, arguments, self.max_call_work)
                if self._is_equal(actual, expected) and self._passes_other_cases(function):
                    checks = [
                        self._has_redundant_location,
                        self._masks_operation,
                        self._acts_as_constant,
                        self._is_ambiguous,
                    ]
                    if not any(check(change) for check in checks):
                        return [*chain, self._prefer_deletion(change)], []
                elif self._record_result(actual):
                    trials.append(([*chain, change], actual))
        return [], trials

    def _prefer_deletion(self, change: Change) -> Change:
        """The deletion of the edited line if that is a repair too, and otherwise `change`."""
        deletions = self.draft.list_deletions(change.line)
        return next((deletion for deletion in deletions if self._is_repair([deletion])), change)

    def _has_redundant_location(self, change: Change) -> bool:
        """Whether a repeated edit works in fewer locations, and so blames correct code."""
        subsets = filter(None, combinations(change.locations, len(change.locations) - 1))
        return any(self._is_repair([replace(change, locations=subset)]) for subset in subsets)

    def _masks_operation(self, change: Change) -> bool:
        """Whether the edit makes a later operation ineffective, which may be the real fault.

        With `b = n - a`, removing `- a` repairs `min(a, b)`, but the fault is the `min`.
        """
        (container, _), *other_locations = change.locations
        # An edit such as `momentum = 0` disables an operation, but names the fault.
        is_parameter = isinstance(change.new, ast.Constant) and "targets" in container
        if is_parameter or other_locations or not isinstance(change.new, ast.AST):
            return False
        if any(result is FAILED_RESULT for result in self._run_targets([])):
            return False
        with change.apply():
            removals = [
                item for item in self.draft.list_removals() if item.is_downstream_of(change)
            ]
        return any(
            self._is_repair([change, removal]) and not self._is_removable(removal)
            for removal in removals
        )

    def _acts_as_constant(self, change: Change) -> bool:
        """Whether added code works only by giving 0 or 1, as `np.log(pad)` does if pad = 1."""
        return change.kind in (add_operation, add_term) and any(
            self._is_repair([replace(change, new=parse_expression(constant))]) for constant in "01"
        )

    def _is_removable(self, removal: Change) -> bool:
        """Whether the operation that `removal` edits can be removed without changing any result."""
        container, key = removal.locations[0]
        results = list(self._run_targets([]))
        return any(
            all(map(self._is_equal, self._run_targets([other_change]), results))
            for other_change in self.draft.list_removals()
            if other_change.locations[0][0] is container and other_change.locations[0][1] == key
        )

    def _is_ambiguous(self, change: Change) -> bool:
        """Whether the same kind of edit works on another line too, as a change of sign can."""
        return change.kind in SIGN_KINDS and any(
            other_change.kind is change.kind
            and other_change.line != change.line
            and self._is_repair([other_change])
            for other_change in self.draft.list_changes([change.kind], allows_repeats=False)
        )

    def _run_targets(self, chain: Chain) -> Iterator[Any]:
        """The edited function's result on each case, computed on demand."""
        with _apply_changes(chain):
            function = self.draft.compile()
        return (self.draft.call(function, inputs, self.max_call_work) for inputs, _ in self.targets)

    def _is_repair(self, chain: Chain) -> bool:
        expected = (value for _, value in self.targets)
        return all(map(self._is_equal, self._run_targets(chain), expected))

    def _rank_trials(self, trials: list[Trial], min_score: float) -> list[tuple[float, Chain]]:
        scored_chains = [(self._score_result(result), chain) for chain, result in trials]
        return sorted(
            (pair for pair in scored_chains if pair[0] > min_score), key=lambda pair: -pair[0]
        )

    def _record_result(self, result: Any) -> bool:
        """Returns whether the result is new."""
        if result is FAILED_RESULT or (text := repr(encode(result))) in self.seen_results:
            return False
        self.seen_results.add(text)
        return True

    def _passes_other_cases(self, function: Any) -> bool:
        for position, index in enumerate(self.case_order[1:], 1):
            arguments, expected = self.targets[index]
            actual = self.draft.call(function, arguments, self.max_call_work)
            if not self._is_equal(actual, expected):
                # This case is likely to reject the next edit too.
                self.case_order.insert(1, self.case_order.pop(position))
                return False
        return True

    def _find_mistakes(self, result: Any) -> list[Any]:
        """The values of each known mistake that gives this result on the probe case."""
        number, probe = _get_first_number(result), self.case_order[0]
        return [
            values
            for values, first_numbers in zip(self.mistake_values, self.first_numbers)
            # One number rules out most mistakes cheaply. NaN rules out none.
            if not abs(number - first_numbers[probe]) > 1e-6 * (1 + abs(number))
            and self._is_equal(result, values[probe])
        ]

    def _is_equal(self, actual: Any, expected: Any) -> bool:
        return actual is not FAILED_RESULT and self.tolerance.is_equal(
            unbox_scalars(actual, expected), expected
        )

    def _score_result(self, result: Any) -> float:
        """From 0, for an exception, to 4 for the expected result on the probe case."""
        if result is FAILED_RESULT:
            return 0
        expected = self.targets[self.case_order[0]][1]
        pairs = [(result, expected)]
        if isinstance(expected, tuple) and len(parts := as_parts(result) or []) == len(expected):
            pairs = list(zip(parts, expected))
        score = float(np.mean([self._score_part(*pair) for pair in pairs]))
        # An edit that leaves exactly a known mistake may have removed the first of two faults.
        is_known = score >= 1 and self._find_mistakes(result)
        return max(score, 3.5) if is_known else score

    def _score_part(self, actual_part: Any, expected_part: Any) -> float:
        actual, expected = as_floats(actual_part), as_floats(expected_part)
        if actual is None or expected is None or actual.shape != expected.shape or not actual.size:
            return 4 if self.tolerance.is_equal(actual_part, expected_part) else 0.5
        if not np.isfinite(actual).all():
            return 1
        correct_share = float(np.mean(np.abs(actual - expected) <= 1e-7 * np.abs(expected) + 1e-9))
        if correct_share == 1:
            return 4
        ratio = np.vdot(actual, expected) / np.vdot(expected, expected)
        is_significant = ratio and (_is_integer_ratio(ratio) or expected.size > 2)
        if is_significant and self.tolerance.is_close(actual, ratio * expected):
            return 3
        norms = np.linalg.norm(actual) + np.linalg.norm(expected)
        return 2 + correct_share + 0.1 * (1 - float(np.linalg.norm(actual - expected) / norms))
