"""The term's weights, dropped grades and page."""

import csv
import random
import re
from itertools import combinations

import pytest
from homework import ESSAY_ITEM, SIGNED_BODY, Homework
from submissions import run_command

from lecturelib.grading.reports.weighting import WeightedScore, compute_fraction, drop_lowest


def test_dropped_scores_maximize_weighted_mean():
    rng = random.Random(0)
    for _ in range(300):
        scores = [
            WeightedScore("", rng.choice([0, 1, rng.random()]), rng.choice([1, 5, 100]), index > 0)
            for index in range(rng.randint(2, 6))
        ]
        count = rng.randint(1, len(scores) - 1)
        choices = combinations(scores[1:], len(scores) - 1 - count)
        expected = max(compute_fraction([scores[0], *kept_scores]) for kept_scores in choices)
        kept_scores = drop_lowest(scores, count)
        assert len(kept_scores) == len(scores) - count and scores[0] in kept_scores
        assert compute_fraction(kept_scores) == pytest.approx(expected)


def test_dropping_retains_at_least_one_score():
    scores = [WeightedScore("low", 0.2, 1), WeightedScore("high", 0.4, 1)]
    assert drop_lowest(scores, 5) == scores[1:]


def test_term_applies_weights_and_drops_and_writes_page(homework, tmp_path, monkeypatch):
    first_homework, second_homework = homework, Homework(tmp_path, "hw2")
    second_homework.edit_source(
        "# ### Question", "# ## 2. <b>Samples</b> (optional)\n#\n# ### Question"
    )
    second_homework.build_handout()
    answers = {"ada": [{}, {}], "bo": [{}, {"code": SIGNED_BODY}], "cy": [{}], "di": [{}, {}]}
    for index, current_homework in enumerate([first_homework, second_homework]):
        options = {name: values[index] for name, values in answers.items() if values[index:]}
        current_homework.grade(
            {f"{name}.ipynb": current_homework.solve(**o) for name, o in options.items()}
        )
    # 3 points remain, and 5 in the second, where di's are pending
    first_homework.decide("--drop", ESSAY_ITEM)
    second_homework.decide("--points", "ada", ESSAY_ITEM, 2, "--points", "bo", ESSAY_ITEM, 1)
    monkeypatch.chdir(tmp_path)

    def run_term(*options, status=0):
        return run_command("term", "hw-marks", "hw2-marks", *options, status=status)

    def read_totals(*options):
        rows = csv.DictReader(run_term(*options).stdout.splitlines())
        return {row["student"]: (row["percent"], row["total"], row["out_of"]) for row in rows}

    weights = "--weight", "hw-marks/", 25, "--weight", "hw2-marks", 75
    assert read_totals(*weights) == {
        "ada": ("100", "100", "100"),
        "bo": ("55", "55", "100"),
        "cy": ("25", "25", "100"),
        "di": ("", "", "100"),
    }
    assert read_totals("--drop-lowest", 1)["cy"] == ("100", "3", "3")
    assert read_totals("--drop-lowest", 1, "--keep", "hw2-marks")["bo"] == ("40", "2", "5")
    for options, message in [
        (weights[:3], "--weight is missing for 'hw2-marks'"),
        (weights + weights[:3], "given twice"),
        (("--weight", "hw-marks", "nan"), "is nan"),
        (("--keep", "exam"), "--keep names 'exam'"),
        (("--drop-lowest", 2), "at most 1"),
        (("--page", first_homework.marks / "report.html"), "not overwritten"),
    ]:
        assert message in run_term(*options, status=2).stderr

    for _ in range(2):  # The second run overwrites the page.
        run_term("--page", "term.html")
    _, at_risk_section, topics, _ = (
        (tmp_path / "term.html").read_text(encoding="utf-8").split("<h2>")
    )
    assert re.findall(r"<tr><td>(\w+)", at_risk_section) == ["cy", "bo"]
    assert (
        "did not submit hw2-marks" in at_risk_section and "fell from 100% to 40%" in at_risk_section
    )
    assert re.search(r"<td>&lt;b&gt;Samples&lt;/b&gt;</td>.* 89%", topics)
