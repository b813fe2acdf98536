"""The diagnosis pipeline: what a message may claim, and the help that comes with it."""

import textwrap

import numpy as np
import pytest

from benchmarks.diagnosis_rates import get_feedback
from lecturelib.checking import Case, Exercise, Lesson, handout
from lecturelib.checking.evidence import MAX_PASTED_CASE_SIZE, format_cell
from lecturelib.checking.judging import check_function, judge
from lecturelib.checking.outcomes import run_cases
from lecturelib.exercises import list_lessons, pick

PROBABILITIES_SOURCE = "Y = ll.softmax(X @ W.T + b)\n"
BIAS_COLUMN_SOURCE = "A = np.c_[np.ones(len(t)), X]\n"

# description: (exercise, body, text that must appear, text that must not appear)
ANSWERS = {
    "return inside a loop": (
        "softmax",
        "Y = np.zeros(Z.shape)\nfor i in range(len(Z)):\n"
        "    E = np.exp(Z[i] - Z[i].max())\n    Y[i] = E / E.sum()\n    return Y",
        "`return Y` is inside a loop",
        "axis=1",
    ),
    "Youden's J": (
        "best_threshold",
        "candidates = np.append(np.unique(x), x.max() + 1)\n"
        "J = [np.mean(x[t == 1] >= r) - np.mean(x[t == 0] >= r) for r in candidates]\n"
        "return candidates[np.argmax(J)]",
        "Youden",
        "above every value",
    ),
    "extra sigmoid derivative": (
        "softmax_gradient",
        f"{PROBABILITIES_SOURCE}R = (Y - T) * Y * (1 - Y)\nreturn R.T @ X / len(X), R.mean(axis=0)",
        "extra factor",
        "two small changes",
    ),
    "extra factors that no known mistake has": (
        "softmax_gradient",
        f"{PROBABILITIES_SOURCE}R = (Y - T) * Y**2 * (1 - Y**2)\nreturn R.T @ X / len(X), "
        f"R.mean(axis=0)",
        "keep only `Y - T`",
        "wrong operator",
    ),
    "formula for signed labels": (
        "logistic_cross_entropy",
        "return np.logaddexp(0, -t * z)",
        "labels −1 and +1",
        "small change",
    ),
    "signed labels that no known mistake covers": (
        "area_by_pairs",
        "leads = z[t == 1][:, None] - z[t == -1]\nreturn np.mean((leads > 0) + (leads == 0) / 2)",
        "assumes that `t` holds the labels −1 and +1",
        "two small changes",
    ),
    "misspelled function": (
        "rms_residual",
        "return np.maen(y - t)",
        "mean `mean`?",
        "not be there",
    ),
    "PyTorch keyword": ("softmax", "return Z / Z.sum(dim=1)", "NumPy's is `axis`", "known"),
    "textbook ridge": (
        "ridge",
        f"{BIAS_COLUMN_SOURCE}v = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ t)\n"
        "return v[1:], v[0]",
        "penalizes the bias",
        "wrong in",
    ),
    "an edit that only disables the fault": (
        "area_by_pairs",
        "D = z[t == 1][:, None] - z[t == 0]\nwins = np.sum(D > 0) + np.sum(D == 0) / 2\n"
        "losses = D.size - wins\nreturn min(wins, losses) / D.size",
        "`min` in `min(wins, losses)` should not be there",
        "known mistake",
    ),
    "a fault inside a conversion that has no effect": (
        "rms_residual",
        "return float(np.sqrt(np.mean((y - t) ** 2)) / np.ptp(t + 9 * y))",
        "`/ np.ptp(t + 9 * y)` in",
        "known mistake",
    ),
    "a product for a power": (
        "rms_residual",
        "return np.mean(np.abs(y - t) * 2) ** 0.5",
        "the `*` in `np.abs(y - t) * 2` is the wrong operator",
        "known mistake",
    ),
    "parts that differ from the reference where many answers are correct": (
        "voting_gate",
        "return 2 * np.ones(D), -k / D",
        "The bias must follow k",
        "`w`",
    ),
    "a condition that is redundant by coincidence": (
        "fraction_not_probabilities",
        "return np.any((Z < 0) & (Z > 1), axis=1).mean()",
        "the `&` in `(Z < 0) & (Z > 1)` is the wrong operator",
        "should not be there",
    ),
    "an undefined name that ends a function's name": (
        "rms_residual",
        "return np.sqrt(np.mean((y - t) ** 2) / n)",
        "`n` is not an argument",
        "no function",
    ),
    "two mistakes": (
        "gaussian_nll",
        "return np.log(sigma * np.sqrt(2 * np.pi)) + np.sum((y - t) ** 2) / (2 * sigma)",
        "two known mistakes",
        "small change",
    ),
    "per-example updates": (
        "gradient_descent",
        "w, b = np.zeros(X.shape[1]), 0\nfor _ in range(steps):\n    for x, target in zip(X, t):\n"
        "        r = x @ w + b - target\n"
        "        w, b = w - learning_rate * r * x, b - learning_rate * r\nreturn w, b",
        "after each example",
        "wrong in",
    ),
    "one function too many in two different calls": (
        "weight_decay_step",
        "r = X @ w + b - t\ndw = np.clip(X.T @ r / len(t) + lam * w, -1, 1)\n"
        "return w - learning_rate * dw, b - learning_rate * np.clip(r.mean(), -1, 1)",
        "`np.clip` should not be there",
        "known mistake",
    ),
    "scaling by the range": (
        "standardise_both",
        "mean, scale = X_train.mean(axis=0), np.ptp(X_train, axis=0)\n"
        "return (X_train - mean) / scale, (X_new - mean) / scale",
        "range",
        "wrong in",
    ),
}


