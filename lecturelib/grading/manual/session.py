"""One marker's session on a database: navigation, decisions and undo."""

import math
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import LecturelibError
from ..migrations import open_database
from ..names import normalize_name
from ..scoring.manual_grades import ManualGrade, create_grade_value, validate_length
from ..scoring.snapshot import GradeSnapshot
from ..storage.database import DATABASE_FILENAME
from ..storage.decisions import Decision, DecisionKey, Kind, Value, create_undo
from ..storage.digests import hash_texts
from ..storage.directory import lock_directory, remove_generated_files
from .groups import AnswerGroups, MarkingQuestion, StudentAnswer

SQLITE_CHANGE_COUNTER_END = 28  # the offset in the file's header


@dataclass
class ViewState:
    """What one page shows. The server does not keep it, so any number of pages can be open."""

    question: str = ""
    answers: list[str] = field(default_factory=list)  # the ids of StudentAnswers
    version: str = ""  # of the answers and decisions that were shown


class GradingSession:
    """Each public action takes the page's state and returns its next state."""

    def __init__(self, path: Path, author: str) -> None:
        """`path` is a marks directory or a share."""
        self.directory = path if path.is_dir() else None
        self.path, self.author = path / DATABASE_FILENAME if self.directory else path, author
        self._file_version: object = None

    @contextmanager
    def open_request(self, is_write: bool = False) -> Iterator[None]:
        """Between requests, other commands are free to change the database."""
        with ExitStack() as cleanup:
            if is_write and self.directory:
                cleanup.enter_context(lock_directory(self.directory))
            cached_version, self._file_version = self._file_version, None
            file_version = self._read_file_version()
            database = cleanup.enter_context(closing(open_database(sqlite3.connect(self.path))))
            if cached_version != file_version:
                self.snapshot = GradeSnapshot(database)
                self.groups = AnswerGroups(self.snapshot)
            self.snapshot.database = database
            yield
            is_locked = is_write and self.directory
            self._file_version = self._read_file_version() if is_locked else file_version

    def find_answers(self, state: ViewState) -> tuple[MarkingQuestion, list[StudentAnswer]]:
        """The answers that `state` names or, if there are none, the first ungraded group."""
        questions = self.groups.questions
        if not questions:
            raise LecturelibError("There is nothing to mark: no written answer and no wrong one.")
        question = questions.get(state.question) or next(iter(questions.values()))
        groups, ids = self.groups.get_groups(question), set(state.answers)
        answers = [answer for group in groups for answer in group if answer.id in ids]
        return question, answers or next((g for g in groups if not g[0].is_graded), groups[0])

    def get_version(self, question: MarkingQuestion, answers: list[StudentAnswer]) -> str:
        grades = [answer.item.manual for answer in answers]
        rubric = self.snapshot.decisions.get_by_basis(DecisionKey(Kind.RUBRIC_ITEM, "", *question))
        decisions = [*(grade.decisions for grade in grades), *rubric.values()]
        contexts = repr([grade.context for grade in grades])
        return hash_texts(contexts, *(decision.id for group in decisions for decision in group))

    def move_to(self, state: ViewState, target: str) -> ViewState:
        """`target` is next, previous, ungraded, held, next_question, group (the whole) or same."""
        question, answers = self.find_answers(state)
        if target == "next_question":
            ids = list(self.groups.questions)
            return self.move_to(ViewState(ids[(ids.index(question.id) + 1) % len(ids)]), "group")
        if target == "held":
            return self._find_next(state, lambda a: a.item.status == "held", "No mark is held.")
        groups = self.groups.get_groups(question)
        index = next(index for index, group in enumerate(groups) if answers[0] in group)
        following_groups = groups[index + 1 :] + groups[: index + 1]
        selected_group = {
            "next": following_groups[0],
            "previous": groups[index - 1],
            "ungraded": next((g for g in following_groups if not g[0].is_graded), groups[index]),
            "group": groups[index],
            "same": answers,
        }[target]
        return ViewState(question.id, [answer.id for answer in selected_group])

    def find_student(self, state: ViewState, text: str) -> ViewState:
        """The next answer of a student whose name, login or id is or contains `text`."""
        snapshot, query = self.snapshot, normalize_name(text)
        ids = snapshot.identities.find_students(text.strip())
        attempts = {attempt for id in ids for attempt in snapshot.find_attempts(id)} or {
            attempt for attempt in snapshot.attempts if query in normalize_name(attempt.label)
        }
        if not attempts or not query:
            raise LecturelibError(f"No student's name contains {text!r}.")
        message = f"{text!r} has no written or wrong answer. Use `lecturelib decide --points`."
        return self._find_next(state, lambda answer: answer.attempt in attempts, message, True)

    def set_points(self, state: ViewState, points: float | None) -> ViewState:
        return self._grade_answers(
            state, lambda g: create_grade_value(g.context, points, g.comment)
        )

    def toggle_rubric_item(self, state: ViewState, item_id: str) -> ViewState:
        def create_value(grade: ManualGrade) -> Value:
            return create_grade_value(
                grade.context, None, grade.comment, [*{*grade.rubric} ^ {item_id}]
            )

        return self._grade_answers(state, create_value)

    def confirm_grade(self, state: ViewState) -> ViewState:
        return self._grade_answers(state, lambda g: g.create_confirmed_value(g.context, g.comment))

    def set_comment(self, state: ViewState, comment: str) -> ViewState:
        action_id = secrets.token_hex(4)
        grades = [answer.item.manual for answer in self._require_unchanged(state)[1]]
        self._save_decisions(
            [g.create_commented_decision(comment, self.author, action_id) for g in grades]
        )
        return state

    def set_rubric_item(
        self, state: ViewState, item_id: str, text: str, points: float
    ) -> ViewState:
        """An empty `item_id` adds an item. An empty `text` removes it, also from the grades."""
        question, _ = self._require_unchanged(state)
        validate_length("rubric item", text := text.strip())
        if not math.isfinite(points) or not (item_id or text):
            raise LecturelibError("A rubric item needs some words and a number of points.")
        key = DecisionKey(Kind.RUBRIC_ITEM, "", *question, item_id or secrets.token_hex(4))
        index, action_id = self.snapshot.decisions, secrets.token_hex(4)
        value = {"text": text, "points": points} if text else {}
        decisions = [index.create(key, value, self.author, action_id)]
        for grade_key in [] if text else index.list_keys(Kind.GRADE):
            for old_decision in index.get_current(grade_key):
                if old_decision.value and item_id in old_decision.value["rubric"]:
                    value = old_decision.value | {
                        "rubric": [i for i in old_decision.value["rubric"] if i != item_id]
                    }
                    decisions.append(
                        Decision(
                            old_decision.key, value, self.author, (old_decision.id,), action_id
                        )
                    )
        self._save_decisions(decisions)
        return state

    def undo_action(self, state: ViewState) -> ViewState:
        """Undo this marker's last action, and return to the answers that it was taken on."""
        history = self.snapshot.database.list_decisions()
        self._save_decisions(
            decisions := create_undo(history, self.snapshot.decisions, self.author)
        )
        first_key = decisions[0].key
        if first_key.kind == Kind.RUBRIC_ITEM:
            return replace(
                state, question=MarkingQuestion(first_key.notebook, first_key.question).id
            )
        attempts = (a for d in decisions for a in self.snapshot.find_attempts(d.key.student_id))
        return ViewState(
            MarkingQuestion(first_key.notebook, first_key.question).id,
            [a.student_id for a in attempts],
        )

    def _find_next(
        self,
        state: ViewState,
        is_match: Callable[[StudentAnswer], bool],
        error: str,
        is_one_answer: bool = False,
    ) -> ViewState:
        """Search the current question, from after the current answer, and then the others."""
        current_question, shown_answers = self.find_answers(state)
        questions = list(self.groups.questions.values())
        start = questions.index(current_question)
        for question in questions[start:] + questions[:start]:
            matches = [
                selected_answers
                for group in self.groups.get_groups(question)
                for selected_answers in (
                    [[answer] for answer in group] if is_one_answer else [group]
                )
                if is_match(selected_answers[0])
            ]
            index = next((i + 1 for i, group in enumerate(matches) if group == shown_answers), 0)
            if matches and (is_one_answer or index < len(matches)):
                return ViewState(question.id, [a.id for a in matches[index % len(matches)]])
        if not is_match(shown_answers[0]):
            raise LecturelibError(error)
        return self._find_first(current_question, is_match)

    def _find_first(
        self, question: MarkingQuestion, is_match: Callable[[StudentAnswer], bool]
    ) -> ViewState:
        group = next(group for group in self.groups.get_groups(question) if is_match(group[0]))
        return ViewState(question.id, [answer.id for answer in group])

    def _require_unchanged(self, state: ViewState) -> tuple[MarkingQuestion, list[StudentAnswer]]:
        question, answers = self.find_answers(state)
        if state.version != self.get_version(question, answers):
            raise LecturelibError(
                "This was changed elsewhere, so nothing was saved. Look again, then repeat it."
            )
        return question, answers

    def _grade_answers(
        self, state: ViewState, create_value: Callable[[ManualGrade], Value]
    ) -> ViewState:
        action_id = secrets.token_hex(4)
        grades = [answer.item.manual for answer in self._require_unchanged(state)[1]]
        self._save_decisions(
            [g.create_decision(create_value(g), self.author, action_id) for g in grades]
        )
        return state

    def _save_decisions(self, decisions: list[Decision]) -> None:
        if self.directory:
            remove_generated_files(self.directory, self.snapshot.database)
        self.snapshot.add_decisions(decisions)
        self.snapshot.database.commit()
        self.groups.invalidate(
            MarkingQuestion(decisions[0].key.notebook, decisions[0].key.question)
        )

    def _read_file_version(self) -> object:
        with self.path.open("rb") as file:
            return file.read(SQLITE_CHANGE_COUNTER_END), self.path.stat().st_mtime_ns
