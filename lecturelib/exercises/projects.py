"""A project's open-ended exercise: a function is trained on known rows and scored on held-out rows.

Answers receive only serializable data, so a table is a dict of columns. A numeric column is an
array with NaN for a missing value, and a text column is a list with None.
"""

import csv
import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Array
from ..checking import Case, Exercise
from ..checking.verdict import Shortfall

Columns = dict[str, Any]

HELD_OUT_DIRECTORY = Path(__file__).parent / "held_out"
MISSING_MARKERS = ("", "NA")
MEDALS = ("bronze", "silver", "gold")


@dataclass
class Project:
    file: Path  # The student's file. HELD_OUT_DIRECTORY has a file with the same name.
    target: str
    leaks: tuple[str, ...]
    key_columns: tuple[str, ...]  # The columns that form a row's unique key.
    is_usable: Callable[[dict[str, str]], bool]
    known_rows: slice  # Sampling the usable rows keeps the check fast.
    new_rows: slice
    metric_name: str
    compute_score: Callable[[Array, Array], float]
    thresholds: tuple[float, float, float]  # The thresholds for bronze, silver and gold.
    baseline: Callable[[Array], Any]  # Computes a constant prediction from the known targets.

    @cached_property
    def known(self) -> Columns:
        return _read_columns(self.file, self.is_usable, self.known_rows)

    @cached_property
    def held_out(self) -> Columns:
        return _read_columns(HELD_OUT_DIRECTORY / self.file.name, self.is_usable, self.new_rows)

    def generate_cases(self, rng: Generator) -> Iterator[Case]:
        """Yield the same rows in a new order, so the grader reproduces the notebook's score."""
        order = rng.permutation(len(self.held_out[self.target]))
        new_table = {
            name: column[order] if isinstance(column, np.ndarray) else [column[i] for i in order]
            for name, column in self.held_out.items()
            if name not in (self.target, *self.leaks)
        }
        yield Case(self.known, new_table, allow_mutation=True)

    def get_targets(self, new_table: Columns) -> Array:
        return np.array([self._targets_by_key[row] for row in self._get_row_keys(new_table)])

    def get_medal(self, score: float) -> str | None:
        direction = np.sign(self.thresholds[-1] - self.thresholds[0])
        pairs = zip(MEDALS, self.thresholds)
        earned_medals = [
            medal for medal, threshold in pairs if direction * (score - threshold) >= 0
        ]
        return earned_medals[-1] if earned_medals else None

    def configure_exercise(self, exercise: Exercise) -> None:
        """Register the cases, the verifier, and the mistakes that all projects share."""
        exercise.cases(self.generate_cases)
        exercise.verify(self._verify_output)
        exercise.summary(self._format_report)
        for leak in self.leaks:
            exercise.mistake(
                f"uses_{leak}",
                f"`new` has no `{leak}`, because it leaks the target. Leave it out.",
                lambda known, new, leak=leak: new[leak],
            )
        exercise.mistake(
            "known_rows",
            "That is one prediction for each row of `known`. Predict the rows of `new`.",
            lambda known, new: known[self.target],
        )
        exercise.mistake(
            "drops_rows",
            "There are fewer predictions than rows in `new`. You may drop rows from `known`, but "
            "every new row needs a prediction, even if it has missing values.",
            lambda known, new: self._predict_baseline(new)[1:],
        )
        exercise.mistake(
            "one_guess",
            "Every row gets the same prediction, so this can do no better than a baseline.",
            lambda known, new: self._predict_baseline(new),
        )

    def _verify_output(self, output: Any, training_table: Columns, new: Columns) -> str | None:
        y, t = np.asarray(output), self.get_targets(new)
        if y.shape == (len(training_table[self.target]),):
            return "known_rows"
        if y.ndim == 1 and 0 < len(y) < len(t):
            return "drops_rows"
        if y.shape != t.shape:
            return f"Return one prediction for each row of `new`: shape {t.shape}, not {y.shape}."
        if t.dtype == float and not np.isfinite(y).all():
            return "Some predictions are NaN or infinite. Impute the missing values in `new` too."
        if t.dtype != float and (unknown_labels := {*map(str, y)} - {*t}):
            return (
                f"Return values of `{self.target}`, such as {str(t[0])!r}, not "
                f"{min(unknown_labels)!r}."
            )
        if (y == y[0]).all():
            return "one_guess"
        return (
            None
            if self.get_medal(self.compute_score(y, t))
            else Shortfall(self._format_report(output, training_table, new))
        )

    def _format_report(self, output: Any, training_table: Columns, new: Columns) -> str:
        t = self.get_targets(new)
        score = self.compute_score(np.asarray(output), t)
        medal = self.get_medal(score) or f"short of bronze, which is {self.thresholds[0]:g}"
        return (
            f"{self.metric_name} {score:#.3g} on {len(t):,} unseen rows (baseline "
            f"{self.compute_score(self._predict_baseline(new), t):#.3g}): {medal}."
        )

    def _predict_baseline(self, new_table: Columns) -> Array:
        prediction = self.baseline(np.asarray(self.known[self.target]))
        return np.full(len(new_table[self.key_columns[0]]), prediction)

    def _get_row_keys(self, rows: Columns) -> Iterator[tuple[Any, ...]]:
        return zip(*(rows[name] for name in self.key_columns))

    @cached_property
    def _targets_by_key(self) -> dict[tuple[Any, ...], Any]:
        return dict(zip(self._get_row_keys(self.held_out), self.held_out[self.target]))


def impute_median(x: Any, x_known: Any) -> tuple[Array, Array]:
    """Return x imputed with the median of x_known, and its missing-value indicator."""
    is_missing = np.isnan(x)
    return np.where(is_missing, np.nanmedian(x_known), x), is_missing.astype(float)


def one_hot_encode(labels: Any, vocabulary: Any) -> Array:
    return np.column_stack([np.array(labels, dtype=object) == label for label in vocabulary]) * 1.0


def _read_columns(
    path: Path, is_usable: Callable[[dict[str, str]], bool], sample: slice
) -> Columns:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(filter(is_usable, csv.DictReader(file)))[sample]
    return {name: _parse_column([row[name] for row in rows]) for name in rows[0]}


def _parse_column(cells: list[str]) -> Any:
    try:
        numbers = np.array([np.nan if cell in MISSING_MARKERS else float(cell) for cell in cells])
    except ValueError:
        return [None if cell in MISSING_MARKERS else cell for cell in cells]
    return numbers.astype(int) if (numbers % 1 == 0).all() else numbers
