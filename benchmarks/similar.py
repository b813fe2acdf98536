"""True and false positives of `lecturelib similar`, on generated classes with known copies.

An original answer takes each line from a few variants, of which the first is the most probable.
"""

import re
from collections import Counter

import numpy as np

from lecturelib.grading.reports.similarity import find_similar_pairs

from .timing import print_header, print_row

RESIDUAL_LINES = [
    "r = X @ w + b - t",
    "y = X @ w + b\nr = y - t",
    "y = np.dot(X, w) + b\nr = y - t",
    "r = X.dot(w) + b - t",
    "y = np.matmul(X, w)\ny = y + b\nr = y - t",
    "r = -(t - (b + X @ w))",
    "r = np.array([x @ w + b - a for x, a in zip(X, t)])",
    "r = np.zeros(len(t))\nfor i in range(len(t)):\n    r[i] = np.sum(X[i] * w) + b - t[i]",
]
SIZE_LINES = ["N = len(t)", "N = X.shape[0]", "N, D = X.shape", "N = len(X)", "N = t.size"]
GRADIENT_LINES = [
    ["dw = X.T @ r / N", "dw = 1 / N * X.T @ r", "dw = np.dot(X.T, r) / N", "dw = r @ X / N",
     "dw = np.mean(X * r[:, None], axis=0)", "dw = (X * r.reshape(-1, 1)).sum(0) / N"],
    ["db = np.mean(r)", "db = r.mean()", "db = np.sum(r) / N", "db = 1 / N * sum(r)"],
]  # fmt: skip
LINE_VARIANTS_BY_SIGNATURE = {
    "cost(X, t, w, b)": [
        SIZE_LINES, RESIDUAL_LINES,
        ["return np.mean(r ** 2) / 2", "return 0.5 * np.mean(r ** 2)", "return r @ r / (2 * N)",
         "s = np.sum(r ** 2)\nreturn s / (2 * N)", "return 1 / (2 * N) * np.square(r).sum()",
         "s = 0\nfor e in r:\n    s += e * e\nreturn s / 2 / N"],
    ],
    "gradient(X, t, w, b)": [SIZE_LINES, RESIDUAL_LINES, *GRADIENT_LINES, ["return dw, db"]],
    "ridge(X, t, lam)": [
        ["N, D = X.shape", "N = len(t)\nD = X.shape[1]", "D = len(X[0])\nN = len(X)"],
        ["m = X.mean(axis=0)", "m = np.mean(X, axis=0)", "m = X.mean(0)", "m = X.sum(axis=0) / N"],
        ["C = X - m", "C = X - m[None, :]", "C = X.copy()\nC -= m"],
        ["A = C.T @ C + N * lam * np.eye(D)", "A = C.T @ C\nA = A + lam * N * np.eye(D)",
         "A = np.dot(C.T, C) + np.identity(D) * lam * N", "A = N * (C.T @ C / N + lam * np.eye(D))",
         "A = C.T @ C\nfor j in range(D):\n    A[j, j] += N * lam"],
        ["w = np.linalg.solve(A, C.T @ (t - t.mean()))", "w = np.linalg.inv(A) @ C.T @ t",
         "c = C.T @ t\nw = np.linalg.solve(A, c)",
         "u = t - np.mean(t)\nw = np.linalg.solve(A, u @ C)"],
        ["b = t.mean() - m @ w\nreturn w, b", "return w, np.mean(t - X @ w)",
         "b = np.mean(t) - np.dot(w, m)\nreturn w, b"],
    ],
    "descend(X, t, rate, steps)": [
        SIZE_LINES,
        ["w = np.zeros(X.shape[1])\nb = 0", "w, b = np.zeros(X.shape[1]), 0.0",
         "b = 0.0\nw = np.zeros_like(X[0])"],
        ["for i in range(steps):", "i = 0\nwhile i < steps:\n    i += 1",
         "for i in range(0, steps):"],
        *([re.sub("(?m)^", "    ", line) for line in variants]
          for variants in [RESIDUAL_LINES, *GRADIENT_LINES]),
        ["    w = w - rate * dw\n    b = b - rate * db", "    w -= rate * dw\n    b -= rate * db",
         "    w, b = w - rate * dw, b - rate * db", "    b -= db * rate\n    w -= dw * rate"],
        ["return w, b"],
    ],
    "softmax(Z)": [
        ["S = Z - Z.max(axis=1, keepdims=True)", "m = np.max(Z, axis=1, keepdims=True)\nS = Z - m",
         "S = Z - Z.max(axis=1)[:, None]", "S = (Z.T - np.max(Z, 1)).T"],
        ["E = np.exp(S)", "E = np.e ** S"],
        ["return E / E.sum(axis=1, keepdims=True)",
         "s = np.sum(E, axis=1, keepdims=True)\nreturn E / s",
         "return E / E.sum(1).reshape(-1, 1)", "return np.array([e / sum(e) for e in E])"],
    ],
}  # fmt: skip
COPIED_ANSWER_COUNTS = {"all five, renamed and commented": 5, "four of five": 4, "three of five": 3}
COPY_PAIR_COUNT, CLASS_COUNT = 4, 5  # pairs of each kind in a class; classes of each size


def run(rng: np.random.Generator) -> None:
    print_header(
        "students",
        *(f"found: {kind}" for kind in COPIED_ANSWER_COUNTS),
        "false positives in a class",
    )
    for student_count in (40, 250, 1000):
        true_positives, false_positive_count = Counter[str](), 0
        for _ in range(CLASS_COUNT):
            code_by_student = {str(i): _generate_original(rng) for i in range(student_count)}
            copied_pairs = {}
            for i, kind in enumerate(list(COPIED_ANSWER_COUNTS) * COPY_PAIR_COUNT):
                source, copying_student = str(2 * i), str(2 * i + 1)
                for name in rng.choice(
                    list(LINE_VARIANTS_BY_SIGNATURE), COPIED_ANSWER_COUNTS[kind], replace=False
                ):
                    code_by_student[copying_student][name] = _rename_variables(
                        code_by_student[source][name]
                    )
                copied_pairs[source, copying_student] = kind
            reported_pairs = {pair.students for pair in find_similar_pairs(code_by_student, [])}
            true_positives.update(
                copied_pairs[pair] for pair in reported_pairs & copied_pairs.keys()
            )
            false_positive_count += len(reported_pairs - copied_pairs.keys())
        print_row(
            student_count,
            *(
                f"{true_positives[kind]} of {COPY_PAIR_COUNT * CLASS_COUNT}"
                for kind in COPIED_ANSWER_COUNTS
            ),
            false_positive_count / CLASS_COUNT,
        )


def _generate_original(rng: np.random.Generator) -> dict[str, str]:
    def choose_variant(variants: list[str]) -> str:
        weights = 1 / np.arange(1, len(variants) + 1)
        return variants[rng.choice(len(variants), p=weights / weights.sum())]

    return {
        name: f"def {name}:\n" + re.sub("(?m)^", "    ", "\n".join(map(choose_variant, lines)))
        for name, lines in LINE_VARIANTS_BY_SIGNATURE.items()
    }


def _rename_variables(code: str) -> str:
    renamed_source = re.sub(r"(?<![.\w])([a-zA-Z]|dw|db)\b(?!\()", r"my_\1", code)
    return renamed_source.replace("\n", "  # my own work\n\n")
