"""Copy the course's notebooks to a student's directory, and update existing copies."""

import hashlib
import shutil
from copy import deepcopy
from itertools import count
from os.path import lexists
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .._utils.files import write_atomically
from ..checking.verdict import format_count
from .course import FORMULA_SHEET_FILENAME, NEW_EDITION_SUFFIX, find_student_copies
from .course_manifest import MANIFEST_FILENAME, CourseManifest, read_manifest
from .course_notebooks import CourseNotebooks, insert_banner, parse_notebook, remove_outputs
from .notebook_migration import migrate_notebook
from .source import compute_fingerprint


def copy_course(directory: Path, notebooks: CourseNotebooks) -> list[str]:
    """Add and update the notebooks in `directory`, and return messages for the student.

    A file that contains student work is never modified.
    """
    course, support_paths = notebooks.course, notebooks.merge_support_files()
    directory.mkdir(parents=True, exist_ok=True)
    added_count, replaced_count, notices = 0, 0, []
    for name, edition in notebooks.notebook_by_name.items():
        target = directory / f"{name}.ipynb"
        if course.file_path:
            insert_banner(edition := deepcopy(edition), course)
        if not lexists(target):
            _write_without_outputs(edition, target)
            added_count += 1
        elif (student_copy := _read_notebook(target)) is None:
            notices.append(f"{target.name} cannot be read as a notebook, so it was left as it is.")
        elif _get_edition_fingerprint(student_copy) == _get_edition_fingerprint(edition):
            continue
        elif (
            _get_edition_fingerprint(student_copy) == compute_fingerprint(student_copy)
            and not target.is_symlink()
        ):
            _write_without_outputs(edition, target)
            replaced_count += 1
        else:
            notices += _write_migrated_copy(edition, target)
    write_atomically(directory / FORMULA_SHEET_FILENAME, notebooks.render_formula_sheet())
    digest_by_path = _copy_support_files(directory, support_paths, notices)
    if course.is_standard:
        (directory / MANIFEST_FILENAME).unlink(missing_ok=True)
    else:
        numbers, has_file = [f"{number:02}" for number in course.numbers], bool(course.file_path)
        CourseManifest(course.title, course.names, numbers, has_file, digest_by_path).write(
            directory
        )
    messages = (
        [f"Added {format_count(added_count, 'notebook')} to {directory}."] if added_count else []
    )
    if replaced_count:
        messages.append(
            f"Updated {format_count(replaced_count, 'notebook')} that you had not worked in."
        )
    return messages + notices or [f"The notebooks in {directory} are up to date."]


def _copy_support_files(
    directory: Path, source_by_path: dict[str, Path], notices: list[str]
) -> dict[str, str]:
    """Replace a file only if it has the digest in the manifest. Return the new digests."""
    manifest = read_manifest(directory)
    digest_by_path = dict(manifest.digest_by_path if manifest else {})
    for relative_path, source_path in source_by_path.items():
        target, new_digest = directory / relative_path, _hash_file(source_path)
        old_digest = digest_by_path.get(relative_path)
        current_digest = _hash_file(target) if target.is_file() else ""
        is_outdated = current_digest == old_digest != new_digest and not target.is_symlink()
        if is_outdated or not lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source_path, target)
            notices += [f"Updated {relative_path}."] * is_outdated
        elif new_digest not in (current_digest, old_digest):
            notices.append(
                f"{relative_path} has your changes, so it was not updated. "
                "To get the course's version, rename yours and start again."
            )
            continue
        digest_by_path[relative_path] = new_digest
    return digest_by_path


def _hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _write_migrated_copy(edition: NotebookNode, original: Path) -> list[str]:
    """Write `edition` beside `original`, with the work from the most recently saved copy.

    Nothing is written if a copy of this edition already exists.
    """
    copies = {
        path: copy for path in find_student_copies(original) if (copy := _read_notebook(path))
    }
    if _get_edition_fingerprint(edition) in map(_get_edition_fingerprint, copies.values()):
        return []
    latest_path = next(iter(copies))
    candidate_stems = (
        f"{original.stem}{NEW_EDITION_SUFFIX}{f'_{copy_number}' if copy_number > 1 else ''}"
        for copy_number in count(1)
    )
    target = next(path for path in map(original.with_stem, candidate_stems) if not lexists(path))
    _write_without_outputs(migrate_notebook(copies[latest_path], edition), target)
    return [
        f"{latest_path.name} has your work in it, and is unchanged. "
        f"The new edition, with your answers carried over, is {target.name}."
    ]


def _write_without_outputs(notebook: NotebookNode, target: Path) -> None:
    text = nbformat.writes(remove_outputs(notebook))  # type: ignore[no-untyped-call]
    write_atomically(target, text + "\n")


def _read_notebook(path: Path) -> NotebookNode | None:
    """Return the notebook at `path`, or None if it is unreadable or malformed."""
    try:
        notebook = parse_notebook(path.read_text(encoding="utf-8-sig"))
        compute_fingerprint(notebook)  # Both calls raise if a field is missing.
        _get_edition_fingerprint(notebook)
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        return None
    return notebook


def _get_edition_fingerprint(notebook: NotebookNode) -> str | None:
    """Return the fingerprint of the edition that `notebook` was copied from."""
    stored_fingerprint: str | None = notebook.metadata.get("lecturelib", {}).get("fingerprint")
    return stored_fingerprint
