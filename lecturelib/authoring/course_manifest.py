"""The record that `start` leaves in a student's directory if the course is not the standard one."""

import json
from dataclasses import dataclass
from pathlib import Path

from .._utils.files import write_atomically
from ..errors import LecturelibError

MANIFEST_FILENAME = "lecturelib_course.json"


@dataclass(frozen=True)
class CourseManifest:
    title: str
    lesson_names: list[str]  # in reading order
    lesson_numbers: list[str]  # of the package's lessons, with two digits
    has_course_file: bool
    digest_by_path: dict[str, str]  # of each support file as it was copied

    def write(self, directory: Path) -> None:
        data = {
            "title": self.title,
            "lessons": self.lesson_names,
            "numbers": self.lesson_numbers,
            "has_course_file": self.has_course_file,
            "files": self.digest_by_path,
        }
        write_atomically(directory / MANIFEST_FILENAME, json.dumps(data, indent=1) + "\n")


def read_manifest(directory: Path) -> CourseManifest | None:
    if not (path := directory / MANIFEST_FILENAME).is_file():
        return None
    try:
        data = json.loads(path.read_bytes())
    except ValueError:
        data = None
    match data:
        case {
            "title": str(title),
            "lessons": list(names),
            "numbers": list(numbers),
            "has_course_file": bool(has_course_file),
            "files": dict(digests),
        } if names and all(isinstance(text, str) for text in names + numbers):
            return CourseManifest(title, names, numbers, has_course_file, digests)
    raise LecturelibError(f"{path} is damaged. Delete it, and run lecturelib start again.")
