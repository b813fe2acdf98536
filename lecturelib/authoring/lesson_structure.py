"""Split a lesson's Markdown cells into blocks, and find the blocks that a lecture covers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

BLOCK_PATTERN = re.compile(
    r"(?ms)^<details>.*?^</details>|^```.*?^```|^\$\$.*?\$\$[^\n]*|^#+ [^\n]*"
    r"|\S.*?(?=\n[ \t]*\n|\n(?:#+ |```|\$\$)|\Z)"
)
PATTERN_BY_KIND = {
    "heading": r"#+ ",
    "details": r"<details>",
    "code": r"```",
    "formula": r"\$\$",
    "options": r"- \*\*\(a\)",
    "list": r"(?:[-*]|\d+\.) ",
    "table": r"\|",
    "image": r"!\[",
    "prediction": r"(?s).*\*\*Predict first",
}
OMITTED_HEADING = re.compile(
    r".*\(optional\)$|#+ (?:Further reading|Practice|In your own words|Plot it yourself)\b"
)
TASK_HEADING = re.compile(r"#+ (?:Exercise|Question|Your experiment)\b")


@dataclass(frozen=True)
class MarkdownBlock:
    kind: str  # a key of PATTERN_BY_KIND, or "paragraph"
    text: str


def split_blocks(markdown: str) -> list[MarkdownBlock]:
    """A `<details>` element or a code fence is one block, even if it contains blank lines."""
    texts = BLOCK_PATTERN.findall(re.sub(r"(?s)<!--.*?-->", "", markdown))
    return [MarkdownBlock(_classify_block(text), text.strip()) for text in texts]


class CoreFilter:
    """Tracks the headings of successive cells, to omit the sections matching OMITTED_HEADING."""

    def __init__(self) -> None:
        self._omitted_level = 0  # the heading level of the open omitted section, or 0

    @property
    def is_in_core(self) -> bool:
        return not self._omitted_level

    def select_blocks(self, markdown: str) -> Iterator[MarkdownBlock]:
        for block in split_blocks(markdown):
            if block.kind == "heading":
                level = block.text.index(" ")
                if self.is_in_core or level <= self._omitted_level:
                    self._omitted_level = level if OMITTED_HEADING.match(block.text) else 0
            if block.text == "---":  # the links to other lessons follow this rule
                return
            if self.is_in_core:
                yield block


def _classify_block(text: str) -> str:
    kinds = (kind for kind, pattern in PATTERN_BY_KIND.items() if re.match(pattern, text))
    return next(kinds, "paragraph")
