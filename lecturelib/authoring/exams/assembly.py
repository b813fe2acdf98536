"""Select an exam's problem generators, and generate each version's numbers."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from ...checking.verdict import format_count
from ...errors import LecturelibError
from ...problems import Problem, ProblemGenerator, list_generators, load_generators
from ...problems.derivations import DerivationAnswer
from ..tracebacks import format_error, locate_error

DEFAULT_QUESTION_COUNT = 10
MAX_QUESTION_COUNT = 50
MAX_VERSION_COUNT = 100
MAX_TITLE_LENGTH = 100
QUESTIONS_PER_DERIVATION = 5
MAX_DRAW_COUNT = 30  # for an instance that no earlier version has


@dataclass(frozen=True)
class ExamOptions:
    lessons: Sequence[str] | None = None  # None selects every lesson
    version_count: int = 2
    question_count: int | None = None
    problem_names: Sequence[str] | None = None  # replaces the random selection
    generator_path: Path | None = None
    title: str = "Exam"

    def __post_init__(self) -> None:
        _check_count("--versions", self.version_count, MAX_VERSION_COUNT)
        if self.question_count is not None:
            _check_count("--questions", self.question_count, MAX_QUESTION_COUNT)
        if self.lessons is not None and not self.lessons:
            raise LecturelibError("--lessons is empty; expected numbers such as 01,03.")
        if self.problem_names is not None:
            _check_count("The number of --problems", len(self.problem_names), MAX_QUESTION_COUNT)
            if self.lessons or self.question_count:
                raise LecturelibError("--problems cannot be used with --lessons or --questions.")
        if not (0 < len(self.title.strip()) <= MAX_TITLE_LENGTH and self.title.isprintable()):
            raise LecturelibError(
                f"--title must be one line of 1 to {MAX_TITLE_LENGTH} characters, "
                f"but it is {self.title[: 2 * MAX_TITLE_LENGTH]!r}."
            )


@dataclass(frozen=True)
class Exam:
    title: str
    seed: int
    versions: list[list[Problem]]  # Each has the same generators in the same order.

    def describe_contents(self) -> str:
        questions = format_count(len(self.versions[0]), "question")
        return f"{format_count(len(self.versions), 'version')} of {questions} (seed {self.seed})"

    def find_repeated_questions(self) -> list[int]:
        """The numbers of the questions that are identical in at least two versions."""
        return [
            number
            for number, problems in enumerate(zip(*self.versions), 1)
            if len({(problem.statement, problem.plot) for problem in problems}) < len(problems)
        ]


def assemble_exam(options: ExamOptions, seed: int) -> Exam:
    """A version does not depend on `version_count`, so more versions can be added later."""
    if seed < 0:
        raise LecturelibError(f"--seed must be 0 or more, but it is {seed}.")
    with _report_generator_errors(options.generator_path):
        private_generators = (
            load_generators(options.generator_path) if options.generator_path else []
        )
        if options.problem_names:
            generators = _find_generators(
                options.problem_names, [*private_generators, *list_generators()]
            )
        else:
            generators = _select_generators(
                options, private_generators, np.random.default_rng(seed)
            )
        streams = {entry.name: _generate_instances(entry, seed) for entry in generators}
        versions = [
            [next(streams[generator.name]) for generator in generators]
            for _ in range(options.version_count)
        ]
    return Exam(options.title.strip(), seed, versions)


def _check_count(name: str, count: int, maximum: int) -> None:
    if not 1 <= count <= maximum:
        raise LecturelibError(f"{name} must be from 1 to {maximum}, but it is {count}.")


def _find_generators(
    names: Sequence[str], available_generators: Sequence[ProblemGenerator]
) -> list[ProblemGenerator]:
    by_name = {generator.name: generator for generator in available_generators}
    for name in names:
        if name not in by_name:
            suggestion = "".join(f" Did you mean {m}?" for m in get_close_matches(name, by_name, 1))
            raise LecturelibError(
                f"--problems has the unknown name {name!r}.{suggestion} --list prints the names."
            )
    return [by_name[name] for name in names]


def _select_generators(
    options: ExamOptions, private_generators: list[ProblemGenerator], rng: np.random.Generator
) -> list[ProblemGenerator]:
    """Every private generator, and then bank problems spread evenly over lessons and topics."""
    _check_count(
        "The number of private generators", len(private_generators) or 1, MAX_QUESTION_COUNT
    )
    bank = list_generators(options.lessons)
    available_count = len(bank) + len(private_generators)
    default_count = max(
        DEFAULT_QUESTION_COUNT, len(private_generators) + len(set(options.lessons or ()))
    )
    count = options.question_count or min(default_count, available_count, MAX_QUESTION_COUNT)
    if not len(private_generators) <= count <= available_count:
        raise LecturelibError(
            f"--questions is {count}, but these lessons and generators allow "
            f"{max(len(private_generators), 1)} to {available_count}."
        )
    candidates = [bank[index] for index in rng.permutation(len(bank))]
    derivation_names = {
        entry.name for entry in bank if isinstance(entry.generate(0).answer, DerivationAnswer)
    }
    selected_generators: list[ProblemGenerator] = []
    usage = Counter[tuple[str, ...]]()
    for number in range(1, count - len(private_generators) + 1):
        needs_derivation = number % QUESTIONS_PER_DERIVATION == 0
        preferred_generators = [
            c for c in candidates if (c.name in derivation_names) == needs_derivation
        ]
        choice = min(
            preferred_generators or candidates,
            key=lambda c: (usage[c.lesson,], usage[c.lesson, c.topic]),
        )
        usage.update([(choice.lesson,), (choice.lesson, choice.topic)])
        candidates.remove(choice)
        selected_generators.append(choice)
    return sorted(
        [*selected_generators, *private_generators],
        key=lambda entry: (entry.lesson, entry.name in derivation_names),
    )


def _generate_instances(generator: ProblemGenerator, seed: int) -> Iterator[Problem]:
    """Yield instances whose statement, and then whose answer, has been used least often."""
    rng = np.random.default_rng([seed, zlib.crc32(generator.name.encode())])
    statement_counts, answer_counts = Counter[object](), Counter[str]()

    def count_uses(problem: Problem) -> tuple[int, int]:
        return statement_counts[problem.statement, problem.plot], answer_counts[problem.answer.text]

    while True:
        best_problem = generator.generate(int(rng.integers(2**63)))
        for _ in range(MAX_DRAW_COUNT):
            if count_uses(best_problem) == (0, 0):
                break
            best_problem = min(
                best_problem, generator.generate(int(rng.integers(2**63))), key=count_uses
            )
        statement_counts[best_problem.statement, best_problem.plot] += 1
        answer_counts[best_problem.answer.text] += 1
        yield best_problem


@contextmanager
def _report_generator_errors(path: Path | None) -> Iterator[None]:
    """Report an exception from the instructor's file with its line, and without a traceback."""
    try:
        yield
    except Exception as error:
        location = locate_error(error, lambda filename: filename == str(path))
        if not location and isinstance(error, SyntaxError) and path:  # A null byte has no line.
            location = str(path)
        if not location:
            raise
        raise LecturelibError(format_error(error, location)) from None
