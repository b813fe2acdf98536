"""The manual, followed word for word."""

import re
import shlex
import textwrap
import zipfile
from pathlib import Path

import pytest
from course_files import LESSONS, read_source
from homework import Marker
from reference import ROOT
from submissions import NO_SANDBOX, Submission, read_csv, run_command, write_csv


def read_page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def read_code_blocks(name, language):
    matches = re.findall(
        rf"^ *```{language}\n(.*?)^ *```", read_page(name), re.DOTALL | re.MULTILINE
    )
    return list(map(textwrap.dedent, matches))


@pytest.mark.parametrize("name", ["docs/library.md", "README.md"])
def test_examples_run(name):
    assert read_code_blocks(name, "python")
    exec("\n".join(read_code_blocks(name, "python")), {"__name__": "__main__"})


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_course_map_matches_lessons(lesson):
    minutes = re.search(r"Time:\*\* about (\d+)", read_source(lesson).cells[0].student)[1]
    points = [
        sum(item.points for item in items)
        for items in (lesson.automatic_items, lesson.written_items)
    ]
    row = next(
        line for line in read_page("docs/instructors.md").splitlines() if lesson.name in line
    )
    assert row.endswith(f"| {minutes} | {points[0]:g} + {points[1]:g} |")


def test_link_targets_exist():
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/source/*.py")]:
        directory = ROOT / "notebooks" if path.suffix == ".py" else path.parent
        text = re.sub(r"`!\[[^`]*`", "", read_page(path))  # an example of image syntax, as code
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|ipynb|png))[#)]", text):
            assert (directory / target).exists(), f"{path.name} links to {target}"


def test_walkthrough_writes_grades_to_gradebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = iter("".join(read_code_blocks("docs/instructors.md", "sh")).splitlines())
    cells, cases = read_code_blocks("docs/instructors.md", "python")

    def run_next_command():
        words = shlex.split(next(commands))[1:]
        run_command(*words, *["--no-sandbox"] * (bool(NO_SANDBOX) and words[0] == "grade"))

    run_next_command()
    source, exercises = tmp_path / "hw1" / "hw1.py", tmp_path / "hw1" / "exercises.py"
    preceding_source, marker, last_cell = read_page(source).rpartition("# %%\n")
    source.write_text(f"{preceding_source}{cells}\n{marker}{last_cell}", encoding="utf-8")
    exercises.write_text(read_page(exercises) + cases, encoding="utf-8")
    run_next_command()

    with zipfile.ZipFile("submissions.zip", "w") as download:
        for name, factor in [("lovelaceada_1_7", 0.5), ("noetheremmy_2_8", 1)]:
            submission = Submission(path="hw1/handout/hw1.ipynb").set_answer(
                "one_more_example", "one_more_example = 'b'"
            )
            submission.set_answer(
                "elastic_penalty",
                f"def elastic_penalty(v):\n    return sum(abs(v) + {factor} * v**2)",
            )
            submission.set_answer("worst_as_cost", "One outlier decides.")
            download.writestr(f"{name}_hw1.ipynb", submission.to_bytes())
    run_next_command()
    assert next(commands) == "lecturelib mark marks"  # which has tests of its own
    run_next_command()
    for assistant in ("ana", "ben"):
        Marker(Path(f"marks/shares/{assistant}.share"), assistant).send("set_points", 1.5)
    for _ in ("merge", "decide", "similar"):
        run_next_command()
    rows = [
        ("Points Possible", "", 8),
        ("Lovelace, Ada", 1, ""),
        ("Noether, Emmy", 2, ""),
        ("Gauss, Carl", 3, ""),
    ]
    write_csv("export.csv", [dict(zip(["Student", "ID", "HW 1 (40)"], row)) for row in rows])
    run_next_command()
    run_next_command()

    assert next(commands, None) is None
    assert [row["total"] for row in read_csv("term.csv")] == ["0", "5.5", "3.5"]
    assert [row["HW 1 (40)"] for row in read_csv("marks/gradebook.csv")] == [
        "8",
        "5.50",
        "3.50",
        "",
    ]
    assert read_csv("marks/missing.csv") == [{"student": "Gauss, Carl", "id": "3"}]
    assert "no_half" in read_page(tmp_path / "marks" / "report.html")
