"""`check` never judges a definition that the notebook no longer contains."""

import nbformat
import pytest

COST_SOURCE = "def cost(X, t, w, b):\n    return 0.5 * np.mean((X @ w + b - t) ** 2)"
FAILING_EDITS = {
    "keyword": COST_SOURCE.replace("return", "retrun"),
    "bracket": COST_SOURCE[:-1],
    "indentation": COST_SOURCE.replace("\n    ", "\n"),
    "colon": COST_SOURCE.replace(":", ""),
    "a line above": f"import nompy\n{COST_SOURCE}",
    "a default": COST_SOURCE.replace("b):", "b=zero):"),
}


@pytest.mark.parametrize("previous_source", [COST_SOURCE, ""], ids=["after a pass", "first answer"])
@pytest.mark.parametrize("edit", FAILING_EDITS.values(), ids=FAILING_EDITS)
def test_failed_edit_is_reported_until_fixed(kernel, previous_source, edit):
    kernel.run(previous_source)
    kernel.run(edit)
    assert "Your last edit of `cost` did not run" in kernel.run("check(cost)")
    kernel.run(COST_SOURCE)
    assert kernel.run("check(cost)").startswith("cost: passed")


def test_unquoted_letter_is_a_failed_edit(kernel):
    kernel.run('sum_or_mean = "a"')
    kernel.run("sum_or_mean = d")
    output = kernel.run("check(sum_or_mean=sum_or_mean)")
    assert "did not run (NameError" in output and "You chose" not in output


def test_failed_edit_of_a_helper_is_reported(kernel):
    kernel.run("def half(x): return x / 2")
    kernel.run("def cost(X, t, w, b): return half(np.mean((X @ w + b - t) ** 2))")
    kernel.run("def half(x): retrun x")
    assert "Your last edit of `half` did not run" in kernel.run("check(cost)")


def test_syntax_error_in_the_def_line_is_reported(kernel):
    kernel.run(COST_SOURCE, cell_id="mine")
    kernel.run(COST_SOURCE.replace("def", "df"), cell_id="mine")
    assert "did not run" in kernel.run("check(cost)")


@pytest.mark.parametrize("cell", [f"{COST_SOURCE}\ncost(1)", "print(cost(", "cost == 1 / 0"])
def test_error_outside_the_definition_is_ignored(kernel, cell):
    kernel.run(COST_SOURCE)
    assert "Traceback" in kernel.run(cell)
    assert kernel.run("check(cost)").startswith("cost: passed")


def test_progress_and_experiments_reject_a_stale_definition(kernel):
    kernel.run(f"{COST_SOURCE}\ncheck(cost)")
    kernel.run(FAILING_EDITS["keyword"])
    assert kernel.run("progress(1)").startswith("0 of")
    assert "did not run" in kernel.run("@put_to_work\ndef use(cost): print('ran')")


def save_cells(kernel, *cells):
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), kernel.notebook_path)


def test_unclosed_bracket_is_reported_as_a_syntax_error(kernel):
    kernel.run(FAILING_EDITS["bracket"])
    assert "did not run (SyntaxError: " in kernel.run("check(cost)")


@pytest.mark.parametrize("prefix", ["", "%%time\n", "%%capture\n"])
def test_cell_that_no_longer_defines_the_name_is_reported(kernel, prefix):
    renamed_source, skipped_source = (
        COST_SOURCE.replace("cost", "cots"),
        "if False:\n    def cost(): pass",
    )
    for edit in (renamed_source, "1 + 1", '"c"', "# cost", skipped_source):
        kernel.run(prefix + COST_SOURCE, cell_id="answer-cost")
        assert kernel.run("check(cost)").startswith("cost: passed")
        kernel.run(edit, cell_id="answer-cost")
        assert "no longer defines it" in kernel.run("check(cost)")
    assert kernel.run("progress(1)").startswith("0 of")


def test_check_in_edited_cell_uses_new_definition(kernel):
    renamed_source = COST_SOURCE.replace("cost", "cots")
    for source, expected in [
        (COST_SOURCE, "passed"),
        (renamed_source, "no longer defines"),
        (COST_SOURCE, "passed"),
    ]:
        assert expected in kernel.run(f"{source}\ncheck(cost)", cell_id="mine")


def test_initially_misspelled_name_is_reported(kernel):
    kernel.run(COST_SOURCE.replace("cost", "cots"), cell_id="answer-cost")
    assert "Check the spelling" in kernel.run("check(cost)")


