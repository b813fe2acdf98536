"""Find the sender of each file in a download."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..lms import ADAPTERS, get_adapter
from ..names import is_generic_filename, remove_copy_suffix, remove_extension
from ..storage.digests import create_id
from ..storage.submissions import Sender
from .plain_names import PlainNameParser
from .uploads import Upload, normalize_path


def find_senders(
    uploads: list[Upload], root: Path, notebooks: Sequence[str], known_paths: Sequence[str]
) -> list[tuple[Upload, Sender]]:
    """`known_paths` are those of earlier downloads. Files that the LMS itself added are omitted."""
    parsed_known_paths = [PurePosixPath(path) for path in known_paths]
    senders = _parse_lms_paths([upload.path for upload in uploads], parsed_known_paths)
    if not any(senders) and not root.is_dir():  # one file, in a directory that an LMS named
        parent = normalize_path(root.resolve().parent.name)
        senders = _parse_lms_paths([parent / upload.path for upload in uploads], parsed_known_paths)
    adapters = {get_adapter(sender.lms) for sender in senders if sender}
    metadata_paths = {u.path for u in uploads if any(a.is_metadata(u.path) for a in adapters)}
    notebook_senders = {s for u, s in zip(uploads, senders) if u.path not in metadata_paths}
    pairs = [  # an attempt with no file but the LMS's receipt must still be reported
        (upload, sender)
        for upload, sender in zip(uploads, senders)
        if upload.path not in metadata_paths or (sender and sender not in notebook_senders)
    ]
    has_plain_names = not all(sender for _, sender in pairs)
    parser = PlainNameParser(root, [u.path for u, _ in pairs if has_plain_names], notebooks)
    return [
        (upload, sender or create_plain_sender(parser.get_student_name(upload.path)))
        for upload, sender in pairs
    ]


def create_plain_sender(name: str) -> Sender:
    return Sender(normalize_path(name.strip()))


def get_original_name(sender: Sender, path: str, notebooks: Sequence[str]) -> str:
    """The file's stem with no LMS prefix or copy suffix. It is empty if it is generic."""
    stem = remove_extension(PurePosixPath(path).name)
    stem = remove_copy_suffix(get_adapter(sender.lms).get_original_stem(stem, sender))
    return "" if is_generic_filename(stem, notebooks) else stem.casefold()


def create_student_id(sender: Sender, path: str, notebooks: Sequence[str]) -> str:
    """A plain directory may hold one student or a whole section, so each file name has an id."""
    name = "" if sender.lms else get_original_name(sender, path, notebooks)
    if name in ("", remove_copy_suffix(sender.name).casefold()):
        return sender.id
    return create_id(sender.id, name)


def _parse_lms_paths(
    paths: list[PurePosixPath], known_paths: list[PurePosixPath]
) -> list[Sender | None]:
    """For each path, the sender that its outermost LMS-style part names."""
    adapters = [adapter(paths, known_paths) for adapter in ADAPTERS]
    return [
        next(filter(None, (a.parse_filename(part) for part in path.parts for a in adapters)), None)
        for path in paths
    ]
