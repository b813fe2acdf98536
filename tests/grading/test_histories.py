"""Random sequences of an instructor's actions, against an independent model of the grades."""

import os
import random
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from crashes import run_until_crash
from homework import (
    CORRECT_BODY,
    LATE_RULE,
    SIGNED_BODY,
    Marker,
    format_canvas_gradebook,
    format_worksheet,
    get_moodle_path,
    get_time,
    read_term,
)
from submissions import read_csv, write_files

ESSAYS = ["Outliers.", "Noise.", "Variance."]
TIME_ZONES = ["Asia/Tokyo", "America/Los_Angeles", "Europe/Paris"]
ACTIONS = [
    "submit", "submit", "submit", "grade_copied_directory", "rename_student", "add_late_joiner",
    "change_time_zone", "edit_sheet", "edit_sheet", "edit_stale_sheet", "edit_stale_sheet",
    "grade_and_undo", "extend_deadline", "change_points", "kill_command",
]  # fmt: skip


class Attempt(NamedTuple):
    hour: int  # since the deadline
    code: str
    essay: str
    member: int  # the id of the student who uploaded it


@dataclass(eq=False)
class Unit:
    """A student or a group."""

    name: str
    members: list[int]
    attempts: list[Attempt] = field(default_factory=list)
    essay_points: dict[str, float | None] = field(default_factory=dict)  # None: in conflict
    extension_hours: int = 0


