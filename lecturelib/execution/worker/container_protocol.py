"""The frames on a container's standard streams. They carry the worker's lines unchanged."""

import struct
from enum import IntEnum, auto
from typing import IO

from ..connection import MAX_REPLY_BYTES

SCRATCH_DIRECTORY = "/scratch"
HEADER = struct.Struct("!BI")  # the frame's type, and the length of its payload


class FrameType(IntEnum):
    # To the supervisor, with no response:
    CREATE_FILE = auto()  # a path relative to SCRATCH_DIRECTORY
    APPEND_TO_FILE = auto()  # bytes for the file that was created last
    SEND_LINE = auto()  # a line for the worker
    # To the supervisor, which responds with LINE as soon as the worker has written one:
    RECEIVE_LINE = auto()
    # To the supervisor, which responds with RESULT:
    START_WORKER = auto()  # WorkerSettings
    STOP_WORKER = auto()
    MEASURE_PROCESS = auto()
    LIST_FILE_SIZES = auto()  # max_count
    # To the host:
    LINE = auto()
    RESULT = auto()  # JSON


def write_frame(stream: IO[bytes], frame_type: FrameType, payload: bytes) -> None:
    stream.write(HEADER.pack(frame_type, len(payload)) + payload)
    stream.flush()


def read_frame(
    stream: IO[bytes], max_length: int | None = MAX_REPLY_BYTES
) -> tuple[int, bytes] | None:
    """Return None at the end of `stream`, or if the payload is longer than `max_length`."""
    if len(header := stream.read(HEADER.size)) < HEADER.size:
        return None
    frame_type, length = HEADER.unpack(header)
    if max_length is not None and length > max_length:
        return None
    payload = stream.read(length)
    return (frame_type, payload) if len(payload) == length else None
