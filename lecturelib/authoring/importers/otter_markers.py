"""Translate the comments with which otter-grader marks the lines of a cell."""

import re
from dataclasses import dataclass

from ...errors import LecturelibError
from .conversion import format_solution, get_indentation

INLINE_MARKER = re.compile(r"\s*# ?(SOLUTION NO PROMPT|SOLUTION|SEED)\b.*")
BLOCK_START = re.compile(r"\s*# BEGIN SOLUTION( NO PROMPT)?|.*# BEGIN (PROMPT)\s*$")
ASSIGNMENT_TARGETS = re.compile(r"\s*[\w.]+(?:\[.*?\])*(?:\s*,\s*[\w.]+(?:\[.*?\])*)*\s*=(?!=)")
GRADER_SETUP = re.compile(r"^(?:import otter|grader = otter\.Notebook\(.*\))[ \t]*$", re.MULTILINE)
GRADER_CALL = re.compile(r"^grader\.\w+\(.*\)[ \t]*$", re.MULTILINE)
IGNORED_LINES = re.compile(
    r"^[ \t]*(?i:#\s*BEGIN\s*IGNORE)(?s:.*?)# END IGNORE[ \t]*$\n?|^.*# IGNORE[ \t]*$\n?",
    re.MULTILINE,
)


@dataclass
class _Block:
    solution: list[str]
    starter: list[str]


def convert_solution_markers(code: str) -> str:
    """Students get the same starter code as from otter, such as `x = ...`."""
    parts: list[str | _Block] = []
    lines = iter(code.split("\n"))
    for line in lines:
        if start := BLOCK_START.match(line):
            body, terminator = [], f"# END {start[2] or 'SOLUTION'}"
            for body_line in lines:
                if body_line.rstrip().endswith(terminator):
                    break
                body.append(INLINE_MARKER.sub("", body_line))
            else:
                raise LecturelibError(f"{line.strip()!r} has no matching {terminator!r}.")
            starter = [] if start[1] else [f"{get_indentation(line)}..."]
            block = _Block([], body) if start[2] else _Block(body, starter)
        elif marker := INLINE_MARKER.search(line):
            targets = ASSIGNMENT_TARGETS.match(line)
            placeholder = f"{targets[0]} ..." if targets else f"{get_indentation(line)}..."
            block = _Block(
                [line[: marker.start()]], [placeholder] if marker[1] == "SOLUTION" else []
            )
        else:
            parts.append(line)
            continue
        if parts and isinstance(previous_block := parts[-1], _Block):
            previous_block.solution += block.solution
            previous_block.starter += block.starter
        else:
            parts.append(block)
    return "\n".join(part if isinstance(part, str) else _format_block(part) for part in parts)


def _format_block(block: _Block) -> str:
    indents = [get_indentation(line) for line in block.solution + block.starter if line.strip()]
    return format_solution(block.solution, block.starter, min(indents, key=len, default=""))
