"""Load an assignment's directory for verifying, handing out or grading."""

import builtins
import json
import os
import runpy
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checking import Lesson
from ..checking.items.suite import Suite
from ..checking.lesson_options import LATEST_VERSION
from ..errors import LecturelibError
from ..execution.backends.in_process import InProcessSession
from ..execution.cell_selection import select_cells
from ..execution.limits import Limits
from ..execution.notebooks import Notebook
from ..execution.support_files import SupportFiles
from .file_references import (
    CATALOG_FILENAME,
    find_referenced_files,
    is_shareable,
    list_imported_modules,
    list_written_files,
)
from .solution_cells import select_solution_cells
from .source import Source
from .source_cells import SourceCell, read_source_cells
from .suite_cells import TEST_HEADER
from .tracebacks import format_error, locate_error


@dataclass
class Assignment:
    """The source is NAME.ipynb or NAME.py. Its private cells, or exercises.py, list the items."""

    directory: Path
    lesson: Lesson
    source: Source

    @classmethod
    def load(cls, directory: Path) -> "Assignment":
        if (catalog_path := directory / CATALOG_FILENAME).is_file():
            lesson = load_catalog(catalog_path)
            cells = read_source_cells(path := find_named_source(directory, lesson.name))
        else:
            cells = read_source_cells(path := _find_notebook_source(directory))
            lesson = _run_private_cells(path, cells)
        apply_source_defaults(lesson, path)
        assignment = cls(directory, lesson, Source.parse(path.name, cells, lesson))
        for item in lesson.automatic_items:
            if item.needs_solution:
                solution, item.is_derived = assignment.load_answer(item.name), True
                try:
                    item.set_solution(solution)
                except (TypeError, ValueError) as error:  # such as a function that is not callable
                    location = assignment.locate_solution(item.name)
                    raise LecturelibError(f"{location}: {error}.") from None
        assignment._calibrate_suites()
        return assignment

    @property
    def source_path(self) -> Path:
        return self.directory / self.source.filename

    @cached_property
    def worked_edition(self) -> Notebook:
        return Notebook.parse(json.dumps(self.source.create_edition(True)).encode())

    @cached_property
    def handout_files(self) -> SupportFiles:
        """The files that students receive: those that the student edition refers to."""
        cells = self.source.cells
        markdown = [cell.student for cell in cells if cell.kind != "code"]
        code = self.source.get_code(is_worked=False)
        code += [cell.checks.visible_code for cell in cells if isinstance(cell.checks, Suite)]
        declared_paths = self._list_declared_files(self.lesson.options.files)
        files = find_referenced_files(
            self.source_path, code, markdown, declared_paths, self._written_files
        )
        private_paths = list(self._list_declared_files(self.lesson.options.grading_files))
        paths = [
            path
            for path in files.relative_paths
            if not any(map(Path(path).is_relative_to, private_paths))
        ]
        return SupportFiles(self.directory, paths)

    @cached_property
    def grading_files(self) -> SupportFiles:
        """The files beside a submission while it is graded, including those of hidden tests."""
        code = [item.test_code for item in self.lesson.automatic_items]
        names = [*self.handout_files.relative_paths, *self.lesson.options.grading_files]
        return find_referenced_files(self.source_path, code, [], names, self._written_files)

    def load_answer(self, name: str, is_worked: bool = True) -> Any:
        """Return the value of `name` at its check, in the worked or the student edition."""
        with _open_session(self._stored_files) as session:
            errors = [
                f"{error.outcome.error}: {error.outcome.message}"
                for code in select_solution_cells(self.source, name, is_worked)
                for error in session.run_cell(code)
            ]
        if name not in session.namespace:
            problem = errors[0] if errors else "it is not defined"
            raise LecturelibError(
                f"{self.locate_solution(name)}: the solution does not run: {problem}."
            )
        return session.namespace[name]

    def locate_solution(self, name: str) -> str:
        """Return the file and position of the item's solution, for error messages."""
        return f"{self.source.get_answer_cell(self.lesson.items[name]).location}, {name}"

    def describe_error(self, error: Exception) -> str:
        return _describe_error(error, self.directory)

    def read_files(self) -> dict[str, bytes]:
        """Return every file that grades depend on: sources, data, and files that they name."""
        paths = self._stored_files.relative_paths
        return {path: (self.directory / path).read_bytes() for path in paths}

    def list_imported_modules(self) -> set[str]:
        """Return the modules that the source, its catalog and its helper modules import."""
        sources = [cell.text for cell in self.source.original_cells if cell.is_code]
        sources += [item.test_code for item in self.lesson.automatic_items]
        sources += [
            content.decode("utf-8-sig", "replace")
            for path, content in self.read_files().items()
            if path.endswith(".py")
        ]
        return set().union(*map(list_imported_modules, sources))

    @cached_property
    def _written_files(self) -> set[str]:
        return list_written_files(self.source.get_code())

    @cached_property
    def _stored_files(self) -> SupportFiles:
        files = _find_stored_files(self.source_path, self.source.original_cells)
        paths = {*files.relative_paths, *self.grading_files.relative_paths}
        return SupportFiles(self.directory, sorted(paths))

    def _calibrate_suites(self) -> None:
        """Run the tests on the solution, which shows the assertions that cannot be split."""
        cells = [cell for cell in self.source.cells if cell.kind == "code"]
        if not (suites := [cell.checks for cell in cells if isinstance(cell.checks, Suite)]):
            return
        seed_code = self.lesson.options.seed_code
        sources = [*self.source.get_code(), seed_code, *(suite.test_code for suite in suites)]
        with _open_session(self._stored_files) as session:
            for index in select_cells(sources, range(len(cells)), ["check"]):
                if index < len(cells):
                    session.run_cell(seed_code)
                    session.run_cell(sources[index])
                    if isinstance(suite := cells[index].checks, Suite):
                        suite.evaluate_solution(session)

    def _list_declared_files(self, names: Sequence[str]) -> Iterator[str]:
        for name in names:
            if not (is_shareable(name, self.source_path) and (self.directory / name).exists()):
                raise LecturelibError(
                    f"The Lesson lists {name!r}, which is not a file or directory in "
                    f"{self.directory}, or is a source or an output."
                )
            yield name


