"""check, put_to_work, progress and `lecturelib check` agree after seeded random edits."""

import json
import random
import re
from dataclasses import dataclass

import nbformat
import pytest
from kernels import FIRST_CELL
from nbformat.v4 import new_code_cell, new_notebook
from submissions import run_command

from lecturelib.checking import Exercise
from lecturelib.exercises import find_lesson

EDIT_COUNT = 16
ITEM_NAMES = ("cost", "sum_or_mean")
COST_SOURCE = "def cost(X, t, w, b):\n    return halve(np.mean((X @ w + b - t) ** 2))"
HELPER_SOURCE = "def halve(x):\n    return x / 2"
WRONG_COST = COST_SOURCE.replace("mean", "sum")
# For each cell, a correct source followed by its edits.
DIRECT_SOURCES = {
    "helper": [
        HELPER_SOURCE,
        HELPER_SOURCE.replace("2", "3"),
        HELPER_SOURCE.replace("halve", "half"),
        HELPER_SOURCE[:-1],
    ],
    "answer-cost": [
        COST_SOURCE,
        WRONG_COST,
        COST_SOURCE.replace("cost", "cots"),
        COST_SOURCE.replace("def", "df"),
        f"1 / 0\n{COST_SOURCE}",
        "def cost(X, t, w, b):\n    raise NotImplementedError",
        "1 + 1",
    ],
    "answer-sum_or_mean": [
        'sum_or_mean = "d"',
        'sum_or_mean = "a"',
        'sum_or_maen = "d"',
        "sum_or_mean = d",
        '"d"',
    ],
    "scratch": ["1 + 1", COST_SOURCE, WRONG_COST, "def cost(:"],
}
CAPTURING_COST = """@wrap
def cost(X, t, w, b, c=K):
    return c * S["k"] * average((X @ w + b - t) ** 2) / Scale.divisor"""
# The answer depends on these cells through a star import, captured values and a mutation.
INDIRECT_SOURCES = {
    "import": ["from numpy import *", "from numpy import mean"],
    "constant": ["K = 0.5", "K = 2", "k = 0.5"],
    "decorator": ["def wrap(f): return lambda *args: f(*args)", "def warp(f): return f"],
    "divisor": ["ONE = 1", "ONE = 3"],
    "mutation": ['S["k"] = 1', 'S["k"] = 3', "S.update(k=1)", "print(S)"],
    "answer-cost": [f"class Scale:\n    divisor = ONE\n{CAPTURING_COST}"],
    "answer-sum_or_mean": ['sum_or_mean = "abcd"[int(6 * K)]'],
}
DIRECT_WEIGHTS = {"run": 5, "restore": 5, "delete": 1, "type and save": 1}
INDIRECT_WEIGHTS = {"run": 2, "delete": 2, "type and save": 1, "move to end": 2}
EXPERIMENT_SOURCE = "@put_to_work\ndef experiment(cost): pass"
CHECK_CALLS = {"answer-cost": "check(cost)", "answer-sum_or_mean": "check(sum_or_mean=sum_or_mean)"}


@dataclass
class Observation:
    edits: list[str]
    is_saved: bool
    checks: dict[str, str]
    experiment: str
    progress: str


def create_setup_cell():
    """The lesson's other answers are defined as blanks, so `progress` needs no saved verdicts."""
    stub_sources = [
        f"def {item.name}(*args): raise NotImplementedError"
        if isinstance(item, Exercise)
        else f"{item.name} = ..."
        for item in find_lesson("cost").automatic_items
        if item.name not in ITEM_NAMES
    ]
    return FIRST_CELL + "\n".join([*stub_sources, "S = {}"])


def write_notebook(path, sources, cell_order):
    cells = [new_code_cell(create_setup_cell(), id="setup")]
    for cell_id in cell_order:
        cells += [new_code_cell(sources[cell_id], id=cell_id)] if cell_id in sources else []
        cells += [new_code_cell(CHECK_CALLS[cell_id])] if cell_id in CHECK_CALLS else []
    cells.append(new_code_cell(EXPERIMENT_SOURCE, id="experiment"))
    nbformat.write(new_notebook(cells=cells), path)


