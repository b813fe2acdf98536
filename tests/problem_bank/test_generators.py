"""Every lesson generator, on 200 seeds, against an oracle that does not share its formula."""

import re
import xml.etree.ElementTree as ElementTree
from collections import Counter

import numpy as np
import pytest
from problem_bank import classification_oracles, regression_oracles
from problem_bank.oracle_support import run_oracle

from lecturelib.problems import ChoiceAnswer, list_generators
from lecturelib.rendering import render_markdown

SEED_COUNT = 200
MIN_DISTINCT_INSTANCES = 30
GENERATORS = [
    generator
    for generator in list_generators()
    if generator.function.__module__.startswith("lecturelib.problems.nb")
]
ORACLES = vars(regression_oracles) | vars(classification_oracles)
FORMATTING_DEFECT = re.compile(r"-0(?![.\d])|\de[-+]\d|\d\.\d{8}|\bnan\b|\binf\b|np\.(int|float)")


@pytest.fixture(scope="module", params=GENERATORS, ids=lambda generator: generator.name)
def problems(request):
    """The distinct instances among the seeds."""
    instances = (request.param.generate(seed) for seed in range(SEED_COUNT))
    return list({(problem.prompt, problem.plot): problem for problem in instances}.values())


def test_answer_matches_oracle(problems):
    oracle = ORACLES[f"solve_{problems[0].name}"]
    for problem in problems:
        expected = run_oracle(oracle, problem)
        if isinstance(problem.answer, ChoiceAnswer):
            assert problem.answer.value == expected, problem.seed
        else:
            actual = problem.answer.values
            assert np.allclose(actual, expected, rtol=1e-4, atol=1e-5), (problem.seed, expected)


def test_answer_passes_and_known_mistakes_fail(problems):
    mistake_names, diagnosed_names = set(), set()
    for problem in problems:
        answer = problem.answer
        assert problem.check_answer(answer.text).status == "passed", problem.seed
        assert len(answer.mistakes) >= 2, problem.seed
        for mistake in answer.mistakes:
            if isinstance(answer, ChoiceAnswer):
                text = "abcdefgh"[answer.options.index(mistake.value)]
            else:
                text = answer.format_values(mistake.value)
            verdict = problem.check_answer(text)
            assert verdict.status == "failed", (problem.seed, mistake.name)
            mistake_names.add(mistake.name)
            diagnosed_names.add(verdict.mistake)
    assert diagnosed_names == mistake_names


def test_instances_vary(problems):
    assert len(problems) >= MIN_DISTINCT_INSTANCES
    answer_counts = Counter(problem.answer.text for problem in problems)
    assert max(answer_counts.values()) <= 0.5 * len(problems)


def test_text_is_well_formed(problems):
    for problem in problems:
        alt_text = problem.plot.alt_text if problem.plot else ""
        assert not FORMATTING_DEFECT.search(f"{problem.prompt} {problem.solution} {alt_text}")
    problem = problems[0]
    html = render_markdown(f"{problem.prompt}\n\n{problem.solution}")
    assert not re.search(r"latex-error|notice|[$\\]|\| ", html)
    if problem.plot:
        assert ElementTree.fromstring(problem.plot.svg).get("aria-label") == problem.plot.alt_text


def test_each_lesson_has_five_generators():
    counts = Counter(generator.lesson for generator in GENERATORS)
    assert min(counts[f"{lesson:02}"] for lesson in [*range(1, 14), 15]) >= 5
