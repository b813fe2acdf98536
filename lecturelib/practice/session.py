"""Select problems, record results and compute mastery, for every user interface."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ..checking.verdict import Verdict
from ..errors import LecturelibError
from ..problems import Problem, ProblemGenerator, list_generators
from .history import PracticeHistory, PracticeResult

SMOOTHING_FACTOR = 0.5  # the weight of the latest result in a generator's mastery
HALF_LIFE_SECONDS = 7 * 24 * 3600  # of a result's recency
BASE_WEIGHT = 0.25
UNSEEN_WEIGHT = 3.0
MAX_ERROR_WEIGHT = 5.0
MAX_AGE_WEIGHT = 2.5
SEED_COUNT = 2**31


@dataclass
class GeneratorStatistics:
    mastery: float = 0.0  # an exponential moving average of the results, from 0 to 1
    is_last_correct: bool = False
    last_timestamp: float | None = None

    def add_result(self, result: PracticeResult) -> None:
        self.mastery += SMOOTHING_FACTOR * (result.is_correct - self.mastery)
        self.is_last_correct, self.last_timestamp = result.is_correct, result.timestamp

    def compute_weight(self, now: float) -> float:
        """Return the generator's relative probability of being selected at the time `now`."""
        if self.last_timestamp is None:
            return UNSEEN_WEIGHT
        recency = float(0.5 ** (max(now - self.last_timestamp, 0) / HALF_LIFE_SECONDS))
        error = (1 - self.mastery) ** 2 if self.is_last_correct else 1
        return BASE_WEIGHT + MAX_ERROR_WEIGHT * error + MAX_AGE_WEIGHT * (1 - recency)


@dataclass(frozen=True)
class TopicMastery:
    topic: str
    mastery: float | None  # from 0 to 1; None if no problem of the topic has a result


class PracticeSession:
    """A sequence of problems from `lessons`, of which `problem` is the current one.

    An empty `lessons` selects the lessons that `find_started_lessons` returns or that have results
    in `history`. With a `seed`, the sequence depends only on `seed` and `lessons`.
    `course_lessons` limits the default selection and `available_lessons`; None allows all.
    """

    def __init__(
        self,
        history: PracticeHistory,
        lessons: Sequence[str | int] = (),
        find_started_lessons: Callable[[], Collection[str]] = frozenset,
        seed: int | None = None,
        course_lessons: Collection[str] | None = None,
    ) -> None:
        if seed is not None and seed < 0:
            raise LecturelibError(f"seed must be 0 or more, but it is {seed}.")
        self.history, self._find_started_lessons = history, find_started_lessons
        self._rng, self._is_adaptive = np.random.default_rng(seed), seed is None
        self.result_count = self.correct_count = 0  # in this session
        self._last_name = ""
        self._course_generators = [
            generator
            for generator in list_generators()
            if course_lessons is None or generator.lesson in course_lessons
        ]
        self.select_lessons(lessons)

    @property
    def lessons(self) -> list[str]:
        return sorted({generator.lesson for generator in self.generators})

    @property
    def available_lessons(self) -> list[str]:
        return sorted({entry.lesson for entry in [*self._course_generators, *self.generators]})

    def select_lessons(self, lessons: Sequence[str | int]) -> None:
        self.generators = list_generators(lessons) if lessons else self._list_default_generators()
        self.is_default_selection = not lessons
        self.load_next_problem()

    def load_next_problem(self) -> None:
        """Replace `problem`, by one of another generator if there is more than one."""
        other_generators = [
            generator for generator in self.generators if generator.name != self._last_name
        ]
        candidates, now = other_generators or self.generators, time.time()
        statistics = self._compute_statistics(self.history.load_results() * self._is_adaptive)
        weights = np.array([statistics[entry.name].compute_weight(now) for entry in candidates])
        generator = candidates[self._rng.choice(len(candidates), p=weights / weights.sum())]
        self.problem: Problem = generator.generate(int(self._rng.integers(SEED_COUNT)))
        self._last_name, self._has_result = generator.name, False

    def check_answer(self, typed_answer: str | Sequence[str]) -> Verdict:
        """Judge `typed_answer`. Only a problem's first parsable answer is recorded."""
        verdict = self.problem.check_answer(typed_answer)
        if verdict.status in ("passed", "failed"):
            self._record_result(verdict.status == "passed")
        return verdict

    def reveal_solution(self) -> str:
        """Return the solution as Markdown. An unanswered problem is recorded as incorrect."""
        self._record_result(False)
        return self.problem.solution

    def compute_mastery(self) -> list[TopicMastery]:
        """Return each topic's mean mastery over its generators, in lesson order."""
        statistics = self._compute_statistics(self.history.load_results())
        entries_by_topic = defaultdict[str, list[GeneratorStatistics]](list)
        for generator in self.generators:
            entries_by_topic[generator.topic].append(statistics[generator.name])
        return [
            TopicMastery(
                topic,
                fmean(entry.mastery for entry in entries)
                if any(entry.last_timestamp is not None for entry in entries)
                else None,
            )
            for topic, entries in entries_by_topic.items()
        ]

    def _record_result(self, is_correct: bool) -> None:
        if not self._has_result:
            self.history.append_result(
                PracticeResult(self.problem.name, round(time.time()), is_correct)
            )
            self._has_result = True
            self.result_count += 1
            self.correct_count += is_correct

    def _list_default_generators(self) -> list[ProblemGenerator]:
        if not (generators := self._course_generators):
            raise LecturelibError("No lesson of this course has practice problems.")
        if not self._is_adaptive:
            return generators
        names = {result.problem for result in self.history.load_results()}
        lessons = {generator.lesson for generator in generators if generator.name in names}
        lessons.update(self._find_started_lessons())
        started_generators = [generator for generator in generators if generator.lesson in lessons]
        return started_generators or list_generators([generators[0].lesson])

    @staticmethod
    def _compute_statistics(results: list[PracticeResult]) -> dict[str, GeneratorStatistics]:
        statistics = defaultdict[str, GeneratorStatistics](GeneratorStatistics)
        for result in results:
            statistics[result.problem].add_result(result)
        return statistics


def describe_lessons(lessons: Sequence[str]) -> str:
    return f"lesson{'s' * (len(lessons) > 1)} {', '.join(lessons)}"
