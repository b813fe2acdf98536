"""Assignments for nbgrader and otter-grader, and the scores that the real tools give to answers.

The tests compare a few submissions, and benchmarks/import_agreement.py compares many.
"""

import json
import re
from contextlib import chdir, redirect_stdout
from io import StringIO
from textwrap import dedent

from assignment_sources import create_cell, create_markdown, write_notebook
from submissions import Submission, read_csv, run_command, run_grade, write_files

# By function: its parameters, then the solution, then other answers.
ANSWERS = {
    "sigmoid": [
        "z",
        "return 1 / (1 + np.exp(-np.clip(z, -30, 30)))",
        "return 1 / (1 + np.exp(-z))",  # warns of an overflow
        "return 1 / (1 + np.exp(np.clip(z, -30, 30)))",
        "print('debugging'); return 0.5 + 0.5 * np.tanh(z / 2)",
        "return 0.5",
        "raise NotImplementedError()",
    ],
    "squares": [
        "n",
        "\n    if n < 1: raise ValueError(n)\n    return [i**2 for i in range(1, n + 1)]",
        "return [i**2 for i in range(1, n + 1)]",
        "return tuple(i**2 for i in range(1, n + 1))",
        "return np.arange(1, n + 1) ** 2",
        "return [1, 4][:n] if n > 0 else int('x')",
        "return [i**2 for i in range(1, n + 1)",
    ],
    "center": [
        "table",
        "return table - table.mean()",
        "table -= table.mean(); return table",
        "return (table - table.mean()).to_numpy()",
        "return (table - table.median()).reset_index(drop=True)",
        "return table",
    ],
    "count_words": [
        "text",
        "return {word: text.split().count(word) for word in text.split()}",
        "import collections; return collections.Counter(text.split())",
        "return dict.fromkeys(text.split(), 1)",
        "return {word: float(text.split().count(word)) for word in text.split()}",
        "return None",
    ],
    "draw": [
        "n",
        "return np.random.default_rng(seed).integers(100, size=n).tolist()",
        "return np.random.default_rng(seed).integers(0, 100, n).tolist()",
        "return np.random.default_rng(1).integers(100, size=n).tolist()",
    ],
}
SETUP_SOURCE = "import numpy as np\nimport pandas as pd\nfrom helpers import SCALE\nseed = 42"
HELPER_FILES = {"helpers.py": b"SCALE = 2"}
ESSAY_TEXT = "Because its derivative vanishes."
TABLE = "table = pd.DataFrame({'x': [1.0, 2.0, 6.0]}, index=[7, 8, 9])"
CENTERED = "pd.DataFrame({'x': [-2.0, -1.0, 3.0]}, index=[7, 8, 9])"


def format_function(name, body):
    return f"def {name}({ANSWERS[name][0]}):\n    {body}"


def format_solution(name, marker):
    body = ANSWERS[name][1].strip()
    return format_function(name, f"{marker} BEGIN SOLUTION\n    {body}\n    {marker} END SOLUTION")


def fill_notebook(path, choices):
    """`choices` has, for each function, the index of an answer; 0 is the solution."""
    submission = Submission(path=path)
    for cell in submission.cells:
        if (match := re.match(r"def (\w+)", cell["source"])) and match[1] in choices:
            answers = ANSWERS[match[1]][1:]
            cell["source"] = format_function(match[1], answers[choices[match[1]] % len(answers)])
        if cell["source"].startswith("# YOUR CODE HERE"):
            cell["source"] = "print(0.73)"
        cell["source"] = re.sub(r"YOUR ANSWER HERE|_Type your answer.*", ESSAY_TEXT, cell["source"])
    return submission


def create_nbgrader_cell(grade_id, text, cell_type="code", **flags):
    defaults = {"grade": False, "solution": False, "locked": False, "task": False}
    metadata = defaults | flags | {"grade_id": grade_id, "schema_version": 3}
    return create_cell(text, cell_type, metadata={"nbgrader": metadata})


