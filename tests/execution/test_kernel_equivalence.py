"""Differential test: the grader passes an answer exactly if a real kernel's check does."""

import random
import re
import sys
from contextlib import closing

from kernels import FIRST_CELL, start_kernel
from submissions import CORRECT_COST, Submission

from lecturelib.execution.backends import create_local_backend
from lecturelib.execution.editions import compute_cell_id
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.exercises import find_lesson

RESIDUAL_EXPRESSION = "(X @ w + b - t)"


def make_cost_source(body, preamble=""):
    return f"{preamble}\ndef cost(X, t, w, b):\n    " + body.replace("\n", "\n    ")


SCALED_COST = make_cost_source(f"return 2 * half * {CORRECT_COST}")
# Each entry is the cells that precede the check.
CORRECT_ANSWERS = [
    [make_cost_source(f"return {CORRECT_COST}")],
    [make_cost_source(f"return sum({RESIDUAL_EXPRESSION} ** 2) / (2 * len(t))")],
    [
        "from numpy import *",
        make_cost_source(
            f"return sum({RESIDUAL_EXPRESSION}[:, None] ** 2, axis=(0, 1)) / 2 / len(t)"
        ),
    ],
    ["%pylab inline", make_cost_source(f"return mean(square({RESIDUAL_EXPRESSION})) / 2")],
    [
        "from __future__ import annotations",
        f"def cost(X: Table, t, w, b):\n    return {CORRECT_COST}",
    ],
    ["calls = 0", make_cost_source(f"global calls\ncalls += 1\nreturn {CORRECT_COST}")],
    [
        make_cost_source(
            f"return sum(r * r for r in tqdm({RESIDUAL_EXPRESSION}, disable=True)) / len(t) / 2",
            "from tqdm.notebook import tqdm",
        )
    ],
    [make_cost_source(f"plt.rcParams['lines.linewidth'] = 2\nreturn {CORRECT_COST}")],
    [make_cost_source(f"low, high = plt.ylim()\nplt.close()\nreturn {CORRECT_COST}")],
    [
        "import pandas as pd",
        make_cost_source(f"return (pd.Series({RESIDUAL_EXPRESSION}) ** 2).mean() / 2"),
    ],
    [
        "import pandas as pd",
        "axes = pd.Series([0, 1]).plot()\nk = len(axes.lines)",
        make_cost_source(f"return k * {CORRECT_COST}"),
    ],
    [
        "from scipy import stats",
        make_cost_source(f"return stats.moment({RESIDUAL_EXPRESSION}, 2, center=0) / 2"),
    ],
    [
        "def half(v):\n    return v / 2",
        make_cost_source(f"return half(np.mean({RESIDUAL_EXPRESSION} ** 2))"),
    ],
    [
        "settings = {}",
        "settings['half'] = 0.5",
        make_cost_source(f"return 2 * settings['half'] * {CORRECT_COST}"),
    ],
    ["for half in (1, 0.5):\n    pass", make_cost_source(f"return 2 * half * {CORRECT_COST}")],
    ["0.25 + 0.25", "half = _", make_cost_source(f"return 2 * half * {CORRECT_COST}")],
    ["%%time\nhalf = 0.5", make_cost_source(f"return 2 * half * {CORRECT_COST}")],
    [
        "%%writefile my_helpers.py\nHALF = 0.5",
        "from my_helpers import HALF",
        make_cost_source(f"return 2 * HALF * {CORRECT_COST}"),
    ],
    ["half = [0.5]\n1 / 0\nhalf[0] = 5", make_cost_source(f"return 2 * half[0] * {CORRECT_COST}")],
    [
        "try:\n    from no_such_package import mean\nexcept ImportError:\n    mean = np.mean",
        make_cost_source(f"return mean({RESIDUAL_EXPRESSION} ** 2) / 2"),
    ],
    [f"def mine(X, t, w, b):\n    return {CORRECT_COST}", "cost = mine"],
    [
        "import functools",
        make_cost_source(
            f"return {CORRECT_COST}",
            "def logged(f):\n    return functools.wraps(f)(lambda *a: f(*a))\n@logged",
        ),
    ],
    [
        make_cost_source(f"return 2 * {CORRECT_COST}"),
        "check(cost)",
        make_cost_source(f"return {CORRECT_COST}"),
    ],
    [make_cost_source(f"print(X.shape)\ndisplay(w)\nreturn {CORRECT_COST}")],
    [
        "class Model:\n    half = 1",
        "Model.half = 0.5",
        make_cost_source(f"return 2 * Model.half * {CORRECT_COST}"),
    ],
    [make_cost_source(f"return {CORRECT_COST}") + "\n1 / 0"],
    [
        make_cost_source(
            f"return 2 * half * {CORRECT_COST}",
            "import asyncio\nhalf = await asyncio.sleep(0.001, 0.5)",
        )
    ],
    ["async def get_half():\n    return 0.5", "half = await get_half()", SCALED_COST],
    ["half = %time 0.25 + 0.25", SCALED_COST],
    ["%%capture\nhalf = 0.5", SCALED_COST],
    ["a = [1]", "alias = a", "alias[0] = 0.5", "half = a[0]", SCALED_COST],
    [
        "np.random.seed(0)",
        "np.random.rand()",
        "half = round(np.random.rand(), 1) - 0.2",
        SCALED_COST,
    ],
]
INCORRECT_ANSWERS = [
    [make_cost_source(f"return 2 * {CORRECT_COST}")],
    [make_cost_source(f"return np.sum({RESIDUAL_EXPRESSION} ** 2) / 2")],
    *(
        [
            make_cost_source("raise NotImplementedError"),
            make_cost_source(f"return {CORRECT_COST}", failing_statement),
        ]
        for failing_statement in ["1 / 0", "undefined_name", "assert False", "return", "np.maen"]
    ),
    [
        make_cost_source("return 0"),
        make_cost_source(f"return {CORRECT_COST}") + "\nthis is not python!",
    ],
    ["half = 5\n1 / 0\nhalf = 0.5", SCALED_COST],
    ["half = 0.5", "globals()['half'] = 5", SCALED_COST],
    ["a = [0.5]", "alias = a", "alias[0] = 5", "half = a[0]", SCALED_COST],
    ["half = 0.5", "del half", SCALED_COST],
    ["half = 0.5", "import asyncio\nhalf = await asyncio.sleep(0, 5)", SCALED_COST],
]
if sys.version_info >= (3, 15):
    CORRECT_ANSWERS += [
        [
            make_cost_source(
                f"return statistics.fmean({RESIDUAL_EXPRESSION} ** 2) / 2", "lazy import statistics"
            )
        ],
        [make_cost_source(f"return {CORRECT_COST}", "lazy import no_such_package")],
    ]
    INCORRECT_ANSWERS += [
        [make_cost_source(f"return fsum({RESIDUAL_EXPRESSION} ** 2)", "lazy from math import fsum")]
    ]
