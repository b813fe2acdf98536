"""The page of a term's results by topic, and of the students who are falling behind."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from .templating import write_page
from .term import Term, TermRow
from .weighting import compute_fraction

LOW_PERCENT = 60
DECLINE_PERCENT = 25  # percentage points below the mean of the student's earlier assignments
MAX_WEAK_TOPIC_COUNT = 3
PAGE_MARKER = b'<p id="term-summary">'  # identifies a page that may be overwritten


@dataclass(frozen=True)
class TopicResult:
    name: str
    student_count: int
    mean_percent: float
    low_names: list[str]  # of the students below LOW_PERCENT


@dataclass(frozen=True)
class AtRiskStudent:
    row: TermRow
    percent: float  # over the grades that are known
    reasons: list[str]
    weak_topics: list[tuple[str, float]]


def write_term_page(path: Path, term: Term) -> None:
    at_risk_students = [
        at_risk_student for row in term.rows if (at_risk_student := _assess_risk(row))
    ]
    write_page(
        path,
        "term.html",
        term=term,
        topics=sorted(_summarize_topics(term), key=lambda topic: topic.mean_percent),
        concerns=sorted(at_risk_students, key=lambda at_risk_student: at_risk_student.percent),
        low_percent=LOW_PERCENT,
        decline_percent=DECLINE_PERCENT,
    )


def _summarize_topics(term: Term) -> Iterator[TopicResult]:
    percents: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for row in term.rows:
        for topic, percent in row.topic_percents.items():
            percents[topic].append((row.name, percent))
    for topic, pairs in percents.items():
        low_names = [name for name, percent in pairs if percent < LOW_PERCENT]
        yield TopicResult(topic, len(pairs), fmean(percent for _, percent in pairs), low_names)


def _assess_risk(row: TermRow) -> AtRiskStudent | None:
    """A held, pending or excused grade is never counted against a student."""
    if (percent := row.known_percent) is None:
        return None
    *earlier_scores, latest_score = row.scores
    reasons = [f"below {LOW_PERCENT}% so far"] if percent < LOW_PERCENT else []
    earlier_fraction = compute_fraction(earlier_scores) or 0
    if latest_score.title in row.missing_titles:
        reasons.append(f"did not submit {latest_score.title}")
    elif round(100 * (earlier_fraction - latest_score.fraction), 6) >= DECLINE_PERCENT:
        reasons.append(
            f"fell from {earlier_fraction:.0%} to {latest_score.fraction:.0%} in "
            f"{latest_score.title}"
        )
    if len(row.missing_titles) > 1:
        reasons.append(f"{len(row.missing_titles)} assignments are missing")
    topics = sorted(row.topic_percents.items(), key=lambda pair: pair[1])
    weak_topics = [pair for pair in topics if pair[1] < LOW_PERCENT][:MAX_WEAK_TOPIC_COUNT]
    return AtRiskStudent(row, percent, reasons, weak_topics) if reasons else None
