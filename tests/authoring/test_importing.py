"""`lecturelib import`, and grading the notebooks that the other tools gave to students."""

import shutil
from pathlib import Path

import other_graders
import pytest
from assignment_sources import (
    create_cell,
    create_markdown,
    create_submission,
    grade_submission,
    write_notebook,
)
from other_graders import ANSWERS, ESSAY_TEXT, create_nbgrader_cell
from submissions import run_command, write_files

from lecturelib.authoring.assignments import Assignment
from lecturelib.authoring.importers import importing
from lecturelib.authoring.importers.otter_markers import convert_solution_markers
from lecturelib.authoring.importers.otter_tests import OtterTest, resolve_points
from lecturelib.authoring.importers.submissions import convert_submission
from lecturelib.authoring.source import Source
from lecturelib.authoring.source_cells import read_source_cells
from lecturelib.checking import Lesson
from lecturelib.execution.notebooks import Notebook

pytestmark = [
    pytest.mark.usefixtures("shared_backend"),
    # The other tools emit these.
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Object of type"),
]
SOLVED_SOURCE = "def f(x):\n    ### BEGIN SOLUTION\n    return x + 1\n    ### END SOLUTION"


@pytest.mark.parametrize(
    "score_with_tool, choices",
    [
        (
            other_graders.score_with_nbgrader,
            {"sigmoid": 1, "squares": 4, "center": 1, "count_words": 3},
        ),
        (
            other_graders.score_with_otter,
            {"sigmoid": 3, "squares": 1, "center": 3, "count_words": 1, "draw": 1},
        ),
    ],
    ids=["nbgrader", "otter"],
)
def test_scores_match_original_grader(tmp_path, score_with_tool, choices):
    path, submissions, expected = score_with_tool(tmp_path, {"ada": choices})
    actual = other_graders.score_with_lecturelib(tmp_path, path, submissions)
    assert other_graders.find_disagreements(expected, actual) == []
    assert any(score and score < maximum for score, maximum in expected.values())
    assert actual["ada", "essay"] == (None, 2)
    assert ESSAY_TEXT in (tmp_path / "marks" / "marking.csv").read_text("utf-8")
    handout = str(Assignment.load(tmp_path / "imported").source.create_edition(is_worked=False))
    secrets = [answers[1].split("\n")[-1].strip() for answers in ANSWERS.values()]
    secrets += ["Saturation", "[1, 4, 9]", "Names: 3", "Try n"]
    assert [secret for secret in secrets if secret in handout] == []


def test_logistic_regression_lab_is_imported_and_graded(tmp_path, backend):
    """It is a notebook, with a helper module, in-place updates, and demonstrations with blanks."""
    original = shutil.copytree(Path(__file__).with_name("logistic_lab"), tmp_path / "original")
    path = write_notebook(original / "lab.ipynb", read_source_cells(original / "lab.py"))
    output = run_command("import", path, tmp_path / "lab5").output
    assert "Automatic: 9 questions, 9 points." in output and "gets full marks" in output
    assert "cell 9: this solution has no doctest" in output
    assignment = Assignment.load(tmp_path / "lab5")
    assert assignment.handout_files.relative_paths == ["flowers.csv", "helpers.py", "sigmoid.svg"]
    assert "# TODO: update w\n    raise NotImplementedError" in "".join(
        assignment.source.get_code(False)
    )
    submission = create_submission(assignment, ("len(y)", "len(w) ** 2"))
    verdicts = grade_submission(assignment, submission, backend)
    assert not verdicts["compute_hessian"].points and verdicts["take_gradient_step"].points == 1

    # A student's copy of the original notebook has no checks, and other cell ids.
    notebook = convert_submission(Notebook.parse(path.read_bytes()), [assignment.source])
    assert notebook.identify([assignment.lesson]).name == "lab5"
    unrelated_path = write_notebook(tmp_path / "other.ipynb", ["def sigmoid(z): pass"])
    assert not convert_submission(
        Notebook.parse(unrelated_path.read_bytes()), [assignment.source]
    ).declared_lesson


