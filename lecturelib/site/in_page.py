"""Check an answer or run a cell as a web page does, under Pyodide.

A result with `missingModule` makes the page load that package, if the site has it, and try again.
"""

import base64
import inspect
import io
import re
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from html import escape
from importlib import import_module
from typing import Any

import numpy as np

from .. import exercises
from ..checking import Lesson, handout
from ..checking.diagnosis import explain_error
from ..checking.items import Exercise, Item
from ..checking.verdict import STATUS_COLORS, Note, Verdict, format_names
from ..execution.backends.pyodide import PyodideSession
from ..execution.cell_selection import select_cells
from ..execution.dependencies import PREDEFINED_NAMES, DependencyGraph
from ..execution.limits import Limits
from ..execution.repair_suggestions import INTERACTIVE_SEED, find_repair
from ..execution.session import StatementError
from ..execution.statements import parse_cell
from ..execution.stubs import MAX_RETAINED_OUTPUT_LENGTH
from .packages import PACKAGE_BY_MODULE
from .wording import adapt_message

OVERFLOW_LIMITATION = (
    "your values are right, but the check also looks for an overflow on the way, "
    "which a browser does not report."
)
NOTEBOOK_ADVICE = "Download the notebook with your answers, and run it there."


class PlottingSession(PyodideSession):
    """While `figures_html` is a list, each cell's Matplotlib figures are appended to it."""

    figures_html: list[str] | None = None

    def _execute_cell(self, source: str) -> None:
        super()._execute_cell(source)
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and self.figures_html is not None:
            self.figures_html += [_render_figure(pyplot.figure(n)) for n in pyplot.get_fignums()]


class PageTask:
    """Runs `cells[index]`, after the lesson's other code cells that define `names`."""

    def __init__(
        self, lesson: Lesson, cells: list[str], index: int, names: Collection[str]
    ) -> None:
        self.lesson = lesson
        self.cells, self.index, self.names = cells, index % len(cells), names
        self.graph = DependencyGraph(self.cells, self.lesson.items)
        self.dependencies = [entry for name in names for entry in self.graph.find_statements(name)]
        # A first import can exceed the time limit of `run`, so it happens here.
        statements = [*(entry[1] for entry in self.dependencies), *(parse_cell(cells[index]) or ())]
        for module in {module for statement in statements for module in statement.imported_modules}:
            if module.partition(".")[0] in PACKAGE_BY_MODULE:
                with suppress(ImportError):
                    import_module(module)
        self.session = PlottingSession(Limits())

    def _run_other_cells(self, indexes: Iterable[int]) -> None:
        """A missing package counts only if a statement that `names` depend on needs it."""
        missing_modules = list(self.session.missing_packages)
        required_statements = {(index, statement.index) for index, statement in self.dependencies}
        for index in indexes:
            for error in self.session.run_cell(self.cells[index]):
                match = re.match(r"No module named '(\w+)", error.outcome.message)
                if (
                    match
                    and match[1] in PACKAGE_BY_MODULE
                    and (index, error.index) in required_statements
                ):
                    missing_modules.append(match[1])
        self.session.missing_packages = missing_modules

    def _create_referral(self, title: str, limitation: str = "") -> dict[str, Any]:
        """The result of a task that only a notebook can do. The default cause is a package."""
        module = "" if limitation else self.session.missing_packages[0]
        limitation = limitation or f"it needs `{PACKAGE_BY_MODULE.get(module, module)}`."
        note = Note(title, f"This page cannot do it: {limitation} {NOTEBOOK_ADVICE}")
        result = {"status": "elsewhere", "points": 0, "html": note._repr_html_()}
        return result | {"missingModule": module}


