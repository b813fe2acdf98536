"""The class's results on one notebook, for the class report."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from ..scoring.snapshot import SubmissionGrade
from ..storage.results import BLANK_GROUP, AnswerDetails

BIN_COUNT = 10
MAX_GROUP_COUNT = 40
MAX_SAMPLE_LENGTH = 2000


@dataclass
class WrongAnswerGroup:
    """Wrong answers that have equal outputs, with one of them as a sample."""

    exercise: str
    mistake: str
    sample: AnswerDetails
    count: int = 0


@dataclass
class ClassStatistics:
    scores: list[float] = field(default_factory=list)
    histogram: list[int] = field(default_factory=lambda: [0] * BIN_COUNT)
    max_score: float = 0
    status_counts: dict[str, Counter[str]] = field(default_factory=dict)
    groups: dict[tuple[str, str], WrongAnswerGroup] = field(default_factory=dict)

    def add_grade(self, grade: SubmissionGrade, details: dict[str, AnswerDetails]) -> None:
        self.scores.append(grade.score or 0)
        self.max_score = max(self.max_score, grade.max_score or 0)
        fraction = round((grade.score or 0) / (grade.max_score or 1), 6)
        self.histogram[min(int(BIN_COUNT * fraction), BIN_COUNT - 1)] += 1
        for item in grade.items:
            answer = item.answer
            if answer.is_written or item.status == "dropped":
                continue
            has_full_points = item.status == "overridden" and item.points == item.max_points
            # An override that is held may be on an earlier answer, so the verdict counts.
            status = answer.status if item.status == "held" else item.status
            status = "passed" if has_full_points else status
            self.status_counts.setdefault(item.name, Counter())[status] += 1
            if status != "passed" and answer.group not in ("", BLANK_GROUP):
                text, message = details[item.name][:2]
                sample = AnswerDetails(text[:MAX_SAMPLE_LENGTH], message)
                group = WrongAnswerGroup(item.name, answer.mistake, sample)
                self.groups.setdefault((item.name, answer.group), group).count += 1

    @property
    def median_score(self) -> float:
        return median(self.scores)

    @property
    def largest_groups(self) -> list[WrongAnswerGroup]:
        return sorted(self.groups.values(), key=lambda group: -group.count)[:MAX_GROUP_COUNT]

    @property
    def exercises_by_pass_rate(self) -> list[tuple[str, Counter[str]]]:
        return sorted(self.status_counts.items(), key=lambda e: e[1]["passed"] / e[1].total())
