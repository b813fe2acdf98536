"""The marking page's content for one view state, as fragments of HTML."""

from typing import Any

from ..reports.templating import get_template
from ..scoring.manual_grades import get_rubric, has_conflict
from ..scoring.snapshot import GradeSnapshot
from ..storage.decisions import DecisionKey, Kind
from ..storage.results import BLANK_GROUP, AnswerDetails
from ..submissions.files import SubmittedFile
from .groups import StudentAnswer
from .session import GradingSession, ViewState

MAX_SHOWN_ANSWER_COUNT = 12  # of one group


def render_view(session: GradingSession, state: ViewState, shows_names: bool) -> dict[str, Any]:
    question, answers = session.find_answers(state)
    snapshot, item = session.snapshot, answers[0].item
    groups = {id: session.groups.get_groups(q) for id, q in session.groups.questions.items()}
    progress = {
        id: {
            "graded": sum(group[0].is_graded for group in question_groups),
            "held": sum(group[0].item.status == "held" for group in question_groups),
            "total": len(question_groups),
        }
        for id, question_groups in groups.items()
    }
    rubric = get_rubric(snapshot.decisions, *question)
    by_id = snapshot.decisions.get_by_basis(DecisionKey(Kind.RUBRIC_ITEM, "", *question))
    shown_answers = [] if item.answer.group == BLANK_GROUP else answers[:MAX_SHOWN_ANSWER_COUNT]
    previous_file = find_previously_graded_file(answers[0], snapshot)
    template = get_template("marking_parts.html")
    context = {
        "question": question,
        "questions": session.groups.questions,
        "progress": progress,
        "metadata": snapshot.database.get_item_metadata(question.notebook).get(question.name),
        "answers": answers,
        "shown": [
            (a, _get_details(a.attempt.file, question.name, snapshot)) for a in shown_answers
        ],
        "previous": previous_file and _get_details(previous_file, question.name, snapshot),
        "position": next(n for n, g in enumerate(groups[question.id], 1) if answers[0] in g),
        "item": item,
        "rubric": rubric,
        "conflicts": {
            id: current_decisions
            for id, current_decisions in by_id.items()
            if has_conflict(current_decisions)
        },
        "shows_names": shows_names,
    }
    points = item.manual.value.get("points")
    return {
        "view": {
            "question": question.id,
            "answers": [answer.id for answer in answers],
            "version": session.get_version(question, answers),
        },
        "fields": {
            "points": "" if points is None else f"{points:g}",
            "comment": item.manual.comment,
        },
        "maxPoints": item.answer.max_points,
        "rubricIds": list(rubric),
        "fragments": {
            name: "".join(block(template.new_context(context)))
            for name, block in template.blocks.items()
        },
    }


def find_previously_graded_file(
    answer: StudentAnswer, snapshot: GradeSnapshot
) -> SubmittedFile | None:
    """The file with the answer that a held grade was given to, if that was another answer."""
    manual_grade = answer.item.manual
    for file in (
        [] if manual_grade.is_for_this_answer or not manual_grade.value else answer.attempt.history
    ):
        result = snapshot.database.get_result(file.submission.digest)
        for old_answer in result.answers if result else []:
            digests = [old_answer.digest, *snapshot.database.get_former_digests(old_answer.digest)]
            if (
                old_answer.name == answer.item.name
                and manual_grade.decisions[-1].key.basis in digests
            ):
                return file
    return None


def _get_details(file: SubmittedFile, name: str, snapshot: GradeSnapshot) -> AnswerDetails:
    result = snapshot.database.get_result(file.submission.digest)
    assert result
    return snapshot.database.get_details(result)[name]
