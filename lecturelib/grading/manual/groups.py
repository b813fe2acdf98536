"""The answers that can be graded manually, by question, in groups that take one grade each."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..scoring.snapshot import GradeSnapshot, ItemScore
from ..storage.results import BLANK_GROUP, StoredAnswer
from ..submissions.attempts import SelectedAttempt


class MarkingQuestion(NamedTuple):
    notebook: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.notebook}/{self.name}"


class StudentAnswer(NamedTuple):
    attempt: SelectedAttempt
    item: ItemScore

    @property
    def id(self) -> str:
        """It does not reveal the student's name."""
        return self.attempt.student_id

    @property
    def is_graded(self) -> bool:
        return self.item.status in ("marked", "overridden", "dropped")


class AnswerGroups:
    def __init__(self, snapshot: GradeSnapshot) -> None:
        self.snapshot = snapshot
        self._answers: dict[MarkingQuestion, list[tuple[SelectedAttempt, StoredAnswer]]] = (
            defaultdict(list)
        )
        self._groups: dict[MarkingQuestion, list[list[StudentAnswer]]] = {}
        for attempt in snapshot.attempts:
            for answer in snapshot.get_result(attempt).answers:
                needs_review = answer.points is None or answer.group not in ("", BLANK_GROUP)
                if needs_review or snapshot.compute_item_score(attempt, answer).manual.decisions:
                    self._answers[MarkingQuestion(attempt.notebook, answer.name)].append(
                        (attempt, answer)
                    )
        for answers in self._answers.values():
            sizes = Counter(answer.group for _, answer in answers if answer.group)
            answers.sort(key=lambda pair: (pair[1].group, pair[0].student_id))
            answers.sort(key=lambda pair: (pair[1].group != BLANK_GROUP, -sizes[pair[1].group]))
        self.questions = {q.id: q for q in sorted(self._answers, key=self._get_question_order)}

    def get_groups(self, question: MarkingQuestion) -> list[list[StudentAnswer]]:
        """Blank answers form a group, as do those with equal outputs, if graded equally."""
        if question not in self._groups:
            groups = defaultdict(list)
            for attempt, answer in self._answers[question]:
                item = self.snapshot.compute_item_score(attempt, answer)
                manual_grade = item.manual
                grade = (
                    item.status,
                    item.points,
                    manual_grade.points,
                    manual_grade.comment,
                    manual_grade.hold_reason,
                )
                key = answer.group or attempt.student_id, *grade, *manual_grade.rubric
                groups[key].append(StudentAnswer(attempt, item))
            self._groups[question] = list(groups.values())
        return self._groups[question]

    def invalidate(self, question: MarkingQuestion) -> None:
        self._groups.pop(question, None)

    def _get_question_order(self, question: MarkingQuestion) -> tuple[str, bool, int]:
        """Written questions come first, because totals wait for them."""
        names = [*self.snapshot.database.get_item_metadata(question.notebook), question.name]
        is_written = self._answers[question][0][1].is_written
        return question.notebook, not is_written, names.index(question.name)
