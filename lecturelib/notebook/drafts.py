"""Run the checks of an assignment inside its own source, while the instructor writes it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ..authoring.assignments import apply_source_defaults, load_catalog
from ..authoring.file_references import CATALOG_FILENAME
from ..authoring.markers import CHECK_CALL
from ..authoring.suite_cells import TEST_HEADER, add_suite_cell, parse_suite_cell
from ..checking import Lesson
from ..checking.items import Item
from ..checking.items.suite import Suite
from ..checking.lesson_options import LessonOptions
from ..checking.verdict import STATUS_COLORS, Note
from ..errors import LecturelibError
from .checker import KernelSession, NotebookChecker
from .limiter import LimitExceededError, enforce_limits
from .saved_file import get_modification_time, get_notebook_path, read_notebook

PRIVATE_MARKER = re.compile(r"^### PRIVATE\b", re.MULTILINE)


def is_source_directory(name: str, namespace: dict[str, Any]) -> bool:
    """Whether this kernel runs an assignment's source, as opposed to a handout."""
    notebooks = map(read_notebook, [Path(f"{name}.ipynb"), get_notebook_path(namespace)])
    code = [text for notebook in notebooks if notebook for text in notebook.code]
    has_catalog = Path(CATALOG_FILENAME).is_file() or isinstance(namespace.get("lesson"), Lesson)
    return has_catalog or any(map(PRIVATE_MARKER.search, code))


class Draft:
    """Keeps the checker's lesson equal to what the catalog and the solutions now define."""

    def __init__(self, checker: NotebookChecker, shell: Any) -> None:
        self.checker, self.name = checker, ""
        self._catalog_time: int | None = None
        self._solved_items = WeakSet[Item]()  # those whose solution comes from the notebook
        if shell is None:  # The source runs as a script, which has no cells.
            raise LecturelibError("Open the source as a notebook to run its checks.")
        shell.input_transformers_cleanup.insert(0, _redirect_test_cell)
        shell.events.register("pre_run_cell", self._report_errors(self._update_lesson))
        shell.events.register("post_run_cell", self._report_errors(self._validate_checked_item))

    def run_test_cell(self, text: str) -> None:
        """Run a `### TEST` cell, including its hidden tests, as the grader runs the solution."""
        cell = parse_suite_cell(text)
        suite = Suite(cell.name, lesson_options=LessonOptions(reveal=True))
        add_suite_cell(suite, cell)
        with self.checker.suppress_tracebacks():
            attempt = suite.evaluate_solution(
                KernelSession(self.checker.limits, self.checker.namespace)
            )
            self.checker.display(attempt.verdict.to_note())

    def _update_lesson(self, _: Any) -> None:
        namespace, catalog_path = self.checker.namespace, Path(CATALOG_FILENAME)
        if catalog_path.is_file():
            if (time := get_modification_time(catalog_path)) != self._catalog_time:
                self._catalog_time, self.checker.handout = time, load_catalog(catalog_path)
        elif isinstance(lesson := namespace.get("lesson"), Lesson):
            self.checker.handout, lesson.allows_redefinition = lesson, True
        if (lesson := self.checker.handout) is None:
            return
        suffix = ".py" if Path(f"{self.name}.py").exists() else ".ipynb"
        apply_source_defaults(lesson, Path(self.name + suffix))
        for item in lesson.automatic_items:
            if item.name in namespace and (item.needs_solution or item in self._solved_items):
                try:
                    item.set_solution(namespace[item.name])
                except (TypeError, ValueError):  # The item's check reports the wrong type.
                    continue
                self._solved_items.add(item)

    def _validate_checked_item(self, result: Any) -> None:
        """After a check, show the defects for which `handout` would reject the item."""
        execution_info, lesson = getattr(result, "info", None), self.checker.handout
        call = (
            CHECK_CALL.fullmatch(execution_info.raw_cell.strip())
            if execution_info and result.success
            else None
        )
        if not (call and lesson and (item := lesson.items.get(call[1]))):
            return
        if (solution := self.checker.namespace.get(item.name)) is None or item.is_manual:
            return
        with enforce_limits(self.checker.limits):
            problem = item.explain_untestable(lambda error: f"{type(error).__name__}: {error}")
            problems = (
                [problem] if problem else item.validate(lambda: solution, lambda: _stub_function)
            )
            text = "\n".join(dict.fromkeys(problems))
        if text:
            title = f"{item.name}: not ready to hand out"
            self.checker.display(Note(title, "", text, STATUS_COLORS["error"]))

    def _report_errors(self, handler: Callable[[Any], None]) -> Callable[[Any], None]:
        def handle_event(event: Any) -> None:
            try:
                handler(event)
            except (LecturelibError, LimitExceededError) as error:
                self.checker.display(Note("", str(error), color=STATUS_COLORS["error"]))

        return handle_event


def _redirect_test_cell(lines: list[str]) -> list[str]:
    """A doctest is not Python code, so IPython must not parse it."""
    if not TEST_HEADER.match(text := "".join(lines)):
        return lines
    return [f"__import__('lecturelib').notebook._get_draft().run_test_cell({text!r})\n"]


def _stub_function(*args: Any, **keywords: Any) -> None:
    raise NotImplementedError