class Check(PageTask):
    """The check of the answer `name`, which is in `cells[index]`."""

    def __init__(self, notebook: str, name: str, cells: Iterable[str], index: int = -1) -> None:
        cells = list(cells)
        lesson = _load_lesson(notebook, cells)
        self.item: Item = lesson.items[name]
        test_names = find_input_names(self.item.test_code)
        super().__init__(lesson, cells, index, sorted({*self.item.answer_names, *test_names}))
        self.verdict: Verdict | None = None
        self.has_cases, self.printed = True, ""
        self.cell_errors: list[StatementError] = []
        try:  # The session is still empty, so only the item's own code runs.
            self.item.collect_outcomes(self.session, None)
        except (ValueError, TypeError, ImportError):
            self.has_cases = False

    def run(self) -> dict[str, Any]:
        """`globalNames` are the names whose definitions the result depends on.

        Most code mentions a name such as `np`, so it has the suffix "=": only rebinding it counts.
        """
        names = set(self.names).union(*(statement.used_names for _, statement in self.dependencies))
        names = {name + "=" * (name in PREDEFINED_NAMES) for name in names}
        with closing(self.session):
            return self._create_result() | {"globalNames": sorted(names)}

    def suggest_repair(self) -> str:
        """After an inconclusive verdict, return a repair suggestion as HTML, or ""."""
        if not (self.verdict and self.verdict.is_inconclusive):
            return ""
        if not (repair := find_repair(self.item, self.session, INTERACTIVE_SEED)):
            return ""
        title = f"{self.item.name}: a closer look"
        return Note(title, repair.sentence, color=STATUS_COLORS["recorded"])._repr_html_()

    def _create_result(self) -> dict[str, Any]:
        title = f"{self.item.name}: check it in the notebook"
        if not self.has_cases:
            limitation = "its cases need more than a browser's NumPy."
            return self._create_referral(title, "" if self.session.missing_packages else limitation)
        verdict = self._evaluate_item()
        if verdict.status == "passed":
            if getattr(self.item, "no_overflow", False) and not _detects_overflow():
                return self._create_referral(title, OVERFLOW_LIMITATION)
        elif self.session.missing_packages and verdict.mistake != "syntax_error":
            return self._create_referral(title)
        self.verdict = verdict = replace(
            verdict,
            message=adapt_message(verdict.message),
            evidence=adapt_message(verdict.evidence),
        )
        note = replace(verdict.to_note(), latex_lines=())  # A lesson's page has no MathJax.
        html = note._repr_html_() + _render_output(self.printed, self.cell_errors)
        return verdict.to_json() | {"html": html}

    def _evaluate_item(self) -> Verdict:
        """As in `lecturelib check`, an answer passes at its own cell or at the notebook's end."""
        name, cells, index = self.item.name, self.cells, self.index
        self._run_other_cells(select_cells(cells[: index + 1], range(index), self.names)[:-1])
        if self.item.runs_in_namespace:  # `cells[index]` is then its check, not its answer.
            return self.item.evaluate_with_helpers(self.session)
        errors = self.session.run_cell(cells[index])
        self.printed = self.session.output.getvalue()
        is_undefined = name not in self.session.namespace
        if errors and (is_undefined or errors[-1].outcome.error == "SyntaxError"):
            return self.item.create_error_verdict(errors[-1].outcome)
        if is_undefined:
            message = f"`{name}` is not defined. Keep the name that it came with."
            return self.item.create_verdict("error", message)
        verdict = self.item.evaluate_with_helpers(self.session)
        check_output = self.session.output.getvalue()
        later_indexes = sorted(
            {other_index for other_index, _ in self.dependencies if other_index > index}
        )
        if verdict.status != "passed" and later_indexes:
            self._run_other_cells(later_indexes)
            final_verdict = self.item.evaluate_with_helpers(self.session)
            if final_verdict.status == "passed" or verdict.status == "error":
                verdict, check_output = final_verdict, self.session.output.getvalue()
            if errors and verdict.status == "passed":  # They may have lacked a later helper too.
                errors = self.session.run_cell(cells[index])
                self.printed = self.session.output.getvalue()
        self.printed += check_output
        self.cell_errors = errors if verdict.status != "not attempted" else []
        return verdict


