"""Register problem generators, list them, and generate a problem from a seed."""

import pkgutil
import re
import runpy
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from ..errors import LecturelibError
from .problem import Problem

MAX_DRAW_COUNT = 1000
BANK_MODULE_NAME = re.compile(r"nb\d\d_.*|derivations.*")

type GeneratorFunction = Callable[[np.random.Generator], Problem]

_generators: dict[str, "ProblemGenerator"] = {}


class _RejectedDrawError(Exception):
    """The drawn values do not make a good problem."""


def redraw_unless(condition: object) -> None:
    """In a generator, discard the values drawn so far and start again if `condition` is false."""
    if not condition:
        raise _RejectedDrawError


@dataclass(frozen=True)
class ProblemGenerator:
    name: str  # stored in practice histories and exam keys, so it must not change
    lesson: str  # two digits
    topic: str
    function: GeneratorFunction

    def generate(self, seed: int) -> Problem:
        """Return the instance for `seed`, in which no known mistake gives the answer."""
        if seed < 0:
            raise LecturelibError(f"seed must be 0 or more, but it is {seed}.")
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), seed])
        for _ in range(MAX_DRAW_COUNT):
            try:
                with np.errstate(all="ignore"):  # A known mistake may divide by zero.
                    problem = self.function(rng)
            except _RejectedDrawError:
                continue
            if not isinstance(problem, Problem):
                raise LecturelibError(f"{self.name} must return a Problem, not {problem!r}.")
            if not problem.answer.is_ambiguous:
                return replace(
                    problem,
                    answer=problem.answer.shuffle_options(rng),
                    name=self.name,
                    lesson=self.lesson,
                    topic=self.topic,
                    seed=seed,
                )
        raise LecturelibError(
            f"All {MAX_DRAW_COUNT} draws of {self.name} were rejected, either by redraw_unless "
            "or because a known mistake gives the correct answer."
        )


def register_generator(
    name: str, *, lesson: str | int, topic: str
) -> Callable[[GeneratorFunction], GeneratorFunction]:
    """Decorate a function that draws every random value from its argument `rng`."""

    def register_function(function: GeneratorFunction) -> GeneratorFunction:
        if name in _generators:
            raise LecturelibError(f"A problem generator named {name!r} already exists.")
        _generators[name] = ProblemGenerator(name, _normalize_lesson(lesson), topic, function)
        return function

    return register_function


def list_generators(lessons: Iterable[str | int] | None = None) -> list[ProblemGenerator]:
    """Return the generators of `lessons` (by default all), sorted by lesson and name."""
    _import_bank()
    generators = sorted(_generators.values(), key=lambda entry: (entry.lesson, entry.name))
    if lessons is None:
        return generators
    selected_lessons = set(map(_normalize_lesson, lessons))
    available_lessons = {generator.lesson for generator in generators}
    if missing_lessons := sorted(selected_lessons - available_lessons):
        raise LecturelibError(
            f"Lesson {missing_lessons[0]} has no problems. These do: "
            f"{', '.join(sorted(available_lessons))}."
        )
    return [generator for generator in generators if generator.lesson in selected_lessons]


def generate_problem(name: str, seed: int) -> Problem:
    _import_bank()
    if name not in _generators:
        raise LecturelibError(f"There is no problem generator named {name!r}.")
    return _generators[name].generate(seed)


def load_generators(path: str | Path) -> list[ProblemGenerator]:
    """Run the Python file at `path` and return its generators. They do not join the bank."""
    if not Path(path).is_file():
        raise LecturelibError(f"The generator file {path} does not exist.")
    _import_bank()
    bank_names = set(_generators)
    try:
        runpy.run_path(str(path))
    finally:
        loaded_generators = [
            _generators.pop(name) for name in list(_generators) if name not in bank_names
        ]
    if not loaded_generators:
        raise LecturelibError(f"{path} has no function decorated with register_generator.")
    return loaded_generators


def _normalize_lesson(lesson: str | int) -> str:
    """3, "3" and "03_regularization" all become "03"."""
    if not (match := re.fullmatch(r"([0-9]{1,2})(?:_.*)?", str(lesson).strip())):
        raise LecturelibError(f"lesson must be a number such as 03, but it is {lesson!r}.")
    return match[1].zfill(2)


@cache
def _import_bank() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if BANK_MODULE_NAME.fullmatch(module.name):
            import_module(f"{__package__}.{module.name}")
