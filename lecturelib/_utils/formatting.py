"""Numbers as text that is the same on every machine: rounded, with no −0 and no rounding noise."""

from typing import Any

import numpy as np

ZERO_TOLERANCE = 1e-12  # a smaller magnitude prints as 0


def format_number(value: Any, digits: int = 4) -> str:
    """`digits` significant digits; integers in full."""
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value)
    if abs(value) < ZERO_TOLERANCE:
        return "0"
    value = float(f"{value:.10g}")  # so that a tie such as 0.125 ± noise always rounds one way
    return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e7 else f"{value:.{digits}g}"


def format_value(value: Any, digits: int = 4, most: int = 60) -> str:
    """A number, an array, or a tuple, list or dict of them. Only `most` items are shown."""
    if isinstance(value, float | int | np.floating | np.integer | np.bool_):
        return format_number(value, digits)
    if isinstance(value, dict):
        pairs = (f"{key}: {format_value(item, digits, most)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        items = [format_value(item, digits, most) for item in value[:most]]
        text = ", ".join(items + ["..."] * (len(value) > most))
        return f"({text}{',' * (len(value) == 1)})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return np.array2string(
            value,
            separator=", ",
            threshold=most,
            edgeitems=3,
            max_line_width=88,
            formatter={"all": lambda number: format_number(number, digits)},
        )
    return str(value)


def show(digits: int = 4, **values: Any) -> None:
    """Print named numbers or arrays to `digits` significant digits: show(w=w, b=b)."""
    for name, value in values.items():
        text = format_value(value, digits)
        print(f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3)))
