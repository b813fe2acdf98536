"""Convert an otter-grader master notebook, in the format of Otter Assign 4 and later."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...errors import LecturelibError
from ..markers import SOLUTION_PATTERN
from ..source_cells import SourceCell
from .conversion import Conversion, format_message_option, format_solution
from .otter_markers import GRADER_CALL, GRADER_SETUP, IGNORED_LINES, convert_solution_markers
from .otter_tests import OtterTest, convert_test, parse_config, resolve_points

BOUNDARY_PATTERN = re.compile(r"#\s+(BEGIN|END)\s+(QUESTION|PROMPT|SOLUTION|TESTS)", re.IGNORECASE)
ASSIGNMENT_CONFIG = re.compile(r"#\s+ASSIGNMENT\s+CONFIG", re.IGNORECASE)
IGNORED_CELL = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.IGNORECASE)
FENCED_CONFIG = re.compile(
    r"^[ \t]*```otter[ \t]*\n(.*?)\n[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL
)
OLD_FORMAT = re.compile(r"```\s*BEGIN (QUESTION|ASSIGNMENT)\b")
QUESTION_KEYS = {"name", "manual", "points", "all_or_nothing", "check_cell", "export"}
TEST_KEYS = {"hidden", "points", "failure_message"}


@dataclass
class _Question:
    start: SourceCell
    config: dict[str, Any]
    cells: list[tuple[str, SourceCell]] = field(default_factory=list)  # with the enclosing block

    def list_cells(self, block: str) -> list[SourceCell]:
        return [cell for cell_block, cell in self.cells if cell_block == block]


def is_otter_source(cells: list[SourceCell]) -> bool:
    return any(
        _match_raw(BOUNDARY_PATTERN, cell) or OLD_FORMAT.search(cell.text)
        for cell in _split_fences(cells)
    )


def convert_otter(path: Path, cells: list[SourceCell]) -> Conversion:
    converter = _Converter(path)
    for cell in _split_fences(cells):
        try:
            converter.read_cell(cell)
        except LecturelibError as error:
            raise LecturelibError(f"{cell.locate()}: {error}") from None
    if converter.question:
        raise LecturelibError(f"{converter.question.start.locate()}: this question has no end.")
    return converter.conversion


class _Converter:
    def __init__(self, path: Path) -> None:
        self.path, self.conversion = path, Conversion()
        self.question: _Question | None = None
        self.blocks: list[str] = []  # those that are open, from the outermost
        self.is_ok_format = True
        self.seed_config: dict[str, Any] = {}

    def read_cell(self, cell: SourceCell) -> None:
        if OLD_FORMAT.search(cell.text):
            raise LecturelibError(
                "this is the format of otter-grader 3 or earlier, with ``` BEGIN QUESTION. Convert "
                "it to the format with raw cells first."
            )
        if IGNORED_CELL.match(cell.text):
            self.conversion.add_private_text(cell, cell.text)
        elif _match_raw(ASSIGNMENT_CONFIG, cell):
            self._read_assignment_config(cell)
        elif boundary := _match_raw(BOUNDARY_PATTERN, cell):
            self._read_boundary(cell, boundary[1].upper(), boundary[2].upper())
        elif self.question:
            self.question.cells.append((self.blocks[-1], cell))
        else:
            self.conversion.add_cell(cell, self._convert_text(cell))

    def _read_boundary(self, cell: SourceCell, side: str, block: str) -> None:
        expected_blocks = [] if block == "QUESTION" else ["QUESTION"]
        if self.blocks != expected_blocks + [block] * (side == "END"):
            raise LecturelibError(f"# {side} {block} does not match the blocks that are open.")
        self.blocks = expected_blocks + [block] * (side == "BEGIN")
        if block == "QUESTION" and self.question:
            self._convert_question(self.question)
            self.question = None
        elif block == "QUESTION":
            self.question = _Question(cell, parse_config(cell.text))
            if "name" not in self.question.config:
                raise LecturelibError("this question has no name.")
            self._report_keys(cell, self.question.config.keys() - QUESTION_KEYS)

    def _read_assignment_config(self, cell: SourceCell) -> None:
        config, options = parse_config(cell.text), self.conversion.lesson_options
        if filename := config.pop("config_file", None):
            config = parse_config((self.path.parent / filename).read_text("utf-8-sig")) | config
        tests, generate, self.seed_config = (
            section if isinstance(section := config.pop(key, None), dict) else {}
            for key in ("tests", "generate", "seed")
        )
        self.is_ok_format = tests.get("ok_format", True)
        options["files"] = config.pop("files", None) or []
        options["grading_files"] = config.pop("autograder_files", None) or []
        options["reveal"] = bool(generate.pop("show_hidden", False))
        variable = self.seed_config.get("variable") or generate.pop("seed_variable", None)
        seed = self.seed_config.get("autograder_value", generate.pop("seed", None))
        if seed is not None:
            options["seed_code"] = (
                f"{variable} = {seed}"
                if variable
                else f"__import__('numpy').random.seed({seed}); __import__('random').seed({seed})"
            )
        config.pop("name", None)
        self._report_keys(cell, {*config, *(f"generate.{key}" for key in generate)})

    def _report_keys(self, cell: SourceCell, keys: set[str]) -> None:
        if keys:
            names = ", ".join(sorted(map(str, keys)))
            self.conversion.add_note(cell, f"these settings are not converted: {names}.")

    def _convert_text(self, cell: SourceCell) -> str:
        if ignored_text := "".join(IGNORED_LINES.findall(cell.text)):
            self.conversion.add_private_text(cell, ignored_text.rstrip())
        text = IGNORED_LINES.sub("", cell.text)
        if not cell.is_code:
            return text
        if (remainder := GRADER_CALL.sub("", GRADER_SETUP.sub("", text))) != text:
            self.conversion.add_note(cell, "the calls of otter's own grader are removed.")
            text = remainder.strip("\n")
        variable, value = self.seed_config.get("variable"), self.seed_config.get("student_value")
        if variable and value is not None:
            text = re.sub(
                rf"(?m)^([ \t]*{re.escape(variable)})[ \t]*=(?!=).*", rf"\1 = {value}", text
            )
        return convert_solution_markers(text)

    def _convert_question(self, question: _Question) -> None:
        name, is_manual = str(question.config["name"]), question.config.get("manual")
        answers = [
            cell
            for cell in question.list_cells("SOLUTION")
            if "otter_include" not in cell.metadata.get("tags", [])
        ]
        has_text_answer = bool(is_manual) and any(not cell.is_code for cell in answers)
        prompts = [
            cell for cell in question.list_cells("PROMPT") if has_text_answer and not cell.is_code
        ]
        points = question.config.get("points") or 0
        if is_manual and not isinstance(points, int | float):
            raise LecturelibError(f"points is {points!r}; a manual question needs one number.")
        for block, cell in question.cells:
            if block == "TESTS" or cell in prompts:
                continue
            text = self._convert_text(cell)
            if cell in answers and is_manual:
                if not cell.is_code:
                    text = "\n\n".join(
                        [*(prompt.text for prompt in prompts), format_solution([text])]
                    )
                elif not SOLUTION_PATTERN.search(text):
                    text += "\n" + format_solution([])
                is_last = (
                    cell is answers[-1]
                )  # It has the points; the others are shown for marking.
                label = name if is_last else f"{name}_part_{answers.index(cell) + 1}"
                self.conversion.add_written(cell, text, label, points if is_last else 0)
            elif cell in answers and not cell.is_code:
                self.conversion.add_private_text(cell, text)
            else:
                self.conversion.add_cell(cell, text)
        if is_manual and not answers:
            self.conversion.add_written(
                SourceCell("markdown", ""), format_solution([]), name, points
            )
        if question.list_cells("TESTS"):
            self._convert_tests(question)
        elif not is_manual:
            self.conversion.add_note(question.start, f"{name} has no tests, so it earns no points.")

    def _convert_tests(self, question: _Question) -> None:
        origin_id, cells = str(question.config["name"]), question.list_cells("TESTS")
        name = self.conversion.allocate_name(origin_id)
        if question.config.get("manual"):
            self.conversion.add_note(
                question.start, f"{origin_id} is manual and has tests, so both have its points."
            )
        pairs: dict[object, tuple[SourceCell, OtterTest]] = {}
        for index, cell in enumerate(cells):
            key = (test := convert_test(cell, self.is_ok_format)).function_name or index
            if key in pairs:
                self.conversion.add_private_text(pairs[key][0], pairs[key][0].text)
                self.conversion.add_note(cell, f"as in otter, this replaces the earlier {key}.")
            pairs[key] = cell, test
        tests = [test for _, test in pairs.values()]
        all_points = resolve_points(question.config.get("points"), tests)
        for (cell, test), points in zip(pairs.values(), all_points):
            flags = {
                "hidden": test.config.get("hidden"),
                "isolated": not self.is_ok_format,
                "all_or_nothing": question.config.get("all_or_nothing"),
            }
            options = [flag for flag, is_set in flags.items() if is_set]
            options += format_message_option(test.config.get("failure_message"))
            self.conversion.add_test(name, test.code, points, options, origin_id)
            self._report_keys(cell, test.config.keys() - TEST_KEYS)


def _match_raw(pattern: re.Pattern[str], cell: SourceCell) -> re.Match[str] | None:
    return pattern.match(cell.text) if cell.cell_type == "raw" else None


def _split_fences(cells: list[SourceCell]) -> Iterator[SourceCell]:
    """Colab has no raw cells, so otter also reads ```otter blocks in Markdown as raw cells."""
    for cell in cells:
        parts = [cell.text] if cell.is_code else FENCED_CONFIG.split(cell.text)
        for index, text in enumerate(parts):
            if index % 2:
                yield replace(cell, cell_type="raw", text=text)
            elif not parts[1:]:
                yield cell
            elif text.strip():
                yield replace(cell, text=text.strip("\n"))
