"""Parse a submitted notebook, and identify its lesson and edition."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..checking import Lesson
from ..checking.handout import LOAD_CALL, read_item_names
from ..errors import LecturelibError
from .editions import EDITION_COMMENT_PATTERN, EditionEvidence, find_possible_editions

LABELS = ("answer-", "check-", r"Your answer \(`?")  # Each precedes the name of an item.
MAX_CELL_COUNT = 5000
MAX_CODE_LENGTH = 500_000  # characters
IMAGE_MIME_TYPES = ("image/gif", "image/webp", "image/jpeg", "image/png")
FILE_SIGNATURES = {
    b"%PDF": "it is a PDF",
    b"<": "it is a web page",
    b"{": "it is cut short or damaged",
    b"PK": "it is a Word file, or a zip with no notebook that can be read",
    **dict.fromkeys(
        [b"\x1f\x8b", b"Rar!", b"7z\xbc", b"\xfd7zXZ", b"BZh"],
        "it is an archive, and only .zip archives are opened",
    ),
}


Image = tuple[str, str]  # the media type, and the bytes in base 64


@dataclass(frozen=True)
class NotebookCell:
    is_code: bool
    text: str
    id: str
    images: dict[str, Image]  # by the name of the attachment or output
    outputs: Any = None  # as saved in the file, not validated
    attachments: Any = None
    metadata: Any = None


@dataclass
class Notebook:
    cells: list[NotebookCell]
    declared_lesson: str  # from its `progress` or `load_checks` call, or from its metadata
    checks: str = ""  # a handout's packed checks
    recorded_editions: list[int] = field(default_factory=list)
    fingerprint: str = ""  # of the edition that it is a copy of

    @classmethod
    def parse(cls, data: bytes) -> "Notebook":
        """Read the cells' types and sources. Other violations of the schema are tolerated."""
        try:
            content = json.loads(data)
            worksheets = content.get("worksheets") or [content]  # nbformat 3 has worksheets
            cells = [_parse_cell(cell) for worksheet in worksheets for cell in worksheet["cells"]]
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise LecturelibError(f"not a notebook: {_describe_file_type(data)}") from None
        if len(cells) > MAX_CELL_COUNT:
            raise LecturelibError(f"it has more cells than the limit of {MAX_CELL_COUNT}")
        text = "\n".join(cell.text for cell in cells)
        checks = [packed_checks for _, packed_checks in LOAD_CALL.findall(text) if packed_checks]
        editions = list(map(int, EDITION_COMMENT_PATTERN.findall(text)))
        cells = list(map(_remove_embedded_data, cells))
        code = "\n".join(cell.text for cell in cells if cell.is_code)
        if len(code) > MAX_CODE_LENGTH:
            raise LecturelibError(
                f"it has more code than the limit of {MAX_CODE_LENGTH:,} characters"
            )
        metadata = _get_lecturelib_metadata(content)
        if isinstance(metadata.get("edition"), int):
            editions.append(metadata["edition"])
        names = re.findall(r"""^(?:progress|load_checks)\(["']([\w-]+)["']""", code, re.MULTILINE)
        declared_name = names[-1] if names else str(metadata.get("notebook", ""))
        fingerprint = str(metadata.get("fingerprint", ""))
        return cls(cells, declared_name, "".join(checks[-1:]), editions, fingerprint)

    @property
    def code(self) -> list[str]:
        return [cell.text for cell in self.cells if cell.is_code]

    def find_answer_in_text_cell(self, name: str) -> str:
        """The source of an attempt at `name` in a cell that was converted to Markdown or raw."""
        pattern = re.compile(rf"(?m)^(?:# )?(?:(?:def|class) {name}\b|{name} *= *(?!\.\.\.)\S)")
        for cell in reversed(self.cells):
            is_quote_or_stub = "```" in cell.text or "raise NotImplementedError" in cell.text
            if not cell.is_code and not is_quote_or_stub and pattern.search(cell.text):
                return cell.text
        return ""

    def identify(self, lessons: Sequence[Lesson]) -> Lesson:
        """The lesson whose items this notebook defines, in the largest edition that it may be.

        Neither the file name nor the metadata is needed.
        """
        pattern = r"^[ \t]*(?:(?:def|class)[ \t]+|check\([ \t]*)(\w+)|^(\w+)[ \t]*="
        matches = re.findall(pattern, "\n".join(self.code), re.MULTILINE)
        names = {function or variable for function, variable in matches}
        match_counts = {lesson: len(names & lesson.items.keys()) for lesson in lessons}

        def score_lesson(lesson: Lesson) -> float:
            """Two assignments may share exercises, so the declared one counts double."""
            count = match_counts[lesson]
            return 2 * count + 0.5 if lesson.name == self.declared_lesson else count

        best_lesson = max(lessons, key=score_lesson)
        is_known = self.declared_lesson in [lesson.name for lesson in lessons]
        if (
            self.declared_lesson
            and not is_known
            and match_counts[best_lesson] < len(best_lesson.automatic_items)
        ):
            raise LookupError(
                f"it is the notebook {self.declared_lesson[:80]!r}, which is not known here (for "
                "an assignment, grade needs --assignment, and check needs the handout's own checks)"
            )
        if not match_counts[best_lesson] and not is_known:
            raise LookupError("it holds none of the exercises")
        return best_lesson.select_edition(self._find_editions(best_lesson)[-1])

    def find_doubtful_items(self, lesson: Lesson) -> set[str]:
        """The items of `lesson` that this notebook may never have contained.

        The set is empty unless the notebook lacks items that were added in a later edition and has
        no evidence of its edition. `identify` then includes those items.
        """
        editions = self._find_editions(lesson)
        smallest_edition, largest_edition = (
            lesson.select_edition(editions[0]),
            lesson.select_edition(editions[-1]),
        )
        return largest_edition.items.keys() - smallest_edition.items.keys()

    def _find_editions(self, lesson: Lesson) -> range:
        if lesson.latest_edition == 1:
            return range(1, 2)
        text = "\n".join(f"{cell.id} {cell.text}" for cell in self.cells)
        # A pattern that starts with a literal is found much faster than an alternation.
        labeled_names = [name for label in LABELS for name in re.findall(rf"{label}(\w+)", text)]
        checked_names = re.findall(r"\bcheck\(\s*(\w+)", "\n".join(self.code))
        evidence = EditionEvidence(
            mentioned_items={*labeled_names, *checked_names},
            handout_items=read_item_names(self.checks),
            markdown_sources=[cell.text for cell in self.cells if not cell.is_code],
            recorded_editions=self.recorded_editions,
            fingerprint=self.fingerprint,
        )
        return find_possible_editions(lesson, evidence)


