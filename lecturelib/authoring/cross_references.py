"""Make a lesson's references to other lessons true for a course that omits or reorders some."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .course import FORMULA_SHEET_FILENAME, READING_ORDER
from .course_outline import Course, CourseLesson
from .markers import NOTEBOOK_LINK

OMITTED, POSTPONED = "not in this course", "later in this course"
ADJECTIVE_BY_STATUS = {OMITTED: "omitted", POSTPONED: "later"}
NUMBER_LIST = r"\d\d?\b(?:(?:,|\s+and|\s+to)\s+\d\d?\b)*"
# It includes the annotation of an earlier pass, because a fork's editions are already adapted.
REFERENCE_PATTERN = re.compile(
    r"(?P<code>(?s:```.*?```)|`[^`\n]*`)"
    r"|(?:(?P<article>[Tt])he (?:omitted|later) (?=notebook\s+\d+'s))?"
    rf"(?P<text>\[?\b[Nn]otebook(?:\s+(?P<number>\d\d?)\b|s\s+(?P<numbers>{NUMBER_LIST}))"
    r"(?:\]\([^)]*\))?)(?P<possessive>'s)?(?: \([^()]* in this course\))?"
)
# "The next notebook needs only the core" is true of any order.
NEXT_NOTEBOOK = re.compile(r"\b([Tt])he\s+next\s+notebook\b(?!\s+needs)")
PREREQUISITES = re.compile(r"(?s)\*\*You\s+need:\*\*(.*?)(?=\n\n|\Z)")
COURSE_MAP_ROWS = re.compile(r"(?m)(?:^\| \[\d+\. [^\]]*\]\(\w+\.ipynb\) \|.*\n)+")
COURSE_MAP_INTRODUCTION = re.compile(
    r"(?s)(\*\*Take them in the order of this table\*\*).*?(?=\n\n)"
)
NAVIGATION_RULE = "---\n\n"
FORMULA_SHEET_LINK = f"[The formula sheet]({FORMULA_SHEET_FILENAME}) has the key formulas to print."


def format_navigation(course: Course, lesson: CourseLesson) -> str:
    """Return the lesson's last cell, which links to its neighbors and to the formula sheet."""
    index = course.names.index(lesson.name)
    links = [
        f"{label}: {_format_link(course.lessons[neighbor])}"
        for label, neighbor in [("Previous", index - 1), ("Next", index + 1)]
        if 0 <= neighbor < len(course.lessons)
    ]
    return NAVIGATION_RULE + "\n".join(f"- {link}" for link in [*links, FORMULA_SHEET_LINK])


def is_navigation(markdown: str) -> bool:
    return markdown.startswith(NAVIGATION_RULE) and markdown.endswith(FORMULA_SHEET_LINK)


def adapt_references(markdown: str, course: Course, lesson: CourseLesson | None = None) -> str:
    """Unlink omitted lessons, and annotate the mentions of omitted and postponed ones.

    `lesson` is the lesson that contains `markdown`, if any does.
    """
    if course.is_standard:
        return markdown
    if lesson and not lesson.is_custom:
        markdown = _adapt_course_map(markdown, course, lesson)
        markdown = _replace_next_notebook(markdown, course, lesson)
    markdown = NOTEBOOK_LINK.sub(
        lambda link: link[0] if link[2] in course.names else link[1], markdown
    )
    return annotate_references(markdown, course.numbers, lesson.number if lesson else None)


def annotate_references(
    text: str, course_numbers: Sequence[int], lesson_number: int | None = None
) -> str:
    """Annotate the lessons that `course_numbers` omits, or moves after `lesson_number`."""
    return REFERENCE_PATTERN.sub(
        lambda match: _annotate_reference(match, course_numbers, lesson_number), text
    )


def describe_unmet_prerequisites(
    markdown: str, course: Course, lesson: CourseLesson
) -> Iterator[str]:
    """Compare the "You need:" paragraph of `markdown` with the lessons before `lesson`."""
    paragraph = "".join(PREREQUISITES.findall(markdown)[:1])
    numbers = {
        number
        for match in REFERENCE_PATTERN.finditer(paragraph)
        for number in _parse_numbers(match)
    }
    name_by_number = {other.number: other.name for other in course.lessons}
    linked_names = {link[2] for link in NOTEBOOK_LINK.finditer(paragraph)}
    labels = {name_by_number.get(number, f"{number:02}") for number in numbers} | {
        name for name in linked_names if name[:2] not in {f"{number:02}" for number in numbers}
    }
    if omitted := labels.difference(course.names):
        yield f"{lesson.name} needs {_join_words(sorted(omitted))}, which the course omits."
    if later := labels.intersection(course.names[course.names.index(lesson.name) + 1 :]):
        yield f"{lesson.name} needs {_join_words(sorted(later))}, which the course puts after it."


