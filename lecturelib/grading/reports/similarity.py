"""Pairs of students whose code is similar after renaming, for the instructor to judge.

Code is read as a series of n-grams: a context of a few tokens, and the token that follows. Names
are numbered in order of appearance, so renaming changes nothing. The class gives each n-gram's
frequency. Sharing a rare n-gram is evidence of copying, continuing a context differently is
evidence against it, and n-grams from the handout are ignored. A pair is listed when its log odds
exceed the logarithm of the number of pairs in the class.
"""

import ast
import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from ...arrays import Array
from ...errors import LecturelibError
from ..scoring.snapshot import GradeSnapshot
from ..storage.directory import SIMILARITY_FILENAME
from ..storage.results import BLANK_GROUP
from ..transaction import read_snapshot
from .templating import write_page

CONTEXT_LENGTH = 9  # tokens
RETENTION_PROBABILITY = 0.9  # that a copy keeps an n-gram
PRIOR_AGREEMENT = 0.8  # the probability of agreeing on a context that no one else has
LOG_ODDS_MARGIN = 4
MAX_STUDENT_COUNT, MAX_LISTED_PAIR_COUNT = 5000, 200
TOKEN_PATTERN = re.compile(r"\.?\w+|\S")
RESERVED_NAMES = {*keyword.kwlist, *vars(builtins)}

type CodeByExercise = Mapping[str, str]
type NGram = tuple[int | str, ...]


@dataclass
class SimilarPair:
    students: tuple[str, str]
    exercises: list[str]  # those in which they are similar


def write_similarity_report(directory: Path) -> list[str]:
    messages: list[str] = []
    path, reports = directory / SIMILARITY_FILENAME, {}
    with read_snapshot(directory, messages) as snapshot:
        for notebook in snapshot.notebooks:
            code = dict(_list_code(snapshot, notebook))
            starters = [
                item.starter for item in snapshot.database.get_item_metadata(notebook).values()
            ]
            reports[notebook] = find_similar_pairs(code, starters), code
        write_page(path, SIMILARITY_FILENAME, reports=reports, max_count=MAX_LISTED_PAIR_COUNT)
    pair_count = sum(len(pairs) for pairs, _ in reports.values())
    return [*messages, f"Pairs to look at: {pair_count}, in {path}. No mark was changed."]


def find_similar_pairs(
    code_by_student: Mapping[str, CodeByExercise], starter_code: Iterable[str]
) -> list[SimilarPair]:
    """The pairs with the strongest evidence come first."""
    students = list(code_by_student)
    if len(students) > MAX_STUDENT_COUNT:
        raise LecturelibError(
            f"There are {len(students):,} students; the maximum is {MAX_STUDENT_COUNT:,}."
        )
    ignored_ngrams = {
        ngram for code in starter_code for ngram in _list_ngrams(_split_statements(code))
    }
    answers = [dict(_remove_repeated_statements(code)) for code in code_by_student.values()]
    total, is_similar = np.zeros((len(students), len(students)), np.float32), {}
    for name in dict.fromkeys(name for answer in answers for name in answer):
        log_odds = _compute_log_odds(
            [_list_ngrams(a.get(name, [])) - ignored_ngrams for a in answers]
        )
        total += np.logaddexp(log_odds, 0) - np.log(2)  # a copier may write any one answer anew
        is_similar[name] = log_odds > 1
    threshold = np.log(max(len(students), 1) ** 2 / 2) + LOG_ODDS_MARGIN
    pairs = np.argwhere(np.triu(total > threshold, 1))
    return [
        SimilarPair((students[i], students[j]), [n for n in is_similar if is_similar[n][i, j]])
        for i, j in sorted(pairs, key=lambda pair: -total[pair[0], pair[1]])
    ]


def _compute_log_odds(ngram_sets: Sequence[set[NGram]]) -> Array:
    """For each pair of students, the log odds that one copied this answer from the other."""
    context_sets = [{ngram[:-1] for ngram in ngrams} for ngrams in ngram_sets]
    ngram_counts = Counter(ngram for ngrams in ngram_sets for ngram in ngrams)
    context_counts = Counter(context for contexts in context_sets for context in contexts)
    change_probability, weights = 1 - RETENTION_PROBABILITY, dict[NGram, float]()
    for ngram, count in ngram_counts.items():
        if count > 1:  # the pair itself is left out of both counts
            frequency = (count - 2 + PRIOR_AGREEMENT / 2) / (context_counts[ngram[:-1]] - 2 + 1 / 2)
            ratio = RETENTION_PROBABILITY / frequency + change_probability
            weights[ngram] = float(np.log(ratio / change_probability))
    penalty = float(np.log(change_probability))
    penalties = {context: penalty for context, count in context_counts.items() if count > 1}
    return _sum_shared_weights(ngram_sets, weights) + _sum_shared_weights(context_sets, penalties)


def _sum_shared_weights(sets: Sequence[set[NGram]], weights: dict[NGram, float]) -> Array:
    """For each pair of sets, the total weight of their intersection."""
    columns = {ngram: index for index, ngram in enumerate(weights)}
    indicators = sparse.lil_array((len(sets), len(weights)), dtype=np.float32)
    for row, ngrams in enumerate(sets):
        indicators[row, [columns[ngram] for ngram in ngrams if ngram in columns]] = 1
    weighted_indicators = indicators.toarray() * np.array([*weights.values()], np.float32)
    return np.asarray(indicators.tocsr() @ weighted_indicators.T)


def _list_code(snapshot: GradeSnapshot, notebook: str) -> Iterator[tuple[str, CodeByExercise]]:
    for attempt in (attempt for attempt in snapshot.attempts if attempt.notebook == notebook):
        result = snapshot.get_result(attempt)
        details = snapshot.database.get_details(result)
        names = [a.name for a in result.answers if not a.is_written and a.group != BLANK_GROUP]
        yield attempt.label, {name: details[name].text for name in names}


def _remove_repeated_statements(answers: CodeByExercise) -> Iterator[tuple[str, list[str]]]:
    """An answer's text includes the earlier answers and helpers that it calls."""
    seen_statements: set[str] = set()
    for name, code in answers.items():
        statements = [
            statement for statement in _split_statements(code) if statement not in seen_statements
        ]
        yield name, statements
        seen_statements.update(statements)


def _split_statements(code: str) -> list[str]:
    """Top-level statements with no comments, docstrings or redundant parentheses."""
    try:
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                del node.body[0]
        return list(map(ast.unparse, tree.body))
    except (SyntaxError, ValueError, RecursionError):
        return [re.sub(r'#.*|"""[^"]*"""', "", code)]


def _list_ngrams(statements: list[str]) -> set[NGram]:
    tokens, ngrams = TOKEN_PATTERN.findall("\n".join(statements)), set()
    for start in range(len(tokens) - CONTEXT_LENGTH):
        numbers: dict[str, int] = {}
        ngram = (
            numbers.setdefault(t, len(numbers))
            if t.isidentifier() and t not in RESERVED_NAMES
            else t
            for t in tokens[start : start + CONTEXT_LENGTH + 1]
        )
        ngrams.add(tuple(ngram))
    return ngrams
