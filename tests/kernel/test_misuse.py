"""Whatever a student passes to check, hint or progress, the reply is a result or one line."""

import shutil

import pytest
from reference import ROOT

from lecturelib.authoring.course_manifest import MANIFEST_FILENAME, CourseManifest
from lecturelib.checking import Lesson, handout
from lecturelib.exercises import pick

ANSWER_SOURCE = (
    'sum_or_mean = "d"\ndef cost(X, t, w, b): return 0.5 * np.mean((X @ w + b - t) ** 2)'
)


@pytest.mark.parametrize(
    "call, expected_text",
    [
        ("check()", "Say what to check"),
        ("check(cots)", "Did you mean `cost`?"),
        ("check(3.5)", "Give the answer's name"),
        ("check(np.ones(3))", "Give the answer's name"),
        ("check(np.mean)", "no exercise or question named `mean`"),
        ("check(cost_gradient)", "`cost_gradient` is not defined yet"),
        ("check(softmax)", "12_softmax_regression"),
        ("check(reading_a_weight)", "a written answer"),
        ("check(answer='d')", "no exercise or question named `answer`"),
        ("cost = 3; check(cost)", "not a function just now"),
        ("hint()", "Name one exercise"),
        ("hint(cost, sum_or_mean)", "Name one exercise"),
        ("hint(2)", "Give the answer's name"),
        ("progress('notes')", "Give the name of this notebook"),
        ("progress(cost)", "Give the name of this notebook"),
        ("progress()", "Give the name of this notebook"),
    ],
)
def test_usage_error_is_one_line(kernel, call, expected_text):
    kernel.run(ANSWER_SOURCE)
    output = kernel.run(call)
    assert expected_text in output and "\n" not in output and "Traceback" not in output


@pytest.mark.parametrize(
    "call, start",
    [
        ("check(sum_or_mean)", "sum_or_mean: passed"),
        ("check(sum_or_mean=d)", "sum_or_mean: passed"),
        ("check('cost')", "cost: passed"),
        ("check(cost())", "cost: passed"),
        ("for f in [cost]: check(f)", "cost: passed"),
        ("hint(normal_matrix_entries)", "normal_matrix_entries"),
        ("hint(sum_or_mean)", "sum_or_mean"),
        ("hint(sum_or_mean=sum_or_mean)", "sum_or_mean"),
    ],
)
def test_unambiguous_call_is_accepted(kernel, call, start):
    kernel.run(ANSWER_SOURCE)
    assert kernel.run(call).startswith(start)


def test_keyword_argument_does_not_count_as_the_answer(kernel):
    kernel.run("sum_or_mean = ...")
    assert "only a try" in kernel.run("check(sum_or_mean='d')")
    assert kernel.run("progress(1)").startswith("0 of")


def test_only_a_lecturelib_error_is_shown_without_a_traceback(kernel):
    (kernel.directory / "empty.csv").write_text("")
    output = kernel.run("ll.datasets.read_table('empty.csv', target='t')\nprint('continued')")
    assert output == f"Traceback: LecturelibError: {kernel.traceback}" and "empty.csv" in output
    kernel.run("int('x')")
    assert "most recent call last" in kernel.traceback


def test_hint_labels_an_omitted_lesson(kernel):
    CourseManifest("Title", ["01_linear_regression"], ["01"], True, {}).write(kernel.directory)
    output = "".join(kernel.run("hint(cost)") for _ in pick("cost").hints)
    (kernel.directory / MANIFEST_FILENAME).unlink()
    assert "notebook 0 (not in this course)" in output


def test_hints_are_shown_in_order(kernel):
    for hint in pick("cost").hints:
        assert kernel.run("hint(cost)").split("\n")[1].startswith(hint)


@pytest.mark.parametrize("call", ["check(cost)", "@put_to_work\ndef use(cost): pass"])
def test_interrupt_message_is_one_line(kernel, call):
    print_statement = "import sys; print('began', file=sys.stderr, flush=True)"
    kernel.run(f"def cost(X, t, w, b):\n    {print_statement}\n    while True: pass")
    _, *lines = kernel.run(call, interrupt_on="began").split("\n")
    assert len(lines) == 1 and lines[0].startswith("You interrupted")


def test_interrupt_invalidates_the_previous_pass(kernel):
    kernel.run(f"{ANSWER_SOURCE}\ndel sum_or_mean\ncheck(cost)")
    kernel.run("def cost(X, t, w, b):\n    print('began', flush=True)\n    while True: pass")
    kernel.run("check(cost)", interrupt_on="began")
    assert kernel.run("progress(1)").startswith("0 of")


@pytest.mark.parametrize(
    "name, answer, expected_text",
    [
        ("q", "'(b) It can only rise'", 'one letter, in quotes: "a", "b"'),
        ("q", "'c'", "one letter"),
        ("q", "2", "one letter"),
        ("q", "'(B)'", "marked later"),
        ("n", "'about 3'", "a single number"),
        ("n", "3", "marked later"),
    ],
)
def test_handout_validates_the_answer_format(kernel, name, answer, expected_text):
    lesson = Lesson("hw")
    lesson.choice("q", "b", a="No.", b="Yes.")
    lesson.number("n", 7)
    kernel.run(f"ll.notebook.load_checks('hw', {handout.pack_checks(lesson)!r}); {name} = {answer}")
    assert expected_text in kernel.run(f"check({name}={name})")


def test_format_1_handout_validates_the_answer_format(kernel):
    shutil.copy(ROOT / "tests/stored/0.1.0/student/hw.checks.json", kernel.directory)
    kernel.run("ll.notebook.load_checks('hw')")
    assert "one letter" in kernel.run("check(one_more_example='(b) It can only rise')")
    assert "marked later" in kernel.run("check(one_more_example='b')")