@pytest.mark.parametrize(
    "name, dependency, answer",
    [
        ("half", "half = 0.5", COST_SOURCE.replace("0.5", "half")),
        ("mean", "from numpy import mean", COST_SOURCE.replace("np.", "")),
        ("mine", COST_SOURCE.replace("cost", "mine"), "cost = mine"),
    ],
)
def test_deleted_dependency_is_reported(kernel, name, dependency, answer):
    kernel.run(dependency, cell_id="helper")
    kernel.run(answer, cell_id="answer-cost")
    assert kernel.run("check(cost)").startswith("cost: passed")
    output = kernel.run("check(cost)", deleted_cells=["helper"])
    assert "could not be checked" in output and f"`{name}`" in output
    kernel.run(dependency, cell_id="pasted")
    assert kernel.run("check(cost)").startswith("cost: passed")


SCALED_COST = COST_SOURCE.replace("0.5", "c")
SETTINGS_COST = COST_SOURCE.replace("0.5", 'S["k"]')
CAPTURE_CASES = {
    "default": ("K = 0.5", SCALED_COST.replace("b):", "b, c=K):")),
    "keyword default": ("K = 0.5", SCALED_COST.replace("b):", "b, *, c=K):")),
    "lambda default": ("K = 0.5", f"half = lambda c=K: c\n{COST_SOURCE.replace('0.5', 'half()')}"),
    "decorator": ("def wrap(function): return function", f"@wrap\n{COST_SOURCE}"),
    "wrapped body": ("c = 0.5", f"def wrap(f): return lambda *a: f(*a)\n@wrap\n{SCALED_COST}"),
    "class body": ("K = 0.5", f"class C:\n    k = K\n{COST_SOURCE.replace('0.5', 'C.k')}"),
    "base class": ("class B: k = 0.5", f"class C(B): pass\n{COST_SOURCE.replace('0.5', 'C.k')}"),
    "called helper": ("K = 0.5", f"def get_half(): return K\nc = get_half()\n{SCALED_COST}"),
    "star import": ("from numpy import *", COST_SOURCE.replace("np.mean", "average")),
}
MUTATION_CASES = {
    "item": ("S = {}", 'S["k"] = 0.5', 'S["k"]'),
    "method": ("S = {}", "S.update(k=0.5)", 'S["k"]'),
    "alias": ("S = {}", 'T = S\nT["k"] = 0.5', 'S["k"]'),
    "attribute": ("class S: pass", "S.k = 0.5", "S.k"),
    "loop": ("S = []", "for k in [0.5]:\n    S.append(k)", "S[0]"),
    "argument": ("S = np.zeros((1, 1))", "np.fill_diagonal(S, 0.5)", "S[0, 0]"),
    "helper": ("S = {}\ndef configure(): S['k'] = 0.5", "configure()", 'S["k"]'),
    "global": ("S = 1\ndef configure():\n    global S\n    S = 0.5", "configure()", "S"),
}


def assert_cost_passes(kernel, **options):
    assert kernel.run("check(cost)", **options).startswith("cost: passed")


@pytest.mark.parametrize("dependency, answer", CAPTURE_CASES.values(), ids=CAPTURE_CASES)
def test_value_captured_from_a_deleted_cell_is_reported(kernel, dependency, answer):
    kernel.run(dependency, cell_id="helper")
    kernel.run(answer, cell_id="answer-cost")
    assert_cost_passes(kernel)
    assert "could not be checked" in kernel.run("check(cost)", deleted_cells=["helper"])
    assert kernel.run("progress(1)").startswith("0 of")
    kernel.run(dependency, cell_id="pasted")
    assert_cost_passes(kernel)


@pytest.mark.parametrize(
    "initialization, mutation, expression", MUTATION_CASES.values(), ids=MUTATION_CASES
)
def test_mutation_by_a_removed_statement_is_reported(kernel, initialization, mutation, expression):
    for _ in range(2):
        kernel.run(initialization, cell_id="creation")
        kernel.run(f"{mutation}\nprint(1)", cell_id="mutation")
        kernel.run(COST_SOURCE.replace("0.5", expression), cell_id="answer-cost")
        assert_cost_passes(kernel)
    assert "was modified" in kernel.run("check(cost)", deleted_cells=["mutation"])
    kernel.run(mutation, cell_id="pasted")
    assert_cost_passes(kernel)
    kernel.run("pass", cell_id="pasted")
    assert "was modified" in kernel.run("check(cost)")


@pytest.mark.parametrize("template", ['S["k"] = {}', "S.update(k={})\nprint(S)"])
def test_overwritten_mutation_is_ignored(kernel, template):
    kernel.run(f"S = {{}}\n{SETTINGS_COST}", cell_id="answer-cost")
    for value in ("3", "0.5"):
        kernel.run(template.format(value), cell_id="mutation")
    kernel.run("S.keys()\nprint(S)", cell_id="reader")
    assert_cost_passes(kernel, deleted_cells=["reader"])


