"""Interpret the markers of a source, and derive the cells of both editions."""

import ast
import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from textwrap import dedent, indent
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..checking import Lesson
from ..checking.handout import LOAD_CALL
from ..checking.items import Item
from ..checking.items.suite import Suite
from ..errors import LecturelibError
from ..execution.dependencies import DependencyGraph
from ..execution.editions import EDITION_COMMENT, compute_cell_id
from ..execution.statements import parse_cell, parse_python
from .leak_detection import find_unknown_markers
from .markers import (
    ANSWER_LABEL,
    BLANK_ANSWER,
    BLANK_CODE,
    CHECK_CALL,
    HIDDEN_TESTS,
    PLOT_LABEL,
    SOLUTION_PATTERN,
    STARTER_PATTERN,
)
from .slide_types import derive_slide_types
from .source_cells import KERNELSPEC, SourceCell, read_source_cells
from .suite_cells import (
    TEST_HEADER,
    add_suite_cell,
    assign_restored_names,
    create_context,
    format_suite,
    parse_suite_cell,
)

if TYPE_CHECKING:  # nbformat takes a second to import, and a regrade seldom needs it
    from nbformat import NotebookNode

ERROR_TAG = "raises-exception"  # Run All continues after an error in a cell with this tag.
DELETED_LINE = "\0"


@dataclass
class Cell:
    kind: str  # "code" or "markdown"
    worked: str  # its source in the worked edition
    student: str  # its source in the student edition
    answers: Item | None = None  # the item whose solution it contains
    checks: Item | None = None  # the item that it checks
    solution: str = ""
    original: SourceCell | None = None  # None for a generated cell
    allows_error: bool = False  # in the student edition, where it may use a blank answer

    @property
    def solved_names(self) -> set[str]:
        """The global names that a code cell with a solution binds."""
        statements = parse_cell(self.worked) if self.solution and self.kind == "code" else ()
        return {
            name
            for statement in statements or ()
            if statement.kind != "import"
            for name in statement.bound_names
        }

    @property
    def location(self) -> str:
        return self.original.locate() if self.original else ""


