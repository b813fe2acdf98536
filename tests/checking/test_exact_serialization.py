"""Values keep their types across processes, so a split assertion means what it did."""

import datetime
import json
from collections import Counter, OrderedDict, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, csr_matrix

from lecturelib.checking.exact_serialization import decode_exactly, encode_exactly

FRAME = pd.DataFrame(
    {
        "count": [1, 2, 3],
        "nullable": pd.array([1, None, 3], "Int64"),
        "text": ["a", None, "c"],
        "mixed": pd.Series(["a", 1, None], dtype=object),
        "objects": pd.Series(["a", "b", "c"], dtype=object),
        "level": pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True),
        "day": pd.to_datetime(["2020-01-01", None, "2021-05-06"]),
        "zoned": pd.to_datetime(["2020-01-01"] * 3, utc=True),
        7: [True, False, True],
    }
)


def copy_through_json(value):
    data, is_complete = encode_exactly(value)
    return decode_exactly(json.loads(json.dumps(data))), is_complete


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 1, -(10**3000), 1.0, float("inf"), 2j, "é", b"\xff", (), range(1, 9, 2)],
        {1: {2}, "1": frozenset(), (1, 2): [Fraction(1, 3), Decimal("0.1")]},
        [datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3), pd.Timestamp("2020-01-02")],
        [np.float32(0.1), np.True_, np.str_("a"), np.eye(2, dtype=int).T, np.empty((0, 3))],
        [np.array(3.0), np.array([[1, "a"]], dtype=object), np.array(["2020"], "datetime64[D]")],
        [deque([1, 2]), OrderedDict(b=1, a=2), np.ma.array([1.0, 2], mask=[0, 1])],
        [csr_array(np.eye(2)), csr_matrix(np.eye(3, dtype=int))],
    ],
    ids=["scalars", "containers", "dates", "numeric", "arrays", "collections", "sparse"],
)
def test_round_trip_preserves_repr(value):
    copy, is_complete = copy_through_json(value)
    assert is_complete and repr(copy) == repr(value)


@pytest.mark.parametrize(
    "frame",
    [FRAME, FRAME.set_index(["text", "count"]), FRAME.set_index("day"), FRAME[:0], FRAME[[]]],
)
def test_round_trip_preserves_frames(frame):
    pd.testing.assert_frame_equal(copy_through_json(frame)[0], frame)
    for _, series in frame.items():
        pd.testing.assert_series_equal(copy_through_json(series)[0], series)


def test_subclass_becomes_its_base_and_other_objects_are_opaque():
    class AlwaysEqual:
        def __eq__(self, other):
            return True

    cyclic = []
    cyclic.append(cyclic)
    assert copy_through_json(Counter("aab")) == ({"a": 2, "b": 1}, True)
    for value in (AlwaysEqual(), iter([1]), cyclic, np.zeros(300_000)):
        copy, is_complete = copy_through_json(value)
        assert not is_complete and copy != 1