def restore_and_run_all(kernel, variants):
    sources, cell_order = {key: versions[0] for key, versions in variants.items()}, list(variants)
    write_notebook(kernel.notebook_path, sources, cell_order)
    kernel.run(create_setup_cell(), cell_id="setup")
    for cell_id, source in sources.items():
        kernel.run(source, cell_id=cell_id)
    assert kernel.run("check(cost)").startswith("cost: passed")
    return sources, cell_order


def apply_random_edits(kernel, rng, snapshot_directory, variants, weights, restore_interval):
    """After each edit, write a snapshot of the notebook and yield what the kernel reports."""
    for index in range(EDIT_COUNT):
        if index % restore_interval == 0:
            (sources, cell_order), edits = restore_and_run_all(kernel, variants), []
        cell_id = rng.choice(list(variants))
        action = rng.choices(list(weights), list(weights.values()))[0]
        if action == "delete":
            sources.pop(cell_id, None)
            kernel.run("pass", deleted_cells=[cell_id])
        elif action == "move to end":
            cell_order.sort(key=cell_id.__eq__)
        elif action == "type and save":
            if cell_id == "scratch" or cell_id not in sources:
                continue  # the kernel cannot know a new definition that has never run
            sources[cell_id] = rng.choice(["", "1 + 1"])
        else:
            sources[cell_id] = rng.choice(variants[cell_id][: 1 if action == "restore" else None])
            kernel.run(sources[cell_id], cell_id=cell_id)
        edits = [*edits, f"{action} {cell_id}: {sources.get(cell_id)!r}"]
        is_reordered = cell_order != list(variants)  # only the saved file shows the order
        if is_saved := action == "type and save" or is_reordered or rng.random() < 0.1:
            write_notebook(kernel.notebook_path, sources, cell_order)
        write_notebook(snapshot_directory / f"{index:03}.ipynb", sources, cell_order)
        checks = {name: kernel.run(f"check({name})") for name in ITEM_NAMES}
        experiment = kernel.run(EXPERIMENT_SOURCE, cell_id="experiment")
        yield Observation(edits, is_saved, checks, experiment, kernel.run("progress(1)"))


@pytest.mark.parametrize("seed", [0])
@pytest.mark.parametrize(
    "scenario",
    [(DIRECT_SOURCES, DIRECT_WEIGHTS, EDIT_COUNT), (INDIRECT_SOURCES, INDIRECT_WEIGHTS, 2)],
    ids=["direct", "indirect"],
)
def test_kernel_and_grader_agree_after_random_edits(kernel, tmp_path, scenario, seed):
    kernel.run("ll.notebook._checker.on_failure = lambda *_: None")  # skip the repair search
    try:
        observations = list(apply_random_edits(kernel, random.Random(seed), tmp_path, *scenario))
    finally:
        kernel.run("ll.notebook._checker.on_failure = ll.notebook._display_repair_suggestion")
    snapshots = sorted(tmp_path.glob("*.ipynb"))
    all_rows = json.loads(run_command("check", *snapshots, "--json", status=1).stdout)
    rows = {name: [row for row in all_rows if row["exercise"] == name] for name in ITEM_NAMES}
    seen_results = set()
    for index, observation in enumerate(observations):
        context = "\n".join([*observation.edits, repr(observation)])
        cost_passed = observation.checks["cost"].startswith("cost: passed")
        assert observation.experiment.startswith("Run with your code\n") == cost_passed, context
        for name, output in observation.checks.items():
            row = rows[name][index]
            progress_points = int(re.search(rf"(?m)^{name} +(\d)/", observation.progress)[1])
            check_points = row["max_points"] * output.startswith(f"{name}: passed")
            is_refused, is_ambiguous = "run this cell again" in output, "than one cell" in output
            seen_results.add("refused" if is_refused else bool(check_points))
            if not (is_refused or is_ambiguous):
                assert check_points == progress_points == row["points"], context
            elif observation.is_saved:
                assert progress_points == row["points"], context
            elif not is_ambiguous:
                assert progress_points <= row["points"], context
    assert seen_results == {"refused", True, False}