@pytest.mark.parametrize(
    "code",
    [
        "x = 1 # SOLUTION\ny, z = 2, 3 #SOLUTION\nprint(x) # SOLUTION",
        "def f(a):\n    a['k'][0] = 1 # SOLUTION\n"
        "    b = 2 # SOLUTION NO PROMPT\n    return b # SOLUTION",
        "def f():\n    # BEGIN SOLUTION\n    a = 1\n\n    return a\n    # END SOLUTION\nf()",
        "def f():\n    # BEGIN SOLUTION NO PROMPT\n    return 1\n    # END SOLUTION\n"
        '    """ # BEGIN PROMPT\n'
        '    # Fill in.\n    if ...:\n        return ...\n    """; # END PROMPT',
        "np.random.seed(3) # SEED\nvalues = f(\n    1, # SOLUTION\n    2,\n)",
    ],
)
def test_starter_code_equals_that_of_otter(code):
    from otter.assign.solutions import replace_solutions

    source = Source.parse("", [create_cell(convert_solution_markers(code))], Lesson("hw"))
    assert source.cells[0].student == "\n".join(replace_solutions(code.split("\n"), "python"))
    assert source.leaks == []


@pytest.mark.parametrize("question_points", [None, 0, 6, [1, 2, 3]])
@pytest.mark.parametrize("test_points", [[None] * 3, [2, None, None], [0, 0, None], [1, 1, 1]])
def test_points_equal_those_of_otter(question_points, test_points):
    from otter.test_files.abstract_test import TestCase, TestFile

    tests = [OtterTest("", {"points": points}) for points in test_points]
    cases = [TestCase("", "", False, points, None, None) for points in test_points]
    try:
        expected = [
            case.points for case in TestFile.resolve_test_file_points(question_points, cases)
        ]
    except ValueError:
        with pytest.raises(ValueError, match="its tests have"):
            resolve_points(question_points, tests)
    else:
        assert resolve_points(question_points, tests) == expected


def import_without_grading(tmp_path, monkeypatch, cells, status=0, path="old/old.ipynb"):
    monkeypatch.setattr(importing, "verify_assignment", lambda assignment: [])
    path = write_notebook(tmp_path / path, cells)
    return run_command("import", path, tmp_path / "new", status=status).output


def create_raw(text):
    return create_cell(text, "raw")


def test_otter_settings_are_converted_or_reported(tmp_path, monkeypatch):
    write_files(tmp_path / "old", {"key.csv": b"1", "extra.txt": b"1"})
    cells = [
        create_raw(
            "# ASSIGNMENT CONFIG\nfiles: [extra.txt, absent.txt]\nautograder_files: [key.csv]\n"
            "plugins: [x]\ngenerate: {show_hidden: true, seed: 3, points_possible: 2}"
        ),
        "## Ignore ##\nscratch = 1",
        "import otter\ngrader = otter.Notebook()\ngrader.check_all()",
        "path = 'key.csv'\nsecret = 2 # IGNORE",
        create_markdown(
            "```otter\n# BEGIN QUESTION\nname: q1\nmanual: true\npoints: 3\n```\nPlot it."
        ),
        *(
            create_raw("# BEGIN PROMPT"),
            create_markdown("The slope is:"),
            create_raw("# END PROMPT"),
        ),
        *(create_raw("# BEGIN SOLUTION"), "print(4) # SOLUTION", create_markdown("Four.")),
        *(create_raw("# END SOLUTION"), create_raw("# END QUESTION")),
        *(create_raw("# BEGIN QUESTION\nname: q2"), create_raw("# END QUESTION")),
    ]
    output = import_without_grading(tmp_path, monkeypatch, cells)
    for note in (
        "generate.points_possible, plugins",
        "absent.txt is not copied",
        "q2 has no tests",
    ):
        assert note in output
    assignment = Assignment.load(tmp_path / "new")
    assert {item.name: item.points for item in assignment.lesson.written_items} == {
        "q1_part_1": 0,
        "q1": 3,
    }
    assert assignment.lesson.options.reveal and "seed(3)" in assignment.lesson.options.seed_code
    assert assignment.handout_files.relative_paths == ["extra.txt"]
    assert assignment.grading_files.relative_paths == ["extra.txt", "key.csv"]
    handout = str(assignment.source.create_edition(is_worked=False))
    assert "otter" not in handout and "own grader are removed" in output
    assert "The slope is:" in handout and "Plot it." in handout
    for text in ("scratch", "secret", "Four"):
        assert text in assignment.source_path.read_text() and text not in handout


