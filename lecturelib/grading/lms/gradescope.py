"""Gradescope runs the grader itself: the bundle to upload, and the autograder inside it."""

import json
import secrets
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...authoring.assignments import Assignment
from ...authoring.course import PACKAGE_DIRECTORY
from ...authoring.verifying import verify_assignment
from ...execution.requirements import list_requirements
from ..batch import GradingOptions, grade_submissions
from ..scoring.snapshot import GradeSnapshot
from ..submissions.uploads import NoSubmissionsError
from ..transaction import read_snapshot

SCRIPT_DIRECTORY = files("lecturelib.grading") / "templates" / "gradescope"
MEMORY_LIMIT_MB = 300  # for one answer; Gradescope's default container has 768 MB in all


def write_bundle(assignment: Assignment, sandbox: bool) -> Path:
    """The bundle contains this copy of lecturelib, so its grades are those of `grade`."""
    verify_assignment(assignment)
    path = assignment.directory / "gradescope.zip"
    settings = {"seed": secrets.randbits(48), "sandbox": sandbox}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for script in ("setup.sh", "run_autograder"):
            entry = zipfile.ZipInfo(script)
            entry.external_attr, entry.create_system = 0o100755 << 16, 3  # executable, on Unix
            text = (SCRIPT_DIRECTORY / script).read_text(encoding="utf-8")
            bundle.writestr(
                entry, text.replace("PYTHON_VERSION", "{}.{}".format(*sys.version_info))
            )
        requirements = list_requirements(assignment.list_imported_modules())
        bundle.writestr("requirements.txt", "".join(requirements))
        bundle.writestr("settings.json", json.dumps(settings))
        for name, content in assignment.read_files().items():
            bundle.writestr(f"assignment/{name}", content)
        for source in sorted(PACKAGE_DIRECTORY.rglob("*")):
            relative_path = source.relative_to(PACKAGE_DIRECTORY)
            if source.is_file() and not {"__pycache__", "notebooks"} & set(relative_path.parts):
                bundle.write(source, f"lecturelib/{relative_path.as_posix()}")
    return path


def run_autograder(root: Path) -> None:
    """Grade root/submission, and write root/results/results.json."""
    settings = json.loads((root / "source" / "settings.json").read_text())
    options = GradingOptions(
        Assignment.load(root / "source" / "assignment"),
        limits={"memory_mb": MEMORY_LIMIT_MB},
        sandbox=settings["sandbox"],
        seed=settings["seed"],
        student="student",
    )
    with tempfile.TemporaryDirectory() as directory:
        try:
            grade_submissions(root / "submission", Path(directory), options)
        except NoSubmissionsError as error:
            results = _format_rejection(str(error))
        else:
            with read_snapshot(Path(directory), []) as snapshot:
                results = _format_results(snapshot)
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1))


def _format_rejection(reason: str) -> dict[str, Any]:
    """Gradescope requires a score, so the student is told immediately."""
    output = f"Submit exactly one notebook (.ipynb) of this assignment. {reason}"
    return {"score": 0, "output": output}


def _format_results(snapshot: GradeSnapshot) -> dict[str, Any]:
    (grade,) = (grade for grade in snapshot if grade.notebook)
    if grade.result.id_question and not grade.result.entered_id:
        message = f"Enter your student id as `{grade.result.id_question}`, and submit again."
        return {"score": 0, "output": message}
    if grade.hold_reasons:
        paths = " and ".join(file.submission.path for file in grade.attempt.history)
        return _format_rejection(f"This submission has {paths}.")
    details = snapshot.get_details(grade)
    items = [item for item in grade.items if not item.answer.is_written]
    output = ["Your notebook was received. Its marks appear when grades are published."]
    output += [
        f"{item.name} must be marked by hand. {details[item.name].message}"
        for item in items
        if item.points is None
    ]
    tests = [
        {
            "name": item.name,
            "score": item.points or 0,
            "max_score": item.max_points,
            "output": "\n".join([item.status, *details[item.name][1:3]]).strip(),
            "visibility": "after_published",  # otherwise resubmitting would reveal correct options
        }
        for item in items
    ]
    return {"score": grade.score, "output": " ".join(output), "tests": tests}


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