def load_catalog(path: Path) -> Lesson:
    try:
        lesson = runpy.run_path(str(path)).get("lesson")
    except Exception as error:
        raise LecturelibError(_describe_error(error, path.parent)) from None
    if not isinstance(lesson, Lesson):
        raise LecturelibError(f'{path} must define lesson = Lesson("name").')
    return lesson


def find_named_source(directory: Path, name: str) -> Path:
    paths = [directory / f"{name}{suffix}" for suffix in (".py", ".ipynb")]
    if path := next(filter(Path.is_file, paths), None):
        return path
    raise LecturelibError(
        f"{paths[0]} is missing, and so is {paths[1].name}: the source is named after the Lesson."
    )


def apply_source_defaults(lesson: Lesson, source_path: Path) -> None:
    """Release 0.2.0 accepted no notebook as a source, so one has no earlier grades to keep."""
    if source_path.suffix == ".ipynb" and lesson.options.version is None:
        lesson.options.version = LATEST_VERSION


def _find_notebook_source(directory: Path) -> Path:
    if not directory.is_dir():
        problem = "is a file: give its directory" if directory.exists() else "does not exist"
        raise LecturelibError(f"{directory} is not an assignment: it {problem}.")
    paths = sorted(path for path in directory.glob("*.ipynb") if not path.name.startswith("."))
    named_paths = [path for path in paths if path.stem == directory.resolve().name]
    if len(named_paths or paths) == 1:
        return (named_paths or paths)[0]
    problem = f"it has no {CATALOG_FILENAME} and no notebook"
    if paths:
        problem = f"it has {len(paths)} notebooks, and none is {directory.resolve().name}.ipynb"
    raise LecturelibError(f"{directory} is not an assignment: {problem}.")


