"""Late penalties. Only an LMS record or an instructor's entry can cause one."""

import math
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..lms import get_adapter
from ..storage.decisions import DecisionIndex, DecisionKey, Kind
from ..storage.submissions import ANONYMOUS
from ..submissions.attempts import SelectedAttempt
from ..submissions.files import SubmittedFile, convert_time
from ..submissions.identity import IdentityResolver

MAX_UTC_OFFSET = timedelta(hours=14)  # a zip's times may be in the server's time zone
CLOCK_TOLERANCE = timedelta(minutes=65)  # allows for a change to daylight saving time
MIN_CLOCK_SAMPLE_COUNT = 2
ENTER_TIME_MESSAGE = "use `lecturelib decide --handed-in STUDENT TIME`"


class Lateness(NamedTuple):
    days: int = 0  # begun since the deadline
    penalty: float = 0  # a fraction of the maximum
    note: str = ""
    hold_reason: str = ""


class LatePolicy:
    def __init__(
        self,
        attempts: list[SelectedAttempt],
        identities: IdentityResolver,
        decisions: DecisionIndex,
        zone: ZoneInfo,
    ) -> None:
        self.attempts, self.identities = attempts, identities
        self.decisions, self.zone = decisions, zone

    def parse_time(self, text: str) -> datetime:
        """A stored time, in the database's zone, to the minute."""
        return convert_time(datetime.fromisoformat(text), self.zone).replace(
            second=0, microsecond=0
        )

    def get_lateness(self, attempt: SelectedAttempt, notebook: str) -> Lateness:
        """`notebook` is the attempt's own, or the one that an ungraded file was submitted for."""
        rule = self.decisions.get_value(DecisionKey(Kind.DEADLINE, notebook=notebook))
        if not rule:
            return Lateness()
        extension = self._get_extension(attempt, notebook)
        effective_deadline = max(self.parse_time(text) for text in (extension, rule["due"]) if text)
        file = _find_first_copy(attempt)
        times, source = self._find_times(attempt, file, notebook)
        day_counts = {
            max(0, math.ceil((time - effective_deadline) / timedelta(days=1))) for time in times
        }
        if len(day_counts) > 1:
            times_text = " and ".join(f"{time:%Y-%m-%d %H:%M}" for time in sorted(times))
            return _create_hold(
                f"{source} gives the times {times_text} (download again, or {ENTER_TIME_MESSAGE})"
            )
        if not day_counts:
            return self._get_without_time(
                attempt, file, notebook, effective_deadline, bool(extension)
            )
        if not (days := day_counts.pop()):
            return Lateness()
        if not extension and (
            same_name_attempt := self._find_same_name_extension(attempt, notebook)
        ):
            return _create_hold(
                f"{same_name_attempt} has an extension and may be the same group (pass --gradebook "
                f"with --groups, or use `lecturelib decide` with --same-student or "
                f"--different-student)"
            )
        note = f"handed in {min(times):%Y-%m-%d %H:%M %Z}, according to {source}"
        return Lateness(days, min(1, days * rule["penalty"] / 100), note)

    def _get_extension(self, attempt: SelectedAttempt, notebook: str) -> str:
        key = DecisionKey(Kind.EXTENSION, attempt.student_id, notebook)
        return str(self.decisions.get_value(key).get("due", ""))

    def _find_times(
        self, attempt: SelectedAttempt, file: SubmittedFile, notebook: str
    ) -> tuple[set[datetime], str]:
        """The recorded submission times of `file`, and their source."""
        entered_times = self._get_times(Kind.INSTRUCTOR_TIME, attempt, notebook)
        for copy in (f for f in attempt.history if f.content_key == file.content_key):
            if text := entered_times.get(copy.submission.digest):
                return {self.parse_time(text)}, "the instructor"
        adapter = get_adapter(file.sender.lms)
        if file.submission.is_manual:
            return set(), ""
        if time := adapter.get_submission_time(file.sender):
            return {self.parse_time(time.isoformat())}, adapter.name
        if adapter.has_time_in_roster:
            return self._find_roster_times(attempt, file, notebook), f"{adapter.name}'s worksheet"
        return set(), ""

    def _find_roster_times(
        self, attempt: SelectedAttempt, file: SubmittedFile, notebook: str
    ) -> set[datetime]:
        """A worksheet may be older or newer than the download, so attribute each of its times."""
        offset, times = self._clock_offset, set()
        versions = [f for f in attempt.history if not f.submission.is_manual]
        for time in self._parse_roster_times(attempt, notebook):
            file_time = time + (offset or timedelta())
            nearest_version = min(versions, key=lambda version: abs(version.time - file_time))
            is_stale = offset is not None and file.time > file_time + CLOCK_TOLERANCE
            if nearest_version.content_key == file.content_key and not is_stale:
                times.add(time)
        return times

    def _get_without_time(
        self,
        attempt: SelectedAttempt,
        file: SubmittedFile,
        notebook: str,
        effective_deadline: datetime,
        is_extended: bool,
    ) -> Lateness:
        adapter = get_adapter("" if file.submission.is_manual else file.sender.lms)
        is_after_deadline = file.time.replace(second=0, microsecond=0) > effective_deadline
        if adapter.has_late_flag:
            # The file's time is that of the download, so the submission was no later than it.
            is_within_extension = is_extended and file.time + MAX_UTC_OFFSET <= effective_deadline
            if not file.sender.is_flagged_late or is_within_extension:
                return Lateness()
            return _create_hold(
                f"{adapter.name} flags it as late, but not by how much ({ENTER_TIME_MESSAGE})"
            )
        if adapter.has_time_in_filename:
            return _create_hold(
                f"the time in its file name cannot be parsed ({ENTER_TIME_MESSAGE})"
            )
        if adapter.has_time_in_roster and (
            is_after_deadline or self._get_times(Kind.LMS_TIME, attempt, notebook)
        ):
            return _create_hold(
                f"it may be late, and no {adapter.name} worksheet has the time of this attempt "
                f"(pass a new one, in English, with --gradebook, or {ENTER_TIME_MESSAGE})"
            )
        entered_times = self._get_times(Kind.INSTRUCTOR_TIME, attempt, notebook)
        if any(self.parse_time(text) > effective_deadline for text in entered_times.values()):
            return _create_hold(
                f"an earlier attempt was late, and this one has no time ({ENTER_TIME_MESSAGE})"
            )
        note = "may be late: its file time is after the deadline, which alone causes no penalty"
        return Lateness(note=note * is_after_deadline)

    def _get_times(self, kind: Kind, attempt: SelectedAttempt, notebook: str) -> dict[str, str]:
        by_basis = self.decisions.get_by_basis(DecisionKey(kind, attempt.student_id, notebook))
        values = {
            basis: current_decisions[-1].value
            for basis, current_decisions in by_basis.items()
            if current_decisions
        }
        return {basis: value["time"] for basis, value in values.items() if value}

    def _parse_roster_times(self, attempt: SelectedAttempt, notebook: str) -> list[datetime]:
        times = []
        for text in self._get_times(Kind.LMS_TIME, attempt, notebook).values():
            with suppress(ValueError):
                times.append(self.parse_time(text))
        return times

    @cached_property
    def _clock_offset(self) -> timedelta | None:
        """File time minus worksheet time, if it is the same for most of the class.

        It is not if the files were copied, and then their times say nothing about a worksheet.
        """
        offsets = [
            attempt.file.time - max(times)
            for attempt in self.attempts
            if (times := self._parse_roster_times(attempt, attempt.notebook))
        ]
        median = sorted(offsets)[(len(offsets) - 1) // 2] if offsets else timedelta()
        count = sum(abs(offset - median) <= CLOCK_TOLERANCE for offset in offsets)
        is_consistent = count >= MIN_CLOCK_SAMPLE_COUNT and 2 * count > len(offsets)
        return median if is_consistent and abs(median) <= 2 * MAX_UTC_OFFSET else None

    def _find_same_name_extension(self, attempt: SelectedAttempt, notebook: str) -> str:
        """Without group data, two members' uploads look like two students of the same name."""
        identities, sender = self.identities, attempt.sender
        roster = identities.rosters.get(notebook)
        if roster and roster.has_groups or identities.is_confirmed_different(attempt.student_id):
            return ""
        if not get_adapter(sender.lms).has_group_export or sender.name == ANONYMOUS:
            return ""
        same_name_attempts = self._attempts_by_name[sender.lms, sender.name, notebook]
        return next((a.label for a in same_name_attempts if self._get_extension(a, notebook)), "")

    @cached_property
    def _attempts_by_name(self) -> dict[tuple[str, str, str], list[SelectedAttempt]]:
        attempts = defaultdict(list)
        for attempt in self.attempts:
            attempts[attempt.sender.lms, attempt.sender.name, attempt.notebook].append(attempt)
        return attempts


def _find_first_copy(attempt: SelectedAttempt) -> SubmittedFile:
    """Submitting unchanged answers again does not make them late."""
    files = attempt.history[attempt.history.index(attempt.file) :]
    copies = list(takewhile(lambda file: file.content_key == attempt.file.content_key, files))
    first_copy = copies[-1]
    if not first_copy.sender.attempt:
        return first_copy
    # The latest download of an LMS attempt has its current late flag.
    downloads = [file for file in copies if file.sender.attempt == first_copy.sender.attempt]
    latest_download = max(
        downloads, key=lambda file: file.submission.file_time.replace(tzinfo=None)
    )
    return (
        latest_download
        if latest_download.sender.is_flagged_late != first_copy.sender.is_flagged_late
        else first_copy
    )


def _create_hold(reason: str) -> Lateness:
    return Lateness(hold_reason=reason)