FUNCTION_CHECKS = ["check(cost)", 'check("cost")', "check(cost())", "check(cost=cost)"]
LATER_CELLS = [
    "sum = 0",
    "len = 3",
    "half = 'done'",
    "np = None",
    "del cost",
    "cost = cost(np.ones((2, 1)), np.ones(2), np.ones(1), 0)",
    "cost = 0.3",
    "from scipy.special import huber as cost",
    make_cost_source("return 0"),
    "from math import *",
    "X, t, w, b = 1, 2, 3, 4",
    "mean = square = tqdm = stats = pd = k = calls = None",
    "this is not python",
    "raise KeyError",
    "%who",
    "settings = Model = HALF = mine = ()",
]
CHECK_SOURCE = "check(sum_or_mean=sum_or_mean)"
QUESTION_CELLS = [
    ["sum_or_mean = 'd'", CHECK_SOURCE],
    ["sum_or_mean = 'a'", CHECK_SOURCE],
    ["sum_or_mean = 'd'", "check(sum_or_mean='a')", CHECK_SOURCE],
    ["sum_or_mean = 'a'", CHECK_SOURCE, "sum_or_mean = 'd'", CHECK_SOURCE],
    ["sum_or_mean = 'd'", CHECK_SOURCE, "sum_or_mean = None"],
    ["check(sum_or_mean='d')"],
    ["sum_or_mean = 'd'", "check('sum_or_mean')", "sum_or_mean = None"],
    ["sum_or_mean = 'd'", "check(sum_or_mean)", "sum_or_mean = 'a'"],
    ["sum_or_mean = 'a'", "1 / 0\nsum_or_mean = 'd'", CHECK_SOURCE],
    ["options = 'abcd'", "sum_or_mean = options[-1]", CHECK_SOURCE, "options = 'xyz'"],
]


def generate_cells(index, answer):
    rng = random.Random(index)
    later_cells = rng.sample(LATER_CELLS, rng.randint(0, 3))
    check = rng.choice(FUNCTION_CHECKS)
    return [FIRST_CELL, *QUESTION_CELLS[index % len(QUESTION_CELLS)], *answer, check, *later_cells]


def evaluate_in_kernel(kernel, cells):
    """Return whether the last check of each item passed."""
    kernel.reset_session()
    kernel.run("__import__('gc').freeze()")  # Otherwise each reset spends its time collecting.
    output = "\n".join(map(kernel.run, cells))
    verdicts = re.findall(r"(?m)^(cost|sum_or_mean): (passed)?", output)
    return {name: bool(is_passed) for name, is_passed in verdicts}


def evaluate_in_grader(backend, cells, are_supplied):
    submission = Submission(content={"cells": []})
    for source in cells:
        submission.add_cell(source).cells[-1]["id"] = (
            compute_cell_id(source) if are_supplied else ""
        )
    findings = evaluate_notebook(
        Notebook.parse(submission.to_bytes()), find_lesson("cost"), backend, 1
    )
    is_passed_by_name = {
        finding.verdict.exercise: finding.verdict.status == "passed" for finding in findings
    }
    return {name: is_passed_by_name[name] for name in ("cost", "sum_or_mean")}


def test_grader_and_kernel_agree(tmp_path):
    """Each notebook is also graded with every cell marked as supplied, to test cell skipping."""
    answers = CORRECT_ANSWERS + INCORRECT_ANSWERS
    disagreements, function_results = [], []
    with start_kernel(tmp_path) as kernel, closing(create_local_backend(Limits())) as backend:
        kernel.run(FIRST_CELL + "ll.notebook._checker.on_failure = id")  # skips the repair search
        for index, answer in enumerate(answers):
            cells = generate_cells(index, answer)
            expected = evaluate_in_kernel(kernel, cells)
            function_results.append(expected.get("cost"))
            for are_supplied in (False, True):
                if (actual := evaluate_in_grader(backend, cells, are_supplied)) != expected:
                    disagreements.append(f"{cells[1:]}: {actual} != {expected}")
    assert not disagreements, "\n".join(disagreements)
    assert function_results == [answer in CORRECT_ANSWERS for answer in answers]
