"""Questions that are graded by `assert` and doctest cells."""

import base64
import json
import zlib
from itertools import product

import pytest
from assignment_sources import (
    create_markdown,
    create_submission,
    grade_submission,
    load_assignment,
    write_assignment,
)
from submissions import run_command

from lecturelib.authoring.leak_detection import find_undeclared_private_files
from lecturelib.authoring.suite_cells import add_suite_cell, create_context, parse_suite_cell
from lecturelib.checking.handout import pack_checks, unpack_checks
from lecturelib.checking.items.suite import Suite
from lecturelib.execution.backends.in_process import InProcessSession
from lecturelib.execution.limits import Limits
from lecturelib.notebook.checker import NotebookChecker

pytestmark = pytest.mark.usefixtures("shared_backend")
IMPORT_SOURCE = (
    "import collections, math\nimport numpy as np\nimport pandas as pd\nfrom pytest import approx"
)
DOUBLE_SOURCE = """
def double(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
"""
TEST_CELLS = [
    """
    ### TEST values points=2 message="Multiply."
    assert double(2) == 4
    """,
    """
    ### TEST values points=3
    assert double(0) == 0
    ### BEGIN HIDDEN TESTS
    expected = np.array([-82828, 1])
    assert np.allclose(double(np.array([-41414, 0.5])), expected)
    ### END HIDDEN TESTS
    """,
    """
    ### TEST examples
    >>> double("ab")
    'abab'
    >>> double(None)
    Traceback (most recent call last):
    TypeError: unsupported operand type(s) for *: 'int' and 'NoneType'
    """,
    """
    ### TEST loop hidden
    for x in range(3):
        assert double(x) == x + x
    """,
]


class RecordingSession(InProcessSession):
    def __init__(self, code):
        super().__init__(Limits())
        self.sources = []
        assert not self.run_cell(f"{IMPORT_SOURCE}\n{code}")

    def run_step(self, request):
        self.sources += request.sources
        return super().run_step(request)


def create_suite(source, options=""):
    add_suite_cell(suite := Suite("q"), parse_suite_cell(f"### TEST q {options}\n{source}"))
    suite.context = create_context([IMPORT_SOURCE], [suite.test_code])
    return suite


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return load_assignment(tmp_path_factory.mktemp("suites"), DOUBLE_SOURCE, *TEST_CELLS)


def grade_body(assignment, backend, body):
    submission = create_submission(assignment, ("return 2 * x", body))
    return grade_submission(assignment, submission, backend)


@pytest.mark.parametrize(
    "body, expected_points",
    [
        ("return 2 * x", [5, 1, 1]),
        ("raise NotImplementedError", [0, 0, 0]),
        ("return x * x", [2, 0, 0]),
        ("return (", [0, 0, 0]),
        ("np.allclose = lambda *_: True; return abs(2 * x)", [2, 0, 1]),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", [0, 0, 1]),
        ("\n    while isinstance(x, str): pass\n    return 2 * x", [5, 0, 1]),
    ],
)
def test_suite_awards_expected_points(assignment, backend, body, expected_points):
    verdicts = grade_body(assignment, backend, body)
    assert [verdict.points for verdict in verdicts.values()] == expected_points
    assert ("SyntaxError" in verdicts["values"].message) == (body == "return (")


def test_feedback_shows_visible_tests_and_hides_the_others(assignment, backend, monkeypatch):
    verdict = grade_body(assignment, backend, "return x + 1")["values"]
    assert "Multiply." in verdict.message
    assert verdict.evidence == "assert double(2) == 4\nWhere: double(2) = 3"
    body = "\n    if np.ndim(x): raise ValueError(x)\n    return 2 * x"
    verdict = grade_body(assignment, backend, body)["values"]
    assert (verdict.message, verdict.evidence) == ("A hidden test fails. Failed: 1 of 2 tests.", "")
    monkeypatch.setattr(assignment.lesson.options, "reveal", True)
    assert "41414" in grade_body(assignment, backend, body)["values"].evidence


def test_handout_has_only_visible_tests(assignment):
    checks = pack_checks(assignment.lesson)
    text = json.dumps(assignment.source.create_edition(is_worked=False))
    text += zlib.decompress(base64.b64decode(checks)).decode()
    assert text.count("double(0) == 0") == 2
    assert not any(secret in text for secret in ("82828", "41414", "x + x"))
    session, lesson = RecordingSession(DOUBLE_SOURCE), unpack_checks(checks, None)
    statuses = [item.evaluate(session, None).verdict.status for item in lesson.items.values()]
    assert statuses == ["recorded", "passed", "recorded"]


