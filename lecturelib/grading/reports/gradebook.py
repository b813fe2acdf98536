"""Store the roster of an LMS export, and fill in its grades."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..._utils.sheets import MissingHeaderError, Sheet, write_sheet
from ...errors import LecturelibError
from ..lms import ADAPTERS, get_adapter
from ..lms.adapter import Gradebook
from ..names import normalize_name
from ..scoring.snapshot import GradeSnapshot, SubmissionGrade
from ..storage.database import GradeDatabase
from ..storage.decisions import Decision, DecisionKey, Kind
from ..storage.digests import create_id
from ..storage.rosters import Roster
from ..storage.submissions import ANONYMOUS

NO_SUBMISSION = "Handed in nothing"


@dataclass
class GradebookOptions:
    gradebook: Gradebook
    notebooks: Sequence[str] = ()  # those that add up to the gradebook's grade
    automatic_only: bool = False


class CombinedGrade(NamedTuple):
    points: float
    max_points: float


def read_gradebook(path: Path, column: str | None = None, groups: Path | None = None) -> Gradebook:
    for adapter in ADAPTERS:
        for header in adapter.required_headers:
            sheet = None
            with suppress(MissingHeaderError):
                sheet = Sheet.read(path, header)
            if sheet:
                return adapter().read_roster(sheet, column, groups)
    formats = " or ".join(
        f"{adapter.name} ({', '.join(adapter.required_headers[0])})"
        for adapter in ADAPTERS
        if adapter.required_headers
    )
    raise LecturelibError(f"{path.name} has no header row of {formats}. Export it in English.")


def store_roster(database: GradeDatabase, gradebook: Gradebook, notebooks: Sequence[str]) -> None:
    """An export with no groups keeps those that an earlier one gave."""
    stored_rosters = database.get_rosters()
    for notebook in notebooks:
        roster, stored_roster = gradebook.roster, stored_rosters.get(notebook)
        if stored_roster and not roster.has_groups:
            groups = {entry.student_id: entry.group for entry in stored_roster.entries}
            entries = (replace(e, group=groups.get(e.student_id, "")) for e in roster.entries)
            roster = Roster(roster.lms, tuple(entries))
        database.add_roster(notebook, roster)
        keys = (
            DecisionKey(Kind.LMS_TIME, entry.student_id, notebook, basis=time)
            for entry in roster.entries
            if (time := gradebook.submission_times.get(entry.lms_id))
        )
        database.add_decisions(
            Decision(key, {"time": key.basis}, gradebook.sheet.name, id=create_id(*key))
            for key in keys
        )


def select_grades(
    snapshot: GradeSnapshot, grades: Sequence[SubmissionGrade], notebook: str
) -> list[SubmissionGrade]:
    """The grades of `notebook`, and of the ungraded files that may have been meant as it."""
    return [g for g in grades if snapshot.get_target_notebook(g.attempt) in (notebook, "")]


def may_hide_members(grade: SubmissionGrade, snapshot: GradeSnapshot, notebook: str) -> bool:
    """Whether the submission may be the work of students whom the roster does not connect to it."""
    roster, sender = snapshot.identities.rosters.get(notebook), grade.attempt.sender
    if not roster:
        return get_adapter(sender.lms).hides_group_members
    members = snapshot.identities.get_members(grade.attempt.student_id, notebook)
    if not members:  # a late joiner with a stable id of their own hides nobody
        has_stable_id = sender.lms == roster.lms and get_adapter(sender.lms).has_stable_ids
        return roster.has_groups or not has_stable_id or sender.name == ANONYMOUS
    return roster.has_groups and not members[0].group and _has_other_name(grade, members[0].aliases)


def write_gradebook(
    snapshot: GradeSnapshot,
    grades: list[SubmissionGrade],
    options: GradebookOptions,
    directory: Path,
) -> list[str]:
    """Write gradebook.csv and missing.csv, and return the messages for the instructor."""
    gradebook, roster = options.gradebook, options.gradebook.roster
    problems: dict[str, list[str]] = defaultdict(list)
    by_student: dict[str, dict[int, SubmissionGrade]] = defaultdict(dict)
    max_points = dict.fromkeys(options.notebooks, 0.0)
    for notebook in options.notebooks:
        selected_grades = select_grades(snapshot, grades, notebook)
        _reject_unknown_groups(snapshot, selected_grades, notebook)
        for grade in selected_grades:
            members = snapshot.identities.get_members(grade.attempt.student_id, notebook)
            for entry in members:
                by_student[entry.lms_id][id(grade)] = grade
            if not members and grade.attempt.sender.name == ANONYMOUS:
                problems["Anonymous; download again once names are shown"].append(grade.student)
            elif not members:
                problems["Not found in the gradebook, or not uniquely"].append(grade.student)
            if grade.notebook:
                maximum = _get_max_points(grade, options.automatic_only)
                max_points[notebook] = max(max_points[notebook], maximum)
    points_by_lms_id, scalings = {}, set()
    for entry in roster.entries:
        own_grades = list(by_student[entry.lms_id].values())
        combined_grade = combine_grades(own_grades, max_points, options.automatic_only)
        if entry.exemption:
            combined_grade = f"{entry.exemption.capitalize()}, and left so"
        if isinstance(combined_grade, str):
            problems[combined_grade].append(entry.name)
            continue
        points_by_lms_id[entry.lms_id], lms_max = (
            combined_grade.points,
            gradebook.max_points[entry.lms_id],
        )
        if lms_max and combined_grade.max_points and lms_max != combined_grade.max_points:
            points_by_lms_id[entry.lms_id] *= lms_max / combined_grade.max_points
            scalings.add(
                f"Marks out of {combined_grade.max_points:g} were scaled to the gradebook's "
                f"{lms_max:g}."
            )
    get_adapter(roster.lms).write_grades(gradebook, points_by_lms_id, directory / "gradebook.csv")
    missing_entries = [e for e in roster.entries if not by_student[e.lms_id] and not e.exemption]
    write_sheet(
        directory / "missing.csv", ["student", "id"], [[e.name, e.lms_id] for e in missing_entries]
    )
    return [
        f"Filled in {len(points_by_lms_id)} of {len(roster.entries)} marks in gradebook.csv, "
        f"for {', '.join(max_points)}.",
        *sorted(scalings),
        *(f"{problem}: {'; '.join(dict.fromkeys(names))}" for problem, names in problems.items()),
    ]


def combine_grades(
    grades: list[SubmissionGrade], max_points: Mapping[str, float], automatic_only: bool
) -> CombinedGrade | str:
    """One student's grade over the notebooks in `max_points`, or the reason that there is none."""
    if not grades:
        return NO_SUBMISSION
    notebook_grades = [grade for grade in grades if grade.notebook]
    grades_without_notebook = [grade for grade in grades if not grade.notebook]
    missing_notebooks = max_points.keys() - {grade.notebook for grade in notebook_grades}
    if reasons := [reason for grade in grades for reason in grade.hold_reasons]:
        return f"Not filled in, as {reasons[0]}"
    if any(grade.is_held for grade in grades):
        return "Not filled in until the flag in marking.csv is cleared"
    # a file that could be any notebook does not replace a later, graded one
    if not missing_notebooks:
        grades_without_notebook = [
            grade for grade in grades_without_notebook if grade.max_total or grade.attempt.is_newest
        ]
    manual_totals = [grade.total for grade in grades_without_notebook if grade.total is not None]
    if manual_totals and not missing_notebooks:  # for a file that replaces those that were graded
        return CombinedGrade(manual_totals[0], sum(grade.max_total for grade in notebook_grades))
    if not manual_totals and any(
        missing_notebooks or grade.attempt.is_newest for grade in grades_without_notebook
    ):
        return "Not filled in, as a file was unreadable or another notebook"
    totals = [grade.automatic_total if automatic_only else grade.total for grade in notebook_grades]
    if None in totals:
        return "Not filled in until all answers are marked"
    maximum = sum(_get_max_points(grade, automatic_only) for grade in notebook_grades)
    points = sum(filter(None, [*totals, *manual_totals[:1]]))
    # A manual total for an unidentified file is scored against the whole notebook.
    if manual_totals and not notebook_grades and len(missing_notebooks) == 1:
        return CombinedGrade(
            points, grades_without_notebook[0].max_total or sum(max_points.values())
        )
    return CombinedGrade(
        points, maximum + sum(max_points[notebook] for notebook in missing_notebooks)
    )


