"""Problems that show a short NumPy function in which one line has a bug."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from numpy.random import Generator

from .answers import ChoiceAnswer, WrongAnswer
from .problem import Problem
from .sampling import draw_choice


@dataclass(frozen=True)
class CodeLine:
    purpose: str  # completes the sentence "Line 2 correctly ..."
    correct_variants: Sequence[str]  # the solution shows the first
    bugs: Mapping[str, str]  # a sentence that explains each incorrect variant


def create_bug_problem(
    rng: Generator, specification: str, signature: str, lines: Sequence[CodeLine], result: str
) -> Problem:
    """`specification` defines each variable, so that only one line can be blamed."""
    bugs = [(index, code) for index, line in enumerate(lines) for code in line.bugs]
    bug_index, bug = draw_choice(rng, bugs)
    body = [draw_choice(rng, line.correct_variants) for line in lines]
    correction, body[bug_index] = lines[bug_index].correct_variants[0], bug
    numbered_lines = [f"    {code}  # line {index + 1}" for index, code in enumerate(body)]
    listing = "\n".join(
        ["```python", f"def {signature}:", *numbered_lines, f"    return {result}", "```"]
    )
    options = [f"Line {index + 1}" for index in range(len(lines))]
    mistakes = [
        WrongAnswer(f"blamed_line_{index + 1}", option, f"{option} correctly {line.purpose}.")
        for index, (option, line) in enumerate(zip(options, lines))
        if index != bug_index
    ]
    return Problem(
        f"{specification}\n\n{listing}\n\nExactly one numbered line has a bug. Which one?",
        f"{options[bug_index]} has the bug. {lines[bug_index].bugs[bug]} A correct line is"
        f"\n\n```python\n{correction}\n```",
        ChoiceAnswer(options[bug_index], mistakes, options),
        work_line_count=2,
    )
