"""The files that a notebook needs in its working directory: data, helper modules and images."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

DATA_DIRECTORY_NAME = "data"
CACHE_NAMES = {"__pycache__", ".ipynb_checkpoints"}  # They hold old versions of other files.


@dataclass(frozen=True)
class SupportFiles:
    directory: Path
    relative_paths: Sequence[str]  # sorted, with forward slashes

    @classmethod
    def collect(cls, directory: Path, names: Iterable[str] = ()) -> "SupportFiles":
        """The data directory, and the files and directories in `names` that exist."""
        paths = {
            path.relative_to(directory).as_posix()
            for name in [DATA_DIRECTORY_NAME, *names]
            if not Path(name).anchor and ".." not in Path(name).parts
            for path in _list_files(directory / name)
        }
        return cls(directory, sorted(paths))

    @property
    def top_level_names(self) -> list[str]:
        return sorted({path.partition("/")[0] for path in self.relative_paths})

    def copy_to(self, output_directory: Path) -> None:
        for relative_path in self.relative_paths:
            (output_directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.directory / relative_path, output_directory / relative_path)


def _list_files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for directory, directory_names, filenames in path.walk(follow_symlinks=True):
        directory_names[:] = set(directory_names) - CACHE_NAMES
        yield from filter(Path.is_file, (directory / name for name in filenames))
