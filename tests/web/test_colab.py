"""Notebooks for Colab. Colab itself is not run; docs/web.md describes the substitute."""

import os
import subprocess

import nbformat
import pytest
from course_files import read_edition
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from submissions import Submission, run_command, run_grade, write_files
from web_site import URL_PREFIX, serve_directory

from lecturelib.authoring import colab
from lecturelib.errors import LecturelibError
from lecturelib.execution.support_files import SupportFiles
from lecturelib.site.wheels import write_wheel

COLAB_PYTHON = os.environ.get("COLAB_PYTHON")
MARKDOWN_PACKAGES = {"markdown-it-py", "markupsafe", "mdurl"}


def execute_notebook(notebook, working_directory, python=None):
    """Execute `notebook` and return the text of its outputs."""
    kernel = AsyncKernelManager(kernel_name="python3")
    environment = dict(os.environ)
    if python:
        kernel.kernel_spec.argv[0] = python
        environment.pop("PYTHONPATH", None)
    client = NotebookClient(notebook, kernel, resources={"metadata": {"path": working_directory}})
    client.execute(env=environment, cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


def test_handout_is_self_contained_and_gradable(tmp_path):
    run_command("new", tmp_path / "hw", "--pick", "predict")
    write_files(tmp_path / "hw", {"data/table.bin": bytes(range(256))})
    run_command("handout", tmp_path / "hw", "--colab", "http://127.0.0.1:1/never-fetched")
    submission = Submission(path=tmp_path / "hw" / "colab" / "hw.ipynb")
    submission.set_answer("predict", "def predict(X, w, b):\n    return X @ w + b")
    write_files(tmp_path / "in", {"ada.ipynb": submission})
    (tmp_path / "empty").mkdir()
    assert "predict: passed" in execute_notebook(
        nbformat.reads(submission.to_bytes().decode(), 4), tmp_path / "empty"
    )
    assert (tmp_path / "empty" / "data" / "table.bin").read_bytes() == bytes(range(256))
    row = run_grade(tmp_path / "in", tmp_path / "marks", "--assignment", tmp_path / "hw").rows[
        "ada"
    ]
    assert row["score"] == row["max_score"] != "0"


def test_oversized_data_is_rejected(tmp_path):
    write_files(tmp_path / "handout", {"data/table.bin": os.urandom(400_000)})
    nbformat.write(nbformat.v4.new_notebook(), tmp_path / "handout" / "hw.ipynb")
    with pytest.raises(LecturelibError, match="the maximum is"):
        files = SupportFiles.collect(tmp_path / "handout")
        colab.write_handout(tmp_path / "handout" / "hw.ipynb", files, "https://example.org")
    assert not (tmp_path / "colab").exists()


@pytest.mark.parametrize(
    "site_url", ["example.org", "https://example.org/a b", "https://a.org/;ls"]
)
def test_invalid_site_url_is_rejected(tmp_path, site_url):
    with pytest.raises(LecturelibError, match="is not a valid site URL"):
        colab.write_notebook(nbformat.v4.new_notebook(), tmp_path / "a.ipynb", site_url)


def test_launch_url_refers_to_github_copy():
    url = colab.get_launch_url("https://github.com/owner/course/tree/pages/colab/", "a.ipynb")
    assert url == "https://colab.research.google.com/github/owner/course/blob/pages/colab/a.ipynb"
    with pytest.raises(LecturelibError, match="not a GitHub directory URL"):
        colab.get_launch_url("https://example.org/colab", "a.ipynb")


@pytest.mark.skipif(not COLAB_PYTHON, reason="set COLAB_PYTHON, as docs/web.md says")
def test_setup_cell_keeps_colab_package_versions(tmp_path):
    def run_pip(*arguments):
        command = [COLAB_PYTHON, "-I", "-m", "pip", *arguments]
        return set(subprocess.check_output(command, text=True).splitlines())

    run_pip("uninstall", "--yes", "lecturelib")
    initial_packages = run_pip("list", "--format=freeze")
    (tmp_path / URL_PREFIX).mkdir(parents=True)
    write_wheel(tmp_path / URL_PREFIX)
    with serve_directory(tmp_path) as site_url:
        colab.write_notebook(
            read_edition("01_linear_regression", is_worked=True), tmp_path / "a.ipynb", site_url
        )
        output_text = execute_notebook(
            nbformat.read(tmp_path / "a.ipynb", 4), tmp_path, os.path.abspath(COLAB_PYTHON)
        )
    assert "cost: passed" in output_text and "not right yet" not in output_text
    changes = run_pip("list", "--format=freeze") ^ initial_packages
    added_names = {line.partition("==")[0].lower().replace("_", "-") for line in changes}
    assert changes.isdisjoint(initial_packages) and "lecturelib" in added_names
    assert added_names <= {"lecturelib", "math-core", "nh3"} | MARKDOWN_PACKAGES