def test_nbgrader_course_settings_are_reported(tmp_path, monkeypatch):
    config = b"c.IncludeHeaderFooter.header = 'source/header.ipynb'"
    write_files(
        tmp_path, {"nbgrader_config.py": config, "source/a/b.ipynb": b"", "source/a/c.txt": b""}
    )
    cells = [
        create_nbgrader_cell("f", SOLVED_SOURCE, solution=True),
        create_nbgrader_cell("t", "### AUTOTEST f(1)", grade=True, points=1),
    ]
    output = import_without_grading(tmp_path, monkeypatch, cells, path="source/a/a.ipynb")
    for note in ("IncludeHeaderFooter.header is not", "separately: b.ipynb", "AUTOTEST lines"):
        assert note in output
    assignment = Assignment.load(tmp_path / "new")
    assert assignment.source.leaks and assignment.handout_files.relative_paths == ["c.txt"]


def test_nbgrader_files_with_answers_are_not_handed_out(tmp_path, monkeypatch):
    public_paths = [
        *("data/train.csv", "helpers.py", "images/cat.png", "iris.csv", "part_1.txt"),
        *("roc curve.png", "slides.pdf", "visible.txt", "vocabulary.txt"),
    ]
    private_paths = [
        *("data/expected_1.npy", "data/key.csv", "fitted.npy", "keys/a.json", "oracle.py"),
        *("oracle.txt", "q1.pkl", "result.npy", "worked.png"),
    ]
    modules = {"helpers.py": b"NAME = 'vocabulary.txt'", "oracle.py": b"NAME = 'oracle.txt'"}
    files = dict.fromkeys(public_paths + private_paths, b"1") | modules
    write_files(tmp_path / "source" / "a", files)
    solution = "open('iris.csv'), open('./fitted.npy'), open('images/cat.png')"
    hidden_test = """
        open("visible.txt")
        ### BEGIN HIDDEN TESTS
        import oracle
        open(os.path.join("data", "key.csv")), open(f"data/expected_{i}.npy"), open(name + ".pkl")
        os.listdir("keys"), open("data/train.csv"), open("part_1.txt")
        ### END HIDDEN TESTS
    """
    model_answer = "![](worked.png)"
    cells = [
        create_markdown("Load iris.csv, and the files in images/. ![](roc%20curve.png)"),
        "import helpers\nopen('data/train.csv'), open('part_1.txt')\nnp.save('result.npy', 0)",
        create_nbgrader_cell("f", SOLVED_SOURCE.replace("x + 1", solution), solution=True),
        create_nbgrader_cell("t", hidden_test, grade=True, points=1),
        create_nbgrader_cell("w", model_answer, "markdown", grade=True, solution=True, points=1),
    ]
    output = import_without_grading(tmp_path, monkeypatch, cells, path="source/a/a.ipynb")
    assignment = Assignment.load(tmp_path / "new")
    assert assignment.handout_files.relative_paths == public_paths
    assert assignment.grading_files.relative_paths == sorted(files)
    assert all(path in output for path in private_paths)


@pytest.mark.parametrize(
    "begin_marker, end",
    [
        ("### START CODE HERE ### (1 line)", "### END CODE HERE ###"),
        ("# YOUR CODE STARTS HERE", "# YOUR CODE ENDS HERE"),
        ("#begin solution", "#end solution"),
    ],
)
def test_plain_solution_markers_are_recognized(tmp_path, monkeypatch, begin_marker, end):
    solved_source = SOLVED_SOURCE.replace("### BEGIN SOLUTION", begin_marker).replace(
        "### END SOLUTION", end
    )
    import_without_grading(tmp_path, monkeypatch, [solved_source, "### TEST it\nassert f(1) == 2"])
    source = Assignment.load(tmp_path / "new").source
    assert list(source.lesson.items) == ["f_tests"] and "x + 1" not in "".join(
        source.get_code(False)
    )


@pytest.mark.parametrize(
    "cells, status, cause",
    [
        (["x = 1"], 2, "has no nbgrader metadata"),
        (
            [create_nbgrader_cell("f", "# YOUR CODE HERE", solution=True, checksum="0")],
            2,
            "released",
        ),
        ([create_markdown("```\nBEGIN QUESTION\nname: q1\n```")], 2, "otter-grader 3"),
        ([create_raw("# BEGIN QUESTION\nname: q1")], 2, "cell 1: this question has no end"),
        ([create_raw("# BEGIN TESTS")], 2, "does not match the blocks"),
        ([create_raw("# BEGIN QUESTION\nname: [")], 2, "not YAML"),
        ([SOLVED_SOURCE.replace("+ 1", "+")], 1, "invalid syntax"),
    ],
)
def test_unusable_notebook_is_reported(tmp_path, monkeypatch, cells, status, cause):
    assert cause in import_without_grading(tmp_path, monkeypatch, cells, status)
    assert (tmp_path / "new").exists() == (status == 1)