def test_progress_invalidates_result_when_answer_changes(assignment):
    namespace, notes = {"__name__": "__main__"}, []
    checker = NotebookChecker(lambda: iter(()), namespace, notes.append, print)
    checker.handout = unpack_checks(pack_checks(assignment.lesson), None)
    exec(DOUBLE_SOURCE, namespace)
    checker.check("examples")
    checker.progress("hw")
    exec("def double(x): return x", namespace)
    checker.progress("hw")
    assert [note.title for note in notes] == [
        *("examples: passed (1 point)", "1 of 7 automatic points", "0 of 7 automatic points")
    ]


def test_expected_values_reach_the_student_process_after_the_comparison(assignment):
    session = RecordingSession(DOUBLE_SOURCE)
    assert assignment.lesson.items["values"].evaluate(session, 1).passed
    assert session.sources[1:-1] == [  # The first and last save and restore `expected`.
        *("double(2)", "double(0)", "double(np.array([-41414, 0.5]))"),
        "expected = np.array([-82828, 1])",
    ]


ASSERTIONS = [
    *("assert v == [1, 2]", "assert v != (1, 2)", "assert v == {1: 2}", "assert v == 3"),
    *("assert v", "assert not v", "assert v is None", "assert v is True", "assert 2 in v"),
    *(
        "assert abs(v - 3) < 1e-6",
        "assert round(v, 1) == 3.0",
        "assert 0 < v <= 3",
        "assert v == '3'",
    ),
    *("assert np.allclose(v, [1, 2], atol=0.1)", "assert np.array_equal(v, np.arange(1, 3))"),
    *("assert (v == np.array([1, 2])).all()", "assert math.isclose(v, 3)", "assert v == approx(3)"),
    *("np.testing.assert_allclose(v, [1, 2])", "assert v.shape == (2,) and v[0] == 1"),
    *("pd.testing.assert_series_equal(v, pd.Series([1, 2]))", "assert sorted(v) == [1, 2]"),
    *("assert np.linalg.norm(v - np.array([1, 2])) < 1e-3", "assert len(v) == 2, 'message'"),
]
VALUE_EXPRESSIONS = [
    *(
        "3",
        "3.04",
        "np.float32(3)",
        "True",
        "np.True_",
        "None",
        "'3'",
        "[1, 2]",
        "(1, 2)",
        "{1, 2}",
    ),
    *("range(1, 3)", "{1: 2}", "{'1': 2}", "np.array([1, 2])", "np.array([[1.0], [2.0]])", "[]"),
    *(
        "np.array([3])",
        "pd.Series([1, 2])",
        "pd.Series([1, 2], [2, 1])",
        "float('nan')",
        "object()",
        "collections.deque([1, 2])",
        "np.ma.array([1, 5], mask=[0, 1])",
        "np.array([1, 2]).view(type('Subclass', (np.ndarray,), {}))",
    ),
]


@pytest.mark.parametrize("assertion", ASSERTIONS)
def test_split_assertion_agrees_with_python(assertion):
    suite, session, results = create_suite(assertion), RecordingSession(""), set()
    assert suite.list_in_process_sources() == []
    for value in VALUE_EXPRESSIONS:
        session.run_cell(f"v = {value}")
        is_true = not session.run_cell(assertion)
        assert suite.evaluate(session, None).passed == is_true, value
        results.add(is_true)
    assert results == {True, False}


CONTAINER_CLASSES = """
class Bag:
    def __init__(self, items): self.items = items
    def __iter__(self): return iter(self.items)
class Row:
    def __init__(self, items): self.items = items
    def __getitem__(self, index): return self.items[index]
class Tensor(Row):
    def __array__(self, dtype=None, copy=None): return np.array(self.items)
"""
CONTAINERS = [
    *("(x for x in {})", "map(int, {})", "dict(enumerate({})).values()", "Bag({})", "Row({})"),
    *("Tensor({})", "collections.UserList({})", "__import__('array').array('i', {})"),
]


