"""Apply the requests of view.js to a session, and return the JSON that it displays."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from ..checking.verdict import Verdict
from ..problems import ChoiceAnswer
from .session import PracticeSession, describe_lessons


class PracticeController:
    """`render_markdown` converts a prompt or a solution to HTML."""

    def __init__(self, session: PracticeSession, render_markdown: Callable[[str], str]) -> None:
        self.session, self.render_markdown = session, render_markdown

    @property
    def problem_id(self) -> str:
        return f"{self.session.problem.name} {self.session.problem.seed}"

    def handle_request(self, request: dict[str, Any]) -> dict[str, Any]:
        """A reply always has the current problem, because a widget can have several views."""
        session, reply = self.session, {}
        match request:
            case {"action": "select", "lessons": lessons}:
                session.select_lessons(lessons)
            case {"problemId": problem_id} if problem_id != self.problem_id:
                pass
            case {"action": "next"}:
                session.load_next_problem()
            case {"action": "check", "texts": texts}:
                reply = self._serialize_verdict(session.check_answer(texts))
            case {"action": "reveal"}:
                answer = f"**Answer**\n\n```\n{session.problem.answer.text}\n```"
                reply = {"solution": self._render_text(f"{session.reveal_solution()}\n\n{answer}")}
        summary = f"Problems from {describe_lessons(session.lessons)}."
        if session.result_count:
            summary += f" {session.correct_count} of {session.result_count} correct at first try."
        return reply | {
            "problem": self._serialize_problem(),
            "mastery": list(map(asdict, session.compute_mastery())),
            "availableLessons": session.available_lessons,
            "selectedLessons": [] if session.is_default_selection else session.lessons,
            "summary": summary,
            "warning": session.history.warning,
        }

    def _serialize_problem(self) -> dict[str, Any]:
        problem = self.session.problem
        answer = problem.answer
        options = answer.options_by_letter if isinstance(answer, ChoiceAnswer) else {}
        return {
            "id": self.problem_id,
            "title": f"Lesson {problem.lesson}: {problem.topic}",
            "prompt": self._render_text(problem.statement if options else problem.prompt),
            "plot": problem.plot and {"svg": problem.plot.svg, "altText": problem.plot.alt_text},
            "options": [[letter, self._render_text(option)] for letter, option in options.items()],
            "labels": list(answer.labels),
            "isMultiline": getattr(answer, "is_multiline", False),
        }

    def _serialize_verdict(self, verdict: Verdict) -> dict[str, Any]:
        """A note leaves its `latex_lines` to MathJax, which does not run in the panel."""
        note = replace(verdict.to_note(), title=describe_status(verdict), latex_lines=())
        markdown = "\n\n".join(rf"$\displaystyle {line}$" for line in verdict.latex_lines)
        formulas = f'<div class="prose">{self._render_text(markdown)}</div>' if markdown else ""
        return {"verdict": note._repr_html_() + formulas, "isCorrect": verdict.status == "passed"}

    def _render_text(self, markdown: str) -> str:
        return str(self.render_markdown(markdown))


def describe_status(verdict: Verdict) -> str:
    titles = {"passed": "Correct", "failed": "Not right yet"}
    return titles.get(verdict.status, "Not checked")
