"""Making submissions from notebook 01, and reading what the grader writes."""

import csv
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from course_files import NOTEBOOKS_DIRECTORY

from lecturelib.cli import main
from lecturelib.execution.backends import SandboxUnavailableError, create_backend
from lecturelib.execution.limits import Limits

LESSON_NAME = "01_linear_regression"
MAX_SCORE, COST_POINTS = 16, 2  # the notebook's automatic points, and those of the exercise `cost`
CORRECT_COST = "0.5 * np.mean((X @ w + b - t) ** 2)"


def find_sandbox_error():
    try:
        create_backend("landlock", Limits()).close()
    except SandboxUnavailableError as reason:
        return str(reason)
    return ""


USES_CONTAINER = bool(os.environ.get("LECTURELIB_TEST_CONTAINER"))  # set by .ci/test-container
SANDBOX_BACKEND = "container" if USES_CONTAINER else "landlock"
NO_SANDBOX = "" if USES_CONTAINER else find_sandbox_error()
needs_container = pytest.mark.skipif(not USES_CONTAINER, reason="run .ci/test-container")
needs_sandbox = pytest.mark.skipif(bool(NO_SANDBOX), reason=f"no sandbox here: {NO_SANDBOX}")


class Submission:
    def __init__(self, is_worked=True, name=LESSON_NAME, path=None, content=None):
        path = path or NOTEBOOKS_DIRECTORY / ("solutions" if is_worked else "") / f"{name}.ipynb"
        self.content = content or json.loads(Path(path).read_bytes())
        self.cells = self.content["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def find_cell(self, cell_id):
        return next(i for i, cell in enumerate(self.cells) if cell.get("id") == cell_id)

    def set_answer(self, name, source):
        self.cells[self.find_cell(f"answer-{name}")]["source"] = source
        return self

    def set_cost(self, body, preamble=""):
        indented_body = body.replace("\n", "\n    ")
        return self.set_answer("cost", f"{preamble}\ndef cost(X, t, w, b):\n    {indented_body}")

    def add_cell(self, source, index=None, kind="code"):
        cell = {"cell_type": kind, "source": source, "metadata": {}}
        self.cells.insert(len(self.cells) if index is None else index, cell)
        return self

    def apply_edit(self, change):
        change(self)
        return self

    def to_bytes(self):
        return json.dumps(self.content).encode()


def write_files(directory, files):
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.to_bytes())
    return directory


def run_command(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_grade(submissions, output_directory, *options, status=0):
    """The command's result, with `rows`: those of grades.csv, by student."""
    sandbox_options = ["--no-sandbox"] if NO_SANDBOX else []
    paths = [submissions] if submissions else []
    result = run_command(
        "grade", *paths, "--out", output_directory, *sandbox_options, *options, status=status
    )
    if status == 0:
        result.rows = {row["student"]: row for row in read_csv(output_directory / "grades.csv")}
    return result


def read_csv(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def write_csv(path, rows, **options):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(
            file, list(dict.fromkeys(k for row in rows for k in row)), **options
        )
        writer.writeheader()
        writer.writerows(rows)
