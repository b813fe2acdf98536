"""Assignments whose data is seeded by an id that each student enters."""

import numpy as np
import pytest
from assignment_sources import create_submission, load_assignment

from lecturelib import exercises
from lecturelib.authoring import verifying
from lecturelib.checking import handout
from lecturelib.checking.items.student_id import create_rng
from lecturelib.errors import LecturelibError
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.notebooks import Notebook

EXAMPLE_ID, SLOPE_EXPRESSION = '"1000"', "x @ t / (x @ x)"
CELLS = [
    '### PRIVATE\nlesson.student_id(pattern=r"\\d+")\nlesson.number("slope", points=2)\n'
    'lesson.value("residuals")',
    f"### BEGIN SOLUTION\nstudent_id = {EXAMPLE_ID}\n### END SOLUTION",
    "check(student_id=student_id)",
    "from lecturelib.notebook import create_rng\n"
    "assert student_id != '13'\n"
    "x, t = create_rng(student_id).normal(size=(2, 5))",
    f"### BEGIN SOLUTION\nslope = {SLOPE_EXPRESSION}\n### END SOLUTION",
    "check(slope=slope)",
    "### BEGIN SOLUTION\nresiduals = t - slope * x\n### END SOLUTION",
    "check(residuals=residuals)",
]
ROSTER_CSV = """Student,ID,SIS User ID,Section,HW (9)
Points Possible,,,,3
ada,1,2001,A,
bo,2,2002,A,
cy,3,2003,A,
di,4,2004,A,
"""


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return load_assignment(tmp_path_factory.mktemp("seeded"), *CELLS)


def create_solved_submission(assignment, student_id, *replacements):
    return create_submission(assignment, (EXAMPLE_ID, student_id), *replacements)


def compute_slope(student_id):
    x, t = create_rng(student_id).normal(size=(2, 5))
    return str(x @ t / (x @ x))


def test_each_student_is_graded_on_their_own_data(assignment, homework):
    homework.directory = assignment.directory
    files = {
        "ada.ipynb": create_solved_submission(assignment, "2001"),
        "bo.ipynb": create_solved_submission(
            assignment, '" 2002"', (SLOPE_EXPRESSION, compute_slope(2002))
        ),
        "cy.ipynb": create_solved_submission(
            assignment, '"2003"', (SLOPE_EXPRESSION, compute_slope(2001))
        ),
        "di.ipynb": create_solved_submission(
            assignment, "...", (SLOPE_EXPRESSION, compute_slope(1000))
        ),
        # The solution raises for this id.
        "ed.ipynb": create_solved_submission(assignment, '"13"', (SLOPE_EXPRESSION, "1.0")),
    }
    rows = homework.grade(files).rows
    assert homework.read_column() == {"ada": "3", "bo": "3", "cy": "0", "di": "", "ed": ""}
    assert "id is missing" in rows["di"]["note"] and rows["di"]["score"] == "0"
    assert "slope needs a person" in rows["ed"]["note"]


def test_duplicated_or_contradicted_id_is_held_until_accepted(assignment, homework):
    homework.directory = assignment.directory
    ids = {"ada": '"2001"', "bo": "2001", "cy": '"2003"', "di": '"2999"'}
    homework.grade(
        {f"{name}.ipynb": create_solved_submission(assignment, text) for name, text in ids.items()}
    )
    assert homework.read_column() == {"ada": "", "bo": "", "cy": "3", "di": "3"}
    rows = homework.regrade(*homework.write_export(ROSTER_CSV)).rows
    assert homework.read_column() == {"ada": "3", "bo": "", "cy": "3", "di": ""}
    assert "not theirs in the roster" in rows["bo"]["note"]
    homework.decide("--points", "di", "student_id", 0)
    assert homework.read_column()["di"] == "3"


def test_handout_is_verified_with_other_ids(assignment, tmp_path, shared_backend, monkeypatch):
    monkeypatch.setattr(verifying, "create_local_backend", lambda limits: shared_backend)
    assert not list(verifying.find_problems(assignment))
    explicit_source = CELLS[0].replace('"slope"', f'"slope", {compute_slope(1000)}')
    problems = list(verifying.find_problems(load_assignment(tmp_path, explicit_source, *CELLS[1:])))
    assert problems and all("slope" in text and "another student id" in text for text in problems)


@pytest.mark.parametrize(
    ("answer", "status"),
    [(..., "not attempted"), ("s1", "error"), (1.5, "error"), (True, "error"), (42, "passed")],
)
def test_handout_checks_the_form_of_the_id(assignment, answer, status):
    lesson = handout.unpack_checks(handout.pack_checks(assignment.lesson), exercises.pick)
    assert lesson.id_item.judge(answer).status == status


def test_formula_answer_depends_on_student_id(tmp_path, shared_backend):
    assignment = load_assignment(
        tmp_path,
        '### PRIVATE\nlesson.student_id()\nlesson.formula("line", symbols={"x": ""})',
        *CELLS[1:3],
        '### BEGIN SOLUTION\nline = f"{student_id} * x"\n### END SOLUTION',
        "check(line=line)",
    )
    notebook = Notebook.parse(
        create_solved_submission(assignment, "7", ("{student_id}", "7")).to_bytes()
    )
    findings = evaluate_notebook(
        notebook, assignment.lesson, shared_backend, 1, worked_edition=assignment.worked_edition
    )
    assert [finding.verdict.status for finding in findings] == ["passed", "passed"]


def test_generator_depends_only_on_the_normalized_id():
    assert create_rng(" AB1").random() == create_rng("ab1").random() != create_rng("ab2").random()
    assert create_rng(np.int64(7)).random() == create_rng("7").random()
    with pytest.raises(LecturelibError, match="Enter your id"):
        create_rng(...)