def _get_max_points(grade: SubmissionGrade, automatic_only: bool) -> float:
    has_manual_total = grade.manual_total.points is not None  # it includes the written answers
    return (grade.max_score or 0) if automatic_only and not has_manual_total else grade.max_total


def _has_other_name(grade: SubmissionGrade, aliases: Sequence[str]) -> bool:
    names = {file.sender.name for file in grade.attempt.history if file.sender.lms} - {ANONYMOUS}
    return bool(names) and set(aliases).isdisjoint(map(normalize_name, names))


def _reject_unknown_groups(
    snapshot: GradeSnapshot, grades: list[SubmissionGrade], notebook: str
) -> None:
    """Canvas gives a group's file the name of the group and the id of one member."""
    roster = snapshot.identities.rosters[notebook]
    if roster.has_groups or not get_adapter(roster.lms).has_group_export:
        return
    members = (snapshot.identities.get_members(g.attempt.student_id, notebook) for g in grades)
    matched_pairs = [(grade, entries[0]) for grade, entries in zip(grades, members) if entries]
    names = [
        g.attempt.sender.name for g, entry in matched_pairs if _has_other_name(g, entry.aliases)
    ]
    if len(names) > len(matched_pairs) / 2:
        raise LecturelibError(
            f"These files are named after groups, such as {min(names)!r}, and a {roster.lms} "
            "gradebook does not say who is in them. Download the group set's CSV, and pass it with "
            "--groups."
        )