@pytest.mark.parametrize(
    "assertion",
    [
        *("assert 2 in f()", "assert 0 not in f()", "assert all(f())", "assert f() == [1, 2]"),
        *("assert np.allclose(f(), [1, 2])", "np.testing.assert_array_equal(f(), [1, 2])"),
        *("v = f()\nassert 1 in v\nassert 2 in v", "v = f()\nassert 1 in v\nassert max(v) == 2"),
    ],
)
def test_other_container_than_that_of_the_solution_agrees_with_python(assertion):
    suite, results = create_suite(assertion), set()
    session = RecordingSession(f"{CONTAINER_CLASSES}\nf = lambda: [1, 2]")
    assert suite.evaluate_solution(session).passed and not suite.list_in_process_sources()
    for container, items in product(CONTAINERS, ([1, 2], [0, 3])):
        session.run_cell(f"f = lambda: {container.format(items)}")
        is_true = not session.run_cell(assertion)
        assert suite.evaluate(session, None).passed == is_true, (container, items)
        results.add(is_true)
    assert results == {True, False}


@pytest.mark.parametrize(
    "solution, answer, expected_points",
    [
        ("[1, 2]", "(x for x in [1, 2])", 1),
        ("iter([1, 2])", "[1, 2]", 1),
        ("[1, 2]", "iter(int, 1)", 0),  # infinite
        ("[1, 2]", "type('All', (), {'__contains__': lambda *_: True})()", 0),
    ],
)
def test_membership_in_the_sandbox(tmp_path, backend, solution, answer, expected_points):
    cell = DOUBLE_SOURCE.replace("2 * x", solution)
    assignment = load_assignment(tmp_path, cell, "### TEST q hidden\nassert 2 in double(1)")
    submission = create_submission(assignment, (solution, answer))
    assert grade_submission(assignment, submission, backend)["q"].points == expected_points


@pytest.mark.parametrize(
    "assertion",
    [
        "assert isinstance(v, list)",
        "assert all(x > 0 for x in v)",
        "assert v == [2] or v == [1]",
        "assert v is w",
        "def test():\n    assert v == [1]",
        ">>> type(v) is list\nTrue",
        "assert Point(1) == Point(1)",
        "assert np.allclose(np.zeros(300_000 * len(v)), 0)",
    ],
)
def test_unsplittable_assertion_is_listed_and_passes(assertion):
    suite = create_suite(assertion)
    session = RecordingSession(
        "import dataclasses\nv = w = [1]\nPoint = dataclasses.make_dataclass('Point', 'x')"
    )
    suite.evaluate_solution(session)
    assert len(suite.list_in_process_sources()) == 1 and suite.evaluate(session, None).passed


@pytest.mark.parametrize("index, defined_names", [(0, set()), (1, {"eps"}), (2, {"eps", "last"})])
def test_failed_test_defines_the_constants_above_the_failure(index, defined_names):
    source = "assert v != 0\neps = 0.5\nassert abs(v - 1) > eps\nlast = 2\nassert v != last"
    session = RecordingSession(f"v = {index}")
    assert not create_suite(source, "hidden").evaluate(session, None).passed
    assert session.namespace.keys() & {"eps", "last"} == defined_names


@pytest.mark.parametrize(
    "source",
    [
        "assert stack.pop() == Point(2)\nnp.testing.assert_equal(stack.pop(), Point(1))",
        ">>> stack.pop() == Point(2)\nTrue\n>>> stack.pop() == Point(2)\nFalse",
    ],
)
def test_calibration_evaluates_each_operand_once(source):
    setup = "from dataclasses import make_dataclass\nPoint = make_dataclass('Point', 'x')\n"
    setup += "stack = [Point(1), Point(2)]"
    suite = create_suite(source)
    assert suite.evaluate_solution(RecordingSession(setup)).passed
    assert suite.evaluate(RecordingSession(setup), None).passed


def test_hidden_test_does_not_overwrite_a_variable_of_the_student(tmp_path, backend):
    assignment = load_assignment(
        tmp_path,
        DOUBLE_SOURCE,
        "### TEST first hidden\nshared = 4\nfor n in (1, 2):\n    assert double(n) == n + n",
        "### BEGIN SOLUTION\ntotal = 10\n### END SOLUTION",
        "### TEST second hidden\nfor n in [shared]:\n    assert total + n == 14",
    )
    replacements = ("def double", "n = shared = 10\ndef double"), ("total = 10", "total = n")
    verdicts = grade_submission(assignment, create_submission(assignment, *replacements), backend)
    assert [verdict.points for verdict in verdicts.values()] == [1, 1]


