"""Formula and derivation items, from parsing to the grade of an assignment."""

import base64
import json
import zlib

import pytest
from submissions import Submission, read_csv, run_command, run_grade

from lecturelib.checking import Lesson
from lecturelib.checking.formulas import Scope, parse_formula, typeset_formula
from lecturelib.checking.formulas.operations import FUNCTIONS
from lecturelib.checking.handout import LOAD_CALL, unpack_checks
from lecturelib.errors import LecturelibError

SYMBOLS = {"X": "(N, D)", "t": "(N,)", "w": "(D,)", "lam": "positive"}
DEFINITIONS = {"y": "X @ w", "cost": "sum((y - t)^2) / (2 * N)"}
GRADIENT_FORMULA = "X.T @ (X @ w - t) / N"


def create_formula(expected=GRADIENT_FORMULA, **options):
    options = {"symbols": SYMBOLS, "definitions": DEFINITIONS} | options
    return Lesson("hw").formula("gradient", expected, **options)


def create_derivation(start="grad(cost, w)", **options):
    return Lesson("hw").derivation(
        "steps", start, symbols=SYMBOLS, definitions=DEFINITIONS, **options
    )


@pytest.mark.parametrize(
    "answer",
    [
        "(X.T @ X @ w - X.T @ t) / N",
        "2X.T @ (y - t) / (2N)",
        "X.T @ (1e1y - 10 t) / (.5(20N))",
        "g = 1/N * X^T @ (y - t)  # the gradient",
        "dJ/dw = (y − t) @ X / len(t)",
        "np.dot(X.transpose(), X.dot(w) - t) / X.shape[0]",
        "np.mean((y - t)[:, np.newaxis] * X, axis=0)",
        "(X * (y - t)[:, None]).sum(0) * N^-1",
        "Xᵀ @ X @ (w - (X' @ X)⁻¹ @ X' @ t) / N",
        "X.T @ X @ (w - np.linalg.solve(X.T @ X, X.T @ t)) / N * λ / lambda",
        "X.T @ (y - t) / N * (σ(lam) + sigmoid(-lam)) * ln(e) * ½ * 2",
    ],
)
def test_equivalent_formula_passes(answer):
    assert create_formula().judge(answer).status == "passed"


@pytest.mark.parametrize(
    ("answer", "mistake", "fragment"),
    [
        ("X.T @ (t - y) / N", "wrong_sign", "wrong sign"),
        ("X.T @ (y - t)", "size_factor", "multiplied by the number of rows of `X`"),
        ("X.T @ (y - t) / D", "size_factor", "wrong size"),
        ("2 * X.T @ (y - t) / N", "constant_factor", "2 times"),
        ("(y - t) / N", "wrong_shape", "Here N = "),
        ("X.T @ y / N", "lost_targets", "The targets are missing."),
        ("log(-abs(w))", "not_finite", "NaN"),
        ("w * 9^9^9^9", "not_finite", "infinity"),
        ("grad(cost, w)", "wrong_form", "still contains `grad`"),
        (f"{GRADIENT_FORMULA} * 1.0001", "imprecise", "within 1%"),
    ],
)
def test_wrong_formula_is_diagnosed(answer, mistake, fragment):
    item = create_formula().add_mistake("lost_targets", "The targets are missing.", "y @ X / N")
    verdict = item.judge(answer)
    assert (verdict.status, verdict.mistake) == ("failed", mistake)
    assert fragment in verdict.message


def test_transposed_matrix_is_diagnosed():
    assert create_formula("outer(t, w)").judge("outer(w, t)").mistake == "transposed"


@pytest.mark.parametrize("seed", range(10))
def test_scalar_inputs_cover_both_branches(seed):
    item = create_formula("abs(z)", symbols={"z": "real"}, definitions={})
    statuses = [item.judge(answer, seed).status for answer in ("z", "-z", "max(z, -z)")]
    assert statuses == ["failed", "failed", "passed"]