def _parse_cell(content: dict[str, Any]) -> NotebookCell:
    text = _join_lines(content.get("source") or content.get("input") or "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.encode(errors="replace").decode()  # JSON allows lone surrogates; UTF-8 does not
    is_code = content.get("cell_type") == "code"
    saved_fields = map(content.get, ("outputs", "attachments", "metadata"))
    return NotebookCell(
        is_code, text, str(content.get("id", "")), _extract_images(content), *saved_fields
    )


def _get_lecturelib_metadata(content: Any) -> dict[str, Any]:
    match content:
        case {"metadata": {"lecturelib": dict(metadata)}}:
            return metadata
    return {}


def _remove_embedded_data(cell: NotebookCell) -> NotebookCell:
    """Remove the packed checks and the edition comment, which the student did not write."""
    text = LOAD_CALL.sub(r'load_checks("\1")', cell.text)
    return replace(cell, text=text if cell.is_code else EDITION_COMMENT_PATTERN.sub("", text))


def _extract_images(cell: dict[str, Any]) -> dict[str, Image]:
    try:
        outputs = {
            f"output-{index}": output.get("data")
            for index, output in enumerate(cell.get("outputs") or [])
        }
        return {
            name: (kind, _join_lines(bundle[kind]))
            for name, bundle in (outputs | (cell.get("attachments") or {})).items()
            for kind in IMAGE_MIME_TYPES
            if kind in (bundle or ())
        }
    except (TypeError, AttributeError):  # corrupt outputs do not affect the grade
        return {}


def _join_lines(text: str | list[str]) -> str:
    return text if isinstance(text, str) else "".join(text)


def _describe_file_type(data: bytes) -> str:
    if re.search(rb"(?m)^<{7} ", data):
        return "it holds the markers of an unresolved git conflict"
    start = data[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    descriptions = (text for prefix, text in FILE_SIGNATURES.items() if start.startswith(prefix))
    return next(descriptions, "it is not in the .ipynb format" if start else "the file is empty")
