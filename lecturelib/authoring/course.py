"""The paths of the course's notebooks and of a student's copies."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent.parent
NEW_EDITION_SUFFIX = "_new_edition"
FORMULA_SHEET_FILENAME = "formula_sheet.html"
# The number in a file name is permanent, so a later lesson is inserted here instead.
READING_ORDER = (0, 1, 2, 3, 4, 5, 6, 16, 7, 8, 9, 10, 11, 15, 19, 12, 13, 17, 18, 14)


def get_course_directory() -> Path:
    """Return the notebook directory: inside the package in a wheel, or beside it in a checkout."""
    packaged_directory = PACKAGE_DIRECTORY / "notebooks"
    return (
        packaged_directory
        if packaged_directory.is_dir()
        else PACKAGE_DIRECTORY.parent / "notebooks"
    )


def find_student_copies(original: Path) -> list[Path]:
    """Return `original` and its migrated copies, most recently modified first."""
    copies = original.parent.glob(f"{original.stem}{NEW_EDITION_SUFFIX}*.ipynb")
    paths = [*sorted(copies, reverse=True), original]
    return sorted(filter(Path.is_file, paths), key=lambda path: -path.stat().st_mtime)
