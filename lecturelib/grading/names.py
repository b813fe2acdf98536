"""Normalize the names of students and files, so that they can be compared."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Also matches double extensions such as .ipynb.txt and .tar.gz.
EXTENSION_PATTERN = re.compile(r"(?:\.(?:ipynb|tar))?\.\w{1,5}$", re.IGNORECASE)
COPY_SUFFIX = re.compile(
    r"([-_ ]{0,3}(\(\d+\)|-\d|copy ?\d*|v\d+|final|new|old|draft|fixed)){1,8}$", re.IGNORECASE
)
ASSIGNMENT_WORDS = (
    "hw|homework|assignment|problem|set|pset|lab|exercises?|notebooks?|submission|solutions?|"
    "answers?|untitled|my|of|copy|final|new|old|draft|fixed|v"
)
BATCH_WORDS = (
    "late|(?:re)?submissions?|(?:re)?submitted|extensions?|week|batch|desktop|documents|"
    "downloads?|handed|uploads?"
)
NO_LETTER_BEFORE, NO_LETTER_AFTER = r"(?<![^\W\d_])", r"(?![^\W\d_])"


@lru_cache(maxsize=2**15)
def normalize_name(text: str) -> str:
    """Remove case, accents, spaces and punctuation. Vowel signs count as letters."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(character for character in text if unicodedata.category(character)[0] in "LMN")


def remove_extension(filename: str) -> str:
    return EXTENSION_PATTERN.sub("", filename)


def remove_copy_suffix(stem: str) -> str:
    """Map `ada`, `ada-Copy1` and `ada (2)` to `ada`."""
    return COPY_SUFFIX.sub("", stem)


def is_generic_filename(stem: str, notebooks: Sequence[str], is_directory: bool = False) -> bool:
    """Whether `stem` names no student, as `hw1` or `Copy of 01_linear_regression (2)` do not."""
    words = "|".join([*map(re.escape, notebooks), ASSIGNMENT_WORDS, *[BATCH_WORDS] * is_directory])
    remainder = re.sub(f"(?i){NO_LETTER_BEFORE}(?:{words}){NO_LETTER_AFTER}", "", stem)
    return remainder != stem and not re.search(r"[^\W\d_]|\d{5}", remainder)  # 5 digits: an id


def split_student_name(stem: str, notebooks: Sequence[str]) -> list[str]:
    """The normalized words of `stem`, without those such as `hw2` that describe the work."""
    words = "|".join([*map(re.escape, notebooks), ASSIGNMENT_WORDS, "late|resubmission"])
    pattern = rf"(?i){NO_LETTER_BEFORE}(?:{words})(?:[-_ ]?\d{{1,2}}(?!\d))?{NO_LETTER_AFTER}"
    parts = re.split(r"[-_ ,./()]+", re.sub(pattern, " ", stem))
    return [word for word in map(normalize_name, parts) if word]
