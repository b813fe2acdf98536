"""A student may put any path into a cell, so no cell that we supply writes or deletes a file."""

import re

import pytest
from reference import ROOT

SOURCE_PATHS = [
    *sorted(ROOT.glob("notebooks/source/*.py")),
    *sorted(ROOT.glob("lecturelib/authoring/templates/*/notebook.py")),
]
WRITE_OPERATION = re.compile(
    r"\.(write\w*|save\w*|to_(csv|excel|json|pickle)|tofile|dump|unlink|rmtree|touch)\("
    r"|\bopen\(.*[\"'][wax]b?\+?[\"']|\b(os|shutil)\.\w+\(|%%writefile"
)


@pytest.mark.parametrize("source", SOURCE_PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_no_cell_writes_a_file(source):
    assert not WRITE_OPERATION.search(source.read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", ["file.write_text(text)", "open(file, 'w')", "np.savetxt(f, X)"])
def test_write_operation_is_detected(code):
    assert WRITE_OPERATION.search(code)
