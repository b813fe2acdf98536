"""The derivations of the problem bank."""

import pytest

from lecturelib.checking.formulas import split_sides
from lecturelib.problems import list_generators
from lecturelib.rendering import render_markdown

GENERATORS = [entry for entry in list_generators() if entry.name.startswith("derive_")]


@pytest.fixture(params=GENERATORS, ids=lambda generator: generator.name)
def problem(request):
    return request.param.generate(0)


def test_bank_has_derivations_for_every_lesson():
    assert len(GENERATORS) >= 22
    assert {int(generator.lesson) for generator in GENERATORS} == {*range(1, 14), 15}


def test_worked_derivation_passes(problem):
    item = problem.answer.item
    assert list(item.find_defects()) == []
    assert problem.check_answer(problem.answer.text).status == "passed"
    assert item.judge(problem.answer.lines, seed=1).status == "passed"


def test_restatement_fails(problem):
    start = problem.answer.item.start
    assert problem.check_answer(f"{start}\n{start}").mistake == "restatement"
    assert problem.check_answer(f"{start} + 0\n{start} * 1").mistake == "restatement"
    assert problem.check_answer(f"{start} + 1 - 1\n{start} + 2 - 2").mistake == "wrong_form"


def test_result_with_only_a_trivial_step_fails(problem):
    start, *_, result = problem.answer.text.splitlines()
    name = problem.answer.item.scope.names[0]
    for step in ("0 = 0", "1 + 1 = 2", f"1 * {name} = {name}", f"1 * {start}", f"{result} + 0"):
        assert problem.check_answer(f"{step}\n{result}").mistake == "missing_steps", step


def test_incorrect_intermediate_line_is_reported(problem):
    lines = problem.answer.text.splitlines()
    *left_sides, right_side = split_sides(lines[1])
    lines[1] = "=".join([*left_sides, f"({right_side}) + 0.001"])
    verdict = problem.check_answer("\n".join(lines))
    assert verdict.status == "failed"
    assert verdict.message.startswith("Line 2 does not follow.")


def test_known_mistakes_are_diagnosed(problem):
    item, lines = problem.answer.item, problem.answer.text.splitlines()
    assert item.mistakes
    for name, (formula, sentence) in item.mistakes.items():
        last_line = f"{item.solve_for or 'result'} = {formula}"
        verdict = problem.check_answer("\n".join([*lines[:-1], last_line]))
        assert (verdict.status, verdict.mistake) == ("failed", name)
        assert f"Line {len(lines)} " in verdict.message and sentence in verdict.message


def test_prompt_and_solution_render_without_errors(problem):
    html = render_markdown(f"{problem.prompt}\n\n{problem.solution}")
    assert "<math" in html
    assert not any(marker in html for marker in ("latex-error", "notice", "merror", "$"))
    assert problem.answer.text.splitlines()[-1] not in problem.prompt
