"""The checks that an assignment's handout embeds: sample inputs and outputs, and no solution."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import LecturelibError
from .items import ITEM_TYPES, Item
from .items.base import Json
from .legacy_handout import SUFFIX as SUFFIX
from .legacy_handout import migrate_format_1
from .lesson import Lesson

CourseItemPicker = Callable[[str, float], Item]  # (name, points) -> a copy of a course item

FORMAT_VERSION = 2
MAX_DECOMPRESSED_BYTES = 50 * 2**20
LOAD_CALL = re.compile(r"""^load_checks\(["']([\w-]+)["'](?:, "([\w+/=]*)")?\)""", re.MULTILINE)
DECODING_ERRORS = (ValueError, KeyError, TypeError, RecursionError, zlib.error)


def pack_checks(lesson: Lesson, file_names: Sequence[str] = ()) -> str:
    """Serialize `lesson` as the second argument of the notebook's `load_checks` call."""
    items = [item.to_handout() for item in lesson.items.values()]
    data = {"format": FORMAT_VERSION, "name": lesson.name, "items": items}
    data |= {"follow_through": True} if lesson.options.gives_follow_through else {}
    text = json.dumps(data | ({"files": list(file_names)} if file_names else {}))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack_checks(text: str, pick_course_item: CourseItemPicker) -> Lesson:
    with _report_corruption("The long line that starts with load_checks"):
        return _deserialize_lesson(_decompress_json(text), pick_course_item)


def load_checks_file(path: Path, pick_course_item: CourseItemPicker) -> Lesson:
    """Read the checks file of a format-1 handout."""
    if not path.is_file():
        raise LecturelibError(f"{path.name} is missing. Keep it in the notebook's directory.")
    with _report_corruption(path.name):
        return _deserialize_lesson(migrate_format_1(path.read_bytes()), pick_course_item)


def read_item_names(text: str) -> set[str]:
    """The names of the items in packed checks; empty if `text` is empty or corrupt."""
    try:
        return {str(item["name"]) for item in _decompress_json(text)["items"]}
    except DECODING_ERRORS:
        return set()


def read_file_names(text: str) -> list[str]:
    """The support files that packed checks list; empty if `text` is empty or corrupt."""
    try:
        return list(map(str, _decompress_json(text)["files"]))
    except DECODING_ERRORS:
        return []


def _decompress_json(text: str) -> Json:
    content = zlib.decompressobj().decompress(base64.b64decode(text), MAX_DECOMPRESSED_BYTES)
    data: Json = json.loads(content)
    return data


def _deserialize_lesson(data: Json, pick_course_item: CourseItemPicker) -> Lesson:
    if data["format"] != FORMAT_VERSION:
        raise ValueError(f"format is {data['format']!r}; expected {FORMAT_VERSION}")
    lesson = Lesson(data["name"], files=list(map(str, data.get("files", []))))
    lesson.options.follow_through = bool(data.get("follow_through"))
    for item in data["items"]:
        if item["kind"] == "course":
            lesson.add(pick_course_item(item["name"], item["points"]))
        else:
            lesson.add(ITEM_TYPES[item["kind"]].from_handout(item))
    return lesson


@contextmanager
def _report_corruption(origin: str) -> Iterator[None]:
    try:
        yield
    except DECODING_ERRORS:
        raise LecturelibError(
            f"{origin} is damaged, or needs a newer lecturelib. Copy it from the handout again."
        ) from None
