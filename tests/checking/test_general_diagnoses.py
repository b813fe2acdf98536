"""The general diagnoses, on an exercise that lists no mistakes."""

import numpy as np
import pytest

from lecturelib.checking import Case, Lesson
from lecturelib.checking.judging import check_function
from lecturelib.execution.repair_suggestions import find_repair_in_history
from lecturelib.exercises import pick

exercise = Lesson("test").exercise("scaled", hints=["First.", "Second."])
exercise.reference(lambda X, w: X @ w / len(X))


@exercise.cases
def _(rng):
    for N, D in [(5, 3), (2, 4), (7, 2)]:
        yield Case(rng.normal(size=(N, D)), 9 * rng.normal(size=D))
    yield Case(rng.normal(size=(1, 3)), rng.normal(size=3), note="there is one example")


def scale_in_place(X, w):
    w /= len(X)
    return X @ w


@pytest.mark.parametrize(
    "answer, name, expected_text",
    [
        (lambda X, w: None, "returns_none", "return"),
        (lambda X, w: (X @ w / len(X))[:, None], "wrong_shape", "shape (2, 1)"),
        (lambda X, w: -X @ w / len(X), "wrong_sign", "sign"),
        (lambda X, w: 3 * X @ w / len(X), "constant_factor", "3 times"),
        (lambda X, w: X @ w, "size_factor", "number of rows of `X`"),
        (lambda X, w: X @ w / len(w), "size_factor", "wrong size"),
        (lambda X, w: X @ w / len(X) + 1, "constant_offset", "too large by 1"),
        (lambda X, w: (X @ w / len(X)).astype(int), "truncated", "integer"),
        (lambda X, w: X @ w * np.nan, "not_finite", "NaN"),
        (lambda X, w: w @ X, "exception", "inner sizes"),
        (lambda X, w: X @ w / max(len(X), 2), "edge_case", "there is one example"),
        (scale_in_place, "changes_input", "caller's `w`"),
    ],
)
def test_general_diagnosis_matches_expected_message(answer, name, expected_text):
    verdict = check_function(exercise, answer)
    assert verdict.mistake == name and expected_text in verdict.message
    assert "X = [[" in verdict.evidence


def test_correct_values_can_still_overflow_or_ignore_the_generator():
    assert check_function(pick("sigmoid"), lambda z: 1 / (1 + np.exp(-z))).mistake == "overflows"
    shuffle_globally = lambda N, size, rng: np.split(np.random.permutation(N), range(size, N, size))  # noqa: E731
    assert check_function(pick("minibatches"), shuffle_globally).mistake == "ignores_rng"


@pytest.mark.parametrize(
    "body, expected_text",
    [
        ("return np.sum(X * w) / len(X)", "the axis of `np.sum(X * w)`"),
        ("return X @ w / len(w)", "`w` stands where `X` belongs"),
        (
            "z = 0\n    for x, v in zip(X.T, w):\n        z = z + x * v\n        return z / len(X)",
            "indented too far",
        ),
        (
            "z, j = 0, 1\n    while j != len(w):\n"
            "        z = z + X[:, j] * w[j]\n        j += 1\n    return z / len(X)",
            "number 1",
        ),
        ("z = X @ w\n    z / len(X)\n    return z", "throws it away: store it in `z`"),
        ("return sum(X[j] * w[j] for j in range(len(w))) / len(X)", "`X[j]` is a row"),
        ("if len(X) > 3:\n        return X @ w\n    return X @ w", "made 2 times"),
    ],
)
def test_repair_search_locates_the_error(body, expected_text):
    assert expected_text in find_repair_in_history(exercise, [f"def scaled(X, w):\n    {body}"])


def test_advice_quotes_original_loop_source():
    body = "return np.exp(sum(X[:, j] * w[j] for j in range(len(w)))) / len(X)"
    advice = find_repair_in_history(exercise, [f"def scaled(X, w):\n    {body}"])
    assert advice.count("for j in range(len(w))") == 2


def test_repeated_edit_does_not_flag_correct_line():
    source = """def numerical_gradient(f, v, h):
    g = np.zeros(len(v))
    for j in range(len(v)):
        up = v
        down = v
        up[j] += h
        down[j] -= h
        g[j] = (f(up) - f(down)) / (2 * h)
    return g"""
    advice = find_repair_in_history(pick("numerical_gradient"), ["import numpy as np", source])
    assert "does not copy" in advice and "np.zeros" not in advice


@pytest.mark.parametrize(
    "answer, expected_text",
    [
        (lambda X, w: w.sum(axis=1), "no such axis"),
        (lambda X, w: range(list(w)), "must be one integer"),
        (lambda X, w: X.shape(0), "square brackets"),
    ],
)
def test_exception_gets_the_most_specific_advice(answer, expected_text):
    assert expected_text in check_function(exercise, answer).message


def test_unrelated_answer_gets_no_repair():
    assert (
        find_repair_in_history(exercise, ["def scaled(X, w):\n    return np.cos(X).max(axis=1)"])
        is None
    )


def test_complex_numbers_pass_only_with_no_imaginary_part():
    assert check_function(exercise, lambda X, w: X @ w / len(X) + 0j).status == "passed"
    assert check_function(exercise, lambda X, w: X @ w / len(X) + 1j).status == "failed"


def test_wrapper_that_only_yields_zero_is_not_suggested():
    source = "def scaled(X, w, pad=1.0):\n    return (X @ w + pad) / (len(X) + pad)"
    assert "`pad` " not in (find_repair_in_history(exercise, ["import numpy as np", source]) or "")
