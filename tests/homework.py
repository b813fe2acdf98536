"""A small assignment, students' submissions of it, and its marks directory."""

import csv
import io
import json
import os
import zipfile
from datetime import datetime, timedelta

import nbformat
from submissions import Submission, read_csv, run_command, run_grade, write_csv

from lecturelib.authoring.assignments import Assignment

# 2, 1 and 2 points
CODE_ITEM, CHOICE_ITEM, ESSAY_ITEM = "worst_residual", "one_more_example", "worst_as_cost"
CORRECT_BODY, SIGNED_BODY = "np.abs(X @ w + b - t).max()", "np.max(X @ w + b - t)"
DEADLINE = datetime(2026, 3, 2, 12)
LATE_RULE = ["--deadline", f"{DEADLINE:%Y-%m-%d %H:%M}", "--penalty", 10]


def get_time(hours):
    return DEADLINE + timedelta(hours=hours)


def create_zip(files):
    """`files` maps a name, or a name and the hours since DEADLINE, to the content."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, content in files.items():
            name, hours = (key, 0) if isinstance(key, str) else key
            entry = zipfile.ZipInfo(name, get_time(hours).timetuple()[:6])
            archive.writestr(entry, content if isinstance(content, bytes) else content.to_bytes())
    return data.getvalue()


def get_moodle_path(name, lms_id):
    return f"{name}_{lms_id}_assignsubmission_file/hw.ipynb"


def format_worksheet(*students, max_points=5, hours=None):
    """A Moodle worksheet. A student is a name, or a name and a group. `hours` is keyed by name."""
    rows = []
    for lms_id, student in enumerate(students, 1):
        name, group = (student, None) if isinstance(student, str) else student
        row = {"Identifier": f"Participant {lms_id}", "Full name": name}
        row |= {} if group is None else {"Group": group}
        row |= {"Grade": "", "Maximum Grade": max_points}
        if hours is not None:
            time = f"{get_time(hours[name]):%A, %d %B %Y, %I:%M %p}" if name in hours else "-"
            row["Last modified (submission)"] = time
        rows.append(row)
    writer = csv.DictWriter(text := io.StringIO(), rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def format_canvas_gradebook(*names, max_points=5):
    rows = (f'"{name}",{lms_id},A,' for lms_id, name in enumerate(names, 1))
    return "\n".join(["Student,ID,Section,HW (9)", f"Points Possible,,,{max_points}", *rows])


def read_term(*homeworks):
    table = run_command("term", *(homework.marks for homework in homeworks)).stdout
    return {row[0]: row[1:] for row in list(csv.reader(table.splitlines()))[1:]}


class Homework:
    def __init__(self, root, name="hw"):
        self.root, self.directory, self.marks = root, root / name, root / f"{name}-marks"
        self.sheet = self.marks / "marking.csv"
        run_command("new", self.directory)
        self.build_handout()

    def build_handout(self):
        edition = Assignment.load(self.directory).source.create_edition(is_worked=False)
        self.blank = nbformat.writes(edition).encode()

    def edit_source(self, old, new):
        (path,) = [p for p in self.directory.glob("*.py") if old in p.read_text(encoding="utf-8")]
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    def solve(self, code=CORRECT_BODY, essay="Outliers.", choice="b"):
        submission = Submission(content=json.loads(self.blank))
        if code:
            submission.set_answer(CODE_ITEM, f"def {CODE_ITEM}(X, t, w, b):\n    return {code}")
        if essay:
            submission.set_answer(ESSAY_ITEM, f"**Your answer (`{ESSAY_ITEM}`):**\n\n{essay}")
        return submission.set_answer(CHOICE_ITEM, f"{CHOICE_ITEM} = {choice!r}")

    def grade(self, files, *options, status=0, marks=None):
        (download := self.root / "download.zip").write_bytes(create_zip(files))
        return self.grade_path(download, *options, status=status, marks=marks)

    def grade_path(self, path, *options, status=0, marks=None):
        options = "--assignment", self.directory, *options
        return run_grade(path, marks or self.marks, *options, status=status)

    def regrade(self, *options, status=0):
        return run_grade(None, self.marks, *options, status=status)

    def decide(self, *options, status=0):
        return run_command("decide", self.marks, *options, status=status).output

    def read_column(self, name="total"):
        return {row["student"]: row[name] for row in read_csv(self.marks / "grades.csv")}

    def edit_sheet(self, student, question=ESSAY_ITEM, **cells):
        rows = read_csv(self.sheet)
        matches = [row for row in rows if (row["student"], row["question"]) == (student, question)]
        if not matches:
            rows += (matches := [{"student": student, "question": question}])
        matches[0].update(cells)
        write_csv(self.sheet, rows)

    def read_feedback(self, student):
        return (self.marks / self.read_column("feedback")[student]).read_text(encoding="utf-8")

    def read_files(self):
        """Every file but the lock, which must not be opened while it is held."""
        paths = (path for path in self.marks.rglob("*") if path.is_file() and path.name != ".lock")
        return {os.path.relpath(path, self.marks): path.read_bytes() for path in paths}

    def write_export(self, text):
        """Return the options that pass it to `grade`."""
        (self.root / "export.csv").write_bytes(text.encode())
        return "--gradebook", self.root / "export.csv"

    def write_groups(self, groups):
        """Canvas's group set export, from each id's group. Return the options that pass it."""
        rows = [{"canvas_user_id": id, "group_name": name} for id, name in groups.items()]
        write_csv(self.root / "groups.csv", rows)
        return "--groups", self.root / "groups.csv"

    def read_gradebook(self, column="Grade"):
        return [row[column] for row in read_csv(self.marks / "gradebook.csv")]


class Marker:
    """The marking page without a browser."""

    def __init__(self, path, author="lecturer", question=ESSAY_ITEM):
        from lecturelib.grading.manual.session import GradingSession, ViewState

        self.session, self.state = GradingSession(path, author), ViewState(f"hw/{question}")
        self.send("move_to", "group")

    def send(self, action, *parameters):
        from lecturelib.grading.manual.view import render_view

        with self.session.open_request(is_write=True):
            state = getattr(self.session, action)(self.state, *parameters)
            self.reply = render_view(self.session, state, shows_names=True)
        self.state = type(state)(**self.reply["view"])
        self.html = "".join(self.reply["fragments"].values())
        return self

    def find_student(self, name):
        return self.send("find_student", name)

    def add_rubric_item(self, text, points):
        return self.send("set_rubric_item", "", text, points).reply["rubricIds"][-1]
