"""Check the ids that students entered to get their own data."""

from collections import defaultdict
from collections.abc import Iterable

from ..names import normalize_name
from ..storage.rosters import RosterEntry
from ..submissions.attempts import SelectedAttempt
from ..submissions.identity import IdentityResolver

MISSING_ID = "the student id is missing or invalid"
DUPLICATED_ID = "another student entered the same student id"
CONTRADICTED_ID = "the student id is not theirs in the roster"


class EnteredIds:
    """`entered_ids` has the id, or "", of each attempt at one notebook that asks for an id."""

    def __init__(
        self, entered_ids: Iterable[tuple[SelectedAttempt, str]], identities: IdentityResolver
    ) -> None:
        self.identities = identities
        self._students: dict[str, set[str]] = defaultdict(set)  # by entered id
        self._roster_ids: set[str] = set()
        matches, rosters = [], {}
        for attempt, entered_id in entered_ids:
            self._students[entered_id].add(
                identities.resolve_id(attempt.student_id, attempt.notebook)
            )
            if entered_id and (own_ids := self._list_own_ids(attempt)):
                matches.append(normalize_name(entered_id) in own_ids)
                rosters[attempt.notebook] = identities.rosters[attempt.notebook]
        for roster in rosters.values():
            self._roster_ids |= _collect_ids(roster.entries)
        # An export may lack the kind of id that students enter, as Moodle's worksheet does.
        self._roster_has_ids = 2 * sum(matches) >= len(matches)

    def find_problem(self, attempt: SelectedAttempt, entered_id: str) -> str:
        if not entered_id:
            return MISSING_ID
        own_ids, key = self._list_own_ids(attempt), normalize_name(entered_id)
        if own_ids and key not in own_ids and (self._roster_has_ids or key in self._roster_ids):
            return CONTRADICTED_ID
        is_duplicated = len(self._students[entered_id]) > 1
        return DUPLICATED_ID if is_duplicated and key not in own_ids else ""

    def _list_own_ids(self, attempt: SelectedAttempt) -> set[str]:
        return _collect_ids(self.identities.get_members(attempt.student_id, attempt.notebook))


def _collect_ids(entries: Iterable[RosterEntry]) -> set[str]:
    return {normalize_name(text) for entry in entries for text in (entry.lms_id, *entry.aliases)}
