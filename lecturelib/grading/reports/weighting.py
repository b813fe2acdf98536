"""Combine one student's assignments, with weights and without the lowest."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class WeightedScore:
    title: str
    fraction: float  # of the assignment's maximum
    weight: float
    is_droppable: bool = True

    @property
    def points(self) -> float:
        return self.fraction * self.weight


def compute_fraction(scores: Sequence[WeightedScore]) -> float | None:
    """Return the weighted mean, or None if nothing has any weight."""
    total_weight = sum(score.weight for score in scores)
    return sum(score.points for score in scores) / total_weight if total_weight else None


def drop_lowest(scores: Sequence[WeightedScore], drop_count: int) -> list[WeightedScore]:
    """Return `scores` without the `drop_count` whose removal gives the highest weighted mean.

    With unequal weights these need not be the lowest fractions. At least one score is kept.
    """
    weighted_scores = [score for score in scores if score.weight]
    droppable_scores = [score for score in weighted_scores if score.is_droppable]
    drop_count = min(drop_count, len(droppable_scores), len(weighted_scores) - 1)
    if drop_count <= 0:
        return list(scores)
    # Dinkelbach's iteration: drop the scores that pull the current mean down most, and repeat.
    best_scores, best_mean, mean = list(scores), -1.0, compute_fraction(scores) or 0
    while True:
        dropped_scores = sorted(droppable_scores, key=lambda s: s.points - mean * s.weight)[
            :drop_count
        ]
        kept_scores = [score for score in scores if score not in dropped_scores]
        if (mean := compute_fraction(kept_scores) or 0) <= best_mean:
            return best_scores
        best_scores, best_mean = kept_scores, mean
