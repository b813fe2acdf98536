"""Moodle: `Full Name_ID_assignsubmission_file` names, and the grading worksheet."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..._utils.sheets import Sheet
from ...errors import LecturelibError
from ..storage.digests import create_id
from ..storage.rosters import Roster, RosterEntry
from ..storage.submissions import Sender
from .adapter import Gradebook, LmsAdapter, get_cells, index_rows, list_aliases, parse_max_points

FILENAME_PATTERN = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
LOGIN_COLUMNS = ["Email address", "ID number", "Username"]
TIME_COLUMN = "Last modified (submission)"


class Moodle(LmsAdapter):
    name = "Moodle"
    has_stable_ids = False  # participant ids differ in each assignment
    has_time_in_roster = hides_group_members = True
    required_headers = (["Identifier", "Grade"],)
    column_names = (
        "Identifier", "Full name", *LOGIN_COLUMNS, "Status", "Group", "Grade", "Maximum Grade",
        TIME_COLUMN, "Last modified (grade)", "Feedback comments",
    )  # fmt: skip

    def parse_filename(self, name: str) -> Sender | None:
        match = FILENAME_PATTERN.fullmatch(name)
        return Sender(match["name"], self.name, match["id"] or "") if match else None

    def get_original_stem(self, stem: str, sender: Sender) -> str:
        return stem.rpartition("_assignsubmission_file_")[2]

    def read_roster(self, sheet: Sheet, column: str | None, groups: Path | None) -> Gradebook:
        if sheet.has_column("Scale") and not sheet.has_column("Maximum Grade"):
            raise LecturelibError(
                f"{sheet.name} is for an assignment that is graded on a scale of words, which "
                "points cannot fill. In Moodle set its grade type to Point, and export it again."
            )
        lines, max_column = index_rows(sheet, "Identifier"), sheet.find_column("Maximum Grade")
        rows = {lms_id: sheet.rows[line] for lms_id, line in lines.items()}
        max_cells = {line: sheet.rows[line][max_column] for line in lines.values()}
        maxima, decimal_mark = parse_max_points(sheet, max_cells, "Maximum Grade")
        entries = (self._create_entry(sheet, lms_id, row) for lms_id, row in rows.items())
        times = {
            lms_id: _parse_time(text)
            for lms_id, row in rows.items()
            for text in get_cells(sheet, row, [TIME_COLUMN])
            if text != "-"
        }
        return Gradebook(
            Roster(self.name, tuple(entries)), sheet, sheet.find_column("Grade"), rows,
            dict(zip(lines, maxima)), decimal_mark, times,
        )  # fmt: skip

    def get_group_aliases(self, entry: RosterEntry) -> list[str]:
        """Before Moodle 4.1, a group's directory also had the name of one member."""
        return [entry.group, entry.group + entry.name] if entry.group else []

    def get_feedback_filename(
        self, sender: Sender, members: Sequence[RosterEntry], filename: str
    ) -> str | None:
        """Moodle reads the number as a group id for group work, and as a participant id otherwise.

        The worksheet has no group ids, so a group's id is taken from its own download.
        """
        if not members:
            return None
        group_id = sender.lms_id if sender.lms == self.name else ""
        lms_id = group_id if members[0].group else members[0].lms_id
        return f"Participant_{lms_id}_assignsubmission_file_/{filename}" if lms_id else None

    def _create_entry(self, sheet: Sheet, lms_id: str, row: list[str]) -> RosterEntry:
        name = get_cells(sheet, row, ["Full name", "Identifier"])[0]
        logins = get_cells(sheet, row, LOGIN_COLUMNS)
        student_id = Sender(name, self.name, lms_id).id
        if sheet.has_column("Group"):  # a group id in a file name may equal this participant id
            student_id = create_id(student_id, "member")
        stable_id, group = "".join(logins[:1]).casefold(), "".join(get_cells(sheet, row, ["Group"]))
        return RosterEntry(student_id, name, lms_id, stable_id, list_aliases(name, logins), group)


def _parse_time(text: str) -> str:
    """ISO format, or `text` itself unless it has a month's name. 02/03/2026 is ambiguous."""
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError):
        if re.search(r"(?=.*\d{4})(?:[A-Za-z]{3}|\d{4}-\d\d-\d\d).*\d:\d\d", text):
            return str(parse(text, ignoretz=True).isoformat())
    return text
