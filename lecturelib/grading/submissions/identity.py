"""Which internal ids belong to one student or group.

Every sender and roster entry has an id that never changes, and decisions refer to those ids. This
module joins the ids of one student, using the stored facts alone. Display names play no part in
finding a decision, so renaming a student cannot lose one.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from ...errors import LecturelibError
from ..lms import get_adapter
from ..names import normalize_name, remove_extension, split_student_name
from ..storage.database import GradeDatabase
from ..storage.decisions import DecisionIndex, Kind
from ..storage.digests import create_id
from ..storage.rosters import Roster, RosterEntry
from ..storage.submissions import ANONYMOUS
from .files import SubmittedFile

NUMBERED_COPY = re.compile(r" ?\(\d{1,2}\)$")
DIGIT_SUFFIX = re.compile(r"(?<=\D)\d$")


class DisjointSets[T: Hashable]:
    def __init__(self) -> None:
        self._parents: dict[T, T] = {}

    def find(self, item: T) -> T:
        while (parent := self._parents.get(item, item)) != item:
            self._parents[item] = item = self._parents.get(parent, parent)
        return item

    def join(self, first: T, second: T) -> None:
        self._parents[self.find(second)] = self.find(first)


class IdentityResolver:
    def __init__(
        self, database: GradeDatabase, files: list[SubmittedFile], decisions: DecisionIndex
    ) -> None:
        self.files, self.rosters = files, database.get_rosters()
        self.notebooks = sorted({file.notebook for file in files} - {""})
        self._students = DisjointSets[str]()
        self._section_files = _find_section_files(files)
        self._extra_names: dict[str, str] = {}  # given with --same-student, by id
        for alias_id, student_id in database.list_student_aliases():
            self._students.join(student_id, alias_id)
        self._join_files()
        for key in decisions.list_keys(Kind.SAME_STUDENT):
            if value := decisions.get_value(key):
                self._students.join(key.student_id, key.basis)
                self._extra_names[key.basis] = value["name"]
        for roster in self.rosters.values():
            self._join_roster(roster)
        self._group_ids = {name: self._map_groups(r) for name, r in self.rosters.items()}
        self._different_ids = {
            self._students.find(key.student_id)
            for key in decisions.list_keys(Kind.DIFFERENT_STUDENT)
            if decisions.get_value(key)
        }

    def resolve_id(self, student_id: str, notebook: str = "") -> str:
        """One id for the student, or for their group if `notebook` is group work."""
        student_id = self._students.find(student_id)
        notebook = notebook or self.get_only_notebook()
        return self._group_ids.get(notebook, {}).get(student_id, student_id)

    def get_only_notebook(self) -> str:
        return self.notebooks[0] if len(self.notebooks) == 1 else ""

    def get_label(self, file: SubmittedFile) -> str:
        """The name that this one file gives to its student."""
        if file in self._section_files:
            return f"{file.sender.label}/{remove_extension(file.submission.filename)}"
        return file.sender.label

    def get_members(self, student_id: str, notebook: str) -> list[RosterEntry]:
        """The entries of the notebook's roster who get the grade of `student_id`."""
        return self._members.get((notebook, self.resolve_id(student_id, notebook)), [])

    def get_names(self, student_id: str) -> set[str]:
        """The plain names of one student, including those given with --same-student."""
        return self._plain_names_by_student.get(self._students.find(student_id), set())

    def get_any_name(self, student_id: str) -> str:
        names = {e.student_id: e.name for roster in self.rosters.values() for e in roster.entries}
        names |= self._extra_names | {file.student_id: self.get_label(file) for file in self.files}
        root = self._students.find(student_id)
        return next((names[id] for id in names if self._students.find(id) == root), student_id)

    def is_confirmed_different(self, student_id: str) -> bool:
        return self._students.find(student_id) in self._different_ids

    def find_students(self, name: str, notebook: str = "") -> list[str]:
        """One id for each student or group that has `name` as a label, name, login or LMS id."""
        for key in (name, f"\0{normalize_name(name)}"):
            if ids := self._ids_by_name.get(key):
                return list({self.resolve_id(id, notebook): id for id in ids}.values())
        return []

    def find_student(self, name: str, notebook: str = "") -> str:
        ids = self.find_students(name, notebook)
        if len(ids) == 1:
            return ids[0]
        labels = list(dict.fromkeys(map(self.get_label, self.files)))
        if ids:
            matches = [label for label in labels if set(self._ids_by_name[label]) & set(ids)]
            raise LecturelibError(
                f"{len(ids)} students are called {name!r}: {', '.join(matches)}. "
                "Give the name as grades.csv has it."
            )
        suggestions = " or ".join(map(repr, get_close_matches(name, labels, cutoff=0.5)))
        raise LecturelibError(
            f"No student is called {name!r}. "
            + (f"Did you mean {suggestions}?" if suggestions else "Grade their work first.")
        )

    def find_ambiguities(self, files: Iterable[SubmittedFile]) -> list[list[SubmittedFile]]:
        """Sets of files, of one notebook each, whose names may or may not be one student's."""
        clusters: dict[tuple[str, str], dict[str, SubmittedFile]] = defaultdict(dict)
        candidates = [file for file in files if not self.is_confirmed_different(file.student_id)]
        names = {
            file: self._split_name(file) for file in candidates if file.sender.name != ANONYMOUS
        }
        plain_names = {"".join(words) for file, words in names.items() if not file.sender.lms}
        for file, words in names.items():
            spellings = {"".join(words), "".join(reversed(words))}
            if not file.sender.lms:  # bo2, bo_corrected and second/bo.ipynb may all be bo's
                stem = remove_extension(file.submission.filename)
                variants = ["".join(words[:count]) for count in range(1, len(words))]
                variants += [DIGIT_SUFFIX.sub("", "".join(words)), normalize_name(stem)]
                spellings |= plain_names.intersection(variants)
            scope = file.notebook or file.submission.assignment or self.get_only_notebook()
            for spelling in spellings - {""}:
                clusters[scope, spelling][self.resolve_id(file.student_id, scope)] = file
        return [
            list(cluster.values())
            for (notebook, _), cluster in clusters.items()
            if len(cluster) > 1
            and any(
                not file.sender.lms and not self.get_members(file.student_id, notebook)
                for file in cluster.values()
            )
        ]

    def _split_name(self, file: SubmittedFile) -> list[str]:
        name = file.sender.name if file.sender.lms else self.get_label(file).rpartition("/")[2]
        return split_student_name(NUMBERED_COPY.sub("", name), self.notebooks)

    def _join_files(self) -> None:
        first_by_upload: dict[tuple[str, ...], SubmittedFile] = {}
        for file in self.files:
            sender = file.sender
            if file not in self._section_files:
                self._students.join(sender.id, file.student_id)
            if sender.attempt:  # the same upload in an anonymous download and a named one
                upload = sender.lms, sender.attempt, file.submission.digest
                first_file = first_by_upload.setdefault(upload, file)
                is_same_file = first_file.submission.path == file.submission.path
                if is_same_file or (first_file.sender.name == ANONYMOUS) != (
                    sender.name == ANONYMOUS
                ):
                    self._students.join(first_file.student_id, file.student_id)

    def _join_roster(self, roster: Roster) -> None:
        """Join a sender to the only entry that has its name, unless LMS ids already decide."""
        entries = defaultdict(list)
        for entry in roster.entries:
            for alias in {*entry.aliases, entry.lms_id} - {""}:
                entries[alias].append(entry)
        for file in self.files:
            sender = file.sender
            name = sender.name if sender.lms else self.get_label(file).rpartition("/")[2]
            matches = (
                entries.get(normalize_name(name))
                or entries.get("".join(split_student_name(name, self.notebooks)))
                or entries.get(normalize_name(sender.name), [])
            )
            if len(matches) == 1 and not (sender.lms == roster.lms and matches[0].lms_id):
                self._students.join(matches[0].student_id, file.student_id)

    def _map_groups(self, roster: Roster) -> dict[str, str]:
        adapter, group_ids, ids_by_alias = get_adapter(roster.lms), {}, defaultdict(set)
        for entry in filter(lambda entry: entry.group, roster.entries):
            group_id = create_id("group", entry.group)
            group_ids[self._students.find(entry.student_id)] = group_id
            for alias in adapter.get_group_aliases(entry):
                ids_by_alias[roster.lms, normalize_name(alias)].add(group_id)
            ids_by_alias["", normalize_name(entry.group)].add(group_id)
        for file in self.files:
            matches = ids_by_alias.get((file.sender.lms, normalize_name(file.sender.name)), set())
            if len(matches) == 1:
                group_ids[self._students.find(file.student_id)] = min(matches)
        return group_ids

    @cached_property
    def _members(self) -> dict[tuple[str, str], list[RosterEntry]]:
        members = defaultdict(list)
        for notebook, roster in self.rosters.items():
            for entry in roster.entries:
                members[notebook, self.resolve_id(entry.student_id, notebook)].append(entry)
        return members

    @cached_property
    def _plain_names_by_student(self) -> dict[str, set[str]]:
        names = defaultdict(set)
        plain_labels = {f.student_id: self.get_label(f) for f in self.files if not f.sender.lms}
        for student_id, name in (self._extra_names | plain_labels).items():
            names[self._students.find(student_id)].add(name)
        return names

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        """Exact labels take precedence, so normalized aliases have a NUL prefix."""
        ids = defaultdict(list)

        def add_aliases(student_id: str, aliases: Sequence[str]) -> None:
            for alias in set(map(normalize_name, aliases)) - {""}:
                ids[f"\0{alias}"].append(student_id)

        for roster in self.rosters.values():
            for entry in roster.entries:
                add_aliases(entry.student_id, [*entry.aliases, entry.lms_id, entry.group])
        for student_id, name in self._extra_names.items():
            add_aliases(student_id, [name])
        for file in self.files:
            ids[label := self.get_label(file)].append(file.student_id)
            lms_names = [file.sender.name, file.sender.lms_id] if file.sender.lms else []
            add_aliases(file.student_id, [label, *lms_names])
        return ids


def _find_section_files(files: list[SubmittedFile]) -> set[SubmittedFile]:
    """A plain directory with differently named copies of one notebook holds several students."""
    ids = defaultdict(set)
    candidates = [file for file in files if file.student_id != file.sender.id]
    for file in candidates:
        if file.notebook and not file.sender.lms and not file.submission.is_manual:
            ids[file.sender.id, file.notebook].add(file.student_id)
    section_ids = {sender_id for (sender_id, _), names in ids.items() if len(names) > 1}
    return {file for file in candidates if file.sender.id in section_ids}
