"""A lesson's experiment, with every kind of answer."""

import nbformat
import pytest

BLANK_SOURCE = "def one_hot(t, K): raise NotImplementedError"
CORRECT_SOURCE = "def one_hot(t, K): return np.eye(K)[t]"
EXPERIMENT_SOURCE = """
@put_to_work
def count(one_hot):
    counts = one_hot(labels, 3).sum(axis=0)
    show(counts=counts)
    plt.plot(counts, label="counts")
    plt.show()
"""
EXPECTED_OUTPUT = (
    "counts = [1, 0, 3]\nPlot\n"
    "  counts: 3 points, x from 0 to 2 (mean 1), y from 0 to 3 (mean 1.33)"
)


def run_experiment(kernel, answer, experiment=EXPERIMENT_SOURCE):
    kernel.run(f"labels = np.array([0, 2, 2, 2])\n{answer}")
    output = kernel.run(experiment)
    assert "Traceback" not in output
    assert kernel.run("labels.tolist(), plt.get_fignums()") == "([0, 2, 2, 2], [])"
    return output


@pytest.mark.parametrize("answer", [BLANK_SOURCE, "", "one_hot = 3"])
def test_blank_answer_falls_back_to_the_reference(kernel, answer):
    output = run_experiment(kernel, answer)
    assert output.startswith("Run with the course's code") and output.endswith(EXPECTED_OUTPUT)


@pytest.mark.parametrize(
    "answer",
    [
        CORRECT_SOURCE,
        "def one_hot(t, K): print('here'); return [[i == k for k in range(K)] for i in t]",
    ],
)
def test_correct_answer_is_used(kernel, answer):
    output = run_experiment(kernel, answer)
    assert output == f"Run with your code\nThis is the work of your `one_hot`.\n{EXPECTED_OUTPUT}"


@pytest.mark.parametrize(
    "body, symptom",
    [
        ("return np.eye(K)[t - 1]", "counts = [0, 3, 1]"),
        ("t -= 1; return np.eye(K)[t]", "counts = [0, 3, 1]"),
        ("return np.eye(K)[t] / 0", "counts = [nan, nan, nan]"),
        ("return np.eye(K)[t + 5]", "`def one_hot(t, K): return np.eye(K)[t + 5]` with IndexError"),
        ("pass", "AttributeError"),
        ("raise SystemExit", "SystemExit"),
        ("\n    while True: pass", "endless loop"),
        ("\n    while t.tolist() == [0, 2, 2, 2]: pass\n    return np.eye(K)[t]", "endless loop"),
    ],
)
def test_wrong_output_is_shown_beside_the_reference(kernel, body, symptom):
    kernel.reset_session(seconds=1)
    output = run_experiment(kernel, f"def one_hot(t, K): {body}")
    actual, expected = output.split("With your code:")[1].split("With the course's code:")
    assert symptom in actual and expected.strip() == EXPECTED_OUTPUT


def test_both_figures_are_drawn(kernel):
    kernel.run("labels = np.array([0, 2]); one_hot = lambda t, K: np.eye(K)[t - 1]")
    kernel.run(EXPERIMENT_SOURCE.replace("plt.show()", ""))
    assert kernel.bundles[-1]["text/html"].count("data:image/png") == 2


def test_bug_is_reported_when_outputs_are_equal(kernel):
    output = run_experiment(kernel, "def one_hot(t, K): return np.eye(t.max() + 1)[t]")
    assert "makes no difference to these numbers" in output and "`check(one_hot)`" in output


def test_answer_is_loaded_from_an_earlier_saved_notebook(kernel):
    cells = ["import numpy as np\n%time 1", "ONE = 1", "open('ran', 'w')", "def broken(:"]
    cells.append("def one_hot(t, K): return np.eye(K)[t] * ONE")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, kernel.directory / "12_softmax_regression.ipynb")
    output = run_experiment(
        kernel, "", EXPERIMENT_SOURCE.replace("count(one_hot)", "count(one_hot, softmax)")
    )
    assert "work of your `one_hot` (in 12_softmax_regression.ipynb)" in output
    assert "not finished `softmax`" in output and output.endswith(EXPECTED_OUTPUT)
    assert not (kernel.directory / "ran").exists()


def test_omitted_lesson_is_not_named(kernel):
    output = run_experiment(kernel, "", "@put_to_work\ndef fit(ridge): print('finished')")
    assert "No notebook here defines `ridge`" in output and output.endswith("finished")
    assert "03_regularization" not in output


def test_error_in_a_saved_answer_quotes_its_line(kernel):
    cell = nbformat.v4.new_code_cell("def one_hot(t, K):\n    return t.missing")
    path = kernel.directory / "12_softmax_regression.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    assert "at the line `return t.missing`" in run_experiment(kernel, "")


def test_imports_run_before_the_time_limit_starts(kernel, tmp_path):
    (tmp_path / "records_caller.py").write_text(
        "import traceback\ncallers = [frame.name for frame in traceback.extract_stack()]"
    )
    kernel.run(f"import sys; sys.path.append({str(tmp_path)!r})")
    experiment = (
        "@put_to_work\ndef load(one_hot):\n    from records_caller import callers\n"
        "    print('_call_experiment' in callers)"
    )
    assert run_experiment(kernel, CORRECT_SOURCE, experiment).endswith("False")


def test_imports_of_an_answer_run_before_the_time_limit_starts(kernel, tmp_path):
    (tmp_path / "slow_module.py").write_text("import time\ntime.sleep(1.2)")
    kernel.reset_session(seconds=1)
    kernel.run(f"import sys; sys.path.append({str(tmp_path)!r})")
    kernel.run("def one_hot(t, K):\n    import slow_module\n    return np.eye(K)[t]")
    assert kernel.run("check(one_hot)").startswith("one_hot: passed")


def test_error_in_the_experiment_propagates(kernel):
    kernel.run(CORRECT_SOURCE)
    assert kernel.run(EXPERIMENT_SOURCE) == "Traceback: NameError: name 'labels' is not defined"


def test_figure_has_a_text_description(kernel):
    output = kernel.run(
        "plt.scatter([1, 2], [3, 5]); plt.bar([0, 1], [2, 4], label='votes'); plt.imshow([[0,8]])\n"
        "plt.colorbar(); plt.xlabel('age'); plt.ylabel('height'); plt.show()"
    )
    assert output.splitlines() == [
        "Plot: height against age",
        "  scatter: 2 points, x from 1 to 2 (mean 1.5), y from 3 to 5 (mean 4)",
        "  votes: 2 values from 2 to 4 (mean 3)",
        "  image: values from 0 to 8 (mean 4)",
    ]
    assert "image/png" in kernel.bundles[0]


def test_low_test_score_is_reported_only_by_check(kernel):
    answer = "def predict_humidity(known, new): return offset - new['visib']"
    experiment = "@put_to_work\ndef validate(predict_humidity): pass"
    assert "not right" not in run_experiment(kernel, f"offset = 70\n{answer}", experiment)
    output = kernel.run("check(predict_humidity)")
    assert "short of bronze" in output and "offset" not in output