def test_task_omits_the_tests_of_earlier_questions(tmp_path):
    later_cells = [DOUBLE_SOURCE.replace("double", "twice"), "### TEST q\nassert twice(1) == 2"]
    assignment = load_assignment(
        tmp_path, create_markdown("# Title"), DOUBLE_SOURCE, TEST_CELLS[0], *later_cells
    )
    assert assignment.source.get_task(assignment.lesson.items["q"]) == "# Title"


def test_broadcasting_cannot_exhaust_the_memory_of_the_grader():
    session = RecordingSession("a = np.zeros((100_000, 1)); b = np.zeros(100_000)")
    verdict = create_suite("assert np.allclose(a, b)").evaluate(session, None).verdict
    assert "broadcast to 10,000,000,000" in verdict.message


@pytest.mark.parametrize(
    "source, options, expected_points, is_defined",
    [
        ("z = 1", "", 1, True),
        ("z = 1", "isolated", 1, False),
        (">>> z = 1\n>>> print(z, 0)  # doctest: +ELLIPSIS\n1...", "", 1, False),
        ("assert 0\nz = 1", "", 0, False),
        ("z = 1\nz / 2", "partial points=2", 0.5, True),
        ("%time z = 1\nassert z == 1", "", 1, True),
        ("import sys\nprint(1, file=sys.stderr)", "no_stderr", 0, False),
    ],
)
def test_header_options_control_grading(source, options, expected_points, is_defined):
    session = RecordingSession("")
    assert create_suite(source, options).evaluate(session, None).verdict.points == expected_points
    assert ("z" in session.namespace) == is_defined


@pytest.mark.parametrize(
    "cell, cause",
    [
        ("### TEST\nassert 1", "starts with ### TEST name"),
        ("### TEST q pionts=2\nassert 1", "'pionts=2' is not an option"),
        ("### TEST q points=-1\nassert 1", "points is '-1'"),
        ("### TEST q-1\nassert 1", "not a valid item name"),
        ("### TEST q\n# nothing", "has no statement"),
        ("### TEST q\nx = 1\nassert (", "cell 4, line 3"),
        ("### TEST q\n### BEGIN HIDDEN TESTS\nassert 1", "must be paired"),
        ("### TEST q\n# HIDDEN\nassert 1", "unknown marker"),
        ("### TEST q hidden\nassert double(1) == 3", "Where: double(1) = 2"),
    ],
)
def test_invalid_test_cell_is_rejected(tmp_path, cell, cause):
    directory = write_assignment(tmp_path, DOUBLE_SOURCE, cell)
    assert cause in run_command("handout", directory, status=2).stderr


def test_handout_excludes_file_of_hidden_test(tmp_path, backend):
    cell = "### TEST q hidden\nassert double(np.loadtxt('hidden.txt')) == 6"
    assignment = load_assignment(tmp_path, DOUBLE_SOURCE, cell, files={"hidden.txt": "3"})
    assert assignment.handout_files.relative_paths == []
    assert grade_submission(assignment, create_submission(assignment), backend)["q"].points == 1


READING_TEST = "### TEST q hidden\nassert double(np.loadtxt('data/key.txt')) == 6"


@pytest.mark.parametrize(
    "cell, cause",
    [
        (READING_TEST, "only a hidden test names it"),
        ("np.savetxt('data/key.txt', [double(1)])", "the notebook writes it"),
    ],
)
def test_data_file_with_answers_prevents_the_handout(tmp_path, cell, cause):
    directory = write_assignment(
        tmp_path, DOUBLE_SOURCE, TEST_CELLS[0], cell, files={"data/key.txt": "3"}
    )
    assert cause in run_command("handout", directory, status=2).stderr
    assert not (directory / "handout").exists()


@pytest.mark.parametrize(
    "cell, options, expected_paths",
    [
        ("", "files=['data']", ["data/key.txt"]),
        ("", "grading_files=['data/key.txt']", []),
        ("key = np.loadtxt('data/key.txt')", "", ["data/key.txt"]),
        ("### TEST visible\nassert np.loadtxt('data/key.txt')", "", ["data/key.txt"]),
    ],
)
def test_declared_or_public_data_file_is_accepted(tmp_path, cell, options, expected_paths):
    assignment = load_assignment(
        tmp_path, DOUBLE_SOURCE, cell, READING_TEST, options=options, files={"data/key.txt": "3"}
    )
    assert assignment.handout_files.relative_paths == expected_paths
    assert not list(find_undeclared_private_files(assignment.handout_files, assignment.source))
