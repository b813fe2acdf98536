"""Strict nbval fails when a solution or a library formula is modified."""

import os
import shutil
import subprocess
import sys

import pytest
from course_files import NOTEBOOKS_DIRECTORY
from reference import ROOT

NOTEBOOK_FILENAME = "01_linear_regression.ipynb"


@pytest.mark.parametrize(
    "filename, old_text, new_text, expected_diff",
    [
        (NOTEBOOK_FILENAME, "0.5 * np.mean(residual", "0.5 * np.sum(residual", "cost: passed"),
        ("lecturelib/losses.py", "0.5 * (z - t) ** 2", "(z - t) ** 2", "The line with"),
    ],
)
def test_nbval_detects_modification(tmp_path, filename, old_text, new_text, expected_diff):
    shutil.copytree(ROOT / "lecturelib", tmp_path / "lecturelib")
    shutil.copy(NOTEBOOKS_DIRECTORY / "solutions" / NOTEBOOK_FILENAME, tmp_path)
    text = (tmp_path / filename).read_text(encoding="utf-8")
    assert old_text in text
    (tmp_path / filename).write_text(text.replace(old_text, new_text), encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "-vv", "-x", NOTEBOOK_FILENAME],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 1 and "mismatch" in result.stdout and expected_diff in result.stdout
