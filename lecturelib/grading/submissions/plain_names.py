"""The student's name in a path that no LMS has named: its first part that is not generic."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ...errors import LecturelibError
from ..names import is_generic_filename, remove_extension


class PlainNameParser:
    def __init__(self, root: Path, paths: list[PurePosixPath], notebooks: Sequence[str]) -> None:
        self.root, self.notebooks = root.resolve(), notebooks
        notebook_paths = [path for path in paths if path.suffix.lower() == ".ipynb"]
        self.depth = self._count_wrapper_directories(paths, notebook_paths)
        stems = [remove_extension(path.name) for path in notebook_paths]
        counts = Counter(next((name for name in notebooks if name in stem), "") for stem in stems)
        self.is_one_student = max(counts.values(), default=0) == 1 and all(
            is_generic_filename(stem, notebooks) for stem in stems
        )

    def get_student_name(self, path: PurePosixPath) -> str:
        *directories, filename = path.parts[self.depth :]
        stem = remove_extension(filename)
        for directory in directories:
            if not is_generic_filename(directory, self.notebooks, is_directory=True):
                return directory
        if self.is_one_student and not directories:
            return self._get_root_name()
        if not is_generic_filename(stem, self.notebooks):
            return stem
        return directories[0] if directories else f"{self._get_root_name()}/{stem}"

    def _get_root_name(self) -> str:
        """The student's name if `root` is one student's directory, zip or file."""
        if self.root.is_dir():
            return self.root.name
        name = self.root.stem if self.root.suffix.lower() == ".zip" else self.root.parent.name
        if is_generic_filename(name, self.notebooks, is_directory=True) and name != self.root.stem:
            raise LecturelibError(
                f"{name}/{self.root.name} names no student. Say whose it is with --student."
            )
        return name

    def _count_wrapper_directories(
        self, paths: list[PurePosixPath], notebook_paths: list[PurePosixPath]
    ) -> int:
        """How many outer directories contain the whole class, as when a directory is zipped."""
        depth = 0
        while paths and all(len(path.parts) > depth + 1 for path in paths):
            stems = [remove_extension(p.name) for p in notebook_paths if len(p.parts) == depth + 2]
            if len({path.parts[depth] for path in paths}) > 1 or (
                stems and all(is_generic_filename(stem, self.notebooks) for stem in stems)
            ):
                break
            if len(stems) == len(notebook_paths) <= 1:
                self._reject_ambiguous_zip(notebook_paths, depth)
                break
            depth += 1
        return depth

    def _reject_ambiguous_zip(self, notebook_paths: list[PurePosixPath], depth: int) -> None:
        """In a directory, ada/work.ipynb is Ada's. In a zip, `ada` may be the zip's own name."""
        for path in [] if self.root.is_dir() else notebook_paths:
            directory = path.parts[depth]
            is_generic = is_generic_filename(directory, self.notebooks, is_directory=True)
            if not is_generic and directory.casefold() not in path.name.casefold():
                raise LecturelibError(
                    f"{self.root.name} contains only {path}, so the student could be {directory!r} "
                    f"or {remove_extension(path.name)!r}. Say which with --student."
                )
