"""From all the files ever submitted to one row for each student and notebook."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from ..lms import get_adapter
from ..names import normalize_name
from ..storage.decisions import TOTAL, DecisionIndex, DecisionKey, Kind, get_sort_key
from ..storage.digests import hash_texts
from ..storage.submissions import ANONYMOUS, Sender
from .files import SubmittedFile
from .identity import IdentityResolver
from .senders import get_original_name

MAX_FILES_PER_NOTE = 10
SAME_UPLOAD_INTERVAL = timedelta(minutes=2)
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".html")
JUPYTER_COPY = re.compile(r"-Copy\d+\.")


@dataclass(slots=True, eq=False)
class SelectedAttempt:
    """The file that counts. With no notebook, it stands for files that could not be graded."""

    file: SubmittedFile
    history: list[SubmittedFile]  # the student's files of this notebook, newest first
    notes: list[str]
    label: str = ""
    sender: Sender = Sender("")  # of `file`, with a name if any download revealed one
    hold_reasons: list[str] = field(default_factory=list)
    basis: str = ""  # with no notebook: a digest of all the student's files that count
    is_newest: bool = True  # with no notebook: no later file of the student was graded

    @property
    def notebook(self) -> str:
        return self.file.notebook

    @property
    def student_id(self) -> str:
        return self.file.student_id


def get_withdrawal_key(file: SubmittedFile) -> DecisionKey:
    return DecisionKey(Kind.WITHDRAWAL, file.student_id, basis=file.submission.digest)


def select_attempts(
    identities: IdentityResolver, decisions: DecisionIndex
) -> list[SelectedAttempt]:
    by_student = defaultdict(list)
    for file in identities.files:
        if not decisions.get_value(get_withdrawal_key(file)):
            scope = file.notebook or file.submission.assignment
            by_student[identities.resolve_id(file.student_id, scope)].append(file)
    attempts = []
    for files in by_student.values():
        for attempt in _select_for_student(files, decisions, identities.notebooks):
            attempt.label, attempt.sender = _get_display_name(attempt, files, identities)
            attempts.append(attempt)
    _disambiguate_labels(attempts, identities)
    _hold_ambiguous_students(attempts, identities)
    return sorted(attempts, key=lambda a: (a.label.casefold(), a.label, a.notebook))


def _select_for_student(
    files: list[SubmittedFile], decisions: DecisionIndex, notebooks: list[str]
) -> list[SelectedAttempt]:
    files = _remove_replaced(files)
    by_notebook = defaultdict(list)
    for file in sorted(files, key=_get_order_key, reverse=True):
        by_notebook[file.notebook].append(file)
    failed_files = _remove_copies(by_notebook.pop("", []))
    attempts = [_select_newest(history) for history in by_notebook.values()]

    # A data file beside a notebook is only noted. A notebook that failed has a row of its own,
    # until a later file of the same name is graded.
    failed_files.sort(key=lambda file: not _is_notebook_or_zip(file))
    blocking_files = [
        file
        for file in failed_files
        if not attempts
        or all(_is_separate_attempt(file, attempt) for attempt in attempts)
        or _may_be_missing_notebook(file, set(notebooks) - by_notebook.keys())
        or (_is_notebook_or_zip(file) and not any(_is_resubmission(a.file, file) for a in attempts))
    ] or (failed_files if failed_files and _has_manual_total(failed_files[0], decisions) else [])
    extra_names = [file.submission.filename for file in failed_files if file not in blocking_files]
    for attempt in attempts:
        if extra_names:
            attempt.notes.append(f"also handed in: {', '.join(extra_names[:MAX_FILES_PER_NOTE])}")
        attempt.notes += [
            f"{file.submission.filename} could not be graded"
            for file in blocking_files[:MAX_FILES_PER_NOTE]
        ]
    if not blocking_files:
        return attempts
    notes = [
        f"{file.submission.filename}: {file.note}" for file in blocking_files[:MAX_FILES_PER_NOTE]
    ]
    ungraded_attempt = SelectedAttempt(blocking_files[0], blocking_files, notes)
    counted_files = [*blocking_files, *(attempt.file for attempt in attempts)]
    ungraded_attempt.basis = hash_texts(*(file.original_digest for file in counted_files))
    ungraded_attempt.is_newest = not any(
        _is_later(attempt.file, blocking_files[0]) for attempt in attempts
    )
    if not blocking_files[0].submission.assignment and len(notebooks) > 1:
        # A PDF is a placeholder for a missing notebook.
        ungraded_attempt.is_newest &= _is_notebook_or_zip(blocking_files[0])
    return [*attempts, ungraded_attempt]


def _remove_replaced(files: list[SubmittedFile]) -> list[SubmittedFile]:
    """Remove what --student replaced, including later copies of it."""
    replaced_keys = set()
    for index, manual in enumerate(files):
        contents = {
            f.content_key for f in files if f.submission.digest in manual.submission.replaces
        }
        for file in files if contents else []:
            is_later = (
                files.index(file) >= index
                if file.submission.is_manual
                else file.sender.attempt > manual.sender.attempt
            )
            is_same_kind = file.notebook in (manual.notebook, "")  # a PDF replaces no notebook
            if file.content_key in contents and is_same_kind and not is_later:
                replaced_keys.add(file)
    return [file for file in files if file not in replaced_keys]


def _select_newest(history: list[SubmittedFile]) -> SelectedAttempt:
    """Attempts from different sources have no order, unless --student replaced earlier ones."""
    newest_by_source: dict[tuple[str, str], SubmittedFile] = {}
    for file in history:
        newest_by_source.setdefault(_get_source(file), file)
    candidates = list(newest_by_source.values())
    resubmissions = [file for file in candidates if not file.submission.is_manual]
    if resubmissions:
        candidates = [file for file in candidates if not file.submission.replaces]
    newest_file = candidates[0]
    attempt = SelectedAttempt(newest_file, history, [newest_file.note] if newest_file.note else [])
    names = {file.content_key: file.submission.path for file in candidates}
    has_invalid_time = any(
        get_adapter(file.sender.lms).has_time_in_filename
        and not file.submission.is_manual
        and not get_adapter(file.sender.lms).get_submission_time(file.sender)
        for file in history
    )
    if has_invalid_time:
        names |= {file.content_key: file.submission.path for file in history}
    names |= {f.content_key: f.submission.path for f in history if _may_be_intended(f, newest_file)}
    if len(names) > 1:
        attempt.hold_reasons.append(
            f"it is not known which of {' and '.join(sorted(names.values()))} counts "
            "(use `lecturelib decide --withdraw FILE`)"
        )
    older_files = [f for f in _remove_copies(history) if f.content_key != newest_file.content_key]
    attempt.notes += [
        f"an older attempt was not used: {file.submission.filename}"
        + f" (it scored {file.score:g})" * (file.score > newest_file.score)
        for file in older_files[:MAX_FILES_PER_NOTE]
    ]
    return attempt


def _may_be_intended(older_file: SubmittedFile, newest_file: SubmittedFile) -> bool:
    """Whether `newest_file` may be a blank handout or an unrelated file, and not a resubmission."""
    is_same_upload = (
        newest_file.sender.lms
        and abs(newest_file.time - older_file.time) <= SAME_UPLOAD_INTERVAL
        and _get_original_name(older_file) != _get_original_name(newest_file)
    )
    is_other_notebook = newest_file.note and not older_file.note
    return bool(
        is_other_notebook
        or (older_file.score > newest_file.score and (newest_file.is_blank or is_same_upload))
    )


def _is_separate_attempt(file: SubmittedFile, graded_attempt: SelectedAttempt) -> bool:
    """Whether `file` is a later LMS attempt, and not a second file of the graded one."""
    last_download = max(other_file.time for other_file in graded_attempt.history)
    return file.sender.attempt > graded_attempt.file.sender.attempt and (
        get_adapter(file.sender.lms).has_time_in_filename
        or file.time - last_download > SAME_UPLOAD_INTERVAL
    )


def _may_be_missing_notebook(file: SubmittedFile, missing_notebooks: set[str]) -> bool:
    if assignment := file.submission.assignment:
        return assignment in missing_notebooks
    return bool(missing_notebooks) and file.submission.filename.lower().endswith(DOCUMENT_SUFFIXES)


def _get_source(file: SubmittedFile) -> tuple[str, str]:
    if file.submission.is_manual:
        return "--student", _get_original_name(file)
    return file.sender.lms, ""


def _get_order_key(file: SubmittedFile) -> tuple[str, bool, datetime, float, bool, str, str]:
    attempt, submission = file.sender.attempt, file.submission
    # Within one LMS attempt, a -Copy1 file was made after the download.
    is_original = not (attempt and JUPYTER_COPY.search(submission.filename))
    is_named = file.sender.name != ANONYMOUS
    return attempt, is_original, file.time, file.score, is_named, submission.path, submission.digest


def _is_later(file: SubmittedFile, other_file: SubmittedFile) -> bool:
    return (file.sender.attempt, file.time) > (other_file.sender.attempt, other_file.time)


def _is_resubmission(file: SubmittedFile, failed_file: SubmittedFile) -> bool:
    return _is_later(file, failed_file) and _get_original_name(file) == _get_original_name(
        failed_file
    )


def _get_original_name(file: SubmittedFile) -> str:
    return get_original_name(file.sender, file.submission.path, [file.notebook or "hw"])


def _is_notebook_or_zip(file: SubmittedFile) -> bool:
    filename = file.submission.filename.lower()
    return ".ipynb" in filename or filename.endswith(".zip")


def _remove_copies(files: list[SubmittedFile]) -> list[SubmittedFile]:
    unique_files: dict[str, SubmittedFile] = {}
    for file in files:
        unique_files.setdefault(file.content_key, file)
    return list(unique_files.values())


def _has_manual_total(file: SubmittedFile, decisions: DecisionIndex) -> bool:
    by_basis = decisions.get_by_basis(DecisionKey(Kind.GRADE, file.student_id, "", TOTAL))
    latest_decision = max(
        (d for group in by_basis.values() for d in group), key=get_sort_key, default=None
    )
    return bool(latest_decision and latest_decision.value)


def _get_display_name(
    attempt: SelectedAttempt, files: list[SubmittedFile], identities: IdentityResolver
) -> tuple[str, Sender]:
    """Prefer the name in the roster, then the LMS's latest, then the shortest plain name."""
    named_files = [file for file in files if file.sender.lms and file.sender.name != ANONYMOUS]
    same_sender = [file for file in named_files if file.sender.id == attempt.file.sender.id]
    same_upload = [
        file for file in named_files if file.sender.attempt == attempt.file.sender.attempt
    ]
    if candidates := same_sender or same_upload or named_files:
        members = identities.get_members(attempt.student_id, attempt.notebook)
        names = {
            name for entry in members for name in (*entry.aliases, normalize_name(entry.group))
        }
        in_roster = [file for file in candidates if normalize_name(file.sender.name) in names]
        label = (in_roster or candidates)[-1].sender.label
    else:
        label = min(map(identities.get_label, files), key=lambda name: (len(name), name))
    return label, (same_upload or [attempt.file])[-1].sender


def _disambiguate_labels(attempts: list[SelectedAttempt], identities: IdentityResolver) -> None:
    """A label names one student, even if an LMS username equals a plain file name."""
    students = {(a.label, identities.resolve_id(a.student_id, a.notebook)) for a in attempts}
    counts = Counter(label for label, _ in students)
    lms_labels = {attempt.label for attempt in attempts if attempt.sender.lms}
    for attempt in attempts:
        if counts[attempt.label] > 1 and attempt.label in lms_labels and not attempt.sender.lms:
            attempt.label += " (file name)"


def _hold_ambiguous_students(attempts: list[SelectedAttempt], identities: IdentityResolver) -> None:
    by_file = {attempt.file: attempt for attempt in attempts}
    for cluster in identities.find_ambiguities(by_file):
        labels = sorted(by_file[file].label for file in cluster)[:MAX_FILES_PER_NOTE]
        reason = (
            f"{' and '.join(map(repr, labels))} may be one student "
            "(use `lecturelib decide` with --same-student A B or --different-student A)"
        )
        for file in cluster:
            by_file[file].hold_reasons = list(dict.fromkeys([*by_file[file].hold_reasons, reason]))
