"""Selection, history and mastery."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from submissions import Submission, write_files

from lecturelib.errors import LecturelibError
from lecturelib.practice import history as history_module
from lecturelib.practice import session as session_module
from lecturelib.practice.controller import PracticeController
from lecturelib.practice.history import FileHistory, PracticeHistory, PracticeResult
from lecturelib.practice.local_files import find_started_lessons
from lecturelib.practice.session import PracticeSession
from lecturelib.problems import NumberAnswer, Problem, ProblemGenerator

DAY_SECONDS = 86_400


def generate_number_problem(rng):
    number = int(rng.integers(1, 10**6))
    return Problem(f"Type {number}.", f"It is {number}.", NumberAnswer(number))


@pytest.fixture(autouse=True)
def small_bank(monkeypatch):
    generators = [
        ProblemGenerator(f"{letter}{lesson}", lesson, f"topic {lesson}", generate_number_problem)
        for lesson in ("01", "02", "03")
        for letter in "abcd"
    ]

    def list_generators(lessons=None):
        return [entry for entry in generators if lessons is None or entry.lesson in lessons]

    monkeypatch.setattr(session_module, "list_generators", list_generators)


def list_names(session, count):
    return [session.load_next_problem() or session.problem.name for _ in range(count)]


def test_default_selection_has_started_and_practiced_lessons():
    history = PracticeHistory()
    assert PracticeSession(history).lessons == ["01"]
    assert PracticeSession(history, (), lambda: {"00", "03"}).lessons == ["03"]
    history.append_result(PracticeResult("a02", 0, True))
    history.append_result(PracticeResult("removed_generator", 0, True))
    assert PracticeSession(history, (), lambda: {"03"}).lessons == ["02", "03"]


def test_selection_favors_wrong_and_old_problems_without_repeats():
    history, now = PracticeHistory(), time.time()
    ages = {"a01": 0, "b01": 0, "c01": 30 * DAY_SECONDS, "d01": 0}
    for name, age in [*ages.items()] * 3:
        history.append_result(PracticeResult(name, now - age, name != "b01"))
    session = PracticeSession(history, ["01"])
    session._rng = np.random.default_rng(0)
    names = list_names(session, 400)
    counts = Counter(names)
    assert min(counts["b01"], counts["c01"]) > 3 * max(counts["a01"], counts["d01"]) > 0
    assert all(previous_name != next_name for previous_name, next_name in zip(names, names[1:]))


def test_seed_makes_sequence_independent_of_history():
    history = PracticeHistory()
    history.append_result(PracticeResult("a02", 0, False))
    first_session, second_session = (
        PracticeSession(history, seed=5),
        PracticeSession(PracticeHistory(), seed=5),
    )
    assert (
        list_names(first_session, 20) == list_names(second_session, 20)
        and first_session.problem == second_session.problem
    )
    with pytest.raises(LecturelibError, match="seed"):
        PracticeSession(history, seed=-1)


def test_only_first_parsable_answer_is_recorded():
    session = PracticeSession(PracticeHistory(), ["01"])
    texts = ["", "many", "0", session.problem.answer.text]
    statuses = [session.check_answer(text).status for text in texts]
    assert statuses == ["not attempted", "error", "failed", "passed"]
    session.load_next_problem()
    session.reveal_solution()
    session.check_answer(session.problem.answer.text)
    list_names(session, 2)  # Skipped problems are not recorded.
    session.check_answer(session.problem.answer.text)
    session.reveal_solution()
    assert [result.is_correct for result in session.history.load_results()] == [False, False, True]


def test_mastery_is_mean_of_moving_averages():
    history = PracticeHistory()
    for name, is_correct in [("a01", True), ("a01", True), ("b01", True), ("b01", False)]:
        history.append_result(PracticeResult(name, 0, is_correct))
    rows = PracticeSession(history, ["01", "02"]).compute_mastery()
    assert [row.mastery for row in rows] == [(0.75 + 0.25) / 4, None]


def test_concurrent_writers_lose_no_result(tmp_path):
    histories = [FileHistory(tmp_path / "new" / "log") for _ in range(4)]

    def append_results(history):
        for timestamp in range(50):
            history.append_result(PracticeResult("a01", timestamp, True))

    with ThreadPoolExecutor() as pool:
        list(pool.map(append_results, histories))
    assert [len(history.load_results()) for history in histories] == [200] * 4


@pytest.mark.parametrize(
    "content",
    [
        b'{"problem": "a01", "ti',
        bytes(range(256)),
        b"[" * 100_000,
        b'{"problem": "a01", "time": NaN, "correct": true}\n{"problem": [], "time": 1}\nnull',
        b'{"problem": "a01", "time": 1' + b"0" * 400 + b', "correct": true}',
    ],
    ids=["truncated", "binary", "nested", "wrong types", "overflow"],
)
def test_invalid_lines_are_skipped(tmp_path, content):
    path = tmp_path / "log"
    path.write_bytes(PracticeResult("b01", 1, True).to_line().encode() + b"\n" + content)
    PracticeSession(FileHistory(path)).reveal_solution()
    assert [result.is_correct for result in FileHistory(path).load_results()] == [True, False]


def test_unwritable_history_is_kept_in_memory_until_it_can_be_saved(tmp_path):
    (path := tmp_path / "log").mkdir()
    session = PracticeSession(FileHistory(path))
    session.check_answer(session.problem.answer.text)
    assert str(path) in session.history.warning and session.compute_mastery()[0].mastery > 0
    path.rmdir()
    session.load_next_problem()
    session.reveal_solution()
    assert not session.history.warning and len(FileHistory(path).load_results()) == 2


def test_only_end_of_long_history_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(history_module, "MAX_LOG_BYTES", 120)
    history = FileHistory(tmp_path / "log")
    for timestamp in range(10):
        history.append_result(PracticeResult("a01", timestamp, True))
    assert [result.timestamp for result in history.load_results()] == [8, 9]


def test_started_lessons_have_an_answer(tmp_path, monkeypatch):
    files = {
        "01_linear_regression.ipynb": Submission(False, "01_linear_regression"),
        "03_regularization.ipynb": Submission(True, "03_regularization"),
        "04_truncated.ipynb": b"{",
    }
    monkeypatch.chdir(write_files(tmp_path, files))
    assert find_started_lessons() == {"03"}


def test_answer_to_replaced_problem_is_ignored():
    controller = PracticeController(PracticeSession(PracticeHistory()), str)
    problem_id = controller.handle_request({"action": "show"})["problem"]["id"]
    controller.handle_request({"action": "next", "problemId": problem_id})
    reply = controller.handle_request({"action": "check", "problemId": problem_id, "texts": ["0"]})
    assert "verdict" not in reply and reply["problem"]["id"] != problem_id
    assert not controller.session.history.load_results()
