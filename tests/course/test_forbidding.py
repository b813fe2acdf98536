"""`forbids=` for other packages, in a notebook, on a handout and in the grader."""

import json
import subprocess
import sys
from contextlib import closing

import nbformat
import numpy as np
import pytest
import scipy.stats

from lecturelib.checking import Case, Lesson, handout
from lecturelib.checking.judging import check_function
from lecturelib.execution.backends import create_local_backend
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook

OWN_IMPLEMENTATION = "def middle(x):\n    return np.sort(x)[len(x) // 2]"
LIBRARY_WRAPPERS = {
    "dotted": "import scipy.stats\ndef middle(x):\n    return scipy.stats.trim_mean(x, 0.49)",
    "alias": "from scipy.stats import trim_mean as f\ndef middle(x):\n    return f(x, 0.49)",
    "inside": "def middle(x):\n    import scipy.stats as s\n    return s.trim_mean(x, 0.49)",
    "helper": "from scipy import stats\ndef helper(x):\n    return stats.trim_mean(x, 0.49)\n"
    "def middle(x):\n    return helper(x)",
}


def create_lesson(*forbids):
    lesson = Lesson("hw")
    exercise = lesson.exercise("middle", forbids=forbids)
    exercise.reference(lambda x: np.median(x))
    exercise.cases(lambda rng: [Case(rng.normal(size=N)) for N in (3, 5, 7)])
    return lesson


def check_source(lesson, source):
    namespace = {"__name__": "__main__", "np": np}
    exec(source, namespace)
    return check_function(lesson.items["middle"], namespace["middle"])


@pytest.mark.parametrize("target", ["scipy", "scipy.stats", scipy.stats, scipy.stats.trim_mean])
def test_handout_preserves_forbidden_names(target):
    lesson = handout.unpack_checks(handout.pack_checks(create_lesson(target)), None)
    assert {check_source(lesson, source).mistake for source in LIBRARY_WRAPPERS.values()} == {
        "calls_library"
    }
    assert check_source(lesson, f"import scipy.stats\n{OWN_IMPLEMENTATION}").status == "passed"


def test_forbidding_one_numpy_function_allows_others():
    lesson = create_lesson(np.median, np.maximum)
    assert check_source(lesson, OWN_IMPLEMENTATION).status == "passed"
    assert "`numpy.median`" in check_source(lesson, "def middle(x): return np.median(x)").message
    assert (
        "`numpy.maximum`" in check_source(lesson, "def middle(x): return np.maximum(x, 0)").message
    )


def test_grader_enforces_forbidden_names_of_missing_packages():
    lesson, verdicts = create_lesson("scipy.stats", "no_such_package"), []
    with closing(create_local_backend(Limits())) as backend:
        for source in (OWN_IMPLEMENTATION, LIBRARY_WRAPPERS["inside"]):
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
            parsed_notebook = Notebook.parse(nbformat.writes(notebook).encode())
            verdicts += [
                finding.verdict
                for finding in evaluate_notebook(parsed_notebook, lesson, backend, 1)
            ]
    assert [(verdict.status, verdict.mistake) for verdict in verdicts] == [
        ("passed", None),
        ("failed", "calls_library"),
    ]


def test_checker_imports_only_numpy_and_no_concurrency_modules():
    program = """
import json, sys, numpy.random
before = set(sys.modules)
from lecturelib.checking import handout, judging, repair, verifying
from lecturelib.exercises import pick
assert judging.check_function(pick("cost"), lambda X, t, w, b: b / 3).status == "failed"
print(json.dumps([name.partition(".")[0] for name in sys.modules.keys() - before]))
"""
    loaded_modules = set(json.loads(subprocess.check_output([sys.executable, "-c", program])))
    # CPython generates _missing_stdlib_info at build time and omits it from stdlib_module_names.
    stdlib_modules = sys.stdlib_module_names | {"_missing_stdlib_info"}
    assert loaded_modules - stdlib_modules <= {"lecturelib", "numpy"}
    assert not loaded_modules & {
        "subprocess",
        "multiprocessing",
        "threading",
        "signal",
        "concurrent",
    }
