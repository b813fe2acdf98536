"""Run a lesson's experiment once, on copies of the notebook's variables, and capture its output."""

import base64
import copy
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from html import escape
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from ..checking.outcomes import find_student_line
from ..execution.limits import Limits
from .ipython import display
from .limiter import LimitExceededError, enforce_limits
from .preloading import preload_imports
from .static_analysis import find_global_names


@dataclass
class ExperimentOutput:
    stdout: str = ""
    rich_outputs: list[Any] = field(default_factory=list)
    error_message: str = ""  # why the run did not finish

    @property
    def text(self) -> str:
        descriptions = (output.data.get("text/plain") for output in self.rich_outputs)
        return "\n".join(filter(None, [self.stdout.rstrip(), *descriptions, self.error_message]))

    @property
    def html(self) -> str:
        text = "\n".join(filter(None, [self.stdout.rstrip(), self.error_message]))
        style = "margin:6px 0;background:none;white-space:pre-wrap;word-break:normal"
        figures = "".join(_render_bundle(output.data) for output in self.rich_outputs)
        return f'<pre style="{style}">{escape(text)}</pre>{figures}'

    def display(self) -> None:
        print(self.stdout, end="")
        for output in self.rich_outputs:
            output.display()


def run_trusted(experiment: Any, answers: dict[str, Any]) -> ExperimentOutput:
    """Run with reference solutions. An exception is then the cell's own, and propagates."""
    with _capture_experiment() as output:
        _call_experiment(experiment, answers)
    return output


def run_untrusted(experiment: Any, answers: dict[str, Any], limits: Limits) -> ExperimentOutput:
    """Run with a student's answers, within `limits`. An exception becomes `error_message`."""
    preload_imports(experiment)
    with _capture_experiment() as output:
        try:
            with enforce_limits(limits):
                _call_experiment(experiment, answers)
        except LimitExceededError as error:
            output.error_message = f"The run was stopped: {error}"
        except (Exception, SystemExit) as error:
            location = f" at the line `{line}`" if (line := find_student_line(error)) else ""
            description = f"{type(error).__name__}: {error!s:.400}"
            output.error_message = f"The run ended{location} with {description}"
    return output


def _call_experiment(experiment: FunctionType, answers: dict[str, Any]) -> None:
    existing_figures = _get_open_figures()
    try:
        with np.errstate(all="ignore"):
            result = _isolate_globals(experiment)(**answers)
        for figure in _get_open_figures():
            if figure not in existing_figures and figure is not result:
                display(figure)
        if result is not None:
            display(result)
    finally:
        for figure in _get_open_figures():
            if figure not in existing_figures:
                sys.modules["matplotlib.pyplot"].close(figure)


def _get_open_figures() -> list[Any]:
    plt = sys.modules.get("matplotlib.pyplot")
    return [plt.figure(number) for number in plt.get_fignums()] if plt else []


def _isolate_globals(function: FunctionType) -> Callable[..., Any]:
    """A copy of `function` that reads deep copies of the notebook's variables."""
    namespace = dict(function.__globals__)
    for name in find_global_names(function.__code__) & namespace.keys():
        if not isinstance(namespace[name], ModuleType):
            with suppress(TypeError):  # such as an open file
                namespace[name] = copy.deepcopy(namespace[name])
    return FunctionType(
        function.__code__, namespace, None, function.__defaults__, function.__closure__
    )


@contextmanager
def _capture_experiment() -> Iterator[ExperimentOutput]:
    output, stdout = ExperimentOutput(), io.StringIO()
    with (
        capture_output(stdout=False, stderr=False) as captured,
        redirect_stdout(stdout),
        redirect_stderr(io.StringIO()),  # warnings contain paths, and a wrong answer causes many
    ):
        yield output
    output.stdout, output.rich_outputs = stdout.getvalue(), captured.outputs


def _render_bundle(bundle: dict[str, Any]) -> str:
    text = escape(bundle.get("text/plain", ""))
    if png := bundle.get("image/png"):
        encoded_png = png if isinstance(png, str) else base64.b64encode(png).decode()
        return (
            f'<img src="data:image/png;base64,{encoded_png}" alt="{text}" style="max-width:100%">'
        )
    return f'<div style="white-space:pre-wrap">{text}</div>'
