import json
import shutil

import nbformat
import pytest
from course_files import LESSONS, NOTEBOOKS_DIRECTORY
from submissions import Submission, run_command, run_grade, write_files


@pytest.mark.parametrize("command", [["check"], ["grade", "--out", "marks"], ["handout"]])
@pytest.mark.parametrize("name", ["missing.ipynb", "notes.txt"])
def test_invalid_path_prints_one_line_error(tmp_path, monkeypatch, command, name):
    monkeypatch.chdir(write_files(tmp_path, {"notes.txt": b"hello"}))
    result = run_command(*command, name, status=2)
    assert name in result.stderr and result.stderr.count("\n") == 1 and not result.stdout


def test_plain_value_error_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr("lecturelib.execution.local_check.Notebook.parse", lambda _: int("bug"))
    with pytest.raises(ValueError, match="invalid literal"):
        run_command("check", NOTEBOOKS_DIRECTORY / "00_start_here.ipynb")


@pytest.mark.parametrize(
    "old, new, expected_text",
    [
        (b"Exercise", b"Exercic\xe9", "hw.py is not UTF-8"),
        (
            b"# %% [markdown]",
            b"# ---\n# jupyter:\n#   a: [\n# ---\n\n# %% [markdown]",
            "hw.py cannot be read",
        ),
        (
            b"check(worst_residual)",
            b"worst_residual = 3\n# %%\ncheck(worst_residual)",
            "hw.py, line",
        ),
    ],
)
def test_invalid_source_prints_one_line_error(tmp_path, old, new, expected_text):
    run_command("new", tmp_path / "hw")
    source = tmp_path / "hw" / "hw.py"
    source.write_bytes(source.read_bytes().replace(old, new, 1))
    stderr = run_command("handout", source.parent, status=2).stderr
    assert expected_text in stderr and stderr.count("\n") == 1


def test_check_json_output(tmp_path):
    write_files(
        tmp_path, {"a.ipynb": Submission().set_cost("return np.mean((X @ w + b - t) ** 2)")}
    )
    first_result, second_result, *_ = json.loads(
        run_command("check", tmp_path / "a.ipynb", "--json", status=1).stdout
    )
    assert "Your cost is twice too large" in first_result.pop("message")
    assert first_result == {
        "exercise": "cost", "status": "failed", "points": 0, "max_points": 2, "mistake": "no_half",
        "notebook": "01_linear_regression",
    }  # fmt: skip
    assert (second_result["status"], second_result["mistake"]) == ("passed", None)


def test_worked_editions_score_maximum_and_blank_editions_zero(tmp_path):
    files = {
        f"{lesson.name} {worked_row}.ipynb": Submission(worked_row, lesson.name)
        for lesson in LESSONS
        for worked_row in (True, False)
    }
    rows = run_grade(write_files(tmp_path / "in", files), tmp_path / "out").rows
    for lesson in LESSONS:
        worked_row, blank_row = rows[f"{lesson.name} True"], rows[f"{lesson.name} False"]
        assert worked_row["notebook"] == blank_row["notebook"] == lesson.name
        assert (worked_row["score"], blank_row["score"]) == (worked_row["max_score"], "0")
    run_command("check", *NOTEBOOKS_DIRECTORY.glob("solutions/*.ipynb"))


@pytest.fixture
def notebooks_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(NOTEBOOKS_DIRECTORY, tmp_path / "notebooks")


def test_build_detects_and_rebuilds_stale_edition(notebooks_copy):
    source, student = (
        notebooks_copy / "source" / "00_start_here.py",
        notebooks_copy / "00_start_here.ipynb",
    )
    ids = [cell.id for cell in nbformat.read(student, 4).cells]
    run_command("build", "--check")
    source.write_bytes(source.read_bytes().replace(b"one idea", b"a single idea"))
    assert run_command("build", "--check", status=1).output.count("stale") == 2
    run_command("build", "00")
    run_command("build", "--check")
    assert [cell.id for cell in nbformat.read(student, 4).cells][1:] == ids[1:]
    run_command("start", "--no-launch")  # The installed package has the unedited lesson.
    assert "a single idea" in (notebooks_copy.parent / "my-course" / student.name).read_text(
        "utf-8"
    )


def test_build_rejects_solution_that_fails_its_check(notebooks_copy):
    source, student = notebooks_copy / "source/00_start_here.py", "00_start_here.ipynb"
    text = source.read_text("utf-8").replace("return X @ w + b\n", "return X @ w - b\n", 1)
    source.write_text(text.replace("one idea", "a single idea"), "utf-8")
    assert "fails its check. predict" in run_command("build", "00", status=2).stderr
    assert "a single idea" not in (notebooks_copy / student).read_text("utf-8")


def test_build_rejects_modified_edition(notebooks_copy):
    write_files(
        notebooks_copy,
        {
            "01_linear_regression.ipynb": (
                edited_bytes := Submission(False).set_cost("return 1").to_bytes()
            )
        },
    )
    assert "worked in" in run_command("build", "01", status=2).stderr
    assert (notebooks_copy / "01_linear_regression.ipynb").read_bytes() == edited_bytes


@pytest.mark.parametrize("typo", [b"### END SOLUTIONS", b"## END SOLUTION", b"### end solution"])
def test_build_rejects_malformed_solution_marker(notebooks_copy, typo):
    source = notebooks_copy / "source" / "00_start_here.py"
    source.write_bytes(source.read_bytes().replace(b"### END SOLUTION", typo, 1))
    assert "exact lines" in run_command("build", "00", status=2).stderr
