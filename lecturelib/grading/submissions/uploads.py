"""List the files of a download. A zip is read in place, so no entry is ever written to disk."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ...errors import LecturelibError
from ...execution.limits import MB

MAX_FILE_COUNT = 200_000
MAX_NOTEBOOKS_PER_ZIP = 50  # in one student's own zip
IGNORED_NAMES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
ZIP_EPOCH = datetime(1980, 1, 1)  # stands for an entry's time if that is invalid
# On Windows, st_ctime is the creation time, and a copy over a file can keep its size and st_mtime.
HAS_CHANGE_TIME = os.name != "nt"


class NoSubmissionsError(LecturelibError):
    """The download contains no file that can be graded."""


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath
    file_time: datetime  # see Submission.file_time
    signature: str  # changes whenever the content does; empty if the file must always be read
    open: Callable[[], IO[bytes]]

    def read(self, max_file_mb: int) -> bytes:
        try:
            with self.open() as file:
                data = file.read(max_file_mb * MB + 1)
        except Exception as error:  # each kind of damage to a zip raises a different exception
            reason = getattr(error, "strerror", error)
            raise LecturelibError(f"it cannot be read ({reason})") from None
        if len(data) > max_file_mb * MB:
            raise LecturelibError(
                f"it is larger than the limit of {max_file_mb} MB (see --max-file-mb)"
            )
        return data


def list_uploads(
    path: Path, is_excluded: Callable[[Path], bool], accepts_any_file: bool, cleanup: ExitStack
) -> list[Upload]:
    """The files in a directory or a zip, or one file. Excluded directories are not entered."""
    suffix = path.suffix.lower()
    if not path.exists():
        raise LecturelibError(f"{path} does not exist.")
    if path.is_dir():
        uploads = list(_walk_directory(path, is_excluded))
    elif suffix in (".ipynb", ".pdf") or (accepts_any_file and suffix != ".zip"):
        uploads = [_describe_file(path.resolve(), path.name)]
    elif zipfile.is_zipfile(path):
        try:
            uploads = list(_walk_zip(cleanup.enter_context(zipfile.ZipFile(path))))
        except zipfile.BadZipFile as error:
            raise LecturelibError(f"{path} is a damaged zip file: {error}.") from None
    else:
        raise LecturelibError(f"{path} is not a directory, a zip file or a notebook.")
    if len(uploads) > MAX_FILE_COUNT:
        raise LecturelibError(
            f"{path} contains {len(uploads):,} files; the maximum is {MAX_FILE_COUNT:,}."
        )
    if not uploads:
        raise NoSubmissionsError(f"{path.name} contains no submissions.")
    return sorted(uploads, key=lambda upload: upload.path)


def expand_zip(upload: Upload, max_file_mb: int) -> list[Upload]:
    """The notebooks in a student's own zip. Any other file is returned as it is."""

    def list_notebooks() -> list[Upload]:
        archive = zipfile.ZipFile(io.BytesIO(upload.read(max_file_mb)))
        return [entry for entry in _walk_zip(archive) if entry.path.suffix.lower() == ".ipynb"]

    def open_notebook(index: int) -> IO[bytes]:  # reopens the zip, so that none stays in memory
        return list_notebooks()[index].open()

    entries = []
    with suppress(ValueError, zipfile.BadZipFile, NotImplementedError):
        entries = list_notebooks() if upload.path.suffix.lower() == ".zip" else []
    if not 0 < len(entries) <= MAX_NOTEBOOKS_PER_ZIP:
        return [upload]
    return [
        replace(
            upload,
            path=upload.path / entry.path,
            signature=upload.signature and f"{upload.signature} {index}",
            open=partial(open_notebook, index),
        )
        for index, entry in enumerate(entries)
    ]


def normalize_path(name: str) -> str:
    """Valid Unicode in composed form, whichever form the file system uses."""
    text = name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", text)


def _walk_directory(root: Path, is_excluded: Callable[[Path], bool]) -> Iterator[Upload]:
    for parent, directories, filenames in os.walk(root):
        if is_excluded(Path(parent)):
            directories.clear()
            continue
        links = [name for name in directories if Path(parent, name).is_symlink()]
        directories[:] = [name for name in directories if not _is_ignored(name)]
        for path in (Path(parent, name) for name in filenames + links if not _is_ignored(name)):
            yield _describe_file(path, path.relative_to(root).as_posix())


def _describe_file(path: Path, name: str) -> Upload:
    def open_file() -> IO[bytes]:
        if path.is_symlink() or not path.is_file():  # a link could point to another student's file
            raise LecturelibError("it is a link or a special file")
        return path.open("rb")

    name, stat = normalize_path(name), path.lstat()
    signature = f"{name} {stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    file_time = datetime.fromtimestamp(stat.st_mtime, UTC)
    return Upload(PurePosixPath(name), file_time, signature if HAS_CHANGE_TIME else "", open_file)


def _walk_zip(archive: zipfile.ZipFile) -> Iterator[Upload]:
    for entry in archive.infolist():
        name = normalize_path(_get_entry_name(entry))
        parts = [part for part in name.replace("\\", "/").split("/") if part.strip(".")]
        if parts and not entry.is_dir() and not any(map(_is_ignored, parts)):
            file_time = ZIP_EPOCH
            with suppress(ValueError):
                file_time = datetime(*entry.date_time)
            signature = f"{name} {file_time:%Y%m%d%H%M%S} {entry.file_size} {entry.CRC}"
            open_entry = partial(_open_entry, archive, entry)
            yield Upload(PurePosixPath(*parts), file_time, signature, open_entry)


def _get_entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the UTF-8 flag, so zipfile decodes them as cp437."""
    with suppress(UnicodeError):
        return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile decompresses the other methods with no bound on memory.
        raise LecturelibError(f"its compression method, {entry.compress_type}, is not Deflate")
    return archive.open(entry)


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name in IGNORED_NAMES