@pytest.mark.parametrize("seed", range(10))
def test_inputs_reach_branches_that_are_far_from_zero(seed):
    item = create_formula("maximum(-5, minimum(z, 5))", symbols={"z": "real"}, definitions={})
    answers = ("z", "min(z, 5)", "max(z, -5)", "sign(z) * min(abs(z), 5)")
    assert [item.judge(answer, seed).status for answer in answers] == [*["failed"] * 3, "passed"]


@pytest.mark.parametrize("expected", ["log(1 + exp(-abs(z)))", "log(1 + e^-abs(z))"])
def test_saturating_formula_accepts_a_numerically_unstable_form(expected):
    item = create_formula(expected, symbols={"z": "real"}, definitions={})
    verdicts = [item.judge("-log(1 - sigmoid(z)) - max(z, 0)", seed) for seed in range(10)]
    assert {verdict.status for verdict in verdicts} == {"passed"}


@pytest.mark.parametrize(
    ("answer", "fragment"),
    [
        ("X @ (y - t)", "shapes (N, D) and (N,). Is a transpose missing?"),
        ("X * t", "the matrix product is `@`"),
        ("2 X^T t", "Write every product"),
        ("w / 2N", "Write every product"),
        ("w^-2lam", "Write every product"),
        ("lam(y - t)", "`lam * (...)`"),
        ("(y - t)(y - t)", "operator is missing"),
        ("x @ w", "Did you mean `X`?"),
        ("sigmod(w)", "Did you mean `sigmoid`?"),
        (r"\frac{1}{N}", "not in LaTeX"),
        ("|w|", "abs(x)"),
        ("0,5 * w", "as in `0.5`"),
        ("(w", "brackets"),
        ("w =", "missing"),
        ("w + 1 = w = w", "one formula"),
        ("open(w)", "not a known function"),
        ("w.__class__", "cannot contain"),
        ("[w for w in X]", "keyword `for`"),
        ("sum(w, out=w)", "no parameter `out`"),
        ("sum(w, axis=5)", "cannot be applied"),
        ("w[50]", "The index"),
        ("w[3:1]", "0 entries"),
        ("inv(0 * eye(D))", "singular"),
        ("eye(10^9)", "from 1 to 30"),
        ("outer(outer(X, X), X)", "entries; expected 1 to 500"),
        ("9" * 400, "exceeds the maximum"),
        ("w + " * 200 + "w", "maximum is 500"),
        ("[" + "-" * 490 + "w]", "cannot be parsed"),
        ("-" * 400 + "w", "nested more than"),
        ("grad(" * 20 + "lam" + ", lam)" * 20, "operations"),
        (3.5, "not a single number"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_invalid_formula_gets_a_clear_error(answer, fragment):
    verdict = create_formula().judge(answer)
    assert verdict.status == "error"
    assert fragment in verdict.message


@pytest.mark.parametrize("answer", [..., None, " ", [], ["", "..."]])
def test_blank_answer_is_not_attempted(answer):
    assert create_formula().judge(answer).status == "not attempted"
    assert create_derivation().judge(answer).status == "not attempted"


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"eye", "ones"}))
def test_grad_matches_finite_differences(name):
    arguments = ", ".join(["A * s - 0.1", "A.T * s^2"][: FUNCTIONS[name].argument_count])
    argument = "exp(A * s)" if name in ("log", "log1p", "sqrt") else arguments
    function = f"{name}({argument})"
    upper_formula, lower_formula = (function.replace("* s", f"* (s {sign} 1e-6)") for sign in "+-")
    item = create_formula(
        f"grad({function}, s)",
        symbols={"A": "positive_definite (2, 2)", "s": "positive"},
        definitions={},
    )
    assert item.judge(f"({upper_formula} - {lower_formula}) / 2e-6").status == "passed"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (GRADIENT_FORMULA, r"\frac{X^{\top} \, \left(X \, w - t\right)}{N}"),
        ("w @ X.T @ t", r"w^{\top} \, X^{\top} \, t"),
        ("t - (y - t * y)", r"t - \left(y - t \odot y\right)"),
        ("(-lam)^2 * 3", r"\left(-\lambda\right)^{2} \cdot 3"),
        ("inv(X.T @ X)", r"\left(X^{\top} \, X\right)^{-1}"),
        ("grad(cost, w)", r"\frac{\partial \mathrm{cost}}{\partial w}"),
    ],
)
def test_formula_is_typeset(formula, expected):
    assert typeset_formula(Scope(SYMBOLS, DEFINITIONS), [parse_formula(formula)]) == expected


