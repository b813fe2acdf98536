"""The inputs of an exercise's test cases."""

import inspect
from collections.abc import Sequence
from functools import cache
from types import CodeType
from typing import Any

import numpy as np


class Case:
    """The arguments of one call to an answer.

    Arguments are plain data (numbers, strings, arrays, lists, tuples, dicts), a Series or
    DataFrame, a NumPy random generator or a Formula, so that they can be sent to another process.

    note            describes an edge case: "there is a single example"
    group           names a group of cases that can earn partial credit
    calls           tests a class: "lambda Scaler, X, Z: Scaler(X).transform(Z)"
    allow_mutation  accepts an answer that modifies its arguments
    """

    def __init__(
        self,
        *args: Any,
        note: str = "",
        group: str = "",
        calls: str = "",
        allow_mutation: bool = False,
    ) -> None:
        self.args = (*args, Calls(calls)) if calls else args
        self.note, self.group, self.allow_mutation = note, group, allow_mutation

    @property
    def calls(self) -> "Calls | None":
        return next((arg for arg in self.args if isinstance(arg, Calls)), None)

    @property
    def inputs(self) -> tuple[Any, ...]:
        return self.args[:-1] if self.calls else self.args

    @property
    def size(self) -> int:
        """The number of array entries and other values in the arguments."""
        values = (
            value
            for arg in self.args
            for value in (arg.values() if isinstance(arg, dict) else [arg])
        )
        return sum(getattr(value, "size", 1) for value in values)


class Formula:
    """A serializable function: Formula("lambda w: 0.5 * w @ A @ w", A=A). It may use `np`."""

    def __init__(self, source: str, **constants: Any) -> None:
        self.source, self.constants = source, constants

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return eval(_compile_formula(self.source), {"np": np, **self.constants})(*args, **kwargs)

    def __repr__(self) -> str:
        return self.source


class Calls(Formula):
    """As the last argument of a case, it is called with the answer and the other arguments."""

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(eval(_compile_formula(self.source))).parameters)[1:]


def call_answer(answer: Any, args: Sequence[Any]) -> Any:
    return args[-1](answer, *args[:-1]) if args and isinstance(args[-1], Calls) else answer(*args)


@cache
def _compile_formula(source: str) -> CodeType:
    return compile(source, "<formula>", "eval")
