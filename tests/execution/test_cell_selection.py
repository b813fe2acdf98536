"""An optional cell is skipped only if it cannot affect an answer."""

import random

import pytest
from course_files import LESSONS, read_source

from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.cell_selection import select_cells
from lecturelib.execution.limits import Limits

IMPORT_SOURCE = "import numpy as np"
# Each entry is the optional cells, followed by the cell that defines `answer`.
REQUIRED_CELLS = {
    "binding": ["a = 1", "answer = a"],
    "mutation through an alias": ["a = [1]", "b = a", "b.append(2)", "answer = len(a)"],
    "mutation by a function": ["a = []", "def f():\n    a.append(1)", "f()", "answer = len(a)"],
    "global statement": ["def f():\n    global a\n    a = 2", "f()", "answer = a"],
    "deletion": ["len = 1", "del len", "answer = len([])"],
    "generator": ["rng = np.random.default_rng(0)", "rng.random()", "answer = rng.random()"],
    "global generator": ["np.random.seed(0)", "np.random.rand()", "answer = np.random.rand()"],
    "imported generator": ["from random import seed, random", "seed(0)", "random()", "answer = 1"],
    "star import": ["from numpy.random import *", "seed(0)", "rand()", "answer = rand()"],
    "module attribute": ["np.half = 0.5", "answer = np.half"],
    "setting": ["np.seterr(all='raise')", "answer = 1"],
    "file": ["np.save('a', 1)", "answer = np.load('a.npy')"],
    "reflection": ["a = 1", "answer = globals()['a']"],
    "previous result": ["1 + 1", "answer = _"],
    "magic": ["a = 1", "%run -i script\nanswer = 1"],
    "pandas query": ["limit = 1", "answer = frame.query('x > @limit')"],
    "unknown package": ["a = 1", "import helpers\nanswer = helpers.read()"],
}
STATEMENT_TEMPLATES = [
    "{0} = [1]",
    "{0} = {1}",
    "{0} = [{1}]",
    "{0} = list({1})",
    "{0}.append(2)",
    "{0}[0].append(3)",
    "del {0}",
    "def {0}():\n    {1}.append(4)",
    "def {0}():\n    global {1}\n    {1} = [5]",
    "{0}()",
]


@pytest.mark.parametrize("cells", REQUIRED_CELLS.values(), ids=REQUIRED_CELLS)
def test_cell_that_can_affect_the_answer_is_selected(cells):
    indexes = list(range(len(cells) + 1))
    assert select_cells([IMPORT_SOURCE, *cells], indexes[:-1], ["answer"]) == indexes


def test_only_unrelated_optional_cells_are_skipped():
    cells = [IMPORT_SOURCE, "X = np.ones(3)", "print(X)", "X.sum()", "def answer(X):\n    return X"]
    assert select_cells(cells, [0, 1, 2, 3], ["answer"]) == [0, 4]
    assert select_cells(cells, [0, 1, 3], ["answer"]) == [0, 1, 2, 4]


def test_skipping_never_changes_the_value_in_random_notebooks():
    def compute_answer(cells):
        session = InProcessSession(Limits())
        for cell in cells:
            session.run_cell(cell)
        return session.get_value("answer").value

    rng, names, skipped_count = random.Random(0), "abcdefgh", 0
    for _ in range(300):
        cells = [f"{name} = [0]" for name in names]
        cells += [rng.choice(STATEMENT_TEMPLATES).format(*rng.sample(names, 2)) for _ in range(8)]
        cells.insert(rng.randrange(len(names), len(cells)), "answer = a")
        optional_indexes = rng.sample(range(len(cells)), len(cells) - 2)
        selected_cells = [
            cells[index] for index in select_cells(cells, optional_indexes, ["answer"])
        ]
        skipped_count += len(cells) - len(selected_cells)
        assert compute_answer(selected_cells) == compute_answer(cells), cells
    assert skipped_count > 300


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_no_lesson_requires_every_supplied_cell(lesson):
    sources = read_source(lesson).get_code()
    assert len(select_cells(sources, range(len(sources)), lesson.items)) < len(sources)