def test_verdict_shows_the_answer_outside_the_box_that_mathjax_ignores():
    html = create_formula().judge("lam * w").to_note()._repr_html_()
    assert r"\(\displaystyle \lambda \, w\)" in html.partition("</div></div>")[2]


@pytest.mark.parametrize(
    ("lines", "mistake", "fragment"),
    [
        (["grad(cost, w)", "= grad(cost, y) @ X", "", f"= {GRADIENT_FORMULA}"], None, "in 3 lines"),
        (f"grad(cost, w) = grad(cost, y) @ X = {GRADIENT_FORMULA}", None, "in 1 line"),
        (["grad(cost, y) = (y - t) / N", GRADIENT_FORMULA], None, "Every step follows"),
        (
            ["grad(cost, y) = y - t", GRADIENT_FORMULA],
            "wrong_line",
            "Line 1 does not follow. Its sides",
        ),
        (
            ["grad(cost, w)", "X.T @ (y - t)", "-w", GRADIENT_FORMULA],
            "size_factor",
            "Line 2 does not",
        ),
        (["grad(cost, y) @ X", "y = X @ w"], "wrong_shape", "Line 2 does not follow"),
        (["grad(cost,w)", "(grad(cost, w))"], "restatement", "restates"),
        (["grad(cost, w)", "grad(cost, y) @ X"], "wrong_form", "still contains `grad`"),
        (["grad(cost, w)", GRADIENT_FORMULA, GRADIENT_FORMULA], "missing_steps", "at least 2"),
        (["X.T @ (-t + X @ w) * (1 / N)", GRADIENT_FORMULA], "missing_steps", "Reordering"),
        (["2 * X.T @ (X @ w - t) / (2 * N)", GRADIENT_FORMULA], None, "Every step follows"),
        (["grad(cost, w)", "X @ t"], "invalid_formula", "Line 2: `@` cannot"),
        ([GRADIENT_FORMULA] * 31, "invalid_formula", "maximum is 30"),
        ([1, 2], "invalid_formula", "each in quotes"),
    ],
)
def test_derivation_verdict_matches_expected_status(lines, mistake, fragment):
    verdict = create_derivation().judge(lines)
    assert (verdict.status == "passed", verdict.mistake) == (mistake is None, mistake)
    assert fragment in verdict.message


@pytest.mark.parametrize(
    ("form", "fragment"),
    [
        ({"allowed_names": ["X", "w", "t"]}, "uses `y`"),
        ({"allowed_functions": []}, "uses `exp`"),
        ({"max_operation_count": 4}, "has 6 operations"),
    ],
)
def test_result_must_have_the_required_form(form, fragment):
    verdict = create_derivation(**form).judge([GRADIENT_FORMULA, "X.T @ (y - t) / N * e^0"])
    assert verdict.mistake == "wrong_form" and fragment in verdict.message


@pytest.mark.parametrize(
    ("last_line", "mistake"),
    [
        ("solve(X.T @ X, X.T @ t) = w", None),
        ("w = w", "wrong_form"),
        ("w = inv(X.T @ X) @ X.T @ y", "wrong_form"),
        ("X @ w = t", "wrong_line"),
        ("w = -inv(X.T @ X) @ X.T @ t", "wrong_sign"),
        ("inv(X.T @ X) @ X.T @ t", "invalid_formula"),
    ],
)
def test_solved_equation_must_isolate_the_unknown(last_line, mistake):
    item = create_derivation("grad(cost, w) = 0", solve_for="w")
    item.set_solution(["w = inv(X.T @ X) @ X.T @ t"])
    verdict = item.judge(["X.T @ y = X.T @ t", last_line])
    assert (verdict.status == "passed", verdict.mistake) == (mistake is None, mistake)