class Course:
    """Performs each action with the real commands, and records it in the model."""

    def __init__(self, homework, lms, has_groups, rng, set_time_zone):
        self.homework, self.lms, self.has_groups, self.rng = homework, lms, has_groups, rng
        self.set_time_zone, self.code_points, self.hour = set_time_zone, 2, -30
        self.names, self.units, self.downloads, self.old_sheets = {}, [], [], []
        self.unused_points = rng.sample([n / 32 for n in range(65)], 65)
        for name in ("red", "blue", "green"):
            self.add_unit(name)
        self.submit()
        homework.decide(*LATE_RULE)

    def get_expected_total(self, unit):
        attempt = unit.attempts[-1]
        if (essay_points := unit.essay_points.get(attempt.essay)) is None:
            return None
        days = 0 if self.lms == "plain" else max(0, -((unit.extension_hours - attempt.hour) // 24))
        earned_points = 1 + self.code_points * (attempt.code == CORRECT_BODY) + essay_points
        return max(0, earned_points - min(1, days / 10) * (3 + self.code_points))

    def verify_grades(self):
        def parse_total(text):
            return pytest.approx(float(text)) if text else None

        expected = {self.get_label(u): self.get_expected_total(u) for u in self.list_submitters()}
        assert {k: parse_total(v) for k, v in self.homework.read_column().items()} == expected
        assert len(list(self.homework.marks.glob("feedback/*"))) == len(expected)
        assert not list(self.homework.marks.glob("*.edited-*"))
        expected = {
            self.names[member]: self.get_expected_total(unit) if unit.attempts else 0
            for unit in self.units
            for member in unit.members
            if unit.attempts or self.lms != "plain"
        }
        assert {k: parse_total(row[0]) for k, row in read_term(self.homework).items()} == expected

    def list_submitters(self):
        return [unit for unit in self.units if unit.attempts]

    def get_lms_id(self, unit):
        is_moodle_group = self.lms == "Moodle" and self.has_groups
        return self.units.index(unit) + 1 if is_moodle_group else unit.attempts[-1].member

    def get_label(self, unit):
        return unit.name if self.lms == "plain" else f"{unit.name} ({self.get_lms_id(unit)})"

    def get_path(self, unit, is_anonymous):
        attempt, lms_id = unit.attempts[-1], self.get_lms_id(unit)
        if self.lms == "Canvas":
            late_flag, attachment = "LATE_" * (attempt.hour > 0), f"{attempt.hour + 100}{lms_id:02}"
            prefix = (
                f"{late_flag}anon_x{lms_id:04}"
                if is_anonymous
                else f"{unit.name}_{late_flag}{lms_id}"
            )
            return f"{prefix}_{attachment}_hw.ipynb"
        if self.lms == "Moodle":
            return get_moodle_path("Participant" if is_anonymous else unit.name, lms_id)
        return f"{unit.name}.ipynb"

    def write_roster(self):
        units = {member: unit for unit in self.units for member in unit.members}
        if self.lms == "Canvas":
            options = self.homework.write_export(format_canvas_gradebook(*self.names.values()))
            groups = {member: unit.name for member, unit in units.items()}
            return options + (self.homework.write_groups(groups) if self.has_groups else ())
        students = [(n, units[m].name) if self.has_groups else n for m, n in self.names.items()]
        hours = {
            self.names[m]: unit.attempts[-1].hour for m, unit in units.items() if unit.attempts
        }
        worksheet = format_worksheet(*students, hours=hours)
        return self.homework.write_export(worksheet) if self.lms == "Moodle" else ()

    def download(self, is_anonymous=False):
        files = {
            (self.get_path(unit, is_anonymous), attempt.hour): self.homework.solve(*attempt[1:3])
            for unit in self.list_submitters()
            for attempt in unit.attempts[-1:]
        }
        self.homework.grade(files, *([] if is_anonymous else self.write_roster()))
        self.downloads.append(files)

    def add_unit(self, name):
        members = [len(self.names) + 1 + index for index in range(1 + self.has_groups)]
        self.names |= {m: f"{name}{'xy'[m % 2]}" if self.has_groups else name for m in members}
        self.units.append(Unit(name, members))

    def submit(self, units=None):
        self.hour += self.rng.randint(5, 20)
        units = units or self.rng.sample(self.units, 2)
        for unit in units:
            previous_attempts = [attempt[1:3] for attempt in unit.attempts[-1:]]
            answers = [
                (c, e)
                for c in (CORRECT_BODY, SIGNED_BODY)
                for e in ESSAYS
                if (c, e) not in previous_attempts
            ]
            member = self.rng.choice(unit.members)
            unit.attempts.append(Attempt(self.hour, *self.rng.choice(answers), member))
        if self.lms != "plain" and not self.has_groups and self.rng.random() < 0.5:
            self.download(is_anonymous=True)
        self.download()
        for unit in units if self.lms == "Canvas" and self.hour > 0 else []:
            self.homework.decide("--handed-in", self.get_label(unit), get_time(self.hour))

    def grade_copied_directory(self):
        index = self.rng.randrange(len(self.downloads))
        files = {name: content for (name, _), content in self.downloads[index].items()}
        self.homework.grade_path(write_files(self.homework.root / f"copy{index}", files))
        if self.lms != "plain":
            self.download()  # restores the current display names

    def rename_student(self):
        if self.lms != "plain":
            unit = self.rng.choice(self.units)
            unit.name = f"a{unit.name}"
            self.names |= {} if self.has_groups else {unit.members[0]: unit.name}
            self.download()

    def add_late_joiner(self):
        self.add_unit(f"joiner{chr(ord('a') + len(self.units))}")
        self.submit(self.units[-1:])

    def change_time_zone(self):
        self.set_time_zone(self.rng.choice(TIME_ZONES))
        self.download()

    def edit_sheet(self):
        unit, points = self.rng.choice(self.list_submitters()), self.unused_points.pop()
        self.homework.edit_sheet(self.get_label(unit), points=points, flag="")
        shown_attempts = {
            other_unit: (
                self.get_label(other_unit),
                other_unit.attempts[-1].essay,
                dict(other_unit.essay_points),
            )
            for other_unit in self.list_submitters()
            if other_unit is not unit
        }
        self.old_sheets.append((self.homework.sheet.read_bytes(), shown_attempts))
        unit.essay_points[unit.attempts[-1].essay] = points
        self.homework.regrade()

    def edit_stale_sheet(self):
        """Save an old copy, which still has its earlier edit, with one more row edited."""
        if not self.old_sheets:
            return self.edit_sheet()
        content, shown_attempts = self.rng.choice(self.old_sheets)
        self.homework.sheet.write_bytes(content)
        candidates = [
            unit for unit in shown_attempts if shown_attempts[unit][1] == unit.attempts[-1].essay
        ]
        for unit in candidates[:1]:
            (label, essay, old_points), points = shown_attempts[unit], self.unused_points.pop()
            if None not in (old_points.get(essay, 0), unit.essay_points.get(essay, 0)):
                self.homework.edit_sheet(label, points=points, flag="")
                is_unchanged = old_points.get(essay) == unit.essay_points.get(essay)
                unit.essay_points[essay] = points if is_unchanged else None
        self.homework.regrade()

    def grade_and_undo(self):
        unit, points = self.rng.choice(self.list_submitters()), self.unused_points.pop()
        marker = Marker(self.homework.marks).find_student(self.get_label(unit))
        marker.send("set_points", points)
        if self.rng.random() < 0.6:
            marker.send("undo_action")
        else:
            unit.essay_points[unit.attempts[-1].essay] = points
        self.homework.regrade()

    def extend_deadline(self):
        unit = self.rng.choice(self.list_submitters())
        unit.extension_hours = self.rng.randint(1, 90)
        name = self.names[self.rng.choice(unit.members)]
        self.homework.decide("--extend", name, get_time(unit.extension_hours))

    def change_points(self):
        old_points, self.code_points = self.code_points, self.rng.randint(3, 9)
        self.homework.edit_source(
            f"points={old_points}, hints", f"points={self.code_points}, hints"
        )
        self.homework.regrade("--assignment", self.homework.directory)

    def kill_command(self):
        """A process that dies at a random file operation changes everything or nothing."""
        unit, points = self.rng.choice(self.list_submitters()), self.unused_points.pop()
        arguments = "--points", self.get_label(unit), "worst_as_cost", points
        marks = self.homework.marks
        run_until_crash(["decide", marks, *arguments], marks, self.rng.randint(0, 22))
        self.homework.regrade()
        if str(points).removesuffix(".0") in [
            row["points"] for row in read_csv(self.homework.sheet)
        ]:
            unit.essay_points[unit.attempts[-1].essay] = points


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_SEED_COUNT", 2))))
@pytest.mark.parametrize(
    "lms, has_groups",
    [("plain", False), ("Canvas", False), ("Canvas", True), ("Moodle", False), ("Moodle", True)],
)
def test_grades_are_independent_of_command_order(homework, set_time_zone, lms, has_groups, seed):
    rng = random.Random(f"{lms} {has_groups} {seed}")
    course, history = Course(homework, lms, has_groups, rng, set_time_zone), []
    for action in ["edit_sheet", *rng.sample(ACTIONS, len(ACTIONS)), *rng.sample(ACTIONS, 6)]:
        history.append(action)
        try:
            getattr(course, action)()
            course.verify_grades()
        except AssertionError as error:
            error.add_note(f"after {history}")
            raise
