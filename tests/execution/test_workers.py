"""Workers without a sandbox: start-up, deferred imports and shutdown."""

from contextlib import closing

import psutil
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from lecturelib.execution.backends import UNCONFINED_BACKEND, create_backend
from lecturelib.execution.cell_selection import find_required_modules
from lecturelib.execution.limits import Limits
from lecturelib.execution.worker.shell import EscapeTransformer

FIGURES_MODULE = "lecturelib.figures.nb02_basis_expansion"
IMPORT_SOURCE = """import matplotlib.pyplot as plt
import sys
from lecturelib.figures import nb02_basis_expansion as figures
"""


def test_only_mentioned_deferrable_modules_are_required():
    assert find_required_modules([IMPORT_SOURCE]) == {"sys"}
    assert find_required_modules([IMPORT_SOURCE, "def f(): plt.plot()"]) == {
        "sys",
        "matplotlib.pyplot",
    }
    assert FIGURES_MODULE in find_required_modules([IMPORT_SOURCE, "x = figures.DEGREES"])


def test_new_interpreter_defers_matplotlib_and_leaves_no_process():
    earlier_children = set(psutil.Process().children())
    with (
        closing(create_backend("subprocess", Limits())) as backend,
        closing(backend.open_session(Limits(seconds=60))) as session,
    ):
        assert session.run_cell(IMPORT_SOURCE) == []
        assert session.run_cell("figures.any_figure()\nloaded = 'matplotlib' in sys.modules") == []
        assert session.get_value("loaded").value is False
        assert session.run_cell("limits = plt.xlim(2, 3)") == []
        assert session.get_value("limits").value == (2, 3)
    assert set(psutil.Process().children()) <= earlier_children


def test_unconfined_sessions_are_independent_and_report_exit_codes():
    source = """import subprocess, sys
np.run_count = getattr(np, 'run_count', 0) + 1
result = np.run_count, subprocess.call([sys.executable, '-c', 'raise SystemExit(3)'])"""
    with closing(create_backend(UNCONFINED_BACKEND, Limits())) as backend:
        for _ in range(2):
            with closing(backend.open_session(Limits())) as session:
                session.run_cell(source)
                assert session.get_value("result").value == (1, 3)


@pytest.mark.parametrize(
    "source",
    ["a != b", "a % b", "%time f()", "a = %pwd", "a = !ls", "!=x", "f?", "?f", ",f a", ";f a"]
    + ["/f a", "if a:\n    !ls", "if a:\n\t/f a", "f(a\n, b)", "%%time\nf()", "f(", ">>> a"],
)
def test_escape_transformer_agrees_with_ipython(source):
    assert EscapeTransformer().transform_cell(source) == TransformerManager().transform_cell(source)
