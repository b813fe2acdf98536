"""Atomic updates of a marks directory, by one command at a time.

A command works on a copy of the database. When all of its files have been written into `.new`, the
old files are moved into `.old`, the database is replaced, and the new files are moved in. Old and
new files therefore never coexist. After an interruption, the next command rolls back if `.new`
still contains the database, and rolls forward otherwise.
"""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from ...errors import LecturelibError
from .database import DATABASE_FILENAME, GradeDatabase
from .digests import hash_bytes

SHEET_FILENAME, SIMILARITY_FILENAME, FEEDBACK_DIRECTORY = "marking.csv", "similar.html", "feedback"
GRADE_TABLES = ("grades.csv", "exercises.csv")
GENERATED_FILES = (
    *GRADE_TABLES, "report.html", "written.html", "gradebook.csv", "missing.csv", "feedback.zip",
    SIMILARITY_FILENAME,
)  # fmt: skip
FEEDBACK_PAGE = re.compile(r".+-[0-9a-f]{6}-.+\.html")
LOCK_FILENAME, NEW_DIRECTORY, OLD_DIRECTORY = ".lock", ".new", ".old"
LOCK_TIMEOUT_SECONDS = 2


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """SQLite's lock works on every platform, and is released when its process exits."""
    with closing(sqlite3.connect(directory / LOCK_FILENAME, timeout=LOCK_TIMEOUT_SECONDS)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise LecturelibError(
                f"Another command is changing {directory}. Try again when it has ended."
            ) from None
        _recover_directory(directory)
        yield


@contextmanager
def copy_database(directory: Path) -> Iterator[Path]:
    """Lock `directory`, creating it if necessary, and yield the path of a working copy."""
    with ExitStack() as cleanup:
        if not directory.exists():
            directory.mkdir(parents=True, exist_ok=True)
            cleanup.callback(_remove_if_unused, directory)
        cleanup.enter_context(lock_directory(directory))
        cleanup.callback(_recover_directory, directory)
        original = directory / DATABASE_FILENAME
        copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), DATABASE_FILENAME)
        try:
            if original.exists():
                with closing(sqlite3.connect(original)) as connection:
                    connection.execute("PRAGMA user_version")  # rolls back an interrupted write
                shutil.copyfile(original, copy)
            yield copy
        except sqlite3.Error as error:
            raise LecturelibError(f"{original} could not be read or changed: {error}.") from None


@contextmanager
def replace_files(
    directory: Path,
    database: GradeDatabase,
    database_path: Path,
    obsolete_names: Sequence[str],
    messages: list[str],
) -> Iterator[Path]:
    """Yield a staging directory. On exit, its files and the working copy replace the old ones."""
    sheet_content = _read_if_present(directory / SHEET_FILENAME)
    (staging := directory / NEW_DIRECTORY).mkdir()
    yield staging
    for name, backup_name in _find_edited_tables(directory, database).items():
        shutil.copyfile(directory / name, staging / backup_name)
        messages.append(
            f"{name} was edited: kept as {backup_name}. Type marks in {SHEET_FILENAME}."
        )
    digests = {name: hash_bytes(_read_if_present(staging / name)) for name in GRADE_TABLES}
    database.set_setting("tables", digests)
    database.commit()
    shutil.copyfile(database_path, staging / DATABASE_FILENAME)
    with (staging / DATABASE_FILENAME).open("r+b") as file:
        os.fsync(file.fileno())
    if _read_if_present(directory / SHEET_FILENAME) != sheet_content:
        raise LecturelibError(
            f"{SHEET_FILENAME} was saved just now, so nothing was changed. Run this again."
        )
    _move_to_old(directory, [*GENERATED_FILES, FEEDBACK_DIRECTORY, SHEET_FILENAME, *obsolete_names])
    (staging / DATABASE_FILENAME).replace(directory / DATABASE_FILENAME)


def remove_generated_files(directory: Path, database: GradeDatabase) -> None:
    """Call this, with the lock held, before saving a decision directly into the database."""
    if any((directory / name).exists() for name in GENERATED_FILES):
        for name, backup_name in _find_edited_tables(directory, database).items():
            (directory / name).rename(directory / backup_name)
        try:
            _move_to_old(directory, [*GENERATED_FILES, FEEDBACK_DIRECTORY])
        except LecturelibError:
            _move_contents(directory / OLD_DIRECTORY, directory)
            raise
        finally:
            _recover_directory(directory)


def _move_to_old(directory: Path, names: list[str]) -> None:
    (directory / OLD_DIRECTORY).mkdir()
    for path in filter(Path.exists, (directory / name for name in names)):
        try:
            path.rename(directory / OLD_DIRECTORY / path.name)
        except OSError as error:
            raise LecturelibError(
                f"{path} cannot be replaced ({error.strerror}), so nothing was changed. "
                "Is it open in another program? Close it, and try again."
            ) from None


def _recover_directory(directory: Path) -> None:
    """Complete an update whose database has been replaced, and roll back any other."""
    old_directory, new_directory = directory / OLD_DIRECTORY, directory / NEW_DIRECTORY
    if old_directory.exists() and (new_directory / DATABASE_FILENAME).exists():
        _move_contents(old_directory, directory)
    elif old_directory.exists():
        _move_contents(new_directory, directory)
        for path in list(old_directory.glob(f"{FEEDBACK_DIRECTORY}/*")):
            if not FEEDBACK_PAGE.fullmatch(path.name):  # the instructor's own file
                (directory / FEEDBACK_DIRECTORY).mkdir(exist_ok=True)
                path.rename(directory / FEEDBACK_DIRECTORY / path.name)
    for path in filter(Path.exists, (old_directory, new_directory)):
        shutil.rmtree(path)


def _move_contents(source: Path, target: Path) -> None:
    for path in sorted(source.glob("*")):
        path.replace(target / path.name)


def _find_edited_tables(directory: Path, database: GradeDatabase) -> dict[str, str]:
    """Map each generated table that the instructor has edited to an unused backup name."""
    digests, backup_names = database.get_setting("tables", {}), {}
    for path in (directory / name for name in GRADE_TABLES):
        if path.exists() and hash_bytes(path.read_bytes()) != digests.get(path.name):
            backups = (path.with_suffix(f".edited-{number}.csv") for number in count(1))
            backup_names[path.name] = next(b for b in backups if not b.exists()).name
    return backup_names


def _read_if_present(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _remove_if_unused(directory: Path) -> None:
    with suppress(LecturelibError, OSError):
        with lock_directory(directory):
            is_unused = [path.name for path in directory.iterdir()] == [LOCK_FILENAME]
        if is_unused:
            (directory / LOCK_FILENAME).unlink()
            directory.rmdir()
