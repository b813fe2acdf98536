"""The validated arguments of `read_table` and `read_dataframe`, and suggested corrections."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ...errors import LecturelibError


class ColumnError(Exception):
    """Why a column cannot be read. `option` is the argument that the suggested call changes."""

    def __init__(self, reason: str, option: str = "features", markers: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.option, self.markers = option, markers


@dataclass
class ReadOptions:
    function_name: str
    path: Path
    target: str
    features: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    group: str | None = None
    drop_incomplete: bool = False
    decimal: str | None = None
    categories: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    encoding: str | None = None
    sheet: str | None = None

    @classmethod
    def from_arguments(cls, function_name: str, arguments: dict[str, Any]) -> "ReadOptions":
        path, decimal = arguments.pop("path"), arguments["decimal"]
        if not isinstance(path, str | PathLike):
            raise LecturelibError(
                f'path must be a filename, such as "mine.csv", not a {type(path).__name__}.'
            )
        if decimal not in (None, ".", ","):
            raise LecturelibError(f'decimal must be "." or ",", not {decimal!r}.')
        explicit_arguments = {name: value for name, value in arguments.items() if value is not None}
        for name, value in ({"target": None} | explicit_arguments).items():
            if name in ("features", "exclude", "categories", "missing"):
                values = (
                    value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
                )
                explicit_arguments[name] = list(map(str, values))
            elif name != "drop_incomplete" and not (isinstance(value, str) and value.strip()):
                raise LecturelibError(f"{name} must be one name, in quotes, not {value!r}.")
        return cls(function_name, Path(path).expanduser(), **explicit_arguments)

    def suggest_call(
        self, errors: list[tuple[str, ColumnError]], features: list[str], target: str
    ) -> str:
        """Return advice that ends in a call which avoids the errors, if there is such a call."""
        unusable_columns = [name for name, error in errors if error.option == "features"]
        features = [name for name in features if name not in unusable_columns]
        if target in unusable_columns or not features:
            return "Correct the file, or choose other columns."
        arguments, is_table = vars(self).copy(), self.function_name == "read_table"
        if unusable_columns:
            arguments |= (
                {"features": features} if is_table else {"exclude": self.exclude + unusable_columns}
            )
        for name, error in errors:
            if error.option == "decimal" and name not in unusable_columns:
                arguments["decimal"] = "."
            elif error.option == "categories" and name not in unusable_columns:
                arguments["categories"] = [*arguments["categories"], name]
            elif name not in unusable_columns:
                arguments["missing"] = list(dict.fromkeys([*arguments["missing"], *error.markers]))
                arguments["drop_incomplete"] = is_table
        function_name, path = arguments.pop("function_name"), arguments.pop("path")
        code = ["path" if path.is_absolute() else _format_value(path.as_posix())]
        code += [f"{name}={_format_value(value)}" for name, value in arguments.items() if value]
        call = f"ll.datasets.{function_name}({', '.join(code)})"
        return f"Correct the file, or read it as it is with:\n  {call}"


def _format_value(value: object) -> str:
    return "True" if value is True else json.dumps(value, ensure_ascii=False)