@dataclass
class Source:
    lesson: Lesson
    cells: list[Cell]
    filename: str = ""
    original_cells: list[SourceCell] = field(default_factory=list)  # includes the private cells
    leaks: list[str] = field(default_factory=list)  # messages; they prevent a handout only
    notes: list[str] = field(default_factory=list)  # messages about code that is not graded
    has_slides: bool = False  # if so, its editions have `slideshow` metadata

    @classmethod
    def read(cls, path: Path, lesson: Lesson) -> "Source":
        """Read a lesson of the course, in which every solution must belong to an item."""
        source = cls.parse(path.name, read_source_cells(path), lesson)
        if problems := source.leaks + source.notes:
            raise LecturelibError(problems[0])
        return replace(source, has_slides=True)

    @classmethod
    def parse(cls, filename: str, original_cells: list[SourceCell], lesson: Lesson) -> "Source":
        source = cls(lesson, [], filename, original_cells)
        for original in original_cells:
            try:
                if original.is_code and TEST_HEADER.match(original.text):
                    source._add_suite_cell(original)
                elif not original.is_private:
                    source._add_cell(original)
            except SyntaxError as error:
                raise LecturelibError(f"{original.locate(error.lineno)}: {error.msg}.") from None
            except LecturelibError as error:
                raise LecturelibError(f"{original.locate()}: {error}") from None
        for name in lesson.offered - {cell.answers.name for cell in source.cells if cell.answers}:
            lesson.items.pop(name, None)
        source._complete_suites()
        source.notes += source._describe_ungraded_solutions()
        source._validate_items()
        return source

    def get_answer_cell(self, item: Item) -> Cell:
        """For a suite, the last solution that it tests, or else the cell that checks it."""
        if not item.runs_in_namespace:
            return next(cell for cell in self.cells if cell.answers is item)
        index = next(index for index, cell in enumerate(self.cells) if cell.checks is item)
        names = set(item.answer_names)
        tested_cells = (cell for cell in self.cells[index::-1] if names & cell.solved_names)
        return next(tested_cells, self.cells[index])

    def get_code(self, is_worked: bool = True) -> list[str]:
        code_cells = (cell for cell in self.cells if cell.kind == "code")
        return [cell.worked if is_worked else cell.student for cell in code_cells]

    def get_prompt(self, item: Item) -> str:
        """The last Markdown cell before the item's answer."""
        return "".join(self._get_preceding_markdown(item)[-1:])

    def get_task(self, item: Item) -> str:
        """The Markdown from the last heading before the item's answer."""
        text = "\n\n".join(self._get_preceding_markdown(item))
        return text[max((match.start() for match in re.finditer(r"(?m)^#+ ", text)), default=0) :]

    def get_solution(self, item: Item) -> str:
        return self.get_answer_cell(item).solution

    def create_edition(self, is_worked: bool) -> "NotebookNode":
        """The notebook without outputs. The worked edition is also a valid nbgrader source."""
        from nbformat import v4

        constructors: dict[str, Callable[..., NotebookNode]] = {
            "notebook": v4.new_notebook,
            "code": v4.new_code_cell,
            "markdown": v4.new_markdown_cell,
        }
        notebook = constructors["notebook"](metadata={"kernelspec": KERNELSPEC})
        title_cell = next(
            (cell for cell in self.cells if cell.kind != "code" and not cell.answers), None
        )
        used_ids: set[str] = set()
        for cell in self.cells:
            text = cell.worked if is_worked else cell.student
            if cell is title_cell:
                text += EDITION_COMMENT.format(self.lesson.latest_edition)
            node = constructors[cell.kind](
                text, id=allocate_cell_id(_derive_cell_id(cell), used_ids)
            )
            _copy_metadata(cell, node, is_worked)
            if is_worked and (cell.answers or cell.checks or cell.solution):
                node.metadata.nbgrader = _create_nbgrader_metadata(cell, node.id)
            notebook.cells.append(node)
        if self.has_slides:
            for node, slide_type in zip(notebook.cells, derive_slide_types(self.cells)):
                node.metadata.slideshow = {"slide_type": slide_type}
        notebook.metadata.lecturelib = {
            "notebook": self.lesson.name,
            "edition": self.lesson.latest_edition,
            "fingerprint": compute_fingerprint(notebook),
        }
        return notebook

    def embed_checks(self, checks: str) -> "Source":
        """A copy for a handout: `load_checks` contains the packed `checks`, and cells may fail."""

        def embed_in_text(text: str) -> str:
            return LOAD_CALL.sub(rf'load_checks("\1", "{checks}")', text)

        cells, is_after_blank = [], False
        for cell in self.cells:
            is_after_blank |= cell.kind == "code" and bool(cell.solution)
            allows_error = is_after_blank and cell.kind == "code"
            cell = replace(
                cell, worked=embed_in_text(cell.worked), student=embed_in_text(cell.student)
            )
            cells.append(replace(cell, allows_error=allows_error))
        return replace(self, cells=cells)

    def _add_cell(self, original: SourceCell) -> None:
        cell = _parse_cell("code" if original.is_code else "markdown", original.text, self.lesson)
        self.cells.append(replace(cell, original=original))
        self.leaks += find_unknown_markers(original, cell.student)
        if HIDDEN_TESTS.search(original.text):
            self.notes.append(
                f"{original.locate()}: these hidden tests earn no points, because the cell does "
                "not start with ### TEST."
            )

    def _add_suite_cell(self, original: SourceCell) -> None:
        """Consecutive cells with one name become a listing of their tests, and one check."""
        cell = parse_suite_cell(original.text)
        self.leaks += find_unknown_markers(original, cell.case.visible_source)
        suite = self.cells[-1].checks if self.cells else None
        if isinstance(suite, Suite) and suite.name == cell.name:
            del self.cells[-2:]
        else:
            suite = self.lesson.add(Suite(cell.name))
        add_suite_cell(suite, cell)
        call = f"check({suite.name})"
        self.cells += [
            Cell("markdown", format_suite(suite, True), format_suite(suite, False)),
            Cell("code", call, call, checks=suite, original=original),
        ]

    def _complete_suites(self) -> None:
        """Give each suite the names that it tests, and list all items in the notebook's order."""
        if not (suites := [cell.checks for cell in self.cells if isinstance(cell.checks, Suite)]):
            return
        context = create_context(self.get_code(), [suite.test_code for suite in suites])
        solved_names, latest_names = set[str](), set[str]()
        for cell in self.cells:
            latest_names = cell.solved_names or latest_names
            solved_names |= latest_names
            if isinstance(suite := cell.checks, Suite):
                mentioned_names = solved_names & set(re.findall(r"\w+", suite.test_code))
                suite.tested_names = sorted(mentioned_names or latest_names)
                suite.context = replace(context, unsplit_sources=set())
        for item in filter(None, (cell.answers or cell.checks for cell in self.cells)):
            if item.name in self.lesson.items:
                self.lesson.items[item.name] = self.lesson.items.pop(item.name)
        assign_restored_names(suites)
        self._assign_helpers()

    def _assign_helpers(self) -> None:
        """Give each suite the earlier functions that follow-through may replace."""
        graph, owners = DependencyGraph(self.get_code(), ()), dict[str, str]()
        for item in self.lesson.automatic_items:
            if isinstance(item, Suite):
                used_names = graph.find_used_names(*item.answer_names) - set(item.answer_names)
                item.helper_items = {name: owners[name] for name in owners if name in used_names}
            for _, statement in graph.find_statements(*item.answer_names):
                if isinstance(statement.node, ast.FunctionDef):
                    for name in statement.bound_names.intersection(item.answer_names):
                        owners.setdefault(name, item.name)

    def _describe_ungraded_solutions(self) -> Iterator[str]:
        """A test may call a function indirectly, so any solution above a test counts as tested."""
        cells = takewhile(lambda cell: not isinstance(cell.checks, Suite), reversed(self.cells))
        for cell in reversed(list(cells)):
            if cell.solution and not cell.answers:
                yield (
                    f"{cell.location}: this solution defines none of the items listed for "
                    f"{self.lesson.name}, so it earns no points. List its function or variable, "
                    "test it, or, if a person marks it, start the cell with # Your answer (`name`):"
                )

    def _get_preceding_markdown(self, item: Item) -> list[str]:
        answer_cell = self.get_answer_cell(item)
        preceding_cells = takewhile(lambda cell: cell is not answer_cell, self.cells)
        # A generated cell lists the tests of another question.
        return [cell.student for cell in preceding_cells if cell.kind != "code" and cell.original]

    def _validate_items(self) -> None:
        for cell in self.cells:
            if cell.checks and cell.checks.name not in self.lesson.items:
                message = f"this checks {cell.checks.name!r}, an item that was deleted."
                raise LecturelibError(f"{cell.location}: {message}")
        for item in self.lesson.items.values():
            cells = [cell for cell in self.cells if item is cell.answers or item is cell.checks]
            location = cells[-1].location if cells else self.filename
            prefix = f"{location}: {item.name!r} needs exactly one cell"
            if sum(cell.answers is item for cell in cells) != 1 and not item.runs_in_namespace:
                raise LecturelibError("\n  ".join([f"{prefix} with its solution.", *self.notes]))
            if sum(cell.checks is item for cell in cells) != 1 and not item.is_manual:
                raise LecturelibError(f"{prefix} that only checks it.")


