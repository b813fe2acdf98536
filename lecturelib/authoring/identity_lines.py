"""Recognize the lines of a notebook that identify its author."""

import re

MAX_VALUE_WORD_COUNT = 12  # after a label; a longer line is a sentence
MAX_NAME_WORD_COUNT = 8
MARKUP_PATTERN = re.compile(r"</?\w+[^<>]{0,100}>|[*_`#>|]|^\s*[-+] ")
LABEL_PATTERN = re.compile(
    r"(?:(?:student|your|my|full|first|last|family|given|group|team|partner)(?:'?s)? )*"
    r"(?:(?:sur|user)?name|student|(?:net|utor|matriculation)? ?id|(?:matriculation )?number|no\.?"
    r"|e-?mail|author|collaborator|partner|member|group|team|section|course|date)(?:s|\(s\))?"
    r"(?: ?(?:and|&|/) ?[\w ]{1,20})? ?(?:[:：=]|[-–] )"
    r"|(?:submitted |written )?by\b:?|my name is\b",
    re.IGNORECASE,
)
NAME_PARTICLES = {"al", "and", "bin", "da", "de", "del", "der", "di", "la", "van", "von"}


def is_identity_line(line: str, is_in_header: bool) -> bool:
    """In a notebook's header, a label (`Name:`) or a bare name suffices. Elsewhere both are needed.

    The header is everything above the first supplied code cell or question.
    """
    text = MARKUP_PATTERN.sub(" ", line).strip()
    label = LABEL_PATTERN.match(text)
    value = text[label.end() :] if label else text
    if label and is_in_header and label[0].lower() != "by":
        return len(value.split()) <= MAX_VALUE_WORD_COUNT
    return bool(label or is_in_header) and _is_name_or_id(value)


def _is_name_or_id(text: str) -> bool:
    """True for capitalized names, student numbers and email addresses, alone or together."""
    words = [word for word in re.split(r"[\s,()/–&-]+", text) if word not in ("", *NAME_PARTICLES)]
    ids = [word for word in words if re.fullmatch(r"[A-Za-z]*\d{5,}|[^@]+@[^@]+\.\w+", word)]
    names = [word for word in words if re.fullmatch(r"[\w'’]+|\w\.", word) and word[0].isupper()]
    is_complete = len({*ids, *names}) == len(set(words)) <= MAX_NAME_WORD_COUNT
    return is_complete and (bool(ids) or len(names) >= 2)