@pytest.mark.parametrize(
    ("options", "fragment"),
    [
        ({"symbols": {"X": "matrix"}}, "The domains are"),
        ({"symbols": {"X": "one_hot"}}, "shape is invalid"),
        ({"symbols": {"sum": "real"}}, "reserved"),
        ({"definitions": {"X": "w"}}, "declared twice"),
        ({"definitions": {"y": "y"}}, "`y` is not defined"),
        ({"allowed_names": ["q"]}, "allowed_names has 'q'"),
        ({"allowed_functions": ["cos"]}, "unknown name 'cos'"),
    ],
)
def test_invalid_declaration_is_rejected(options, fragment):
    with pytest.raises(LecturelibError, match=fragment):
        create_formula(**options)


def test_untestable_item_is_reported():
    unsolved_derivation = create_derivation("grad(cost, w) = 0", solve_for="w")
    unsolved_derivation.set_solution(["w = X.T @ t"])
    for item, fragment in [
        (create_formula("log(w)"), "not finite"),
        (create_formula("X @ t"), "cannot be applied"),
        (create_formula().add_mistake("same", "", "(y - t) @ X / N"), "equals the correct result"),
        (create_derivation("cost"), "already has the required form"),
        (unsolved_derivation, "does not solve"),
    ]:
        assert fragment in item.explain_untestable(str)


ASSIGNMENT_ITEMS = f"""
from lecturelib.checking import Lesson

lesson = Lesson("hw")
scope = dict(symbols={SYMBOLS}, definitions={DEFINITIONS})
lesson.formula("gradient", **scope).add_mistake("lost_mean", "It is a mean.", "X.T @ (y - t)")
lesson.derivation("steps", "grad(cost, w)", **scope)
lesson.derivation("optimum", "grad(cost, w) = 0", solve_for="w", **scope)
"""
SOLUTIONS = {
    "gradient": GRADIENT_FORMULA,
    "steps": ["grad(cost, y) @ X", GRADIENT_FORMULA],
    "optimum": ["X.T @ y = X.T @ t", "w = inv(X.T @ X) @ X.T @ t"],
}


def test_assignment_hides_the_formulas_and_grades_them(tmp_path):
    (directory := tmp_path / "hw").mkdir()
    (directory / "exercises.py").write_text(ASSIGNMENT_ITEMS)
    cells = ['from lecturelib.notebook import check, load_checks\n\nload_checks("hw")']
    for name, value in SOLUTIONS.items():
        cells += [f"### BEGIN SOLUTION\n{name} = {value!r}\n### END SOLUTION"]
        cells += [f"check({name}={name})"]
    (directory / "hw.py").write_text("".join(f"# %%\n{cell}\n\n" for cell in cells))
    run_command("handout", directory)
    (path,) = (directory / "handout").rglob("*.ipynb")

    code = "\n".join(cell["source"] for cell in Submission(path=path).cells)
    packed_checks = LOAD_CALL.search(code)[2]
    public_text = code + json.dumps(json.loads(zlib.decompress(base64.b64decode(packed_checks))))
    assert "X.T" not in public_text and "It is a mean" not in public_text
    items = unpack_checks(packed_checks, None).items
    statuses = [items[name].judge(value).status for name, value in SOLUTIONS.items()]
    assert statuses == ["recorded", "passed", "recorded"]
    assert items["gradient"].judge("-w").status == "recorded"
    assert items["gradient"].judge("X @ t").status == "error"

    (submissions := tmp_path / "submissions").mkdir()
    wrong_answers = {"gradient": "X.T @ (y - t)", "steps": ["grad(cost, w)"], "optimum": ["w = t"]}
    for student, answers in {"ada": SOLUTIONS, "bo": wrong_answers, "cy": {}}.items():
        submission = Submission(path=path)
        for name, value in answers.items():
            submission.set_answer(name, f"{name} = {value!r}")
        (submissions / f"{student}.ipynb").write_bytes(submission.to_bytes())
    run_grade(submissions, tmp_path / "marks", "--assignment", directory)
    rows = {row["student"]: row for row in read_csv(tmp_path / "marks" / "grades.csv")}
    assert {name: float(row["score"]) for name, row in rows.items()} == {"ada": 5, "bo": 0, "cy": 0}
    assert "It is a mean." in (tmp_path / "marks" / rows["bo"]["feedback"]).read_text("utf-8")
