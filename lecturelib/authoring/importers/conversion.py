"""The source that an importer builds, with its report."""

import keyword
import re
import shlex
from dataclasses import dataclass, field, replace
from typing import Any

from ..source_cells import SourceCell

METADATA_KEY = "lecturelib"
ORIGIN_KEY = "origin_id"  # the id or name that the other tool gave a cell or a question
ACCIDENTAL_HEADER = re.compile(r"^([ \t]*)#{2,}(?=[ \t]*TESTS?\b)", re.MULTILINE)


@dataclass
class Conversion:
    cells: list[SourceCell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was changed or not converted
    lesson_options: dict[str, Any] = field(default_factory=dict)  # arguments of `Lesson`
    written_points: dict[str, float] = field(default_factory=dict)  # by item name
    _item_names: set[str] = field(default_factory=set)

    def allocate_name(self, text: str) -> str:
        """A new item name that resembles `text`."""
        base_name = re.sub(r"\W", "_", text, flags=re.ASCII)[:50]
        base_name = (
            base_name
            if base_name.isidentifier() and not keyword.iskeyword(base_name)
            else f"q_{base_name}"
        )
        name, suffix = base_name, 1
        while name.casefold() in self._item_names:
            suffix += 1
            name = f"{base_name}_{suffix}"
        self._item_names.add(name.casefold())
        return name

    def add_note(self, cell: SourceCell, text: str) -> None:
        self.notes.append(f"{cell.locate()}: {text}")

    def add_cell(self, original: SourceCell, text: str, origin_id: str = "") -> None:
        """Add a cell that students receive, with the type and attachments of `original`."""
        if original.cell_type == "raw":
            self.add_note(original, "this raw cell is handed out as Markdown.")
        text = ACCIDENTAL_HEADER.sub(r"\1#", text) if original.is_code else text
        self._append_cell(original, text, origin_id)

    def add_private_text(self, original: SourceCell, text: str) -> None:
        """Keep `text` in the source only. Code is quoted, so that it does not run."""
        text = f"``````python\n{text}\n``````" if original.is_code else text
        self._append_cell(replace(original, cell_type="markdown"), f"### PRIVATE\n{text}", "")

    def add_test(
        self, name: str, code: str, points: float, options: list[str], origin_id: str = ""
    ) -> None:
        header = " ".join(["### TEST", name, f"points={points:.12g}", *options])
        code = ACCIDENTAL_HEADER.sub(r"\1#", code)
        self._append_cell(SourceCell("code", ""), f"{header}\n{code}", origin_id)

    def add_written(
        self, original: SourceCell, text: str, label: str, points: float, origin_id: str = ""
    ) -> None:
        """Add the answer cell of a manually graded item. `text` has its solution block."""
        self.written_points[name := self.allocate_name(label)] = points
        if not original.is_code:
            self._append_cell(original, f"**Your answer (`{name}`):**\n\n{text}", origin_id)
            return
        magic, code = split_cell_magic(text)
        self.add_cell(original, f"{magic}# Your answer (`{name}`):\n{code}", origin_id)

    def _append_cell(self, original: SourceCell, text: str, origin_id: str) -> None:
        metadata: dict[str, Any] = {METADATA_KEY: {ORIGIN_KEY: origin_id}} if origin_id else {}
        if tags := [tag for tag in original.metadata.get("tags", []) if "otter" not in tag]:
            metadata["tags"] = tags
        self.cells.append(replace(original, text=text, metadata=metadata, outputs=[]))


def get_origin_id(cell: SourceCell | None) -> str:
    return str(cell.metadata.get(METADATA_KEY, {}).get(ORIGIN_KEY, "")) if cell else ""


def format_solution(lines: list[str], starter: list[str] | None = None, indent: str = "") -> str:
    """A solution block. Without `starter`, students get the usual blank."""
    if starter is not None:
        commented_lines = [
            f"{indent}# {line.removeprefix(indent)}" if line.startswith(indent) else f"# {line}"
            for line in starter
        ]
        lines = [*lines, f"{indent}### STARTER", *map(str.rstrip, commented_lines)]
    return "\n".join([f"{indent}### BEGIN SOLUTION", *lines, f"{indent}### END SOLUTION"])


def format_message_option(message: object) -> list[str]:
    return [f"message={shlex.quote(' '.join(str(message).split()))}"] if message else []


def split_cell_magic(code: str) -> tuple[str, str]:
    """A cell magic must stay on the first line."""
    match = re.match(r"(?:\s*%%.*\n)?", code)
    assert match is not None
    return match[0], code[match.end() :]


def get_indentation(line: str) -> str:
    return line.removesuffix(line.lstrip())
