"""Compare the scores of imported assignments with those of the real nbgrader and otter-grader.

python -m benchmarks.import_agreement [SUBMISSION_COUNT]
"""

import random
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import other_graders

TOOLS = {
    "nbgrader": other_graders.score_with_nbgrader,
    "otter, doctests": other_graders.score_with_otter,
    "otter, exceptions": partial(other_graders.score_with_otter, is_ok_format=False),
}


def main(submission_count: int) -> int:
    """The first submissions use every answer once; the others are random combinations."""
    rng = random.Random(0)
    answer_count = max(map(len, other_graders.ANSWERS.values())) - 1
    all_choices = {
        f"student{index}": {
            name: index if index < answer_count else rng.randrange(60)
            for name in other_graders.ANSWERS
        }
        for index in range(submission_count)
    }
    disagreement_count = 0
    for tool, score_with_tool in TOOLS.items():
        with TemporaryDirectory() as directory:
            path, submissions, expected = score_with_tool(Path(directory), all_choices)
            actual = other_graders.score_with_lecturelib(Path(directory), path, submissions)
        disagreements = other_graders.find_disagreements(expected, actual)
        deduction_count = sum(score not in (None, maximum) for score, maximum in expected.values())
        print(
            f"{tool}: {len(expected) - len(disagreements)} of {len(expected)} scores agree; "
            f"the tool deducted points in {deduction_count}.",
            *disagreements,
            sep="\n  ",
            flush=True,
        )
        disagreement_count += len(disagreements)
    return int(disagreement_count > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 8))
