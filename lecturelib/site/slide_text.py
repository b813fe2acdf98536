"""Select the sentences of a lesson's Markdown that a slide shows, and estimate their height."""

import math
import re
from itertools import batched

from ..authoring.lesson_structure import split_blocks
from ..rendering.math_delimiters import find_formulas

CHARACTERS_PER_LINE = 85
MAX_TABLE_ROW_COUNT = 11
MAX_EXCERPT_LENGTH = 200  # rendered characters
SENTENCE_BOUNDARY = re.compile(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)(?:\*\*|[\"”])?\s+(?=[^a-z\s])")
UNBREAKABLE_SPAN = re.compile(r"`[^`]*`|\([^()]*[^().?!]\)|(?<=\()[^()]*(?=\))")
MIN_STANDALONE_LENGTH = 45  # rendered characters
MAX_CONTEXT_SENTENCE_COUNT = 2
BACK_REFERENCE = re.compile(
    r"(?:Th(?:at|is|ese|ose|ey|eir|en)|Its?|Such|So|But|And|Instead|Here it|Each of)\b"
)
MARKDOWN_LINK = re.compile(r"(?<![!\w\]])\[([^\]\[$`]*)\]\([^()\s]+\)")


def remove_links(markdown: str) -> str:
    return MARKDOWN_LINK.sub(r"\1", markdown)


def split_sentences(paragraph: str) -> list[str]:
    """Never splits inside a formula, a code span or parentheses, or after a bold label."""
    masked_text = paragraph
    for formula in find_formulas(paragraph):
        padding = "X" * (formula.end - formula.start)
        masked_text = masked_text[: formula.start] + padding + masked_text[formula.end :]
    masked_text = UNBREAKABLE_SPAN.sub(lambda span: "X" * len(span[0]), masked_text)
    masked_text = re.sub(r"\*\*[^*]+\*\*", lambda span: "X" * len(span[0]), masked_text)
    # A parenthesis that is followed by a capital letter ends a sentence.
    masked_text = re.sub(
        r"\(X+\)(?=\s+[A-Z])", lambda span: "X" * (len(span[0]) - 1) + ".", masked_text
    )
    offsets = [0, *(boundary.end() for boundary in SENTENCE_BOUNDARY.finditer(masked_text)), None]
    return [paragraph[start:end].strip() for start, end in zip(offsets, offsets[1:])]


def create_excerpt(paragraph: str, max_length: int = MAX_EXCERPT_LENGTH) -> str:
    """Return the first sentence, and as many of the next ones as fit in `max_length`."""
    excerpt, *sentences = split_sentences(paragraph)
    for sentence in sentences:
        if estimate_length(f"{excerpt} {sentence}") > max_length:
            break
        excerpt += f" {sentence}"
    return excerpt


def select_key_sentences(sentences: list[str], includes_last: bool) -> list[str]:
    """Return the sentences with a bold term. One that cannot stand alone gets its context."""
    excerpts: list[str] = []
    selected_index = -1
    for index, sentence in enumerate(sentences):
        if "**" not in sentence and not (includes_last and index == len(sentences) - 1):
            continue
        start_index, min_index = index, max(selected_index + 1, index - MAX_CONTEXT_SENTENCE_COUNT)
        if estimate_length(sentence) < MIN_STANDALONE_LENGTH:
            start_index = max(index - 1, min_index)
        while start_index > min_index and BACK_REFERENCE.match(sentences[start_index]):
            start_index -= 1
        excerpts.append(" ".join(sentences[start_index : index + 1]))
        selected_index = index
    return excerpts


def split_list_items(markdown: str) -> list[str]:
    return re.split(r"\n(?=(?:[-*]|\d+\.) )", markdown)


def split_table(markdown: str) -> list[str]:
    """Return tables of at most MAX_TABLE_ROW_COUNT rows, each with the original header."""
    lines = markdown.splitlines()
    header, rows = lines[:2], lines[2:]
    batches = list(batched(rows, MAX_TABLE_ROW_COUNT, strict=False)) or [()]
    return ["\n".join([*header, *batch]) for batch in batches]


def estimate_length(markdown: str) -> int:
    """Estimate the rendered character count, in which a LaTeX command is one character."""
    return len(re.sub(r"\\(?:math|bold)\w+|[${}*`^_]", "", re.sub(r"\\(?!math)\w+", "x", markdown)))


def estimate_line_count(markdown: str) -> float:
    """Estimate the height in lines of text, including the margins."""
    return sum(_estimate_block_height(block.text) for block in split_blocks(markdown))


def _estimate_block_height(markdown: str) -> float:
    if markdown.startswith("$$"):
        row_height = 1.8 if re.search(r"\\(?:frac|sum)", markdown) else 1.2
        return 0.6 + row_height * (1 + min(markdown.count("\\\\"), 2))
    if markdown.startswith(("|", "```")):
        return markdown.count("\n") * (1.1 if markdown.startswith("|") else 0.65)
    lengths = map(estimate_length, split_list_items(markdown))
    return sum(math.ceil(length / CHARACTERS_PER_LINE) + 0.3 for length in lengths)
