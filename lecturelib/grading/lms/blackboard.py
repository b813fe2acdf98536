"""Blackboard: `title_username_attempt_DATETIME_file` names."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from ..storage.submissions import Sender
from .adapter import LmsAdapter

FILENAME_PATTERN = re.compile(
    r"(?P<prefix>.+)_attempt_(?P<date>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)(?P<rest>_.+|\.txt)"
)


class Blackboard(LmsAdapter):
    name = "Blackboard"
    has_time_in_filename = True

    def __init__(
        self, paths: Sequence[PurePosixPath] = (), known_paths: Sequence[PurePosixPath] = ()
    ) -> None:
        self.title = _find_title(paths) or _find_title([*paths, *known_paths])

    def parse_filename(self, name: str) -> Sender | None:
        if not (match := FILENAME_PATTERN.fullmatch(name)):
            return None
        prefix = match["prefix"]
        username = prefix.removeprefix(self.title) if self.title else prefix.rpartition("_")[2]
        attempt = f"{match['date']} {match['time'].replace('-', ':')}"
        return Sender(username, self.name, username, attempt=attempt)

    def get_original_stem(self, stem: str, sender: Sender) -> str:
        return match["rest"][1:] if (match := FILENAME_PATTERN.fullmatch(stem)) else stem

    def is_metadata(self, path: PurePosixPath) -> bool:
        match = FILENAME_PATTERN.fullmatch(path.name)
        return bool(match and match["rest"] == ".txt")


def _find_title(paths: Sequence[PurePosixPath]) -> str:
    """A title and a username may both contain "_". The title is the prefix that all names share."""
    matches = (FILENAME_PATTERN.fullmatch(part) for path in paths for part in path.parts)
    prefixes = {match["prefix"] for match in matches if match}
    columns = zip(*(prefix.split("_")[:-1] for prefix in prefixes)) if len(prefixes) > 1 else ()
    return "".join(f"{words[0]}_" for words in takewhile(lambda w: len(set(w)) == 1, columns))
