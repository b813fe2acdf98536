"""The widget that `practice` displays in a notebook."""

from collections.abc import Sequence
from functools import cached_property
from importlib.resources import files
from typing import Any

import anywidget

from ..drawing.widget import HIDE_DISCONNECTED_WIDGET_CSS, WIDGET_MIME_TYPE
from ..practice.controller import PracticeController
from ..practice.local_files import create_local_session
from ..practice.session import describe_lessons
from ..problems import list_generators
from ..rendering import get_stylesheet, render_markdown
from .ipython import display

VIEW_FILES = files("lecturelib.practice")


class PracticeWidget(anywidget.AnyWidget):
    """Replies to the requests of view.js.

    Messages go through the layout, as in `FigureWidget`. The session starts at the first request,
    so a run without a browser reads no history and generates no problem.
    """

    _esm = (VIEW_FILES / "view.js").read_text("utf-8")
    _css = (VIEW_FILES / "view.css").read_text("utf-8") + (
        f".lecturelib-practice {{ {get_stylesheet()} }}"
    )

    def __init__(self, lessons: list[str]) -> None:
        super().__init__()
        self.lessons = lessons
        self.layout.on_msg(self._handle_message)

    @cached_property
    def controller(self) -> PracticeController:
        return PracticeController(create_local_session(self.lessons), render_markdown)

    def _handle_message(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        try:
            reply = self.controller.handle_request(message["request"])
        except Exception as error:
            self.layout.send({"id": message["id"], "error": f"{type(error).__name__}: {error}"})
            raise
        self.layout.send({"id": message["id"], "reply": reply})


def display_practice(lessons: Sequence[str | int]) -> None:
    """Display a line of text that depends only on `lessons`, for nbval, and then the widget."""
    numbers = sorted({generator.lesson for generator in list_generators(lessons)})
    scope = describe_lessons(numbers) if numbers else "the lessons that you have started"
    text = f"Practice for {scope}. If no problem appears below, run this cell."
    html = f'<p class="lecturelib-still">{text}</p>{HIDE_DISCONNECTED_WIDGET_CSS}'
    display({"text/plain": text, "text/html": html}, raw=True)
    data, metadata = PracticeWidget(numbers)._repr_mimebundle_() or ({}, {})
    display({WIDGET_MIME_TYPE: data[WIDGET_MIME_TYPE]}, metadata=metadata, raw=True)
