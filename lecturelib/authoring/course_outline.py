"""A course's title, logo and ordered lessons."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .course import READING_ORDER

if TYPE_CHECKING:
    from .assignments import Assignment

DEFAULT_TITLE = "Linear models"
LOGO_STEM = "course_logo"


@dataclass(frozen=True)
class CourseLesson:
    name: str  # the notebook's file name, without the extension
    title: str  # as Markdown
    edition_path: Path  # of the executed student edition
    source_path: Path | None = None  # None for a custom lesson, which is an assignment's handout
    is_edited_copy: bool = False  # if so, the course file gives `source_path`
    assignment: "Assignment | None" = None  # None if only a custom lesson's handout is present

    @property
    def is_custom(self) -> bool:
        return self.source_path is None

    @property
    def number(self) -> int | None:
        """The number by which the prose of the package's lessons refers to this one."""
        prefix = self.name.partition("_")[0]
        return int(prefix) if prefix.isdecimal() and not self.is_custom else None


@dataclass(frozen=True)
class Course:
    lessons: tuple[CourseLesson, ...]  # in reading order
    title: str = DEFAULT_TITLE  # plain text
    logo_path: Path | None = None
    file_path: Path | None = None  # the course file; None for the lessons of a notebook directory

    @property
    def names(self) -> list[str]:
        return [lesson.name for lesson in self.lessons]

    @property
    def numbers(self) -> list[int]:
        return [lesson.number for lesson in self.lessons if lesson.number is not None]

    @property
    def is_standard(self) -> bool:
        """Whether it has every lesson that the prose refers to, and no course file."""
        return self.file_path is None and set(READING_ORDER) <= set(self.numbers)

    @property
    def logo_filename(self) -> str:
        """The name of the logo's copy in a student's directory and in the site, or ""."""
        return LOGO_STEM + self.logo_path.suffix.lower() if self.logo_path else ""


def load_directory_course(directory: Path) -> Course:
    """Return the lessons in `directory`/source. Those not in READING_ORDER come last, by name."""
    ranks = {f"{number:02}": rank for rank, number in enumerate(READING_ORDER)}
    paths = sorted((directory / "source").glob("*.py"))
    return Course(
        tuple(
            CourseLesson(path.stem, read_title(path), directory / f"{path.stem}.ipynb", path)
            for path in sorted(paths, key=lambda path: ranks.get(path.name[:2], len(ranks)))
        )
    )


def read_title(path: Path) -> str:
    """Return the first level-1 heading of the source at `path`, or else the file's stem."""
    lines = path.read_text("utf-8-sig", errors="replace").splitlines()
    return next((line.removeprefix("# # ") for line in lines if line.startswith("# # ")), path.stem)
