"""check, hint and progress: the student's side of the checker, in a running kernel."""

import difflib
import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..authoring.course_manifest import read_manifest
from ..authoring.cross_references import annotate_references
from ..checking import Lesson
from ..checking.attempts import STOPPED_MISTAKE
from ..checking.follow_through import defer_suite
from ..checking.items import Item
from ..checking.items.suite import Suite
from ..checking.outcomes import Outcome
from ..checking.verdict import STATUS_COLORS, Note, Verdict
from ..errors import LecturelibError
from ..execution.backends.in_process import InProcessSession
from ..execution.limits import Limits
from ..execution.session import Cases
from .definitions import DefinitionTracker
from .limiter import LimitExceededError, enforce_limits
from .preloading import preload_imports
from .saved_file import get_notebook_path, read_notebook
from .snapshots import Snapshot, create_snapshot, find_changed_paths
from .static_analysis import find_dependencies
from .summary import create_summary, find_saved_notebook

INTERRUPTED_MESSAGE = "You interrupted this cell. If it seemed stuck, look for an endless loop."
STALE_DEFINITION = "stale_definition"  # a value of Verdict.mistake


class UsageError(LecturelibError):
    """A wrong call of check, hint, progress or put_to_work. It is shown without a traceback."""


class KernelSession(InProcessSession):
    """Calls the kernel's own `variables`, within the limits, and shows what they print."""

    prelude = ""

    def __init__(self, limits: Limits, variables: dict[str, Any]) -> None:
        super().__init__(limits)
        self.namespace = variables

    def call_function(
        self, name: str, cases: Cases, forbidden: Sequence[str] = ()
    ) -> list[Outcome]:
        preload_imports(self.namespace.get(name))
        return super().call_function(name, cases, forbidden)

    def _enter_context(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return enforce_limits(self.limits)


@dataclass
class CheckResult:
    answer: Any
    dependencies: dict[str, Any]  # the variables that the answer read, with their values
    verdict: Verdict
    snapshot: Snapshot  # of `dependencies`, to detect in-place changes

    def is_valid_for(self, answer: Any, dependencies: dict[str, Any]) -> bool:
        return (
            answer is self.answer
            and self.verdict.mistake != STALE_DEFINITION
            and dependencies.keys() == self.dependencies.keys()
            and all(value is self.dependencies[name] for name, value in dependencies.items())
            and not find_changed_paths(self.snapshot, create_snapshot(self.dependencies))
        )


class NotebookChecker:
    def __init__(
        self,
        get_lessons: Callable[[], Iterator[Lesson]],
        namespace: dict[str, Any],
        display: Callable[[Note], Any],
        suggest_repair: Callable[[Item], None],
    ) -> None:
        self.get_lessons, self.namespace = get_lessons, namespace
        self.display, self.suggest_repair = display, suggest_repair
        self.handout: Lesson | None = None
        self.limits, self.tracker = Limits(), DefinitionTracker(namespace)
        self.last_results: dict[str, CheckResult] = {}
        self.hint_counts: dict[str, int] = {}

    @contextmanager
    def suppress_tracebacks(self) -> Iterator[None]:
        try:
            yield
        except (UsageError, KeyboardInterrupt) as error:
            if _is_nbgrader_run():
                raise
            message = str(error) if isinstance(error, UsageError) else INTERRUPTED_MESSAGE
            self.display(Note("", message, color=STATUS_COLORS["error"]))

    def check(self, *targets: Any, **answers: Any) -> None:
        if not (targets or answers):
            raise UsageError("Say what to check, as in `check(cost)`.")
        for target in targets:
            name = self._resolve_item_name(target, "check")
            self._check_answer(name, target if callable(target) else self._get_answer(name))
        for name, answer in answers.items():
            self._check_answer(name, answer)

    def hint(self, *targets: Any, **answers: Any) -> None:
        if len(targets) + len(answers) != 1:
            raise UsageError("Name one exercise or question, as in `hint(cost)`.")
        name = self._resolve_item_name(targets[0], "hint") if targets else next(iter(answers))
        hints = self.find_item(name)[1].hints
        if not hints:
            self.display(Note(f"{name} has no hints", "Try an answer: the check will explain it."))
            return
        index = self.hint_counts.get(name, 0) % len(hints)
        self.hint_counts[name] = index + 1
        suffix = " Run this again for the next." if index + 1 < len(hints) else ""
        text = hints[index] + suffix
        if manifest := read_manifest(Path()):
            text = annotate_references(text, list(map(int, manifest.lesson_numbers)))
        self.display(Note(f"{name}: hint {index + 1} of {len(hints)}", text))

    def progress(self, notebook: Any = None) -> None:
        lesson = self._find_lesson(self._infer_lesson_name() if notebook is None else notebook)
        with redirect_stdout(io.StringIO()):
            verdicts = {
                item.name: self._get_kernel_verdict(item) for item in lesson.automatic_items
            }
        kernel_verdicts = {name: verdict for name, verdict in verdicts.items() if verdict}
        saved_notebook = find_saved_notebook(lesson, get_notebook_path(self.namespace))
        self.display(create_summary(lesson, kernel_verdicts, saved_notebook))

    def judge(self, item: Item, answer: Any) -> Verdict:
        """Judge `answer` within the limits, unless the notebook no longer defines it."""
        is_variable = answer is self.namespace.get(item.name) and not item.runs_in_namespace
        if is_variable and (stale_definition := self.tracker.find_stale_definition(item.name)):
            message = f"{stale_definition} Then run this cell again."
            return item.create_verdict("error", message, STALE_DEFINITION)
        # A function that was loaded from a saved notebook has its helpers in its own globals.
        variables = getattr(answer, "__globals__", self.namespace) | {item.name: answer}
        if item.runs_in_namespace:
            variables = self.namespace
        try:
            verdict = item.evaluate_with_helpers(KernelSession(self.limits, variables))
        except LimitExceededError as error:
            return item.create_error_verdict(Outcome(error=STOPPED_MISTAKE, message=str(error)))
        if isinstance(item, Suite) and item.lesson_options.gives_follow_through:
            other_verdicts = {name: result.verdict for name, result in self.last_results.items()}
            return defer_suite(item, verdict, other_verdicts)
        return verdict

    def find_item(self, name: str) -> tuple[Lesson, Item]:
        known_names: list[str] = []
        for lesson in self._iterate_lessons():
            if (item := lesson.items.get(name)) and item.is_manual:
                raise UsageError(f"`{name}` is a written answer, which your instructor marks.")
            if item:
                return lesson, item
            known_names += lesson.items
        matches = difflib.get_close_matches(name, known_names, 1, 0.7)
        advice = f"Did you mean `{matches[0]}`?" if matches else "Keep the name that it came with."
        raise UsageError(f"There is no exercise or question named `{name[:80]}`. {advice}")

    def is_item(self, name: str) -> bool:
        return any(name in lesson.items for lesson in self._iterate_lessons())

    def _check_answer(self, name: str, answer: Any) -> None:
        _, item = self.find_item(name)
        is_invalid = item.is_function and not callable(answer)
        if is_invalid and not self.tracker.find_stale_definition(name):
            raise UsageError(f"`{name}` is not a function just now. Run the cell that defines it.")
        interrupted_verdict = item.create_verdict("error", INTERRUPTED_MESSAGE, STOPPED_MISTAKE)
        dependencies = find_dependencies(answer, self.namespace)
        if item.runs_in_namespace:
            dependencies = self._find_tested_variables(item)
        result = CheckResult(
            answer, dependencies, interrupted_verdict, create_snapshot(dependencies)
        )
        self.last_results[name] = result
        verdict = result.verdict = self.judge(item, answer)
        if _is_nbgrader_run() and verdict.status != "passed":
            raise AssertionError(repr(verdict.to_note()))
        if not item.is_function and answer is not self.namespace.get(name, answer):
            disclaimer = f"This was only a try: what counts is the cell that sets `{name}`."
            verdict = replace(verdict, message=f"{verdict.message} {disclaimer}")
        self.display(verdict.to_note())
        if self.tracker.has_conflicting_definitions(name):
            message = (
                "This check used the version that ran last. Grading runs the cells from top to "
                "bottom and may use another, so keep only one."
            )
            self.display(Note(f"{name} is defined in more than one cell", message))
        if verdict.mistake != STALE_DEFINITION and (
            later_input := self.tracker.find_later_input(name)
        ):
            message = (
                f"This check used the `{later_input}` from a cell further down. Grading runs the "
                f"cells from top to bottom, so it uses the earlier value."
            )
            self.display(Note(f"{name} depends on the order of the cells", message))
        if verdict.is_inconclusive:
            self.suggest_repair(item)

    def _get_kernel_verdict(self, item: Item) -> Verdict | None:
        """The verdict on the kernel's answer; None if it has none or the saved file decides."""
        name, tracker = item.name, self.tracker
        if item.runs_in_namespace:  # It may have side effects, so it runs only at its check.
            last_result = self.last_results.get(name)
            is_valid = last_result and last_result.is_valid_for(
                last_result.answer, self._find_tested_variables(item)
            )
            return last_result.verdict if last_result and is_valid else None
        stale_definition = tracker.find_stale_definition(name)
        is_uncertain = (
            stale_definition
            or tracker.has_conflicting_definitions(name)
            or tracker.find_later_input(name)
        )
        if is_uncertain and tracker.is_saved_file_current():
            return None
        answer, result = self.namespace.get(name), self.last_results.get(name)
        if stale_definition:
            return self.judge(item, answer)
        if not item.is_function:
            return self.judge(item, answer) if name in self.namespace else None
        if getattr(answer, "__module__", "") != "__main__":
            # If the name was reused after its check, the function that was checked still counts.
            if result is None or not callable(result.answer):
                return None
            is_replaced = result.answer is not answer
            answer = result.answer
            if is_replaced and not tracker.is_current(name, answer):
                return None
        if result and result.is_valid_for(answer, find_dependencies(answer, self.namespace)):
            return result.verdict
        return self.judge(item, answer)

    def _find_tested_variables(self, item: Item) -> dict[str, Any]:
        variables = {name: self.namespace.get(name) for name in item.answer_names}
        for value in list(variables.values()):
            variables |= find_dependencies(value, self.namespace)
        return variables

    def _get_answer(self, name: str) -> Any:
        lesson, item = self.find_item(name)
        if item.runs_in_namespace:
            return self.namespace.get(name)
        if name not in self.namespace and not self.tracker.find_stale_definition(name):
            raise UsageError(f"`{name}` is not defined yet. Run its cell, in {lesson.name}, first.")
        return self.namespace.get(name)

    def _resolve_item_name(self, target: Any, command: str) -> str:
        """`target` is an item's name, a function, or the name of a variable that holds either."""
        if isinstance(target, str):
            value = self.namespace.get(target)
            if self.is_item(target) or not (callable(value) or isinstance(value, str)):
                return target
            if callable(value):
                return self._resolve_item_name(value, command)
            return value if self.is_item(value) else target
        if not callable(target):
            raise UsageError(f"Give the answer's name and nothing more, as in `{command}(cost)`.")
        function_name = getattr(target, "__name__", "")
        aliases = [name for name, value in self.namespace.items() if value is target]
        names = [function_name, *aliases] if function_name in aliases else [*aliases, function_name]
        return next(filter(self.is_item, names), function_name)

    def _infer_lesson_name(self) -> str:
        if self.handout:
            return self.handout.name
        if self.last_results:
            return self.find_item(next(reversed(self.last_results)))[0].name
        notebook = read_notebook(get_notebook_path(self.namespace))
        return notebook.declared_lesson if notebook else ""

    def _find_lesson(self, notebook: Any) -> Lesson:
        """`notebook` is a lesson's name, file name or number, or a variable that holds the name."""
        value = self.namespace.get(str(notebook))
        name = (value if isinstance(value, str) else str(notebook)).removesuffix(".ipynb")
        for lesson in self._iterate_lessons():
            if name == lesson.name or (name and lesson.name.startswith(f"{name:0>2}_")):
                return lesson
        example = 'progress("01_linear_regression")'
        raise UsageError(f"Give the name of this notebook, as in `{example}`.")

    def _iterate_lessons(self) -> Iterator[Lesson]:
        if self.handout is not None:
            yield self.handout
        yield from self.get_lessons()


def _is_nbgrader_run() -> bool:
    """nbgrader gives a test cell its points unless the cell raises."""
    return "NBGRADER_EXECUTION" in os.environ
