"""Brightspace: `ID-N - Full Name - Aug 28, 2019 919 PM - file` names."""

import re
from pathlib import PurePosixPath

from ..names import normalize_name
from ..storage.submissions import Sender
from .adapter import LmsAdapter

FILENAME_PATTERN = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>(?:\w+\.? \d\d?|\d\d? \w+\.?),? \d{4}) "
    r"(?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?:\s?(?P<meridiem>[AP])M)?(?: - .+)?"
)
# The start of each month's name, without accents, in English, French, Spanish, German and Dutch.
MONTH_PATTERNS = [
    "jan|ene", "feb|fev", "mar|mrt|maa|mrz", "apr|avr|abr", "may|mai|mei", "jun|juin", "jul|juil",
    "aug|aou|ago", "sep", "oct|okt", "nov", "dec|dic|dez",
]  # fmt: skip


class Brightspace(LmsAdapter):
    name = "Brightspace"
    has_time_in_filename = True

    def parse_filename(self, name: str) -> Sender | None:
        match = FILENAME_PATTERN.fullmatch(name)
        return match and Sender(match["name"], self.name, match["id"], attempt=_parse_time(match))

    def get_original_stem(self, stem: str, sender: Sender) -> str:
        return stem.rpartition(" - ")[2]

    def is_metadata(self, path: PurePosixPath) -> bool:
        return path.name == "index.html" and not any(map(FILENAME_PATTERN.fullmatch, path.parts))


def _parse_time(match: re.Match[str]) -> str:
    """ISO format. An unknown month becomes 00, so that the time is invalid and the grade held."""
    day, year = re.findall(r"\d+", match["date"])[-2:]
    name = re.sub(r"\d", "", normalize_name(match["date"]))
    month = next((n for n, pattern in enumerate(MONTH_PATTERNS, 1) if re.match(pattern, name)), 0)
    hour = int(match["hour"])
    if match["meridiem"]:
        hour = hour % 12 + 12 * (match["meridiem"] == "P")
    return f"{year}-{month:02}-{int(day):02} {hour:02}:{match['minute']}"
