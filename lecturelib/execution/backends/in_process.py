"""Run code in the calling process, with no isolation and no limit except on output.

It needs only NumPy. A worker process serves a subclass of this session that runs cells in IPython.
"""

import ast
import builtins
import codeop
import linecache
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from ...checking.code_reading import is_student_function
from ...checking.helper_calls import (
    UNSUPPORTED_CALL,
    HelperHandler,
    answer_request,
    install_proxies,
)
from ...checking.outcomes import Outcome, find_student_line, run_cases
from ...checking.repair import search_repair
from ...checking.suites.running import StepRequest, run_step
from ..check_calls import ArgumentQuoter
from ..limits import Limits
from ..session import (
    DEFAULT_CELL_OPTIONS,
    MAX_CHECK_COUNT,
    Backend,
    Cases,
    CellOptions,
    CheckHandler,
    Session,
    StatementError,
)
from ..statements import parse_python
from ..stubs import NullObject, OutputBuffer, StubImporter
from ..support_files import SupportFiles

# Runs first, so that deleting a notebook's first cell costs no points.
PRELUDE = "import numpy as np; import lecturelib as ll; from lecturelib.notebook import *"


class ThreadsForbiddenError(RuntimeError):
    """A worker starts no threads, because their calls of forbidden functions are not traced."""


# A package, file, network or keyboard that the student had and this environment lacks.
ENVIRONMENT_ERRORS = (ImportError, OSError, EOFError, MemoryError, ThreadsForbiddenError)


