"""Print the CPU time of grading notebook 01 on Linux: python .ci/backend_cpu_time.py BACKEND ...

It adds up this process, its descendants, and those of Podman's monitor, conmon. It does not count
the engine's short-lived helper processes. Run no other container meanwhile.
"""

import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import psutil

from lecturelib.execution.backends import create_backend
from lecturelib.execution.evaluation import evaluate_notebook
from lecturelib.execution.limits import Limits
from lecturelib.execution.notebooks import Notebook
from lecturelib.execution.worker_session import WorkerSession
from lecturelib.exercises import find_lesson

NOTEBOOK_PATH = Path(__file__).parents[1] / "notebooks/solutions/01_linear_regression.ipynb"
WARM_UP_COUNT, SUBMISSION_COUNT = 9, 10


def measure_backend(name: str) -> None:
    notebook, lesson = Notebook.parse(NOTEBOOK_PATH.read_bytes()), find_lesson("cost")
    worker_seconds, totals, close_session = [], [], WorkerSession.close

    def record_and_close(session: WorkerSession) -> None:
        """No parent waits for a worker, so its CPU time is unavailable after it exits."""
        worker_seconds.append(session.connection.measure_process().cpu_seconds)
        close_session(session)

    def record_total() -> None:
        roots = [
            psutil.Process(),
            *(p for p in psutil.process_iter(["name"]) if p.info["name"] == "conmon"),
        ]
        processes = {p for root in roots for p in (root, *root.children(recursive=True))}
        totals.append(sum(worker_seconds) + sum(sum(p.cpu_times()[:2]) for p in processes))

    with (
        patch.object(WorkerSession, "close", record_and_close),
        closing(create_backend(name, Limits())) as backend,
    ):
        totals.append(sum(psutil.Process().cpu_times()[:2]))
        for count in (1, WARM_UP_COUNT - 1, SUBMISSION_COUNT):
            for seed in range(count):
                findings = evaluate_notebook(notebook, lesson, backend, seed)
                assert all(finding.verdict.status == "passed" for finding in findings)
            record_total()
    first_seconds, mean_seconds = totals[1] - totals[0], (totals[3] - totals[2]) / SUBMISSION_COUNT
    print(f"{name}: first submission {first_seconds:.2f} s, later ones {mean_seconds:.3f} s each")


if __name__ == "__main__":
    for backend_name in sys.argv[1:]:
        measure_backend(backend_name)