def compute_fingerprint(notebook: "NotebookNode") -> str:
    """A digest of the cells' sources: editing the notebook changes it, and running does not."""
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()[:16]


def _parse_cell(kind: str, text: str, lesson: Lesson) -> Cell:
    visible_text = HIDDEN_TESTS.sub("", text).rstrip() if HIDDEN_TESTS.search(text) else text
    blocks = SOLUTION_PATTERN.findall(text)
    if len(re.findall(r"(?i)#\s*(?:BEGIN|END)[ _]*SOLUTION", text)) != 2 * len(blocks):
        raise LecturelibError(
            "A solution must be between the exact lines ### BEGIN SOLUTION and "
            f"### END SOLUTION. See the cell that starts {text[:50]!r}."
        )
    if not blocks:
        call = CHECK_CALL.fullmatch(visible_text.strip()) if kind == "code" else None
        return Cell(kind, text, visible_text, checks=_get_item(lesson, call[1]) if call else None)
    solution = "\n".join(dedent(STARTER_PATTERN.split(body)[0]) for _, body in blocks).strip()
    if kind != "code":
        if not (label := ANSWER_LABEL.search(text)):
            raise LecturelibError("A written answer must start with **Your answer (`name`):**.")
        worked_source = SOLUTION_PATTERN.sub(
            r"<!-- BEGIN SOLUTION -->\n\n\2\n<!-- END SOLUTION -->", text
        )
        student = SOLUTION_PATTERN.sub(BLANK_ANSWER, visible_text)
        return Cell(kind, worked_source, student, _get_item(lesson, label[1]), solution=solution)

    defined_names = map(_get_defined_name, parse_python(text)[1].body)
    names = PLOT_LABEL.findall(text) or [
        name
        for name in defined_names
        if name in lesson.items and not lesson.items[name].runs_in_namespace
    ]
    item = _get_item(lesson, names[0]) if names else None
    stub_lines = item.stub_lines if item else [BLANK_CODE, "raise NotImplementedError"]
    student = SOLUTION_PATTERN.sub(lambda block: _format_stub(block, stub_lines), visible_text)
    student = re.sub(f"{DELETED_LINE}\n?", "", student)
    comment = f"{item.solution_comment if item else ''}\n".lstrip()
    worked_source = SOLUTION_PATTERN.sub(lambda block: comment + block[0], text, count=1)
    return Cell(kind, worked_source, student, item, solution=solution)


