"""Answer types, generation by seed, and private generators."""

import math
import subprocess
import sys

import pytest

from lecturelib.errors import LecturelibError
from lecturelib.problems import (
    EXACT,
    THREE_DIGITS,
    ChoiceAnswer,
    NumberAnswer,
    Problem,
    ProblemGenerator,
    WrongAnswer,
    generate_problem,
    list_generators,
    load_generators,
)
from lecturelib.problems.markup import format_linear, format_math

TWO_NUMBER_PROBLEM = Problem(
    "",
    "",
    NumberAnswer({"w": 0.5, "b": -2}, [WrongAnswer("swap", {"b": 0.5, "w": -2}, "Swapped.")]),
)
PRIVATE_SOURCE = """
from lecturelib.problems import NumberAnswer, Problem, register_generator

@register_generator("private_sum", lesson=1, topic="Sums")
def generate_sum(rng):
    a, b = rng.integers(1, 9, size=2)
    return Problem(f"Find ${a} + {b}$.", f"It is ${a + b}$.", NumberAnswer(a + b))
"""


@pytest.mark.parametrize(
    "typed_answer",
    ["0.5; -2", "0,5; −2", "0,5 -2", "1/2, -2", "0.5,-2", "(0.5, -2)", "[50% -2]", "b=-2, W = 0,5",
     ["0,5", " -2 "]],
)  # fmt: skip
def test_several_numbers_are_split(typed_answer):
    assert TWO_NUMBER_PROBLEM.check_answer(typed_answer).status == "passed"


@pytest.mark.parametrize(
    ("typed_answer", "status", "message"),
    [
        (" ", "not attempted", "Type an answer"),
        (["", ""], "not attempted", "Type an answer"),
        (["0,5", ""], "error", "value for `b`"),
        ("0.5", "error", "Give 2 numbers"),
        ("1,250; 2", "error", "could be"),
        ("1;" * 1000, "error", "the maximum is 1,000"),
        ("-2; 0.5", "failed", "“Swapped.”"),
        ("0.5; 7", "failed", "check b."),
        ("7; 7", "failed", "That is not it"),
    ],
)
def test_incorrect_or_malformed_answer_gets_explanation(typed_answer, status, message):
    verdict = TWO_NUMBER_PROBLEM.check_answer(typed_answer)
    assert verdict.status == status
    assert message in verdict.message


@pytest.mark.parametrize(
    ("answer", "accepted_value", "rejected_value"),
    [
        (NumberAnswer(0.125), ["0.12", "0.13", "w = 1/8"], ["0.1", "0.14"]),
        (NumberAnswer(0.002456, tolerance=THREE_DIGITS), ["0.00246"], ["0", "0.0025"]),
        (NumberAnswer(40960, tolerance=EXACT), ["40960", "10*8^4"], ["40961"]),
        (NumberAnswer(12.03125, tolerance=EXACT), ["385/32"], ["12.03"]),
    ],
)
def test_tolerance_matches_its_description(answer, accepted_value, rejected_value):
    problem = Problem("", "", answer)
    assert {problem.check_answer(text).status for text in [answer.text, *accepted_value]} == {
        "passed"
    }
    assert {problem.check_answer(text).status for text in rejected_value} == {"failed"}


@pytest.mark.parametrize(
    ("typed_answer", "message"), [("29.3", "add `%`"), ("0.3", "not precise"), ("0.4", "not it")]
)
def test_percentage_and_coarse_rounding_are_diagnosed(typed_answer, message):
    verdict = Problem("", "", NumberAnswer(12 / 41)).check_answer(typed_answer)
    assert verdict.status == "failed" and message in verdict.message


def test_choice_names_the_mistake():
    problem = Problem("", "", ChoiceAnswer("yes", [WrongAnswer("no", "no", "Why.")], ["no", "yes"]))
    assert "(b) yes" in problem.prompt
    assert problem.check_answer(" (B) ").status == "passed"
    assert problem.check_answer("Yes").status == "passed"
    assert problem.check_answer("a").mistake == "no"
    assert problem.check_answer("c").status == "error"


def test_invalid_answers_are_rejected():
    with pytest.raises(LecturelibError, match="finite"):
        NumberAnswer(math.nan)
    with pytest.raises(LecturelibError, match="has 2 values"):
        NumberAnswer(1, [WrongAnswer("pair", (1, 2), "")])
    with pytest.raises(LecturelibError, match="options must order"):
        ChoiceAnswer("yes", [WrongAnswer("no", "no", "")], ["yes", "maybe"])


def test_seed_determines_the_problem():
    first_problem, repeated_problem, other_problem = (
        generate_problem("normal_equations", seed) for seed in (3, 3, 4)
    )
    assert first_problem == repeated_problem
    assert first_problem.prompt != other_problem.prompt


def test_coinciding_mistake_is_redrawn():
    def create_generator(high):
        def generate_square(rng):
            value = rng.integers(high)
            return Problem("", "", NumberAnswer(value**2, [WrongAnswer("not_squared", value, "")]))

        return ProblemGenerator("square", "01", "Squares", generate_square)

    assert {create_generator(3).generate(seed).answer.text for seed in range(20)} == {"4"}
    with pytest.raises(LecturelibError, match="draws of square were rejected"):
        create_generator(2).generate(0)


def test_generators_are_selected_by_lesson():
    assert {entry.lesson for entry in list_generators([3, "12_softmax_regression"])} == {"03", "12"}
    with pytest.raises(LecturelibError, match="Lesson 99 has no problems"):
        list_generators(["99"])


def test_private_generators_are_not_registered_globally(tmp_path):
    path = tmp_path / "private.py"
    path.write_text(PRIVATE_SOURCE)
    for _ in range(2):
        (generator,) = load_generators(path)
        assert generator.generate(0).lesson == "01"
    assert "private_sum" not in {entry.name for entry in list_generators()}
    path.write_text(PRIVATE_SOURCE.replace("private_sum", "normal_equations"))
    with pytest.raises(LecturelibError, match="already exists"):
        load_generators(path)


def test_markup_has_no_redundant_signs_or_rounding_noise():
    assert format_linear([-1, 0, 11, -1], "a", "b", "c") == "-a + 11 c - 1"
    assert format_math([-0.0, 0.1 + 0.2, 1 / 3, 1.03125, 2e-5]) == (
        r"(0, 0.3, 0.3333, 1.03125, 2 \times 10^{-5})"
    )


def test_generators_import_only_numpy():
    code = """
import sys
startup_modules = set(sys.modules)
from lecturelib.problems import list_generators
for generator in list_generators():
    generator.generate(0)
packages = {name.split(".")[0] for name in set(sys.modules) - startup_modules}
packages -= sys.stdlib_module_names
print(*sorted(name for name in packages if name[0] != "_" and "cython" not in name))
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [
        b"lecturelib",
        b"numpy",
    ]