def create_nbgrader_cells():
    def create_answer(name):
        return create_nbgrader_cell(name, format_solution(name, "###"), solution=True)

    def create_test(grade_id, points, text):
        return create_nbgrader_cell(grade_id, text, grade=True, locked=True, points=points)

    hidden_template = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format
    return [
        create_markdown("# Problem set 1"),
        create_nbgrader_cell("setup", SETUP_SOURCE, locked=True),
        create_answer("sigmoid"),
        create_test(
            "cell-0a1b", 1, "assert sigmoid(0) == 0.5" + hidden_template("assert sigmoid(2) > 0.8")
        ),
        create_test("large", 0.5, "np.testing.assert_allclose(sigmoid(-1e3), 0, atol=1e-9)"),
        create_answer("squares"),
        create_test(
            "correct_squares",
            2,
            "assert squares(1) == [1]"
            + hidden_template("assert squares(3) == [1, 4, 9]\nlimit = 3"),
        ),
        create_test("1-2", 1, "assert len(squares(limit)) == 3"),  # needs the previous test to pass
        create_test(
            "invalid",
            1,
            "try:\n    squares(0)\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError",
        ),
        create_test(
            "credit", 3, "score = 0\nfor n in (1, 2, 3):\n    score += len(squares(n)) == n\nscore"
        ),
        create_answer("center"),
        create_test(
            "frame",
            2,
            f"{TABLE}\nexpected = {CENTERED}\n"
            "pd.testing.assert_frame_equal(center(table), expected)",
        ),
        create_test("unchanged", 1, "assert table.x.sum() == 9"),
        create_answer("count_words"),
        create_test(
            "words", 1.5, "assert count_words('a b a') == {'a': SCALE, 'b': 1}\nprint('ok')"
        ),
        create_test("type", 1, "assert type(count_words('a')['a']) is int, 'Count in integers.'"),
        "del count_words",  # Tests run where they stand, not at the end.
        create_markdown("Why is squared error slow to train a sigmoid?"),
        create_nbgrader_cell(
            "essay", "Saturation.", "markdown", grade=True, solution=True, points=2
        ),
        create_nbgrader_cell("plot", "print(sigmoid(1))", grade=True, solution=True, points=1),
        create_nbgrader_cell(
            "style",
            "Write tidy code.\n=== BEGIN MARK SCHEME ===\nNames: 3\n=== END MARK SCHEME ===",
            "markdown",
            task=True,
            locked=True,
            points=3,
        ),
    ]


def create_otter_cells(is_ok_format):
    def create_question(name, config, *tests):
        yield create_cell(f"# BEGIN QUESTION\nname: {config}", "raw")
        yield create_markdown(f"Write the function `{name}`.")
        yield create_cell("# BEGIN SOLUTION", "raw")
        yield format_solution(name, "#")
        yield create_cell("# END SOLUTION", "raw")
        yield create_cell("# BEGIN TESTS", "raw")
        yield from (create_test(name, index, *test) for index, test in enumerate(tests))
        yield create_cell("# END TESTS", "raw")
        yield create_cell("# END QUESTION", "raw")

    def create_test(name, index, header, code, output=""):
        if ":" in header:
            header = f'""" # BEGIN TEST CONFIG\n{header}\n""" # END TEST CONFIG'
        if not is_ok_format:
            *lines, last_line = code.split("\n")
            lines.append(f"assert repr({last_line}) == {output!r}" if output else last_line)
            # The tests of count_words have one name, so otter runs only the last.
            call = f"test_{'all' if name == 'count_words' else index}({name}, np, pd)"
            code, output = "\n    ".join([f"def {call}:", *lines]) + f"\n\n{call}", ""
        result = {"output_type": "execute_result", "execution_count": 1, "metadata": {}}
        outputs = [result | {"data": {"text/plain": output}}] if output else []
        return create_cell(f"{header}\n{code}", outputs=outputs)

    config = f"""
        # ASSIGNMENT CONFIG
        files: [helpers.py]
        tests: {{ok_format: {is_ok_format}}}
        seed: {{variable: seed, autograder_value: 42, student_value: 7}}
        check_all_cell: true
    """
    return [
        create_cell(dedent(config), "raw"),
        create_markdown("# Homework 1"),
        SETUP_SOURCE,
        *create_question(
            "sigmoid", "q1\npoints: 2",
            ("", "bool(sigmoid(0) == 0.5)", "True"),
            ("", "assert np.isclose(sigmoid(-1e3), 0)"),
            ("# HIDDEN", "round(float(sigmoid(2)), 3)", "0.881"),
        ),
        *create_question(
            "squares", "q2.1\npoints: 5\ncheck_cell: false",
            ("points: 2", "squares(2)", "[1, 4]"),
            ("hidden: true\nfailure_message: Try n = 3.", "squares(3) == [1, 4, 9]", "True"),
            ("", "for n in (1, 2):\n    assert len(squares(n)) == n"),
        ),
        *create_question(
            "center", "q3\npoints: 4\nall_or_nothing: true",
            ("", f"{TABLE}\ncenter(table).shape", "(3, 1)"),
            ("# HIDDEN", f"{TABLE}\npd.testing.assert_frame_equal(center(table), {CENTERED})"),
        ),
        *create_question(
            "count_words", "q4",
            ("", "count_words('a b a')", "{'a': 2, 'b': 1}"),
            ("", "assert count_words('a a') == {'a': 2}"),
            ("# hidden", "isinstance(count_words(''), dict)", "True"),
        ),
        *create_question(
            "draw", "q5",
            ("points: 0.5", "len(draw(3))", "3"),
            ("points: 1.5\nhidden: true", "draw(2)", "[8, 77]"),
            ("", "type(draw(1)) is list", "True"),
        ),
        create_cell("# BEGIN QUESTION\nname: essay\nmanual: true\npoints: 2", "raw"),
        create_markdown("Why is squared error slow to train a sigmoid?"),
        create_cell("# BEGIN SOLUTION", "raw"),
        create_markdown("Saturation."),
        create_cell("# END SOLUTION", "raw"),
        create_cell("# END QUESTION", "raw"),
        "del count_words",
    ]  # fmt: skip