def _run_private_cells(path: Path, cells: list[SourceCell]) -> Lesson:
    """Run the private cells, and the cells that they may depend on, from top to bottom."""
    code_cells = [cell for cell in cells if cell.is_code and not TEST_HEADER.match(cell.text)]
    public_indexes = {index for index, cell in enumerate(code_cells) if not cell.is_private}
    if len(public_indexes) == len(code_cells):
        raise LecturelibError(
            f'{path} needs a cell that starts with ### PRIVATE and sets lesson = Lesson("'
            f'{path.stem}"). To convert a notebook of another tool, use `lecturelib import`.'
        )
    with _open_session(_find_stored_files(path, cells)) as session:
        namespace, session_builtins = session.namespace, session.namespace["__builtins__"]
        for index in select_cells([cell.text for cell in code_cells], public_indexes, ["lesson"]):
            cell = code_cells[index]
            if not cell.is_private:
                session.run_cell(cell.text)
                continue
            namespace["__builtins__"] = builtins  # A session would replace the course's catalog.
            try:
                with chdir(session.working_directory or "."):
                    exec(compile(cell.text, str(path.parent / cell.locate()), "exec"), namespace)
            except Exception as error:
                raise LecturelibError(_describe_error(error, path.parent)) from None
            namespace["__builtins__"] = session_builtins
            if isinstance(namespace.get("lesson"), Lesson):
                namespace["_lesson"] = namespace["lesson"]  # A later cell may reuse the name.
    lesson = namespace.get("_lesson")
    if not isinstance(lesson, Lesson) or lesson.name != path.stem:
        raise LecturelibError(f'A private cell of {path} must set lesson = Lesson("{path.stem}").')
    return lesson


def _find_stored_files(source_path: Path, cells: list[SourceCell]) -> SupportFiles:
    """The sources, and all that they refer to, including from solutions and private cells."""
    directory = source_path.parent
    code = b"".join(path.read_bytes() for path in directory.glob("*.py"))
    names = [
        path.name
        for path in directory.iterdir()
        if path.is_file() and (path.suffix == ".py" or os.fsencode(path.name) in code)
    ]
    referenced_paths = find_referenced_files(source_path, [c.text for c in cells if c.is_code], [])
    return SupportFiles.collect(
        directory, [source_path.name, *names, *referenced_paths.relative_paths]
    )


@contextmanager
def _open_session(files: SupportFiles) -> Iterator[InProcessSession]:
    """Run the instructor's cells in this process, in a temporary copy of `files`."""
    with ExitStack() as cleanup:
        if "MPLBACKEND" not in os.environ:
            os.environ["MPLBACKEND"] = "agg"  # plt.show() must not open a window.
            cleanup.callback(os.environ.pop, "MPLBACKEND")  # A kernel would show no plots.
        directory = cleanup.enter_context(tempfile.TemporaryDirectory())
        files.copy_to(Path(directory))
        cleanup.callback(_unload_modules, set(sys.modules), files.top_level_names, sys.path.copy())
        sys.path.insert(0, directory)
        yield InProcessSession(Limits(), Path(directory))


def _unload_modules(earlier_modules: set[str], filenames: list[str], sys_path: list[str]) -> None:
    """Another assignment may have a different helper module with the same name."""
    sys.path[:] = sys_path
    packages = {filename.removesuffix(".py") for filename in filenames}
    for name in sys.modules.keys() - earlier_modules:
        if name.partition(".")[0] in packages:
            del sys.modules[name]


def _describe_error(error: Exception, directory: Path) -> str:
    """Name the innermost line of the catalog or of a private cell that the traceback passes."""
    location = locate_error(
        error, lambda filename: Path(filename).parent == directory and not filename.startswith("<")
    )
    return format_error(error, location or str(directory))
