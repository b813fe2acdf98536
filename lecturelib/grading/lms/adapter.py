"""The interface that each learning-management system implements."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from ..._utils.sheets import BOM, Sheet, normalize_header, parse_numbers
from ...errors import LecturelibError
from ..names import normalize_name
from ..storage.rosters import Roster, RosterEntry
from ..storage.submissions import Sender


@dataclass
class Gradebook:
    """An LMS's export, to be filled in. The dictionaries are keyed by `RosterEntry.lms_id`."""

    roster: Roster
    sheet: Sheet
    grade_column: int
    rows: dict[str, list[str]]
    max_points: dict[str, float]
    decimal_mark: str
    submission_times: dict[str, str] = field(default_factory=dict)  # ISO format, if it parsed


class LmsAdapter:
    """The defaults describe plain file names, which come from no LMS."""

    name = ""
    has_stable_ids = True  # `Sender.lms_id` is the same in every assignment
    has_late_flag = False  # a file name says whether the file is late, but not by how much
    has_time_in_filename = False
    has_time_in_roster = False
    hides_group_members = False  # a download does not say who else is in a file's group
    has_group_export = (
        False  # groups are in a file of their own, and a group's file has a member's id
    )
    required_headers: Sequence[Sequence[str]] = ()  # one of these identifies its export
    column_names: Sequence[str] = ()  # an import needs these spelled exactly

    def __init__(
        self, paths: Sequence[PurePosixPath] = (), known_paths: Sequence[PurePosixPath] = ()
    ) -> None:
        """The paths of this download and of earlier ones resolve ambiguous names."""

    def parse_filename(self, name: str) -> Sender | None:
        """The sender, if this LMS gives `name` to a file or a directory."""
        return None

    def get_original_stem(self, stem: str, sender: Sender) -> str:
        """The file's stem without the prefix that this LMS adds."""
        return stem

    def get_submission_time(self, sender: Sender) -> datetime | None:
        """The wall-clock time in the file name, if there is one."""
        try:
            return datetime.fromisoformat(sender.attempt) if self.has_time_in_filename else None
        except ValueError:
            return None

    def is_metadata(self, path: PurePosixPath) -> bool:
        """Whether the LMS, and not a student, put this file into the download."""
        return False

    def read_roster(self, sheet: Sheet, column: str | None, groups: Path | None) -> Gradebook:
        raise NotImplementedError

    def get_group_aliases(self, entry: RosterEntry) -> list[str]:
        """The sender names of a group's files, if the id in them is not a member's id."""
        return []

    def write_grades(self, gradebook: Gradebook, grades: Mapping[str, float], path: Path) -> None:
        """Write `grades`, which is keyed by `lms_id`. Other cells are copied unchanged."""
        for lms_id, points in grades.items():
            cell = f"{points:.2f}".replace(".", gradebook.decimal_mark)
            gradebook.rows[lms_id][gradebook.grade_column] = cell
        sheet, columns = gradebook.sheet, self.select_columns(gradebook)
        spellings = {normalize_header(name): name for name in self.column_names}
        header = [spellings.get(normalize_header(name), name) for name in sheet.header]
        with path.open("w", encoding="utf-8", newline="") as file:
            file.write(BOM * sheet.bom)
            writer = csv.writer(file, delimiter=";" if sheet.delimiter == ";" else ",")
            writer.writerows([row[j] for j in columns] for row in [header, *sheet.rows.values()])

    def select_columns(self, gradebook: Gradebook) -> Sequence[int]:
        """The indices of the columns that `write_grades` writes."""
        return range(len(gradebook.sheet.header))

    def get_feedback_filename(
        self, sender: Sender, members: Sequence[RosterEntry], filename: str
    ) -> str | None:
        """The path in feedback.zip under which the LMS imports the page of `members`."""
        return None


def get_cells(sheet: Sheet, row: list[str], columns: Sequence[str]) -> list[str]:
    """The non-empty cells of `row` in those of `columns` that the sheet has."""
    cells = (row[sheet.find_column(name)].strip() for name in columns if sheet.has_column(name))
    return [cell for cell in cells if cell]


def index_rows(sheet: Sheet, id_column: str) -> dict[str, int]:
    """Map the number in each row's `id_column` to its line. Rows with no id are skipped."""
    column, lines = sheet.find_column(id_column), dict[str, int]()
    for line, row in sheet.rows.items():
        if not row[column].strip():
            continue
        if not (match := re.fullmatch(r"\D*(\d+)(?:[.,]0+)?\s*", row[column])):
            raise LecturelibError(
                f"{sheet.name}, line {line}: {row[column]!r} is not an id. A spreadsheet may have "
                "reformatted it: export the file again."
            )
        if lines.setdefault(match[1], line) != line:
            raise LecturelibError(f"{sheet.name} lists the id {match[1]} twice.")
    if not lines:
        raise LecturelibError(f"{sheet.name} lists no students.")
    return lines


def parse_max_points(sheet: Sheet, cells: dict[int, str], name: str) -> tuple[list[float], str]:
    """The numbers in `cells`, which is keyed by line, and the decimal mark that they use."""
    if not cells or not all(cell.strip() for cell in cells.values()):
        raise LecturelibError(f"{sheet.name} lacks the {name} that marks are scaled to.")
    has_comma = any(re.search(r",\d\d?\s*$", cell) for cell in cells.values())
    return parse_numbers(cells, sheet, name), "," if has_comma else "."


def list_aliases(name: str, logins: Sequence[str]) -> tuple[str, ...]:
    """The normalized names by which a plain file name may refer to a roster entry."""
    aliases = [name, " ".join(reversed(name.split(","))), *logins]
    aliases += [login.partition("@")[0] for login in logins]
    return tuple(sorted(set(map(normalize_name, aliases)) - {""}))
