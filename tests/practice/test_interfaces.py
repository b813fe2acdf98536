"""The command, and `practice` in a notebook."""

import json
import re

import pytest
from click.testing import CliRunner
from submissions import run_command

from lecturelib.cli import main
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.limits import Limits
from lecturelib.practice.controller import PracticeController
from lecturelib.practice.history import FileHistory, PracticeHistory
from lecturelib.practice.local_files import HISTORY_PATH_VARIABLE
from lecturelib.practice.plain_text import convert_formulas
from lecturelib.practice.session import PracticeSession
from lecturelib.problems import generate_problem, list_generators
from lecturelib.rendering import render_markdown


@pytest.fixture(autouse=True)
def history_path(tmp_path, monkeypatch):
    monkeypatch.setenv(HISTORY_PATH_VARIABLE, str(tmp_path / "history"))
    return tmp_path / "history"


def test_terminal_checks_problem_that_json_prints(history_path):
    problem = json.loads(run_command("practice", "01", "--seed", 3, "--json").stdout)
    assert problem["lesson"] == "01" and problem["problem"] and not history_path.exists()
    stdin_text = f"???\n\n{problem['answer']}\n\n\nsolution\n"
    result = CliRunner().invoke(main, ["practice", "1", "--seed", "3"], input=stdin_text)
    assert result.exit_code == 0
    for expected in (convert_formulas(problem["prompt"]), "Not checked", "Correct.", "Mastery"):
        assert expected in result.output
    assert FileHistory(history_path).load_results()[0].is_correct


@pytest.mark.parametrize(("lesson", "expected"), [("99", "has no problems"), ("x", "'x'")])
def test_invalid_lesson_is_reported(lesson, expected):
    assert expected in run_command("practice", lesson, status=2).output


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a + b}{2} = -3", "(a + b)/2 = −3"),
        (r"\frac12 x + \binom{n + 1}{k}", "(1/2)x + ((n + 1) choose k)"),
        (r"\mathbf{X}^\top \mathbf{w}_1 - e^{-z}", "Xᵀw₁ − e^(−z)"),
        (r"\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}", "[1, −2; 3, 4]"),
        (r"\lambda < \sqrt{x^2 + 1}", "λ < √(x² + 1)"),
    ],
)
def test_formulas_become_plain_text(latex, expected):
    assert convert_formulas(f"So ${latex}$.") == f"So {expected}."


def test_no_latex_remains_in_terminal():
    for generator in list_generators():
        problem = generator.generate(0)
        text = convert_formulas(f"{problem.prompt}\n\n{problem.solution}")
        assert not re.search(r"\\|LaTeX|&\w+;", text), generator.name


def test_notebook_text_is_fixed_and_widget_replies(monkeypatch, history_path):
    from lecturelib.notebook import practice, practice_widget

    bundles, replies = [], []
    monkeypatch.setattr(practice_widget, "display", lambda data, **_: bundles.append(data))
    for lesson in (1, "01", "01_linear_regression"):
        practice(lesson)
    texts = [bundle["text/plain"] for bundle in bundles if "text/plain" in bundle]
    assert texts == ["Practice for lesson 01. If no problem appears below, run this cell."] * 3
    assert not history_path.exists()
    widget = practice_widget.PracticeWidget(["01"])
    monkeypatch.setattr(widget.layout, "send", replies.append)
    widget.layout._handle_custom_msg({"id": 1, "request": {"action": "reveal"}}, [])
    assert replies[0]["reply"]["solution"] and history_path.exists()


@pytest.mark.parametrize("imports", ["", "from lecturelib.notebook import practice\n"])
def test_practice_is_disabled_during_grading(imports):
    session = InProcessSession(Limits())
    assert not session.run_cell(f"{imports}practice(99)\nanswer = 1")
    assert session.namespace["answer"] == 1 and not session.output.getvalue()


def test_typed_derivation_is_typeset():
    controller = PracticeController(PracticeSession(PracticeHistory()), render_markdown)
    problem = controller.session.problem = generate_problem("derive_sigmoid_derivative", 0)
    reply = controller.handle_request({"action": "check", "texts": [problem.answer.text]})
    assert reply["problem"]["isMultiline"] and reply["isCorrect"]
    assert "<math" in reply["verdict"] and "\\" not in reply["verdict"]
