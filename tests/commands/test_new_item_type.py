"""The question type in docs/architecture.md works as one added module in a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys

from reference import ROOT
from submissions import NO_SANDBOX, Submission, read_csv, write_files

CATALOG_SOURCE = b"""
from lecturelib.checking import Lesson
from lecturelib.checking.items.interval import Interval

lesson = Lesson("hw")
lesson.add(Interval("rate", points=3, bounds=(0.125, 0.625)))
"""
NOTEBOOK_SOURCE = b"""# %%
from lecturelib.notebook import check, load_checks

load_checks("hw")

# %%
### BEGIN SOLUTION
rate = 0.25
### END SOLUTION

# %%
check(rate=rate)
"""


def test_new_item_type_supports_handout_check_and_grade(tmp_path):
    package = shutil.copytree(ROOT / "lecturelib", tmp_path / "library" / "lecturelib")
    documentation = (ROOT / "docs" / "architecture.md").read_bytes()
    module = re.search(rb"```python\r?\n(.*?)```", documentation, re.DOTALL)[1]
    write_files(package, {"checking/items/interval.py": module})
    directory = write_files(
        tmp_path / "course", {"hw/exercises.py": CATALOG_SOURCE, "hw/hw.py": NOTEBOOK_SOURCE}
    )

    def run_command(*arguments):
        command = [sys.executable, "-m", "lecturelib", *arguments]
        environment = os.environ | {"PYTHONPATH": str(package.parent)}
        result = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    run_command("handout", "hw")
    worked_submission = Submission(path=directory / "hw/solutions/hw.ipynb")
    assert b"rate: recorded" in worked_submission.to_bytes()  # the output of `check` in a kernel
    for student, answer in {"ada": "0.5", "bob": "0.9", "cy": "..."}.items():
        handout = Submission(path=directory / "hw/handout/hw.ipynb")
        write_files(
            directory, {f"in/{student}.ipynb": handout.set_answer("rate", f"rate = {answer}")}
        )

    [row] = json.loads(run_command("check", "in/ada.ipynb", "--json"))
    assert (row["exercise"], row["status"]) == ("rate", "recorded")

    options = ["--no-sandbox"] if NO_SANDBOX else []
    run_command("grade", "in", "--out", "marks", "--assignment", "hw", *options)
    scores = {row["student"]: row["score"] for row in read_csv(directory / "marks/grades.csv")}
    assert scores == {"ada": "3", "bob": "0", "cy": "0"}
