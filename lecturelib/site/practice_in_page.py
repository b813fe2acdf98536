"""Practice as a web page calls it, under Pyodide."""

import json
from collections.abc import Collection

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..errors import LecturelibError
from ..practice.controller import PracticeController
from ..practice.history import PracticeHistory
from ..practice.session import PracticeSession

# math-core has no WebAssembly wheel, so the page converts the elements of class `math` to MathML.
_parser = MarkdownIt("commonmark", {"html": False}).enable("table")
_parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)


class PagePractice:
    """The page stores the history. It sends the log with each request and gets the new lines."""

    def __init__(self, course_lessons: Collection[str] | None = None) -> None:
        self.course_lessons = course_lessons
        self.history = PracticeHistory()
        self.controller: PracticeController | None = None
        self.started_lessons: list[str] = []

    def handle_message(self, message_json: str) -> str:
        message = json.loads(message_json)
        self.history.text, self.started_lessons = message["history"], message["startedLessons"]
        warning = ""
        if self.controller is None:
            try:
                self.controller = self._create_controller(message["lessons"])
            except LecturelibError as error:  # The URL names a lesson that has no problems.
                self.controller, warning = self._create_controller([]), str(error)
        reply = self.controller.handle_request(message["request"])
        new_lines = self.history.text.removeprefix(message["history"])
        return json.dumps(reply | {"warning": warning, "newHistoryLines": new_lines})

    def _create_controller(self, lessons: list[str]) -> PracticeController:
        session = PracticeSession(
            self.history, lessons, lambda: self.started_lessons, course_lessons=self.course_lessons
        )
        return PracticeController(session, _parser.render)