def _format_stub(block: re.Match[str], stub_lines: list[str]) -> str:
    """The block's starter code, which is written as comments, or else `stub_lines`."""
    _, *starter = STARTER_PATTERN.split(block[2], maxsplit=1)
    if not starter:
        return indent("\n".join(stub_lines), block[1])
    lines = starter[0].splitlines()
    if code_line := next((line for line in lines if re.match(r"\s*[^#\s]", line)), None):
        raise LecturelibError(
            f"Starter code must be commented out, but {code_line.strip()!r} follows ### STARTER."
        )
    return "\n".join(re.sub(r"# ?", "", line, count=1).rstrip() for line in lines) or DELETED_LINE


def _get_defined_name(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    return getattr(statement, "name", "")


def _get_item(lesson: Lesson, name: str) -> Item:
    if name not in lesson.items:
        raise LecturelibError(f"{name!r} is not among the exercises listed for {lesson.name}.")
    return lesson.items[name]


def _derive_cell_id(cell: Cell) -> str:
    """Derived from the student's text, so it survives other edits and reveals no solution."""
    if item := cell.answers or cell.checks:
        return f"{'answer' if cell.answers else 'check'}-{item.name}"[:60]
    return compute_cell_id(cell.student)


def allocate_cell_id(base_id: str, used_ids: set[str]) -> str:
    """Add `base_id` to `used_ids` and return it, with a numeric suffix if it was in use."""
    cell_id, suffix = base_id, 0
    while cell_id in used_ids:
        suffix += 1
        cell_id = f"{base_id}-{suffix}"
    used_ids.add(cell_id)
    return cell_id


def _copy_metadata(cell: Cell, node: "NotebookNode", is_worked: bool) -> None:
    """Copy the tags, and the attachments that `node` shows. One may be part of a solution."""
    original = cell.original or SourceCell("", "")
    tags = [
        *original.metadata.get("tags", []),
        *[ERROR_TAG] * (cell.allows_error and not is_worked),
    ]
    if tags:
        node.metadata.tags = list(dict.fromkeys(tags))
    text = unquote(node.source)
    if attachments := {
        name: bundle
        for name, bundle in original.attachments.items()
        if re.search(rf"attachment:{re.escape(name)}(?![\w.-])", text)
    }:
        node.attachments = attachments


def _create_nbgrader_metadata(cell: Cell, cell_id: str) -> dict[str, Any]:
    graded_item = cell.checks or (cell.answers if cell.answers and cell.answers.is_manual else None)
    return {
        "grade": graded_item is not None,
        "grade_id": cell_id,
        "locked": cell.checks is not None,
        **({"points": graded_item.points} if graded_item else {}),
        "schema_version": 3,
        "solution": bool(cell.answers or cell.solution),
        "task": False,
    }
