"""The notebooks of the first release, without their outputs."""

import zipfile

import nbformat
from reference import ROOT

ARCHIVE = zipfile.Path(ROOT / "tests" / "stored" / "0.1.0" / "notebooks.zip")
RELEASED_LESSON_NAMES = sorted(path.stem for path in ARCHIVE.iterdir() if path.suffix == ".ipynb")


def read_released_notebook(name, is_worked=False):
    directory = ARCHIVE / "solutions" if is_worked else ARCHIVE
    return nbformat.reader.reads((directory / f"{name}.ipynb").read_bytes())


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)
