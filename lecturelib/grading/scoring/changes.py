"""Whose grade a command changed, from what to what, and why."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .snapshot import GradeSnapshot, SubmissionGrade

VERSION_CAUSES = ("the assignment changed", "the seed or the limits changed", "lecturelib changed")


class GradeSummary(NamedTuple):
    student_id: str
    student: str
    notebook: str
    text: str
    digest: str
    filename: str
    grader_version: str
    manual_grades_hash: int
    policies_hash: int


def summarize_grade(grade: SubmissionGrade) -> GradeSummary:
    manual_grades = tuple(
        (name, manual_grade.points, *(decision.id for decision in manual_grade.decisions))
        for name, manual_grade in grade.get_manual_grades().items()
        if manual_grade.decisions
    )
    dropped_names = [item.name for item in grade.items if item.status == "dropped"]
    policies = (*dropped_names, grade.lateness.penalty, bool(grade.lateness.hold_reason))
    attempt, submission = grade.attempt, grade.attempt.file.submission
    return GradeSummary(
        attempt.student_id, grade.student, grade.notebook, describe_grade(grade), submission.digest,
        submission.filename, grade.result.grader_version, hash(manual_grades), hash(policies),
    )  # fmt: skip


def describe_grade(grade: SubmissionGrade) -> str:
    maximum = f" of {grade.max_total:g}" if grade.notebook else ""
    if grade.total is not None:
        return f"{grade.total:g}{maximum}"
    if not grade.notebook:
        return "held" if grade.is_held else "not graded"
    return f"{grade.earned:g}{maximum} {'and held' if grade.is_held else 'so far'}"


def list_changes(
    old_summaries: list[GradeSummary],
    new_summaries: Iterable[GradeSummary],
    snapshot: GradeSnapshot,
) -> Iterator[str]:
    resolve_id = snapshot.identities.resolve_id
    current_summaries = {
        (
            resolve_id(new_summary.student_id, new_summary.notebook),
            new_summary.notebook,
        ): new_summary
        for new_summary in new_summaries
    }
    old_names = {(old_summary.student, old_summary.notebook) for old_summary in old_summaries}
    for old_summary in old_summaries:
        new_summary = current_summaries.get(
            (resolve_id(old_summary.student_id, old_summary.notebook), old_summary.notebook)
        )
        subject = ", ".join(filter(None, [old_summary.student, old_summary.notebook]))
        if new_summary is None and old_summary.notebook:
            yield f"{subject}: {old_summary.text} -> no row (none of their files counts now)"
        elif (
            new_summary
            and new_summary.student != old_summary.student
            and (new_summary.student, new_summary.notebook) in old_names
        ):
            yield (
                f"{subject}: {old_summary.text} -> no row (joined to {new_summary.student}: "
                f"{new_summary.text})"
            )
        elif new_summary and new_summary.text != old_summary.text:
            causes = (
                "; ".join(_list_causes(old_summary, new_summary))
                or "what is known of the student changed"
            )
            yield f"{subject}: {old_summary.text} -> {new_summary.text} ({causes})"


def _list_causes(old_summary: GradeSummary, new_summary: GradeSummary) -> Iterator[str]:
    if old_summary.digest != new_summary.digest:
        yield f"another attempt counts: {new_summary.filename}"
    if old_summary.grader_version and new_summary.grader_version:
        parts = zip(
            VERSION_CAUSES,
            old_summary.grader_version.split(" "),
            new_summary.grader_version.split(" "),
        )
        yield from (cause for cause, old_part, new_part in parts if old_part != new_part)
    elif (
        old_summary.grader_version != new_summary.grader_version
        and old_summary.digest == new_summary.digest
    ):
        yield "it was run again"
    if old_summary.manual_grades_hash != new_summary.manual_grades_hash:
        yield "marked by hand"
    if old_summary.policies_hash != new_summary.policies_hash:
        yield "a deadline, or a dropped question"
