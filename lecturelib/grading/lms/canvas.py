"""Canvas: `lastfirst[_LATE]_ID_ATTACHMENT_file` names, and the gradebook export."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..._utils.sheets import Sheet, normalize_header
from ...errors import LecturelibError
from ..names import is_generic_filename, remove_extension
from ..storage.rosters import Roster, RosterEntry
from ..storage.submissions import ANONYMOUS, Sender
from .adapter import Gradebook, LmsAdapter, get_cells, index_rows, list_aliases, parse_max_points

# Canvas reduces a name to its lower-case letters, digits and accents, in any script.
FILENAME_PATTERN = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous_id>[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z.,()-]+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<original>.+)|(?:text|link)\.html)"
)
DATE_PREFIX = re.compile(r"20\d\d_[01]?\d_[0-3]?\d_")
NAME_COLUMNS = ["Student", "LastName", "FirstName"]
LOGIN_COLUMNS = ["SIS User ID", "SIS Login ID"]
EXEMPTIONS = {"EX": "excused", "N/A": "not assigned"}
TEST_STUDENT_ALIAS = "studenttest"


class Canvas(LmsAdapter):
    name = "Canvas"
    has_late_flag = hides_group_members = has_group_export = True
    required_headers = (["Student", "ID"], ["LastName", "ID"])
    column_names = (
        *NAME_COLUMNS,
        "ID",
        *LOGIN_COLUMNS,
        "Integration ID",
        "Root Account",
        "Section",
    )

    def __init__(
        self, paths: Sequence[PurePosixPath] = (), known_paths: Sequence[PurePosixPath] = ()
    ) -> None:
        self.is_enabled = _is_canvas_download(paths)

    def parse_filename(self, name: str) -> Sender | None:
        if not self.is_enabled or not (match := _match_filename(name)):
            return None
        return Sender(
            match["name"] or ANONYMOUS,
            self.name,
            match["id"] or match["anonymous_id"],
            bool(match["late"] or match["anonymous_late"]),
            (match["attachment"] or "").zfill(20),
        )

    def get_original_stem(self, stem: str, sender: Sender) -> str:
        return stem.rpartition(f"_{sender.attempt.lstrip('0')}_")[2]

    def read_roster(self, sheet: Sheet, column: str | None, groups: Path | None) -> Gradebook:
        grade_column = _find_assignment_column(sheet, column)
        max_cells = {
            line: row[grade_column]
            for line, row in sheet.rows.items()
            if "points possible" in map(normalize_header, get_cells(sheet, row, NAME_COLUMNS))
        }
        maxima, decimal_mark = parse_max_points(sheet, max_cells, "Points Possible")
        group_names = _read_groups(groups) if groups else {}
        rows = {lms_id: sheet.rows[line] for lms_id, line in index_rows(sheet, "ID").items()}
        entries = []
        for lms_id, row in rows.items():
            name = ", ".join(get_cells(sheet, row, NAME_COLUMNS))
            entry = RosterEntry(
                Sender(name, self.name, lms_id).id,
                name,
                lms_id,
                f"{self.name} {lms_id}",
                list_aliases(name, get_cells(sheet, row, LOGIN_COLUMNS)),
                group_names.get(lms_id, ""),
                EXEMPTIONS.get(row[grade_column].strip().upper(), ""),
            )
            entries += [] if TEST_STUDENT_ALIAS in entry.aliases else [entry]
        roster, max_points = Roster(self.name, tuple(entries)), dict.fromkeys(rows, maxima[0])
        return Gradebook(roster, sheet, grade_column, rows, max_points, decimal_mark)

    def select_columns(self, gradebook: Gradebook) -> Sequence[int]:
        """Canvas imports every cell that differs from the live grade, even a blank one."""
        identity_columns = set(map(normalize_header, self.column_names))
        return [
            index
            for index, name in enumerate(gradebook.sheet.header)
            if normalize_header(name) in identity_columns or index == gradebook.grade_column
        ]

    def get_feedback_filename(
        self, sender: Sender, members: Sequence[RosterEntry], filename: str
    ) -> str | None:
        """Canvas reads the first two numbers in the name as the student and the attachment."""
        attachment_id = sender.attempt.lstrip("0")
        if sender.lms != self.name or sender.name == ANONYMOUS or not attachment_id:
            return None
        return f"student_{sender.lms_id}_{attachment_id}_{filename}"


def _match_filename(name: str) -> re.Match[str] | None:
    return None if DATE_PREFIX.match(name) else FILENAME_PATTERN.fullmatch(name)


def _is_canvas_download(paths: Sequence[PurePosixPath]) -> bool:
    """Plain names such as lab_1_2026_ada.ipynb also match FILENAME_PATTERN.

    In a real download most ids have one name, most attachments have one file and its copies, and
    the names are not all one word such as hw1.
    """
    names, stems = defaultdict(set), defaultdict(set)
    for match in filter(None, (_match_filename(path.name) for path in paths)):
        lms_id = match["id"] or match["anonymous_id"]
        names[lms_id].add(match["name"])
        stems[lms_id, match["attachment"]].add(remove_extension(match["original"] or ""))
    prefixes = {name for id_names in names.values() for name in id_names}
    if len(prefixes) == 1 and is_generic_filename(prefixes.pop() or "", []):
        return False
    extra_name_count = sum(len(id_names) - 1 for id_names in names.values())
    extra_file_count = sum(
        not stem.startswith(min(attachment_stems, key=len))
        for attachment_stems in stems.values()
        for stem in attachment_stems
    )
    return not names or (extra_name_count < len(names) and extra_file_count < len(stems))


def _find_assignment_column(sheet: Sheet, name: str | None) -> int:
    """Canvas ends the name of an assignment's column with its id in parentheses."""
    titles = {j: title for j, title in enumerate(sheet.header) if re.search(r"\(\d+\)$", title)}
    matches = [
        index
        for index, title in titles.items()
        if name is None
        or normalize_header(name) in map(normalize_header, (title, title.rpartition("(")[0]))
    ]
    if len(matches) != 1:
        choices = ", ".join(map(repr, titles.values())) or "none"
        raise LecturelibError(
            f"Name one assignment of {sheet.name} with --column. It has: {choices}."
        )
    return matches[0]


def _read_groups(path: Path) -> dict[str, str]:
    sheet = Sheet.read(path, ["canvas_user_id", "group_name"])
    column = sheet.find_column("group_name")
    lines = index_rows(sheet, "canvas_user_id")
    return {lms_id: sheet.rows[line][column].strip() for lms_id, line in lines.items()}