def score_with_nbgrader(root, all_choices):
    """Return the source's path, the submissions, and each automatic score by student and id."""
    from nbgrader.apps import NbGraderAPI
    from traitlets.config import Config

    path = write_notebook(root / "source" / "ps1" / "ps1.ipynb", create_nbgrader_cells())
    write_files(path.parent, HELPER_FILES)
    with chdir(root):
        api = NbGraderAPI(config=Config(CourseDirectory={"root": str(root)}))
        assert (result := api.generate_assignment("ps1"))["success"], result["log"]
        submissions = {
            student: fill_notebook(root / "release" / "ps1" / "ps1.ipynb", choices)
            for student, choices in all_choices.items()
        }
        for student, submission in submissions.items():
            write_files(root / "submitted" / student / "ps1", {"ps1.ipynb": submission})
            assert (result := api.autograde("ps1", student))["success"], result["log"]
        with api.gradebook as gradebook:
            scores = {
                (student, grade.name): (grade.auto_score, grade.max_score)
                for student in submissions
                for grade in gradebook.find_submission_notebook("ps1", "ps1", student).grades
            }
    return path, submissions, scores


def score_with_otter(root, all_choices, is_ok_format=True):
    from otter.api import grade_submission
    from otter.assign import main as assign

    path = write_notebook(root / "master" / "hw1.ipynb", create_otter_cells(is_ok_format))
    write_files(path.parent, HELPER_FILES)
    submissions, scores = {}, {}
    with chdir(path.parent), redirect_stdout(StringIO()):
        assign(str(path), str(root / "dist"), no_pdfs=True, no_run_tests=True)
        (bundle,) = (root / "dist" / "autograder").glob("*.zip")
        for student, choices in all_choices.items():
            submissions[student] = fill_notebook(root / "dist" / "student" / "hw1.ipynb", choices)
            write_files(root / student, {"hw1.ipynb": submissions[student]})
            results = grade_submission(str(root / student / "hw1.ipynb"), str(bundle), quiet=True)
            for name, result in results.results.items():
                scores[student, name] = result.score, result.possible
    return path, submissions, scores


def score_with_lecturelib(root, path, submissions):
    """Import `path`, and grade the other tool's notebooks. A pending score is None."""
    run_command("import", path, root / "imported")
    files = {f"{student}.ipynb": submission for student, submission in submissions.items()}
    run_grade(write_files(root / "in", files), root / "marks", "--assignment", root / "imported")
    return {
        (row["student"], row["exercise"]): (
            json.loads(row["points"] or "null"),
            float(row["max_points"]),
        )
        for row in read_csv(root / "marks" / "exercises.csv")
    }


def find_disagreements(expected_scores, actual_scores):
    disagreements = []
    for (student, question), expected in expected_scores.items():
        name = re.sub(r"^(?=\d)", "q_", re.sub(r"\W", "_", question))
        actual = actual_scores[student, name]
        if not all(
            a == b or None not in (a, b) and abs(a - b) < 1e-8 for a, b in zip(actual, expected)
        ):
            disagreements.append((student, question, expected, actual))
    return disagreements