def _format_link(lesson: CourseLesson) -> str:
    text = lesson.title.translate(str.maketrans("[]", "()"))  # NOTEBOOK_LINK allows no brackets.
    return f"[{text}]({lesson.name}.ipynb)"


def _adapt_course_map(markdown: str, course: Course, lesson: CourseLesson) -> str:
    """Give the table of lessons one row for each other lesson of `course`, in its order."""
    if not (
        COURSE_MAP_INTRODUCTION.search(markdown) and (rows := COURSE_MAP_ROWS.search(markdown))
    ):
        return markdown
    row_by_name = {
        link[2]: row for row in rows[0].splitlines() if (link := NOTEBOOK_LINK.search(row))
    }
    table = "".join(
        row_by_name.get(other.name, f"| {_format_link(other).replace('|', '&#124;')} | | |") + "\n"
        for other in course.lessons
        if other.name != lesson.name
    )
    return COURSE_MAP_INTRODUCTION.sub(r"\1.", markdown.replace(rows[0], table))


def _replace_next_notebook(markdown: str, course: Course, lesson: CourseLesson) -> str:
    """Replace "the next notebook" by its number, if another lesson follows in `course`."""
    expected = dict(zip(READING_ORDER, READING_ORDER[1:])).get(lesson.number or 0)
    following = course.lessons[course.names.index(lesson.name) + 1 :][:1]
    if lesson.number is None or expected in [None, *(other.number for other in following)]:
        return markdown
    return NEXT_NOTEBOOK.sub(
        lambda match: f"{'N' if match[1] == 'T' else 'n'}otebook {expected}", markdown
    )


def _annotate_reference(
    match: re.Match[str], course_numbers: Sequence[int], lesson_number: int | None
) -> str:
    numbers = _parse_numbers(match)
    status_by_number = {
        number: _get_status(number, course_numbers, lesson_number) for number in numbers
    }
    numbers_by_status = {
        status: selected
        for status in (OMITTED, POSTPONED)
        if (selected := [str(number) for number in numbers if status_by_number[number] == status])
    }
    if not numbers_by_status:
        return match[0]
    text, first_status = match["text"], next(iter(numbers_by_status))
    if match["possessive"]:
        article = "The" if match["article"] == "T" or "Notebook" in text else "the"
        return f"{article} {ADJECTIVE_BY_STATUS[first_status]} {text.replace('N', 'n', 1)}'s"
    if len(numbers_by_status[first_status]) == len(numbers):
        return f"{text} ({first_status})"
    clauses = (
        f"{_join_words(selected)} {'are' if len(selected) > 1 else 'is'} {status}"
        for status, selected in numbers_by_status.items()
    )
    return f"{text} ({'; '.join(clauses)})"


def _parse_numbers(reference: re.Match[str]) -> list[int]:
    """For example, "notebooks 1 to 3 and 6" gives [1, 2, 3, 6]."""
    text = reference["number"] or reference["numbers"] or ""
    return [
        number
        for first, last in re.findall(r"(\d+)(?:\s+to\s+(\d+))?", text)
        for number in range(int(first), int(last or first) + 1)
        if number in READING_ORDER
    ]


def _get_status(number: int, course_numbers: Sequence[int], lesson_number: int | None) -> str:
    """A lesson is postponed if the prose expects it before `lesson_number`, but it comes after."""
    if number not in course_numbers:
        return OMITTED
    if lesson_number not in READING_ORDER:
        return ""
    is_postponed = _precedes(number, lesson_number, READING_ORDER) and _precedes(
        lesson_number, number, course_numbers
    )
    return POSTPONED if is_postponed else ""


def _precedes(first: int | None, second: int | None, order: Sequence[int]) -> bool:
    return order.index(first) < order.index(second)


def _join_words(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