class CellRun(PageTask):
    """A run of `cells[index]`, which is a student's plot or a `put_to_work` experiment."""

    def __init__(self, notebook: str, cells: Iterable[str], index: int) -> None:
        cells = list(cells)[: index + 1]
        super().__init__(
            _load_lesson(notebook, cells), cells, index, find_input_names(cells[index])
        )
        self.note_html, self.is_ready = "", True

    def run(self) -> dict[str, Any]:
        session, earlier_cells = self.session, self.cells[: self.index]
        with closing(session):
            self._run_other_cells(select_cells(earlier_cells, range(self.index), self.names))
            session.namespace["put_to_work"] = self._run_experiment
            session.figures_html = []
            errors = session.run_cell(self.cells[self.index])
        if errors and session.missing_packages and errors[-1].outcome.error != "SyntaxError":
            return self._create_referral("Run it in the notebook")
        output = _render_output(session.output.getvalue(), errors) + "".join(session.figures_html)
        placeholder = Note("", "The code shows nothing yet.")._repr_html_()
        html = self.note_html + (output or placeholder * self.is_ready)
        return {"status": "error" if errors else "finished", "html": html}

    def _run_experiment(self, experiment: Callable[..., Any]) -> None:
        names = list(inspect.signature(experiment).parameters)
        answers = {
            name: self.session.namespace[name]
            for name in self.graph.defined_names.intersection(names, self.session.namespace)
        }
        references = {
            name: item.solution
            for name in names
            if name not in answers
            and isinstance(item := self.lesson.items.get(name) or exercises.pick(name), Exercise)
        }
        if blank_names := [name for name in references if references[name] is None]:  # a handout's
            message = f"Write {format_names(blank_names)}, then press Run again."
            self.note_html, self.is_ready = Note("Not run yet", message)._repr_html_(), False
            return
        sentences = [
            f"This run used {owner} {format_names(sorted(functions))}."
            for owner, functions in [("your", answers), ("the course's", references)]
            if functions
        ]
        self.note_html = Note("", " ".join(sentences))._repr_html_() if sentences else ""
        with np.errstate(all="ignore"):
            experiment(**answers, **references)


def find_input_names(source: str) -> set[str]:
    """Return the global names that a cell reads, and the exercises that its experiment takes."""
    names = {name for statement in parse_cell(source) or () for name in statement.used_names}
    for parameters in re.findall(r"@put_to_work\ndef \w+\(([^)]*)\)", source):
        names.update(re.findall(r"\w+", parameters))
    return names


def _load_lesson(name: str, cells: Sequence[str]) -> Lesson:
    """A custom lesson's checks are in its `load_checks` call, and the others' in the package."""
    for lesson_name, checks in handout.LOAD_CALL.findall("\n".join(cells)):
        if lesson_name == name and checks:
            return handout.unpack_checks(checks, exercises.pick)
    lesson: Lesson = import_module(f"lecturelib.exercises.nb{name}").lesson
    return lesson


def _render_output(printed: str, errors: list[StatementError]) -> str:
    text = escape(printed[:MAX_RETAINED_OUTPUT_LENGTH])
    notes = [
        Note("This code raised an error", _describe_error(error), color=STATUS_COLORS["error"])
        for error in errors[:1]
    ]
    notes_html = "".join(note._repr_html_() for note in notes)
    return f'<pre class="text-output">{text}</pre>' * bool(text) + notes_html


def _describe_error(error: StatementError) -> str:
    if error.outcome.error == "SyntaxError":
        return f"SyntaxError: {error.outcome.message}, at `{error.outcome.line}`."
    return adapt_message(explain_error(error.outcome))


def _render_figure(figure: Any) -> str:
    png = io.BytesIO()
    try:
        figure.savefig(png, format="png", bbox_inches="tight")
    except (ValueError, OverflowError) as error:
        return Note("The figure could not be drawn", str(error).strip())._repr_html_()
    labels = (
        f"{axes.get_ylabel() or 'y'} against {axes.get_xlabel() or 'x'}" for axes in figure.axes
    )
    url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return (
        f'<div class="plot-output"><img src="{url}" alt="Plot: {escape("; ".join(labels))}"></div>'
    )


def _detects_overflow() -> bool:
    events = []
    with np.errstate(over="call", call=lambda *event: events.append(event)):
        np.exp(np.array([1000.0]))
    return bool(events)
