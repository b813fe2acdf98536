"""What a notebook imports besides the library: checks, hints, experiments and practice."""

import gc
import sys
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import exercises
from .._utils.fit_warnings import FitWarning
from .._utils.formatting import show as show
from ..checking import handout
from ..checking.items import Item
from ..checking.items.student_id import create_rng as create_rng
from ..checking.verdict import STATUS_COLORS, Note
from ..errors import LecturelibError
from ..execution.check_calls import ArgumentQuoter
from .checker import NotebookChecker
from .experiment import run_experiment
from .ipython import display, get_shell
from .plots import display_figure

if TYPE_CHECKING:  # A student's kernel does not load the authoring code.
    from .drafts import Draft


def check(*exercises: Any, **questions: Any) -> None:
    """Check an exercise, check(cost), or a concept question, check(name=name)."""
    with _checker.suppress_tracebacks():
        _checker.check(*exercises, **questions)


def hint(*exercise: Any, **question: Any) -> None:
    """Show the next hint for an exercise or a question: hint(cost)."""
    with _checker.suppress_tracebacks():
        _checker.hint(*exercise, **question)


def progress(notebook: Any = None, *_: Any, **__: Any) -> None:
    """Show your points in this notebook, and list the written answers that are still blank."""
    with _checker.suppress_tracebacks():
        _checker.progress(notebook)


def put_to_work(experiment: Callable[..., Any]) -> None:
    """Run the decorated function immediately, with your answers as its arguments.

    Each parameter names an exercise. Until you have written one, the course's version is used.
    If yours is wrong, you see its result beside the correct one.
    """
    with _checker.suppress_tracebacks():
        run_experiment(_checker, experiment)


def practice(*lessons: str | int) -> None:
    """Solve generated problems: practice(3), or practice() for the lessons you have started."""
    from .practice_widget import display_practice

    display_practice(lessons)


def load_checks(assignment: str, checks: str = "") -> None:
    """Use an assignment's checks: `checks`, the checks file, or in a source its own catalog."""
    if checks:
        _checker.handout = handout.unpack_checks(checks, exercises.pick)
        return
    from .drafts import is_source_directory

    checks_path = Path(assignment + handout.SUFFIX)
    if not checks_path.exists() and is_source_directory(assignment, _checker.namespace):
        _get_draft().name = assignment
    else:
        _checker.handout = handout.load_checks_file(checks_path, exercises.pick)


@cache
def _get_draft() -> "Draft":
    from .drafts import Draft

    return Draft(_checker, get_shell())


def _display_repair_suggestion(item: Item) -> None:
    """The search takes about a second, so it runs after the verdict is displayed."""
    from ..execution.repair_suggestions import find_repair_in_history

    history = _checker.namespace.get("In")  # IPython's list of the cells run so far
    if history and (suggestion := find_repair_in_history(item, history)):
        display(Note(f"{item.name}: a closer look", suggestion, color=STATUS_COLORS["recorded"]))


def _show_error_message(shell: Any, error_type: type, error: Any, traceback: Any, **_: Any) -> None:
    """The cell still fails, but IPython shows the message in place of the traceback."""
    error._render_traceback_ = lambda: [str(error)]
    shell.showtraceback((error_type, error, traceback))


def _install_hooks() -> NotebookChecker:
    """Create the checker, and make every change to global state that importing this causes."""
    show_default_warning = warnings.showwarning

    def show_warning(message: Any, category: type[Warning], *args: Any, **kwargs: Any) -> None:
        if issubclass(category, FitWarning):  # part of the lesson, so it has no file path
            print(f"Warning: {message}")
        else:
            show_default_warning(message, category, *args, **kwargs)

    warnings.showwarning = show_warning
    warnings.simplefilter("always", FitWarning)

    shell = get_shell()
    namespace = shell.user_ns if shell else vars(sys.modules["__main__"])
    checker = NotebookChecker(
        exercises.list_lessons, namespace, display, _display_repair_suggestion
    )
    if shell:
        shell.events.register("pre_run_cell", checker.tracker.on_cell_start)
        shell.events.register("post_run_cell", checker.tracker.on_cell_end)
        quoter = ArgumentQuoter(namespace, [check, hint, progress], checker.is_item)
        shell.ast_transformers.append(quoter)
        shell.set_custom_exc((LecturelibError,), _show_error_message)
        formatter = shell.display_formatter.ipython_display_formatter
        formatter.for_type_by_name("matplotlib.figure", "Figure", display_figure)
        gc.freeze()  # The libraries are loaded, and each full collection would traverse them.
    return checker


_checker = _install_hooks()