@pytest.mark.parametrize("update", ['S["k"] /= 2', 'S["k"] = S["k"] / 2'])
def test_update_still_depends_on_the_previous_mutation(kernel, update):
    kernel.run(f"S = {{}}\n{SETTINGS_COST}", cell_id="answer-cost")
    kernel.run('S["k"] = 1', cell_id="mutation")
    kernel.run(update, cell_id="update")
    assert_cost_passes(kernel)
    assert "`S` was modified" in kernel.run("check(cost)", deleted_cells=["mutation"])


def test_side_effect_of_the_answer_is_ignored(kernel):
    kernel.run(
        f"calls = []\n{COST_SOURCE.replace('return', 'calls.append(1); return')}", cell_id="a"
    )
    kernel.run("cost(np.eye(2), np.ones(2), np.ones(2), 0)", cell_id="scratch")
    assert_cost_passes(kernel, deleted_cells=["scratch"])


def test_local_name_is_not_an_input(kernel):
    kernel.run("k = 3", cell_id="scratch")
    kernel.run(f"c = [k for k in [0.5]][0]\n{SCALED_COST}", cell_id="answer-cost")
    assert_cost_passes(kernel, deleted_cells=["scratch"])


def run_and_save(kernel, sources, saved_order):
    for cell_id, source in sources.items():
        kernel.run(source, cell_id=cell_id)
    save_cells(kernel, *(nbformat.v4.new_code_cell(sources[key], id=key) for key in saved_order))


def test_input_from_a_later_cell_is_reported(kernel):
    sources = dict(zip(["constant", "answer"], CAPTURE_CASES["default"], strict=True))
    run_and_save(kernel, sources, ["answer", "constant"])
    assert "Move the definition of `K` above" in kernel.run("check(cost)")
    run_and_save(kernel, sources, ["constant", "answer"])
    assert_cost_passes(kernel)


def test_function_body_may_read_a_later_cell(kernel):
    run_and_save(kernel, {"constant": "c = 0.5", "answer": SCALED_COST}, ["answer", "constant"])
    assert_cost_passes(kernel)


def test_input_that_a_later_cell_rebinds_is_accepted(kernel):
    sources = {"first": "K = 0.5", "plot": "K = 1 / 2", "answer": CAPTURE_CASES["default"][1]}
    run_and_save(kernel, sources, ["first", "answer", "plot"])
    output = kernel.run("check(cost)")
    assert output.startswith("cost: passed") and "`K` from a cell further down" in output


def test_experiment_does_not_report_deleted_answer_as_wrong(kernel):
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    output = kernel.run("@put_to_work\ndef use(cost): pass", deleted_cells=["answer-cost"])
    assert output.startswith("Not run") and "was deleted" in output and "fault" not in output


def test_progress_checks_again_after_a_mutation(kernel):
    kernel.run(f'S = {{"k": 0.5}}\n{SETTINGS_COST}', cell_id="answer-cost")
    assert_cost_passes(kernel)
    kernel.run('S["k"] = 3', cell_id="mutation")
    assert kernel.run("progress(1)").startswith("0 of")


def test_deleted_redefinition_asks_to_run_the_remaining_cell(kernel):
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    kernel.run("def cost(*args): return 0", cell_id="scratch")
    assert "Run the remaining cell" in kernel.run("check(cost)", deleted_cells=["scratch"])
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    assert_cost_passes(kernel)


def test_deleting_an_unrelated_cell_changes_nothing(kernel):
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    kernel.run("import numpy as np\nX = mean = 1", cell_id="scratch")
    kernel.run("def cost(:", cell_id="broken")
    assert kernel.run("check(cost)", deleted_cells=["scratch"]).startswith("cost: passed")


def test_unexecuted_edit_in_saved_file_is_reported(kernel):
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    save_cells(kernel, nbformat.v4.new_code_cell(f"# A comment changes nothing.\n{COST_SOURCE}"))
    assert kernel.run("check(cost)").startswith("cost: passed")
    save_cells(kernel, nbformat.v4.new_markdown_cell(COST_SOURCE))
    assert "was changed or removed" in kernel.run("check(cost)")
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    assert kernel.run("check(cost)").startswith("cost: passed")


def test_checked_function_is_scored_after_name_is_rebound(kernel):
    kernel.run(COST_SOURCE, cell_id="answer-cost")
    kernel.run("check(cost)")
    kernel.run("cost = 3", cell_id="scratch")
    assert kernel.run("progress(1)").startswith("2 of")
    assert kernel.run("progress(1)", deleted_cells=["answer-cost"]).startswith("0 of")


def test_tracker_does_not_keep_deleted_values_alive(kernel):
    kernel.run("import weakref\narray = np.ones(3)\nreference = weakref.ref(array)", cell_id="a")
    kernel.run("del array", cell_id="b")
    assert kernel.run("reference() is None") == "True"
