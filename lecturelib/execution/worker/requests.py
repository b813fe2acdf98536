"""The messages that a worker receives, one line of JSON each.

The first line is the `WorkerSettings`, to which the worker replies with its process id.
It then answers each request with a list of outcomes. While it runs a cell, it also sends the index
of each statement that it starts, and a `[name, from_variable]` outcome at each watched check. It
then serves other requests until it receives `Resume`. At the end of the cell it sends one outcome
per exception, whose value is `[index, ends_cell]`.

`ReplaceHelpers` applies until a `Resume`. Meanwhile each call of a helper sends a `[name, request]`
outcome whose error is HELPER_CALL, and waits for a `Resume` with the reply.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

from ...checking.suites.running import StepRequest
from ..limits import Limits

HELPER_CALL = "<helper call>"


@dataclass(frozen=True)
class WorkerSettings:
    scratch_directory: str
    limits: Limits
    preloaded_modules: Sequence[str]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> "WorkerSettings":
        fields = json.loads(text)
        return cls(**fields | {"limits": Limits(**fields["limits"])})


@dataclass(frozen=True)
class RunCell:
    source: str
    watched_names: Sequence[str]
    skipped_statements: Sequence[int]
    saved_errors: Sequence[str]


@dataclass(frozen=True)
class Resume:
    helper_reply: str = ""


@dataclass(frozen=True)
class ReplaceHelpers:
    name: str
    helper_names: Sequence[str]
    is_checked: bool


@dataclass(frozen=True)
class AnswerHelperCall:
    name: str
    helper_request: str


@dataclass(frozen=True)
class CallFunction:
    name: str
    encoded_cases: list[Any]
    forbidden: Sequence[str]


@dataclass(frozen=True)
class GetValue:
    name: str


@dataclass(frozen=True)
class SearchRepair:
    name: str
    encoded_cases: list[Any]
    search_request: Any


Request = (
    RunCell
    | Resume
    | ReplaceHelpers
    | AnswerHelperCall
    | CallFunction
    | GetValue
    | StepRequest
    | SearchRepair
)
REQUEST_TYPES: dict[str, type[Request]] = {kind.__name__: kind for kind in get_args(Request)}


def serialize_request(request: Request) -> bytes:
    return json.dumps([type(request).__name__, vars(request)]).encode() + b"\n"


def parse_request(line: bytes) -> Request:
    type_name, fields = json.loads(line)
    return REQUEST_TYPES[type_name](**fields)