class InProcessSession(Session):
    prelude = PRELUDE

    def __init__(self, limits: Limits, working_directory: Path | None = None) -> None:
        self.limits, self.working_directory = limits, working_directory
        self.output = OutputBuffer(limits)  # of the latest operation
        self.options = DEFAULT_CELL_OPTIONS
        self.importer = StubImporter(self._handle_check)
        self._on_check: CheckHandler | None = None
        self._errors: list[StatementError] = []
        self._check_counts = Counter[str]()
        self._last_checked: dict[str, Any] = {}
        self._name_being_checked = ""
        self._namespace_copy: dict[str, Any] = {}  # for an isolated test
        self._compile = codeop.Compile()  # remembers `from __future__` imports
        self.namespace = self._create_namespace()
        exec(self.prelude, self.namespace)

    def run_cell(
        self,
        source: str,
        options: CellOptions = DEFAULT_CELL_OPTIONS,
        on_check: CheckHandler | None = None,
    ) -> list[StatementError]:
        self.options, self._on_check, self._errors = options, on_check, []
        with self._enter_context():
            self._execute_cell(source)
        self._on_check = None
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # as Jupyter does after each cell
        return self._errors

    def call_function(
        self, name: str, cases: Cases, forbidden: Sequence[str] = ()
    ) -> list[Outcome]:
        answers = self._get_answers(name)
        if name not in answers:
            return [Outcome.from_exception(NotImplementedError())] * len(cases)
        with self._enter_context():
            return run_cases(answers[name], cases, forbidden)

    def get_value(self, name: str) -> Outcome:
        with self._enter_context():
            return run_cases(self._get_answers(name).get, [[name]])[0]

    def run_step(self, request: StepRequest) -> Outcome:
        if request.scope == "new_copy":
            self._namespace_copy = dict(self.namespace)
        namespace = self.namespace if request.scope == "notebook" else self._namespace_copy
        with self._enter_context():
            return run_step(namespace, request)

    @contextmanager
    def replace_helpers(
        self, name: str, helper_names: Sequence[str], on_call: HelperHandler, is_checked: bool
    ) -> Iterator[None]:
        self._name_being_checked = name if is_checked else ""
        answer = self._get_answers(name).get(name)
        # A kernel's session has a copy of the variables that its answer reads.
        is_defined_here = is_student_function(answer)
        namespace = getattr(answer, "__globals__", {}) if is_defined_here else self.namespace
        try:
            with install_proxies(namespace, helper_names, on_call):
                yield
        finally:
            self._name_being_checked = ""

    def answer_helper_call(self, name: str, request: str) -> str:
        if name not in self.namespace:
            return UNSUPPORTED_CALL
        with self._enter_context():
            return answer_request(self.namespace[name], request)

    def search_repair(self, name: str, cases: Cases, request: Any) -> Any:
        answers = self._last_checked if name in self._last_checked else self.namespace
        with self._enter_context():
            return search_repair(answers, name, cases, request) if name in answers else None

    def close(self) -> None:
        """The namespace stays valid, because the caller may hold functions from it."""

    def record_error(self, index: int, error: BaseException) -> bool:
        """Record the exception of the statement at `index`, and return whether it ends the cell."""
        if isinstance(error, SyntaxError):
            line = (error.text or "").strip()[:200]
            outcome = Outcome(error="SyntaxError", message=error.msg, line=line)
        else:
            outcome = Outcome.from_exception(error, find_student_line(error))
        ends_cell = (
            not isinstance(error, ENVIRONMENT_ERRORS) or outcome.error in self.options.saved_errors
        )
        self._errors.append(StatementError(index, outcome, ends_cell))
        return ends_cell

    def visit(self, cell: ast.Module) -> ast.Module:
        """Transform a cell before it runs. IPython requires this method name.

        Calls of `check` are rewritten as in a notebook's kernel. A statement that only displays
        one of the course's figures evaluates its arguments and draws nothing.
        """
        figures_name = str(getattr(self.namespace.get("figures"), "__name__", ""))
        for statement in cell.body:
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name("figures"))) as call):
                    if figures_name.startswith("lecturelib.figures."):
                        call.func = ast.parse("lambda *args, **keywords: None", mode="eval").body
        is_item = self.options.watched_names.__contains__
        return ArgumentQuoter(self.namespace, [self.importer.check], is_item).visit_Module(cell)

    def _get_answers(self, name: str) -> dict[str, Any]:
        return self._last_checked if name == self._name_being_checked else self.namespace

    def _handle_check(self, *arguments: Any, **answers: Any) -> None:
        """The notebook's `check`, which reports each watched answer to the handler."""
        if self._on_check is None or self._name_being_checked:
            return
        watched_names = self.options.watched_names
        for name in watched_names:
            variable = self.namespace.get(name)
            for argument in arguments:
                if isinstance(argument, str) and argument not in watched_names:  # a quoted alias
                    argument = self.namespace.get(argument)
                if isinstance(argument, str) and argument == name and name in self.namespace:
                    answers[name] = variable
                elif callable(argument) and argument is variable:
                    answers[name] = argument
            if name in answers and self._check_counts[name] < MAX_CHECK_COUNT:
                self._check_counts[name] += 1
                self._last_checked[name], self._name_being_checked = answers[name], name
                try:
                    self._on_check(name, answers[name] is variable)
                finally:
                    self._name_being_checked = ""

    @contextmanager
    def _enter_context(self) -> Iterator[None]:
        self.output = OutputBuffer(self.limits)
        directory = chdir(self.working_directory) if self.working_directory else nullcontext()
        with directory, redirect_stdout(self.output), redirect_stderr(self.output):
            yield

    def _create_namespace(self) -> dict[str, Any]:
        overrides: dict[str, Any] = {
            "__import__": self._import_module,
            "input": _raise_end_of_input,
        }
        overrides |= dict.fromkeys(["display", "get_ipython"], NullObject())
        return {"__name__": "__main__", "__builtins__": vars(builtins) | overrides}

    def _import_module(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        """Provide the stubs to this namespace only; the process keeps the real modules."""
        if arguments[2:] and arguments[2] and (spec := self.importer.find_spec(name)):
            self.importer.exec_module(module := module_from_spec(spec))
            return module
        return __import__(name, *arguments, **keywords)

    def _execute_cell(self, source: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            try:
                source, cell = parse_python(source)
            except SyntaxError as error:
                self.record_error(0, error)
                return
            filename = register_source(source)
            for index, statement in enumerate(self.visit(cell).body):
                module: Any = ast.Module([statement], [])
                try:
                    if index not in self.options.skipped_statements:
                        exec(self._compile(module, filename, "exec"), self.namespace)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    if self.record_error(index, error):
                        return


class InProcessBackend(Backend):
    def open_session(
        self,
        limits: Limits,
        support_files: SupportFiles | None = None,
        modules: Collection[str] = (),
    ) -> InProcessSession:
        return InProcessSession(limits, support_files.directory if support_files else None)


def register_source(source: str) -> str:
    """Return a filename under which tracebacks and `inspect` find the lines of `source`."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    return filename


def _raise_end_of_input(prompt: str = "") -> str:
    raise EOFError("there is no keyboard input")