def make_source(name, body):
    return f"def {name}({', '.join(pick(name).parameters)}):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize("description", ANSWERS)
def test_diagnosis_names_the_actual_cause(description):
    name, body, expected, unexpected_phrases = ANSWERS[description]
    message = get_feedback(name, make_source(name, body)).message
    assert expected in message
    assert unexpected_phrases not in message


@pytest.mark.parametrize(
    "name, body",
    [
        (
            "precision_and_recall",
            "counts = ll.confusion_matrix(flagged.astype(int), t)\n"
            "return counts[1, 1] / counts[:, 1].sum(), counts[1, 1] / counts[1].sum()",
        ),
        ("signed_error_rate", "return ll.error_rate(np.where(X @ w + b >= 0, 1, -1), s)"),
    ],
)
def test_helper_from_lesson_is_allowed(name, body):
    assert get_feedback(name, make_source(name, body)).verdict.status == "passed"


def test_metric_that_solves_exercise_is_forbidden():
    body = "return ll.precision(flagged, t), ll.recall(flagged, t)"
    feedback = get_feedback("precision_and_recall", make_source("precision_and_recall", body))
    assert feedback.verdict.mistake == "calls_library"


def make_exercise(**options):
    lesson = Lesson("test")
    exercise = lesson.exercise("penalty", **options)
    exercise.reference(lambda w, lam: lam * w @ w / 2 + w.sum())
    exercise.cases(lambda rng: [Case(rng.normal(size=D), rng.uniform(2, 3)) for D in (4, 2, 5)])
    exercise.mistake("no_half", "You left out the ½.", lambda w, lam: lam * w @ w + w.sum())
    exercise.mistake("no_sum", "You left out the sum.", lambda w, lam: lam * w @ w / 2)
    return lesson, exercise


def test_known_mistake_is_suggested_not_asserted():
    verdict = check_function(make_exercise()[1], lambda w, lam: lam * w @ w / 2)
    assert verdict.message.endswith("the output of a known mistake: “You left out the sum.”")


def test_handout_recognizes_two_mistakes_without_their_code():
    restored_lesson = handout.unpack_checks(handout.pack_checks(make_exercise()[0]), pick).items[
        "penalty"
    ]
    assert restored_lesson.solution is None
    verdict = check_function(restored_lesson, lambda w, lam: lam * w @ w)
    assert "“You left out the ½.” and “You left out the sum.”" in verdict.message


def test_argument_variant_is_reported_same_way_when_cached():
    exercise = make_exercise()[1]
    first_verdict, second_verdict = (
        check_function(exercise, lambda w, lam: lam * w @ w / (2 * len(w)) + w.sum())
        for _ in range(2)
    )
    assert "`lam` is divided by `len(w)`" in first_verdict.message
    assert first_verdict == second_verdict


def test_variant_with_nonterminating_reference_is_aborted():
    def halve_until_below(value, limit):
        while value >= limit:
            value /= 2
        return value

    exercise = Lesson("test").exercise("halve_until_below")
    exercise.reference(halve_until_below)
    exercise.cases(lambda rng: [Case(rng.uniform(9, 20), rng.uniform(1, 2)) for _ in range(4)])
    assert check_function(exercise, lambda value, limit: np.cos(value * limit)).mistake is None


def test_undiagnosed_failure_includes_reproduction_cell():
    def penalty(w, lam):
        return np.cos(w).sum() * lam

    evidence = check_function(make_exercise()[1], penalty).evidence
    shown_text, cell = evidence.split("To reproduce it, paste this into a new cell:\n")
    assert "Expected:" in shown_text
    assert f"You gave: {eval(cell, {'np': np, 'penalty': penalty}):.4g}" in shown_text


def test_hidden_case_has_no_reproduction_cell():
    exercise = make_exercise()[1]
    key = exercise.key(7)
    visible_values = {arguments[1] for arguments in key.arguments[: key.visible_count]}

    def penalty(w, lam):
        return exercise.solution(w, lam) if lam in visible_values else np.cos(lam)

    verdict = judge(exercise, key, run_cases(penalty, key.arguments))
    assert verdict.mistake == "only_visible_cases"
    assert "paste" not in verdict.evidence


def test_every_small_case_has_executable_reproduction_cell():
    items = (item for lesson in list_lessons() for item in lesson.items.values())
    for exercise in (item for item in items if isinstance(item, Exercise)):
        key = exercise.key()
        for index in (i for i, case in enumerate(key.cases) if case.size <= MAX_PASTED_CASE_SIZE):
            cell = format_cell(exercise, key.cases[index])
            with np.errstate(all="ignore"):  # some edge cases diverge by design
                actual = eval(cell, {"np": np, exercise.name: exercise.solution})
            assert exercise.tolerance.is_equal(actual, key.expected[index]), exercise.name
