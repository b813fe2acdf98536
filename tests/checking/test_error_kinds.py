"""Kinds of error that can occur in any exercise. Each message gives the true cause only."""

import textwrap
from contextlib import closing

import nbformat
import pytest

from benchmarks.diagnosis_rates import get_feedback
from lecturelib.checking import Case, Lesson
from lecturelib.checking.judging import check_function
from lecturelib.execution.backends import create_local_backend
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.execution.repair_suggestions import find_repair_in_history
from lecturelib.exercises import find_lesson, pick

R = "r = X @ w + b - t\n"
COST_EXPRESSION, GRADIENT_EXPRESSION = "np.mean(r**2) / 2", "X.T @ r / len(t)"
FITS_EXPRESSION = "[ll.fit(x_train, t_train, features=ll.Polynomial(d)) for d in degrees]"
SELECTION_SOURCE = (
    f"errors = [rms_residual(model.predict(x_val), t_val) for model in {FITS_EXPRESSION}]\n"
    "return degrees[np.argmin(errors)], errors"
)
MISSING_SQRT_SOURCE = "def rms_residual(y, t):\n    return np.mean((y - t) ** 2)\n"

# kind: exercise, body, expected text, unexpected text, and optionally an earlier cell
ERROR_CASES = {
    "missing part": (
        "cost_gradient",
        f"{R}return {GRADIENT_EXPRESSION}",
        "(dw, db). Yours returns only `dw`",
        "axis",
    ),
    "swapped parts": (
        "cost_gradient",
        f"{R}return -r.mean(), -{GRADIENT_EXPRESSION}",
        "wrong order",
        "axis",
    ),
    "placeholder": (
        "cost_gradient",
        f"{R}db = 0  # TODO\nreturn {GRADIENT_EXPRESSION}, db",
        "`db` is 0",
        "cancel",
    ),
    "notebook variable": (
        "cost",
        f"{R}return r @ r / (2 * N)",
        "`N`, a variable",
        "cases",
        "N = 40\n",
    ),
    "rounded": (
        "cost",
        f"{R}return round({COST_EXPRESSION}, 2)",
        "rounded to 2 decimal",
        "wrong sign",
    ),
    "rounded, where many are right": (
        "least_squares",
        "v = np.linalg.lstsq(np.c_[np.ones(len(t)), X], t, rcond=None)[0].round(2)\n"
        "return v[1:], v[0]",
        "rounded to 2 decimal",
        "number 2",
    ),
    "earlier function": (
        "choose_degree",
        SELECTION_SOURCE,
        "calls your `rms_residual`",
        "squared",
        MISSING_SQRT_SOURCE,
    ),
    "other notebook": ("least_squares", "return add_ones(X)", "do not share", "Did you mean"),
    "stub": ("one_hot", "return np.zeros((3, K))", "never uses its argument `t`", "=="),
    "one side only": (
        "sigmoid",
        "y = np.zeros(z.shape)\ny[z >= 0] = 1 / (1 + np.exp(-z[z >= 0]))\nreturn y",
        "only where `z` is negative",
        "overflow",
    ),
    "one branch": (
        "minibatch_variance",
        "if replace:\n    return G.var(axis=0) / batch_size",
        "only when `replace` is False",
        "times",
    ),
    "two errors": (
        "winning_class",
        "return np.max(X @ W.T, axis=1)",
        "`argmax` belongs",
        "axis of",
    ),
    "an error and a known mistake are not guessed at": (
        "numerical_gradient",
        "g = np.array([0] * len(v))\nfor j, e in enumerate(np.eye(len(v))):\n"
        "    g[j] = (f(v + h * e) - f(v)) / h\nreturn g",
        "wrong in 5 of 5 cases",
        "known mistake",
    ),
    "an error and a known mistake that shows in one part": (
        "hinge_loss",
        "return np.maximum(0, 1 - t * z), np.where(t * z < 1, t, 0)",
        "two known mistakes",
        "small change",
    ),
    "comparisons joined without parentheses": (
        "precision_and_recall",
        "hits = np.sum(flagged == 1 & t == 1)\nreturn hits / flagged.sum(), hits / t.sum()",
        "parentheses around each",
        "take single values",
    ),
    "a chain of comparisons": (
        "fraction_not_probabilities",
        "return 1 - np.mean(0 <= Z <= 1)",
        "take single values",
        "parentheses",
    ),
    "an error that is no known mistake": (
        "numerical_gradient",
        "e = np.zeros(len(v))\ne[0] = h\nreturn (f(v + e) - f(v - e)) / (2 * h)",
        "should be an array",
        "every entry",
    ),
}


def make_source(name, body, preamble=""):
    signature = ", ".join(pick(name).parameters)
    return f"{preamble}def {name}({signature}):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize("kind", ERROR_CASES)
def test_diagnosis_matches_label(kind):
    name, body, expected, unexpected_phrases, *preamble = ERROR_CASES[kind]
    feedback = get_feedback(name, make_source(name, body, *preamble))
    assert feedback.verdict.status in ("failed", "error")
    assert expected in feedback.message
    assert unexpected_phrases not in feedback.message


@pytest.mark.parametrize("kind", ["missing part", "notebook variable", "earlier function"])
def test_grader_message_equals_notebook_message(kind):
    name, body, _, _, *preamble = ERROR_CASES[kind]
    source = make_source(name, body, *preamble)
    cells = [nbformat.v4.new_code_cell(source)]
    notebook = Notebook.parse(nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode())
    with closing(create_local_backend(Limits())) as backend:
        findings = evaluate_notebook(notebook, find_lesson(name), backend, 5)
    grader_verdict = next(
        finding.verdict for finding in findings if finding.verdict.exercise == name
    )
    assert grader_verdict.to_json() == get_feedback(name, source).verdict.to_json()


def test_number_in_array_of_one_entry_passes():
    source = make_source("cost", f"{R}return r[None] @ r[:, None] / (2 * len(t))")
    assert get_feedback("cost", source).verdict.status == "passed"


def spread(x):
    squares = (x - x.mean()) ** 2
    return squares.mean() ** 0.5


loose_exercise = Lesson("test").exercise("spread", rtol=0.15)
loose_exercise.reference(spread)
loose_exercise.cases(lambda rng: [Case(rng.normal(size=N)) for N in (3, 4, 5, 6)])


def test_loose_tolerance_causes_no_false_pattern_match():
    verdict = check_function(loose_exercise, lambda x: 1.1 * x.std(ddof=1))
    assert verdict.status == "failed" and "always" not in verdict.message


def test_repair_that_only_approximates_is_not_suggested():
    assert "one small change" in find_repair_in_history(
        loose_exercise, ["def spread(x):\n    return -x.std()"]
    )
    assert (
        find_repair_in_history(
            loose_exercise,
            ["def spread(x):\n    return -np.sqrt(np.cov(x) * (1 - 0.9 / len(x)) ** 1.01)"],
        )
        is None
    )
