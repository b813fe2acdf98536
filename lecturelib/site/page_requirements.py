"""Find the cells that a lesson's page can run, and say what it cannot check or run."""

from collections.abc import Collection, Mapping, Sequence

from ..authoring.source import Source
from ..checking import Exercise
from ..checking.verdict import format_names
from ..execution.dependencies import DependencyGraph
from ..execution.statements import parse_cell
from .in_page import find_input_names
from .package_probe import ProbeInput
from .packages import PACKAGE_BY_MODULE

PLOT_PLACEHOLDER = "# Your plot here."


def create_probe_input(source: Source) -> ProbeInput:
    code_cells = [cell for cell in source.cells if cell.kind == "code"]
    index_by_exercise = {
        cell.answers.name: index
        for index, cell in enumerate(code_cells)
        if isinstance(cell.answers, Exercise)
    }
    return source.lesson.name, source.get_code(), index_by_exercise


def find_runnable_cells(cells: Sequence[str]) -> dict[str, set[str]]:
    """Map the source of each plot task and experiment to the optional modules that it imports.

    A cell that depends on `figures` is omitted, because those figures are Jupyter widgets.
    """
    modules_by_cell = {}
    for index, source in enumerate(cells):
        if PLOT_PLACEHOLDER in source or "@put_to_work" in source:
            graph = DependencyGraph(cells[:index], ())
            names = find_input_names(source) | ({"plt"} if PLOT_PLACEHOLDER in source else set())
            paths = {path for name in names for path in graph.find_modules(name)}
            paths.update(*(statement.imported_modules for statement in parse_cell(source) or ()))
            if "lecturelib.figures" not in paths:
                modules = {path.partition(".")[0] for path in paths}
                modules_by_cell[source] = modules & PACKAGE_BY_MODULE.keys()
    return modules_by_cell


def describe_limitations(
    source: Source, module_by_exercise: Mapping[str, str], unavailable_modules: Collection[str]
) -> list[str]:
    """Return the sentences for the top of the page, in which `backticks` mark code."""

    def format_packages(modules: Collection[str]) -> str:
        return format_names(sorted({PACKAGE_BY_MODULE.get(module, module) for module in modules}))

    items, sentences = source.lesson.items, []
    if missing_modules := {
        name: module_by_exercise[name] for name in items if name in module_by_exercise
    }:
        sentences.append(
            f"This site lacks {format_packages(missing_modules.values())}, so "
            f"{format_names(missing_modules)} can be typed here but checked only in the notebook."
        )
    cell_modules = set[str]().union(*find_runnable_cells(source.get_code(is_worked=False)).values())
    if modules := cell_modules.intersection(unavailable_modules):
        sentences.append(
            f"Plots and experiments that need {format_packages(modules)} run only in the notebook."
        )
    if names := [name for name, item in items.items() if getattr(item, "no_overflow", False)]:
        sentences.append(
            f"A browser does not report overflow, so only the notebook can pass "
            f"{format_names(names)}. This page still finds wrong values."
        )
    return sentences
