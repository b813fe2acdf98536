"""Determine which edition of a lesson a submitted notebook is a copy of.

Edition 1 is the original, and each `Lesson.added_later` call starts the next. A missing item is
never evidence of an earlier edition, so deleting cells cannot lower the maximum grade.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..checking import Lesson

# Colab and other editors may drop metadata, so the number is also stored in the title cell.
EDITION_COMMENT = "\n\n<!-- lecturelib edition {} -->"
EDITION_COMMENT_PATTERN = re.compile(r"\n{0,2}<!-- lecturelib edition (\d{1,4}) -->")


def compute_cell_id(source: str) -> str:
    """The id of a cell that is neither an answer nor a check. It matches until the cell changes."""
    return hashlib.sha256(EDITION_COMMENT_PATTERN.sub("", source).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class EditionEvidence:
    mentioned_items: set[str]  # named by a cell id, an answer label or a `check` call
    handout_items: set[str]  # listed in the checks that a handout embeds
    markdown_sources: list[str]
    recorded_editions: list[int]  # from the title cell and the metadata
    fingerprint: str  # from the metadata


def find_possible_editions(lesson: Lesson, evidence: EditionEvidence) -> range:
    """The edition numbers that are consistent with `evidence`. The range is never empty."""
    latest_edition = lesson.latest_edition
    exact_editions = list(evidence.recorded_editions)
    if evidence.handout_items:
        exact_editions.append(lesson.find_earliest_edition(evidence.handout_items))
    lower_bounds = [lesson.find_earliest_edition(evidence.mentioned_items)]
    digests = hash_sources(evidence.markdown_sources)
    for release in load_unrecorded_editions().get(lesson.name, []):
        if evidence.fingerprint in release["fingerprints"]:
            exact_editions.append(release["edition"])
        if digests.intersection(release["exclusive_cells"].split()):
            exact_editions.append(release["edition"])
        if digests.intersection(release["introduced_cells"].split()):
            lower_bounds.append(release["edition"])
    earliest_edition = min(max(*lower_bounds, *exact_editions, 1), latest_edition)
    return range(
        earliest_edition,
        (earliest_edition if earliest_edition <= max(exact_editions, default=0) else latest_edition)
        + 1,
    )


def hash_sources(sources: Iterable[str]) -> set[str]:
    """Digests of cell sources. Whitespace is normalized, because editors change it."""
    return {hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8] for text in sources}


@cache
def load_unrecorded_editions() -> dict[str, list[dict[str, Any]]]:
    """The notebooks of releases 0.1.0 and 0.2.0, which store no edition number, by lesson name.

    `exclusive_cells` are the digests of Markdown cells that no other edition contains, and
    `introduced_cells` those of cells that no earlier edition contains. The file is final: every
    later release records its edition.
    """
    path = Path(__file__).with_name("unrecorded_editions.json")
    editions: dict[str, list[dict[str, Any]]] = json.loads(path.read_bytes())
    return editions
