"""Write an exam's files. Only files that an earlier run wrote, and nobody edited, are replaced."""

import hashlib
import io
import json
import re
import secrets
from collections.abc import Collection, Iterator
from pathlib import Path

from ..._utils.files import write_atomically
from ..._utils.sheets import write_rows
from ...errors import LecturelibError
from ...rendering import get_stylesheet
from .assembly import Exam, ExamOptions, assemble_exam
from .lms_export import WRITTEN_INSTRUCTIONS, export_canvas, export_moodle
from .markup import render_template

MANIFEST_NAME = ".lecturelib-exam.json"  # the seed, and the digest of each written file
OUTPUT_NAME = re.compile(r"version_\d+(?:_key)?\.html|key\.csv|moodle\.xml|canvas_qti\.zip")
EXPORTERS = {"moodle": ("moodle.xml", export_moodle), "canvas": ("canvas_qti.zip", export_canvas)}


def write_exam(
    directory: Path, options: ExamOptions, seed: int | None = None, exports: Collection[str] = ()
) -> Exam:
    """Without `seed`, use that of the exam in `directory`, or else an unpredictable one."""
    if directory.exists() and not directory.is_dir():
        raise LecturelibError(f"{directory} is a file; DIR must be a directory.")
    earlier_seed, earlier_digests = _read_manifest(directory / MANIFEST_NAME)
    exam = assemble_exam(options, earlier_seed if seed is None else seed)
    files = dict(_render_files(exam, exports))
    paths = [directory / name for name in sorted({*files, *earlier_digests})]
    for path in paths:
        is_unchanged = path.is_file() and (
            _compute_digest(path.read_bytes()) == earlier_digests.get(path.name)
            or path.read_bytes() == files.get(path.name)
        )
        if path.is_symlink() or (path.exists() and not is_unchanged):
            raise LecturelibError(
                f"{path} was edited, or was not written by this command. Nothing was written. "
                "Move that file, or choose another directory."
            )
    directory.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if path.name in files:
            path.write_bytes(files[path.name])
        else:
            path.unlink(missing_ok=True)  # It belongs to the replaced exam and would match no key.
    digests = {name: _compute_digest(content) for name, content in files.items()}
    write_atomically(directory / MANIFEST_NAME, json.dumps({"seed": exam.seed, "files": digests}))
    return exam


def _render_files(exam: Exam, exports: Collection[str]) -> Iterator[tuple[str, bytes]]:
    rows: list[tuple[object, ...]] = [("version", "question", "problem", "answer")]
    for version, problems in enumerate(exam.versions, 1):
        for is_key in (False, True):
            page = render_template(
                "exam.html",
                exam=exam,
                version=version,
                problems=problems,
                is_key=is_key,
                stylesheet=get_stylesheet(),
                written_instructions=WRITTEN_INSTRUCTIONS,
            )
            yield f"version_{version}{'_key' * is_key}.html", page
        rows += [(version, n, p.name, p.answer.text) for n, p in enumerate(problems, 1)]
    write_rows(sheet := io.StringIO(), rows)
    yield "key.csv", sheet.getvalue().encode("utf-8-sig", errors="replace")
    for filename, export in (EXPORTERS[name] for name in exports):
        yield filename, export(exam)


def _read_manifest(path: Path) -> tuple[int, dict[str, str]]:
    """Return the earlier exam's seed and digests, or a new seed and no digests."""
    if not path.exists():
        return secrets.randbelow(10**12), {}
    try:
        manifest = json.loads(path.read_bytes())
        digests = {
            key: value for key, value in manifest["files"].items() if OUTPUT_NAME.fullmatch(key)
        }
        return int(manifest["seed"]), digests
    except (ValueError, KeyError, TypeError, AttributeError):
        raise LecturelibError(f"{path} is damaged. Choose another directory.") from None


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
