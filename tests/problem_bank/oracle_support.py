"""Numerical methods, an SVG reader and a code runner for the oracles."""

import inspect
import re
import xml.etree.ElementTree as ElementTree

import numpy as np
from scipy.optimize import brentq

from lecturelib.problems.charts import COLORS


def run_oracle(oracle, problem):
    """Pass the drawn values, and the problem itself to an oracle that reads its plot or code."""
    needs_problem = "problem" in inspect.signature(oracle).parameters
    return oracle(**problem.parameters, **({"problem": problem} if needs_problem else {}))


def estimate_gradient(function, point, step=1e-5):
    point = np.atleast_1d(point).astype(float)
    offsets = step * np.eye(len(point))
    return np.array([function(point + d) - function(point - d) for d in offsets]) / (2 * step)


def find_minimum(function, low=-100, high=100):
    """The zero of the finite-difference slope of a function with one minimum."""
    return brentq(lambda v: function(v + 1e-6) - function(v - 1e-6), low, high, xtol=1e-7)


def fit_line(x, t):
    return np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), t)[0]


class PlotReader:
    """Recovers data coordinates from the SVG's tick labels, as a student does."""

    def __init__(self, problem):
        self.root = ElementTree.fromstring(problem.plot.svg)
        x_ticks, y_ticks = (
            [
                (float(text.get(axis)), float(text.text.replace("−", "-")))
                for text in self.root.findall(f".//{{*}}g[@text-anchor='{anchor}']/{{*}}text")
                if re.fullmatch(r"−?[\d.]+", text.text)
            ]
            for axis, anchor in [("x", "middle"), ("y", "end")]
        )
        first_ticks, last_ticks = (
            np.array([x_ticks[0], y_ticks[0]]),
            np.array([x_ticks[-1], y_ticks[-1]]),
        )
        # A label's baseline is 4 pixels below its grid line.
        self.origin = first_ticks[:, 0] - [0, 4]
        self.scale = (last_ticks[:, 1] - first_ticks[:, 1]) / (last_ticks[:, 0] - first_ticks[:, 0])
        self.first_tick = first_ticks[:, 1]

    def read_line(self, style=0, decimals=1):
        path = self.root.find(f".//{{*}}svg/{{*}}path[@stroke='{COLORS[style]}']")
        return self._convert_paths([path], decimals)

    def read_points(self, style=0, decimals=1):
        return self._convert_paths(self.root.findall(f".//*[@fill='{COLORS[style]}']"), decimals)

    def _convert_paths(self, paths, decimals):
        """Return the x and y arrays. Legend markers have integer pixels and are skipped."""
        text = " ".join(path.get("d") for path in paths)
        pixels = np.array(re.findall(r"(-?\d+\.\d),(-?\d+\.\d)", text), dtype=float)
        return ((pixels - self.origin) * self.scale + self.first_tick).round(decimals).T


def find_bug_line(problem, arguments, expected):
    """Run the code shown, which must be wrong; return the line that the correction repairs."""
    code, correction = re.findall(r"```python\n(.*?)\n```", problem.prompt + problem.solution, re.S)

    def is_correct(lines):
        namespace = {"np": np}
        exec("\n".join(lines), namespace)
        function = namespace[re.match(r"def (\w+)", code)[1]]
        try:
            with np.errstate(all="ignore"):
                actual = function(*(np.copy(a) if np.ndim(a) else a for a in arguments))
                actual = [np.asarray(value) for value in actual]
        except (ValueError, IndexError, TypeError, NameError):
            return False
        return all(
            np.shape(a) == np.shape(e) and np.allclose(a, e, atol=1e-6)
            for a, e in zip(actual, expected, strict=True)
        )

    lines = code.splitlines()
    assert not is_correct(lines)
    (number,) = (
        index
        for index in range(1, len(lines) - 1)
        if is_correct([*lines[:index], f"    {correction}", *lines[index + 1 :]])
    )
    return f"Line {number}"
