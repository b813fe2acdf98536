"""The rows of marking.csv, as they are read and as they were exported."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..._utils.sheets import (
    UNCLOSED_QUOTE_MESSAGE,
    Sheet,
    normalize_header,
    parse_numbers,
    unescape_formula,
)
from ...errors import LecturelibError
from ..scoring.manual_grades import GradeContext, ManualGrade
from ..storage.decisions import DecisionKey, Kind
from ..storage.digests import hash_texts

COLUMNS = ["student", "notebook", "question", "points", "max_points", "comment", "flag", "answer",
           "id", "saved"]  # fmt: skip
ROW_ID = re.compile(r"s[0-9a-f]{8}-[0-9a-f]{8}-[0-9a-f]{8}")
CONFIRM_SUFFIX = ": look again, then empty this cell"
REPLACEMENT_CHARACTERS = "?_=\ufffd"  # what a spreadsheet writes for a character it cannot encode


@dataclass(frozen=True)
class BaseRow:
    """A row as it was exported: the common ancestor in a three-way merge."""

    context: GradeContext
    student: str
    points: float | None = None
    comment: str = ""
    is_flagged: bool = False
    decision_ids: tuple[str, ...] = ()

    @classmethod
    def from_grade(cls, grade: ManualGrade, student: str) -> Self:
        ids = tuple(decision.id for decision in grade.decisions)
        return cls(
            grade.context, student, grade.points, grade.comment, bool(grade.hold_reason), ids
        )

    @property
    def id(self) -> str:
        """The leading letter stops a spreadsheet from reading it as a number."""
        digest = hash_texts(json.dumps(self.to_json()), length=24)
        return f"s{digest[:8]}-{digest[8:16]}-{digest[16:]}"

    @property
    def state(self) -> str:
        return hash_state(self.points, self.comment, self.is_flagged)

    def to_json(self) -> dict[str, Any]:
        key = self.context.key
        return {
            "student_id": key.student_id,
            "notebook": key.notebook,
            "question": key.question,
            "basis": key.basis,
            "max_points": self.context.max_points,
            "automatic": self.context.automatic_points,
            "student": self.student,
            "points": self.points,
            "comment": self.comment,
            "flagged": self.is_flagged,
            "decisions": list(self.decision_ids),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        key = DecisionKey(
            Kind.GRADE, data["student_id"], data["notebook"], data["question"], data["basis"]
        )
        return cls(
            GradeContext(key, data["max_points"], data["automatic"]), data["student"],
            data["points"], data["comment"], data["flagged"], tuple(data["decisions"]),
        )  # fmt: skip


@dataclass(slots=True)
class SheetRow:
    line: int
    cells: dict[str, str]
    points: float | None = None

    @property
    def is_flagged(self) -> bool:
        return self.cells["flag"].endswith(CONFIRM_SUFFIX)

    @property
    def state(self) -> str:
        return hash_state(self.points, self.cells["comment"], self.is_flagged)

    def matches(self, base: BaseRow) -> bool:
        """False for a row that was copied from `base` and given another student or question."""
        key = base.context.key
        return (
            is_same_text(self.cells["student"], base.student)
            and normalize_header(self.cells["question"]) == normalize_header(key.question)
            and (not key.notebook or is_same_text(self.cells["notebook"], key.notebook))
        )


def read_sheet(path: Path) -> tuple[list[str], list[SheetRow]]:
    """The column names, including the instructor's own, and the rows."""
    if not path.exists():
        return list(COLUMNS), []
    sheet = Sheet.read(path, required_headers=["student", "question", "points"])
    spellings = {normalize_header(name): name for name in COLUMNS}
    for name in filter(None, sheet.header):
        sheet.find_column(name)  # rejects a repeated name
    for name in ("comment", "flag") if sheet.has_column("saved") else ():
        sheet.find_column(name)  # otherwise a deleted column would read as emptied cells
    names = [
        spellings.get(normalize_header(name), name or f"column {index}")
        for index, name in enumerate(sheet.header, 1)
    ]
    rows = []
    for line, values in sheet.rows.items():
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(names, map(_clean_cell, values)))
        rows.append(SheetRow(line, cells | {"answer": ""}))
        if any(ROW_ID.search(cells[name]) for name in cells.keys() - {"id", "answer"}):
            raise LecturelibError(
                f"{path}, line {line}: a cell runs on into other rows: {UNCLOSED_QUOTE_MESSAGE}"
            )
    graded_rows = {row.line: row for row in rows if row.cells["points"]}
    points = parse_numbers(
        {n: row.cells["points"] for n, row in graded_rows.items()}, sheet, "points"
    )
    for row, value in zip(graded_rows.values(), points):
        row.points = value
    return list(dict.fromkeys([*names, *COLUMNS])), rows


def hash_state(points: float | None, comment: str, is_flagged: bool) -> str:
    """The `saved` cell: a digest of the cells that can be edited."""
    if points is None and not comment and not is_flagged:
        return ""
    number = "" if points is None else f"{points:.6g}"
    return "v" + hash_texts(number, *unicodedata.normalize("NFC", comment).split(), str(is_flagged))


def is_same_text(cell: str, exported_text: str) -> bool:
    """Whether `cell` is `exported_text`, apart from a spreadsheet's changes on saving."""
    cell, exported_text = (
        unicodedata.normalize("NFC", " ".join(t.split())) for t in (cell, exported_text)
    )
    if cell == exported_text:
        return True
    try:  # 007 becomes 7, and 123456789012 becomes 1.23457E+11
        number = float(cell.replace(",", "."))
        return (
            f"{number:.2e}" == f"{float(exported_text):.2e}"
            if "E" in cell
            else number == float(exported_text)
        )
    except ValueError:
        pass
    # An emoji is two UTF-16 code units, and is replaced by two characters.
    expanded_text = "".join(
        character * (1 + (ord(character) > 0xFFFF)) for character in exported_text
    )
    return any(
        len(cell) == len(text) and all(map(_is_same_character, cell, text))
        for text in (exported_text, expanded_text)
    )


def has_lost_characters(cell: str, exported_text: str) -> bool:
    """Whether an edited cell was also saved in an encoding that lacks some of its characters."""
    return (
        cell.isascii()
        and not exported_text.isascii()
        and cell.count("?")
        > exported_text.count("?") + (cell.endswith("?") and not exported_text.endswith("?"))
    )


def _is_same_character(saved_character: str, exported_character: str) -> bool:
    if saved_character == exported_character or exported_character.isascii():
        return saved_character == exported_character
    return (
        saved_character in REPLACEMENT_CHARACTERS
        or saved_character == unicodedata.normalize("NFKD", exported_character)[0]
    )


def _clean_cell(cell: str) -> str:
    return unescape_formula(unicodedata.normalize("NFC", cell).strip()).replace("\r\n", "\n")
